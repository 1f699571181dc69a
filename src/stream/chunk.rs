//! One square of the quadtree, baked for drawing.

use std::ops::Range;

use super::texels::{self, Texels};
use crate::explore::Scene;
use crate::foundation::math::{larger, smaller};
use crate::placement::{Prop, Standing};
use crate::terrain::{Field, Lattice, Rect, Scenery, Window};

/// Cells along a chunk's side. Neighbours share their border samples.
pub(crate) const CHUNK_CELLS: usize = 128;
pub(crate) const CHUNK_SAMPLES: usize = CHUNK_CELLS + 1;
/// Cells along the side of the blocks whose height ranges are kept for culling.
const BLOCK_CELLS: usize = 16;
const BLOCKS: usize = CHUNK_CELLS / BLOCK_CELLS;
/// Cells along the side of the groups in which props are culled and thinned.
pub(crate) const GROUP_CELLS: usize = 32;
pub(crate) const GROUPS: usize = CHUNK_CELLS / GROUP_CELLS;
/// The water's surface. On dry ground it lies level with that for the width of a drawn quad, in which a narrow stream
/// may hide, and farther from any water it dives beneath, where it costs nothing to draw.
fn water_over(ground: &Field, shore: &[f32], spacing: f32) -> Field {
    const QUAD: usize = 4;
    let (width, height) = (ground.window.width, ground.window.height);
    let mut is_near = vec![false; shore.len()];
    for (x, z) in (0..shore.len()).filter(|&i| shore[i] < 0.0).map(|i| (i % width, i / width)) {
        for row in z.saturating_sub(QUAD)..(z + QUAD + 1).min(height) {
            is_near[row * width..][x.saturating_sub(QUAD)..(x + QUAD + 1).min(width)].fill(true);
        }
    }
    let rise = |i: usize| if is_near[i] { larger(-shore[i], 0.0) } else { -(QUAD as f32) * spacing };
    Field { window: ground.window, values: (0..shore.len()).map(|i| ground.values[i] + rise(i)).collect() }
}

/// How many times farther off props count as, for each world's width that they are past its edge.
pub(crate) const COUNTRY_THINNING: f32 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ChunkKey {
    pub level: u32,
    pub x: i32,
    pub z: i32,
}

impl ChunkKey {
    /// The one chunk that covers the whole world.
    pub fn root(lattice: &Lattice) -> Self {
        let cells = lattice.cells[0].max(lattice.cells[1]) as usize;
        Self { level: cells.div_ceil(CHUNK_CELLS).next_power_of_two().ilog2(), x: 0, z: 0 }
    }

    pub fn touches_world(self, lattice: &Lattice) -> bool {
        let side = (CHUNK_CELLS as i64) << self.level;
        [self.x, self.z]
            .into_iter()
            .zip(lattice.cells)
            .all(|(at, cells)| (0..cells.into()).contains(&(i64::from(at) * side)))
    }

    pub fn window(self) -> Window {
        let [x, z] = [self.x, self.z].map(|at| at * CHUNK_CELLS as i32);
        Window { x, z, width: CHUNK_SAMPLES, height: CHUNK_SAMPLES, level: self.level }
    }
}

/// The props of one square, those seen from farthest first.
#[derive(Clone)]
pub(crate) struct Group {
    pub props: Range<u32>,
    /// The farthest that any is seen from: see [`Prop::reach`].
    pub reach: f32,
    /// The metres that any rises above its foot, or reaches aside.
    pub tallest: f32,
}

pub(crate) struct Chunk {
    pub key: ChunkKey,
    pub ground: Field,
    /// The water's surface: see [`water_over`]. Absent if the whole chunk is dry.
    pub water: Option<Field>,
    /// See [`texels::LAYERS`]. These two are emptied once the renderer has them.
    pub texels: Texels,
    pub props: Vec<Prop>,
    pub groups: Vec<Group>,
    /// Row by row, and then the same for blocks that are twice as large, up to the whole chunk.
    blocks: Vec<Vec<Block>>,
}

#[derive(Clone, Copy)]
pub(super) struct Block {
    /// The lowest ground, and the highest ground or water.
    pub range: [f32; 2],
    pub has_water: bool,
}

impl Block {
    fn join(self, other: Self) -> Self {
        let range = [self.range[0].min(other.range[0]), self.range[1].max(other.range[1])];
        Self { range, has_water: self.has_water || other.has_water }
    }
}

