//! Grows spruces and larches, in metres.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Deserialize;

use super::GOLDEN_ANGLE;
use super::plant::{Plant, card_vertex};
use super::wood::{dead_branch, outward, trunk};
use crate::foundation::dice::{Dice, patches};
use crate::foundation::math::{lerp, smoothstep};

/// The metres that a card of needles is long, at their true size.
const SPRIG_LENGTH: f32 = 0.95;

/// A spire of boughs on one trunk. Each individual draws its own value from each range.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(in crate::catalogue) struct Conifer {
    height: f32,
    trunk_radius: f32,
    boughs: usize,
    /// Of the longest bough.
    bough_length: f32,
    /// The fraction of the height at which the boughs start.
    crown_base: [f32; 2],
    /// At 1 the outline is a cone, and below that it bulges.
    taper: [f32; 2],
    /// The downward slope of the lowest boughs.
    droop: [f32; 2],
    /// Bare branches below the crown.
    #[serde(default)]
    dead_branches: usize,
    /// How far the trunk strays from straight.
    #[serde(default)]
    crook: f32,
    /// The share of their length that boughs lack in the gaps of the crown.
    #[serde(default)]
    raggedness: f32,
    /// The share of the sprigs that hang from their bough.
    #[serde(default)]
    curtains: f32,
}

/// A roof of needles, whose ridge sags and lifts at the tip, and whose sides hang.
struct Bough {
    root: Vec3,
    out: Vec3,
    length: f32,
    rise: f32,
    hang: f32,
    curtains: f32,
    shade: f32,
}

impl Bough {
    /// `u` runs from the trunk to the tip, and `v` from -1 to 1 across.
    fn at(&self, u: f32, v: f32) -> Vec3 {
        let ridge = self.root + (self.out * u + Vec3::Y * (self.rise * u + 0.3 * u * (u - 0.8))) * self.length;
        let side = (self.out.cross(Vec3::Y) * v - Vec3::Y * v.abs() * self.hang).normalize_or_zero();
        ridge + side * (0.36 * self.length + 0.15) * v.abs()
    }

    /// A branch, set with small cards that fill the same outline.
    fn grow(&self, plant: &mut Plant, dice: &mut Dice) {
        let girth = 0.006 + 0.008 * self.length;
        plant.wood.limb(&[0.0, 0.45, 0.85].map(|u| (self.at(u, 0.0), girth * (1.0 - u))), 3, 0.8);
        let count = 3 + (self.length * (2.5 + 1.3 * self.length)) as usize;
        for sprig in 0..count {
            let u = lerp(0.82, 0.18, (sprig as f32 / count as f32).powf(1.2));
            let side = if sprig == 0 { 0.0 } else { [-1.0, 1.0][sprig % 2] };
            let v = side * dice.between(0.0, 1.0).powi(2) * (1.0 - u).min(u);
            let (start, length) =
                (self.at(u, v), (0.45 * self.length + 0.1).min(SPRIG_LENGTH) * dice.between(0.8, 1.2));
            let spread = (self.at(u + 0.2, v + side * 0.5) - start).normalize() + dice.direction() * 0.3;
            let hangs = sprig > 2 && dice.between(0.0, 1.0) < self.curtains;
            let along = (spread - Vec3::Y * if hangs { 1.6 } else { 0.0 }).normalize();
            let across =
                along.cross(if hangs { spread.with_y(0.0) } else { Vec3::Y } + dice.direction() * 0.7).normalize();
            // What hangs is in the bough's shade, and the year's shoots at each tip are paler.
            let tone = dice.between(0.6, 1.15) * if hangs { 0.8 } else { 1.0 };
            let corner = |(x, y): (f32, f32)| {
                let position = start + (along * x + across * y * 0.42 - Vec3::Y * 0.12 * y.abs()) * length;
                let (u, v) = (u + 0.25 * x, v + side * 0.4 * x);
                let normal =
                    self.out * 0.85 + Vec3::Y * (0.3 + 0.35 * u - 0.25 * v.abs()) + self.out.cross(Vec3::Y) * v * 0.45;
                let brightness = tone * lerp(0.7, 1.55, x) * self.shade * lerp(0.55, 1.15, u);
                card_vertex(position, normal, Vec2::new(x.min(1.0), 0.5 + 0.5 * y), [brightness, u])
            };
            plant.cards.add_rows(2, [(0.45, -0.95), (0.0, 0.0), (1.05, 0.0), (0.45, 0.95)].map(corner));
        }
    }
}

impl Conifer {
    pub(super) fn grow(&self, plant: &mut Plant, dice: &mut Dice) {
        let (bow, seed) = (outward(dice.between(0.0, TAU)) * self.crook, dice.0);
        // A sapling that snow has pressed over turns upright again, and keeps the bend at its foot.
        let axis = |t: f32| Vec3::Y * self.height * t + bow * (1.0 - (-9.0 * t.max(0.0)).exp()) * (1.0 - 1.3 * t);
        trunk(&mut plant.wood, dice, |t| axis(0.98 * t), self.trunk_radius, 0.9);
        let [lowest, taper, droop] = [self.crown_base, self.taper, self.droop].map(|range| dice.within(range));
        for index in 0..self.boughs {
            let t = (index as f32 / self.boughs as f32).powf(0.9);
            let outline = (1.0 - t).powf(taper) * (0.6 + t * 4.0).min(1.0);
            let out = outward(index as f32 * GOLDEN_ANGLE + dice.between(-0.4, 0.4));
            let gap = smoothstep(0.48, 0.72, patches(seed, 0.7 * out.xz() + Vec2::new(7.0 * t, 3.0 * t)));
            let bough = Bough {
                root: axis(lerp(lowest, 0.985, t)),
                out,
                length: (outline * (1.0 - self.raggedness * gap) + 0.1) * self.bough_length * dice.between(0.65, 1.12),
                curtains: self.curtains * (1.0 - t * t),
                rise: lerp(-droop, 0.55, t * t) + dice.between(-0.12, 0.12),
                shade: dice.between(0.85, 1.15) * (0.85 + 0.25 * t),
                hang: dice.between(0.5, 1.0),
            };
            bough.grow(plant, &mut Dice(dice.0 ^ index as u32));
        }
        for _ in 0..self.dead_branches {
            dead_branch(&mut plant.wood, dice, |t| axis(lerp(0.07, lowest, t)), self.trunk_radius, self.bough_length);
        }
    }
}
