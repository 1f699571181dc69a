//! Stands between a command and the files that it would replace.
//!
//! | What has the name | What becomes of it |
//! |---|---|
//! | A file that the world reads, or would | It stays and the command fails, even with `--force`. |
//! | Bytes that this command is known to have written | They are replaced. |
//! | One of ours that has changed since, or may have | It moves to `.ridgeline/edited/`, with a note. |
//! | Anything else | It stays and the command fails, unless `--force` replaces it. |
//!
//! An export folder keeps its own records of what was written. Single files are recorded in the user's `ledger`.

mod digest;
mod inputs;
mod ledger;

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail, ensure};

pub(crate) use self::digest::Digest;
use self::inputs::Inputs;
use self::ledger::Ledger;
use crate::World;
use crate::foundation::atomic;

/// The folder that holds what we keep among the user's files.
pub(crate) const OWN_FOLDER: &str = ".ridgeline";

/// Who writes. What one command wrote is not another's to replace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Command {
    Export,
    Film,
    New,
    Render,
}

impl Command {
    fn name(self) -> &'static str {
        match self {
            Self::Export => "export",
            Self::Film => "film",
            Self::New => "new",
            Self::Render => "render",
        }
    }
}

pub(crate) struct Guard {
    command: Command,
    inputs: Inputs,
    pub force: bool,
    ledger: Ledger,
    notes: Mutex<Vec<String>>,
}

/// What is known of the file that has a name, before its bytes are read.
pub(crate) struct History {
    /// Whether it seems to be an earlier result of the same command. That says nothing of changes since.
    pub seems_ours: bool,
    /// What we are known to have written under that name.
    pub written: Vec<Digest>,
}

impl Guard {
    /// For a command at work on `world`, which was opened by the name `origin`.
    pub fn new(command: Command, world: &World, origin: &Path, force: bool) -> Self {
        let inputs = Inputs::of(world, origin);
        Self { command, inputs, force, ledger: Ledger::of_user(), notes: Mutex::default() }
    }

    /// Fails if the world reads the file at `path`, or would once it was there.
    pub fn ensure_unread(&self, path: &Path) -> Result<()> {
        if let Some(role) = self.inputs.role_of(path) {
            bail!("{} is this world's own {role}; write somewhere else", path.display());
        }
        ensure!(
            !self.inputs.would_join(path),
            "{} would become part of this world's ground, which is every sheet in that folder; write somewhere else",
            path.display()
        );
        Ok(())
    }

    /// Whether the world reads a file of this name, in any folder.
    pub fn reads(&self, name: &str) -> bool {
        self.inputs.has_name(name)
    }

    /// Fails if a single file may not be written. This reads no contents, and so suits a check before the work begins.
    pub fn admit(&self, path: &Path, seems_ours: bool) -> Result<()> {
        self.ensure_unread(path)?;
        ensure!(
            seems_ours || self.force || !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0),
            "{} exists, and no {} wrote it; choose another name, or add --force",
            path.display(),
            self.command.name()
        );
        Ok(())
    }

    /// Makes `root/name`, which holds `found`, safe to replace or remove. Its name must have been admitted.
    /// Returns where it has gone, if it was set aside.
    pub fn release(&self, root: &Path, name: &Path, found: Digest, history: &History) -> Result<Option<PathBuf>> {
        let path = root.join(name);
        let is_foreign = !history.seems_ours && history.written.is_empty();
        if is_foreign || found.is_empty() || history.written.contains(&found) {
            return Ok(None);
        }
        let kept = set_aside(root, name, found).with_context(|| format!("cannot keep a copy of {}", path.display()))?;
        let reason = match history.written.is_empty() {
            true => "may hold changes, as there is no record of writing it",
            false if self.command == Command::Export => "was changed after it was exported",
            false => "was changed after it was written",
        };
        self.note(format!("{} {reason}; that version is now {}", name.display(), kept.display()));
        Ok(Some(kept))
    }

    pub fn note(&self, line: String) {
        self.notes().push(line);
    }

    /// Replaces a single file atomically with what `fill` writes. `seems_ours` is as in [`History`].
    pub fn write_with<T>(
        &self,
        path: &Path,
        seems_ours: bool,
        fill: impl FnOnce(&mut BufWriter<&File>) -> Result<T>,
    ) -> Result<T> {
        self.admit(path, seems_ours)?;
        // The old file is judged at the last moment, because it can be changed while a long export runs.
        atomic::write_checked(path, fill, |draft, target| {
            self.admit(path, seems_ours)?;
            let (folder, name) = (atomic::folder_of(target), Path::new(target.file_name().unwrap_or_default()));
            let (key, contents) =
                (Ledger::key(self.command.name(), &folder.canonicalize()?.join(name)), Digest::of_file(draft)?);
            if let Some(found) = Digest::find(target)?.filter(|&found| found != contents) {
                self.release(folder, name, found, &History { seems_ours, written: self.ledger.written(key) })?;
            }
            // Without the record, the next run only keeps a copy that it need not have.
            _ = self.ledger.record(key, contents);
            Ok(())
        })
    }

    /// A line for each file set aside since the last call.
    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.notes())
    }

    fn notes(&self) -> MutexGuard<'_, Vec<String>> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Moves a file to a place named after its contents, so that versions never collide and none is kept twice.
fn set_aside(root: &Path, name: &Path, contents: Digest) -> Result<PathBuf> {
    let (edited, mut shelf) = (root.join(OWN_FOLDER).join("edited"), format!("{:016x}", contents.hash()));
    // Someone may have gone on working in a copy that was kept earlier.
    while Digest::find(&edited.join(&shelf).join(name))?.is_some_and(|found| found != contents) {
        shelf.push('+');
    }
    let kept = edited.join(shelf).join(name);
    fs::create_dir_all(atomic::folder_of(&kept))?;
    atomic::rename(&root.join(name), &kept)?;
    Ok(kept)
}
