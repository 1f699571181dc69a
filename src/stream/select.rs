//! Chooses the patches of ground to draw, by continuous distance-based level of detail (Strugar 2009).
//!
//! A patch is 16 quads square. At level `g` its vertices are `2^g` cells apart, and it reads the chunk two levels
//! finer, so that shading is sharper than geometry. Negative levels subdivide single cells, for the walker. Toward
//! the far end of its level's range a patch morphs into its parent, so neighbours always meet and nothing pops.

use glam::{DVec2, DVec3, Vec3};

use super::cache::{Cache, Resident};
use super::camera::Frustum;
use super::chunk::{CHUNK_CELLS, ChunkKey, GROUP_CELLS, GROUPS, thinning};
use super::{Scene, gpu_struct};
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

gpu_struct! {
    /// A patch of ground, or a quarter of one.
    struct Patch {
        /// Its first vertex in cells from the eye's cell, and the cells between vertices. Both are exact, so
        /// that neighbours compute the same positions however far from the origin they are.
        origin: [f32; 2],
        step: f32,
        level: f32,
        /// Its chunk's slot, its first vertex in that chunk's cells, and the cells per quad.
        own: [f32; 4],
        /// The same in the chunk that its parent reads.
        parent: [f32; 4],
        /// The quads from which and to which there is ground.
        clip: [f32; 4],
        /// The distance at which morphing starts, the reciprocal of its length, and the least morph.
        morph: [f32; 3],
        /// A bit for each of the west, north, east and south sides that ends in a wall.
        walls: u32,
        /// Its first vertex in cells from the world's corner.
        cell: [f32; 2],
        /// Quads along its side.
        quads: f32,
        padding: f32,
    }
}

/// A group of props in view.
#[derive(Clone, Copy)]
pub(crate) struct VisibleGroup {
    pub slot: usize,
    pub group: usize,
    /// Metres from the eye to its nearest part, or more past the world's edge.
    pub distance: f32,
}

#[derive(Default)]
pub(crate) struct Selection {
    /// Nearest first, each with its distance.
    pub patches: Vec<(f32, Patch)>,
    /// The quarters of those patches that have water on them.
    pub water: Vec<(f32, Patch)>,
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
}

