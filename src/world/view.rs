//! How a world is shown, and its named places. Only `spawn` changes the ground, where a road starts from it.

use super::params::{choice, params};
use super::values::{MAX_LENGTH, Point};

params! {
    /// Light, weather and viewpoints.
    struct View {
        /// The sun's direction, in degrees clockwise from north. If it and its height are both at their defaults, the window picks an hour for each seed.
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
        /// How much rain falls. Where it is cold it is snow. It brings the clouds that it needs, and from 0.7 there is lightning.
        rain: f64 = 0.0, [0.0, 1.0];
        /// Changes foliage, grass, flowers and how low the snow lies. Heights, material ids and instances stay.
        season: Season = Season::Summer;
        /// What is drawn beyond the world's edge.
        horizon: Horizon = Horizon::Auto;
        /// Where the walker starts, and returns after a fall. Absent: where a road that finds `spawn` starts, or else open ground with a view.
        spawn: Option<Point> = None;
        /// Saved viewpoints. The window opens on the first that is for its seed.
        #[schemars(length(max = 1000))]
        bookmarks: Vec<Bookmark> = Vec::new();
    }
}

choice! {
    /// A time of year.
    enum Season {
        /// Fresh leaves, many flowers, and snow still on the heights.
        Spring,
        /// The world as its materials give it.
        Summer,
        /// Turned leaves, dry grass, and the first snow.
        Autumn,
        /// Bare boughs, and where it is cold enough, snow on everything and ice on lakes.
        Winter,
    }
}

impl Season {
    #[cfg(feature = "viewer")]
    pub const ALL: [Self; 4] = [Self::Spring, Self::Summer, Self::Autumn, Self::Winter];
}

choice! {
    /// What is drawn beyond the world's edge.
    enum Horizon {
        /// `mist` for a world under 500 m or with holes; else `sea` if its edge is all under the sea; else `land`.
        Auto,
        /// Distant country like the world's own.
        Land,
        /// Open ocean, at `hydrology.seaLevel`.
        Sea,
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
        /// The seed whose mountains it looks at. Absent: any.
        seed: Option<i64> = None;
    }
}

impl View {
    /// Its `clouds`, `mist`, `haze`, `wind` and `rain`.
    #[cfg(feature = "viewer")]
    pub fn weather(&self) -> [f64; 5] {
        [self.clouds, self.mist, self.haze, self.wind, self.rain]
    }

    #[cfg(feature = "viewer")]
    pub fn set_weather(&mut self, weather: [f64; 5]) {
        [self.clouds, self.mist, self.haze, self.wind, self.rain] = weather;
    }

    /// The bookmark that the world opens on with a seed.
    pub fn opening(&self, seed: i64) -> Option<&Bookmark> {
        self.bookmarks.iter().find(|bookmark| bookmark.seed.is_none_or(|own| own == seed))
    }
}
