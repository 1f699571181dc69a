//! Undo and redo, as whole worlds that share their layers.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::World;
use crate::world::{Document, Layer};

const MOST_STEPS: usize = 1000;
/// Steps share their layers but not their lists of them, so a world with very many keeps fewer steps.
const MOST_LISTED: usize = 8_000_000;

/// Like `==` on the documents, but does not look inside the layers that both share.
pub(super) fn same(a: &World, b: &World) -> bool {
    let lists = |a: &[Arc<Layer>], b: &[Arc<Layer>]| {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| Arc::ptr_eq(a, b) || a == b)
    };
    let rest = |world: &World| Document { layers: Vec::new(), edits: Vec::new(), ..world.document.clone() };
    lists(&a.document.edits, &b.document.edits) && lists(&a.document.layers, &b.document.layers) && rest(a) == rest(b)
}

#[derive(Default)]
pub(super) struct History {
    past: VecDeque<World>,
    future: Vec<World>,
    /// The world before the step in progress.
    step: Option<World>,
}

impl History {
    /// Notes that `before` has just been changed.
    pub fn record(&mut self, before: World) {
        self.step.get_or_insert(before);
    }

    pub fn commit(&mut self, now: &World) {
        let Some(before) = self.step.take().filter(|before| !same(before, now)) else { return };
        let listed = before.document.layers.len() + before.document.edits.len() + 16 * before.document.markers.len();
        self.future.clear();
        self.past.push_back(before);
        let excess = self.past.len().saturating_sub(MOST_STEPS.min(MOST_LISTED / listed.max(1)));
        self.past.drain(..excess);
    }

    /// Every world that it can go back or forward to.
    pub fn worlds_mut(&mut self) -> impl Iterator<Item = &mut World> {
        self.past.iter_mut().chain(&mut self.future).chain(&mut self.step)
    }

    pub fn can_undo(&self) -> bool {
        self.step.is_some() || !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        self.step.is_none() && !self.future.is_empty()
    }

    pub fn undo(&mut self, now: &World) -> Option<World> {
        self.commit(now);
        self.past.pop_back().inspect(|_| self.future.push(now.clone()))
    }

    pub fn redo(&mut self, now: &World) -> Option<World> {
        self.commit(now);
        self.future.pop().inspect(|_| self.past.push_back(now.clone()))
    }
}
