//! How long each stage of a build took.

use std::time::{Duration, Instant};

/// The stages of the pipeline, in order.
const STAGES: [&str; 6] = ["base", "layers", "hydrology", "edits", "roads", "scatter"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct StageTime {
    pub stage: &'static str,
    /// Its share of the work on the whole world. `None` if it was reused from an earlier build or a cache.
    pub took: Option<Duration>,
}

pub(super) struct Stopwatch {
    pub times: [StageTime; 6],
    since: Instant,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { times: STAGES.map(|stage| StageTime { stage, took: None }), since: Instant::now() }
    }

    /// Ends a stage, and starts the next.
    pub fn lap(&mut self, stage: &str, reused: bool) {
        let took = std::mem::replace(&mut self.since, Instant::now()).elapsed();
        if let Some(time) = self.times.iter_mut().find(|time| time.stage == stage) {
            time.took = (!reused).then_some(took);
        }
    }
}
