//! An entry of `swatches.json`: a square of ground that repeats.

use serde::Deserialize;

use super::Catalogue;
use super::color::linear;
use super::grow::{Sheet, Step};
use crate::foundation::math::fingerprint;
use crate::world::Color;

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

    /// With `side` texels each way, which is a power of two.
    pub(super) fn grow(&self, catalogue: &Catalogue, side: usize) -> Sheet {
        let mut sheet = Sheet::level(side, self.metres, linear(self.color));
        for (number, step) in self.steps.iter().enumerate() {
            step.apply(&mut sheet, catalogue, fingerprint(&(&self.name, number)) as u32);
        }
        sheet
    }
}
