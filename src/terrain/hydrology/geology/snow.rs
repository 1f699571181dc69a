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

/// The `snow` of masks. `flow` must be routed on `heights`.
pub(crate) fn cover(land: &Land, climate: &Climate, heights: &Field, flow: &Flow) -> Field {
    let (window, cell, line) = (heights.window, land.cell(heights.window), climate.snow_line as f32);
    let (mean, slopes) = (blur(heights.clone(), 4), slopes(heights, cell).values);
    let (upwind, per_rise) = (heading(climate.wind_from), 0.5 / cell);
    let fallen = stencil(&mean, |i, mean, [west, east, north, south]| {
        let (dx, dz) = ((east - west) * per_rise, (south - north) * per_rise);
        let (shade, lee) =
            (dz.clamp(-1.0, 1.0) * climate.southerly_sun(), (dx * upwind[0] + dz * upwind[1]).clamp(-1.0, 1.0));
        let hollow = ((mean - heights.values[i]) / cell).clamp(-0.25, 0.25);
        (heights.values[i] - line) / UNIT + SHADE * shade + LEE * lee + HOLLOW * hollow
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
        saturate(0.5 + 2.5 * (fallen.values[i] + avalanche - 0.4 * smoothstep(0.9, 1.7, slopes[i])))
    })
}
