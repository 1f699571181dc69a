//! Erosion by hand: the skeleton's router and law, run once on a patch of ground, whose rim stays as it is.

use crate::foundation::Monitor;
use crate::foundation::math::{ease, hash, larger, lerp, saturate, smaller, unit};
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Window};
use crate::terrain::grid::raster::{blur, margin, mean, rough_log2, slopes, stencil, tabulate};
use crate::terrain::grid::refine;
use crate::terrain::hydrology::skeleton::SETTLED;
use crate::terrain::hydrology::skeleton::flow::{Flow, Routing};
use crate::terrain::hydrology::skeleton::law::{CHANCE, Law};
use crate::terrain::noise::pattern::Pattern;
use crate::world::Erode;

/// The most samples in the first grid.
const COARSEST_SAMPLES: usize = 40 * 40;
/// Rounds on each grid, from the finest to the coarsest.
const ROUNDS: [usize; 4] = [6, 10, 18, 28];
/// Erodibility times time, at `gullies` 1.
const POWER: f32 = 0.9;
const RATE: f32 = 0.55;
const CREEP: f32 = 0.1;
/// The steepest that the side of a gully is, as rise over run, unless the ground was steeper already.
const WALL: f32 = 0.95;
/// Sediment settles on slopes gentler than this.
const SETTLING: f32 = 0.3;

/// What water has done to a patch.
pub(crate) struct Weathering {
    /// Metres added to the ground.
    pub change: Field,
    /// From 0 to 1, as masks know them.
    pub flow: Field,
    pub sediment: Field,
}

/// A patch on one grid, which starts at sample (0, 0).
struct Patch {
    ground: Field,
    /// From 0 where the ground is left alone to 1.
    exposed: Field,
    /// How hard the rock is, about 1.
    rock: Field,
    /// Metres between samples.
    cell: f32,
}

impl Patch {
    fn halved(&self) -> Self {
        let Window { width, height, level, .. } = self.ground.window;
        let window = Window { x: 0, z: 0, width: width / 2 + 1, height: height / 2 + 1, level: level + 1 };
        let [ground, exposed, rock] =
            [&self.ground, &self.exposed, &self.rock].map(|field| blur(field.clone(), 1).decimate(window));
        Self { ground, exposed, rock, cell: 2.0 * self.cell }
    }

    /// Brings `heights` and their drainage to agree.
    fn relax(&self, heights: &mut Field, flow: &mut Flow, power: f32, seed: u32, rounds: impl Iterator<Item = usize>) {
        let (window, ground, exposed) = (self.ground.window, &self.ground.values, &self.exposed.values);
        let slope = blur(slopes(&self.ground, self.cell), 3);
        let steepest = tabulate(window, |i| {
            let wall = smaller(2.2 * slope.values[i] + 0.1, larger(WALL, 1.25 * slope.values[i])) * self.rock.values[i];
            self.cell * wall / larger(exposed[i], 1e-4)
        });
        for _ in rounds {
            flow.route(heights, Routing { chance: CHANCE, seed, sea: f32::MIN });
            for ((area, exposed), rock) in flow.areas.iter_mut().zip(exposed).zip(&self.rock.values) {
                *area *= exposed * exposed * exposed / (rock * rock);
            }
            let mut solved = ground.clone();
            Law { uplifted: ground, power, hillslope: 0.0, steepest: &steepest.values, gentlest: 0.0 }
                .solve(flow, &mut solved);
            // A hollow, such as a crater, is not silted up.
            let moved = tabulate(window, |i| lerp(heights.values[i], smaller(solved[i], ground[i]), RATE));
            *heights = stencil(&moved, |i, here, around| {
                lerp(here, mean(around), CREEP * exposed[i] / (1.0 + 0.05 * flow.areas[i]))
            });
        }
    }

    /// The metres of sediment that what was cut from `heights` leaves in the gullies' floors and below their mouths.
    fn deposits(&self, heights: &Field, flow: &Flow) -> Field {
        let window = heights.window;
        let mut load = tabulate(window, |i| larger(self.ground.values[i] - heights.values[i], 0.0));
        for (cell, receiver) in flow.downstream() {
            load.values[receiver] += 0.992 * load.values[cell];
        }
        let smooth = blur(heights.clone(), 8);
        let slope = slopes(&smooth, self.cell);
        let settles = |i: usize| ease(1.5 - slope.values[i] / SETTLING);
        // A heap's height goes with the cube root of its volume.
        let heaps = tabulate(window, |i| 0.12 * libm::cbrtf(load.values[i] * self.cell * self.cell) * settles(i));
        let fans = blur(heaps, 20);
        tabulate(window, |i| larger(smooth.values[i] - heights.values[i], 0.0) * settles(i) + fans.values[i])
    }
}

