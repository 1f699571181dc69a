//! Runs the stages' work on the whole world, reusing what an earlier build has that still holds.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use anyhow::Result;

use super::aftermath::Aftermath;
use super::keys::StageKeys;
use super::layers::placed::Foundation;
use super::layers::stack::LayerStack;
use super::masks::PreparedMask;
use super::natural::NaturalGround;
use super::roads::Roads;
use super::shaping::Shaping;
use super::stopwatch::Stopwatch;
use super::{Build, Pictures, ScatterLayer, Terrain};
use crate::world::{Color, Stage, World};

impl Terrain {
    pub(crate) fn build_with(world: &World, build: &Build) -> Result<Self> {
        let (world, monitor) = (&*world.in_force(), &*build.monitor);
        let (document, pictures) = (&world.document, Pictures::of(world)?);
        let keys = StageKeys::with(world, &pictures);
        let previous = build.previous.filter(|previous| !build.fresh && (build.preview || !previous.is_preview()));
        let reusable = |stage| previous.filter(|previous| keys.can_reuse(&previous.keys, stage));
        let [same_ground, same_roads, same_scatter] = [Stage::Hydrology, Stage::Roads, Stage::Scatter].map(reusable);
        let mut watch = Stopwatch::start();

        let ground = match same_ground {
            Some(previous) => previous.ground.clone(),
            None => Arc::new(NaturalGround::new(world, &pictures, build, &mut watch)?),
        };
        ground.base.check_fit(document)?;

        monitor.report("edits", 0.0)?;
        let beneath = &|window| ground.heights(window);
        let on = Foundation {
            lattice: ground.lattice(),
            seed: document.seed32(),
            beneath,
            pictures: &pictures,
            altitudes: (!document.edits.is_empty()).then(|| ground.altitudes()),
        };
        let edits = LayerStack::new(&document.edits, on, same_ground.map(|previous| &previous.edits), monitor)?;
        watch.lap(Stage::Edits, false);

        let early_roads = match same_roads {
            Some(previous) => previous.early_roads.clone(),
            None => Arc::new(Roads::new(document, &ground, monitor)?),
        };
        let reach = Roads::late_reach(document, ground.lattice());
        let roads = match same_roads.filter(|previous| edits.shapes_alike(&previous.edits, reach)) {
            _ if reach.is_empty() => early_roads.clone(),
            Some(previous) => previous.roads.clone(),
            None => Arc::new(early_roads.with_late(document, &ground, &edits, monitor)?),
        };
        let shaping = Shaping { ground: &ground, edits: &edits, roads: &roads };
        let aftermath = Aftermath::of(document, shaping, same_ground, monitor)?;
        watch.lap(Stage::Roads, same_roads.is_some());

        let mut materials = document.effective_materials();
        for material in &mut materials {
            let image = material.images.as_ref().and_then(|images| pictures.textures.get(images).color);
            material.color = image.map_or(material.color, |image| Color(image.mean()));
        }
        let mut terrain = Self {
            world: world.clone(),
            keys,
            ground,
            edits,
            early_roads,
            roads,
            aftermath,
            pictures,
            material_masks: materials.iter().map(|material| material.mask.as_ref().map(PreparedMask::new)).collect(),
            materials,
            biomes: document
                .biomes
                .iter()
                .map(|it| (it.name.clone(), it.mask.as_ref().map(PreparedMask::new)))
                .collect(),
            scatter: same_scatter.map_or_else(|| ScatterLayer::all(document), |previous| previous.scatter.clone()),
            blocks: Default::default(),
            stage_times: watch.times,
        };
        if let Some(forest) =
            document.forest.as_ref().filter(|forest| forest.density.is_none() && same_scatter.is_none())
        {
            monitor.report("scatter", 0.0)?;
            terrain.scatter[0].density = terrain.density_for(&terrain.scatter[0], forest.count, monitor);
        }
        watch.lap(Stage::Scatter, same_scatter.is_some());
        monitor.check().map(|()| Self { stage_times: watch.times, ..terrain })
    }
}
