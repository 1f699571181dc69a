//! Follows every lake and river over the edited ground, and pours out those that it no longer holds.

mod survey;

use super::detour::detour;
use super::line::{Line, Node, SPRING, Stretch};
use super::pond::Pond;
use super::pour::{Outlet, Poured};
use super::profile::{Channel, Gauge, LOW_BANK, NOTICED, Profiles, grid_for, nearest};
use super::squares::Squares;
use super::{Burial, FILM};
use crate::foundation::math::larger;
use crate::terrain::features::Mouth;
use crate::terrain::grid::curve::{self, distance};
use crate::terrain::grid::raster::place;
use crate::terrain::grid::shore::Basin;
use crate::terrain::hydrology::Watershed;
use crate::terrain::soundings::Soundings;
use crate::terrain::{Lattice, Rect};
use crate::world::Point;

/// Stations that share one entry in the index.
const GROUP: usize = 16;
/// The fewest stations under a pond that end one river and start another.
const LEAST_DROWNED: usize = 5;
/// Stations before and after a burial that its detour takes the place of, so that it bends gently.
const RUN_UP: usize = 3;
/// The half width in metres of the stream that leaves a lake by a breach.
const BREACH: f32 = 1.5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Feature {
    /// The group of a river's gauges that starts at one.
    Gauges(usize, usize),
    /// The same for one of the new ways.
    Way(usize, usize),
    Pond(usize),
}

/// Where water is poured from.
#[derive(Clone, Copy)]
struct Source {
    place: [f32; 2],
    half_width: f32,
    ceiling: f32,
    /// Other water takes it only at this level or below. Any higher may be where it has come from.
    outlets_below: f32,
    /// The river that it leaves, and the first gauge at which it may come back.
    river: Option<(usize, usize)>,
    lake: Option<usize>,
}

pub(super) struct Network<'a> {
    watershed: &'a Watershed,
    soundings: &'a Soundings<'a>,
    lattice: &'a Lattice,
    has_detours: bool,
    profiles: Profiles,
    /// The new ways so far, each with the number of its river.
    ways: Vec<(usize, Vec<[f32; 4]>)>,
    index: Squares<Feature>,
    /// One that a later pond has covered is absent.
    pub ponds: Vec<Option<Pond>>,
    pub drained: Vec<usize>,
    pub burials: Vec<Burial>,
}

fn bounds(stations: impl Iterator<Item = [f32; 4]>) -> Rect {
    let around = |[x, z, _, half]: [f32; 4]| Rect::around(&[Point([x.into(), z.into()])], half.into());
    stations.map(around).fold(Rect::NOWHERE, Rect::union)
}

/// The stations of a line from `first` on that share an entry in the index, and the one after.
fn group<T>(line: &[T], first: usize) -> &[T] {
    &line[first..line.len().min(first + GROUP + 1)]
}

impl<'a> Network<'a> {
    pub fn new(watershed: &'a Watershed, soundings: &'a Soundings, profiles: Profiles, has_detours: bool) -> Self {
        let lattice = &*watershed.lattice;
        let mut index = Squares::new(lattice.bounds());
        for (river, gauges) in profiles.rivers.iter().enumerate() {
            for first in (0..gauges.len()).step_by(GROUP) {
                index.insert(Feature::Gauges(river, first), bounds(group(gauges, first).iter().map(|it| it.station)));
            }
        }
        let (ways, ponds, drained, burials) = Default::default();
        Self { watershed, soundings, lattice, has_detours, profiles, ways, index, ponds, drained, burials }
    }

