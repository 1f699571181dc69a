//! Work that the GUI starts and never waits for.

use std::sync::mpsc::{Receiver, TryRecvError, channel};

use crate::stream::Waker;

/// At most one piece of work on a thread of its own.
pub(super) struct Job<T>(Option<Receiver<T>>);

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(&mut self, wake: &Waker, work: impl FnOnce() -> T + Send + 'static) {
        let ((sender, receiver), wake) = (channel(), wake.clone());
        std::thread::spawn(move || {
            _ = sender.send(work());
            wake();
        });
        self.0 = Some(receiver);
    }

    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// The result, once.
    pub fn collect(&mut self) -> Option<T> {
        let result = self.0.as_ref()?.try_recv();
        self.0.take_if(|_| !matches!(result, Err(TryRecvError::Empty)));
        result.ok()
    }
}
