//! Gullies narrower than the skeleton's cells, and the cones of debris at their mouths.
//!
//! They follow the skeleton's drainage, so they branch, start where enough water has gathered and end where the
//! slope eases. They are kept as lines and drawn into each window, so they are crisp and the same for any cut.

use rayon::prelude::*;

use crate::foundation::math::{hash, larger, lerp, saturate, smaller, smoothstep, unit};
use crate::foundation::simd::vectorized;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Window};
use crate::terrain::grid::raster::{blur, place, rough_power, slopes};
use crate::terrain::hydrology::skeleton::flow::Flow;
use crate::terrain::hydrology::skeleton::{Eroded, Land};
use crate::terrain::noise::pattern::Pattern;

/// The farthest that a gully or cone reaches from its cell, in cells.
const REACH: i32 = 5;
/// The widest half of either, in cells.
const WIDEST: f32 = 3.0;
/// The drained square metres at which a gully starts on a slope of 45 degrees, and at which it has become a river.
const HEAD_AREA: f32 = 1800.0;
const RIVER_AREA: f32 = 600_000.0;
/// Metres that a gully is deep where it drains about four times as much as at its head.
const DEPTH: f32 = 2.6;

/// A point on a line, in metres.
#[derive(Clone, Copy, Default)]
struct Node {
    at: [f32; 2],
    /// Negative in a gully, and positive on a cone.
    rise: f32,
    half_width: f32,
}

/// The line from one cell to the next below it.
struct Stretch {
    cell: u32,
    ends: [Node; 2],
}

pub(crate) struct Gullies {
    seed: u32,
    skeleton: Window,
    /// In order of their cells.
    stretches: Vec<Stretch>,
}

impl Gullies {
    /// `flow` must be routed on `heights`.
    pub fn new(land: &Land, heights: &Field, flow: &Flow, eroded: &Eroded, to_lakes: &Field, amount: f32) -> Self {
        let (window, cell) = (heights.window, land.cell(heights.window));
        let slopes = blur(slopes(heights, cell), 1).values;
        let [broad, fine] = [(770, 800.0), (771, 190.0)].map(|(salt, size)| land.noise(window, salt, size));
        let (per_cell, deep) = (cell * cell / land.area(HEAD_AREA), DEPTH * amount * land.scale);
        // Rivers have channels of their own, debris drinks the water, and nothing cuts a shore or a glacier.
        let open = |i: usize| {
            let ice = eroded.ice.as_ref().map_or(0.0, |ice| saturate(2.0 * ice.values[i]));
            let ground = (1.0 - 0.75 * eroded.sediment.values[i]) * (1.0 - ice) * saturate(to_lakes.values[i] - 3.0);
            ground * smoothstep(RIVER_AREA, 0.5 * RIVER_AREA, flow.areas[i] * cell * cell / land.area(1.0))
        };
        let mut nodes = vec![Node::default(); window.len()];
        // The donor that brings each cell the most water, and the cubic metres of debris that all bring it.
        let (mut feeders, mut loads): (Vec<u32>, _) = ((0..window.len() as u32).collect(), vec![0.0; window.len()]);
        for (i, receiver) in flow.downstream() {
            let above = nodes[feeders[i] as usize];
            let stress = flow.areas[i] * per_cell * slopes[i] * larger(1.0 + 2.4 * broad[i] + 1.5 * fine[i], 0.05);
            let able = smoothstep(0.25, 0.5, slopes[i]) * open(i);
            let wanted = if stress > 1.0 { deep * able * smaller(rough_power(stress, 0.5) - 0.9, 8.0) } else { 0.0 };
            let depth = lerp(larger(-above.rise, 0.0), wanted, 0.6) * smaller(4.0 * able, 1.0);
            let dropped = loads[i] * 0.35 * saturate(1.0 - 1.5 * able);
            let heap =
                smaller(0.25 * rough_power(dropped + 1e-3, 0.33), 0.25 * cell) * smoothstep(0.02, 0.12, slopes[i]);
            let rise = heap - depth;
            let half_width = if heap > depth {
                larger(6.0 * heap, above.half_width + 0.35 * cell)
            } else {
                0.15 * cell + 1.9 * depth
            };
            if rise.abs() > 0.15 * land.scale {
                nodes[i] = Node { at: [0.0; 2], rise, half_width: smaller(half_width, WIDEST * cell) };
            }
            loads[receiver] += 0.9 * (loads[i] - dropped) + depth * depth * cell;
            if feeders[receiver] as usize == receiver || flow.areas[i] > flow.areas[feeders[receiver] as usize] {
                feeders[receiver] = i as u32;
            }
        }

        // Each node strays from its cell, and leans toward its neighbours along the line, so no grid shows.
        let strayed = |i: usize| {
            let (bits, [x, z]) = (hash(land.seed, i as i32, 79), place(window, i));
            [x + 0.6 * (unit(bits) - 0.5), z + 0.6 * (unit(bits << 16) - 0.5)]
        };
        let node = |i: usize| {
            let [above, here, below] = [feeders[i] as usize, i, flow.receivers[i] as usize].map(strayed);
            let at = |axis: usize| {
                land.lattice.line(axis, 0) as f32 + cell * lerp(here[axis], 0.5 * (above[axis] + below[axis]), 0.7)
            };
            Node { at: [at(0), at(1)], ..nodes[i] }
        };
        let stretch = |i: usize| {
            let (from, mut to) = (node(i), node(flow.receivers[i] as usize));
            // A side gully keeps its own size down to the one that it joins.
            if feeders[flow.receivers[i] as usize] as usize != i {
                (to.rise, to.half_width) = (from.rise, from.half_width);
            }
            Stretch { cell: i as u32, ends: [from, to] }
        };
        let shows = |&i: &usize| {
            let receiver = flow.receivers[i] as usize;
            nodes[i].rise != 0.0 || (nodes[receiver].rise != 0.0 && feeders[receiver] as usize == i)
        };
        Self {
            seed: land.seed,
            skeleton: window,
            stretches: (0..window.len()).into_par_iter().filter(shows).map(stretch).collect(),
        }
    }

