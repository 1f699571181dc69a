//! The entries of `roads`.

use super::params::params;

params! {
    /// A road that finds its own way between waypoints.
    struct Road {
        /// A label for lists, messages and exports.
        name: String = String::new();
    }
}
