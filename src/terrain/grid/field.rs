//! One number for each sample of a window.

use rayon::prelude::*;

use crate::foundation::math::{larger, lerp, smaller};
use crate::terrain::grid::lattice::{Lattice, Window};

/// Below this many samples, sharing work between threads costs more than it saves.
pub(crate) const PARALLEL_SAMPLES: usize = 60_000;

/// Values in rows from north to south.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub window: Window,
    pub values: Vec<f32>,
}

/// The ground beneath a stage, for any window inside the world.
pub(crate) type Beneath<'a> = &'a (dyn Fn(Window) -> Field + Sync);

impl Field {
    pub fn filled(window: Window, value: f32) -> Self {
        Self { window, values: vec![value; window.len()] }
    }

    /// The part of row `z` that lies in `part`.
    #[inline]
    pub fn row(&self, part: Window, z: i32) -> &[f32] {
        &self.values[self.offset(part.x, z)..][..part.width]
    }

    #[inline]
    pub fn row_mut(&mut self, part: Window, z: i32) -> &mut [f32] {
        let start = self.offset(part.x, z);
        &mut self.values[start..][..part.width]
    }

    #[inline]
    fn offset(&self, x: i32, z: i32) -> usize {
        (z - self.window.z) as usize * self.window.width + (x - self.window.x) as usize
    }

    /// The value at a sample, or at the nearest one in the field.
    #[inline]
    pub fn at(&self, x: i32, z: i32) -> f32 {
        let [end_x, end_z] = self.window.end();
        self.values[self.offset(x.max(self.window.x).min(end_x - 1), z.max(self.window.z).min(end_z - 1))]
    }

    /// Interpolates between samples, given fractional indices.
    #[inline]
    pub fn bilinear(&self, x: f64, z: f64) -> f32 {
        // `floor` is a call where the processor is not known to have it.
        let split = |at: f64| {
            let within = at.clamp(-1e9, 1e9);
            let whole = within as i32 - i32::from(within < f64::from(within as i32));
            (whole, (at - f64::from(whole)) as f32)
        };
        let ((x, u), (z, v), width) = (split(x), split(z), self.window.width);
        let [column, row] = [x - self.window.x, z - self.window.z].map(|index| index as u32 as usize);
        if column + 1 < width && row + 1 < self.window.height {
            let square = &self.values[row * width + column..][..width + 2];
            return lerp(lerp(square[0], square[1], u), lerp(square[width], square[width + 1], u), v);
        }
        lerp(lerp(self.at(x, z), self.at(x + 1, z), u), lerp(self.at(x, z + 1), self.at(x + 1, z + 1), u), v)
    }

    /// Interpolates at a place in metres.
    #[inline]
    pub fn sample(&self, lattice: &Lattice, x: f64, z: f64) -> f32 {
        self.bilinear(lattice.index(0, x, self.window.level), lattice.index(1, z, self.window.level))
    }

    /// Interpolates at every crossing of some columns and rows, given in metres.
    pub fn resample(&self, lattice: &Lattice, xs: &[f32], zs: &[f32]) -> Vec<f32> {
        let indices =
            |axis, lines: &[f32]| lines.iter().map(|&at| lattice.index(axis, at.into(), self.window.level)).collect();
        self.crossings([indices(0, xs), indices(1, zs)])
    }

    /// Interpolates at every sample of a window of this or a finer level.
    pub fn spread(&self, window: Window) -> Vec<f32> {
        let scale = 1.0 / f64::from(1u32 << (self.window.level - window.level));
        self.crossings(
            [0, 1].map(|axis| (window.first()[axis]..window.end()[axis]).map(|i| f64::from(i) * scale).collect()),
        )
    }

