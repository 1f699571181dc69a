//! The small things in the air near the ground.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, Vec3Swizzles};

use super::moment::{DOWNWIND, Home, Moment, Stroke};
use crate::explore::{Habitat, falling, is_leafy};
use crate::foundation::math::smoothstep;
use crate::world::Season;

/// The metres within which they are seen.
const REACH: f32 = 18.0;
const BUTTERFLIES: [Vec3; 4] =
    [Vec3::new(0.8, 0.8, 0.7), Vec3::new(0.75, 0.7, 0.2), Vec3::new(0.55, 0.17, 0.03), Vec3::new(0.25, 0.33, 0.7)];

/// A kind of them: the metres between two, how likely one is at a place, and how it is drawn.
struct Kind {
    apart: f32,
    plenty: f32,
    habitat: fn(Habitat) -> f32,
    draw: fn(&Moment, Home, &mut Vec<Stroke>),
}

fn downwind() -> Vec3 {
    DOWNWIND.extend(0.0).xzy()
}

/// For something that lasts so many seconds and then begins again: its share of that, and how much of it shows.
fn lifetime(moment: &Moment, home: &mut Home, seconds: f32) -> (f32, f32) {
    let age = moment.phase(1.0 / seconds, home.dice.between(0.0, 1.0));
    (age, home.shown * (8.0 * age * (1.0 - age)).min(1.0))
}

fn butterfly(moment: &Moment, mut home: Home, strokes: &mut Vec<Stroke>) {
    let (color, seed) = (BUTTERFLIES[home.dice.between(0.0, 3.99) as usize], home.dice.0);
    let path = |ahead: f32| {
        moment.wander(seed, 0.3, ahead) * Vec3::new(3.0, 0.3, 3.0) + moment.wander(!seed, 3.5, ahead) * 0.12
    };
    let (now, ahead) = (path(0.0), path(0.1) - path(0.0));
    let middle = moment.ground(home.at + now.xz()) + Vec3::Y * (0.85 + now.y);
    let (pose, flap) =
        (Quat::from_rotation_y(ahead.x.atan2(ahead.z)), 0.6 + 0.8 * (TAU * moment.phase(9.0, home.at.x)).sin());
    for side in [-1.0, 1.0] {
        let tip = middle + pose * Vec3::new(side * flap.cos(), flap.sin(), 0.3) * 0.017;
        strokes.push(Stroke::new([middle, tip], [0.003, 0.009], color, home.shown));
    }
}

fn seed(moment: &Moment, mut home: Home, strokes: &mut Vec<Stroke>) {
    let (age, shown) = lifetime(moment, &mut home, 14.0);
    let carried =
        downwind() * (age - 0.5) * 18.0 * moment.view.wind as f32 + moment.wander(home.dice.0, 0.4, 0.0) * 0.4;
    let at = moment.ground(home.at) + carried + Vec3::Y * (0.8 + 2.5 * age);
    strokes.push(Stroke { softness: 1.0, ..Stroke::new([at; 2], [0.012; 2], Vec3::splat(0.9), 0.9 * shown) });
}

/// It swings from side to side as it sinks, and turns over.
fn leaf(moment: &Moment, mut home: Home, strokes: &mut Vec<Stroke>) {
    let ((age, shown), dice) = (lifetime(moment, &mut home, 9.0), &mut home.dice);
    let (swing, axis) = (TAU * age * dice.between(4.0, 7.0), dice.direction());
    let carried = downwind() * (age - 1.0) * 8.0 * moment.view.wind as f32 + axis.with_y(0.0) * 0.35 * swing.sin();
    let at = moment.ground(home.at) + carried + Vec3::Y * (9.0 * (1.0 - age) - 0.05 * (2.0 * swing).cos());
    let along = Quat::from_axis_angle(axis, swing) * axis.any_orthonormal_vector() * 0.018;
    let (color, breadth) = (Vec3::new(0.45, dice.between(0.1, 0.3), 0.025), 0.004 + 0.014 * (1.5 * swing).sin().abs());
    strokes.push(Stroke::new([at - along, at + along], [breadth, 0.4 * breadth], color, shown));
}