impl Chunk {
    /// `footprint` is the fewest metres that a pixel will cover there; props too small for that are left out.
    pub fn bake(scene: &Scene, key: ChunkKey, footprint: f32) -> Self {
        let (Scene { terrain, catalogue, presentation, .. }, window) = (scene, key.window());
        let (lattice, bounds) = (terrain.lattice(), terrain.lattice().rect(window));
        let scenery = Scenery::new(terrain, scene.country.as_deref(), window);
        let samples = scenery.measure();
        let ground = Field { window, values: samples.heights.clone() };
        let shore = samples.water.as_ref().map(|water| &water.shore).filter(|shore| shore.iter().any(|&m| m < 0.0));
        let water = shore.map(|shore| water_over(&ground, shore, lattice.spacing(window.level) as f32));

        let flat = presentation.overlay.as_ref().and_then(|overlay| overlay.colors(terrain, &samples));
        let shown = if scene.has_surround() { bounds } else { presentation.shown(lattice) };
        let plot = flat.is_none().then(|| scenery.plot(shown)).flatten();
        let standing = plot.map(|plot| scene.placement.on(&plot, footprint * thinning(lattice, bounds)));
        let Standing { props, canopy } = standing.unwrap_or_default();
        let canopy = canopy
            .map_or_else(|| vec![0.0; samples.len()], |canopy| canopy.resample(lattice, &samples.xs, &samples.zs));
        let texels = texels::bake(terrain, catalogue, window, &samples, &canopy, flat);
        let (props, groups) = grouped(props, bounds);
        Self { key, blocks: blocks(&ground, water.as_ref()), ground, water, texels, props, groups }
    }

    /// The block that a square is, or lies in. It is given in cells from the chunk's corner.
    pub(super) fn block(&self, corner: [f64; 2], side: f64) -> Block {
        let level = (side as usize / BLOCK_CELLS).max(1).ilog2();
        let [x, z] = corner.map(|at| (at as usize / BLOCK_CELLS) >> level);
        self.blocks[level as usize][z * (BLOCKS >> level) + x]
    }

    /// The lowest ground in such a square, and the highest ground or water.
    pub fn range(&self, corner: [f64; 2], side: f64) -> [f32; 2] {
        if side >= BLOCK_CELLS as f64 {
            return self.block(corner, side).range;
        }
        let [columns, rows] = corner.map(|at| at as usize..=(at + side).ceil() as usize);
        let (top, mut range) = (self.water.as_ref().unwrap_or(&self.ground), [f32::MAX, f32::MIN]);
        for index in rows.flat_map(|row| columns.clone().map(move |column| row * CHUNK_SAMPLES + column)) {
            let ground = self.ground.values[index];
            range = [smaller(range[0], ground), larger(range[1], larger(ground, top.values[index]))];
        }
        range
    }
}

fn blocks(ground: &Field, water: Option<&Field>) -> Vec<Vec<Block>> {
    let (window, side) = (ground.window, BLOCK_CELLS + 1);
    let block = |index: usize| {
        let [x, z] = [index % BLOCKS, index / BLOCKS].map(|at| (at * BLOCK_CELLS) as i32);
        let square = Window { x: window.x + x, z: window.z + z, width: side, height: side, ..window };
        let (bed, top) = (ground.extract(square), water.map(|water| water.extract(square)));
        let ([low, high], top) =
            (bed.range(), top.filter(|top| top.values.iter().zip(&bed.values).any(|(a, b)| a > b)));
        Block { has_water: top.is_some(), range: [low, top.map_or(high, |top| larger(top.range()[1], high))] }
    };
    let joined = |finer: &Vec<Block>| {
        let side = finer.len().isqrt();
        let four =
            |first: usize| finer[first].join(finer[first + 1]).join(finer[first + side].join(finer[first + side + 1]));
        (side > 1).then(|| (0..finer.len() / 4).map(|i| four(2 * (i / (side / 2) * side + i % (side / 2)))).collect())
    };
    std::iter::successors(Some((0..BLOCKS * BLOCKS).map(block).collect()), joined).collect()
}

/// How many times farther off the nearest props of a rectangle count as.
pub(super) fn thinning(lattice: &Lattice, Rect { min, max }: Rect) -> f32 {
    let outside = |axis: usize| min[axis].max(-max[axis]) / lattice.bounds().size()[axis] - 0.5;
    1.0 + COUNTRY_THINNING * outside(0).max(outside(1)).max(0.0) as f32
}

fn grouped(props: Vec<Prop>, bounds: Rect) -> (Vec<Prop>, Vec<Group>) {
    let scale = GROUPS as f64 / bounds.size()[0];
    let along = |axis: usize, at: f32| (((f64::from(at) - bounds.min[axis]) * scale) as u64).min(GROUPS as u64 - 1);
    // One integer holds the group, the rank and the index.
    let key = |(index, prop): (u64, &Prop)| {
        (along(1, prop.position.z) * GROUPS as u64 + along(0, prop.position.x)) << 48
            | u64::from(prop.rank()) << 32
            | index
    };
    let mut keys: Vec<u64> = (0..).zip(&props).map(key).collect();
    keys.sort_unstable();
    let props: Vec<Prop> = keys.iter().map(|&key| props[key as u32 as usize]).collect();
    let start = |group: usize| keys.partition_point(|key| ((key >> 48) as usize) < group);
    let group = |index| {
        let own = &props[start(index)..start(index + 1)];
        Group {
            props: start(index) as u32..start(index + 1) as u32,
            reach: own.first().map_or(0.0, Prop::reach),
            tallest: own.iter().fold(0.0, |most, prop| larger(most, larger(prop.height(), 1.7 * prop.radius()))),
        }
    };
    let groups = (0..GROUPS * GROUPS).map(group).collect();
    (props, groups)
}
