//! Boulders.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use serde::Deserialize;

use crate::catalogue::dice::Dice;
use crate::catalogue::mesh::Mesh;

/// A ball with random slices cut off, sitting a third deep in the ground.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(in crate::catalogue) struct Boulder {
    cuts: usize,
    /// The range of the cuts' distances from the ball's middle, in radii. Nearer cuts make it more angular.
    cut_distance: [f32; 2],
    /// The range of its width over its length.
    narrowness: [f32; 2],
}

impl Boulder {
    pub fn grow(&self, mesh: &mut Mesh, dice: &mut Dice) {
        let cuts: Vec<_> = (0..self.cuts).map(|_| (dice.direction(), dice.within(self.cut_distance))).collect();
        let stretch = Vec3::new(1.0, 0.9, dice.within(self.narrowness));
        let (rings, sides) = [(26, 48), (12, 22), (5, 9)][mesh.detail as usize];
        for (ring, side) in (0..=rings).flat_map(|ring| (0..=sides).map(move |side| (ring, side))) {
            let (down, round) = (ring as f32 / rings as f32 * PI * 0.8, side as f32 / sides as f32 * TAU);
            let out = Vec3::new(down.sin() * round.cos(), down.cos(), down.sin() * round.sin());
            let reach = |&(normal, depth): &(Vec3, f32)| (depth / normal.dot(out).max(1e-3), normal);
            let (radius, face) = cuts.iter().map(reach).fold((1.0, out), |a, b| if b.0 < a.0 { b } else { a });
            let position = out * radius * stretch + Vec3::Y * 0.25;
            mesh.vertex(None, position, face + out * 0.35, Vec2::ZERO, [0.38 + 0.16 * position.y.max(0.0).sqrt(), 0.0]);
        }
        mesh.join_rows(0, sides + 1);
    }
}
