//! Lays a trail, which has to fit ground that the map of the whole world is too coarse to show.
//!
//! A leg's general way is a `corridor` on that map. It is cut into stretches, and each is routed on a `close_up` of
//! the ground a few paces to the cell, which is where switchbacks come from. The `tread` is then fitted to the
//! ground two levels finer. Trails that set out from one place share their tread until their ways part.

mod close_up;
mod corridor;
pub(super) mod ridden;
#[cfg(test)]
mod tests;
mod tread;

use anyhow::Result;
use rayon::prelude::*;

use self::close_up::CloseUp;
use self::corridor::Source;
use super::attempts::{self, Attempt, Outcome, Run};
use super::earthworks::{self, Earthworks};
use super::laid::Laid;
use super::map::Map;
use super::route::{self, Manner};
use super::stops::{Finder, Obstacle, Stop};
use crate::foundation::math::{larger, smaller};
use crate::terrain::features::RoadLine;
use crate::terrain::grid::curve::{self, distance};
use crate::terrain::grid::lattice::Rect;
use crate::terrain::natural::NaturalGround;
use crate::world::{Point, Road, RoadKind, Standard};

/// The grade that a trail settles into on a long climb, unless that is over half of its `maxGrade`.
const EASY_GRADE: f32 = 0.29;
const MANNER: Manner = Manner { longest_step: 4, excess_cost: 40.0, haste: 2.6, turn_cost: 9.0 };
/// The usual length of a stretch, and how far its route may stray from the corridor, in cells of the close-up.
const STRETCH_CELLS: usize = 100;
const LEEWAY_CELLS: f32 = 14.0;
/// What a metre of a trail that is already there costs, where a metre of new trail on the level costs 1.
const SHARED_COST: f32 = 0.9;
/// How many points to each side of a joint are searched for a short cut across it.
const JOINT_POINTS: usize = 250;

pub(super) struct Pathfinder<'a> {
    ground: &'a NaturalGround,
    roadbeds: &'a Earthworks,
    /// The roads, and each leg of the trails so far.
    lines: Laid,
}

/// The part of an earlier trail that a leg follows: its number among the lines, and the points joined and left.
#[derive(Clone, Copy)]
struct Shared {
    line: usize,
    joined: usize,
    left: usize,
}

fn flat([x, _, z]: [f32; 3]) -> [f32; 2] {
    [x, z]
}

impl<'a> Pathfinder<'a> {
    pub fn new(ground: &'a NaturalGround, roadbeds: &'a Earthworks, roads: Laid) -> Self {
        Self { ground, roadbeds, lines: roads }
    }

    pub fn lay(&mut self, road: &Road, finder: &Finder, map: &mut Map) -> Result<Outcome> {
        let earlier = self.lines.lines().len();
        attempts::lay(road, finder, map, |map, standard, stops| {
            self.lines.truncate(earlier);
            self.build(map, standard, stops)
        })
    }

    fn build(&mut self, map: &Map, standard: &Standard, stops: &[Stop]) -> Result<Attempt> {
        let (mut attempt, mut is_broken) = (Attempt::default(), true);
        for (number, ends) in stops.windows(2).enumerate() {
            let leg = self.leg(map, standard, [&ends[0], &ends[1]]);
            map.monitor.check()?;
            let was_broken = std::mem::replace(&mut is_broken, leg.is_err());
            match leg {
                Err(obstacle) => attempt.failures.push((number, obstacle)),
                Ok(leg) => {
                    let points = leg.points.iter().map(|&[x, z, y]| [x, y, z]).collect();
                    let width = standard.width as f32;
                    self.lines.push(RoadLine { name: String::new(), kind: RoadKind::Trail, width, points });
                    match attempt.runs.last_mut().filter(|_| !was_broken) {
                        Some(run) => run.append(leg),
                        None => attempt.runs.push(leg),
                    }
                }
            }
        }
        Ok(attempt)
    }

