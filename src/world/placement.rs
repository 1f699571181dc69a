//! A rule of a biome's `decor` or `cover`: where one model of the catalogue is placed, and how.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::mask::{Band, Mask};

/// The `layer` of a `plant` stroke that clears only decor.
pub(crate) const DECOR: &str = "decor";

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct PlacementRule {
    pub model: String,
    /// Metres between neighbours, where they are thickest.
    pub spacing: f32,
    /// The least and most metres across. Most are small.
    pub size: [f32; 2],
    /// How thickly they stand on each of the ground's surfaces, from 0 to 1. Empty: fully, on all.
    #[serde(default)]
    pub on: BTreeMap<String, f32>,
    /// Unless this asks about `shore`, they keep out of water. A biome's own rule has that `biome` here.
    #[serde(default)]
    pub mask: Mask,
    /// By the share of the sky that trees hide.
    pub shade: Option<Band>,
    /// By the water's speed, in metres a second.
    pub current: Option<Band>,
    /// A tree that the world has to have.
    pub with: Option<String>,
    /// What gives them their colour, and stones their surface. Absent: the model.
    pub made_of: Option<Family>,
    #[serde(default)]
    pub stance: Stance,
    /// The share of its height that is buried.
    #[serde(default)]
    pub sink: f32,
    /// What the sizes and the spacing grow with, since a small world is a model of a larger one.
    pub scale: Option<Yardstick>,
    /// Whether they come and go with the seasons' flowers.
    #[serde(default)]
    pub flowering: bool,
}

/// A kind of ground. Where families meet, the later lies over the earlier.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Family {
    Soil,
    Rock,
    Snow,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Stance {
    #[default]
    Upright,
    /// Along the slope.
    Lying,
    /// Level with the beds of rock, and facing down the slope.
    Bedded,
    /// The same, but all of one height, and set in courses along the beds: a cliff.
    Coursed,
    /// Only on the brink of a slope that faces away from the wind, and facing down that.
    Leeward,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Yardstick {
    /// Sizes are for trees of 22 m.
    Trees,
    /// They are for 1,000 m of relief.
    Relief,
}

/// `assets/biomes/everywhere.json`, or the same two keys of a biome's file.
#[derive(Clone, Default, Deserialize)]
pub(crate) struct PlacementRules {
    pub decor: Vec<PlacementRule>,
    pub cover: Vec<PlacementRule>,
}
