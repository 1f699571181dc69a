//! This user's folders and shell.

use std::path::{Path, PathBuf};

/// The folder of the autosaves, the settings, the recent list and the ledger of files written.
pub(crate) fn state_folder() -> PathBuf {
    let usual = || {
        let folders = directories::ProjectDirs::from("", "", "ridgeline")?;
        Some(folders.state_dir().unwrap_or(folders.data_local_dir()).to_owned())
    };
    let chosen = std::env::var_os("RIDGELINE_STATE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    chosen.or_else(usual).unwrap_or_else(|| std::env::temp_dir().join("ridgeline"))
}

/// Where this user's worlds and exports go until they choose another place. A program that was started from a desktop
/// has a working folder that is not theirs: `/` on macOS, and the program's own on Windows.
#[cfg(feature = "viewer")]
pub(crate) fn work_folder() -> PathBuf {
    let program = std::env::current_exe().ok();
    let is_chosen = |folder: &PathBuf| {
        folder.parent().is_some()
            && program.as_deref().and_then(Path::parent) != Some(folder)
            && tempfile::tempfile_in(folder).is_ok()
    };
    let documents = || {
        let folders = directories::UserDirs::new()?;
        Some(folders.document_dir().filter(|folder| folder.is_dir()).unwrap_or(folders.home_dir()).to_owned())
    };
    std::env::current_dir().ok().filter(is_chosen).or_else(documents).unwrap_or_default()
}

/// A path as one word of a command that can be pasted into this system's shell.
pub(crate) fn shell_word(path: &Path) -> String {
    let name = path.to_string_lossy();
    match cfg!(windows) {
        // No name there can hold a double quote.
        true => format!("\"{name}\""),
        false => format!("'{}'", name.replace('\'', r"'\''")),
    }
}