fn spindrift(moment: &Moment, mut home: Home, strokes: &mut Vec<Stroke>) {
    let (age, shown) = lifetime(moment, &mut home, 1.8);
    let veer = moment.wander(home.dice.0, 1.2, 0.0);
    let ends = [-1.2, 1.2].map(|along: f32| {
        let at = home.at + DOWNWIND * (along + 11.0 * (age - 0.5)) + DOWNWIND.perp() * veer.x * 0.3 * along;
        moment.ground(at) + Vec3::Y * (0.12 + 0.3 * age)
    });
    let gust = smoothstep(-0.3, 0.6, moment.wander(5, 0.2, -home.at.dot(DOWNWIND) / 6.0).x);
    strokes.push(Stroke {
        softness: 1.0,
        ..Stroke::new(ends, [0.1, 0.15 + 0.4 * age], Vec3::splat(0.9), 0.3 * shown * gust)
    });
}

fn firefly(moment: &Moment, mut home: Home, strokes: &mut Vec<Stroke>) {
    let seconds = home.dice.between(3.0, 6.0);
    let lit = moment.phase(1.0 / seconds, home.dice.between(0.0, 1.0)) * seconds / 1.1;
    if lit < 1.0 {
        let path = moment.wander(home.dice.0, 0.15, 0.0);
        let at = moment.ground(home.at + 2.0 * path.xz()) + Vec3::Y * (0.9 + 0.5 * path.y + 0.15 * lit);
        let light = Stroke::new([at; 2], [0.022; 2], Vec3::new(1.6, 2.4, 0.25), home.shown * (PI * lit).sin());
        strokes.push(Stroke { glow: 1.0, softness: 1.0, ..light });
    }
}

pub(super) fn all(moment: &Moment, strokes: &mut Vec<Stroke>) {
    let (view, fine) = (moment.view, moment.fineness());
    let (wind, in_season) = (view.wind as f32, |shares: [f32; 4]| shares[view.season as usize]);
    let dusk = smoothstep(-2.0, -6.0, view.sun_elevation as f32) * smoothstep(0.2, 0.0, falling(view));
    let sheds = f32::from(view.season == Season::Autumn) * if is_leafy(moment.scene) { 1.0 } else { 0.1 };
    let calm = smoothstep(0.9, 0.5, wind) * smoothstep(8.0, 18.0, view.sun_elevation as f32);
    let kinds = [
        Kind {
            apart: 9.0,
            plenty: fine * calm * in_season([0.4, 0.6, 0.1, 0.0]),
            habitat: |it| it.meadow,
            draw: butterfly,
        },
        Kind { apart: 4.0, plenty: fine * in_season([0.1, 0.4, 0.6, 0.0]), habitat: |it| it.meadow, draw: seed },
        Kind { apart: 3.0, plenty: sheds * (0.3 + 0.7 * wind), habitat: |it| it.wood, draw: leaf },
        Kind {
            apart: 2.5,
            plenty: smoothstep(0.3, 0.9, wind),
            habitat: |it| it.snow * it.exposure * (1.0 - it.wood),
            draw: spindrift,
        },
        Kind {
            apart: 2.5,
            plenty: dusk * in_season([0.2, 0.8, 0.0, 0.0]),
            habitat: |it| (it.meadow + 0.5 * it.wood) * (1.0 - it.exposure),
            draw: firefly,
        },
    ];
    if !moment.is_low() {
        return;
    }
    for (salt, Kind { apart, plenty, habitat, draw }) in (10..).zip(kinds).filter(|(_, kind)| kind.plenty > 0.0) {
        for mut home in moment.homes(salt, apart, REACH) {
            let luck = home.dice.between(0.0, 1.0);
            if luck < plenty && luck < plenty * habitat(moment.habitat(home.at)) {
                draw(moment, home, strokes);
            }
        }
    }
}
