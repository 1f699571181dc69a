//! An entry of `surfaces.json`, which says how a material looks from near.
//!
//! A tint multiplies the material's own colour, in linear light.

use serde::Deserialize;

use crate::world::Family;

/// A swatch, as a surface lays it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tiling {
    pub swatch: String,
    /// How many times its own size it is laid at.
    #[serde(default = "whole")]
    pub scale: f32,
    /// From 0 to 1.
    #[serde(default = "whole")]
    pub strength: f32,
    /// Whether it is a picture of cover, and so shows only from where that gives out.
    #[serde(default, rename = "standsIn")]
    pub stands_in: bool,
}

/// What a step sounds like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Footing {
    #[default]
    Grass,
    Litter,
    Earth,
    Gravel,
    Rock,
    Snow,
    Water,
}

fn whole() -> f32 {
    1.0
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Surface {
    /// What a material's `texture` calls it.
    pub name: String,
    #[expect(dead_code, reason = "the world file's schema reads it")]
    description: String,
    pub family: Family,
    #[serde(default)]
    pub footing: Footing,
    /// Seen underfoot.
    pub fine: Tiling,
    /// Seen from a stone's throw.
    pub coarse: Option<Tiling>,
    /// Seen across a valley. On bedrock it is larger on larger mountains.
    pub far: Option<Tiling>,
    /// The swatch that takes the place of that on a slope.
    pub sloping: Option<String>,
    /// The metres of height of the bumps that are walked on: those a step apart, and those several steps apart.
    pub bumps: [f32; 2],

    /// Soil, from 0 to 1: how free it is of patches, such as of bare earth.
    #[serde(default)]
    pub clean: f32,

    /// Whether feet leave prints in it.
    #[serde(default)]
    pub soft: bool,

    /// Soil: how thickly grass grows, from 0 to 1.
    #[serde(default)]
    pub growth: f32,
    /// Soil: the fine swatch where grass is thin. Snow: that of the season's, which is not yet old.
    pub worn: Option<String>,
    /// Soil: what its driest patches add to the tint, and what patches of heath take from it.
    #[serde(default)]
    pub drying: [f32; 3],
    #[serde(default)]
    pub heath: [f32; 3],

    /// Rock: whether it is fragments, and not bedrock.
    #[serde(default)]
    pub loose: bool,
    /// Rock: how far its beds swing the tint either way.
    #[serde(default)]
    pub strata: [f32; 3],
    /// Rock: the tint where a face has lately fallen, and where water has run down it.
    #[serde(default = "untinted")]
    pub fresh: [f32; 3],
    #[serde(default = "untinted")]
    pub stained: [f32; 3],
}

fn untinted() -> [f32; 3] {
    [1.0; 3]
}

impl Surface {
    pub fn is_bedrock(&self) -> bool {
        self.family == Family::Rock && !self.loose
    }

    pub(super) fn swatch_names(&self) -> impl Iterator<Item = &str> {
        let tilings = [Some(&self.fine), self.coarse.as_ref(), self.far.as_ref()].into_iter().flatten();
        tilings.map(|tiling| &*tiling.swatch).chain(self.worn.as_deref()).chain(self.sloping.as_deref())
    }
}
