//! The ground as the pointer meets it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::explore::Scene;
use crate::terrain::Field;
use crate::{Instance, Rect, Terrain};

/// Within this many coarse samples of the eye, exact heights are worth baking.
const NEAR_SAMPLES: f64 = 30.0;

/// Exact ground near the eye, and a coarse copy of the whole world farther off.
#[derive(Clone, Copy)]
pub(crate) struct GroundPicker<'a> {
    pub terrain: &'a Terrain,
    pub coarse: &'a Field,
    pub eye: DVec3,
}

impl<'a> GroundPicker<'a> {
    pub fn new(scene: &'a Scene, eye: DVec3) -> Self {
        Self { terrain: &scene.terrain, coarse: &scene.relief.heights, eye }
    }

    fn coarse_spacing(&self) -> f64 {
        self.terrain.lattice().spacing(self.coarse.window.level)
    }

    /// The place on the ground over `at`, good enough to draw a figure of `size` metres through.
    pub fn lift(&self, at: DVec2, size: f64) -> DVec3 {
        let on = |height: f32| DVec3::new(at.x, height.into(), at.y);
        let bounds = self.terrain.bounds();
        let inside = at.clamp(bounds.min.into(), bounds.max.into());
        let rough = on(self.coarse.sample(self.terrain.lattice(), inside.x, inside.y));
        let near = NEAR_SAMPLES * self.coarse_spacing();
        if size < near && rough.distance(self.eye) < near { on(self.terrain.height_at(at.x, at.y)) } else { rough }
    }

    /// Where a ray from the eye, of unit length, first meets the ground. Missing tiles let it through.
    pub fn pick(&self, direction: DVec3) -> Option<DVec3> {
        let (lattice, bounds) = (self.terrain.lattice(), self.terrain.bounds());
        let (mut enter, mut leave) = (0.0_f64, self.eye.y.abs() + 1e6 + 4.0 * lattice.extent());
        for axis in 0..2 {
            let [a, b] = [bounds.min, bounds.max].map(|edge| (edge[axis] - self.eye.xz()[axis]) / direction.xz()[axis]);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        }
        let gap = |distance: f64| {
            let at = self.eye + direction * distance;
            let rough = at.y - self.lift(at.xz(), f64::MAX).y;
            if rough > 2.0 * self.coarse_spacing() { rough } else { at.y - self.lift(at.xz(), 0.0).y }
        };
        let (mut before, mut distance, mut was_above) = (enter, enter, false);
        while distance <= leave {
            let above = gap(distance);
            if was_above && above <= 0.0 {
                let (mut near, mut far) = (before, distance);
                for _ in 0..16 {
                    let middle = near.midpoint(far);
                    if gap(middle) > 0.0 { near = middle } else { far = middle }
                }
                let at = self.eye + direction * far;
                if lattice.has_ground(at.x, at.z) {
                    return Some(at.with_y(self.terrain.height_at(at.x, at.z).into()));
                }
            }
            if distance == leave {
                break;
            }
            (before, was_above) = (distance, above > 0.0);
            distance = (distance + (above.abs() * 0.3).max(distance * 0.004).max(lattice.spacing(0) / 2.0)).min(leave);
        }
        None
    }

    /// The tree or object of a layer that stands nearest to `at`, within `reach` metres.
    pub fn nearest_instance(&self, layer: &str, at: DVec2, reach: f64) -> Option<Instance> {
        let terrain = self.terrain;
        let layer = terrain.scatter_layers().iter().find(|known| known.name == layer)?;
        let reach = reach.min(200.0 * terrain.lattice().spacing(0));
        let bounds = Rect { min: at.into(), max: at.into() }.grow(reach).intersect(terrain.bounds());
        let heights = terrain.heights(terrain.plot_window(Some(bounds).filter(|bounds| !bounds.is_empty())?, 0));
        let plot = terrain.plot(&heights, bounds);
        let away = |instance: &Instance| glam::Vec3::from(instance.position).xz().as_dvec2().distance(at);
        let instances = plot.instances(layer, &plot.mask(layer), f64::INFINITY).into_iter();
        instances.filter(|instance| away(instance) <= reach).min_by(|a, b| away(a).total_cmp(&away(b)))
    }
}
