//! The cheapest way across the map, by A* over many directions (Galin and others 2010).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::map::Map;
use crate::foundation::math::larger;
use crate::terrain::grid::curve::distance;
use crate::terrain::grid::lattice::Window;

/// The cost of a metre between the ground and a step that passes over it.
const EARTHWORK_COST: f32 = 0.35;
const NO_STEP: u8 = u8::MAX;
/// The cost of a state that has been left, which no way can better.
const CLOSED: f32 = -1.0;

/// How a kind of road weighs its choices. Costs are in metres of easy road.
pub(super) struct Manner {
    /// The longest step along an axis, in cells. Across a steep slope, a way must keep within a few degrees of its line.
    pub longest_step: i32,
    /// The cost of a metre of rise beyond what the grade allows, as a multiple of a metre of road there.
    pub excess_cost: f32,
    /// What the search expects a metre to cost. Above 1 it may miss the very best way, but ends far sooner.
    pub haste: f32,
    /// The cost of turning by about 80° on level ground, in road widths. It grows nearly in step with the angle, or a
    /// loop of many small turns would be cheaper than a hairpin.
    pub turn_cost: f32,
}

struct Move {
    offset: [i32; 2],
    direction: [f32; 2],
    length: f32,
    /// The index offset of each cell on the way, with its true offset from the step's line in metres, and how far along it is.
    crossed: Vec<(isize, [f32; 2], f32)>,
}

fn steps(map: &Map, longest: i32) -> Vec<Move> {
    let coprime = |[x, z]: [i32; 2]| [x, z] != [0, 0] && (2..=longest).all(|d| x % d != 0 || z % d != 0);
    let range = || -longest..=longest;
    let step = |offset: [i32; 2]| {
        let (cells, count) = (offset.map(|v| v as f32), offset[0].abs().max(offset[1].abs()));
        let length = distance(cells, [0.0; 2]);
        let crossed = (1..count).map(|part| {
            let along = part as f32 / count as f32;
            let [x, z] = cells.map(|v| (v * along).round());
            let aside = [(cells[0] * along - x) * map.cell, (cells[1] * along - z) * map.cell];
            (z as isize * map.window().width as isize + x as isize, aside, along)
        });
        Move { offset, direction: cells.map(|v| v / length), length: length * map.cell, crossed: crossed.collect() }
    };
    range().flat_map(|z| range().map(move |x| [x, z])).filter(|&offset| coprime(offset)).map(step).collect()
}

/// The corners of the way, or `None` if water or missing tiles cut it off. It keeps to `grade` where that can be done.
pub(super) fn route(
    map: &Map,
    [from, to]: [[f32; 2]; 2],
    grade: f32,
    width: f32,
    manner: &Manner,
) -> Option<Vec<[f32; 2]>> {
    let (steps, Window { width: columns, height: rows, .. }) = (steps(map, manner.longest_step), map.window());
    let (start, goal) = (map.cell_at(from), map.cell_at(to));
    let (heights, [east, south]) = (&map.heights.values, &map.gradient);
    let at_least = |cell: usize, [x, z]: [i32; 2]| {
        let apart = distance([x as f32, z as f32], [(goal % columns) as f32, (goal / columns) as f32]) * map.cell;
        manner.haste * larger(apart, (heights[goal] - heights[cell]).abs() / grade)
    };
    // Each cell is two states, by which side the hill is on, so that the legs of a zigzag do not shut each other out.
    let mut costs = vec![f32::INFINITY; 2 * heights.len()];
    let mut came = vec![(0u32, NO_STEP); costs.len()];
    // The cost that a state promises is in the high half, and the state in the low.
    let mut open = BinaryHeap::from([Reverse(2 * start as u64)]);
    costs[2 * start] = 0.0;
    let mut state = loop {
        let state = open.pop().filter(|_| !map.monitor.is_cancelled())?.0 as u32 as usize;
        let cell = state / 2;
        if cell == goal {
            break state;
        }
        let so_far = std::mem::replace(&mut costs[state], CLOSED);
        if so_far == CLOSED {
            continue;
        }
        let heading = steps.get(usize::from(came[state].1)).map(|step| step.direction);
        let turn_cost = manner.turn_cost * width * (1.0 + 2.0 * map.tolls[cell].min(4.0));
        let here = [(cell % columns) as i32, (cell / columns) as i32];
        for (number, step) in (0..).zip(&steps) {
            let [x, z] = [here[0] + step.offset[0], here[1] + step.offset[1]];
            if x as usize >= columns || z as usize >= rows {
                continue;
            }
            let next = z as usize * columns + x as usize;
            let (rise, allowed) = (heights[next] - heights[cell], grade * step.length);
            // Short steps are always allowed, so that the best try at an impossible leg can be measured.
            if rise.abs() > 1.5 * allowed && !step.crossed.is_empty() {
                continue;
            }
            let next_state = 2 * next + usize::from(step.direction[0] * south[next] > step.direction[1] * east[next]);
            if so_far + step.length >= costs[next_state] {
                continue;
            }
            let effort = (rise.abs() / allowed).min(1.0);
            let turn = heading.map_or(0.0, |[x, z]| 1.0 - x * step.direction[0] - z * step.direction[1]);
            let mut cost = so_far
                + step.length * (1.0 + 0.3 * effort * effort)
                + manner.excess_cost * (2.0 + map.tolls[next]) * larger(rise.abs() - allowed, 0.0)
                + turn_cost * turn.max(0.0).sqrt() * (1.0 + 0.2 * turn);
            if cost >= costs[next_state] {
                continue;
            }
            let mut toll = map.tolls[next];
            for &(offset, aside, along) in &step.crossed {
                let over = cell.wrapping_add_signed(offset);
                let ground = heights[over] + east[over] * aside[0] + south[over] * aside[1];
                toll += map.tolls[over] + EARTHWORK_COST * (ground - heights[cell] - rise * along).abs();
            }
            cost += toll * step.length / (step.crossed.len() + 1) as f32;
            if cost < costs[next_state] {
                (costs[next_state], came[next_state]) = (cost, (state as u32, number));
                open.push(Reverse(u64::from((cost + at_least(next, [x, z])).to_bits()) << 32 | next_state as u64));
            }
        }
    };
    let mut line = vec![to];
    while came[state].1 != NO_STEP {
        state = came[state].0 as usize;
        line.push(map.place(state / 2));
    }
    line.truncate((line.len() - 1).max(1));
    line.push(from);
    line.reverse();
    Some(line)
}
