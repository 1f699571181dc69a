//! The circle, rectangle and polygon of a mask.

use crate::terrain::grid::lattice::Rect;
use crate::terrain::kernels::math::{ease, heading, larger, segment_distance_squared, smaller};
use crate::world::{Mask, Point};

pub(crate) fn narrow(Point(point): Point) -> [f32; 2] {
    point.map(|v| v as f32)
}

/// The ground inside all of a mask's outlines.
pub(crate) struct Region {
    circle: Option<([f32; 2], f32)>,
    /// The middle, the half size, and the direction of the rectangle's own north.
    rectangle: Option<[[f32; 2]; 3]>,
    polygon: Vec<[f32; 2]>,
    feather: f32,
    pub bounds: Rect,
}

impl Region {
    /// `None` when the mask has no outline.
    pub fn new(mask: &Mask) -> Option<Self> {
        let bounds = [
            mask.circle.as_ref().map(|circle| Rect::around(&[circle.center], circle.radius)),
            mask.rectangle.as_ref().map(|r| Rect::around(&[r.center], libm::hypot(r.size[0], r.size[1]) / 2.0)),
            mask.polygon.as_ref().map(|corners| Rect::around(corners, 0.0)),
        ];
        Some(Self {
            bounds: bounds.into_iter().flatten().reduce(Rect::intersect)?,
            circle: mask.circle.as_ref().map(|circle| (narrow(circle.center), circle.radius as f32)),
            rectangle: mask
                .rectangle
                .as_ref()
                .map(|r| [narrow(r.center), r.size.map(|v| v as f32 / 2.0), heading(-r.rotation)]),
            polygon: mask.polygon.iter().flatten().copied().map(narrow).collect(),
            feather: mask.feather as f32,
        })
    }

    /// 0 outside, rising to 1 a feather's width inside.
    pub fn weight(&self, x: f32, z: f32) -> f32 {
        if !self.bounds.grow(1.0).contains(x.into(), z.into()) {
            return 0.0;
        }
        let mut depth = f32::MAX;
        if let Some((center, radius)) = self.circle {
            let to = [x - center[0], z - center[1]];
            depth = radius - (to[0] * to[0] + to[1] * to[1]).sqrt();
        }
        if let Some([center, half, north]) = self.rectangle {
            let to = [x - center[0], z - center[1]];
            let (east, north) = (to[1] * north[0] - to[0] * north[1], to[0] * north[0] + to[1] * north[1]);
            depth = smaller(depth, smaller(half[0] - east.abs(), half[1] - north.abs()));
        }
        if let Some(&last) = self.polygon.last() {
            let (mut from, mut inside, mut nearest) = (last, false, f32::MAX);
            for &to in &self.polygon {
                nearest = smaller(nearest, segment_distance_squared([x, z], from, to));
                inside ^=
                    (from[1] > z) != (to[1] > z) && x < from[0] + (z - from[1]) / (to[1] - from[1]) * (to[0] - from[0]);
                from = to;
            }
            depth = smaller(depth, if inside { nearest.sqrt() } else { -nearest.sqrt() });
        }
        ease(depth / larger(self.feather, 1e-6))
    }
}
