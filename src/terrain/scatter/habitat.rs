//! Scatter layers, and how thickly each stands at each place.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::foundation::Monitor;
use crate::foundation::math::{ease, hash, larger, lerp, smaller};
use crate::foundation::simd::vectorized;
use crate::terrain::Terrain;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Window};
use crate::terrain::masks::samples::{GroundSamples, every_sample};
use crate::terrain::masks::{self, PreparedMask};
use crate::terrain::noise::pattern::Pattern;
use crate::terrain::scatter::stands::Stand;
use crate::world::{DECOR, Document, FOREST, Forest, Objects, Plant, Shape};

/// The widest spacing at which masks are read for scatter, in metres.
const MASK_SPACING: f64 = 2.5;
/// The most trees per square metre that `count` may ask for.
const MOST_TREES: f64 = 100.0;
/// The altitude over which a forest thins below its tree line.
const THINNING: f32 = 0.14;
/// The same in warmth.
const COLD_THINNING: f32 = 0.5;
/// Metres that ground must be above water for anything to stand on it.
const FREEBOARD: f32 = 0.2;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Population {
    Forest(Forest),
    Objects(Objects),
}

/// The forest, or one entry of `objects`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ScatterLayer {
    pub name: String,
    pub population: Population,
    /// Instances per square metre where the mask is full.
    pub density: f64,
    pub(super) seed: u32,
    mask: Option<PreparedMask>,
    /// The species of a forest in a world of biomes. Empty: they go by altitude and wetness.
    pub(super) stands: Vec<Stand>,
    /// The species that single trees were given.
    pub(super) placed: BTreeSet<u8>,
}

impl ScatterLayer {
    fn new(document: &Document, name: &str, population: Population, density: f64) -> Self {
        let seed = hash(document.seed32(), xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as i32, 0);
        let (Population::Forest(Forest { mask, .. }) | Population::Objects(Objects { mask, .. })) = &population;
        let trees = if matches!(population, Population::Forest(_)) { document.biome_trees() } else { Vec::new() };
        let stands = trees.iter().map(Stand::new).collect();
        let placed = if name == FOREST { document.placed_species() } else { BTreeSet::new() };
        Self {
            name: name.into(),
            mask: mask.as_ref().map(PreparedMask::new),
            population,
            density,
            seed,
            stands,
            placed,
        }
    }

    pub fn of_objects(document: &Document, objects: &Objects) -> Self {
        let density = 1.0 / (objects.spacing * objects.spacing);
        Self::new(document, objects.label(), Population::Objects(objects.clone()), density)
    }

    /// The layers of a document, the forest first. A forest given by `count` has no density yet.
    pub fn all(document: &Document) -> Vec<Self> {
        let forest = |forest: &Forest| {
            Self::new(document, FOREST, Population::Forest(forest.clone()), forest.density.unwrap_or(0.0) / 10_000.0)
        };
        let objects = document.effective_objects();
        let objects =
            objects.iter().filter(|objects| objects.enabled).map(|objects| Self::of_objects(document, objects));
        document.forest.iter().map(forest).chain(objects).collect()
    }

    /// The share of the full density that the rules give each place.
    pub fn ruled(&self, samples: &GroundSamples) -> Vec<f32> {
        let mut weights = vec![1.0; samples.len()];
        if let Population::Forest(forest) = &self.population {
            self.woodland(forest, samples, &mut weights);
            if !samples.context.biomes.is_empty() && !masks::is_all_zero(&weights) {
                weights.iter_mut().zip(self.stocking(samples)).for_each(|(weight, stocked)| *weight *= stocked);
            }
        }
        self.mask.iter().for_each(|mask| mask.apply(samples, &mut weights));
        weights
    }

    fn woodland(&self, forest: &Forest, samples: &GroundSamples, weights: &mut [f32]) {
        let (least_up, [dx, dz]) = (forest.min_slope as f32, &samples.gradient);
        // With a climate, a place's own tree line counts as altitude 0.
        let by_warmth = || samples.warmth().iter().map(|warmth| (1.0 - warmth) * (THINNING / COLD_THINNING)).collect();
        let (altitude, low, high): (Cow<[f32]>, _, _) = match samples.context.climate {
            Some(_) => (Cow::Owned(by_warmth()), f32::MIN, 0.25 * THINNING),
            None => (samples.altitude().into(), forest.altitude_min as f32, forest.altitude_max as f32),
        };
        vectorized!({
            for (weight, (&altitude, (dx, dz))) in weights.iter_mut().zip(altitude.iter().zip(dx.iter().zip(dz))) {
                let up = 1.0 / (1.0 + dx * dx + dz * dz).sqrt();
                let allowed = if altitude >= low && up >= least_up { 1.0 } else { 0.0 };
                *weight = allowed * ease((high - altitude) / THINNING) * ease(0.3 + (up - least_up) * 12.0);
            }
        });
        if forest.density_frequency > 0.0 && !masks::is_all_zero(weights) {
            let noise = |salt, cycles: f64| {
                Pattern::new(self.seed, salt, cycles / forest.density_frequency).grid(&samples.xs, &samples.zs)
            };
            let (broad, fine) = (noise(0, 1.0), noise(1, 0.27));
            vectorized!({
                for (weight, (broad, fine)) in weights.iter_mut().zip(broad.iter().zip(&fine)) {
                    let open = ease(0.9 + (broad + 0.3 * fine) * 3.0);
                    *weight *= open * open;
                }
            });
        }
    }
}

