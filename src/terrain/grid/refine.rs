//! Smooth surfaces through a field's samples, a level at a time.

use super::field::Field;
use super::lattice::Window;
use crate::foundation::math::{larger, smaller};
use crate::foundation::simd::vectorized;

/// The samples of the next coarser level that [`double`] reads.
pub(crate) fn parent(window: Window) -> Window {
    Window::between(window.first().map(|v| (v >> 1) - 1), window.end().map(|v| ((v - 1) >> 1) + 3), window.level + 1)
}

/// Halfway from `b` to `c`. It is the cubic's value on a smooth curve, but does not overshoot beside a crease.
#[inline(always)]
fn midpoint(a: f32, b: f32, c: f32, d: f32) -> f32 {
    let (before, after) = ((b - a) - (c - b), (c - b) - (d - c));
    let (both, limit) =
        (0.5 * (before + after), 2.0 * smaller(before.abs(), after.abs()) + 0.1 * (before + after).abs());
    0.5 * (b + c) + 0.125 * larger(smaller(both, limit), -limit)
}

/// Interpolates a window from exactly its [`parent`].
pub(crate) fn double(coarse: &Field, window: Window) -> Field {
    let (width, pairs) = (coarse.window.width, coarse.window.width - 3);
    let (mut between, mut doubled) = (vec![0.0; width], vec![[0.0; 2]; pairs]);
    let mut values = Vec::with_capacity(window.len());
    vectorized!({
        for z in window.z..window.end()[1] {
            let row = |offset: i32| &coarse.row(coarse.window, (z >> 1) + offset)[..width];
            let (a, b, c, d) = (row(-1), row(0), row(1), row(2));
            if z & 1 == 1 {
                for (x, out) in between[..width].iter_mut().enumerate() {
                    *out = midpoint(a[x], b[x], c[x], d[x]);
                }
            }
            let line = if z & 1 == 1 { &between[..] } else { b };
            let (a, b, c, d) = (&line[..pairs], &line[1..][..pairs], &line[2..][..pairs], &line[3..][..pairs]);
            for (x, out) in doubled[..pairs].iter_mut().enumerate() {
                *out = [b[x], midpoint(a[x], b[x], c[x], d[x])];
            }
            values.extend_from_slice(&doubled.as_flattened()[(window.x & 1) as usize..][..window.width]);
        }
    });
    Field { window, values }
}

/// A smooth surface through a field's samples, on a window of any level.
pub(crate) fn interpolate(field: &Field, window: Window) -> Field {
    if window.level >= field.window.level {
        field.decimate(window)
    } else {
        double(&interpolate(field, parent(window)), window)
    }
}
