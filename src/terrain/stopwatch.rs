//! How long each stage of a build took.

use std::time::{Duration, Instant};

use crate::world::Stage;

/// Each stage's share of the work on the whole world. `None` if it was reused from an earlier build or a cache.
pub(crate) type StageTimes = [Option<Duration>; Stage::ALL.len()];

pub(crate) struct Stopwatch {
    pub times: StageTimes,
    since: Instant,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { times: StageTimes::default(), since: Instant::now() }
    }

    /// Ends a stage, and starts the next.
    pub fn lap(&mut self, stage: Stage, reused: bool) {
        let took = std::mem::replace(&mut self.since, Instant::now()).elapsed();
        self.times[stage as usize] = (!reused).then_some(took);
    }
}
