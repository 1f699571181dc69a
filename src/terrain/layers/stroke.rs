//! The footprints of lines and brush strokes on a grid of places.

use std::ops::Range;

use crate::foundation::math::{ease, larger, segment_distance_squared, smaller};
use crate::terrain::masks::region::narrow;
use crate::world::Point;

/// The indices of the sorted `lines` from `low` to `high`.
fn span(lines: &[f32], low: f32, high: f32) -> Range<usize> {
    lines.partition_point(|&line| line < low)..lines.partition_point(|&line| line <= high)
}

/// The distance from each place to a polyline, or `reach` if that is less.
pub(crate) fn distances(points: &[Point], reach: f32, xs: &[f32], zs: &[f32]) -> Vec<f32> {
    let mut squares = vec![f32::MAX; xs.len() * zs.len()];
    for (index, &point) in points.iter().enumerate() {
        let (a, b) = (narrow(points[index.saturating_sub(1)]), narrow(point));
        let near =
            |lines, axis: usize| span(lines, smaller(a[axis], b[axis]) - reach, larger(a[axis], b[axis]) + reach);
        let columns = near(xs, 0);
        for row in near(zs, 1) {
            for (square, &x) in squares[row * xs.len()..][columns.clone()].iter_mut().zip(&xs[columns.clone()]) {
                *square = smaller(*square, segment_distance_squared([x, zs[row]], a, b));
            }
        }
    }
    squares.iter_mut().for_each(|square| *square = smaller(square.sqrt(), reach));
    squares
}

/// Folds each dab's weight, 1 in its middle and 0 from `radius` out, into a value that starts at 0.
pub(crate) fn dabs(
    points: &[Point],
    radius: f32,
    falloff: f32,
    [xs, zs]: [&[f32]; 2],
    fold: impl Fn(f32, f32) -> f32,
) -> Vec<f32> {
    let mut totals = vec![0.0; xs.len() * zs.len()];
    let steepness = 1.0 / (radius * larger(falloff, 0.01));
    for [x, z] in points.iter().copied().map(narrow) {
        let columns = span(xs, x - radius, x + radius);
        for row in span(zs, z - radius, z + radius) {
            let dz = zs[row] - z;
            for (total, &at) in totals[row * xs.len()..][columns.clone()].iter_mut().zip(&xs[columns.clone()]) {
                *total = fold(*total, ease((radius - ((at - x) * (at - x) + dz * dz).sqrt()) * steepness));
            }
        }
    }
    totals
}

/// The columns and rows of a grid that lie in a rectangle.
pub(crate) fn within(rect: crate::terrain::Rect, xs: &[f32], zs: &[f32]) -> [Range<usize>; 2] {
    [(xs, 0), (zs, 1)]
        .map(|(lines, axis)| span(lines, rect.min[axis] as f32, larger(rect.min[axis] as f32, rect.max[axis] as f32)))
}
