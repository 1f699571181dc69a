//! A walker who follows a way with no key held.

use glam::{DVec2, DVec3};

use super::glide::turn_between;
use super::{Controls, Land, Walker, level};

/// The seconds for which it keeps one heading, and the metres from a point at which it turns to the next.
const STRIDE: f64 = 1.0 / 30.0;
const NEAR: f64 = 0.5;
/// The seconds after which it has been stopped by something, and is lifted past that.
const PATIENCE: f64 = 8.0;
/// The gaze is on the way this many points ahead, and makes up its lag this many times a second.
const LOOK_AHEAD: usize = 8;
const NECK: f64 = 1.2;

#[derive(Clone, Debug)]
pub(crate) struct Hike {
    points: Vec<DVec2>,
    next: usize,
    /// Seconds since a point was passed.
    waited: f64,
}

fn bearing(way: DVec2) -> f64 {
    way.x.atan2(-way.y)
}

impl Hike {
    pub fn new(points: Vec<DVec2>) -> Self {
        Self { points, next: 0, waited: 0.0 }
    }

    pub fn is_over(&self) -> bool {
        self.next == self.points.len()
    }

    /// Gives the radians by which a gaze at `yaw` turns toward the way ahead meanwhile.
    pub fn advance(&mut self, walker: &mut Walker, land: &impl Land, yaw: f64, seconds: f64) -> f64 {
        let strides = (seconds / STRIDE).ceil();
        for _ in 0..strides as usize {
            let Some(&goal) = self.points.get(self.next) else { break };
            let way = goal - level(walker.feet);
            walker.advance(
                land,
                &Controls { push: DVec3::Z, yaw: bearing(way), ..Controls::default() },
                seconds / strides,
            );
            self.waited += seconds / strides;
            if self.waited > PATIENCE + way.length() {
                *walker = Walker::standing(land, goal);
            }
            if goal.distance(level(walker.feet)) < NEAR {
                (self.next, self.waited) = (self.next + 1, 0.0);
            }
        }
        let ahead = self.points.get(self.next + LOOK_AHEAD).map(|ahead| bearing(ahead - level(walker.feet)));
        ahead.map_or(0.0, |ahead| turn_between(yaw, ahead) * (1.0 - (-NECK * seconds).exp()))
    }
}
