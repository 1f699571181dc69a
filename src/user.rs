//! Where this user's own records are kept.

use std::path::PathBuf;

/// The folder of the autosaves, the settings, the recent list and the ledger of files written.
pub(crate) fn state_folder() -> PathBuf {
    let usual = || {
        let folders = directories::ProjectDirs::from("", "", "ridgeline")?;
        Some(folders.state_dir().unwrap_or(folders.data_local_dir()).to_owned())
    };
    let chosen = std::env::var_os("RIDGELINE_STATE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    chosen.or_else(usual).unwrap_or_else(|| std::env::temp_dir().join("ridgeline"))
}
