//! Running the stages: what to reuse, progress, cancellation and timing.

pub(super) mod monitor;
pub(super) mod stopwatch;