    /// Interpolates at every crossing of some columns and rows, given as fractional indices.
    fn crossings(&self, [columns, rows]: [Vec<f64>; 2]) -> Vec<f32> {
        let taps = |axis: usize, index: f64| {
            let (first, last) = (self.window.first()[axis], self.window.end()[axis] - 1);
            let index = index.clamp(first.into(), last.into());
            let low = index as i32;
            ((low - first) as usize, ((low + 1).min(last) - first) as usize, (index - f64::from(low)) as f32)
        };
        let columns: Vec<_> = columns.into_iter().map(|x| taps(0, x)).collect();
        let mut out = Vec::with_capacity(columns.len() * rows.len());
        // Most rows lie between the same two of the field's as the row before.
        let mut lines = [(usize::MAX, Vec::new()), (usize::MAX, Vec::new())];
        for z in rows {
            let (north, south, v) = taps(1, z);
            if lines[1].0 == north && lines[0].0 != north {
                lines.swap(0, 1);
            }
            for ((held, line), row) in lines.iter_mut().zip([north, south]).filter(|(line, row)| line.0 != *row) {
                let values = &self.values[row * self.window.width..][..self.window.width];
                *held = row;
                line.clear();
                line.extend(columns.iter().map(|&(a, b, u)| lerp(values[a], values[b], u)));
            }
            out.extend(lines[0].1.iter().zip(&lines[1].1).map(|(&north, &south)| lerp(north, south, v)));
        }
        out
    }

    /// Copies out a window of the same level. Past the field's edge the slope carries on for one sample, so that
    /// central differences there are one-sided ones, and the values then stay level.
    pub fn extract(&self, window: Window) -> Self {
        let inside = window.intersect(self.window);
        let ([first_x, first_z], [end_x, end_z]) = (self.window.first(), self.window.end());
        let beyond = |x: i32, z: i32| {
            let (edge_x, edge_z) = (x.clamp(first_x, end_x - 1), z.clamp(first_z, end_z - 1));
            2.0 * self.at(edge_x, edge_z) - self.at(edge_x - (x - edge_x).signum(), edge_z - (z - edge_z).signum())
        };
        let mut values = Vec::with_capacity(window.len());
        for z in window.z..window.end()[1] {
            if inside.is_empty() || z < first_z || z >= end_z {
                values.extend((window.x..window.end()[0]).map(|x| beyond(x, z)));
            } else {
                values.extend((window.x..inside.x).map(|x| beyond(x, z)));
                values.extend_from_slice(self.row(inside, z));
                values.extend((inside.end()[0]..window.end()[0]).map(|x| beyond(x, z)));
            }
        }
        Self { window, values }
    }

    /// Copies in a part of the same level.
    pub fn paste(&mut self, part: &Self) {
        let window = part.window;
        (window.z..window.end()[1]).for_each(|z| self.row_mut(window, z).copy_from_slice(part.row(window, z)));
    }

    /// Like [`Self::extract`], with no copy when nothing changes.
    pub fn into_window(self, window: Window) -> Self {
        if window == self.window { self } else { self.extract(window) }
    }

    /// Picks out the samples of a window at this or a coarser level.
    pub fn decimate(&self, window: Window) -> Self {
        let shift = window.level - self.window.level;
        if shift == 0 {
            return self.extract(window);
        }
        let mut values = Vec::with_capacity(window.len());
        for z in window.z..window.end()[1] {
            values.extend((window.x..window.end()[0]).map(|x| self.at(x << shift, z << shift)));
        }
        Self { window, values }
    }

    /// The least and greatest value.
    pub fn range(&self) -> [f32; 2] {
        // Independent lanes, in groups of a known length, let the loop vectorise.
        let (mut low, mut high) = ([f32::MAX; 16], [f32::MIN; 16]);
        let mut widen = |group: &[f32]| {
            for ((low, high), &value) in low.iter_mut().zip(&mut high).zip(group) {
                (*low, *high) = (smaller(*low, value), larger(*high, value));
            }
        };
        let (groups, rest) = self.values.as_chunks::<16>();
        for group in groups {
            widen(group);
        }
        widen(rest);
        [low.into_iter().fold(f32::MAX, smaller), high.into_iter().fold(f32::MIN, larger)]
    }

    /// Runs `work` on bands of whole rows that together make up the rows of `part`, on all threads if that pays.
    pub fn in_bands(&mut self, part: Window, rows: usize, work: impl Fn(Window, &mut [f32]) + Sync) {
        let whole = self.window;
        let start = (part.z - whole.z) as usize * whole.width;
        let values = &mut self.values[start..][..part.height * whole.width];
        if part.len() < PARALLEL_SAMPLES {
            return work(Window { z: part.z, height: part.height, ..whole }, values);
        }
        values.par_chunks_mut(rows * whole.width).enumerate().for_each(|(band, values)| {
            work(Window { z: part.z + (band * rows) as i32, height: values.len() / whole.width, ..whole }, values);
        });
    }
}
