//! Loose stones: angular where they have lately fallen, and round where water has rolled them.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3};
use serde::Deserialize;

use super::GOLDEN_ANGLE;
use super::volume::Face;
use crate::catalogue::mesh::{Part, Substance, Vertex};
use crate::foundation::dice::{Dice, clouds, shards};
use crate::foundation::math::lerp;

/// Stones over a disc of radius 1, the largest in its middle, each partly buried.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(in crate::catalogue) struct Blocks {
    count: usize,
    /// Half the width of the largest stone, and of the smallest.
    size: [f32; 2],
    /// The range of a stone's height over its width.
    tallness: [f32; 2],
    /// Absent: they are freshly broken.
    worn: Option<Wear>,
    /// In radians: how far faces stray from square, and how far whole stones are tipped.
    skew: f32,
    tumble: f32,
    /// Corners and edges broken off each stone, and the range of what is left, as a share of their reach.
    chips: usize,
    chip_reach: [f32; 2],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wear {
    /// From about 4 for a river's cobble to 40 for a stone whose edges are only blunt.
    sharpness: i32,
    /// The depth of the flakes that have come off it, over its radius.
    #[serde(default)]
    flaking: f32,
    /// The rings of vertices on the largest.
    rings: f32,
}

impl Blocks {
    pub fn grow(&self, dice: &mut Dice) -> Part {
        let mut part = Part::new(Substance::Stone);
        for index in 0..self.count {
            let t = index as f32 / self.count as f32;
            let anchor = Vec2::from_angle(index as f32 * GOLDEN_ANGLE + dice.between(-0.6, 0.6)) * t.sqrt();
            let width = lerp(self.size[0], self.size[1], t.sqrt()) * dice.between(0.8, 1.2);
            let half = Vec3::new(dice.between(0.8, 1.4), dice.within(self.tallness), dice.between(0.6, 1.0)) * width;
            let tip = Quat::from_scaled_axis(dice.direction() * self.tumble * dice.between(0.3, 1.0));
            let (turn, faces, first) =
                (Quat::from_rotation_y(dice.between(0.0, TAU)) * tip, self.faces(dice), part.vertices.len());
            let tint = dice.between(0.72, 1.28) * (1.0 + dice.between(-0.08, 0.08) * Vec3::new(1.0, 0.0, -1.3));
            match &self.worn {
                Some(wear) => part.append(&wear.stone(&faces, half, width / self.size[0])),
                None => broken(&mut part, &faces, half),
            }
            for vertex in &mut part.vertices[first..] {
                vertex.position = Vec3::new(anchor.x, 0.25 * half.y, anchor.y) + turn * vertex.position;
                (vertex.normal, vertex.color) = (turn * vertex.normal, vertex.color * tint);
            }
        }
        part
    }

    /// A skewed cube from -1 to 1, with its deepest chips first.
    fn faces(&self, dice: &mut Dice) -> Vec<Face> {
        let axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let mut faces: Vec<_> = axes.map(|axis| ((axis + dice.direction() * self.skew).normalize(), 1.0)).collect();
        faces.extend((0..self.chips).map(|number| {
            let (normal, left) =
                (dice.direction(), lerp(self.chip_reach[0], self.chip_reach[1], number as f32 / self.chips as f32));
            (normal, normal.abs().element_sum() * left)
        }));
        faces
    }
}

impl Wear {
    /// The solid that some faces bound, stretched by `half`. `size` is its width over the largest stone's.
    fn stone(&self, faces: &[Face], half: Vec3, size: f32) -> Part {
        let (rings, seed) = ((self.rings * size.sqrt()) as u32, faces[0].0.x.to_bits());
        let sides = rings * 3 / 2;
        let vertex = |ring: u32, side: u32| {
            let round = Vec2::from_angle(TAU * side as f32 / sides as f32);
            let down = Vec2::from_angle(PI * ring as f32 / rings as f32);
            let out = Vec3::new(down.y * round.x, down.x, down.y * round.y);
            let nearness = |&(normal, reach): &Face| (normal.dot(out).max(0.0) / reach).powi(self.sharpness);
            let point = out * faces.iter().map(nearness).sum::<f32>().powf(-1.0 / self.sharpness as f32);
            let flaked = self.flaking * (shards(seed, 1.4 * point) + 0.45 * shards(!seed, 3.7 * point));
            Vertex::new(point * half * (0.96 + 0.08 * clouds(seed, 1.7 * point) + flaked), out)
        };
        let mut stone = Part::new(Substance::Stone);
        stone.add_rows(sides + 1, (0..=rings).flat_map(|ring| (0..=sides).map(move |side| vertex(ring, side))));
        // The seam and the poles are welded.
        let welded = |&index: &u32| match (index / (sides + 1), index % (sides + 1)) {
            (ring, side) if ring.is_multiple_of(rings) || side == sides => ring * (sides + 1),
            _ => index,
        };
        let mut stone = stone.with_indices(stone.indices.iter().map(welded).collect());
        stone.smooth_normals();
        stone
    }
}

/// The solid that some faces bound, with sharp edges, stretched by `half`.
fn broken(part: &mut Part, faces: &[Face], half: Vec3) {
    for (number, &(normal, _)) in faces.iter().enumerate() {
        let (outline, first) = (outline(faces, number), part.vertices.len() as u32);
        for &corner in &outline {
            let worn = (normal / half).normalize() + corner.normalize() * 0.3;
            part.add(Vertex { color: Vec3::splat(1.0 + 0.1 * corner.y), ..Vertex::new(corner * half, worn) });
        }
        part.indices.extend((2..outline.len() as u32).flat_map(|corner| [first, first + corner - 1, first + corner]));
    }
}

/// The corners of one face of the solid that some faces bound. Empty if the others cut it off.
fn outline(faces: &[Face], number: usize) -> Vec<Vec3> {
    let (normal, reach) = faces[number];
    let (u, v) = normal.any_orthonormal_pair();
    let mut corners = [u, v, -u, -v].map(|out| normal * reach + out * 8.0).to_vec();
    for (_, &(other, reach)) in faces.iter().enumerate().filter(|face| face.0 != number) {
        let mut kept = Vec::new();
        for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [past_a, past_b] = [a, b].map(|corner| corner.dot(other) - reach);
            kept.extend((past_a <= 0.0).then_some(a));
            kept.extend(((past_a <= 0.0) != (past_b <= 0.0)).then(|| a.lerp(b, past_a / (past_a - past_b))));
        }
        corners = kept;
    }
    corners
}
