//! Broad floors along the large rivers, and the basins that ice leaves in them.

use super::Land;
use super::flow::Flow;
use crate::foundation::math::{ease, larger, smaller};
use crate::terrain::grid::curve::distance;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::raster::{blur, disc, margin, place, stamp_discs};
use crate::terrain::noise::pattern::Pattern;

/// The square metres that a river must drain to have a floor.
const LEAST_AREA: f32 = 250_000.0;
/// A floor's half width at an `age` of 1, as a fraction of the root of the area that it drains.
const WIDTH: f32 = 0.11;
/// A floor's slope is about this many square metres over the area that it drains.
const GRADED_AREA: f32 = 200_000.0;

pub(crate) struct Valleys {
    /// The steepest slope allowed at each cell.
    pub steepest: Field,
    /// Metres to take out of the floors for lakes.
    pub basins: Field,
}

impl Valleys {
    /// `uplift` is the land before erosion, from 0 at its lowest to 1 at its highest.
    pub fn new(land: &Land, heights: &Field, uplift: &Field, flow: &Flow) -> Self {
        let window = heights.window;
        // Lengths here are those of a full-sized landscape, of which a small world is a model.
        let cell = land.cell(window) / land.scale;
        let [xs, zs] = land.lattice.axes(window);
        let swell = Pattern::new(land.seed, 710, (900.0 * land.scale).into()).grid(&xs, &zs);
        let bays = Pattern::new(land.seed, 711, (330.0 * land.scale).into()).grid(&xs, &zs);
        let area = |i: usize| flow.areas[i] * cell * cell;
        let half_width = |i: usize| {
            let size = smaller(area(i).sqrt(), 5000.0 + 0.2 * area(i).sqrt()) - LEAST_AREA.sqrt();
            WIDTH * land.params.age as f32 * larger(size, 0.0) * (1.0 + 0.8 * swell[i])
        };
        let mut widths: Vec<f32> = (0..window.len()).map(half_width).collect();

        let mut basins = Field::filled(window, 0.0);
        for (stretch, radius) in lake_sites(land, heights, flow) {
            for (step, &i) in stretch.iter().enumerate() {
                let along = (step as f32 + 0.5) / stretch.len() as f32;
                let radius = radius * (0.6 + 1.4 * along * (1.0 - along)) * (1.0 + 0.5 * swell[i] + 0.6 * bays[i]);
                widths[i] = larger(widths[i], 0.7 * radius);
                disc(window, place(window, i), 1.3 * radius / cell, |other, distance| {
                    let depth = 0.1 * radius * land.scale * ease(1.0 - distance * cell / (1.3 * radius));
                    basins.values[other] = larger(basins.values[other], depth);
                });
            }
        }

        let floor = |i: usize| {
            // Where the land rises fast, rivers stay steep.
            let rising = 4.0 * uplift.values[i];
            let (grade, foot) =
                (0.002 + GRADED_AREA / area(i) * (0.3 + rising * rising * rising), 40.0 + 1.3 * widths[i]);
            (place(window, i), (widths[i] + 2.0 * foot) / cell, [grade, widths[i], foot])
        };
        let rivers = (0..window.len()).filter(|&i| area(i) > LEAST_AREA && heights.values[i] > land.sea());
        let mut steepest = Field::filled(window, 4.0);
        stamp_discs(
            &mut steepest,
            &rivers.map(floor).collect::<Vec<_>>(),
            |steepest, _, cells, &[grade, width, foot]| {
                let distance = cells * cell;
                // The floor leans toward its river, which would otherwise cut every corner.
                let (lean, wall) = (0.02 * smaller(distance / 100.0, 1.0), larger(distance - width, 0.0) / foot);
                smaller(steepest, grade + lean + wall * wall)
            },
        );
        Self { steepest, basins: blur(basins, 1) }
    }
}

/// The cells of river under each lake, from its head down, and the lake's half width.
fn lake_sites(land: &Land, heights: &Field, flow: &Flow) -> Vec<(Vec<usize>, f32)> {
    let window = heights.window;
    let cell = land.cell(window) / land.scale;
    let mut budget = smaller(land.params.lake_coverage as f32, 0.08) * window.len() as f32 * cell * cell;
    let mut heads: Vec<usize> = (0..window.len()).filter(|&i| flow.areas[i] * cell * cell > 4.0 * LEAST_AREA).collect();
    let middling = |i: usize| flow.areas[i].sqrt() * (margin(window, i) as f32).min(1500.0 / cell);
    heads.sort_by(|&a, &b| middling(b).total_cmp(&middling(a)));
    let mut sites: Vec<(Vec<usize>, f32)> = Vec::new();
    for head in heads {
        let radius = smaller(0.085 * flow.areas[head].sqrt() * cell, (budget / 13.0).sqrt()).min(420.0);
        if radius < 45.0 || sites.len() >= 24 {
            break;
        }
        let length = (4.4 * radius / cell) as usize + 1;
        let stretch: Vec<usize> =
            std::iter::successors(Some(head), |&i| Some(flow.receivers[i] as usize)).take(length).collect();
        let clear = |&i: &usize| {
            let apart = |&j: &usize| distance(place(window, i), place(window, j)) * cell > 2000.0;
            margin(window, i) as f32 * cell > 2.5 * radius
                && heights.values[i] > land.sea()
                && sites.iter().all(|(other, _)| other.iter().step_by(4).all(apart))
        };
        if stretch.iter().all(clear) {
            budget -= 11.0 * radius * radius;
            sites.push((stretch, radius));
        }
    }
    sites
}
