//! Grows trees and bushes, in metres.

use glam::{Vec2, Vec3};

use super::{Card, Dice, Mesh};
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

pub(super) fn spruce(mesh: &mut Mesh, dice: &mut Dice) {
    const HEIGHT: f32 = 22.0;
    const BOUGHS: usize = 150;
    trunk(mesh, |t| Vec3::Y * HEIGHT * t * 0.98, 0.27, 0.9);
    let (lowest, taper, droop) = (dice.between(0.12, 0.24), dice.between(0.72, 0.98), dice.between(0.3, 0.6));
    for index in 0..BOUGHS {
        let t = (index as f32 / BOUGHS as f32).powf(0.9);
        let out = outward(index as f32 * GOLDEN_ANGLE + dice.between(-0.4, 0.4));
        let length = (3.6 * (1.0 - t).powf(taper) * (0.72 + t * 4.0).min(1.0) + 0.35) * dice.between(0.7, 1.1);
        let (root, rise) =
            (Vec3::Y * HEIGHT * lerp(lowest, 0.985, t), lerp(-droop, 0.55, t * t) + dice.between(-0.12, 0.12));
        let (shade, hang) = (dice.between(0.85, 1.15) * (0.85 + 0.25 * t), dice.between(0.5, 1.0));
        // A roof-shaped card: the ridge sags and lifts at the tip, and the sides hang.
        let corner = |mesh: &mut Mesh, u: f32, v: f32| {
            let ridge = root + (out * u + Vec3::Y * (rise * u + 0.3 * u * (u - 0.8))) * length;
            let side = out.cross(Vec3::Y) * v;
            let position =
                ridge + (side - Vec3::Y * v.abs() * hang).normalize_or_zero() * (0.36 * length + 0.15) * v.abs();
            let normal = out * 0.85 + Vec3::Y * (0.3 + 0.35 * u - 0.25 * v.abs()) + side * 0.45;
            mesh.vertex(Card::Bough, position, normal, Vec2::new(u, 0.5 + 0.5 * v), [shade * lerp(0.4, 1.2, u), u])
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

/// A plant whose foliage is lobes at the ends of branches, within an egg-shaped crown.
pub(super) struct Habit {
    card: Card,
    height: f32,
    trunk_radius: f32,
    bark_brightness: f32,
    /// The crown's radius, and the fraction of the height where it starts.
    crown: [f32; 2],
    branches: usize,
    clumps_per_branch: usize,
    /// Of the lobe of clumps at the end of a branch, and of one clump.
    radii: [f32; 2],
    /// How far below its tip a branch leaves the trunk, as a fraction of its length.
    upsweep: f32,
    /// Below 1, lobes are flattened into layers.
    lobe_depth: f32,
}

pub(super) const PINE: Habit = Habit {
    card: Card::Tuft,
    height: 21.0,
    trunk_radius: 0.27,
    bark_brightness: 1.5,
    crown: [3.0, 0.46],
    branches: 17,
    clumps_per_branch: 6,
    radii: [1.0, 0.95],
    upsweep: 0.3,
    lobe_depth: 0.5,
};
pub(super) const BROADLEAF: Habit = Habit {
    card: Card::Leaves,
    height: 17.0,
    trunk_radius: 0.26,
    bark_brightness: 1.7,
    crown: [4.3, 0.3],
    branches: 19,
    clumps_per_branch: 9,
    radii: [1.45, 0.95],
    upsweep: 0.9,
    lobe_depth: 0.62,
};
pub(super) const BUSH: Habit = Habit {
    card: Card::Leaves,
    height: 1.2,
    trunk_radius: 0.02,
    bark_brightness: 1.0,
    crown: [0.7, 0.05],
    branches: 9,
    clumps_per_branch: 3,
    radii: [0.22, 0.4],
    upsweep: 1.2,
    lobe_depth: 0.9,
};

pub(super) fn crowned(mesh: &mut Mesh, dice: &mut Dice, habit: &Habit) {
    let (sweep, twist) = (dice.direction().with_y(0.0) * habit.height * 0.025, dice.between(3.0, 6.0));
    let axis = |t: f32| Vec3::Y * habit.height * 0.93 * t + sweep * (t * twist).sin() * t;
    trunk(mesh, axis, habit.trunk_radius, habit.bark_brightness);
    let bottom = habit.crown[1] * dice.between(0.85, 1.2);
    let heart = axis(lerp(bottom, 1.0, 0.4));
    for branch in 0..habit.branches {
        let t = (branch as f32 + 0.7) / habit.branches as f32;
        let reach =
            habit.crown[0] * (4.0 * t.powf(0.8) * (1.0 - t.powf(0.8))).max(0.03).sqrt() * dice.between(0.5, 1.12);
        let level = lerp(bottom, 1.02, t);
        let root = axis((level - reach * habit.upsweep / habit.height).max(bottom * 0.8));
        let tip = axis(level) + outward(branch as f32 * GOLDEN_ANGLE + dice.between(-0.5, 0.5)) * reach;
        let elbow = root.lerp(tip, 0.5) + (dice.direction() * 0.1 - Vec3::Y * 0.1) * reach;
        if mesh.is_full() {
            let girth = habit.trunk_radius * 0.36 * (1.1 - t);
            mesh.limb(&[(root, girth), (elbow, girth * 0.7), (tip, girth * 0.2)], 3, habit.bark_brightness * 0.8);
        }
        let (shade, lobe) = (dice.between(0.85, 1.15), habit.radii[0] * dice.between(0.75, 1.2));
        let squash = Vec3::new(1.0, habit.lobe_depth, 1.0);
        let crown = Vec3::new(habit.crown[0], habit.height * (1.0 - bottom) * 0.55, habit.crown[0]);
        for _ in 0..habit.clumps_per_branch {
            let middle = tip.lerp(elbow, dice.between(0.0, 1.0).powi(3));
            let centre = middle + dice.direction() * squash * lobe * dice.between(0.5, 1.0);
            let radius = habit.radii[1] * dice.between(0.75, 1.2);
            let facing = (dice.direction() + (centre - heart).normalize() * 0.6).normalize();
            let (x, y) = facing.any_orthonormal_pair();
            // The simple mesh has two of the three crossed cards.
            for (u_axis, v_axis) in [(x, y), (y, facing), (facing, x)].into_iter().take(3 - mesh.detail) {
                let first = mesh.vertices.len() as u32;
                for (u, v) in [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)] {
                    let position = centre + (u_axis * u + v_axis * v) * squash.powf(0.5) * radius;
                    let (in_crown, in_lobe) = ((position - heart) / crown, (position - middle) / (squash * lobe));
                    let normal = in_crown.normalize() * 0.7 + in_lobe.normalize() + Vec3::Y * 0.35;
                    // Little light reaches the heart of a crown, or the underside of a lobe.
                    let brightness = shade
                        * lerp(0.3, 1.05, in_crown.length().min(1.1))
                        * (1.0 + 0.1 * in_crown.y + 0.38 * in_lobe.y.clamp(-1.3, 1.0));
                    mesh.vertex(habit.card, position, normal, Vec2::new(u, v) * 0.5 + 0.5, [brightness, 0.8]);
                }
                mesh.join_rows(first, 2);
            }
        }
    }
}
