//! Boulders, and the post that stands for any other kind of object.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::{Card, Dice, Mesh};

/// A ball with random slices cut off, sitting a third deep in the ground.
pub(super) fn boulder(mesh: &mut Mesh, dice: &mut Dice) {
    let cuts: Vec<_> = (0..18).map(|_| (dice.direction(), dice.between(0.55, 0.9))).collect();
    let stretch = Vec3::new(1.0, 0.9, dice.between(0.7, 1.0));
    let (rings, sides) = if mesh.is_full() { (12, 22) } else { (5, 9) };
    for (ring, side) in (0..=rings).flat_map(|ring| (0..=sides).map(move |side| (ring, side))) {
        let (down, round) = (ring as f32 / rings as f32 * PI * 0.8, side as f32 / sides as f32 * TAU);
        let out = Vec3::new(down.sin() * round.cos(), down.cos(), down.sin() * round.sin());
        let reach = |&(normal, depth): &(Vec3, f32)| (depth / normal.dot(out).max(1e-3), normal);
        let (radius, face) = cuts.iter().map(reach).fold((1.0, out), |a, b| if b.0 < a.0 { b } else { a });
        let position = out * radius * stretch + Vec3::Y * 0.25;
        mesh.vertex(Card::Solid, position, face + out * 0.35, Vec2::X, [0.38 + 0.16 * position.y.max(0.0).sqrt(), 0.0]);
    }
    mesh.join_rows(0, sides + 1);
}

pub(super) fn post(mesh: &mut Mesh) {
    mesh.block(Vec3::Y * 1.0, [Vec3::X * 0.1, Vec3::Y * 1.2, Vec3::Z * 0.1], 0.35);
    mesh.block(Vec3::Y * 2.15, [Vec3::X * 0.5, Vec3::Y * 0.35, Vec3::Z * 0.12], 0.6);
}
