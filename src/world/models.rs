//! What the keys that name a model take from its file, and what a building's pad comes to.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{AssetPath, Document, FOREST, Flatten, Marker, Objects, Plant, Shape, TreeModel};

/// The `node` that is all of a file.
pub(crate) const WHOLE_FILE: &str = "*";
/// How far a pad's bank reaches, and the ground that is cleared for it, in its radii.
const BANK: f64 = 2.0;
const CLEARED: f64 = 1.3;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ModelChoice {
    pub path: AssetPath,
    pub node: Option<String>,
    /// Whether there are many of it, which may then differ.
    pub is_scattered: bool,
}

fn choice(path: Option<&AssetPath>, node: &Option<String>, is_scattered: bool) -> Option<ModelChoice> {
    let (path, node) = (path.filter(|path| !path.0.is_empty())?.clone(), node.clone().filter(|node| !node.is_empty()));
    Some(ModelChoice { path, node, is_scattered })
}

impl Marker {
    pub fn model_choice(&self) -> Option<ModelChoice> {
        choice(self.model.as_ref(), &self.node, false)
    }
}

impl Objects {
    pub fn model_choice(&self) -> Option<ModelChoice> {
        choice(self.model.as_ref(), &self.node, true)
    }
}

impl TreeModel {
    pub fn model_choice(&self) -> Option<ModelChoice> {
        choice(Some(&self.path), &self.node, true)
    }
}

impl Document {
    /// The first mention of each, with the key of its entry.
    pub fn model_choices(&self) -> Vec<(String, ModelChoice)> {
        let (mut seen, mut all) = (BTreeSet::new(), Vec::new());
        let mut each = |list: &str, choices: &mut dyn Iterator<Item = Option<ModelChoice>>| {
            let found = choices.enumerate().filter_map(|(index, choice)| Some((index, choice?)));
            all.extend(found.filter(|it| seen.insert(it.1.clone())).map(|it| (format!("{list}[{}]", it.0), it.1)));
        };
        each("objects", &mut self.objects.iter().map(Objects::model_choice));
        for (index, biome) in self.biomes.iter().enumerate() {
            each(&format!("biomes[{index}].objects"), &mut biome.objects.iter().flatten().map(Objects::model_choice));
        }
        each("forest.models", &mut self.forest.iter().flat_map(|it| &it.models).map(TreeModel::model_choice));
        each("markers", &mut self.markers.iter().map(Marker::model_choice));
        all
    }

    /// Turns each marker's `pad` into the edits that it stands for, after all the others.
    pub(super) fn lay_pads(&mut self) {
        let crown = self.forest.as_ref().map(|forest| (FOREST.to_owned(), forest.radius));
        let objects = self.effective_objects();
        let layers: Vec<_> = crown.into_iter().chain(objects.iter().map(|it| (it.label().into(), 0.0))).collect();
        for marker in &mut self.markers {
            let Some(radius) = marker.pad.take().map(|radius| radius * marker.scale) else { continue };
            let center = marker.position.unwrap_or_default();
            let level = Flatten { height: None, center, radius: Some(BANK * radius), falloff: 1.0 - 1.0 / BANK };
            let clear = |(layer, reach): &(String, f64)| {
                let (layer, radius) = (layer.clone(), CLEARED * radius + reach);
                Shape::Plant(Plant { layer, density: 0.0, image: None, radius, points: vec![center] })
            };
            let shapes = std::iter::once(Shape::Flatten(level)).chain(layers.iter().map(clear));
            self.edits.extend(shapes.map(|shape| Arc::new(shape.into())));
        }
    }
}
