//! The natural ground: every stage before `edits`, with its survey of the whole world.

use std::sync::{Arc, OnceLock};

use anyhow::Result;

use crate::terrain::Build;
use crate::terrain::base::Base;
use crate::terrain::build::stopwatch::Stopwatch;
use crate::terrain::climate::LocalClimate;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Rect, Window};
use crate::terrain::hydrology::Watershed;
use crate::terrain::kernels::math::smoothstep;
use crate::terrain::layers::landform;
use crate::terrain::layers::stack::{Foundation, LayerStack};
use crate::terrain::masks::samples::{MaskContext, bend};
use crate::world::{Document, Shape, Stage, World};

/// The most samples in the survey. A world with no more than this is baked whole, once.
const SURVEY_SAMPLES: usize = 1100 * 1100;
/// Gentle worlds count as this many metres high, so that a hillock gets no snow cap.
const LEAST_RELIEF: f32 = 250.0;

pub(crate) struct NaturalGround {
    pub base: Base,
    pub layers: LayerStack,
    pub watershed: Option<Watershed>,
    /// The whole world, at the finest level that fits.
    pub survey: Field,
    /// The heights of altitude 0 and 1.
    pub altitudes: [f32; 2],
    pub climate: Option<LocalClimate>,
    sea: Option<f32>,
    seed: u32,
    curvature: OnceLock<Field>,
}

impl NaturalGround {
    pub fn new(world: &World, build: &Build, watch: &mut Stopwatch) -> Result<Self> {
        let document = &world.document;
        build.monitor.report("base", 0.0)?;
        let base = Base::new(world)?;
        watch.lap(Stage::Base, false);
        let (lattice, seed) = (&base.lattice, document.seed32());
        let monitor = &*build.monitor;
        let beneath = &|window| base.heights_unless_cancelled(window, monitor);
        let altitudes = document.altitude_range.map(|range| range.map(|v| v as f32));
        monitor.report("layers", 0.0)?;
        let layers =
            LayerStack::new(&document.layers, Foundation { lattice, seed, beneath, altitudes }, None, monitor)?;
        let uneroded = |window| layers.heights_unless_cancelled(window, beneath, monitor);
        let whole = lattice.whole(lattice.level_within(SURVEY_SAMPLES));
        let mut survey =
            uneroded(document.hydrology.as_ref().map_or(whole, |params| Watershed::window(lattice, params)));
        monitor.check()?;
        watch.lap(Stage::Layers, false);

        let mut watershed = None;
        if let Some(params) = &document.hydrology {
            let fine = fine_shapes(document, &layers, lattice.spacing(survey.window.level));
            survey = watershed
                .insert(Watershed::new(lattice, document, params, survey, &fine, build)?)
                .heights(whole, &uneroded);
        }
        watch.lap(Stage::Hydrology, watershed.as_ref().is_some_and(|watershed| watershed.was_cached));
        monitor.check()?;
        let altitudes = altitude_range(document, survey.range());
        let sea = document.hydrology.as_ref().and_then(|water| water.sea_level).map(|level| level as f32);
        let climate =
            document.climate.as_ref().map(|it| LocalClimate::new(it, lattice, &survey, sea.unwrap_or(f32::MIN)));
        Ok(Self { base, layers, watershed, survey, altitudes, climate, sea, seed, curvature: OnceLock::new() })
    }

    pub fn lattice(&self) -> &Arc<Lattice> {
        &self.base.lattice
    }

    /// The heights of a window inside the world.
    pub fn heights(&self, window: Window) -> Field {
        let uneroded = |window| self.layers.heights(window, &|window| self.base.heights(window));
        match &self.watershed {
            // Each coarser level has channels of its own width.
            Some(watershed) if window.level != self.survey.window.level => watershed.heights(window, &uneroded),
            _ if window.level >= self.survey.window.level => self.survey.decimate(window),
            _ => uneroded(window),
        }
    }

    pub fn is_preview(&self) -> bool {
        self.watershed.as_ref().is_some_and(|watershed| watershed.is_preview)
    }

    pub fn context(&self) -> MaskContext<'_> {
        MaskContext {
            lattice: self.lattice(),
            seed: self.seed,
            altitudes: self.altitudes,
            curvature: Some(self.curvature()),
            climate: self.climate.as_ref(),
            sea: self.sea,
            biomes: &[],
        }
    }

    /// How far away, in metres, the survey can affect a place's materials and instances.
    pub fn survey_reach(&self) -> f64 {
        (self.curvature_reach() + 1) as f64 * self.lattice().spacing(self.survey.window.level)
    }

    /// The survey's samples in about 5 m.
    fn curvature_reach(&self) -> usize {
        (5.0 / self.lattice().spacing(self.survey.window.level) as f32).clamp(1.0, 16.0).round() as usize
    }

    /// Measured once, on the survey, so that it is the same at every level of detail.
    fn curvature(&self) -> &Field {
        self.curvature.get_or_init(|| {
            let window = self.survey.window;
            let spacing = self.lattice().spacing(window.level) as f32;
            let reach = self.curvature_reach();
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

/// Where the ground has shapes too small for samples `spacing` apart to show.
fn fine_shapes(document: &Document, layers: &LayerStack, spacing: f64) -> Vec<Rect> {
    let shortest = |first: f64, ratio: f64, octaves: u32| first / libm::pow(ratio, f64::from(octaves - 1));
    let noise = document.terrain.as_ref().map(|noise| shortest(1.0 / noise.frequency, noise.lacunarity, noise.octaves));
    if document.heightmap.is_some() || noise.is_some_and(|wavelength| wavelength < 3.0 * spacing) {
        return vec![Rect::EVERYWHERE];
    }
    let is_fine = |shape: &Shape| match shape {
        Shape::Noise(noise) => shortest(noise.wavelength, 2.0, noise.octaves) < 3.0 * spacing,
        shape => {
            landform::finest_feature(shape).map_or(landform::changes_height(shape), |(_, size)| size < 4.0 * spacing)
        }
    };
    layers.touching(Rect::EVERYWHERE).filter(|placed| is_fine(&placed.shape())).map(|placed| placed.bounds).collect()
}

fn altitude_range(document: &Document, [low, high]: [f32; 2]) -> [f32; 2] {
    // Generated mountains are models of big ones, and get the full set of bands whatever their real height.
    let modelled = document.terrain.as_ref().map_or(0.0, |terrain| smoothstep(20.0, 45.0, terrain.height_scale as f32));
    let measured = [low, high.max(low + (LEAST_RELIEF * (1.0 - modelled)).max(1.0))];
    document.altitude_range.map_or(measured, |range| range.map(|v| v as f32))
}
