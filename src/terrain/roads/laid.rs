//! The lines that are laid so far, and where a new one meets them.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::foundation::math::larger;
use crate::terrain::features::RoadLine;
use crate::terrain::grid::curve;

/// Points along lines, as `[x, z, height, half width]` with a tag, by the square that each lies in.
pub(super) type Squares<Tag> = FxHashMap<[i32; 2], Vec<([f32; 4], Tag)>>;

/// A line's place among those that are laid.
#[derive(Clone, Copy)]
pub(super) struct LineNumber(usize);

/// With how many lines it holds.
type Index = (Squares<LineNumber>, usize);

#[derive(Clone, Default)]
pub(super) struct Laid {
    lines: Vec<RoadLine>,
    /// By the bits of their spacing and side.
    indices: RefCell<FxHashMap<[u32; 2], Index>>,
}

pub(super) fn square([x, z]: [f32; 2], side: f32) -> [i32; 2] {
    [x, z].map(|at| (at / side).floor() as i32)
}

impl From<Vec<RoadLine>> for Laid {
    fn from(lines: Vec<RoadLine>) -> Self {
        Self { lines, ..Self::default() }
    }
}

impl Laid {
    pub fn lines(&self) -> &[RoadLine] {
        &self.lines
    }

    pub fn into_lines(self) -> Vec<RoadLine> {
        self.lines
    }

    pub fn push(&mut self, line: RoadLine) {
        self.lines.push(line);
    }

    pub fn truncate(&mut self, count: usize) {
        self.lines.truncate(count);
        for (squares, held) in self.indices.get_mut().values_mut().filter(|(_, held)| *held > count) {
            squares.values_mut().for_each(|points| points.retain(|(_, line)| line.0 < count));
            *held = count;
        }
    }

    pub fn widest(&self) -> f32 {
        self.lines.iter().fold(0.0, |widest, line| larger(widest, line.width))
    }

    /// Lends points `spacing` apart, in squares of a `side`.
    pub fn with_squares(&self, spacing: f32, side: f32, visit: impl FnOnce(&Squares<LineNumber>)) {
        let mut indices = self.indices.borrow_mut();
        let (squares, held) = indices.entry([spacing, side].map(f32::to_bits)).or_default();
        for (number, line) in self.lines.iter().enumerate().skip(std::mem::replace(held, self.lines.len())) {
            let points: Vec<_> = line.points.iter().map(|&[x, y, z]| [x, z, y, line.width / 2.0]).collect();
            for point in curve::respace(&points, spacing) {
                squares.entry(square([point[0], point[1]], side)).or_default().push((point, LineNumber(number)));
            }
        }
        visit(squares);
    }
}
