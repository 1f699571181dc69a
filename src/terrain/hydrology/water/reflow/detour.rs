//! Leads a buried river round the foot of what buries it, where a shallow new channel is all that it takes.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::pour::{MOST_SAMPLES, NEIGHBOURS, step};
use super::profile::NOTICED;
use crate::foundation::math::{larger, lerp, smaller};
use crate::terrain::grid::curve::distance;
use crate::terrain::soundings::Soundings;

/// The most metres that the new channel's banks stand above the water that it takes.
const DEEPEST_CUT: f32 = 3.0;

/// The way from one station of a river to a later one that takes the least digging, as `[x, z, level]`.
pub(super) fn detour(soundings: &Soundings, grid: u32, from: [f32; 4], to: [f32; 4]) -> Option<Vec<[f32; 3]>> {
    let (lattice, cell) = (soundings.lattice(), soundings.lattice().spacing(grid) as f32);
    let sample = |station: [f32; 4]| [0, 1].map(|axis| lattice.index(axis, station[axis].into(), grid).round() as i32);
    let place = |at: [i32; 2]| [0, 1].map(|axis| lattice.line(axis, i64::from(at[axis]) << grid) as f32);
    // The old bed counts as being full to its surface.
    let ground = |at: [i32; 2]| {
        let is_in_bed = |[x, z, _, half]: &[f32; 4]| distance([*x, *z], place(at)) < 2.0 * half + cell;
        [from, to].into_iter().filter(is_in_bed).map(|end| end[2]).fold(soundings.at(grid, place(at))[1], larger)
    };
    let toll = |at: [i32; 2]| {
        let is_inside = (0..2).all(|axis| (0..lattice.whole(grid).end()[axis]).contains(&at[axis]));
        let height =
            is_inside.then(|| ground(at)).filter(|it| (to[2] - NOTICED..from[2] + DEEPEST_CUT).contains(it))?;
        let cut = larger(height - from[2], 0.0);
        Some(1.0 + 4.0 * cut * cut)
    };

    // Dijkstra's search. The bits of costs, which are positive, sort as the costs do.
    let (start, goal) = (sample(from), sample(to));
    let (mut came_from, mut open) = (HashMap::new(), BinaryHeap::from([Reverse((0, start, start))]));
    while !came_from.contains_key(&goal) {
        let Reverse((cost, at, last)) = open.pop().filter(|_| came_from.len() < MOST_SAMPLES)?;
        if came_from.contains_key(&at) {
            continue;
        }
        came_from.insert(at, last);
        for next in NEIGHBOURS.map(|way| step(at, way)).into_iter().filter(|next| !came_from.contains_key(next)) {
            let cost = toll(next).map(|toll| f32::from_bits(cost) + toll * distance(place(at), place(next)));
            open.extend(cost.map(|cost| Reverse((cost.to_bits(), next, at))));
        }
    }

    let way: Vec<_> = std::iter::successors(Some(goal), |at| (*at != start).then(|| came_from[at])).collect();
    let mut level = from[2];
    let station = |(index, &at): (usize, &[i32; 2])| {
        let graded = lerp(from[2], to[2], (index + 1) as f32 / way.len() as f32);
        level = larger(smaller(level, smaller(graded, ground(at))), to[2]);
        [place(at)[0], place(at)[1], level]
    };
    Some(way.iter().rev().enumerate().map(station).collect())
}
