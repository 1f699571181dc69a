//! Songbirds and crickets, whose voices are nearly pure tones. None is ever close.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

use super::signal::{BLOCK_SECONDS, Block, Drift, Noise, Tone, UNHEARD, panned};
use crate::foundation::dice::Dice;
use crate::foundation::math::lerp;

/// The songs that begin in a second, at each of a few perches, when birds are thickest.
const SONG_RATE: f32 = 0.11;

/// A whistle that slides from one pitch through another to a third, and the silence after it.
#[derive(Clone, Copy, Default)]
struct Note {
    hertz: [f32; 3],
    seconds: f32,
    rest: f32,
    level: f32,
}

/// The notes of a song, last first.
fn song(dice: &mut Dice) -> Vec<Note> {
    let (key, mut notes) = (dice.between(0.9, 1.1), Vec::new());
    let mut sing = |hertz: [f32; 3], seconds: f32, rest: f32, level: f32| {
        notes.push(Note { hertz: hertz.map(|it| it * key), seconds, rest, level })
    };
    match dice.between(0.0, 3.0) as u8 {
        // A tit's two notes, over and over.
        0 => (0..dice.between(3.0, 7.0) as u8).for_each(|_| {
            sing([5600.0, 5300.0, 5100.0], 0.09, 0.04, 0.7);
            sing([3800.0, 3600.0, 3550.0], 0.13, 0.11, 1.0);
        }),
        // A willow warbler's cascade, which swells as it falls.
        1 => {
            let count = dice.between(12.0, 19.0);
            for share in (0..count as u8).map(|note| f32::from(note) / count) {
                let top = lerp(6200.0, 3400.0, (share * 4.0).floor() / 4.0) * dice.between(0.97, 1.03);
                sing([top, 0.9 * top, 0.68 * top], lerp(0.07, 0.12, share), 0.055, 0.3 + 0.7 * (PI * share).sin());
            }
        }
        // A thrush's fluting, with a thin twitter at the end.
        _ => {
            let count = dice.between(5.0, 10.0) as u8;
            for note in 0..count {
                let is_twitter = note + 3 >= count;
                let middle = if is_twitter { dice.between(4500.0, 6800.0) } else { dice.between(1700.0, 2900.0) };
                let (seconds, level) = if is_twitter { (0.05, 0.35) } else { (dice.between(0.09, 0.28), 1.0) };
                sing(
                    [dice.between(0.8, 1.15), 1.0, dice.between(0.82, 1.2)].map(|it| it * middle),
                    seconds,
                    dice.between(0.02, 0.07),
                    level,
                );
            }
        }
    }
    notes.reverse();
    notes
}

#[derive(Default)]
struct Singer {
    notes: Vec<Note>,
    age: f32,
    /// Toward it, and shorter as it is farther off.
    way: Vec2,
    gain: Vec2,
    tone: Tone,
}

#[derive(Default)]
pub(super) struct Songbirds([Singer; 3]);

impl Songbirds {
    pub fn add(&mut self, noise: &mut Noise, plenty: f32, right: Vec2, out: &mut Block) {
        for singer in &mut self.0 {
            let Some(&Note { hertz: [first, middle, last], seconds, rest, level }) = singer.notes.last() else {
                if noise.happens(SONG_RATE * plenty) {
                    let dice = &mut noise.dice;
                    (singer.notes, singer.way) =
                        (song(dice), Vec2::from_angle(dice.between(0.0, TAU)) * dice.between(0.25, 1.0));
                }
                continue;
            };
            singer.age += BLOCK_SECONDS;
            let share = (singer.age / seconds).min(1.0);
            let waver = 1.0 + 0.012 * (TAU * 55.0 * singer.age).sin();
            let hertz = lerp(lerp(first, middle, share), lerp(middle, last, share), share) * waver;
            let gain = panned(singer.way.normalize().dot(right))
                * 0.04
                * level
                * singer.way.length()
                * (PI * share).sin().max(0.0);
            singer.tone.add(hertz, [std::mem::replace(&mut singer.gain, gain), gain], out);
            if singer.age > seconds + rest {
                singer.notes.pop();
                singer.age = 0.0;
            }
        }
    }
}

#[derive(Default)]
struct Cricket {
    /// The seconds since its chirp began, and until its next.
    age: f32,
    period: f32,
    /// It sings in bouts.
    mood: Drift,
    gain: Vec2,
    tone: Tone,
}

#[derive(Default)]
pub(super) struct Crickets([Cricket; 4]);

impl Crickets {
    /// A chirp is three or four strokes of the wing.
    pub fn add(&mut self, noise: &mut Noise, plenty: f32, right: Vec2, out: &mut Block) {
        const STROKES: f32 = 29.0;
        for (number, cricket) in (0_u8..).zip(&mut self.0).filter(|_| plenty > UNHEARD) {
            cricket.age += BLOCK_SECONDS;
            if cricket.age > cricket.period {
                (cricket.age, cricket.period) =
                    (0.0, (0.31 + 0.04 * f32::from(number)) * noise.dice.between(0.92, 1.12));
            }
            let (strokes, mood) = (cricket.age * STROKES, (2.0 * cricket.mood.next(noise, 0.12) - 0.5).clamp(0.0, 1.0));
            let level = if strokes < f32::from(3 + number % 2) { (PI * strokes).sin().powi(2) } else { 0.0 };
            let gain = panned(Vec2::from_angle(2.4 * f32::from(number)).dot(right)) * 0.014 * plenty * mood * level;
            let hertz = 4450.0 + 130.0 * f32::from(number) - 150.0 * strokes.fract();
            cricket.tone.add(hertz, [std::mem::replace(&mut cricket.gain, gain), gain], out);
        }
    }
}
