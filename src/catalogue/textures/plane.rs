//! The noises and heights that repeating textures are made from.

use std::f32::consts::TAU;

use glam::{Vec2, Vec4};
use serde::Deserialize;

use super::image::{Image, texel_bytes};
use crate::terrain::kernels::math::{ease, hash, lerp, unit};

pub(crate) const PATTERN_SIZE: usize = 512;
/// The steepest slope that a texture stores.
pub(crate) const PATTERN_SLOPE: f32 = 2.0;
const MASK: usize = PATTERN_SIZE - 1;

/// Octaves of gradient noise, from `cells` across to `octaves` doublings finer, each `gain` times the last.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fractal {
    pub cells: [usize; 2],
    pub octaves: u32,
    pub gain: f32,
}

/// One number per texel, repeating at the edges.
#[derive(Clone)]
pub(crate) struct Plane(pub Vec<f32>);

impl Plane {
    pub fn from_fn(value: impl Fn(Vec2, usize) -> f32) -> Self {
        Self(
            (0..PATTERN_SIZE * PATTERN_SIZE)
                .map(|i| value(Vec2::new((i & MASK) as f32, (i / PATTERN_SIZE) as f32) / PATTERN_SIZE as f32, i))
                .collect(),
        )
    }

    /// With a mean of 0 and a deviation of 1.
    pub fn fractal(seed: u32, Fractal { cells, octaves, gain }: Fractal) -> Self {
        let mut sum = vec![0.0; PATTERN_SIZE * PATTERN_SIZE];
        for octave in 0..octaves {
            let [columns, rows] = cells.map(|cells| cells << octave);
            let gradients: Vec<Vec2> = (0..columns * rows)
                .map(|i| Vec2::from_angle(TAU * unit(hash(seed, i as i32, octave as i32))) * gain.powi(octave as i32))
                .collect();
            let axis = |cells: usize| -> Vec<_> {
                let at = (0..PATTERN_SIZE)
                    .map(|i| ((i + 37 * octave as usize) & MASK) as f32 * cells as f32 / PATTERN_SIZE as f32);
                at.map(|at| (at as usize, (at as usize + 1) % cells, at.fract(), ease(at.fract()))).collect()
            };
            let across = axis(columns);
            for (row, (north, south, y, v)) in sum.chunks_exact_mut(PATTERN_SIZE).zip(axis(rows)) {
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

    pub fn standardised(self) -> Self {
        let mean = self.mean();
        let deviation = Self::from_fn(|_, i| (self.0[i] - mean).powi(2)).mean().sqrt();
        Self::from_fn(|_, i| (self.0[i] - mean) / deviation)
    }

    /// A texture of these heights, which are in units of its width: their slope in red and green, `brightness` in blue
    /// and the height in alpha, each centred on a half.
    pub fn relief(&self, brightness: &Self) -> Image {
        let (standard, mean) = (self.clone().standardised(), brightness.mean());
        Image::from_fn(PATTERN_SIZE, PATTERN_SIZE, |x, y| {
            let at = |x: usize, y: usize| self.0[(y & MASK) * PATTERN_SIZE + (x & MASK)];
            let slope =
                Vec2::new(at(x + 1, y) - at(x + MASK, y), at(x, y + 1) - at(x, y + MASK)) * (PATTERN_SIZE as f32 / 2.0);
            let stored = slope / (2.0 * PATTERN_SLOPE) + 0.5;
            texel_bytes(Vec4::new(
                stored.x,
                stored.y,
                0.5 * brightness.0[y * PATTERN_SIZE + x] / mean,
                0.5 + 0.17 * standard.0[y * PATTERN_SIZE + x],
            ))
        })
    }

    /// Calls `paint` on each texel within `radius` of `centre`, with its offset in radii.
    pub(super) fn splat(centre: Vec2, radius: f32, mut paint: impl FnMut(usize, Vec2)) {
        let (centre, radius) = (centre * PATTERN_SIZE as f32, radius * PATTERN_SIZE as f32);
        for y in (centre.y - radius) as i32 - 1..=(centre.y + radius) as i32 {
            for x in (centre.x - radius) as i32 - 1..=(centre.x + radius) as i32 {
                paint(
                    (y as usize & MASK) * PATTERN_SIZE + (x as usize & MASK),
                    (Vec2::new(x as f32, y as f32) - centre) / radius,
                );
            }
        }
    }
}

/// The nearest of one random point per cell: the offset from it, the distance to its border, and its random bits.
pub(crate) fn voronoi(seed: u32, cells: [i32; 2], uv: Vec2) -> (Vec2, f32, u32) {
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
