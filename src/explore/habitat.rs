//! What kind of place somewhere is, for what lives and sounds there. It is read from the coarse map, and costs little.

use glam::{DVec2, Vec3};

use super::Scene;
use super::elements::sleet;
use crate::foundation::math::{saturate, smoothstep};
use crate::world::View;

/// The metres to the ground round a place, above which it stands exposed; and the rise at which it fully is.
const AROUND: f64 = 250.0;
const EXPOSED: f32 = 60.0;

/// All but the height are from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Habitat {
    pub ground: f32,
    pub wood: f32,
    pub meadow: f32,
    pub snow: f32,
    pub exposure: f32,
    pub is_sea: bool,
}

impl Habitat {
    pub fn at(scene: &Scene, view: &View, at: DVec2) -> Self {
        let (map, lattice) = (&scene.relief.map, scene.terrain.lattice());
        let height = |at: DVec2| scene.relief.heights.sample(lattice, at.x, at.y);
        let (index, ground, [_, freezing]) = (map.index_at(lattice, at), height(at), sleet(scene, view));
        let around = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|way| height(at + way * AROUND));
        let (color, is_dry) = (Vec3::from(map.unlit[index].map(f32::from)), !map.wet[index]);
        let (wood, snow) = (
            saturate(2.0 * map.wooded[index]),
            smoothstep(170.0, 210.0, color.min_element()).max(f32::from(ground > freezing)),
        );
        Self {
            ground,
            wood,
            meadow: f32::from(is_dry)
                * (1.0 - wood)
                * (1.0 - snow)
                * smoothstep(0.85, 1.0, color.y / (color.x + 1.0))
                * smoothstep(8.0, 22.0, color.y - color.z),
            snow: snow * f32::from(is_dry),
            exposure: smoothstep(-0.5 * EXPOSED, EXPOSED, ground - around.iter().sum::<f32>() / 4.0),
            is_sea: scene.terrain.features().sea_level.is_some_and(|sea| f64::from(ground) < sea),
        }
    }
}

/// Whether most of a world's trees have broad leaves, and not needles.
pub(crate) fn is_leafy(scene: &Scene) -> bool {
    scene.catalogue.commonest_tree(scene.terrain.document()).litter != "needles"
}
