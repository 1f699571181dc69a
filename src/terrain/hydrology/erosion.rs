//! Carves the land by the stream-power law.
//!
//! The whole of geological time is one implicit step (Braun and Willett 2013), solved from the outlets up. As the
//! step moves the divides, it is repeated until heights and drainage agree, from a coarse grid to the finest
//! (Tzathas and others 2024). Slopes are capped at what the rock can hold, which gives planar faces and sharp crests.

use anyhow::Result;

use super::flow::{Flow, Routing};
use super::raster::{blur, enlarge, margin, mean, place, rough_power, steepness, stencil, tabulate};
use super::valleys::Valleys;
use super::{Land, refine, weathering};
use crate::terrain::Monitor;
use crate::terrain::field::Field;
use crate::terrain::lattice::Window;
use crate::terrain::math::{ease, hash, larger, lerp, saturate, smaller, unit};
use crate::terrain::pattern::Pattern;

/// The most samples in the first grid.
const COARSEST_SAMPLES: usize = 50 * 50;
/// The most samples in the grid on which valley floors and lake basins are settled. A preview is no coarser.
pub(super) const VALLEY_SAMPLES: usize = 280 * 280;
/// The most samples in a preview's skeleton.
pub(super) const PREVIEW_SAMPLES: usize = VALLEY_SAMPLES;
/// The gentlest slope that sediment leaves.
pub(super) const LEAST_SLOPE: f32 = 0.001;

/// What the solver leaves, and the cache keeps.
#[derive(Debug, PartialEq)]
pub(super) struct Eroded {
    pub heights: Field,
    /// From 0 to 1: how thickly scree and alluvium lie.
    pub sediment: Field,
}

/// One step's equation at each cell.
pub(super) struct Law<'a> {
    /// The heights that the land would have with no water.
    pub uplifted: &'a [f32],
    /// Erodibility times time.
    pub power: f32,
    /// The most that a cell may stand above its receiver, per cell of run.
    pub steepest: &'a [f32],
    /// The least that it may.
    pub gentlest: f32,
}

impl Law<'_> {
    /// Solves for every cell but the outlets.
    pub fn solve(&self, flow: &Flow, heights: &mut [f32]) {
        for (cell, receiver) in flow.upstream().filter(|(cell, receiver)| cell != receiver) {
            let (run, below) = (flow.runs[cell], heights[receiver]);
            let kept = run / (run + self.power * flow.areas[cell].sqrt());
            let rise = smaller((self.uplifted[cell] - below) * kept, self.steepest[cell] * run);
            heights[cell] = below + larger(rise, self.gentlest * run);
        }
    }
}

struct Solver<'a> {
    land: &'a Land<'a>,
    /// The lowest and highest of the land before erosion.
    range: [f32; 2],
    /// How much the land is lifted to make up for what is worn from its summits.
    gain: f32,
    heights: Field,
    valleys: Option<Valleys>,
    flow: Flow,
}

/// Erodes `input` down to `level`, which is no finer than its own.
pub(super) fn erode(land: &Land, input: &Field, level: u32, monitor: &Monitor) -> Result<Eroded> {
    let mut pyramid = vec![input.clone()];
    while let Some(finer) = pyramid.last().filter(|f| f.values.len() > COARSEST_SAMPLES || f.window.level < level) {
        pyramid.push(blur(finer.clone(), 1).decimate(land.lattice.whole(finer.window.level + 1)));
    }
    pyramid.retain(|field| field.window.level >= level);
    let rounds = |field: &Field| match field.values.len() {
        0..=20_000 => 60,
        20_001..=VALLEY_SAMPLES => 36,
        ..=400_000 => 24,
        _ => 14,
    };
    let total: usize = pyramid.iter().map(|field| rounds(field) * field.values.len()).sum();
    let [low, high] = input.range();
    let heights = pyramid[pyramid.len() - 1].clone();
    let range = [larger(low, smaller(land.sea(), high)), high];
    let mut solver = Solver { land, range, gain: 1.0, heights, valleys: None, flow: Flow::default() };
    let mut done = 0;
    for input in pyramid.iter().rev() {
        solver.relax(input, rounds(input), || {
            done += input.values.len();
            monitor.report("hydrology", 0.9 * done as f32 / total as f32)
        })?;
    }
    let Solver { heights, valleys, gain, .. } = solver;
    let valleys = valleys.expect("the coarsest grid is small enough to settle valleys on");
    let uplifted = tabulate(heights.window, |i| range[0] + (pyramid[0].values[i] - range[0]) * gain);
    Ok(weathering::finish(land, heights, &uplifted, range, &valleys))
}

