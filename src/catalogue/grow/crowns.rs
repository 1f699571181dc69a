//! Grows pines, broad-leaved trees and bushes, in metres.

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::GOLDEN_ANGLE;
use super::cards::Card;
use super::plant::{Plant, card_vertex};
use super::wood::{dead_branch, outward, trunk};
use crate::foundation::dice::Dice;
use crate::foundation::math::lerp;

/// A plant whose foliage is lobes at the ends of branches, within an egg-shaped crown.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(in crate::catalogue) struct Crowned {
    pub(super) foliage: Card,
    height: f32,
    trunk_radius: f32,
    bark_brightness: f32,
    crown_radius: f32,
    /// The fraction of the height at which the crown starts.
    crown_base: f32,
    branches: usize,
    clumps_per_branch: usize,
    /// Of the lobe of clumps at the end of a branch.
    lobe_radius: f32,
    clump_radius: f32,
    /// How far below its tip a branch leaves the trunk, as a fraction of its length.
    upsweep: f32,
    /// Below 1, lobes are flattened into layers.
    lobe_depth: f32,
    /// Bare branches below the crown.
    #[serde(default)]
    dead_branches: usize,
}

impl Crowned {
    pub(super) fn grow(&self, plant: &mut Plant, dice: &mut Dice) {
        let (sweep, twist) = (dice.direction().with_y(0.0) * self.height * 0.025, dice.between(3.0, 6.0));
        let axis = |t: f32| Vec3::Y * self.height * 0.93 * t + sweep * (t * twist).sin() * t;
        trunk(&mut plant.wood, dice, axis, self.trunk_radius, self.bark_brightness);
        let bottom = self.crown_base * dice.between(0.85, 1.2);
        let heart = axis(lerp(bottom, 1.0, 0.4));
        for branch in 0..self.branches {
            let t = (branch as f32 + 0.7) / self.branches as f32;
            let reach = self.crown_radius
                * (4.0 * t.powf(0.8) * (1.0 - t.powf(0.8))).max(0.03).sqrt()
                * dice.between(0.5, 1.12);
            let level = lerp(bottom, 1.02, t);
            let root = axis((level - reach * self.upsweep / self.height).max(bottom * 0.8));
            let tip = axis(level) + outward(branch as f32 * GOLDEN_ANGLE + dice.between(-0.5, 0.5)) * reach;
            let elbow = root.lerp(tip, 0.5) + (dice.direction() * 0.1 - Vec3::Y * 0.1) * reach;
            let girth = self.trunk_radius * 0.36 * (1.1 - t);
            plant.wood.limb(&[(root, girth), (elbow, girth * 0.7), (tip, girth * 0.2)], 6, self.bark_brightness * 0.8);
            let (shade, size) = (dice.between(0.85, 1.15), self.lobe_radius * dice.between(0.75, 1.2));
            let crown = Vec3::new(self.crown_radius, self.height * (1.0 - bottom) * 0.55, self.crown_radius);
            for _ in 0..self.clumps_per_branch {
                let middle = tip.lerp(elbow, dice.between(0.0, 1.0).powi(3));
                let lobe = Lobe { heart, crown, middle, half: Vec3::new(1.0, self.lobe_depth, 1.0) * size, shade };
                let centre = middle + dice.direction() * lobe.half * dice.between(0.5, 1.0);
                let radius = self.clump_radius * dice.between(0.75, 1.2);
                self.clump(plant, &mut Dice(dice.0 ^ branch as u32), &lobe, centre, radius);
            }
        }
        for _ in 0..self.dead_branches {
            dead_branch(&mut plant.wood, dice, |t| axis(lerp(0.1, bottom, t)), self.trunk_radius, self.crown_radius);
        }
    }

    /// A twig, with cards scattered round it.
    fn clump(&self, plant: &mut Plant, dice: &mut Dice, lobe: &Lobe, centre: Vec3, radius: f32) {
        const CARDS: usize = 11;
        let outward = (centre - lobe.heart).normalize() * 0.6;
        let twig = [(lobe.middle, self.trunk_radius * 0.06), (centre, self.trunk_radius * 0.02)];
        plant.wood.limb(&twig, 3, self.bark_brightness * 0.5);
        for _ in 0..CARDS {
            let (x, y) = (dice.direction() + outward + Vec3::Y * 0.5).normalize().any_orthonormal_pair();
            let offset = dice.direction() * dice.between(0.25, 0.8) * radius;
            self.card(plant, lobe, centre + offset, [x, y].map(|axis| axis * radius * 0.52));
        }
    }

    fn card(&self, plant: &mut Plant, lobe: &Lobe, centre: Vec3, [u_axis, v_axis]: [Vec3; 2]) {
        let corner = |(u, v): (f32, f32)| {
            let position = centre + (u_axis * u + v_axis * v) * Vec3::new(1.0, self.lobe_depth.sqrt(), 1.0);
            let (in_crown, in_lobe) = ((position - lobe.heart) / lobe.crown, (position - lobe.middle) / lobe.half);
            let normal = in_crown.normalize() * 0.7 + in_lobe.normalize() + Vec3::Y * 0.35;
            // Little light reaches the heart of a crown, or the underside of a lobe.
            let depth = lerp(0.4, 1.05, in_crown.length().min(1.1));
            let brightness = lobe.shade * depth * (1.0 + 0.1 * in_crown.y + 0.3 * in_lobe.y.clamp(-1.3, 1.0));
            card_vertex(position, normal, Vec2::new(u, v) * 0.5 + 0.5, [brightness, 0.8])
        };
        plant.cards.add_rows(2, [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(corner));
    }
}

/// The ellipsoids of a crown and of one lobe of it, which shade its leaves.
struct Lobe {
    heart: Vec3,
    crown: Vec3,
    middle: Vec3,
    half: Vec3,
    shade: f32,
}
