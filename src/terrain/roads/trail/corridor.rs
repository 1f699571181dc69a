//! A trail's general way across the map. It may climb straight up a slope, at the cost of the zigzags that will take.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::foundation::math::{larger, smaller};
use crate::terrain::grid::curve::{self, distance};
use crate::terrain::roads::map::Map;

/// What the search expects a metre to cost. Above 1 it may miss the very best way, but ends far sooner.
const HASTE: f32 = 1.4;
/// The slope, as rise over run, at which a metre of trail costs twice as much as on the level. Cliffs cost far more.
const AWKWARD_SLOPE: f32 = 0.85;
/// The share of a road's tolls that a trail pays. A footbridge is a small thing.
const TOLL_SHARE: f32 = 0.12;
const NEIGHBOURS: [[i32; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
const NO_STEP: u8 = u8::MAX;

/// A place where the way may begin.
pub(super) struct Source<T> {
    pub place: [f32; 2],
    /// What it costs to get there.
    pub cost: f32,
    pub tag: T,
}

/// The cheapest way from any source to `to`, and that source's tag. `None` if water or missing tiles cut it off.
pub(super) fn find<T: Copy>(map: &Map, sources: &[Source<T>], to: [f32; 2], grade: f32) -> Option<(Vec<[f32; 2]>, T)> {
    let (columns, rows, heights) = (map.window().width, map.window().height, &map.heights.values);
    let goal = map.open_near(to)?;
    let cells = |cell: usize| [(cell % columns) as f32, (cell / columns) as f32];
    let length = |run: f32, rise: f32| larger(run, rise.abs() / grade);
    let at_least =
        |cell: usize| HASTE * length(distance(cells(cell), cells(goal)) * map.cell, heights[goal] - heights[cell]);
    let price = |cell: usize| {
        let steep = map.slope(cell) / AWKWARD_SLOPE;
        1.0 + smaller((steep * steep) * (steep * steep), 60.0) + TOLL_SHARE * map.tolls[cell]
    };

    let (mut costs, mut came) = (vec![f32::INFINITY; heights.len()], vec![NO_STEP; heights.len()]);
    let (mut open, mut closed, mut starts) = (BinaryHeap::new(), vec![false; heights.len()], HashMap::new());
    for source in sources {
        if let Some(cell) = map.open_near(source.place).filter(|&cell| source.cost < costs[cell]) {
            costs[cell] = source.cost;
            starts.insert(cell, source);
            open.push(Reverse(((source.cost + at_least(cell)).to_bits(), cell as u32)));
        }
    }
    while !closed[goal] {
        let cell = open.pop().filter(|_| !map.monitor.is_cancelled())?.0.1 as usize;
        if std::mem::replace(&mut closed[cell], true) {
            continue;
        }
        let (here, price_here) = ([(cell % columns) as i32, (cell / columns) as i32], price(cell));
        for (number, [east, south]) in (0..).zip(NEIGHBOURS) {
            let (x, z) = ((here[0] + east) as usize, (here[1] + south) as usize);
            if x >= columns || z >= rows || closed[z * columns + x] {
                continue;
            }
            let next = z * columns + x;
            let run = if number % 2 == 0 { map.cell } else { std::f32::consts::SQRT_2 * map.cell };
            // The plain run counts for a little too, or all ways up an even slope would tie.
            let walk = 0.8 * length(run, heights[next] - heights[cell]) + 0.2 * run;
            let cost = costs[cell] + walk * 0.5 * (price_here + price(next));
            if cost < costs[next] {
                (costs[next], came[next]) = (cost, number);
                open.push(Reverse(((cost + at_least(next)).to_bits(), next as u32)));
            }
        }
    }

    let (mut line, mut cell) = (vec![to], goal);
    while let Some([east, south]) = NEIGHBOURS.get(usize::from(came[cell])) {
        cell = cell.wrapping_add_signed(-(*south as isize * columns as isize + *east as isize));
        line.push(map.place(cell));
    }
    let source = starts[&cell];
    line.truncate((line.len() - 1).max(1));
    line.push(source.place);
    line.reverse();
    curve::smooth(&mut line, 1);
    Some((line, source.tag))
}
