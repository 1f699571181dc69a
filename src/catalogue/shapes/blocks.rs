//! Broken rock: outcrops, ledges and heaps of angular blocks.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};
use serde::Deserialize;

use crate::catalogue::dice::Dice;
use crate::catalogue::mesh::{Detail, Mesh};
use crate::terrain::kernels::math::lerp;

/// Successive blocks turn by the golden angle, which spreads them evenly.
const GOLDEN_ANGLE: f32 = 2.4;

/// Blocks over a disc of radius 1, the largest in its middle, each half buried.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(in crate::catalogue) struct Blocks {
    count: usize,
    /// Half the width of the largest block, and of the smallest.
    size: [f32; 2],
    /// The range of a block's height over its width.
    tallness: [f32; 2],
    /// The most beds that a block is parted into.
    beds: usize,
    /// In radians: how far faces stray from square, and how far whole blocks are turned.
    skew: f32,
    tumble: f32,
    /// Corners and edges broken off each block, and the range of what is left, as a share of their reach.
    chips: usize,
    chip_reach: [f32; 2],
}

/// An outward normal, and its distance from the middle.
type Face = (Vec3, f32);

impl Blocks {
    pub fn grow(&self, mesh: &mut Mesh, dice: &mut Dice) {
        let count = if mesh.detail == Detail::Simple { self.count.div_ceil(2) } else { self.count };
        for index in 0..count {
            let t = index as f32 / self.count as f32;
            let anchor = Vec2::from_angle(index as f32 * GOLDEN_ANGLE + dice.between(-0.6, 0.6)) * t.sqrt();
            let width = lerp(self.size[0], self.size[1], t.sqrt()) * dice.between(0.8, 1.2);
            let half = Vec3::new(dice.between(0.8, 1.4), dice.within(self.tallness), dice.between(0.6, 1.0)) * width;
            let turn = Quat::from_scaled_axis(dice.direction() * self.tumble * dice.between(0.3, 1.0));
            let (beds, seed) = (dice.between(1.0, self.beds as f32 + 0.99) as usize, dice.between(0.0, 1e6) as u32);
            let beds = if mesh.detail == Detail::Simple { 1 } else { beds };
            self.block(mesh, &mut Dice(seed), anchor, half, turn, beds);
        }
    }

    /// The beds are slices of one solid, each set in or out a little.
    fn block(&self, mesh: &mut Mesh, dice: &mut Dice, anchor: Vec2, half: Vec3, turn: Quat, beds: usize) {
        let (whole, shade) = (self.faces(dice, mesh.detail), dice.between(0.45, 0.55));
        let mut floor = -2.0;
        for bed in (0..beds).rev() {
            let ceiling = if bed == 0 { 2.0 } else { 1.0 - 1.7 * (bed as f32 + dice.between(-0.3, 0.3)) / beds as f32 };
            let mut faces = whole.clone();
            if beds > 1 {
                faces
                    .iter_mut()
                    .for_each(|(normal, reach)| *reach *= 1.0 - dice.between(0.0, 0.2) * (1.0 - normal.y.abs()));
                faces.extend([(Vec3::Y, ceiling - 0.025), (Vec3::NEG_Y, -floor)]);
            }
            for (number, &(normal, _)) in faces.iter().enumerate() {
                let (outline, first) = (outline(&faces, number), mesh.vertices.len() as u32);
                for &corner in &outline {
                    let position = Vec3::new(anchor.x, 0.0, anchor.y) + turn * (corner * half);
                    let worn = (normal / half).normalize() + corner.normalize() * 0.3;
                    mesh.vertex(None, position, turn * worn, anchor, [shade + 0.05 * corner.y, 0.0]);
                }
                mesh.indices
                    .extend((2..outline.len() as u32).flat_map(|corner| [first, first + corner - 1, first + corner]));
            }
            floor = ceiling;
        }
    }

    /// A skewed cube from -1 to 1 that reaches deeper below, with its deepest chips first.
    fn faces(&self, dice: &mut Dice, detail: Detail) -> Vec<Face> {
        let axes = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::Z, Vec3::NEG_Z];
        let mut faces = axes.map(|axis| ((axis + dice.direction() * self.skew).normalize(), 1.0)).to_vec();
        faces.push((Vec3::NEG_Y, if self.tumble > 0.5 { 1.0 } else { 1.6 }));
        let chip = |number: usize| {
            let around = Vec2::from_angle(dice.between(0.0, TAU));
            let normal = Vec3::new(around.x, dice.between(-0.6, 1.3), around.y).normalize();
            (
                normal,
                normal.abs().element_sum()
                    * lerp(self.chip_reach[0], self.chip_reach[1], number as f32 / self.chips as f32),
            )
        };
        let chips: Vec<Face> = (0..self.chips).map(chip).collect();
        faces.extend(&chips[..self.chips / [1, 2, 4][detail as usize]]);
        faces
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
