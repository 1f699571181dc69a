//! Broken rock: boulders, outcrops, ledges and heaps of angular blocks.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};
use serde::Deserialize;

use super::GOLDEN_ANGLE;
use super::weathering::{Face, Weathered};
use crate::catalogue::mesh::{Part, Substance, Vertex};
use crate::foundation::dice::Dice;
use crate::foundation::math::lerp;

/// Blocks over a disc of radius 1, the largest in its middle, each half buried.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(in crate::catalogue) struct Blocks {
    count: usize,
    /// Half the width of the largest block, and of the smallest.
    size: [f32; 2],
    /// The range of a block's height over its width.
    tallness: [f32; 2],
    /// How deeply weather has worn them, and the most beds that it brings out in one. Absent: they are freshly broken.
    weathering: Option<f32>,
    #[serde(default)]
    beds: f32,
    /// In radians: how far faces stray from square, and how far whole blocks are turned.
    skew: f32,
    tumble: f32,
    /// Corners and edges broken off each block, and the range of what is left, as a share of their reach.
    chips: usize,
    chip_reach: [f32; 2],
    /// The slope that they are bedded in, which falls toward z.
    #[serde(default)]
    fall: f32,
}

impl Blocks {
    pub fn grow(&self, dice: &mut Dice) -> Part {
        let mut part = Part::new(Substance::Stone);
        for index in 0..self.count {
            let t = index as f32 / self.count as f32;
            let anchor = Vec2::from_angle(index as f32 * GOLDEN_ANGLE + dice.between(-0.6, 0.6)) * t.sqrt();
            let width = lerp(self.size[0], self.size[1], t.sqrt()) * dice.between(0.8, 1.2);
            let half = Vec3::new(dice.between(0.8, 1.4), dice.within(self.tallness), dice.between(0.6, 1.0)) * width;
            let turn = Quat::from_scaled_axis(dice.direction() * self.tumble * dice.between(0.3, 1.0));
            let (faces, shade, first) = (self.faces(dice), dice.between(0.9, 1.1), part.vertices.len());
            match self.weathering {
                Some(depth) => {
                    let beds = self.beds * dice.between(0.4, 1.0);
                    Weathered { faces: &faces, half, depth, beds, seed: dice.0 }.grow(&mut part, width / self.size[0]);
                }
                None => broken(&mut part, &faces, half),
            }
            for vertex in &mut part.vertices[first..] {
                vertex.position = Vec3::new(anchor.x, -self.fall * anchor.y, anchor.y) + turn * vertex.position;
                (vertex.normal, vertex.color) = (turn * vertex.normal, vertex.color * shade);
            }
        }
        part
    }

    /// A skewed cube from -1 to 1 that reaches deeper below, with its deepest chips first.
    fn faces(&self, dice: &mut Dice) -> Vec<Face> {
        let axes = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::Z, Vec3::NEG_Z];
        let mut faces = axes.map(|axis| ((axis + dice.direction() * self.skew).normalize(), 1.0)).to_vec();
        faces.push((Vec3::NEG_Y, if self.tumble > 0.5 { 1.0 } else { 2.4 }));
        let chip = |number: usize| {
            let around = Vec2::from_angle(dice.between(0.0, TAU));
            let normal = Vec3::new(around.x, dice.between(-0.6, 1.3), around.y).normalize();
            (
                normal,
                normal.abs().element_sum()
                    * lerp(self.chip_reach[0], self.chip_reach[1], number as f32 / self.chips as f32),
            )
        };
        faces.extend((0..self.chips).map(chip));
        faces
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
