//! Measures the finished skeleton against the sketch, and says what was not met, and why.

use glam::Vec2;

use super::bounds::{height_at, highest};
use super::{Plan, crests};
use crate::terrain::Field;
use crate::terrain::features::Lake;
use crate::terrain::grid::shore::Shore;
use crate::terrain::hydrology::skeleton::Land;
use crate::world::Point;

/// The share of its height by which a peak may be out, and the metres from its place.
const HEIGHT: f32 = 0.03;
const PEAK: f32 = 100.0;
/// The least share of a lake's and its outline's ground that they have in common.
const OVERLAP: f32 = 0.75;
/// The metres within which another stroke may be to blame.
const CROWDING: f32 = 1800.0;

/// The metres that a summit needs above the lowest ground.
const LEAST_RISE: f32 = 200.0;

/// A stroke's key, and points all along it.
type Stroke = (String, Vec<Vec2>);

/// The share of the ground in either shore that is in both.
pub(super) fn overlap(a: &Shore, b: &Shore) -> f32 {
    let bounds = a.bounds.union(b.bounds);
    let line =
        |axis: usize, step: u16| (bounds.min[axis] + bounds.size()[axis] * (f64::from(step) + 0.5) / 48.0) as f32;
    let within = (0..48 * 48).map(|i| [a, b].map(|shore| shore.contains([line(0, i % 48), line(1, i / 48)])));
    within.clone().filter(|[a, b]| *a && *b).count() as f32 / within.filter(|[a, b]| *a || *b).count().max(1) as f32
}

pub(super) fn shore_of(lake: &Lake) -> Shore {
    Shore::new(&lake.outline.iter().map(|point| Point(point.map(f64::from))).collect::<Vec<_>>())
}

impl Plan<'_> {
    fn strokes(&self) -> Vec<Stroke> {
        fn keyed(list: &str, strokes: impl Iterator<Item = Vec<Vec2>>) -> impl Iterator<Item = Stroke> {
            strokes.enumerate().map(move |(index, points)| (format!("sketch.{list}[{index}]"), points))
        }
        let rivers = self.waters.lines.iter().take(self.sketch.rivers.len());
        keyed("peaks", self.crests.peaks.iter().map(|peak| vec![peak.at]))
            .chain(keyed("ridges", self.crests.ridges.iter().map(|ridge| ridge.iter().map(|it| it.0).collect())))
            .chain(keyed("rivers", rivers.map(|river| river.points.iter().map(|it| it.0).collect())))
            .chain(keyed("lakes", self.waters.lakes.iter().map(|lake| lake.line.iter().map(|&it| it.into()).collect())))
            .collect()
    }

    /// Where a stroke was not met, and how.
    fn fault(
        &self,
        land: &Land,
        heights: &Field,
        lakes: &[Lake],
        number: usize,
        points: &[Vec2],
    ) -> Option<(Vec2, String)> {
        let (ground, [peaks, ridges, rivers]) = (
            |at: Vec2| height_at(land, heights, at),
            [self.sketch.peaks.len(), self.sketch.ridges.len(), self.sketch.rivers.len()],
        );
        if let Some(peak) = self.crests.peaks.get(number) {
            let (top, summit) = highest(land, heights, peak.at, 2.0 * PEAK);
            let is_met =
                summit.distance(peak.at) < PEAK && (top - peak.height).abs() < HEIGHT * peak.height.abs() + 1.0;
            return (!is_met).then(|| (peak.at, format!("there is no summit of {:.0} m here", peak.height)));
        }
        if number < peaks + ridges {
            let is_crest = |points: &[Vec2; 3]| {
                let [crest, sides] = crests::crest_and_sides(land, heights, points);
                crest > sides
            };
            // Its ends fall away to whatever is there.
            return points[points.len() / 12..points.len() - points.len() / 12]
                .array_windows()
                .find(|points| !is_crest(points))
                .map(|it| (it[1], "it is no watershed".into()));
        }
        if number < peaks + ridges + rivers {
            let is_from_sea = ground(points[0]) <= land.sea();
            let is_closed = !self.waters.is_one_river(number - peaks - ridges);
            return (is_from_sea || is_closed).then(|| (points[0], "it cannot run downhill all the way".into()));
        }
        let drawn = &self.waters.lakes[number - peaks - ridges - rivers];
        let is_met = lakes.iter().any(|lake| lake.outline.len() > 2 && overlap(drawn, &shore_of(lake)) >= OVERLAP);
        (!is_met).then(|| (drawn.heart().into(), "the water does not fill it".into()))
    }

    pub fn verdict(&self, land: &Land, heights: &Field, lakes: &[Lake]) -> Vec<String> {
        let (strokes, cell) = (self.strokes(), land.cell(heights.window));
        let warning = |(number, (key, points)): (usize, &Stroke)| {
            let is_outside =
                points.iter().all(|at| !land.lattice.bounds().grow(-1.0).contains(at.x.into(), at.y.into()));
            let (at, fault) = if is_outside {
                (points[0], "it cannot be met".into())
            } else {
                self.fault(land, heights, lakes, number, points)?
            };
            let others = strokes.iter().filter(|(other, _)| other != key);
            let gaps =
                others.map(|(other, points)| (other, points.iter().map(|it| it.distance(at)).fold(f32::MAX, f32::min)));
            let size = points.iter().map(|it| it.distance(points[0])).fold(0.0, f32::max);
            let why = match gaps.min_by(|a, b| a.1.total_cmp(&b.1)) {
                _ if is_outside => "it is outside the world".into(),
                _ if height_at(land, heights, at) <= land.sea() && key.contains("rivers") => {
                    "it starts in the sea".into()
                }
                _ if height_at(land, heights, at) <= land.sea() => "that is in the sea".into(),
                _ if self.crests.peaks.get(number).is_some_and(|peak| peak.height < self.crests.low + LEAST_RISE) => {
                    format!("the valleys themselves are {:.0} m high", self.crests.low)
                }
                _ if key.contains("lakes") && size < 12.0 * cell => {
                    "it is too small for erosion; use a `lake` edit".into()
                }
                Some((other, metres)) if metres < CROWDING => format!("{other} is only {metres:.0} m away"),
                _ => "the land round it is in the way".into(),
            };
            Some(format!("{key}: near [{:.0}, {:.0}], {fault}, because {why}", at.x, at.y))
        };
        let no_sea = !self.sketch.coasts.is_empty() && land.params.sea_level.is_none();
        let no_sea = no_sea.then(|| "sketch.coasts: there is no sea; set `hydrology.seaLevel`".into());
        strokes.iter().enumerate().filter_map(warning).chain(no_sea).collect()
    }
}
