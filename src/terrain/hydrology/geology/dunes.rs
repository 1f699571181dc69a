//! Blown sand. It gathers on level ground away from water, in ridges across the wind: a long back up which the grains
//! are driven, a sharp brink, and a slip face at their angle of rest.

use crate::foundation::math::{ease, heading, larger, lerp, saturate, smaller};
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::Lattice;
use crate::terrain::grid::raster::{blur, enlarge, exceeded_by, slopes, tabulate};
use crate::terrain::grid::refine;
use crate::terrain::hydrology::skeleton::Land;
use crate::terrain::hydrology::skeleton::flow::Flow;
use crate::terrain::masks::is_all_zero;
use crate::terrain::noise::pattern::Pattern;
use crate::world::Dunes;

/// The slope of a slip face: 32 degrees.
const REPOSE: f32 = 0.62;
/// From one crest to the next, in heights of a large dune.
const SPACING: f32 = 9.0;
/// The size of the lesser dunes that ride on the great ones' backs.
const RIDERS: f32 = 0.17;
/// The square metres that a stream drains if it keeps its course clear.
const CLEARING_AREA: f32 = 3e6;

pub(crate) struct DuneField {
    /// The `sand` of masks.
    pub sand: Field,
    /// The ground with its small shapes buried.
    floor: Field,
    height: f32,
    downwind: [f32; 2],
    seed: u32,
}

impl DuneField {
    pub fn new(
        land: &Land,
        params: &Dunes,
        wind: f64,
        heights: &Field,
        flow: &Flow,
        is_by_lake: impl Fn(usize) -> bool + Sync,
    ) -> Self {
        let (window, cell) = (heights.window, land.cell(heights.window));
        let is_wet = |i: usize| {
            heights.values[i] < land.sea() + 1.0 || is_by_lake(i) || flow.areas[i] * cell * cell > CLEARING_AREA
        };
        let steepness = slopes(heights, cell).values;
        let hindrance = blur(tabulate(window, |i| if is_wet(i) { 2.0 } else { smaller(steepness[i], 0.5) }), 10);
        let coarse = land.coarser(window, 200 * 200);
        let (broadly, supply) =
            (enlarge(&blur(hindrance.decimate(coarse), 40), window), land.noise(window, 780, 6000.0));
        let [low, high] = heights.range();
        let merit = tabulate(window, |i| {
            let altitude = (heights.values[i] - low) / larger(high - low, 1.0);
            0.12 * supply[i] - 0.2 * altitude - broadly.values[i] - 0.5 * hindrance.values[i]
        });
        let least = exceeded_by(&merit, params.coverage);
        let sand = blur(
            tabulate(window, |i| {
                if params.coverage > 0.0 { saturate(0.5 + 14.0 * (merit.values[i] - least)) } else { 0.0 }
            }),
            4,
        );
        let (floor, downwind) = (blur(heights.clone(), 4), heading(wind + 180.0));
        Self { sand, floor, height: params.height as f32, downwind, seed: land.seed }
    }

    /// Adds the dunes to a window of the ground.
    pub fn heap(&self, lattice: &Lattice, ground: &mut Field) {
        let [xs, zs] = &lattice.axes(ground.window);
        let sand = self.sand.resample(lattice, xs, zs);
        if is_all_zero(&sand) {
            return;
        }
        let (floor, spacing) =
            (refine::interpolate(&self.floor, ground.window).values, lattice.spacing(ground.window.level));
        let [great, riders] = [(0, self.height), (1, RIDERS * self.height)]
            .map(|(order, height)| self.ridges(order, height, spacing, xs, zs));
        for (i, height) in ground.values.iter_mut().enumerate() {
            let depth = ease(2.0 * sand[i] - 1.0);
            let dunes = great[i][0] * depth + riders[i][0] * ease(3.0 * sand[i] - 1.2) * great[i][1];
            *height = lerp(*height, floor[i], ease(2.5 * sand[i] - 0.5)) + dunes;
        }
    }

    /// At each place: the height of one order of dunes, and from 0 to 1 how well it is up on their backs.
    fn ridges(&self, order: u32, height: f32, spacing: f64, xs: &[f32], zs: &[f32]) -> Vec<[f32; 2]> {
        let length = SPACING * height;
        let noise = |salt: u32, lengths: f32| {
            Pattern::new(self.seed, 781 + 3 * order + salt, (lengths * length).into()).grid(xs, zs)
        };
        let (sweep, horns, size) = (noise(0, 4.5), noise(1, 1.3), noise(2, 1.9));
        let (shown, [east, south]) =
            (saturate(length / (2.0 * spacing as f32) - 1.0), self.downwind.map(|way| way / length));
        let places = zs.iter().flat_map(|z| xs.iter().map(move |x| x * east + z * south));
        let ridge = |(i, along): (usize, f32)| {
            // Low parts of a ridge travel faster, and run ahead as horns.
            let phase = along + 0.9 * sweep[i] + 0.2 * horns[i] + 0.25 * size[i];
            let (t, crest) = (phase - phase.floor(), height * saturate(0.65 + 0.9 * size[i] + 0.3 * horns[i]));
            let slip_face = REPOSE * length * (1.0 - t);
            [shown * smaller(crest * ease(t), slip_face), ease(4.0 * t) * ease(4.0 * (0.78 - t))]
        };
        places.enumerate().map(ridge).collect()
    }
}
