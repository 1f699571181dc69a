//! The files of an export folder, and the memory of who wrote them.
//!
//! Work comes in named units. Each has, under `.ridgeline/FORMAT/`:
//! - `NAME.done`: the record of its last complete run, with a hash of every file;
//! - `NAME.log`: its lock, and the files that an unfinished run has claimed, each with its hash, before it appears;
//! - `NAME.drafts/`: files being written, which get their final names by being renamed.
//!
//! So after a kill at any moment, every file in the folder is whole, and is known to be ours and unchanged.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::canvas::Canvas;
use super::meter::Meter;
use super::provenance::{Archive, Receipts, Run, Version};
use super::state::{open_for_locking, sealed, try_lock, unsealed, wait_for_lock};
use crate::foundation::{atomic, lock};
use crate::guard::{Digest, Guard, History, OWN_FOLDER};

/// What the folder's index needs to know about a finished piece.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Facts {
    /// Its entry in the manifest.
    pub entry: Value,
    /// Lowest and highest ground, of whichever parts its format lists.
    pub bounds: Vec<[f32; 2]>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Record {
    /// A hash of the part of the world, and of the layout, that it was made from.
    pub stamp: u64,
    /// A hash of what all the pieces in one manifest must share.
    pub settings: u64,
    pub facts: Facts,
    #[serde(default)]
    pub run: Run,
    files: BTreeMap<String, Digest>,
}

pub(super) struct Store {
    root: PathBuf,
    state: PathBuf,
    /// Read when an export first needs them. No import can add any while it runs.
    receipts: OnceLock<Receipts>,
}

/// The files that a unit's earlier runs may have left, each with the versions that they are known to have written,
/// the newest last.
type Owned = BTreeMap<String, Vec<Version>>;

/// How the name of a [`memo_of`] begins.
const MEMO: &str = "before-";

/// Whether a path is one that we could have written, and so cannot lead out of the folder.
fn is_plain(path: &str) -> bool {
    let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    path.split('/').all(|name| !name.is_empty() && (!name.starts_with('.') || name == ".gdignore") && is_name(name))
}

/// Where the export's own version of a file that was set aside is on record.
fn memo_of(root: &Path, kept: &Path) -> PathBuf {
    let within: Vec<_> = kept.strip_prefix(root).unwrap_or(kept).iter().map(|name| name.as_encoded_bytes()).collect();
    root.join(OWN_FOLDER).join(format!("{MEMO}{:016x}", xxh3_64(&within.join(&b'/'))))
}

fn read_memo(memo: &Path) -> Vec<Version> {
    fs::read(memo).ok().and_then(|memo| serde_json::from_slice(&memo).ok()).unwrap_or_default()
}

