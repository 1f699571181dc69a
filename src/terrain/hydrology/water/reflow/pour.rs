//! Lets water go at a place, and follows it to other water.
//!
//! It always goes on to the lowest sample that it has come to, as in Priority-Flood (Barnes, Lehman and Mulla 2014), but
//! from the source outward, so that it costs only what gets wet. The way back from where it ends passes over the lowest
//! lip of every hollow.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::pond::Pond;
use super::profile::NOTICED;
use crate::foundation::math::larger;
use crate::terrain::features::Mouth;
use crate::terrain::soundings::BLOCK;
use crate::terrain::{Lattice, Window};

/// The most samples that get wet. With more, the water is poured again on a coarser grid.
pub(super) const MOST_SAMPLES: usize = 1 << 16;
/// The least metres of water, and the fewest samples, that make a pond.
const LEAST_DEPTH: f32 = 0.3;
const LEAST_SAMPLES: usize = 12;
pub(super) const NEIGHBOURS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

/// Other water, which takes what is poured.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outlet {
    /// A river, and its gauge if it is in its natural channel.
    River(u32, Option<u32>),
    Other(Mouth),
}

/// What the water finds at a sample.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// The ground, or the water that is on it already.
    pub height: f32,
    pub outlet: Option<Outlet>,
    /// Whether it is in the lake that is being poured out, which is left only where an edit has lowered the ground.
    pub is_source: bool,
    pub is_lowered: bool,
}

pub(super) struct Poured {
    /// The way that the water takes, each place with the level of the water there.
    pub way: Vec<[f32; 3]>,
    /// The grid that it was poured on.
    pub grid: u32,
    /// From the source down.
    pub ponds: Vec<Pond>,
    /// Absent if the water reached its ceiling first.
    pub outlet: Option<Outlet>,
    /// Whether it has left the lake that it was poured from.
    pub has_escaped: bool,
}

#[derive(Clone, Copy)]
struct Cell {
    sample: Sample,
    /// The neighbour that the water first came from.
    from: Option<u8>,
    is_wet: bool,
    is_in_pond: bool,
}

/// The blocks that the water has come to.
struct Chart<'a> {
    whole: Window,
    survey: &'a dyn Fn(Window) -> Vec<Sample>,
    places: HashMap<[i32; 2], usize>,
    /// The last block that was asked for, and where it starts among the cells.
    last: ([i32; 2], usize),
    cells: Vec<Cell>,
}

fn offset([x, z]: [i32; 2]) -> usize {
    (z % BLOCK * BLOCK + x % BLOCK) as usize
}

pub(super) fn step([x, z]: [i32; 2], [east, south]: [i32; 2]) -> [i32; 2] {
    [x + east, z + south]
}

/// An integer that sorts as a height does.
fn rank(height: f32) -> i32 {
    let bits = height.to_bits() as i32;
    bits ^ ((bits >> 31) & i32::MAX)
}

impl Chart<'_> {
    fn is_inside(&self, at: [i32; 2]) -> bool {
        (0..2).all(|axis| (0..self.whole.end()[axis]).contains(&at[axis]))
    }

    fn cell(&mut self, at: [i32; 2]) -> &mut Cell {
        let block = at.map(|line| line / BLOCK);
        if self.last.0 != block {
            let start = *self.places.entry(block).or_insert_with(|| {
                let (first, start) = (block.map(|block| block * BLOCK), self.cells.len());
                let samples = (self.survey)(Window::between(first, first.map(|line| line + BLOCK), self.whole.level));
                self.cells.extend(samples.into_iter().map(|sample| Cell {
                    sample,
                    from: None,
                    is_wet: false,
                    is_in_pond: false,
                }));
                start
            });
            self.last = (block, start);
        }
        &mut self.cells[self.last.1 + offset(at)]
    }

    fn height(&self, at: [i32; 2]) -> Option<f32> {
        let start = self.places.get(&at.map(|line| line / BLOCK)).filter(|_| self.is_inside(at))?;
        Some(self.cells[start + offset(at)].sample.height)
    }

    /// Spreads the water until it finds an outlet, or would rise above `ceiling`. Gives the sample where it ends, which
    /// is then the lowest. `None` if too many got wet.
    fn spread(&mut self, start: [i32; 2], ceiling: f32) -> Option<([i32; 2], Option<Outlet>)> {
        let (mut shore, mut next, mut lowest) = (BinaryHeap::new(), Some(start), (f32::MAX, start));
        let mut room = MOST_SAMPLES;
        while let Some(at) = next.take().or_else(|| shore.pop().map(|Reverse((_, at))| at)) {
            let cell = self.cell(at);
            let here = cell.sample;
            if here.height > ceiling && at != start {
                break;
            } else if std::mem::replace(&mut cell.is_wet, true) {
                continue;
            }
            let is_on_edge = NEIGHBOURS[..4].iter().any(|&way| !self.is_inside(step(at, way)));
            if let Some(outlet) = here.outlet.or((is_on_edge && !here.is_source).then_some(Outlet::Other(Mouth::Edge)))
            {
                return Some((at, Some(outlet)));
            }
            room = room.checked_sub(1)?;
            lowest = if here.height < lowest.0 { (here.height, at) } else { lowest };
            let mut steepest = 0.0;
            for (number, way) in (0..).zip(NEIGHBOURS) {
                let there = step(at, way);
                let Some(cell) = (self.is_inside(there) && there != start).then(|| self.cell(there)) else { continue };
                if cell.is_wet || here.is_source && !cell.sample.is_source && !cell.sample.is_lowered {
                    continue;
                }
                if cell.from.is_none() {
                    cell.from = Some(number);
                    shore.push(Reverse((rank(cell.sample.height), there)));
                }
                // Running water takes the steepest way down, which is not always to the lowest neighbour.
                let slope =
                    (here.height - cell.sample.height) * if number < 4 { 1.0 } else { std::f32::consts::FRAC_1_SQRT_2 };
                if slope > steepest {
                    (steepest, next) = (slope, Some(there));
                }
            }
        }
        Some((lowest.1, None))
    }

    /// The wet samples below a level that are joined to one of them.
    fn hollow(&mut self, deepest: [i32; 2], level: f32) -> Vec<[i32; 2]> {
        let (mut flooded, mut next) = (vec![deepest], 0);
        self.cell(deepest).is_in_pond = true;
        while let Some(&at) = flooded.get(next) {
            for there in NEIGHBOURS.map(|way| step(at, way)) {
                let Some(cell) = self.is_inside(there).then(|| self.cell(there)) else { continue };
                if cell.is_wet && cell.sample.height < level && !std::mem::replace(&mut cell.is_in_pond, true) {
                    flooded.push(there);
                }
            }
            next += 1;
        }
        flooded
    }
}

