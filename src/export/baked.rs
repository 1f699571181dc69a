//! A part of the world baked at full resolution, from which every image of that part is taken.

use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;

use super::meter::Meter;
use crate::foundation::math::{larger, smaller};
use crate::foundation::simd::vectorized;
use crate::terrain::{Field, GroundSamples, Lattice, Window};
use crate::{Rect, Terrain};

/// Samples along the side of a block that is baked at once: large beside its halo, small enough to stay in cache.
const BLOCK: usize = 520;
/// Texels along the side of a square whose materials are found at once.
const SQUARE: usize = 128;

/// The columns and rows of an image, as fractional indices of the world's samples.
#[derive(Clone)]
pub(super) struct Grid(pub [Vec<f64>; 2]);

impl Grid {
    /// `size` lines from a window's first sample to its last.
    pub fn corners(window: Window, size: [usize; 2]) -> Self {
        Self::spread(window, size, |line, count, cells| line * cells / (count - 1.0))
    }

    /// The middles of `size` texels that cover a window.
    pub fn texels(window: Window, size: [usize; 2]) -> Self {
        Self::spread(window, size, |line, count, cells| (line + 0.5) * cells / count)
    }

    fn spread(window: Window, size: [usize; 2], place: fn(f64, f64, f64) -> f64) -> Self {
        Self([0, 1].map(|axis| {
            let (first, last) = (f64::from(window.first()[axis]), f64::from(window.end()[axis] - 1));
            (0..size[axis]).map(|line| first + place(line as f64, size[axis] as f64, last - first)).collect()
        }))
    }

    pub fn size(&self) -> [usize; 2] {
        [self.0[0].len(), self.0[1].len()]
    }

    pub fn len(&self) -> usize {
        self.0[0].len() * self.0[1].len()
    }

    pub fn part(&self, columns: Range<usize>, rows: Range<usize>) -> Self {
        Self([self.0[0][columns].to_vec(), self.0[1][rows].to_vec()])
    }

    /// The fewest samples that surround it.
    pub fn window(&self) -> Window {
        let [columns, rows] = &self.0;
        let end = [columns, rows].map(|lines| lines[lines.len() - 1].ceil() as i32 + 1);
        Window::between([columns[0] as i32, rows[0] as i32], end, 0)
    }

    /// The lines along an axis, in metres.
    pub fn metres(&self, lattice: &Lattice, axis: usize) -> Vec<f64> {
        self.0[axis].iter().map(|line| (line - f64::from(lattice.cells[axis]) / 2.0) * lattice.spacing(0)).collect()
    }
}

/// Cuts `0..length` into nearly equal parts of at most `most`.
pub(super) fn parts(length: usize, most: usize) -> Vec<Range<usize>> {
    let step = length.div_ceil(length.div_ceil(most).max(1)).max(1);
    (0..length).step_by(step).map(|start| start..length.min(start + step)).collect()
}

/// Cuts a window into squares of at most `side` cells, from north to south. Neighbours share their border.
pub(super) fn squares(window: Window, side: usize) -> Vec<Window> {
    let mut squares = Vec::new();
    for rows in parts(window.height - 1, side) {
        squares.extend(parts(window.width - 1, side).into_iter().map(|columns| {
            let (x, z) = (window.x + columns.start as i32, window.z + rows.start as i32);
            Window { x, z, width: columns.len() + 1, height: rows.len() + 1, level: 0 }
        }));
    }
    squares
}

/// The blocks that make up a window, a row of them at a time.
fn blocks(window: Window) -> Vec<Vec<Window>> {
    let block = |columns: Range<usize>, rows: &Range<usize>| Window {
        x: window.x + columns.start as i32,
        z: window.z + rows.start as i32,
        width: columns.len(),
        height: rows.len(),
        level: 0,
    };
    let row = |rows| parts(window.width, BLOCK).into_iter().map(|columns| block(columns, &rows)).collect();
    parts(window.height, BLOCK).into_iter().map(row).collect()
}

/// A range that holds nothing, and gives way to any other.
pub(super) const NO_RANGE: [f32; 2] = [f32::MAX, f32::MIN];

pub(super) fn union(a: [f32; 2], b: [f32; 2]) -> [f32; 2] {
    [smaller(a[0], b[0]), larger(a[1], b[1])]
}

/// The lowest and highest ground of a window, which is never held whole.
pub(super) fn measure(terrain: &Terrain, window: Window, meter: &Meter) -> Result<[f32; 2]> {
    let range = |block: Window| meter.add(block.len()).map(|()| terrain.heights(block).range());
    Ok(blocks(window)
        .concat()
        .into_par_iter()
        .map(range)
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .fold(NO_RANGE, union))
}

pub(super) struct Patch<'a> {
    pub terrain: &'a Terrain,
    pub meter: &'a Meter<'a>,
    /// The samples that it is about.
    pub window: Window,
    /// Those, and any margin around them.
    pub field: Field,
}

impl<'a> Patch<'a> {
    /// Bakes a window with the margin that materials and instances need.
    pub fn with_margin(terrain: &'a Terrain, window: Window, meter: &'a Meter) -> Result<Self> {
        let wide = window.grow(1).union(terrain.plot_window(terrain.lattice().rect(window), 0));
        Self::bake(terrain, window, wide, meter)
    }

