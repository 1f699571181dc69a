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
        let hash = hash_contents(&File::open(&path)?)?;
        if is_settled {
            known().insert(path, (version, hash));
        }
        Ok(hash)
    }
}

/// The XXH3 hash of the rest of a file's bytes.
pub(crate) fn hash_contents(file: &File) -> io::Result<u64> {
    let (mut file, mut hash) = (BufReader::with_capacity(1 << 16, file), Xxh3::new());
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

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::World;

    fn world(folder: &Path, name: &str) -> (World, AssetPath) {
        let text = serde_json::json!({ "heightmap": { "path": name } }).to_string();
        (World::from_text(&text, &folder.join("world.json")).unwrap(), AssetPath(name.into()))
    }

    #[test]
    fn either_slash_leads_to_the_file() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["maps/h.tif", "maps\\h.tif"] {
            let (world, _) = world(folder.path(), name);
            assert_eq!(world.assets().files(), [("heightmap", folder.path().join("maps/h.tif"))]);
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_backslash_may_be_part_of_a_name() {
        let folder = tempfile::tempdir().unwrap();
        let ((world, asset), file) = (world(folder.path(), "a\\b.tif"), folder.path().join("a\\b.tif"));
        fs::write(&file, "").unwrap();
        assert_eq!(world.assets().resolve(&asset), file);
    }

    #[test]
    fn the_hash_follows_the_contents() {
        let folder = tempfile::tempdir().unwrap();
        let ((world, asset), path) = (world(folder.path(), "h.r16"), folder.path().join("h.r16"));
        assert!(world.assets().content_hash(&asset).is_err());
        let (now, minute) = (SystemTime::now(), Duration::from_secs(60));
        // The last two have one length and one date, as two writes within a tick of the clock do.
        for (contents, date) in [("one", now - 2 * minute), ("two", now - minute), ("six", now), ("ten", now)] {
            fs::write(&path, contents).unwrap();
            File::options().write(true).open(&path).unwrap().set_modified(date).unwrap();
            assert_eq!(world.assets().content_hash(&asset).unwrap(), xxhash_rust::xxh3::xxh3_64(contents.as_bytes()));
        }
    }
}
