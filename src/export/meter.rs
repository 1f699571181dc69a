//! Adds up work done on many threads.

use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;

use crate::foundation::Monitor;

/// The progress of one stage, counted in samples baked.
pub(super) struct Meter<'a> {
    monitor: &'a Monitor,
    stage: &'static str,
    done: AtomicU64,
    total: AtomicU64,
}

impl<'a> Meter<'a> {
    pub fn new(monitor: &'a Monitor, stage: &'static str, total: u64) -> Self {
        Self { monitor, stage, done: 0.into(), total: total.into() }
    }

    /// Fails once the export is cancelled.
    pub fn add(&self, work: usize) -> Result<()> {
        let done = self.done.fetch_add(work as u64, Ordering::Relaxed) + work as u64;
        self.monitor.report(self.stage, (done as f32 / self.total.load(Ordering::Relaxed).max(1) as f32).min(1.0))
    }

    /// Fails once the export is cancelled.
    pub fn check(&self) -> Result<()> {
        self.add(0)
    }

    /// Takes out work that turned out to be done already, so that it does not flatter the time left.
    pub fn skip(&self, work: usize) {
        self.total.fetch_sub(work as u64, Ordering::Relaxed);
    }
}
