//! The ground at single points, from a small cache of full-resolution blocks.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use crate::foundation::lock;
use crate::terrain::Terrain;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::Window;

/// Cells along a block's side: small enough to bake between two frames.
const BLOCK: i32 = 32;
const MOST_BLOCKS: usize = 1024;

#[derive(Default)]
pub(super) struct Blocks(Mutex<HashMap<[i32; 2], Arc<Field>>>);

impl Terrain {
    /// The height at a place, interpolated bilinearly between samples. A place outside the world takes the height
    /// of the nearest edge. `None` over a missing tile.
    pub fn sample_height(&self, x: f64, z: f64) -> Option<f32> {
        self.lattice().has_ground(x, z).then(|| self.height_at(x, z))
    }

    /// How level the ground is at a place, as its normal's Y: 1 is flat and 0 a cliff. `None` over a missing tile.
    pub fn sample_slope(&self, x: f64, z: f64) -> Option<f32> {
        let [dx, dz] = self.gradient_at(x, z);
        self.lattice().has_ground(x, z).then(|| 1.0 / (1.0 + dx * dx + dz * dz).sqrt())
    }

    /// Rise per metre along x and z, by central differences a cell to each side.
    fn gradient_at(&self, x: f64, z: f64) -> [f32; 2] {
        let cell = self.lattice().spacing(0);
        [(cell, 0.0), (0.0, cell)]
            .map(|(dx, dz)| (self.height_at(x + dx, z + dz) - self.height_at(x - dx, z - dz)) / (2.0 * cell) as f32)
    }

    /// Like [`Self::sample_height`], as if no tile were missing.
    pub(crate) fn height_at(&self, x: f64, z: f64) -> f32 {
        let lattice = self.lattice();
        // `max` also turns a NaN into the edge.
        let index =
            [(0, x), (1, z)].map(|(axis, at)| lattice.index(axis, at, 0).max(0.0).min(lattice.cells[axis].into()));
        self.block(index.map(|index| index as i32 / BLOCK)).bilinear(index[0], index[1])
    }

    /// Bakes the blocks under a full-resolution window now, so that whoever asks for its heights next need not.
    #[cfg(feature = "viewer")]
    pub(crate) fn keep_at_hand(&self, window: Window) {
        let [columns, rows] = [0, 1].map(|axis| window.first()[axis] / BLOCK..=(window.end()[axis] - 1) / BLOCK);
        rows.for_each(|row| columns.clone().for_each(|column| _ = self.block([column, row])));
    }

    fn block(&self, key: [i32; 2]) -> Arc<Field> {
        let cached = lock(&self.blocks.0).get(&key).cloned();
        cached.unwrap_or_else(|| {
            let first = key.map(|block| block * BLOCK);
            let block = Arc::new(self.heights(Window::between(first, first.map(|line| line + BLOCK + 1), 0)));
            let mut blocks = lock(&self.blocks.0);
            if blocks.len() >= MOST_BLOCKS {
                blocks.retain(|other, _| other[0].abs_diff(key[0]).max(other[1].abs_diff(key[1])) < 8);
            }
            blocks.insert(key, block.clone());
            block
        })
    }
}
