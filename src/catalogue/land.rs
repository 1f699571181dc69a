//! `land.json`.

use serde::Deserialize;

use crate::world::Color;

/// The looks that hold across a whole world.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Land {
    /// The colour of water whose bed is out of sight.
    pub deep_water: Color,
    /// The red, green and blue lost for each metre of depth, as exponents.
    pub water_absorption: [f32; 3],
    /// The metres that beds of rock sink for each metre east, and south.
    pub bedding_dip: [f32; 2],
    pub petals: [Color; 3],
    /// Of bridges.
    pub timber: Color,
    /// Of the cut edge of a world with no country around it.
    pub(super) wall_surface: String,
    pub wall_color: Color,
}
