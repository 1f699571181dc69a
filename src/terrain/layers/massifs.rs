//! The `massifs` layer: the uplift of a mountain country, before any water has cut it.

use crate::foundation::math::{hash, heading, larger, lerp, saturate, smaller, unit};
use crate::terrain::noise::pattern::Pattern;
use crate::world::Massifs;

/// How far a massif's flanks reach from its crest, in spacings.
const FLANK: f32 = 0.72;
/// How far noise bends the massifs, in spacings, and the share of their height that it raises into lesser peaks.
const WARP: f32 = 0.2;
const LOBES: f32 = 0.4;

/// One massif, measured in spacings.
struct Massif {
    middle: [f32; 2],
    /// The unit direction of its crest.
    strike: [f32; 2],
    half_length: f32,
    /// As a fraction of the highest.
    height: f32,
}

impl Massif {
    /// There is one to each cell of a grid whose odd rows are shifted. Cell (0, 0) has the highest.
    fn in_cell(seed: u32, column: i32, row: i32) -> Self {
        let random = |index: i32| unit(hash(hash(seed, column, row), index, 0));
        let is_highest = (column, row) == (0, 0);
        let stray = |index: i32| (random(index) - 0.5) * if is_highest { 0.35 } else { 0.45 };
        // Ranges share a trend, as they were pushed up together.
        let trend = 180.0 * unit(hash(seed, 0, 1) ^ seed);
        Self {
            middle: [column as f32 + 0.5 * (row & 1) as f32 + stray(0), row as f32 + stray(1)],
            strike: heading((trend + 90.0 * (random(2) - 0.5)).into()),
            half_length: lerp(0.1, 0.35, random(3)),
            height: if is_highest { 1.0 } else { lerp(0.55, 0.88, random(4)) },
        }
    }

    #[inline(always)]
    fn rise(&self, x: f32, z: f32) -> f32 {
        let (x, z, [east, south]) = (x - self.middle[0], z - self.middle[1], self.strike);
        let (along, across) = ((x * east + z * south) * FLANK / (FLANK + self.half_length), z * east - x * south);
        let inward = saturate(1.0 - (along * along + across * across).sqrt() * (1.0 / FLANK));
        // Straight flanks, which flare at the foot and round off at the top.
        self.height * inward * lerp(inward * (3.0 - 2.0 * inward), 1.0, 0.4)
    }
}

/// Metres of uplift at every crossing of some columns and rows.
pub(super) fn rise(params: &Massifs, seed: u32, xs: &[f32], zs: &[f32]) -> Vec<f32> {
    let seed = hash(seed, params.seed as i32, 40);
    let noise = |salt, spacings: f64| Pattern::new(seed, salt, spacings * params.spacing).grid(xs, zs);
    let [east, south, lobes, hills, knolls] =
        [(0, 0.6), (1, 0.6), (2, 0.33), (3, 0.4), (4, 0.17)].map(|(salt, size)| noise(salt, size));
    let (per_metre, foothills) = (1.0 / params.spacing as f32, params.foothills as f32);
    let mut near: Option<([i32; 2], Vec<Massif>)> = None;
    let places = zs.iter().flat_map(|z| xs.iter().map(move |x| [x * per_metre, z * per_metre]));
    let rise = |(i, [x, z]): (usize, [f32; 2])| {
        let (x, z) = (x + WARP * east[i], z + WARP * south[i]);
        let cell = [x, z].map(|at| smaller(larger(at, -1e9), 1e9).floor() as i32);
        near.take_if(|(held, _)| *held != cell);
        let (_, massifs) = near.get_or_insert_with(|| (cell, around(seed, cell)));
        // The root of a sum of squares joins neighbours by broad saddles, and not by creases.
        let joined = massifs.iter().map(|massif| massif.rise(x, z)).map(|rise| rise * rise).sum::<f32>().sqrt();
        let hills = foothills * larger(0.5 + hills[i] + 0.5 * knolls[i], 0.0) * saturate(1.0 - joined);
        params.height as f32 * (joined * (1.0 + LOBES * lobes[i] * (2.0 - 1.6 * joined)) + hills)
    };
    places.enumerate().map(rise).collect()
}

/// Every massif that can reach the square of one spacing whose north-west corner is at `[x, z]`.
fn around(seed: u32, [x, z]: [i32; 2]) -> Vec<Massif> {
    (z - 1..=z + 2).flat_map(|row| (x - 1..=x + 2).map(move |column| Massif::in_cell(seed, column, row))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn massifs_go_on_without_a_step() {
        let params = Massifs::default();
        let lines: Vec<f32> = (-1500..1500).map(|line| line as f32 * 20.0).collect();
        for seed in 0..8 {
            let at = [seed as f32 * 3100.0];
            for heights in [rise(&params, seed, &lines, &at), rise(&params, seed, &at, &lines)] {
                assert!(heights.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 50.0));
                assert!(heights[2000..].iter().any(|&height| height > 500.0));
            }
        }
    }
}
