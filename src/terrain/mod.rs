//! The pure pipeline from a document to heights, materials and instances.
//!
//! Any window, at any level, is a function of the document alone. Level 0 is the world itself, bit for bit however
//! it is cut. Coarser levels are close approximations for drawing from afar; to get exact coarse samples, bake
//! level 0 and [`Field::decimate`] it.

mod aftermath;
mod base;
mod build;
mod climate;
mod country;
pub(crate) mod features;
mod grid;
mod hydrology;
mod keys;
mod layers;
mod masks;
mod materials;
mod natural;
pub(crate) mod noise;
mod pictures;
mod public;
mod roads;
mod sampling;
mod scatter;
mod shaping;
mod soundings;
mod stopwatch;
mod talus;
#[cfg(test)]
mod tests;
mod textures;
mod warnings;
mod waters;

use std::sync::Arc;

#[cfg(feature = "viewer")]
pub(crate) use self::textures::Textures;
pub(crate) use country::{COUNTRY_WIDTHS, Country, Scenery};
#[cfg(feature = "viewer")]
pub(crate) use features::{Bridge, River};
pub(crate) use grid::field::Field;
pub use grid::lattice::Rect;
pub(crate) use grid::lattice::{Lattice, Window};
pub(crate) use hydrology::RisingBlock;
use hydrology::{Reflow, Watershed};
pub(crate) use keys::StageKeys;
use layers::placed::PlacedLayer;
#[cfg(feature = "viewer")]
pub(crate) use layers::placed::reach_of;
use layers::stack::LayerStack;
use masks::PreparedMask;
use masks::samples::MaskContext;
pub(crate) use masks::samples::{GroundSamples, Water, every_sample};
pub(crate) use masks::{apply_band, is_all_zero};
use natural::NaturalGround;
pub(crate) use pictures::Pictures;
pub use public::HeightGrid;
use roads::Roads;
pub use scatter::Instance;
pub(crate) use scatter::Plot;
pub(crate) use scatter::Site;
pub(crate) use scatter::habitat::{Population, ScatterLayer};
use shaping::Shaping;
use stopwatch::StageTimes;

use crate::foundation::Monitor;
use crate::world::{Document, Material, World};

/// How to build a terrain.
#[derive(Default)]
pub(crate) struct Build<'a> {
    /// An earlier build, whose stages are reused where their inputs are the same.
    pub previous: Option<&'a Terrain>,
    pub monitor: Arc<Monitor>,
    /// Settles for a coarse skeleton, unless the finished one is at hand.
    pub preview: bool,
    /// Ignores `previous` and every cache.
    pub fresh: bool,
}

/// A built world: ask it for the ground anywhere. It can be shared between threads.
pub struct Terrain {
    world: World,
    keys: StageKeys,
    ground: Arc<NaturalGround>,
    edits: LayerStack,
    /// Those that were routed before the edits, and all of them.
    early_roads: Arc<Roads>,
    roads: Arc<Roads>,
    aftermath: Arc<aftermath::Aftermath>,
    pictures: Pictures,
    materials: Vec<Material>,
    material_masks: Vec<Option<PreparedMask>>,
    biomes: Vec<masks::BiomeMask>,
    scatter: Vec<ScatterLayer>,
    blocks: sampling::Blocks,
    stage_times: StageTimes,
}

impl Terrain {
    /// Whether this is the coarse stand-in that [`Build::preview`] allows.
    pub(crate) fn is_preview(&self) -> bool {
        self.ground.is_preview()
    }

