//! Fallen trunks and stumps, in metres.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::bark::{Bark, MOSS};
use super::tube::{Ring, Tube};
use crate::catalogue::color::linear;
use crate::catalogue::mesh::{Part, Substance};
use crate::formats::model::Skin;
use crate::foundation::dice::{Dice, patches};
use crate::foundation::math::{lerp, smoothstep};

const SIDES: usize = 20;
const RINGS: usize = 12;
/// What tints bark into the bare wood of a break.
const HEARTWOOD: Vec3 = Vec3::new(1.9, 1.4, 0.95);

/// A length of trunk that has broken off in splinters, and is rotting.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::catalogue) struct Deadwood {
    length: f32,
    radius: f32,
    /// If so it is a stump, on its roots. If not it lies along X, partly in the ground.
    #[serde(default)]
    standing: bool,
    /// How far it winds from side to side, over its length.
    #[serde(default = "slight")]
    crook: f32,
    /// Of branches.
    #[serde(default)]
    stubs: usize,
    bark: Bark,
}

fn slight() -> f32 {
    0.04
}

impl Deadwood {
    pub fn skin(&self, name: &str) -> Skin {
        self.bark.skin(name)
    }

    pub fn grow(&self, dice: &mut Dice) -> Part {
        let (mut wood, seed, bow) =
            (Part::new(Substance::Wood), dice.0, dice.between(-self.crook, self.crook) * self.length);
        let along = if self.standing { Vec3::Y } else { Vec3::X };
        let axis = |t: f32| match self.standing {
            true => Vec3::Y * self.length * lerp(-0.7, 1.0, t),
            false => Vec3::new((t - 0.5) * self.length, self.radius * (0.5 - 0.3 * t), bow * (4.0 * t).sin()),
        };
        let ring = |t: f32| Ring { at: axis(t), radius: self.radius * (1.0 - 0.3 * t), color: Vec3::ONE };
        let heart = |t: f32, outward: f32| Ring { at: axis(t) + along * outward * 0.01, radius: 0.0, color: HEARTWOOD };
        let rings = (0..=RINGS).map(|number| ring(number as f32 / RINGS as f32));
        let rings: Vec<_> = [heart(0.0, -1.0)].into_iter().chain(rings).chain([heart(1.0, 1.0)]).collect();
        let surface = |ring: &Ring, out: Vec3| {
            let (run, round) = (ring.at.dot(along), Vec2::new(out.x + out.y, out.z));
            let lumps = patches(seed, 1.5 * round + 1.3 * run);
            let end = f32::from(ring.at == axis(1.0)) - f32::from(ring.at == axis(0.0));
            let splinter = along * end * 3.0 * ring.radius * patches(!seed, 5.0 * round).powi(3);
            let root = (0.5 + 0.5 * (5.0 * out.z.atan2(out.x) + 2.0 * lumps).cos()).powi(2);
            let flare = if self.standing { (0.3 + root) * (-run / self.radius).exp().min(2.0) } else { 0.0 };
            let moss = smoothstep(0.7, 1.1, lumps + 0.5 * out.y + 0.4 * flare.min(1.0));
            (
                out * ring.radius * (0.85 + 0.3 * lumps + flare) + splinter,
                Vec3::ONE.lerp(MOSS / linear(self.bark.color), moss),
            )
        };
        Tube { rings: &rings, sides: SIDES, surface: &surface }.add_to(&mut wood, &self.bark);
        for _ in 0..self.stubs {
            let (root, turn) = (axis(dice.between(0.3, 0.95)), Vec2::from_angle(dice.between(0.0, TAU)));
            let reach = Vec3::new(0.4, turn.x, turn.y) * self.radius * dice.between(1.4, 4.0);
            let stub = [(root, 0.16), (root + reach, 0.04)];
            let rings = stub.map(|(at, girth)| Ring { at, radius: self.radius * girth, color: Vec3::splat(1.2) });
            Tube::round(&rings).add_to(&mut wood, &self.bark);
        }
        wood
    }
}
