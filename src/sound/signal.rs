//! What voices are made of. A pair of samples is left and right.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec4, Vec4Swizzles};

use crate::foundation::dice::Dice;
use crate::foundation::math::{ease, lerp};

/// Samples a second.
pub(crate) const RATE: u32 = 48_000;
/// The samples for which a voice keeps its settings.
pub(super) const BLOCK: usize = 48;
pub(super) const BLOCK_SECONDS: f32 = BLOCK as f32 / RATE as f32;
/// The gain below which a voice is not worked out.
pub(super) const UNHEARD: f32 = 2e-4;

pub(super) type Block = [Vec2; BLOCK];

/// Chance, for samples and for events. Its period is far longer than any visit.
pub(super) struct Noise {
    state: u64,
    pub dice: Dice,
}

impl Default for Noise {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Noise {
    pub fn new(seed: u32) -> Self {
        Self { state: seed.into(), dice: Dice(seed) }
    }

    /// From -1 to 1, and each ear's own.
    #[inline]
    pub fn white(&mut self) -> Vec2 {
        self.state = self.state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        Vec2::new(((self.state >> 48) as i16).into(), ((self.state >> 32) as i16).into()) / 32_768.0
    }

    /// Whether something that happens so many times a second does so in this block.
    pub fn happens(&mut self, rate: f32) -> bool {
        self.dice.chance(rate * BLOCK_SECONDS)
    }
}

/// A value from 0 to 1 that drifts smoothly.
#[derive(Clone, Copy, Default)]
pub(super) struct Drift {
    ends: [f32; 2],
    left: f32,
    haste: f32,
}

impl Drift {
    /// For the next block. It turns about `rate` times a second.
    pub fn next(&mut self, noise: &mut Noise, rate: f32) -> f32 {
        self.left -= rate * self.haste * BLOCK_SECONDS;
        if self.left <= 0.0 {
            *self = Self {
                ends: [noise.dice.between(0.0, 1.0), self.ends[0]],
                left: 1.0,
                haste: noise.dice.between(0.5, 1.6),
            };
        }
        lerp(self.ends[0], self.ends[1], ease(self.left))
    }
}

/// A state variable filter, after Simper. It can be retuned at any time without a click.
#[derive(Clone, Copy, Default)]
pub(super) struct Filter {
    state: [Vec2; 2],
    gains: [f32; 3],
    damping: f32,
}

impl Filter {
    pub fn tune(&mut self, hertz: f32, quality: f32) {
        let pitch = (PI * hertz.min(0.4 * RATE as f32) / RATE as f32).tan();
        let first = 1.0 / (1.0 + pitch * (pitch + 1.0 / quality));
        (self.gains, self.damping) = ([first, pitch * first, pitch * pitch * first], 1.0 / quality);
    }

    #[inline]
    fn run(&mut self, input: Vec2) -> [Vec2; 2] {
        let ([first, second], [a, b, c]) = (self.state, self.gains);
        let [band, low] = [first * a + (input - second) * b, second + first * b + (input - second) * c];
        self.state = [2.0 * band - first, 2.0 * low - second];
        [band, low]
    }

    #[inline]
    pub fn band(&mut self, input: Vec2) -> Vec2 {
        self.run(input)[0] * self.damping
    }

    #[inline]
    pub fn low(&mut self, input: Vec2) -> Vec2 {
        self.run(input)[1]
    }
}

/// Each ear's share of a sound that is from -1 on the left to 1 on the right. The far ear still hears some.
pub(super) fn panned(side: f32) -> Vec2 {
    (0.5 + Vec2::new(-0.44, 0.44) * side).map(f32::sqrt)
}

/// A sine, as a point that turns.
#[derive(Clone, Copy, Default)]
pub(super) struct Tone {
    point: Vec2,
}

impl Tone {
    /// Adds a block, in which each ear's gain goes from the first pair to the second.
    pub fn add(&mut self, hertz: f32, [from, to]: [Vec2; 2], out: &mut Block) {
        let (turn, mut gain) = (Vec2::from_angle(TAU * hertz / RATE as f32), from);
        self.point = self.point.normalize_or(Vec2::X);
        for sample in out {
            (*sample, gain) = (*sample + gain * self.point.y, gain + (to - from) / BLOCK as f32);
            self.point = turn.rotate(self.point);
        }
    }
}

/// Tones that ring and die away, as a bubble does (van den Doel 2005).
#[derive(Default)]
pub(super) struct Rings(Vec<Ring>);

struct Ring {
    tone: Tone,
    hertz: f32,
    /// The share by which its pitch rises in a block, and that is left of it after one.
    rise: f32,
    decay: f32,
    gains: [Vec2; 2],
}

impl Rings {
    const MOST: usize = 24;

    /// `rise` is the share by which its pitch goes up while it lasts.
    pub fn strike(&mut self, hertz: f32, rise: f32, gain: Vec2) {
        let damping = BLOCK_SECONDS * (0.043 * hertz + 0.0014 * hertz.powf(1.5));
        if self.0.len() < Self::MOST {
            self.0.push(Ring {
                tone: Tone::default(),
                hertz,
                rise: rise * damping,
                decay: (-damping).exp(),
                gains: [Vec2::ZERO, gain],
            });
        }
    }

    pub fn add(&mut self, out: &mut Block) {
        self.0.retain_mut(|Ring { tone, hertz, rise, decay, gains }| {
            tone.add(*hertz, *gains, out);
            (*hertz, *gains) = (*hertz * (1.0 + *rise), [gains[1], gains[1] * *decay]);
            gains[0].max_element() > 0.3 * UNHEARD
        });
    }
}

/// The faint, dull answer of woods and hillsides: four delays that feed each other (Jot 1991).
pub(super) struct Echoes {
    lines: [Vec<f32>; 4],
    places: [usize; 4],
    dulled: Vec4,
}

impl Default for Echoes {
    fn default() -> Self {
        Self { lines: [2203, 3467, 5009, 7541].map(|samples| vec![0.0; samples]), places: [0; 4], dulled: Vec4::ZERO }
    }
}

impl Echoes {
    pub fn add(&mut self, block: &mut Block) {
        const KEPT: f32 = 0.62;
        const HEARD: f32 = 0.3;
        for sample in block {
            let delayed = Vec4::from_array(std::array::from_fn(|line| self.lines[line][self.places[line]]));
            self.dulled = self.dulled.lerp(delayed, 0.55);
            // The offset keeps the numbers from dwindling to where they are slow.
            let fed = (self.dulled - 0.5 * self.dulled.element_sum()) * KEPT + Vec4::from((*sample, -*sample)) + 1e-12;
            for ((line, place), value) in self.lines.iter_mut().zip(&mut self.places).zip(fed.to_array()) {
                (line[*place], *place) = (value, if *place + 1 == line.len() { 0 } else { *place + 1 });
            }
            *sample += (self.dulled.yx() + self.dulled.zw()) * HEARD;
        }
    }
}
