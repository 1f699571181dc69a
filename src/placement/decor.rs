//! Strews decor: cliffs, outcrops, blocks, boulders in streams, cornices, and what lies on a forest's floor.
//!
//! The pieces that come first in each cell of the scatter are the largest, so those seen from afar cost little to find.

use std::cell::OnceCell;
use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::cliffs::Berth;
use super::ground::Ground;
use super::{Placement, Prop, Rule, Stretch, downwind, props};
use crate::foundation::dice::Dice;
use crate::foundation::math::lerp;
use crate::terrain::{Field, Plot, is_all_zero};
use crate::world::Stance;
use crate::{Instance, Terrain};

/// The width in pixels below which decor is never drawn.
pub(super) const LEAST_PIXELS: f32 = 6.0;
/// Radians from east of the joints that outcrops follow.
const JOINT_STRIKE: f32 = 0.5;
/// Metres beyond a plot within which a road or a building may matter.
const REACH: f64 = 100.0;

struct Strewing<'a> {
    placement: &'a Placement,
    plot: &'a Plot<'a>,
    ground: Ground<'a>,
    roads: Vec<Stretch>,
    /// Found only if there is a cliff to hide them.
    falls: OnceCell<Vec<Stretch>>,
    buildings: Vec<Prop>,
}

/// Each piece with the number of its rule. `footprint` is the fewest metres that a pixel will cover here.
pub(super) fn strew(placement: &Placement, plot: &Plot, canopy: Option<&Field>, footprint: f32) -> Vec<(usize, Prop)> {
    let (terrain, samples, least) = (plot.terrain, &plot.samples, footprint * LEAST_PIXELS);
    if placement.decor.iter().all(|rule| rule.size[1] <= least) {
        return Vec::new();
    }
    let strewing = Strewing {
        placement,
        plot,
        ground: Ground::new(terrain, &placement.catalogue, samples),
        roads: Stretch::near(terrain, plot.bounds, REACH),
        falls: OnceCell::new(),
        buildings: placement.built(terrain, plot.bounds.grow(REACH)).collect(),
    };
    let (open, uncleared, mut strewn) = (vec![0.0; samples.len()], terrain.uncleared(samples), Vec::new());
    for (number, rule) in placement.decor.iter().enumerate().filter(|(_, rule)| rule.size[1] > least) {
        let mut values = rule.weights(samples, &strewing.ground, canopy.map_or(&open, |canopy| &canopy.values));
        values.iter_mut().zip(&uncleared).for_each(|(weight, left)| *weight *= left);
        if !is_all_zero(&values) {
            let ([small, large], mask) = (rule.size, Field { window: plot.corners, values });
            let seen = 1.0 - ((least - small) / (large - small)).max(0.0).cbrt();
            let instances = plot.instances(&rule.layer, &mask, rule.layer.density * f64::from(seen * 1.01));
            let pieces = instances.iter().filter_map(|instance| strewing.piece(rule, &mask, instance));
            strewn.extend(pieces.filter(|prop| 2.0 * prop.radius() > least).map(|prop| (number, prop)));
        }
    }
    strewn
}

/// If a place is on the brink of a slope that faces away from the wind, the way that the slope falls.
fn lee_at(terrain: &Terrain, at: Vec2) -> Option<Vec2> {
    const REACH: f32 = 7.0;
    let downwind = downwind(terrain);
    // The survey is the same for every plot, and has the crest to within a few metres.
    let survey = terrain.survey();
    let reach = REACH.max(terrain.lattice().spacing(survey.window.level) as f32);
    let height = |at: Vec2| survey.sample(terrain.lattice(), at.x.into(), at.y.into());
    let fall = |at: Vec2| Vec2::from([Vec2::X, Vec2::Y].map(|way| height(at - way * reach) - height(at + way * reach)));
    let lee = (fall(at + downwind * reach) - fall(at - downwind * reach)).try_normalize()?;
    let [behind, ahead] = [-1.0, 1.0].map(|side| (height(at) - height(at + lee * side * reach)) / reach);
    (lee.dot(downwind) > 0.2 && behind > -0.15 && ahead > 0.45).then_some(lee)
}

/// Tilts what is level to rise by `gradient`.
fn tilt(gradient: Vec2) -> Quat {
    Quat::from_rotation_arc(Vec3::Y, Vec3::new(-gradient.x, 1.0, -gradient.y).normalize())
}

