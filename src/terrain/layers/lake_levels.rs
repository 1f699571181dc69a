//! The level of each `lake` entry, and the ground that its water lies on.

use super::placed::Foundation;
use super::stack::LayerStack;
use crate::foundation::Monitor;
use crate::foundation::math::smaller;
use crate::terrain::grid::lattice::{Lattice, Rect, Window};
use crate::terrain::grid::shore::{Basin, Shore};
use crate::world::Shape;

/// The most samples on which a lake is measured.
const SAMPLES: usize = 256 * 256;

fn window(shore: &Shore, lattice: &Lattice) -> Window {
    let mut windows = (0..).map(|level| lattice.covering(shore.bounds.grow((0.15 * shore.size).into()), level));
    windows.find(|window| window.len() <= SAMPLES).expect("each level is half the last")
}

impl LayerStack {
    /// Measures the ground on the outline of the layer at `index`, if it is a lake.
    pub(super) fn find_level(&mut self, index: usize, on: Foundation, monitor: &Monitor) {
        let Shape::Lake(lake) = &self.layers[index].layer().shape else { return };
        let shore = Shore::new(&lake.points);
        if shore.bounds.touches(self.lattice.bounds()) {
            let ground = self.beneath(index, window(&shore, &self.lattice), on, monitor);
            let heights = shore.line.iter().map(|&[x, z]| ground.sample(&self.lattice, x.into(), z.into()));
            self.layers[index].reference.anchor = heights.fold(f32::MAX, smaller);
        }
    }

    pub fn has_lake_in(&self, rect: Rect) -> bool {
        self.touching(rect).any(|placed| matches!(placed.layer().shape, Shape::Lake(_)))
    }

    pub fn basins(&self) -> Vec<Basin> {
        let basin = |placed: &super::placed::PlacedLayer| {
            let Shape::Lake(lake) = &placed.layer().shape else { return None };
            let shore = Some(Shore::new(&lake.points)).filter(|it| it.bounds.touches(self.lattice.bounds()))?;
            let window = window(&shore, &self.lattice);
            let [xs, zs] = self.lattice.axes(window);
            let is_within = shore.distances(self.seed, &xs, &zs, 1.0).into_iter().map(|out| out < 0.0).collect();
            Some(Basin { level: placed.reference.anchor, window, is_within })
        };
        self.layers.iter().filter_map(basin).collect()
    }
}
