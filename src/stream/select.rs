//! Chooses the patches of ground to draw, by continuous distance-based level of detail (Strugar 2009).
//!
//! A patch is 16 quads square. At level `g` its vertices are `2^g` cells apart, and it reads the chunk two levels
//! finer, so that shading is sharper than geometry. Negative levels subdivide single cells, for the walker. Toward
//! the far end of its level's range a patch morphs into its parent, so neighbours always meet and nothing pops.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, Vec3};

use super::cache::{Cache, Resident};
use super::chunk::{CHUNK_CELLS, ChunkKey, GROUP_CELLS, GROUPS, thinning};
use crate::explore::{Frustum, Scene};
use crate::terrain::{Lattice, Rect};

pub(crate) const PATCH_QUADS: usize = 16;
/// Levels between a patch and the chunk that it reads.
const TEXTURE_LEVELS: i32 = 2;
/// The least range of a level, in patches, at which neighbours are sure to differ by only one level.
pub(crate) const LEAST_REACH: f32 = 5.0;
/// The fractions of its range between which a patch morphs.
const MORPH: [f32; 2] = [0.72, 0.98];
/// Cells are subdivided until their quads are this many metres or fewer.
const FINEST_QUAD: f64 = 0.3;
/// The most metres by which the ground is drawn off its samples.
const RELIEF: f32 = 3.0;

/// A patch of ground, or a quarter of one.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct Patch {
    /// Its first vertex in cells from the eye's cell, and the cells between vertices. Both are exact, so
    /// that neighbours compute the same positions however far from the origin they are.
    pub origin: [f32; 2],
    pub step: f32,
    pub level: f32,
    /// Its chunk's slot, its first vertex in that chunk's cells, and the cells per quad.
    pub own: [f32; 4],
    /// The same in the chunk that its parent reads.
    pub parent: [f32; 4],
    /// The quads from which and to which there is ground.
    pub clip: [f32; 4],
    /// The distance at which morphing starts, the reciprocal of its length, and the least morph.
    pub morph: [f32; 3],
    /// A bit for each of the west, north, east and south sides that ends in a wall.
    pub walls: u32,
}

/// A group of props in view.
pub(crate) struct VisibleGroup {
    pub slot: usize,
    /// Among its chunk's props.
    pub props: std::ops::Range<u32>,
    /// Metres from the eye to its nearest ground.
    pub distance: f32,
    /// The box that holds them all, relative to the eye.
    pub middle: Vec3,
    pub half: Vec3,
}

#[derive(Default)]
pub(crate) struct Selection {
    /// Roughly from near to far: whole patches, and quarters.
    pub patches: [Vec<Patch>; 2],
    /// The quarters that have water on them.
    pub water: Vec<Patch>,
    /// Nearest first.
    pub prop_groups: Vec<VisibleGroup>,
    /// The chunks that were read or looked for, each with its distance.
    pub wanted: Vec<(f32, ChunkKey)>,
    /// Whether all the ground is at its proper level, and so meets without skirts.
    pub complete: bool,
}

/// What to select for.
#[derive(Clone, Copy)]
pub(crate) struct Viewpoint {
    pub eye: DVec3,
    pub frustum: Frustum,
    /// The range of each level, in patches.
    pub reach: f32,
    /// Metres beyond which nothing is wanted.
    pub horizon: f32,
    /// The metres that a pixel covers per metre of distance, as far as props are concerned.
    pub prop_footprint: f32,
    /// The finest level of patches that is worth having.
    pub finest: i32,
}

/// The metres from the eye within which patches of a level are used.
fn range(lattice: &Lattice, reach: f32, level: i32) -> f32 {
    (if level < 0 { LEAST_REACH } else { reach }) * (PATCH_QUADS as f64 * lattice.spacing(0) * stride(level)) as f32
}

/// The cells between a level's vertices.
fn stride(level: i32) -> f64 {
    f64::from_bits(((1023 + level) as u64) << 52)
}

/// The least distance at which a chunk of this level is drawn once its children are there.
pub(crate) fn nearest_use(lattice: &Lattice, reach: f32, level: u32) -> f32 {
    if level == 0 { 0.0 } else { range(lattice, reach, level as i32 + TEXTURE_LEVELS - 1) }
}

/// The eye's cell, from which patches are measured.
pub(crate) fn eye_cell(lattice: &Lattice, eye: DVec3) -> DVec2 {
    DVec2::new(lattice.index(0, eye.x, 0), lattice.index(1, eye.z, 0)).floor()
}

/// A square of the quadtree.
#[derive(Clone, Copy)]
struct Node {
    level: i32,
    /// Its north-west corner in cells.
    corner: DVec2,
}