impl Strewing<'_> {
    fn rotation(&self, stance: Stance, instance: &Instance, gradient: Vec2, dice: &mut Dice) -> Option<Quat> {
        let (terrain, at) = (self.plot.terrain, Vec3::from(instance.position).xz());
        let facing = |way: Vec2| libm::atan2f(way.x, way.y);
        Some(match stance {
            Stance::Upright => Quat::from_rotation_y(instance.rotation_radians),
            Stance::Lying => tilt(gradient) * Quat::from_rotation_y(instance.rotation_radians),
            Stance::Leeward => Quat::from_rotation_y(facing(lee_at(terrain, at)?)),
            Stance::Bedded | Stance::Coursed => {
                let bed = |at: Vec2| self.placement.bed_height(terrain, at);
                let joint = JOINT_STRIKE + ((facing(-gradient) - JOINT_STRIKE) / FRAC_PI_2).round() * FRAC_PI_2;
                let turn = lerp(joint, facing(-gradient), if stance == Stance::Coursed { 0.85 } else { 0.5 })
                    + dice.between(-0.12, 0.12);
                tilt(Vec2::new(bed(at + Vec2::X), bed(at + Vec2::Y)) - bed(at)) * Quat::from_rotation_y(turn)
            }
        })
    }

    fn piece(&self, rule: &Rule, mask: &Field, instance: &Instance) -> Option<Prop> {
        let (catalogue, lattice, window) = (&self.placement.catalogue, self.plot.terrain.lattice(), self.plot.corners);
        let (foot, model, dice) =
            (Vec3::from(instance.position), &catalogue.models[rule.model], &mut Dice(instance.variety.into()));
        let order = instance.rank / (rule.layer.density as f32 * mask.sample(lattice, foot.x.into(), foot.z.into()));
        let radius = lerp(rule.size[0], rule.size[1], (1.0 - order.min(1.0)).powi(3)) / 2.0;
        let [column, row] = [(0, foot.x, window.x), (1, foot.z, window.z)]
            .map(|(axis, at, first)| (lattice.index(axis, at.into(), window.level).round() as i32 - first) as usize);
        let sample = row * window.width + column;
        let gradient = Vec2::from(self.plot.samples.gradient.each_ref().map(|plane| plane[sample]));
        let size = Vec2::new(radius, 2.0 * radius * model.tallness * dice.between(0.8, 1.2));
        let (foot, gradient, size, variant) = if rule.given.stance == Stance::Coursed {
            // All along a course the pieces have the same beds.
            let size = size.with_y(rule.size[0].midpoint(rule.size[1]) * model.tallness);
            let berth = Berth::find(self.placement, self.plot.terrain, (foot, gradient), size, dice)?;
            let falls = self.falls.get_or_init(|| Stretch::of_falls(self.plot.terrain, self.plot.bounds, REACH));
            if falls.iter().any(|fall| fall.is_within(0.9 * radius, berth.middle.xz())) {
                return None;
            }
            (berth.middle, berth.gradient, size, berth.course.unsigned_abs() as usize + usize::from(dice.chance(0.3)))
        } else {
            (foot, gradient, size, instance.variety.into())
        };
        let rotation = self.rotation(rule.given.stance, instance, gradient, dice)?;
        // One that leans reaches farther, above its foot or below it.
        let reach = radius + size.max_element() * (rotation * Vec3::Y).xz().length();
        let is_on_road = self.roads.iter().any(|road| road.is_within(reach + 0.5, foot.xz()));
        if is_on_road || self.buildings.iter().any(|it| it.position.xz().distance(foot.xz()) < it.radius() + reach) {
            return None;
        }
        let shape = Prop::shape_of(rule.model, variant % model.variants());
        let position = foot - Vec3::Y * rule.given.sink * size.y;
        let mut prop = Prop::new(shape, position, rotation, size, 2.0 * radius / LEAST_PIXELS);
        let stuff = rule.given.made_of.and_then(|family| self.ground.stuff(family, sample));
        prop.color = props::varied(model, stuff.map_or(model.color, |(color, _)| color), dice.0);
        let surface = stuff.map(|(_, surface)| surface).or(model.surface.as_deref());
        prop.surface = surface.map_or(0, |name| catalogue.surface_number(name) as u8);
        Some(prop)
    }
}
