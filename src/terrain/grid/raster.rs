//! Whole-grid operations on the skeleton's fields, which all start at sample (0, 0).

use std::ops::Range;

use rayon::prelude::*;

use crate::foundation::math::lerp;
use crate::foundation::simd::vectorized;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::Window;

/// Rows that one thread takes at a time.
pub(crate) const BAND: usize = 16;

/// A field whose value at each index is `value(index)`.
pub(in crate::terrain) fn tabulate(window: Window, value: impl Fn(usize) -> f32 + Sync) -> Field {
    let mut field = Field::filled(window, 0.0);
    field.values.par_chunks_mut(BAND * window.width).enumerate().for_each(|(band, out)| {
        let start = band * BAND * window.width;
        out.iter_mut().enumerate().for_each(|(offset, out)| *out = value(start + offset));
    });
    field
}

/// A field of `value(index, here, [west, east, north, south])`. Past the edge, a neighbour is the sample itself.
pub(in crate::terrain) fn stencil(field: &Field, value: impl Fn(usize, f32, [f32; 4]) -> f32 + Sync) -> Field {
    let Window { width, height, .. } = field.window;
    let mut out = Field::filled(field.window, 0.0);
    out.values.par_chunks_mut(width).with_min_len(BAND).enumerate().for_each(|(z, out)| {
        let [north, here, south] =
            [z.saturating_sub(1), z, (z + 1).min(height - 1)].map(|z| &field.values[z * width..][..width]);
        for x in 1..width - 1 {
            out[x] = value(z * width + x, here[x], [here[x - 1], here[x + 1], north[x], south[x]]);
        }
        for x in [0, width - 1] {
            let around = [here[x.saturating_sub(1)], here[(x + 1).min(width - 1)], north[x], south[x]];
            out[x] = value(z * width + x, here[x], around);
        }
    });
    out
}

#[inline(always)]
pub(crate) fn mean([west, east, north, south]: [f32; 4]) -> f32 {
    ((west + east) + (north + south)) * 0.25
}

/// Rise per cell, by central differences.
#[inline(always)]
pub(crate) fn steepness([west, east, north, south]: [f32; 4]) -> f32 {
    ((east - west) * (east - west) + (south - north) * (south - north)).sqrt() * 0.5
}

pub(in crate::terrain) fn blur(field: Field, passes: usize) -> Field {
    (0..passes).fold(field, |field, _| stencil(&field, |_, here, around| lerp(here, mean(around), 0.8)))
}

/// Rise over run at each sample, where samples are `cell` metres apart.
pub(crate) fn slopes(heights: &Field, cell: f32) -> Field {
    stencil(heights, |_, _, around| steepness(around) / cell)
}

/// Interpolates a field bilinearly onto a window of the same or a finer level.
pub(in crate::terrain) fn enlarge(field: &Field, window: Window) -> Field {
    Field { window, values: field.spread(window) }
}

/// The value that a fraction of a field's samples exceed.
pub(crate) fn exceeded_by(field: &Field, fraction: f64) -> f32 {
    let mut ranked = field.values.clone();
    let rank = ((1.0 - fraction) * (ranked.len() - 1) as f64) as usize;
    *ranked.select_nth_unstable_by(rank, f32::total_cmp).1
}

/// Cells from each to the nearest that `is_source`, within a few percent.
pub(crate) fn distances(window: Window, is_source: impl Fn(usize) -> bool + Sync) -> Field {
    let mut field = tabulate(window, |i| if is_source(i) { 0.0 } else { 1e6 });
    let (width, values) = (window.width, &mut field.values);
    // The second sweep is the first on the grid turned half round.
    for _ in 0..2 {
        for i in 0..values.len() {
            let (x, z) = (i % width, i / width);
            let above = |dx: usize, step: f32| {
                if z > 0 && (1..=width).contains(&(x + dx)) { values[i + dx - 1 - width] + step } else { 1e6 }
            };
            let west = if x > 0 { values[i - 1] + 0.96 } else { 1e6 };
            values[i] = [west, above(0, 1.36), above(1, 0.96), above(2, 1.36)].into_iter().fold(values[i], f32::min);
        }
        values.reverse();
    }
    field
}

