//! Birds, which are only ever seen small: soaring over ridges, wheeling over the sea, or getting away.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::moment::{Home, Moment, Stroke};
use crate::foundation::math::smoothstep;

struct Species {
    /// In metres: from wing tip to wing tip, and half a wing's breadth over that.
    span: f32,
    chord: f32,
    /// How far its hands are swept back, over its span.
    sweep: f32,
    /// Wing beats a second, and metres a second.
    beats: f32,
    speed: f32,
    color: Vec3,
}

const EAGLE: Species =
    Species { span: 2.1, chord: 0.075, sweep: 0.02, beats: 2.3, speed: 11.0, color: Vec3::new(0.04, 0.03, 0.02) };
const GULL: Species = Species { span: 1.35, chord: 0.048, sweep: 0.1, beats: 2.8, speed: 9.0, color: Vec3::splat(0.6) };
const PIPIT: Species =
    Species { span: 0.26, chord: 0.09, sweep: 0.12, beats: 11.0, speed: 7.0, color: Vec3::new(0.07, 0.05, 0.03) };
/// The metres between which a bird in the grass takes fright, and the seconds until it is out of sight.
const FRIGHT: std::ops::Range<f32> = 9.0..13.0;
const ESCAPE: f32 = 7.0;

impl Species {
    /// `pose` turns one that flies along -z. `flap` is the radians that its wings are raised, and `lag` that its hands are.
    fn draw(&self, middle: Vec3, pose: Quat, [flap, lag]: [f32; 2], opacity: f32, strokes: &mut Vec<Stroke>) {
        let mut stroke = |ends: [Vec3; 2], radii: [f32; 2]| {
            let ends = ends.map(|end| middle + pose * end * self.span);
            strokes.push(Stroke::new(ends, radii.map(|it| it * self.span), self.color, opacity));
        };
        stroke([Vec3::Z * -0.12, Vec3::Z * 0.2], [0.04, 0.028]);
        for side in [-1.0, 1.0] {
            let wrist = Vec3::new(side * flap.cos(), flap.sin(), -0.15) * 0.22;
            let tip = wrist + Vec3::new(side * lag.cos(), lag.sin(), 0.0) * 0.27 + Vec3::Z * self.sweep;
            // A wing is flat, so on the whole it looks thinner than it is broad.
            stroke([Vec3::ZERO, wrist], [0.6 * self.chord; 2]);
            stroke([wrist, tip], [0.6 * self.chord, 0.15 * self.chord]);
        }
    }

    /// The wings, when they beat with some `effort` from 0 to 1.
    fn wings(&self, moment: &Moment, start: f32, effort: f32) -> [f32; 2] {
        let turn = TAU * moment.phase(self.beats, start);
        [0.16 + 0.6 * effort * turn.sin(), -0.06 + 0.9 * effort * (turn - 0.8).sin()]
    }

    /// Some that circle over a place, banked into the turn, and beat their wings for a share of the time.
    fn circle(
        &self,
        moment: &Moment,
        home: &mut Home,
        (count, height): (f32, f32),
        beating: f32,
        strokes: &mut Vec<Stroke>,
    ) {
        for _ in 0..count as u8 {
            let Home { at, dice, shown } = home;
            let (radius, way) = (self.span * dice.between(12.0, 28.0), dice.between(-1.0, 1.0).signum());
            let turn =
                Quat::from_rotation_y(way * TAU * moment.phase(self.speed / (TAU * radius), dice.between(0.0, 1.0)));
            let drift = moment.wander(dice.0, 0.03, 0.0) * Vec3::new(1.2, 0.3, 1.2) * radius;
            let middle =
                at.extend(height + radius * dice.between(0.4, 1.2)).xzy() + drift + turn * Vec3::X * way * radius;
            let restless = moment.wander(!dice.0, 0.35, 0.0);
            let bank =
                Quat::from_rotation_z(way * (self.speed * self.speed / (9.8 * radius)).atan() + 0.2 * restless.y);
            let effort = smoothstep(0.0, 0.15, restless.x - 0.8 + 1.6 * beating);
            self.draw(middle, turn * bank, self.wings(moment, radius, effort), *shown * moment.fineness(), strokes);
        }
    }
}

pub(super) fn soaring(moment: &Moment, strokes: &mut Vec<Stroke>) {
    if moment.fineness() == 0.0 {
        return;
    }
    for mut home in moment.homes(1, 420.0, 1100.0) {
        let (habitat, count) = (moment.habitat(home.at), home.dice.between(1.0, 2.4));
        if habitat.exposure > 0.7 && !habitat.is_sea && home.dice.chance(0.7) {
            EAGLE.circle(moment, &mut home, (count, habitat.ground + moment.scene.tallest_prop + 15.0), 0.1, strokes);
        }
    }
    let Some(sea) = moment.scene.terrain.features().sea_level else { return };
    for mut home in moment.homes(2, 170.0, 600.0) {
        let is_sea = |way: Vec2| moment.habitat(home.at + way * 220.0).is_sea;
        if is_sea(Vec2::ZERO) && ![Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().all(is_sea) {
            let count = home.dice.between(-2.0, 6.0);
            GULL.circle(moment, &mut home, (count, sea as f32 + 4.0), 0.45, strokes);
        }
    }
}

struct Flight {
    from: Vec3,
    away: Vec2,
    began: f64,
}

/// The birds that have been put up from the grass.
#[derive(Default)]
pub(super) struct Startled {
    flights: Vec<Flight>,
    last_eye: Option<Vec3>,
}

impl Startled {
    pub fn fly(&mut self, moment: &Moment, strokes: &mut Vec<Stroke>) {
        let eye = moment.eye;
        let last = self.last_eye.replace(eye).filter(|last| last.distance(eye) < FRIGHT.end - FRIGHT.start);
        self.flights.retain(|flight| (0.0..f64::from(ESCAPE)).contains(&(moment.time - flight.began)));
        for Home { at, mut dice, .. } in moment.homes(3, 55.0, 2.0 * FRIGHT.end) {
            let is_crossed =
                last.is_some_and(|last| last.xz().distance(at) > FRIGHT.end && eye.xz().distance(at) <= FRIGHT.end);
            if is_crossed && moment.is_low() && dice.chance(moment.habitat(at).meadow * moment.fineness()) {
                self.flights.extend((0..dice.between(1.0, 3.5) as u8).map(|number| Flight {
                    from: moment.ground(at + Vec2::X * f32::from(number)),
                    away: Vec2::from_angle(dice.between(-0.7, 0.7)).rotate((at - eye.xz()).normalize()),
                    began: moment.time,
                }));
            }
        }
        for Flight { from, away, began } in &self.flights {
            let age = (moment.time - began) as f32;
            // It bounds: a burst of beats, and a dip with its wings closed.
            let bound = (TAU * 1.3 * age + 3.0 * away.x).sin();
            let at = from.xz() + away * PIPIT.speed * (age - 0.4 * (1.0 - (-age / 0.4).exp()));
            let rise = moment.habitat(at).ground - moment.habitat(from.xz()).ground;
            let middle = at.extend(from.y + rise.max(0.0) + 2.2 * age.sqrt() + 0.15 * bound * age.min(1.0)).xzy();
            let wings = if bound > 0.5 && age > 1.0 { [-1.2, -1.5] } else { PIPIT.wings(moment, away.y, 1.0) };
            let pose = Quat::from_rotation_y((-away.x).atan2(-away.y));
            PIPIT.draw(middle, pose, wings, smoothstep(ESCAPE, ESCAPE - 2.0, age), strokes);
        }
    }
}
