//! What all trees have: a trunk, roots and dead branches, in metres.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::GOLDEN_ANGLE;
use crate::catalogue::mesh::{Part, Vertex};
use crate::foundation::dice::{Dice, patches};
use crate::foundation::math::{lerp, smoothstep};

/// The fractions of its length at which a trunk has rings. They are closest where a walker sees it.
const RINGS: [f32; 20] = [
    -0.03, 0.01, 0.022, 0.034, 0.046, 0.058, 0.07, 0.082, 0.094, 0.106, 0.12, 0.14, 0.165, 0.2, 0.26, 0.37, 0.5, 0.62,
    0.75, 1.0,
];
/// How far a trunk strays from round, in its radii.
const GNARLS: f32 = 0.2;

pub(super) fn outward(angle: f32) -> Vec3 {
    Vec3::new(angle.cos(), 0.0, angle.sin())
}

/// A trunk along `axis`, which gives its middle at each fraction of its length.
pub(super) fn trunk(wood: &mut Part, dice: &mut Dice, axis: impl Fn(f32) -> Vec3, radius: f32, brightness: f32) {
    let girth = |t: f32| radius * (1.0 - 0.9 * t) * (1.0 + 0.6 * (-t.max(0.0) * 45.0).exp());
    let first = wood.vertices.len();
    wood.limb(&RINGS.map(|t| (axis(t), girth(t))), 14, brightness);
    gnarl(&mut wood.vertices[first..], dice.0, radius);
    // Trees are planted about this deep.
    roots(wood, dice, axis(0.018), radius, brightness);
    wood.vertices[first..].iter_mut().for_each(|vertex| vertex.color *= mossy(vertex, dice.0));
}

/// What tints bark near the ground, where moss climbs it.
fn mossy(Vertex { position, normal, .. }: &Vertex, seed: u32) -> Vec3 {
    const MOSS: Vec3 = Vec3::new(0.55, 1.0, 0.4);
    let patch = patches(seed, Vec2::new(2.0 * normal.x + normal.z, 1.5 * position.y));
    Vec3::ONE.lerp(MOSS, smoothstep(0.4, 1.0, patch + 0.5 * normal.y + 0.35 - 0.3 * position.y))
}

/// Swells and flutes a trunk, less toward its top.
fn gnarl(vertices: &mut [Vertex], seed: u32, radius: f32) {
    const STEP: f32 = 0.1;
    let swell = |out: Vec3, y: f32| {
        let lumps = patches(seed, Vec2::new(1.3 * out.x, 1.9 * y));
        let flutes = patches(!seed, Vec2::new(2.6 * out.z + 1.7 * out.x, 0.6 * y));
        GNARLS * (lumps + flutes - 1.0) / (1.0 + 0.1 * y.abs())
    };
    for vertex in vertices {
        let (out, y) = (vertex.normal, vertex.position.y);
        let (around, here) = (out.cross(Vec3::Y), swell(out, y));
        let rise = |way: Vec3| way * (swell(out + STEP * way, y + STEP * way.y * radius) - here) / STEP;
        vertex.position += out * here * radius;
        vertex.normal = (out - rise(around) - rise(Vec3::Y)).normalize();
    }
}

/// Buttresses that run from a trunk down into the ground, steeply enough to meet it on the downhill side too.
pub(super) fn roots(wood: &mut Part, dice: &mut Dice, foot: Vec3, radius: f32, brightness: f32) {
    for root in 0..5 {
        let out = outward(root as f32 * GOLDEN_ANGLE + dice.between(-0.3, 0.3)) * dice.between(0.8, 1.25);
        let points = [(0.35, 1.9, 0.5), (1.0, 0.3, 0.46), (1.75, -0.9, 0.36), (2.7, -3.4, 0.2)]
            .map(|(run, rise, girth)| (foot + (out * run + Vec3::Y * rise) * radius, girth * radius));
        wood.limb(&points, 7, brightness);
    }
}

/// One branch below the crown, where the lowest have broken off shortest. `bare` runs up that part of the trunk,
/// `trunk` is its radius, and `living` is the length of a living branch.
pub(super) fn dead_branch(wood: &mut Part, dice: &mut Dice, bare: impl Fn(f32) -> Vec3, trunk: f32, living: f32) {
    let (t, out) = (dice.between(0.0, 1.0), outward(dice.between(0.0, TAU)));
    let root = bare(t * t.sqrt());
    let length = trunk + living * (0.15 + 0.5 * t.min(1.3 - t)) * dice.between(0.2, 1.3);
    let elbow = root + (out * 0.55 - Vec3::Y * dice.between(0.0, 0.2)) * length;
    let tip = elbow + (out * 0.45 + dice.direction() * 0.15 - Vec3::Y * 0.12) * length;
    let girth = 0.008 + 0.009 * length;
    let curve = |t: f32| (root.lerp(elbow, t).lerp(elbow.lerp(tip, t), t), lerp(girth, 0.002, t));
    wood.limb(&[0.0, 0.2, 0.4, 0.6, 0.8, 1.0].map(curve), 4, 0.85);
    for _ in 0..3 {
        let (start, spread) = (curve(dice.between(0.35, 0.85)).0, dice.direction() + out - Vec3::Y * 0.5);
        wood.limb(&[(start, 0.005), (start + spread * length * 0.16, 0.002)], 3, 1.1);
    }
}
