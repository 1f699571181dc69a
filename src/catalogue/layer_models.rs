//! Which model each instance of a scatter layer has, and how large.

use super::{Catalogue, SPECIES, VARIANTS};
use crate::terrain::kernels::math::mix;
use crate::terrain::{Instance, Population};
use crate::world::Color;

/// A model as one layer has it, at scale 1.
#[derive(Clone, Copy)]
pub(crate) struct SizedModel {
    /// Its place in the catalogue.
    pub model: usize,
    /// In metres.
    pub height: f32,
    pub radius: f32,
    pub color: Color,
}

pub(crate) struct LayerModels {
    by_species: Vec<Vec<SizedModel>>,
}

impl LayerModels {
    pub fn new(catalogue: &Catalogue, population: &Population) -> Self {
        let by_species = match population {
            Population::Forest(forest) => {
                let sized = |model: usize| {
                    let entry = &catalogue.models[model];
                    let height = forest.height as f32 * entry.in_forest.height;
                    let radius = forest.radius as f32 * entry.in_forest.radius;
                    SizedModel { model, height, radius, color: entry.color }
                };
                (0..SPECIES).map(|number| catalogue.species(number).map(sized).collect()).collect()
            }
            Population::Objects(objects) => {
                let (model, size) = (catalogue.model_of_kind(&objects.kind), objects.size as f32);
                let entry = &catalogue.models[model];
                let color = objects.color.unwrap_or(entry.color);
                vec![vec![SizedModel { model, height: size * entry.tallness, radius: size / 2.0, color }]]
            }
        };
        Self { by_species }
    }

    pub fn all(&self) -> impl Iterator<Item = &SizedModel> {
        self.by_species.iter().flatten()
    }

    /// An instance's model, and which variant of it.
    pub fn of(&self, instance: &Instance) -> (&SizedModel, usize) {
        let (choices, bits) = (&self.by_species[usize::from(instance.species)], mix(instance.variety.into()));
        (&choices[(usize::from(instance.variety) * choices.len()) >> u16::BITS], (bits & 255) as usize % VARIANTS)
    }
}
