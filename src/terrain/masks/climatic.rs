//! What masks can ask about the climate and the biomes of some places.

use super::samples::GroundSamples;
use crate::foundation::math::saturate;
use crate::terrain::climate::{Local, MIDDLING_RAIN};
use crate::world::{BiomeName, Climate};

/// In a world with no climate, the altitudes of the tree line and the snow line.
const USUAL_LINES: [f32; 2] = [0.44, 0.66];

impl GroundSamples<'_> {
    /// `None` in a world with no climate.
    pub fn local(&self) -> Option<&Local<Vec<f32>>> {
        let resampled = || {
            let fields = self.context.climate?.fields.parts();
            let [lift, rain, shelter] = fields.map(|field| field.resample(self.context.lattice, &self.xs, &self.zs));
            Some(Local { lift, rain, shelter })
        };
        self.climatic.local.get_or_init(resampled).as_ref()
    }

    pub fn local_mut(&mut self) -> Option<&mut Local<Vec<f32>>> {
        self.local();
        self.climatic.local.get_mut()?.as_mut()
    }

    /// 0 at the snow line and 1 at the tree line.
    pub fn warmth(&self) -> &[f32] {
        self.climatic.warmth.get_or_init(|| match self.context.climate.zip(self.local()) {
            Some((climate, local)) => {
                let (snow, span) = (climate.params.snow_line, climate.params.snow_line - climate.params.tree_line);
                let (snow, per_metre) = (snow as f32, 1.0 / span as f32);
                self.heights.iter().zip(&local.lift).map(|(height, lift)| (snow + lift - height) * per_metre).collect()
            }
            None => {
                self.altitude().iter().map(|up| (USUAL_LINES[1] - up) / (USUAL_LINES[1] - USUAL_LINES[0])).collect()
            }
        })
    }

    pub fn moisture(&self) -> &[f32] {
        self.climatic.moisture.get_or_init(|| {
            let usual = Climate::default().rainfall as f32;
            let even = || vec![usual / (usual + MIDDLING_RAIN); self.len()];
            let mut moisture = self.local().map_or_else(even, |local| local.rain.clone());
            for (moisture, wetness) in moisture.iter_mut().zip(self.water.iter().flat_map(|water| &water.wetness)) {
                *moisture = saturate(*moisture + 0.35 * (wetness - 0.4));
            }
            moisture
        })
    }

    /// As hydrology has let it drift and slide, or else by warmth alone.
    pub(super) fn snow(&self) -> &[f32] {
        let by_warmth = || self.warmth().iter().map(|warmth| saturate(0.5 - 0.5 * warmth)).collect();
        let drifted = self.water.as_ref().and_then(|water| water.snow.as_ref());
        drifted.unwrap_or_else(|| self.climatic.snow.get_or_init(by_warmth))
    }

    pub(super) fn above_sea(&self) -> Option<&[f32]> {
        let sea = self.context.sea?;
        Some(self.climatic.above_sea.get_or_init(|| self.heights.iter().map(|height| height - sea).collect()))
    }

    /// How much of each place a biome has, once the later ones have taken theirs. `None` if it has nothing.
    pub(super) fn biome(&self, name: &BiomeName) -> Option<&[f32]> {
        let shares = self.climatic.biomes.get_or_init(|| {
            let (mut left, mut shares) = (vec![1.0; self.len()], Vec::new());
            for (index, (_, mask)) in self.context.biomes.iter().enumerate().rev() {
                let mut share = left.clone();
                mask.iter().filter(|_| index > 0).for_each(|mask| mask.apply(self, &mut share));
                left.iter_mut().zip(&share).for_each(|(left, share)| *left -= share);
                shares.insert(0, if super::is_all_zero(&share) { Vec::new() } else { share });
            }
            shares
        });
        let index = self.context.biomes.iter().position(|(known, _)| known == name)?;
        Some(&shares[index][..]).filter(|share| !share.is_empty())
    }
}
