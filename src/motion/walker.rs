//! A person on foot.

use glam::{DVec2, DVec3};

use super::{Clock, Controls, Land, STEP, at_height, level};

/// Metres from the soles to the eye.
pub(crate) const EYE_HEIGHT: f64 = 1.7;
const BODY_RADIUS: f64 = 0.25;
const WALK_SPEED: f64 = 3.6;
const SPRINT_SPEED: f64 = 8.5;
const GRAVITY: f64 = 16.0;
const JUMP_SPEED: f64 = 5.6;
const FASTEST_FALL: f64 = 90.0;
/// The steepest ground that can be walked on, and that can be clung to, as rise over run: 50 and 63 degrees.
const STEEPEST: f64 = 1.19;
const SHEEREST: f64 = 2.0;
/// Metres a second over ground between the two, along its surface.
const SCRAMBLE_SPEED: f64 = 1.1;
/// How many metres on the level cost as much as one of climbing.
const CLIMBING_COST: f64 = 1.6;
/// The metres of a step at walking pace, and those that the head rises and falls by in it.
const STRIDE: f64 = 1.7;
const BOB: f64 = 0.03;
/// The highest ledge that is stepped up or down without a jump.
pub(crate) const LEDGE: f64 = 0.35;
/// The lowest lintel that is ducked under.
const HEADROOM: f64 = 1.6;
/// How many times a second the knees take up what is left of the ground's unevenness.
const KNEES: f64 = 5.0;
/// The depth at which wading becomes swimming.
const SWIMMING_DEPTH: f64 = 1.35;

#[derive(Clone, Debug, Default)]
pub(crate) struct Walker {
    pub feet: DVec3,
    velocity: DVec3,
    grounded: bool,
    /// Steps taken, and how much of a full bob the head makes in each.
    paces: f64,
    swing: f64,
    /// The unevenness underfoot, and as much of it as has reached the head.
    unevenness: f64,
    lift: f64,
    clock: Clock,
}

/// Metres a second on the level, over ground with a gradient. Climbing is slow, and steep rock slower in any direction.
fn pace(controls: &Controls, gradient: DVec2) -> f64 {
    let grade = controls.level_push().normalize_or_zero().dot(gradient);
    let walking = if controls.sprint { SPRINT_SPEED } else { WALK_SPEED } / (1.0 + CLIMBING_COST * grade.max(0.0));
    let scrambling = SCRAMBLE_SPEED / grade.hypot(1.0);
    let steep = ((gradient.length() / STEEPEST - 0.8) / 0.2).clamp(0.0, 1.0);
    walking + (scrambling.min(walking) - walking) * steep
}

impl Walker {
    /// A walker whose eye is at `eye`, or as near as the world's edge allows. In mid-air it falls.
    pub fn new(land: &impl Land, eye: DVec3) -> Self {
        let feet = at_height(level(eye).clamp(-land.half_size(), land.half_size()), eye.y - EYE_HEIGHT);
        Self { feet, ..Self::default() }
    }

    pub fn standing(land: &impl Land, at: DVec2) -> Self {
        let mut walker = Self { grounded: true, ..Self::new(land, at_height(at, f64::MAX)) };
        walker.feet.y = land.floor(walker.feet).unwrap_or(land.abyss() + 50.0);
        let unevenness = land.unevenness(walker.feet);
        Self { unevenness, lift: unevenness, ..walker }
    }

    pub fn eye(&self, bobbing: bool) -> DVec3 {
        let bob = if bobbing { BOB * self.swing * (self.paces * std::f64::consts::TAU).sin() } else { 0.0 };
        self.feet + DVec3::Y * (EYE_HEIGHT + self.lift + bob)
    }

    /// Each is counted as the head is lowest.
    pub fn steps(&self) -> u32 {
        (self.paces + 0.25) as u32
    }

    pub fn is_grounded(&self) -> bool {
        self.grounded
    }

    pub fn is_moving(&self) -> bool {
        self.velocity != DVec3::ZERO || !self.grounded || self.lift != self.unevenness
    }

    /// Call when the world has changed: a walker who was standing stands on the new ground.
    pub fn reground(&mut self, land: &impl Land) {
        let at = level(self.feet).clamp(-land.half_size(), land.half_size());
        self.feet = at_height(at, self.feet.y);
        if let Some(floor) = land.floor(self.feet).filter(|&floor| self.grounded || floor > self.feet.y) {
            self.feet.y = floor;
        }
    }

    pub fn advance(&mut self, land: &impl Land, controls: &Controls, seconds: f64) {
        for _ in 0..self.clock.steps(seconds) {
            self.step(land, controls);
            self.flex(land);
        }
    }

    /// Lets the head follow the unevenness underfoot.
    fn flex(&mut self, land: &impl Land) {
        if self.grounded {
            self.unevenness = land.unevenness(self.feet);
        }
        let left = (self.unevenness - self.lift) * (1.0 - KNEES * STEP);
        self.lift = self.unevenness - if left.abs() < 1e-3 { 0.0 } else { left };
    }

