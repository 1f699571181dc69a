//! Shares out a forest among the species of its biomes.

use std::collections::BTreeSet;

use super::habitat::{Population, ScatterLayer};
use super::stands::Stand;
use super::{Instance, Locator, Plot};
use crate::foundation::math::{larger, mix, smaller, unit};
use crate::terrain::masks::is_all_zero;
use crate::terrain::masks::samples::GroundSamples;
use crate::terrain::noise::pattern::Pattern;

/// Metres across a patch in which one species has the upper hand.
const STAND_SIZE: f64 = 210.0;
/// How many species a forest with no biomes has.
const PLAIN_SPECIES: u8 = 3;

impl ScatterLayer {
    /// The numbers that its instances' species can have.
    pub fn species(&self) -> BTreeSet<u8> {
        let placed = self.placed.iter().copied();
        match self.population {
            Population::Objects(_) => [0].into(),
            Population::Forest(_) if self.stands.is_empty() => (0..PLAIN_SPECIES).chain(placed).collect(),
            Population::Forest(_) => self.stands.iter().map(|stand| stand.species).chain(placed).collect(),
        }
    }

    /// The share of the full density that its species make up between them at each place.
    pub(super) fn stocking(&self, samples: &GroundSamples) -> Vec<f32> {
        let mut sums = vec![0.0; samples.len()];
        for stand in &self.stands {
            sums.iter_mut().zip(stand.weights(samples)).for_each(|(sum, weight)| *sum = smaller(*sum + weight, 1.0));
        }
        sums
    }
}

impl Plot<'_> {
    /// Draws each tree's species from those that grow where it stands. One planted where none does is of the first.
    pub(super) fn choose_species(&self, layer: &ScatterLayer, trees: &mut [Instance]) {
        let Some(first) = layer.stands.first().filter(|_| !trees.is_empty()) else { return };
        let (samples, corners) = (&self.samples, Locator::new(self.terrain.lattice(), self.corners));
        let vigour = |stand: &Stand| {
            let mut weights = Some(stand.weights(samples)).filter(|weights| !is_all_zero(weights))?;
            let patches =
                Pattern::new(layer.seed, 10 + u32::from(stand.species), STAND_SIZE).grid(&samples.xs, &samples.zs);
            for (weight, patch) in weights.iter_mut().zip(patches) {
                let favour = larger(1.0 + 3.0 * patch, 0.15);
                *weight *= favour * favour * favour;
            }
            Some((stand.species, weights))
        };
        let rivals: Vec<(u8, Vec<f32>)> = layer.stands.iter().filter_map(vigour).collect();
        for tree in trees {
            let [column, row] = [0, 1].map(|axis| corners.find(axis, tree.position[2 * axis].into()).0);
            let at = row * self.corners.width + column;
            let mut draw = unit(mix(u32::from(tree.variety) ^ 0x5bd1)) * rivals.iter().map(|it| it.1[at]).sum::<f32>();
            let is_drawn = |(_, weights): &&(u8, Vec<f32>)| {
                draw -= weights[at];
                draw < 0.0
            };
            tree.species = rivals.iter().find(is_drawn).map_or(first.species, |drawn| drawn.0);
        }
    }
}
