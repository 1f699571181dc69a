//! The pictures on a tree's flat cards of foliage, and its bark.
//!
//! Red is brightness about a half, green is bark instead of leaf, blue tilts the normal, and alpha is coverage.

use std::f32::consts::TAU;
use std::sync::OnceLock;

use glam::{Vec2, Vec4};
use serde::Deserialize;

use super::image::{Image, texel_bytes};
use super::plane::Mosaic;
use crate::catalogue::dice::Dice;
use crate::foundation::math::{smoothstep, unit};

const CARD_SIZE: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Card {
    Bough,
    Tuft,
    Leaves,
    Bark,
    Frond,
}

impl Card {
    pub const ALL: [Self; 5] = [Self::Bough, Self::Tuft, Self::Leaves, Self::Bark, Self::Frond];
    /// What multiplies the colour of leaves in the depth of a crown, and of those in the open.
    pub const LEAF_TINTS: [[f32; 3]; 2] = [[0.9, 0.9, 0.92], [1.15, 0.92, 0.75]];

    pub fn mips(self) -> &'static [Image] {
        static PAINTED: [OnceLock<Vec<Image>>; Card::ALL.len()] = [const { OnceLock::new() }; Card::ALL.len()];
        let paint = match self {
            Self::Bough => bough,
            Self::Tuft => tuft,
            Self::Leaves => leaves,
            Self::Bark => bark,
            Self::Frond => frond,
        };
        PAINTED[self as usize].get_or_init(|| paint().with_mips())
    }
}

struct Canvas(Image);

impl Canvas {
    fn new() -> Self {
        Self(Image::from_fn(CARD_SIZE, CARD_SIZE, |_, _| [0; 4]))
    }

    /// A line `width` texels thick at its ends and `belly` thicker in its middle.
    fn line(&mut self, from: Vec2, to: Vec2, [width, belly]: [f32; 2], [brightness, bark, tilt]: [f32; 3]) {
        let (from, to, reach) = (from * CARD_SIZE as f32, to * CARD_SIZE as f32, (width + belly) / 2.0 + 1.0);
        let (low, high) = (
            (from.min(to) - reach).as_usizevec2(),
            (from.max(to) + reach).min(Vec2::splat(CARD_SIZE as f32)).as_usizevec2(),
        );
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let p = Vec2::new(x as f32, y as f32) + 0.5 - from;
            let t = (p.dot(to - from) / (to - from).length_squared()).clamp(0.0, 1.0);
            if p.distance((to - from) * t) < (width + belly * 4.0 * t * (1.0 - t)) / 2.0 {
                self.0.texels[y * CARD_SIZE + x] = texel_bytes(Vec4::new(brightness, bark, tilt, 1.0));
            }
        }
    }

    fn twig(&mut self, from: Vec2, to: Vec2, width: f32) {
        self.line(from, to, [width, 0.0], [0.45, 1.0, 0.5]);
    }

    /// A shoot set with needles, palest at its tip.
    fn shoot(&mut self, dice: &mut Dice, from: Vec2, to: Vec2, needle: f32) {
        let (along, shade, tilt) = ((to - from).normalize(), dice.between(0.34, 0.56), dice.between(0.1, 0.9));
        let count = (from.distance(to) * CARD_SIZE as f32 * 1.3) as usize + 2;
        for index in 0..count {
            let t = index as f32 / count as f32;
            let (root, out) = (from.lerp(to, t), along.rotate(Vec2::from_angle(dice.between(-1.1, 1.1))));
            self.line(
                root,
                root + out * needle * dice.between(0.7, 1.1),
                [1.25, 0.0],
                [shade + 0.16 * t * t + dice.between(-0.05, 0.05), 0.0, tilt],
            );
        }
    }
}

/// A spruce bough from the trunk at the left to its tip at the right, filling a kite.
fn bough() -> Image {
    let (mut canvas, dice) = (Canvas::new(), &mut Dice(1));
    for index in 0..34 {
        let (t, side) = (0.06 + 0.86 * index as f32 / 34.0, if index % 2 == 0 { 1.0 } else { -1.0 });
        let length = (0.08 + t * 1.5).min((1.0 - t) * 0.68) * dice.between(0.7, 1.1);
        let (root, out) = (Vec2::new(t, 0.5), Vec2::from_angle(side * dice.between(0.75, 1.05)));
        canvas.twig(root, root + out * length * 0.7, 1.3);
        for sprig in 0..(length * 26.0) as usize {
            let (at, turn) = (dice.between(0.15, 0.85), if sprig % 2 == 0 { 0.7 } else { -0.7 });
            let start = root + out * length * at;
            canvas.shoot(
                dice,
                start,
                start + out.rotate(Vec2::from_angle(turn)) * (0.035 + 0.2 * length * (1.0 - at)),
                0.013,
            );
        }
        canvas.shoot(dice, root + out * length * 0.2, root + out * length, 0.014);
    }
    canvas.twig(Vec2::new(0.0, 0.5), Vec2::new(0.7, 0.5), 2.6);
    canvas.shoot(dice, Vec2::new(0.55, 0.5), Vec2::new(0.98, 0.5), 0.016);
    canvas.0
}

