//! Where a road's waypoints are: given, at a marker, or looked for on the map.

use rayon::prelude::*;

use super::map::Map;
use crate::foundation::math::{heading, larger, smaller, smoothstep};
use crate::terrain::features::Lake;
use crate::terrain::grid::curve::{self, between, distance};
use crate::terrain::grid::lattice::Lattice;
use crate::terrain::natural::NaturalGround;
use crate::world::{Document, Road, RoadKind, Search, Spot, Waypoint};

/// Why a leg cannot be built.
pub(super) enum Obstacle {
    /// One of its ends, 0 or 1, is in a place that no road can reach, which is described.
    End(usize, &'static str),
    Water,
    /// It needs a cutting or bank of this many metres.
    Steep(f32),
}

/// How far a trailhead should be from the summit, as a multiple of the world's relief.
const TRAILHEAD_DISTANCE: f32 = 2.0;
/// How many of the best places for a trailhead are tried for a view of the summit.
const VIEWS_TRIED: usize = 2000;
/// Metres of level ground, where meadows lie, that a trailhead should have between it and the summit.
const FOREGROUND: f32 = 250.0;

/// A waypoint on the ground.
#[derive(Clone)]
pub(super) struct Stop {
    pub place: [f32; 2],
    pub search: Option<Search>,
    /// False if there is no such place as it looks for.
    pub is_found: bool,
    /// The places that it has moved on from.
    pub rejected: Vec<[f32; 2]>,
}

impl Stop {
    /// The kind of place that it looked for and found.
    pub fn found(&self) -> Option<Spot> {
        self.search.as_ref().map(|search| search.find).filter(|_| self.is_found)
    }

    /// Fails if either end of a leg is somewhere that no road can reach.
    pub fn check(ends: [&Self; 2], lattice: &Lattice, is_dry: impl Fn([f32; 2]) -> bool) -> Result<(), Obstacle> {
        for (end, stop) in ends.into_iter().enumerate() {
            let fault = match stop.search.as_ref().map(|search| search.find) {
                Some(Spot::Lake) if !stop.is_found => "at a lake, and none is `within` reach",
                _ if !lattice.bounds().grow(0.01).contains(stop.place[0].into(), stop.place[1].into()) => {
                    "outside the world"
                }
                _ if !is_dry(stop.place) => "in water or on a missing tile",
                _ => continue,
            };
            return Err(Obstacle::End(end, fault));
        }
        Ok(())
    }
}

pub(super) struct Finder<'a> {
    document: &'a Document,
    pub ground: &'a NaturalGround,
    /// The one place that every search for the spawn point gives.
    pub trailhead: Option<[f32; 2]>,
}

/// The ground that one search looks over.
struct Scout<'a> {
    map: &'a Map<'a>,
    near: [f32; 2],
    within: f32,
    rejected: &'a [[f32; 2]],
    /// Which cells a road could get to. Absent: any that is open.
    reachable: Option<&'a [bool]>,
}

impl<'a> Finder<'a> {
    pub fn new(document: &'a Document, ground: &'a NaturalGround, map: &Map) -> Self {
        let given = document.view.spawn.map(|spawn| spawn.0.map(|v| v as f32));
        let trailhead = document.spawn_search().map(|search| {
            let scout = Scout::new(map, search, &[]);
            given.or_else(|| scout.trailhead()).unwrap_or(scout.near)
        });
        Self { document, ground, trailhead }
    }

    pub fn stops(&self, map: &Map, road: &Road) -> Vec<Stop> {
        let stop = |waypoint: &Waypoint| {
            let search = if let Waypoint::Search(search) = waypoint { Some(search.clone()) } else { None };
            Stop { place: self.given(waypoint), search, is_found: true, rejected: Vec::new() }
        };
        let mut stops: Vec<Stop> = road.waypoints.iter().map(stop).collect();
        for index in 0..stops.len() {
            if stops[index].search.is_some() {
                let found = self.find(map, road, &stops, index, None);
                (stops[index].place, stops[index].is_found) = (found.unwrap_or(stops[index].place), found.is_some());
            }
        }
        stops
    }