    /// The time that each stage took in this build, in the pipeline's order.
    pub(crate) fn stage_times(&self) -> StageTimes {
        self.stage_times
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    pub(crate) fn document(&self) -> &Document {
        &self.world.document
    }

    pub(crate) fn lattice(&self) -> &Lattice {
        self.ground.lattice()
    }

    /// The whole world before edits and roads, at about a million samples or fewer. Only over a large elevation file
    /// does it cost anything, and then only the first time.
    pub(crate) fn survey(&self) -> &Field {
        self.ground.survey()
    }

    /// The heights that masks know as altitudes 0 and 1.
    pub(crate) fn altitudes(&self) -> [f32; 2] {
        self.ground.altitudes()
    }

    /// Where the roads that start at the spawn point do.
    #[cfg(feature = "viewer")]
    pub(crate) fn trailhead(&self) -> Option<[f64; 2]> {
        self.roads.trailhead.map(|place| place.map(f64::from))
    }

    /// The final heights of any window. Past the world's edge they are as [`Field::extract`] says.
    pub(crate) fn heights(&self, window: Window) -> Field {
        self.heights_unless_cancelled(window, &Monitor::default())
    }

    /// The same, but once `monitor` is cancelled it soon ends, with heights that mean nothing.
    pub(crate) fn heights_unless_cancelled(&self, window: Window, monitor: &Monitor) -> Field {
        let inside = self.lattice().whole(window.level).nearest_part(window);
        let mut field =
            Shaping { ground: &self.ground, edits: &self.edits, roads: &self.roads }.heights(inside, monitor);
        self.reflow().inspect(|(reflow, watershed)| reflow.carve(watershed, &mut field));
        field.into_window(window)
    }

    /// The water as the edits have left it, if they have touched any, and as nature did.
    fn reflow(&self) -> Option<(&Reflow, &Watershed)> {
        self.aftermath.water.as_ref().zip(self.ground.watershed.as_ref())
    }

    /// Bakes a window, and measures all of it.
    pub(crate) fn samples(&self, window: Window) -> GroundSamples<'_> {
        self.measure(&self.heights(window.grow(1)), &every_sample(window))
    }

    /// Measures some columns and rows of final `heights`, which must reach one sample past them.
    pub(crate) fn measure(&self, heights: &Field, picks: &[Vec<i32>; 2]) -> GroundSamples<'_> {
        let mut samples = self.measure_with(&self.roads, self.aftermath.water.as_ref(), heights, picks);
        samples.context.is_natural = false;
        let renewed = self.edits.touching(samples.bounds()).filter(|edit| edit.layer().options.resurface);
        let renewed: Vec<_> = renewed.map(|edit| edit.bounds).collect();
        if let Some(watershed) = self.ground.watershed.as_ref().filter(|_| !renewed.is_empty()) {
            watershed.cover_anew(self.document().climate.as_ref(), &renewed, &mut samples);
        }
        self.edits.wash(&mut samples);
        samples
    }

    /// The same for heights from before the edits, of which it shows no trace.
    fn measure_natural(&self, heights: &Field, picks: &[Vec<i32>; 2]) -> GroundSamples<'_> {
        self.measure_with(&self.early_roads, None, heights, picks)
    }

    fn measure_with(
        &self,
        roads: &Roads,
        reflow: Option<&Reflow>,
        heights: &Field,
        picks: &[Vec<i32>; 2],
    ) -> GroundSamples<'_> {
        let context = MaskContext {
            biomes: &self.biomes,
            pictures: &self.pictures,
            terrain: Some(self),
            ..self.ground.context()
        };
        let mut samples = GroundSamples::new(context, heights, picks);
        let blur = self.lattice().blur(heights.window.level);
        samples.road = roads.roadbeds.cover(&samples, blur);
        samples.trail = roads.treads.cover(&samples, blur);
        samples.water = self
            .ground
            .watershed
            .as_ref()
            .map(|water| water.water(reflow, &samples.xs, &samples.zs, &samples.heights, blur));
        self.ground.layers.wash(&mut samples);
        samples
    }

    /// The layers and edits that may paint or plant on some samples, in order.
    fn marks_on(&self, samples: &GroundSamples) -> impl Iterator<Item = &PlacedLayer> {
        let (rect, is_edited) = (samples.bounds().grow(samples.spacing.into()), !samples.context.is_natural);
        self.ground.layers.touching(rect).chain(is_edited.then(|| self.edits.touching(rect)).into_iter().flatten())
    }

    /// The layers and edits that touch a rectangle, in order.
    fn marks(&self, rect: Rect) -> impl Iterator<Item = &PlacedLayer> {
        self.ground.layers.touching(rect).chain(self.edits.touching(rect))
    }
}
