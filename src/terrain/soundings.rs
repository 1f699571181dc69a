//! The ground with and without the edits, in small blocks that are baked as they are asked for.
//!
//! Water and trails are laid on the natural ground, and follow the edits by these. A build keeps the blocks of the
//! last that its changes do not reach.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::{Field, Lattice, Rect, Window};
use crate::foundation::{Monitor, lock};
use crate::world::Point;

/// Cells along a block's side.
pub(super) const BLOCK: i32 = 32;

/// A level, and a block's column and row there.
type Key = (u32, [i32; 2]);

pub(super) struct Block {
    pub natural: Field,
    pub edited: Field,
}

/// The ground that is sounded.
pub(super) trait Sound: Sync {
    fn lattice(&self) -> &Lattice;

    /// Whether an edit may have moved the ground in a rectangle.
    fn is_edited(&self, rect: Rect) -> bool;

    fn block(&self, window: Window, monitor: &Monitor) -> Block;
}

/// The blocks that one build used.
#[derive(Clone, Default)]
pub(super) struct Sounded(HashMap<Key, Arc<Block>>);

impl Sounded {
    /// Those that some changes leave as they were, and whether that is all of them.
    pub fn sparing(&self, lattice: &Lattice, changed: &[Rect]) -> (Self, bool) {
        // Edits that read their neighbours reach farther on a coarse grid.
        let is_spared =
            |block: &Block| !changed.iter().any(|rect| rect.touches(lattice.rect(block.edited.window.grow(BLOCK))));
        let spared: HashMap<_, _> =
            self.0.iter().filter(|(_, block)| is_spared(block)).map(|(key, block)| (*key, block.clone())).collect();
        let is_all = spared.len() == self.0.len();
        (Self(spared), is_all)
    }
}

pub(super) struct Soundings<'a> {
    ground: &'a dyn Sound,
    pub monitor: &'a Monitor,
    earlier: Sounded,
    used: Mutex<Sounded>,
}

impl<'a> Soundings<'a> {
    pub fn new(ground: &'a dyn Sound, earlier: Sounded, monitor: &'a Monitor) -> Self {
        Self { ground, monitor, earlier, used: Mutex::default() }
    }

    pub fn finish(self) -> Sounded {
        std::mem::take(&mut lock(&self.used))
    }

    pub fn lattice(&self) -> &'a Lattice {
        self.ground.lattice()
    }

    /// Whether an edit may have moved the ground in a rectangle.
    pub fn is_edited(&self, rect: Rect) -> bool {
        self.ground.is_edited(rect)
    }

    /// For each of some places along a line, whether an edit may have moved the ground within `reach` of it.
    pub fn edited_along(&self, places: &[[f32; 2]], reach: f32) -> Vec<bool> {
        let is_near = |places: &[[f32; 2]]| {
            let points: Vec<_> = places.iter().map(|place| Point(place.map(f64::from))).collect();
            std::iter::repeat_n(self.is_edited(Rect::around(&points, reach.into())), places.len())
        };
        places.chunks(16).flat_map(is_near).collect()
    }

    pub fn block(&self, level: u32, index: [i32; 2]) -> Arc<Block> {
        if let Some(block) = lock(&self.used).0.get(&(level, index)) {
            return block.clone();
        }
        let block = self.earlier.0.get(&(level, index)).cloned().unwrap_or_else(|| {
            let first = index.map(|block| block * BLOCK);
            let window = Window::between(first, first.map(|line| line + BLOCK + 1), level);
            Arc::new(self.ground.block(self.lattice().whole(level).nearest_part(window), self.monitor))
        });
        lock(&self.used).0.insert((level, index), block.clone());
        block
    }

    fn indices(&self, level: u32, place: [f32; 2]) -> [f64; 2] {
        let (lattice, end) = (self.lattice(), self.lattice().whole(level).end());
        [0, 1].map(|axis| lattice.index(axis, place[axis].into(), level).clamp(0.0, f64::from(end[axis] - 1)))
    }

    /// Bakes the blocks under some places, on all threads.
    pub fn prepare(&self, places: impl Iterator<Item = (u32, [f32; 2])>) {
        let mut keys: Vec<_> =
            places.map(|(level, at)| (level, self.indices(level, at).map(|at| at as i32 / BLOCK))).collect();
        keys.dedup();
        keys.sort_unstable();
        keys.dedup();
        keys.into_par_iter()
            .filter(|_| !self.monitor.is_cancelled())
            .for_each(|(level, index)| _ = self.block(level, index));
    }

    /// The natural and the edited height at a place.
    pub fn at(&self, level: u32, place: [f32; 2]) -> [f32; 2] {
        let [x, z] = self.indices(level, place);
        let block = self.block(level, [x, z].map(|at| at as i32 / BLOCK));
        [&block.natural, &block.edited].map(|field| field.bilinear(x, z))
    }
}
