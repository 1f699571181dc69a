//! A biome's rule as one world has it, and the density that it gives.

use std::collections::BTreeSet;

use super::ground::Ground;
use crate::Terrain;
use crate::catalogue::Catalogue;
use crate::foundation::math::smoothstep;
use crate::terrain::{GroundSamples, ScatterLayer, apply_band, is_all_zero};
use crate::world::{Band, Mask, Objects, PlacementRule, Yardstick};

/// The height of the trees that sizes are given for, and the relief.
const USUAL_TREE: f32 = 22.0;
const USUAL_RELIEF: f32 = 1000.0;
/// Metres above water from which the ground is dry.
const DRY: f64 = 0.2;

pub(crate) struct Rule {
    pub given: PlacementRule,
    /// Its place in the catalogue.
    pub model: usize,
    /// In this world's metres.
    pub size: [f32; 2],
    pub layer: ScatterLayer,
    /// By the surfaces' places in the catalogue.
    on: Vec<(usize, f32)>,
}

impl Rule {
    pub(super) fn largest(&self, catalogue: &Catalogue) -> f32 {
        self.size[1] * catalogue.models[self.model].tallness.max(1.5)
    }

    /// `None` if the world has nowhere for it. `trees` are the world's own models.
    pub(super) fn new(
        terrain: &Terrain,
        catalogue: &Catalogue,
        trees: &BTreeSet<usize>,
        given: PlacementRule,
    ) -> Option<Self> {
        let (document, [low, high]) = (terrain.document(), terrain.altitudes());
        let scale = match given.scale {
            Some(Yardstick::Trees) => (document.forest.as_ref()?.height as f32 / USUAL_TREE).min(1.5),
            // In steps, so that a small change to the highest peak does not move it all.
            Some(Yardstick::Relief) => {
                libm::exp2f(libm::log2f((high - low) / USUAL_RELIEF).round() / 3.0).clamp(0.4, 1.3)
            }
            None => 1.0,
        };
        let is_there = |(name, _): &(&String, &f32)| terrain.materials().iter().any(|it| it.texture.0 == **name);
        let on: Vec<_> =
            given.on.iter().filter(is_there).map(|(name, &share)| (catalogue.surface_number(name), share)).collect();
        let season = if given.flowering { catalogue.land.season(document.view.season).flowers } else { 1.0 };
        let lacks = [
            on.is_empty() && !given.on.is_empty(),
            given.with.iter().any(|name| !trees.contains(&catalogue.model_named(name))),
            given.shade.as_ref().is_some_and(|shade| shade.min.is_some()) && document.forest.is_none(),
            given.mask.shore.as_ref().is_some_and(|shore| shore.max.is_some()) && document.hydrology.is_none(),
            season == 0.0,
        ];
        let objects = Objects {
            // This seeds it, so adding another rule moves none of its pieces.
            name: format!("{} {} {:?}", given.model, given.spacing, given.on),
            spacing: (given.spacing * scale / season.sqrt()).into(),
            size: (given.size[0] * scale).into(),
            scale: [1.0; 2],
            mask: Some(Mask { shore: given.mask.shore.clone().or(Band::above(DRY, DRY)), ..given.mask.clone() }),
            ..Objects::default()
        };
        let (model, size) = (catalogue.model_named(&given.model), given.size.map(|size| size * scale));
        (!lacks.contains(&true)).then(|| Self {
            model,
            size,
            layer: ScatterLayer::of_objects(document, &objects),
            on,
            given,
        })
    }

    /// The share of its full density at each sample. `canopy` is the share of the sky that trees hide there.
    pub(super) fn weights(&self, samples: &GroundSamples, ground: &Ground, canopy: &[f32]) -> Vec<f32> {
        let mut weights = vec![f32::from(self.on.is_empty()); samples.len()];
        for &(surface, share) in &self.on {
            weights
                .iter_mut()
                .zip(&ground.surfaces[surface])
                .for_each(|(weight, own)| *weight += share * smoothstep(0.25, 0.75, *own));
        }
        self.given.shade.iter().for_each(|band| apply_band(band, canopy, &mut weights));
        if let (Some(band), Some(water)) = (&self.given.current, &samples.water) {
            let speeds: Vec<_> = water.current.iter().map(|[x, z]| (x * x + z * z).sqrt()).collect();
            apply_band(band, &speeds, &mut weights);
        }
        if !is_all_zero(&weights) {
            weights.iter_mut().zip(self.layer.ruled(samples)).for_each(|(weight, ruled)| *weight *= ruled);
        }
        weights
    }
}
