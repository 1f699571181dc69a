//! Palms, tree ferns and rosettes: a head of arching fronds on a bare stem. In metres.

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::GOLDEN_ANGLE;
use super::plant::{Plant, card_vertex};
use super::wood::outward;
use crate::foundation::dice::Dice;
use crate::foundation::math::lerp;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(in crate::catalogue) struct Palm {
    /// Of the stem.
    height: f32,
    trunk_radius: f32,
    /// The most that its head stands aside from its foot.
    lean: f32,
    fronds: usize,
    frond_length: f32,
    /// Radians above level at which the oldest frond leaves the stem, and the youngest.
    spread: [f32; 2],
    /// Radians that a frond bends down along its length.
    arch: f32,
    /// The slope at which its leaflets hang.
    hang: f32,
}

impl Palm {
    pub(super) fn grow(&self, plant: &mut Plant, dice: &mut Dice) {
        let lean = outward(dice.between(0.0, 6.3)) * self.lean * dice.between(0.4, 1.0);
        // It leans from the foot, and turns back up toward the light.
        let axis = |t: f32| Vec3::Y * self.height * t + lean * t * (2.0 - t);
        let (joints, sides) = (14, 10);
        let joint = |joint: usize| {
            let t = lerp(-0.04, 1.0, (joint as f32 / joints as f32).powf(1.4));
            (axis(t), self.trunk_radius * (1.0 - 0.3 * t + 0.7 * (-14.0 * t.max(0.0)).exp()))
        };
        plant.wood.limb(&(0..=joints).map(joint).collect::<Vec<_>>(), sides, 1.2);
        for frond in 0..self.fronds {
            let youth = (frond as f32 + 0.5) / self.fronds as f32;
            let out = outward(frond as f32 * GOLDEN_ANGLE + dice.between(-0.25, 0.25));
            let rise = lerp(self.spread[0], self.spread[1], youth) + dice.between(-0.12, 0.12);
            self.frond(plant, dice, axis(1.0), out, rise, lerp(0.7, 1.2, youth));
        }
    }

    fn frond(&self, plant: &mut Plant, dice: &mut Dice, mut spine: Vec3, out: Vec3, rise: f32, shade: f32) {
        let (rows, mut vertices) = (9, Vec::new());
        let (length, twist) = (self.frond_length * dice.between(0.8, 1.1), dice.between(-0.6, 0.6));
        let heading = |t: f32| Vec2::from_angle(rise - self.arch * t * t);
        let ahead = |t: f32| out * heading(t).x + Vec3::Y * heading(t).y;
        for row in 0..=rows {
            let t = row as f32 / rows as f32;
            let (level, up) = (out.cross(Vec3::Y), out.cross(Vec3::Y).cross(ahead(t)));
            for side in [-1.0f32, 0.0, 1.0] {
                let across = (level * side + up * (twist * t * side - self.hang * side.abs())).normalize_or_zero();
                let normal = up + Vec3::Y * 0.5 + out * 0.5 + level * side * 0.6;
                let uv = Vec2::new(0.995 * t, 0.5 + 0.495 * side);
                vertices.push(card_vertex(spine + across * 0.2 * length, normal, uv, [shade * lerp(0.8, 1.1, t), t]));
            }
            spine += ahead(t + 0.5 / rows as f32) * length / rows as f32;
        }
        plant.cards.add_rows(3, vertices);
    }
}
