//! A mass of rock, broken along its beds and joints and then weathered. It reaches from -1 to 1 along X, faces Z, and
//! is buried to its middle.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use serde::Deserialize;

use super::volume::{Block, Volume};
use crate::catalogue::mesh::{Part, Vertex};
use crate::foundation::dice::{Dice, clouds, patches, shards};
use crate::foundation::math::{hash, lerp, unit};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(in crate::catalogue) struct Bedrock {
    /// Half its height and half its depth.
    half: [f32; 2],
    /// From 2 for an egg to about 5 for a brick.
    squareness: f32,
    /// How far back it leans for each unit up.
    #[serde(default)]
    batter: f32,
    /// The least and the most thickness of a bed.
    beds: [f32; 2],
    /// The distances between joints along X and along Z.
    joints: [f32; 2],
    /// From 0 to 1: the chance that a bed has the joints of the one below, and how far they stray from square.
    persistence: f32,
    stray: f32,
    /// How far blocks stand out or back, and how far the thinnest beds are eaten back under the others.
    ragged: f32,
    #[serde(default)]
    undercut: f32,
    /// The corners that are broken off each block.
    chips: usize,
    /// The radius that edges are worn to.
    rounding: f32,
    /// The depth of the flakes that have come off its faces.
    flaking: f32,
    /// The depth of the grooves that rain cuts down it.
    #[serde(default)]
    flutes: f32,
    /// The samples across it.
    fineness: u32,
}

struct Bed {
    span: [f32; 2],
    /// Seeds its joints.
    joints: u32,
    setback: f32,
}

impl Bedrock {
    fn half(&self) -> Vec3 {
        Vec3::new(1.0, self.half[0], self.half[1])
    }

    /// About how far a point is outside the mass as a whole.
    fn beyond(&self, at: Vec3) -> f32 {
        let within = ((at + Vec3::Z * self.batter * at.y) / self.half()).abs();
        (within.powf(self.squareness).element_sum().powf(1.0 / self.squareness) - 1.0) * self.half().min_element()
    }

    /// The middle of a block, in plan.
    fn core(&self, bed: &Bed, cell: IVec2) -> Vec2 {
        let bits = hash(bed.joints, cell.x, cell.y);
        let stagger = Vec2::new(0.5 * cell.y as f32 + unit(bed.joints), unit(bed.joints << 12));
        (cell.as_vec2() + stagger + self.stray * (Vec2::new(unit(bits), unit(bits << 12)) - 0.5))
            * Vec2::from(self.joints)
    }

    /// `None` if it has fallen away.
    fn block(&self, bed: &Bed, cell: IVec2, seed: u32, dice: &mut Dice) -> Option<Block> {
        let (core, [foot, top]) = (self.core(bed, cell), bed.span);
        let middle = Vec3::new(core.x, foot.midpoint(top), core.y);
        let half = Vec3::new(self.joints[0], top - foot, self.joints[1]) / 2.0;
        // The blocks that one pair of joints parts stand out together, as a buttress.
        let buttress = patches(seed, core * Vec2::new(2.2, 1.0)) - 0.5;
        let proud = self.ragged
            * (2.0 * buttress + 0.7 * unit(hash(!bed.joints, cell.x, cell.y)) - 0.35 + dice.between(-0.12, 0.12));
        let exposure = self.beyond(middle) + bed.setback - proud;
        if exposure > 0.35 * half.xz().min_element() {
            return None;
        }
        let mut faces = vec![(Vec3::Y, half.y), (Vec3::NEG_Y, half.y)];
        for step in (0..9).map(|index| IVec2::new(index % 3 - 1, index / 3 - 1)).filter(|&step| step != IVec2::ZERO) {
            let to = self.core(bed, cell + step) - core;
            let out = (to / Vec2::from(self.joints).powf(2.0)).normalize();
            // A joint leans alike as seen from both its sides.
            let pair = hash(bed.joints, 2 * cell.x + step.x, 2 * cell.y + step.y);
            let lean = 0.45 * self.stray * (unit(pair) - 0.5) * (3 * step.x + step.y).signum() as f32;
            faces.push((Vec3::new(out.x, lean, out.y), out.dot(to) / 2.0));
        }
        let outward =
            Vec3::from(Vec3::AXES.map(|axis| self.beyond(middle + axis * 0.02) - self.beyond(middle - axis * 0.02)));
        let front = (outward.normalize_or(Vec3::Y) * Vec3::new(1.0, 0.45, 1.0) + dice.direction() * 0.12 * self.stray)
            .normalize();
        faces.push((front, 0.45 * half.xz().min_element() - exposure));
        if exposure > -2.0 * half.max_element() {
            faces.extend((0..self.chips).map(|_| {
                let out = (dice.direction() + 0.5 * front + 0.25 * Vec3::Y).normalize();
                (out, out.abs().dot(half) * dice.between(0.6, 1.0))
            }));
        }
        let shade = dice.between(-1.0, 1.0) * 0.1 + 0.16 * (unit(foot.to_bits().wrapping_mul(0x9e37_79b1)) - 0.5);
        let tint = 1.0 + shade * Vec3::new(1.08, 1.0, 0.9);
        Some(Block {
            middle,
            reach: half * Vec3::new(1.9, 1.0, 1.9),
            faces,
            rounding: self.rounding * dice.between(0.6, 1.4),
            tint,
        })
    }

