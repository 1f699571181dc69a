//! Repeating textures for the ground, water and clouds.

use std::f32::consts::TAU;

use glam::{Vec2, Vec4};
use noise::{NoiseFn, Perlin};

use super::Dice;
use super::image::{Image, bytes};
use crate::terrain::kernels::math::{ease, hash, lerp, smoothstep, unit};

pub(crate) const DETAIL_SIZE: usize = 512;
/// The steepest slope that a texture stores.
pub(crate) const DETAIL_SLOPE: f32 = 2.0;
const MASK: usize = DETAIL_SIZE - 1;

type Generator = fn() -> Image;

/// Each layer's name in the shaders, and its generator. All but the first hold a slope in red and green, a
/// brightness in blue and a height in alpha, each centred on a half.
pub(crate) const DETAILS: [(&str, Generator); 7] = [
    ("NOISE", noises),
    ("TURF", turf),
    ("SOIL", soil),
    ("GRAVEL", gravel),
    ("ROCK", rock),
    ("SNOW", snow),
    ("RIPPLES", ripples),
];

/// One number per texel, repeating at the edges.
#[derive(Clone)]
struct Plane(Vec<f32>);

impl Plane {
    fn from_fn(value: impl Fn(Vec2, usize) -> f32) -> Self {
        Self(
            (0..DETAIL_SIZE * DETAIL_SIZE)
                .map(|i| value(Vec2::new((i & MASK) as f32, (i / DETAIL_SIZE) as f32) / DETAIL_SIZE as f32, i))
                .collect(),
        )
    }

    /// Octaves of gradient noise from `cells` across, to `octaves` doublings finer, with a deviation of 1.
    fn fractal(seed: u32, cells: [usize; 2], octaves: u32, gain: f32) -> Self {
        let mut sum = vec![0.0; DETAIL_SIZE * DETAIL_SIZE];
        for octave in 0..octaves {
            let [columns, rows] = cells.map(|cells| cells << octave);
            let gradients: Vec<Vec2> = (0..columns * rows)
                .map(|i| Vec2::from_angle(TAU * unit(hash(seed, i as i32, octave as i32))) * gain.powi(octave as i32))
                .collect();
            let axis = |cells: usize| -> Vec<_> {
                let at = (0..DETAIL_SIZE)
                    .map(|i| ((i + 37 * octave as usize) & MASK) as f32 * cells as f32 / DETAIL_SIZE as f32);
                at.map(|at| (at as usize, (at as usize + 1) % cells, at.fract(), ease(at.fract()))).collect()
            };
            let across = axis(columns);
            for (row, (north, south, y, v)) in sum.chunks_exact_mut(DETAIL_SIZE).zip(axis(rows)) {
                for (sum, &(west, east, x, u)) in row.iter_mut().zip(&across) {
                    let edge = |row: usize, y: f32| {
                        lerp(
                            gradients[row * columns + west].dot(Vec2::new(x, y)),
                            gradients[row * columns + east].dot(Vec2::new(x - 1.0, y)),
                            u,
                        )
                    };
                    *sum += lerp(edge(north, y), edge(south, y - 1.0), v);
                }
            }
        }
        Self(sum).standardised()
    }

    fn mean(&self) -> f32 {
        self.0.iter().map(|&v| f64::from(v)).sum::<f64>() as f32 / self.0.len() as f32
    }

    fn standardised(self) -> Self {
        let mean = self.mean();
        let deviation = Self::from_fn(|_, i| (self.0[i] - mean).powi(2)).mean().sqrt();
        Self::from_fn(|_, i| (self.0[i] - mean) / deviation)
    }

    /// Calls `paint` on each texel within `radius` of `centre`, with its offset in radii.
    fn splat(centre: Vec2, radius: f32, mut paint: impl FnMut(usize, Vec2)) {
        let (centre, radius) = (centre * DETAIL_SIZE as f32, radius * DETAIL_SIZE as f32);
        for y in (centre.y - radius) as i32 - 1..=(centre.y + radius) as i32 {
            for x in (centre.x - radius) as i32 - 1..=(centre.x + radius) as i32 {
                paint(
                    (y as usize & MASK) * DETAIL_SIZE + (x as usize & MASK),
                    (Vec2::new(x as f32, y as f32) - centre) / radius,
                );
            }
        }
    }
}

