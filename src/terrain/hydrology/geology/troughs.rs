//! What the ice of the past cut: troughs along the valleys and cirques at their heads.
//!
//! A greater glacier cuts deeper, so a side valley is left hanging above the trough that it joins.

use super::altitudes;
use crate::foundation::math::{hash, larger, lerp, smaller, smoothstep, unit};
use crate::terrain::grid::curve::distance;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::raster::{blur, margin, place, rough_power, stamp_discs, tabulate};
use crate::terrain::hydrology::skeleton::Land;
use crate::terrain::hydrology::skeleton::flow::{Flow, Routing};
use crate::world::Glaciers;

/// The slope of the walls that ice leaves, as rise over run.
const WALL: f32 = 0.97;
/// The altitude that the ice reached.
const TRIMLINE: f32 = 0.6;
/// The square kilometres of snowfield that it takes to cut a trough.
const LEAST_SNOWFIELD: f32 = 0.5;
/// In metres, below one square kilometre of snowfield.
const TROUGH_DEPTH: f32 = 55.0;
const TROUGH_HALF_WIDTH: f32 = 250.0;
/// The square metres that drain to a cirque, and the altitude of the lowest.
const CIRQUE_AREA: f32 = 70_000.0;
const CIRQUE_ALTITUDE: f32 = 0.42;
/// In metres.
const CIRQUE_DEPTH: f32 = 70.0;
const CIRQUE_HALF_WIDTH: f32 = 330.0;

/// A hollow that ice has scooped: a parabola that steepens into a straight wall.
struct Scoop {
    cell: usize,
    floor: f32,
    /// Metres from the middle to where the wall is at its steepest.
    half_width: f32,
}

/// The land after the ice, with no hollows, and the depths of the rock basins that it left.
pub(super) fn carve(land: &Land, params: &Glaciers, heights: &Field) -> (Field, Field) {
    let (window, cell) = (heights.window, land.cell(heights.window));
    let (mut flow, routing) = (Flow::default(), Routing { chance: 0.3, seed: land.seed, sea: land.sea() });
    flow.route(heights, routing);
    let (altitudes, [low, high]) = (altitudes(heights), heights.range());
    // Low hills never held much ice.
    let vigour = params.carving as f32 * land.carved() * smaller(land.scale, (high - low) / 1500.0);
    let ice_age = IceAge { land, heights, altitudes: &altitudes, flow: &flow, vigour };

    let walls = land.noise(window, 720, 450.0);
    let mut cuts = Field::filled(window, 0.0);
    let scoops = ice_age.troughs().into_iter().chain(ice_age.cirques());
    let discs: Vec<_> = scoops.map(|scoop| (place(window, scoop.cell), 2.6 * scoop.half_width / cell, scoop)).collect();
    for discs in discs.chunks(512).take_while(|_| !land.monitor.is_cancelled()) {
        stamp_discs(&mut cuts, discs, |deepest, i, cells, scoop| {
            let (out, reach) = (cells * cell * (1.0 + 0.4 * walls[i]) / scoop.half_width, 2.6 * scoop.half_width);
            let rise = WALL * scoop.half_width * if out < 1.0 { 0.5 * out * out } else { out - 0.5 };
            larger(deepest, (heights.values[i] - scoop.floor - rise) * smoothstep(reach, 0.6 * reach, cells * cell))
        });
    }
    // Below the line that the ice reached, it has planed the spurs. Above, the crests stay sharp.
    let (planed, trim) = (blur(heights.clone(), 6), land.noise(window, 721, 1800.0));
    let share = smaller(params.carving as f32, 1.0) * land.carved();
    let carved = tabulate(window, |i| {
        let overrun = share * smoothstep(TRIMLINE + 0.1, TRIMLINE - 0.15, altitudes.values[i] + 0.3 * trim[i]);
        let here = heights.values[i];
        smaller(lerp(here, smaller(planed.values[i], here), overrun), here - cuts.values[i])
    });
    flow.route(&carved, routing);
    let filled = flow.filled(&carved, 0.0);
    let basins = tabulate(window, |i| filled.values[i] - carved.values[i]);
    (filled, basins)
}

struct IceAge<'a> {
    land: &'a Land<'a>,
    heights: &'a Field,
    altitudes: &'a Field,
    flow: &'a Flow,
    /// Scales every depth.
    vigour: f32,
}

impl IceAge<'_> {
    fn troughs(&self) -> Vec<Scoop> {
        let (land, window, flow) = (self.land, self.heights.window, self.flow);
        let cell = land.cell(window);
        // Square kilometres of snowfield that feed the ice at each cell.
        let per_cell = cell * cell / land.area(1e6);
        let mut fed = tabulate(window, |i| per_cell * smoothstep(0.15, 0.55, self.altitudes.values[i])).values;
        for (cell, receiver) in flow.downstream() {
            fed[receiver] += fed[cell];
        }
        // Harder rock leaves steps in the floor, and narrows the trough.
        let (steps, mut floors) = (land.noise(window, 722, 1300.0), self.heights.values.clone());
        let mut scoops = Vec::new();
        for (i, receiver) in flow.upstream().filter(|&(i, _)| fed[i] > LEAST_SNOWFIELD) {
            let depth =
                TROUGH_DEPTH * self.vigour * rough_power(fed[i] - 0.9 * LEAST_SNOWFIELD, 0.4) * (1.0 + steps[i]);
            let lowest = if i == receiver { f32::MIN } else { floors[receiver] + 0.006 * cell };
            floors[i] = smaller(larger(floors[i] - depth, lowest), floors[i]);
            let half_width = TROUGH_HALF_WIDTH * land.scale * rough_power(fed[i], 0.28) * (1.0 - 0.5 * steps[i]);
            scoops.push(Scoop { cell: i, floor: floors[i], half_width });
        }
        scoops.retain(|_| self.vigour > 0.0);
        scoops
    }

    /// Cirques form where a high slope first gathers into a valley, and most readily out of the sun.
    fn cirques(&self) -> Vec<Scoop> {
        let (land, window, flow) = (self.land, self.heights.window, self.flow);
        let cell = land.cell(window);
        let head = land.area(CIRQUE_AREA) / (cell * cell);
        let random = |i: usize, salt: i32| unit(hash(land.seed, i as i32, salt));
        let coldness = |i: usize, receiver: usize| {
            let northward = place(window, i)[1] - place(window, receiver)[1];
            self.altitudes.values[i] + 0.06 * northward + 0.2 * (random(i, 75) - 0.5)
        };
        let mut heads: Vec<(f32, usize)> = flow
            .downstream()
            .filter(|&(i, receiver)| flow.areas[i] < head && flow.areas[receiver] >= head && margin(window, i) > 2)
            .map(|(i, receiver)| (coldness(i, receiver), receiver))
            .filter(|&(coldness, _)| coldness > CIRQUE_ALTITUDE && self.vigour > 0.0)
            .collect();
        heads.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut scoops: Vec<Scoop> = Vec::new();
        for (_, i) in heads.into_iter().take_while(|_| !land.monitor.is_cancelled()) {
            let size = lerp(0.7, 1.3, random(i, 76));
            let half_width = CIRQUE_HALF_WIDTH * land.scale * size;
            let apart = |other: &Scoop| {
                distance(place(window, i), place(window, other.cell)) * cell > 1.3 * (half_width + other.half_width)
            };
            if scoops.iter().all(apart) {
                let floor = self.heights.values[i] - CIRQUE_DEPTH * self.vigour * size * lerp(0.6, 1.3, random(i, 77));
                scoops.push(Scoop { cell: i, floor, half_width });
            }
        }
        scoops
    }
}
