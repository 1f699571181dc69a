//! The small things that cover the ground: grass, herbs and flowers, and what falls from trees. In metres.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::GOLDEN_ANGLE;
use super::wood::outward;
use crate::catalogue::color::linear;
use crate::catalogue::mesh::{Part, Substance, Vertex};
use crate::foundation::dice::{Dice, sunflower};
use crate::foundation::math::lerp;
use crate::world::Color;

/// What tints the colour of turf as a whole into that of a living blade, and of a dead one.
const SAP: Vec3 = Vec3::new(1.12, 1.2, 0.8);
const STRAW: Vec3 = Vec3::new(1.9, 1.45, 1.4);

/// A strip that sets out from `root` along `heading`, and curves down.
struct Ribbon {
    root: Vec3,
    heading: Vec3,
    length: f32,
    /// Radians that it turns toward the ground along its length.
    arch: f32,
    /// Level, and half as long as it is wide.
    across: Vec3,
    color: Vec3,
}

impl Ribbon {
    fn at(&self, t: f32) -> Vec3 {
        let level = self.heading.with_y(0.0).normalize_or(Vec3::X);
        let (start, turn) = (self.heading.y.asin(), self.arch.max(1e-3));
        let (from, to) = (Vec2::from_angle(start), Vec2::from_angle(start - turn * t));
        self.root + (level * (from.y - to.y) + Vec3::Y * (to.x - from.x)) * self.length / turn
    }

    /// `outline` has its width at each row, as a share of the greatest, and `shade` its brightness at root and tip.
    fn grow(&self, part: &mut Part, outline: &[f32], shade: [f32; 2]) {
        let vertex = |row: usize, side: f32| {
            let t = row as f32 / (outline.len() - 1) as f32;
            let face = (self.at(t + 0.01) - self.at(t)).normalize().cross(self.across.normalize());
            // Light that falls on a sward is shared among its blades.
            let normal = Vec3::Y + 0.45 * face * face.y.signum();
            let (color, position) = (self.color * lerp(shade[0], shade[1], t), self.at(t));
            Vertex {
                color,
                flutter: t,
                pivot: position,
                ..Vertex::new(position + self.across * outline[row] * side, normal)
            }
        };
        part.add_rows(2, (0..outline.len()).flat_map(|row| [vertex(row, -1.0), vertex(row, 1.0)]));
    }
}

/// Blades of grass, sedge or reed.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(in crate::catalogue) struct Tuft {
    blades: usize,
    length: [f32; 2],
    width: f32,
    /// The radius of the ground that they spring from.
    radius: f32,
    /// Radians that the outermost lean outward, and the range by which each arches.
    splay: f32,
    arch: [f32; 2],
    /// The share that are dead.
    dead: f32,
}

impl Tuft {
    pub fn grow(&self, color: Vec3, dice: &mut Dice) -> Part {
        let mut part = Part::new(Substance::Leaves);
        for place in sunflower(self.blades) {
            let offset = Vec3::new(place.x, 0.0, place.y) + dice.direction().with_y(0.0) * 0.2;
            let heading = (Vec3::Y + offset * self.splay + dice.direction() * 0.3).normalize();
            let tint = if dice.between(0.0, 1.0) < self.dead { STRAW } else { SAP };
            let blade = Ribbon {
                root: (offset * self.radius).with_y(-0.02),
                heading,
                length: dice.within(self.length),
                arch: dice.within(self.arch),
                across: outward(heading.z.atan2(heading.x) + PI / 2.0 + dice.between(-0.7, 0.7)) * self.width / 2.0,
                color: color * tint * dice.between(0.8, 1.25),
            };
            blade.grow(&mut part, &[1.0, 0.8, 0.1], [0.35, 1.5]);
        }
        part
    }
}

/// Stems with leaves up them, each of which may end in a flower.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(in crate::catalogue) struct Herb {
    stems: usize,
    height: f32,
    /// Radians that the outermost stems lean outward, and that they arch.
    splay: f32,
    #[serde(default)]
    arch: f32,
    /// On each stem.
    leaves: usize,
    /// The length and the width of the largest.
    leaf: [f32; 2],
    /// Whether the leaves lie in two ranks, as a frond's do, and not round the stem.
    #[serde(default)]
    ranked: bool,
    flower: Option<Flower>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Flower {
    color: Color,
    petals: usize,
    /// The length and the width of each.
    petal: [f32; 2],
    /// The length of stem that they are set along.
    #[serde(default)]
    spike: f32,
}

/// A diamond that reaches from `root` to `tip`.
fn leaf(part: &mut Part, [root, tip]: [Vec3; 2], across: Vec3, color: Vec3, flutter: f32) {
    let (middle, normal) = (root.lerp(tip, 0.42), across.cross(tip - root).normalize_or(Vec3::Y));
    let normal = normal * normal.y.signum() + Vec3::Y * 0.5;
    let vertex = |position| Vertex { color, flutter, pivot: middle, ..Vertex::new(position, normal) };
    part.add_rows(2, [root, middle - across, middle + across, tip].map(vertex));
}

