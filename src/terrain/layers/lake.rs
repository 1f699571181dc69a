//! The `lake` entry: its level, its bed and banks, and the ground that its water lies on.

use super::landform::Canvas;
use super::placed::Foundation;
use super::stack::LayerStack;
use crate::foundation::Monitor;
use crate::foundation::math::{ease, larger, lerp, smaller};
use crate::terrain::grid::lattice::{Lattice, Rect, Window};
use crate::terrain::grid::shore::Shore;
use crate::world::{DugLake, Shape};

/// The most samples on which a lake is measured.
const SAMPLES: usize = 256 * 256;
/// As rise over run: the beach, the bank that is cut behind it, and the back of a dam.
const BEACH: f32 = 0.07;
const CUT: f32 = 0.8;
const DAM: f32 = 0.4;

/// Where a lake's water may lie.
pub(crate) struct Basin {
    pub level: f32,
    pub window: Window,
    /// For each sample.
    pub is_within: Vec<bool>,
}

/// The metres from its shore at which a lake's banks have met the ground.
fn margin(shore: &Shore) -> f32 {
    (0.7 * shore.size).clamp(8.0, 600.0)
}

pub(super) fn bounds(lake: &DugLake) -> Rect {
    let shore = Shore::new(&lake.points);
    shore.bounds.grow((1.2 * margin(&shore)).into())
}

/// `heights`, which are those of the canvas, with a lake dug into them.
pub(super) fn dug(lake: &DugLake, canvas: &Canvas, mut heights: Vec<f32>) -> Vec<f32> {
    let (shore, level) = (Shore::new(&lake.points), canvas.anchor);
    let (margin, crown) = (margin(&shore), larger(0.06 * shore.size, 2.0 * canvas.lattice.spacing(0) as f32));
    for (height, out) in heights.iter_mut().zip(shore.distances(canvas.seed, canvas.xs, canvas.zs, margin)) {
        if out < 0.0 {
            *height = level - shore.bed(lake.depth as f32, -out);
        } else if out < margin {
            let lowest = level + smaller(BEACH * out, 0.5) - DAM * larger(out - crown, 0.0);
            let highest = level + BEACH * out + CUT * ((out * out + crown * crown).sqrt() - crown);
            *height = lerp(smaller(larger(*height, lowest), highest), *height, ease(1.5 * out / margin - 0.5));
        }
    }
    heights
}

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
