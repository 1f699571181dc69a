//! The repeating block of noise that clouds are carved with.

use glam::{IVec3, Vec3};
use rayon::prelude::*;

use crate::terrain::kernels::math::{hash, unit};

pub(crate) const BILLOWS_SIZE: usize = 64;

/// For each texel, the distance in cells to the nearest of one random point per cell.
fn distances(cells: i32) -> Vec<f32> {
    let (size, per_cell) = (BILLOWS_SIZE as i32, BILLOWS_SIZE as f32 / cells as f32);
    let mut squares = vec![1.0f32; BILLOWS_SIZE.pow(3)];
    for index in 0..cells.pow(3) {
        let cell = IVec3::new(index % cells, index / cells % cells, index / (cells * cells));
        let point = cell.as_vec3() + Vec3::from([0, 1, 2].map(|axis| unit(hash(cells as u32, index, axis))));
        let [low, high] = [point - 1.0, point + 1.0].map(|corner| (corner * per_cell).ceil().as_ivec3());
        let along = |axis: usize| {
            (low[axis]..high[axis])
                .map(move |at| (at.rem_euclid(size) as usize, (at as f32 / per_cell - point[axis]).powi(2)))
        };
        for ((z, deep), (y, tall)) in along(2).flat_map(|z| along(1).map(move |y| (z, y))) {
            for (x, wide) in along(0) {
                let square = &mut squares[(z * BILLOWS_SIZE + y) * BILLOWS_SIZE + x];
                *square = square.min(deep + tall + wide);
            }
        }
    }
    squares.into_iter().map(f32::sqrt).collect()
}

/// Puffs upon puffs, about a half on average.
pub(super) fn billows() -> Vec<u8> {
    /// The mean of [`distances`].
    const MEAN: f32 = 0.52;
    let [large, middling, small]: [Vec<f32>; 3] =
        [4, 9, 19].into_par_iter().map(distances).collect::<Vec<_>>().try_into().expect("there are three");
    let texel = |i: usize| 0.5 + 0.75 * (MEAN - large[i]) + 0.4 * (MEAN - middling[i]) + 0.2 * (MEAN - small[i]);
    (0..large.len()).map(|i| (texel(i) * 255.0) as u8).collect()
}
