//! Smooth random patterns for layers, masks and clearings.

use std::sync::LazyLock;

use fearless_simd::{dispatch, prelude::*};

use crate::foundation::math::{hash, smaller, unit};
use crate::foundation::simd;
use crate::terrain::noise::perlin::Slice;

static SLICE: LazyLock<Slice> = LazyLock::new(|| Slice::new([0.0, 0.0], 17.37));

/// One octave of noise, about -0.7 to 0.7. It is a few numbers, so any number of layers can have their own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pattern {
    /// The frequency times the cosine and sine of a turn that takes the noise's lattice off the world's axes.
    turn: [f32; 2],
    offset: [f32; 2],
    seed: u32,
}

impl Pattern {
    /// `salt` tells apart the patterns of one seed.
    pub fn new(seed: u32, salt: u32, wavelength: f64) -> Self {
        let random = |index| unit(hash(seed, salt as i32, index));
        let (sin, cos) = libm::sincos(0.2 + 1.17 * f64::from(random(2)));
        let turn = [cos, sin].map(|v| (v / wavelength) as f32);
        Self { turn, offset: [random(0) * 256.0, random(1) * 256.0], seed: hash(seed, salt as i32, 3) }
    }

    /// Writes the pattern at `(xs[i], z)` to `out[i]`.
    pub fn row(&self, xs: &[f32], z: f32, out: &mut [f32]) {
        dispatch!(simd::best(), simd => self.row_in(simd, &SLICE, xs, z, out));
    }

    /// The pattern at every crossing of some columns and rows.
    pub fn grid(&self, xs: &[f32], zs: &[f32]) -> Vec<f32> {
        let mut out = vec![0.0; xs.len() * zs.len()];
        for (row, &z) in out.chunks_exact_mut(xs.len().max(1)).zip(zs) {
            self.row(xs, z, row);
        }
        out
    }

    #[inline(always)]
    fn row_in<S: Simd>(&self, simd: S, slice: &Slice, xs: &[f32], z: f32, out: &mut [f32]) {
        let [cos, sin] = self.turn;
        let start = [self.offset[0] - sin * z, self.offset[1] + cos * z];
        for (xs, out) in xs.chunks(S::f32s::LEN).zip(out.chunks_mut(S::f32s::LEN)) {
            let full = xs.len() == S::f32s::LEN;
            let x =
                if full { S::f32s::from_slice(simd, xs) } else { S::f32s::from_fn(simd, |i| xs[i.min(xs.len() - 1)]) };
            let value = slice.value(simd, x * cos + start[0], x * sin + start[1]);
            if full { value.store_slice(out) } else { out.copy_from_slice(&value.as_slice()[..xs.len()]) }
        }
    }

    /// Like [`Self::row`], for the distance to the nearest of one random point per cell: 0 to about 1.
    pub fn cellular_row(&self, xs: &[f32], z: f32, out: &mut [f32]) {
        let [cos, sin] = self.turn;
        for (&x, out) in xs.iter().zip(out) {
            let p = [x * cos - z * sin, x * sin + z * cos];
            let cell = p.map(f32::floor);
            let mut nearest = 1.0;
            for (dx, dz) in (-1..=1).flat_map(|dx| (-1..=1).map(move |dz| (dx, dz))) {
                let bits = hash(self.seed, (cell[0] as i32).wrapping_add(dx), (cell[1] as i32).wrapping_add(dz));
                let to = [cell[0] - p[0] + dx as f32 + unit(bits), cell[1] - p[1] + dz as f32 + unit(bits << 16)];
                nearest = smaller(nearest, to[0] * to[0] + to[1] * to[1]);
            }
            *out = nearest.sqrt();
        }
    }
}
