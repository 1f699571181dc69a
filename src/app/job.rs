//! Work that the GUI starts and never waits for.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use crate::foundation::{Monitor, Waker};

/// At most one piece of work on a thread of its own. Dropping it cancels the work.
pub(super) struct Job<T>(Option<Running<T>>);

struct Running<T> {
    result: Receiver<T>,
    monitor: Arc<Monitor>,
}

impl<T> Drop for Running<T> {
    fn drop(&mut self) {
        self.monitor.cancel();
    }
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(&mut self, wake: &Waker, work: impl FnOnce() -> T + Send + 'static) {
        self.start_build(wake, |_| work());
    }

    /// Starts work that is asked after in every frame, so that nobody need be woken.
    pub fn start_polled(&mut self, work: impl FnOnce() -> T + Send + 'static) {
        let nobody: Waker = Arc::new(|| {});
        self.start(&nobody, work);
    }

    /// Starts work that heeds a monitor, in place of any that is under way.
    pub fn start_build(&mut self, wake: &Waker, work: impl FnOnce(Arc<Monitor>) -> T + Send + 'static) {
        let ((sender, result), wake, monitor) = (channel(), wake.clone(), Arc::<Monitor>::default());
        self.0 = Some(Running { result, monitor: monitor.clone() });
        std::thread::spawn(move || {
            _ = sender.send(work(monitor));
            wake();
        });
    }

    /// Stops the work, whose result is then never collected.
    pub fn cancel(&mut self) {
        self.0 = None;
    }

    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// What the work last reported, while it runs.
    pub fn progress(&self) -> Option<(&'static str, f32)> {
        self.0.as_ref().map(|running| running.monitor.progress())
    }

    /// The result, once.
    pub fn collect(&mut self) -> Option<T> {
        let result = self.0.as_ref()?.result.try_recv();
        self.0.take_if(|_| !matches!(result, Err(TryRecvError::Empty)));
        result.ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_is_replaced_is_cancelled_and_never_collected() {
        let (mut job, (ended, ends)) = (Job::default(), channel());
        let wake: Waker = Arc::new(move || _ = ended.send(()));
        job.start_build(&wake, |monitor| {
            while !monitor.is_cancelled() {
                std::thread::yield_now();
            }
            "old"
        });
        job.start(&wake, || "new");
        assert_eq!(ends.iter().take(2).count(), 2);
        assert_eq!([job.collect(), job.collect()], [Some("new"), None]);
    }
}
