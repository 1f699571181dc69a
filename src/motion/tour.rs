//! The automatic scenic flight: wide loops over the world, always clear of the ground.

use glam::{DVec2, DVec3};

use super::{Clock, STEP, at_height, level};

/// Seconds to cross the world.
const CROSSING: f64 = 75.0;

#[derive(Clone, Debug)]
pub(crate) struct Tour {
    pub eye: DVec3,
    /// Radians clockwise from north, and above the horizon.
    pub yaw: f64,
    pub pitch: f64,
    turn: f64,
    climb: f64,
    seconds: f64,
    clock: Clock,
}

impl Tour {
    pub fn new(eye: DVec3, yaw: f64, pitch: f64) -> Self {
        Self { eye, yaw, pitch, turn: 0.0, climb: 0.0, seconds: 0.0, clock: Clock::default() }
    }

    /// `ground` may be coarse; `clearance` is the height to keep above it.
    pub fn advance(&mut self, half_size: DVec2, clearance: f64, ground: impl Fn(DVec2) -> f64, seconds: f64) {
        let speed = half_size.max_element() * 2.0 / CROSSING;
        for _ in 0..self.clock.steps(seconds) {
            self.seconds += STEP;
            let (here, forward) = (level(self.eye), DVec2::new(self.yaw.sin(), -self.yaw.cos()));
            let phase = self.seconds / CROSSING;
            let goal = DVec2::new((phase * 1.3).sin(), (phase * 1.9).cos()) * half_size * 0.65;
            // It steers for a wandering goal, and leans toward the lower side, which takes it along valleys.
            let side = |angle: f64| ground(here + DVec2::from_angle(angle).rotate(forward) * speed * 7.0);
            let lower = ((side(-0.5) - side(0.5)) / (clearance * 3.0)).clamp(-1.0, 1.0);
            let wanted_turn = 0.1 * forward.angle_to(goal - here + 1e-6).clamp(-1.3, 1.3) + 0.06 * lower;
            self.turn += (wanted_turn - self.turn) * 0.8 * STEP;
            self.yaw += self.turn * STEP;

            let needed = |ahead: u32| {
                (ground(here + forward * speed * f64::from(ahead)) + clearance - self.eye.y) / f64::from(ahead + 1)
            };
            self.climb += ((0..8).map(needed).fold(-0.25 * speed, f64::max) - self.climb) * 1.2 * STEP;
            self.pitch += (-0.1 + 0.25 * (self.climb / speed).atan() - self.pitch) * 0.4 * STEP;
            let next = here + forward * speed * (self.seconds / 3.0).min(1.0) * STEP;
            self.eye = at_height(next, (self.eye.y + self.climb * STEP).max(ground(next) + 2.0));
        }
    }
}
