//! Roads: routed once on the natural ground, then cut and filled into any window.

mod align;
mod map;
mod route;
#[cfg(test)]
mod tests;

use anyhow::Result;

use self::align::{Alignment, Surveyor};
use self::map::Map;
use crate::terrain::features::{Bridge, RoadLine};
use crate::terrain::grid::curve::distance;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::Lattice;
use crate::terrain::grid::ribbon::{Piece, Ribbons};
use crate::terrain::kernels::math::{ease, fingerprint, larger, lerp, saturate, smaller};
use crate::terrain::kernels::simd::vectorized;
use crate::terrain::natural::NaturalGround;
use crate::terrain::{GroundSamples, Monitor};
use crate::world::{Document, Point, Road, Waypoint};

/// Metres from a road's edge to where its material ends.
const SHOULDER: f32 = 1.5;
/// The slopes of cuttings and embankments, as rise over run.
const CUT: f32 = 1.5;
const FILL: f32 = 0.9;
/// The share of the maximum grade that routes aim for. Rounding the bends uses up some of the rest.
const GRADE_SOUGHT: [f32; 2] = [0.8, 0.6];

/// An enabled road with its index in the document, and its markers looked up.
type Plan = (usize, Road);

pub(crate) struct Roads {
    /// A hash of the result.
    pub key: u64,
    pub lines: Vec<RoadLine>,
    pub bridges: Vec<Bridge>,
    pub warnings: Vec<String>,
    beds: Ribbons,
}

/// Metres of level ground beside a road. On a coarse grid it is wide enough for the samples round the middle.
fn verge(lattice: &Lattice, half_width: f32) -> f32 {
    larger(0.8, 1.45 * lattice.spacing(0) as f32 - half_width)
}

impl Roads {
    fn plans(document: &Document, lattice: &Lattice) -> Vec<Plan> {
        let mut plans: Vec<Plan> =
            document.roads.iter().cloned().enumerate().filter(|(_, road)| road.enabled).collect();
        for waypoint in plans.iter_mut().flat_map(|(_, road)| &mut road.waypoints) {
            if let Waypoint::Marker(name) = waypoint
                && let Some(marker) = document.markers.iter().find(|marker| marker.name == *name)
            {
                *waypoint = Waypoint::At(lattice.marker_position(marker));
            }
        }
        plans
    }

    /// A leg that cannot be built is left out, with a warning.
    pub fn new(document: &Document, ground: &NaturalGround, monitor: &Monitor) -> Result<Self> {
        let plans = Self::plans(document, ground.lattice());
        let (mut lines, mut bridges, mut warnings, mut beds) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let narrowest = plans.iter().map(|(_, road)| road.width).reduce(f64::min);
        let mut map = narrowest.map(|width| Map::new(ground, width, monitor));
        for (done, (index, road)) in plans.iter().enumerate() {
            let Some(map) = &mut map else { break };
            let half = road.width as f32 / 2.0;
            let bench = half + verge(ground.lattice(), half);
            let surveyor = Surveyor { ground, road, cell: map.cell, bench, earlier: &lines };
            let stops = stops(map, road);
            let report = || monitor.report("roads", done as f32 / plans.len() as f32);
            let (alignments, failures) = build(map, &surveyor, &stops, report)?;
            for (leg, reason) in failures {
                let name = if road.name.is_empty() { String::new() } else { format!(" {:?}", road.name) };
                let [from, to] = [leg, leg + 1]
                    .map(|stop| format!("waypoint {stop} at [{:.0}, {:.0}]", stops[stop][0], stops[stop][1]));
                warnings.push(format!("roads[{index}]{name}: the leg from {from} to {to} is left out: {reason}"));
            }
            beds.extend(alignments.iter().map(|alignment| bed(&surveyor, alignment)));
            for Alignment { points, decks } in alignments {
                let points: Vec<_> = points.into_iter().map(|[x, z, y]| [x, y, z]).collect();
                let bridge = |deck: std::ops::Range<usize>| Bridge {
                    ends: [points[deck.start], points[deck.end - 1]],
                    width: 2.0 * half,
                };
                bridges.extend(decks.into_iter().map(bridge));
                lines.push(RoadLine { name: road.name.clone(), width: 2.0 * half, points });
            }
        }
        let key = fingerprint(&(&lines, &bridges, &beds));
        let beds = Ribbons::new(ground.lattice().bounds(), beds.iter().map(Vec::as_slice), 0.7);
        Ok(Self { key, lines, bridges, warnings, beds })
    }

    /// Cuts and fills the ground.
    pub fn carve(&self, ground: &NaturalGround, field: &mut Field) {
        if self.lines.is_empty() {
            return;
        }
        let lattice = ground.lattice();
        field.in_bands(field.window, 64, |band, heights| {
            let ([xs, zs], blur) = (lattice.axes(band), lattice.blur(band.level));
            let Some(road) = self.beds.nearby(&xs, &zs, blur) else { return };
            let count = heights.len();
            let shore = ground
                .watershed
                .as_ref()
                .map_or_else(|| vec![1.0; count], |water| water.surface(&xs, &zs, heights, blur).0);
            let (outside, nearness, shore) = (&road.outside[..count], &road.nearness[..count], &shore[..count]);
            let (level, half_width) = (&road.height[..count], &road.half_width[..count]);
            vectorized!({
                for i in 0..count {
                    let beyond = larger(outside[i] - verge(lattice, half_width[i]), 0.0);
                    // The shoulder rolls over into the slope.
                    let run = beyond * beyond / (beyond + 1.0);
                    let shaped = larger(smaller(heights[i], level[i] + CUT * run), level[i] - FILL * run);
                    // An embankment never dams a river.
                    let dry = if shaped > heights[i] { saturate(shore[i] * 8.0) } else { 1.0 };
                    heights[i] = if nearness[i] > 0.0 {
                        lerp(heights[i], shaped, ease(2.2 * nearness[i]) * dry)
                    } else {
                        heights[i]
                    };
                }
            });
        });
    }

