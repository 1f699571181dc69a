//! The user's own images, of models and of the ground, as the layers of one texture.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::Gpu;
use crate::catalogue::Image;
use crate::formats::bitmap::Texture;
use crate::stream::Scene;

pub(super) const SKIN_SIZE: u32 = 1024;
/// Stands for the layer of an image that is not given.
pub(super) const NO_SKIN: f32 = -1.0;
/// The layers that every adapter allows.
const MOST_LAYERS: usize = 256;

/// The images that a scene uses, by their hashes.
pub(super) struct Skins(BTreeMap<u64, Arc<Texture>>);

impl Skins {
    pub fn of(scene: &Scene) -> Self {
        let files = scene.catalogue.models.iter().filter_map(|model| model.file());
        let of_models = files.flat_map(|file| file.skins()).flat_map(|skin| [&skin.color, &skin.normal]).flatten();
        let images = scene.terrain.materials().iter().filter_map(|material| material.images.as_ref());
        let names = images.flat_map(|images| [&images.color, &images.normal, &images.roughness]);
        let of_ground = names.filter_map(|name| scene.terrain.pictures().texture(name));
        Self(of_models.chain(of_ground).map(|texture| (texture.hash, texture.clone())).collect())
    }

    pub fn hashes(&self) -> Vec<u64> {
        self.0.keys().copied().collect()
    }

    pub fn layer(&self, texture: Option<&Arc<Texture>>) -> f32 {
        let layer = texture.map(|texture| self.0.range(..texture.hash).count());
        layer.filter(|&layer| layer < MOST_LAYERS).map_or(NO_SKIN, |layer| layer as f32)
    }

    pub fn upload(&self, gpu: &Gpu) -> wgpu::TextureView {
        let mips = |texture: &&Arc<Texture>| {
            let (side, texels) =
                (SKIN_SIZE as usize, texture.resized(SKIN_SIZE).pixels().map(|pixel| pixel.0).collect());
            Image { width: side, height: side, texels }.with_mips()
        };
        let mut layers: Vec<_> = self.0.values().take(MOST_LAYERS).collect::<Vec<_>>().par_iter().map(mips).collect();
        if layers.is_empty() {
            layers.push(vec![Image::from_fn(1, 1, |_, _| [0; 4])]);
        }
        gpu.pictures("skins", &layers.iter().map(Vec::as_slice).collect::<Vec<_>>())
    }
}