    /// Puts water in what later edits have left of a lake that was dug.
    pub fn fill(&mut self, Basin { level, window, is_within }: &Basin) {
        let ground = |at: [i32; 2]| {
            let place = [0, 1].map(|axis| self.lattice.line(axis, i64::from(at[axis]) << window.level) as f32);
            self.soundings.at(window.level, place)[1]
        };
        let sample = |i: usize| [window.x + (i % window.width) as i32, window.z + (i / window.width) as i32];
        let mut flooded: Vec<_> =
            (0..window.len()).filter(|&i| is_within[i]).map(sample).filter(|&at| ground(at) < *level).collect();
        let Some(deepest) = (0..flooded.len()).min_by(|&a, &b| ground(flooded[a]).total_cmp(&ground(flooded[b])))
        else {
            return;
        };
        flooded.swap(0, deepest);
        self.keep_pond(Pond::new(self.lattice, window.level, *level, &flooded, |at| Some(ground(at))));
    }

    /// All the rivers that there now are, in the order of their numbers.
    pub fn settle(&mut self) -> Vec<Line> {
        let (count, monitor) = (self.watershed.rivers.len(), self.soundings.monitor);
        let lakes = (0..self.watershed.outlines.len()).take_while(|_| !monitor.is_cancelled());
        let breaches: Vec<_> = lakes.filter_map(|lake| self.settle_lake(lake, count + lake)).collect();
        let rivers = (0..count).take_while(|_| !monitor.is_cancelled());
        let rivers: Vec<_> = rivers.flat_map(|river| self.follow(river)).collect();
        rivers.into_iter().chain(breaches).flat_map(|line| self.part_at_ponds(line)).collect()
    }

    /// Lets a lake spread into what has been dug beside it, or run out by it, as the river with a `number`.
    fn settle_lake(&mut self, lake: usize, number: usize) -> Option<Line> {
        let Watershed { lakes, lake_bounds, .. } = self.watershed;
        let ((level, cells), skeleton) = (&lakes.basins[lake], lakes.level.window);
        if !self.soundings.is_edited(lake_bounds[lake]) {
            return None;
        }
        let in_metres = |&cell: &usize| {
            let at = place(skeleton, cell);
            [0, 1].map(|axis| self.lattice.line(axis, (at[axis] as i64) << skeleton.level) as f32)
        };
        let bed = |place: &[f32; 2]| self.soundings.at(skeleton.level, *place)[1];
        let place =
            cells.iter().map(in_metres).min_by(|a, b| bed(a).total_cmp(&bed(b))).filter(|place| bed(place) < *level)?;
        // The first grid on which the lake has a quarter of the samples that may get wet.
        let grid = (skeleton.level + (cells.len() << 10).ilog(4)).saturating_sub(11);
        let source = Source {
            place,
            half_width: BREACH,
            ceiling: *level,
            outlets_below: level - NOTICED,
            river: None,
            lake: Some(lake),
        };
        let mut poured = self.pour(source, grid);
        if !poured.has_escaped {
            return None;
        }
        let remnant = poured.ponds.first_mut().filter(|pond| pond.covers(self.lattice, place));
        let has_fallen = remnant.is_none_or(|pond| {
            pond.lake = Some(lake);
            pond.level < level - NOTICED
        });
        self.drained.extend(has_fallen.then_some(lake));
        let (nodes, outlet) = self.lay(number, None, BREACH, poured);
        outlet.map(|outlet| Line { river: number, nodes, mouth: outlet.mouth() })
    }

