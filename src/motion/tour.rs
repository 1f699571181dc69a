//! The scenic flight. It circles each summit in turn, looking at it, and flies high enough to keep sky in the picture.

use glam::{DVec2, DVec3};

use super::glide::turn_between;
use super::{Clock, Pose, STEP, at_height, level};

/// Seconds to cross the world, and spent circling each summit.
const CROSSING: f64 = 110.0;
const VISIT: f64 = 50.0;
/// The highest that the skyline may stand above the eye, as rise over run.
const SKYLINE: f64 = 0.2;
/// Radians that the skyline is kept above the middle of the picture.
const HEADROOM: f64 = 0.26;
/// Radians by which the gaze leads the summit, which leaves room in the picture to fly into.
const LEAD: f64 = 0.2;
/// Radians a second.
const FASTEST_TURN: f64 = 0.3;
/// Steps between two looks at the ground.
const LOOK_EVERY: u32 = 24;

/// The world, as the scenic flight sees it.
pub(crate) struct Scenery<'a, F> {
    pub half_size: DVec2,
    /// At least one.
    pub summits: &'a [DVec3],
    /// Metres from the lowest ground to the highest.
    pub relief: f64,
    /// Metres to keep above `ground`, which may be coarse.
    pub clearance: f64,
    pub ground: F,
}

impl<F: Fn(DVec2) -> f64> Scenery<'_, F> {
    /// The ground across a picture from `at`, each sample as its distance and height.
    fn in_frame(&self, at: DVec2, yaw: f64) -> impl Iterator<Item = (f64, f64)> {
        let nearest = self.clearance / 2.0;
        (-4..=4).flat_map(move |column| {
            let way = DVec2::from_angle(yaw + 0.17 * f64::from(column)).rotate(DVec2::NEG_Y);
            let distances = std::iter::successors(Some(nearest), |distance| Some(distance * 1.2));
            let in_range = distances.take_while(|&distance| distance * SKYLINE < 2.0 * self.relief + self.clearance);
            in_range.map(move |distance| (distance, (self.ground)(at + way * distance)))
        })
    }

    /// The least height over a place from which a picture has open sky.
    fn open_height(&self, at: DVec2, yaw: f64) -> f64 {
        let heights = self.in_frame(at, yaw).map(|(distance, height)| height - distance * SKYLINE);
        heights.fold((self.ground)(at) + self.clearance, f64::max)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Tour {
    pub pose: Pose,
    velocity: DVec3,
    /// Radians a second.
    turn: f64,
    /// What the last look at the ground called for.
    wanted_height: f64,
    wanted_pitch: f64,
    /// The summits that have had their visit, and the seconds spent at this one.
    visited: usize,
    circled: f64,
    steps: u32,
    clock: Clock,
}

impl Tour {
    pub fn new(pose: Pose) -> Self {
        Self {
            pose,
            velocity: DVec3::ZERO,
            turn: 0.0,
            wanted_height: pose.eye.y,
            wanted_pitch: pose.pitch,
            visited: 0,
            circled: 0.0,
            steps: 0,
            clock: Clock::default(),
        }
    }

    pub fn advance(&mut self, scenery: &Scenery<impl Fn(DVec2) -> f64>, seconds: f64) {
        for _ in 0..self.clock.steps(seconds) {
            self.step(scenery);
        }
    }

    fn step(&mut self, scenery: &Scenery<impl Fn(DVec2) -> f64>) {
        let (extent, here) = (scenery.half_size.max_element() * 2.0, level(self.pose.eye));
        let (speed, radius) = (extent / CROSSING, (1.7 * scenery.relief).clamp(0.18 * extent, 0.33 * extent));
        let to_summit = level(scenery.summits[self.visited % scenery.summits.len()]) - here;
        let (inward, stray) = (to_summit.normalize_or(DVec2::X), to_summit.length() / radius - 1.0);
        self.circled += STEP * f64::from(stray < 0.4);
        if self.circled > VISIT {
            (self.visited, self.circled) = (self.visited + 1, 0.0);
        }

        let outside = here - here.clamp(scenery.half_size * -0.8, scenery.half_size * 0.8);
        let way = inward.perp() + inward * (3.0 * stray).clamp(-1.0, 3.0) - outside / (0.04 * extent);
        let along = level(self.velocity).lerp(way.normalize_or_zero() * speed, 0.4 * STEP);
        let gaze = inward.x.atan2(-inward.y) + LEAD;
        let wanted_turn = (0.5 * turn_between(self.pose.yaw, gaze)).clamp(-FASTEST_TURN, FASTEST_TURN);
        self.turn += (wanted_turn - self.turn) * 1.5 * STEP;

        if self.steps.is_multiple_of(LOOK_EVERY) {
            self.look(scenery, gaze);
        }
        let shortfall = self.wanted_height - self.pose.eye.y;
        let wanted_climb = if shortfall > 0.0 { 0.6 * shortfall } else { (0.15 * shortfall).max(-0.4 * speed) };
        self.velocity = at_height(along, self.velocity.y + (wanted_climb - self.velocity.y) * 2.0 * STEP);
        let eye = self.pose.eye + self.velocity * STEP;
        self.pose = Pose {
            eye: eye.with_y(eye.y.max((scenery.ground)(level(eye)) + 2.0)),
            yaw: self.pose.yaw + self.turn * STEP,
            pitch: self.pose.pitch + (self.wanted_pitch - self.pose.pitch) * 0.5 * STEP,
        };
        self.steps = self.steps.wrapping_add(1);
    }

    /// Looks at the picture as it is, and as it will be over the next seconds, on the turn toward `gaze`.
    fn look(&mut self, scenery: &Scenery<impl Fn(DVec2) -> f64>, gaze: f64) {
        let Pose { eye, yaw, .. } = self.pose;
        let needed = |seconds: f64| {
            let turn = turn_between(yaw, gaze).clamp(-FASTEST_TURN * seconds, FASTEST_TURN * seconds);
            scenery.open_height(level(eye + self.velocity * seconds), yaw + turn)
        };
        self.wanted_height = [0.0, 2.0, 4.0, 6.0].map(needed).into_iter().fold(f64::MIN, f64::max);
        let rises = scenery.in_frame(level(eye), yaw).map(|(distance, height)| (height - eye.y) / distance);
        self.wanted_pitch = (rises.fold(0.0, f64::max).atan() - HEADROOM).min(0.1);
    }
}