    fn step(&mut self, land: &impl Land, controls: &Controls) {
        let here = level(self.feet);
        let water = land.water(here).filter(|&(surface, _)| surface > self.feet.y);
        let depth = water.map_or(0.0, |(surface, _)| surface - self.feet.y);
        let swimming = depth > SWIMMING_DEPTH - 0.1;
        let gradient = self.gradient(land);
        let sliding = self.grounded && !swimming && gradient.length() > SHEEREST;

        let underfoot = if swimming { DVec2::ZERO } else { gradient };
        let pace = pace(controls, underfoot) * (1.0 - 0.55 * (depth / SWIMMING_DEPTH).min(1.0));
        let drift = water.filter(|_| swimming).map_or(DVec2::ZERO, |(_, current)| current * 0.5);
        let mut wanted = controls.level_push() * pace + drift;
        let mut along = level(self.velocity);
        if sliding {
            // The feet can steer across the slope, but not up it.
            let uphill = gradient.normalize();
            wanted -= uphill * wanted.dot(uphill).max(0.0);
            along -= uphill * along.dot(uphill).max(0.0);
            along = along.lerp(wanted, 1.5 * STEP) - gradient * (GRAVITY * STEP / (1.0 + gradient.length_squared()));
        } else {
            along = along.lerp(wanted, if self.grounded || swimming { 12.0 } else { 1.5 } * STEP);
            if wanted == DVec2::ZERO && along.length() < 0.02 {
                along = DVec2::ZERO;
            }
        }

        let mut rise = (self.velocity.y - GRAVITY * STEP).max(-FASTEST_FALL);
        if swimming {
            rise = self.velocity.y + ((depth - SWIMMING_DEPTH) * 14.0 - self.velocity.y * 7.0) * STEP;
            self.grounded = false;
        } else if self.grounded && gradient.length() <= STEEPEST && controls.push.y > 0.0 {
            (rise, self.grounded) = (JUMP_SPEED, false);
        }

        if rise > 0.0 && self.feet.y + EYE_HEIGHT + BODY_RADIUS > land.ceiling(self.feet) {
            rise = 0.0;
        }
        let there = self.clear_of_walls(land, self.around_obstacles(land, here + along * STEP));
        let there = there.clamp(-land.half_size(), land.half_size());
        let mut next = at_height(there, self.feet.y + rise * STEP);
        if self.meets_wall(land, there) {
            // Whichever way along it is free, the walker slides.
            let sideways =
                [0.8, -0.8, 1.4, -1.4].map(|turn: f64| DVec2::from_angle(turn).rotate(there - here) * turn.cos());
            let stride = sideways.into_iter().find(|&stride| !self.meets_wall(land, here + stride)).unwrap_or_default();
            next = at_height((here + stride).clamp(-land.half_size(), land.half_size()), next.y);
        }
        let mut floor = land.floor(next);
        if floor.is_some_and(|floor| floor > next.y + LEDGE) && land.floor(self.feet).is_none() {
            // The side of a hole is a wall, not a way back up.
            (next, along, floor) = (at_height(here, next.y), DVec2::ZERO, None);
        }
        let reach = if self.grounded { LEDGE } else { 0.0 };
        let landing = floor.filter(|&floor| next.y <= floor + reach);
        self.grounded = landing.is_some();
        self.feet = next.with_y(landing.unwrap_or(next.y));
        self.velocity = at_height(along, if self.grounded { 0.0 } else { rise });
        let effort = if self.grounded { (level(self.feet).distance(here) / STEP / WALK_SPEED).min(1.6) } else { 0.0 };
        // A faster walker takes longer steps, as well as more of them.
        self.paces += effort.sqrt() * WALK_SPEED / STRIDE * STEP;
        self.swing += (effort - self.swing) * 10.0 * STEP;
        if floor.is_none() && self.feet.y < land.abyss() {
            *self = Self { clock: self.clock, ..Self::standing(land, land.spawn()) };
        }
    }

    /// Whether a stride to `there` would take the body into a step too high to climb, such as the side of an outcrop.
    fn meets_wall(&self, land: &impl Land, there: DVec2) -> bool {
        let Some(heading) = (there - level(self.feet)).try_normalize() else { return false };
        let rise = |at: DVec2| land.floor(at_height(at, self.feet.y)).map_or(0.0, |floor| floor - self.feet.y);
        rise(there + heading * BODY_RADIUS) > LEDGE + STEEPEST * BODY_RADIUS && rise(level(self.feet)) < LEDGE
    }

    /// Rise per metre under the feet. A drop to one side, as at a bridge's edge, is not a slope.
    fn gradient(&self, land: &impl Land) -> DVec2 {
        DVec2::from([DVec3::X, DVec3::Z].map(|axis| {
            let [ahead, behind] = [1.0, -1.0].map(|side| {
                land.floor(self.feet + axis * side * BODY_RADIUS)
                    .map_or(0.0, |floor| (floor - self.feet.y) * side / BODY_RADIUS)
            });
            if ahead * behind <= 0.0 { 0.0 } else { ahead.abs().min(behind.abs()).copysign(ahead) }
        }))
    }

    /// The nearest place to `to` where the body, from the knees up, is in no wall. Two pushes get it out of a corner.
    fn clear_of_walls(&self, land: &impl Land, mut to: DVec2) -> DVec2 {
        // Above what a slope that can be walked, or a stair, puts beside the shins.
        let knees = LEDGE + 0.1;
        for _ in 0..2 {
            let Some(way) = land.wall(at_height(to, self.feet.y + knees), BODY_RADIUS, HEADROOM - knees) else { break };
            to -= way.normalize_or_zero() * (BODY_RADIUS - way.length());
        }
        to
    }

    /// One obstacle turns the walker aside. Between several it squeezes through slowly, so that none can trap it.
    fn around_obstacles(&self, land: &impl Land, to: DVec2) -> DVec2 {
        let overlap = |obstacle: &super::Obstacle| obstacle.radius + BODY_RADIUS - to.distance(obstacle.at);
        let mut touching =
            land.obstacles().iter().filter(|obstacle| obstacle.top > self.feet.y + LEDGE && overlap(obstacle) > 0.0);
        match (touching.next(), touching.next()) {
            (None, _) => to,
            (Some(one), None) => {
                to + (to - one.at).normalize_or(DVec2::X) * overlap(one).min(1.5 * SPRINT_SPEED * STEP)
            }
            (Some(_), Some(_)) => level(self.feet).lerp(to, 0.4),
        }
    }
}
