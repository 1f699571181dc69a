//! A hollow that is full of water.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::foundation::math::{ease, fingerprint, larger, lerp, smaller};
use crate::terrain::grid::raster::distances;
use crate::terrain::hydrology::water::lakes::trace_shore;
use crate::terrain::hydrology::water::surface::{FREEBOARD, strips};
use crate::terrain::{Field, Lattice, Rect, Water, Window};

/// Cells from the nearest flooded sample: up to the first the water is level, and by the second it is gone.
const EDGE: [f32; 2] = [1.4, 2.4];
/// Metres from the water at which the ground counts as far from it, and the least and most cells that that may be.
const REACH: f32 = 24.0;
const REACH_CELLS: [f32; 2] = [4.0, 32.0];

pub(super) struct Pond {
    pub level: f32,
    /// The natural lake that it has become of.
    pub lake: Option<usize>,
    /// Its deepest place.
    pub sink: [f32; 2],
    pub outline: Vec<[f32; 2]>,
    /// All the ground that it has a say in.
    pub bounds: Rect,
    /// Cells to the nearest flooded sample.
    distance: Field,
    reach: f32,
}

impl Pond {
    /// `flooded` are the samples under it at a level of the `lattice`, the deepest first, and `ground` gives the height of
    /// those and their neighbours.
    pub fn new(
        lattice: &Lattice,
        grid: u32,
        level: f32,
        flooded: &[[i32; 2]],
        ground: impl Fn([i32; 2]) -> Option<f32>,
    ) -> Self {
        let reach = (REACH / lattice.spacing(grid) as f32).clamp(REACH_CELLS[0], REACH_CELLS[1]);
        let samples = flooded.iter().map(|&[x, z]| Window { x, z, width: 1, height: 1, level: grid });
        let window = samples.reduce(Window::union).expect("a pond has water").grow(reach as i32 + 2);
        let mut is_wet = Field::filled(window, 0.0);
        flooded.iter().for_each(|&[x, z]| is_wet.row_mut(window, z)[(x - window.x) as usize] = 1.0);
        let mut distance = distances(window, |i| is_wet.values[i] > 0.0);
        for (i, distance) in distance.values.iter_mut().enumerate().filter(|(_, it)| (0.5..EDGE[1]).contains(*it)) {
            // Low ground behind a thin rim is no part of it.
            let sample = [window.x + (i % window.width) as i32, window.z + (i / window.width) as i32];
            if *distance > EDGE[0] && ground(sample).is_none_or(|height| height < level) {
                *distance = EDGE[1];
            }
        }
        let in_metres = |at: [f32; 2]| {
            [0, 1].map(|axis| (lattice.line(axis, 0) + f64::from(at[axis]) * lattice.spacing(grid)) as f32)
        };
        let first = *flooded.iter().min_by_key(|&&[x, z]| (z, x)).expect("a pond has water");
        let shore = trace_shore(first, level, |[x, z]| is_wet.at(x, z) > 0.0, |at| ground(at).unwrap_or(level));
        Self {
            level,
            lake: None,
            sink: in_metres(flooded[0].map(|at| at as f32)),
            outline: shore.into_iter().map(in_metres).collect(),
            bounds: lattice.rect(window),
            distance,
            reach,
        }
    }

    pub fn hash(&self) -> u64 {
        let Rect { min, max } = self.bounds;
        xxh3_64_with_seed(bytemuck::cast_slice(&self.distance.values), fingerprint(&(self.level, min, max)))
    }

    /// Whether it lies over a place.
    pub fn covers(&self, lattice: &Lattice, [x, z]: [f32; 2]) -> bool {
        self.distance.sample(lattice, x.into(), z.into()) < 0.9
    }

    /// Whether a river's surface there is no higher than its own.
    pub fn drowns(&self, lattice: &Lattice, [x, z, surface, _]: [f32; 4]) -> bool {
        surface < self.level + 2.0 * super::FILM && self.covers(lattice, [x, z])
    }

    /// Lowers the `shore` of some samples to what it is beside this pond.
    pub fn flood(&self, lattice: &Lattice, xs: &[f32], zs: &[f32], heights: &[f32], shore: &mut [f32]) {
        let within = |axis: usize, lines: &[f32]| {
            let before = |edge: f64| lines.partition_point(|&at| f64::from(at) < edge);
            before(self.bounds.min[axis])..before(self.bounds.max[axis])
        };
        let (columns, rows) = (within(0, xs), within(1, zs));
        let distances = self.distance.resample(lattice, &xs[columns.clone()], &zs[rows.clone()]);
        for (i, distance) in
            rows.flat_map(|row| columns.clone().map(move |column| row * xs.len() + column)).zip(distances)
        {
            let above = smaller(heights[i] - self.level, Water::DRY);
            let above = lerp(above, larger(above, FREEBOARD), ease((distance - EDGE[0]) / (EDGE[1] - EDGE[0])));
            shore[i] = smaller(shore[i], lerp(above, Water::DRY, ease((distance - EDGE[1]) / (self.reach - EDGE[1]))));
        }
    }

    /// Strips from west to east that cover it, and reach under its banks.
    pub fn cover(&self, lattice: &Lattice) -> Vec<Rect> {
        let cell = lattice.spacing(self.distance.window.level);
        let is_wet: Vec<_> = self.distance.values.iter().map(|&distance| distance < EDGE[0]).collect();
        strips(&is_wet, self.distance.window.width, self.bounds.min.map(|edge| edge - cell / 2.0), cell)
    }
}