impl Herb {
    pub fn grow(&self, color: Vec3, dice: &mut Dice) -> Part {
        let mut part = Part::new(Substance::Leaves);
        for number in 0..self.stems {
            let out = outward(number as f32 * GOLDEN_ANGLE + dice.between(-0.4, 0.4));
            let stem = Ribbon {
                root: out * 0.05 * self.height - Vec3::Y * 0.02,
                heading: (Vec3::Y + out * self.splay * dice.between(0.3, 1.0)).normalize(),
                length: self.height * dice.between(0.65, 1.1),
                arch: self.arch * dice.between(0.7, 1.2),
                across: out.cross(Vec3::Y) * 0.0015,
                color: color * dice.between(0.8, 1.2),
            };
            stem.grow(&mut part, &[1.0; 4][..if self.arch > 0.5 { 4 } else { 2 }], [0.5, 1.1]);
            (0..self.leaves).for_each(|number| self.leaf(&mut part, dice, &stem, number));
            self.flower.iter().for_each(|flower| flower.grow(&mut part, dice, &stem));
        }
        part
    }

    fn leaf(&self, part: &mut Part, dice: &mut Dice, stem: &Ribbon, number: usize) {
        let t = (number as f32 + 0.5) / self.leaves as f32;
        let (t, size, out) = match self.ranked {
            true => {
                (lerp(0.2, 1.0, t), (PI * t.powf(0.65)).sin() + 0.08, stem.across.normalize() * [1.0, -1.0][number % 2])
            }
            false => {
                (t * if self.flower.is_some() { 0.5 } else { 1.0 }, 1.1 - 0.5 * t, outward(dice.between(0.0, TAU)))
            }
        };
        let (root, ahead) = (stem.at(t), (stem.at(t + 0.01) - stem.at(t)).normalize());
        let along = (out + ahead * 0.3 + dice.direction() * if self.ranked { 0.1 } else { 0.4 }).normalize();
        let across = if self.ranked { ahead } else { along.cross(Vec3::Y) + dice.direction() * 0.4 }.normalize();
        let color = stem.color * lerp(0.6, 1.2, t) * dice.between(0.85, 1.15);
        leaf(part, [root, root + along * self.leaf[0] * size], across * self.leaf[1] * size.sqrt() / 2.0, color, t);
    }
}

impl Flower {
    fn grow(&self, part: &mut Part, dice: &mut Dice, stem: &Ribbon) {
        let tilt = dice.direction() * 0.5;
        for petal in 0..self.petals {
            let share = petal as f32 / self.petals as f32;
            let out = outward(if self.spike > 0.0 { petal as f32 * GOLDEN_ANGLE } else { share * TAU });
            let root = stem.at(1.0 - share * self.spike / stem.length);
            let along = (out + Vec3::Y * (0.4 + out.dot(tilt) + 20.0 * self.spike)).normalize();
            let color = linear(self.color) * dice.between(0.65, 0.85);
            leaf(part, [root, root + along * self.petal[0]], out.cross(Vec3::Y) * self.petal[1] / 2.0, color, 1.0);
        }
    }
}

/// Twigs and dead leaves, lying on a disc.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::catalogue) struct Litter {
    radius: f32,
    twigs: usize,
    leaves: usize,
}

impl Litter {
    pub fn grow(&self, dice: &mut Dice) -> Part {
        let mut part = Part::new(Substance::Leaves);
        for (number, place) in sunflower(self.twigs + self.leaves).enumerate() {
            let (root, out) =
                ((Vec3::new(place.x, 0.0, place.y) * self.radius).with_y(0.012), outward(dice.between(0.0, TAU)));
            let (shade, rise) = (dice.between(0.4, 1.6), Vec3::Y * dice.between(0.0, 0.3));
            let across = out.cross(Vec3::Y) + Vec3::Y * dice.between(-0.3, 0.3);
            if number * self.twigs % (self.twigs + self.leaves) < self.twigs {
                let (length, color) = (0.04 + 0.4 * dice.between(0.0, 1.0).powi(2), Vec3::new(0.6, 0.7, 1.0) * shade);
                let twig = Ribbon {
                    root,
                    heading: (out + rise).normalize(),
                    length,
                    arch: 0.4,
                    across: across * 0.004,
                    color,
                };
                twig.grow(&mut part, &[1.0, 0.5], [1.0, 1.3]);
            } else {
                leaf(&mut part, [root, root + (out + rise) * 0.05], across * 0.011, Vec3::splat(shade), 0.0);
            }
        }
        part
    }
}
