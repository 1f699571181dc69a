//! The noises and heights that repeating textures are made from.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use serde::Deserialize;

use crate::catalogue::color::srgb_byte;
use crate::catalogue::image::texel_bytes;
use crate::catalogue::mesh::plain_skin;
use crate::formats::bitmap::Texture;
use crate::formats::model::Skin;
use crate::foundation::math::{ease, hash, lerp, smaller, unit};

/// Texels along the side of a skin.
pub(super) const SKIN_SIDE: usize = 512;

/// Octaves of gradient noise, from `cells` across to `octaves` doublings finer, each `gain` times the last.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fractal {
    pub cells: [usize; 2],
    pub octaves: u32,
    pub gain: f32,
}

/// One number for each texel of a square that repeats at its edges. Its side is a power of two.
#[derive(Clone)]
pub(crate) struct Plane(pub Vec<f32>);

impl Plane {
    /// From 0 to 1.
    pub(super) fn uv(side: usize, index: usize) -> Vec2 {
        Vec2::new((index & (side - 1)) as f32, (index >> side.trailing_zeros()) as f32) / side as f32
    }

    pub fn from_fn(side: usize, value: impl Fn(Vec2, usize) -> f32) -> Self {
        Self((0..side * side).map(|index| value(Self::uv(side, index), index)).collect())
    }

    /// With a mean of 0 and a deviation of 1. Octaves too fine for it are left out.
    pub fn fractal(side: usize, seed: u32, Fractal { cells, octaves, gain }: Fractal) -> Self {
        let mut sum = vec![0.0; side * side];
        let ways: [Vec2; 256] = std::array::from_fn(|way| Vec2::from_angle(TAU * way as f32 / 256.0));
        for octave in (0..octaves).filter(|&octave| cells[0].max(cells[1]) << octave < side) {
            let ([columns, rows], strength) = (cells.map(|cells| cells << octave), gain.powi(octave as i32));
            let gradient = |i: usize| ways[hash(seed, i as i32, octave as i32) as usize >> 24] * strength;
            let gradients: Vec<Vec2> = (0..columns * rows).map(gradient).collect();
            let axis = |cells: usize| -> Vec<_> {
                let at =
                    (0..side).map(|i| (i as f32 / side as f32 + 0.0723 * (octave + 1) as f32).fract() * cells as f32);
                at.map(|at| (at as usize % cells, (at as usize + 1) % cells, at.fract(), ease(at.fract()))).collect()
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
            for (row, (north, south, y, v)) in sum.chunks_exact_mut(side).zip(axis(rows)) {
                for (sum, (north, south)) in row.iter_mut().zip(lines[north].iter().zip(&lines[south])) {
                    *sum += lerp(north.x + north.y * y, south.x + south.y * (y - 1.0), v);
                }
            }
        }
        Self(sum).standardised()
    }

    fn mean_of(&self, measure: impl Fn(f32) -> f32) -> f32 {
        let row = |row: &[f32]| row.iter().map(|&value| measure(value)).sum::<f32>();
        self.0.chunks(1024).map(row).sum::<f32>() / self.0.len() as f32
    }

    pub fn mean(&self) -> f32 {
        self.mean_of(|value| value)
    }

    pub fn standardised(mut self) -> Self {
        let mean = self.mean();
        let scale = (self.mean_of(|value| (value - mean).powi(2)) + 1e-20).sqrt().recip();
        self.0.iter_mut().for_each(|value| *value = (*value - mean) * scale);
        self
    }

    /// The mean over a square that reaches `radius` texels each way.
    pub fn blurred(&self, radius: usize) -> Self {
        let (side, span) = (self.0.len().isqrt(), 2 * radius + 1);
        let wrapped = |at: usize| (at + side - radius) & (side - 1);
        let row = |y: usize| &self.0[wrapped(y) * side..][..side];
        let (mut columns, mut blurred) = (vec![0.0; side], Vec::with_capacity(self.0.len()));
        (0..span).for_each(|y| columns.iter_mut().zip(row(y)).for_each(|(sum, value)| *sum += value));
        for y in 0..side {
            let mut sum: f32 = (0..span).map(|x| columns[wrapped(x)]).sum();
            blurred.extend((0..side).map(|x| {
                let whole = sum;
                sum += columns[wrapped(x + span)] - columns[wrapped(x)];
                whole / (span * span) as f32
            }));
            let changes = row(y + span).iter().zip(row(y));
            columns.iter_mut().zip(changes).for_each(|(sum, (entering, leaving))| *sum += entering - leaving);
        }
        Self(blurred)
    }

    /// How much it rises over one texel, along its rows and its columns.
    pub fn rise(&self, side: usize, x: usize, y: usize) -> Vec2 {
        let at = |x: usize, y: usize| self.0[(y & (side - 1)) * side + (x & (side - 1))];
        Vec2::new(at(x + 1, y) - at(x + side - 1, y), at(x, y + 1) - at(x, y + side - 1)) / 2.0
    }

    /// A repeating skin, given its height in its own widths and its linear colour at each texel.
    pub(super) fn skin(name: &str, surface: impl Fn(Vec2, usize) -> (f32, Vec3)) -> Skin {
        let texels = (0..SKIN_SIDE * SKIN_SIDE).map(|index| surface(Self::uv(SKIN_SIDE, index), index));
        let (heights, colors): (Vec<_>, Vec<_>) = texels.unzip();
        let (heights, color) =
            (Self(heights), |x: usize, y: usize| colors[y * SKIN_SIDE + x].extend(1.0).to_array().map(srgb_byte));
        let normal = |x, y| {
            let lean = heights.rise(SKIN_SIDE, x, y) * Vec2::new(-1.0, 1.0);
            texel_bytes((lean.extend(1.0 / SKIN_SIDE as f32).normalize() * 0.5 + 0.5).extend(1.0))
        };
        let (color, normal) = (Texture::from_fn(SKIN_SIDE, color), Texture::from_fn(SKIN_SIDE, normal));
        Skin { color: Some(color.into()), normal: Some(normal.into()), ..plain_skin(name) }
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
