//! Flying and walking, with no window or GPU. Both run in fixed steps, so the frame rate changes nothing.

mod flyer;
mod glide;
mod hike;
mod spline;
#[cfg(test)]
mod tests;
mod tour;
mod walker;

use glam::{DVec2, DVec3};

pub(crate) use flyer::Flyer;
pub(crate) use glide::{Glide, Pose, turn_between};
pub(crate) use hike::Hike;
pub(crate) use spline::Spline;
pub(crate) use tour::{Scenery, Tour};
pub(crate) use walker::{EYE_HEIGHT, LEDGE, Walker};

/// Seconds per step.
const STEP: f64 = 1.0 / 240.0;
/// A longer frame is a stall, and is not caught up with.
const LONGEST_FRAME: f64 = 1.0;

/// What the player is asking for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Controls {
    /// Right, up and forward, each from -1 to 1. Up also jumps.
    pub push: DVec3,
    pub sprint: bool,
    /// Radians clockwise from north.
    pub yaw: f64,
    /// Radians above the horizon.
    pub pitch: f64,
}

impl Controls {
    /// The push along the ground, as `[x, z]`.
    fn level_push(&self) -> DVec2 {
        DVec2::from_angle(self.yaw).rotate(DVec2::new(self.push.x, -self.push.z)).clamp_length_max(1.0)
    }
}

/// An upright cylinder that stops the walker.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle {
    pub at: DVec2,
    pub radius: f64,
    pub top: f64,
}

/// The world, as a body feels it.
pub(crate) trait Land {
    /// Half the world's size.
    fn half_size(&self) -> DVec2;
    /// The height of what is underfoot for someone at `position`; `None` over a hole.
    fn floor(&self, position: DVec3) -> Option<f64>;
    /// The metres by which that is drawn higher there, for hummocks and drifts too slight to hinder anyone.
    fn unevenness(&self, _position: DVec3) -> f64 {
        0.0
    }
    /// The height and current of the water over a place.
    fn water(&self, at: DVec2) -> Option<(f64, DVec2)>;
    /// At least those within a few metres of the walker.
    fn obstacles(&self) -> &[Obstacle];
    /// The shortest way from the axis of an upright cylinder to a wall that it overlaps.
    fn wall(&self, _base: DVec3, _radius: f64, _height: f64) -> Option<DVec2> {
        None
    }
    /// The height of what is overhead for someone at `position`.
    fn ceiling(&self, _position: DVec3) -> f64 {
        f64::MAX
    }
    /// Where a walker who has fallen out of the world returns to.
    fn spawn(&self) -> DVec2;
    /// The height below which a walker has fallen out of the world.
    fn abyss(&self) -> f64;
}

/// Turns frame times into whole steps.
#[derive(Clone, Copy, Debug, Default)]
struct Clock {
    owed: f64,
}

impl Clock {
    fn steps(&mut self, seconds: f64) -> u32 {
        self.owed += seconds.clamp(0.0, LONGEST_FRAME);
        let steps = (self.owed / STEP + 1e-6).floor();
        self.owed -= steps * STEP;
        steps as u32
    }
}

pub(crate) fn level(position: DVec3) -> DVec2 {
    DVec2::new(position.x, position.z)
}

pub(crate) fn at_height(at: DVec2, y: f64) -> DVec3 {
    DVec3::new(at.x, y, at.y)
}
