//! A species' leaf or needle, and its flower, at their true size in metres.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4};
use serde::Deserialize;

use crate::catalogue::color::{linear, srgb_byte};
use crate::catalogue::grow::GOLDEN_ANGLE;
use crate::catalogue::grow::blade::Blade;
use crate::catalogue::mesh::{Part, plain_skin};
use crate::formats::bitmap::Texture;
use crate::formats::model::Skin;
use crate::foundation::dice::{Dice, patches};
use crate::foundation::math::{lerp, smoothstep};
use crate::world::Color;

const PICTURE_SIDE: usize = 256;
/// The brightness of most of a leaf's picture, which leaves room for paler veins.
const LAMINA: f32 = 0.6;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub(super) struct Leaf {
    /// Its length and its width.
    pub size: [f32; 2],
    /// Along its length. With 1 it is a plain quad.
    segments: usize,
    /// The share of its length at which it is widest. Its ends are round at 0.5, and pointed from 1.
    widest: f32,
    pointedness: f32,
    /// See [`Blade`].
    arch: f32,
    fold: f32,
    /// On each side. With any it has a picture, which also gives it its edge.
    veins: usize,
    /// The number of teeth or lobes on each side, and the share of its width that they cut in by.
    teeth: (f32, f32),
}

impl Default for Leaf {
    fn default() -> Self {
        Self {
            size: [0.05, 0.02],
            segments: 1,
            widest: 0.45,
            pointedness: 0.8,
            arch: 0.0,
            fold: 0.0,
            veins: 0,
            teeth: (0.0, 0.0),
        }
    }
}

impl Leaf {
    /// Its width at a share of its length, over the greatest.
    fn outline(&self, t: f32) -> f32 {
        (PI * t.powf(0.5f32.ln() / self.widest.ln())).sin().max(0.0).powf(self.pointedness)
    }

    /// What vertices' colours are multiplied by, to make up for the picture.
    pub fn gain(&self) -> f32 {
        if self.veins > 0 { LAMINA.recip() } else { 1.0 }
    }

    pub fn add(&self, part: &mut Part, flat: Blade, dice: &mut Dice) {
        let blade = Blade {
            arch: self.arch * dice.between(0.3, 1.7),
            twist: self.arch.min(1.0) * dice.between(-0.6, 0.6),
            fold: self.fold * dice.between(0.3, 1.7),
            ..flat
        };
        let width =
            |row: usize| if self.veins > 0 { 1.0 } else { self.outline(row as f32 / self.segments as f32).max(0.12) };
        match self.segments {
            1 if self.veins == 0 => blade.add_plainly_to(part),
            _ => blade.add_to(part, &(0..=self.segments).map(width).collect::<Vec<_>>()),
        }
    }

    /// What tints it at a place in its picture, and then whether it is there.
    fn texel(&self, uv: Vec2) -> Vec4 {
        let (t, across, aspect) = (uv.y, (2.0 * uv.x - 1.0).abs(), self.size[1] / self.size[0]);
        // Veins and teeth both sweep toward the tip.
        let swept = t - 0.35 * aspect * across;
        let notch = 1.0 - (PI * self.teeth.0 * swept).sin().abs().powf(0.7);
        let edge = self.outline(t) * (1.0 - self.teeth.1 * notch);
        let between = 2.0 * ((self.veins as f32 * swept + 1.0).fract() - 0.5).abs();
        let rib = smoothstep(0.06, 0.02, across / (1.2 - t));
        let vein = rib.max(0.55 * smoothstep(0.16, 0.04, between));
        let blight = patches(3, uv * 9.0) + 0.35 * patches(4, uv * 31.0) + 0.15 * across;
        let lamina = LAMINA * (0.86 + 0.14 * between + 0.14 * patches(5, uv * 14.0));
        let color = Vec3::splat(lamina).lerp(Vec3::new(1.0, 0.92, 0.7), vein);
        let color = color.lerp(Vec3::new(0.95, 0.45, 0.4), smoothstep(1.1, 1.22, blight));
        color.extend(f32::from(rib > 0.5 && t < 0.9 || across < edge && blight < 1.27))
    }

    pub fn skin(&self, name: &str) -> Skin {
        let texel =
            |x, y| self.texel((Vec2::new(x as f32, y as f32) + 0.5) / PICTURE_SIDE as f32).to_array().map(srgb_byte);
        let color = (self.veins > 0).then(|| Texture::from_fn(PICTURE_SIDE, texel).into());
        Skin { cutoff: color.is_some().then_some(0.5), color, ..plain_skin(&format!("{name} leaf")) }
    }
}

/// What the tips of a plant's last branches end in.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Flower {
    color: Color,
    petals: usize,
    /// The length and the width of each.
    petal: [f32; 2],
    /// The degrees between a petal and the stalk. Few make a trumpet, and 90 a disc.
    opening: f32,
    /// The length of stalk that they are set along, if they make a spike.
    #[serde(default)]
    spike: f32,
    /// The share of the tips that have one.
    pub share: f32,
}

impl Flower {
    pub fn add(&self, part: &mut Part, tip: Vec3, ahead: Vec3, gain: f32, dice: &mut Dice) {
        let axis = (ahead + dice.direction() * if self.spike > 0.0 { 0.0 } else { 0.5 }).normalize();
        let ((x, y), size) = (axis.any_orthonormal_pair(), dice.between(0.7, 1.1));
        for petal in 0..self.petals {
            let share = petal as f32 / self.petals as f32;
            let turn = Vec2::from_angle(if self.spike > 0.0 { petal as f32 * GOLDEN_ANGLE } else { share * TAU });
            let open = Vec2::from_angle(self.opening.to_radians() * dice.between(0.8, 1.15));
            let (heading, root) =
                (axis * open.x + (x * turn.x + y * turn.y) * open.y, tip - ahead * self.spike * share);
            let (size, color) =
                (size * if self.spike > 0.0 { lerp(0.6, 1.1, share) } else { 1.0 }, linear(self.color) * gain);
            let blade = Blade::flat(root, heading, axis, self.petal.map(|metres| metres * size), color);
            Blade { colors: [color * 0.6, color], arch: -0.4, ..blade }.add_plainly_to(part);
        }
    }
}
