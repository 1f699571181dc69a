//! What the edits do to things that were laid before them: water, trails and footbridges.

use std::sync::Arc;

use anyhow::Result;

use super::hydrology::Reflow;
use super::roads::RiddenTrails;
use super::shaping::Shaping;
use super::soundings::{Sounded, Soundings};
use super::{Monitor, Rect, Terrain};
use crate::world::Document;

/// Metres from water or a trail within which an edit may matter to it. A trail has no tread under its bridges.
const REACH: f64 = 100.0;

/// Each part is absent where no edit touches it.
#[derive(Default)]
pub(super) struct Aftermath {
    pub water: Option<Reflow>,
    pub trails: Option<RiddenTrails>,
    sounded: Sounded,
}

impl Aftermath {
    /// `previous` must be a build on the same natural ground.
    pub fn of(
        document: &Document,
        shaping: Shaping,
        previous: Option<&Terrain>,
        monitor: &Monitor,
    ) -> Result<Arc<Self>> {
        let Shaping { ground, edits, roads } = shaping;
        if document.edits.is_empty() || ground.watershed.is_none() && roads.treads.is_empty() {
            return Ok(Arc::default());
        }
        let mut earlier = Sounded::default();
        if let Some(old) = previous.filter(|old| (old.roads.key, &old.roads.late) == (roads.key, &roads.late)) {
            let mut changed = edits.differences(&old.edits, Vec::new());
            if changed.iter().all(|&rect| edits.shapes_alike(&old.edits, rect)) {
                changed.clear();
            }
            let is_near = |&rect: &Rect| {
                let rect = rect.grow(REACH);
                edits.has_lake_in(rect)
                    || old.edits.has_lake_in(rect)
                    || roads.treads.may_reach(rect)
                    || ground.watershed.as_ref().is_some_and(|water| water.may_reach(rect))
            };
            let is_spared;
            (earlier, is_spared) = old.aftermath.sounded.sparing(ground.lattice(), &changed);
            if is_spared && old.document().reflow == document.reflow && !changed.iter().any(is_near) {
                return Ok(old.aftermath.clone());
            }
        }
        let soundings = Soundings::new(&shaping, earlier, monitor);
        let water = ground
            .watershed
            .as_ref()
            .and_then(|watershed| Reflow::solve(watershed, &soundings, &edits.basins(), document.reflow));
        let trails = RiddenTrails::of(roads, &soundings);
        monitor.check()?;
        Ok(Arc::new(Self { water, trails, sounded: soundings.finish() }))
    }
}
