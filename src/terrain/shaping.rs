//! The stages that shape the ground, put together.

use super::layers::stack::LayerStack;
use super::natural::NaturalGround;
use super::roads::Roads;
use super::soundings::{Block, Sound};
use super::{Field, Lattice, Rect, Window};
use crate::foundation::Monitor;

/// The stages that shape the ground, up to the roads.
#[derive(Clone, Copy)]
pub(super) struct Shaping<'a> {
    pub ground: &'a NaturalGround,
    pub edits: &'a LayerStack,
    pub roads: &'a Roads,
}

impl Shaping<'_> {
    fn trodden(&self, window: Window) -> Field {
        let mut field = self.ground.heights(window);
        self.roads.treads.carve(self.ground, &mut field);
        field
    }

    fn with_roadbeds(&self, mut field: Field) -> Field {
        self.roads.roadbeds.carve(self.ground, &mut field);
        field
    }

    /// The heights of a window inside the world. Once `monitor` is cancelled they mean nothing.
    pub fn heights(&self, window: Window, monitor: &Monitor) -> Field {
        self.with_roadbeds(self.edits.heights_unless_cancelled(window, &|window| self.trodden(window), monitor))
    }
}

impl Sound for Shaping<'_> {
    fn lattice(&self) -> &Lattice {
        self.ground.lattice()
    }

    fn is_edited(&self, rect: Rect) -> bool {
        self.edits.touching(rect).any(|placed| placed.changes_height())
    }

    fn block(&self, window: Window, monitor: &Monitor) -> Block {
        let natural = self.with_roadbeds(self.trodden(window));
        let is_edited = self.is_edited(self.lattice().rect(window));
        Block { edited: if is_edited { self.heights(window, monitor) } else { natural.clone() }, natural }
    }
}
