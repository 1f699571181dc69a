//! The strokes of a sketch, handled alike whatever they stand for.

use glam::DVec2;

use super::figure::{MOST_POINTS, point};
use crate::world::{Document, Peak, Point, Sketch, SketchLine, SketchOutline};

/// The most strokes of one pen that a world file may have.
const MOST_STROKES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pen {
    Peak,
    Ridge,
    River,
    Lake,
    Coast,
}

/// Undo can take it away, so every use allows for its absence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stroke {
    pub pen: Pen,
    pub index: usize,
}

impl Pen {
    pub const ALL: [Self; 5] = [Self::Peak, Self::Ridge, Self::River, Self::Lake, Self::Coast];

    pub fn is_outline(self) -> bool {
        matches!(self, Self::Lake | Self::Coast)
    }

    /// Its strokes, each with its points.
    pub fn strokes(self, sketch: &Sketch) -> impl Iterator<Item = (Stroke, &[Point])> {
        let lines: Vec<&[Point]> = match self {
            Self::Peak => sketch.peaks.iter().map(|peak| std::slice::from_ref(&peak.position)).collect(),
            Self::Ridge => sketch.ridges.iter().map(|line| &line.points[..]).collect(),
            Self::River => sketch.rivers.iter().map(|line| &line.points[..]).collect(),
            Self::Lake => sketch.lakes.iter().map(|outline| &outline.points[..]).collect(),
            Self::Coast => sketch.coasts.iter().map(|outline| &outline.points[..]).collect(),
        };
        lines.into_iter().enumerate().map(move |(index, points)| (Stroke { pen: self, index }, points))
    }

    /// Whether the sketch has as many of its strokes as it may.
    pub fn is_spent(self, document: &Document) -> bool {
        document.sketch.as_ref().is_some_and(|sketch| self.strokes(sketch).count() >= MOST_STROKES)
    }

    /// Adds a stroke through some places, unless they are too few or the sketch [is full](Self::is_spent). A peak is like `peak`.
    pub fn draw(self, document: &mut Document, places: &[DVec2], peak: &Peak) -> Option<Stroke> {
        let least = if self == Self::Peak { 1 } else { 2 + usize::from(self.is_outline()) };
        let index = document.sketch.as_ref().map_or(0, |sketch| self.strokes(sketch).count());
        if places.len() < least || self.is_spent(document) {
            return None;
        }
        let count = places.len().min(MOST_POINTS);
        let kept = |step: usize| point(places[step * (places.len() - 1) / (count - 1).max(1)].round());
        let (points, sketch): (Vec<_>, _) = ((0..count).map(kept).collect(), document.sketch.get_or_insert_default());
        match self {
            Self::Peak => sketch.peaks.push(Peak { position: points[0], ..peak.clone() }),
            Self::Ridge => sketch.ridges.push(SketchLine { points }),
            Self::River => sketch.rivers.push(SketchLine { points }),
            Self::Lake => sketch.lakes.push(SketchOutline { points }),
            Self::Coast => sketch.coasts.push(SketchOutline { points }),
        }
        Some(Stroke { pen: self, index })
    }
}

impl Stroke {
    pub fn points(self, document: &Document) -> Option<&[Point]> {
        Some(self.pen.strokes(document.sketch.as_ref()?).nth(self.index)?.1)
    }

    pub fn peak(self, document: &mut Document) -> Option<&mut Peak> {
        document.sketch.as_mut()?.peaks.get_mut(self.index).filter(|_| self.pen == Pen::Peak)
    }

    /// As warnings name it.
    pub fn key(self) -> String {
        format!("sketch.{:?}s[{}]", self.pen, self.index).to_lowercase()
    }

    pub fn name(self) -> String {
        format!("{:?} {}", self.pen, self.index + 1)
    }

    pub fn shift(self, document: &mut Document, by: DVec2) -> Option<()> {
        let (sketch, index) = (document.sketch.as_mut()?, self.index);
        let points = match self.pen {
            Pen::Peak => std::slice::from_mut(&mut sketch.peaks.get_mut(index)?.position),
            Pen::Ridge => &mut sketch.ridges.get_mut(index)?.points,
            Pen::River => &mut sketch.rivers.get_mut(index)?.points,
            Pen::Lake => &mut sketch.lakes.get_mut(index)?.points,
            Pen::Coast => &mut sketch.coasts.get_mut(index)?.points,
        };
        points.iter_mut().for_each(|at| *at = point(DVec2::from(at.0) + by.round()));
        Some(())
    }

    pub fn remove(self, document: &mut Document) -> Option<()> {
        self.points(document)?;
        let sketch = document.sketch.as_mut()?;
        match self.pen {
            Pen::Peak => _ = sketch.peaks.remove(self.index),
            Pen::Ridge => _ = sketch.ridges.remove(self.index),
            Pen::River => _ = sketch.rivers.remove(self.index),
            Pen::Lake => _ = sketch.lakes.remove(self.index),
            Pen::Coast => _ = sketch.coasts.remove(self.index),
        }
        document.sketch.take_if(|sketch| *sketch == Sketch::default());
        Some(())
    }
}
