//! The ground that a landform's `eroded`, or a stroke of erosion, acts on.

use std::sync::Arc;

use crate::world::{Erode, Layer, LayerOptions, Mask, Point, Shape};

/// The outer fraction of a landform over which its erosion fades.
const RIM: f64 = 0.2;

/// The entry that the `eroded` of a landform stands for.
pub(super) fn companion(layer: &Layer) -> Option<Arc<Layer>> {
    let stroke = |points: &[Point], radius: f64| (Erode { points: points.into(), radius, ..Erode::default() }, None);
    let (erode, mask) = match &layer.shape {
        _ if !layer.options.eroded => return None,
        Shape::Mountain(mountain) => stroke(&[mountain.center], mountain.radius),
        Shape::Crater(crater) => stroke(&[crater.center], crater.radius),
        Shape::Plateau(plateau) => stroke(&[plateau.center], 1.1 * plateau.radius),
        Shape::Ridge(ridge) => stroke(&ridge.points, ridge.width / 2.0),
        Shape::Valley(valley) => stroke(&valley.points, valley.width / 2.0),
        Shape::Stamp(stamp) => {
            let feather = RIM * stamp.size[0].min(stamp.size[1]) / 2.0;
            (Erode::default(), Some(Mask { rectangle: Some(stamp.outline()), feather, ..Mask::default() }))
        }
        _ => return None,
    };
    let (tile, own) = (layer.options.tile, layer.options.mask.clone());
    let mask = match (own, mask) {
        (Some(own), Some(Mask { rectangle, feather, .. })) if own.rectangle.is_none() && !own.invert => {
            Some(Box::new(Mask { rectangle, feather: own.feather.max(feather), ..*own }))
        }
        (own, outline) => outline.map(Box::new).or(own),
    };
    // Here the key only tells it from a brush's stroke.
    let options = LayerOptions { tile, mask, eroded: true, ..LayerOptions::default() };
    Some(Arc::new(Layer { shape: Shape::Erode(erode), options }))
}

/// The share of a stroke's erosion that ground gets, by its distance over the radius.
pub(super) fn along_stroke(reach: f32) -> f32 {
    crate::foundation::math::ease((1.0 - reach) / RIM as f32)
}
