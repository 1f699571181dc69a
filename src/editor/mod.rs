//! Working on a world, with no window in sight: undo, files, and tools as changes to the document.

mod disk;
mod entry;
mod figure;
mod history;
mod list;
mod overrides;
mod picker;
mod recent;
mod recovery;
mod references;
mod session;
#[cfg(test)]
pub(crate) mod tests;
mod tiles;
mod toolbox;
mod tools;
mod watch;

use std::path::PathBuf;

pub(crate) use disk::Saved;
pub(crate) use entry::Referents;
pub(crate) use figure::{Figure, Grip};
pub(crate) use list::{Item, List};
pub(crate) use overrides::Overrides;
pub(crate) use picker::GroundPicker;
pub(crate) use recent::Recent;
pub(crate) use recovery::{AbandonedWork, Autosave};
pub(crate) use session::{FileProblem, Session};
pub(crate) use tiles::{edits_by_tile, grow_world, set_ground, stated_tiles};
pub(crate) use toolbox::Toolbox;
pub(crate) use tools::{Brush, Tool};
pub(crate) use watch::Watcher;

/// Where this user's autosaves and recent list are kept.
pub(crate) fn state_folder() -> PathBuf {
    let usual = || {
        let folders = directories::ProjectDirs::from("", "", "ridgeline")?;
        Some(folders.state_dir().unwrap_or(folders.data_local_dir()).to_owned())
    };
    let chosen = std::env::var_os("RIDGELINE_STATE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    chosen.or_else(usual).unwrap_or_else(|| std::env::temp_dir().join("ridgeline"))
}
