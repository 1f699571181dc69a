//! The `hydrology` block.

use super::params::params;

params! {
    /// Erosion by running water, with the rivers and lakes that it leaves.
    struct Hydrology {
        /// How deeply water has carved the land.
        strength: f64 = 1.0, [0.0, 2.0];
    }
}
