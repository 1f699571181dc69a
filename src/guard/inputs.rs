//! Recognising a file that a world reads, under any of its names.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::World;
use crate::formats::elevation;
use crate::foundation::atomic;

pub(super) struct Inputs {
    /// What each file is to its world.
    roles: HashMap<Identity, &'static str>,
    names: HashSet<OsString>,
    /// The folders whose every sheet of elevation it reads.
    mosaics: Vec<Identity>,
}

/// What would be replaced by renaming a file to some path. Another hard link would keep the old contents.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    RealPath(PathBuf),
    /// One file can have two real paths, on a disk that ignores letter case or is mounted twice.
    #[cfg(unix)]
    Inode(u64, u64),
}

impl Identity {
    /// `None` if nothing is there.
    fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            if let Some(file) = path.metadata().ok().filter(|file| file.is_dir() || file.nlink() == 1) {
                return Some(Self::Inode(file.dev(), file.ino()));
            }
        }
        path.canonicalize().ok().map(Self::RealPath)
    }
}

impl Inputs {
    /// Those of `world`, which was opened by the name `origin`.
    pub fn of(world: &World, origin: &Path) -> Self {
        let files: Vec<_> = world.files_read(origin).into_iter().filter(|(_, path)| path.is_file()).collect();
        Self {
            roles: files.iter().rev().filter_map(|(role, path)| Some((Identity::of(path)?, *role))).collect(),
            names: files.iter().filter_map(|(_, path)| path.file_name().map(OsStr::to_owned)).collect(),
            mosaics: world.assets().elevation_folders().iter().filter_map(|folder| Identity::of(folder)).collect(),
        }
    }

    /// What the file at `path` is to the world, if it reads it.
    pub fn role_of(&self, path: &Path) -> Option<&'static str> {
        self.roles.get(&Identity::of(path)?).copied()
    }

    /// Whether a file at `path` would be taken for a sheet of the world's elevation.
    pub fn would_join(&self, path: &Path) -> bool {
        !self.mosaics.is_empty()
            && Identity::of(atomic::folder_of(path)).is_some_and(|folder| self.mosaics.contains(&folder))
            && elevation::is_sheet(path)
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.names.contains(OsStr::new(name))
    }
}
