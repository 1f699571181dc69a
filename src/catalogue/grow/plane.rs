//! The noises and heights that repeating textures are made from.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4};
use serde::Deserialize;

use crate::catalogue::color::srgb_byte;
use crate::catalogue::image::{Image, texel_bytes};
use crate::catalogue::mesh::plain_skin;
use crate::formats::bitmap::Texture;
use crate::formats::model::Skin;
use crate::foundation::math::{ease, hash, lerp, smaller, unit};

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
            // Along each line of the lattice: the noise on it, and its slope across it.
            let line = |gradients: &[Vec2]| -> Vec<Vec2> {
                let at = |&(west, east, x, u): &(usize, usize, f32, f32)| {
                    (gradients[west] * Vec2::new(x, 1.0)).lerp(gradients[east] * Vec2::new(x - 1.0, 1.0), u)
                };
                across.iter().map(at).collect()
            };
            let lines: Vec<_> = gradients.chunks_exact(columns).map(line).collect();
            for (row, (north, south, y, v)) in sum.chunks_exact_mut(PATTERN_SIZE).zip(axis(rows)) {
                for (sum, (north, south)) in row.iter_mut().zip(lines[north].iter().zip(&lines[south])) {
                    *sum += lerp(north.x + north.y * y, south.x + south.y * (y - 1.0), v);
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

    /// The mean over a square that reaches `radius` texels each way.
    pub(super) fn blurred(&self, radius: usize) -> Self {
        // Blurs down the columns, and turns them into rows.
        let once = |plane: &Self| {
            let row = |y: usize| &plane.0[(y & MASK) * PATTERN_SIZE..][..PATTERN_SIZE];
            let (mut sums, mut turned) = (vec![0.0; PATTERN_SIZE], vec![0.0; plane.0.len()]);
            (0..=2 * radius).for_each(|y| sums.iter_mut().zip(row(y)).for_each(|(sum, value)| *sum += value));
            for y in 0..PATTERN_SIZE {
                for (x, (sum, (leaving, entering))) in
                    sums.iter_mut().zip(row(y).iter().zip(row(y + 2 * radius + 1))).enumerate()
                {
                    turned[x * PATTERN_SIZE + ((y + radius) & MASK)] = *sum / (2 * radius + 1) as f32;
                    *sum += entering - leaving;
                }
            }
            Self(turned)
        };
        once(&once(self))
    }

    /// Darkens `brightness` in the hollows of these heights, where less light and more dirt gets.
    pub(super) fn shade_hollows(&self, brightness: &mut Self, darkness: f32) {
        const REACH: usize = 7;
        if darkness != 0.0 {
            for (brightness, (height, around)) in brightness.0.iter_mut().zip(self.0.iter().zip(self.blurred(REACH).0))
            {
                let rise = (height - around) * (PATTERN_SIZE / REACH) as f32;
                *brightness *= (1.0 + darkness * rise).clamp(0.25, 1.15);
            }
        }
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

    /// A repeating skin, given its height in its own widths and its linear colour at each texel.
    pub(super) fn skin(name: &str, surface: impl Fn(Vec2, usize) -> (f32, Vec3)) -> Skin {
        let uv = |index: usize| Vec2::new((index & MASK) as f32, (index / PATTERN_SIZE) as f32) / PATTERN_SIZE as f32;
        let texels: Vec<_> = (0..PATTERN_SIZE * PATTERN_SIZE).map(|index| surface(uv(index), index)).collect();
        let at = |x: usize, y: usize| texels[(y & MASK) * PATTERN_SIZE + (x & MASK)];
        let color = |x, y| at(x, y).1.extend(1.0).to_array().map(srgb_byte);
        let normal = |x, y| {
            let rise = Vec2::new(at(x + MASK, y).0 - at(x + 1, y).0, at(x, y + 1).0 - at(x, y + MASK).0);
            texel_bytes((rise.extend(2.0 / PATTERN_SIZE as f32).normalize() * 0.5 + 0.5).extend(1.0))
        };
        let (color, normal) = (Texture::from_fn(PATTERN_SIZE, color), Texture::from_fn(PATTERN_SIZE, normal));
        Skin { color: Some(color.into()), normal: Some(normal.into()), ..plain_skin(name) }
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

/// A place in a cell of a mosaic, in units of the cells.
pub(crate) struct InCell {
    /// From the cell's own point.
    pub offset: Vec2,
    /// To its nearest border.
    pub border: f32,
    pub bits: u32,
}

/// The Voronoi cells of one random point in each square of a repeating grid.
pub(crate) struct Mosaic {
    cells: [usize; 2],
    /// With a rim of the repeats around them.
    points: Vec<(Vec2, u32)>,
}

impl Mosaic {
    /// `coursed` lines the points up in rows of uneven thickness, like beds cut by joints.
    pub fn new(seed: u32, cells: [usize; 2], coursed: bool) -> Self {
        let point = |index: usize| {
            let (x, y) = (index % (cells[0] + 2), index / (cells[0] + 2));
            let (column, row) = ((x % cells[0]) as i32, (y % cells[1]) as i32);
            let bits = hash(seed, column, row);
            let down = unit(if coursed { hash(!seed, 0, row) } else { bits << 12 });
            (Vec2::new(x as f32 - 1.0 + unit(bits), y as f32 - 1.0 + down), bits)
        };
        Self { cells, points: (0..(cells[0] + 2) * (cells[1] + 2)).map(point).collect() }
    }

    /// The place in cells, and the three points in each of the three rows around it.
    fn around(&self, uv: Vec2) -> (Vec2, [&[(Vec2, u32)]; 3]) {
        let wrap = |at: f32, cells: usize| (at + 1.0 - (at + 1.0) as i32 as f32) * (cells as f32 - 1e-3);
        let p = Vec2::new(wrap(uv.x, self.cells[0]), wrap(uv.y, self.cells[1]));
        let row = |row: usize| &self.points[(p.y as usize + row) * (self.cells[0] + 2) + p.x as usize..][..3];
        (p, [row(0), row(1), row(2)])
    }

    pub fn at(&self, uv: Vec2) -> InCell {
        let (p, rows) = self.around(uv);
        let (nearest, second, (point, bits)) =
            nearest_two(rows.into_iter().flatten().copied(), |cell| cell.0.distance_squared(p));
        InCell { offset: p - point, border: second.sqrt() - nearest.sqrt(), bits }
    }

    /// As [`Self::at`] in a coursed mosaic, where the row is chosen first, so that its borders run straight through.
    pub fn in_course(&self, uv: Vec2) -> InCell {
        let (p, rows) = self.around(uv);
        let (down, next_down, row) = nearest_two(rows.into_iter(), |row| (row[0].0.y - p.y).abs());
        let across =
            |&(point, bits): &(Vec2, u32)| (point.x - p.x + (point.y - p.y) * (unit(bits << 7) - 0.5) * 0.3).abs();
        let (along, next_along, (point, bits)) = nearest_two(row.iter().copied(), across);
        InCell { offset: p - point, border: (next_down - down).min((next_along - along) * 3.0), bits }
    }
}

/// The two least distances, and the item at the first.
fn nearest_two<T: Copy + Default>(items: impl Iterator<Item = T>, distance: impl Fn(&T) -> f32) -> (f32, f32, T) {
    items.fold((f32::MAX, f32::MAX, T::default()), |(nearest, second, found), item| {
        let distance = distance(&item);
        if distance < nearest { (distance, nearest, item) } else { (nearest, smaller(second, distance), found) }
    })
}
