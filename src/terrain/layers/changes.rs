//! Which layers a window depends on, and where two stacks differ.

use super::stack::LayerStack;
use crate::foundation::math::fingerprint;
use crate::terrain::grid::lattice::{Rect, Window};
use crate::world::{Layer, Point, Shape};

/// More changed rectangles than this are taken as one.
const MOST_RECTS: usize = 64;

impl LayerStack {
    /// A hash of every layer that can affect a full-resolution window, and the window of the ground beneath that
    /// they read.
    pub fn stamp(&self, window: Window) -> (u64, Window) {
        let plan = self.plan(window, self.layers.len());
        let shapes = plan.parts.iter().map(|&(index, _)| &self.layers[index]);
        let marks = self.touching(self.lattice.rect(window)).filter(|placed| !placed.changes_height());
        (fingerprint(&shapes.chain(marks).map(|placed| placed.fingerprint()).collect::<Vec<_>>()), plan.source)
    }

    /// Whether the same layers shape the ground in a rectangle as in `old`.
    pub fn shapes_alike(&self, old: &Self, rect: Rect) -> bool {
        let [new, old] =
            [self, old].map(|stack| stack.touching(rect).filter(|it| it.changes_height()).collect::<Vec<_>>());
        new.len() == old.len()
            && new.iter().zip(old).all(|(new, old)| new.is_same(old) && new.reference == old.reference)
    }

    /// Where this stack's result can differ from `old`'s, given where the ground beneath them differs.
    pub fn differences(&self, old: &Self, mut changed: Vec<Rect>) -> Vec<Rect> {
        let head = self.layers.iter().zip(&old.layers).take_while(|(a, b)| a.is_same(b)).count();
        let (new, gone) = (&self.layers[head..], &old.layers[head..]);
        let tail = new.iter().rev().zip(gone.iter().rev()).take_while(|(a, b)| a.is_same(b)).count();
        let (new, gone) = (&new[..new.len() - tail], &gone[..gone.len() - tail]);
        for index in 0..=self.layers.len() {
            if index == head {
                match (new, gone) {
                    ([new], [gone])
                        if new.has_files_of(gone)
                            && let Some(added) = extension(new.layer(), gone.layer()) =>
                    {
                        changed.push(added)
                    }
                    _ => changed.extend(new.iter().chain(gone).map(|placed| placed.bounds)),
                }
            }
            let Some(placed) = self.layers.get(index) else { break };
            if changed.len() > MOST_RECTS {
                changed = vec![changed.into_iter().fold(Rect::NOWHERE, Rect::union)];
            }
            let before = if index < head {
                Some(index)
            } else {
                (index >= head + new.len()).then(|| index - new.len() + gone.len())
            };
            if before.is_some_and(|before| old.layers[before].reference != placed.reference) {
                changed.push(placed.bounds);
            }
            let halo = f64::from(placed.halo(&self.lattice, 0)) * self.lattice.spacing(0);
            for rect in changed.iter_mut().filter(|rect| halo > 0.0 && rect.grow(halo).touches(placed.bounds)) {
                *rect = rect.union(rect.grow(halo).intersect(placed.bounds));
            }
        }
        changed
    }
}

/// If `new` is the stroke `old` with more points, the ground under those.
fn extension(new: &Layer, old: &Layer) -> Option<Rect> {
    fn course(layer: &mut Layer) -> Option<(Vec<Point>, f64)> {
        match &mut layer.shape {
            Shape::Sculpt(stroke) => Some((std::mem::take(&mut stroke.points), stroke.radius)),
            Shape::Paint(stroke) => Some((std::mem::take(&mut stroke.points), stroke.radius)),
            Shape::Plant(stroke) => Some((std::mem::take(&mut stroke.points), stroke.radius)),
            _ => None,
        }
    }
    let (mut new, mut old) = (new.clone(), old.clone());
    let ((points, radius), (before, _)) = (course(&mut new)?, course(&mut old)?);
    (new == old && points.starts_with(&before)).then(|| Rect::around(&points[before.len().saturating_sub(1)..], radius))
}
