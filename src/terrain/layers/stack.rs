//! An ordered list of layers, applied to any window with just the halo that it needs.

use std::sync::Arc;

use anyhow::Result;

use super::placed::{Foundation, PlacedLayer};
use crate::foundation::Monitor;
use crate::terrain::grid::buckets::Buckets;
use crate::terrain::grid::field::{Beneath, Field};
use crate::terrain::grid::lattice::{Lattice, Rect, Window};
use crate::world::{Layer, Shape};

pub(crate) struct LayerStack {
    pub(super) lattice: Arc<Lattice>,
    pub(super) seed: u32,
    pub(super) layers: Vec<PlacedLayer>,
    index: Buckets,
    /// Whether any of them erodes.
    pub(super) erodes: bool,
}

/// The layers that reach a window, each with the samples it must change, and the ground that they start from.
pub(super) struct Plan {
    pub parts: Vec<(usize, Window)>,
    pub source: Window,
}

impl LayerStack {
    /// `previous` is an earlier stack on the same foundation, whose measurements are kept as far as the two agree.
    pub fn new(entries: &[Arc<Layer>], on: Foundation, previous: Option<&Self>, monitor: &Monitor) -> Result<Self> {
        let enabled = entries.iter().filter(|layer| layer.options.enabled);
        let mut layers = Vec::with_capacity(entries.len());
        for layer in enabled {
            match previous.and_then(|stack| stack.layers.get(layers.len())?.reused_for(layer)) {
                Some(placed) => layers.push(placed),
                None => layers.extend(PlacedLayer::all(layer, on).take_while(|_| !monitor.is_cancelled())),
            }
        }
        let mut known = 0;
        for (new, old) in layers.iter_mut().zip(previous.iter().flat_map(|stack| &stack.layers)) {
            if !new.is_same(old) {
                break;
            }
            (new.reference, new.weathering, known) = (old.reference, old.weathering.clone(), known + 1);
        }
        let index = Buckets::new(on.lattice.bounds(), layers.iter().map(|placed| placed.bounds).collect());
        let erodes = layers.iter().any(|placed| matches!(placed.layer().shape, Shape::Erode(_)));
        let mut stack = Self { lattice: on.lattice.clone(), seed: on.seed, layers, index, erodes };
        stack.measure_references(known, on, previous, monitor);
        monitor.check().map(|()| stack)
    }

    /// The ground under the layer at `index`.
    pub(super) fn beneath(&self, index: usize, window: Window, on: Foundation, monitor: &Monitor) -> Field {
        let plan = self.plan(window, index);
        let mut ground = (on.beneath)(plan.source);
        self.apply(&plan.parts, &mut ground, monitor);
        ground.into_window(window)
    }

    /// The layers that touch a rectangle, in order.
    pub fn touching(&self, rect: Rect) -> impl Iterator<Item = &PlacedLayer> {
        self.index.touching(rect).into_iter().map(|index| &self.layers[index])
    }

    /// Walks the first `count` layers backward, widening the window by each one's halo where that layer is.
    pub(super) fn plan(&self, window: Window, count: usize) -> Plan {
        let find = |window: Window, count: usize| {
            let mut found = self.index.touching(self.lattice.rect(window));
            found.retain(|&index| index < count && self.layers[index].changes_height());
            found
        };
        let mut plan = Plan { parts: Vec::new(), source: window };
        let (mut searched, mut slack, mut pending) = (window, 1, find(window, count));
        while let Some(index) = pending.pop() {
            let placed = &self.layers[index];
            let part = self.lattice.covering(placed.bounds, window.level).intersect(plan.source);
            if part.is_empty() || !placed.bounds.touches(self.lattice.rect(plan.source)) {
                continue;
            }
            plan.parts.push((index, part));
            let read = part.grow(placed.halo(&self.lattice, window.level)).intersect(self.lattice.whole(window.level));
            plan.source = plan.source.union(read);
            if searched.union(read) != searched {
                // Looking twice as far ahead each time keeps the searches few.
                slack *= 2;
                searched = plan.source.grow(slack);
                pending = find(searched, index);
            }
        }
        plan.parts.reverse();
        plan
    }

    /// The heights of a window inside the world.
    pub fn heights(&self, window: Window, beneath: Beneath) -> Field {
        self.heights_unless_cancelled(window, beneath, &Monitor::default())
    }

    /// The same, but once `monitor` is cancelled it soon ends, with heights that mean nothing.
    pub fn heights_unless_cancelled(&self, window: Window, beneath: Beneath, monitor: &Monitor) -> Field {
        let plan = self.plan(window, self.layers.len());
        let mut field = beneath(plan.source);
        self.apply(&plan.parts, &mut field, monitor);
        field.into_window(window)
    }

    pub(super) fn apply(&self, parts: &[(usize, Window)], field: &mut Field, monitor: &Monitor) {
        for &(index, part) in parts.iter().take_while(|_| !monitor.is_cancelled()) {
            self.layers[index].apply(&self.lattice, self.seed, field, part, monitor);
        }
    }
}
