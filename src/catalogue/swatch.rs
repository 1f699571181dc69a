//! An entry of `swatches.json`: a square of ground that repeats.

use std::sync::Arc;

use serde::Deserialize;

use super::Catalogue;
use super::bake::{Grade, Maps};
use super::color::linear;
use super::grow::Step;
use super::model::InSeason;
use super::sheet::Sheet;
use crate::foundation::math::fingerprint;
use crate::world::{Color, Season};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Swatch {
    pub name: String,
    /// Along its side.
    pub metres: f32,
    /// Of the level ground that it starts from.
    color: Color,
    /// Whether it has a grain that must not be turned, as beds and ripples have.
    #[serde(default, rename = "grained")]
    pub is_grained: bool,
    /// What is done to that ground, in order.
    steps: Vec<Step>,
    /// Of its entry.
    hash: u64,
}

impl Swatch {
    /// The catalogue's models that are strewn on it.
    pub(super) fn models(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(Step::model)
    }

    /// Tells it from any other, and from itself once its entry or one of its models has changed.
    pub fn hash(&self, catalogue: &Catalogue) -> u64 {
        let models = self.models().map(|name| catalogue.models[catalogue.model_named(name)].hash());
        fingerprint(&(self.hash, models.collect::<Vec<_>>()))
    }

    /// Unless it `may_bake`, it gives only what is stored.
    pub(super) fn maps(&self, catalogue: &Catalogue, grade: Grade, may_bake: bool) -> Option<Arc<Maps>> {
        Maps::find(self.hash(catalogue), grade, may_bake, |side| self.grow(catalogue, side))
    }

    /// With `side` texels each way, which is a power of two.
    fn grow(&self, catalogue: &Catalogue, side: usize) -> Sheet {
        let mut sheet = Sheet::level(side, self.metres, linear(self.color));
        let grown = |name: &str| {
            let source = InSeason::new(catalogue, &catalogue.models[catalogue.model_named(name)], Season::Summer);
            (source.mesh(0), source.skins(), source.model.is_plant())
        };
        for (number, step) in self.steps.iter().enumerate() {
            step.apply(&mut sheet, &grown, fingerprint(&(&self.name, number)) as u32);
        }
        sheet
    }
}
