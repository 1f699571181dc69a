//! Footsteps. Each is the thud of a heel, and the many small breaks under the foot as it rolls (Cook 2002).

use glam::Vec2;

use super::signal::{BLOCK_SECONDS, Block, Filter, Noise, RATE, panned};
use crate::catalogue::Footing;
use crate::foundation::math::smoothstep;

/// The fewest seconds between two, however fast a hike goes.
const QUICKEST: f32 = 0.24;

#[derive(Clone, Copy, Default)]
struct Tread {
    seconds: f32,
    /// The pitch of its grains, how many break in a second, and how loud they are.
    hertz: f32,
    grains: f32,
    crunch: f32,
    thud: f32,
}

impl Tread {
    fn on(footing: Footing) -> Self {
        let [seconds, hertz, grains, crunch, thud] = match footing {
            Footing::Grass => [0.22, 3200.0, 9000.0, 0.07, 0.5],
            Footing::Litter => [0.22, 2200.0, 1200.0, 0.22, 0.6],
            Footing::Earth => [0.16, 1100.0, 7000.0, 0.13, 0.6],
            Footing::Gravel => [0.23, 2000.0, 2600.0, 0.28, 0.5],
            Footing::Rock => [0.07, 1300.0, 5000.0, 0.25, 0.9],
            Footing::Snow => [0.24, 800.0, 1500.0, 0.5, 0.4],
            Footing::Water => [0.24, 1000.0, 12_000.0, 0.22, 0.2],
        };
        Self { seconds, hertz, grains, crunch, thud }
    }
}

#[derive(Default)]
pub(super) struct Steps {
    count: u32,
    age: f32,
    tread: Tread,
    ears: Vec2,
    filters: [Filter; 2],
}

impl Steps {
    pub fn add(&mut self, noise: &mut Noise, count: u32, footing: Footing, out: &mut Block) {
        self.age = (self.age + BLOCK_SECONDS).min(1.0);
        if std::mem::replace(&mut self.count, count) < count && self.age > QUICKEST {
            let (tread, side) = (Tread::on(footing), if count.is_multiple_of(2) { 0.2 } else { -0.2 });
            (self.age, self.ears) = (0.0, panned(side) * noise.dice.between(1.1, 1.6));
            self.tread = Tread { hertz: tread.hertz * noise.dice.between(0.85, 1.15), ..tread };
        }
        let (Tread { seconds, hertz, grains, crunch, thud }, [body, grit]) = (self.tread, &mut self.filters);
        if seconds == 0.0 || self.age > seconds + 0.1 {
            return;
        }
        let share = self.age / seconds;
        let heel = smoothstep(0.0, 0.006, self.age) * smoothstep(0.06, 0.006, self.age);
        let rolling = heel.max(0.6 * smoothstep(0.0, 0.4, share) * smoothstep(1.0, 0.4, share));
        body.tune(130.0, 0.9);
        grit.tune(hertz * noise.dice.between(0.7, 1.4), 0.8);
        for sample in out {
            let [white, chance] = noise.white().to_array();
            let grain = if chance.abs() < grains / RATE as f32 { white } else { 0.0 };
            *sample += (body.low(Vec2::splat(white * heel * thud)) + grit.band(Vec2::splat(grain * rolling * crunch)))
                * self.ears;
        }
    }
}