/// The nearest of one random point per cell: the offset from it, the distance to its border, and its random bits.
fn voronoi(seed: u32, cells: [i32; 2], uv: Vec2) -> (Vec2, f32, u32) {
    let p = (uv + 1.0) * Vec2::new(cells[0] as f32, cells[1] as f32);
    let (mut nearest, mut second, mut found) = (9.0, 9.0, (Vec2::ZERO, 0));
    for step in 0..9 {
        let (x, y) = (p.x as i32 + step % 3 - 1, p.y as i32 + step / 3 - 1);
        let bits = hash(seed, x % cells[0], y % cells[1]);
        let offset = p - Vec2::new(x as f32 + unit(bits), y as f32 + unit(bits << 12));
        let distance = offset.length_squared();
        if distance < nearest {
            (second, nearest, found) = (nearest, distance, (offset, bits));
        } else {
            second = distance.min(second);
        }
    }
    (found.0, second.sqrt() - nearest.sqrt(), found.1)
}

/// `heights` are in units of the texture's width, and `brightness` has any scale.
fn relief(heights: &Plane, brightness: &Plane) -> Image {
    let (standard, mean) = (heights.clone().standardised(), brightness.mean());
    Image::from_fn(DETAIL_SIZE, DETAIL_SIZE, |x, y| {
        let at = |x: usize, y: usize| heights.0[(y & MASK) * DETAIL_SIZE + (x & MASK)];
        let slope =
            Vec2::new(at(x + 1, y) - at(x + MASK, y), at(x, y + 1) - at(x, y + MASK)) * (DETAIL_SIZE as f32 / 2.0);
        let stored = slope / (2.0 * DETAIL_SLOPE) + 0.5;
        bytes(Vec4::new(
            stored.x,
            stored.y,
            0.5 * brightness.0[y * DETAIL_SIZE + x] / mean,
            0.5 + 0.17 * standard.0[y * DETAIL_SIZE + x],
        ))
    })
}

/// Broad, fine, billowing and middling noise.
fn noises() -> Image {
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
    let puffs = |uv: Vec2, cells: i32| -voronoi(cells as u32, [cells; 2], uv).0.length();
    let billows = Plane::from_fn(|uv, _| {
        [(14, 1.0), (33, 0.5), (75, 0.25)].iter().map(|&(cells, weight)| puffs(swirled(uv), cells) * weight).sum()
    });
    let planes = [
        Plane::fractal(1, [5, 5], 6, 0.52),
        Plane::fractal(2, [16, 16], 5, 0.7),
        billows.standardised(),
        Plane::fractal(3, [7, 7], 6, 0.62),
    ];
    Image::from_fn(DETAIL_SIZE, DETAIL_SIZE, |x, y| {
        bytes(Vec4::from(planes.each_ref().map(|plane| plane.0[y * DETAIL_SIZE + x])) * 0.13 + 0.5)
    })
}

/// Strews thin stalks or needles.
fn strew(dice: &mut Dice, heights: &mut Plane, brightness: &mut Plane, count: usize, length: f32, shades: [f32; 2]) {
    for _ in 0..count {
        let (centre, along) =
            (Vec2::new(dice.between(0.0, 1.0), dice.between(0.0, 1.0)), Vec2::from_angle(dice.between(0.0, TAU)));
        let (shade, radius) = (dice.between(shades[0], shades[1]), length * dice.between(0.3, 0.6));
        Plane::splat(centre, radius, |i, offset| {
            let cover = (1.1 - offset.perp_dot(along).abs() * radius * DETAIL_SIZE as f32).clamp(0.0, 1.0)
                * f32::from(offset.length_squared() < 1.0);
            brightness.0[i] = lerp(brightness.0[i], shade * (1.0 + 0.3 * offset.dot(along)), cover);
            heights.0[i] += 0.0007 * cover;
        });
    }
}

/// Heaps angular stones, small ones commonest.
fn heap(dice: &mut Dice, heights: &mut Plane, brightness: &mut Plane, count: usize, radii: [f32; 2]) {
    for _ in 0..count {
        let centre = Vec2::new(dice.between(0.0, 1.0), dice.between(0.0, 1.0));
        let (radius, shade, turn) =
            (lerp(radii[0], radii[1], dice.between(0.0, 1.0).powi(7)), dice.between(0.8, 1.6), dice.between(0.0, TAU));
        let sides = [0.0, 1.0, 2.0, 3.0, 4.0]
            .map(|side| Vec2::from_angle(turn + side * 1.257 + dice.between(-0.3, 0.3)) * dice.between(1.3, 2.1));
        let tilt = Vec2::new(dice.between(-0.3, 0.3), dice.between(-0.3, 0.3));
        Plane::splat(centre, radius, |i, offset| {
            let inset = 1.0 - sides.iter().map(|side| side.dot(offset)).fold(0.0, f32::max);
            let height = radius * (inset * 1.1).min(0.4 + tilt.dot(offset)) + 0.0015;
            if inset > 0.0 && height > heights.0[i] {
                (heights.0[i], brightness.0[i]) = (height, shade * (0.7 + 0.3 * ease(inset * 4.0)));
            }
        });
    }
}

