//! What a scene needs of a renderer.

use std::collections::BTreeSet;

use super::budget::Budget;
use crate::catalogue::Order;
use crate::explore::{Quality, Scene};
use crate::foundation::embedded;
use crate::world::Season;

/// The parts of the dearest shaders that a scene uses. The rest are compiled out.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Features {
    pub overlay: bool,
    pub mist_sea: bool,
    pub roads: bool,
    /// Whether the pattern of rock follows the terrain's own geology.
    pub folded_beds: bool,
    pub water: bool,
    pub sea: bool,
    /// Whether that goes on to the horizon.
    pub open_sea: bool,
    pub season: Season,
    /// Whether the user has brought images for the ground.
    pub own_ground: bool,
}

/// All that a renderer's shaders, meshes and textures are made for. They are slow to make, so a scene with other needs
/// is given a new renderer, made in the background.
#[derive(PartialEq)]
pub(crate) struct Needs {
    pub(super) quality: Quality,
    pub(super) features: Features,
    swatches: BTreeSet<usize>,
    /// The place and the hash of each model.
    models: Vec<(usize, u64)>,
    ground_images: Vec<u64>,
    edition: u64,
}

impl Needs {
    /// By the document, so that a preview needs the same as the finished world.
    pub fn of(scene: &Scene) -> Self {
        let Scene { terrain, catalogue, .. } = scene;
        let (document, models, quality) = (terrain.document(), scene.placement.models(terrain), scene.quality);
        let (hydrology, has_detail) = (document.hydrology.as_ref(), Budget::of(quality).close_detail > 0);
        let ground_images = terrain.materials().iter().filter_map(|material| material.images.as_ref());
        let own = ground_images.map(|images| terrain.pictures().textures.get(images));
        let ground_images: Vec<_> =
            own.flat_map(|own| [own.color, own.normal, own.roughness]).map(|it| it.map_or(0, |it| it.hash)).collect();
        let features = Features {
            overlay: scene.presentation.overlay.is_some(),
            mist_sea: !scene.has_surround(),
            roads: has_detail && !document.roads.is_empty(),
            folded_beds: has_detail && hydrology.is_some_and(|water| water.geology.is_some()),
            water: hydrology.is_some(),
            sea: hydrology.is_some_and(|water| water.sea_level.is_some()),
            open_sea: scene.country.as_ref().is_some_and(|country| country.is_sea),
            season: document.view.season,
            own_ground: !ground_images.is_empty(),
        };
        Self {
            quality,
            features,
            swatches: catalogue.swatches_of(document, &models),
            models: models.into_iter().map(|model| (model, catalogue.models[model].hash())).collect(),
            ground_images,
            edition: embedded::edition(),
        }
    }
}

/// The finished art that a scene is drawn with.
pub(crate) fn art_for(scene: &Scene) -> Order {
    let models = scene.placement.models(&scene.terrain);
    Order {
        catalogue: scene.catalogue.clone(),
        swatches: scene.catalogue.swatches_of(scene.terrain.document(), &models),
        models,
        season: scene.terrain.document().view.season,
        grade: Budget::of(scene.quality).grade,
    }
}
