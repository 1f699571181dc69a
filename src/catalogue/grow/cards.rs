//! The pictures on a tree's flat cards of foliage.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4};
use serde::Deserialize;

use super::Palette;
use crate::catalogue::color::srgb_byte;
use crate::catalogue::image::{Image, texel_bytes};
use crate::catalogue::mesh::plain_skin;
use crate::formats::bitmap::Texture;
use crate::formats::model::Skin;
use crate::foundation::dice::Dice;

const CARD_SIZE: usize = 256;
/// What multiplies the colour of leaves in the depth of a crown, and of those in the open.
const LEAF_TINTS: [Vec3; 2] = [Vec3::new(0.9, 0.9, 0.92), Vec3::new(1.15, 0.92, 0.75)];

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Card {
    Bough,
    Tuft,
    Leaves,
    Frond,
}

impl Card {
    pub fn skin(self, name: &str, palette: &Palette) -> Skin {
        let paint = [bough, tuft, leaves, frond][self as usize];
        let painted = paint(Canvas::new(palette.is_bare));
        let at = |x: usize, y: usize| Vec4::from(painted.texels[y * CARD_SIZE + x].map(f32::from)) / 255.0;
        let color = |x, y| {
            // Holes take a leaf's colour, or filtering would rim every leaf with black.
            let [brightness, twig, _, cover] = if at(x, y).w > 0.0 { at(x, y) } else { Vec4::X * 0.5 }.to_array();
            let leaf = palette.color * LEAF_TINTS[0].lerp(LEAF_TINTS[1], brightness);
            let color = leaf.lerp(palette.bark.min(Vec3::splat(0.1)), twig) * 1.7 * brightness;
            color.extend(cover).to_array().map(srgb_byte)
        };
        let normal = |x, y| texel_bytes(Vec4::new(0.5, 0.5 + 0.7 * (at(x, y).z - 0.5) * at(x, y).w, 1.0, 1.0));
        let (color, normal) = (Texture::from_fn(CARD_SIZE, color), Texture::from_fn(CARD_SIZE, normal));
        Skin {
            color: Some(color.into()),
            normal: Some(normal.into()),
            cutoff: Some(0.5),
            ..plain_skin(&format!("{name} leaves"))
        }
    }
}

/// Red is brightness about a half, green is twig instead of leaf, blue tilts the normal, and alpha is coverage.
struct Canvas {
    image: Image,
    /// Whether it takes only twigs.
    is_bare: bool,
}

impl Canvas {
    fn new(is_bare: bool) -> Self {
        Self { image: Image::from_fn(CARD_SIZE, CARD_SIZE, |_, _| [0; 4]), is_bare }
    }

    /// A line `width` texels thick at its ends and `belly` thicker in its middle.
    fn line(&mut self, from: Vec2, to: Vec2, [width, belly]: [f32; 2], [brightness, bark, tilt]: [f32; 3]) {
        if self.is_bare && bark == 0.0 {
            return;
        }
        let (from, to, reach) = (from * CARD_SIZE as f32, to * CARD_SIZE as f32, (width + belly) / 2.0 + 1.0);
        let (low, high) = (
            (from.min(to) - reach).as_usizevec2(),
            (from.max(to) + reach).min(Vec2::splat(CARD_SIZE as f32)).as_usizevec2(),
        );
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let p = Vec2::new(x as f32, y as f32) + 0.5 - from;
            let t = (p.dot(to - from) / (to - from).length_squared()).clamp(0.0, 1.0);
            if p.distance((to - from) * t) < (width + belly * 4.0 * t * (1.0 - t)) / 2.0 {
                self.image.texels[y * CARD_SIZE + x] = texel_bytes(Vec4::new(brightness, bark, tilt, 1.0));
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
fn bough(mut canvas: Canvas) -> Image {
    let dice = &mut Dice(1);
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
    canvas.image
}

/// Twigs that spread from the middle, and what grows at points along them.
fn spray(
    mut canvas: Canvas,
    seed: u32,
    twigs: usize,
    each: usize,
    mut grow: impl FnMut(&mut Canvas, &mut Dice, Vec2, Vec2),
) -> Image {
    let dice = &mut Dice(seed);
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
    canvas.image
}

fn tuft(canvas: Canvas) -> Image {
    spray(canvas, 2, 13, 9, |canvas, dice, at, heading| canvas.shoot(dice, at, at + heading * 0.05, 0.036))
}

fn leaves(canvas: Canvas) -> Image {
    spray(canvas, 3, 11, 24, |canvas, dice, at, heading| {
        canvas.line(
            at,
            at + heading * dice.between(0.05, 0.072),
            [0.8, 8.5],
            [dice.between(0.32, 0.68), 0.0, dice.between(0.0, 1.0)],
        );
    })
}

/// A palm's frond from its stalk at the left to its tip at the right.
fn frond(mut canvas: Canvas) -> Image {
    const PAIRS: usize = 36;
    let dice = &mut Dice(5);
    for (pair, side) in (0..PAIRS).flat_map(|pair| [(pair, -1.0), (pair, 1.0)]) {
        let t = pair as f32 / PAIRS as f32;
        let (root, width) = (Vec2::new(0.1 + 0.8 * t, 0.5), (0.3 + 0.9 * t).min(0.48) * (1.0 - t.powi(4)).sqrt());
        let reach = Vec2::new(0.05 + 0.05 * t + dice.between(-0.012, 0.012), side * width * dice.between(0.85, 1.0));
        canvas.line(root, root + reach, [1.6, 3.4], [dice.between(0.42, 0.62), 0.0, dice.between(0.2, 0.8)]);
    }
    canvas.line(Vec2::new(0.0, 0.5), Vec2::new(0.98, 0.5), [5.0, 0.0], [0.75, 0.0, 0.5]);
    canvas.image
}
