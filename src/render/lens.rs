//! A thin lens. Under a resting camera each frame is drawn from another point of its opening, and the mean of those
//! frames has true depth of field (Haeberli and Akeley 1990).

use glam::{Vec2, Vec3};

use crate::explore::Camera;
use crate::foundation::math::halton;

/// The points of an opening that make a finished picture.
const POINTS: u32 = 96;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lens {
    /// Stops by which the picture is brighter than the eye would make it.
    pub exposure: f32,
    /// The opening's radius, and the distance that is sharp, in metres.
    pub aperture: f32,
    pub focus: f32,
}

impl Lens {
    pub const PINHOLE: Self = Self { exposure: 0.0, aperture: 0.0, focus: 1.0 };

    pub(super) fn frames(&self) -> u32 {
        if self.aperture > 0.0 { POINTS } else { 1 }
    }

    /// The camera at one point of the opening, and how far its picture leans back to keep the focus still.
    pub(super) fn point(&self, camera: Camera, number: u32) -> (Camera, Vec3) {
        let on_disc = Vec2::from_angle(halton(number, 5) * std::f32::consts::TAU) * halton(number, 7).sqrt();
        let [right, up, _] = camera.axes();
        let eye = camera.eye + ((right * on_disc.x + up * on_disc.y) * self.aperture).as_dvec3();
        // As the shaders get them.
        (Camera { eye, ..camera }, (eye.as_vec3() - camera.eye.as_vec3()) / self.focus)
    }
}