    /// The parts of a natural river, and the ways that its water has found between them.
    fn follow(&mut self, river: usize) -> Vec<Line> {
        let (count, natural_mouth) = (self.profiles.rivers[river].len(), self.watershed.rivers[river].mouth);
        let (mut lines, mut nodes, mut index) = (Vec::new(), Vec::<Node>::new(), 0);
        let mut end = |nodes: &mut Vec<Node>, mouth| lines.push(Line { river, nodes: std::mem::take(nodes), mouth });
        while index < count && !self.soundings.monitor.is_cancelled() {
            let gauge = self.profiles.rivers[river][index];
            let [x, z, surface, half_width] = gauge.station;
            let is_dry_lake = || self.watershed.lake_at(x, z).is_some_and(|lake| self.drained.contains(&lake));
            let leaving = Source {
                place: gauge.lowest,
                half_width,
                ceiling: if self.has_detours { f32::MAX } else { gauge.ceiling + NOTICED },
                outlets_below: surface + NOTICED,
                river: Some((river, index + 1)),
                lake: None,
            };
            let source = match (gauge.channel, nodes.last().map(|node| node.station)) {
                (Channel::Leaking, _) if !self.is_held_by_pond(&gauge) => Some(leaving),
                (Channel::InLake, Some(_)) if is_dry_lake() => Some(leaving),
                (Channel::InLake, None) if is_dry_lake() => None,
                (Channel::Buried, Some([x, z, surface, _])) if self.has_detours => {
                    if let Some(next) = self.lead_round(river, index, &mut nodes) {
                        index = next;
                        continue;
                    }
                    Some(Source { place: [x, z], outlets_below: surface - NOTICED, ..leaving })
                }
                (Channel::Buried, _) => {
                    self.note_burial(river, index);
                    None
                }
                _ => {
                    let stretch = if gauge.is_disturbed { Stretch::Disturbed } else { Stretch::Natural };
                    nodes.push(Node { station: gauge.station, stretch, gauge: Some(index) });
                    index += 1;
                    continue;
                }
            };
            let Some(source) = source else {
                end(&mut nodes, Mouth::Ground);
                index += 1;
                continue;
            };
            let outlet = self.pour_on(river, source, &mut nodes);
            let gauges = &mut self.profiles.rivers[river];
            let open = (index + 1..count)
                .find(|&next| gauges[next..].iter().take(SPRING).all(|it| it.channel == Channel::Open))
                .unwrap_or(count);
            // Unless the water soon comes back, the rest of the channel is a river of its own.
            let next = match outlet {
                Some(Outlet::River(own, Some(next)))
                    if own as usize == river && next as usize <= open + SPRING.max(2 * (open - index)) =>
                {
                    next as usize + 1
                }
                _ => {
                    end(&mut nodes, outlet.map_or(Mouth::Ground, Outlet::mouth));
                    open
                }
            };
            if outlet.is_none()
                && let Some(buried) = (index..next).find(|&it| gauges[it].channel == Channel::Buried)
            {
                self.note_burial(river, buried);
            }
            self.profiles.rivers[river][index..next].iter_mut().for_each(|gauge| gauge.channel = Channel::Abandoned);
            index = next;
        }
        let mouth = self.reach_mouth(river, natural_mouth, &mut nodes);
        end(&mut nodes, mouth);
        lines.retain(|line| line.nodes.len() > 1);
        lines.iter_mut().for_each(Line::taper);
        lines
    }

    /// Adds a detour round the burial that starts at a gauge to a river's `nodes`, and gives the gauge after it.
    fn lead_round(&mut self, river: usize, first: usize, nodes: &mut Vec<Node>) -> Option<usize> {
        let gauges = &mut self.profiles.rivers[river];
        let is_clear = |gauges: &[Gauge]| gauges.iter().all(|gauge| gauge.channel == Channel::Open);
        let next = first + gauges[first..].windows(RUN_UP).position(is_clear)? + RUN_UP - 1;
        let kept = nodes.len().saturating_sub(RUN_UP) + 1;
        let (from, to) = (nodes[kept - 1], gauges[next].station);
        let mut grid = grid_for(self.lattice, to[3], self.profiles.finest);
        while self.lattice.spacing(grid) < f64::from(distance(from.station, to)) / 64.0 {
            grid += 1;
        }
        let way = detour(self.soundings, grid, from.station, to)?;
        gauges[from.gauge.map_or(first, |last| last + 1)..next]
            .iter_mut()
            .for_each(|it| it.channel = Channel::Abandoned);
        let mut line = self.smoothed(Some(from.station), way, to[3], grid);
        line.pop();
        nodes.truncate(kept);
        nodes.extend(self.keep_way(river, line));
        Some(next)
    }

