//! The catalogue of one world: the built-in entries, and after them the user's own models.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, Mutex, Weak};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use super::{Catalogue, Imported, Model, SizedModel};
use crate::World;
use crate::formats::model::ModelFile;
use crate::foundation::{embedded, lock};
use crate::world::{Asset, Marker, ModelChoice, Role};

/// The most model files in one world, and the most models that are taken from them.
const MAX_MODEL_FILES: usize = 48;
const MAX_MODELS: usize = 512;
/// The most colour and normal images in all of them, each of which takes 5 MB of a GPU's memory.
const MAX_MODEL_IMAGES: usize = 160;

impl Catalogue {
    /// While the last result is held, the same files give the same catalogue.
    pub fn of(world: &World) -> Result<Arc<Self>> {
        type Key = (u64, Vec<(ModelChoice, u64)>);
        static LAST: Mutex<(Key, Weak<Catalogue>)> = Mutex::new(((0, Vec::new()), Weak::new()));
        let assets: Vec<_> = world.document.assets().into_iter().filter(|asset| asset.role == Role::Model).collect();
        if let Some(Asset { key, name, .. }) = assets.get(MAX_MODEL_FILES) {
            bail!("{key}: with {}, the world has more than {MAX_MODEL_FILES} model files, which is the limit", name.0);
        }
        if assets.is_empty() {
            return Ok(Self::built_in());
        }
        let files: Vec<_> = assets.par_iter().map(|asset| world.assets().load(asset, ModelFile::open)).collect();
        let named = assets.into_iter().zip(files).map(|(asset, file)| Ok((asset.name, file?)));
        let (files, choices) = (named.collect::<Result<BTreeMap<_, _>>>()?, world.document.model_choices());
        let hashes = choices.iter().map(|(_, choice)| (choice.clone(), files[&choice.path].hash));
        let key = (embedded::edition(), hashes.collect());
        let (last_key, last) = lock(&LAST).clone();
        if let Some(last) = last.upgrade().filter(|_| last_key == key) {
            return Ok(last);
        }

        let (mut catalogue, mut images) = (Self::clone(&Self::built_in()), HashSet::new());
        let built_in = catalogue.models.len();
        for (key, choice) in choices {
            let (name, first) = (&choice.path.0, catalogue.models.len());
            let members = Imported::all_of(&files[&choice.path], choice.node.as_deref(), choice.is_scattered);
            for member in members.with_context(|| format!("{key}: cannot use the model {name}"))? {
                images.extend(member.skins.iter().flat_map(|it| [&it.color, &it.normal]).flatten().map(|it| it.hash));
                catalogue.models.push(Arc::new(Model::from_file(choice.path.stem(), member)));
            }
            for (count, most, what) in [
                (images.len(), MAX_MODEL_IMAGES, "colour and normal images in its models"),
                (catalogue.models.len() - built_in, MAX_MODELS, "models of its own"),
            ] {
                ensure!(count <= most, "{key}: with {name}, the world has more than {most} {what}, which is the limit");
            }
            catalogue.files.insert(choice, first..catalogue.models.len());
        }
        let catalogue = Arc::new(catalogue);
        *lock(&LAST) = (key, Arc::downgrade(&catalogue));
        Ok(catalogue)
    }

    /// The models that the world takes from a file.
    pub fn models_chosen(&self, choice: Option<ModelChoice>) -> Range<usize> {
        choice.and_then(|choice| self.files.get(&choice).cloned()).unwrap_or_default()
    }

    /// What stands on a marker, at scale 1.
    pub fn model_of_marker(&self, marker: &Marker) -> Option<SizedModel> {
        let model = self.models_chosen(marker.model_choice()).next()?;
        let (size, color) = (self.models[model].file()?.size, self.models[model].color);
        Some(SizedModel { model, height: size.y, radius: size.x, color })
    }
}
