//! The least and the greatest height that each sample may have.

use glam::Vec2;

use crate::foundation::math::{larger, smaller};
use crate::terrain::grid::curve;
use crate::terrain::grid::raster::{disc, place, stamp_discs, tabulate};
use crate::terrain::hydrology::skeleton::Land;
use crate::terrain::{Field, Window};

/// Where they disagree, the ceiling holds.
pub(crate) struct Bounds {
    pub floor: Field,
    pub ceiling: Field,
}

impl Bounds {
    pub(super) fn none(window: Window) -> Self {
        Self { floor: Field::filled(window, -1e9), ceiling: Field::filled(window, 1e9) }
    }

    #[inline]
    pub fn hold(&self, sample: usize, height: f32) -> f32 {
        smaller(larger(height, self.floor.values[sample]), self.ceiling.values[sample])
    }

    pub fn held(&self, heights: &Field) -> Field {
        tabulate(heights.window, |i| self.hold(i, heights.values[i]))
    }
}

/// A place in a window's columns and rows.
fn in_cells(land: &Land, window: Window, at: Vec2) -> [f32; 2] {
    [0, 1].map(|axis| land.lattice.index(axis, at[axis].into(), window.level) as f32)
}

/// Changes the samples within `reach` of each place in turn. `change` is given the value, its index, the metres to it,
/// and the number that came with the place.
pub(super) fn stamp(
    land: &Land,
    field: &mut Field,
    places: impl IntoIterator<Item = (Vec2, f32)>,
    reach: f32,
    change: impl Fn(f32, usize, f32, f32) -> f32 + Sync,
) {
    let (window, cell) = (field.window, land.cell(field.window));
    let discs = places.into_iter().map(|(at, number)| (in_cells(land, window, at), reach / cell, number));
    stamp_discs(field, &discs.collect::<Vec<_>>(), |value, i, cells, &number| {
        if cells * cell < reach { change(value, i, cells * cell, number) } else { value }
    });
}

pub(super) fn height_at(land: &Land, field: &Field, at: Vec2) -> f32 {
    field.sample(land.lattice, at.x.into(), at.y.into())
}

/// The height and the place of the highest sample within `reach` of a place, or else of the place itself.
pub(super) fn highest(land: &Land, field: &Field, at: Vec2, reach: f32) -> (f32, Vec2) {
    let (window, cell, mut best) = (field.window, land.cell(field.window), (height_at(land, field, at), at));
    let middle = in_cells(land, window, at);
    disc(window, middle, reach / cell, |i, cells| {
        if cells * cell < reach && field.values[i] > best.0 {
            best = (field.values[i], at + (Vec2::from(place(window, i)) - Vec2::from(middle)) * cell);
        }
    });
    best
}

/// A drawn line within the world, with its corners rounded and its points about `step` apart.
pub(super) fn traced(land: &Land, points: &[crate::world::Point], step: f32) -> Vec<Vec2> {
    const MOST_POINTS: f32 = 1000.0;
    let world = land.lattice.bounds();
    let line: Vec<_> =
        points.iter().map(|it| [0, 1].map(|axis| it.0[axis].clamp(world.min[axis], world.max[axis]) as f32)).collect();
    let mut line = curve::respace(&line, larger(step, curve::distances_along(&line)[line.len() - 1] / MOST_POINTS));
    curve::smooth(&mut line, 4);
    line.into_iter().map(Vec2::from).collect()
}