    fn leg(&self, map: &Map, standard: &Standard, ends: [&Stop; 2]) -> Result<Run, Obstacle> {
        let bench = earthworks::bench(map.lattice, RoadKind::Trail, standard.width);
        let close_up = CloseUp::new(self.ground, self.roadbeds, map.monitor, bench);
        let settled = ends.map(|end| close_up.settle(end));
        Stop::check(settled.each_ref(), map.lattice, |place| close_up.is_dry(place))?;
        let [from, to] = settled.map(|end| end.place);

        let grade = smaller(EASY_GRADE, standard.max_grade as f32 / 2.0);
        let sources = self.sources(from, close_up.cell());
        let (corridor, mut shared) = corridor::find(map, &sources, to, grade).ok_or(Obstacle::Water)?;
        let mut line = wind(&close_up, map, &corridor, grade, standard.width as f32).ok_or(Obstacle::Water)?;

        let mut run = Run::default();
        if let Some(shared) = &mut shared {
            // The new line may come back to the old before it leaves for good.
            let old = &self.lines.lines()[shared.line].points;
            let first = shared.left.saturating_sub(JOINT_POINTS);
            let near: Vec<_> = old[first..].iter().take(2 * JOINT_POINTS).copied().map(flat).collect();
            let (left, fork) = last_touch(&near, &line, 3.0 * bench).unwrap_or((shared.left - first, 0));
            shared.left = first + left;
            line.splice(..=fork.min(line.len() - 2), [near[left]]);
            let followed = &old[shared.joined.min(shared.left)..=shared.joined.max(shared.left)];
            run.points = followed.iter().map(|&[x, y, z]| [x, z, y]).collect();
            if shared.left < shared.joined {
                run.points.reverse();
            }
        }
        run.append(tread::fit(&close_up, standard, &self.lines, &line)?);
        Ok(run)
    }

    /// Where a leg's new tread may begin: at its start, or anywhere along a trail that passes there.
    fn sources(&self, start: [f32; 2], cell: f32) -> Vec<Source<Option<Shared>>> {
        let mut sources = Vec::new();
        for (line, RoadLine { points, .. }) in
            self.lines.lines().iter().enumerate().filter(|(_, line)| line.kind == RoadKind::Trail)
        {
            let away = |index: &usize| distance(flat(points[*index]), start);
            let near = (0..points.len()).filter(|index| away(index) < cell / 2.0);
            let Some(joined) = near.min_by(|a, b| away(a).total_cmp(&away(b))) else { continue };
            let along = curve::distances_along(&points.iter().copied().map(flat).collect::<Vec<_>>());
            sources.extend((0..points.len()).map(|left| Source {
                place: flat(points[left]),
                cost: SHARED_COST * (along[left] - along[joined]).abs(),
                tag: Some(Shared { line, joined, left }),
            }));
        }
        if sources.is_empty() { vec![Source { place: start, cost: 0.0, tag: None }] } else { sources }
    }
}

/// The way along a corridor, as evenly spaced points. `None` if missing tiles cut it off.
fn wind(close_up: &CloseUp, map: &Map, corridor: &[[f32; 2]], grade: f32, width: f32) -> Option<Vec<[f32; 2]>> {
    let (cell, mut gates) = (close_up.cell(), vec![0]);
    let corridor = curve::respace(corridor, cell);
    let last = corridor.len() - 1;
    // Stretches meet on the easiest ground, where the way that each arrives matters least.
    while let Some(&gate) = gates.last().filter(|&&gate| gate + 3 * STRETCH_CELLS / 2 < last) {
        let toll = |index: &usize| map.tolls[map.cell_at(corridor[*index])];
        gates.extend(
            (gate + 3 * STRETCH_CELLS / 4..gate + 5 * STRETCH_CELLS / 4).min_by(|a, b| toll(a).total_cmp(&toll(b))),
        );
    }
    gates.push(last);
    let place = |&gate: &usize| if gate % last == 0 { corridor[gate] } else { close_up.easiest_near(corridor[gate]) };
    let places: Vec<_> = gates.par_iter().map(place).collect();

    let leeway = larger(LEEWAY_CELLS * cell, smaller(1.5 * map.cell, 3.0 * LEEWAY_CELLS * cell));
    let stretch = |(gates, places): (&[usize], &[[f32; 2]])| {
        let points: Vec<_> = corridor[gates[0]..=gates[1]].iter().map(|point| Point(point.map(f64::from))).collect();
        let map = close_up.map(Rect::around(&points, leeway.into()));
        let corners = route::route(&map, [places[0], places[1]], grade, width, &MANNER)?;
        Some(curve::respace(&corners, close_up.step()))
    };
    let stretches: Option<Vec<_>> = gates.par_windows(2).zip(places.par_windows(2)).map(stretch).collect();
    stretches?.into_iter().reduce(|mut line, next| {
        let first = line.len().saturating_sub(JOINT_POINTS);
        let (left, joined) = last_touch(&line[first..], &next, close_up.step()).unwrap_or((line.len() - 1 - first, 0));
        line.truncate((first + left).max(1));
        line.extend(&next[joined..]);
        line
    })
}

/// The last point near the start of `new` that is within `reach` of `old`, as its index in each: `(old, new)`.
fn last_touch(old: &[[f32; 2]], new: &[[f32; 2]], reach: f32) -> Option<(usize, usize)> {
    new.iter().take(JOINT_POINTS).enumerate().rev().find_map(|(index, &point)| {
        let (apart, nearest) =
            old.iter().map(|&other| distance(other, point)).zip(0..).min_by(|a, b| a.0.total_cmp(&b.0))?;
        (apart < reach).then_some((nearest, index))
    })
}
