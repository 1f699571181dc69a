//! What the camera is looking at, and where to put it to look at something else.

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

use crate::app::pilot::Pilot;
use crate::editor::GroundPicker;
use crate::explore::Camera;

/// The pitch of a view that has the skyline in it, of one from the south and above, and of one from overhead.
const SCENIC: f32 = -0.3;
const ASLANT: f32 = -0.7;
const OVERHEAD: f32 = -1.55;

/// The picture fills the window behind the panels, so the middle of what shows of it is off the camera's axis.
#[derive(Clone, Copy)]
pub(super) struct Framing {
    size: [u32; 2],
    /// In fractions of the window: that middle, and the width that shows.
    middle: Vec2,
    width: f32,
}

impl Default for Framing {
    fn default() -> Self {
        Self { size: [16, 9], middle: Vec2::splat(0.5), width: 1.0 }
    }
}

impl Framing {
    pub fn new(screen: egui::Rect, picture: egui::Rect) -> Self {
        let (size, middle) = (screen.size().max(egui::Vec2::splat(1.0)), picture.center() - screen.min);
        Self {
            size: [size.x as u32, size.y as u32],
            middle: Vec2::new(middle.x / size.x, middle.y / size.y),
            width: (picture.width() / size.x).max(0.2),
        }
    }

    fn ray(self, camera: &Camera) -> DVec3 {
        camera.ray(self.size, self.middle).as_dvec3()
    }

    /// The ground in the middle of the picture, or else under the camera.
    pub fn focus(self, pilot: &Pilot) -> DVec3 {
        let (scene, camera) = (&pilot.land.scene, &pilot.camera);
        let picker = GroundPicker::new(scene, camera.eye);
        picker.pick(self.ray(camera)).unwrap_or_else(|| picker.lift(camera.eye.xz(), 0.0))
    }

    /// A brush radius that is easy to see from where the camera is.
    pub fn fitting_radius(self, pilot: &Pilot) -> f64 {
        let (lattice, distance) = (pilot.land.scene.terrain.lattice(), self.focus(pilot).distance(pilot.camera.eye));
        (distance / 20.0).min(lattice.tile_size / 8.0).max(3.0 * lattice.spacing(0)).ceil()
    }

    /// Facing north, with `target` in the middle of the picture. It stands back farther where ground is in the way.
    fn facing(self, pilot: &Pilot, target: DVec3, pitch: f32, distance: f64) -> Camera {
        let camera = Camera { yaw: 0.0, pitch, ..pilot.camera };
        let eye = |steps: i32| target - self.ray(&camera) * distance * 1.3f64.powi(steps);
        let is_clear = |eye: &DVec3| eye.y > pilot.land.rough_height(eye.xz()) + 0.1 * distance;
        Camera { eye: (0..30).map(eye).find(is_clear).unwrap_or(eye(0)), ..camera }
    }

    /// A view from the south and above of everything within `reach` of a place.
    pub fn overlook(self, pilot: &Pilot, at: DVec2, reach: f64) -> Camera {
        self.taking_in(pilot, at, reach, ASLANT)
    }

    /// The same from lower down, so that summits stand against the sky.
    pub fn behold(self, pilot: &Pilot, at: DVec2, reach: f64) -> Camera {
        self.taking_in(pilot, at, reach, SCENIC)
    }

    fn taking_in(self, pilot: &Pilot, at: DVec2, reach: f64, pitch: f32) -> Camera {
        let least = (50.0 * pilot.land.scene.terrain.lattice().spacing(0)).max(40.0);
        let target = DVec3::new(at.x, pilot.land.rough_height(at), at.y);
        self.facing(pilot, target, pitch, (reach * 1.9 / f64::from(self.width)).max(least))
    }

    /// What is in the middle of the picture, from as far as now: from overhead, or else with north ahead.
    pub fn squared(self, pilot: &Pilot, is_overhead: bool) -> Camera {
        let (target, pitch) = (self.focus(pilot), if is_overhead { OVERHEAD } else { pilot.camera.pitch });
        self.facing(pilot, target, pitch, target.distance(pilot.camera.eye).max(40.0))
    }
}
