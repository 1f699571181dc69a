//! Roads and trails: routed once on the natural ground, then cut and filled into any window.
//!
//! `stops` finds the waypoints, `highway` and `trail` lay a line between them, and `attempts` tries again where a
//! road may relax. Both kinds share the search in `route`, the profile in `align` and the `earthworks`. Roads that
//! follow edits come `late`.

mod align;
mod attempts;
mod earthworks;
mod highway;
mod laid;
mod late;
mod map;
mod route;
mod stops;
#[cfg(test)]
mod tests;
mod trail;

use std::sync::Arc;

use anyhow::Result;

use self::attempts::Outcome;
pub(crate) use self::earthworks::Earthworks;
use self::laid::Laid;
use self::map::Map;
use self::stops::Finder;
use self::trail::Pathfinder;
pub(super) use self::trail::ridden::RiddenTrails;
use super::Rect;
use super::features::{Bridge, RoadLine};
use super::grid::ribbon::Piece;
use super::natural::NaturalGround;
use crate::foundation::Monitor;
use crate::foundation::math::fingerprint;
use crate::world::{Document, Road, RoadKind};

/// The finest map that trails need for choosing their general way, in metres between cells.
const TRAIL_MAP_CELL: f64 = 4.0;

pub(crate) struct Roads {
    /// A hash of the result.
    pub key: u64,
    /// The roads, the trails, and then the roads that follow edits.
    pub lines: Vec<RoadLine>,
    pub bridges: Vec<Bridge>,
    pub warnings: Vec<String>,
    /// Where the waypoints that ask for the spawn point are, if there are any.
    pub trailhead: Option<[f32; 2]>,
    /// Cut after the edits, so that a road keeps its grade.
    pub roadbeds: Earthworks,
    /// Worn in before the edits, so that a trail rides over them.
    pub treads: Arc<Earthworks>,
    /// What `roadbeds` was made of.
    beds: Vec<Vec<Piece>>,
    /// For each line, its road's place in the document.
    owners: Vec<usize>,
    /// The hash and reach of each line that was routed after the edits.
    pub late: Vec<(u64, Rect)>,
}

/// What has been built so far.
#[derive(Default)]
struct Network {
    lines: Laid,
    bridges: Vec<Bridge>,
    warnings: Vec<String>,
    owners: Vec<usize>,
}

impl Network {
    /// Takes a road's lines and warnings, and returns its beds.
    fn add(&mut self, index: usize, road: &Road, outcome: Outcome) -> Vec<Vec<Piece>> {
        let name = if road.name.is_empty() { String::new() } else { format!(" {:?}", road.name) };
        self.warnings.extend(outcome.warnings.iter().map(|warning| format!("roads[{index}]{name}: {warning}")));
        let (kind, width, upright) = (road.kind, road.standard().width as f32, |[x, z, y]: [f32; 3]| [x, y, z]);
        let mut beds = Vec::new();
        for run in outcome.runs {
            let points = run.points.into_iter().map(upright).collect();
            self.lines.push(RoadLine { name: road.name.clone(), kind, width, points });
            self.bridges.extend(run.decks.into_iter().map(|ends| Bridge { ends: ends.map(upright), kind, width }));
            self.owners.push(index);
            beds.push(run.bed);
        }
        beds
    }
}

impl Roads {
    /// A leg that cannot be built is left out, with a warning.
    pub fn new(document: &Document, ground: &NaturalGround, monitor: &Monitor) -> Result<Self> {
        let enabled = || document.roads.iter().enumerate().filter(|(_, road)| road.enabled && !road.is_late());
        let of_kind = |kind| enabled().filter(move |(_, road)| road.kind == kind);
        let narrowest = of_kind(RoadKind::Road).map(|(_, road)| road.standard().width).reduce(f64::min);
        let (lattice, mut network) = (ground.lattice(), Network::default());
        let (mut roadbeds, mut treads, mut trailhead) = (Vec::new(), Vec::new(), None);
        let report = |index: usize| monitor.report("roads", index as f32 / document.roads.len() as f32);

        if enabled().next().is_some() {
            let mut map = Map::new(ground, ground.survey(), narrowest.unwrap_or(TRAIL_MAP_CELL), monitor);
            let finder = Finder::new(document, ground, &map);
            trailhead = finder.trailhead;
            for (index, road) in of_kind(RoadKind::Road) {
                report(index)?;
                let outcome = highway::lay(road, &finder, &mut map, &network.lines)?;
                roadbeds.extend(network.add(index, road, outcome));
            }
            // A preview's ground is too coarse to set foot on.
            if !ground.is_preview() {
                let roadbeds = Earthworks::new(lattice, RoadKind::Road, &roadbeds);
                let mut pathfinder = Pathfinder::new(ground, &roadbeds, network.lines.clone());
                for (index, road) in of_kind(RoadKind::Trail) {
                    report(index)?;
                    treads.extend(network.add(index, road, pathfinder.lay(road, &finder, &mut map)?));
                }
            }
        }
        let Network { lines, bridges, warnings, owners } = network;
        let lines = lines.into_lines();
        Ok(Self {
            key: fingerprint(&(&lines, &bridges, &roadbeds, &treads)),
            lines,
            bridges,
            warnings,
            trailhead,
            roadbeds: Earthworks::new(lattice, RoadKind::Road, &roadbeds),
            treads: Arc::new(Earthworks::new(lattice, RoadKind::Trail, &treads)),
            beds: roadbeds,
            owners,
            late: Vec::new(),
        })
    }
}
