//! One square of the quadtree, baked for drawing.

use std::ops::Range;

use super::decor::Strewing;
use super::props::{self, Prop};
use super::texels::{self, Texels};
use super::{MeshInstance, Scene};
use crate::Terrain;
use crate::catalogue::{Catalogue, LayerModels};
use crate::foundation::math::larger;
use crate::terrain::{Field, Lattice, Plot, Population, Rect, Scenery, Window};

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
#[derive(Clone, Default)]
pub(crate) struct Group {
    pub props: Range<usize>,
    pub tallest: f32,
    /// Largest first.
    pub decor: Vec<MeshInstance>,
}

impl Group {
    pub fn is_empty(&self) -> bool {
        self.props.is_empty() && self.decor.is_empty()
    }
}

pub(crate) struct Chunk {
    pub key: ChunkKey,
    pub ground: Field,
    /// The water's surface: see [`water_over`]. Absent if the whole chunk is dry.
    pub water: Option<Field>,
    /// See [`texels::LAYERS`]. Emptied once the renderer has them.
    pub texels: Texels,
    pub props: Vec<Prop>,
    pub groups: Vec<Group>,
    blocks: Vec<Block>,
}

struct Block {
    /// The lowest ground, and the highest ground or water.
    range: [f32; 2],
    has_water: bool,
}

/// What is drawn on any window of the ground: see [`Chunk`].
pub(crate) struct Contents {
    pub(super) ground: Field,
    water: Option<Field>,
    pub(super) texels: Texels,
    pub props: Vec<Prop>,
    pub decor: Vec<MeshInstance>,
}

impl Contents {
    /// `footprint` is the fewest metres that a pixel will cover there; props too small for that are left out.
    pub fn bake(scene: &Scene, window: Window, footprint: f32) -> Self {
        let Scene { terrain, catalogue, presentation, .. } = scene;
        let lattice = terrain.lattice();
        let bounds = lattice.rect(window);
        let scenery = Scenery::new(terrain, scene.country.as_deref(), window);
        let samples = scenery.measure();
        let ground = Field { window, values: samples.heights.clone() };
        let shore = samples.water.as_ref().map(|water| &water.shore).filter(|shore| shore.iter().any(|&m| m < 0.0));
        let water = shore.map(|shore| water_over(&ground, shore, lattice.spacing(window.level) as f32));

        let flat = presentation.overlay.as_ref().and_then(|overlay| overlay.colors(terrain, &samples));
        let shown = if scene.has_surround() { bounds } else { presentation.shown(lattice) };
        let (mut props, canopy) = match flat.is_none().then(|| scenery.plot(shown)).flatten() {
            Some(plot) => populate(terrain, catalogue, &plot, footprint * thinning(lattice, bounds)),
            None => (Vec::new(), None),
        };
        props.extend(props::on_markers(terrain, catalogue, bounds.intersect(shown)).filter(|_| flat.is_none()));
        let canopy = canopy
            .map_or_else(|| vec![0.0; samples.len()], |canopy| canopy.resample(lattice, &samples.xs, &samples.zs));
        let texels = texels::bake(terrain, catalogue, window, &samples, &canopy, flat);
        let strewing =
            scene.has_decor().then(|| Strewing::new(scene, &ground, &texels, bounds.intersect(terrain.bounds())));
        let decor = strewing.map_or_else(Vec::new, |strewing| strewing.strew(footprint));
        Self { ground, water, texels, props, decor }
    }
}

impl Chunk {
    pub fn bake(scene: &Scene, key: ChunkKey, footprint: f32) -> Self {
        let window = key.window();
        let Contents { ground, water, texels, props, decor } = Contents::bake(scene, window, footprint);
        let (props, groups) = grouped(props, decor, scene.terrain.lattice().rect(window));
        let block = |index: usize| {
            let [x, z] = [index % BLOCKS, index / BLOCKS].map(|at| (at * BLOCK_CELLS) as i32);
            let side = BLOCK_CELLS + 1;
            let square = Window { x: window.x + x, z: window.z + z, width: side, height: side, ..window };
            let (bed, top) = (ground.extract(square), water.as_ref().map(|water| water.extract(square)));
            let ([low, high], top) =
                (bed.range(), top.filter(|top| top.values.iter().zip(&bed.values).any(|(a, b)| a > b)));
            Block { has_water: top.is_some(), range: [low, top.map_or(high, |top| larger(top.range()[1], high))] }
        };
        let blocks = (0..BLOCKS * BLOCKS).map(block).collect();
        Self { key, ground, water, texels, props, groups, blocks }
    }

    /// The blocks that a square lies on, given in cells from the chunk's corner.
    fn blocks(&self, corner: [f64; 2], side: f64) -> impl Iterator<Item = &Block> {
        let ([x, z], count) = (corner.map(|at| at as usize / BLOCK_CELLS), (side as usize / BLOCK_CELLS).max(1));
        (z..z + count).flat_map(move |row| &self.blocks[row * BLOCKS + x..][..count])
    }

