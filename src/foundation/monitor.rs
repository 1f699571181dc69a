//! Progress and cancellation of a long build.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};

/// Shared between a build and whoever waits for it.
#[derive(Default)]
pub(crate) struct Monitor {
    cancelled: AtomicBool,
    progress: Mutex<(&'static str, f32)>,
    /// A stage, and how many more times it may ask before it is cancelled.
    #[cfg(test)]
    fuse: Mutex<Option<(&'static str, u32)>>,
}

impl Monitor {
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// One that cancels itself in the midst of a stage's work, once that has asked it some times.
    #[cfg(test)]
    pub fn cancelling_within(stage: &'static str, asks: u32) -> Self {
        Self { fuse: Some((stage, asks)).into(), ..Self::default() }
    }

    pub fn is_cancelled(&self) -> bool {
        #[cfg(test)]
        if let Some((_, asks)) = crate::foundation::lock(&self.fuse).as_mut().filter(|fuse| fuse.0 == self.progress().0)
        {
            *asks = asks.saturating_sub(1);
            self.cancelled.fetch_or(*asks == 0, Ordering::Relaxed);
        }
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Records how far a stage has got, from 0 to 1. Fails once the build is cancelled.
    pub fn report(&self, stage: &'static str, fraction: f32) -> Result<()> {
        *crate::foundation::lock(&self.progress) = (stage, fraction);
        self.check()
    }

    /// Fails once the build is cancelled.
    pub fn check(&self) -> Result<()> {
        ensure!(!self.is_cancelled(), "cancelled");
        Ok(())
    }

    /// The stage last reported, and how far it had got.
    pub fn progress(&self) -> (&'static str, f32) {
        *crate::foundation::lock(&self.progress)
    }
}
