//! Where snow outlasts the summer: high up, out of the sun, in the lee of crests and at the foot of avalanche tracks.

use crate::foundation::math::{heading, saturate, smaller, smoothstep};
use crate::terrain::grid::field::Field;
use crate::terrain::grid::raster::{blur, slopes, stencil, tabulate};
use crate::terrain::hydrology::skeleton::Land;
use crate::terrain::hydrology::skeleton::flow::Flow;
use crate::world::Climate;

/// Each cause is measured by how far it lowers the snow line, in units of this many metres.
const UNIT: f32 = 2000.0;
/// On a slope of 45 degrees that faces away from the sun.
const SHADE: f32 = 0.12;
/// On one that faces away from the wind.
const LEE: f32 = 0.06;
/// In a hollow as deep as a cell is wide.
const HOLLOW: f32 = 0.4;
/// Where avalanches double what has fallen.
const AVALANCHE: f32 = 0.12;

/// How far open ground is above the snow line, by its height and its gradient.
pub(crate) fn snowfall(climate: &Climate) -> impl Fn(f32, [f32; 2]) -> f32 + use<> {
    let (line, sun, upwind) = (climate.snow_line as f32, climate.southerly_sun(), heading(climate.wind_from));
    move |height, [dx, dz]| {
        let (shade, lee) = (dz.clamp(-1.0, 1.0) * sun, (dx * upwind[0] + dz * upwind[1]).clamp(-1.0, 1.0));
        (height - line) / UNIT + SHADE * shade + LEE * lee
    }
}

/// The cover that a slope keeps of what has come to it.
pub(crate) fn lying(fallen: f32, slope: f32) -> f32 {
    saturate(0.5 + 2.5 * (fallen - 0.4 * smoothstep(0.9, 1.7, slope)))
}

/// The `snow` of masks. `flow` must be routed on `heights`.
pub(crate) fn cover(land: &Land, climate: &Climate, heights: &Field, flow: &Flow) -> Field {
    let (window, cell) = (heights.window, land.cell(heights.window));
    let (mean, slopes) = (blur(heights.clone(), 4), slopes(heights, cell).values);
    let (snowfall, per_rise) = (snowfall(climate), 0.5 / cell);
    let fallen = stencil(&mean, |i, mean, [west, east, north, south]| {
        let hollow = ((mean - heights.values[i]) / cell).clamp(-0.25, 0.25);
        snowfall(heights.values[i], [(east - west) * per_rise, (south - north) * per_rise]) + HOLLOW * hollow
    });

    // Square metres of snow that slide through each cell, and that stop on it.
    let (mut sliding, mut stopped) = (vec![0.0; window.len()], vec![0.0; window.len()]);
    for (i, receiver) in flow.downstream() {
        let shed = smoothstep(0.6, 1.1, slopes[i]) * smoothstep(-0.15, 0.05, fallen.values[i]) * cell * cell;
        stopped[i] = sliding[i] * (0.03 + 0.25 * smoothstep(0.7, 0.35, slopes[i]));
        sliding[receiver] += sliding[i] - stopped[i] + shed;
    }
    let heaped = blur(Field { window, values: stopped }, 3).values;
    tabulate(window, |i| {
        let avalanche = smaller(AVALANCHE * (heaped[i] / (cell * cell)).sqrt(), 0.2);
        lying(fallen.values[i] + avalanche, slopes[i])
    })
}
