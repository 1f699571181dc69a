//! Holds erosion to a sketch (after Schott and others 2023).
//!
//! The strokes shape the uplift, and give every round of the solver a floor and a ceiling, so valleys, spurs and divides
//! grow to suit them. What ice and debris then do to a summit or a river's bed is made good at the end.

mod bounds;
mod crests;
#[cfg(test)]
mod tests;
mod verdict;
mod waters;

use self::bounds::{Bounds, stamp};
use self::crests::Crests;
pub(super) use self::crests::Steepening;
use self::waters::Waters;
use super::skeleton::Land;
use crate::foundation::math::{ease, larger, smaller};
use crate::terrain::grid::raster::{blur, tabulate};
use crate::terrain::grid::shore::Shore;
use crate::terrain::{Field, Window};
use crate::world::Sketch;

/// The most samples on which heights are found for the strokes.
const PLANNING_SAMPLES: usize = 110 * 110;
/// The rise over run of the uplift beside a valley, and of the ground behind a coast, at the least and the most.
const VALLEY_SIDE: f32 = 0.45;
const INLAND: [f32; 2] = [0.1, 0.45];
/// The metres from a coast within which it has a say.
const COASTAL: f32 = 3500.0;

/// A sketch, with a height for every part of it.
pub(crate) struct Plan<'a> {
    sketch: &'a Sketch,
    coasts: Vec<Shore>,
    pub crests: Crests,
    pub waters: Waters,
}

/// The ground with sea outside some coasts, and land within them.
fn with_coasts(land: &Land, coasts: &[Shore], ground: &Field) -> Field {
    let Some(sea) = land.params.sea_level.filter(|_| !coasts.is_empty()).map(|it| it as f32) else {
        return ground.clone();
    };
    let coarse = land.coarser(ground.window, 400 * 400);
    let ([xs, zs], mut out) = (land.lattice.axes(coarse), Field::filled(coarse, COASTAL));
    for coast in coasts {
        out.values
            .iter_mut()
            .zip(coast.distances(land.seed, &xs, &zs, COASTAL))
            .for_each(|(out, own)| *out = smaller(*out, own));
    }
    let out = out.spread(ground.window);
    tabulate(ground.window, |i| match out[i] {
        out if out > 0.0 => sea - smaller(0.12 * out, 150.0),
        out => ground.values[i]
            .clamp(sea + smaller(-out * INLAND[0], 160.0 * ease(-out / 1600.0) + 20.0), sea - out * INLAND[1]),
    })
}

impl<'a> Plan<'a> {
    /// `uplift` is the land before erosion.
    pub fn new(land: &Land, sketch: &'a Sketch, uplift: &Field) -> Self {
        let coasts: Vec<_> = sketch.coasts.iter().map(|coast| Shore::new(&coast.points)).collect();
        let ground =
            blur(with_coasts(land, &coasts, &uplift.decimate(land.coarser(uplift.window, PLANNING_SAMPLES))), 1);
        let [low, high] = ground.range();
        let low = larger(low, smaller(land.sea(), high));
        let mut crests = Crests::new(land, sketch, &ground, [low, high]);
        let waters = Waters::new(land, sketch, &crests.uplift(land, &ground), low, land.cell(uplift.window));
        crests.lower_ridges(|at| waters.highest_ground(at));
        Self { sketch, coasts, crests, waters }
    }

    /// The land before erosion, with high ground under the crests and low ground under the waters.
    pub fn uplift(&self, land: &Land, ground: &Field) -> Field {
        let mut uplift = self.crests.uplift(land, &with_coasts(land, &self.coasts, ground));
        if !land.is_young() {
            let waters = self.waters.points(land.cell(ground.window).max(100.0));
            stamp(land, &mut uplift, waters, 3000.0, |height, _, metres, level| {
                smaller(height, level + VALLEY_SIDE * metres)
            });
        }
        self.bounds(land, ground.window).held(&uplift)
    }

    pub fn bounds(&self, land: &Land, window: Window) -> Bounds {
        let mut bounds = self.crests.bounds(land, window);
        self.waters.confine(land, &mut bounds);
        bounds
    }

    /// Makes finished ground meet the sketch. That is little work, since it has grown to suit.
    pub fn make_good(&self, land: &Land, heights: &mut Field) {
        self.crests.make_good(land, heights);
        self.waters.make_good(land, heights);
    }
}
