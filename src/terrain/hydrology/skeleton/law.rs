//! The stream-power law, as one implicit step (Braun and Willett 2013).

use super::flow::Flow;
use crate::foundation::math::{larger, smaller};

/// The gentlest slope that sediment leaves.
pub(crate) const LEAST_SLOPE: f32 = 0.001;
/// See [`super::flow::Routing::chance`].
pub(crate) const CHANCE: f32 = 0.65;
/// One step's equation at each cell.
pub(crate) struct Law<'a> {
    /// The heights that the land would have with no water.
    pub uplifted: &'a [f32],
    /// Erodibility times time.
    pub power: f32,
    /// Cells added to every drained area. Ground that drains much less is an even slope, with no valley in it.
    pub hillslope: f32,
    /// The most that a cell may stand above its receiver, per cell of run.
    pub steepest: &'a [f32],
    /// The least that it may.
    pub gentlest: f32,
}

impl Law<'_> {
    /// Solves for every cell but the outlets.
    pub fn solve(&self, flow: &Flow, heights: &mut [f32]) {
        self.solve_within(flow, heights, |_, height| height);
    }

    /// The same, where `held` gives the height that a cell has instead of the one that the law gives it.
    pub fn solve_within(&self, flow: &Flow, heights: &mut [f32], held: impl Fn(usize, f32) -> f32) {
        for (cell, receiver) in flow.upstream().filter(|(cell, receiver)| cell != receiver) {
            let (run, below) = (flow.runs[cell], heights[receiver]);
            let kept = run / (run + self.power * (flow.areas[cell] + self.hillslope).sqrt());
            let rise = smaller((self.uplifted[cell] - below) * kept, self.steepest[cell] * run);
            heights[cell] = held(cell, below + larger(rise, self.gentlest * run));
        }
    }
}