impl Weathering {
    /// `exposed` is the share of the erosion that each sample of `ground` gets.
    pub fn solve(
        params: &Erode,
        lattice: &Lattice,
        ground: &Field,
        exposed: Vec<f32>,
        seed: u32,
        monitor: &Monitor,
    ) -> Self {
        let (place, cell) = (ground.window, lattice.spacing(ground.window.level) as f32);
        let (window, [xs, zs]) = (Window { x: 0, z: 0, ..place }, lattice.axes(place));
        let span = f64::from(cell) * window.width.min(window.height) as f64;
        let [broad, fine] =
            [(810, 0.22), (811, 0.06)].map(|(salt, size)| Pattern::new(seed, salt, span * size).grid(&xs, &zs));
        let mut patches = vec![Patch {
            ground: Field { window, values: ground.values.clone() },
            exposed: Field { window, values: exposed },
            rock: tabulate(window, |i| larger(1.0 + 0.5 * broad[i] + 0.45 * fine[i], 0.4)),
            cell,
        }];
        let can_halve = |patch: &&Patch| {
            patch.ground.values.len() > COARSEST_SAMPLES
                && patch.ground.window.width.min(patch.ground.window.height) > 8
        };
        while let Some(finer) = patches.last().filter(can_halve) {
            patches.push(finer.halved());
        }

        let (mut flow, power) = (Flow::default(), POWER * params.gullies as f32);
        let mut change = Field::filled(patches[patches.len() - 1].ground.window, 0.0);
        for (index, patch) in patches.iter().enumerate().rev() {
            let (window, seed) = (patch.ground.window, hash(seed, index as i32, 812));
            let (coarser, slope) = (refine::interpolate(&change, window), slopes(&patch.ground, 1.0));
            // Bumps seed the next scale of gullies, which would otherwise run in parallel.
            let bump = |i: usize| (unit(hash(seed, i as i32, 0)) - 0.5) * slope.values[i] * patch.exposed.values[i];
            let mut heights = tabulate(window, |i| patch.ground.values[i] + coarser.values[i] + 1.2 * bump(i));
            let rounds =
                (0..ROUNDS[index.min(ROUNDS.len() - 1)]).take_while(|&round| round == 0 || !monitor.is_cancelled());
            patch.relax(&mut heights, &mut flow, power, seed, rounds);
            change = tabulate(window, |i| heights.values[i] - patch.ground.values[i]);
        }

        let Patch { ground, exposed, .. } = &patches[0];
        let carved = tabulate(window, |i| ground.values[i] + change.values[i]);
        let (deposits, lift) = (patches[0].deposits(&carved, &flow), summit_lift(ground, &carved, exposed));
        let (amount, most) = (params.deposits as f32, rough_log2(window.len() as f32));
        let total = tabulate(window, |i| change.values[i] + amount * deposits.values[i] + lift(i));
        let drained = blur(tabulate(window, |i| 0.7 * rough_log2(larger(flow.areas[i], 1.0)) / most), 1);
        // Loose stone lies along steep gullies, and has settled wherever the ground was built up.
        let slope = slopes(&carved, cell);
        let sediment = tabulate(window, |i| {
            let scree = ease(7.0 * drained.values[i] - 1.3) * ease(slope.values[i] / SETTLING - 0.6);
            saturate(amount) * larger(scree, SETTLED * saturate(2.0 * deposits.values[i] / cell))
        });
        let placed = |field: Field| Field { window: place, ..field };
        let rim = |i: usize| saturate(8.0 * exposed.values[i] + if margin(window, i) == 0 { 1.0 } else { 0.0 });
        Self {
            change: placed(tabulate(window, |i| total.values[i] * rim(i))),
            flow: placed(drained),
            sediment: placed(sediment),
        }
    }

    /// The metres added to each sample of a window of any level.
    pub fn change_on(&self, window: Window) -> Vec<f32> {
        refine::interpolate(&self.change, window).values
    }
}

/// What to add to each carved sample so that the highest exposed ground is as high as it was.
fn summit_lift<'a>(ground: &'a Field, carved: &'a Field, exposed: &'a Field) -> impl Fn(usize) -> f32 + Sync + 'a {
    let within = |field: &Field| {
        let heights = field.values.iter().zip(&exposed.values).filter(|(_, exposed)| **exposed > 0.5);
        heights.fold([f32::MAX, f32::MIN], |[low, high], (&height, _)| [smaller(low, height), larger(high, height)])
    };
    let ([low, high], [_, reached]) = (within(ground), within(carved));
    let (lost, relief) = if low < reached { (larger(high - reached, 0.0), reached - low) } else { (0.0, 1.0) };
    move |i| {
        let rise = saturate((carved.values[i] - smaller(low, 1e9)) / relief);
        smaller(lost, relief) * rise * rise * exposed.values[i]
    }
}
