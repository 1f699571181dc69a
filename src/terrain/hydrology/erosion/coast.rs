//! What the sea does to the land's edge: it cuts headlands back into cliffs, and lays their sand in the bays.

use crate::foundation::math::{ease, larger, lerp, saturate, smaller, smoothstep};
use crate::terrain::grid::raster::{blur, distances, enlarge, tabulate};
use crate::terrain::hydrology::skeleton::{Eroded, Land, SETTLED};

/// Metres that the most exposed headland has been cut back, at `cliffs` of 1.
const RETREAT: f32 = 260.0;
/// As rise over run: a sea cliff, a beach, and the slope behind one.
const CLIFF: f32 = 2.8;
const BEACH: f32 = 0.05;
const BACKSHORE: f32 = 0.3;
/// Metres of water over the outer edge of the shallows.
const SHELF_DEPTH: f32 = 4.5;
/// Metres from the shore to which skerries lie, and that the largest stand above their shoals.
const SKERRY_REACH: f32 = 520.0;
const SKERRY_HEIGHT: f32 = 55.0;

pub(crate) fn shape(land: &Land, Eroded { heights, sediment, .. }: &mut Eroded) {
    let Some(coast) = land.params.coast.as_ref().filter(|_| land.params.sea_level.is_some()) else { return };
    let (window, sea, cell) = (heights.window, land.sea(), land.cell(heights.window));
    let is_sea = |i: usize| heights.values[i] <= sea;
    let (ashore, afloat) = (distances(window, is_sea).values, distances(window, |i| !is_sea(i)).values);
    let inland = blur(tabulate(window, |i| (ashore[i] - afloat[i]) * cell), 5).values;
    // A headland has more sea around it than a bay.
    let coarse = land.coarser(window, 200 * 200);
    let around = blur(tabulate(window, |i| f32::from(is_sea(i))).decimate(coarse), 30);
    let around = enlarge(&around, window).values;
    let [stretches, coves, knobs, shoals] =
        [(770, 2600.0), (771, 330.0), (772, 120.0), (773, 800.0)].map(|(salt, size)| land.noise(window, salt, size));
    let [cliffs, beaches, shelf] = [f64::from(RETREAT) * coast.cliffs, coast.beach_width, coast.shelf_width]
        .map(|metres| metres as f32 * land.scale);

    for (i, (height, sediment)) in heights.values.iter_mut().zip(&mut sediment.values).enumerate() {
        let along_shore = around[i] + saturate(inland[i] / 1500.0) - 0.5;
        let exposure = ease(0.4 + 1.2 * along_shore + 3.0 * stretches[i] + 0.8 * coves[i]);
        let retreat = cliffs * exposure * (1.0 + 0.9 * coves[i] + 0.35 * knobs[i]);
        let (from_shore, beach) = (inland[i] - retreat, beaches * saturate(1.0 - 1.6 * exposure));
        let shaped = if from_shore > 0.0 {
            let (strand, behind) = (BEACH * smaller(from_shore, beach), larger(from_shore - beach, 0.0));
            let highest = sea + strand + behind * (lerp(BACKSHORE, CLIFF, exposure) + 0.01 * behind);
            *sediment =
                larger(*sediment, SETTLED * smoothstep(1.3 * beach + 1.0, beach, from_shore) * saturate(beach / cell));
            larger(smaller(*height, highest), sea + strand)
        } else {
            let out = -from_shore / larger(shelf * (1.0 + shoals[i]) * lerp(1.0, 0.5, exposure), 1.0);
            let past = larger(out - 1.0, 0.0);
            let bed = sea - SHELF_DEPTH * (out.sqrt() * (1.0 + knobs[i]) + 12.0 * past * past);
            *sediment = larger(*sediment, SETTLED);
            larger(smaller(*height, sea - 2.0 * SHELF_DEPTH), bed)
        };
        let reef =
            saturate(1.0 + from_shore / (SKERRY_REACH * land.scale)) * ease(2.5 * shoals[i] + coast.skerries as f32);
        let knob =
            land.scale * (SKERRY_HEIGHT * (knobs[i] + 0.6 * coves[i]) - 8.0) - 150.0 * (1.0 - ease(2.0 * reef)).powi(2);
        let knob = knob - larger(-from_shore - SKERRY_REACH * land.scale, 0.0);
        let is_skerry = coast.skerries > 0.0 && from_shore < 0.0 && sea + knob > shaped;
        (*height, *sediment) = if is_skerry { (sea + knob, 0.0) } else { (shaped, *sediment) };
    }
}
