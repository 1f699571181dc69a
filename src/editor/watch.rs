//! Notices when a file changes. It polls, which also works on network drives and with editors that replace files.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

const INTERVAL: Duration = Duration::from_millis(150);

pub(crate) struct Watcher {
    path: PathBuf,
    changed: Arc<AtomicBool>,
}

fn stamp(path: &Path) -> Option<(u64, Option<SystemTime>)> {
    path.metadata().ok().map(|file| (file.len(), file.modified().ok()))
}

impl Watcher {
    /// Calls `wake` from another thread after each change, until dropped.
    pub fn new(path: PathBuf, wake: impl Fn() + Send + 'static) -> Self {
        let changed = Arc::new(AtomicBool::new(false));
        let (flag, watched, mut last) = (Arc::downgrade(&changed), path.clone(), stamp(&path));
        std::thread::spawn(move || {
            let mut unsettled = false;
            while let Some(flag) = flag.upgrade() {
                std::thread::sleep(INTERVAL);
                let now = stamp(&watched);
                // A file that is still being written would only be reported as broken.
                if unsettled && now == last {
                    flag.store(true, Ordering::Relaxed);
                    wake();
                }
                (unsettled, last) = (now != last, now);
            }
        });
        Self { path, changed }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the file has changed since this was last asked.
    pub fn take_change(&self) -> bool {
        self.changed.swap(false, Ordering::Relaxed)
    }
}
