//! The pure pipeline from a document to heights, materials and instances.
//!
//! Any window, at any level, is a function of the document alone. Level 0 is the world itself, bit for bit however
//! it is cut. Coarser levels are close approximations for drawing from afar; to get exact coarse samples, bake
//! level 0 and [`Field::decimate`] it.

mod base;
mod build;
pub(crate) mod features;
mod grid;
mod hydrology;
pub(crate) mod kernels;
mod layers;
mod masks;
mod materials;
mod natural;
mod public;
mod roads;
mod sampling;
mod scatter;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

pub(crate) use build::monitor::Monitor;
use build::stopwatch::{StageTimes, Stopwatch};
#[cfg(feature = "viewer")]
pub(crate) use features::Bridge;
pub(crate) use grid::field::Field;
pub use grid::lattice::Rect;
pub(crate) use grid::lattice::{Lattice, Window};
pub(crate) use hydrology::RisingBlock;
use kernels::math;
use layers::placed::PlacedLayer;
use layers::stack::{self, LayerStack};
pub(crate) use masks::samples::{GroundSamples, Water, every_sample};
use natural::NaturalGround;
pub use public::HeightGrid;
use roads::Roads;
pub use scatter::Instance;
pub(crate) use scatter::habitat::{Population, ScatterLayer};

use crate::world::{Document, Forest, Material, Stage, World};

/// Locks a mutex whose contents stay valid even if a holder panicked.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The ground that a layer can change.
#[cfg(feature = "viewer")]
pub(crate) fn reach_of(layer: &Arc<crate::world::Layer>, lattice: &Lattice) -> Rect {
    PlacedLayer::new(layer.clone(), lattice).bounds
}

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
    ground: Arc<NaturalGround>,
    edits: LayerStack,
    roads: Arc<Roads>,
    materials: Vec<Material>,
    scatter: Vec<ScatterLayer>,
    blocks: sampling::Blocks,
    stage_times: StageTimes,
}

impl Terrain {
    pub(crate) fn build_with(world: &World, build: &Build) -> Result<Self> {
        let world = &*world.in_force();
        let document = &world.document;
        let mut watch = Stopwatch::start();
        let previous = build.previous.filter(|previous| {
            let old = previous.document();
            !build.fresh
                && (build.preview || !previous.is_preview())
                && previous.world.folder == world.folder
                && NaturalGround::same_but_for_layers(old, document)
                && old.layers == document.layers
        });
        let ground = match previous {
            Some(previous) => previous.ground.clone(),
            None => Arc::new(NaturalGround::new(world, build, &mut watch)?),
        };
        build.monitor.report("edits", 0.0)?;
        let edits = LayerStack::new(&document.edits, ground.lattice(), document.seed32(), Some(ground.altitudes));
        watch.lap(Stage::Edits, false);
        let plans = Roads::plans(document, ground.lattice());
        let previous = previous.filter(|previous| previous.roads.plans == plans);
        let roads = match previous {
            Some(previous) => previous.roads.clone(),
            None => Arc::new(Roads::new(plans, &ground, &build.monitor)?),
        };
        watch.lap(Stage::Roads, previous.is_some());
        let (materials, scatter) = (document.effective_materials(), ScatterLayer::all(document));
        let mut terrain = Self {
            world: world.clone(),
            ground,
            edits,
            roads,
            materials,
            scatter,
            blocks: Default::default(),
            stage_times: watch.times,
        };

        if let Some(forest) = document.forest.as_ref().filter(|forest| forest.density.is_none()) {
            build.monitor.report("scatter", 0.0)?;
            let same = |previous: &&Self| previous.document().forest == document.forest;
            terrain.scatter[0].density = match previous.filter(same) {
                Some(previous) => previous.scatter[0].density,
                None => terrain.density_for(&terrain.scatter[0], forest.count),
            };
        }
        watch.lap(Stage::Scatter, previous.is_some_and(|previous| previous.scatter == terrain.scatter));
        Ok(Self { stage_times: watch.times, ..terrain })
    }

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

    /// The heights of altitude 0 and 1.
    pub(crate) fn altitudes(&self) -> [f32; 2] {
        self.ground.altitudes
    }

    /// The whole world before edits and roads, at about a million samples or fewer. It costs nothing to ask for.
    pub(crate) fn survey(&self) -> &Field {
        &self.ground.survey
    }

