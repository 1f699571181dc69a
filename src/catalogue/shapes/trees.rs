//! Grows trees and bushes, in metres.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Deserialize;

use super::GOLDEN_ANGLE;
use crate::catalogue::Card;
use crate::catalogue::dice::{Dice, patches};
use crate::catalogue::mesh::{Detail, Mesh};
use crate::terrain::kernels::math::{lerp, smoothstep};

/// The metres that a card of needles is long, at their true size.
const SPRIG_LENGTH: f32 = 0.95;

pub(super) fn outward(angle: f32) -> Vec3 {
    Vec3::new(angle.cos(), 0.0, angle.sin())
}

/// A trunk along `axis`, which gives its middle at each fraction of its length.
fn trunk(mesh: &mut Mesh, dice: &mut Dice, axis: impl Fn(f32) -> Vec3, radius: f32, brightness: f32) {
    let (heights, sides): (&[f32], _) = match mesh.detail {
        Detail::Fine => (&[-0.03, 0.01, 0.025, 0.04, 0.07, 0.15, 0.25, 0.37, 0.5, 0.62, 0.75, 1.0], 14),
        Detail::Full => (&[-0.03, 0.025, 0.07, 0.25, 0.5, 0.75, 1.0], 7),
        Detail::Simple => (&[-0.03, 0.5, 1.0], 4),
    };
    let flare = if mesh.detail == Detail::Simple { 0.0 } else { 0.6 };
    let girth = |t: f32| radius * (1.0 - 0.9 * t) * (1.0 + flare * (-t.max(0.0) * 45.0).exp());
    mesh.limb(&heights.iter().map(|&t| (axis(t), girth(t))).collect::<Vec<_>>(), sides, brightness);
    // Trees are planted about this deep.
    roots(mesh, dice, axis(0.018), radius, brightness);
}

/// Buttresses that run from a trunk down into the ground, steeply enough to meet it on the downhill side too.
pub(super) fn roots(mesh: &mut Mesh, dice: &mut Dice, foot: Vec3, radius: f32, brightness: f32) {
    for root in 0..5 {
        let out = outward(root as f32 * GOLDEN_ANGLE + dice.between(-0.3, 0.3)) * dice.between(0.8, 1.25);
        let points = [(0.35, 1.9, 0.5), (1.0, 0.3, 0.55), (1.7, -1.1, 0.5), (2.7, -3.6, 0.3)]
            .map(|(run, rise, girth)| (foot + (out * run + Vec3::Y * rise) * radius, girth * radius));
        if mesh.detail != Detail::Simple {
            mesh.limb(&points, if mesh.detail == Detail::Fine { 7 } else { 3 }, brightness);
        }
    }
}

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

    fn vertex(&self, mesh: &mut Mesh, position: Vec3, [u, v]: [f32; 2], uv: Vec2) -> u32 {
        let normal = self.out * 0.85 + Vec3::Y * (0.3 + 0.35 * u - 0.25 * v.abs()) + self.out.cross(Vec3::Y) * v * 0.45;
        mesh.vertex(Some(Card::Bough), position, normal, uv, [self.shade * lerp(0.55, 1.15, u), u])
    }

    fn corner(&self, mesh: &mut Mesh, u: f32, v: f32) -> u32 {
        self.vertex(mesh, self.at(u, v), [u, v], Vec2::new(u, 0.5 + 0.5 * v))
    }

    fn grow(&self, mesh: &mut Mesh, dice: &mut Dice) {
        let first = mesh.vertices.len() as u32;
        match mesh.detail {
            Detail::Fine => self.sprigs(mesh, dice),
            Detail::Full => {
                for (u, width) in [(0.0, 0.1), (0.55, 0.85), (1.0, 0.25)] {
                    [-width, 0.0, width].into_iter().for_each(|v| _ = self.corner(mesh, u, v));
                }
                mesh.join_rows(first, 3);
            }
            Detail::Simple => {
                let [base, left, right, tip] =
                    [(0.0, 0.0), (0.58, -0.9), (0.58, 0.9), (1.0, 0.0)].map(|(u, v)| self.corner(mesh, u, v));
                mesh.indices.extend([base, left, tip, base, tip, right]);
            }
        }
    }

    /// A branch, set with small cards that fill the same outline.
    fn sprigs(&self, mesh: &mut Mesh, dice: &mut Dice) {
        let girth = 0.006 + 0.008 * self.length;
        mesh.limb(&[0.0, 0.45, 0.85].map(|u| (self.at(u, 0.0), girth * (1.0 - u))), 3, 0.8);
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
            let across = along.cross(if hangs { spread.with_y(0.0) } else { Vec3::Y } + dice.direction() * 0.7).normalize();
            let [base, left, right, tip] = [(0.0, 0.0), (0.45, -0.95), (0.45, 0.95), (1.05, 0.0f32)].map(|(x, y)| {
                let position = start + (along * x + across * y * 0.42 - Vec3::Y * 0.12 * y.abs()) * length;
                self.vertex(mesh, position, [u + 0.25 * x, v + side * 0.4 * x], Vec2::new(x.min(1.0), 0.5 + 0.5 * y))
            });
            mesh.indices.extend([base, left, tip, base, tip, right]);
        }
    }
}

