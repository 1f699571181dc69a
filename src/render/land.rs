//! The looks that hold across a whole world.

use glam::Vec3;

use super::device::gpu_struct::{Wgsl, gpu_struct};
use crate::catalogue::{InSeason, linear};
use crate::explore::Scene;
use crate::foundation::math::{lerp, smoothstep};

/// Between these snow lines, in metres, a land comes to have hardly any seasons.
const TROPICS: [f32; 2] = [3400.0, 4400.0];

gpu_struct! {
    /// See `assets/catalogue/land.json`, and the world's climate and first biome.
    struct LandLook {
        deep_water: [f32; 4],
        water_absorption: [f32; 4],
        wall_color: [f32; 4],
        /// Of a forest from afar.
        canopy_color: [f32; 4],
        snow_color: [f32; 4],
        /// The season's tint of grass.
        grass: [f32; 3],
        sea_level: f32,
        bedding_dip: [f32; 2],
        /// The height above which the season's snow lies, and the metres over which that edge wanders.
        snow_line: f32,
        snow_fringe: f32,
        /// The swatches under trees, on damp stone, and in water.
        litter: f32,
        moss: f32,
        shingle: f32,
        padding: f32,
    }
}

impl Wgsl for LandLook {
    const NAME: &'static str = "LandLook";
}

fn padded(vector: impl Into<Vec3>) -> [f32; 4] {
    vector.into().extend(0.0).into()
}

impl LandLook {
    pub fn of(scene: &Scene) -> Self {
        let (catalogue, document) = (&scene.catalogue, scene.terrain.document());
        let (land, season) = (&catalogue.land, catalogue.land.season(document.view.season));
        let water = scene.catalogue.water(document);
        let commonest = catalogue.commonest_tree(document);
        let [snow_line, snow_fringe] = season.snow_line(&scene.terrain);
        let lasting_snow = document.climate.as_ref().map(|climate| climate.snow_line as f32);
        let seasonality = lasting_snow.map_or(1.0, |snow| lerp(1.0, 0.2, smoothstep(TROPICS[0], TROPICS[1], snow)));
        Self {
            deep_water: padded(linear(water.color)),
            water_absorption: padded(water.absorption),
            wall_color: padded(linear(land.wall_color)),
            canopy_color: padded(InSeason::new(catalogue, commonest, document.view.season).palette.color),
            snow_color: padded(linear(land.snow_color)),
            grass: Vec3::ONE.lerp(season.grass.into(), seasonality).into(),
            bedding_dip: land.bedding_dip,
            snow_line,
            snow_fringe,
            sea_level: scene.terrain.features().sea_level.unwrap_or_default() as f32,
            litter: catalogue.swatch_number(&commonest.litter) as f32,
            moss: catalogue.swatch_number(&land.moss) as f32,
            shingle: catalogue.swatch_number(&land.shingle) as f32,
            ..Self::default()
        }
    }
}
