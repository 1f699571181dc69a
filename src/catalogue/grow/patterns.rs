//! An entry of `patterns.json`: a repeating texture for the ground. Lengths are fractions of its width.

use std::f32::consts::TAU;
use std::sync::OnceLock;

use glam::Vec2;
use serde::Deserialize;

use super::plane::{Fractal, InCell, Mosaic, PATTERN_SIZE, Plane};
use crate::catalogue::image::Image;
use crate::foundation::dice::Dice;
use crate::foundation::math::{ease, lerp, smoothstep, unit};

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
    /// How dark the gaps between what lies on it are.
    #[serde(default)]
    hollows: f32,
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
        heights.shade_hollows(&mut brightness, self.hollows);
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
            (lerp(radii[0], radii[1], dice.between(0.0, 1.0).powi(7)), dice.between(0.75, 1.4), dice.between(0.0, TAU));
        let (along, slimness) = (Vec2::from_angle(turn), Vec2::new(1.0, dice.between(1.0, 1.9)));
        let sides = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(|side| {
            let out = Vec2::from_angle(side * TAU / 6.0 + dice.between(-0.45, 0.45)) * dice.between(1.2, 1.9);
            along.rotate(out * slimness)
        });
        // Its top is two facets, which meet in a ridge.
        let facets = [0; 2].map(|_| Vec2::new(dice.between(-0.7, 0.7), dice.between(-0.7, 0.7)));
        Plane::splat(centre, radius, |i, offset| {
            let inset = 1.0 - sides.iter().map(|side| side.dot(offset)).fold(0.0, f32::max);
            let height = radius * (inset * 1.3).min(0.55 + facets[0].dot(offset).min(facets[1].dot(offset))) + 0.0015;
            if inset > 0.0 && height > heights.0[i] {
                (heights.0[i], brightness.0[i]) = (height, shade * (0.85 + 0.15 * ease(inset * 4.0)));
            }
        });
    }
}

/// Rock broken, or snow melted, into pieces at several scales. Each piece stands out or back, and is tilted its own way.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Jointed {
    grain: Fractal,
    /// The grain's height, and how much brighter its bumps are.
    relief: f32,
    mottling: f32,
    /// How dark hollows are. If it is negative, rims are.
    hollows: f32,
    sets: Vec<JointSet>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct JointSet {
    /// Pieces across, and down.
    cells: [usize; 2],
    /// Whether they lie in beds.
    #[serde(default)]
    bedded: bool,
    /// How far joints wander from straight.
    bend: f32,
    /// In pieces: how far one stands out from the next, and the width and depth of an open joint.
    step: f32,
    crack: f32,
    /// The range of the pieces' slopes, and of their brightness.
    tilt: f32,
    shades: f32,
    /// In pieces: how much lower the middle of one is than its rim.
    #[serde(default)]
    dish: f32,
}

impl Jointed {
    fn paint(&self, seed: u32) -> Image {
        let [bend_x, bend_y] =
            [0, 1].map(|salt| Plane::fractal(seed + salt, Fractal { cells: [3; 2], octaves: 6, gain: 0.55 }));
        let grain = Plane::fractal(seed + 2, self.grain);
        let mut heights = Plane::from_fn(|_, i| grain.0[i] * self.relief);
        let mut brightness = Plane::from_fn(|_, i| 1.0 + self.mottling * grain.0[i]);
        for ((set, opening), seed) in self.sets.iter().zip([&bend_y, &bend_x].iter().cycle()).zip(seed..) {
            let (mosaic, piece) =
                (Mosaic::new(seed, set.cells, set.bedded), 1.0 / set.cells[0].max(set.cells[1]) as f32);
            for i in 0..PATTERN_SIZE * PATTERN_SIZE {
                let uv = Vec2::new((i % PATTERN_SIZE) as f32, (i / PATTERN_SIZE) as f32) / PATTERN_SIZE as f32;
                let uv = uv + Vec2::new(bend_x.0[i], bend_y.0[i]) * set.bend;
                let InCell { offset, border, bits } = if set.bedded { mosaic.in_course(uv) } else { mosaic.at(uv) };
                let tilt = (Vec2::new(unit(bits << 5), unit(bits << 17)) - 0.5) * set.tilt;
                // Joints open only here and there, and steps die out, so that no piece is outlined all round.
                let open = smoothstep(set.crack + 1e-4, 0.0, border) * smoothstep(0.0, 1.3, opening.0[i]);
                let shape = tilt.dot(offset) + (unit(bits << 11) - 0.5) * set.step;
                let proud =
                    (shape + set.dish * (2.0 * offset.length_squared() - 0.4)) * smoothstep(-1.8, 0.3, opening.0[i]);
                heights.0[i] += (proud - open * set.crack * 2.0) * piece;
                brightness.0[i] *= 1.0 + set.shades * (unit(bits << 9) - 0.5);
            }
        }
        heights.shade_hollows(&mut brightness, self.hollows);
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
