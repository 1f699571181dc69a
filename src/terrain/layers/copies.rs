//! Where a `scatter` layer puts its copies, and the landform that each stands for.

use serde::Serialize;

use crate::foundation::math::{hash, unit};
use crate::terrain::grid::lattice::Rect;
use crate::terrain::masks::region::Region;
use crate::world::{Crater, Landform, Mountain, Plateau, Point, Ridge, Scatter, Shape};

/// Tries per copy at landing inside the mask's outline.
const TRIES: i32 = 64;

/// All that tells one copy from another. Its shape is made when needed, so long ridges take no room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Placement {
    pub at: [f64; 2],
    pub scale: f64,
    pub turns: f64,
}

/// A copy's place depends only on its number, so a higher count keeps the copies of a lower one.
pub(crate) fn placements(
    scatter: &Scatter,
    region: Option<Region>,
    area: Rect,
    seed: u32,
) -> impl Iterator<Item = Placement> {
    let area = region.as_ref().map_or(area, |region| region.bounds.intersect(area));
    let seed = hash(seed, scatter.seed as i32, 0x5ca7);
    (0..scatter.count).filter_map(move |number| {
        let random = |index| f64::from(unit(hash(seed, number as i32, index)));
        let at = (0..TRIES).find_map(|attempt| {
            let [x, z] = [0, 1].map(|axis| area.min[axis] + area.size()[axis] * random(3 * attempt + axis as i32));
            let weight = region.as_ref().map_or(1.0, |region| region.weight(x as f32, z as f32));
            (random(3 * attempt + 2) < weight.into()).then_some([x, z])
        })?;
        let scale = scatter.scale[0] + (scatter.scale[1] - scatter.scale[0]) * random(-1);
        Some(Placement { at, scale, turns: random(-2) })
    })
}

pub(crate) fn placed(landform: &Landform, Placement { at, scale, turns }: Placement) -> Shape {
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
