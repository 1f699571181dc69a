//! The `tableland` layer: a high plain with mesas on it, and the gorge of the one river that crosses it.

use crate::foundation::math::{ease, hash, heading, lerp, saturate, smoothstep, unit};
use crate::terrain::noise::pattern::Pattern;
use crate::world::Tableland;

/// Half the gorge's width, and how far its bends swing, in `size`s.
const GORGE: f32 = 0.2;
const SWING: f32 = 0.3;
/// The shares of the height by which the river falls along its course, and by which the plain rolls.
const FALL: f32 = 0.05;
const ROLL: f32 = 0.035;

/// Metres of uplift at every crossing of some columns and rows.
pub(super) fn rise(params: &Tableland, seed: u32, xs: &[f32], zs: &[f32]) -> Vec<f32> {
    let seed = hash(seed, params.seed as i32, 41);
    let noise = |salt, sizes: f64| Pattern::new(seed, salt, sizes * params.size).grid(xs, zs);
    let [bends, kinks, tables, bays, buttes, swells] =
        [(0, 1.0), (1, 0.4), (2, 1.2), (3, 0.36), (4, 0.15), (5, 0.5)].map(|(salt, size)| noise(salt, size));
    let ([east, south], per_metre) = (heading((360.0 * unit(seed)).into()), 1.0 / params.size as f32);
    let places = zs.iter().flat_map(|z| xs.iter().map(move |x| [x * per_metre, z * per_metre]));
    let rise = |(i, [x, z]): (usize, [f32; 2])| {
        let (along, across) = (x * east + z * south, z * east - x * south);
        let phase = 0.8 * along + 0.5 * bends[i] + unit(!seed);
        let swing = 4.0 * ease(2.0 * (phase - phase.floor() - 0.5).abs()) - 2.0;
        let across = across + SWING * (0.35 * swing + 1.2 * bends[i] + 0.35 * kinks[i]);
        // One side keeps its upper table, and the other has lost all but outliers of it.
        let side = across.clamp(-1.0, 0.7) * 0.34 - 0.3 * saturate(1.0 - 2.5 * across.abs());
        let upper = smoothstep(0.0, 0.07, side + 0.8 * tables[i] + 0.55 * bays[i] + 0.36 * buttes[i]);
        // The plain drains toward the gorge.
        let lean = ROLL * (swells[i] + 0.4 * buttes[i] + 2.0 * across.abs() / (1.0 + across.abs()) - 1.0);
        let (plain, floor) = (lerp(params.bench as f32, 1.0, upper) + lean, FALL * (1.0 - along / (1.5 + along.abs())));
        params.height as f32 * lerp(floor, plain, saturate(across.abs() / GORGE - 0.06))
    };
    places.enumerate().map(rise).collect()
}
