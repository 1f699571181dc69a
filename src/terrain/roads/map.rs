//! The grid that roads are routed on, and the search for waypoints on it.

use crate::terrain::Monitor;
use crate::terrain::grid::curve::distance;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Window};
use crate::terrain::kernels::math::{heading, larger, smaller, smoothstep};
use crate::terrain::masks::samples::{GroundSamples, every_sample};
use crate::terrain::natural::NaturalGround;
use crate::world::{Search, Spot};

/// The most cells in the grid, and in a preview's.
const MOST_CELLS: [usize; 2] = [700 * 700, 200 * 200];
/// The extra cost of a metre of bridge, in metres of easy road.
const RIVER_TOLL: f32 = 14.0;
/// The same for a metre beside a road that is already there.
const ROAD_TOLL: f32 = 12.0;

pub(super) struct Map<'a> {
    pub lattice: &'a Lattice,
    pub monitor: &'a Monitor,
    pub heights: Field,
    pub gradient: [Vec<f32>; 2],
    /// The extra cost of a metre of road at each cell. Infinite in lakes, the sea and missing tiles.
    pub tolls: Vec<f32>,
    /// Metres between cells.
    pub cell: f32,
    altitudes: [f32; 2],
}

impl<'a> Map<'a> {
    pub fn new(ground: &'a NaturalGround, width: f64, monitor: &'a Monitor) -> Self {
        let lattice = ground.lattice();
        let mut level =
            lattice.level_within(MOST_CELLS[usize::from(ground.is_preview())]).max(ground.survey.window.level);
        while lattice.spacing(level) < width && lattice.whole(level).width.min(lattice.whole(level).height) > 32 {
            level += 1;
        }
        let window = lattice.whole(level);
        let heights = ground.survey.decimate(window);
        let samples = GroundSamples::new(ground.context(), &heights.extract(window.grow(1)), &every_sample(window));
        let flooded = ground.watershed.as_ref().map(|water| water.flooded(&samples.xs, &samples.zs, &samples.heights));
        let (world, holes) = (lattice.bounds(), lattice.has_holes());
        let toll = |i: usize| {
            let (x, z) = (f64::from(samples.xs[i % window.width]), f64::from(samples.zs[i / window.width]));
            if flooded.as_ref().is_some_and(|flooded| flooded[i]) || holes && !lattice.has_ground(x, z) {
                return f32::INFINITY;
            }
            // A bench on a steep slope moves much rock, and a road along the world's edge looks like a fence.
            let steepness =
                samples.gradient[0][i] * samples.gradient[0][i] + samples.gradient[1][i] * samples.gradient[1][i];
            let rim = !world.grow(-3.0 * f64::from(samples.spacing)).contains(x, z);
            1.5 * steepness + 1.5 * steepness * steepness + if rim { 4.0 } else { 0.0 }
        };
        let tolls = (0..window.len()).map(toll).collect();
        let mut map = Self {
            lattice,
            monitor,
            heights,
            tolls,
            cell: samples.spacing,
            gradient: samples.gradient,
            altitudes: ground.altitudes,
        };
        for river in ground.watershed.iter().flat_map(|watershed| &watershed.rivers) {
            for (&[x, _, z], river_width) in river.points.iter().zip(&river.widths) {
                map.charge([x, z], river_width / 2.0 + width as f32 + 0.5 * map.cell, RIVER_TOLL);
            }
        }
        map
    }

    pub fn window(&self) -> Window {
        self.heights.window
    }

    pub fn cell_at(&self, point: [f32; 2]) -> usize {
        let Window { width, height, level, .. } = self.window();
        let line = |axis: usize, size: usize| {
            (self.lattice.index(axis, point[axis].into(), level).round() as usize).min(size - 1)
        };
        line(1, height) * width + line(0, width)
    }

