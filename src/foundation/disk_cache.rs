//! Results that are slow to make, kept in the user's cache folder by a hash of their inputs.
//!
//! An entry ends in a hash of itself and its key, and is replaced in one step, so a damaged one is only a miss.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::SystemTime;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::atomic;

/// The entries of one kind.
pub(crate) struct DiskCache {
    pub folder: PathBuf,
    pub extension: &'static str,
    /// Beyond this, those that have gone unused for longest are removed.
    pub most_bytes: u64,
}

impl DiskCache {
    /// `None` if the user has turned caches off.
    pub fn of_user(extension: &'static str, most_bytes: u64) -> Option<Self> {
        let folder = match std::env::var_os("RIDGELINE_CACHE_DIR") {
            _ if cfg!(test) => Some(std::env::current_exe().ok()?.ancestors().nth(3)?.join("tmp/cache")),
            Some(folder) => (!folder.is_empty()).then(|| folder.into()),
            None => directories::ProjectDirs::from("", "", "ridgeline").map(|folders| folders.cache_dir().into()),
        };
        Some(Self { folder: folder?, extension, most_bytes })
    }

    fn path(&self, key: u64) -> PathBuf {
        self.folder.join(format!("{key:016x}.{}", self.extension))
    }

    pub fn read(&self, key: u64) -> Option<Vec<u8>> {
        let path = self.path(key);
        let mut bytes = (fs::metadata(&path).ok()?.len() <= self.most_bytes).then(|| fs::read(&path).ok())??;
        let (body, hash) = bytes.split_last_chunk()?;
        if u64::from_le_bytes(*hash) != xxh3_64_with_seed(body, key) {
            return None;
        }
        bytes.truncate(body.len());
        _ = File::options().write(true).open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        Some(bytes)
    }

    /// A cache that cannot be written only costs time, so this never fails.
    pub fn write(&self, key: u64, mut bytes: Vec<u8>) {
        bytes.extend(xxh3_64_with_seed(&bytes, key).to_le_bytes());
        if fs::create_dir_all(&self.folder).is_ok() && atomic::write(&self.path(key), &bytes).is_ok() {
            self.trim();
        }
    }

    fn trim(&self) {
        let ours = |entry: fs::DirEntry| {
            let (file, metadata) = (entry.path(), entry.metadata().ok()?);
            let key = u64::from_str_radix(file.file_stem()?.to_str()?, 16).ok()?;
            (file == self.path(key)).then_some((metadata.modified().ok()?, metadata.len(), file))
        };
        let mut entries: Vec<_> = fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(ours).collect();
        entries.sort();
        let mut total = 0;
        for (_, size, file) in entries.into_iter().rev() {
            total += size;
            if total > self.most_bytes {
                _ = fs::remove_file(file);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::mutator::fuzz;

    fn cache(folder: &tempfile::TempDir, most_bytes: u64) -> DiskCache {
        DiskCache { folder: folder.path().into(), extension: "kept", most_bytes }
    }

    #[test]
    fn an_entry_comes_back_only_under_its_own_key() {
        let folder = tempfile::tempdir().unwrap();
        let cache = cache(&folder, 1000);
        cache.write(7, vec![1, 2, 3]);
        fs::copy(cache.path(7), cache.path(8)).unwrap();
        assert_eq!([7, 8, 9].map(|key| cache.read(key)), [Some(vec![1, 2, 3]), None, None]);
    }

    #[test]
    fn fuzz_entries() {
        let folder = tempfile::tempdir().unwrap();
        let cache = cache(&folder, 1000);
        cache.write(7, (0..240).collect());
        let whole = fs::read(cache.path(7)).unwrap();
        fuzz(1000, |mutator| {
            let bytes = mutator.damage(&whole);
            fs::write(cache.path(7), &bytes).unwrap();
            assert_eq!(cache.read(7).is_some(), bytes == whole);
        });
    }

    #[test]
    fn the_folder_stays_within_its_bound_and_keeps_other_files() {
        let folder = tempfile::tempdir().unwrap();
        let cache = cache(&folder, 3 * 248);
        fs::write(folder.path().join("mine.kept"), [0; 5000]).unwrap();
        (0..9).for_each(|key| cache.write(key, vec![0; 240]));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
        assert!(folder.path().join("mine.kept").exists() && cache.path(8).exists());
    }
}
