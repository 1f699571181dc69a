//! The chunks at hand, each in a slot of the renderer's atlas.

use rustc_hash::FxHashMap;

use super::chunk::{Chunk, ChunkKey};

/// Seconds over which a new chunk morphs in from its parent.
const ARRIVAL_SECONDS: f32 = 0.2;

pub(crate) struct Resident {
    pub chunk: Chunk,
    pub slot: usize,
    /// Falls from 1 to 0 as the chunk morphs in.
    pub arrival: f32,
    /// The revision of the world that it shows, and the last one that changed its ground.
    pub baked: u64,
    pub changed: u64,
    /// The frame that last wanted it.
    used: u64,
}

/// Holds at most a fixed number of chunks, dropping the one unused for longest.
pub(crate) struct Cache {
    slots: Vec<Resident>,
    index: FxHashMap<ChunkKey, usize>,
    capacity: usize,
    frame: u64,
    /// Slots whose chunks the renderer does not have yet.
    fresh: Vec<usize>,
}

impl Cache {
    pub fn new(capacity: usize) -> Self {
        Self { slots: Vec::new(), index: FxHashMap::default(), capacity, frame: 2, fresh: Vec::new() }
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn get(&self, key: ChunkKey) -> Option<&Resident> {
        self.index.get(&key).map(|&slot| &self.slots[slot])
    }

    pub fn slot(&self, slot: usize) -> &Chunk {
        &self.slots[slot].chunk
    }

    pub fn residents(&mut self) -> &mut [Resident] {
        &mut self.slots
    }

    pub fn next_frame(&mut self, seconds: f32) {
        self.frame += 1;
        self.slots
            .iter_mut()
            .for_each(|resident| resident.arrival = (resident.arrival - seconds / ARRIVAL_SECONDS).max(0.0));
    }

    /// Keeps a chunk from being dropped in this frame or the next.
    pub fn touch(&mut self, key: ChunkKey) -> Option<&Resident> {
        let resident = &mut self.slots[*self.index.get(&key)?];
        resident.used = self.frame;
        Some(resident)
    }

    /// How many more chunks could be taken in now.
    pub fn room(&self) -> usize {
        self.capacity - self.slots.iter().filter(|resident| resident.used + 1 >= self.frame).count()
    }

    /// Takes in a chunk baked from `revision`, unless every slot is in use.
    pub fn insert(&mut self, chunk: Chunk, revision: u64, arrival: f32) {
        let key = chunk.key;
        let mut resident =
            Resident { chunk, slot: self.slots.len(), arrival, baked: revision, changed: 0, used: self.frame };
        if let Some(old) = self.get(key) {
            if old.baked > revision {
                return;
            }
            resident = Resident { slot: old.slot, arrival: old.arrival, changed: old.changed, ..resident };
        } else if self.slots.len() == self.capacity {
            let Some(oldest) = self.slots.iter().filter(|old| old.used + 1 < self.frame).min_by_key(|old| old.used)
            else {
                return;
            };
            resident.slot = oldest.slot;
            self.index.remove(&oldest.chunk.key);
        }
        let slot = resident.slot;
        self.index.insert(key, slot);
        if !self.fresh.contains(&slot) {
            self.fresh.push(slot);
        }
        if slot == self.slots.len() { self.slots.push(resident) } else { self.slots[slot] = resident }
    }

    /// Hands each new chunk to `upload`, and then frees its texels and props.
    pub fn drain_fresh(&mut self, mut upload: impl FnMut(usize, &Chunk)) {
        for slot in self.fresh.drain(..) {
            upload(slot, &self.slots[slot].chunk);
            let chunk = &mut self.slots[slot].chunk;
            (chunk.texels, chunk.props) = Default::default();
        }
    }
}
