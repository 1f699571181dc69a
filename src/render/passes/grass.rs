//! Draws grass, flowers, herbs, ferns and stones on small squares of ground around the camera.

use glam::{DVec2, Vec3};

use super::parts::*;
use crate::foundation::math::hash;
use crate::stream::{Budget, CHUNK_CELLS, ChunkKey, Streamer, Viewpoint, gpu_struct};

pub(super) const SHADER: Shader = Shader { name: "grass", groups: &[SharedBindings::LAYOUT, Inputs::LAYOUT] };
/// Metres within which grass has its full density. Beyond, it thins and its blades widen.
pub(in crate::render) const NEAR: f32 = 4.5;
pub(in crate::render) const STONES_PER_BLADE: f32 = 0.1;
pub(in crate::render) const FERNS_PER_BLADE: f32 = 0.004;
pub(in crate::render) const HERBS_PER_BLADE: f32 = 0.025;
pub(in crate::render) const FLOWERS_PER_BLADE: f32 = 0.05;
pub(in crate::render) const HERB_LEAVES: u32 = 9;
/// A fern's fronds, and the pairs of vertices along each.
pub(in crate::render) const FRONDS: u32 = 7;
pub(in crate::render) const FROND_ROWS: u32 = 5;
/// The most metres along a lawn's side.
const LAWN: f64 = 3.5;
const MOST_PER_LAWN: f32 = 10_000.0;

gpu_struct! {
    /// A square within one full-resolution chunk.
    struct Lawn {
        /// Its north-west corner, relative to the eye and in its chunk's cells.
        corner: [f32; 2],
        cell: [f32; 2],
        /// The part that has ground, as fractions of its side.
        start: [f32; 2],
        limit: [f32; 2],
        cells: f32,
        slot: f32,
        seed: u32,
        padding: u32,
    }
}

/// A kind of thing that grows on lawns.
struct Crop {
    pipeline: wgpu::RenderPipeline,
    indices: wgpu::Buffer,
    indices_each: usize,
    per_blade: f32,
    /// The indices to draw on each lawn.
    counts: Vec<u32>,
}

bindings! {
    struct Inputs {
        lawns: Buffer = Slot::storage("array<Lawn>"),
    }
}

pub(in crate::render) struct GrassPass {
    crops: Vec<Crop>,
    list: List,
    inputs: CachedGroup,
}

impl GrassPass {
    pub fn new(gpu: &Gpu, budget: &Budget, prelude: &str) -> Self {
        let program = Program::new(gpu, &SHADER, prelude);
        let crop = |[entry, fragment]: [&str; 2], vertices: u32, pattern: &[u32], per_blade: f32| {
            let indices: Vec<u32> = (0..(MOST_PER_LAWN * per_blade).ceil() as u32)
                .flat_map(|number| pattern.iter().map(move |index| number * vertices + index))
                .collect();
            let pipeline = program.pipeline(entry, Some(fragment), Output::GBuffer { back_faces: true });
            Crop {
                pipeline,
                indices: gpu.buffer(entry, &indices, wgpu::BufferUsages::INDEX),
                indices_each: pattern.len(),
                per_blade,
                counts: Vec::new(),
            }
        };
        let sides = (0..10).map(|a| (a, a / 5 * 5 + (a + 1) % 5)).flat_map(|(a, b)| [a, b, a + 5, a + 5, b, b + 5]);
        let stone: Vec<u32> = sides.chain([10, 11, 12, 10, 12, 13, 10, 13, 14]).collect();
        let strip = |first: u32, rows: u32| {
            (0..rows - 1).flat_map(move |row| [0, 1, 2, 2, 1, 3].map(|corner| first + 2 * row + corner))
        };
        let blade: Vec<u32> = strip(0, 2).chain([2, 3, 4]).collect();
        let flower: Vec<u32> = strip(0, 3).chain(strip(6, 2)).collect();
        let fern: Vec<u32> = (0..FRONDS).flat_map(|frond| strip(frond * 2 * FROND_ROWS, FROND_ROWS)).collect();
        let herb: Vec<u32> = (0..HERB_LEAVES).flat_map(|leaf| strip(4 * leaf, 2)).collect();
        let mut crops = vec![
            crop(["blade", "leaf"], 5, &blade, 1.0),
            crop(["flower", "bloom"], 10, &flower, FLOWERS_PER_BLADE),
            crop(["stone", "facet"], 15, &stone, STONES_PER_BLADE),
        ];
        if budget.close_detail > 0 {
            crops.push(crop(["fern", "frond"], FRONDS * 2 * FROND_ROWS, &fern, FERNS_PER_BLADE));
            crops.push(crop(["herb", "herb_leaf"], 4 * HERB_LEAVES, &herb, HERBS_PER_BLADE));
        }
        Self { crops, list: List::new(gpu, "lawns"), inputs: CachedGroup::default() }
    }

