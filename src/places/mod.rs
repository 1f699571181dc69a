//! What is worth going to in a world, and what it is called.

mod ground;
mod names;
mod prominence;
#[cfg(test)]
mod tests;
mod waters;

use glam::{DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use self::ground::Survey;
use crate::Terrain;

/// The least distance between two places of a kind, as a share of the world's extent.
const APART: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Kind {
    Summit,
    Pass,
    Lake,
    Waterfall,
    Glacier,
    Gorge,
    Beach,
    Viewpoint,
    Marker,
}

impl Kind {
    pub fn word(self) -> &'static str {
        ["Summit", "Pass", "Lake", "Waterfall", "Glacier", "Gorge", "Beach", "Viewpoint", "Marker"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct NamedPlace {
    pub name: String,
    pub kind: Kind,
    /// On the ground, or on the water.
    pub position: [f64; 3],
}

/// A place that might be of a kind, with how good an example it is.
type Candidate = (f64, DVec3);

/// The best of some candidates that are well apart, the best first.
fn best(mut candidates: Vec<Candidate>, most: usize, apart: f64) -> Vec<DVec3> {
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut chosen: Vec<DVec3> = Vec::new();
    for (_, place) in candidates {
        if chosen.len() < most && chosen.iter().all(|other| other.xz().distance(place.xz()) > apart) {
            chosen.push(place);
        }
    }
    chosen
}

/// By kind, and the most notable of each first. The highest summit leads, and the designer's markers come last.
pub(crate) fn places(terrain: &Terrain) -> Vec<NamedPlace> {
    let (survey, lattice) = (Survey::new(terrain), terrain.lattice());
    let pick = |mut candidates: Vec<Candidate>, most: usize| {
        candidates.retain(|(_, place)| survey.is_inland(place.xz()));
        best(candidates, most, APART * lattice.extent())
    };
    let (summits, passes) = survey.summits_and_passes();
    let mut summits: Vec<_> = pick(summits, 12).into_iter().map(|top| survey.very_top(top)).collect();
    summits.sort_by(|a, b| b.y.total_cmp(&a.y));
    let viewpoints = pick(survey.viewpoints(&summits), 3);
    let found = [
        (Kind::Summit, summits),
        (Kind::Pass, pick(passes, 5)),
        (Kind::Lake, pick(waters::lakes(terrain), 6)),
        (Kind::Waterfall, pick(waters::waterfalls(terrain), 6)),
        (Kind::Glacier, pick(survey.glaciers(), 4)),
        (Kind::Gorge, pick(waters::gorges(terrain, &survey), 3)),
        (Kind::Beach, pick(survey.beaches(), 4)),
        (Kind::Viewpoint, viewpoints),
    ];
    let mut namer = names::Namer::new(terrain);
    let mut all = Vec::new();
    for (kind, place) in found.into_iter().flat_map(|(kind, places)| places.into_iter().map(move |it| (kind, it))) {
        all.push(NamedPlace { name: namer.name(kind, place), kind, position: ((place * 10.0).round() / 10.0).into() });
    }
    for marker in terrain.document().markers.iter().filter(|marker| !marker.name.is_empty()) {
        let [x, z] = lattice.marker_position(marker).0;
        let position = [x, terrain.height_at(x, z).into(), z];
        all.push(NamedPlace { name: marker.name.clone(), kind: Kind::Marker, position });
    }
    all
}
