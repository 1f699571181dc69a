//! Where one species of a biome's forest grows.

use crate::terrain::masks::PreparedMask;
use crate::terrain::masks::samples::GroundSamples;
use crate::world::Trees;

/// One entry of a biome's `trees`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Stand {
    pub species: u8,
    share: f32,
    mask: Option<PreparedMask>,
}

impl Stand {
    pub fn new(trees: &Trees) -> Self {
        Self {
            species: trees.species.number(),
            share: trees.share as f32,
            mask: trees.mask.as_ref().map(PreparedMask::new),
        }
    }

    pub fn weights(&self, samples: &GroundSamples) -> Vec<f32> {
        let mut weights = vec![self.share; samples.len()];
        self.mask.iter().for_each(|mask| mask.apply(samples, &mut weights));
        weights
    }
}
