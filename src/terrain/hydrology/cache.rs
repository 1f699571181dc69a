//! Keeps solved skeletons by the hash of their inputs: the last few in memory, and more on disk.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::erosion::Eroded;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::Window;
use crate::terrain::lock;

const MOST_IN_MEMORY: usize = 3;
const MOST_BYTES: u64 = 256 << 20;
/// A smaller skeleton is solved about as quickly as a file is written.
const LEAST_SAMPLES: usize = 100_000;
const EXTENSION: &str = "skeleton";

/// The most recently used last.
static MEMORY: Mutex<Vec<(u64, Arc<Eroded>)>> = Mutex::new(Vec::new());

fn folder() -> Option<PathBuf> {
    if cfg!(test) {
        return None;
    }
    match std::env::var_os("RIDGELINE_CACHE_DIR") {
        Some(folder) => (!folder.is_empty()).then(|| folder.into()),
        None => directories::ProjectDirs::from("", "", "ridgeline").map(|folders| folders.cache_dir().into()),
    }
}

pub(super) fn find(key: u64, window: Window) -> Option<Arc<Eroded>> {
    let remembered = lock(&MEMORY).iter().find(|entry| entry.0 == key).map(|entry| entry.1.clone());
    let eroded = remembered.or_else(|| read(&folder()?, key, window).map(Arc::new))?;
    remember(key, &eroded);
    Some(eroded)
}

pub(super) fn keep(key: u64, eroded: &Arc<Eroded>) {
    remember(key, eroded);
    if let Some(folder) = folder().filter(|_| eroded.heights.values.len() >= LEAST_SAMPLES) {
        // A cache that cannot be written only costs time.
        _ = write(&folder, key, eroded, MOST_BYTES);
    }
}

fn remember(key: u64, eroded: &Arc<Eroded>) {
    let mut memory = lock(&MEMORY);
    memory.retain(|entry| entry.0 != key);
    memory.push((key, eroded.clone()));
    if memory.len() > MOST_IN_MEMORY {
        memory.remove(0);
    }
}

fn path(folder: &Path, key: u64) -> PathBuf {
    folder.join(format!("{key:016x}.{EXTENSION}"))
}

/// A file is the two or three fields as little-endian floats, then their hash.
fn read(folder: &Path, key: u64, window: Window) -> Option<Eroded> {
    let path = path(folder, key);
    let plane = 4 * window.len();
    let is_whole = |length: usize| length == 2 * plane + 8 || length == 3 * plane + 8;
    let bytes = is_whole(fs::metadata(&path).ok()?.len() as usize).then(|| fs::read(&path).ok())??;
    let (body, hash) = bytes.split_last_chunk()?;
    if !is_whole(bytes.len()) || u64::from_le_bytes(*hash) != xxh3_64_with_seed(body, key) {
        return None;
    }
    _ = File::options().write(true).open(&path).and_then(|file| file.set_modified(SystemTime::now()));
    let field =
        |bytes: &[u8]| Field { window, values: bytes.as_chunks().0.iter().map(|&b| f32::from_le_bytes(b)).collect() };
    let mut fields = body.chunks_exact(plane).map(field);
    Some(Eroded { heights: fields.next()?, sediment: fields.next()?, ice: fields.next() })
}

/// Writes an entry, then removes the least recently used until all fit in `most_bytes`.
fn write(folder: &Path, key: u64, eroded: &Eroded, most_bytes: u64) -> anyhow::Result<()> {
    let values = [&eroded.heights, &eroded.sediment].into_iter().chain(&eroded.ice).flat_map(|field| &field.values);
    let mut bytes: Vec<u8> = values.flat_map(|value| value.to_le_bytes()).collect();
    bytes.extend(xxh3_64_with_seed(&bytes, key).to_le_bytes());
    fs::create_dir_all(folder)?;
    crate::atomic::write(&path(folder, key), &bytes)?;

    let ours = |entry: fs::DirEntry| {
        let (file, metadata) = (entry.path(), entry.metadata().ok()?);
        let key = u64::from_str_radix(file.file_stem()?.to_str()?, 16).ok()?;
        (file == path(folder, key)).then_some((metadata.modified().ok()?, metadata.len(), file))
    };
    let mut entries: Vec<_> = fs::read_dir(folder)?.flatten().filter_map(ours).collect();
    entries.sort();
    let mut total = 0;
    for (_, size, file) in entries.into_iter().rev() {
        total += size;
        if total > most_bytes {
            _ = fs::remove_file(file);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry() -> Eroded {
        let window = Window::between([0, 0], [5, 4], 2);
        Eroded {
            heights: Field { window, values: (0..20).map(|i| i as f32).collect() },
            sediment: Field::filled(window, 0.5),
            ice: Some(Field::filled(window, 0.25)),
        }
    }

    #[test]
    fn an_entry_comes_back_whole_or_not_at_all() {
        let (folder, eroded) = (tempfile::tempdir().unwrap(), entry());
        let (folder, window) = (folder.path(), eroded.heights.window);
        write(folder, 7, &eroded, 1000).unwrap();
        assert_eq!(read(folder, 7, window), Some(eroded));
        let mut bytes = fs::read(path(folder, 7)).unwrap();
        fs::write(path(folder, 8), &bytes).unwrap();
        assert_eq!(read(folder, 8, window), None);
        bytes[30] ^= 1;
        for damaged in [&bytes[..], &bytes[..50], &[]] {
            fs::write(path(folder, 7), damaged).unwrap();
            assert_eq!(read(folder, 7, window), None);
        }
    }

    #[test]
    fn fuzz_entries() {
        let (folder, eroded) = (tempfile::tempdir().unwrap(), entry());
        write(folder.path(), 7, &eroded, 1000).unwrap();
        let whole = fs::read(path(folder.path(), 7)).unwrap();
        crate::robustness::mutator::fuzz(1000, |mutator| {
            let bytes = mutator.damage(&whole);
            fs::write(path(folder.path(), 7), &bytes).unwrap();
            assert_eq!(read(folder.path(), 7, eroded.heights.window).is_some(), bytes == whole);
        });
    }

    #[test]
    fn the_folder_stays_within_its_bound_and_keeps_other_files() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("mine.skeleton"), [0; 5000]).unwrap();
        for key in 0..9 {
            write(folder.path(), key, &entry(), 3 * 248).unwrap();
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
        assert!(folder.path().join("mine.skeleton").exists() && path(folder.path(), 8).exists());
    }
}
