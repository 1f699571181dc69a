//! The relief of the country past the edge, which is far coarser than the world's and is in no shadow map.

use glam::Vec3;
use half::f16;
use rayon::prelude::*;

use crate::foundation::math::larger;
use crate::terrain::Field;

/// The samples away at which the ground is asked whether it hides the sun.
const SHADOW_STEPS: [f32; 9] = [1.0, 2.0, 3.0, 4.5, 6.5, 9.0, 13.0, 19.0, 28.0];

pub(crate) struct CountryRelief {
    pub heights: Field,
    /// The height of the valley floor nearby, and the open share of the sky.
    pub(super) floors: Field,
    pub(super) open: Field,
    /// Metres between samples.
    pub(super) spacing: f32,
}

impl CountryRelief {
    /// Like the texels of the world's relief, over the same `range`. The last part of each is instead the height below
    /// which the `light`, given as the way toward it, is hidden.
    pub fn texels(&self, [low, high]: [f32; 2], light: Vec3) -> Vec<[u16; 4]> {
        let (window, level) = (self.heights.window, larger(light.with_y(0.0).length(), 1e-3));
        let steps = SHADOW_STEPS.map(|step| {
            let [dx, dz] = [light.x, light.z].map(|toward| (toward / level * step).round());
            (dx as i32, dz as i32, self.spacing * dx.hypot(dz) * light.y / level)
        });
        let texel = |i: usize| {
            let [x, z] = [window.x + (i % window.width) as i32, window.z + (i / window.width) as i32];
            let shadows = steps.iter().map(|&(dx, dz, fall)| self.heights.at(x + dx, z + dz) - fall);
            let shadow = shadows.fold(self.heights.values[i] - 4.0 * self.spacing, larger);
            let scaled = |height: f32| (2.0 * height - low - high) / (high - low);
            [scaled(self.heights.values[i]), scaled(self.floors.values[i]), self.open.values[i], scaled(shadow)]
                .map(|v| f16::from_f32(v).to_bits())
        };
        (0..window.len()).into_par_iter().with_min_len(window.width).map(texel).collect()
    }
}