impl Store {
    pub fn new(root: &Path, format: &str) -> Self {
        Self { root: root.into(), state: root.join(OWN_FOLDER).join(format), receipts: OnceLock::new() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn archive(&self) -> Archive {
        Archive::within(&self.state)
    }

    /// Waits until nobody else is at work in the folder, and keeps them out for as long as the result is held.
    pub fn occupy(&self, meter: &Meter) -> Result<[File; 2]> {
        fs::create_dir_all(&self.state)?;
        let take = |name: &str| {
            let file = open_for_locking(&self.root.join(OWN_FOLDER).join(name))?;
            wait_for_lock(&file, meter).map(|()| file)
        };
        let gate = take("job")?;
        // Released first, so that whoever is waiting at the gate finds the folder empty.
        Ok([take("running")?, gate])
    }

    /// Enters the folder, for as long as the result is held. Runs of the same `job` share it; any other is refused.
    pub fn enter(&self, job: u64, meter: &Meter) -> Result<File> {
        fs::create_dir_all(&self.state)?;
        let shared = self.root.join(OWN_FOLDER);
        let mut gate = open_for_locking(&shared.join("job"))?;
        wait_for_lock(&gate, meter)?;
        let (presence, job) = (open_for_locking(&shared.join("running"))?, format!("{job:016x}"));
        if try_lock(&presence) {
            self.archive().keep_only(|| self.recipes_in_use());
            gate.set_len(0)?;
            gate.write_all(sealed(&job).as_bytes())?;
            _ = presence.unlock();
        } else {
            ensure!(
                unsealed(&gate) == [job],
                "another export, of a different world or with other options, is running there"
            );
        }
        _ = presence.lock_shared();
        Ok(presence)
    }

    fn state_file(&self, unit: &str, extension: &str) -> PathBuf {
        self.state.join(format!("{unit}.{extension}"))
    }

    fn last_record(&self, unit: &str) -> Option<Record> {
        let lines = unsealed(File::open(self.state_file(unit, "done")).ok()?);
        serde_json::from_str(lines.first()?)
            .ok()
            .filter(|record: &Record| record.files.keys().all(|path| is_plain(path)))
    }

    /// A unit's record, unless a later run of it is unfinished.
    pub fn record(&self, unit: &str) -> Option<Record> {
        let is_unfinished = self.state_file(unit, "log").metadata().is_ok_and(|log| log.len() > 0);
        if is_unfinished { None } else { self.last_record(unit) }
    }

    /// Whether a record's files are all there, as they were written.
    pub fn is_intact(&self, record: &Record) -> bool {
        record.files.iter().all(|(path, &written)| Digest::read(&self.root.join(path)).ok() == Some(written))
    }

    /// Every unit that has ever been begun here.
    pub fn units(&self) -> BTreeSet<String> {
        let name =
            |entry: io::Result<fs::DirEntry>| Some(entry.ok()?.file_name().to_str()?.split_once('.')?.0.to_owned());
        fs::read_dir(&self.state).into_iter().flatten().filter_map(name).collect()
    }

    fn owned(&self, unit: &str, log: Option<&File>) -> Owned {
        let Record { files, run, .. } = self.last_record(unit).unwrap_or_default();
        let mut owned: Owned =
            files.into_iter().map(|(path, digest)| (path, vec![Version::new(digest, run)])).collect();
        for claim in log.map(unsealed).unwrap_or_default() {
            // Version 1 claimed a name without saying what it wrote there.
            let (path, contents) = claim.split_once(' ').unwrap_or((&claim, ""));
            if is_plain(path) {
                owned.entry(path.into()).or_default().extend(serde_json::from_str::<Version>(contents).ok());
            }
        }
        owned
    }

    /// The files that a unit's runs so far may have left.
    pub fn files(&self, unit: &str) -> BTreeSet<String> {
        self.written(unit).into_keys().collect()
    }

    /// Those files, each with what was written to it.
    pub fn written(&self, unit: &str) -> Owned {
        self.owned(unit, File::open(self.state_file(unit, "log")).ok().as_ref())
    }

    /// What had been written to a file that was then set aside, as `kept`.
    pub fn written_before(&self, kept: &Path) -> Vec<Version> {
        read_memo(&memo_of(&self.root, kept))
    }

    /// The recipes of the files that are still in the folder, and of the originals of those that were set aside.
    fn recipes_in_use(&self) -> BTreeSet<u64> {
        let entries = fs::read_dir(self.root.join(OWN_FOLDER)).into_iter().flatten().flatten();
        let memos = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(MEMO));
        let in_place = self.units().into_iter().flat_map(|unit| self.written(&unit).into_values());
        in_place
            .chain(memos.map(|memo| read_memo(&memo.path())))
            .flatten()
            .map(|version| version.run().recipe)
            .collect()
    }

    /// Begins a unit, once no other process is working on it.
    pub fn begin<'a>(&'a self, name: &str, guard: &'a Guard, meter: &Meter) -> Result<Unit<'a>> {
        let log = open_for_locking(&self.state_file(name, "log"))?;
        wait_for_lock(&log, meter)?;
        let drafts = self.state_file(name, "drafts");
        _ = fs::remove_dir_all(&drafts);
        Ok(Unit {
            store: self,
            guard,
            name: name.into(),
            owned: self.owned(name, Some(&log)),
            is_presumed_ours: false,
            run: Run::default(),
            log: log.into(),
            drafts,
            next_draft: 0.into(),
            written: Mutex::default(),
        })
    }
}

/// A unit being written. Its methods may be called from many threads.
pub(super) struct Unit<'a> {
    store: &'a Store,
    guard: &'a Guard,
    name: String,
    owned: Owned,
    is_presumed_ours: bool,
    run: Run,
    log: Mutex<File>,
    drafts: PathBuf,
    next_draft: AtomicUsize,
    written: Mutex<BTreeMap<String, Digest>>,
}