    /// Takes a tributary on, if the river that it ran into has gone from there.
    fn reach_mouth(&mut self, river: usize, mouth: Mouth, nodes: &mut Vec<Node>) -> Mouth {
        let (Mouth::River(main), Some(&Node { station: station @ [x, z, surface, half_width], .. })) =
            (mouth, nodes.last())
        else {
            return mouth;
        };
        let (main, is_gone) =
            (&self.profiles.rivers[main], |it: &Gauge| matches!(it.channel, Channel::Abandoned | Channel::Buried));
        if !main.iter().any(is_gone) || !nearest(main, station).is_some_and(is_gone) {
            return mouth;
        }
        let ceiling = if self.has_detours { f32::MAX } else { surface + LOW_BANK };
        let river_end = Some((river, usize::MAX));
        let source = Source {
            place: [x, z],
            half_width,
            ceiling,
            outlets_below: surface + NOTICED,
            river: river_end,
            lake: None,
        };
        self.pour_on(river, source, nodes).map_or(Mouth::Ground, Outlet::mouth)
    }

    /// Adds to a river's `nodes` the way that its water takes from a source.
    fn pour_on(&mut self, river: usize, source: Source, nodes: &mut Vec<Node>) -> Option<Outlet> {
        let poured = self.pour(source, grid_for(self.lattice, source.half_width, self.profiles.finest));
        let (way, outlet) = self.lay(river, nodes.last().map(|node| node.station), source.half_width, poured);
        nodes.extend(way);
        outlet
    }

    /// Counts a buried stretch once, from its first gauge.
    fn note_burial(&mut self, river: usize, first: usize) {
        let gauges = &self.profiles.rivers[river];
        if first == 0 || gauges[first - 1].channel != Channel::Buried {
            let length = gauges[first..].iter().take_while(|gauge| gauge.channel == Channel::Buried).count();
            let stretch = &gauges[first.saturating_sub(1)..first + length];
            let metres = stretch.windows(2).map(|pair| distance(pair[0].station, pair[1].station)).sum();
            let [x, z, ..] = stretch[stretch.len() / 2].station;
            self.burials.push(Burial { place: [x, z], metres });
        }
    }

    fn ponds_touching(&self, rect: Rect) -> impl Iterator<Item = (usize, &Pond)> {
        let pond =
            |feature| if let Feature::Pond(pond) = feature { Some((pond, self.ponds[pond].as_ref()?)) } else { None };
        self.index.touching(rect).into_iter().filter_map(pond)
    }

    /// Whether what a gauge leaks into is full already.
    fn is_held_by_pond(&self, gauge: &Gauge) -> bool {
        let mut near = self.ponds_touching(bounds([gauge.station].into_iter()));
        near.any(|(_, pond)| pond.level > gauge.station[2] - LOW_BANK && pond.covers(self.lattice, gauge.lowest))
    }

    /// A pond takes the place of those that it covers.
    fn keep_pond(&mut self, mut pond: Pond) {
        let is_covered = |level: f32, sink: [f32; 2]| level <= pond.level && pond.covers(self.lattice, sink);
        let covered: Vec<_> = self
            .ponds_touching(pond.bounds)
            .filter(|(_, old)| is_covered(old.level, old.sink))
            .map(|it| it.0)
            .collect();
        let lake = covered
            .into_iter()
            .filter_map(|old| self.ponds[old].take()?.lake)
            .fold(pond.lake, |own, old| own.or(Some(old)));
        pond.lake = lake.or(self.watershed.lake_at(pond.sink[0], pond.sink[1]).filter(|&lake| {
            self.watershed.outlines[lake].level < pond.level
                && self.ponds.iter().flatten().all(|other| other.lake != Some(lake))
        }));
        self.index.insert(Feature::Pond(self.ponds.len()), pond.bounds);
        self.ponds.push(Some(pond));
    }

