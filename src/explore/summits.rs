//! The world's highest peaks.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::terrain::{Field, Lattice};

const MOST_SUMMITS: usize = 5;
/// The least distance between two, and from the world's edge, as shares of the world's extent.
const APART: f64 = 0.2;
const INLAND: f64 = 0.03;

/// At least one place, the highest first. High ground at the world's edge is only a slope.
pub(crate) fn summits(lattice: &Lattice, heights: &Field) -> Vec<DVec3> {
    let ([xs, zs], window) = (lattice.axes(heights.window), heights.window);
    let inland = DVec2::from(lattice.bounds().max) * (1.0 - 2.0 * INLAND);
    let mut tops = Vec::new();
    for (row, values) in (0..).zip(heights.values.chunks_exact(window.width)) {
        for (column, &height) in (0..).zip(values) {
            let mut around = (0..9).filter(|&i| i != 4).map(|i| heights.at(column + i % 3 - 1, row + i / 3 - 1));
            if around.clone().all(|other| other <= height) && around.any(|other| other < height) {
                tops.push(DVec3::new(xs[column as usize].into(), height.into(), zs[row as usize].into()));
            }
        }
    }
    tops.retain(|top| top.xz().abs().cmple(inland).all() && lattice.has_ground(top.x, top.z));
    let mut summits = Vec::new();
    while let Some(top) =
        tops.iter().copied().max_by(|a, b| a.y.total_cmp(&b.y)).filter(|_| summits.len() < MOST_SUMMITS)
    {
        tops.retain(|other| other.xz().distance(top.xz()) > APART * lattice.extent());
        summits.push(top);
    }
    if summits.is_empty() {
        summits.push(DVec3::Y * f64::from(heights.sample(lattice, 0.0, 0.0)));
    }
    summits
}
