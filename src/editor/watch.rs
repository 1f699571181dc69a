//! Notices when a file changes. Polling also works on network drives, and with editors that replace files.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

type Stamp = Option<(u64, Option<SystemTime>)>;

#[derive(Default)]
pub(crate) struct Watcher(Option<(PathBuf, Stamp)>);

impl Watcher {
    /// Whether the file differs from when it was last looked at. A first look finds no change.
    pub fn has_changed(&mut self, path: Option<&Path>) -> bool {
        let stamp = |path: &Path| path.metadata().ok().map(|file| (file.len(), file.modified().ok()));
        let before = std::mem::replace(&mut self.0, path.map(|path| (path.into(), stamp(path))));
        matches!((before, &self.0), (Some(before), Some(now)) if before.0 == now.0 && before.1 != now.1)
    }
}