    pub fn place(&self, cell: usize) -> [f32; 2] {
        let Window { width, level, .. } = self.window();
        [(0, cell % width), (1, cell / width)]
            .map(|(axis, line)| self.lattice.line(axis, (line as i64) << level) as f32)
    }

    fn cells_within(&self, middle: [f32; 2], radius: f32) -> impl Iterator<Item = usize> {
        let width = self.window().width;
        let [first, last] = [-radius, radius].map(|offset| self.cell_at(middle.map(|at| at + offset)));
        (first / width..=last / width)
            .flat_map(move |z| (first % width..=last % width).map(move |x| z * width + x))
            .filter(move |&cell| distance(self.place(cell), middle) <= radius)
    }

    fn charge(&mut self, middle: [f32; 2], radius: f32, toll: f32) {
        for cell in self.cells_within(middle, radius).collect::<Vec<_>>() {
            self.tolls[cell] = larger(self.tolls[cell], toll);
        }
    }

    /// Keeps later legs and roads from running along this one.
    pub fn occupy(&mut self, line: &[[f32; 2]], width: f32) {
        for point in crate::terrain::grid::curve::respace(line, self.cell / 2.0) {
            self.charge(point, 2.0 * width + 0.5 * self.cell, ROAD_TOLL);
        }
    }

    /// The best place of the kind that a search asks for. `travel` is the unit direction that the road runs in there.
    pub fn find(&self, search: &Search, travel: [f32; 2]) -> [f32; 2] {
        let (near, within) = (search.near.0.map(|v| v as f32), search.within as f32);
        let [low, high] = self.altitudes;
        let ways: Vec<[f32; 2]> = (0..8).map(|step| heading(22.5 * f64::from(step))).collect();
        let merit = |cell: usize| {
            let altitude = (self.heights.values[cell] - low) / (high - low);
            let away = distance(self.place(cell), near) / larger(within, 1e-3);
            match search.find {
                Spot::Valley => -3.0 * altitude - 2.0 * smaller(self.tolls[cell], 5.0) - 0.3 * away * away,
                Spot::Pass => {
                    let fit = |&way: &[f32; 2]| {
                        self.saddle(cell, way) * (0.3 + (way[0] * travel[0] + way[1] * travel[1]).abs())
                    };
                    let saddle = ways.iter().map(fit).fold(-1.0, larger);
                    saddle * smoothstep(0.02, 0.3, altitude) * smoothstep(0.55, 0.3, altitude) * (1.0 - 0.4 * away)
                        - 0.1 * larger(altitude - 0.4, 0.0)
                        - 0.01 * smaller(self.tolls[cell], 5.0)
                }
            }
        };
        let open = self.cells_within(near, within).filter(|&cell| self.tolls[cell].is_finite());
        let best = open.map(|cell| (merit(cell), cell)).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or(near, |(_, cell)| self.place(cell))
    }

    /// How clearly the ground falls both ways along `way` and rises both ways across it, as a slope up to 0.2.
    fn saddle(&self, cell: usize, way: [f32; 2]) -> f32 {
        let (width, here) = (self.window().width, self.heights.values[cell]);
        let reach = larger(self.window().width as f32 / 120.0, 2.0);
        let slope = |[east, south]: [f32; 2], cells: f32| {
            let (x, z) = ((cell % width) as f32 + east * cells + 0.5, (cell / width) as f32 + south * cells + 0.5);
            (self.heights.at(x as i32, z as i32) - here) / (cells.abs() * self.cell)
        };
        let falls = [1.0, -1.0, 5.0, -5.0].map(|times| -slope(way, times * reach));
        let rises = [1.0, -1.0, 3.0, -3.0].map(|times| 2.0 * slope([-way[1], way[0]], times * reach));
        // A notch above a cliff is no use to a road.
        let cliff = larger(falls.into_iter().fold(0.0, larger) - 0.5, 0.0);
        falls.into_iter().chain(rises).fold(0.2, smaller) - 0.5 * cliff
    }
}
