//! What a file holds, in a few bytes.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::world::hash_contents;

/// A file's length and hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Digest(u64, u64);

impl Digest {
    pub fn new(length: u64, hash: u64) -> Self {
        Self(length, hash)
    }

    pub fn of(bytes: &[u8]) -> Self {
        Self(bytes.len() as u64, xxh3_64(bytes))
    }

    pub fn of_file(mut file: &File) -> io::Result<Self> {
        file.rewind()?;
        Ok(Self(file.metadata()?.len(), hash_contents(file)?))
    }

    pub fn read(path: &Path) -> io::Result<Self> {
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("something that is not a file has that name"));
        }
        Self::of_file(&File::open(path)?)
    }

    /// `None` only if nothing has that name. A file that cannot be read is an error, as it may hold anything.
    pub fn find(path: &Path) -> io::Result<Option<Self>> {
        match Self::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            other => other.map(Some),
        }
    }

    pub fn len(self) -> u64 {
        self.0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn hash(self) -> u64 {
        self.1
    }
}
