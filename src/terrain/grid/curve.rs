//! Lines on the ground whose points carry further values: `[x, z, …]`.

use crate::foundation::math::{hash, lerp, smoothstep, unit};

pub(crate) fn distance<const N: usize, const M: usize>(a: [f32; N], b: [f32; M]) -> f32 {
    ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt()
}

pub(crate) fn between<const N: usize>(a: [f32; N], b: [f32; N], t: f32) -> [f32; N] {
    std::array::from_fn(|index| lerp(a[index], b[index], t))
}

/// The distance along a line from its first point to each.
pub(crate) fn distances_along<const N: usize>(points: &[[f32; N]]) -> Vec<f32> {
    let passed = points.windows(2).scan(0.0, |passed, pair| {
        *passed += distance(pair[0], pair[1]);
        Some(*passed)
    });
    std::iter::once(0.0).chain(passed).collect()
}

/// The same line and ends, with points evenly spaced at most `step` apart. There are always at least two.
pub(crate) fn respace<const N: usize>(points: &[[f32; N]], step: f32) -> Vec<[f32; N]> {
    let length: f64 = points.windows(2).map(|pair| f64::from(distance(pair[0], pair[1]))).sum();
    let count = (length / f64::from(step)).ceil().max(1.0) as usize;
    let (mut out, mut passed) = (vec![points[0]], 0.0);
    for pair in points.windows(2) {
        let span = f64::from(distance(pair[0], pair[1]));
        while out.len() < count && out.len() as f64 * length / count as f64 <= passed + span {
            let wanted = out.len() as f64 * length / count as f64;
            out.push(between(pair[0], pair[1], ((wanted - passed) / span.max(1e-9)) as f32));
        }
        passed += span;
    }
    out.push(points[points.len() - 1]);
    out
}

/// Rounds the corners, keeping both ends. The reach is about the root of half of `passes`, in points.
pub(crate) fn smooth<const N: usize>(points: &mut [[f32; N]], passes: usize) {
    for _ in 0..passes {
        let Some(mut before) = points.first().copied() else { return };
        for index in 1..points.len() - 1 {
            let here = points[index];
            points[index] = between(here, between(before, points[index + 1], 0.5), 0.5);
            before = here;
        }
    }
}

/// The unit direction of the line at one of its points.
pub(crate) fn tangent<const N: usize>(points: &[[f32; N]], index: usize) -> [f32; 2] {
    let (a, b) = (points[index.saturating_sub(1)], points[(index + 1).min(points.len() - 1)]);
    let length = distance(a, b).max(1e-6);
    [(b[0] - a[0]) / length, (b[1] - a[1]) / length]
}

/// Smooth noise along a line, from 0 to 1, with a new value at each whole number from 0 up.
pub(crate) fn noise(seed: u32, salt: i32, at: f32) -> f32 {
    let [here, next] = [0, 1].map(|ahead| unit(hash(seed, at as i32 + ahead, salt)));
    lerp(here, next, smoothstep(0.0, 1.0, at.fract()))
}
