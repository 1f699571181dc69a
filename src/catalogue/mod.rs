//! What things look like: models, their colliders, and ground surfaces, as described in `assets/catalogue`
//! or read from the user's files.
//!
//! `grow` makes a thing at full detail, and `bake` derives from that all that is drawn or stood on. The renderer, the
//! walker and the exporters all read this, so they cannot disagree. There is no GPU here.

mod art;
pub(crate) mod bake;
mod casting;
mod color;
mod grow;
mod image;
mod imported;
mod land;
mod mesh;
mod model;
mod own;
mod plane;
mod sheet;
mod surface;
mod swatch;
#[cfg(test)]
pub(crate) mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

pub(crate) use self::art::{Art, Order};
pub(crate) use self::casting::{Casting, SizedModel};
pub(crate) use self::color::{linear, linear_level, srgb_byte};
pub(crate) use self::grow::{bridge, bridge_skins};
pub(crate) use self::image::{Image, texel_bytes};
pub(crate) use self::imported::Imported;
use self::land::Land;
pub(crate) use self::mesh::{Mesh, Substance, Vertex, plain_skin};
pub(crate) use self::model::{InSeason, Model, VARIANTS};
pub(crate) use self::plane::{Fractal, Mosaic, Plane};
pub(crate) use self::surface::{Footing, Surface, Tiling};
pub(crate) use self::swatch::Swatch;
use crate::foundation::embedded::{self, Parsed};
use crate::foundation::math::fingerprint;
use crate::terrain::ScatterLayer;
use crate::world::{Document, Material, ModelChoice, Season, WaterLook};

/// The model of an object whose kind names no other.
const PLAIN_MODEL: &str = "post";

#[derive(Clone, Deserialize)]
pub(crate) struct Catalogue {
    /// Those from the user's files come last.
    pub models: Vec<Arc<Model>>,
    pub surfaces: Arc<[Surface]>,
    pub swatches: Arc<[Swatch]>,
    pub land: Arc<Land>,
    /// The models of each choice from a file.
    #[serde(skip)]
    files: BTreeMap<ModelChoice, Range<usize>>,
}

impl Catalogue {
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: Parsed<Arc<Catalogue>> = Parsed::new(|| Catalogue::from_data(built_in_data()?).map(Arc::new));
        BUILT_IN.get().clone()
    }

    fn from_data(mut data: serde_json::Value) -> Result<Self> {
        for list in ["models", "swatches"] {
            data[list].as_array_mut().into_iter().flatten().for_each(|entry| entry["hash"] = fingerprint(entry).into());
        }
        let catalogue: Self = serde_json::from_value(data)?;
        let Self { models, surfaces, swatches, land, .. } = &catalogue;
        models.iter().find(|model| model.name == PLAIN_MODEL).context("there is no model \"post\"")?;
        for number in 0..=models.iter().filter_map(|model| model.species).max().unwrap_or(0) {
            catalogue.species(number).next().with_context(|| format!("no model has the species {number}"))?;
        }
        for model in models {
            ensure!((1..=VARIANTS).contains(&model.variants()), "{:?} needs from 1 to {VARIANTS} sites", model.name);
        }
        let litters = models.iter().map(|model| &*model.litter);
        for name in surfaces.iter().flat_map(Surface::swatch_names).chain(litters).chain([&*land.moss, &land.shingle]) {
            ensure!(swatches.iter().any(|swatch| swatch.name == name), "there is no swatch {name:?}");
        }
        for name in swatches.iter().flat_map(Swatch::models) {
            ensure!(models.iter().any(|model| model.name == name), "there is no model {name:?}");
        }
        let of_stones = models.iter().filter_map(|model| model.surface.as_ref());
        for name in of_stones.chain([&land.wall_surface, &land.snow_surface]) {
            ensure!(surfaces.iter().any(|surface| surface.name == *name), "there is no surface {name:?}");
        }
        Ok(catalogue)
    }

    /// The model that objects of a `kind` have.
    pub fn model_of_kind(&self, kind: &str) -> usize {
        let kind = kind.to_lowercase();
        let answers = |model: &Arc<Model>| {
            model.file().is_none() && !model.is_cover && !model.is_wayside && model.answers_to(&kind)
        };
        self.models.iter().position(answers).unwrap_or_else(|| self.model_named(PLAIN_MODEL))
    }

    /// The place of a built-in model that other data names.
    pub fn model_named(&self, name: &str) -> usize {
        self.models.iter().position(|model| model.name == name).unwrap_or_else(|| panic!("there is no model {name:?}"))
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

    pub fn surface(&self, name: &str) -> &Surface {
        &self.surfaces[self.surface_number(name)]
    }

    pub fn surface_number(&self, name: &str) -> usize {
        self.surfaces
            .iter()
            .position(|surface| surface.name == name)
            .unwrap_or_else(|| panic!("there is no surface {name:?}"))
    }

    /// The place of a swatch that an entry names.
    pub fn swatch_number(&self, name: &str) -> usize {
        self.swatches.iter().position(|swatch| swatch.name == name).expect("checked on loading")
    }

    pub fn swatch(&self, name: &str) -> &Swatch {
        &self.swatches[self.swatch_number(name)]
    }

    /// The tree that a world's biomes have most of.
    pub fn commonest_tree(&self, document: &Document) -> &Model {
        let trees = document.biome_trees().into_iter().max_by(|a, b| a.share.total_cmp(&b.share));
        let commonest = self.species(trees.map_or(0, |trees| trees.species.number())).next();
        &self.models[commonest.expect("checked on loading")]
    }

    /// The models of a world's own trees, objects and markers.
    pub fn models_of(&self, document: &Document) -> BTreeSet<usize> {
        let cast = |layer| Casting::new(self, layer).all().map(|sized| sized.model).collect::<Vec<_>>();
        ScatterLayer::all(document).iter().flat_map(cast).chain(self.files.values().cloned().flatten()).collect()
    }

    /// The swatches that a world's ground needs, and the stones among some models.
    pub fn swatches_of(&self, document: &Document, models: &BTreeSet<usize>) -> BTreeSet<usize> {
        let materials = document.effective_materials();
        let of_stones = models.iter().filter_map(|&model| Some(self.surface(self.models[model].surface.as_ref()?)));
        let fresh = (document.view.season != Season::Summer).then(|| self.fresh_snow());
        let surfaces = materials.iter().map(|material| self.surface_of(material)).chain([self.wall_surface()]);
        let wooded = document.forest.iter().flat_map(|_| [&*self.commonest_tree(document).litter, &self.land.moss]);
        let washed = document.hydrology.iter().map(|_| &*self.land.shingle);
        let names = surfaces.chain(fresh).chain(of_stones).flat_map(Surface::swatch_names).chain(wooded).chain(washed);
        names.map(|name| self.swatch_number(name)).collect()
    }
}

fn built_in_data() -> Result<serde_json::Value> {
    let list = |name| Ok((name, embedded::json::<serde_json::Value>(&format!("assets/catalogue/{name}.json"))?));
    ["models", "surfaces", "swatches", "land"].into_iter().map(list).collect()
}