impl Node {
    fn side(self) -> f64 {
        PATCH_QUADS as f64 * stride(self.level)
    }

    fn cells(self) -> Rect {
        Rect { min: self.corner.into(), max: (self.corner + self.side()).into() }
    }

    fn children(self) -> [Self; 4] {
        let half = self.side() / 2.0;
        [(0.0, 0.0), (half, 0.0), (0.0, half), (half, half)]
            .map(|(x, z)| Self { level: self.level - 1, corner: self.corner + DVec2::new(x, z) })
    }

    fn chunk(self) -> ChunkKey {
        let level = (self.level - TEXTURE_LEVELS).max(0) as u32;
        let [x, z] = self.corner.to_array().map(|at| (at as i32).div_euclid((CHUNK_CELLS as i32) << level));
        ChunkKey { level, x, z }
    }

    /// Its corner and side in the cells of a chunk that contains it.
    fn within(self, key: ChunkKey) -> (DVec2, f64) {
        let scale = stride(-(key.level as i32));
        (self.corner * scale - DVec2::new(key.x.into(), key.z.into()) * CHUNK_CELLS as f64, self.side() * scale)
    }
}

/// The chunks that a patch reads.
#[derive(Clone, Copy)]
struct Sources<'a> {
    own: &'a Resident,
    parent: &'a Resident,
}

struct Walk<'a> {
    scene: &'a Scene,
    lattice: &'a Lattice,
    cache: &'a Cache,
    viewpoint: Viewpoint,
    /// The ground that is drawn, in cells.
    drawn: Rect,
    finest: i32,
    top: i32,
    /// Metres between samples, and the eye in cells.
    spacing: f64,
    eye: DVec2,
    eye_cell: DVec2,
    /// Whether patches and props are listed.
    draws: bool,
    out: Selection,
}

pub(crate) fn select(scene: &Scene, cache: &Cache, viewpoint: Viewpoint) -> Selection {
    walk(scene, cache, viewpoint, true)
}

/// Just the `wanted` of a selection, for a fraction of the work.
pub(crate) fn wanted(scene: &Scene, cache: &Cache, viewpoint: Viewpoint) -> Vec<(f32, ChunkKey)> {
    walk(scene, cache, viewpoint, false).wanted
}

fn walk(scene: &Scene, cache: &Cache, viewpoint: Viewpoint, draws: bool) -> Selection {
    let lattice = scene.terrain.lattice();
    let root = ChunkKey::root(lattice);
    let Some(resident) = cache.get(root) else {
        return Selection { wanted: vec![(0.0, root)], ..Selection::default() };
    };
    let finest = (FINEST_QUAD / lattice.spacing(0)).log2().floor().clamp(-9.0, -2.0) as i32;
    // No patch finer than this has a chunk of its own.
    let finest = if draws { finest.max(viewpoint.finest) } else { TEXTURE_LEVELS };
    let out = Selection { wanted: vec![(f32::MAX, root)], complete: true, ..Selection::default() };
    let (spacing, eye_cell) = (lattice.spacing(0), eye_cell(lattice, viewpoint.eye));
    let eye = DVec2::new(lattice.index(0, viewpoint.eye.x, 0), lattice.index(1, viewpoint.eye.z, 0));
    let (drawn, top) = (scene.drawn_cells(), root.level as i32 + TEXTURE_LEVELS);
    let mut walk = Walk { scene, lattice, cache, viewpoint, drawn, finest, top, spacing, eye, eye_cell, draws, out };
    walk.visit_root(root, Some(resident));
    let side = (CHUNK_CELLS << root.level) as f64;
    let [columns, rows] =
        [0, 1].map(|axis| (walk.drawn.min[axis] / side).floor() as i32..(walk.drawn.max[axis] / side).ceil() as i32);
    for key in rows.flat_map(|z| columns.clone().map(move |x| ChunkKey { x, z, ..root })).filter(|&key| key != root) {
        walk.visit_root(key, cache.get(key));
    }
    walk.out.prop_groups.sort_unstable_by_key(|group| group.distance.to_bits());
    walk.out
}

impl<'a> Walk<'a> {
    /// Starts from one of the coarsest chunks. Those of the country are only wanted when they come into view.
    fn visit_root(&mut self, key: ChunkKey, resident: Option<&'a Resident>) {
        let corner = DVec2::new(key.x.into(), key.z.into()) * (CHUNK_CELLS << key.level) as f64;
        let root = Node { level: key.level as i32 + TEXTURE_LEVELS + 1, corner };
        let seen = self.sight_between(root, self.scene.relief.range).filter(|_| !key.touches_world(self.lattice));
        self.out.wanted.extend(seen.map(|distance| (distance, key)));
        let Some(resident) = resident else { return self.out.complete &= seen.is_none() };
        for node in root.children() {
            if let Some(distance) = self.sight(node, resident) {
                self.visit(node, distance, Sources { own: resident, parent: resident });
            }
        }
    }

