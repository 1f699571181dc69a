//! Where a finished terrain's water and ways are, whether or not edits have moved them.

use super::aftermath::Aftermath;
use super::features::{Features, WaterAt};
use super::hydrology::Surface;
use super::{Rect, Terrain};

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
