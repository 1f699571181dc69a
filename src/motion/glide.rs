//! A quick, smooth flight from one view to another, over whatever lies between.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::{at_height, level};

/// The seconds that the shortest glide takes, and the longest.
const SECONDS: [f64; 2] = [0.45, 2.8];
/// Places along the way at which the ground is asked for.
const SOUNDINGS: u32 = 48;
/// What the arch is heightened by, for the ground between those places.
const HEADROOM: f64 = 1.15;
/// How many times as long a journey takes.
const LEISURE: f64 = 3.5;

/// Where the eye is, and which way it looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub eye: DVec3,
    /// Radians clockwise from north, and above the horizon.
    pub yaw: f64,
    pub pitch: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Glide {
    from: Pose,
    pub to: Pose,
    /// Metres that the middle of the way is lifted by.
    arch: f64,
    /// What is kept in the middle of the picture on the way.
    watched: Option<DVec3>,
    duration: f64,
    elapsed: f64,
}

/// The turn from one yaw to another, the short way round.
pub(crate) fn turn_between(from: f64, to: f64) -> f64 {
    (to - from + PI).rem_euclid(TAU) - PI
}

/// From 0 to 1 and back, so that an arched way sets off gently, and meets the ground from above the trees.
fn arch_at(share: f64) -> f64 {
    2.6 * share * (1.0 - share).max(0.0).sqrt()
}

impl Glide {
    /// `ground` may be coarse, and should include what stands on it.
    pub fn new(from: Pose, to: Pose, ground: impl Fn(DVec2) -> f64) -> Self {
        let distance = from.eye.distance(to.eye);
        let lift = |sounding: u32| {
            let share = f64::from(sounding) / f64::from(SOUNDINGS);
            let point = from.eye.lerp(to.eye, share);
            (ground(level(point)) - point.y) / arch_at(share)
        };
        // A short hop is not worth an arch over a forest.
        let arch = (1..SOUNDINGS).map(lift).fold(0.0, f64::max);
        let arch = (HEADROOM * arch).min(0.6 * level(to.eye - from.eye).length());
        let turn = turn_between(from.yaw, to.yaw).abs();
        let duration = (0.4 * (1.0 + distance / 4.0).ln()).max(0.45 * turn).clamp(SECONDS[0], SECONDS[1]);
        Self { from, to, arch, watched: None, duration, elapsed: 0.0 }
    }

    /// Makes it a journey to be enjoyed: slower, and facing a place.
    pub fn watching(self, place: DVec3) -> Self {
        Self { watched: Some(place), duration: self.duration * LEISURE, ..self }
    }

    pub fn is_over(&self) -> bool {
        self.elapsed >= self.duration
    }

    /// Turns the whole glide, so that the mouse never stops answering.
    pub fn turn(&mut self, yaw: f64, pitch: f64) {
        self.watched = self.watched.map(|place| {
            let way = place - self.from.eye;
            self.from.eye + at_height(DVec2::from_angle(yaw).rotate(level(way)), way.y + pitch * level(way).length())
        });
        for pose in [&mut self.from, &mut self.to] {
            (pose.yaw, pose.pitch) = (pose.yaw + yaw, (pose.pitch + pitch).clamp(-1.55, 1.55));
        }
    }

    pub fn advance(&mut self, seconds: f64) -> Pose {
        self.elapsed += seconds;
        let (time, Self { from, to, .. }) = ((self.elapsed / self.duration).min(1.0), &*self);
        let turned = time * time * (3.0 - 2.0 * time);
        // The ground rushes by when it is near, so the end is much slower than the start.
        let share = 1.0 - (1.0 - time.powi(3)).powi(2) * (1.0 - turned).powi(2);
        let point = from.eye.lerp(to.eye, share);
        let eye = at_height(level(point), point.y + self.arch * arch_at(share));
        let gaze = |pose: &Pose| DVec2::new(pose.yaw, pose.pitch);
        let toward =
            |from: DVec2, to: DVec2, share: f64| from + DVec2::new(turn_between(from.x, to.x), to.y - from.y) * share;
        let DVec2 { x: yaw, y: pitch } = match self.watched {
            None => toward(gaze(from), gaze(to), turned),
            Some(place) => {
                // By the way that it lay at the start, since it may be stood on at the end.
                let (way, left) = (level(place - from.eye), place - eye);
                let watching =
                    DVec2::new(way.x.atan2(-way.y), left.y.atan2(level(left).length() + 0.05 * way.length()));
                let eased = |time: f64| time.clamp(0.0, 1.0).powi(2) * (3.0 - 2.0 * time.clamp(0.0, 1.0));
                toward(toward(gaze(from), watching, eased(time / 0.25)), gaze(to), eased((time - 0.65) / 0.35))
            }
        };
        Pose { eye, yaw, pitch }
    }
}
