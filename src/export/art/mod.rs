//! What an engine needs besides the ground: models, tiling textures, water and bridges.

mod decor;
mod looks;
mod models;
mod textures;
mod water;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};

pub(super) use self::decor::Decor;
pub(super) use self::looks::Looks;
pub(super) use self::models::{Individual, TRIANGLES};
use self::textures::Textures;
pub(super) use self::water::{add_bridges, add_water};
use super::store::Unit;
use crate::catalogue::{Casting, Catalogue};
use crate::formats::glb::Scene;
use crate::foundation::math::fingerprint;
use crate::placement::Placement;
use crate::terrain::ScatterLayer;
use crate::world::{Marker, Material};
use crate::{Instance, Terrain};

const WATER: &str = "water.glb";
const BRIDGES: &str = "bridges.glb";

pub(super) struct Art<'a> {
    pub terrain: &'a Terrain,
    pub catalogue: Arc<Catalogue>,
    /// Only a format that has the whole place has this, and more variants of a model than the first.
    pub decor: Option<Decor>,
}

/// A layer's list of models in the manifest.
pub(super) struct Roster<'a> {
    casting: Casting<'a>,
    individuals: Vec<Individual>,
    /// Where each of the casting's models starts in that, and one past the last.
    starts: Vec<usize>,
}

impl Roster<'_> {
    /// The place in it of an instance's model.
    pub fn number(&self, instance: &Instance) -> u16 {
        let (chosen, variant) = self.casting.of(instance);
        let place = self.casting.all().position(|sized| std::ptr::eq(sized, chosen)).unwrap_or_default();
        (self.starts[place] + variant).min(self.starts[place + 1] - 1) as u16
    }
}

impl<'a> Art<'a> {
    /// Fails if one of the world's models cannot be read.
    pub fn new(terrain: &'a Terrain, is_whole_place: bool) -> Result<Self> {
        let catalogue = Catalogue::of(terrain.world())?;
        Ok(Self {
            terrain,
            decor: is_whole_place.then(|| Decor::new(terrain, Placement::new(terrain, catalogue.clone()))),
            catalogue,
        })
    }

    pub fn roster(&self, layer: &ScatterLayer) -> Roster<'_> {
        let (casting, mut individuals, mut starts) = (Casting::new(&self.catalogue, layer), Vec::new(), vec![0]);
        for &sized in casting.all() {
            let variants = if self.decor.is_some() { self.catalogue.models[sized.model].variants() } else { 1 };
            individuals.extend((0..variants).map(|variant| Individual { variant, ..Individual::first(sized) }));
            starts.push(individuals.len());
        }
        Roster { casting, individuals, starts }
    }

    pub fn models_of(&self, layer: &ScatterLayer) -> Value {
        self.roster(layer).individuals.iter().map(|individual| individual.describe(&self.catalogue, 1.0)).collect()
    }

    pub fn model_on(&self, marker: &Marker) -> Option<Value> {
        self.catalogue.model_of_marker(marker).map(|sized| Individual::first(sized).describe(&self.catalogue, 1.0))
    }

    pub fn textures_of(&self, material: &Material) -> Value {
        Textures::of(self.terrain, &self.catalogue, material).describe()
    }

    /// The manifest's keys for water, bridges and decor.
    pub fn meshes(&self) -> Value {
        let (look, has_bridges) =
            (self.catalogue.water(self.terrain.document()), !self.terrain.features().bridges.is_empty());
        let water = json!({ "file": WATER, "color": look.color, "absorption": look.absorption });
        let own =
            json!({ "water": (!self.water().is_empty()).then_some(water), "bridges": has_bridges.then_some(BRIDGES) });
        super::json::merged([own, self.decor.as_ref().map(|decor| json!({ "decor": decor.models() })).into()])
    }

    fn water(&self) -> Scene {
        let mut scene = Scene::default();
        add_water(&mut scene, self.terrain, &self.catalogue, self.terrain.bounds(), true);
        scene
    }

    fn models(&self) -> BTreeMap<String, Individual> {
        let scattered = self.terrain.scatter_layers().iter().flat_map(|layer| self.roster(layer).individuals);
        let marked = self.terrain.document().markers.iter().filter_map(|marker| self.catalogue.model_of_marker(marker));
        let all = scattered.chain(marked.map(Individual::first)).chain(self.decor.iter().flat_map(Decor::individuals));
        all.map(|individual| (individual.path(&self.catalogue), individual)).collect()
    }

    fn textures(&self) -> BTreeMap<String, textures::Source<'_>> {
        let sources = |material| Textures::of(self.terrain, &self.catalogue, material).sources();
        self.terrain.materials().iter().flat_map(sources).map(|source| (source.path(&self.catalogue), source)).collect()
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
        self.models().par_iter().try_for_each(|(path, individual)| {
            out.write(&format!("{folder}{path}"), &individual.file(&self.catalogue)?)
        })?;
        self.textures()
            .par_iter()
            .try_for_each(|(path, source)| out.write(&format!("{folder}{path}"), &source.png(&self.catalogue)?))?;
        let mut bridges = Scene::default();
        add_bridges(&mut bridges, self.terrain, &mut Looks::new(&self.catalogue), self.terrain.bounds().grow(1.0))?;
        publish(BRIDGES, bridges).and_then(|()| publish(WATER, self.water()))
    }
}
