//! The bends of a world with no `riverForms`: a wave of uneven length and swing.

use super::Station;
use crate::foundation::math::{larger, lerp, smoothstep};
use crate::terrain::grid::curve;
use crate::terrain::grid::field::Field;
use crate::terrain::hydrology::skeleton::Land;

/// Swings a smooth line of stations `step` apart from side to side, wherever the valley floor has room.
pub(super) fn swing(land: &Land, heights: &Field, mut line: Vec<Station>, step: f32, seed: u32) -> Vec<Station> {
    let ground = |[x, z, ..]: Station| heights.sample(land.lattice, x.into(), z.into());
    let wander = |salt, at| curve::noise(seed, salt, at);
    let mut calm = line.clone();
    curve::smooth(&mut calm, 60);
    let mut phase = 0.0;
    let mut shifts = Vec::with_capacity(line.len());
    for (index, &station) in line.iter().enumerate() {
        let wavelength =
            (60.0 * land.scale + larger(26.0 * station[3], 8.0 * step)) * lerp(0.45, 1.7, wander(0, 1.6 * phase));
        phase += step / wavelength;
        let [east, south] = curve::tangent(&calm, index);
        let swing =
            0.32 * wavelength * lerp(0.15, 1.0, wander(1, 1.1 * phase)) * lerp(0.3, 1.0, wander(3, 0.23 * phase));
        let (side, ahead) =
            (libm::sinf(std::f32::consts::TAU * phase), libm::sinf(2.0 * std::f32::consts::TAU * phase));
        // The second harmonic along the valley turns a sine into round loops.
        let drift = larger(60.0 * land.scale, 20.0 * station[3]) * (wander(2, 0.37 * phase) - 0.5);
        let (side, ahead, swing) = (swing * side + drift, -0.2 * swing * ahead, swing + drift.abs());
        let shift = [0, 1].map(|a| calm[index][a] - station[a] + [-south, east][a] * side + [east, south][a] * ahead);
        let climb = |sign: f32| {
            let aside = [station[0] - south * swing * sign, station[1] + east * swing * sign, 0.0, 0.0];
            (ground(aside) - ground(station)).abs() / swing
        };
        // A quick stream runs nearly straight.
        let [above, below] = [index.saturating_sub(15), (index + 15).min(line.len() - 1)].map(|at| line[at]);
        let slow = lerp(0.25, 1.0, smoothstep(0.045, 0.012, (ground(above) - ground(below)) / (30.0 * step)));
        let ends = smoothstep(0.0, 8.0, index.min(line.len() - 1 - index) as f32);
        shifts.push((shift, [smoothstep(0.14, 0.05, larger(climb(1.0), climb(-1.0))) * slow * ends]));
    }
    let mut room: Vec<[f32; 1]> = shifts.iter().map(|shift| shift.1).collect();
    curve::smooth(&mut room, 10);
    let world = land.lattice.bounds();
    for ((station, (shift, _)), [room]) in line.iter_mut().zip(shifts).zip(room) {
        for axis in 0..2 {
            station[axis] = (station[axis] + shift[axis] * room).clamp(world.min[axis] as f32, world.max[axis] as f32);
        }
    }
    line
}
