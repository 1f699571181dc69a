//! Rivers, lakes, roads and bridges as lines and outlines, in metres.

use serde::Serialize;

use crate::terrain::aftermath::Aftermath;
use crate::terrain::hydrology::Surface;
use crate::terrain::{Rect, Terrain};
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

impl Terrain {
    pub(crate) fn features(&self) -> Features<'_> {
        let (watershed, Aftermath { water, trails, .. }) = (self.ground.watershed.as_ref(), &*self.aftermath);
        let natural = watershed.map(|watershed| (&watershed.rivers[..], &watershed.outlines[..]));
        let (rivers, lakes) = water.as_ref().map(|it| (&it.rivers[..], &it.lakes[..])).or(natural).unwrap_or_default();
        Features {
            sea_level: self.document().hydrology.as_ref().and_then(|hydrology| hydrology.sea_level),
            rivers,
            lakes,
            roads: trails.as_ref().map_or(&self.roads.lines, |trails| &trails.lines),
            bridges: trails.as_ref().map_or(&self.roads.bridges, |trails| &trails.bridges),
        }
    }

    /// Whether an edit has buried a river, which `reflow` could lead round it.
    #[cfg(feature = "viewer")]
    pub(crate) fn has_buried_rivers(&self) -> bool {
        self.aftermath.water.as_ref().is_some_and(|water| !water.burials.is_empty())
    }

    /// The water at a place where the ground has a height.
    fn surface_at(&self, [x, height, z]: [f32; 3]) -> Option<Surface> {
        let watershed = self.ground.watershed.as_ref()?;
        Some(match &self.aftermath.water {
            Some(reflow) => reflow.surface(watershed, &[x], &[z], &[height], 0.0),
            None => watershed.surface(&[x], &[z], &[height], 0.0),
        })
    }

    /// A surface that the beds of rock are parallel to, in a world with geology.
    #[cfg(feature = "viewer")]
    pub(crate) fn bedding(&self) -> Option<&crate::terrain::Field> {
        self.ground.watershed.as_ref()?.bedding()
    }

    /// Strips that cover one of the lakes, and reach under its rim.
    pub(crate) fn lake_cover(&self, index: usize) -> Vec<Rect> {
        let natural =
            || self.ground.watershed.as_ref().map(|watershed| watershed.lake_cover(index)).unwrap_or_default();
        self.reflow()
            .map_or_else(natural, |(reflow, watershed)| reflow.lake_cover(watershed, index))
            .into_iter()
            .filter(|strip| [strip.min, strip.max].into_iter().any(|[x, z]| self.lattice().has_ground(x, z)))
            .collect()
    }

    /// The velocity of a river at a point of its course.
    pub(crate) fn current_at(&self, [x, y, z]: [f32; 3]) -> [f32; 2] {
        self.surface_at([x, y - 0.1, z]).map_or([0.0; 2], |surface| surface.current[0])
    }

    /// `None` on dry ground.
    pub(crate) fn water_at(&self, x: f64, z: f64) -> Option<WaterAt> {
        self.ground.watershed.as_ref().filter(|_| self.lattice().has_ground(x, z))?;
        let height = self.height_at(x, z);
        let Surface { shore, current } = self.surface_at([x as f32, height, z as f32])?;
        (shore[0] < 0.0).then(|| WaterAt { surface: height - shore[0], current: current[0] })
    }
}
