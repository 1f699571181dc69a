//! The free camera.

use glam::DVec3;

use super::{Clock, Controls, Land, STEP, at_height, level};

/// Metres kept between the eye and the ground or water.
const CLEARANCE: f64 = 1.0;
const SPRINT: f64 = 4.0;
/// The fraction per second by which the velocity nears the one asked for.
const RESPONSE: f64 = 9.0;
/// How far it may go, in multiples of the way from the world's middle to its farthest edge.
const RANGE: f64 = 3.0;

#[derive(Clone, Debug)]
pub(crate) struct Flyer {
    pub eye: DVec3,
    /// Metres a second, without sprinting.
    pub speed: f64,
    velocity: DVec3,
    clock: Clock,
}

impl Flyer {
    pub fn new(eye: DVec3, speed: f64) -> Self {
        Self { eye, speed, velocity: DVec3::ZERO, clock: Clock::default() }
    }

    pub fn is_moving(&self) -> bool {
        self.velocity != DVec3::ZERO
    }

    pub fn advance(&mut self, land: &impl Land, controls: &Controls, seconds: f64) {
        let push = controls.push;
        let along = Controls { push: push.with_z(push.z * controls.pitch.cos()), ..*controls }.level_push();
        let direction = at_height(along, push.y + push.z * controls.pitch.sin()).clamp_length_max(1.0);
        let wanted = direction * self.speed * if controls.sprint { SPRINT } else { 1.0 };
        let limit = land.half_size().max_element() * RANGE + 100.0;
        for _ in 0..self.clock.steps(seconds) {
            self.velocity = self.velocity.lerp(wanted, RESPONSE * STEP);
            if wanted == DVec3::ZERO && self.velocity.length() < self.speed * 0.01 {
                self.velocity = DVec3::ZERO;
            }
            // A bookmark may start it out of range; it just cannot go farther.
            let reach = self.eye.abs().max(DVec3::new(limit, limit * 4.0 + 1e4, limit));
            self.eye = (self.eye + self.velocity * STEP).clamp(-reach, reach);
            self.keep_above(land);
        }
        self.keep_above(land);
    }

    fn keep_above(&mut self, land: &impl Land) {
        let water = land.water(level(self.eye)).map(|(surface, _)| surface);
        self.eye.y = self.eye.y.max(water.or(land.floor(self.eye)).unwrap_or(land.abyss()) + CLEARANCE);
    }
}
