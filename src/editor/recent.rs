//! The files that this user opened last.

use std::path::{Path, PathBuf};

use crate::foundation::atomic;

const KEPT: usize = 10;

/// Read afresh each time, since other windows add to it.
pub(crate) struct Recent {
    file: PathBuf,
}

impl Recent {
    pub fn new(state: &Path) -> Self {
        Self { file: state.join("recent.json") }
    }

    /// The latest first.
    pub fn list(&self) -> Vec<PathBuf> {
        std::fs::read(&self.file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    /// The list is a convenience, so failing to write it is not worth a message.
    pub fn add(&self, path: &Path) {
        let others = self.list().into_iter().filter(|other| other != path);
        let list: Vec<_> = std::iter::once(path.to_owned()).chain(others).take(KEPT).collect();
        if let Ok(text) = serde_json::to_vec_pretty(&list) {
            _ = std::fs::create_dir_all(atomic::folder_of(&self.file));
            _ = atomic::write(&self.file, &text);
        }
    }
}
