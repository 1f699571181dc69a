//! How a world is shown, and its named places. Nothing here changes the ground.

use serde_json::Value;

use super::params::{choice, params};
use super::values::{MAX_LENGTH, Point};

params! {
    /// Light, weather and viewpoints.
    struct View {
        /// The sun's direction, in degrees clockwise from north.
        sun_azimuth: f64 = 239.0, [-360.0, 360.0];
        /// The sun's height above the horizon, in degrees. Below about -8 the moon lights the world.
        sun_elevation: f64 = 31.0, [-90.0, 90.0];
        /// How much mist lies in the valleys.
        mist: f64 = 0.3, [0.0, 1.0];
        /// How hazy distant ground is.
        haze: f64 = 0.3, [0.0, 1.0];
        /// The fraction of the sky that has cloud.
        clouds: f64 = 0.35, [0.0, 1.0];
        /// How strongly the wind moves trees, grass and clouds.
        wind: f64 = 0.4, [0.0, 1.0];
        /// What is drawn beyond the world's edge.
        horizon: Horizon = Horizon::Auto;
        /// Where the walker starts, and returns after a fall. Absent: open ground with a view.
        spawn: Option<Point> = None;
        /// Saved viewpoints. The window opens on the first.
        #[schemars(length(max = 1000))]
        bookmarks: Vec<Bookmark> = Vec::new();
    }
}

choice! {
    /// What is drawn beyond the world's edge.
    enum Horizon {
        /// `land` for a world of 500 m or more without holes, else `mist`.
        Auto,
        /// Distant country like the world's own.
        Land,
        /// The world stands on cliffs above a sea of mist.
        Mist,
    }
}

params! {
    /// A saved viewpoint.
    struct Bookmark {
        /// A label for the list.
        name: String = String::new();
        /// The eye's [x, y, z].
        #[schemars(inner(range(min = -MAX_LENGTH, max = MAX_LENGTH)))]
        camera: [f64; 3] = [0.0, 100.0, 100.0];
        /// The [x, y, z] in the middle of the picture.
        #[schemars(inner(range(min = -MAX_LENGTH, max = MAX_LENGTH)))]
        look_at: [f64; 3] = [0.0; 3];
    }
}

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
        /// Any JSON, passed through to exports.
        data: Value = Value::Null;
    }
}
