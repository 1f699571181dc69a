//! The `terrain` block's noise: warped octaves, each damped by the gradient of those before it.

use fearless_simd::{Level, dispatch, prelude::*};

use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Window};
use crate::terrain::noise::perlin::Slice;
use crate::world::Fractal;

/// Samples worked through one octave at a time. They fit the first-level cache, and give the processor independent
/// work to overlap with each table look-up.
const STRIP: usize = 128;
/// The most lanes in any vector.
const WIDEST: usize = 16;
/// Where the two warp fields are read, relative to the point, and at what depth.
const WARPS: [([f32; 2], f64); 2] = [([1.3, 7.2], 40.0), ([5.2, 1.3], 70.0)];
/// The depth between one octave's slice and the next.
const OCTAVE_DEPTH: f64 = 1.7;

/// The noise's x offset, z offset and depth for a seed: the first three draws of mulberry32, times 256.
fn offsets(seed: u32) -> [f64; 3] {
    [1u32, 2, 3].map(|draw| {
        let state = seed.wrapping_add(draw.wrapping_mul(0x6d2b_79f5));
        let a = (state ^ (state >> 15)).wrapping_mul(state | 1);
        let b = a ^ a.wrapping_add((a ^ (a >> 7)).wrapping_mul(a | 61));
        f64::from(b ^ (b >> 14)) / 16_777_216.0
    })
}

pub(crate) struct FractalNoise {
    params: Fractal,
    warps: [[Slice; 2]; 2],
    octaves: Vec<Slice>,
}

impl FractalNoise {
    pub fn new(params: &Fractal, seed: u32) -> Self {
        let [x, z, depth] = offsets(seed);
        let slice = |at: f64, octave: u32| Slice::new([x, z], depth + at + OCTAVE_DEPTH * f64::from(octave));
        Self {
            params: params.clone(),
            warps: WARPS.map(|(_, at)| [slice(at, 0), slice(at, 1)]),
            octaves: (0..params.octaves).map(|octave| slice(0.0, octave)).collect(),
        }
    }

    /// The heights before talus.
    pub fn heights(&self, level: Level, lattice: &Lattice, window: Window) -> Field {
        let scaled =
            |axis, window| lattice.lines(axis, window).map(|position| (position * self.params.frequency) as f32);
        let xs: Vec<f32> = scaled(0, Window { width: window.width.next_multiple_of(WIDEST), ..window }).collect();
        let mut field = Field::filled(window, 0.0);
        field.in_bands(window, 8, |band, values| {
            for (z, row) in scaled(1, band).zip(values.chunks_exact_mut(window.width)) {
                for (xs, out) in xs.chunks(STRIP).zip(row.chunks_mut(STRIP)) {
                    dispatch!(level, simd => self.strip(simd, xs, z, out));
                }
            }
        });
        field
    }

    #[inline(always)]
    fn strip<S: Simd>(&self, simd: S, xs: &[f32], z: f32, out: &mut [f32]) {
        let params = &self.params;
        let (lacunarity, gain, erosion) = (params.lacunarity as f32, params.gain as f32, params.erosion as f32);
        let zero = S::f32s::splat(simd, 0.0);
        let count = out.len().div_ceil(S::f32s::LEN);
        // Each vector's sample position, summed gradient and summed height.
        let mut lanes = [[zero; 5]; STRIP / 4];
        let lanes = &mut lanes[..count];

        let warp = (params.warp / (1.0 + params.gain)) as f32;
        for (axis, ([coarse, fine], (shift, _))) in self.warps.iter().zip(WARPS).enumerate() {
            for (lane, xs) in lanes.iter_mut().zip(xs.chunks_exact(S::f32s::LEN)) {
                let point = [S::f32s::from_slice(simd, xs), zero + z];
                let (x, z) = (point[0] + shift[0], point[1] + shift[1]);
                let bend = coarse.value(simd, x, z) + fine.value(simd, x * lacunarity, z * lacunarity) * gain;
                lane[axis] = point[axis] + bend * warp;
            }
        }

        let (cos, sin) = ((0.8 * params.lacunarity) as f32, (0.6 * params.lacunarity) as f32);
        let (mut amplitude, mut frequency) = (1.0, 1.0);
        for slice in &self.octaves {
            for [x, z, slope_x, slope_z, sum] in lanes.iter_mut() {
                let [value, dx, dz] = slice.value_and_gradient(simd, *x, *z);
                *slope_x += dx * frequency;
                *slope_z += dz * frequency;
                *sum += value * amplitude / ((*slope_x * *slope_x + *slope_z * *slope_z) * erosion + 1.0);
                (*x, *z) = (*x * cos - *z * sin, *x * sin + *z * cos);
            }
            (amplitude, frequency) = (amplitude * gain, frequency * lacunarity);
        }

        let mut heights = [0.0; STRIP];
        for (lane, heights) in lanes.iter().zip(heights.chunks_exact_mut(S::f32s::LEN)) {
            let level = power::<S>((lane[4] * 0.55 + 0.55).min(1.0), params.valley_bias as f32);
            ((level - params.sea_level as f32) * params.height_scale as f32).store_slice(heights);
        }
        out.copy_from_slice(&heights[..out.len()]);
    }
}