    /// The middle of a node's ground between two heights, relative to the eye, and half its size.
    #[inline]
    fn bounds(&self, node: Node, [low, high]: [f32; 2]) -> (Vec3, Vec3) {
        let (min, max) =
            (node.corner.max(self.drawn.min.into()), (node.corner + node.side()).min(self.drawn.max.into()));
        let [middle, half] =
            [min.midpoint(max) - self.eye, (max - min) / 2.0].map(|cells| (cells * self.spacing).as_vec2());
        (
            Vec3::new(middle.x, low.midpoint(high) - self.viewpoint.eye.y as f32, middle.y),
            Vec3::new(half.x, (high - low) / 2.0, half.y),
        )
    }

    /// The distance to a node's ground, if that or anything on it is in view.
    fn sight(&self, node: Node, source: &Resident) -> Option<f32> {
        let (corner, side) = node.within(source.chunk.key);
        self.sight_between(node, source.chunk.range(corner.into(), side))
    }

    /// The same for ground between two heights.
    fn sight_between(&self, node: Node, [low, high]: [f32; 2]) -> Option<f32> {
        let (middle, half) = self.bounds(node, [low, high]);
        if half.x.min(half.z) <= 0.0 {
            return None;
        }
        let distance = (middle.abs() - half).max(Vec3::ZERO).length();

        // Finer chunks may stray from this one's bounds, props stand on it, and walls hang from it.
        let has_props = node.side() >= GROUP_CELLS as f64;
        let standing = if has_props { self.scene.tallest_prop.max(self.scene.placement.largest_decor) } else { RELIEF };
        let slack = Vec3::splat(standing * 0.4) + Vec3::Y * (standing * 0.6 + half.x * 0.1);
        let wall = if self.scene.has_surround() || self.pieces(node).all(|(_, walls)| walls == 0) {
            0.0
        } else {
            low - self.scene.wall_foot()
        };
        let drop = Vec3::Y * wall / 2.0;
        (distance < self.viewpoint.horizon && self.viewpoint.frustum.sees(middle - drop, half + slack + drop))
            .then_some(distance)
    }

    fn visit(&mut self, node: Node, distance: f32, sources: Sources<'a>) {
        let child_range = range(self.lattice, self.viewpoint.reach, node.level - 1);
        let (children, beyond) = (node.children(), self.eye.cmpgt(node.corner + node.side() / 2.0));
        let nearest_first = [0, 1, 2, 3].map(|order| children[order ^ beyond.bitmask() as usize]);
        let mut finer = None;
        if node.level > self.finest && distance < child_range {
            let key = children[0].chunk();
            if key == sources.own.chunk.key {
                finer = Some(sources.own);
            } else {
                finer = self.cache.get(key);
                self.out.wanted.push((distance, key));
                self.out.complete &= finer.is_some_and(|finer| finer.arrival == 0.0);
            }
            // Levels morph in one after another.
            finer = finer.filter(|_| sources.own.arrival == 0.0);
        }
        let smallest_group = node.side() == GROUP_CELLS as f64;
        if smallest_group || (finer.is_none() && node.side() > GROUP_CELLS as f64) {
            self.gather_groups(node, sources.own);
        }
        let Some(finer) = finer else { return self.draw(node, node.level, sources) };
        for child in nearest_first {
            match self.sight(child, finer) {
                Some(distance) if distance < child_range => {
                    self.visit(child, distance, Sources { own: finer, parent: sources.own })
                }
                Some(_) => {
                    self.draw(child, node.level, sources);
                    if child.side() >= GROUP_CELLS as f64 {
                        self.gather_groups(child, sources.own);
                    }
                }
                None => {}
            }
        }
    }

    fn gather_groups(&mut self, node: Node, source: &Resident) {
        if !self.draws {
            return;
        }
        let (corner, side) = node.within(source.chunk.key);
        if side > GROUP_CELLS as f64 {
            return node.children().into_iter().for_each(|child| self.gather_groups(child, source));
        }
        let group = &source.chunk.groups[corner.y as usize / GROUP_CELLS * GROUPS + corner.x as usize / GROUP_CELLS];
        let (middle, half) = self.bounds(node, source.chunk.range(corner.into(), side));
        let distance = (middle.abs() - half).max(Vec3::ZERO).length();
        let metres = |at: DVec2| (DVec2::from(self.lattice.bounds().min) + at * self.spacing).into();
        let thinned =
            || thinning(self.lattice, Rect { min: metres(node.corner), max: metres(node.corner + node.side()) });
        // Far trees broaden, and outcrops reach below their feet.
        let (middle, half) =
            (middle + Vec3::Y * 0.25 * group.tallest, half + Vec3::new(1.0, 0.85, 1.0) * group.tallest);
        let least = distance * self.viewpoint.prop_footprint;
        if group.reach > least && self.viewpoint.frustum.sees(middle, half) && group.reach > least * thinned() {
            self.out.prop_groups.push(VisibleGroup {
                slot: source.slot,
                props: group.props.clone(),
                distance,
                middle,
                half,
            });
        }
    }