    /// Bakes a window for its heights alone.
    pub fn bare(terrain: &'a Terrain, window: Window, meter: &'a Meter) -> Result<Self> {
        Self::bake(terrain, window, window, meter)
    }

    fn bake(terrain: &'a Terrain, window: Window, wide: Window, meter: &'a Meter) -> Result<Self> {
        let mut field = Field::filled(wide, 0.0);
        let rows = blocks(wide);
        let bands = field.values.par_chunks_mut(rows[0][0].height * wide.width).zip(&rows);
        bands.try_for_each(|(values, blocks)| {
            // Each block gets its own stretch of every row of the band.
            let mut targets: Vec<Vec<&mut [f32]>> = blocks.iter().map(|_| Vec::new()).collect();
            for row in values.chunks_exact_mut(wide.width) {
                targets.iter_mut().zip(row.chunks_mut(blocks[0].width)).for_each(|(rows, part)| rows.push(part));
            }
            targets.into_par_iter().zip(blocks).try_for_each(|(rows, &block)| {
                let baked = terrain.heights(block);
                rows.into_iter()
                    .zip(baked.values.chunks_exact(block.width))
                    .for_each(|(to, from)| to.copy_from_slice(from));
                meter.add(block.intersect(window).len())
            })
        })?;
        terrain.check_elevation()?;
        Ok(Self { terrain, meter, window, field })
    }

    pub fn lattice(&self) -> &'a Lattice {
        self.terrain.lattice()
    }

    pub fn rect(&self) -> Rect {
        self.lattice().rect(self.window)
    }

    /// The lowest and highest ground of part of the patch.
    pub fn range(&self, part: Window) -> [f32; 2] {
        let rows = (part.z..part.end()[1]).map(|z| self.field.row(part, z));
        // Working down the columns first lets the loop vectorise.
        let (mut low, mut high) = (vec![f32::MAX; part.width], vec![f32::MIN; part.width]);
        vectorized!({
            for row in rows {
                for ((low, high), &height) in low.iter_mut().zip(&mut high).zip(row) {
                    (*low, *high) = (smaller(*low, height), larger(*high, height));
                }
            }
        });
        low.into_iter().zip(high).map(<[f32; 2]>::from).fold(NO_RANGE, union)
    }

    /// The heights on a grid: the world's own samples where it meets them, and bilinear in between.
    pub fn heights(&self, grid: &Grid) -> Vec<f32> {
        let [columns, rows] = &grid.0;
        let (window, mut heights) = (grid.window(), vec![0.0; grid.len()]);
        let is_own = columns.iter().zip(window.x..).all(|(&column, x)| column == f64::from(x));
        heights.par_chunks_mut(columns.len()).zip(rows).for_each(|(row, &z)| {
            if is_own && z.fract() == 0.0 {
                row.copy_from_slice(self.field.row(window, z as i32));
            } else {
                row.iter_mut().zip(columns).for_each(|(height, &x)| *height = self.field.bilinear(x, z));
            }
        });
        heights
    }

    /// Makes several images of a grid at once. `paint` gives their pixels, of any number of bytes, for one square of samples.
    pub fn images(&self, grid: &Grid, paint: impl Fn(&GroundSamples) -> Vec<Vec<u8>> + Sync) -> Result<Vec<Vec<u8>>> {
        let [width, height] = grid.size();
        let band = |rows: Range<usize>| {
            self.meter.check()?;
            let squares =
                parts(width, SQUARE).into_iter().map(|columns| paint(&self.measure(&grid.part(columns, rows.clone()))));
            let squares: Vec<Vec<Vec<u8>>> = squares.collect();
            let image = |image: usize| {
                let mut band = Vec::with_capacity(squares.len() * squares[0][image].len());
                for (row, square) in
                    (0..rows.len()).flat_map(|row| squares.iter().map(move |square| (row, &square[image])))
                {
                    let length = square.len() / rows.len();
                    band.extend_from_slice(&square[row * length..][..length]);
                }
                band
            };
            anyhow::Ok((0..squares[0].len()).map(image).collect::<Vec<_>>())
        };
        let mut bands: Vec<Vec<Vec<u8>>> = parts(height, SQUARE).into_par_iter().map(band).collect::<Result<_>>()?;
        let count = bands[0].len();
        let whole =
            |image: usize| bands.iter_mut().map(|band| std::mem::take(&mut band[image])).collect::<Vec<_>>().concat();
        Ok((0..count).map(whole).collect())
    }

    /// The ground is that of the nearest samples, but regions and paint are tested at the grid's true places.
    fn measure(&self, grid: &Grid) -> GroundSamples<'a> {
        let nearest = [0, 1].map(|axis| grid.0[axis].iter().map(|line| line.round() as i32).collect());
        let mut samples = self.terrain.measure(&self.field, &nearest);
        [samples.xs, samples.zs] =
            [0, 1].map(|axis| grid.metres(self.lattice(), axis).into_iter().map(|at| at as f32).collect());
        samples
    }
}
