//! Where water goes: one receiver for each cell, with every pit led out over its lowest pass.
//!
//! Pits are joined by a minimum spanning tree of their basins (Cordonnier, Bovy and Braun 2019), so the cost beyond
//! the linear passes depends only on how much ground lies in them.

use rayon::prelude::*;

use crate::foundation::math::{hash, larger, smaller};
use crate::foundation::simd::vectorized;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::Window;
use crate::terrain::grid::raster::{BAND, margin};

const DIAGONAL: f32 = std::f32::consts::FRAC_1_SQRT_2;
/// Marks a cell as already ordered.
const DONE: u8 = u8::MAX;

#[derive(Default)]
pub(crate) struct Flow {
    /// The cell that each drains to; itself for an outlet.
    pub receivers: Vec<u32>,
    /// The distance to the receiver, in cells, measured along the fall line. A slope times this is the drop to the
    /// receiver whichever way the ground faces, so that no facet lines up with the grid.
    pub runs: Vec<f32>,
    /// Every cell, each before its receiver.
    pub order: Vec<u32>,
    /// The cells that drain through each, itself included.
    pub areas: Vec<f32>,
    donors: Vec<u8>,
    basins: Vec<u32>,
}

/// How to choose receivers.
#[derive(Clone, Copy)]
pub(crate) struct Routing {
    /// From 0, always the steepest way down, to 1, nearly any. Chance keeps valleys off the grid's eight directions.
    pub chance: f32,
    pub seed: u32,
    /// Ground at or below this height is an outlet, as is a lowest place on the edge.
    pub sea: f32,
}

impl Flow {
    pub fn route(&mut self, heights: &Field, routing: Routing) {
        self.descend(heights, routing);
        let is_pit = |&cell: &usize| {
            self.receivers[cell] as usize == cell
                && heights.values[cell] > routing.sea
                && margin(heights.window, cell) > 0
        };
        let pits: Vec<usize> = (0..heights.values.len()).filter(is_pit).collect();
        if !pits.is_empty() {
            self.find_basins(&pits);
            self.drain(heights, &pits);
        }
        self.accumulate();
    }

    /// Each cell with its receiver, receivers first.
    pub fn upstream(&self) -> impl Iterator<Item = (usize, usize)> {
        self.order.iter().rev().map(|&cell| (cell as usize, self.receivers[cell as usize] as usize))
    }

    /// Each cell but the outlets with its receiver, receivers last.
    pub fn downstream(&self) -> impl Iterator<Item = (usize, usize)> {
        let pairs = self.order.iter().map(|&cell| (cell as usize, self.receivers[cell as usize] as usize));
        pairs.filter(|(cell, receiver)| cell != receiver)
    }

    /// The heights with every hollow filled to its outlet, rising by at least `rise` from cell to cell.
    pub fn filled(&self, heights: &Field, rise: f32) -> Field {
        let mut filled = heights.clone();
        for (cell, receiver) in self.upstream().filter(|(cell, receiver)| cell != receiver) {
            filled.values[cell] = larger(filled.values[cell], filled.values[receiver] + rise);
        }
        filled
    }

    fn descend(&mut self, heights: &Field, routing: Routing) {
        let Window { width, height, .. } = heights.window;
        self.receivers.resize(width * height, 0);
        self.runs.resize(width * height, 0.0);
        let bands = self.receivers.par_chunks_mut(BAND * width).zip(self.runs.par_chunks_mut(BAND * width));
        bands.enumerate().for_each(|(band, (receivers, runs))| {
            // A wall round the world keeps the loop free of edge cases.
            let mut walled = vec![1e30; (BAND + 2) * (width + 2)];
            for (z, row) in (band * BAND..).zip(walled.chunks_exact_mut(width + 2)) {
                if (1..=height).contains(&z) {
                    row[1..=width].copy_from_slice(&heights.values[(z - 1) * width..][..width]);
                }
            }
            for (row, (receivers, runs)) in receivers.chunks_mut(width).zip(runs.chunks_mut(width)).enumerate() {
                let rows = [0, 1, 2].map(|offset| &walled[(row + offset) * (width + 2)..][..width + 2]);
                vectorized!({ descend_row(rows, band * BAND + row, routing, receivers, runs) });
            }
        });
    }

