//! Measures how far each sample of a chunk is from the middle of a road or trail.
//!
//! A signed distance filters exactly, so shaders can draw ruts and verges that are far finer than the samples.

use glam::Vec2;

use crate::Terrain;
use crate::terrain::{Rect, Window};

/// The most metres from a way's middle that are told apart.
pub(crate) const WAY_REACH: f32 = 8.0;
/// The most that filtering overstates an unsigned distance by, in cells.
const BLUR: f32 = 0.75;

/// A straight piece of a road or trail.
pub(super) struct Stretch {
    ends: [Vec2; 2],
    pub half_width: f32,
}

impl Stretch {
    /// Those that come within `reach` of a rectangle.
    pub fn near(terrain: &Terrain, bounds: Rect, reach: f64) -> Vec<Self> {
        let mut found = Vec::new();
        for road in terrain.features().roads {
            let around = bounds.grow(reach + f64::from(road.width));
            let stretch = |ends: &[[f32; 3]; 2]| Self {
                ends: ends.map(|[x, _, z]| Vec2::new(x, z)),
                half_width: road.width / 2.0,
            };
            found.extend(road.points.array_windows().map(stretch).filter(|stretch| around.touches(stretch.bounds())));
        }
        found
    }

    fn bounds(&self) -> Rect {
        let [from, to] = self.ends.map(|end| end.as_dvec2());
        Rect { min: from.min(to).into(), max: from.max(to).into() }
    }

    /// The distance to a place, which is negative on one side.
    pub fn offset(&self, at: Vec2) -> f32 {
        let (along, to) = (self.ends[1] - self.ends[0], at - self.ends[0]);
        let nearest = along * (to.dot(along) / along.length_squared().max(1e-9)).clamp(0.0, 1.0);
        to.distance(nearest).copysign(along.perp_dot(to))
    }
}

/// Planes from 0 to 1, for [`WAY_REACH`] metres either way: the offset from the nearest way; the least that the
/// distance can be, which tells a way's middle from where the sign flips between two ways; and half its width.
pub(super) fn measure(terrain: &Terrain, window: Window) -> [Vec<f32>; 3] {
    let (lattice, mut nearest) = (terrain.lattice(), vec![(f32::MAX, 0.0); window.len()]);
    let (spacing, [xs, zs]) = (lattice.spacing(window.level) as f32, lattice.axes(window));
    let is_fine = spacing <= WAY_REACH / 2.0;
    let stretches = if is_fine { Stretch::near(terrain, lattice.rect(window), WAY_REACH.into()) } else { Vec::new() };
    for stretch in stretches.iter().filter(|stretch| stretch.half_width < WAY_REACH - spacing) {
        let Rect { min, max } = stretch.bounds().grow(WAY_REACH.into());
        let span = |lines: &[f32], axis: usize| {
            lines.partition_point(|&at| f64::from(at) < min[axis])
                ..lines.partition_point(|&at| f64::from(at) < max[axis])
        };
        for (row, column) in span(&zs, 1).flat_map(|row| span(&xs, 0).map(move |column| (row, column))) {
            let (offset, known) =
                (stretch.offset(Vec2::new(xs[column], zs[row])), &mut nearest[row * xs.len() + column]);
            if offset.abs() < known.0.abs() {
                *known = (offset, stretch.half_width);
            }
        }
    }
    let plane = |metres: &dyn Fn(f32, f32) -> f32| {
        nearest.iter().map(|&(offset, half)| (0.5 + 0.5 * metres(offset, half) / WAY_REACH).clamp(0.0, 1.0)).collect()
    };
    [plane(&|offset, _| offset), plane(&|offset, _| offset.abs() - BLUR * spacing), plane(&|_, half| half)]
}