    /// The level that they are drawn on. Finer ones add their grain over them, and coarser ones draw their own.
    pub fn level(&self) -> u32 {
        self.skeleton.level.saturating_sub(3)
    }

    pub fn draw(&self, lattice: &Lattice, field: &mut Field) {
        let (window, skeleton) = (field.window, self.skeleton);
        let shift = skeleton.level - window.level;
        let near =
            Window::between(window.first().map(|v| v >> shift), window.end().map(|v| (v >> shift) + 1), skeleton.level);
        let near = near.grow(REACH).intersect(skeleton);
        let ([xs, zs], spacing) = (lattice.axes(window), lattice.spacing(window.level) as f32);
        let cell = lattice.spacing(skeleton.level);
        let [east, south] = [772, 773].map(|salt| Pattern::new(self.seed, salt, 1.4 * cell).grid(&xs, &zs));
        let sway = 0.14 * cell as f32;
        let (mut cuts, mut heaps) = (vec![0.0; window.len()], vec![0.0; window.len()]);
        for row in (near.z..near.end()[1]).filter(|_| !near.is_empty()) {
            let [first, end] = [near.x, near.end()[0]].map(|x| {
                self.stretches.partition_point(|stretch| stretch.cell < (row * skeleton.width as i32 + x) as u32)
            });
            for Stretch { ends: [from, to], .. } in &self.stretches[first..end] {
                let reach = larger(from.half_width, to.half_width) + spacing + sway;
                let span = |axis: usize, lines: &[f32]| {
                    let (a, b) = (from.at[axis], to.at[axis]);
                    lines.partition_point(|&at| at < smaller(a, b) - reach)
                        ..lines.partition_point(|&at| at < larger(a, b) + reach)
                };
                let (columns, run) = (span(0, &xs), [to.at[0] - from.at[0], to.at[1] - from.at[1]]);
                let per_length = 1.0 / larger(run[0] * run[0] + run[1] * run[1], 1e-6);
                let (xs, count) = (&xs[columns.clone()], columns.len());
                vectorized!({
                    for z in span(1, &zs) {
                        let start = z * window.width + columns.start;
                        let (cuts, heaps) = (&mut cuts[start..][..count], &mut heaps[start..][..count]);
                        let (east, south, z) = (&east[start..][..count], &south[start..][..count], zs[z] - from.at[1]);
                        for i in 0..count {
                            let (x, z) = (xs[i] - from.at[0] + sway * east[i], z + sway * south[i]);
                            let t = saturate((x * run[0] + z * run[1]) * per_length);
                            let (x, z) = (x - t * run[0], z - t * run[1]);
                            // What is narrower than the samples is drawn wider and shallower, not in beads.
                            let half = lerp(from.half_width, to.half_width, t);
                            let drawn = larger(half, 0.5 * half + spacing);
                            let inward = larger(1.0 - (x * x + z * z).sqrt() / drawn, 0.0);
                            let rise = lerp(from.rise, to.rise, t) * half / drawn * inward;
                            cuts[i] = smaller(cuts[i], rise * (0.85 + 0.15 * inward));
                            heaps[i] = larger(heaps[i], rise * inward * (3.0 - 2.0 * inward));
                        }
                    }
                });
            }
        }
        for (height, (cut, heap)) in field.values.iter_mut().zip(cuts.into_iter().zip(heaps)) {
            *height += cut + heap;
        }
    }
}
