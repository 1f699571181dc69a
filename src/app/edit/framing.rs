//! What the camera is looking at, and where to put it to look at something else.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::app::pilot::Pilot;
use crate::editor::GroundPicker;
use crate::explore::Camera;

/// The ground in the middle of the picture, or else under the camera.
pub(super) fn focus(pilot: &Pilot) -> DVec3 {
    let (scene, camera) = (&pilot.land.scene, &pilot.camera);
    let picker = GroundPicker { terrain: &scene.terrain, coarse: &scene.relief.heights, eye: camera.eye };
    picker.pick(camera.axes()[2].as_dvec3()).unwrap_or_else(|| picker.lift(camera.eye.xz(), 0.0))
}

/// A brush radius that is easy to see from where the camera is.
pub(super) fn fitting_radius(pilot: &Pilot) -> f64 {
    let lattice = pilot.land.scene.terrain.lattice();
    (focus(pilot).distance(pilot.camera.eye) / 20.0).min(lattice.tile_size / 8.0).max(3.0 * lattice.spacing(0)).ceil()
}

/// A view from the south and above of everything within `reach` of a place.
pub(super) fn overlook(pilot: &Pilot, at: DVec2, reach: f64) -> Camera {
    let target = DVec3::new(at.x, pilot.land.rough_height(at), at.y);
    let distance = (reach * 2.0).max(40.0 * pilot.land.scene.terrain.lattice().spacing(0)).max(30.0);
    let eye = target + DVec3::new(0.0, 1.0, 0.9) * distance;
    Camera::looking(eye.with_y(eye.y.max(pilot.land.rough_height(eye.xz()) + distance * 0.3)), target)
}