/// Nothing stands in water or on a road, whatever was painted.
fn clear_water_and_roads(samples: &GroundSamples, weights: &mut [f32]) {
    if let Some(water) = &samples.water {
        weights
            .iter_mut()
            .zip(water.shore_for_rules())
            .for_each(|(weight, &shore)| *weight = if shore > FREEBOARD { *weight } else { 0.0 });
    }
    if let Some(road) = &samples.road {
        weights.iter_mut().zip(road).for_each(|(weight, &road)| *weight = if road > 0.0 { 0.0 } else { *weight });
    }
}

/// The level at which scatter masks are read.
pub(crate) fn mask_level(lattice: &Lattice) -> u32 {
    (1..=3)
        .take_while(|&level| {
            lattice.spacing(level) <= MASK_SPACING && lattice.whole(level).width.min(lattice.whole(level).height) > 16
        })
        .count() as u32
}

impl Terrain {
    pub(crate) fn scatter_layers(&self) -> &[ScatterLayer] {
        &self.scatter
    }

    /// The share of a layer's full density at each sample, brush strokes included.
    pub(crate) fn scatter_mask(&self, layer: &ScatterLayer, samples: &GroundSamples) -> Vec<f32> {
        self.planted(layer, samples, |_| true)
    }

    /// The same with only some of the entries that plant.
    pub(super) fn planted(
        &self,
        layer: &ScatterLayer,
        samples: &GroundSamples,
        counts: impl Fn(&Plant) -> bool,
    ) -> Vec<f32> {
        let mut weights = layer.ruled(samples);
        for placed in self.marks_on(samples) {
            if let Shape::Plant(plant) = &placed.layer().shape
                && plant.layer == layer.name
                && counts(plant)
            {
                placed.cover(samples, |index, cover, level| {
                    weights[index] =
                        lerp(weights[index], level.unwrap_or(plant.density as f32), smaller(2.0 * cover, 1.0));
                });
            }
        }
        clear_water_and_roads(samples, &mut weights);
        weights
    }

    /// The share of its decor that each sample keeps. A stroke that clears any layer clears that too.
    pub(crate) fn uncleared(&self, samples: &GroundSamples) -> Vec<f32> {
        let mut weights = vec![1.0; samples.len()];
        for placed in self.marks_on(samples) {
            let Shape::Plant(plant) = &placed.layer().shape else { continue };
            let is_own = plant.layer == DECOR;
            let kept = if is_own { plant.density as f32 } else { f32::from(plant.density > 0.0) };
            if is_own || plant.image.is_none() {
                placed.cover(samples, |index, cover, level| {
                    weights[index] = lerp(weights[index], level.unwrap_or(kept), smaller(2.0 * cover, 1.0));
                });
            }
        }
        weights
    }

    /// The density at which a forest has `count` trees on the natural ground.
    pub(in crate::terrain) fn density_for(&self, layer: &ScatterLayer, count: u32, monitor: &Monitor) -> f64 {
        let (lattice, level) = (self.lattice(), mask_level(self.lattice()));
        let cells = lattice.whole(level).end().map(|end| end - 1);
        let area = if self.ground.survey().window.level == 0 {
            let band = |z: i32| {
                self.wooded_area(
                    layer,
                    Window::between([0, z * 32], [cells[0], (z * 32 + 32).min(cells[1])], level),
                    monitor,
                )
            };
            (0..(cells[1] + 31) / 32).into_par_iter().map(band).collect::<Vec<_>>().iter().sum()
        } else {
            self.estimate_wooded_area(layer, cells, level, monitor)
        };
        if area > 0.0 { (f64::from(count) / area).min(MOST_TREES) } else { 0.0 }
    }

