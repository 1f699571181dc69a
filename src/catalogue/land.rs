//! `land.json`.

use serde::Deserialize;

use crate::Terrain;
use crate::foundation::math::lerp;
use crate::world::{Color, Season, WaterLook};

/// The looks that hold across a whole world.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Land {
    /// Unless the first biome has its own.
    pub water: WaterLook,
    /// The metres that beds of rock sink for each metre east, and south.
    pub bedding_dip: [f32; 2],
    /// Of bridges.
    pub timber: Color,
    /// Of the cut edge of a world with no country around it.
    pub(super) wall_surface: String,
    pub wall_color: Color,
    /// Of the snow that a season brings.
    pub(super) snow_surface: String,
    pub snow_color: Color,
    /// The swatches of what grows on damp ground and stone, and of the stones that water has rolled.
    pub moss: String,
    pub shingle: String,
    /// From spring to winter.
    seasons: [SeasonLook; 4],
}

/// How a season differs from summer.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct SeasonLook {
    /// Tints, in linear light: of grass and herbs, and of leaves that fall.
    pub grass: [f32; 3],
    pub leaves: [f32; 3],
    /// From 0 to 1: how far those leaves have turned.
    pub turned: f32,
    /// Whether they have fallen.
    #[serde(default, rename = "bare")]
    pub is_bare: bool,
    /// Scales the number of flowers.
    pub flowers: f32,
    /// Metres below the snow line to which it lies; and the same as a share of the relief, where there is no climate.
    snow_drop: [f32; 2],
}

impl SeasonLook {
    /// The height above which its snow lies, and the metres over which that edge wanders.
    pub fn snow_line(&self, terrain: &Terrain) -> [f32; 2] {
        /// That of a world with no climate, as an altitude.
        const USUAL: f32 = 0.67;
        let [low, high] = terrain.altitudes();
        let line = match &terrain.document().climate {
            Some(climate) => climate.snow_line as f32 - self.snow_drop[0],
            None => lerp(low, high, USUAL - self.snow_drop[1]),
        };
        [line, (0.1 * (high - low)).min(150.0)]
    }
}

impl Land {
    pub fn season(&self, season: Season) -> &SeasonLook {
        &self.seasons[season as usize]
    }
}
