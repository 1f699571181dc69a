//! Measures what layers refer to: the ground at an anchor, the range of the ground beneath, and the patch to erode.
//!
//! Each depends on all the layers before it. Working that out afresh for each would cost the square of their number,
//! so one sweep goes up the stack, and keeps the ground as it stands so far wherever a later layer will ask.

use std::collections::HashMap;

use super::placed::Foundation;
use super::stack::LayerStack;
use crate::foundation::Monitor;
use crate::terrain::grid::field::{Beneath, Field};
use crate::terrain::grid::lattice::{Rect, Window};
use crate::world::Point;

/// The most samples on which the altitudes beneath a layer are measured.
const ALTITUDE_SAMPLES: usize = 20_000;
/// The least side, in samples, of the squares whose anchors share a probe.
const LEAST_SQUARE: i32 = 64;

/// A window of ground on its way up the stack.
struct Probe {
    window: Window,
    /// The last layer that will ask.
    last: usize,
    /// The ground so far, and the parts of layers that are still to be applied to it.
    state: Option<(Field, std::vec::IntoIter<(usize, Window)>)>,
}

impl Probe {
    /// The ground beneath a layer. Layers must ask in order.
    fn beneath(&mut self, index: usize, stack: &LayerStack, beneath: Beneath, monitor: &Monitor) -> &Field {
        let (field, parts) = self.state.get_or_insert_with(|| {
            let plan = stack.plan(self.window, self.last);
            (beneath(plan.source), plan.parts.into_iter())
        });
        while let Some(&part) = parts.as_slice().first().filter(|part| part.0 < index) {
            stack.apply(&[part], field, monitor);
            parts.next();
        }
        field
    }
}

impl LayerStack {
    /// Fills in the references of the layers from `first` on.
    pub(super) fn measure_references(
        &mut self,
        first: usize,
        on: Foundation,
        previous: Option<&Self>,
        monitor: &Monitor,
    ) {
        let anchors =
            (first..self.layers.len()).filter_map(|index| Some((index, self.around(self.layers[index].anchor?))));
        let anchors: Vec<_> = anchors.collect();
        let side = anchors.last().map_or(LEAST_SQUARE, |&(index, window)| self.square_side(window, index));
        let square = |window: Window| window.first().map(|line| line / side);
        let mut probes: HashMap<[i32; 2], Probe> = HashMap::new();
        for (last, window) in anchors {
            let probe = probes.entry(square(window)).or_insert(Probe { window, last, state: None });
            (probe.window, probe.last) = (probe.window.union(window), last);
        }
        let window = self.lattice.whole(self.lattice.level_within(ALTITUDE_SAMPLES));
        let mut survey = Probe { window, last: self.layers.len(), state: None };

        for index in (first..self.layers.len()).take_while(|_| !monitor.is_cancelled()) {
            if let Some(point @ Point([x, z])) = self.layers[index].anchor {
                let window = self.around(point);
                let probe = probes.get_mut(&square(window)).expect("every anchor has a probe");
                let ground = probe.beneath(index, self, on.beneath, monitor).extract(window);
                self.layers[index].reference.anchor = ground.sample(&self.lattice, x, z);
                probe.state.take_if(|_| probe.last == index);
            }
            if self.layers[index].uses_altitude() {
                let measure = || survey.beneath(index, self, on.beneath, monitor).range();
                self.layers[index].reference.altitudes = on.altitudes.unwrap_or_else(measure);
            }
            self.weather(index, on, previous, monitor);
            self.find_level(index, on, monitor);
        }
    }

    /// Where halos pile up, neighbouring probes would bake mostly the same ground, so the squares grow to match.
    fn square_side(&self, window: Window, index: usize) -> i32 {
        let source = self.plan(window.grow(LEAST_SQUARE / 2).intersect(self.lattice.whole(0)), index).source;
        let reach = source.width.max(source.height) as i32 - LEAST_SQUARE;
        LEAST_SQUARE.max(4 * reach)
    }

    /// The samples around a place, or around the nearest place in the world.
    fn around(&self, point: Point) -> Window {
        let world = self.lattice.bounds();
        let inside = Point([0, 1].map(|axis| point.0[axis].clamp(world.min[axis], world.max[axis])));
        self.lattice.covering(Rect::around(&[inside], 0.0), 0)
    }
}
