//! An entry of `patterns.json`: a repeating texture for the ground. Lengths are fractions of its width.

use std::f32::consts::TAU;
use std::sync::OnceLock;

use glam::Vec2;
use serde::Deserialize;

use super::image::Image;
use super::plane::{Fractal, PATTERN_SIZE, Plane, voronoi};
use crate::catalogue::dice::Dice;
use crate::terrain::kernels::math::{ease, lerp, smoothstep, unit};

#[derive(Deserialize)]
pub(crate) struct Pattern {
    pub name: String,
    seed: u32,
    #[serde(flatten)]
    recipe: Recipe,
    #[serde(skip)]
    mips: OnceLock<Vec<Image>>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Recipe {
    Strewn(Strewn),
    Jointed(Jointed),
    Drifted(Drifted),
}

impl Pattern {
    /// See [`Plane::relief`].
    pub fn mips(&self) -> &[Image] {
        let paint = || match &self.recipe {
            Recipe::Strewn(strewn) => strewn.paint(self.seed),
            Recipe::Jointed(jointed) => jointed.paint(self.seed),
            Recipe::Drifted(drifted) => drifted.paint(self.seed),
        };
        self.mips.get_or_init(|| paint().with_mips())
    }

    #[cfg(test)]
    pub(in crate::catalogue) fn is_generated(&self) -> bool {
        self.mips.get().is_some()
    }
}

/// Lumpy ground, with stalks and stones lying on it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Strewn {
    lumps: Fractal,
    /// The lumps' height.
    relief: f32,
    /// Of the ground, where that of what lies on it is about 1.
    brightness: f32,
    /// How much brighter lumps are than hollows.
    mottling: f32,
    #[serde(default)]
    stalks: Stalks,
    #[serde(default)]
    stones: Stones,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stalks {
    count: usize,
    length: f32,
    shades: [f32; 2],
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stones {
    count: usize,
    radii: [f32; 2],
}

impl Strewn {
    fn paint(&self, seed: u32) -> Image {
        let (lumps, dice) = (Plane::fractal(seed, self.lumps), &mut Dice(seed));
        let mut heights = Plane::from_fn(|_, i| lumps.0[i] * self.relief);
        let mut brightness = Plane::from_fn(|_, _| self.brightness);
        strew(dice, &mut heights, &mut brightness, self.stalks);
        heap(dice, &mut heights, &mut brightness, self.stones);
        heights.relief(&Plane::from_fn(|_, i| brightness.0[i] * (1.0 + self.mottling * lumps.0[i])))
    }
}

/// Strews thin stalks or needles.
fn strew(dice: &mut Dice, heights: &mut Plane, brightness: &mut Plane, Stalks { count, length, shades }: Stalks) {
    for _ in 0..count {
        let (centre, along) =
            (Vec2::new(dice.between(0.0, 1.0), dice.between(0.0, 1.0)), Vec2::from_angle(dice.between(0.0, TAU)));
        let (shade, radius) = (dice.within(shades), length * dice.between(0.3, 0.6));
        Plane::splat(centre, radius, |i, offset| {
            let cover = (1.1 - offset.perp_dot(along).abs() * radius * PATTERN_SIZE as f32).clamp(0.0, 1.0)
                * f32::from(offset.length_squared() < 1.0);
            brightness.0[i] = lerp(brightness.0[i], shade * (1.0 + 0.3 * offset.dot(along)), cover);
            heights.0[i] += 0.0007 * cover;
        });
    }
}

/// Heaps angular stones, small ones commonest.
fn heap(dice: &mut Dice, heights: &mut Plane, brightness: &mut Plane, Stones { count, radii }: Stones) {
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

/// Blocks of several sizes, each tilted its own way, with cracks between some of them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Jointed {
    /// The height of the grain on the blocks.
    relief: f32,
    sets: Vec<JointSet>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct JointSet {
    /// Blocks across, and down.
    cells: [i32; 2],
    /// How far joints wander from straight.
    bend: f32,
    /// The width of an open joint, in blocks.
    crack: f32,
}

impl Jointed {
    fn paint(&self, seed: u32) -> Image {
        let [bend_x, bend_y, grain] = [(0, 5, 0.55), (1, 5, 0.55), (2, 4, 0.56)]
            .map(|(salt, cells, gain)| Plane::fractal(seed + salt, Fractal { cells: [cells; 2], octaves: 6, gain }));
        let mut heights = Plane::from_fn(|_, i| grain.0[i] * self.relief);
        let mut brightness = Plane::from_fn(|_, i| 1.0 + 0.07 * grain.0[i]);
        for (&JointSet { cells, bend, crack }, opening) in self.sets.iter().zip([&bend_y, &bend_x].iter().cycle()) {
            for i in 0..PATTERN_SIZE * PATTERN_SIZE {
                let uv = Vec2::new((i % PATTERN_SIZE) as f32, (i / PATTERN_SIZE) as f32) / PATTERN_SIZE as f32;
                let (offset, border, bits) =
                    voronoi(cells[0] as u32, cells, uv + Vec2::new(bend_x.0[i], bend_y.0[i]) * bend);
                let tilt = Vec2::new(unit(bits << 5), unit(bits << 17)) - 0.5;
                let open = smoothstep(crack, 0.0, border) * smoothstep(-0.3, 1.2, opening.0[i]);
                heights.0[i] += (tilt.dot(offset) * 0.8 + 0.14 * border.min(0.35) - 0.02 * open) / cells[0] as f32;
                brightness.0[i] *= (0.89 + 0.22 * unit(bits << 9)) * (1.0 - 0.45 * open);
            }
        }
        heights.relief(&brightness)
    }
}

/// Grains that the wind has heaped into sharp crests.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Drifted {
    crests: Fractal,
    /// The crests' height.
    relief: f32,
}

impl Drifted {
    fn paint(&self, seed: u32) -> Image {
        let crests = Plane::fractal(seed, self.crests);
        let grains = Plane::fractal(seed + 1, Fractal { cells: [64, 64], octaves: 3, gain: 0.8 });
        Plane::from_fn(|_, i| 0.0002 * grains.0[i] - self.relief * (crests.0[i].powi(2) + 0.03).sqrt())
            .relief(&Plane::from_fn(|_, i| 1.0 + 0.1 * grains.0[i]))
    }
}
