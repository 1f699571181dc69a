//! Keeps the bookmarks of worlds that have no file to keep them in: the built-in ones, and elevation.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::session::Session;
use crate::foundation::atomic;
use crate::world::{Bookmark, built_in};

pub(crate) struct KeptBookmarks {
    state: PathBuf,
    /// The session that has been given its bookmarks, and the revision that was last looked at.
    identity: u64,
    revision: u64,
}

fn read(file: &Path) -> Vec<Bookmark> {
    std::fs::read(file).ok().and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default()
}

impl KeptBookmarks {
    /// `state` is the user's state folder.
    pub fn new(state: &Path) -> Self {
        Self { state: state.into(), identity: 0, revision: 0 }
    }

    /// `None` for a world with a file, and for a new one, which has nothing to be known by until it is saved.
    fn file_for(&self, session: &Session) -> Option<PathBuf> {
        let origin = session.origin();
        let is_known =
            session.file().is_none() && (origin.is_absolute() || origin.to_str().and_then(built_in).is_some());
        let name = format!("{:016x}.json", xxh3_64(origin.as_os_str().as_encoded_bytes()));
        is_known.then(|| self.state.join("bookmarks").join(name))
    }

    /// Gives a session that has just been opened its bookmarks, and stores any change to them. After a failure they
    /// count as unsaved work.
    pub fn follow(&mut self, session: &mut Session) -> Result<()> {
        let Some(file) = self.file_for(session).filter(|_| self.revision != session.revision()) else { return Ok(()) };
        if std::mem::replace(&mut self.identity, session.identity()) != self.identity {
            session.open_with_bookmarks(read(&file));
        }
        self.revision = session.revision();
        let [now, before] = [session.document(), session.saved_document()].map(|document| &document.view.bookmarks);
        if now != before {
            // Another window may have changed others meanwhile.
            let _turn = atomic::wait_for_turn(&self.state);
            let stored = read(&file);
            let own = now.iter().filter(|it| stored.contains(it) || !before.contains(it));
            let others = stored.iter().filter(|it| !before.contains(it) && !now.contains(it));
            std::fs::create_dir_all(atomic::folder_of(&file))?;
            atomic::write(&file, &serde_json::to_vec_pretty(&own.chain(others).collect::<Vec<_>>())?)?;
            session.take_bookmarks_as_saved();
        }
        Ok(())
    }
}