fn turf() -> Image {
    let (lumps, dice) = (Plane::fractal(10, [9, 9], 4, 0.55), &mut Dice(10));
    let (mut heights, mut brightness) = (Plane::from_fn(|_, i| lumps.0[i] * 0.0035), Plane::from_fn(|_, _| 0.4));
    strew(dice, &mut heights, &mut brightness, 22_000, 0.035, [0.55, 1.5]);
    relief(&heights, &Plane::from_fn(|_, i| brightness.0[i] * (1.0 + 0.12 * lumps.0[i])))
}

fn soil() -> Image {
    let (lumps, dice) = (Plane::fractal(11, [8, 8], 6, 0.6), &mut Dice(11));
    let (mut heights, mut brightness) =
        (Plane::from_fn(|_, i| lumps.0[i] * 0.002), Plane::from_fn(|_, i| 0.75 + 0.12 * lumps.0[i]));
    strew(dice, &mut heights, &mut brightness, 3_500, 0.03, [0.4, 1.4]);
    heap(dice, &mut heights, &mut brightness, 1_300, [0.003, 0.02]);
    relief(&heights, &brightness)
}

fn gravel() -> Image {
    let (grit, dice) = (Plane::fractal(12, [40, 40], 3, 0.8), &mut Dice(12));
    let (mut heights, mut brightness) = (Plane::from_fn(|_, i| grit.0[i] * 0.0004), Plane::from_fn(|_, _| 0.7));
    heap(dice, &mut heights, &mut brightness, 12_000, [0.004, 0.032]);
    relief(&heights, &Plane::from_fn(|_, i| brightness.0[i] * (1.0 + 0.07 * grit.0[i])))
}

/// Blocks of three sizes, each tilted its own way, with cracks between some of them.
fn rock() -> Image {
    let [bend_x, bend_y, grain] = [(20, 5, 0.55), (21, 5, 0.55), (22, 4, 0.56)]
        .map(|(seed, cells, gain)| Plane::fractal(seed, [cells; 2], 6, gain));
    let (mut heights, mut brightness) =
        (Plane::from_fn(|_, i| grain.0[i] * 0.009), Plane::from_fn(|_, i| 1.0 + 0.07 * grain.0[i]));
    for (cells, bend, crack) in [([6, 4], 0.014, 0.045), ([13, 17], 0.008, 0.08), ([41, 35], 0.005, 0.14)] {
        for i in 0..DETAIL_SIZE * DETAIL_SIZE {
            let uv = Vec2::new((i & MASK) as f32, (i / DETAIL_SIZE) as f32) / DETAIL_SIZE as f32;
            let (offset, border, bits) =
                voronoi(cells[0] as u32, cells, uv + Vec2::new(bend_x.0[i], bend_y.0[i]) * bend);
            let tilt = Vec2::new(unit(bits << 5), unit(bits << 17)) - 0.5;
            let open = smoothstep(crack, 0.0, border)
                * smoothstep(-0.3, 1.2, if cells[0] == 13 { bend_x.0[i] } else { bend_y.0[i] });
            heights.0[i] += (tilt.dot(offset) * 0.8 + 0.14 * border.min(0.35) - 0.02 * open) / cells[0] as f32;
            brightness.0[i] *= (0.89 + 0.22 * unit(bits << 9)) * (1.0 - 0.45 * open);
        }
    }
    relief(&heights, &brightness)
}

fn snow() -> Image {
    let (drifts, grains) = (Plane::fractal(30, [3, 8], 4, 0.42), Plane::fractal(31, [64, 64], 3, 0.8));
    relief(
        &Plane::from_fn(|_, i| 0.0002 * grains.0[i] - 0.007 * (drifts.0[i].powi(2) + 0.03).sqrt()),
        &Plane::from_fn(|_, i| 1.0 + 0.1 * grains.0[i]),
    )
}

fn ripples() -> Image {
    let waves = Plane::fractal(40, [7, 11], 4, 0.45);
    relief(&Plane::from_fn(|_, i| waves.0[i] * 0.008), &Plane::from_fn(|_, _| 1.0))
}
