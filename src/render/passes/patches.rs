//! The patches that the ground and the water are both drawn from.

use std::ops::Range;

use super::parts::*;
use crate::stream::{PATCH_QUADS, Patch, Selection};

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

/// Some of a frame's patches: those drawn whole, as quarters, and as skirts.
#[derive(Clone, Default)]
pub(in crate::render) struct Sheet([Range<u32>; 3]);

impl Sheet {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Range::is_empty)
    }
}

/// All the patches of one frame.
pub(in crate::render) struct Patches {
    pub list: List,
    patches: Vec<Patch>,
    indices: wgpu::Buffer,
    /// The indices of a whole patch, a quarter, and the skirts.
    shapes: [Range<u32>; 3],
}

impl Patches {
    pub fn new(gpu: &Gpu) -> Self {
        let mut indices: Vec<u16> = Vec::new();
        let parts: [Vec<u16>; 3] =
            [grid(PATCH_QUADS as u16).collect(), grid(PATCH_QUADS as u16 / 2).collect(), skirts().collect()];
        let shapes = parts.map(|part| {
            indices.extend(&part);
            (indices.len() - part.len()) as u32..indices.len() as u32
        });
        let indices = gpu.buffer("patch", &indices, wgpu::BufferUsages::INDEX);
        Self { list: List::new(gpu, "patches"), patches: Vec::new(), indices, shapes }
    }

    fn add<'a>(&mut self, patches: impl IntoIterator<Item = &'a Patch>) -> Range<u32> {
        let first = self.patches.len() as u32;
        self.patches.extend(patches);
        first..self.patches.len() as u32
    }

    /// Skirts wall the world, and hide the gaps between levels while chunks are arriving.
    pub fn add_ground(&mut self, Selection { patches, complete, .. }: &Selection) -> Sheet {
        let skirted = patches.iter().flatten().filter(|patch| patch.walls != 0 || !complete);
        Sheet([self.add(&patches[0]), self.add(&patches[1]), self.add(skirted)])
    }

    pub fn add_water(&mut self, selection: &Selection) -> Sheet {
        Sheet([0..0, self.add(&selection.water), 0..0])
    }

    /// Sends those added, and starts on the next frame's.
    pub fn upload(&mut self, gpu: &Gpu) {
        self.list.fill(gpu, &self.patches);
        self.patches.clear();
    }

    pub fn triangles(&self, sheet: &Sheet) -> usize {
        self.shapes.iter().zip(&sheet.0).map(|(indices, patches)| indices.len() / 3 * patches.len()).sum()
    }

    pub fn draw(&self, pass: &mut Pass, sheet: &Sheet) {
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        for (indices, patches) in self.shapes.iter().zip(&sheet.0).filter(|(_, patches)| !patches.is_empty()) {
            pass.draw_indexed(indices.clone(), patches.clone());
        }
    }
}
