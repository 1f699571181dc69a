//! Progress and cancellation of a long build.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};

/// Shared between a build and whoever waits for it.
#[derive(Default)]
pub(crate) struct Monitor {
    cancelled: AtomicBool,
    progress: Mutex<(&'static str, f32)>,
}

impl Monitor {
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Records how far a stage has got, from 0 to 1. Fails once the build is cancelled.
    pub fn report(&self, stage: &'static str, fraction: f32) -> Result<()> {
        *crate::terrain::lock(&self.progress) = (stage, fraction);
        self.check()
    }

    /// Fails once the build is cancelled.
    pub fn check(&self) -> Result<()> {
        ensure!(!self.is_cancelled(), "cancelled");
        Ok(())
    }

    /// The stage last reported, and how far it had got.
    pub fn progress(&self) -> (&'static str, f32) {
        *crate::terrain::lock(&self.progress)
    }
}