    /// What the world's author should know about it.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let document = self.document();
        let mut warnings = self.ground.base.warnings.clone();
        warnings.extend(stack::too_fine("layers", &document.layers, self.lattice()));
        warnings.extend(stack::too_fine("edits", &document.edits, self.lattice()));
        warnings.extend(self.roads.warnings.iter().cloned());
        let is_barren = |forest: &Forest| match forest.density {
            Some(density) => density > 0.0 && self.density_for(&self.scatter[0], 1) == 0.0,
            None => forest.count > 0 && self.scatter[0].density == 0.0,
        };
        if document.forest.as_ref().is_some_and(is_barren) {
            warnings.push("forest: no ground suits trees; try a lower `altitudeMin` or `minSlope`".into());
        }
        if document.materials.first().is_some_and(|first| first.mask.is_some()) {
            warnings.push("materials[0].mask has no effect, since the first material lies under everything".into());
        }
        warnings
    }

    /// The final heights of any window. Past the world's edge they are as [`Field::extract`] says.
    pub(crate) fn heights(&self, window: Window) -> Field {
        let inside = self.lattice().whole(window.level).nearest_part(window);
        let mut field = self.edits.heights(inside, &|window| self.ground.heights(window));
        self.roads.carve(&self.ground, &mut field);
        field.into_window(window)
    }

    /// Measures some columns and rows of final `heights`, which must reach one sample past them.
    pub(crate) fn measure(&self, heights: &Field, picks: &[Vec<i32>; 2]) -> GroundSamples<'_> {
        let mut samples = GroundSamples::new(self.ground.context(), heights, picks);
        let blur = self.lattice().blur(heights.window.level);
        samples.road = self.roads.cover(&samples, blur);
        samples.water =
            self.ground.watershed.as_ref().map(|water| water.water(&samples.xs, &samples.zs, &samples.heights, blur));
        samples
    }

    /// The layers and edits that touch a rectangle, in order.
    fn marks(&self, rect: Rect) -> impl Iterator<Item = &PlacedLayer> {
        self.ground.layers.touching(rect).chain(self.edits.touching(rect))
    }

    /// A hash of everything that affects the heights, materials and instances in a rectangle. A change elsewhere
    /// leaves it as it was.
    pub(crate) fn stamp(&self, rect: Rect) -> u64 {
        let (document, ground) = (self.document(), &self.ground);
        let everywhere = Document {
            layers: Vec::new(),
            edits: Vec::new(),
            markers: Vec::new(),
            view: Default::default(),
            ..document.clone()
        };
        let mut parts = vec![math::fingerprint(&everywhere), math::fingerprint(&ground.altitudes)];
        parts.extend(ground.base.imported.iter().map(|file| file.fingerprint));
        parts.extend(ground.watershed.as_ref().map(|watershed| watershed.key));
        parts.push(math::fingerprint(&self.roads.plans));
        parts.extend(self.scatter.iter().map(|layer| layer.density.to_bits()));
        let window = self.plot_window(rect.grow(self.lattice().spacing(0)), 0);
        let natural = self.edits.stamp(window, &|window| ground.heights(window), &mut parts);
        // Curvature comes from the survey, which sees layers from farther off.
        let reach = 17.0 * self.lattice().spacing(ground.survey.window.level).min(5.0)
            + 2.0 * self.lattice().spacing(ground.survey.window.level);
        let natural = self.lattice().covering(self.lattice().rect(natural).grow(reach), 0);
        ground.layers.stamp(natural, &|window| ground.base.heights(window), &mut parts);
        math::fingerprint(&parts)
    }

    /// The rectangles outside which this terrain is the same as `old`, or `None` if it may differ anywhere.
    pub(crate) fn differences(&self, old: &Self) -> Option<Vec<Rect>> {
        let (new_document, old_document) = (self.document(), old.document());
        let same_ground = Arc::ptr_eq(&self.ground, &old.ground);
        let only_layers = || {
            let local =
                new_document.hydrology.is_none() && new_document.roads.is_empty() && new_document.heightmap.is_none();
            local
                && NaturalGround::same_but_for_layers(new_document, old_document)
                && self.altitudes() == old.altitudes()
        };
        let same_rules =
            (&self.materials, &self.scatter, &self.roads.plans) == (&old.materials, &old.scatter, &old.roads.plans);
        if !(same_rules && (same_ground || only_layers())) {
            return None;
        }
        let beneath =
            if same_ground { Vec::new() } else { self.ground.layers.differences(&old.ground.layers, Vec::new()) };
        let curvature_reach = 6.0 + 2.0 * self.lattice().spacing(self.survey().window.level);
        Some(self.edits.differences(&old.edits, beneath.into_iter().map(|rect| rect.grow(curvature_reach)).collect()))
    }
}
