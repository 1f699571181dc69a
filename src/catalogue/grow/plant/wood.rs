//! Gives a skeleton its thickness, and wraps it in bark.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::skeleton::Axis;
use crate::catalogue::color::linear;
use crate::catalogue::grow::bark::{Bark, MOSS};
use crate::catalogue::grow::tube::{Ring, Tube};
use crate::catalogue::grow::{GOLDEN_ANGLE, outward};
use crate::catalogue::mesh::{Part, Substance};
use crate::foundation::dice::{Dice, patches};
use crate::foundation::math::{lerp, smoothstep};
use crate::world::Color;

/// The share of its height that a tree is planted to, and that its stem reaches below its foot.
const PLANTED: f32 = 0.018;
const TAPROOT: f32 = 0.03;
/// Each metre of a branch has needed as much wood as this many shoots do.
const LOAD_OF_A_METRE: f32 = 1.5;
const ROOTS: usize = 5;
/// The radius from which wood is shaped as a trunk.
const TRUNK: f32 = 0.05;
/// What tints dead wood, which the weather has bleached.
const BLEACHED: Vec3 = Vec3::new(1.1, 1.15, 1.2);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Wood {
    /// Of the thickest stem above its roots, and of a twig.
    radius: [f32; 2],
    pub bark: Bark,
    /// The colour of wood that is thinner than this radius.
    young: Option<(Color, f32)>,
    /// How far its roots spread, in its radii. From about 2 they are buttresses.
    #[serde(default)]
    flare: f32,
    /// How far it strays from round, in its radii.
    #[serde(default)]
    gnarls: f32,
    #[serde(default)]
    lianas: usize,
}

impl Wood {
    /// By the pipe model (Shinozaki and others 1964): each part is as thick as all that it feeds needs. `borne` has the
    /// axis of each shoot or leaf, and its place on that. An axis that feeds nothing and did not die has no radii.
    fn radii(&self, axes: &[Axis], borne: &[(usize, f32)]) -> Vec<Vec<f32>> {
        let mut loads: Vec<Vec<f32>> = axes.iter().map(|axis| vec![0.0; axis.points.len()]).collect();
        borne.iter().for_each(|&(axis, t)| loads[axis][axes[axis].locate(t).0] += 1.0);
        for (number, axis) in axes.iter().enumerate().rev() {
            if axis.order > 1 && !axis.is_dead && loads[number].iter().all(|&load| load == 0.0) {
                loads[number].clear();
                continue;
            }
            let own = LOAD_OF_A_METRE * axis.length / axis.points.len() as f32;
            (1..axis.points.len()).rev().for_each(|at| loads[number][at - 1] += loads[number][at] + own);
            if let Some((parent, t)) = axis.parent {
                loads[parent][axes[parent].locate((t - 1e-3).max(0.0)).0] += loads[number][0];
            }
        }
        let ([trunk, twig], most) = (self.radius, loads.iter().flatten().fold(2.0, |a: f32, &b| a.max(b)));
        let power = (trunk / twig).ln() / most.ln();
        let radii = |(axis, loads): (&Axis, &Vec<f32>)| {
            // A branch that has broken off was once far longer.
            let gain = if axis.is_dead && axis.order == 1 { 5.0 } else { 1.0 };
            loads.iter().map(|load| twig * (gain * load).max(0.4).powf(power)).collect()
        };
        axes.iter().zip(&loads).map(radii).collect()
    }