    /// Moves a stop to the next best place of its kind, or a lake's to a valley, that can be reached from
    /// the stop `other`. False if there is none.
    pub fn move_on(&self, map: &Map, road: &Road, stops: &mut [Stop], [index, other]: [usize; 2]) -> bool {
        let (place, reachable) = (stops[index].place, map.reachable_from(stops[other].place));
        stops[index].rejected.push(place);
        let mut found = self.find(map, road, stops, index, Some(&reachable));
        if let Some(search) = stops[index].search.as_mut().filter(|search| found.is_none() && search.find == Spot::Lake)
        {
            (search.within, search.find) = (Some(search.reach()), Spot::Valley);
            found = self.find(map, road, stops, index, Some(&reachable));
        }
        found.inspect(|&place| (stops[index].place, stops[index].is_found) = (place, true)).is_some()
    }

    /// Where a waypoint is, or where its search begins.
    fn given(&self, waypoint: &Waypoint) -> [f32; 2] {
        let marker = |name: &String| self.document.markers.iter().find(|marker| marker.name == *name);
        let point = match waypoint {
            Waypoint::At(point) => *point,
            Waypoint::Search(search) => search.near,
            Waypoint::Marker(name) => {
                marker(name).map(|marker| self.ground.lattice().marker_position(marker)).unwrap_or_default()
            }
        };
        point.0.map(|v| v as f32)
    }

    fn find(
        &self,
        map: &Map,
        road: &Road,
        stops: &[Stop],
        index: usize,
        reachable: Option<&[bool]>,
    ) -> Option<[f32; 2]> {
        let search = stops[index].search.as_ref()?;
        let scout = Scout { reachable, ..Scout::new(map, search, &stops[index].rejected) };
        let from = stops[if index == 0 { 1 } else { index - 1 }].place;
        match (search.find, road.kind) {
            (Spot::Valley, _) => scout.valley(),
            (Spot::Pass, RoadKind::Road) => {
                let given: Vec<_> = road.waypoints.iter().map(|waypoint| self.given(waypoint)).collect();
                scout.low_pass(curve::tangent(&given, index))
            }
            (Spot::Pass, RoadKind::Trail) => scout.high_pass(from).or_else(|| scout.low_pass([1.0, 0.0])),
            (Spot::Summit, _) => scout.summit(),
            (Spot::Lake, kind) => {
                let shore = scout.shore(&self.ground.watershed.as_ref()?.outlines, from)?;
                if kind == RoadKind::Trail { Some(shore) } else { map.open_near(shore).map(|cell| map.place(cell)) }
            }
            (Spot::Spawn, _) => self.trailhead,
        }
    }
}

impl<'a> Scout<'a> {
    fn new(map: &'a Map, search: &Search, rejected: &'a [[f32; 2]]) -> Self {
        Self { map, near: search.near.0.map(|v| v as f32), within: search.reach() as f32, rejected, reachable: None }
    }

    /// Whether a place is well clear of those that have been tried.
    fn is_new(&self, place: [f32; 2]) -> bool {
        let clear = smaller(self.within / 3.0, self.map.lattice.extent() as f32 / 12.0);
        self.rejected.iter().all(|&old| distance(old, place) > clear)
    }

    fn is_open(&self, cell: usize) -> bool {
        self.reachable.map_or_else(|| self.map.is_open(cell), |reachable| reachable[cell])
    }

    fn cells(&self) -> impl Iterator<Item = usize> {
        let is_new = |cell: usize| self.rejected.is_empty() || self.is_new(self.map.place(cell));
        self.map.cells_within(self.near, self.within).filter(move |&cell| self.is_open(cell) && is_new(cell))
    }

