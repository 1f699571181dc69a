//! Fallen trunks and stumps, in metres.

use glam::Vec3;
use serde::Deserialize;

use super::wood::roots;
use crate::catalogue::mesh::Part;
use crate::foundation::dice::Dice;

const SIDES: u32 = 12;

/// A trunk lying along x, with the stubs of its branches.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::catalogue) struct Log {
    length: f32,
    radius: f32,
    stubs: usize,
}

impl Log {
    pub fn grow(&self, wood: &mut Part, dice: &mut Dice) {
        let bow = dice.between(-0.04, 0.04) * self.length;
        let axis = |t: f32| Vec3::new((t - 0.5) * self.length, self.radius * (0.7 - 0.3 * t), bow * (t * 4.0).sin());
        let girths = [(0.015, 0.0), (0.0, 1.15), (0.1, 1.0), (0.35, 0.92), (0.65, 0.8), (0.97, 0.62), (1.0, 0.0)];
        wood.limb(&girths.map(|(t, girth)| (axis(t), self.radius * girth)), SIDES, 1.0);
        for _ in 0..self.stubs {
            let (root, out) =
                (axis(dice.between(0.3, 0.95)), (dice.direction() + Vec3::new(0.3, 0.4, 0.0)).normalize());
            wood.limb(
                &[(root, self.radius * 0.16), (root + out * self.radius * dice.between(1.6, 4.5), 0.008)],
                4,
                1.2,
            );
        }
    }
}

/// The foot of a trunk, broken off in splinters.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::catalogue) struct Stump {
    height: f32,
    radius: f32,
}

impl Stump {
    pub fn grow(&self, wood: &mut Part, dice: &mut Dice) {
        let rings = [(-0.4, 1.4), (0.3, 1.1), (0.75, 1.0), (0.6, 0.0)];
        wood.limb(&rings.map(|(t, girth)| (Vec3::Y * self.height * t, self.radius * girth)), SIDES, 1.0);
        roots(wood, dice, Vec3::ZERO, self.radius, 1.0);
        for _ in 0..7 {
            let foot = dice.direction().with_y(0.0).normalize() * self.radius * 0.7 + Vec3::Y * self.height * 0.5;
            let tip = foot + Vec3::Y * self.height * dice.between(0.3, 0.7);
            wood.limb(&[(foot, self.radius * 0.35), (tip, 0.01)], 3, 1.5);
        }
    }
}
