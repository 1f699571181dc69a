//! How far places are from the middle of a road, a trail or a waterfall.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::Terrain;
use crate::terrain::Rect;
use crate::terrain::features::RoadLine;

/// A straight piece of one.
pub(crate) struct Stretch {
    ends: [Vec2; 2],
    pub half_width: f32,
}

impl Stretch {
    pub(super) fn of(road: &RoadLine) -> impl Iterator<Item = Self> {
        let plan = |[x, _, z]: [f32; 3]| Vec2::new(x, z);
        road.points
            .array_windows()
            .map(move |ends: &[_; 2]| Self { ends: ends.map(plan), half_width: road.width / 2.0 })
    }

    /// Those of roads and trails that come within `reach` of a rectangle.
    pub fn near(terrain: &Terrain, bounds: Rect, reach: f64) -> Vec<Self> {
        let mut found = Vec::new();
        for road in terrain.features().roads {
            let around = bounds.grow(reach + f64::from(road.width));
            found.extend(Self::of(road).filter(|stretch| around.touches(stretch.bounds())));
        }
        found
    }

    /// The same for rivers, where they fall steeply.
    pub fn of_falls(terrain: &Terrain, bounds: Rect, reach: f64) -> Vec<Self> {
        const LEAST_GRADE: f32 = 0.7;
        let fall = |(ends, width): (&[[f32; 3]; 2], &f32)| {
            let [lip, foot] = ends.map(Vec3::from);
            let stretch = Self { ends: [lip.xz(), foot.xz()], half_width: width / 2.0 };
            (lip.y - foot.y > LEAST_GRADE * lip.xz().distance(foot.xz())).then_some(stretch)
        };
        let all = terrain.features().rivers.iter().flat_map(|river| river.points.array_windows().zip(&river.widths));
        all.filter_map(fall).filter(|stretch| bounds.grow(reach).touches(stretch.bounds())).collect()
    }

    /// Whether its edge comes within some metres of a place.
    pub fn is_within(&self, metres: f32, at: Vec2) -> bool {
        self.offset(at).abs() < self.half_width + metres
    }

    pub(super) fn bounds(&self) -> Rect {
        let [from, to] = self.ends.map(|end| end.as_dvec2());
        Rect { min: from.min(to).into(), max: from.max(to).into() }
    }

    /// The distance to a place, which is negative on one side.
    pub fn offset(&self, at: Vec2) -> f32 {
        let (along, to) = (self.ends[1] - self.ends[0], at - self.ends[0]);
        let nearest = along * (to.dot(along) / along.length_squared().max(1e-9)).clamp(0.0, 1.0);
        to.distance(nearest).copysign(along.perp_dot(to))
    }

    /// At every crossing of some columns and rows: the offset from the nearest of some stretches, and half its width.
    /// More than `reach` from any edge, the offset may be the largest number.
    pub fn nearest(stretches: &[Self], xs: &[f32], zs: &[f32], reach: f32) -> Vec<(f32, f32)> {
        let mut nearest = vec![(f32::MAX, 0.0); xs.len() * zs.len()];
        for stretch in stretches {
            let Rect { min, max } = stretch.bounds().grow((reach + stretch.half_width).into());
            let span = |lines: &[f32], axis: usize| {
                let before = |edge: f64| lines.partition_point(|&at| f64::from(at) < edge);
                before(min[axis])..before(max[axis])
            };
            for (row, column) in span(zs, 1).flat_map(|row| span(xs, 0).map(move |column| (row, column))) {
                let (offset, known) =
                    (stretch.offset(Vec2::new(xs[column], zs[row])), &mut nearest[row * xs.len() + column]);
                if offset.abs() < known.0.abs() {
                    *known = (offset, stretch.half_width);
                }
            }
        }
        nearest
    }
}
