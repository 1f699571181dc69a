//! Notices when files change. Polling also works on network drives, and with editors that replace files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

type Stamp = Option<(u64, Option<SystemTime>)>;

#[derive(Default)]
pub(crate) struct Watcher(HashMap<PathBuf, Stamp>);

impl Watcher {
    /// Whether any of the files differs from when it was last looked at. A first look finds no change.
    pub fn has_changed(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> bool {
        let stamp = |path: &Path| (path.into(), path.metadata().ok().map(|file| (file.len(), file.modified().ok())));
        let before = std::mem::replace(&mut self.0, paths.into_iter().map(|path| stamp(path.as_ref())).collect());
        self.0.iter().any(|(path, now)| before.get(path).is_some_and(|before| before != now))
    }
}
