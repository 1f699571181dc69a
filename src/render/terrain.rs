//! Draws the selected patches of ground.

use std::ops::Range;

use super::Gpu;
use super::kit::{List, Output, Program, STORAGE};
use crate::stream::{Budget, PATCH_QUADS, Patch, Selection};

/// Skirt vertices are numbered from here: two bits for the side, one for the foot, and five along the side.
pub(super) const SKIRT_VERTICES: u16 = 512;

/// The triangles of the north-west `quads` by `quads` of a patch. Diagonals alternate, making diamonds.
fn grid(quads: u16) -> impl Iterator<Item = u16> {
    let side = PATCH_QUADS as u16 + 1;
    (0..quads).flat_map(move |z| (0..quads).map(move |x| (x, z))).flat_map(move |(x, z)| {
        let (a, b, c, d) = (z * side + x, z * side + x + 1, (z + 1) * side + x, (z + 1) * side + x + 1);
        if (x + z) % 2 == 0 { [a, c, b, b, c, d] } else { [a, c, d, a, d, b] }
    })
}

fn skirts() -> impl Iterator<Item = u16> {
    (0..4)
        .flat_map(|edge| (0..PATCH_QUADS as u16).map(move |along| (edge, SKIRT_VERTICES + (edge << 6) + along)))
        .flat_map(|(edge, a)| {
            let (b, c, d) = (a + 1, a + 32, a + 33);
            if edge == 0 || edge == 3 { [a, c, b, b, c, d] } else { [a, b, c, b, d, c] }
        })
}

pub(super) struct TerrainPass {
    layout: wgpu::BindGroupLayout,
    surfaces: wgpu::RenderPipeline,
    shadow: wgpu::RenderPipeline,
    indices: wgpu::Buffer,
    /// The indices of a whole patch, a quarter, and the skirts.
    shapes: [Range<u32>; 3],
    /// For the picture, and for the near shadow map.
    lists: [List; 2],
}

/// A frame's patches, sorted into runs of one shape.
pub(super) struct Patches {
    group: wgpu::BindGroup,
    runs: Vec<(Range<u32>, Range<u32>)>,
    for_shadow: bool,
}

impl Patches {
    pub fn triangles(&self) -> usize {
        self.runs.iter().map(|(indices, patches)| indices.len() / 3 * patches.len()).sum()
    }
}

impl TerrainPass {
    pub fn new(gpu: &Gpu, budget: &Budget, frame: &wgpu::BindGroupLayout) -> Self {
        let layout = gpu.layout("patches", &[STORAGE]);
        let program = Program::new(gpu, "terrain", budget, &[frame, &layout]);
        let mut indices = Vec::new();
        let parts: [Vec<u16>; 3] =
            [grid(PATCH_QUADS as u16).collect(), grid(PATCH_QUADS as u16 / 2).collect(), skirts().collect()];
        let shapes = parts.map(|part| {
            indices.extend(&part);
            (indices.len() - part.len()) as u32..indices.len() as u32
        });
        Self {
            surfaces: program.pipeline("vertex", Some("fragment"), Output::Surfaces(true)),
            shadow: program.pipeline("near_shadow", None, Output::ShadowMap),
            indices: gpu.buffer::<u16>("patch", &indices, wgpu::BufferUsages::INDEX),
            shapes,
            lists: [List::new(gpu, "patches"), List::new(gpu, "shadow patches")],
            layout,
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, selection: &Selection, for_shadow: bool) -> Patches {
        let (mut patches, mut runs): (Vec<Patch>, Vec<_>) = Default::default();
        // Whole patches and quarters take turns, a band of distance at a time, to stay roughly front to back.
        let is_whole = |patch: &Patch| patch.quads == PATCH_QUADS as f32;
        let mut run = |shape: usize, band: &[(f32, Patch)], keep: &dyn Fn(&Patch) -> bool| {
            let first = patches.len() as u32;
            patches.extend(band.iter().map(|(_, patch)| *patch).filter(keep));
            runs.extend(
                (patches.len() as u32 > first).then(|| (self.shapes[shape].clone(), first..patches.len() as u32)),
            );
        };
        for band in selection.patches.chunks(32) {
            run(0, band, &is_whole);
            run(1, band, &|patch| !is_whole(patch));
        }
        run(2, &selection.patches, &|patch| patch.walls != 0 || !(selection.complete || for_shadow));
        let group = gpu.group("patches", &self.layout, [self.lists[usize::from(for_shadow)].fill(gpu, &patches)]);
        Patches { group, runs, for_shadow }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, patches: &Patches) {
        pass.set_pipeline(if patches.for_shadow { &self.shadow } else { &self.surfaces });
        pass.set_bind_group(1, &patches.group, &[]);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        for (indices, instances) in &patches.runs {
            pass.draw_indexed(indices.clone(), 0, instances.clone());
        }
    }
}
