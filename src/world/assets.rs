//! The files that a world refers to: the one type that names them, and the one store that finds and hashes them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::Document;

/// A file written this recently could be written again with the same date, so its hash is not remembered.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// A file's name as the world file gives it: relative to that file, with either slash.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct AssetPath(pub String);

impl JsonSchema for AssetPath {
    fn schema_name() -> Cow<'static, str> {
        "AssetPath".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string" })
    }
}

impl Document {
    /// Every file that the document names, each with the key that names it.
    pub fn assets(&self) -> impl Iterator<Item = (&'static str, &AssetPath)> {
        self.heightmap.iter().map(|heightmap| ("heightmap", &heightmap.path))
    }

    /// The same files, for renaming.
    pub fn assets_mut(&mut self) -> impl Iterator<Item = &mut AssetPath> {
        self.heightmap.iter_mut().map(|heightmap| &mut heightmap.path)
    }
}

/// One world's files. The watcher, Save As, the overwrite guard and the stage keys all ask here.
#[derive(Clone, Copy)]
pub(crate) struct AssetStore<'a> {
    pub(super) document: &'a Document,
    /// The folder that the document's paths are relative to.
    pub(super) folder: &'a Path,
}

impl AssetStore<'_> {
    /// Where a file is on this machine, whether or not it exists.
    pub fn resolve(self, AssetPath(name): &AssetPath) -> PathBuf {
        // A backslash may be part of a name, but is more often the separator of a world written on Windows.
        let literal = self.folder.join(name);
        if literal.exists() { literal } else { self.folder.join(name.replace('\\', "/")) }
    }

    /// Every file that the world reads, each with the key that names it.
    pub fn files(self) -> Vec<(&'static str, PathBuf)> {
        self.document.assets().map(|(key, asset)| (key, self.resolve(asset))).collect()
    }

    /// A hash of a file's contents. A file is read again only when its length or date has changed.
    pub fn content_hash(self, asset: &AssetPath) -> io::Result<u64> {
        type Version = (u64, SystemTime);
        static KNOWN: LazyLock<Mutex<HashMap<PathBuf, (Version, u64)>>> = LazyLock::new(Mutex::default);
        let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);

        let path = self.resolve(asset).canonicalize()?;
        let file = path.metadata()?;
        if !file.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let version = (file.len(), file.modified()?);
        if let Some(&(_, hash)) = known().get(&path).filter(|(seen, _)| *seen == version) {
            return Ok(hash);
        }
        let is_settled = version.1.elapsed().unwrap_or_else(|ahead| ahead.duration()) > CLOCK_TICK;
        let hash = hash_file(&path)?;
        if is_settled {
            known().insert(path, (version, hash));
        }
        Ok(hash)
    }
}

/// The XXH3 hash of a file's bytes.
pub(crate) fn hash_file(path: &Path) -> io::Result<u64> {
    let (mut file, mut hash) = (BufReader::with_capacity(1 << 16, File::open(path)?), Xxh3::new());
    loop {
        let bytes = file.fill_buf()?;
        if bytes.is_empty() {
            return Ok(hash.digest());
        }
        hash.update(bytes);
        let count = bytes.len();
        file.consume(count);
    }
}
