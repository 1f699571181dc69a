//! An entry of `surfaces.json`, which says how a material looks from near.
//!
//! A tint multiplies the material's own colour, in linear light.

use serde::Deserialize;

use crate::world::Family;

/// A pattern laid over the ground.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tiling {
    pub pattern: String,
    /// The length over which it repeats.
    pub metres: f32,
    pub strength: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Surface {
    /// What a material's `texture` calls it.
    pub name: String,
    #[expect(dead_code, reason = "the world file's schema reads it")]
    description: String,
    pub family: Family,
    /// Seen underfoot.
    pub fine: Tiling,
    /// Seen from a stone's throw. On snow, its hollows are crevasses.
    pub coarse: Option<Tiling>,

    /// From 0 to 1: how free it is of patches, such as of bare earth on soil and of lichen on rock.
    #[serde(default)]
    pub clean: f32,

    /// Soil: how thickly grass grows, from 0 to 1.
    #[serde(default)]
    pub growth: f32,
    /// Soil: the fine pattern where grass is thin, as under trees.
    pub worn: Option<String>,
    /// Soil: what its driest patches add to the tint, and what patches of heath take from it.
    #[serde(default)]
    pub drying: [f32; 3],
    #[serde(default)]
    pub heath: [f32; 3],

    /// Rock: seen across a valley, and larger on larger mountains. Soil: its knolls. Snow: its drifts.
    pub crags: Option<Tiling>,
    /// Rock: whether it is fragments, and not bedrock.
    #[serde(default)]
    pub loose: bool,
    /// Rock: how far its beds swing the tint either way.
    #[serde(default)]
    pub strata: [f32; 3],
    /// Rock: the tint where a face has lately fallen, and where water has run down it. Snow: the second is that of
    /// its crevasses.
    #[serde(default = "untinted")]
    pub fresh: [f32; 3],
    #[serde(default = "untinted")]
    pub stained: [f32; 3],
}

fn untinted() -> [f32; 3] {
    [1.0; 3]
}

impl Surface {
    pub fn is_ice(&self) -> bool {
        self.family == Family::Snow && self.coarse.is_some()
    }

    pub(super) fn pattern_names(&self) -> impl Iterator<Item = &str> {
        let tilings = [Some(&self.fine), self.coarse.as_ref(), self.crags.as_ref()].into_iter().flatten();
        tilings.map(|tiling| &*tiling.pattern).chain(self.worn.as_deref())
    }
}