impl Solver<'_> {
    fn relax(&mut self, input: &Field, rounds: usize, mut report: impl FnMut() -> Result<()>) -> Result<()> {
        let (land, window) = (self.land, input.window);
        let (cell, sea, [low, high]) = (land.cell(window), land.sea(), self.range);
        let (strength, hardness) = (land.params.strength as f32, land.params.hardness as f32);
        let (power, carved) = (8.0 * strength * strength, smaller(strength, 1.0));
        let seed = hash(land.seed, window.level as i32, 71);
        if window != self.heights.window {
            let smooth = refine::interpolate(&self.heights, window);
            // A valley keeps the line that it was first cut on, so each level bends the last one's off the grid.
            let [xs, zs] = land.lattice.axes(window);
            let (wl, warp) = (11.0, 4.0 * carved);
            let [east, south] = [1, 2].map(|salt| Pattern::new(seed, salt, (wl * cell).into()).grid(&xs, &zs));
            let smooth = tabulate(window, |i| {
                let ([x, z], reach) = (place(window, i), smaller(warp, 0.5 * margin(window, i) as f32));
                smooth.bilinear((x + reach * east[i]).into(), (z + reach * south[i]).into())
            });
            // Bumps seed the next scale of gullies, which would otherwise run in parallel.
            self.heights = stencil(&smooth, |i, here, around| {
                let bump = (unit(hash(seed, i as i32, 0)) - 0.5) * steepness(around) * carved * 0.8;
                if input.values[i] <= sea { input.values[i] } else { larger(here + bump, sea + 0.01) }
            });
        }
        let settling = window.len() <= VALLEY_SAMPLES;
        let uplift = tabulate(window, |i| saturate((input.values[i] - low) / larger(high - low, 1e-3)));
        let rock = rock(land, window);
        let routing = Routing { chance: 0.65, seed, sea };
        let (rill, theta) = (600.0 * land.scale * land.scale / (cell * cell), -0.04);
        let (rate, creep) = (0.4, 0.12);
        let (cirque, a2u, t2) = (125_000.0 * land.scale * land.scale / (cell * cell), 32.0, -3.5);
        let (stepk, hang) = (0.6, 300_000.0 * land.scale * land.scale / (cell * cell));
        let um = 0.6;
        let (uv, slope) = (0.5 * carved, lerp(0.45, 2.1, hardness));
        let (lo, hi) = (0.55, 0.92);
        let (mut floors, mut uplifted) = (Field::filled(window, 1e6), input.clone());
        for round in 0..rounds {
            report()?;
            self.flow.route(&self.heights, routing);
            if settling && round % 8 == 4 && round + 12 < rounds {
                self.valleys = Some(Valleys::new(land, &self.heights, &uplift, &self.flow));
            }
            if let Some(valleys) = self.valleys.as_ref().filter(|_| round == 0 || settling && round % 8 == 4) {
                floors = enlarge(&valleys.steepest, window);
            }
            if round % 2 == 0 {
                // Harder rock stands higher.
                uplifted = tabulate(window, |i| {
                    low + (input.values[i] - low) * self.gain * (1.0 + uv * (rock.values[i] - 1.0))
                });
            }
            let steepest = tabulate(window, |i| {
                let altitude = saturate((self.heights.values[i] - low) / larger(high - low, 1e-3));
                let held = slope
                    * rock.values[i]
                    * lerp(lo, hi, ease(0.5 * altitude + um * uplift.values[i] - 0.1))
                    * rough_power(1.0 + self.flow.areas[i] / rill, theta);
                // Ice hollows a cirque wherever enough slope drains together, and more has to where the land rises fast.
                let rising = uplift.values[i] * uplift.values[i] * uplift.values[i];
                let hollowed = rough_power(1.0 + self.flow.areas[i] / (cirque * (1.0 + a2u * rising)), t2);
                // Below the cirques, side valleys hang above the main one and fall steeply into it.
                let step = stepk * ease(uplift.values[i] * 3.0) * ease(self.flow.areas[i] / hang - 1.0);
                let held = held * larger(hollowed, step);
                cell * (smaller(held, floors.values[i]) + 4.0 * (1.0 - carved) * (1.0 - carved) * (1.0 - carved))
            });

            let mut solved = self.heights.values.clone();
            if settling {
                // A river that leaves the world runs on to low ground some way off, so a large one leaves lower.
                let run = 0.5 * land.lattice.extent() as f32 / cell;
                for (i, _) in self.flow.upstream().filter(|&(i, receiver)| i == receiver && input.values[i] > sea) {
                    let area = self.flow.areas[i].sqrt() * power / run;
                    solved[i] = low + (input.values[i] - low) / (1.0 + area + area * area);
                }
            }
            let gentlest = LEAST_SLOPE * cell * carved;
            Law { uplifted: &uplifted.values, power, steepest: &steepest.values, gentlest }
                .solve(&self.flow, &mut solved);
            let solved = tabulate(window, |i| lerp(self.heights.values[i], solved[i], lerp(1.0, rate, carved)));
            // Soil creeps down gentle slopes, and bare rock keeps its edges.
            self.heights = stencil(&solved, |i, here, around| {
                let soil = lerp(3.0, 1.0, ease(steepness(around) / cell * 2.5 * hardness));
                let stream = 1.0 + self.flow.areas[i] * 0.05;
                if input.values[i] <= sea {
                    input.values[i]
                } else {
                    larger(lerp(here, mean(around), creep * carved * soil / stream), sea + 0.01)
                }
            });
            if round % 2 == 1 {
                let shortfall = (high - low) / larger(self.heights.range()[1] - low, 1e-3);
                self.gain = (self.gain * lerp(1.0, shortfall, 0.5)).clamp(1.0, 1.0 + 5.0 * power);
            }
        }
        Ok(())
    }
}

/// How hard the rock is at each cell, about 1.
fn rock(land: &Land, window: Window) -> Field {
    let [broad, middle, fine] =
        [(700, 1500.0), (701, 420.0), (702, 130.0)].map(|(salt, size)| land.noise(window, salt, size));
    tabulate(window, |i| larger(1.0 + 0.4 * broad[i] + 0.52 * middle[i] + 0.45 * fine[i], 0.3))
}
