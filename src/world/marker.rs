//! The entries of `markers`.

use serde_json::Value;

use super::assets::AssetPath;
use super::params::params;
use super::values::Point;

params! {
    /// A named place for a building or an event. It stands on the ground.
    struct Marker {
        /// The label on its pin. Roads can run to it by this name.
        name: String = String::new();
        /// Any word that means something to the game.
        kind: String = String::new();
        /// Its place in metres.
        position: Option<Point> = None;
        /// Its place as the middle of the tile at [column, row], counted from 0 in the north-west.
        cell: Option<[u32; 2]> = None;
        /// A glTF file, relative to the world file, that stands on it at its own size.
        model: Option<AssetPath> = None;
        /// The name of the one node of that file which does. Absent: all of it.
        node: Option<String> = None;
        /// The radius of level, cleared ground around it, in metres at scale 1. Absent: the ground stays as it is.
        pad: Option<f64> = None, [0.001, 100_000.0];
        /// Degrees about the vertical, anticlockwise seen from above.
        rotation: f64 = 0.0, [-360.0, 360.0];
        /// Multiplies the size of what stands on it.
        scale: f64 = 1.0, [0.001, 1000.0];
        /// Any JSON, passed through to exports.
        data: Value = Value::Null;
    }
}
