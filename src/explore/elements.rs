//! What the weather does that is both seen and heard.

use glam::Vec2;

use super::Scene;
use crate::foundation::dice::Dice;
use crate::foundation::math::{hash, smoothstep};
use crate::world::{Document, View};

/// The seconds of a downpour that soak the ground, and those in which it dries.
const SOAKING: f32 = 12.0;
const DRYING: f32 = 120.0;
/// The least `rain` that has lightning, and the seconds in which it may strike once.
const THUNDERY: f64 = 0.7;
const STRIKE_PERIOD: f64 = 14.0;

/// What the weather so far has left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Past {
    /// The seconds of a full wind that have blown.
    pub blown: f64,
    /// From 0 to 1: how wet the ground is or, where it is cold, how much fresh snow lies.
    pub soak: f32,
}

/// A flash of lightning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Strike {
    /// Tells it from the others.
    pub seed: u32,
    /// The seconds since it struck.
    pub age: f32,
    /// The metres to it from the eye, on the map.
    pub way: Vec2,
}

/// From 0 to 1: how much falls round the eye. The first of a shower is only seen from afar.
pub(crate) fn falling(view: &View) -> f32 {
    view.rain as f32 * smoothstep(0.05, 0.3, view.rain as f32)
}

/// The heights between which what falls turns from rain to snow.
pub(crate) fn sleet(scene: &Scene, view: &View) -> [f32; 2] {
    let [line, fringe] = scene.catalogue.land.season(view.season).snow_line(&scene.terrain);
    [line - 2.0 * fringe, line - fringe + 0.1]
}

/// From 0 in a desert to 1 in a land that is green.
pub(crate) fn dampness(document: &Document) -> f32 {
    document.climate.as_ref().map_or(1.0, |climate| smoothstep(200.0, 900.0, climate.rainfall as f32))
}

impl Past {
    /// If the weather had always been as it is.
    pub fn of(view: &View, time: f64) -> Self {
        Self { blown: time * view.wind, soak: falling(view).sqrt() }
    }

    /// Wetting and drying go `haste` times as fast as the wind.
    pub fn advance(&mut self, view: &View, seconds: f64, haste: f64) {
        let (steady, hastened) = (Self::of(view, seconds), (seconds * haste) as f32);
        self.blown += steady.blown;
        self.soak = steady.soak.clamp(self.soak - hastened / DRYING, self.soak + hastened / SOAKING);
    }
}

impl Strike {
    /// The last one, if it was not long ago.
    pub fn at(view: &View, time: f64) -> Option<Self> {
        let seed = hash(7, (time / STRIKE_PERIOD) as i32, 0);
        let dice = &mut Dice(seed);
        let age = (time % STRIKE_PERIOD) as f32 - dice.between(1.0, 0.6 * STRIKE_PERIOD as f32);
        let way = Vec2::from_angle(dice.between(0.0, std::f32::consts::TAU)) * dice.between(1400.0, 4000.0);
        (view.rain >= THUNDERY && age >= 0.0 && dice.chance(0.7)).then_some(Self { seed, age, way })
    }

    /// From 0 to 1. It has two strokes, and never more, since faster flicker can do harm.
    pub fn brightness(&self) -> f32 {
        let stroke =
            |start: f32| if self.age < start { 0.0 } else { (1.0 - (self.age - start) / 0.22).max(0.0).powi(2) };
        stroke(0.0).max(0.7 * stroke(0.25))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ground_soaks_in_a_downpour_and_dries_more_slowly() {
        let (mut past, [wet, dry]) = (Past::default(), [1.0, 0.0].map(|rain| View { rain, ..View::default() }));
        let soaks = [(&wet, 6.0), (&wet, 60.0), (&dry, 60.0), (&dry, 90.0)].map(|(view, seconds)| {
            past.advance(view, seconds, 1.0);
            past.soak
        });
        assert_eq!(soaks, [0.5, 1.0, 0.5, 0.0]);
    }
}
