//! What things look like: models, their colliders, and ground surfaces, as described in `assets/catalogue`
//! or read from the user's files.
//!
//! The renderer, the walker and the exporters all read this, so they cannot disagree. There is no GPU here. An
//! entry's meshes and textures are generated when first asked for, and then kept.

mod color;
mod decor;
mod dice;
mod imported;
mod land;
mod layer_models;
mod mesh;
mod model;
mod own;
mod shapes;
mod surface;
#[cfg(test)]
pub(crate) mod tests;
mod textures;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::Deserialize;

pub(crate) use self::color::{linear, linear_level, srgb_byte};
pub(crate) use self::decor::{Decor, Habitat};
pub(crate) use self::dice::{Dice, patches};
pub(crate) use self::imported::Imported;
use self::land::Land;
pub(crate) use self::land::SeasonLook;
pub(crate) use self::layer_models::{LayerModels, SizedModel};
pub(crate) use self::mesh::{Detail, Mesh, Paint, Vertex};
pub(crate) use self::model::{Model, SOLID_IMPORTANCE, VARIANTS};
pub(crate) use self::shapes::{abutments, bridge};
pub(crate) use self::surface::{Family, Surface, Tiling};
pub(crate) use self::textures::*;
use crate::foundation::embedded::{self, Parsed};
use crate::terrain::ScatterLayer;
use crate::world::{AssetPath, Document, Material, Season, WaterLook};

/// The most models, so that a byte can number their variants.
pub(crate) const MOST_MODELS: usize = 256 / VARIANTS;
/// The model of an object whose kind names no other, and of timber.
const PLAIN_MODEL: &str = "post";

#[derive(Clone, Deserialize)]
pub(crate) struct Catalogue {
    /// Those from the user's files come last.
    pub models: Vec<Arc<Model>>,
    pub surfaces: Arc<[Surface]>,
    pub patterns: Arc<[Pattern]>,
    pub decor: Arc<[Decor]>,
    pub land: Arc<Land>,
    /// The model of each file.
    #[serde(skip)]
    files: BTreeMap<AssetPath, usize>,
}

/// The entries that one world uses, by their places in the catalogue.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Inventory {
    pub models: BTreeSet<usize>,
    /// The models of its decor, which need no impostors.
    pub decor: BTreeSet<usize>,
    pub patterns: BTreeSet<usize>,
    /// A hash of each of the user's models, which differ between catalogues.
    pub files: Vec<u64>,
}

