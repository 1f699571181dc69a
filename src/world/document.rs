//! The top level of the world file.

use std::sync::Arc;

use super::base::{Fractal, Heightmap};
use super::biome::{Biome, MOUNTAIN_BIOME};
use super::climate::Climate;
use super::grid::Grid;
use super::hydrology::{Hydrology, ReflowKind};
use super::layer::Layer;
use super::marker::Marker;
use super::mask::Mask;
use super::material::Material;
use super::params::params;
use super::road::{Road, RoadKind, WaysideUse};
use super::scatter::{Forest, Objects};
use super::sketch::Sketch;
use super::stage::Stage;
use super::values::MAX_HEIGHT;
use super::view::View;

/// The newest format version that this build reads.
pub(crate) const VERSION: u32 = 1;
/// The most grid cells along the side of a tile.
pub(crate) const MAX_SEGMENTS: u32 = 16_384;

params! {
    /// A Ridgeline world. Metres throughout; Y is up, X is east and Z is south, and the world is centred on the origin.
    struct Document {
        /// The format version. Absent: 1, in every release.
        version: u32 = 1, [1, VERSION];
        /// Picks the mountains, and everything else that is random. Taken modulo 2³²; 0 counts as 1.
        seed: i64 = 1;
        /// Metres per tile side. Absent: 200, or the size that `heightmap` states.
        tile_size: Option<f64> = None, [1.0, 50_000_000.0];
        /// Grid cells per tile side. Absent: 192, or the resolution of `heightmap`.
        segments: Option<u32> = None, [1, MAX_SEGMENTS];
        /// The number of tiles: [columns, rows].
        #[schemars(inner(range(min = 1, max = 256)))]
        tiles: Option<[u32; 2]> = None;
        /// Rows of tiles from north to south, in place of `tiles`: "g" is ground and "." is none.
        grid: Option<Grid> = None;
        /// Generated mountains. Absent: flat ground at height 0.
        terrain: Option<Fractal> = None;
        /// Elevation read from a file.
        heightmap: Option<Heightmap> = None;
        /// Landforms and other changes to the height, applied in order.
        #[schemars(length(max = 100_000))]
        layers: Vec<Arc<Layer>> = Vec::new();
        /// Erosion, rivers and lakes.
        hydrology: Option<Hydrology> = None;
        /// Peaks, ridges, rivers and lakes that the eroded land must have.
        sketch: Option<Sketch> = None;
        /// Like `layers`, but applied after erosion, which they never cause to be solved again.
        #[schemars(length(max = 200_000))]
        edits: Vec<Arc<Layer>> = Vec::new();
        /// What follows the water where `edits` have moved it.
        reflow: ReflowKind = ReflowKind::Surface;
        /// Roads and trails.
        #[schemars(length(max = 256))]
        roads: Vec<Road> = Vec::new();
        /// The heights in metres that count as altitude 0 and 1. Absent: those of the ground before `edits`, but at least 250 m apart unless `terrain` makes mountains.
        #[schemars(inner(range(min = -MAX_HEIGHT, max = MAX_HEIGHT)))]
        altitude_range: Option<[f64; 2]> = None;
        /// Warmth, rain and wind. Absent: that of the first biome; with none, plants and snow go by altitude.
        climate: Option<Climate> = None;
        /// Kinds of country, each with its ground and plants.
        #[schemars(length(max = 7))]
        biomes: Vec<Biome> = Vec::new();
        /// Kinds of ground. Empty: those of `biomes`; or the alpine biome's, with a `climate` or true proportions; or else meadow, forest floor, rock, scree and snow.
        #[schemars(length(max = 256))]
        materials: Vec<Material> = Vec::new();
        /// Trees. Absent: none, or with `biomes` a full-grown forest of theirs.
        forest: Option<Forest> = None;
        /// Layers of rocks, bushes and other things, besides those of `biomes`.
        #[schemars(length(max = 63))]
        objects: Vec<Objects> = Vec::new();
        /// Whether outcrops, logs, shrubs and the like are strewn where the ground suits them.
        decor: bool = true;
        /// Signposts, cairns and huts along the trails. They are decor, and go with it.
        wayside: WaysideUse = WaysideUse::Shown;
        /// Named places for buildings and events.
        #[schemars(length(max = 10_000))]
        markers: Vec<Marker> = Vec::new();
        /// Stages that are switched off. Their settings stay in the file, and have no effect.
        #[schemars(length(max = 7))]
        skip: Vec<Stage> = Vec::new();
        /// Light, weather and viewpoints.
        view: View = View::default();
    }
}

