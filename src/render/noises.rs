//! The repeating noises that shaders use in any world: for mottling, for ripples, and for carving clouds.

use std::sync::OnceLock;

use glam::{IVec3, Vec2, Vec3, Vec4};
use noise::{NoiseFn, Perlin};

use crate::catalogue::{Fractal, Image, Mosaic, Plane, texel_bytes};
use crate::foundation::math::{hash, unit};

/// Texels along the side of the texture of noises, and its layers.
pub(super) const NOISE_SIDE: usize = 512;
pub(super) const NOISE_LAYER: f32 = 0.0;
pub(super) const RIPPLES_LAYER: f32 = 1.0;
pub(super) const BILLOWS_SIZE: usize = 64;

pub(super) struct Noises {
    /// The mip levels of four noises, one in each channel.
    pub smooth: Vec<Image>,
    /// Those of the slopes of ripples, and of the light that they gather on a bed.
    pub ripples: Vec<Image>,
    /// A cube of bytes.
    pub billows: Vec<u8>,
}

/// Call this from outside the thread pool, which it uses.
pub(super) fn noises() -> &'static Noises {
    static NOISES: OnceLock<Noises> = OnceLock::new();
    NOISES.get_or_init(|| {
        let (smooth, (ripples, billows)) =
            rayon::join(|| four_noises().with_mips(), || (ripples().with_mips(), billows()));
        Noises { smooth, ripples, billows }
    })
}

/// Broad, fine, billowing and middling noise.
fn four_noises() -> Image {
    // Read round a torus in four dimensions, noise repeats with no lattice to show.
    const SWIRL: usize = 64;
    let perlin = Perlin::new(11);
    let torus = |i: usize, radius: f64| {
        let [(a, b), (c, d)] =
            [i % SWIRL, i / SWIRL].map(|at| (at as f64 / SWIRL as f64 * std::f64::consts::TAU).sin_cos());
        perlin.get([a, b, c, d].map(|v| v * radius + 0.37)) as f32
    };
    let swirl: Vec<Vec2> = (0..SWIRL * SWIRL).map(|i| Vec2::new(torus(i, 1.3), torus(i, -1.5))).collect();
    let swirled = |uv: Vec2| {
        let (p, at) = (uv * SWIRL as f32, |x: usize, y: usize| swirl[y % SWIRL * SWIRL + x % SWIRL]);
        let row = |y: usize| at(p.x as usize, y).lerp(at(p.x as usize + 1, y), p.x.fract());
        uv + row(p.y as usize).lerp(row(p.y as usize + 1), p.y.fract()) * 0.03
    };
    let puffs = [(14, 1.0), (33, 0.5), (75, 0.25)]
        .map(|(cells, weight)| (Mosaic::new(cells as u32, [cells; 2], false), weight));
    let billows = Plane::from_fn(NOISE_SIDE, |uv, _| {
        let uv = swirled(uv);
        puffs.iter().map(|(mosaic, weight)| -mosaic.at(uv).offset.length() * weight).sum()
    });
    let planes = [
        Plane::fractal(NOISE_SIDE, 1, Fractal { cells: [5, 5], octaves: 6, gain: 0.52 }),
        Plane::fractal(NOISE_SIDE, 2, Fractal { cells: [16, 16], octaves: 5, gain: 0.7 }),
        billows.standardised(),
        Plane::fractal(NOISE_SIDE, 3, Fractal { cells: [7, 7], octaves: 6, gain: 0.62 }),
    ];
    Image::from_fn(NOISE_SIDE, NOISE_SIDE, |x, y| {
        texel_bytes(Vec4::from(planes.each_ref().map(|plane| plane.0[y * NOISE_SIDE + x])) * 0.13 + 0.5)
    })
}

/// Slopes have a deviation of an eighth, and the light has a mean of a quarter.
fn ripples() -> Image {
    /// The texels by which a slope of one deviation bends a ray.
    const BENDING: f32 = 4.5;
    let waves = Plane::fractal(NOISE_SIDE, 40, Fractal { cells: [9, 14], octaves: 4, gain: 0.42 });
    let slopes = [0, 1].map(|axis| {
        Plane::from_fn(NOISE_SIDE, |_, i| waves.rise(NOISE_SIDE, i % NOISE_SIDE, i / NOISE_SIDE)[axis]).standardised()
    });
    let (slope, mut light) =
        (|i: usize| Vec2::new(slopes[0].0[i], slopes[1].0[i]), Plane::from_fn(NOISE_SIDE, |_, _| 0.0));
    for index in 0..light.0.len() {
        let at = Vec2::new((index % NOISE_SIDE) as f32, (index / NOISE_SIDE) as f32) + BENDING * slope(index);
        let at = (at + NOISE_SIDE as f32 + 0.5).as_usizevec2() % NOISE_SIDE;
        light.0[at.y * NOISE_SIDE + at.x] += 0.25;
    }
    let light = light.blurred(1).0;
    Image::from_fn(NOISE_SIDE, NOISE_SIDE, |x, y| {
        texel_bytes((slope(y * NOISE_SIDE + x) / 8.0 + 0.5).extend(light[y * NOISE_SIDE + x]).extend(0.0))
    })
}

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
fn billows() -> Vec<u8> {
    /// The mean of [`distances`].
    const MEAN: f32 = 0.52;
    let [large, middling, small] = [4, 9, 19].map(distances);
    let texel = |i: usize| 0.5 + 0.75 * (MEAN - large[i]) + 0.4 * (MEAN - middling[i]) + 0.2 * (MEAN - small[i]);
    (0..large.len()).map(|i| (texel(i) * 255.0) as u8).collect()
}
