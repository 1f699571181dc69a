//! The world being worked on.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::history::{History, same};
use super::overrides::Overrides;
use super::references::follow_change;
use super::watch::Watcher;
use crate::World;
use crate::terrain::Lattice;
use crate::world::{Bookmark, Document, Link, is_elevation_file};

/// Why the session does not show what its file holds.
pub(crate) enum FileProblem {
    /// The file cannot be read as a world, for this reason.
    Broken(String),
    /// The file was changed to this world, as written, and this text while there was unsaved work.
    Conflict(Box<World>, String),
}

pub(crate) struct Session {
    world: World,
    /// The name of a built-in world, or the whole path of a file.
    pub(super) origin: PathBuf,
    /// The text last read or written, whose comments a save keeps.
    pub(super) text: Option<Arc<str>>,
    /// The world as last opened or saved.
    pub(super) saved: World,
    pub(super) problem: Option<FileProblem>,
    /// What the command line changed, which is part of `world` and `saved` but not of the file.
    pub(super) overrides: Option<Arc<Overrides>>,
    /// The grid that the world was last built on.
    lattice: Option<Lattice>,
    assets: Watcher,
    modified: bool,
    /// Whether changes are made in edit mode now, and whether any ever was.
    editing: bool,
    pub(super) deliberate: bool,
    refusal: Option<String>,
    history: History,
    revision: u64,
    identity: u64,
    saves: u64,
}

fn unique() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

pub(super) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

impl Session {
    /// `origin` is what [`World::open`] takes, and `text` is what was read from it.
    pub fn new(world: World, origin: &Path, text: Option<String>) -> Self {
        Self {
            saved: world.clone(),
            world,
            origin: match Link::named_by(origin).ok().flatten().and_then(|link| link.land) {
                Some(land) => land.into(),
                None if origin.is_file() || text.is_none() && origin.is_dir() => absolute(origin),
                None => origin.into(),
            },
            text: text.map(Arc::from),
            problem: None,
            overrides: None,
            lattice: None,
            assets: Watcher::default(),
            modified: false,
            editing: false,
            deliberate: false,
            refusal: None,
            history: History::default(),
            revision: unique(),
            identity: unique(),
            saves: 0,
        }
    }

    /// Keeps what the command line changed in the session's world out of its file.
    pub fn with_overrides(self, overrides: Overrides) -> Self {
        Self { overrides: Some(Arc::new(overrides)), ..self }
    }

    /// The command line's changes, each as `KEY=VALUE`.
    pub fn overrides(&self) -> &[String] {
        self.overrides.as_ref().map_or(&[], |overrides| &overrides.assignments)
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn document(&self) -> &Document {
        &self.world.document
    }

    /// Changes whenever the world does, or a file that it reads. No two sessions share a value.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Looks at the files that the world reads, and says whether one has changed.
    pub fn check_assets(&mut self) -> bool {
        let changed = self.assets.has_changed(self.world.assets().files().into_iter().map(|(_, file)| file));
        if changed {
            self.revision = unique();
        }
        changed
    }

    /// Takes note of the grid that the world has been built on.
    pub fn set_lattice(&mut self, lattice: &Lattice) {
        self.lattice = Some(lattice.clone());
    }

    /// Changes only when another world is opened.
    pub fn identity(&self) -> u64 {
        self.identity
    }

    pub fn origin(&self) -> &Path {
        &self.origin
    }

    /// The world file that saving writes to. Built-in worlds and elevation files have none yet.
    pub fn file(&self) -> Option<&Path> {
        (self.origin.is_absolute() && !is_elevation_file(&self.origin)).then_some(&self.origin)
    }

    /// Whether the world is an elevation file that was dressed on opening.
    pub fn is_dressed(&self) -> bool {
        is_elevation_file(&self.origin) && self.document().hydrology.as_ref().is_some_and(|water| water.surveyed)
    }

    /// Says whether the changes that follow are made in edit mode.
    pub fn set_editing(&mut self, editing: bool) {
        self.editing = editing;
    }

    /// Changes the document, as part of the undo step in progress. Whatever refers to a renamed or removed entry
    /// follows it. A change that would leave a world that cannot be saved is refused: see [`Self::take_refusal`].
    pub fn edit(&mut self, change: impl FnOnce(&mut Document)) {
        let mut world = self.world.clone();
        change(&mut world.document);
        if same(&world, &self.world) {
            return;
        }
        follow_change(&mut world.document, &self.world.document, self.lattice.as_ref());
        match world.document.check_relations() {
            Ok(()) => {
                self.deliberate |= self.editing;
                self.change_to(world);
            }
            Err(error) => self.refusal = Some(error.to_string()),
        }
    }

    /// Why a change was refused, once.
    pub fn take_refusal(&mut self) -> Option<String> {
        self.refusal.take()
    }

    /// Ends the undo step in progress.
    pub fn commit(&mut self) {
        self.history.commit(&self.world);
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn undo(&mut self) {
        if let Some(world) = self.history.undo(&self.world) {
            self.replace(world);
        }
    }

    pub fn redo(&mut self) {
        if let Some(world) = self.history.redo(&self.world) {
            self.replace(world);
        }
    }

    pub(super) fn change_to(&mut self, world: World) {
        let before = self.replace(world);
        self.history.record(before);
    }

    fn replace(&mut self, world: World) -> World {
        (self.revision, self.modified) = (unique(), !same(&world, &self.saved));
        std::mem::replace(&mut self.world, world)
    }

    /// Takes `text`, which describes `world`, as what the file holds.
    pub(super) fn set_saved(&mut self, world: World, text: &str) {
        (self.modified, self.saves) = (!same(&world, &self.world), self.saves + 1);
        (self.saved, self.text, self.problem) = (world, Some(text.into()), None);
    }

    /// The document that its file holds.
    pub fn saved_document(&self) -> &Document {
        &self.saved.document
    }

    /// Changes whenever that may have.
    pub fn saves(&self) -> u64 {
        self.saves
    }

    /// Whether closing would lose something. Trying seeds and sliders on a world that has no file is only play.
    pub fn has_unsaved_work(&self) -> bool {
        let has_new_bookmarks = || self.document().view.bookmarks != self.saved.document.view.bookmarks;
        self.modified && (self.deliberate || self.file().is_some() || has_new_bookmarks())
    }

    /// Adds bookmarks as if the world had been opened with them.
    pub(super) fn open_with_bookmarks(&mut self, bookmarks: Vec<Bookmark>) {
        let add = |world: &mut World| {
            let own = &mut world.document.view.bookmarks;
            own.extend(bookmarks.iter().filter(|it| !own.contains(it)).cloned().collect::<Vec<_>>());
        };
        [&mut self.world, &mut self.saved].into_iter().chain(self.history.worlds_mut()).for_each(add);
        self.revision = unique();
    }

    pub(super) fn take_bookmarks_as_saved(&mut self) {
        self.saved.document.view.bookmarks.clone_from(&self.world.document.view.bookmarks);
        self.modified = !same(&self.world, &self.saved);
    }

    /// Whether someone has worked on the world by hand, to suit the ground that its seed gives.
    pub fn is_hand_edited(&self) -> bool {
        self.deliberate || !self.document().edits.is_empty()
    }

    pub fn name(&self) -> String {
        self.origin.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// The name for the window's title, which marks unsaved work.
    pub fn title(&self) -> String {
        format!("{}{}", if self.has_unsaved_work() { "*" } else { "" }, self.name())
    }
}
