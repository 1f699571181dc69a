//! The rivers that there are after the edits, and how each stands to the one that nature made.

use crate::foundation::math::{larger, lerp};
use crate::terrain::features::{Mouth, River};
use crate::terrain::grid::ribbon::Piece;
use crate::terrain::hydrology::Watershed;

/// Stations over which a river that comes out of the ground gains its width.
pub(super) const SPRING: usize = 6;

/// How far a part of a river is from what nature made.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stretch {
    Natural,
    /// In its own channel, which has moved.
    Disturbed,
    New,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// `[x, z, surface, half width]`.
    pub station: [f32; 4],
    pub stretch: Stretch,
    /// Its place in the natural river.
    pub gauge: Option<usize>,
}

/// A river, or one of the parts that it has been cut into.
pub(super) struct Line {
    /// The natural river's number. The streams that leave lakes come after those.
    pub river: usize,
    pub nodes: Vec<Node>,
    /// In terms of those numbers and of the natural lakes.
    pub mouth: Mouth,
}

impl Line {
    pub fn never_rise(&mut self) {
        let mut below = f32::MIN;
        for node in self.nodes.iter_mut().rev() {
            below = larger(below, node.station[2]);
            node.station[2] = below;
        }
    }

    /// Narrows it to a spring, if it starts part of the way down its river.
    pub fn taper(&mut self) {
        if self.nodes[0].gauge.is_some_and(|index| index > 0) {
            for (index, node) in self.nodes.iter_mut().take(SPRING).enumerate() {
                node.station[3] *= lerp(0.3, 1.0, index as f32 / SPRING as f32);
            }
        }
    }

    pub fn pieces(&self, watershed: &Watershed) -> Vec<(Piece, Stretch)> {
        let piece = |pair: &[Node]| {
            let (ends, stretch) = ([pair[0].station, pair[1].station], pair[0].stretch.max(pair[1].stretch));
            match pair[0]
                .gauge
                .filter(|&index| pair[1].gauge == Some(index + 1))
                .map(|index| watershed.pieces[self.river][index])
            {
                Some(natural) if natural.ends == ends => (natural, stretch),
                Some(natural) => (Piece::of_river(ends, natural.reach), Stretch::Disturbed),
                None => (Piece::of_river(ends, 6.0 + 2.0 * ends[0][3]), Stretch::New),
            }
        };
        self.nodes.windows(2).map(piece).collect()
    }

    pub fn river(&self, watershed: &Watershed, mouth: Mouth) -> River {
        let stations = || self.nodes.iter().map(|node| node.station);
        River {
            name: watershed.rivers.get(self.river).map(|river| river.name.clone()).unwrap_or_default(),
            points: stations().map(|[x, z, surface, _]| [x, surface, z]).collect(),
            widths: stations().map(|station| 2.0 * station[3]).collect(),
            mouth,
        }
    }
}

/// The runs of natural pieces that are in none of `lines`.
pub(super) fn lost_pieces(watershed: &Watershed, lines: &[Line]) -> Vec<Vec<Piece>> {
    let mut all: Vec<Vec<_>> = watershed.pieces.iter().map(|river| river.iter().copied().map(Some).collect()).collect();
    for line in lines {
        for pair in line.nodes.windows(2).filter(|pair| pair[1].gauge.is_some()) {
            pair[0]
                .gauge
                .filter(|&index| pair[1].gauge == Some(index + 1))
                .inspect(|&index| all[line.river][index] = None);
        }
    }
    let runs = all.iter().flat_map(|river| river.split(Option::is_none)).filter(|run| !run.is_empty());
    runs.map(|run| run.iter().flatten().copied().collect()).collect()
}