    /// The measure for [`GroundSamples::road`].
    pub fn cover(&self, samples: &GroundSamples, blur: f32) -> Option<Vec<f32>> {
        let mut outside = self.beds.nearby(&samples.xs, &samples.zs, blur)?.outside;
        let fade = 0.5 / larger(SHOULDER, 0.5 * blur);
        outside.iter_mut().for_each(|outside| *outside = ease(0.5 - *outside * fade));
        Some(outside)
    }
}

/// Where each waypoint is.
fn stops(map: &Map, road: &Road) -> Vec<[f32; 2]> {
    let given = |waypoint: &Waypoint| match waypoint {
        Waypoint::At(point) => *point,
        Waypoint::Search(search) => search.near,
        Waypoint::Marker(_) => Point::default(),
    };
    let given: Vec<[f32; 2]> = road.waypoints.iter().map(|waypoint| given(waypoint).0.map(|v| v as f32)).collect();
    let stop = |(index, waypoint): (usize, &Waypoint)| match waypoint {
        Waypoint::Search(search) => map.find(search, crate::terrain::grid::curve::tangent(&given, index)),
        _ => given[index],
    };
    road.waypoints.iter().enumerate().map(stop).collect()
}

/// A leg's number, and why it cannot be built.
type Failure = (usize, String);

/// Aligns each run of legs that can be built.
fn build(
    map: &mut Map,
    surveyor: &Surveyor,
    stops: &[[f32; 2]],
    report: impl Fn() -> Result<()>,
) -> Result<(Vec<Alignment>, Vec<Failure>)> {
    let road = surveyor.road;
    let mut legs = Vec::new();
    for ends in stops.windows(2) {
        report()?;
        let leg = route_leg(map, surveyor, [ends[0], ends[1]]);
        leg.iter().for_each(|corners| map.occupy(corners, road.width as f32));
        legs.push(leg);
    }
    let (mut alignments, mut first) = (Vec::new(), 0);
    for run in legs.split(Result::is_err) {
        let corners: Vec<[f32; 2]> = run.iter().flatten().flatten().copied().collect();
        if !run.is_empty() {
            alignments.push(surveyor.align(&corners, &stops[first + 1..first + run.len()]));
        }
        first += run.len() + 1;
    }
    Ok((alignments, legs.into_iter().enumerate().filter_map(|(leg, result)| Some((leg, result.err()?))).collect()))
}

fn route_leg(map: &Map, surveyor: &Surveyor, ends: [[f32; 2]; 2]) -> Result<Vec<[f32; 2]>, String> {
    let road = surveyor.road;
    for ([x, z], end) in ends.into_iter().zip(["starts", "ends"]) {
        if !map.lattice.bounds().grow(0.01).contains(x.into(), z.into()) {
            return Err(format!("it {end} outside the world"));
        }
        if map.tolls[map.cell_at([x, z])].is_infinite() {
            return Err(format!("it {end} in water or on a missing tile"));
        }
    }
    let mut least = f32::MAX;
    for share in GRADE_SOUGHT {
        let corners = route::route(map, ends, share * road.max_grade as f32, road.width as f32)
            .ok_or("water or missing tiles leave no way through")?;
        // A preview's ground is too coarse to judge by.
        if surveyor.ground.is_preview() {
            return Ok(corners);
        }
        let earthwork = |&[x, z, height]: &[f32; 3]| (height - surveyor.ground_at(x, z)).abs();
        least = smaller(least, surveyor.align(&corners, &[]).points.iter().map(earthwork).fold(0.0, larger));
        if f64::from(least) <= road.max_earthwork {
            return Ok(corners);
        }
    }
    Err(format!(
        "a grade of {} needs a cutting or bank of {least:.1} m; raise `maxGrade` or `maxEarthwork`, or move a waypoint",
        road.max_grade
    ))
}

/// The pieces of a road that lie on the ground, each reaching as far as its earthworks do.
fn bed(surveyor: &Surveyor, Alignment { points, decks }: &Alignment) -> Vec<Piece> {
    let half = surveyor.road.width as f32 / 2.0;
    let piece = |index: usize| {
        let (a, b) = (points[index], points[index + 1]);
        let aside = 2.0 * surveyor.bench / larger(distance(a, b), 1e-3);
        let depth =
            |side: f32| (surveyor.ground_at(a[0] - (b[1] - a[1]) * side, a[1] + (b[0] - a[0]) * side) - a[2]).abs();
        let reach = 2.0 * (surveyor.bench - half) + 6.0 + smaller(2.2 * larger(depth(aside), depth(-aside)), 70.0);
        Piece { ends: [a, b].map(|[x, z, height]| [x, z, height, half]), reach, speed: 0.0 }
    };
    let on_deck = |index: usize| decks.iter().any(|deck| deck.contains(&index) && deck.contains(&(index + 1)));
    (0..points.len() - 1).filter(|&index| !on_deck(index)).map(piece).collect()
}
