//! How a face of rock or ice comes apart: along its beds and joints, and in flakes. Lengths are metres.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4};
use serde::Deserialize;

use super::{Sheet, graded};
use crate::catalogue::plane::{Fractal, InCell, Mosaic, Plane};
use crate::foundation::dice::Dice;
use crate::foundation::math::{larger, smoothstep, unit};

/// How much warmer a piece is for being brighter.
const FRESHNESS: Vec3 = Vec3::new(1.12, 1.0, 0.84);

/// Parts it into pieces, each of which stands out or back, and is tilted its own way.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::catalogue) struct Joints {
    /// Pieces across, and up.
    cells: [usize; 2],
    /// Whether they lie in beds.
    #[serde(default)]
    bedded: bool,
    /// How far joints wander from straight.
    bend: f32,
    /// How far one piece stands out from the next.
    #[serde(default)]
    step: f32,
    /// The width and the depth of an open joint.
    #[serde(default)]
    crack: [f32; 2],
    /// What is added to the tint in its depths.
    #[serde(default)]
    tint: [f32; 3],
    /// The range of the pieces' slopes, and of their brightness.
    #[serde(default)]
    tilt: f32,
    #[serde(default)]
    shades: f32,
    /// How much lower the middle of one is than its rim.
    #[serde(default)]
    dish: f32,
}

impl Joints {
    pub fn apply(&self, sheet: &mut Sheet, seed: u32) {
        let noise =
            |salt: u32| Plane::fractal(sheet.side, seed ^ salt, Fractal { cells: [4; 2], octaves: 7, gain: 0.56 }).0;
        let ([east, south, opening], metres) = ([1, 2, 3].map(noise), sheet.metres);
        let mosaic = Mosaic::new(seed, self.cells, self.bedded);
        let piece = metres / Vec2::new(self.cells[0] as f32, self.cells[1] as f32);
        sheet.change(|uv, index| {
            let uv = uv + Vec2::new(east[index], south[index]) * (self.bend / metres);
            let InCell { offset, border, bits } = if self.bedded { mosaic.in_course(uv) } else { mosaic.at(uv) };
            let tilt = (Vec2::new(unit(bits << 5), unit(bits << 17)) - 0.5) * self.tilt * piece.min_element();
            let shape =
                tilt.dot(offset) + (unit(bits << 11) - 0.5) * self.step + 2.0 * self.dish * offset.length_squared();
            // Joints open only here and there, and steps die out, so that no piece is outlined all round.
            let width = self.crack[0] * smoothstep(-0.7, 1.5, opening[index]) + 1e-6;
            let open = smoothstep(width, 0.3 * width, border * piece.min_element());
            let rise = shape * smoothstep(-2.4, 0.0, opening[index]) - open * self.crack[1];
            (rise, (1.0 + self.shades * (unit(bits << 9) - 0.5) * FRESHNESS) * (1.0 + open * Vec3::from(self.tint)))
        });
    }
}

/// Takes flakes off it. Each leaves a flat scar, with a steep wall where it broke away.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::catalogue) struct Spall {
    count: usize,
    /// The least and most across.
    size: [f32; 2],
    /// A scar's depth over its size, and its width over its height.
    depth: f32,
    breadth: f32,
    /// The most radians by which its walls stray from the directions of the beds and joints.
    stray: f32,
    /// The range of the scars' brightness.
    shades: f32,
}

impl Spall {
    pub fn apply(&self, sheet: &mut Sheet, seed: u32) {
        const WALLS: usize = 5;
        let dice = &mut Dice(seed);
        let mut sizes: Vec<_> = (0..self.count).map(|_| graded(self.size, dice)).collect();
        sizes.sort_by(|a, b| b.total_cmp(a));
        for size in sizes {
            let (middle, half) =
                (sheet.anywhere(dice), Vec2::new(self.breadth, 1.0) * size / 2.0 / self.breadth.sqrt());
            // Each is the way out, the distance to its foot, and its slope.
            let walls: [_; WALLS] = std::array::from_fn(|wall| {
                let angle = TAU / 4.0 * wall as f32
                    + if wall < 4 { dice.between(-self.stray, self.stray) } else { dice.between(0.0, TAU) };
                (
                    Vec2::from_angle(angle) / half,
                    dice.between(0.45, 1.0),
                    dice.between(1.7, 4.5).powi(2) * self.depth * size,
                )
            });
            let (depth, tilt) =
                (self.depth * size * dice.between(0.2, 1.0), dice.direction().truncate() * 2.2 * self.depth);
            let floor = sheet.heights.0[sheet.index(middle)] - depth;
            let tint: Vec4 = (1.0 + self.shades * dice.between(-0.5, 0.5) * FRESHNESS).extend(1.0);
            sheet.over(middle, 1.7 * half, |offset, height, color| {
                let wall =
                    walls.iter().fold(0.0, |most, (out, foot, slope)| larger(most, (out.dot(offset) - foot) * slope));
                let rim = larger((offset / half).abs().max_element() - 1.4, 0.0) * size;
                let scar = floor + tilt.dot(offset) + wall + rim;
                if scar < *height {
                    (*height, *color) = (scar, *color * tint);
                }
            });
        }
    }
}
