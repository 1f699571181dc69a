//! Roads and edits: those that are routed over them, and the warning for those that are not.

use anyhow::Result;

use super::map::Map;
use super::stops::Finder;
use super::{Earthworks, Network, Roads, highway};
use crate::foundation::Monitor;
use crate::foundation::math::fingerprint;
use crate::terrain::features::RoadLine;
use crate::terrain::layers::stack::LayerStack;
use crate::terrain::natural::NaturalGround;
use crate::terrain::{Lattice, Rect, Terrain};
use crate::world::{Document, Point, Road, RoadKind, Waypoint};

/// The least metres round its waypoints within which a road heeds edits.
const LEAST_DETOUR: f64 = 500.0;
/// Metres from a road's middle within which it can change anything.
const EARTHWORKS_REACH: f64 = 150.0;
/// The most places along a line that are checked for the warning.
const CHECKED_POINTS: usize = 300;

fn late(document: &Document) -> impl Iterator<Item = (usize, &Road)> {
    document.roads.iter().enumerate().filter(|(_, road)| road.enabled && road.is_late())
}

fn bounds(line: &RoadLine) -> Rect {
    let points: Vec<_> = line.points.iter().map(|&[x, _, z]| Point([x.into(), z.into()])).collect();
    Rect::around(&points, EARTHWORKS_REACH)
}

impl Roads {
    /// The ground whose edits are heeded by the roads that follow them. An edit elsewhere routes nothing again.
    pub fn late_reach(document: &Document, lattice: &Lattice) -> Rect {
        let around = |waypoint: &Waypoint| match waypoint {
            Waypoint::At(point) => Rect::around(&[*point], 0.0),
            Waypoint::Search(search) => Rect::around(&[search.near], search.reach().min(lattice.extent())),
            Waypoint::Marker(name) => {
                let marker = document.markers.iter().find(|marker| marker.name == *name);
                Rect::around(&Vec::from_iter(marker.map(|marker| lattice.marker_position(marker))), 0.0)
            }
        };
        let of_road = |(_, road): (usize, &Road)| {
            let stops = road.waypoints.iter().map(around).fold(Rect::NOWHERE, Rect::union);
            stops.grow(LEAST_DETOUR.max(0.75 * stops.size()[0].max(stops.size()[1])))
        };
        late(document).map(of_road).fold(Rect::NOWHERE, Rect::union)
    }

    /// These roads and, after them, those that follow edits.
    pub fn with_late(
        &self,
        document: &Document,
        ground: &NaturalGround,
        edits: &LayerStack,
        monitor: &Monitor,
    ) -> Result<Self> {
        let (lattice, mut survey) = (ground.lattice(), ground.survey().clone());
        let heeded = lattice.covering(Self::late_reach(document, lattice), survey.window.level);
        if !heeded.is_empty() {
            survey.paste(&edits.heights_unless_cancelled(heeded, &|window| ground.heights(window), monitor));
        }
        let narrowest = late(document).map(|(_, road)| road.standard().width).fold(f64::MAX, f64::min);
        let mut map = Map::new(ground, &survey, narrowest, monitor);
        let finder = Finder::new(document, ground, &map);
        let Self { lines, bridges, warnings, owners, .. } = self;
        let mut network = Network {
            lines: lines.clone().into(),
            bridges: bridges.clone(),
            warnings: warnings.clone(),
            owners: owners.clone(),
        };
        let mut beds = self.beds.clone();
        for (index, road) in late(document) {
            monitor.report("roads", index as f32 / document.roads.len() as f32)?;
            let outcome = highway::lay(road, &finder, &mut map, &network.lines)?;
            beds.extend(network.add(index, road, outcome));
        }
        let Network { lines, bridges, warnings, owners } = network;
        let lines = lines.into_lines();
        let added = lines[self.lines.len()..].iter().zip(&beds[self.beds.len()..]);
        Ok(Self {
            key: self.key,
            late: added.map(|(line, bed)| (fingerprint(&(line, bed)), bounds(line))).collect(),
            lines,
            bridges,
            warnings,
            owners,
            trailhead: self.trailhead.or(finder.trailhead),
            roadbeds: Earthworks::new(lattice, RoadKind::Road, &beds),
            treads: self.treads.clone(),
            beds,
        })
    }
}

impl Terrain {
    /// Warns of each road that edits have left in a deeper cutting, or on a higher bank, than it was allowed.
    pub(in crate::terrain) fn buried_roads(&self) -> Vec<String> {
        let (lattice, early) = (self.lattice(), &self.early_roads);
        let misfit = |&[x, y, z]: &[f32; 3]| {
            let (x, z) = (f64::from(x), f64::from(z));
            let place = Rect::around(&[Point([x, z])], 0.0);
            self.edits.touching(place).find(|placed| placed.changes_height())?;
            let window = lattice.covering(place, self.survey().window.level);
            let edited = self.edits.heights(window, &|window| self.ground.heights(window)).sample(lattice, x, z);
            let natural = self.survey().sample(lattice, x, z);
            Some(((edited - y).abs().min((edited - natural).abs()), edited > y, [x, z]))
        };
        let warn = |(line, &index): (&RoadLine, &usize)| {
            let road = Some(&self.document().roads[index]).filter(|road| road.kind == RoadKind::Road)?;
            let checked = line.points.iter().step_by(line.points.len() / CHECKED_POINTS + 1);
            let (metres, is_cut, [x, z]) = checked.filter_map(misfit).max_by(|a, b| a.0.total_cmp(&b.0))?;
            let work = if is_cut { "in a cutting" } else { "on a bank" };
            (f64::from(metres) > road.standard().max_earthwork).then(|| {
                format!("roads[{index}]: an edit near [{x:.0}, {z:.0}] leaves it {work} of {metres:.0} m; set `followEdits` to route it over the edited ground")
            })
        };
        early.lines.iter().zip(&early.owners).filter_map(warn).collect()
    }
}
