//! Rivers, lakes, roads and bridges as lines and outlines, in metres.

use serde::Serialize;

use crate::foundation::capital;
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

/// Where a river leaves its bed.
#[derive(Clone, Copy)]
pub(crate) struct Fall {
    pub lip: [f32; 3],
    pub foot: [f32; 3],
    pub width: f32,
}

impl Fall {
    pub fn drop(&self) -> f32 {
        self.lip[1] - self.foot[1]
    }
}

impl River {
    /// Each unbroken run of steep stretches is one fall.
    pub fn falls(&self) -> Vec<Fall> {
        // The least drop over run at which water leaves its bed, and the least metres that it has to fall.
        const LEAST_GRADE: f32 = 0.9;
        const LEAST_DROP: f32 = 1.5;
        let is_steep = |(a, _): &([f32; 3], f32), (b, _): &([f32; 3], f32)| {
            a[1] - b[1] > LEAST_GRADE * glam::Vec2::new(a[0] - b[0], a[2] - b[2]).length()
        };
        let stations: Vec<_> = self.points.iter().copied().zip(self.widths.iter().copied()).collect();
        let fall =
            |run: &[([f32; 3], f32)]| Fall { lip: run[0].0, foot: run[run.len() - 1].0, width: run[run.len() - 1].1 };
        stations.chunk_by(is_steep).map(fall).filter(|fall| fall.drop() >= LEAST_DROP).collect()
    }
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

impl RoadLine {
    /// The metres on the map from its start to each point.
    pub fn distances(&self) -> Vec<f32> {
        let step = |sum: &mut f32, [a, b]: &[[f32; 3]; 2]| {
            *sum += glam::Vec2::new(a[0] - b[0], a[2] - b[2]).length();
            Some(*sum)
        };
        std::iter::once(0.0).chain(self.points.array_windows().scan(0.0, step)).collect()
    }

    /// What a map or a signpost calls it.
    pub fn title(&self) -> String {
        let unnamed = if self.kind == RoadKind::Trail { "trail" } else { "road" };
        capital(if self.name.is_empty() { unnamed } else { &self.name })
    }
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