    fn best(&self, cells: impl Iterator<Item = usize>, merit: impl Fn(usize) -> f32 + Sync) -> Option<[f32; 2]> {
        let merits = cells.collect::<Vec<_>>().into_par_iter().map(|cell| (merit(cell), cell));
        merits.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, cell)| self.map.place(cell))
    }

    /// From 0 in the middle of the search to 1 at its rim.
    fn away(&self, cell: usize) -> f32 {
        distance(self.map.place(cell), self.near) / larger(self.within, 1e-3)
    }

    fn toll(&self, cell: usize) -> f32 {
        smaller(self.map.tolls[cell], 5.0)
    }

    fn valley(&self) -> Option<[f32; 2]> {
        self.best(self.cells(), |cell| {
            -3.0 * self.map.altitude(cell) - 2.0 * self.toll(cell) - 0.3 * self.away(cell) * self.away(cell)
        })
    }

    /// A saddle that wheels can cross, going in the unit direction `travel`.
    fn low_pass(&self, travel: [f32; 2]) -> Option<[f32; 2]> {
        let ways = ways();
        self.best(self.cells(), |cell| {
            let fit =
                |&way: &[f32; 2]| self.saddle(cell, way) * (0.3 + (way[0] * travel[0] + way[1] * travel[1]).abs());
            let (saddle, altitude) = (ways.iter().map(fit).fold(-1.0, larger), self.map.altitude(cell));
            saddle * smoothstep(0.02, 0.3, altitude) * smoothstep(0.55, 0.3, altitude) * (1.0 - 0.4 * self.away(cell))
                - 0.1 * larger(altitude - 0.4, 0.0)
                - 0.01 * self.toll(cell)
        })
    }

    /// A saddle high between two peaks, and not too long a walk from `from`.
    fn high_pass(&self, from: [f32; 2]) -> Option<[f32; 2]> {
        let (map, ways) = (self.map, ways());
        let crests = self.cells().filter(|&cell| map.altitude(cell) > 0.35 && map.slope(cell) < 0.3);
        self.best(crests.filter(|&cell| map.is_inland(cell)), |cell| {
            let saddle = ways.iter().map(|&way| self.saddle(cell, way)).fold(-1.0, larger);
            let walk = distance(map.place(cell), from) / map.lattice.extent() as f32;
            saddle + 0.1 * smaller(map.altitude(cell), 0.7) - 0.25 * walk
        })
    }

    /// The highest ground that has nothing higher beside it. High ground at the world's edge is only a slope.
    fn summit(&self) -> Option<[f32; 2]> {
        // The map's cells can miss the top of a sharp peak by more than its lead over the next.
        let (map, survey) = (self.map, self.map.survey);
        let ([xs, zs], mut best) = (map.lattice.axes(survey.window), (f32::MIN, None));
        for (row, heights) in (0..).zip(survey.values.chunks_exact(survey.window.width)) {
            for (column, &height) in (0..).zip(heights) {
                if height <= best.0 || !(0..9).all(|i| survey.at(column + i % 3 - 1, row + i / 3 - 1) <= height) {
                    continue;
                }
                let place = [xs[column as usize], zs[row as usize]];
                let is_sought = distance(place, self.near) <= self.within && self.is_new(place);
                if is_sought && map.is_inland(map.cell_at(place)) && self.is_open(map.cell_at(place)) {
                    best = (height, Some(place));
                }
            }
        }
        best.1.or_else(|| self.best(self.cells(), |cell| map.heights.values[cell]))
    }

    /// A gentle piece of shore that is near `from`, on a large lake rather than a small one.
    fn shore(&self, lakes: &[Lake], from: [f32; 2]) -> Option<[f32; 2]> {
        let map = self.map;
        let shores = lakes.iter().flat_map(|lake| lake.outline.iter().map(|&point| (point, lake.outline.len())));
        let merit = |(point, points): ([f32; 2], usize)| {
            let walk = distance(point, from) / map.lattice.extent() as f32;
            (0.02 * (points as f32).sqrt().min(12.0) - walk - 0.15 * map.slope(map.cell_at(point)), point)
        };
        let is_sought = |&(point, _): &([f32; 2], usize)| {
            distance(point, self.near) <= self.within
                && self.is_new(point)
                && map.open_near(point).is_some_and(|cell| self.is_open(cell))
        };
        shores.filter(is_sought).map(merit).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, point)| point)
    }

    /// Low, level, dry ground at the foot of the highest summit, with a view of it if that can be had.
    fn trailhead(&self) -> Option<[f32; 2]> {
        let map = self.map;
        let summit = Self { within: f32::MAX, ..*self }.summit()?;
        let wanted = smaller(TRAILHEAD_DISTANCE * map.relief(), 0.4 * map.lattice.extent() as f32);
        let merit = |cell: usize| {
            let off = distance(map.place(cell), summit) / wanted - 1.0;
            -2.0 * map.altitude(cell) - 6.0 * self.toll(cell) - off * off
        };
        let reachable = map.reachable_from(summit);
        let mut cells: Vec<(f32, usize)> =
            self.cells().filter(|&cell| reachable[cell]).map(|cell| (-merit(cell), cell)).collect();
        if cells.len() > VIEWS_TRIED {
            cells.select_nth_unstable_by(VIEWS_TRIED, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            cells.truncate(VIEWS_TRIED);
        }
        cells.sort_by_key(|&(_, cell)| cell);
        let view = |cell: usize| {
            let (here, is_seen) = (map.place(cell), self.can_see(cell, map.cell_at(summit)));
            let reach = smaller(FOREGROUND / larger(distance(here, summit), 1.0), 0.2);
            let ahead = (1..=8).map(|step| map.cell_at(between(here, summit, reach * step as f32 / 8.0)));
            let level = ahead.filter(|&cell| map.slope(cell) < 0.08).count() as f32 / 8.0;
            0.4 * level + if is_seen { 0.3 + 0.3 * level } else { 0.0 }
        };
        self.best(cells.into_iter().map(|(_, cell)| cell), |cell| merit(cell) + view(cell))
    }

    fn can_see(&self, from: usize, to: usize) -> bool {
        let map = self.map;
        let [eye, top] = [from, to].map(|cell| {
            let [x, z] = map.place(cell);
            [x, z, map.heights.values[cell] + 0.1 * map.cell]
        });
        let steps = (distance(eye, top) / map.cell) as u32;
        let mut line = (1..steps.saturating_sub(2)).map(|step| between(eye, top, step as f32 / steps as f32));
        line.all(|[x, z, height]| map.heights.sample(map.lattice, x.into(), z.into()) <= height)
    }

    /// How clearly the ground falls both ways along `way` and rises both ways across it, as a slope up to 0.2.
    fn saddle(&self, cell: usize, way: [f32; 2]) -> f32 {
        let map = self.map;
        let (width, here) = (map.window().width, map.heights.values[cell]);
        let reach = larger(width as f32 / 120.0, 2.0);
        let slope = |[east, south]: [f32; 2], cells: f32| {
            let (x, z) = ((cell % width) as f32 + east * cells + 0.5, (cell / width) as f32 + south * cells + 0.5);
            (map.heights.at(x as i32, z as i32) - here) / (cells.abs() * map.cell)
        };
        let falls = [1.0, -1.0, 5.0, -5.0].map(|times| -slope(way, times * reach));
        let rises = [1.0, -1.0, 3.0, -3.0].map(|times| 2.0 * slope([-way[1], way[0]], times * reach));
        // A notch above a cliff is no use to a road.
        let cliff = larger(falls.into_iter().fold(0.0, larger) - 0.5, 0.0);
        falls.into_iter().chain(rises).fold(0.2, smaller) - 0.5 * cliff
    }
}

/// The directions in which a pass may be crossed.
fn ways() -> [[f32; 2]; 8] {
    std::array::from_fn(|step| heading(22.5 * step as f64))
}
