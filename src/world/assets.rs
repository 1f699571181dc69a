//! The files that a world refers to: the one type that names them, and the one store that finds and hashes them.

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, Weak};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::{Asset, Document, Role};
use crate::formats::{elevation, model};
use crate::foundation::lock;
use crate::foundation::math::fingerprint;

/// The most bytes in any file but a `heightmap`.
const MAX_FILE_BYTES: u64 = 512 << 20;
/// A file written this recently could be written again with the same date, so its hash is not remembered.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// A file's name as the world file gives it: relative to that file, with either slash.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct AssetPath(pub String);

impl AssetPath {
    /// The file's own name, up to its first dot.
    pub fn stem(&self) -> &str {
        self.0.rsplit(['/', '\\']).next().and_then(|file| file.split('.').next()).unwrap_or_default()
    }
}

impl JsonSchema for AssetPath {
    fn schema_name() -> Cow<'static, str> {
        "AssetPath".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "format": "path" })
    }
}

/// One name, or a list of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub(crate) enum AssetPaths {
    One(AssetPath),
    Many(#[schemars(length(min = 1, max = 1024))] Vec<AssetPath>),
}

impl Default for AssetPaths {
    fn default() -> Self {
        Self::One(AssetPath::default())
    }
}

impl AssetPaths {
    pub fn one(name: impl Into<String>) -> Self {
        Self::One(AssetPath(name.into()))
    }

    pub fn all(&self) -> &[AssetPath] {
        match self {
            Self::One(path) => std::slice::from_ref(path),
            Self::Many(paths) => paths,
        }
    }

