//! Tufts of grass, and what falls from trees. In metres.

use std::f32::consts::TAU;

use glam::Vec3;
use serde::Deserialize;

use super::blade::Blade;
use super::outward;
use crate::catalogue::mesh::{Part, Substance};
use crate::foundation::dice::{Dice, sunflower};
use crate::foundation::math::{lerp, saturate};

/// What tints the colour of turf as a whole into that of a living blade, and of a dead one.
const SAP: Vec3 = Vec3::new(0.92, 1.08, 0.85);
const STRAW: Vec3 = Vec3::new(2.0, 1.45, 1.9);
/// How much a blade's own face turns its normal from the upright. Light that falls on a sward is shared among its blades.
const OWN_FACE: f32 = 0.45;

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
    /// The share that are dead. Those have slumped across the rest.
    dead: f32,
    /// The share that are stalks with a head of seed, which stand above the rest.
    #[serde(default)]
    seeding: f32,
}

impl Tuft {
    pub fn grow(&self, color: Vec3, dice: &mut Dice) -> Part {
        let mut part = Part::new(Substance::Leaves);
        for place in sunflower(self.blades) {
            let (offset, is_dead) =
                (Vec3::new(place.x, 0.0, place.y) + dice.direction().with_y(0.0) * 0.2, dice.chance(self.dead));
            let tangle = dice.direction().with_y(0.0) * if is_dead { 1.5 } else { 0.8 } * self.splay;
            let heading = (Vec3::Y + offset * self.splay + tangle).normalize();
            let (root, size) =
                ((offset * self.radius).with_y(-0.02), [dice.within(self.length), self.width * dice.between(0.7, 1.3)]);
            let color = color * dice.between(0.75, 1.25);
            let colors = if is_dead {
                [0.6 * STRAW, 1.1 * STRAW]
            } else {
                [0.5 * SAP, SAP.lerp(STRAW, dice.between(0.0, 0.6).powi(2)) * 1.25]
            };
            let blade = Blade {
                arch: dice.within(self.arch),
                twist: dice.between(-1.5, 1.5),
                colors: colors.map(|tint| color * tint),
                ..Blade::flat(root, heading, Vec3::Y + dice.direction() * 0.2, size, color)
            };
            if dice.chance(self.seeding) {
                let (length, colors) =
                    (1.15 * self.length[1] * dice.between(0.8, 1.1), [0.6 * SAP * color, 1.4 * STRAW * color]);
                Blade { length, colors, arch: 0.3 * blade.arch, ..blade }
                    .add_to(&mut part, &[0.4, 0.35, 0.3, 0.3, 0.3, 1.7, 0.2]);
            } else {
                blade.add_to(&mut part, &[0.9, 1.0, 0.75, 0.1]);
            }
        }
        for vertex in &mut part.vertices {
            vertex.flutter = saturate(vertex.position.y / self.length[1]);
            vertex.open_sky = lerp(0.45, 1.0, saturate(1.5 * vertex.flutter));
            vertex.normal = (Vec3::Y + OWN_FACE * vertex.normal * vertex.normal.y.signum()).normalize();
        }
        part
    }
}

/// Twigs and dead leaves, lying on a disc.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::catalogue) struct Litter {
    radius: f32,
    twigs: usize,
    leaves: usize,
    /// The length and the width of each.
    leaf: [f32; 2],
    /// How far they have curled as they dried. With none each is a single quad.
    #[serde(default)]
    curl: f32,
}

impl Litter {
    pub fn grow(&self, color: Vec3, dice: &mut Dice) -> Part {
        const WEATHERED: Vec3 = Vec3::new(0.9, 1.05, 1.5);
        let (mut part, all) = (Part::new(Substance::Leaves), self.twigs + self.leaves);
        for (number, place) in sunflower(all).enumerate() {
            let root = (Vec3::new(place.x, 0.0, place.y) * self.radius).with_y(dice.between(0.025, 0.08) * self.radius);
            let heading = (outward(dice.between(0.0, TAU)) + Vec3::Y * dice.between(0.0, 0.3)).normalize();
            let (face, color) = (Vec3::Y + dice.direction() * 0.5, color * dice.between(0.4, 1.7));
            if number * self.twigs % all < self.twigs {
                let size = [0.04 + 0.4 * dice.between(0.0, 1.0).powi(2), 0.008];
                Blade { arch: 0.4, ..Blade::flat(root, heading, face, size, color * WEATHERED) }
                    .add_plainly_to(&mut part);
            } else {
                let size = dice.between(0.6, 1.2);
                let leaf = Blade::flat(root, heading, face, self.leaf.map(|metres| metres * size), color);
                if self.curl == 0.0 {
                    leaf.add_plainly_to(&mut part);
                } else {
                    let [arch, twist, fold] = [2.0, 1.5, 0.7].map(|most| self.curl * dice.between(-most, most));
                    let colors = [0.75 * color, 1.15 * color];
                    Blade { arch, twist, fold, colors, ..leaf }
                        .add_to(&mut part, &[0.06, 0.07, 0.7, 1.0, 0.92, 0.6, 0.05]);
                }
            }
        }
        part
    }
}