    /// Whether there may be water in such a square.
    pub fn has_water(&self, corner: [f64; 2], side: f64) -> bool {
        self.water.is_some() && self.blocks(corner, side).any(|block| block.has_water)
    }

    /// The lowest ground in such a square, and the highest ground or water.
    pub fn range(&self, corner: [f64; 2], side: f64) -> [f32; 2] {
        let widen = |[low, high]: [f32; 2], [a, b]: [f32; 2]| [low.min(a), high.max(b)];
        let square = |count: usize| (0..count).flat_map(move |z| (0..count).map(move |x| (x, z)));
        if side >= BLOCK_CELLS as f64 {
            return self.blocks(corner, side).map(|block| block.range).fold([f32::MAX, f32::MIN], widen);
        }
        let (step, window) = (side.min(1.0), self.ground.window);
        let at = |(x, z): (usize, usize)| {
            let x = f64::from(window.x) + corner[0] + x as f64 * step;
            let z = f64::from(window.z) + corner[1] + z as f64 * step;
            let ground = self.ground.bilinear(x, z);
            [ground, self.water.as_ref().map_or(ground, |water| larger(water.bilinear(x, z), ground))]
        };
        square((side / step) as usize + 1).map(at).fold([f32::MAX, f32::MIN], widen)
    }
}

/// How many times farther off the nearest props of a rectangle count as.
pub(super) fn thinning(lattice: &Lattice, Rect { min, max }: Rect) -> f32 {
    let outside = |axis: usize| min[axis].max(-max[axis]) / lattice.bounds().size()[axis] - 0.5;
    1.0 + COUNTRY_THINNING * outside(0).max(outside(1)).max(0.0) as f32
}

/// The props in `bounds`.
pub(crate) fn scatter(
    terrain: &Terrain,
    catalogue: &Catalogue,
    heights: &Field,
    bounds: Rect,
    footprint: f32,
) -> Vec<Prop> {
    let mut props: Vec<_> = props::on_markers(terrain, catalogue, bounds).collect();
    if !terrain.scatter_layers().is_empty() && !bounds.intersect(terrain.bounds()).is_empty() {
        props.extend(populate(terrain, catalogue, &terrain.plot(heights, bounds), footprint).0);
    }
    props
}

/// The props of a plot, and the fraction of the sky that trees hide.
fn populate(terrain: &Terrain, catalogue: &Catalogue, plot: &Plot, footprint: f32) -> (Vec<Prop>, Option<Field>) {
    let (mut props, mut canopy) = (Vec::new(), None);
    for layer in terrain.scatter_layers() {
        let models = LayerModels::new(catalogue, layer);
        let most = props::most_drawn(layer, &models, footprint);
        if most == 0.0 && !matches!(layer.population, Population::Forest(_)) {
            continue;
        }
        let mut mask = plot.mask(layer);
        if most > 0.0 {
            let instances = plot.instances(layer, &mask, most);
            props.extend(instances.iter().map(|instance| props::prop_of(catalogue, layer, &models, instance)));
        }
        if let Population::Forest(forest) = &layer.population {
            let crowns = layer.density as f32 * props::crown_area(forest);
            mask.values.iter_mut().for_each(|share| *share = 1.0 - (1.0 + 0.5 * *share * crowns).powi(-2));
            canopy = Some(mask);
        }
    }
    (props, canopy)
}

fn grouped(props: Vec<Prop>, mut decor: Vec<MeshInstance>, bounds: Rect) -> (Vec<Prop>, Vec<Group>) {
    let scale = GROUPS as f64 / bounds.size()[0];
    let along = |axis: usize, at: f32| (((f64::from(at) - bounds.min[axis]) * scale) as usize).min(GROUPS - 1);
    let group_of = |prop: &Prop| along(1, prop.position[2]) * GROUPS + along(0, prop.position[0]);
    // Positive floats order like their bits, so one integer holds the group, the reach reversed, and the index.
    let key = |(index, prop): (usize, &Prop)| {
        ((group_of(prop) as u64) << 60) | (u64::from(!prop.reach.to_bits() >> 4) << 32) | index as u64
    };
    let mut keys: Vec<u64> = props.iter().enumerate().map(key).collect();
    keys.sort_unstable();
    let props: Vec<Prop> = keys.iter().map(|&key| props[key as u32 as usize]).collect();
    let start = |group: usize| keys.partition_point(|key| ((key >> 60) as usize) < group);
    let group = |index| {
        let range = start(index)..start(index + 1);
        Group {
            tallest: props[range.clone()].iter().fold(0.0, |most, prop| larger(most, larger(prop.height, prop.radius))),
            props: range,
            decor: Vec::new(),
        }
    };
    let mut groups: Vec<_> = (0..GROUPS * GROUPS).map(group).collect();
    decor.sort_by(|a, b| b.prop.span().total_cmp(&a.prop.span()));
    decor.into_iter().for_each(|instance| groups[group_of(&instance.prop)].decor.push(instance));
    (props, groups)
}
