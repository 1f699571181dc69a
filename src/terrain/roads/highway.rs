//! Lays a road for wheels: each leg is routed on the map of the whole world, and runs of legs are aligned as one.

use anyhow::Result;

use super::align::Surveyor;
use super::attempts::{self, Attempt, Outcome};
use super::earthworks;
use super::laid::Laid;
use super::map::Map;
use super::route::{self, Manner};
use super::stops::{Finder, Obstacle, Stop};
use crate::foundation::math::smaller;
use crate::world::{Road, RoadKind};

/// The share of the maximum grade that routes aim for. Rounding the bends uses up some of the rest.
const GRADE_SOUGHT: [f32; 2] = [0.8, 0.6];
const MANNER: Manner = Manner { longest_step: 4, excess_cost: 70.0, haste: 2.2, turn_cost: 11.0 };

pub(super) fn lay(road: &Road, finder: &Finder, map: &mut Map, earlier: &Laid) -> Result<Outcome> {
    let ground = finder.ground;
    let heights = &|x: f32, z: f32| ground.survey().sample(ground.lattice(), x.into(), z.into());
    attempts::lay(road, finder, map, |map, &standard, stops| {
        let bench = earthworks::bench(ground.lattice(), RoadKind::Road, standard.width);
        build(map, &Surveyor { ground, heights, kind: RoadKind::Road, standard, cell: map.cell, bench, earlier }, stops)
    })
}

/// Aligns each run of legs that can be built.
fn build(map: &mut Map, surveyor: &Surveyor, stops: &[Stop]) -> Result<Attempt> {
    let mut legs = Vec::new();
    for ends in stops.windows(2) {
        map.monitor.check()?;
        let leg = route_leg(map, surveyor, [&ends[0], &ends[1]]);
        leg.iter().for_each(|corners| map.occupy(corners, surveyor.standard.width as f32));
        legs.push(leg);
    }
    let (mut runs, mut first) = (Vec::new(), 0);
    for run in legs.split(Result::is_err) {
        let corners: Vec<[f32; 2]> = run.iter().flatten().flatten().copied().collect();
        if !run.is_empty() {
            let between: Vec<_> = stops[first + 1..first + run.len()].iter().map(|stop| stop.place).collect();
            runs.push(earthworks::construct(surveyor, surveyor.align(&corners, &between)));
        }
        first += run.len() + 1;
    }
    let failures = legs.into_iter().enumerate().filter_map(|(leg, result)| Some((leg, result.err()?))).collect();
    Ok(Attempt { runs, failures })
}

fn route_leg(map: &Map, surveyor: &Surveyor, ends: [&Stop; 2]) -> Result<Vec<[f32; 2]>, Obstacle> {
    Stop::check(ends, map.lattice, |place| map.is_open(map.cell_at(place)))?;
    let (standard, mut least) = (surveyor.standard, f32::MAX);
    for share in GRADE_SOUGHT {
        let (grade, width) = (share * standard.max_grade as f32, standard.width as f32);
        let corners = route::route(map, ends.map(|end| end.place), grade, width, &MANNER).ok_or(Obstacle::Water)?;
        // A preview's ground is too coarse to judge by.
        if surveyor.ground.is_preview() {
            return Ok(corners);
        }
        least = smaller(least, surveyor.earthwork(&surveyor.align(&corners, &[])));
        if f64::from(least) <= standard.max_earthwork {
            return Ok(corners);
        }
    }
    Err(Obstacle::Steep(least))
}
