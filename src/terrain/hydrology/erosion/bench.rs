//! The solver's inner step on its own, for timing.

use crate::foundation::math::{hash, unit};
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::Window;
use crate::terrain::grid::raster::{margin, tabulate};
use crate::terrain::hydrology::skeleton::flow::{Flow, Routing};
use crate::terrain::hydrology::skeleton::law::{CHANCE, Law};

/// A square of random ground that rises while its edge stays put: the usual test of landscape evolution models.
pub(crate) struct RisingBlock {
    heights: Field,
    uplift: Field,
    steepest: Vec<f32>,
    flow: Flow,
}

impl RisingBlock {
    pub fn new(side: usize) -> Self {
        let window = Window { x: 0, z: 0, width: side, height: side, level: 0 };
        Self {
            heights: tabulate(window, |i| unit(hash(1, i as i32, 0))),
            uplift: tabulate(window, |i| if margin(window, i) > 0 { 10.0 } else { 0.0 }),
            steepest: vec![1e6; window.len()],
            flow: Flow::default(),
        }
    }

    /// Lifts the ground, routes the water out of every pit, sums the drained areas, and erodes.
    pub fn step(&mut self) {
        self.heights.values.iter_mut().zip(&self.uplift.values).for_each(|(height, uplift)| *height += uplift);
        self.flow.route(&self.heights, Routing { chance: CHANCE, seed: 1, sea: f32::MIN });
        let uplifted = self.heights.values.clone();
        Law { uplifted: &uplifted, power: 0.1, hillslope: 0.0, steepest: &self.steepest, gentlest: 0.02 }
            .solve(&self.flow, &mut self.heights.values);
    }
}