    fn beds(&self, dice: &mut Dice) -> Vec<Bed> {
        let (mut beds, mut foot, mut joints) = (Vec::new(), -self.half[0], dice.0);
        while foot < self.half[0] {
            let massive = dice.between(0.0, 1.0).powi(2);
            let top = foot + lerp(self.beds[0], self.beds[1], massive);
            if !dice.chance(self.persistence) {
                joints = hash(dice.0, 0, 0);
            }
            beds.push(Bed { span: [foot, top], joints, setback: self.undercut * (1.0 - 2.0 * massive).max(0.0) });
            foot = top;
        }
        beds
    }

    /// Bends its planes, and breaks them up.
    fn weather(&self, vertex: &mut Vertex, seed: u32) {
        let at = vertex.position;
        let noise = |salt: u32, cycles: Vec3| clouds(seed ^ salt, at * cycles) - 0.5;
        let bend = Vec3::from([1, 2, 3].map(|salt| noise(salt, Vec3::splat(2.3)))) * Vec3::new(0.11, 0.06, 0.11);
        let groove = noise(4, Vec3::new(17.0, 1.6, 17.0)).abs() * 4.0 * vertex.normal.xz().length();
        // Flakes have the proportions of its blocks.
        let flakes = (at + 0.4 * bend)
            / Vec3::new(self.joints[0], self.beds[0].midpoint(self.beds[1]), self.joints[1]).min(Vec3::splat(0.4));
        let broken = self.flaking * (shards(seed, 1.3 * flakes) + 0.5 * shards(!seed, 3.1 * flakes));
        let rough = broken + 0.02 * noise(5, Vec3::new(5.0, 8.0, 5.0));
        vertex.position += bend + vertex.normal * (rough + self.flutes * (groove.min(1.0) - 0.5));
    }

    pub fn grow(&self, dice: &mut Dice) -> Part {
        let reach =
            self.half() + Vec3::from([self.joints[0], self.beds[1], self.joints[1]]).min(Vec3::splat(0.3)) + 0.1;
        let mut volume = Volume::empty(reach + Vec3::Z * self.batter * self.half[0], 2.0 / self.fineness as f32);
        let cells = (reach.xz() / Vec2::from(self.joints)).ceil().as_ivec2() + 1;
        let seed = dice.0;
        for bed in self.beds(dice) {
            for row in -cells.y..cells.y {
                let columns = (-cells.x..cells.x).map(|column| IVec2::new(column - row / 2, row));
                columns.filter_map(|cell| self.block(&bed, cell, seed, dice)).for_each(|block| volume.add(&block));
            }
        }
        volume.skin(|vertex| self.weather(vertex, seed))
    }
}