impl Conifer {
    pub fn grow(&self, mesh: &mut Mesh, dice: &mut Dice) {
        let (bow, seed) = (outward(dice.between(0.0, TAU)) * self.crook, dice.0);
        // A sapling that snow has pressed over turns upright again, and keeps the bend at its foot.
        let axis = |t: f32| Vec3::Y * self.height * t + bow * (1.0 - (-9.0 * t.max(0.0)).exp()) * (1.0 - 1.3 * t);
        trunk(mesh, dice, |t| axis(0.98 * t), self.trunk_radius, 0.9);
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
            bough.grow(mesh, &mut Dice(dice.0 ^ index as u32));
        }
        let shown = if self.boughs == 0 { [1, 1, 2] } else { [1, 3, usize::MAX] }[mesh.detail as usize];
        for _ in 0..self.dead_branches / shown {
            self.dead_branch(mesh, dice, |t| axis(lerp(0.07, lowest, t)));
        }
    }

    /// `bare` runs up the trunk below the crown. The lowest have broken off shortest.
    fn dead_branch(&self, mesh: &mut Mesh, dice: &mut Dice, bare: impl Fn(f32) -> Vec3) {
        let (t, out) = (dice.between(0.0, 1.0), outward(dice.between(0.0, TAU)));
        let root = bare(t * t.sqrt());
        let length = self.trunk_radius + self.bough_length * (0.15 + 0.5 * t.min(1.3 - t)) * dice.between(0.2, 1.3);
        let elbow = root + (out * 0.55 - Vec3::Y * dice.between(0.0, 0.2)) * length;
        let tip = elbow + (out * 0.45 + dice.direction() * 0.15 - Vec3::Y * 0.12) * length;
        let (girth, (points, sides)) =
            (0.007 + 0.007 * length, if mesh.detail == Detail::Fine { (5, 4) } else { (2, 3) });
        let curve = |t: f32| (root.lerp(elbow, t).lerp(elbow.lerp(tip, t), t), lerp(girth, 0.002, t));
        mesh.limb(&(0..=points).map(|point| curve(point as f32 / points as f32)).collect::<Vec<_>>(), sides, 0.85);
        for _ in 0..3 {
            let (start, spread) = (curve(dice.between(0.35, 0.85)).0, dice.direction() + out - Vec3::Y * 0.5);
            if mesh.detail == Detail::Fine {
                mesh.limb(&[(start, 0.005), (start + spread * length * 0.16, 0.002)], 3, 1.1);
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
        trunk(mesh, dice, axis, self.trunk_radius, self.bark_brightness);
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
            if mesh.detail != Detail::Simple {
                let points = [(root, girth), (elbow, girth * 0.7), (tip, girth * 0.2)];
                mesh.limb(&points, if mesh.detail == Detail::Fine { 6 } else { 3 }, self.bark_brightness * 0.8);
            }
            let (shade, size) = (dice.between(0.85, 1.15), self.lobe_radius * dice.between(0.75, 1.2));
            let crown = Vec3::new(self.crown_radius, self.height * (1.0 - bottom) * 0.55, self.crown_radius);
            for _ in 0..self.clumps_per_branch {
                let middle = tip.lerp(elbow, dice.between(0.0, 1.0).powi(3));
                let lobe = Lobe { heart, crown, middle, half: Vec3::new(1.0, self.lobe_depth, 1.0) * size, shade };
                let centre = middle + dice.direction() * lobe.half * dice.between(0.5, 1.0);
                let radius = self.clump_radius * dice.between(0.75, 1.2);
                self.clump(mesh, &mut Dice(dice.0 ^ branch as u32), &lobe, centre, radius);
            }
        }
    }

    /// Two or three crossed cards; or a twig, with smaller ones scattered round it.
    fn clump(&self, mesh: &mut Mesh, dice: &mut Dice, lobe: &Lobe, centre: Vec3, radius: f32) {
        const FINE_CARDS: usize = 11;
        let outward = (centre - lobe.heart).normalize() * 0.6;
        if mesh.detail == Detail::Fine {
            mesh.limb(
                &[(lobe.middle, self.trunk_radius * 0.06), (centre, self.trunk_radius * 0.02)],
                3,
                self.bark_brightness * 0.5,
            );
            for _ in 0..FINE_CARDS {
                let (x, y) = (dice.direction() + outward + Vec3::Y * 0.5).normalize().any_orthonormal_pair();
                let offset = dice.direction() * dice.between(0.25, 0.8) * radius;
                self.card(mesh, lobe, centre + offset, [x, y].map(|axis| axis * radius * 0.52));
            }
            return;
        }
        let facing = (dice.direction() + outward).normalize();
        let (x, y) = facing.any_orthonormal_pair();
        for axes in [[x, y], [y, facing], [facing, x]].into_iter().take(if mesh.detail == Detail::Full { 3 } else { 2 })
        {
            self.card(mesh, lobe, centre, axes.map(|axis| axis * radius));
        }
    }

    fn card(&self, mesh: &mut Mesh, lobe: &Lobe, centre: Vec3, [u_axis, v_axis]: [Vec3; 2]) {
        let first = mesh.vertices.len() as u32;
        for (u, v) in [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)] {
            let position = centre + (u_axis * u + v_axis * v) * Vec3::new(1.0, self.lobe_depth.sqrt(), 1.0);
            let (in_crown, in_lobe) = ((position - lobe.heart) / lobe.crown, (position - lobe.middle) / lobe.half);
            let normal = in_crown.normalize() * 0.7 + in_lobe.normalize() + Vec3::Y * 0.35;
            // Little light reaches the heart of a crown, or the underside of a lobe.
            let depth = lerp(0.4, 1.05, in_crown.length().min(1.1));
            let brightness = lobe.shade * depth * (1.0 + 0.1 * in_crown.y + 0.3 * in_lobe.y.clamp(-1.3, 1.0));
            mesh.vertex(Some(self.foliage), position, normal, Vec2::new(u, v) * 0.5 + 0.5, [brightness, 0.8]);
        }
        mesh.join_rows(first, 2);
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
