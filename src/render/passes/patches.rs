//! Lists of patches, which the terrain and the water are both drawn from.

use std::ops::Range;

use super::parts::*;
use crate::stream::{PATCH_QUADS, Patch};

/// Skirt vertices are numbered from here: two bits for the side, one for the foot, and five along the side.
pub(in crate::render) const SKIRT_VERTICES: u16 = 512;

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

bindings! {
    pub(super) struct PatchBindings {
        patches: Buffer = Slot::storage("array<Patch>"),
    }
}

pub(in crate::render) struct PatchList {
    list: List,
    group: CachedGroup,
    indices: wgpu::Buffer,
    /// The indices of a whole patch, a quarter, and the skirts.
    shapes: [Range<u32>; 3],
    /// The indices and the patches of each draw.
    runs: Vec<(Range<u32>, Range<u32>)>,
}

impl PatchList {
    pub fn new(gpu: &Gpu, label: &'static str) -> Self {
        let mut indices: Vec<u16> = Vec::new();
        let parts: [Vec<u16>; 3] =
            [grid(PATCH_QUADS as u16).collect(), grid(PATCH_QUADS as u16 / 2).collect(), skirts().collect()];
        let shapes = parts.map(|part| {
            indices.extend(&part);
            (indices.len() - part.len()) as u32..indices.len() as u32
        });
        let indices = gpu.buffer(label, &indices, wgpu::BufferUsages::INDEX);
        Self { list: List::new(gpu, label), group: CachedGroup::default(), indices, shapes, runs: Vec::new() }
    }

    pub fn fill(&mut self, gpu: &Gpu, selected: &[(f32, Patch)], has_skirts: impl Fn(&Patch) -> bool) {
        let mut patches: Vec<Patch> = Vec::new();
        self.runs.clear();
        let mut run = |shape: usize, band: &[(f32, Patch)], keep: &dyn Fn(&Patch) -> bool| {
            let first = patches.len() as u32;
            patches.extend(band.iter().map(|(_, patch)| *patch).filter(keep));
            if patches.len() as u32 > first {
                self.runs.push((self.shapes[shape].clone(), first..patches.len() as u32));
            }
        };
        // Whole patches and quarters take turns, a band of distance at a time, to stay roughly front to back.
        let is_whole = |patch: &Patch| patch.quads == PATCH_QUADS as f32;
        for band in selected.chunks(32) {
            run(0, band, &is_whole);
            run(1, band, &|patch| !is_whole(patch));
        }
        run(2, selected, &has_skirts);
        self.group.update(gpu, &PatchBindings { patches: self.list.fill(gpu, &patches) });
    }

    pub fn triangles(&self) -> usize {
        self.runs.iter().map(|(indices, patches)| indices.len() / 3 * patches.len()).sum()
    }

    pub fn draw(&self, pass: &mut Pass) {
        self.group.set(pass, 1);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        for (indices, instances) in &self.runs {
            pass.draw_indexed(indices.clone(), 0, instances.clone());
        }
    }
}
