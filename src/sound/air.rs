//! Wind, rain and thunder.

use glam::{Vec2, Vec3};

use super::ambience::Ambience;
use super::signal::{BLOCK_SECONDS, Block, Drift, Filter, Noise, Rings, UNHEARD, panned};
use crate::explore::Strike;
use crate::foundation::math::{lerp, smoothstep};

/// Metres a second.
const SPEED_OF_SOUND: f32 = 343.0;

#[derive(Default)]
pub(super) struct Wind {
    /// Its lulls, its gusts, the side that those pass on, and the flutter of leaves.
    drifts: [Drift; 4],
    /// At the ear; and in needles, leaves and grass.
    filters: [Filter; 4],
}

impl Wind {
    pub fn add(&mut self, noise: &mut Noise, heard: &Ambience, out: &mut Block) {
        let [lull, gust, side, flutter] =
            [0, 1, 2, 3].map(|index| self.drifts[index].next(noise, [0.09, 0.45, 0.2, 22.0][index]));
        let (strength, ears) = (0.35 + 0.55 * lull + 0.4 * gust * lull, panned(side - 0.5));
        let (speed, [buffet, needles, leaves, grass]) = (heard.wind * strength, &mut self.filters);
        // Eddies are shed faster in a faster wind, so every band rises with it.
        buffet.tune(110.0 + 520.0 * speed, 0.6 + 0.5 * speed);
        needles.tune(450.0 + 1100.0 * strength, 0.7);
        leaves.tune(2400.0 + 1500.0 * flutter, 0.6);
        grass.tune(4200.0 + 2000.0 * strength, 0.9);
        let gains = heard.rustles * strength * strength * Vec3::new(0.5, 0.14 + 0.22 * flutter, 0.09);
        let at_ear = 1.1 * speed * speed.sqrt();
        for sample in out {
            let (low, high) = (noise.white(), noise.white());
            // Cubed, it is a patter and not a hiss.
            let rustle =
                needles.band(high) * gains.x + leaves.band(low * low * low) * gains.y + grass.band(high) * gains.z;
            *sample += (buffet.low(low) * at_ear + rustle) * ears;
        }
    }
}

#[derive(Default)]
pub(super) struct Rain {
    swell: Drift,
    filters: [Filter; 2],
    drips: Rings,
}

impl Rain {
    /// The hiss of far drops, the ticks of near ones, and the drip from crowns.
    pub fn add(&mut self, noise: &mut Noise, heard: &Ambience, out: &mut Block) {
        if heard.rain < UNHEARD {
            return;
        }
        let ([hiss, ticks], rain) = (&mut self.filters, heard.rain * (0.75 + 0.25 * self.swell.next(noise, 0.3)));
        hiss.tune(lerp(2700.0, 1700.0, heard.canopy), 0.5);
        ticks.tune(noise.dice.between(1500.0, 5000.0), 1.2);
        for sample in out.iter_mut() {
            let (white, chance) = (noise.white(), noise.white());
            let tick = Vec2::select(chance.cmpgt(Vec2::splat(1.0 - 0.012 * rain)), white * white * white, Vec2::ZERO);
            *sample += hiss.band(white) * 0.075 * rain + ticks.band(tick) * 0.4 * rain.sqrt();
        }
        if noise.happens(rain * (4.0 + 40.0 * heard.canopy)) {
            let dice = &mut noise.dice;
            self.drips.strike(
                dice.between(900.0, 2600.0),
                0.1,
                panned(dice.between(-1.0, 1.0)) * 0.04 * dice.between(0.3, 1.0).powi(2),
            );
        }
        self.drips.add(out);
    }
}

#[derive(Default)]
pub(super) struct Thunder {
    last: Option<u32>,
    /// For each strike still to die away: the seconds since its sound came, and the metres to it.
    peals: Vec<(f32, Vec2)>,
    rolling: [Drift; 2],
    filters: [Filter; 2],
}

impl Thunder {
    const LASTING: f32 = 9.0;

    pub fn add(&mut self, noise: &mut Noise, strike: Option<Strike>, right: Vec2, out: &mut Block) {
        if let Some(strike) =
            strike.filter(|strike| self.last.replace(strike.seed) != Some(strike.seed) && strike.age < 1.0)
        {
            self.peals.push((strike.age - strike.way.length() / SPEED_OF_SOUND, strike.way));
        }
        self.peals.retain_mut(|(age, _)| std::mem::replace(age, *age + BLOCK_SECONDS) < Self::LASTING);
        let (mut gain, mut pitch) = (Vec2::ZERO, 70.0_f32);
        for &(age, way) in self.peals.iter().filter(|(age, _)| *age > 0.0) {
            let level =
                smoothstep(0.0, 0.25, age) * (1.0 - age / Self::LASTING).max(0.0).powi(3) * 1400.0 / way.length();
            gain += panned(0.6 * way.normalize().dot(right)) * level;
            pitch = pitch.max(70.0 + 330.0 * level * level);
        }
        if gain != Vec2::ZERO {
            let roll = self.rolling[0].next(noise, 2.2) * (0.4 + 0.6 * self.rolling[1].next(noise, 13.0));
            self.filters.iter_mut().for_each(|filter| filter.tune(pitch * (0.8 + roll), 0.7));
            let [first, second] = &mut self.filters;
            out.iter_mut()
                .for_each(|sample| *sample += second.low(first.low(noise.white())) * gain * (1.0 + 7.0 * roll));
        }
    }
}
