//! Streams, falls and surf. Each is given its gain in each ear, and its clarity.

use glam::Vec2;

use super::signal::{BLOCK_SECONDS, Block, Drift, Filter, Noise, Rings, UNHEARD, panned};
use crate::foundation::math::smoothstep;

/// Up to this pitch a sound comes through the air and over the ground.
fn cutoff(clarity: f32) -> f32 {
    450.0 + 5500.0 * clarity * clarity
}

#[derive(Default)]
pub(super) struct Stream {
    churn: [Drift; 2],
    filters: [Filter; 2],
    bubbles: Rings,
}

impl Stream {
    /// Running water is the ringing of the bubbles that it traps. Small ones are many, and merge into a rush.
    pub fn add(&mut self, noise: &mut Noise, (gain, clarity): (Vec2, f32), out: &mut Block) {
        if gain.max_element() < UNHEARD {
            return;
        }
        let [surge, gurgle] = [0, 1].map(|index| self.churn[index].next(noise, [1.5, 14.0][index]));
        if noise.happens(200.0 + 450.0 * surge) {
            let dice = &mut noise.dice;
            let hertz = 380.0 * 10.0_f32.powf(dice.between(0.0, 1.0).powf(0.7));
            let level = 0.2 * dice.between(0.15, 1.0).powi(3) * (700.0 / hertz).powf(0.6) * clarity
                / (1.0 + (hertz / cutoff(clarity)).powi(2));
            self.bubbles.strike(hertz, dice.between(0.02, 0.14), gain * panned(dice.between(-0.7, 0.7)) * level);
        }
        self.bubbles.add(out);
        let [rush, air] = &mut self.filters;
        rush.tune(1100.0 + 900.0 * gurgle, 0.55);
        air.tune(cutoff(clarity), 0.6);
        out.iter_mut().for_each(|sample| *sample += air.low(rush.band(noise.white())) * gain * (0.2 + 0.06 * surge));
    }
}

/// Broken water: a rumble, and a hiss that the air takes first.
#[derive(Default)]
struct Roar([Filter; 3]);

impl Roar {
    fn add(&mut self, noise: &mut Noise, [rumble, hiss]: [Vec2; 2], pitch: f32, clarity: f32, out: &mut Block) {
        let [low, high, air] = &mut self.0;
        low.tune(260.0, 0.6);
        high.tune(pitch, 0.3);
        air.tune(cutoff(clarity), 0.6);
        out.iter_mut()
            .for_each(|sample| *sample += low.low(noise.white()) * rumble + air.low(high.band(noise.white())) * hiss);
    }
}

#[derive(Default)]
pub(super) struct Fall {
    pounding: Drift,
    roar: Roar,
}

impl Fall {
    pub fn add(&mut self, noise: &mut Noise, (gain, clarity): (Vec2, f32), out: &mut Block) {
        if gain.max_element() > UNHEARD {
            let pounding = self.pounding.next(noise, 7.0);
            self.roar.add(noise, [gain * (0.6 + 0.35 * pounding), gain * 0.3], 1300.0, clarity, out);
        }
    }
}

/// Two waves, of which one draws back as the next breaks.
#[derive(Default)]
pub(super) struct Surf([Wave; 2]);

#[derive(Default)]
struct Wave {
    age: f32,
    seconds: f32,
    ears: Vec2,
    roar: Roar,
}

impl Surf {
    pub fn add(&mut self, noise: &mut Noise, (gain, clarity): (Vec2, f32), out: &mut Block) {
        for wave in self.0.iter_mut().filter(|_| gain.max_element() > UNHEARD) {
            wave.age += BLOCK_SECONDS;
            if wave.age > wave.seconds {
                let dice = &mut noise.dice;
                (wave.age, wave.seconds) = (0.0, dice.between(9.0, 17.0));
                wave.ears = panned(dice.between(-0.5, 0.5)) * dice.between(0.7, 1.4);
            }
            let share = wave.age / wave.seconds;
            let breaking = smoothstep(0.08, 0.24, share) * smoothstep(0.55, 0.22, share);
            let washing = smoothstep(0.15, 0.3, share) * smoothstep(1.0, 0.25, share);
            let gains = [0.12 + 0.9 * breaking * wave.ears, 0.02 + 0.26 * washing * wave.ears].map(|it| it * gain);
            wave.roar.add(noise, gains, 700.0 + 2600.0 * washing * share.sqrt(), clarity, out);
        }
    }
}
