//! The bed and banks of a `lake` entry.

use crate::foundation::math::{ease, larger, lerp, smaller};
use crate::terrain::grid::lattice::{Lattice, Rect};
use crate::terrain::grid::shore::Shore;
use crate::world::DugLake;

/// As rise over run: the beach, the bank that is cut behind it, and the back of a dam.
const BEACH: f32 = 0.07;
const CUT: f32 = 0.8;
const DAM: f32 = 0.4;

/// The metres from its shore at which a lake's banks have met the ground.
fn margin(shore: &Shore) -> f32 {
    (0.7 * shore.size).clamp(8.0, 600.0)
}

pub(super) fn bounds(lake: &DugLake) -> Rect {
    let shore = Shore::new(&lake.points);
    shore.bounds.grow((1.2 * margin(&shore)).into())
}

/// `heights`, which are those at some columns and rows, with a lake of some `level` dug into them.
pub(super) fn dug(
    lake: &DugLake,
    level: f32,
    lattice: &Lattice,
    seed: u32,
    [xs, zs]: [&[f32]; 2],
    mut heights: Vec<f32>,
) -> Vec<f32> {
    let shore = Shore::new(&lake.points);
    // Its level could not be measured.
    if !shore.bounds.touches(lattice.bounds()) {
        return heights;
    }
    let (margin, crown) = (margin(&shore), larger(0.06 * shore.size, 2.0 * lattice.spacing(0) as f32));
    for (height, out) in heights.iter_mut().zip(shore.distances(seed, xs, zs, margin)) {
        if out < 0.0 {
            *height = level - shore.bed(lake.depth as f32, -out);
        } else if out < margin {
            let lowest = level + smaller(BEACH * out, 0.5) - DAM * larger(out - crown, 0.0);
            let highest = level + BEACH * out + CUT * ((out * out + crown * crown).sqrt() - crown);
            *height = lerp(smaller(larger(*height, lowest), highest), *height, ease(1.5 * out / margin - 0.5));
        }
    }
    heights
}
