//! Which model each instance of a scatter layer has, and how large.

use glam::Vec2;

use super::Catalogue;
use crate::foundation::math::{mix, unit};
use crate::terrain::{Instance, Population, ScatterLayer};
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

pub(crate) struct Casting<'a> {
    catalogue: &'a Catalogue,
    /// Those that grow in stands come first.
    by_species: Vec<Vec<SizedModel>>,
}

impl<'a> Casting<'a> {
    pub fn new(catalogue: &'a Catalogue, layer: &ScatterLayer) -> Self {
        let mut by_species: Vec<Vec<_>> = match &layer.population {
            Population::Forest(forest) => {
                let sized = |model: usize| {
                    let entry = &catalogue.models[model];
                    let height = forest.height as f32 * entry.in_forest.height;
                    let radius = match entry.file() {
                        Some(_) => height / (2.0 * entry.tallness),
                        None => forest.radius as f32 * entry.in_forest.radius,
                    };
                    SizedModel { model, height, radius, color: entry.color }
                };
                let species = layer.species();
                let models = |number: u8| {
                    let own = forest.models.iter().filter(|own| own.species.number() == number);
                    let mut models: Vec<_> = own.flat_map(|own| catalogue.models_chosen(own.model_choice())).collect();
                    if models.is_empty() {
                        models.extend(catalogue.species(number));
                    }
                    models.into_iter().filter(|_| species.contains(&number)).map(sized).collect()
                };
                (0..=species.last().copied().unwrap_or(0)).map(models).collect()
            }
            Population::Objects(objects) => {
                let sized = |model: usize| {
                    let (entry, size) = (&catalogue.models[model], objects.size as f32);
                    let color = objects.color.unwrap_or(entry.color);
                    SizedModel { model, height: size * entry.tallness, radius: size / 2.0, color }
                };
                let own = catalogue.models_chosen(objects.model_choice());
                let of_kind = own.is_empty().then(|| catalogue.model_of_kind(&objects.kind));
                vec![own.chain(of_kind).map(sized).collect()]
            }
        };
        for choices in &mut by_species {
            choices.sort_by_key(|sized| catalogue.models[sized.model].stands.is_none());
        }
        Self { catalogue, by_species }
    }

    pub fn all(&self) -> impl Iterator<Item = &SizedModel> {
        self.by_species.iter().flatten()
    }

    /// An instance's model, and which variant of it.
    pub fn of(&self, instance: &Instance) -> (&SizedModel, usize) {
        let (choices, bits) = (&self.by_species[usize::from(instance.species)], mix(instance.variety.into()));
        let model = |sized: &SizedModel| &self.catalogue.models[sized.model];
        // The last is always there to fall back on, as the only model of a layer of objects is.
        let (in_stands, others) =
            choices.split_at(choices.partition_point(|sized| model(sized).stands.is_some()).min(choices.len() - 1));
        let at = Vec2::new(instance.position[0], instance.position[2]) / others[0].height;
        let claimed = in_stands.iter().find(|sized| model(sized).claims(at, unit(mix(bits ^ sized.model as u32))));
        let shared = &others[(usize::from(instance.variety) * others.len()) >> u16::BITS];
        let sized = claimed.unwrap_or(shared);
        (sized, model(sized).variant_for(instance.site, (bits & 255) as usize))
    }
}