    /// Keeps the ponds of a pouring, and makes its way into the nodes that follow the station `after`.
    fn lay(
        &mut self,
        river: usize,
        after: Option<[f32; 4]>,
        half_width: f32,
        poured: Poured,
    ) -> (Vec<Node>, Option<Outlet>) {
        let Poured { mut way, grid, ponds, outlet, .. } = poured;
        if let Some(Outlet::River(other, Some(gauge))) = outlet {
            let [x, z, surface, _] = self.profiles.rivers[other as usize][gauge as usize].station;
            way.push([x, z, surface]);
        }
        ponds.into_iter().for_each(|pond| self.keep_pond(pond));
        let mut line = self.smoothed(after, way, half_width, grid);
        for station @ &mut [x, z, ..] in &mut line {
            let is_drowned = self
                .ponds_touching(bounds([*station].into_iter()))
                .any(|(_, pond)| pond.drowns(self.lattice, *station));
            if !is_drowned {
                station[2] = larger(station[2], self.soundings.at(grid, [x, z])[1] + FILM);
            }
        }
        (self.keep_way(river, line), outlet)
    }

    /// The stations of a way across a grid, which follow the station `after`.
    fn smoothed(&self, after: Option<[f32; 4]>, way: Vec<[f32; 3]>, half_width: f32, grid: u32) -> Vec<[f32; 4]> {
        let cell = self.lattice.spacing(grid) as f32;
        let mut line: Vec<_> =
            after.into_iter().chain(way.into_iter().map(|[x, z, level]| [x, z, level, half_width])).collect();
        curve::smooth(&mut line, 3);
        let mut line =
            curve::respace(&line, larger(1.2 * half_width, 2.0 * self.lattice.spacing(0) as f32).max(cell / 2.0));
        curve::smooth(&mut line, 2);
        line.drain(..usize::from(after.is_some()));
        line
    }

    /// Lets later water find a new way, and gives its nodes.
    fn keep_way(&mut self, river: usize, line: Vec<[f32; 4]>) -> Vec<Node> {
        for first in (0..line.len()).step_by(GROUP) {
            self.index.insert(Feature::Way(self.ways.len(), first), bounds(group(&line, first).iter().copied()));
        }
        let nodes = line.iter().map(|&station| Node { station, stretch: Stretch::New, gauge: None }).collect();
        self.ways.push((river, line));
        nodes
    }

    /// A pond ends one river and starts another, as a lake does. Each reaches a little way into it.
    fn part_at_ponds(&self, line: Line) -> Vec<Line> {
        let drowned_in = |nodes: &[Node]| {
            let near: Vec<_> = self.ponds_touching(bounds(nodes.iter().map(|node| node.station))).collect();
            let level = |node: &Node| {
                near.iter().find(|(_, pond)| pond.drowns(self.lattice, node.station)).map(|(_, pond)| pond.level)
            };
            nodes.iter().map(level).collect::<Vec<_>>()
        };
        let levels: Vec<_> = line.nodes.chunks(GROUP).flat_map(drowned_in).collect();
        let (mut parts, mut nodes, mut rest) = (Vec::new(), Vec::new(), &line.nodes[..]);
        for run in levels.chunk_by(|a, b| a == b) {
            let (own, is_first) =
                (rest.split_off(..run.len()).unwrap_or_default(), nodes.is_empty() && parts.is_empty());
            let at_level = |node: &Node| Node {
                station: [node.station[0], node.station[1], run[0].unwrap_or(node.station[2]), node.station[3]],
                ..*node
            };
            if run[0].is_none() || run.len() < LEAST_DROWNED {
                nodes.extend(own.iter().map(at_level));
                continue;
            }
            if !is_first {
                nodes.extend(own[..2].iter().map(at_level));
                parts.push(Line { river: line.river, nodes: std::mem::take(&mut nodes), mouth: Mouth::Ground });
            }
            nodes.extend(own[own.len() - 2..].iter().filter(|_| !rest.is_empty()).map(at_level));
        }
        parts.extend((nodes.len() > 1).then_some(Line { nodes, ..line }));
        parts.iter_mut().for_each(Line::never_rise);
        parts
    }
}
