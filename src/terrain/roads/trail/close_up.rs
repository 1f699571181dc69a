//! The ground that a trail has to fit, baked only where it passes. Roads are already cut into it.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::foundation::Monitor;
use crate::foundation::math::{larger, smaller};
use crate::terrain::grid::curve::distance;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Rect, Window};
use crate::terrain::natural::NaturalGround;
use crate::terrain::roads::earthworks::Earthworks;
use crate::terrain::roads::map::Map;
use crate::terrain::roads::stops::Stop;
use crate::world::{Point, Spot};

/// The fewest metres between the cells that a trail is routed on.
const LEAST_CELL: f32 = 3.0;
/// The most such cells across the world, which bounds the cost of a trail in a vast one.
const MOST_CELLS: usize = 20_000;
/// The extra cost of a metre of trail over a stream, and over still water.
const STREAM_TOLL: f32 = 8.0;
const LAKE_TOLL: f32 = 100.0;
/// Metres that dry ground stands above the water.
const FREEBOARD: f32 = 0.25;
/// Cells along the side of a block of [`Strip`].
const BLOCK: i32 = 32;

pub(super) struct CloseUp<'a> {
    pub ground: &'a NaturalGround,
    roadbeds: &'a Earthworks,
    monitor: &'a Monitor,
    /// Metres from the trail's middle to where its level ground ends.
    pub bench: f32,
    /// The level that it is routed on.
    level: u32,
}

fn around(place: [f32; 2], reach: f32) -> Rect {
    Rect::around(&[Point(place.map(f64::from))], reach.into())
}

impl<'a> CloseUp<'a> {
    pub fn new(ground: &'a NaturalGround, roadbeds: &'a Earthworks, monitor: &'a Monitor, bench: f32) -> Self {
        let lattice = ground.lattice();
        let is_too_fine = |level: u32| {
            let Window { width, height, .. } = lattice.whole(level);
            let is_cramped = (lattice.spacing(level) as f32) < larger(LEAST_CELL, 1.2 * bench);
            is_cramped && width.min(height) > 32 || width.max(height) > MOST_CELLS
        };
        Self { ground, roadbeds, monitor, bench, level: (0..).take_while(|&level| is_too_fine(level)).count() as u32 }
    }

    fn lattice(&self) -> &Lattice {
        self.ground.lattice()
    }

    /// Metres between the cells that the trail is routed on.
    pub fn cell(&self) -> f32 {
        self.lattice().spacing(self.level) as f32
    }

    /// Metres between the points of its line.
    pub fn step(&self) -> f32 {
        larger(1.5 * self.bench, self.cell() / 3.0)
    }

    /// The level that its tread is fitted to.
    fn finest(&self) -> u32 {
        self.level.saturating_sub(2)
    }

    fn heights(&self, window: Window) -> Field {
        let mut field = self.ground.heights(self.lattice().whole(window.level).nearest_part(window));
        self.roadbeds.carve(self.ground, &mut field);
        field.into_window(window)
    }