    /// Follows each stream down for as long as everything above it is done, which keeps to nearby memory.
    fn accumulate(&mut self) {
        let count = self.receivers.len();
        self.donors.clear();
        self.donors.resize(count, 0);
        self.areas.clear();
        self.areas.resize(count, 1.0);
        self.order.clear();
        for (cell, &receiver) in self.receivers.iter().enumerate() {
            self.donors[receiver as usize] += u8::from(receiver as usize != cell);
        }
        for start in 0..count {
            let mut cell = start;
            while self.donors[cell] == 0 {
                self.donors[cell] = DONE;
                self.order.push(cell as u32);
                let receiver = self.receivers[cell] as usize;
                if receiver != cell {
                    self.areas[receiver] += self.areas[cell];
                    self.donors[receiver] -= 1;
                }
                if receiver > start {
                    break;
                }
                cell = receiver;
            }
        }
    }

    /// Numbers the ground above each of the sorted `pits` from 1. Basin 0 is all the ground that already drains.
    fn find_basins(&mut self, pits: &[usize]) {
        const PART: usize = 1 << 14;
        // Each cell points ever farther downstream, until it points at an end or out of its part of the grid.
        let mut ends = self.receivers.clone();
        ends.par_chunks_mut(PART).enumerate().for_each(|(number, part)| {
            let cells = 0..part.len();
            let mut jump = |moved: bool, cell: usize| {
                let (near, within) = (part[cell], (part[cell] as usize).wrapping_sub(number * PART));
                part[cell] = part[if within < part.len() { within } else { cell }];
                moved | (part[cell] != near)
            };
            while cells.clone().fold(false, &mut jump) && cells.clone().rfold(false, &mut jump) {}
        });
        let basin_of = |mut cell: usize| {
            while ends[cell] as usize != cell {
                cell = ends[cell] as usize;
            }
            pits.binary_search(&cell).map_or(0, |pit| pit as u32 + 1)
        };
        self.basins.resize(ends.len(), 0);
        self.basins.par_chunks_mut(PART).zip(ends.par_chunks(PART)).for_each(|(mut basins, ends)| {
            for run in ends.chunk_by(|a, b| a == b) {
                basins.split_off_mut(..run.len()).unwrap_or_default().fill(basin_of(run[0] as usize));
            }
        });
    }

    /// Reverses the way from each pit up to its pass.
    fn drain(&mut self, heights: &Field, pits: &[usize]) {
        let mut groups: Vec<u32> = (0..=pits.len() as u32).collect();
        let mut links = Vec::with_capacity(2 * pits.len());
        for (_, cells) in self.passes(heights) {
            let inner = self.basins[cells[1] as usize];
            let basins = [if cells[0] == cells[1] { 0 } else { self.basins[cells[0] as usize] }, inner];
            let [a, b] = basins.map(|basin| root(&mut groups, basin));
            if a != b {
                groups[a.max(b) as usize] = a.min(b);
                links.extend([(basins[0], basins[1], cells[0], cells[1]), (basins[1], basins[0], cells[1], cells[0])]);
            }
        }
        links.sort_unstable();

        let mut open = vec![(0, u32::MAX)];
        while let Some((basin, parent)) = open.pop() {
            let first = links.partition_point(|link| link.0 < basin);
            for &(_, child, outside, inside) in links[first..].iter().take_while(|link| link.0 == basin) {
                if child == parent {
                    continue;
                }
                open.push((child, basin));
                let (mut cell, mut receiver) = (inside, outside);
                loop {
                    let next = std::mem::replace(&mut self.receivers[cell as usize], receiver);
                    self.runs[cell as usize] = 1.0;
                    if next == cell {
                        break;
                    }
                    (cell, receiver) = (next, cell);
                }
            }
        }
    }