/// Twigs that spread from the middle, and what grows at points along them.
fn spray(seed: u32, twigs: usize, each: usize, mut grow: impl FnMut(&mut Canvas, &mut Dice, Vec2, Vec2)) -> Image {
    let (mut canvas, dice) = (Canvas::new(), &mut Dice(seed));
    for twig in 0..twigs {
        let out = Vec2::from_angle((twig as f32 + dice.between(0.0, 0.8)) / twigs as f32 * TAU);
        let (middle, length) = (Vec2::splat(0.5), dice.between(0.24, 0.39));
        canvas.twig(middle, middle + out * length * 0.8, 1.2);
        for _ in 0..each {
            let at = middle + out * length * dice.between(0.03, 1.0).sqrt() + out.perp() * dice.between(-0.045, 0.045);
            let heading = out.rotate(Vec2::from_angle(dice.between(-1.2, 1.2)));
            grow(&mut canvas, dice, at, heading);
        }
    }
    canvas.0
}

fn tuft() -> Image {
    spray(2, 13, 9, |canvas, dice, at, heading| canvas.shoot(dice, at, at + heading * 0.05, 0.036))
}

fn leaves() -> Image {
    spray(3, 11, 24, |canvas, dice, at, heading| {
        canvas.line(
            at,
            at + heading * dice.between(0.05, 0.072),
            [0.8, 8.5],
            [dice.between(0.32, 0.68), 0.0, dice.between(0.0, 1.0)],
        );
    })
}

/// A palm's frond from its stalk at the left to its tip at the right.
fn frond() -> Image {
    const PAIRS: usize = 36;
    let (mut canvas, dice) = (Canvas::new(), &mut Dice(5));
    for (pair, side) in (0..PAIRS).flat_map(|pair| [(pair, -1.0), (pair, 1.0)]) {
        let t = pair as f32 / PAIRS as f32;
        let (root, width) = (Vec2::new(0.1 + 0.8 * t, 0.5), (0.3 + 0.9 * t).min(0.48) * (1.0 - t.powi(4)).sqrt());
        let reach = Vec2::new(0.05 + 0.05 * t + dice.between(-0.012, 0.012), side * width * dice.between(0.85, 1.0));
        canvas.line(root, root + reach, [1.6, 3.4], [dice.between(0.42, 0.62), 0.0, dice.between(0.2, 0.8)]);
    }
    canvas.line(Vec2::new(0.0, 0.5), Vec2::new(0.98, 0.5), [5.0, 0.0], [0.75, 0.0, 0.5]);
    canvas.0
}

/// Long plates between furrows, and scales upon the plates.
fn bark() -> Image {
    let (plates, scales) = (Mosaic::new(4, [10, 3], false), Mosaic::new(5, [22, 17], false));
    // Its height, and its own shade.
    let surface = |index: usize| {
        let uv = Vec2::new((index % CARD_SIZE) as f32, (index / CARD_SIZE) as f32) / CARD_SIZE as f32;
        let scale = scales.at(uv);
        let plate = plates.at(uv + scale.offset * 0.014);
        let height = smoothstep(0.0, 0.4, plate.border) * 0.75 + smoothstep(0.0, 0.3, scale.border) * 0.25;
        (height, 0.6 + 0.3 * unit(plate.bits) + 0.5 * unit(scale.bits))
    };
    let surface: Vec<_> = (0..CARD_SIZE * CARD_SIZE).map(surface).collect();
    Image::from_fn(CARD_SIZE, CARD_SIZE, |x, y| {
        let at = |x: usize| surface[y * CARD_SIZE + x % CARD_SIZE];
        let ((height, shade), slope) = (at(x), at(x + 1).0 - at(x + CARD_SIZE - 1).0);
        texel_bytes(Vec4::new(shade * (0.2 + 0.42 * height), 1.0, 0.5 + 1.3 * slope, 1.0))
    })
}