    /// A map of a rectangle that touches the world.
    pub fn map(&self, rect: Rect) -> Map<'a> {
        let window = self.lattice().covering(rect, self.level);
        let mut map = Map::of(self.ground, &self.heights(window.grow(1)), window, self.monitor);
        let Some(watershed) = &self.ground.watershed else { return map };
        let [xs, zs] = self.lattice().axes(window);
        let streams = watershed.outside_rivers(&xs, &zs).unwrap_or_default();
        for (toll, outside) in map.tolls.iter_mut().zip(streams) {
            *toll += if outside < self.bench + 0.75 * self.cell() { STREAM_TOLL } else { 0.0 };
        }
        for (toll, above) in map.tolls.iter_mut().zip(watershed.above_still_water(&xs, &zs, &map.heights.values)) {
            *toll += if above < FREEBOARD { LAKE_TOLL } else { 0.0 };
        }
        map
    }

    /// The place within `reach` that is easiest to build on. Each metre away counts as a toll of `per_metre`.
    fn easiest_within(&self, place: [f32; 2], reach: f32, per_metre: f32) -> [f32; 2] {
        let map = self.map(around(place, reach));
        let cost = |cell: &usize| smaller(map.tolls[*cell], 1e6) + per_metre * distance(map.place(*cell), place);
        (0..map.tolls.len()).min_by(|a, b| cost(a).total_cmp(&cost(b))).map_or(place, |cell| map.place(cell))
    }

    /// The easiest place to build on that is a few cells away at most.
    pub fn easiest_near(&self, place: [f32; 2]) -> [f32; 2] {
        self.easiest_within(place, 4.0 * self.cell(), 0.1 / self.cell())
    }

    /// A stop that was found on the coarse map, moved to the very top of its summit or the very edge of its lake.
    pub fn settle(&self, stop: &Stop) -> Stop {
        let lattice = self.lattice();
        let reach = smaller(3.0 * lattice.spacing(self.ground.survey().window.level) as f32, 48.0 * self.cell());
        let place = match stop.found() {
            Some(Spot::Lake) => self.easiest_within(stop.place, larger(reach, 4.0 * self.cell()), 0.3 / self.cell()),
            Some(Spot::Summit) => {
                let Field { window, values } = self.heights(lattice.covering(around(stop.place, reach), self.finest()));
                let [xs, zs] = lattice.axes(window);
                let places = zs.iter().flat_map(|&z| xs.iter().map(move |&x| [x, z]));
                let ground = places.zip(values).filter(|([x, z], _)| lattice.has_ground((*x).into(), (*z).into()));
                ground.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(stop.place, |(place, _)| place)
            }
            _ => stop.place,
        };
        Stop { place, ..stop.clone() }
    }

    /// Whether there is ground at a place, and no lake or sea over it.
    pub fn is_dry(&self, place @ [x, z]: [f32; 2]) -> bool {
        let lattice = self.lattice();
        let heights = self.heights(lattice.covering(around(place, self.cell()), self.finest()));
        let height = heights.sample(lattice, x.into(), z.into());
        let water = self.ground.watershed.as_ref().and_then(|watershed| watershed.still_water_over(x, z, height));
        lattice.has_ground(x.into(), z.into()) && water.is_none()
    }

    /// Bakes the ground within `reach` of a line.
    pub fn strip(&self, line: &[[f32; 2]], reach: f32) -> Strip<'a> {
        let level = self.finest();
        let mut strip = Strip { ground: self.ground, level, blocks: FxHashMap::default() };
        let corners = [[-reach, -reach], [reach, -reach], [-reach, reach], [reach, reach]];
        let mut keys: Vec<_> =
            line.iter().flat_map(|[x, z]| corners.map(|[east, south]| strip.block_at(x + east, z + south))).collect();
        keys.dedup();
        keys.sort_unstable();
        keys.dedup();
        let bake = |key: [i32; 2]| {
            let first = key.map(|block| block * BLOCK);
            (key, self.heights(Window::between(first, first.map(|line| line + BLOCK + 1), level)))
        };
        strip.blocks = keys.into_par_iter().filter(|_| !self.monitor.is_cancelled()).map(bake).collect();
        strip
    }
}

/// The ground along a line, in square blocks.
pub(super) struct Strip<'a> {
    ground: &'a NaturalGround,
    level: u32,
    blocks: FxHashMap<[i32; 2], Field>,
}

impl Strip<'_> {
    fn block_at(&self, x: f32, z: f32) -> [i32; 2] {
        [(0, x), (1, z)].map(|(axis, at)| self.ground.lattice().index(axis, at.into(), self.level) as i32 / BLOCK)
    }

    /// Away from the line, this is the survey's height.
    pub fn height_at(&self, x: f32, z: f32) -> f32 {
        let field = self.blocks.get(&self.block_at(x, z)).unwrap_or(self.ground.survey());
        field.sample(self.ground.lattice(), x.into(), z.into())
    }
}