    /// The pairs of neighbouring cells in different basins, lowest first. A cell paired with itself is a way over the
    /// world's edge.
    fn passes(&self, heights: &Field) -> Vec<(f32, [u32; 2])> {
        let Window { width, height, .. } = heights.window;
        let in_row = |z: usize| {
            let mut passes = Vec::new();
            for (dx, dz) in [(1, 0), (0, 1), (1, 1), (-1, 1)].into_iter().filter(|step| z + step.1 < height) {
                let first = z * width + usize::from(dx < 0);
                let (other, count) = ((first + dz * width).wrapping_add_signed(dx), width - usize::from(dx != 0));
                let pairs = self.basins[first..][..count].chunks(32).zip(self.basins[other..][..count].chunks(32));
                for (start, (here, there)) in (0..).step_by(32).zip(pairs).filter(|(_, (a, b))| a != b) {
                    for x in (0..here.len()).filter(|&x| here[x] != there[x]) {
                        let cells = [first + start + x, other + start + x];
                        passes.push((
                            larger(heights.values[cells[0]], heights.values[cells[1]]),
                            cells.map(|c| c as u32),
                        ));
                    }
                }
            }
            // Only the lowest pass between two basins can be in the tree.
            let pair = |cells: [u32; 2]| {
                let [a, b] = cells.map(|cell| self.basins[cell as usize]);
                u64::from(a.min(b)) << 32 | u64::from(a.max(b))
            };
            passes.sort_by(|a, b| pair(a.1).cmp(&pair(b.1)).then(a.0.total_cmp(&b.0)));
            passes.dedup_by_key(|pass| pair(pass.1));
            let edge = (z * width..(z + 1) * width).step_by(if z == 0 || z == height - 1 { 1 } else { width - 1 });
            passes.extend(
                edge.filter(|&cell| self.basins[cell] != 0).map(|cell| (heights.values[cell], [cell as u32; 2])),
            );
            passes
        };
        let mut passes = (0..height).into_par_iter().with_min_len(BAND).map(in_row).collect::<Vec<_>>().concat();
        passes.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        passes
    }
}

/// The cell that each drains to on its way to the edge or the `sea`.
pub(crate) fn ways_down(heights: &Field, sea: f32) -> Vec<u32> {
    let mut flow = Flow::default();
    flow.route(heights, Routing { chance: 0.5, seed: 0, sea });
    flow.receivers
}

fn root(groups: &mut [u32], mut member: u32) -> u32 {
    while groups[member as usize] != member {
        groups[member as usize] = groups[groups[member as usize] as usize];
        member = groups[member as usize];
    }
    member
}

#[inline(always)]
fn descend_row([north, here, south]: [&[f32]; 3], z: usize, routing: Routing, receivers: &mut [u32], runs: &mut [f32]) {
    let width = receivers.len();
    let (row, first, runs) = (width as i32, (z * width) as i32, &mut runs[..width]);
    let (north, here, south) = (&north[..width + 2], &here[..width + 2], &south[..width + 2]);
    for x in 0..width {
        let (height, bits) = (here[x + 1], hash(routing.seed, x as i32, z as i32));
        let (mut best, mut step, mut fall, mut steepest) = (0.0, 0, 0.0, 0.0);
        let mut consider = |number: u32, other: f32, offset: i32, nearness: f32| {
            let slope = (height - other) * nearness;
            let score = slope * (1.0 - routing.chance / 16.0 * ((bits >> (4 * number)) & 15) as i32 as f32);
            step = if score > best { offset } else { step };
            fall = if score > best { height - other } else { fall };
            best = larger(score, best);
            steepest = larger(slope, steepest);
        };
        consider(0, here[x], -1, 1.0);
        consider(1, here[x + 2], 1, 1.0);
        consider(2, north[x + 1], -row, 1.0);
        consider(3, south[x + 1], row, 1.0);
        consider(4, north[x], -row - 1, DIAGONAL);
        consider(5, north[x + 2], 1 - row, DIAGONAL);
        consider(6, south[x], row - 1, DIAGONAL);
        consider(7, south[x + 2], row + 1, DIAGONAL);
        let across = larger(height - smaller(here[x], here[x + 2]), 0.0);
        let down = larger(height - smaller(north[x + 1], south[x + 1]), 0.0);
        let gradient = larger(larger((across * across + down * down).sqrt(), steepest), 1e-12);
        receivers[x] = (first + x as i32 + if height > routing.sea { step } else { 0 }) as u32;
        runs[x] = larger(fall / gradient, 0.3);
    }
}
