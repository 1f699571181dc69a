//! Keeping a session and its file in step, while other programs and other windows write to it too.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Session;
use super::history::same;
use super::session::absolute;
use crate::World;
use crate::world::{is_elevation_file, read_text};

/// Why the session does not show what its file holds.
pub(crate) enum Trouble {
    /// The file cannot be read as a world, for this reason.
    Broken(String),
    /// The file was changed to this world and text while there was unsaved work.
    Conflict(Box<World>, String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub(crate) enum Saved {
    Done,
    /// Nothing was written, because it would replace what this session has not seen.
    WouldOverwrite,
}

impl Session {
    pub fn open(origin: &Path) -> Result<Self> {
        let (world, text) = World::open(origin)?;
        Ok(Self::new(world, origin, text))
    }

    pub fn trouble(&self) -> Option<&Trouble> {
        self.trouble.as_ref()
    }

    /// The elevation file that the world reads.
    pub fn elevation_file(&self) -> Option<PathBuf> {
        self.document().heightmap.as_ref().map(|map| self.world().assets().resolve(&map.path))
    }

    /// Reads the file again and follows it, unless that would lose work.
    pub fn check_disk(&mut self) {
        let Some(path) = self.file() else { return };
        let changed = read_text(path).and_then(|text| match self.text.as_deref() == Some(&text) {
            true => Ok(None),
            false => Ok(Some((World::from_text(&text, path)?, text))),
        });
        match changed {
            Err(error) => self.trouble = Some(Trouble::Broken(format!("{error:#}"))),
            Ok(None) => self.trouble = None,
            Ok(Some((world, text))) if same(&world, &self.saved) || same(&world, self.world()) => {
                self.set_saved(world, &text);
            }
            Ok(Some((world, text))) => {
                self.trouble = Some(Trouble::Conflict(Box::new(world), text));
                if !self.has_unsaved_work() {
                    self.take_theirs();
                }
            }
        }
    }

    /// Ends a conflict by loading the file. Undo brings the unsaved work back.
    pub fn take_theirs(&mut self) {
        if let Some(Trouble::Conflict(world, text)) = self.trouble.take() {
            self.commit();
            self.change_to((*world).clone());
            self.commit();
            self.set_saved(*world, &text);
        }
    }

    /// Ends a conflict by letting the next save replace the file.
    pub fn keep_mine(&mut self) {
        if let Some(Trouble::Conflict(world, text)) = self.trouble.take() {
            self.set_saved(*world, &text);
        }
    }

    /// Saves to `path`, which becomes the session's file. `state` is the user's state folder.
    pub fn save(&mut self, path: &Path, overwrite: bool, state: &Path) -> Result<Saved> {
        ensure!(!is_elevation_file(path), "{} is named like an elevation file; end it in .json", path.display());
        let path = absolute(path);
        let _turn = wait_for_turn(state);
        let is_known = || self.origin == path && read_text(&path).ok().as_deref() == self.text.as_deref();
        if !overwrite && path.is_file() && !is_known() {
            return Ok(Saved::WouldOverwrite);
        }
        let text = self.world().save(&path, self.text.as_deref())?;
        self.origin = path;
        self.set_saved(self.world().clone(), &text);
        Ok(Saved::Done)
    }
}

/// Keeps two windows from both finding a file unchanged and then both writing it. A save matters more than this
/// guard, so it goes ahead where there is no lock to be had, or its holder is stuck.
fn wait_for_turn(state: &Path) -> Option<File> {
    fs::create_dir_all(state).ok()?;
    let lock = File::create(state.join("saving.lock")).ok()?;
    for _ in 0..1000 {
        match lock.try_lock() {
            Err(fs::TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
            _ => break,
        }
    }
    Some(lock)
}
