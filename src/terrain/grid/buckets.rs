//! A spatial index of rectangles, so that a chunk pays only for what touches it.

use crate::terrain::grid::lattice::Rect;

/// Buckets along each side of the world.
const SIDE: usize = 64;
/// A rectangle over more buckets than this is kept in one list instead.
const MOST_BUCKETS: usize = 64;

pub(crate) struct Buckets {
    world: Rect,
    rects: Vec<Rect>,
    /// Bucket and rectangle index, sorted.
    entries: Vec<(u16, u32)>,
    large: Vec<u32>,
}

impl Buckets {
    pub fn new(world: Rect, rects: Vec<Rect>) -> Self {
        let mut index = Self { world, rects: Vec::new(), entries: Vec::new(), large: Vec::new() };
        for (number, &rect) in (0..).zip(&rects) {
            let [columns, rows] = world.squares_under(rect, SIDE);
            if columns.len() * rows.len() > MOST_BUCKETS {
                index.large.push(number);
            } else {
                index.entries.extend(
                    rows.flat_map(|row| columns.clone().map(move |column| ((row * SIDE + column) as u16, number))),
                );
            }
        }
        index.entries.sort_unstable();
        Self { rects, ..index }
    }

    /// The indices of the rectangles that touch `rect`, in order.
    pub fn touching(&self, rect: Rect) -> Vec<usize> {
        let [columns, rows] = self.world.squares_under(rect, SIDE);
        let in_row = |row: usize| {
            let at = |column: usize| self.entries.partition_point(|entry| usize::from(entry.0) < row * SIDE + column);
            self.entries.get(at(columns.start)..at(columns.end)).unwrap_or_default().iter().map(|entry| entry.1)
        };
        let candidates = rows.flat_map(in_row).chain(self.large.iter().copied()).map(|number| number as usize);
        let mut found: Vec<_> = candidates.filter(|&number| self.rects[number].touches(rect)).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}