    pub fn grow(&self, axes: &[Axis], borne: &[(usize, f32)], height: f32, dice: &mut Dice) -> Part {
        let (mut part, radii) = (Part::new(Substance::Wood), self.radii(axes, borne));
        for (axis, radii) in axes.iter().zip(&radii).filter(|(_, radii)| !radii.is_empty()) {
            let ring = |t: f32| {
                let ((segment, along), at) = (axis.locate(t), axis.at(t));
                let radius = lerp(radii[segment], radii[segment + 1], along) * (1.0 - 0.2 * at.y / height);
                Ring { at, radius, color: self.tint(radius) * if axis.is_dead { BLEACHED } else { Vec3::ONE } }
            };
            let evenly = (0..radii.len()).map(|point| point as f32 / (radii.len() - 1) as f32);
            if axis.parent.is_none() && radii[0] > TRUNK {
                // Rings are closest where a walker sees them.
                let low = (0..14).map(|ring| 0.16 * (ring as f32 / 14.0).powf(1.4));
                let mut rings: Vec<_> = low.chain(evenly.filter(|&t| t >= 0.16)).map(ring).collect();
                rings.insert(0, Ring { at: rings[0].at - Vec3::Y * TAPROOT * height, ..rings[0] });
                self.trunk(&mut part, &rings, PLANTED * height, dice);
            } else {
                let mut rings: Vec<_> = evenly.map(ring).collect();
                // A branch swells into a collar where it leaves its parent, and a stem goes on into the ground.
                rings[0].radius *= if axis.behind > 0.0 { 1.0 } else { 1.3 };
                rings[0].at.y -= if axis.parent.is_none() { 2.0 * TAPROOT * height } else { 0.0 };
                Tube::round(&rings).add_to(&mut part, &self.bark);
            }
        }
        let limbs: Vec<_> = axes.iter().filter(|axis| axis.order == 1 && !axis.is_dead).collect();
        for _ in 0..self.lianas.min(limbs.len()) {
            let limb = limbs[dice.between(0.0, 0.6 * limbs.len() as f32) as usize];
            self.liana(&mut part, limb.at(dice.between(0.1, 0.5)), dice);
        }
        part
    }

    fn tint(&self, radius: f32) -> Vec3 {
        let Some((young, below)) = self.young else { return Vec3::ONE };
        (linear(young) / linear(self.bark.color)).lerp(Vec3::ONE, smoothstep(0.6 * below, 1.3 * below, radius))
    }

    /// One surface that swells, flutes and runs out into roots, on which moss climbs.
    fn trunk(&self, part: &mut Part, rings: &[Ring], ground: f32, dice: &mut Dice) {
        let (seed, start) = (dice.0, dice.between(0.0, TAU));
        let roots: [_; ROOTS] = std::array::from_fn(|root| {
            (outward(start + TAU * root as f32 / ROOTS as f32 + dice.between(-0.35, 0.35)), dice.between(0.5, 1.2))
        });
        let surface = |ring: &Ring, out: Vec3| {
            let above = (ring.at.y - ground) / (rings[0].radius * (1.0 + 1.3 * self.flare));
            let spread = if above > 0.0 { (-1.5 * above).exp() } else { 1.0 - above };
            let ridge = |(way, size): &(Vec3, f32)| size * way.dot(out).max(0.0).powf(9.0 + 9.0 * self.flare);
            let root = roots.iter().map(ridge).fold(0.0, f32::max);
            let lumps = patches(seed, Vec2::new(1.3 * out.x + out.z, 1.5 * ring.at.y));
            let flutes = patches(!seed, Vec2::new(2.6 * out.z + 1.7 * out.x + 0.3 * ring.at.y, 0.4 * ring.at.y));
            let swell = spread * (0.3 * self.flare.min(1.0) + self.flare * root) + self.gnarls * (lumps + flutes - 1.0);
            let moss = smoothstep(0.7, 1.25, lumps + 0.55 * spread.min(1.0));
            (
                out * ring.radius * (1.0 + swell),
                Vec3::ONE.lerp(MOSS / linear(self.bark.color), moss) * lerp(0.8, 1.2, flutes),
            )
        };
        Tube { rings, sides: if self.flare > 1.5 { 40 } else { 22 }, surface: &surface }.add_to(part, &self.bark);
    }

    /// A rope that hangs from a limb, and winds on its way to the ground.
    fn liana(&self, part: &mut Part, top: Vec3, dice: &mut Dice) {
        const RINGS: usize = 40;
        let (foot, radius) =
            ((top * dice.between(0.1, 0.8) + dice.direction()).with_y(-2.0), dice.between(0.018, 0.05));
        let ring = |ring: usize| {
            let t = ring as f32 / RINGS as f32;
            let coil = outward(ring as f32 * GOLDEN_ANGLE / 2.0) * dice.between(0.0, 0.1);
            Ring { at: foot.lerp(top, t * t).with_y(lerp(foot.y, top.y, t)) + coil, radius, color: Vec3::splat(0.6) }
        };
        Tube::round(&(0..=RINGS).map(ring).collect::<Vec<_>>()).add_to(part, &self.bark);
    }
}
