//! Carves the land by the stream-power law.
//!
//! The whole of geological time is one implicit step (Braun and Willett 2013), solved from the outlets up. As the
//! step moves the divides, it is repeated until heights and drainage agree, from a coarse grid to the finest
//! (Tzathas and others 2024). Slopes are capped at what the rock can hold, which gives planar faces and sharp crests.

use anyhow::Result;

use super::weathering;
use crate::foundation::math::{ease, hash, larger, lerp, saturate, smaller, unit};
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::Window;
use crate::terrain::grid::raster::{blur, enlarge, margin, mean, place, rough_power, steepness, stencil, tabulate};
use crate::terrain::grid::refine;
use crate::terrain::hydrology::geology;
use crate::terrain::hydrology::skeleton::flow::{Flow, Routing};
use crate::terrain::hydrology::skeleton::law::{CHANCE, LEAST_SLOPE, Law};
use crate::terrain::hydrology::skeleton::valleys::Valleys;
use crate::terrain::hydrology::skeleton::{Eroded, Land, Mode};
use crate::terrain::hydrology::sketch::{Plan, Steepening};
use crate::terrain::noise::pattern::Pattern;
use crate::world::Gorges;

/// The most samples in the first grid.
const COARSEST_SAMPLES: usize = 50 * 50;
/// The most samples in the grid on which valley floors and lake basins are settled. A preview stops there.
pub(crate) const VALLEY_SAMPLES: usize = 280 * 280;
/// Erodibility times time, at a `strength` of 1.
const POWER: f32 = 8.0;
/// How far each round moves toward its solution. All the way, the divides would swing back and forth.
const RATE: f32 = 0.4;
/// How far each round moves a cell of bare rock toward the mean of its neighbours: in a model, and at true scale.
const CREEP: [f32; 2] = [0.12, 0.2];
/// The drained square metres at which a face becomes a gully, a cirque and a hanging valley.
const GULLY_AREA: f32 = 600.0;
const CIRQUE_AREA: f32 = 110_000.0;
const HANGING_AREA: f32 = 300_000.0;
/// At true scale, the square metres that a slope drains before it starts to become a valley.
const HILLSLOPE_AREA: f32 = 500_000.0;
/// At true scale, the drained square metres by which a valley has a level floor, and at which that ends in a step.
const FLOOR_AREA: f32 = 970_000.0;
const STEP_AREA: f32 = 1_900_000.0;
/// That step's slope over that of a face. Any steeper, and the land above it would stand as a tower.
const STEEPEST_STEP: f32 = 1.4;
/// At true scale, this share of the land is to stand above this share of the relief.
const HIGH_GROUND: [f32; 2] = [0.04, 0.7];
/// In young land, the metres of hard rock under the old surface.
const CAP_ROCK: f32 = 90.0;

struct Solver<'a> {
    land: &'a Land<'a>,
    /// The lowest and highest of the land before erosion.
    range: [f32; 2],
    /// How much the land is lifted to make up for what is worn from its summits.
    gain: f32,
    /// At true scale, how much steeper rivers run to hold the summits at their height.
    steps: f32,
    heights: Field,
    valleys: Option<Valleys>,
    flow: Flow,
    sketch: Option<(&'a Plan<'a>, Steepening)>,
}

/// Erodes `input` down to `level`, which is no finer than its own.
pub(crate) fn erode(land: &Land, input: &Field, sketch: Option<&Plan>, level: u32) -> Result<Eroded> {
    let mut pyramid = vec![input.clone()];
    while let Some(finer) = pyramid.last().filter(|f| f.values.len() > COARSEST_SAMPLES || f.window.level < level) {
        pyramid.push(blur(finer.clone(), 1).decimate(land.lattice.whole(finer.window.level + 1)));
    }
    // At true scale, the finest grid is left to what has happened since the ice.
    let is_true = !land.is_model();
    let last = if is_true && pyramid.len() > 1 { level.max(input.window.level + 1) } else { level };
    pyramid.retain(|field| field.window.level >= last);
    if let Some(sketch) = sketch {
        pyramid.iter_mut().for_each(|field| *field = sketch.uplift(land, field));
    }
    let rounds = |field: &Field| match field.values.len() {
        samples if samples <= 20_000 => 60,
        samples if samples <= VALLEY_SAMPLES => 30,
        samples if samples <= 400_000 => 24,
        _ => 14,
    };
    let total: usize = pyramid.iter().map(|field| rounds(field) * field.values.len()).sum();
    let [low, high] = input.range();
    let heights = pyramid[pyramid.len() - 1].clone();
    let range = [larger(low, smaller(land.sea(), high)), high];
    let steepened = sketch.map(|sketch| (sketch, sketch.crests.steepening()));
    let mut solver =
        Solver { land, range, gain: 1.0, steps: 1.0, heights, valleys: None, flow: Flow::default(), sketch: steepened };
    let mut done = 0;
    for input in pyramid.iter().rev() {
        solver.relax(input, rounds(input), || {
            done += input.values.len();
            land.monitor.report("hydrology", 0.9 * done as f32 / total as f32)
        })?;
    }
    let Solver { mut heights, valleys, gain, .. } = solver;
    if land.is_young() {
        // Young land has had no time to fill its craters.
        heights = tabulate(heights.window, |i| smaller(heights.values[i], pyramid[0].values[i]));
    }
    let valleys = valleys.expect("the coarsest grid is small enough to settle valleys on");
    let eroded = if is_true {
        geology::finish(land, heights, &pyramid[pyramid.len() - 1], land.lattice.whole(level), range, &valleys, sketch)
    } else {
        let uplifted = tabulate(heights.window, |i| range[0] + (pyramid[0].values[i] - range[0]) * gain);
        weathering::finish(land, heights, &uplifted, range, &valleys)
    };
    land.monitor.check().map(|()| eroded)
}

