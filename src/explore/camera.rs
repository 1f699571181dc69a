//! The point of view, and what it can see.

use glam::{DVec3, Mat4, Vec2, Vec3, Vec4};

use crate::world::Sight;

/// The nearest distance drawn, in metres. With reversed, floating-point depth there is no farthest.
pub(crate) const NEAR: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub eye: DVec3,
    /// Radians clockwise from north.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
    /// The vertical field of view in degrees.
    pub fov: f32,
    /// Radians clockwise, as its holder sees it.
    pub roll: f32,
}

impl Camera {
    pub const DEFAULT_FOV: f32 = Sight::USUAL_FOV as f32;

    pub fn new(eye: DVec3, yaw: f32, pitch: f32) -> Self {
        Self { eye, yaw, pitch, fov: Self::DEFAULT_FOV, roll: 0.0 }
    }

    pub fn of(sight: Sight) -> Self {
        let [yaw, pitch, roll] = [sight.yaw, sight.pitch, sight.roll].map(|degrees| degrees.to_radians() as f32);
        Self { eye: sight.eye.into(), yaw, pitch, fov: sight.fov as f32, roll }
    }

    /// As a link has it.
    pub fn sight(&self, on_foot: bool) -> Sight {
        let [yaw, pitch, roll] = [self.yaw, self.pitch, self.roll].map(|radians| f64::from(radians).to_degrees());
        Sight { eye: self.eye.into(), yaw: yaw.rem_euclid(360.0), pitch, fov: self.fov.into(), roll, on_foot }
    }

    pub fn looking(eye: DVec3, target: DVec3) -> Self {
        let to = target - eye;
        let yaw = if to.x == 0.0 && to.z == 0.0 { 0.0 } else { to.x.atan2(-to.z) };
        Self::new(eye, yaw as f32, to.y.atan2(to.x.hypot(to.z)) as f32)
    }

    /// The directions right, up and forward.
    pub fn axes(&self) -> [Vec3; 3] {
        let ((east, north), (rise, run)) = (self.yaw.sin_cos(), self.pitch.sin_cos());
        let (level, forward) = (Vec3::new(north, 0.0, east), Vec3::new(east * run, rise, -north * run));
        let right = level * self.roll.cos() - level.cross(forward) * self.roll.sin();
        [right, right.cross(forward), forward]
    }

    /// The tangents of half the horizontal and vertical field of view.
    pub fn spread(&self, size: [u32; 2]) -> Vec2 {
        Vec2::new(size[0] as f32 / size[1] as f32, 1.0) * (self.fov.to_radians() / 2.0).tan()
    }

    /// Pixels per radian in the middle of the picture.
    pub fn focal(&self, size: [u32; 2]) -> f32 {
        size[1] as f32 / 2.0 / self.spread(size).y
    }

    /// Projects positions relative to the eye, shifted by `jitter` in clip units.
    pub fn clip_from_relative(&self, size: [u32; 2], jitter: Vec2) -> Mat4 {
        let ([right, up, forward], spread) = (self.axes(), self.spread(size));
        let (x, y) = (right / spread.x + forward * jitter.x, up / spread.y + forward * jitter.y);
        Mat4::from_cols(x.extend(0.0), y.extend(0.0), Vec4::W * NEAR, forward.extend(0.0)).transpose()
    }

    /// The unit direction through a place on the screen, given from 0 to 1 from the top left.
    pub fn ray(&self, size: [u32; 2], at: Vec2) -> Vec3 {
        let ([right, up, forward], spread) = (self.axes(), self.spread(size));
        (forward + right * spread.x * (2.0 * at.x - 1.0) + up * spread.y * (1.0 - 2.0 * at.y)).normalize()
    }

    /// The inverse of [`Self::ray`]; `None` behind the camera.
    pub fn project(&self, size: [u32; 2], point: DVec3) -> Option<Vec2> {
        let clip = self.clip_from_relative(size, Vec2::ZERO) * (point - self.eye).as_vec3().extend(1.0);
        (clip.w > NEAR).then(|| Vec2::new(0.5 + 0.5 * clip.x / clip.w, 0.5 - 0.5 * clip.y / clip.w))
    }

    pub fn frustum(&self, size: [u32; 2]) -> Frustum {
        let ([right, up, forward], spread) = (self.axes(), self.spread(size) * 1.01);
        let sides =
            [right + forward * spread.x, forward * spread.x - right, up + forward * spread.y, forward * spread.y - up];
        Frustum::new(sides.map(|normal| normal.normalize().extend(0.0)))
    }
}

/// The space within four planes. Each is its inward normal, and how far inside it the eye is.
#[derive(Clone, Copy)]
pub(crate) struct Frustum {
    /// Row by row, so that all four are tested at once.
    planes: Mat4,
}

impl Frustum {
    pub const ALL_ROUND: Self = Self { planes: Mat4::ZERO };

    pub fn new([a, b, c, d]: [Vec4; 4]) -> Self {
        Self { planes: Mat4::from_cols(a, b, c, d).transpose() }
    }

    /// Whether any of a box, given relative to the eye, may be in view.
    #[inline]
    pub fn sees(&self, middle: Vec3, half: Vec3) -> bool {
        (self.planes * middle.extend(1.0) + self.planes.abs() * half.extend(0.0)).cmpge(Vec4::ZERO).all()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rays_projection_and_frustum_agree() {
        let (camera, size) = (Camera::looking(DVec3::new(5.0, 20.0, 9.0), DVec3::new(-30.0, 2.0, 40.0)), [800, 500]);
        assert!(camera.project(size, DVec3::new(-30.0, 2.0, 40.0)).unwrap().abs_diff_eq(Vec2::splat(0.5), 1e-5));
        for (at, seen) in [(Vec2::new(0.02, 0.9), true), (Vec2::new(1.1, 0.5), false), (Vec2::new(0.5, -0.1), false)] {
            let point = camera.ray(size, at) * 70.0;
            assert!(camera.project(size, camera.eye + point.as_dvec3()).unwrap().abs_diff_eq(at, 1e-4));
            assert_eq!(camera.frustum(size).sees(point, Vec3::ZERO), seen);
        }
    }
}