impl Catalogue {
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: Parsed<Arc<Catalogue>> = Parsed::new(|| Catalogue::from_data(built_in_data()?).map(Arc::new));
        BUILT_IN.get().clone()
    }

    fn from_data(data: serde_json::Value) -> Result<Self> {
        let catalogue: Self = serde_json::from_value(data)?;
        let Self { models, surfaces, patterns, decor, land, .. } = &catalogue;
        ensure!(models.len() <= MOST_MODELS, "there are {} models; the limit is {MOST_MODELS}", models.len());
        models.iter().find(|model| model.name == PLAIN_MODEL).context("there is no model \"post\"")?;
        for number in 0..=models.iter().filter_map(|model| model.species).max().unwrap_or(0) {
            catalogue.species(number).next().with_context(|| format!("no model has the species {number}"))?;
        }
        for model in models {
            ensure!(model.shape.is_solid() == model.grain.is_some(), "{}: solid shapes alone have a grain", model.name);
        }
        let grains = models.iter().filter_map(|model| model.grain.as_deref());
        for name in surfaces.iter().flat_map(Surface::pattern_names).chain(grains) {
            ensure!(patterns.iter().any(|pattern| pattern.name == name), "there is no pattern {name:?}");
        }
        let grounds = decor.iter().flat_map(|decor| decor.rocks.iter().chain(&decor.soils));
        for name in grounds.chain([&land.wall_surface, &land.snow_surface]) {
            ensure!(surfaces.iter().any(|surface| surface.name == *name), "there is no surface {name:?}");
        }
        for Decor { model: name, .. } in decor.iter() {
            ensure!(models.iter().any(|model| model.name == *name), "there is no model {name:?}");
        }
        Ok(catalogue)
    }

    /// The model that objects of a `kind` have.
    pub fn model_of_kind(&self, kind: &str) -> usize {
        let kind = kind.to_lowercase();
        self.models
            .iter()
            .position(|model| model.file().is_none() && model.answers_to(&kind))
            .unwrap_or_else(|| self.plain_model())
    }

    pub fn plain_model(&self) -> usize {
        self.models.iter().position(|model| model.name == PLAIN_MODEL).expect("checked on loading")
    }

    /// The models that share the forest's instances of one species number.
    pub fn species(&self, number: u8) -> impl Iterator<Item = usize> {
        (0..self.models.len()).filter(move |&model| self.models[model].species == Some(number))
    }

    /// What each species number is called in exports, up to the highest that a layer has.
    pub fn species_names(&self, layer: &ScatterLayer) -> Vec<&str> {
        let numbers = 0..=layer.species().last().copied().unwrap_or(0);
        numbers.filter_map(|number| self.species(number).next()).map(|model| &*self.models[model].name).collect()
    }

    pub fn surface_of(&self, material: &Material) -> &Surface {
        self.surface(&material.texture.0)
    }

    pub fn water<'a>(&'a self, document: &'a Document) -> &'a WaterLook {
        document.biomes.first().and_then(|biome| biome.nature().water.as_ref()).unwrap_or(&self.land.water)
    }

    /// The surface of the cut edge of a world with no country around it.
    pub fn wall_surface(&self) -> &Surface {
        self.surface(&self.land.wall_surface)
    }

    pub fn fresh_snow(&self) -> &Surface {
        self.surface(&self.land.snow_surface)
    }

    fn surface(&self, name: &str) -> &Surface {
        self.surfaces.iter().find(|surface| surface.name == name).expect("worlds are checked against the same names")
    }

    /// The place of a pattern that an entry names.
    pub fn pattern(&self, name: &str) -> usize {
        self.patterns.iter().position(|pattern| pattern.name == name).expect("checked on loading")
    }

    pub fn inventory(&self, document: &Document) -> Inventory {
        let layers = ScatterLayer::all(document);
        let scattered = |layer| LayerModels::new(self, layer).all().map(|sized| sized.model).collect::<Vec<_>>();
        let timber = (!document.roads.is_empty()).then(|| self.plain_model());
        let models: BTreeSet<_> =
            layers.iter().flat_map(scattered).chain(timber).chain(self.files.values().copied()).collect();

        let materials = document.effective_materials();
        let surfaces = materials.iter().map(|material| self.surface_of(material)).chain([self.wall_surface()]);
        let surfaces = surfaces.chain((document.view.season != Season::Summer).then(|| self.fresh_snow()));
        let suits = |decor: &&Decor| {
            let has_any = |names: &[String]| {
                names.is_empty() || materials.iter().any(|material| names.contains(&material.texture.0))
            };
            has_any(&decor.rocks)
                && has_any(&decor.soils)
                && decor.with.iter().all(|name| models.contains(&self.model_of_kind(name)))
                && (document.forest.is_some() || decor.on != Habitat::ForestFloor)
        };
        let decor = self.decor.iter().filter(suits).map(|decor| self.model_of_kind(&decor.model)).collect();
        let grains = models.union(&decor).filter_map(|&model| self.models[model].grain.as_deref());
        let patterns = surfaces.flat_map(Surface::pattern_names).chain(grains).map(|name| self.pattern(name)).collect();
        let files = self.models.iter().filter_map(|model| Some(model.file()?.hash)).collect();
        Inventory { models, decor, patterns, files }
    }

    /// Generates everything that drawing an inventory takes, on all threads.
    pub fn generate(&self, inventory: &Inventory) {
        rayon::join(
            || inventory.patterns.par_iter().for_each(|&pattern| _ = self.patterns[pattern].mips()),
            || inventory.models.par_iter().for_each(|&model| _ = self.models[model].impostors()),
        );
    }
}

fn built_in_data() -> Result<serde_json::Value> {
    let list = |name| Ok((name, embedded::json::<serde_json::Value>(&format!("assets/catalogue/{name}.json"))?));
    ["models", "surfaces", "patterns", "decor", "land"].into_iter().map(list).collect()
}
