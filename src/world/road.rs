//! The entries of `roads`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Marker;
use super::fault::{Checked, Fault, Under, closest, excerpt};
use super::params::{choice, params};
use super::values::{MAX_LENGTH, Point};

params! {
    /// A road that finds its own way between waypoints.
    struct Road {
        /// A label for lists, messages and exports.
        name: String = String::new();
        /// Switches the road on or off.
        enabled: bool = true;
        /// The places that it joins, in order: each is [x, z], a marker's name, or a search.
        #[schemars(length(min = 2, max = 256))]
        waypoints: Vec<Waypoint> = vec![Waypoint::At(Point([-40.0, 0.0])), Waypoint::At(Point([40.0, 0.0]))];
        /// Metres from edge to edge.
        width: f64 = 6.0, [0.5, 60.0];
        /// The steepest that it may be, as rise over run.
        max_grade: f64 = 0.12, [0.005, 1.0];
        /// The deepest cutting or highest embankment under its middle, in metres.
        max_earthwork: f64 = 25.0, [0.1, 1000.0];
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
        /// How far from there to search, in metres.
        within: f64 = 500.0, [0.0, MAX_LENGTH];
    }
}

choice! {
    /// A kind of place that a waypoint can look for.
    enum Spot {
        /// Low, level, dry ground.
        Valley,
        /// A saddle between two valleys.
        Pass,
    }
}

impl Road {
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