impl Solver<'_> {
    /// Brings heights and drainage to agree on the grid of `input`.
    fn relax(&mut self, input: &Field, rounds: usize, mut report: impl FnMut() -> Result<()>) -> Result<()> {
        let (land, window, [low, high]) = (self.land, input.window, self.range);
        let seed = hash(land.seed, window.level as i32, 71);
        if window != self.heights.window {
            self.heights = self.finer(input, seed);
        }
        let settling = window.len() <= VALLEY_SAMPLES;
        let uplift = tabulate(window, |i| saturate((input.values[i] - low) / larger(high - low, 1e-3)));
        let rock = rock(land, window);
        let mut floors =
            self.valleys.as_ref().map_or(Field::filled(window, 1e6), |valleys| enlarge(&valleys.steepest, window));
        let mut uplifted = input.clone();
        let (bounds, mut steepening) = (self.sketch.as_ref().map(|(plan, _)| plan.bounds(land, window)), None);
        for round in 0..rounds {
            report()?;
            self.flow.route(&self.heights, Routing { chance: CHANCE, seed, sea: land.sea() });
            // The last rounds are left for the slopes to settle on the floors.
            if settling && round % 8 == 4 && round + 12 < rounds {
                floors = self.valleys.insert(Valleys::new(land, &self.heights, &uplift, &self.flow)).steepest.clone();
            }
            if round % 2 == 0 && !land.is_young() {
                steepening = self.sketch.as_mut().map(|(_, it)| it.follow(land, &self.heights, low).values);
                // Harder rock stands higher.
                let lift = |i: usize| self.gain * (1.0 + 0.5 * land.carved() * (rock.values[i] - 1.0));
                let lift = |i: usize| steepening.as_ref().map_or(lift(i), |factors| lift(i) * factors[i]);
                uplifted = tabulate(window, |i| low + (input.values[i] - low) * lift(i));
            }
            let mut solved = self.heights.values.clone();
            if settling {
                self.lower_outlets(input, &mut solved);
            }
            let (mut steepest, hillslope) = match land.mode {
                Mode::Young(gorges) => (self.confine(gorges, input, &rock, &floors).values, 0.0),
                Mode::Mature | Mode::Surveyed => (self.threshold(&rock, &floors).values, land.area(HILLSLOPE_AREA)),
                Mode::Model => (self.steepest(&rock, &uplift, &floors).values, 0.0),
            };
            let hillslope = hillslope / (land.cell(window) * land.cell(window));
            let gentlest = LEAST_SLOPE * land.cell(window) * land.carved();
            steepest.iter_mut().zip(steepening.iter().flatten()).for_each(|(steepest, factor)| *steepest *= factor);
            let law = Law { uplifted: &uplifted.values, power: self.power(), hillslope, steepest: &steepest, gentlest };
            match &bounds {
                Some(bounds) => {
                    solved.iter_mut().enumerate().for_each(|(i, height)| *height = bounds.hold(i, *height));
                    law.solve_within(&self.flow, &mut solved, |i, height| bounds.hold(i, height));
                }
                None => law.solve(&self.flow, &mut solved),
            }
            let rate = lerp(1.0, RATE, land.carved());
            self.heights = self.crept(&tabulate(window, |i| lerp(self.heights.values[i], solved[i], rate)), input);
            if let Some(bounds) = &bounds {
                self.heights = bounds.held(&self.heights);
            }
            if round % 2 == 1 && !land.is_young() {
                let shortfall = (high - low) / larger(self.reached(), 1e-3);
                self.gain = (self.gain * lerp(1.0, shortfall, 0.5)).clamp(1.0, 1.0 + 5.0 * self.power());
                self.steps = (self.steps * lerp(1.0, 0.94 * shortfall, 0.5)).clamp(0.3, 4.0);
            }
        }
        Ok(())
    }

    /// The relief so far. At true scale that is judged by the high ground as a whole, or one spire would hold the rest down.
    fn reached(&self) -> f32 {
        if self.land.is_model() {
            return self.heights.range()[1] - self.range[0];
        }
        let mut ranked = self.heights.values.clone();
        // Drawn crests reach their heights whatever the gain, and so say nothing of it. The rest stays a tenth lower.
        if let Some((_, steepening)) = &self.sketch {
            let [xs, zs] = self.land.lattice.axes(self.heights.window);
            let free =
                (0..ranked.len()).filter(|i| !steepening.holds_up(glam::Vec2::new(xs[i % xs.len()], zs[i / xs.len()])));
            let free: Vec<_> = free.map(|i| ranked[i] * 1.1).collect();
            ranked = if free.len() > ranked.len() / 8 { free } else { ranked };
        }
        let rank = (ranked.len() as f32 * (1.0 - HIGH_GROUND[0])) as usize;
        (*ranked.select_nth_unstable_by(rank, f32::total_cmp).1 - self.range[0]) / HIGH_GROUND[1]
    }

    fn power(&self) -> f32 {
        let params = self.land.params;
        POWER * (params.strength * params.strength * params.gorges.as_ref().map_or(1.0, |gorges| gorges.carving)) as f32
    }

    /// The heights so far on the next grid.
    fn finer(&self, input: &Field, seed: u32) -> Field {
        let (land, window, sea) = (self.land, input.window, self.land.sea());
        let smooth = refine::interpolate(&self.heights, window);
        // A valley keeps the line that it was first cut on, so each level bends the last one's off the grid.
        let [xs, zs] = land.lattice.axes(window);
        let [east, south] =
            [1, 2].map(|salt| Pattern::new(seed, salt, (11.0 * land.cell(window)).into()).grid(&xs, &zs));
        let bent = tabulate(window, |i| {
            let ([x, z], reach) = (place(window, i), smaller(4.0 * land.carved(), 0.5 * margin(window, i) as f32));
            smooth.bilinear((x + reach * east[i]).into(), (z + reach * south[i]).into())
        });
        // Bumps seed the next scale of gullies, which would otherwise run in parallel.
        let size = 0.8 * land.carved();
        stencil(&bent, |i, here, around| {
            let bump = (unit(hash(seed, i as i32, 0)) - 0.5) * steepness(around) * size;
            if input.values[i] <= sea { input.values[i] } else { larger(here + bump, sea + 0.01) }
        })
    }

    /// A river that leaves the world runs on to low ground some way off, so a large one leaves lower. The rest of
    /// the edge stays high, as if the land went on.
    fn lower_outlets(&self, input: &Field, heights: &mut [f32]) {
        let (low, run) = (self.range[0], 0.5 * self.land.lattice.extent() as f32 / self.land.cell(input.window));
        for (i, _) in self.flow.upstream().filter(|&(i, receiver)| i == receiver && input.values[i] > self.land.sea()) {
            let cut = self.flow.areas[i].sqrt() * self.power() / run;
            heights[i] = low + (input.values[i] - low) / (1.0 + cut + cut * cut);
        }
    }

    /// The most that each cell can stand above its receiver, per cell of run. `uplift` is the land before erosion,
    /// from 0 at its lowest to 1 at its highest.
    fn steepest(&self, rock: &Field, uplift: &Field, floors: &Field) -> Field {
        let (land, [low, high]) = (self.land, self.range);
        let (cell, grandeur) = (land.cell(rock.window), larger(land.scale, 1.0));
        let square_metres = cell * cell / (land.scale * land.scale);
        let (slope, per_metre) = (lerp(0.45, 2.1, land.params.hardness as f32), 1.0 / larger(high - low, 1e-3));
        // Great mountains have long faces, and so room for more gullies above their cirques.
        let (scouring, cirque) = (0.012 + 0.028 * grandeur, CIRQUE_AREA * rough_power(grandeur, 1.3));
        let spared = 1.0 - land.carved();
        tabulate(rock.window, |i| {
            let (area, rising) = (self.flow.areas[i] * square_metres, uplift.values[i]);
            let altitude = saturate((self.heights.values[i] - low) * per_metre);
            let face = slope * rock.values[i] * lerp(0.55, 0.92, ease(0.5 * altitude + 0.6 * rising - 0.1));
            let gully = rough_power(1.0 + area * (1.0 / GULLY_AREA), -scouring);
            // Ice hollows a cirque wherever enough slope drains together, and more has to where the land rises fast.
            let hollowed = rough_power(1.0 + area / (cirque * (1.0 + 32.0 * rising * rising * rising)), -3.5);
            // Below the cirques, side valleys hang above the main one and fall steeply into it.
            let hanging = 0.45 * ease(3.0 * rising) * ease(area * (1.0 / HANGING_AREA) - 1.0);
            cell * (smaller(face * gully * larger(hollowed, hanging), floors.values[i])
                + 4.0 * spared * spared * spared)
        })
    }

    /// Like [`Self::steepest`] at true scale, where a slope is as steep as its rock allows, however long it is. Where
    /// slopes gather, ice has left a level floor, which ends in a step down to the main valley.
    fn threshold(&self, rock: &Field, floors: &Field) -> Field {
        let (land, [low, high]) = (self.land, self.range);
        let (cell, spared) = (land.cell(rock.window), 1.0 - land.carved());
        let (slope, per_metre) = (lerp(0.3, 0.66, land.params.hardness as f32), 1.0 / larger(high - low, 1e-3));
        let [floor, step] = [FLOOR_AREA, STEP_AREA].map(|area| cell * cell / land.area(area));
        tabulate(rock.window, |i| {
            // Frost keeps the heights bare, and bare rock stands more steeply than soil.
            let bare = ease(1.6 * (self.heights.values[i] - low) * per_metre - 0.55);
            let (face, area) = (slope * rock.values[i] * lerp(0.95, 1.55, bare), self.flow.areas[i]);
            let hollowed = larger(rough_power(1.0 + area * floor * area * floor, -6.0), 0.03);
            let stepped = smaller(2.0 * self.steps, STEEPEST_STEP) * ease(2.0 * area * step - 1.6);
            cell * (smaller(face * larger(hollowed, stepped), floors.values[i] * self.steps)
                + 4.0 * spared * spared * spared)
        })
    }

    /// Like [`Self::steepest`] in young land, where the old surface is a hard cap that ends in a cliff. Also takes the
    /// power to cut from all water but that of streams.
    fn confine(&mut self, gorges: &Gorges, surface: &Field, rock: &Field, floors: &Field) -> Field {
        let (land, cell) = (self.land, self.land.cell(rock.window));
        let least = land.area(1e4 * gorges.catchment as f32) / (cell * cell);
        for (area, hardness) in self.flow.areas.iter_mut().zip(&rock.values) {
            *area = larger(*area - least * hardness * hardness, 0.0);
        }
        let (wall, per_metre) = (libm::tan(gorges.walls.to_radians()) as f32, 1.0 / (CAP_ROCK * land.scale));
        tabulate(rock.window, |i| {
            let capped = ease(1.5 - (surface.values[i] - self.heights.values[i]) * per_metre);
            let face = wall * lerp(rock.values[i], 1.0, 0.5) * lerp(1.0, 2.4, capped);
            cell * smaller(face, floors.values[i])
        })
    }

    /// Hillslope diffusion: soil creeps down gentle slopes, while bare rock keeps its edges and streams their beds.
    fn crept(&self, heights: &Field, input: &Field) -> Field {
        let (land, sea) = (self.land, self.land.sea());
        let creep = CREEP[usize::from(!land.is_model())];
        let creep = if land.is_young() { 0.25 * creep } else { creep };
        let (rate, baring) = (creep * land.carved(), 2.5 * land.params.hardness as f32 / land.cell(heights.window));
        stencil(heights, |i, here, around| {
            let share = rate * lerp(3.0, 1.0, ease(steepness(around) * baring)) / (1.0 + self.flow.areas[i] * 0.05);
            if input.values[i] <= sea { input.values[i] } else { larger(lerp(here, mean(around), share), sea + 0.01) }
        })
    }
}

/// How hard the rock is at each cell, about 1.
fn rock(land: &Land, window: Window) -> Field {
    let [broad, middle, fine] =
        [(700, 1500.0), (701, 420.0), (702, 130.0)].map(|(salt, size)| land.noise(window, salt, size));
    let [a, b, c] = if land.is_model() { [0.4, 0.52, 0.45] } else { [0.7, 0.35, 0.2] };
    tabulate(window, |i| larger(1.0 + a * broad[i] + b * middle[i] + c * fine[i], 0.3))
}
