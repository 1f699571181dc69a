//! What an engine needs besides the ground: models, tiling textures, water and bridges.

mod looks;
mod models;
mod textures;
mod water;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};

pub(super) use self::looks::Looks;
use self::textures::Textures;
pub(super) use self::water::{add_bridges, add_water};
use super::store::Unit;
use crate::catalogue::{Catalogue, LayerModels, SizedModel};
use crate::formats::glb::Scene;
use crate::foundation::math::fingerprint;
use crate::terrain::ScatterLayer;
use crate::world::{Marker, Material};
use crate::{Instance, Terrain};

const WATER: &str = "water.glb";
const BRIDGES: &str = "bridges.glb";

pub(super) struct Art<'a> {
    pub terrain: &'a Terrain,
    pub catalogue: Arc<Catalogue>,
}

/// Numbers a layer's instances by their models' places in its list in the manifest.
pub(super) struct Casting<'a>(LayerModels<'a>);

impl Casting<'_> {
    pub fn number(&self, instance: &Instance) -> u16 {
        let (chosen, _) = self.0.of(instance);
        self.0.all().position(|sized| std::ptr::eq(sized, chosen)).unwrap_or_default() as u16
    }
}

impl<'a> Art<'a> {
    /// Fails if one of the world's models cannot be read.
    pub fn new(terrain: &'a Terrain) -> Result<Self> {
        Ok(Self { terrain, catalogue: Catalogue::of(terrain.world())? })
    }

    pub fn casting(&self, layer: &ScatterLayer) -> Casting<'_> {
        Casting(LayerModels::new(&self.catalogue, layer))
    }

    pub fn models_of(&self, layer: &ScatterLayer) -> Value {
        self.casting(layer).0.all().map(|sized| models::describe(&self.catalogue, sized)).collect()
    }

    pub fn model_on(&self, marker: &Marker) -> Option<Value> {
        self.catalogue.model_of_marker(marker).map(|sized| models::describe(&self.catalogue, &sized))
    }

    pub fn textures_of(&self, material: &Material) -> Value {
        Textures::of(self.terrain, &self.catalogue, material).describe()
    }

    /// The manifest's keys for water and bridges.
    pub fn meshes(&self) -> Value {
        let (look, has_bridges) =
            (self.catalogue.water(self.terrain.document()), !self.terrain.features().bridges.is_empty());
        let water = json!({ "file": WATER, "color": look.color, "absorption": look.absorption });
        json!({ "water": (!self.water().is_empty()).then_some(water), "bridges": has_bridges.then_some(BRIDGES) })
    }

    fn water(&self) -> Scene {
        let mut scene = Scene::default();
        add_water(&mut scene, self.terrain, &self.catalogue, self.terrain.bounds(), true);
        scene
    }

    fn models(&self) -> BTreeMap<String, SizedModel> {
        let scattered = self
            .terrain
            .scatter_layers()
            .iter()
            .flat_map(|layer| self.casting(layer).0.all().copied().collect::<Vec<_>>());
        let standing =
            self.terrain.document().markers.iter().filter_map(|marker| self.catalogue.model_of_marker(marker));
        scattered.chain(standing).map(|sized| (models::path(&self.catalogue, &sized), sized)).collect()
    }

    fn textures(&self) -> BTreeMap<String, textures::Source<'_>> {
        let sources = |material| Textures::of(self.terrain, &self.catalogue, material).sources();
        self.terrain.materials().iter().flat_map(sources).map(|source| (source.path(), source)).collect()
    }

    /// A hash of all that decides its files. The names of models and textures say what is in them.
    pub fn stamp(&self) -> u64 {
        let names: Vec<_> = self.models().into_keys().chain(self.textures().into_keys()).collect();
        let (lattice, look) = (self.terrain.lattice(), self.catalogue.water(self.terrain.document()).color);
        fingerprint(&(
            names,
            self.terrain.features(),
            self.terrain.open_sea(),
            look,
            &lattice.ground,
            lattice.tile_size,
            lattice.tiles,
        ))
    }

    /// About how much disk its files take.
    pub fn bytes(&self) -> f64 {
        self.models().len() as f64 * 1.2e6 + self.textures().len() as f64 * 0.5e6
    }

    /// `folder` is empty, or ends with a slash.
    pub fn write(&self, folder: &str, out: &Unit) -> Result<()> {
        let publish = |path: &str, scene: Scene| {
            if scene.is_empty() {
                return Ok(());
            }
            let mut draft = out.draft()?;
            scene.write(&mut draft.file)?;
            out.publish(draft, &format!("{folder}{path}"))
        };
        self.models().par_iter().try_for_each(|(path, sized)| publish(path, models::scene(&self.catalogue, sized)?))?;
        self.textures()
            .par_iter()
            .try_for_each(|(path, source)| out.write(&format!("{folder}{path}"), &source.png(&self.catalogue)?))?;
        let mut bridges = Scene::default();
        add_bridges(&mut bridges, self.terrain, &mut Looks::new(&self.catalogue), self.terrain.bounds().grow(1.0))?;
        publish(BRIDGES, bridges).and_then(|()| publish(WATER, self.water()))
    }
}
