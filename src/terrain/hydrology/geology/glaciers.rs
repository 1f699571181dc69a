//! The glaciers that remain, inside the moraines of their last advance.
//!
//! Snow gathers on the coldest ground and flows down the drainage as ice, until the warmth below has melted it all.

use super::altitudes;
use crate::foundation::math::{ease, larger, lerp, saturate, smaller, smoothstep};
use crate::terrain::grid::field::Field;
use crate::terrain::grid::raster::{
    blur, distances, enlarge, exceeded_by, place, rough_power, stamp_discs, stencil, tabulate,
};
use crate::terrain::grid::refine;
use crate::terrain::hydrology::skeleton::flow::Flow;
use crate::terrain::hydrology::skeleton::{Land, SETTLED};
use crate::world::Glaciers;

/// Metres outside an outline beyond which the distance to it is not measured.
const FAR: f32 = 120.0;
/// How much lower, in altitude, snow turned to ice when the moraines were left.
const LAST_ADVANCE: f32 = 0.04;
/// Metres that a tongue stands above its smoothed bed, and a moraine above the ground.
const THICKNESS: f32 = 20.0;
const MORAINE: f32 = 11.0;
/// The least flow that makes a glacier, in square metres of snowfield times its altitude above the line of balance.
const LEAST_FLUX: f32 = 1000.0;
/// That glacier's half width in metres.
const LEAST_HALF_WIDTH: f32 = 45.0;
/// Metres that an ice cap rises over the first metre from its edge.
const DOME: f32 = 6.0;

/// Adds ice and moraines to the heights and the sediment. Returns the `ice` of masks.
pub(super) fn lay(land: &Land, params: &Glaciers, heights: &mut Field, sediment: &mut Field) -> Field {
    let mut ice = Field::filled(heights.window, 0.0);
    if params.coverage > 0.0 {
        ice = glaciers(land, params, heights, sediment);
    }
    if params.cap > 0.0 {
        cap(land, params.cap, heights, sediment, &mut ice);
    }
    ice
}

/// A dome over the highest country, through which only its peaks stand. Ice spreads under its own weight, so its
/// surface rises as the root of the distance from its edge.
fn cap(land: &Land, share: f64, heights: &mut Field, sediment: &mut Field, ice: &mut Field) {
    let window = heights.window;
    let coarse = land.coarser(window, 100 * 100);
    let broad = blur(blur(heights.clone(), 4).decimate(coarse), 36);
    let edge = exceeded_by(&broad, share);
    let inward = blur(distances(coarse, |i| broad.values[i] <= edge), 6);
    let [broad, inward] = [&broad, &inward].map(|field| refine::interpolate(field, window).values);
    let (lobes, cell) = (land.noise(window, 732, 600.0), land.cell(coarse));
    for i in 0..window.len() {
        let inward = larger(inward[i] * cell + land.scale * (120.0 * lobes[i] - 80.0), 0.0);
        let surface = lerp(edge, broad[i], 0.75) + DOME * (inward * land.scale).sqrt();
        let thickness = larger(surface - heights.values[i], 0.0) * ease(inward / (450.0 * land.scale));
        heights.values[i] += thickness;
        ice.values[i] = larger(ice.values[i], saturate(thickness / (3.0 * land.scale)));
        sediment.values[i] = larger(sediment.values[i], SETTLED * saturate(thickness / (3.0 * land.scale)));
    }
}

fn glaciers(land: &Land, params: &Glaciers, heights: &mut Field, sediment: &mut Field) -> Field {
    let window = heights.window;
    // Ice is too stiff to feel the small shapes of its bed.
    let bed = blur(blur(heights.clone(), 2).decimate(land.lattice.whole(window.level + 1)), 8);
    let flow = land.route(&bed, 0.2);
    let cold = coldness(land, &bed);
    let line = exceeded_by(&cold, params.coverage);
    let [today, advance] = [(line, 0.0), (line - LAST_ADVANCE, 25.0)].map(|(line, spread)| {
        let inside = inside(land, &flow, &tabulate(bed.window, |i| cold.values[i] - line), spread);
        blur(enlarge(&blur(inside, 3), window), 2).values
    });

    let (bed, altitudes) = (refine::interpolate(&bed, window).values, altitudes(heights).values);
    let (lobes, scale) = (land.noise(window, 730, 170.0), land.scale);
    let breaks = land.noise(window, 731, 420.0);
    let mut ice = Field::filled(window, 0.0);
    for i in (0..window.len()).filter(|&i| advance[i] > -0.6 * FAR) {
        let (ground, within) = (heights.values[i], advance[i] + 15.0 * lobes[i]);
        // Moraines lie only along the tongue, where ice comes up to the surface and drops its load.
        let tongue =
            smoothstep(line + 0.02, line - 0.08, altitudes[i]) * smoothstep(12.0 * scale, 0.0, ground - bed[i]);
        let ridge = tongue * saturate(1.0 - larger(within / 40.0, -within / 30.0)) * ease(0.55 + 1.8 * breaks[i]);
        let till = lerp(ground, larger(ground, bed[i]), ease(within / 40.0 + 1.0) * tongue) + MORAINE * scale * ridge;

        // A tongue bulges, while the snowfields above it run up flush against their walls.
        let (inward, below) = (today[i] + 45.0 * lobes[i], smoothstep(line + 0.04, line - 0.1, altitudes[i]));
        // The surface is a muted copy of the bed, with its steps and swells.
        let surface = lerp(bed[i], ground, 0.2)
            + 4.0 * scale * lobes[i]
            + scale * lerp(7.0, THICKNESS * saturate(inward / 150.0).sqrt(), below);
        let thickness = larger(surface - till, 0.0) * ease(inward / lerp(110.0, 70.0, below));
        heights.values[i] = till + thickness;
        let (glacier, forefield) = (saturate(thickness / (3.0 * scale)), tongue * ease(within / 50.0 + 1.0));
        ice.values[i] = larger(glacier, 0.25 * forefield);
        sediment.values[i] = larger(sediment.values[i], larger(SETTLED * glacier, forefield));
    }
    ice
}

/// Altitude, with a share more for slopes that face away from the sun.
fn coldness(land: &Land, bed: &Field) -> Field {
    let (altitudes, per_rise) = (altitudes(bed), 0.5 / land.cell(bed.window));
    stencil(bed, |i, _, [_, _, north, south]| altitudes.values[i] + 0.1 * (south - north) * per_rise)
}

/// Metres inside the outline of the ice that flows from a `balance` of gain and melt, and negative outside it.
fn inside(land: &Land, flow: &Flow, balance: &Field, spread: f32) -> Field {
    let window = balance.window;
    let cell = land.cell(window) / land.scale;
    let (mut flux, mut discs) = (vec![0.0; window.len()], Vec::new());
    for (i, receiver) in flow.downstream() {
        let radius = |flux: f32| LEAST_HALF_WIDTH * rough_power(flux / LEAST_FLUX, 0.33);
        // A tongue melts over its whole width, though it flows through one cell here.
        let exposed = if balance.values[i] < 0.0 { cell + 1.6 * radius(larger(flux[i], 1.0)) } else { cell };
        let passed = larger(flux[i] + smaller(balance.values[i], 0.15) * cell * exposed, 0.0);
        flux[receiver] += passed;
        if passed > LEAST_FLUX {
            let radius = smaller(radius(passed), 500.0) + spread;
            discs.push((place(window, i), (radius + FAR) / cell, radius));
        }
    }
    let mut inside = Field::filled(window, -FAR);
    stamp_discs(&mut inside, &discs, |inside, _, cells, radius| larger(inside, radius - cells * cell));
    inside
}