    /// For a world too large to bake whole: the survey's wooded area, corrected by baking plots at full resolution.
    /// The plots are picked in proportion to their surveyed woodland.
    fn estimate_wooded_area(&self, layer: &ScatterLayer, cells: [i32; 2], level: u32, monitor: &Monitor) -> f64 {
        const PLOTS: usize = 500;
        const PLOT_CELLS: i32 = 4;
        let coarse = self.ground.survey().window.level.max(level);
        let whole = self.lattice().whole(coarse);
        let samples = self
            .measure_natural(&self.ground.survey().decimate(whole).into_window(whole.grow(1)), &every_sample(whole));
        let mut weights = layer.ruled(&samples);
        clear_water_and_roads(&samples, &mut weights);
        let surveyed = Field { window: whole, values: weights };
        let plots = whole.end().map(|end| (end - 2) / PLOT_CELLS + 1);
        // The floor gives a chance to woodland that the survey is too coarse to see.
        let guess = |plot: i32| {
            let [x, z] = [plot % plots[0], plot / plots[0]].map(|at| at * PLOT_CELLS);
            let corner = |i: i32| {
                f64::from(
                    surveyed.at(x + i % PLOT_CELLS, z + i / PLOT_CELLS)
                        + surveyed.at(x + i % PLOT_CELLS + 1, z + i / PLOT_CELLS + 1),
                )
            };
            (0..PLOT_CELLS * PLOT_CELLS).map(corner).sum::<f64>() + 0.05
        };
        let running: Vec<f64> = (0..plots[0] * plots[1])
            .scan(0.0, |sum, plot| {
                *sum += guess(plot);
                Some(*sum)
            })
            .collect();
        let total = running[running.len() - 1];
        let side = PLOT_CELLS << (coarse - level);
        // Of a large plot only a corner is baked, which keeps the cost the same for any size of world.
        let baked = side.min(32).min(128 >> level);
        let measure = |number: usize| {
            let plot = running.partition_point(|&sum| sum < (number as f64 + 0.5) / PLOTS as f64 * total) as i32;
            let first = [plot % plots[0], plot / plots[0]].map(|at| at * side);
            let first = [0, 1]
                .map(|axis| first[axis] + (hash(0, number as i32, axis as i32) % (side / baked) as u32) as i32 * baked);
            let window = Window::between(first, [0, 1].map(|axis| (first[axis] + baked).min(cells[axis])), level);
            self.wooded_area(layer, window, monitor) * f64::from(side / baked).powi(2) * total / guess(plot)
        };
        (0..PLOTS).into_par_iter().map(measure).collect::<Vec<_>>().iter().sum::<f64>() / PLOTS as f64
    }

    /// Square metres at full density that the given cells of the mask level add up to.
    fn wooded_area(&self, layer: &ScatterLayer, cells: Window, monitor: &Monitor) -> f64 {
        if cells.is_empty() || monitor.is_cancelled() {
            return 0.0;
        }
        let (lattice, corners) = (self.lattice(), Window { width: cells.width + 1, height: cells.height + 1, ..cells });
        let fine = lattice.covering(lattice.rect(corners.grow(1)), 0);
        let samples =
            self.measure_natural(&self.mask_heights(&self.ground.heights(fine), corners), &every_sample(corners));
        let mut weights = layer.ruled(&samples);
        clear_water_and_roads(&samples, &mut weights);
        let (spacing, world, holes) = (lattice.spacing(cells.level), lattice.bounds(), lattice.has_holes());
        let inside = |axis: usize, at: f32| (world.max[axis] - f64::from(at)).clamp(0.0, spacing);
        let mut area = 0.0;
        for ((north, south), &z) in
            weights.chunks_exact(corners.width).zip(weights.chunks_exact(corners.width).skip(1)).zip(&samples.zs)
        {
            let mut row = 0.0;
            for ((north, south), &x) in north.windows(2).zip(south.windows(2)).zip(&samples.xs) {
                let open = smaller(smaller(north[0], north[1]), smaller(south[0], south[1])) > 0.0;
                if open && (!holes || lattice.has_ground(f64::from(x) + spacing / 2.0, f64::from(z) + spacing / 2.0)) {
                    row += f64::from(larger(north[0] + north[1] + south[0] + south[1], 0.0)) * inside(0, x);
                }
            }
            area += row * inside(1, z) / 4.0;
        }
        area
    }

    /// Picks from `heights` the samples of `corners`, at a level no finer, with a margin of one.
    pub(super) fn mask_heights(&self, heights: &Field, corners: Window) -> Field {
        let lattice = self.lattice();
        let inside = heights.window.intersect(lattice.whole(heights.window.level));
        let picked = corners.grow(1).intersect(lattice.whole(corners.level));
        // The last line of a coarse level may lie past the world's edge, and then takes the edge's heights.
        let coarse = if inside == heights.window {
            heights.decimate(picked)
        } else {
            let shift = picked.level - inside.level;
            let (first, end) = (picked.first().map(|v| v << shift), picked.end().map(|v| ((v - 1) << shift) + 1));
            heights.extract(inside.nearest_part(Window::between(first, end, inside.level))).decimate(picked)
        };
        coarse.into_window(corners.grow(1))
    }
}
