//! The catalogue of one world: the built-in entries, and after them the user's own models.

use std::sync::{Arc, Mutex, Weak};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::{Catalogue, Imported, Model, SizedModel};
use crate::World;
use crate::foundation::{embedded, lock};
use crate::world::{Asset, AssetPath, Marker, Role};

/// The most model files in one world.
pub(crate) const MAX_MODEL_FILES: usize = 48;
/// The most colour and normal images in all of them, each of which takes 5 MB of a GPU's memory.
const MAX_MODEL_IMAGES: usize = 160;

impl Catalogue {
    /// While the last result is held, the same files give the same catalogue.
    pub fn of(world: &World) -> Result<Arc<Self>> {
        type Key = (u64, Vec<(AssetPath, u64)>);
        static LAST: Mutex<(Key, Weak<Catalogue>)> = Mutex::new(((0, Vec::new()), Weak::new()));
        let assets: Vec<_> = world.document.assets().into_iter().filter(|asset| asset.role == Role::Model).collect();
        if let Some(Asset { key, name, .. }) = assets.get(MAX_MODEL_FILES) {
            anyhow::bail!(
                "{key}: with {}, the world has more than {MAX_MODEL_FILES} model files, which is the limit",
                name.0
            );
        }
        if assets.is_empty() {
            return Ok(Self::built_in());
        }
        let files: Vec<_> = assets.par_iter().map(|asset| world.assets().load(asset, Imported::open)).collect();
        let files: Vec<Arc<Imported>> = files.into_iter().collect::<Result<_>>()?;
        let hashes = assets.iter().zip(&files).map(|(asset, file)| (asset.name.clone(), file.hash));
        let key = (embedded::edition(), hashes.collect());
        let (last_key, last) = lock(&LAST).clone();
        let last = last.upgrade();
        if let Some(last) = last.clone().filter(|_| last_key == key) {
            return Ok(last);
        }

        let (mut catalogue, mut images) = (Self::clone(&Self::built_in()), std::collections::HashSet::new());
        for (Asset { key, name, .. }, file) in assets.into_iter().zip(files) {
            images.extend(
                file.skins.iter().flat_map(|skin| [&skin.color, &skin.normal]).flatten().map(|image| image.hash),
            );
            ensure!(
                images.len() <= MAX_MODEL_IMAGES,
                "{key}: with {}, the models have more than {MAX_MODEL_IMAGES} colour and normal images, which is the limit",
                name.0
            );
            let held = last.as_ref().and_then(|last| Some(last.models[*last.files.get(&name)?].clone()));
            let held = held.filter(|model| model.file().is_some_and(|old| old.hash == file.hash));
            let stem =
                name.0.rsplit(['/', '\\']).next().and_then(|file| file.split('.').next()).unwrap_or_default().into();
            catalogue.files.insert(name, catalogue.models.len());
            catalogue.models.push(held.unwrap_or_else(|| Arc::new(Model::from_file(stem, file))));
        }
        let catalogue = Arc::new(catalogue);
        *lock(&LAST) = (key, Arc::downgrade(&catalogue));
        Ok(catalogue)
    }

    /// The model of a file that the world names.
    pub fn model_of_file(&self, name: &AssetPath) -> Option<usize> {
        self.files.get(name).copied()
    }

    /// What stands on a marker, at scale 1.
    pub fn model_of_marker(&self, marker: &Marker) -> Option<SizedModel> {
        let model = self.model_of_file(marker.model.as_ref()?)?;
        let (size, color) = (self.models[model].file()?.size, self.models[model].color);
        Some(SizedModel { model, height: size.y, radius: size.x, color })
    }
}
