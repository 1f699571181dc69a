//! Working on a world, with no window in sight: undo, files, and tools as changes to the document.

mod bookmarks;
mod bring;
mod dials;
mod disk;
mod entry;
mod figure;
mod first_values;
mod history;
mod list;
mod overrides;
mod picker;
mod recent;
mod recovery;
mod references;
mod session;
mod sketch;
#[cfg(test)]
pub(crate) mod tests;
mod tiles;
mod toolbox;
mod tools;
mod watch;

pub(crate) use bookmarks::KeptBookmarks;
pub(crate) use bring::{Arrival, Purpose, Specimen, texture_set};
pub(crate) use dials::{Dial, Measures, Weather};
pub(crate) use disk::{Saved, Written};
pub(crate) use entry::{Referents, biomes_rule};
pub(crate) use figure::{Figure, Grip};
pub(crate) use list::{Item, List};
pub(crate) use overrides::Overrides;
pub(crate) use picker::GroundPicker;
pub(crate) use recent::Recent;
pub(crate) use recovery::{AbandonedWork, Autosave};
pub(crate) use session::{FileProblem, Session};
pub(crate) use sketch::{Pen, Stroke};
pub(crate) use tiles::{edits_by_tile, grow_world, set_ground, stated_tiles};
pub(crate) use toolbox::Toolbox;
pub(crate) use tools::{Brush, Tool};
pub(crate) use watch::Watcher;
