//! The entries of `roads`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fault::{Checked, Fault, Under, closest, excerpt};
use super::params::{choice, params};
use super::values::{MAX_LENGTH, Point};
use super::{Document, Marker};

params! {
    /// A road or trail that finds its own way between waypoints.
    struct Road {
        /// A label for lists, messages and exports.
        name: String = String::new();
        /// Switches the road on or off.
        enabled: bool = true;
        /// What travels on it.
        kind: RoadKind = RoadKind::Road;
        /// The places that it joins, in order: each is [x, z], a marker's name, or a search.
        #[schemars(length(min = 2, max = 256))]
        waypoints: Vec<Waypoint> = vec![Waypoint::At(Point([-40.0, 0.0])), Waypoint::At(Point([40.0, 0.0]))];
        /// Metres from edge to edge. Absent: 6, or 1.4 for a trail.
        width: Option<f64> = None, [0.5, 60.0];
        /// The steepest that it may be, as rise over run. Absent: 0.12, or 0.6 for a trail.
        max_grade: Option<f64> = None, [0.005, 1.0];
        /// The deepest cutting or highest embankment under its middle, in metres. Absent: 25, or 10 for a trail.
        max_earthwork: Option<f64> = None, [0.1, 1000.0];
        /// Where a leg cannot be built, lets its searches take their next best places, and then eases its limits.
        relax: bool = false;
        /// Finds its way over the ground as `edits` leave it, and not as it was before them. A trail rides over edits anyway.
        follow_edits: bool = false;
    }
}

choice! {
    /// What travels on a road.
    enum RoadKind {
        /// Wheels: it has a steady grade and wide bends, and is cut through whatever lies in its way.
        Road,
        /// Feet: it lies close on the ground, and climbs in switchbacks.
        Trail,
    }
}

/// The width and limits that a road is built to.
#[derive(Clone, Copy)]
pub(crate) struct Standard {
    pub width: f64,
    pub max_grade: f64,
    pub max_earthwork: f64,
    pub may_relax: bool,
}

impl Standard {
    /// The same with limits that are a step easier to meet.
    pub fn eased(self) -> Self {
        Self { max_grade: (1.15 * self.max_grade).min(1.0), max_earthwork: 1.5 * self.max_earthwork, ..self }
    }
}

/// A place that a road passes through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Waypoint {
    At(Point),
    Marker(String),
    Search(Search),
}

params! {
    /// A waypoint that is looked for, so that it suits any seed.
    struct Search {
        /// The kind of place.
        find: Spot = Spot::Valley;
        /// The middle of the ground to search.
        near: Point = Point::default();
        /// How far from there to search, in metres. Absent: 500 for a valley or a pass, and otherwise everywhere.
        within: Option<f64> = None, [0.0, MAX_LENGTH];
    }
}

choice! {
    /// A kind of place that a waypoint can look for.
    enum Spot {
        /// Low, level, dry ground.
        Valley,
        /// A saddle between two valleys: a low one for a road, and a high one for a trail.
        Pass,
        /// The highest summit.
        Summit,
        /// The shore of a lake, near the waypoint before.
        Lake,
        /// Where the walker starts: `view.spawn`, or else level ground at the foot of the highest summit.
        Spawn,
    }
}

impl Search {
    /// How far it searches, in metres.
    pub fn reach(&self) -> f64 {
        self.within.unwrap_or(if matches!(self.find, Spot::Valley | Spot::Pass) { 500.0 } else { f64::INFINITY })
    }
}

impl Document {
    pub fn has_roads_of(&self, kind: RoadKind) -> bool {
        self.roads.iter().any(|road| road.kind == kind)
    }

    /// The first waypoint that asks for the spawn point, which settles where that is for all.
    pub fn spawn_search(&self) -> Option<&Search> {
        self.roads.iter().filter(|road| road.enabled).flat_map(|road| &road.waypoints).find_map(|stop| match stop {
            Waypoint::Search(search) if search.find == Spot::Spawn => Some(search),
            _ => None,
        })
    }
}

impl Road {
    /// Whether it is routed after the edits.
    pub fn is_late(&self) -> bool {
        self.follow_edits && self.kind == RoadKind::Road
    }

    pub fn standard(&self) -> Standard {
        let (width, max_grade, max_earthwork) = match self.kind {
            RoadKind::Road => (6.0, 0.12, 25.0),
            RoadKind::Trail => (1.4, 0.6, 10.0),
        };
        Standard {
            width: self.width.unwrap_or(width),
            max_grade: self.max_grade.unwrap_or(max_grade),
            max_earthwork: self.max_earthwork.unwrap_or(max_earthwork),
            may_relax: self.relax,
        }
    }

    pub(super) fn check(&self, markers: &[Marker]) -> Checked {
        for (index, waypoint) in self.waypoints.iter().enumerate() {
            let Waypoint::Marker(name) = waypoint else { continue };
            let names = || markers.iter().map(|marker| marker.name.as_str());
            let message = match names().filter(|known| known == name).count() {
                1 => continue,
                0 => {
                    let guess = closest(name, names()).map(|known| format!("; did you mean \"{}\"?", excerpt(known)));
                    format!("no marker is named \"{}\"{}", excerpt(name), guess.unwrap_or_default())
                }
                count => format!("{count} markers are named \"{}\"; give this one a name of its own", excerpt(name)),
            };
            return Err(Fault::new(message)).under(index).under("waypoints");
        }
        Ok(())
    }
}

choice! {
    /// Where the signposts, cairns and huts along trails appear.
    enum WaysideUse {
        /// Nowhere.
        None,
        /// In the window, in pictures and in films.
        Shown,
        /// There, and in the exports that have decor.
        Exported,
    }
}