    pub(super) fn all_mut(&mut self) -> &mut [AssetPath] {
        match self {
            Self::One(path) => std::slice::from_mut(path),
            Self::Many(paths) => paths,
        }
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

    /// The files of `heightmap`, with those in a folder in its place.
    pub fn elevation_files(self) -> Vec<PathBuf> {
        let named =
            self.document.heightmap.iter().flat_map(|heightmap| heightmap.path.all()).map(|name| self.resolve(name));
        named
            .flat_map(|path| Some(elevation::files_in(&path)).filter(|files| !files.is_empty()).unwrap_or(vec![path]))
            .collect()
    }

    /// The folders that `heightmap` names, any sheet in which is part of the ground.
    pub fn elevation_folders(self) -> Vec<PathBuf> {
        let names = self.document.heightmap.iter().flat_map(|heightmap| heightmap.path.all());
        names.map(|name| self.resolve(name)).filter(|path| path.is_dir()).collect()
    }

    /// An asset's own file, and then those that are read with it.
    pub fn files_of(self, asset: &Asset) -> Vec<PathBuf> {
        let file = self.resolve(&asset.name);
        let companions = match asset.role {
            Role::Heightmap => elevation::companions(&file),
            Role::Stamp => {
                let description = Some(super::description_of(&file)).filter(|description| description.is_file());
                elevation::companions(&file).into_iter().chain(description).collect()
            }
            Role::Model => model_companions(&file),
            Role::Image(_) | Role::Texture(_) => Vec::new(),
        };
        [vec![file], companions].concat()
    }

    fn heightmap_files(self) -> Vec<PathBuf> {
        let with_companions = |file: PathBuf| [vec![file.clone()], elevation::companions(&file)].concat();
        self.elevation_files().into_iter().flat_map(with_companions).collect()
    }

    /// Every file that the world reads, each with what it is to the world.
    pub fn files(self) -> Vec<(&'static str, PathBuf)> {
        let mut files: Vec<_> = self.heightmap_files().into_iter().map(|file| (Role::Heightmap.name(), file)).collect();
        for asset in self.document.assets().iter().filter(|asset| asset.role != Role::Heightmap) {
            files.extend(self.files_of(asset).into_iter().map(|file| (asset.role.name(), file)));
        }
        files
    }

    /// A hash of the contents of each file of `heightmap`.
    pub fn heightmap_hashes(self) -> Vec<Option<u64>> {
        self.heightmap_files().iter().map(|file| content_hash(file).ok()).collect()
    }

    /// What `read` makes of an asset's file, which it is given with a hash of the contents. While anyone holds the
    /// result, the same contents are not read again.
    pub fn load<T: Any + Send + Sync>(
        self,
        asset: &Asset,
        read: impl FnOnce(&Path, u64) -> Result<T>,
    ) -> Result<Arc<T>> {
        type Held = HashMap<(TypeId, u64), Weak<dyn Any + Send + Sync>>;
        static HELD: LazyLock<Mutex<Held>> = LazyLock::new(Mutex::default);
        let files = self.files_of(asset);
        let hash = |(index, file): (usize, &PathBuf)| {
            let checked = || {
                let mebibytes = file.metadata()?.len().div_ceil(1 << 20);
                ensure!(
                    mebibytes <= MAX_FILE_BYTES >> 20,
                    "it has {mebibytes} MiB; the limit is {}",
                    MAX_FILE_BYTES >> 20
                );
                Ok(content_hash(file)?)
            };
            if index == 0 { checked() } else { checked().with_context(|| format!("it needs {}", file.display())) }
        };
        let load = || {
            let hashes = files.iter().enumerate().map(hash).collect::<Result<Vec<_>>>()?;
            let key = (TypeId::of::<T>(), fingerprint(&(format!("{:?}", asset.role), hashes)));
            if let Some(held) = lock(&HELD).get(&key).and_then(|held| held.upgrade()?.downcast().ok()) {
                return Ok(held);
            }
            let loaded = Arc::new(read(&files[0], key.1)?);
            let mut held = lock(&HELD);
            held.retain(|_, other| other.strong_count() > 0);
            held.insert(key, Arc::downgrade(&loaded) as _);
            anyhow::Ok(loaded)
        };
        load().with_context(|| format!("{}: cannot read the {} {}", asset.key, asset.role.name(), files[0].display()))
    }
}

/// Finding them means parsing the model, which is done once for each version of it.
fn model_companions(file: &Path) -> Vec<PathBuf> {
    static KNOWN: LazyLock<Mutex<HashMap<u64, Vec<String>>>> = LazyLock::new(Mutex::default);
    let is_small = file.metadata().is_ok_and(|file| file.len() <= MAX_FILE_BYTES);
    let Some(hash) = is_small.then(|| content_hash(file).ok()).flatten() else { return Vec::new() };
    let names = lock(&KNOWN).entry(hash).or_insert_with(|| model::companions(file)).clone();
    names.iter().map(|name| crate::foundation::atomic::folder_of(file).join(name)).collect()
}

/// A file is read again only when its length or date has changed.
fn content_hash(path: &Path) -> io::Result<u64> {
    type Version = (u64, SystemTime);
    static KNOWN: LazyLock<Mutex<HashMap<PathBuf, (Version, u64)>>> = LazyLock::new(Mutex::default);

    let path = path.canonicalize()?;
    let file = path.metadata()?;
    if !file.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    let version = (file.len(), file.modified()?);
    if let Some(&(_, hash)) = lock(&KNOWN).get(&path).filter(|(seen, _)| *seen == version) {
        return Ok(hash);
    }
    let is_settled = version.1.elapsed().unwrap_or_else(|ahead| ahead.duration()) > CLOCK_TICK;
    let hash = hash_contents(&File::open(&path)?)?;
    if is_settled {
        lock(&KNOWN).insert(path, (version, hash));
    }
    Ok(hash)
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
        let ((world, _), path) = (world(folder.path(), "h.r16"), folder.path().join("h.r16"));
        assert_eq!(world.assets().heightmap_hashes(), [None]);
        let (now, minute) = (SystemTime::now(), Duration::from_secs(60));
        // The last two have one length and one date, as two writes within a tick of the clock do.
        for (contents, date) in [("one", now - 2 * minute), ("two", now - minute), ("six", now), ("ten", now)] {
            fs::write(&path, contents).unwrap();
            File::options().write(true).open(&path).unwrap().set_modified(date).unwrap();
            assert_eq!(world.assets().heightmap_hashes(), [Some(xxhash_rust::xxh3::xxh3_64(contents.as_bytes()))]);
        }
    }
}
