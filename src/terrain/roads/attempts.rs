//! Lays a road, and where it may relax, lays it again with other ends or easier limits until every leg is built.

use anyhow::Result;

use super::map::Map;
use super::stops::{Finder, Obstacle, Stop};
use crate::terrain::grid::ribbon::Piece;
use crate::world::{Road, Spot, Standard};

const MOST_ATTEMPTS: usize = 7;
/// How many attempts try other ends for a leg that is too steep, before its limits give way.
const MOVES_BEFORE_EASING: usize = 2;

/// Legs that follow one another without a break. Points are `[x, z, height]`.
#[derive(Default)]
pub(super) struct Run {
    pub points: Vec<[f32; 3]>,
    /// The ends of each bridge.
    pub decks: Vec<[[f32; 3]; 2]>,
    pub bed: Vec<Piece>,
}

impl Run {
    /// Carries on with a run that starts where this one ends.
    pub fn append(&mut self, next: Self) {
        self.points.extend(&next.points[usize::from(!self.points.is_empty())..]);
        self.decks.extend(next.decks);
        self.bed.extend(next.bed);
    }
}

impl Obstacle {
    fn explain(&self, standard: &Standard) -> String {
        match *self {
            Self::End(end, place) => format!("it {} {place}", ["starts", "ends"][end]),
            Self::Water => "water or missing tiles leave no way through".into(),
            Self::Steep(earthwork) => format!(
                "a grade of {} needs a cutting or bank of {earthwork:.1} m; raise `maxGrade` or `maxEarthwork`, move a \
                 waypoint, or set `relax`",
                standard.max_grade
            ),
        }
    }
}

/// One try at a whole road.
#[derive(Default)]
pub(super) struct Attempt {
    pub runs: Vec<Run>,
    /// By the number of the leg.
    pub failures: Vec<(usize, Obstacle)>,
}

pub(super) struct Outcome {
    pub runs: Vec<Run>,
    pub warnings: Vec<String>,
}

/// `attempt` may charge tolls on the map. Those of the last attempt stay.
pub(super) fn lay(
    road: &Road,
    finder: &Finder,
    map: &mut Map,
    mut attempt: impl FnMut(&mut Map, &Standard, &[Stop]) -> Result<Attempt>,
) -> Result<Outcome> {
    let (mut stops, mut standard, tolls) = (finder.stops(map, road), road.standard(), map.tolls.clone());
    let mut last = attempt(map, &standard, &stops)?;
    for number in (1..MOST_ATTEMPTS).take_while(|_| road.relax) {
        if last.failures.is_empty() {
            break;
        }
        let charged = std::mem::replace(&mut map.tolls, tolls.clone());
        let mut moving: Vec<_> =
            last.failures.iter().filter_map(|(leg, obstacle)| end_to_move(&stops, *leg, obstacle, number)).collect();
        moving.dedup_by_key(|[end, _]| *end);
        let moved = moving.into_iter().filter(|&ends| finder.move_on(map, road, &mut stops, ends)).count();
        let is_steep = last.failures.iter().any(|(_, obstacle)| matches!(obstacle, Obstacle::Steep(_)));
        if is_steep && (moved == 0 || number > MOVES_BEFORE_EASING) {
            standard = standard.eased();
        } else if moved == 0 {
            map.tolls = charged;
            break;
        }
        if number + 1 == MOST_ATTEMPTS {
            standard.max_earthwork = f64::INFINITY;
        }
        last = attempt(map, &standard, &stops)?;
    }
    let warn = |(leg, obstacle): &(usize, Obstacle)| {
        let [from, to] = [*leg, leg + 1]
            .map(|stop| format!("waypoint {stop} at [{:.0}, {:.0}]", stops[stop].place[0], stops[stop].place[1]));
        format!("the leg from {from} to {to} is left out: {}", obstacle.explain(&standard))
    };
    Ok(Outcome { warnings: last.failures.iter().map(warn).collect(), runs: last.runs })
}

/// The end of a failed leg that attempt `number` should look elsewhere for, and the leg's other end.
fn end_to_move(stops: &[Stop], leg: usize, obstacle: &Obstacle, number: usize) -> Option<[usize; 2]> {
    let spot = |stop: usize| stops[stop].search.as_ref().map(|search| search.find);
    let mut ends: Vec<usize> = match *obstacle {
        Obstacle::End(end, _) => vec![leg + end],
        Obstacle::Water => vec![leg + 1, leg],
        Obstacle::Steep(_) if number > MOVES_BEFORE_EASING => Vec::new(),
        // A summit is worth a hard climb.
        Obstacle::Steep(_) => [leg + 1, leg].into_iter().filter(|&stop| spot(stop) != Some(Spot::Summit)).collect(),
    };
    ends.retain(|&stop| spot(stop).is_some_and(|spot| spot != Spot::Spawn));
    // The ends take turns, a pass first, since it is the likelier to be at fault.
    ends.sort_by_key(|&stop| spot(stop) != Some(Spot::Pass));
    ends.get((number - 1) % ends.len().max(1)).map(|&end| [end, if end == leg { leg + 1 } else { leg }])
}
