//! Which of the catalogue's surfaces some samples have.

use crate::Terrain;
use crate::catalogue::Catalogue;
use crate::foundation::simd::vectorized;
use crate::terrain::GroundSamples;
use crate::world::{Family, Material};

pub(super) struct Ground<'a> {
    terrain: &'a Terrain,
    catalogue: &'a Catalogue,
    /// Each material that shows, with its share of each sample.
    shares: Vec<(&'a Material, Vec<f32>)>,
    /// The same by the surfaces' places in the catalogue. One that does not show has none.
    pub surfaces: Vec<Vec<f32>>,
}

impl<'a> Ground<'a> {
    pub fn new(terrain: &'a Terrain, catalogue: &'a Catalogue, samples: &GroundSamples) -> Self {
        let mut shares = Vec::new();
        terrain.lay_materials(samples, |material, weights| shares.push((material, weights.to_vec())));
        let (mut left, mut surfaces) = (vec![1.0; samples.len()], vec![Vec::new(); catalogue.surfaces.len()]);
        for (material, shares) in shares.iter_mut().rev() {
            let sums = &mut surfaces[catalogue.surface_number(&material.texture.0)];
            sums.resize(samples.len(), 0.0);
            vectorized!({
                for (share, (left, sum)) in shares.iter_mut().zip(left.iter_mut().zip(sums.iter_mut())) {
                    *share *= *left;
                    (*left, *sum) = (*left - *share, *sum + *share);
                }
            });
        }
        Self { terrain, catalogue, shares, surfaces }
    }

    /// What the world's cliffs are mostly made of.
    pub fn bedrock(&self) -> Option<&'a Material> {
        let is_steep = |material: &&Material| material.mask.as_ref().is_some_and(|mask| mask.slope.is_some());
        let solid = || self.terrain.materials().iter().filter(|material| self.catalogue.surface_of(material).is_bedrock());
        solid().find(is_steep).or(solid().next())
    }

    /// The material of a family that a sample has most of, or else the world's first. Roads do not count.
    pub fn leader(&self, family: Family, sample: usize) -> Option<&'a Material> {
        let is_of_it =
            |material: &Material| self.catalogue.surface_of(material).family == family && !material.is_road();
        let shown = self.shares.iter().filter(|(material, shares)| shares[sample] > 0.0 && is_of_it(material));
        let leader = shown.max_by(|a, b| a.1[sample].total_cmp(&b.1[sample])).map(|it| it.0);
        leader.or_else(|| self.terrain.materials().iter().find(|material| is_of_it(material)))
    }
}
