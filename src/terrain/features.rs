//! Rivers, lakes, roads and bridges as lines and outlines, in metres.

use serde::Serialize;

use crate::world::RoadKind;

/// Everything in a world that is a line or an outline.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Features<'a> {
    pub sea_level: Option<f64>,
    pub rivers: &'a [River],
    pub lakes: &'a [Lake],
    pub roads: &'a [RoadLine],
    pub bridges: &'a [Bridge],
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct River {
    /// Empty unless a designer gave the river.
    pub name: String,
    /// The middle of the surface as `[x, y, z]`, from the source down.
    pub points: Vec<[f32; 3]>,
    /// From bank to bank, at each point.
    pub widths: Vec<f32>,
    pub mouth: Mouth,
}

/// Where a river ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "type", content = "index", rename_all = "camelCase")]
pub(crate) enum Mouth {
    River(usize),
    Lake(usize),
    Sea,
    Edge,
    /// It sinks into the ground.
    Ground,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Lake {
    pub level: f32,
    /// The outer shore as `[x, z]`, clockwise seen from above.
    pub outline: Vec<[f32; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct RoadLine {
    pub name: String,
    pub kind: RoadKind,
    pub width: f32,
    /// The middle of the surface as `[x, y, z]`, bridges included.
    pub points: Vec<[f32; 3]>,
}

/// A straight deck.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Bridge {
    /// The middle of the deck's top at each end, as `[x, y, z]`.
    pub ends: [[f32; 3]; 2],
    /// Of the road that crosses it.
    pub kind: RoadKind,
    pub width: f32,
}

/// The water over one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WaterAt {
    /// The height of its surface.
    pub surface: f32,
    /// Its velocity `[x, z]` in metres a second.
    pub current: [f32; 2],
}
