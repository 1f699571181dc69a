//! An entry of `decor.json`: a model that the window strews by itself wherever the ground suits it.
//!
//! Decor is not part of a world, and is not exported.

use serde::Deserialize;

/// A kind of ground.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Habitat {
    /// On these, a solid model takes the ground's own rock.
    Bedrock,
    Scree,
    Turf,
    Stream,
    Shore,
    Snow,
    /// Where snow lies on a crest. A model is turned to face the lee, and is made of that snow.
    SnowyCrest,
    /// Sizes here are for trees of 22 m, and follow the forest's.
    ForestFloor,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Decor {
    pub model: String,
    pub on: Habitat,
    /// The surfaces that the ground's rock may have, and its soil. Empty: any.
    #[serde(default)]
    pub rocks: Vec<String>,
    #[serde(default)]
    pub soils: Vec<String>,
    /// A tree that the world has to have.
    pub with: Option<String>,
    /// Metres between neighbours, where they are thickest.
    pub spacing: f32,
    /// The least and most metres across. Most are small.
    pub size: [f32; 2],
    /// The gentlest and steepest ground, in degrees.
    pub slope: [f32; 2],
    /// The share of such ground that has them, in patches.
    pub coverage: f32,
    /// The share of its height that is buried.
    #[serde(default)]
    pub sink: f32,
    /// Whether it stands upright, and does not follow the slope.
    #[serde(default)]
    pub upright: bool,
}
