//! What wind, water and slow growth do to a whole sheet. Heights are in metres.

use glam::Vec3;
use serde::Deserialize;

use super::Sheet;
use crate::catalogue::color::linear;
use crate::catalogue::plane::{Fractal, Plane};
use crate::foundation::math::{ease, lerp, smoothstep};
use crate::world::Color;

/// Hummocks, clods or grains.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::catalogue) struct Lumps {
    noise: Fractal,
    #[serde(default)]
    height: f32,
    /// How much brighter their tops are.
    #[serde(default)]
    tint: [f32; 3],
    /// Whether they meet in creases, as between runnels. With a negative height those are crests.
    #[serde(default)]
    creased: bool,
}

impl Lumps {
    pub fn apply(&self, sheet: &mut Sheet, seed: u32) {
        let noise = Plane::fractal(sheet.side, seed, self.noise).0;
        sheet.change(|_, index| {
            let lump =
                if self.creased { 2.0 * (noise[index].abs() / (0.7 + noise[index].abs())) - 0.9 } else { noise[index] };
            (self.height * lump, 1.0 + lump * Vec3::from(self.tint))
        });
    }
}

/// Waves that run along the rows, with a short, steep side: ripples in sand, or terracettes.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::catalogue) struct Ripples {
    count: u32,
    height: f32,
    /// What bends them, and by how many of their own lengths.
    noise: Fractal,
    wander: f32,
    /// What the steep side adds to their tint.
    tint: [f32; 3],
}

impl Ripples {
    pub fn apply(&self, sheet: &mut Sheet, seed: u32) {
        const STEEP_SIDE: f32 = 0.3;
        let noise = |salt: u32, noise| Plane::fractal(sheet.side, seed ^ salt, noise).0;
        let (bends, turns) =
            ([1, 2].map(|salt| noise(salt, self.noise)), noise(3, Fractal { octaves: 2, ..self.noise }));
        let strength = noise(4, Fractal { cells: [3; 2], octaves: 3, gain: 0.6 });
        sheet.change(|uv, index| {
            // Two trains take turns, and a crest forks where they meet.
            let [first, second] = bends.each_ref().map(|bend| {
                let phase = (uv.y * self.count as f32 + self.wander * bend[index] + 64.0).fract();
                let rise = (phase / STEEP_SIDE).min((1.0 - phase) / (1.0 - STEEP_SIDE));
                glam::Vec2::new(
                    lerp(ease(rise), rise * rise, 0.5),
                    f32::from(phase < STEEP_SIDE) * 4.0 * rise * (1.0 - rise),
                )
            });
            let wave = first.lerp(second, smoothstep(-0.5, 0.5, turns[index])) * smoothstep(-2.2, 0.8, strength[index]);
            (self.height * wave.x, 1.0 + wave.y * Vec3::from(self.tint))
        });
    }
}

/// Patches of lichen, moss, dirt or dye.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::catalogue) struct Stain {
    noise: Fractal,
    /// The deviations of that from which it shows, and over which it comes to be whole.
    from: f32,
    edge: f32,
    color: Color,
    /// From 0 to 1.
    opacity: f32,
    /// How much it favours hollows. If this is negative it favours what stands proud.
    #[serde(default)]
    hollows: f32,
}

impl Stain {
    pub fn apply(&self, sheet: &mut Sheet, seed: u32) {
        let (mut noise, color) = (Plane::fractal(sheet.side, seed, self.noise).0, linear(self.color).extend(0.0));
        if self.hollows != 0.0 {
            let around = sheet.heights.blurred(sheet.side / 64);
            let depths = Plane::from_fn(sheet.side, |_, i| around.0[i] - sheet.heights.0[i]).standardised();
            noise.iter_mut().zip(depths.0).for_each(|(noise, depth)| *noise += self.hollows * depth);
        }
        for (own, noise) in sheet.colors.iter_mut().zip(noise) {
            *own = own.lerp(color, self.opacity * smoothstep(self.from, self.from + self.edge, noise));
        }
    }
}
