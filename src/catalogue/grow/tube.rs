//! Wraps a line of rings in bark.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::bark::Bark;
use crate::catalogue::mesh::{Part, Vertex};

#[derive(Clone, Copy)]
pub(super) struct Ring {
    pub at: Vec3,
    pub radius: f32,
    pub color: Vec3,
}

pub(super) struct Tube<'a> {
    pub rings: &'a [Ring],
    pub sides: usize,
    /// Given a ring and a way out from it: where the surface is, from the ring's middle, and what tints it there.
    pub surface: &'a dyn Fn(&Ring, Vec3) -> (Vec3, Vec3),
}

impl<'a> Tube<'a> {
    pub fn round(rings: &'a [Ring]) -> Self {
        let sides = (26.0 * rings[0].radius.sqrt()).clamp(3.0, 14.0) as usize;
        Self { rings, sides, surface: &|ring, out| (out * ring.radius, Vec3::ONE) }
    }

    pub fn add_to(&self, part: &mut Part, bark: &Bark) {
        let (rings, sides, mut points) = (self.rings, self.sides, Vec::new());
        let neighbours = |ring: usize| [ring.saturating_sub(1), (ring + 1).min(rings.len() - 1)];
        // Each ring is turned as little as it can be from the last.
        let mut across = (rings[1].at - rings[0].at).normalize().any_orthonormal_vector();
        for (number, ring) in rings.iter().enumerate() {
            let [before, after] = neighbours(number).map(|ring| rings[ring].at);
            let ahead = (after - before).normalize();
            across = across.reject_from_normalized(ahead).normalize();
            let turns = (0..sides).map(|side| Vec2::from_angle(TAU * side as f32 / sides as f32));
            let surface = turns.map(|turn| (self.surface)(ring, across * turn.x + ahead.cross(across) * turn.y));
            points.extend(surface.map(|(offset, tint)| (ring.at + offset, tint * ring.color * bark.tint())));
        }
        let girth = TAU * rings[rings.len() / 4].radius / bark.metres;
        let (repeats, mut along) = (if girth > 0.7 { girth.round() } else { girth }, 0.0);
        let at = |ring: usize, side: usize| points[ring * sides + side % sides];
        let mut vertices = Vec::with_capacity(points.len() + rings.len());
        for ring in 0..rings.len() {
            let [before, after] = neighbours(ring);
            along += rings[ring].at.distance(rings[before].at) / bark.metres;
            vertices.extend((0..=sides).map(|side| {
                let round = at(ring, side + 1).0 - at(ring, side + sides - 1).0;
                let ((position, color), normal) = (at(ring, side), round.cross(at(after, side).0 - at(before, side).0));
                let uv = Vec2::new(repeats * side as f32 / sides as f32, along);
                Vertex { uv, color, ..Vertex::new(position, normal) }
            }));
        }
        part.add_rows(sides as u32 + 1, vertices);
    }
}
