//! A spatial index that can be added to.

use crate::terrain::Rect;

/// Squares along each side of the world.
const SIDE: usize = 128;

pub(super) struct Squares<T> {
    world: Rect,
    lists: Vec<Vec<(T, Rect)>>,
}

impl<T: Copy + Ord> Squares<T> {
    pub fn new(world: Rect) -> Self {
        Self { world, lists: vec![Vec::new(); SIDE * SIDE] }
    }

    fn under(&self, rect: Rect) -> impl Iterator<Item = usize> + use<T> {
        let [columns, rows] = self.world.squares_under(rect, SIDE);
        rows.flat_map(move |row| columns.clone().map(move |column| row * SIDE + column))
    }

    pub fn insert(&mut self, item: T, bounds: Rect) {
        self.under(bounds).for_each(|square| self.lists[square].push((item, bounds)));
    }

    /// In order.
    pub fn touching(&self, rect: Rect) -> Vec<T> {
        let near = self.under(rect).flat_map(|square| &self.lists[square]);
        let mut found: Vec<_> = near.filter(|(_, bounds)| bounds.touches(rect)).map(|(item, _)| *item).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}
