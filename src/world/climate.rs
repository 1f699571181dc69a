//! The `climate` block.

use super::params::params;
use super::values::MAX_HEIGHT;

params! {
    /// The weather over the years. Lines are for level ground: they stand higher on sunny and sheltered slopes.
    struct Climate {
        /// The height in metres to which trees grow. It takes the place of the forest's `altitudeMin` and `altitudeMax`.
        tree_line: f64 = 1900.0, [-MAX_HEIGHT, MAX_HEIGHT];
        /// The height in metres above which snow outlasts the summer.
        snow_line: f64 = 2700.0, [-MAX_HEIGHT, MAX_HEIGHT];
        /// Millimetres a year, over the whole land. Slopes that face the wind get more, and those behind mountains less.
        rainfall: f64 = 1200.0, [0.0, 15_000.0];
        /// Where the wind mostly blows from, in degrees clockwise from north. It brings the rain, and shapes drifts and dunes.
        wind_from: f64 = 290.0, [-360.0, 360.0];
        /// Degrees north of the equator. It gives the sun its path, and slopes their sunny side.
        latitude: f64 = 46.0, [-90.0, 90.0];
    }
}

impl Climate {
    /// From 1 where the sun stands in the south to -1 where it stands in the north.
    pub fn southerly_sun(&self) -> f32 {
        (self.latitude / 30.0).clamp(-1.0, 1.0) as f32
    }
}
