//! The library's ways to ask for a region of the world.

use anyhow::anyhow;
use rayon::prelude::*;

use crate::terrain::scatter::habitat::Population;
use crate::terrain::{Build, Instance, Rect, Terrain};
use crate::{Error, World};

/// The most samples that one call may bake: a gibibyte of heights.
const MOST_SAMPLES: usize = 1 << 28;
/// Cells along the side of the squares that a large region's trees are placed in.
const PLOT_CELLS: f64 = 128.0;

/// A baked rectangle of heights.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeightGrid {
    /// The `[x, z]` of the first sample, in the north-west.
    pub origin: [f64; 2],
    /// Metres between samples.
    pub spacing: f64,
    /// Samples from west to east.
    pub columns: usize,
    /// Samples from north to south.
    pub rows: usize,
    /// Heights in metres, in rows from north to south.
    pub heights: Vec<f32>,
}

impl std::fmt::Debug for Terrain {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Terrain").field("bounds", &self.bounds()).finish_non_exhaustive()
    }
}

impl Terrain {
    /// Does the work that needs the whole world. After this, any region costs only its own size.
    pub fn build(world: &World) -> Result<Self, Error> {
        Self::build_with(world, &Build::default()).map_err(Error)
    }

    /// The ground that the world covers.
    pub fn bounds(&self) -> Rect {
        self.lattice().bounds()
    }

    /// The full-resolution samples that surround the part of `region` inside the world, missing tiles included.
    /// Fails for more than 2²⁸ samples.
    pub fn bake(&self, region: Rect) -> Result<HeightGrid, Error> {
        let (lattice, window) = (self.lattice(), self.lattice().covering(region, 0));
        if !region.touches(self.bounds()) || window.is_empty() {
            return Err(Error(anyhow!("the region {region:?} lies outside the world")));
        }
        if window.len() > MOST_SAMPLES {
            return Err(Error(anyhow!(
                "the region has {} samples; bake at most {MOST_SAMPLES} at a time",
                window.len()
            )));
        }
        let heights = self.heights(window).values;
        Ok(HeightGrid {
            origin: lattice.rect(window).min,
            spacing: lattice.spacing(0),
            columns: window.width,
            rows: window.height,
            heights,
        })
    }

    /// The trees that stand in `region`. Its north and west edges count and the others do not, so regions side by
    /// side list each tree once.
    pub fn trees(&self, region: Rect) -> Vec<Instance> {
        let region = region.intersect(self.bounds());
        let forest = self.scatter.iter().find(|layer| matches!(layer.population, Population::Forest(_)));
        let (Some(forest), false) = (forest, region.is_empty()) else { return Vec::new() };
        let side = PLOT_CELLS * self.lattice().spacing(0);
        let [columns, rows] = region.size().map(|size| (size / side).ceil() as usize);
        let fill = |plot: usize| {
            let corner = |offset: usize| {
                [
                    region.min[0] + (plot % columns + offset) as f64 * side,
                    region.min[1] + (plot / columns + offset) as f64 * side,
                ]
            };
            let bounds = Rect { min: corner(0), max: corner(1) }.intersect(region);
            let heights = self.heights(self.plot_window(bounds, 0));
            let plot = self.plot(&heights, bounds);
            plot.instances(forest, &plot.mask(forest), f64::INFINITY)
        };
        (0..columns * rows).into_par_iter().map(fill).collect::<Vec<_>>().concat()
    }
}