/// The metres from the eye within which patches of a level are used.
fn range(lattice: &Lattice, reach: f32, level: i32) -> f32 {
    (if level < 0 { LEAST_REACH } else { reach })
        * PATCH_QUADS as f32
        * lattice.spacing(0) as f32
        * (level as f32).exp2()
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
        PATCH_QUADS as f64 * f64::from(self.level).exp2()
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
        let at = (self.corner / (CHUNK_CELLS << level) as f64).floor();
        ChunkKey { level, x: at.x as i32, z: at.y as i32 }
    }

    /// Its corner and side in the cells of a chunk that contains it.
    fn within(self, key: ChunkKey) -> (DVec2, f64) {
        let scale = f64::from(1 << key.level);
        (self.corner / scale - DVec2::new(key.x.into(), key.z.into()) * CHUNK_CELLS as f64, self.side() / scale)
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
    let finest = if draws { finest } else { TEXTURE_LEVELS };
    let out = Selection { wanted: vec![(f32::MAX, root)], complete: true, ..Selection::default() };
    let mut walk = Walk { scene, lattice, cache, viewpoint, drawn: scene.drawn_cells(), finest, draws, out };
    walk.visit_root(root, Some(resident));
    let side = (CHUNK_CELLS << root.level) as f64;
    let [columns, rows] =
        [0, 1].map(|axis| (walk.drawn.min[axis] / side).floor() as i32..(walk.drawn.max[axis] / side).ceil() as i32);
    for key in rows.flat_map(|z| columns.clone().map(move |x| ChunkKey { x, z, ..root })).filter(|&key| key != root) {
        walk.visit_root(key, cache.get(key));
    }
    walk.out.patches.sort_by(|a, b| a.0.total_cmp(&b.0));
    walk.out.prop_groups.sort_by(|a, b| a.distance.total_cmp(&b.distance));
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

    /// A node's ground in metres.
    fn bounds(&self, node: Node) -> Rect {
        let (Rect { min, max }, cells) = (node.cells().intersect(self.drawn), self.lattice.cells.map(f64::from));
        let in_metres = |at: [f64; 2]| [0, 1].map(|axis| (at[axis] - cells[axis] / 2.0) * self.lattice.spacing(0));
        Rect { min: in_metres(min), max: in_metres(max) }
    }

    /// The distance to a node's ground, if that or anything on it is in view.
    fn sight(&self, node: Node, source: &Resident) -> Option<f32> {
        let (corner, side) = node.within(source.chunk.key);
        self.sight_between(node, source.chunk.range(corner.into(), side))
    }

    /// The same for ground between two heights.
    fn sight_between(&self, node: Node, [low, high]: [f32; 2]) -> Option<f32> {
        let bounds = self.bounds(node);
        let (middle, half) =
            (DVec2::from(bounds.min).midpoint(bounds.max.into()), DVec2::from(bounds.size()).as_vec2() / 2.0);
        if half.min_element() <= 0.0 {
            return None;
        }
        let middle = (DVec3::new(middle.x, f64::from(low + high) / 2.0, middle.y) - self.viewpoint.eye).as_vec3();
        let half = Vec3::new(half.x, (high - low) / 2.0, half.y);
        let distance = (middle.abs() - half).max(Vec3::ZERO).length();

        // Finer chunks may stray from this one's bounds, props stand on it, and walls hang from it.
        let slack =
            Vec3::splat(self.scene.tallest_prop * 0.4) + Vec3::Y * (self.scene.tallest_prop * 0.6 + half.x * 0.1);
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
        let children = node.children();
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
        let Some(finer) = finer else { return self.draw(node, node.level, distance, sources) };
        for child in children {
            match self.sight(child, finer) {
                Some(distance) if distance < child_range => {
                    self.visit(child, distance, Sources { own: finer, parent: sources.own })
                }
                Some(distance) => {
                    self.draw(child, node.level, distance, sources);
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
        let group = corner.y as usize / GROUP_CELLS * GROUPS + corner.x as usize / GROUP_CELLS;
        if !source.chunk.groups[group].is_empty()
            && let Some(distance) = self.sight(node, source)
        {
            let distance = distance * thinning(self.lattice, self.bounds(node));
            self.out.prop_groups.push(VisibleGroup { slot: source.slot, group, distance });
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
    fn draw(&mut self, area: Node, level: i32, distance: f32, sources: Sources) {
        if !self.draws {
            return;
        }
        let ground = self.patches(area, level, sources);
        self.out.patches.extend(ground.into_iter().map(|patch| (distance, patch)));

        let is_wet = |quarter: &Node| {
            [sources.own, sources.parent].iter().any(|resident| {
                let (corner, side) = quarter.within(resident.chunk.key);
                resident.chunk.has_water(corner.into(), side)
            })
        };
        let quarters = if area.level == level { &area.children()[..] } else { &[area] };
        for &quarter in quarters.iter().filter(|quarter| is_wet(quarter)) {
            let water = self.patches(quarter, level, sources);
            self.out.water.extend(water.into_iter().map(|patch| (distance, patch)));
        }
    }

    /// A patch for each rectangle of `area` that has ground.
    fn patches(&self, area: Node, level: i32, sources: Sources) -> Vec<Patch> {
        let stride = f64::from(level).exp2();
        let source = |resident: &Resident| {
            let (corner, side) = area.within(resident.chunk.key);
            [resident.slot as f64, corner.x, corner.y, side * stride / area.side()].map(|v| v as f32)
        };
        let [start, end] = MORPH.map(|fraction| fraction * range(self.lattice, self.viewpoint.reach, level));
        let is_top = level >= ChunkKey::root(self.lattice).level as i32 + TEXTURE_LEVELS;
        let origin = area.corner - eye_cell(self.lattice, self.viewpoint.eye);
        let patch = Patch {
            origin: origin.as_vec2().into(),
            step: stride as f32,
            own: source(sources.own),
            parent: source(sources.parent),
            morph: [start, if is_top { 0.0 } else { 1.0 / (end - start) }, sources.own.arrival],
            cell: area.corner.as_vec2().into(),
            level: level as f32,
            quads: (area.side() / stride) as f32,
            ..Patch::default()
        };
        let clipped = |(piece, walls): (Rect, u32)| {
            let [min, max] = [piece.min, piece.max].map(|at| ((DVec2::from(at) - area.corner) / stride).as_vec2());
            Patch { clip: [min.x, min.y, max.x, max.y], walls, ..patch }
        };
        if self.scene.has_surround() {
            let piece = Some(area.cells().intersect(self.drawn)).filter(|piece| !piece.is_empty());
            return piece.map(|piece| clipped((piece, 0))).into_iter().collect();
        }
        self.pieces(area).filter(|(piece, _)| !piece.is_empty()).map(clipped).collect()
    }
}
