//! The passing day: a clock that runs, weather that goes its own way, and the blend from any weather to the next.
//!
//! None of it is written to the world, so it is no work to save and no step to undo.

use super::hour::{latitude_of, shown_view, sun_at};
use crate::explore::{Past, dampness};
use crate::foundation::dice::Dice;
use crate::foundation::math::{hash, smoothstep};
use crate::world::{Document, View, sun_path};

/// The seconds in which a key of the weather goes from 0 to 1.
const BLEND: f64 = 8.0;
/// The steps in an hour by which the sun moves. Each is a fifth of its radius, and redraws the world's shadows.
const SUN_STEPS: f64 = 300.0;
/// How many times as fast as life the clock goes when changing weather starts it.
pub(super) const USUAL_SPEED: f64 = 60.0;

#[derive(Default)]
pub(super) struct Skies {
    /// How many times as fast as life the clock goes.
    pub speed: f64,
    pub is_changing: bool,
    pub past: Past,
    /// The hours that it has run since `sun` was set.
    hours: f64,
    /// The seed and the sun that the world last had, and the weather on show in it.
    sun: Option<(i64, [f64; 2])>,
    weather: Option<[f64; 5]>,
}

/// The weather of a land, some hours after the first midnight: see [`View::weather`]. Mist burns off in the morning, cloud
/// builds until a shower may fall, and the evening clears.
fn forecast(document: &Document, hours: f64) -> [f64; 5] {
    let (dice, damp) = (&mut Dice(hash(document.seed32(), hours.div_euclid(24.0) as i32, 52)), dampness(document));
    let hour = hours.rem_euclid(24.0) as f32;
    let between = |[from, full, fading, gone]: [f32; 4]| smoothstep(from, full, hour) * smoothstep(gone, fading, hour);
    let (start, lasting) = (dice.between(13.0, 15.5), dice.between(0.7, 1.6));
    let shower = dice.between(0.3, 1.15).min(1.0) * f32::from(dice.chance(0.15 + 0.65 * damp));
    let rain = shower * between([start, start + 0.6, start + 0.6 + lasting, start + 1.2 + lasting]);
    let clouds = 0.08 + between([8.5, 13.5, 16.5, 20.0]) * (0.15 + 0.3 * damp + 0.2 * shower);
    let mist = 0.1 + damp * dice.between(0.4, 0.8) * between([1.0, 5.0, 7.0, 10.0]) + 0.3 * rain;
    [clouds, mist, 0.2 + 0.3 * mist, 0.1 + 0.6 * clouds + 0.45 * rain, rain].map(|key| key.min(1.0).into())
}

impl Skies {
    /// Since the first midnight.
    fn all_hours(&self, document: &Document) -> f64 {
        let view = shown_view(document);
        sun_path::hour_of(latitude_of(document), [view.sun_azimuth, view.sun_elevation]) + self.hours
    }

    pub fn hour(&self, document: &Document) -> f64 {
        self.all_hours(document) % 24.0
    }

    /// Makes the next frame's sun the world's own.
    pub fn reset_clock(&mut self) {
        self.hours = 0.0;
    }

    /// Makes the next frame's weather the world's own, with no blend.
    pub fn cut(&mut self) {
        (self.weather, self.sun) = (None, None);
    }

    /// The view that it is blending toward.
    pub fn aim(&self, document: &Document) -> View {
        let (mut view, hours) = (shown_view(document).into_owned(), self.all_hours(document));
        if self.hours > 0.0 {
            [view.sun_azimuth, view.sun_elevation] = sun_at(document, (hours * SUN_STEPS).floor() / SUN_STEPS);
        }
        if self.is_changing {
            view.set_weather(forecast(document, hours).map(|key| (key * 1e3).round() / 1e3));
        }
        view
    }

    pub fn view(&self, document: &Document) -> View {
        let mut view = self.aim(document);
        self.weather.inspect(|&weather| view.set_weather(weather));
        view
    }

    /// Whether it needs frames, with nobody there.
    pub fn is_moving(&self, document: &Document) -> bool {
        self.speed > 0.0 || self.weather.is_some_and(|weather| weather != self.aim(document).weather())
    }

    /// The weather always blends, and the clock and the wind go on only for the seconds that are `lived`.
    pub fn advance(&mut self, document: &Document, seconds: f64, lived: Lived) {
        let sun = (document.seed, [document.view.sun_azimuth, document.view.sun_elevation]);
        if self.sun.replace(sun) != Some(sun) {
            self.reset_clock();
        }
        self.hours += lived.clock * self.speed / 3600.0;
        let (aim, haste) = (self.aim(document), (self.speed / USUAL_SPEED).max(1.0));
        let step = seconds * haste / BLEND;
        let blended =
            |shown: [f64; 5]| std::array::from_fn(|key| aim.weather()[key].clamp(shown[key] - step, shown[key] + step));
        let was = self.weather;
        self.weather = was.map(blended).or_else(|| {
            self.past.soak = Past::of(&aim, 0.0).soak;
            Some(aim.weather())
        });
        let view = self.view(document);
        self.past.advance(&view, lived.wind, haste);
        // With wind and water paused, nobody would wait for it.
        if lived.wind == 0.0 && was != self.weather {
            self.past.soak = Past::of(&view, 0.0).soak;
        }
    }
}

/// The seconds of a frame that count for the clock, and for wind and water.
#[derive(Clone, Copy)]
pub(super) struct Lived {
    pub clock: f64,
    pub wind: f64,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changing_day_has_morning_mist_and_afternoon_showers_and_never_jumps() {
        let (document, mut skies) =
            (Document::default(), Skies { speed: 600.0, is_changing: true, ..Skies::default() });
        let frames = (0..20_000).map(|_| {
            skies.advance(&document, 0.05, Lived { clock: 0.05, wind: 0.05 });
            (skies.hour(&document), skies.view(&document))
        });
        let frames: Vec<_> = frames.collect();
        let most = |hours: std::ops::Range<f64>, key: usize| {
            frames.iter().filter(|it| hours.contains(&it.0)).map(|it| it.1.weather()[key]).fold(0.0, f64::max)
        };
        assert!(most(5.0..7.0, 1) > 0.5 && most(11.0..12.0, 1) < 0.15);
        assert!(most(14.0..17.0, 4) > 0.3 && most(20.0..24.0, 4) == 0.0 && most(20.0..24.0, 0) < 0.1);
        let is_smooth = |[(_, a), (_, b)]: &[(f64, View); 2]| {
            a.weather().iter().zip(b.weather()).all(|(a, b)| (a - b).abs() < 0.03)
        };
        assert!(frames.array_windows().all(is_smooth));
    }

    #[test]
    fn at_the_speed_of_life_the_sun_moves_five_times_a_minute() {
        let (document, mut skies) = (Document::default(), Skies { speed: 1.0, ..Skies::default() });
        let mut suns = Vec::from_iter((0..600).map(|_| {
            skies.advance(&document, 0.1, Lived { clock: 0.1, wind: 0.1 });
            skies.view(&document).sun_azimuth
        }));
        suns.dedup();
        assert!((5..=6).contains(&suns.len()), "{suns:?}");
    }
}
