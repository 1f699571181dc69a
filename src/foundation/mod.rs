//! What every other module may use: arithmetic, the files built into the program, and the user's own folders.

pub(crate) mod atomic;
pub(crate) mod dice;
pub(crate) mod disk_cache;
pub(crate) mod embedded;
pub(crate) mod math;
mod monitor;
pub(crate) mod simd;
pub(crate) mod user;
mod words;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use self::monitor::Monitor;
pub(crate) use self::words::{capital, has_extension};

/// Called from a background thread when there is something new to draw.
pub(crate) type Waker = std::sync::Arc<dyn Fn() + Send + Sync>;

/// Locks a mutex whose contents stay valid even if a holder panicked.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
