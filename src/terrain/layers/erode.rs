//! The entries that erode: the patch that each is solved on, and what it tells the masks of materials.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::placed::{Foundation, PlacedLayer};
use super::stack::LayerStack;
use crate::foundation::Monitor;
use crate::foundation::math::{fingerprint, larger, lerp, saturate};
use crate::terrain::grid::lattice::{Lattice, Window};
use crate::terrain::hydrology::Weathering;
use crate::terrain::masks::samples::{GroundSamples, Water};
use crate::world::{Erode, Shape};

/// The most samples that a region is solved on, and a stroke, which is solved again for each dab.
const MOST_SAMPLES: [usize; 2] = [530 * 530, 150 * 150];

fn patch(placed: &PlacedLayer, erode: &Erode, lattice: &Lattice) -> Window {
    let most = MOST_SAMPLES[usize::from(!erode.points.is_empty() && !placed.layer().options.eroded)];
    let window = |level| lattice.covering(placed.bounds, level).grow(2).intersect(lattice.whole(level));
    (0..30).map(window).find(|window| window.len() <= most).unwrap_or(window(30))
}

impl LayerStack {
    /// Solves an entry on the ground beneath it, unless `previous` has one that was given the same.
    pub(super) fn weather(&mut self, index: usize, on: Foundation, previous: Option<&Self>, monitor: &Monitor) {
        let (placed, lattice) = (&self.layers[index], &self.lattice);
        let Shape::Erode(erode) = &placed.layer().shape else { return };
        let window = patch(placed, erode, lattice);
        if !placed.bounds.touches(lattice.bounds()) || window.width.min(window.height) < 3 {
            return;
        }
        let ground = self.beneath(index, window, on, monitor);
        let exposed = placed.exposure(lattice, on.seed, &ground, window);
        let hashes = [&ground.values, &exposed].map(|values| xxh3_64(bytemuck::cast_slice(values)));
        let key = fingerprint(&(hashes, window.first(), window.end(), window.level, erode.gullies, erode.deposits));
        let mut earlier = previous.iter().flat_map(|stack| stack.touching(placed.bounds));
        let solved = earlier.find(|old| old.reference.weathering == key).and_then(|old| old.weathering.clone());
        let solved =
            solved.unwrap_or_else(|| Arc::new(Weathering::solve(erode, lattice, &ground, exposed, on.seed, monitor)));
        let placed = &mut self.layers[index];
        (placed.weathering, placed.reference.weathering) = (Some(solved), key);
    }

    /// Gives samples the flow and sediment that its entries have left there.
    pub fn wash(&self, samples: &mut GroundSamples) {
        if !self.erodes {
            return;
        }
        let bounds = samples.bounds();
        for placed in self.touching(bounds) {
            let Some(weathering) = &placed.weathering else { continue };
            let (count, exposed) = (samples.len(), placed.exposure_at(samples));
            let [flow, sediment] = [&weathering.flow, &weathering.sediment]
                .map(|field| field.resample(&self.lattice, &samples.xs, &samples.zs));
            let water = samples.water.get_or_insert_with(|| Water::dry(count));
            for (i, share) in exposed.into_iter().map(saturate).enumerate().filter(|(_, share)| *share > 0.0) {
                water.flow[i] = lerp(water.flow[i], flow[i], share);
                water.sediment[i] = lerp(water.sediment[i], sediment[i], share);
                water.wetness[i] = lerp(water.wetness[i], larger(1.4 * flow[i], 0.5 * water.wetness[i]), share);
            }
        }
    }
}
