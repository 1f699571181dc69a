//! Recognising a file that a world reads, under any of its names.

use std::path::{Path, PathBuf};

pub(super) struct Input {
    /// What the file is to its world.
    pub role: &'static str,
    real_path: PathBuf,
}

impl Input {
    /// `None` if there is no such file.
    pub fn new(role: &'static str, path: &Path) -> Option<Self> {
        Some(Self { role, real_path: path.canonicalize().ok().filter(|path| path.is_file())? })
    }

    /// Whether replacing `path` would replace this file. Another hard link to it would not: files are replaced by
    /// renaming, which leaves their other names with the old contents.
    pub fn is_at(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| path == self.real_path || share_their_only_link(&path, &self.real_path))
    }
}

/// One file can have two real paths, on a disk that ignores letter case or is mounted twice.
#[cfg(unix)]
fn share_their_only_link(a: &Path, b: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino(), file.nlink()));
    identity(a).is_some_and(|file| file.2 == 1 && Some(file) == identity(b))
}

#[cfg(not(unix))]
fn share_their_only_link(_: &Path, _: &Path) -> bool {
    false
}