/// The cells that share a side or a corner with one.
pub(crate) fn neighbours(window: Window, index: usize) -> impl Iterator<Item = usize> {
    let (x, z) = (index % window.width, index / window.width);
    (z.saturating_sub(1)..(z + 2).min(window.height))
        .flat_map(move |z| (x.saturating_sub(1)..(x + 2).min(window.width)).map(move |x| z * window.width + x))
        .filter(move |&other| other != index)
}

/// How many cells lie between one and the nearest edge.
pub(crate) fn margin(window: Window, index: usize) -> usize {
    let (x, z) = (index % window.width, index / window.width);
    x.min(z).min(window.width - 1 - x).min(window.height - 1 - z)
}

/// The columns or rows, of `size` in all, that lie within `radius` of `at`.
fn span(at: f32, radius: f32, size: usize) -> Range<usize> {
    (at - radius).ceil() as usize..((at + radius + 1.0) as usize).min(size)
}

/// Calls `visit` with the index of each cell within `radius` cells of `[x, z]` along both axes, and its distance.
pub(crate) fn disc(window: Window, [x, z]: [f32; 2], radius: f32, mut visit: impl FnMut(usize, f32)) {
    for row in span(z, radius, window.height) {
        for column in span(x, radius, window.width) {
            let (dx, dz) = (column as f32 - x, row as f32 - z);
            visit(row * window.width + column, (dx * dx + dz * dz).sqrt());
        }
    }
}

/// Changes the cells of each [`disc`] in turn, which is a middle, a radius and whatever else `change` needs. That is
/// also given a cell's value, index and distance.
pub(crate) fn stamp_discs<T: Sync>(
    field: &mut Field,
    discs: &[([f32; 2], f32, T)],
    change: impl Fn(f32, usize, f32, &T) -> f32 + Sync,
) {
    let Window { width, height, .. } = field.window;
    let rows: Vec<_> = discs.iter().map(|&([_, z], radius, _)| span(z, radius, height)).collect();
    let end = rows.iter().map(|rows| rows.end).max().unwrap_or(0);
    let start = rows.iter().map(|rows| rows.start).fold(end, usize::min);
    field.values[start * width..end * width].par_chunks_mut(BAND * width).enumerate().for_each(|(band, values)| {
        let first = start + band * BAND;
        vectorized!({
            for (rows, ([x, z], radius, disc)) in rows.iter().zip(discs) {
                for row in rows.start.max(first)..rows.end.min(first + BAND) {
                    let (columns, dz) = (span(*x, *radius, width), row as f32 - z);
                    let cells = values[(row - first) * width..][..width].get_mut(columns.clone()).unwrap_or_default();
                    for (column, value) in (columns.start..).zip(cells) {
                        let dx = column as i32 as f32 - x;
                        *value = change(*value, row * width + column, (dx * dx + dz * dz).sqrt(), disc);
                    }
                }
            }
        });
    });
}

/// A cell's column and row.
pub(in crate::terrain) fn place(window: Window, index: usize) -> [f32; 2] {
    [(index % window.width) as f32, (index / window.width) as f32]
}

/// A positive number's logarithm to base 2, within 0.09.
#[inline(always)]
pub(crate) fn rough_log2(value: f32) -> f32 {
    (value.to_bits() as i32 - 0x3f80_0000) as f32 / 8_388_608.0
}

/// `base ^ exponent` within a few percent, which is all that an empirical law deserves.
#[inline(always)]
pub(crate) fn rough_power(base: f32, exponent: f32) -> f32 {
    f32::from_bits(((rough_log2(base) * exponent * 8_388_608.0) as i32 + 0x3f80_0000) as u32)
}
