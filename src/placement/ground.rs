//! Which of the catalogue's surfaces some samples have.

use glam::{U8Vec3, Vec4};

use crate::Terrain;
use crate::catalogue::Catalogue;
use crate::foundation::simd::vectorized;
use crate::terrain::GroundSamples;
use crate::world::{Color, Family, Material};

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
    fn bedrock(&self) -> Option<&'a Material> {
        let is_steep = |material: &&Material| material.mask.as_ref().is_some_and(|mask| mask.slope.is_some());
        let solid =
            || self.terrain.materials().iter().filter(|material| self.catalogue.surface_of(material).is_bedrock());
        solid().find(is_steep).or(solid().next())
    }

    /// The materials of a family at a sample, each with its share. Failing any it is the world's first. Roads do not count.
    fn of_family(&self, family: Family, sample: usize) -> Vec<(&'a Material, f32)> {
        let is_of_it =
            |material: &Material| self.catalogue.surface_of(material).family == family && !material.is_road();
        let first =
            self.terrain.materials().iter().find(|material| is_of_it(material)).map(|material| (material, 1e-6));
        let shown = self.shares.iter().map(|(material, shares)| (*material, shares[sample]));
        shown.filter(|&(material, share)| share > 0.0 && is_of_it(material)).chain(first).collect()
    }

    /// The colour and the surface of a thing that is made of the ground of one family. A block that has come loose has
    /// the surface of the world's cliffs, and half their colour.
    pub fn stuff(&self, family: Family, sample: usize) -> Option<(Color, &'a str)> {
        let (all, levels) =
            (self.of_family(family, sample), |material: &Material| U8Vec3::from(material.color.0).as_vec3());
        let leader = all.iter().max_by(|a, b| a.1.total_cmp(&b.1))?.0;
        let sum: Vec4 = all.iter().map(|&(material, share)| levels(material).extend(1.0) * share).sum();
        let (mut color, mut solid) = (sum.truncate() / sum.w, leader);
        if self.catalogue.surface_of(leader).loose {
            solid = self.bedrock()?;
            color = color.midpoint(levels(solid));
        }
        Some((Color(color.round().as_u8vec3().into()), &solid.texture.0))
    }
}