/// Pours water at `source`, on the finest grid from `finest` up that is affordable. It rises no higher than `ceiling`.
/// `survey` gives the samples of a block.
pub(super) fn pour(
    lattice: &Lattice,
    source: [f32; 2],
    ceiling: f32,
    finest: u32,
    survey: &dyn Fn(Window) -> Vec<Sample>,
) -> Poured {
    let attempt = |grid: u32| {
        let whole = lattice.whole(grid);
        let mut chart = Chart { whole, survey, places: HashMap::new(), last: ([-1; 2], 0), cells: Vec::new() };
        let start = [0, 1].map(|axis| {
            (lattice.index(axis, source[axis].into(), grid).round() as i32).clamp(0, whole.end()[axis] - 1)
        });
        chart.spread(start, ceiling).map(|(end, outlet)| (chart, end, outlet))
    };
    let (mut chart, end, outlet) = (finest..).find_map(attempt).expect("a coarse enough grid has few samples");

    // Back up the way, the water stands at the level of the highest ground below it.
    let (grid, mut level) = (chart.whole.level, if outlet.is_some() { f32::MIN } else { ceiling });
    let (mut way, mut next) = (Vec::new(), Some(end));
    while let Some(at) = next {
        let Cell { sample, from, .. } = *chart.cell(at);
        level = larger(level, sample.height);
        way.push((at, level, sample.height));
        next = from.map(|from| step(at, NEIGHBOURS[usize::from(from)].map(|way| -way)));
    }
    way.reverse();

    let mut ponds = Vec::new();
    for pool in way.chunk_by(|a, b| a.1 == b.1) {
        let &(at, level, height) = pool.iter().min_by(|a, b| a.2.total_cmp(&b.2)).expect("no chunk is empty");
        if height < level - NOTICED && !chart.cell(at).is_in_pond {
            let mut flooded = chart.hollow(at, level);
            let deepest = (0..flooded.len()).min_by_key(|&index| rank(chart.cell(flooded[index]).sample.height));
            flooded.swap(0, deepest.unwrap_or(0));
            if flooded.len() >= LEAST_SAMPLES && chart.cell(flooded[0]).sample.height < level - LEAST_DEPTH {
                ponds.push(Pond::new(lattice, grid, level, &flooded, |at| chart.height(at)));
            }
        }
    }
    let in_metres = |([x, z], level, _): ([i32; 2], f32, f32)| {
        let [x, z] = [(0, x), (1, z)].map(|(axis, line)| lattice.line(axis, i64::from(line) << grid) as f32);
        [x, z, level]
    };
    let has_escaped = chart.cells.iter().any(|cell| cell.is_wet && !cell.sample.is_source);
    Poured { way: way.into_iter().map(in_metres).collect(), grid, ponds, outlet, has_escaped }
}

impl Outlet {
    pub fn mouth(self) -> Mouth {
        match self {
            Self::River(river, _) => Mouth::River(river as usize),
            Self::Other(mouth) => mouth,
        }
    }
}
