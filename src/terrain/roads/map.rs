//! The grid that roads are routed on.

use crate::foundation::Monitor;
use crate::foundation::math::larger;
use crate::terrain::grid::curve::distance;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Window};
use crate::terrain::masks::samples::{GroundSamples, every_sample};
use crate::terrain::natural::NaturalGround;

/// The most cells in the grid, and in a preview's.
const MOST_CELLS: [usize; 2] = [700 * 700, 200 * 200];
/// The extra cost of a metre of bridge, in metres of easy road.
const RIVER_TOLL: f32 = 14.0;
/// The same for a metre beside a road that is already there.
const ROAD_TOLL: f32 = 12.0;
/// The cells along the world's edge that roads avoid.
const RIM_CELLS: f64 = 3.0;

pub(super) struct Map<'a> {
    pub lattice: &'a Lattice,
    pub monitor: &'a Monitor,
    /// The whole world, at the finest level that is at hand.
    pub survey: &'a Field,
    pub heights: Field,
    pub gradient: [Vec<f32>; 2],
    /// The extra cost of a metre of road at each cell. Infinite in lakes, the sea and missing tiles.
    pub tolls: Vec<f32>,
    /// Metres between cells.
    pub cell: f32,
    altitudes: [f32; 2],
}

impl<'a> Map<'a> {
    /// The whole world with the heights of `survey`, for roads no narrower than `width`.
    pub fn new(ground: &'a NaturalGround, survey: &'a Field, width: f64, monitor: &'a Monitor) -> Self {
        let lattice = ground.lattice();
        let mut level =
            lattice.level_within(MOST_CELLS[usize::from(ground.is_preview())]).max(ground.survey().window.level);
        while lattice.spacing(level) < width && lattice.whole(level).width.min(lattice.whole(level).height) > 32 {
            level += 1;
        }
        let window = lattice.whole(level);
        let mut map =
            Self { survey, ..Self::of(ground, &survey.decimate(window).extract(window.grow(1)), window, monitor) };
        if let Some(watershed) = &ground.watershed {
            let [xs, zs] = lattice.axes(window);
            let cells = map.tolls.iter_mut().zip(watershed.flooded(&xs, &zs, &map.heights.values));
            cells.filter(|(_, is_flooded)| *is_flooded).for_each(|(toll, _)| *toll = f32::INFINITY);
        }
        for river in ground.watershed.iter().flat_map(|watershed| &watershed.rivers) {
            for (&[x, _, z], river_width) in river.points.iter().zip(&river.widths) {
                map.charge([x, z], river_width / 2.0 + width as f32 + 0.5 * map.cell, RIVER_TOLL);
            }
        }
        map
    }

    /// A window with no tolls for water. `heights` reach one sample past it.
    pub fn of(ground: &'a NaturalGround, heights: &Field, window: Window, monitor: &'a Monitor) -> Self {
        let (lattice, samples) =
            (ground.lattice(), GroundSamples::new(ground.context(), heights, &every_sample(window)));
        let (inland, holes) = (lattice.bounds().grow(-RIM_CELLS * f64::from(samples.spacing)), lattice.has_holes());
        let places = samples.zs.iter().flat_map(|&z| samples.xs.iter().map(move |&x| (f64::from(x), f64::from(z))));
        let toll = |((x, z), (east, south)): ((f64, f64), (&f32, &f32))| {
            if holes && !lattice.has_ground(x, z) {
                return f32::INFINITY;
            }
            // A bench on a steep slope moves much rock, and a road along the world's edge looks like a fence.
            let steepness = east * east + south * south;
            1.5 * steepness + 1.5 * steepness * steepness + if inland.contains(x, z) { 0.0 } else { 4.0 }
        };
        Self {
            lattice,
            monitor,
            survey: ground.survey(),
            tolls: places.zip(samples.gradient[0].iter().zip(&samples.gradient[1])).map(toll).collect(),
            heights: Field { window, values: samples.heights },
            cell: samples.spacing,
            gradient: samples.gradient,
            altitudes: ground.altitudes(),
        }
    }

    /// Metres from altitude 0 to altitude 1.
    pub fn relief(&self) -> f32 {
        self.altitudes[1] - self.altitudes[0]
    }

    pub fn altitude(&self, cell: usize) -> f32 {
        (self.heights.values[cell] - self.altitudes[0]) / self.relief()
    }

    /// As rise over run.
    pub fn slope(&self, cell: usize) -> f32 {
        distance([self.gradient[0][cell], self.gradient[1][cell]], [0.0; 2])
    }

    /// Whether a cell is clear of lakes, the sea and missing tiles.
    pub fn is_open(&self, cell: usize) -> bool {
        self.tolls[cell].is_finite()
    }

    /// Whether a cell is clear of the map's rim.
    pub fn is_inland(&self, cell: usize) -> bool {
        let (Window { width, height, .. }, rim) = (self.window(), RIM_CELLS as usize);
        (rim..width.saturating_sub(rim)).contains(&(cell % width))
            && (rim..height.saturating_sub(rim)).contains(&(cell / width))
    }

    /// Whether each cell is joined to a place by open ground.
    pub fn reachable_from(&self, place: [f32; 2]) -> Vec<bool> {
        let (width, mut reached) = (self.window().width, vec![false; self.tolls.len()]);
        let mut waiting = Vec::from_iter(self.open_near(place));
        while let Some(cell) = waiting.pop() {
            if reached.get(cell) == Some(&false) && self.is_open(cell) {
                reached[cell] = true;
                waiting.extend([cell.wrapping_sub(width), cell + width]);
                waiting.extend((cell % width > 0).then(|| cell - 1));
                waiting.extend((cell % width + 1 < width).then_some(cell + 1));
            }
        }
        reached
    }

    /// The open cell at a place, or else the nearest within the margin that the map leaves round a lake.
    pub fn open_near(&self, place: [f32; 2]) -> Option<usize> {
        let away = |cell: &usize| distance(self.place(*cell), place);
        let around = || self.cells_within(place, 6.0 * self.cell).filter(|&cell| self.is_open(cell));
        let nearest = || around().min_by(|a, b| away(a).total_cmp(&away(b)));
        Some(self.cell_at(place)).filter(|&cell| self.is_open(cell)).or_else(nearest)
    }

    pub fn window(&self) -> Window {
        self.heights.window
    }

    pub fn cell_at(&self, point: [f32; 2]) -> usize {
        self.lattice.nearest(self.window(), point)
    }

    pub fn place(&self, cell: usize) -> [f32; 2] {
        let Window { x, z, width, level, .. } = self.window();
        [(0, x + (cell % width) as i32), (1, z + (cell / width) as i32)]
            .map(|(axis, line)| self.lattice.line(axis, i64::from(line) << level) as f32)
    }

    pub fn cells_within(&self, middle: [f32; 2], radius: f32) -> impl Iterator<Item = usize> {
        let window @ Window { width, level, .. } = self.window();
        let [first, last] = [-radius, radius].map(|offset| self.cell_at(middle.map(|at| at + offset)));
        let line = move |axis: usize, index: usize| {
            self.lattice.line(axis, (i64::from(window.first()[axis]) + index as i64) << level) as f32
        };
        let columns = first % width..last % width + 1;
        (first / width..last / width + 1).flat_map(move |z| {
            let within = move |&x: &usize| distance([line(0, x), line(1, z)], middle) <= radius;
            columns.clone().filter(within).map(move |x| z * width + x)
        })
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
}
