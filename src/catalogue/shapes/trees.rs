//! Grows trees and bushes, in metres.

use glam::{Vec2, Vec3};
use serde::Deserialize;

use crate::catalogue::Card;
use crate::catalogue::dice::Dice;
use crate::catalogue::mesh::Mesh;
use crate::terrain::kernels::math::lerp;

/// Successive branches turn by the golden angle, so that none stands above another.
const GOLDEN_ANGLE: f32 = 2.4;

fn outward(angle: f32) -> Vec3 {
    Vec3::new(angle.cos(), 0.0, angle.sin())
}

/// A trunk along `axis`, which gives its middle at each fraction of its length.
fn trunk(mesh: &mut Mesh, axis: impl Fn(f32) -> Vec3, radius: f32, brightness: f32) {
    let (heights, sides): (&[f32], _) =
        if mesh.is_full() { (&[-0.03, 0.02, 0.06, 0.25, 0.5, 0.75, 1.0], 8) } else { (&[-0.03, 0.5, 1.0], 4) };
    let flare = |t: f32| if mesh.is_full() && t < 0.05 { 1.0 + (0.05 - t) * 8.0 } else { 1.0 };
    let points: Vec<_> = heights.iter().map(|&t| (axis(t), radius * (1.0 - 0.9 * t) * flare(t))).collect();
    mesh.limb(&points, sides, brightness);
}

/// A spire of boughs on a straight trunk. Each individual draws its own value from each range.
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
}

impl Conifer {
    pub fn grow(&self, mesh: &mut Mesh, dice: &mut Dice) {
        trunk(mesh, |t| Vec3::Y * self.height * t * 0.98, self.trunk_radius, 0.9);
        let [lowest, taper, droop] = [self.crown_base, self.taper, self.droop].map(|range| dice.within(range));
        for index in 0..self.boughs {
            let t = (index as f32 / self.boughs as f32).powf(0.9);
            let out = outward(index as f32 * GOLDEN_ANGLE + dice.between(-0.4, 0.4));
            let outline = (1.0 - t).powf(taper) * (0.72 + t * 4.0).min(1.0);
            let length = (self.bough_length * outline + 0.35) * dice.between(0.7, 1.1);
            let root = Vec3::Y * self.height * lerp(lowest, 0.985, t);
            let rise = lerp(-droop, 0.55, t * t) + dice.between(-0.12, 0.12);
            let (shade, hang) = (dice.between(0.85, 1.15) * (0.85 + 0.25 * t), dice.between(0.5, 1.0));
            // A roof-shaped card: the ridge sags and lifts at the tip, and the sides hang.
            let corner = |mesh: &mut Mesh, u: f32, v: f32| {
                let ridge = root + (out * u + Vec3::Y * (rise * u + 0.3 * u * (u - 0.8))) * length;
                let side = out.cross(Vec3::Y) * v;
                let position =
                    ridge + (side - Vec3::Y * v.abs() * hang).normalize_or_zero() * (0.36 * length + 0.15) * v.abs();
                let normal = out * 0.85 + Vec3::Y * (0.3 + 0.35 * u - 0.25 * v.abs()) + side * 0.45;
                mesh.vertex(
                    Some(Card::Bough),
                    position,
                    normal,
                    Vec2::new(u, 0.5 + 0.5 * v),
                    [shade * lerp(0.4, 1.2, u), u],
                )
            };
            let first = mesh.vertices.len() as u32;
            if mesh.is_full() {
                for (u, width) in [(0.0, 0.1), (0.55, 0.85), (1.0, 0.25)] {
                    for v in [-width, 0.0, width] {
                        corner(mesh, u, v);
                    }
                }
                mesh.join_rows(first, 3);
            } else {
                let [base, left, right, tip] =
                    [(0.0, 0.0), (0.58, -0.9), (0.58, 0.9), (1.0, 0.0)].map(|(u, v)| corner(mesh, u, v));
                mesh.indices.extend([base, left, tip, base, tip, right]);
            }
        }
    }
}

/// A plant whose foliage is lobes at the ends of branches, within an egg-shaped crown.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(in crate::catalogue) struct Crowned {
    foliage: Card,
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
}

impl Crowned {
    pub fn grow(&self, mesh: &mut Mesh, dice: &mut Dice) {
        let (sweep, twist) = (dice.direction().with_y(0.0) * self.height * 0.025, dice.between(3.0, 6.0));
        let axis = |t: f32| Vec3::Y * self.height * 0.93 * t + sweep * (t * twist).sin() * t;
        trunk(mesh, axis, self.trunk_radius, self.bark_brightness);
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
            if mesh.is_full() {
                let girth = self.trunk_radius * 0.36 * (1.1 - t);
                mesh.limb(&[(root, girth), (elbow, girth * 0.7), (tip, girth * 0.2)], 3, self.bark_brightness * 0.8);
            }
            let (shade, lobe) = (dice.between(0.85, 1.15), self.lobe_radius * dice.between(0.75, 1.2));
            let squash = Vec3::new(1.0, self.lobe_depth, 1.0);
            let crown = Vec3::new(self.crown_radius, self.height * (1.0 - bottom) * 0.55, self.crown_radius);
            for _ in 0..self.clumps_per_branch {
                let middle = tip.lerp(elbow, dice.between(0.0, 1.0).powi(3));
                let centre = middle + dice.direction() * squash * lobe * dice.between(0.5, 1.0);
                let radius = self.clump_radius * dice.between(0.75, 1.2);
                let facing = (dice.direction() + (centre - heart).normalize() * 0.6).normalize();
                let (x, y) = facing.any_orthonormal_pair();
                // The simple mesh has two of the three crossed cards.
                for (u_axis, v_axis) in
                    [(x, y), (y, facing), (facing, x)].into_iter().take(if mesh.is_full() { 3 } else { 2 })
                {
                    let first = mesh.vertices.len() as u32;
                    for (u, v) in [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)] {
                        let position = centre + (u_axis * u + v_axis * v) * squash.powf(0.5) * radius;
                        let (in_crown, in_lobe) = ((position - heart) / crown, (position - middle) / (squash * lobe));
                        let normal = in_crown.normalize() * 0.7 + in_lobe.normalize() + Vec3::Y * 0.35;
                        // Little light reaches the heart of a crown, or the underside of a lobe.
                        let brightness = shade
                            * lerp(0.3, 1.05, in_crown.length().min(1.1))
                            * (1.0 + 0.1 * in_crown.y + 0.38 * in_lobe.y.clamp(-1.3, 1.0));
                        mesh.vertex(
                            Some(self.foliage),
                            position,
                            normal,
                            Vec2::new(u, v) * 0.5 + 0.5,
                            [brightness, 0.8],
                        );
                    }
                    mesh.join_rows(first, 2);
                }
            }
        }
    }
}
