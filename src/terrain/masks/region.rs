//! The circle, rectangle and polygon of a mask.

use crate::foundation::math::{ease, heading, larger, smaller};
use crate::terrain::grid::lattice::Rect;
use crate::terrain::grid::polygon::Polygon;
use crate::world::{Mask, Point};

pub(crate) fn narrow(Point(point): Point) -> [f32; 2] {
    point.map(|v| v as f32)
}

/// The ground inside all of a mask's outlines.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Region {
    circle: Option<([f32; 2], f32)>,
    /// The middle, the half size, and the direction of the rectangle's own north.
    rectangle: Option<[[f32; 2]; 3]>,
    polygon: Option<Polygon>,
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
            polygon: mask
                .polygon
                .as_ref()
                .map(|corners| Polygon::new(&corners.iter().copied().map(narrow).collect::<Vec<_>>())),
            feather: mask.feather as f32,
        })
    }

    /// 0 outside, rising to 1 a feather's width inside.
    pub fn weight(&self, x: f32, z: f32) -> f32 {
        let mut weight = [1.0];
        self.apply(&[x], z, &mut weight);
        weight[0]
    }

    /// Multiplies a row of weights by the region's.
    pub fn apply(&self, xs: &[f32], z: f32, weights: &mut [f32]) {
        let (bounds, feather) = (self.bounds.grow(1.0), larger(self.feather, 1e-6));
        let polygon = self.polygon.as_ref().map(|polygon| (polygon, polygon.crossings(z)));
        for (weight, &x) in weights.iter_mut().zip(xs) {
            let mut depth = if bounds.contains(x.into(), z.into()) { self.depth(x, z) } else { 0.0 };
            if let Some((polygon, crossings)) = polygon.as_ref().filter(|_| depth > 0.0) {
                let is_inside = (crossings.len() - crossings.partition_point(|&at| at <= x)) % 2 == 1;
                depth = if is_inside { smaller(depth, polygon.distance([x, z], 1.01 * feather)) } else { 0.0 };
            }
            *weight *= ease(depth / feather);
        }
    }

    /// Metres inside the circle and the rectangle.
    fn depth(&self, x: f32, z: f32) -> f32 {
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
        depth
    }
}
