//! How every benchmark sums up its runs.

use std::time::Duration;

/// The median of at least one time, in milliseconds to three places.
pub(super) fn median_ms(times: &mut [Duration]) -> f64 {
    times.sort_unstable();
    ((times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2).as_micros() as f64 / 1000.0
}
