//! The baked art of the models and the ground that one world uses.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use rayon::prelude::*;

use super::bake::{Baker, Geometry, Grade, Keyed, Maps, SkinPictures};
use super::model::{InSeason, Model};
use super::{Catalogue, Swatch};
use crate::foundation::Monitor;
use crate::world::Season;

/// One of a model's differing individuals.
pub(crate) struct Variant {
    pub geometry: Arc<Geometry>,
    pub impostor: Option<Keyed>,
}

pub(crate) struct ModelArt {
    pub skin_pictures: Arc<SkinPictures>,
    pub variants: Vec<Variant>,
}

pub(crate) struct Art {
    pub grade: Grade,
    /// By their places in the catalogue.
    pub models: BTreeMap<usize, ModelArt>,
    pub swatches: BTreeMap<usize, Arc<Maps>>,
}

/// Which art is wanted.
#[derive(Clone)]
pub(crate) struct Order {
    pub catalogue: Arc<Catalogue>,
    pub models: BTreeSet<usize>,
    pub swatches: BTreeSet<usize>,
    pub season: Season,
    pub grade: Grade,
}

impl Order {
    fn fill(&self, may_bake: bool, monitor: &Monitor) -> Option<Art> {
        let done = AtomicUsize::new(0);
        let report = || {
            let share =
                (done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / (self.models.len() + self.swatches.len()) as f32;
            monitor.report("plants, rocks and ground", share).ok()
        };
        let swatch = |&number: &usize| {
            let maps = self.catalogue.swatches[number].maps(&self.catalogue, self.grade, may_bake)?;
            report().map(|()| (number, maps))
        };
        let model = |&number: &usize| {
            let source = InSeason::new(&self.catalogue, &self.catalogue.models[number], self.season);
            let baker = Baker::new(&source, may_bake);
            let variant = |variant: usize| {
                let individual = baker.individual(variant);
                let geometry = individual.geometry().filter(|_| !monitor.is_cancelled())?;
                let impostor =
                    if source.model.is_cover { None } else { Some(individual.impostor(&geometry, self.grade)?) };
                Some(Variant { geometry, impostor })
            };
            let count = if self.grade == Grade::Coarse { 1 } else { source.model.variants() };
            let art = ModelArt {
                skin_pictures: baker.skin_pictures(self.grade)?,
                variants: (0..count).map(variant).collect::<Option<_>>()?,
            };
            report().map(|()| (number, art))
        };
        let (models, swatches) = rayon::join(
            || self.models.iter().par_bridge().map(model).collect::<Option<_>>(),
            || self.swatches.iter().par_bridge().map(swatch).collect::<Option<_>>(),
        );
        Some(Art { grade: self.grade, models: models?, swatches: swatches? })
    }

    /// Bakes whatever the cache lacks, on all threads. Fails only if it is cancelled.
    pub fn bake(&self, monitor: &Monitor) -> Result<Art> {
        let art = self.fill(true, monitor);
        monitor.check().map(|()| art.expect("only a cancelled bake gives nothing"))
    }

    /// The art if all of it is in the cache, and else none.
    pub fn at_hand(&self, monitor: &Monitor) -> Art {
        self.fill(false, monitor).unwrap_or(Art {
            grade: Grade::Coarse,
            models: BTreeMap::new(),
            swatches: BTreeMap::new(),
        })
    }

    /// The same, in a grade that is quick to bake.
    pub fn coarse(&self) -> Self {
        Self { grade: Grade::Coarse, ..self.clone() }
    }
}

impl Catalogue {
    pub fn maps(&self, swatch: &Swatch, grade: Grade) -> Arc<Maps> {
        swatch.maps(self, grade, true).expect("it may bake")
    }

    /// The shape of one variant of a model, as it is in summer.
    pub fn geometry(&self, model: &Model, variant: usize) -> Arc<Geometry> {
        Baker::new(&InSeason::new(self, model, Season::Summer), true)
            .individual(variant)
            .geometry()
            .expect("it may bake")
    }
}
