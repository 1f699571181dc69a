//! Plain figures on the ground.

use super::params::params;
use super::values::{MAX_LENGTH, Point};

params! {
    /// A circle on the ground.
    struct Circle {
        /// The middle.
        center: Point = Point::default();
        /// Metres from the middle to the outline.
        radius: f64 = 50.0, [0.001, MAX_LENGTH];
    }
}

params! {
    /// A rectangle on the ground.
    struct Rectangle {
        /// The middle.
        center: Point = Point::default();
        /// Metres east to west and north to south, before rotation.
        #[schemars(inner(range(min = 0.001, max = MAX_LENGTH)))]
        size: [f64; 2] = [100.0, 100.0];
        /// Degrees anticlockwise, seen from above.
        rotation: f64 = 0.0, [-360.0, 360.0];
    }
}