/// A file being written, which has no final name yet.
pub(super) struct Draft {
    pub file: BufWriter<File>,
    path: PathBuf,
}

/// What finishing a unit did.
pub(super) struct Finished {
    pub files: usize,
    pub bytes: u64,
}

/// Runs `attempt`, and again if `path`'s folder had to be made first.
fn in_folder<T>(path: &Path, attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    match (attempt(), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == io::ErrorKind::NotFound => {
            fs::create_dir_all(folder).and_then(|()| attempt())
        }
        (result, _) => result,
    }
}

impl Unit<'_> {
    /// Says whether files with the unit's names seem to be ours, though there be no record of them.
    pub fn presuming(mut self, is_ours: bool) -> Self {
        self.is_presumed_ours = is_ours;
        self
    }

    /// Says which recipe its files come from, if one has been kept.
    pub fn following(mut self, recipe: Option<u64>) -> Self {
        let generation = self.owned.values().flatten().map(|version| version.run().generation + 1).max().unwrap_or(0);
        self.run = recipe.map(|recipe| Run { generation, recipe }).unwrap_or_default();
        self
    }

    /// Whether an earlier run wrote any of its files.
    pub fn has_history(&self) -> bool {
        !self.owned.is_empty()
    }

    /// The files that earlier runs may have left.
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.owned.keys()
    }

    fn versions(&self, path: &str) -> &[Version] {
        self.owned.get(path).map_or(&[], Vec::as_slice)
    }

    fn history(&self, path: &str) -> History {
        let written = self.versions(path).iter().map(|version| version.digest()).collect();
        History { seems_ours: self.owned.contains_key(path) || self.is_presumed_ours, written }
    }

    /// Fails if the unit may not write a file of this name.
    pub fn admit(&self, path: &str) -> Result<()> {
        let target = self.store.root.join(path);
        if target.symlink_metadata().is_ok() {
            self.guard.ensure_unread(&target)?;
            ensure!(
                self.history(path).seems_ours || self.guard.force,
                "{} is in the way, and this export did not write it; move it, choose another folder, or add --force",
                target.display()
            );
        }
        Ok(())
    }

    pub fn draft(&self) -> Result<Draft> {
        let path = self.drafts.join(self.next_draft.fetch_add(1, Ordering::Relaxed).to_string());
        Ok(Draft { file: BufWriter::new(in_folder(&path, || File::create(&path))?), path })
    }

    /// Gives a draft its final name: a path inside the folder, with forward slashes.
    pub fn publish(&self, draft: Draft, path: &str) -> Result<()> {
        drop(draft.file.into_inner().map_err(io::IntoInnerError::into_error)?);
        self.place(path, Digest::read(&draft.path)?, || Ok(draft.path))
    }

    pub fn write(&self, path: &str, bytes: &[u8]) -> Result<()> {
        self.place(path, Digest::of(bytes), || {
            let mut draft = self.draft()?;
            draft.file.get_mut().write_all(bytes)?;
            Ok(draft.path)
        })
    }

    /// A file that already has these contents is left alone, so that its date still says when it last changed.
    fn place(&self, path: &str, contents: Digest, draft: impl FnOnce() -> Result<PathBuf>) -> Result<()> {
        debug_assert!(is_plain(path), "{path}");
        let target = self.store.root.join(path);
        let place = || -> Result<()> {
            let found = Digest::find(&target)?;
            if found == Some(contents) {
                return self.guard.ensure_unread(&target);
            }
            self.admit(path)?;
            let draft = draft()?;
            found.map_or(Ok(()), |found| self.release(path, found))?;
            self.claim(path, Version::new(contents, self.run))?;
            let renamed = in_folder(&target, || atomic::rename(&draft, &target));
            if let (Err(_), Some(&standing)) = (&renamed, self.versions(path).last()) {
                self.claim(path, standing)?;
            }
            Ok(renamed?)
        };
        place().with_context(|| format!("cannot write {path}"))?;
        lock(&self.written).insert(path.into(), contents);
        Ok(())
    }

    /// A painting is the user's until a saved world has it, and this is that world.
    fn release(&self, path: &str, found: Digest) -> Result<()> {
        let (history, versions) = (self.history(path), self.versions(path));
        let is_canvas = self.store.state.ends_with("lod") && Canvas::named(path).is_some();
        let is_in_world = |&version: &Version| {
            let receipts = self.store.receipts.get_or_init(|| self.store.archive().receipts());
            receipts.of(path, version).iter().any(|it| it.painted == found && it.is_saved && self.guard.reads(&it.file))
        };
        if is_canvas && versions.last().is_some_and(is_in_world) {
            return Ok(());
        }
        let kept = self.guard.release(&self.store.root, Path::new(path), found, &history)?;
        if let Some(kept) = kept.filter(|_| is_canvas) {
            fs::write(memo_of(&self.store.root, &kept), serde_json::to_vec(versions)?)?;
            self.guard.note(format!(
                "to bring what was painted into the world, run: ridgeline import WORLD {}",
                crate::foundation::user::shell_word(&kept)
            ));
        }
        Ok(())
    }

    fn claim(&self, path: &str, version: Version) -> Result<()> {
        Ok(lock(&self.log).write_all(sealed(&format!("{path} {}", serde_json::to_string(&version)?)).as_bytes())?)
    }

    fn remove(&self, path: &str, target: &Path) -> Result<()> {
        self.admit(path)?;
        let found = Digest::read(target)?;
        self.release(path, found)?;
        // It is still there, unless it was set aside.
        if target.exists() {
            self.claim(path, Version::new(found, self.run))?;
            fs::remove_file(target)?;
        }
        Ok(())
    }

    /// Removes the files of earlier runs that this one has not written.
    fn remove_leftovers(&self) -> Result<()> {
        let written = lock(&self.written);
        for path in self.files().filter(|path| !written.contains_key(*path)) {
            let target = self.store.root.join(path);
            if target.is_file() {
                self.remove(path, &target).with_context(|| format!("cannot remove {path}"))?;
            }
            // This only succeeds on folders that are now empty.
            for folder in target.ancestors().skip(1).take(path.matches('/').count()) {
                _ = fs::remove_dir(folder);
            }
        }
        Ok(())
    }

    pub fn finish(self, stamp: u64, settings: u64, facts: Facts) -> Result<Finished> {
        self.remove_leftovers()?;
        let files = std::mem::take(&mut *lock(&self.written));
        let finished = Finished { files: files.len(), bytes: files.values().map(|digest| digest.len()).sum() };
        self.put_on_record(&Record { stamp, settings, facts, run: self.run, files }).map(|()| finished)
    }

    /// Takes the files of an earlier run, which are just what this one would write, for its own.
    pub fn endorse(self, record: Record) -> Result<()> {
        self.put_on_record(&Record { run: self.run, ..record })
    }

    fn put_on_record(&self, record: &Record) -> Result<()> {
        let mut draft = self.draft()?;
        draft.file.get_mut().write_all(sealed(&serde_json::to_string(record)?).as_bytes())?;
        drop(draft.file);
        atomic::rename(&draft.path, &self.store.state_file(&self.name, "done"))?;
        let mut log = lock(&self.log);
        log.set_len(0)?;
        Ok(log.rewind()?)
    }

    /// Removes the unit's files.
    pub fn clear(self) -> Result<()> {
        self.finish(0, 0, Facts::default()).map(drop)
    }
}

impl Drop for Unit<'_> {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.drafts);
    }
}
