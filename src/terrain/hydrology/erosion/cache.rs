//! Keeps solved skeletons by the hash of their inputs: the last few in memory, and more on disk.

use std::sync::{Arc, Mutex};

use crate::foundation::disk_cache::DiskCache;
use crate::foundation::lock;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::Window;
use crate::terrain::hydrology::skeleton::Eroded;

const MOST_IN_MEMORY: usize = 3;
const MOST_BYTES: u64 = 256 << 20;
/// A smaller skeleton is solved about as quickly as a file is written.
const LEAST_SAMPLES: usize = 100_000;

/// The most recently used last.
static MEMORY: Mutex<Vec<(u64, Arc<Eroded>)>> = Mutex::new(Vec::new());

/// Tests have none, since they are there to run the solver.
fn disk() -> Option<DiskCache> {
    DiskCache::of_user("skeleton", MOST_BYTES).filter(|_| !cfg!(test))
}

pub(crate) fn find(key: u64, window: Window) -> Option<Arc<Eroded>> {
    let remembered = lock(&MEMORY).iter().find(|entry| entry.0 == key).map(|entry| entry.1.clone());
    let eroded = remembered.or_else(|| decode(&disk()?.read(key)?, window).map(Arc::new))?;
    remember(key, &eroded);
    Some(eroded)
}

pub(crate) fn keep(key: u64, eroded: &Arc<Eroded>) {
    remember(key, eroded);
    if let Some(disk) = disk().filter(|_| eroded.heights.values.len() >= LEAST_SAMPLES) {
        disk.write(key, encode(eroded));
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

/// The two or three fields, as little-endian floats.
fn encode(eroded: &Eroded) -> Vec<u8> {
    let values = [&eroded.heights, &eroded.sediment].into_iter().chain(&eroded.ice).flat_map(|field| &field.values);
    values.flat_map(|value| value.to_le_bytes()).collect()
}

fn decode(bytes: &[u8], window: Window) -> Option<Eroded> {
    let field =
        |bytes: &[u8]| Field { window, values: bytes.as_chunks().0.iter().map(|&b| f32::from_le_bytes(b)).collect() };
    let mut fields = bytes.chunks_exact(size_of::<f32>() * window.len()).map(field);
    Some(Eroded { heights: fields.next()?, sediment: fields.next()?, ice: fields.next() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_skeleton_comes_back_with_or_without_its_ice() {
        let window = Window::between([0, 0], [5, 4], 2);
        for ice in [None, Some(Field::filled(window, 0.25))] {
            let heights = Field { window, values: (0..20).map(|i| i as f32).collect() };
            let eroded = Eroded { heights, sediment: Field::filled(window, 0.5), ice };
            assert_eq!(decode(&encode(&eroded), window), Some(eroded));
        }
    }
}