impl Document {
    pub const DEFAULT_TILE_SIZE: f64 = 200.0;
    pub const DEFAULT_SEGMENTS: u32 = 192;

    /// The seed as every generator takes it.
    pub fn seed32(&self) -> u32 {
        (self.seed as u32).max(1)
    }

    /// Whether water carves its valleys.
    pub fn is_eroded(&self) -> bool {
        self.hydrology.as_ref().is_some_and(|water| water.strength > 0.0 && !water.surveyed)
    }

    pub fn has_dug_lakes(&self) -> bool {
        self.edits.iter().any(|edit| edit.options.enabled && matches!(edit.shape, super::Shape::Lake(_)))
    }

    /// Whether its `hydrology` is there only to hold them, and so leaves the ground alone.
    pub fn has_only_dug_lakes(&self) -> bool {
        self.hydrology == Some(Hydrology::for_dug_lakes()) && self.has_dug_lakes()
    }

    /// Columns and rows of tiles.
    pub fn tile_counts(&self) -> [u32; 2] {
        match &self.grid {
            Some(Grid(rows)) => [rows.iter().map(Vec::len).max().unwrap_or(0), rows.len()].map(|n| n.max(1) as u32),
            None => self.tiles.unwrap_or([1, 1]),
        }
    }

    pub fn has_ground(&self, column: u32, row: u32) -> bool {
        let cell = |Grid(rows): &Grid| rows.get(row as usize).and_then(|cells| cells.get(column as usize)).copied();
        self.grid.as_ref().is_none_or(|grid| cell(grid) == Some(true))
    }

    /// The species that `place` entries ask for.
    pub fn placed_species(&self) -> std::collections::BTreeSet<u8> {
        let species = |layer: &Arc<Layer>| match &layer.shape {
            super::Shape::Place(place) => place.species.as_ref().map(super::Species::number),
            _ => None,
        };
        self.layers.iter().chain(&self.edits).filter_map(species).collect()
    }

    /// The materials in force, each with its id filled in.
    pub fn effective_materials(&self) -> Vec<Material> {
        let listed = if !self.materials.is_empty() {
            &self.materials
        } else if !self.biomes.is_empty() {
            &self.biome_materials()
        } else if self.climate.is_some() || self.hydrology.as_ref().is_some_and(Hydrology::is_true_to_scale) {
            &Biome::named(MOUNTAIN_BIOME).all_materials(self.seed32())
        } else {
            &Material::defaults()
        };
        let numbered = |(index, material): (usize, &Material)| Material {
            id: material.id.or(Some(index as u8)),
            ..material.clone()
        };
        let mut materials: Vec<_> = listed.iter().enumerate().map(numbered).collect();
        let [road, trail] = [RoadKind::Road, RoadKind::Trail].map(|kind| self.has_roads_of(kind));
        let lacks = |covers: fn(&Mask) -> bool| !materials.iter().filter_map(|kind| kind.mask.as_ref()).any(covers);
        let (road, trail) = (road && lacks(|mask| mask.road), trail && lacks(|mask| mask.trail));
        // The highest free id is the road's even with no road, so that adding one does not renumber the trail.
        let mut free = (0..=u8::MAX).rev().filter(|&id| materials.iter().all(|material| material.id != Some(id)));
        let added =
            [free.next().filter(|_| road).map(Material::road), free.next().filter(|_| trail).map(Material::trail)];
        materials.extend(added.into_iter().flatten());
        materials
    }
}
