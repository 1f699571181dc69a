//! The sound of a place, which is all synthesised. Every voice is driven by chance, so none repeats.
//!
//! [`Ambience`] says what there is to hear at a point, and a [`Mixer`] makes samples of that.

mod air;
mod ambience;
mod creatures;
mod signal;
mod steps;
#[cfg(test)]
mod tests;
mod water;

use glam::Vec2;

use self::air::{Rain, Thunder, Wind};
pub(crate) use self::ambience::Ambience;
use self::creatures::{Crickets, Songbirds};
pub(crate) use self::signal::RATE;
use self::signal::{BLOCK, BLOCK_SECONDS, Block, Echoes, Noise};
use self::steps::Steps;
use self::water::{Fall, Stream, Surf};
use crate::explore::Strike;

/// The seconds in which the mix goes 63% of the way to another place, and to another volume.
const SETTLING: f32 = 0.35;
const FADING: f32 = 0.06;

/// All that the mixer is told.
#[derive(Clone, Copy, Default)]
pub(crate) struct Listener {
    pub ambience: Ambience,
    /// Radians clockwise from north.
    pub yaw: f32,
    /// It changes with each footfall.
    pub steps: u32,
    pub strike: Option<Strike>,
    /// From 0 to 1.
    pub volume: f32,
}

#[derive(Default)]
pub(crate) struct Mixer {
    noise: Noise,
    /// These follow the listener's.
    heard: Ambience,
    right: Vec2,
    gain: f32,
    wind: Wind,
    rain: Rain,
    thunder: Thunder,
    stream: Stream,
    fall: Fall,
    surf: Surf,
    steps: Steps,
    songbirds: Songbirds,
    crickets: Crickets,
    echoes: Echoes,
    /// What is left of the last block, backward.
    rest: Vec<Vec2>,
}

impl Mixer {
    pub fn new(seed: u32) -> Self {
        Self { noise: Noise::new(seed), rest: Vec::with_capacity(BLOCK), ..Self::default() }
    }

    /// Fills `out` with the next samples, left and right in turn. They lie between -1 and 1.
    pub fn mix(&mut self, listener: &Listener, out: &mut [f32]) {
        for pair in out.as_chunks_mut().0 {
            if self.rest.is_empty() {
                let block = self.block(listener);
                self.rest.extend(block.into_iter().rev());
            }
            *pair = self.rest.pop().unwrap_or_default().into();
        }
    }

    fn block(&mut self, listener: &Listener) -> Block {
        let (mut near, mut far, before) = ([Vec2::ZERO; BLOCK], [Vec2::ZERO; BLOCK], self.gain);
        // Loudness goes with about the square root of the amplitude.
        self.gain += (listener.volume * listener.volume - self.gain) * BLOCK_SECONDS / FADING;
        if self.gain < 1e-5 {
            (self.gain, self.heard) = (0.0, listener.ambience);
            return near;
        }
        self.heard.approach(&listener.ambience, BLOCK_SECONDS / SETTLING);
        self.right = self.right.lerp(Vec2::from_angle(listener.yaw), BLOCK_SECONDS / FADING);
        let Self { noise, heard, right, .. } = self;
        self.wind.add(noise, heard, &mut near);
        self.rain.add(noise, heard, &mut near);
        self.stream.add(noise, heard.stream.heard(*right), &mut near);
        self.fall.add(noise, heard.fall.heard(*right), &mut near);
        self.surf.add(noise, heard.surf.heard(*right), &mut near);
        self.steps.add(noise, listener.steps, heard.footing, &mut near);
        self.thunder.add(noise, listener.strike, *right, &mut far);
        self.songbirds.add(noise, heard.songbirds, *right, &mut far);
        self.crickets.add(noise, heard.crickets, *right, &mut far);
        self.echoes.add(&mut far);
        std::array::from_fn(|index| {
            let sample = (near[index] + far[index]) * (before + (self.gain - before) * index as f32 / BLOCK as f32);
            // It bends toward 1, and never reaches it.
            sample / (1.0 + sample * sample).map(f32::sqrt)
        })
    }
}