    /// The rectangles of a node, in cells, that have the world's ground, each with the sides on which the ground ends.
    fn pieces(&self, node: Node) -> impl Iterator<Item = (Rect, u32)> {
        let (lattice, scene) = (self.lattice, self.scene);
        let cells = lattice.cells.map(f64::from);
        let area = node.cells().intersect(Rect { min: [0.0; 2], max: cells });
        // Without holes the world is one big tile.
        let side = if scene.has_holes { f64::from(lattice.segments) } else { f64::from(i32::MAX) };
        let span = move |axis: usize| (area.min[axis] / side) as i32..(area.max[axis] / side).ceil() as i32;
        let tiles = span(1).flat_map(move |row| span(0).map(move |column| [column, row]));
        tiles.filter(|&tile| scene.shows(tile)).map(move |[column, row]| {
            let min = [column, row].map(|tile| f64::from(tile) * side);
            let tile = Rect { min, max: [0, 1].map(|axis| (min[axis] + side).min(cells[axis])) };
            let piece = area.intersect(tile);
            let ends = [
                piece.min[0] == tile.min[0],
                piece.min[1] == tile.min[1],
                piece.max[0] == tile.max[0],
                piece.max[1] == tile.max[1],
            ];
            let beyond = [[column - 1, row], [column, row - 1], [column + 1, row], [column, row + 1]];
            let wall = |side: usize| ends[side] && !(scene.has_holes && scene.shows(beyond[side]));
            (piece, (0..4).map(|side| u32::from(wall(side)) << side).sum())
        })
    }

    /// Draws `area` with the vertices of `level`: a whole patch, or a quarter of its parent's.
    fn draw(&mut self, area: Node, level: i32, sources: Sources) {
        if !self.draws {
            return;
        }
        let mut list = std::mem::take(&mut self.out.patches[usize::from(area.level != level)]);
        self.add_patches(&mut list, area, level, sources);
        self.out.patches[usize::from(area.level != level)] = list;

        let is_wet = |node: &Node| {
            [sources.own, sources.parent].iter().any(|resident| {
                let (corner, side) = node.within(resident.chunk.key);
                resident.chunk.water.is_some() && resident.chunk.block(corner.into(), side).has_water
            })
        };
        if is_wet(&area) {
            let (quarters, mut list) =
                (if area.level == level { &area.children()[..] } else { &[area] }, std::mem::take(&mut self.out.water));
            quarters
                .iter()
                .copied()
                .filter(is_wet)
                .for_each(|quarter| self.add_patches(&mut list, quarter, level, sources));
            self.out.water = list;
        }
    }

    /// Adds a patch for each rectangle of `area` that has ground.
    fn add_patches(&self, list: &mut Vec<Patch>, area: Node, level: i32, sources: Sources) {
        let source = |resident: &Resident| {
            let (corner, step) = (area.within(resident.chunk.key).0, stride(level - resident.chunk.key.level as i32));
            [resident.slot as f32, corner.x as f32, corner.y as f32, step as f32]
        };
        let [start, end] = MORPH.map(|fraction| fraction * range(self.lattice, self.viewpoint.reach, level));
        let patch = Patch {
            origin: (area.corner - self.eye_cell).as_vec2().into(),
            step: stride(level) as f32,
            own: source(sources.own),
            parent: source(sources.parent),
            morph: [start, if level >= self.top { 0.0 } else { 1.0 / (end - start) }, sources.own.arrival],
            level: level as f32,
            ..Patch::default()
        };
        let mut add = |(piece, walls): (Rect, u32)| {
            let [min, max] =
                [piece.min, piece.max].map(|at| ((DVec2::from(at) - area.corner) * stride(-level)).as_vec2());
            list.extend((!piece.is_empty()).then_some(Patch { clip: [min.x, min.y, max.x, max.y], walls, ..patch }));
        };
        if self.scene.has_surround() {
            add((area.cells().intersect(self.drawn), 0))
        } else {
            self.pieces(area).for_each(add)
        }
    }
}