/// `base ^ exponent` for a base up to 1 and a positive exponent, to about a millionth; 0 for a base of 0 or less.
#[inline(always)]
fn power<S: Simd>(base: S::f32s, exponent: f32) -> S::f32s {
    // Split into a power of two and a mantissa within a factor of √2 of 1, where the series of artanh is short.
    const SQRT_HALF_BITS: u32 = 0x3f35_04f3;
    const WHOLE_BITS: f32 = 8_388_608.0;
    let bits = base.max(1e-30).to_bits() + (1f32.to_bits() - SQRT_HALF_BITS);
    let twos = S::f32s::from_bits((bits >> 23) | WHOLE_BITS.to_bits()) - (WHOLE_BITS + 127.0);
    let mantissa = S::f32s::from_bits((bits & 0x007f_ffff) + SQRT_HALF_BITS);
    let t = (mantissa - 1.0) / (mantissa + 1.0);
    let t2 = t * t;
    let log2 = twos + t * (t2 * (t2 * (t2 * 0.412_198_6 + 0.577_078) + 0.961_796_7) + 2.885_39);

    let scaled = (log2 * exponent).max(-100.0);
    let whole = (scaled + 0.5).floor();
    let f = (scaled - whole) * std::f32::consts::LN_2;
    let series =
        f * (f * (f * (f * (f * (f * (1.0 / 720.0) + 1.0 / 120.0) + 1.0 / 24.0) + 1.0 / 6.0) + 0.5) + 1.0) + 1.0;
    let result = series * S::f32s::from_bits((whole + (WHOLE_BITS + 127.0)).to_bits() << 23);
    base.simd_gt(0.0).select(result, t2 * 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::foundation::simd;
    use crate::terrain::noise::perlin::{GRADIENTS, PERMUTATION};
    use crate::world::Document;
    use proptest::prelude::*;

    fn perlin(p: [f64; 3]) -> f64 {
        let mut sum = 0.0;
        for corner in 0..8 {
            let (mut hash, mut weight, mut to) = (0, 1.0, [0.0; 3]);
            for axis in 0..3 {
                let side = (corner >> axis) & 1;
                let t = p[axis] - p[axis].floor();
                let fade = 6.0 * t.powi(5) - 15.0 * t.powi(4) + 10.0 * t.powi(3);
                hash = i64::from(PERMUTATION[(hash + p[axis].floor() as i64 + side) as usize & 255]);
                weight *= if side == 1 { fade } else { 1.0 - fade };
                to[axis] = t - side as f64;
            }
            sum += weight * GRADIENTS[hash as usize & 15].iter().zip(to).map(|(g, t)| g * t).sum::<f64>();
        }
        sum
    }

    /// The mathematics as stated, one point at a time in double precision.
    fn plain_height(t: &Fractal, seed: u32, x: f64, z: f64) -> f64 {
        let [ox, oz, s] = offsets(seed);
        let n = |x: f64, z: f64, k: f64| perlin([x + ox, z + oz, s + k]);
        let w = |x, z, k| (n(x, z, k) + t.gain * n(t.lacunarity * x, t.lacunarity * z, k + 1.7)) / (1.0 + t.gain);
        let (x, z) = (x * t.frequency, z * t.frequency);
        let (mut x, mut z) = (x + t.warp * w(x + 1.3, z + 7.2, 40.0), z + t.warp * w(x + 5.2, z + 1.3, 70.0));
        let (mut sum, mut dx, mut dz) = (0.0, 0.0, 0.0);
        for i in 0..t.octaves as i32 {
            let k = 1.7 * f64::from(i);
            let value = n(x, z, k);
            dx += (n(x + 0.004, z, k) - value) / 0.004 * t.lacunarity.powi(i);
            dz += (n(x, z + 0.004, k) - value) / 0.004 * t.lacunarity.powi(i);
            sum += t.gain.powi(i) * value / (1.0 + t.erosion * (dx * dx + dz * dz));
            (x, z) = (t.lacunarity * (0.8 * x - 0.6 * z), t.lacunarity * (0.6 * x + 0.8 * z));
        }
        ((1.1 * (sum / 2.0 + 0.5)).clamp(0.0, 1.0).powf(t.valley_bias) - t.sea_level) * t.height_scale
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(48))]

        #[test]
        fn every_simd_level_gives_the_same_bits_and_matches_the_plain_twin_out_to_ten_kilometres(
            seed: u32, octaves in 1u32..8, lacunarity in 1.5..2.4, gain in 0.2..0.55, erosion in 0.0..2.0,
            warp in 0.0..1.0, valley_bias in 0.8..3.0, x in 0..2000, z in 0..2000, width in 1usize..150,
        ) {
            let params = Fractal { octaves, lacunarity, gain, erosion, warp, valley_bias, frequency: 0.004, ..Fractal::default() };
            let lattice = Lattice::new(&Document { tile_size: Some(20_000.0), segments: Some(2048), ..Document::default() });
            let window = Window { x, z, width, height: 3, level: 0 };
            let noise = FractalNoise::new(&params, seed);
            let field = noise.heights(simd::best(), &lattice, window);
            for level in simd::all() {
                prop_assert_eq!(&noise.heights(level, &lattice, window), &field);
            }
            let points = lattice.lines(1, window).flat_map(|z| lattice.lines(0, window).map(move |x| (x, z)));
            for ((x, z), &height) in points.zip(&field.values) {
                let error = (plain_height(&params, seed, x, z) - f64::from(height)).abs();
                prop_assert!(error < 0.0005 * params.height_scale, "off by {error} at {x}, {z}");
            }
        }
    }
}