    pub fn prepare(&mut self, gpu: &Gpu, streamer: &Streamer, viewpoint: Viewpoint) {
        let mut found =
            if streamer.scene().presentation.overlay.is_none() { lawns(streamer, viewpoint) } else { Vec::new() };
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let count = |crop: &Crop, blades: f32| {
            ((blades.min(MOST_PER_LAWN) * crop.per_blade).ceil() as usize * crop.indices_each) as u32
        };
        for crop in &mut self.crops {
            crop.counts = found.iter().map(|found| count(crop, found.0)).collect();
        }
        let lawns: Vec<_> = found.into_iter().map(|found| found.1).collect();
        self.inputs.update(gpu, &Inputs { lawns: self.list.fill(gpu, &lawns) });
    }

    pub fn triangles(&self) -> usize {
        self.crops.iter().flat_map(|crop| &crop.counts).sum::<u32>() as usize / 3
    }

    pub fn draw(&self, pass: &mut Pass) {
        self.inputs.set(pass, 1);
        for crop in &self.crops {
            pass.set_pipeline(&crop.pipeline);
            pass.set_index_buffer(crop.indices.slice(..), wgpu::IndexFormat::Uint32);
            for (lawn, &count) in (0..).zip(&crop.counts) {
                pass.draw_indexed(0..count, 0, lawn..lawn + 1);
            }
        }
    }
}

/// The lawns in view, each with the blades that its nearest part needs.
fn lawns(streamer: &Streamer, viewpoint: Viewpoint) -> Vec<(f32, Lawn)> {
    let scene = streamer.scene();
    let (lattice, budget, eye) = (scene.terrain.lattice(), scene.quality.budget(), viewpoint.eye);
    let cells = (LAWN / lattice.spacing(0)).log2().floor().exp2().min(CHUNK_CELLS as f64);
    let side = cells * lattice.spacing(0);
    let reach = f64::from(budget.grass_reach).min(side * 40.0);
    let span = |axis: usize, at: f64| {
        let lawn = |at: f64| (lattice.index(axis, at, 0).clamp(0.0, lattice.cells[axis].into()) / cells) as i64;
        lawn(at - reach)..=lawn(at + reach)
    };
    let lawn = |(x, z): (i64, i64)| {
        let first = DVec2::new(x as f64, z as f64) * cells;
        let key = ChunkKey { level: 0, x: first.x as i32 / CHUNK_CELLS as i32, z: first.y as i32 / CHUNK_CELLS as i32 };
        let resident = streamer.cache.get(key).filter(|resident| resident.arrival == 0.0)?;
        let cell = first % CHUNK_CELLS as f64;
        let corner = DVec2::from(lattice.bounds().min) + first * lattice.spacing(0);
        let [low, high] = resident.chunk.range(cell.into(), cells);
        let relative = (corner - DVec2::new(eye.x, eye.z)).as_vec2();
        let half = Vec3::new(side as f32, high - low, side as f32) / 2.0;
        let middle = Vec3::new(relative.x, low - eye.y as f32, relative.y) + half;
        let distance = (middle.abs() - half).max(Vec3::ZERO).length();
        // A lawn that straddles tiles keeps only the part on the tile under its middle, if some are missing.
        let tile = lattice.tile_at(corner.x + side / 2.0, corner.y + side / 2.0);
        let ground = if scene.has_holes { lattice.rect(lattice.tile_window(tile)) } else { lattice.bounds() };
        let [start, limit] = [ground.min, ground.max].map(|at| ((DVec2::from(at) - corner) / side).as_vec2().into());
        let shown = scene.shows([tile % lattice.tiles[0], tile / lattice.tiles[0]].map(|v| v as i32));
        let blades = budget.grass * (NEAR / distance).min(1.0).powf(1.5) * (side * side) as f32;
        let lawn = Lawn {
            corner: relative.into(),
            cell: cell.as_vec2().into(),
            start,
            limit,
            cells: cells as f32,
            slot: resident.slot as f32,
            seed: hash(3, x as i32, z as i32),
            padding: 0,
        };
        (shown && distance < budget.grass_reach && viewpoint.frustum.sees(middle, half + 0.7)).then_some((blades, lawn))
    };
    span(1, eye.z).flat_map(|z| span(0, eye.x).map(move |x| (x, z))).filter_map(lawn).collect()
}
