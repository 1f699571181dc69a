//! Autosave, and recovery after a crash or a kill.
//!
//! Each window writes its unsaved work to a file of its own and holds a lock beside it. The system drops the lock
//! however the window ends, so a file whose lock can be taken is work that was left behind.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::overrides::Overrides;
use super::session::{Session, absolute};
use crate::World;
use crate::foundation::{atomic, lock};

const FOLDER: &str = "autosave";

#[derive(Serialize, Deserialize)]
struct Record {
    origin: String,
    /// The folder that paths in `world` are relative to.
    folder: String,
    /// The text of the file that the work started from.
    saved: Option<Arc<str>>,
    world: String,
    /// The part of `world` that came from the command line.
    overrides: Option<Arc<Overrides>>,
}

/// Unsaved work, before it is turned into text.
struct Snapshot {
    origin: PathBuf,
    saved: Option<Arc<str>>,
    world: World,
    overrides: Option<Arc<Overrides>>,
}

/// A window's place in the autosave folder.
struct Slot {
    path: PathBuf,
    lock: Option<File>,
}

impl Slot {
    fn store(&mut self, work: Option<Snapshot>) -> Result<()> {
        let Some(Snapshot { origin, saved, world, overrides }) = work else {
            self.clear();
            return Ok(());
        };
        if self.lock.is_none() {
            let folder = atomic::folder_of(&self.path);
            let create = || fs::create_dir_all(folder).and_then(|()| File::create(self.path.with_extension("lock")));
            let file = create().with_context(|| format!("cannot write in {}", folder.display()))?;
            _ = self.lock.insert(file).lock();
        }
        let (origin, folder) = (origin.to_string_lossy().into(), absolute(&world.folder.join(".")));
        let record =
            Record { origin, folder: folder.to_string_lossy().into(), saved, world: world.to_text(None)?, overrides };
        atomic::write(&self.path, &serde_json::to_vec(&record)?)
    }

    fn clear(&mut self) {
        _ = fs::remove_file(&self.path);
        self.lock = None;
        _ = fs::remove_file(self.path.with_extension("lock"));
    }
}

/// Copies a session's unsaved work to disk in the background. Dropping it leaves the copy there.
pub(crate) struct Autosave {
    /// The revision last sent, if it was unsaved.
    sent: Option<u64>,
    worker: Option<(Sender<Option<Snapshot>>, JoinHandle<()>)>,
    failure: Arc<Mutex<Option<String>>>,
}

impl Autosave {
    /// Writes at most once in `pause`, and less often for a world that takes long to write.
    pub fn new(state: &Path, pause: Duration) -> Self {
        let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let path = state.join(FOLDER).join(format!("{started}-{}.json", std::process::id()));
        Self::in_slot(Slot { path, lock: None }, pause)
    }

    fn in_slot(mut slot: Slot, pause: Duration) -> Self {
        let (sender, inbox) = mpsc::channel::<Option<Snapshot>>();
        let failure = Arc::new(Mutex::new(None));
        let report = failure.clone();
        let worker = std::thread::spawn(move || {
            let mut due = Instant::now();
            while let Ok(mut work) = inbox.recv() {
                // Saved work is cleared at once, so that a kill right after a save offers nothing stale.
                while work.is_some() && Instant::now() < due {
                    match inbox.recv_timeout(due.saturating_duration_since(Instant::now())) {
                        Ok(newer) => work = newer,
                        Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => break,
                    }
                }
                let start = Instant::now();
                let outcome = slot.store(inbox.try_iter().last().unwrap_or(work));
                *lock(&report) = outcome.err().map(|error| format!("{error:#}"));
                due = Instant::now() + pause.max(start.elapsed() * 10).min(pause * 30);
            }
        });
        Self { sent: None, worker: Some((sender, worker)), failure }
    }

    /// Call after every change. It costs nothing when there was none.
    pub fn follow(&mut self, session: &Session) {
        let unsaved = session.has_unsaved_work().then(|| session.revision());
        if std::mem::replace(&mut self.sent, unsaved) != unsaved {
            self.send(unsaved.map(|_| Snapshot {
                origin: session.origin.clone(),
                saved: session.text.clone(),
                world: session.world().clone(),
                overrides: session.overrides.clone(),
            }));
        }
    }

    /// Removes the copy, because the user chose to give the work up.
    pub fn discard(&mut self) {
        self.send(None);
        self.finish();
    }

    /// Why the last autosave failed.
    pub fn failure(&self) -> Option<String> {
        lock(&self.failure).clone()
    }

    fn send(&self, work: Option<Snapshot>) {
        if let Some((sender, _)) = &self.worker {
            _ = sender.send(work);
        }
    }

    fn finish(&mut self) {
        if let Some((sender, worker)) = self.worker.take() {
            drop(sender);
            _ = worker.join();
        }
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.finish();
    }
}

/// Work that a window left behind. No other window is offered it while this exists.
pub(crate) struct AbandonedWork {
    slot: Slot,
    record: Record,
    pub written: SystemTime,
}

impl AbandonedWork {
    /// The latest first.
    pub fn all(state: &Path) -> Vec<Self> {
        let claim = |path: PathBuf| {
            path.extension().filter(|extension| *extension == "json")?;
            let lock = File::create(path.with_extension("lock")).ok().filter(|lock| lock.try_lock().is_ok())?;
            let record = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
            let written = path.metadata().and_then(|file| file.modified()).ok()?;
            Some(Self { slot: Slot { path, lock: Some(lock) }, record, written })
        };
        let entries = fs::read_dir(state.join(FOLDER)).into_iter().flatten().flatten();
        let mut abandoned: Vec<_> = entries.filter_map(|entry| claim(entry.path())).collect();
        abandoned.sort_by_key(|work| std::cmp::Reverse(work.written));
        abandoned
    }

    pub fn origin(&self) -> &Path {
        Path::new(&self.record.origin)
    }

    /// The work as an unsaved change to the file that it started from. Undo takes it back.
    pub fn recover(&self) -> Result<Session> {
        let read = |text: &str| World::from_text(text, self.origin());
        let world = World { folder: self.record.folder.clone().into(), ..read(&self.record.world)? };
        let saved =
            self.record.saved.as_deref().map_or_else(|| Ok(World::load(self.origin())?), read).unwrap_or_default();
        let mut session = Session::new(saved, self.origin(), self.record.saved.as_deref().map(String::from));
        (session.deliberate, session.overrides) = (true, self.record.overrides.clone());
        session.change_to(world);
        session.commit();
        session.check_disk();
        Ok(session)
    }

    /// Goes on autosaving over this copy, so that recovered work is never without one.
    pub fn resume(self, pause: Duration) -> Autosave {
        let mut autosave = Autosave::in_slot(self.slot, pause);
        autosave.sent = Some(0);
        autosave
    }

    pub fn discard(mut self) {
        self.slot.clear();
    }
}
