//! Bakes chunks in the background, most wanted first.

use std::collections::{HashSet, VecDeque};
use std::sync::{Arc, Mutex};

use super::chunk::{Chunk, ChunkKey};
use crate::explore::Scene;
use crate::foundation::{Waker, lock};

/// Finished chunks that may wait to be collected, which bounds their memory while no frames are drawn.
const MOST_WAITING: usize = 48;

/// What chunks are baked from.
#[derive(Clone)]
pub(crate) struct Recipe {
    pub scene: Scene,
    pub revision: u64,
    /// The metres that a pixel covers at the nearest that a level 1 chunk is drawn.
    pub footprint: f32,
}

impl Recipe {
    pub fn bake(&self, key: ChunkKey) -> Chunk {
        let footprint = if key.level == 0 { 0.0 } else { self.footprint * (1 << (key.level - 1)) as f32 };
        Chunk::bake(&self.scene, key, footprint)
    }
}

#[derive(Default)]
struct Orders {
    recipe: Option<Recipe>,
    queue: VecDeque<ChunkKey>,
    /// Being baked, or finished but not collected.
    taken: HashSet<ChunkKey>,
    done: VecDeque<(Chunk, u64)>,
    workers: usize,
}

pub(crate) struct Baker {
    orders: Arc<Mutex<Orders>>,
    wake: Waker,
}

impl Baker {
    pub fn new(wake: Waker) -> Self {
        Self { orders: Arc::default(), wake }
    }

    /// Replaces the queue, so that chunks no longer wanted are never baked.
    pub fn order(&self, recipe: &Recipe, keys: Vec<ChunkKey>) {
        let mut orders = lock(&self.orders);
        orders.queue = keys.into_iter().filter(|key| !orders.taken.contains(key)).collect();
        orders.recipe = Some(recipe.clone());
        while orders.workers < rayon::current_num_threads().min(orders.queue.len()) {
            orders.workers += 1;
            Self::work(self.orders.clone(), self.wake.clone());
        }
    }

    /// Bakes one chunk and goes to the back of the pool's queue, so that a rebuild of the world is not kept waiting.
    fn work(shared: Arc<Mutex<Orders>>, wake: Waker) {
        rayon::spawn_fifo(move || {
            let mut orders = lock(&shared);
            let next = if orders.done.len() < MOST_WAITING { orders.queue.pop_front() } else { None };
            let (Some(key), Some(recipe)) = (next, orders.recipe.clone()) else { return orders.workers -= 1 };
            orders.taken.insert(key);
            drop(orders);
            let chunk = recipe.bake(key);
            lock(&shared).done.push_back((chunk, recipe.revision));
            wake();
            Self::work(shared, wake);
        });
    }

    /// A finished chunk, with the revision that it was baked from.
    pub fn collect(&self) -> Option<(Chunk, u64)> {
        let mut orders = lock(&self.orders);
        let (chunk, revision) = orders.done.pop_front()?;
        orders.taken.remove(&chunk.key);
        Some((chunk, revision))
    }
}

impl Drop for Baker {
    fn drop(&mut self) {
        lock(&self.orders).queue.clear();
    }
}
