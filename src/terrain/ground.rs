//! The natural ground: every stage before `edits`, with its survey of the whole world.

use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::Build;
use super::base::Base;
use super::field::Field;
use super::lattice::{Lattice, Window};
use super::math::smoothstep;
use super::site::{Setting, bend};
use super::stack::Stack;
use crate::world::{Document, World};

/// The most samples in the survey. A world with no more than this is baked whole, once.
const SURVEY_SAMPLES: usize = 1100 * 1100;
/// Gentle worlds count as this many metres high, so that a hillock gets no snow cap.
const LEAST_RELIEF: f32 = 250.0;

pub(crate) struct Ground {
    pub base: Base,
    pub layers: Stack,
    /// The whole world, at the finest level that fits.
    pub survey: Field,
    /// The heights of altitude 0 and 1.
    pub altitudes: [f32; 2],
    seed: u32,
    curvature: OnceLock<Field>,
}

impl Ground {
    /// Whether two documents have the same ground, `layers` aside.
    pub fn same_but_for_layers(a: &Document, b: &Document) -> bool {
        (a.seed32(), a.tile_size, a.segments, a.tiles, &a.grid)
            == (b.seed32(), b.tile_size, b.segments, b.tiles, &b.grid)
            && (&a.terrain, &a.heightmap, &a.hydrology, a.altitude_range)
                == (&b.terrain, &b.heightmap, &b.hydrology, b.altitude_range)
    }

    pub fn new(world: &World, build: &Build) -> Result<Self> {
        let document = &world.document;
        build.monitor.report("base", 0.0)?;
        let base = Base::new(world)?;
        let (lattice, seed) = (&base.lattice, document.seed32());
        let layers =
            Stack::new(&document.layers, lattice, seed, document.altitude_range.map(|range| range.map(|v| v as f32)));
        let survey =
            layers.heights(lattice.whole(lattice.level_within(SURVEY_SAMPLES)), &|window| base.heights(window));
        let altitudes = altitudes(document, survey.range());
        Ok(Self { base, layers, survey, altitudes, seed, curvature: OnceLock::new() })
    }

    pub fn lattice(&self) -> &Arc<Lattice> {
        &self.base.lattice
    }

    /// The heights of a window inside the world.
    pub fn heights(&self, window: Window) -> Field {
        if window.level >= self.survey.window.level {
            return self.survey.decimate(window);
        }
        self.layers.heights(window, &|window| self.base.heights(window))
    }

    pub fn setting(&self) -> Setting<'_> {
        Setting {
            lattice: self.lattice(),
            seed: self.seed,
            altitudes: self.altitudes,
            curvature: Some(self.curvature()),
        }
    }

    /// Measured once, on the survey, so that it is the same at every level of detail.
    fn curvature(&self) -> &Field {
        self.curvature.get_or_init(|| {
            let window = self.survey.window;
            let spacing = self.lattice().spacing(window.level) as f32;
            let reach = (5.0 / spacing).clamp(1.0, 16.0).round() as usize;
            let wide = self.survey.extract(window.grow(reach as i32));
            let mut values = Vec::with_capacity(window.len());
            for z in window.z..window.end()[1] {
                let row = |dx: i32, dz: i32| {
                    wide.row(Window { x: window.x + dx * reach as i32, ..window }, z + dz * reach as i32)
                };
                let [here, west, east, north, south] = [row(0, 0), row(-1, 0), row(1, 0), row(0, -1), row(0, 1)];
                values.extend(
                    (0..window.width)
                        .map(|x| bend(here[x], [west[x], east[x], north[x], south[x]], spacing * reach as f32)),
                );
            }
            Field { window, values }
        })
    }
}

fn altitudes(document: &Document, [low, high]: [f32; 2]) -> [f32; 2] {
    // Generated mountains are models of big ones, and get the full set of bands whatever their real height.
    let modelled = document.terrain.as_ref().map_or(0.0, |terrain| smoothstep(20.0, 45.0, terrain.height_scale as f32));
    let measured = [low, high.max(low + (LEAST_RELIEF * (1.0 - modelled)).max(1.0))];
    document.altitude_range.map_or(measured, |range| range.map(|v| v as f32))
}
