//! Expands a `scatter` layer into the landforms that it stands for.

use crate::terrain::grid::lattice::Rect;
use crate::terrain::kernels::math::{hash, unit};
use crate::terrain::masks::region::Region;
use crate::world::{Crater, Landform, Layer, LayerOptions, Mountain, Plateau, Point, Ridge, Scatter, Shape};

/// Tries per copy at landing inside the mask's outline.
const TRIES: i32 = 64;

/// A copy's place depends only on its number, so a higher count keeps the copies of a lower one.
pub(crate) fn expand(scatter: &Scatter, options: &LayerOptions, area: Rect, seed: u32) -> Vec<Layer> {
    // The outline picks the places. Applied to samples too, it would slice the copies that straddle it.
    let mut options = options.clone();
    let region = options.mask.as_deref().filter(|mask| !mask.invert).and_then(Region::new);
    if let (Some(mask), Some(_)) = (&mut options.mask, &region) {
        (mask.circle, mask.rectangle, mask.polygon) = (None, None, None);
    }
    let area = region.as_ref().map_or(area, |region| region.bounds.intersect(area));
    let seed = hash(seed, scatter.seed as i32, 0x5ca7);
    let copy = |number: u32| {
        let random = |index| f64::from(unit(hash(seed, number as i32, index)));
        let place = (0..TRIES).find_map(|attempt| {
            let [x, z] = [0, 1].map(|axis| area.min[axis] + area.size()[axis] * random(3 * attempt + axis as i32));
            let weight = region.as_ref().map_or(1.0, |region| region.weight(x as f32, z as f32));
            (random(3 * attempt + 2) < weight.into()).then_some([x, z])
        })?;
        let scale = scatter.scale[0] + (scatter.scale[1] - scatter.scale[0]) * random(-1);
        Some(Layer { shape: placed(&scatter.landform, place, scale, random(-2)), options: options.clone() })
    };
    (0..scatter.count).filter_map(copy).collect()
}

pub(crate) fn placed(landform: &Landform, at: [f64; 2], scale: f64, turns: f64) -> Shape {
    let (sin, cos) = libm::sincos(turns * std::f64::consts::TAU);
    let moved =
        |Point([x, z]): Point| Point([at[0] + (x * cos - z * sin) * scale, at[1] + (x * sin + z * cos) * scale]);
    match landform {
        Landform::Mountain(m) => Shape::Mountain(Mountain {
            center: moved(m.center),
            radius: m.radius * scale,
            height: m.height * scale,
            ..*m
        }),
        Landform::Plateau(p) => Shape::Plateau(Plateau {
            center: moved(p.center),
            radius: p.radius * scale,
            height: p.height * scale,
            ..*p
        }),
        Landform::Crater(c) => Shape::Crater(Crater {
            center: moved(c.center),
            radius: c.radius * scale,
            depth: c.depth * scale,
            floor_radius: c.floor_radius * scale,
            rim_height: c.rim_height * scale,
        }),
        Landform::Ridge(r) => Shape::Ridge(Ridge {
            points: r.points.iter().copied().map(moved).collect(),
            width: r.width * scale,
            height: r.height * scale,
            ..*r
        }),
    }
}
