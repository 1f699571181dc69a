//! The natural ground: every stage before `edits`, with its survey of the whole world.

use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::Result;

use crate::foundation::math::smoothstep;
use crate::terrain::Build;
use crate::terrain::base::Base;
use crate::terrain::climate::LocalClimate;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Rect, Window};
use crate::terrain::hydrology::Watershed;
use crate::terrain::layers::landform;
use crate::terrain::layers::placed::Foundation;
use crate::terrain::layers::stack::LayerStack;
use crate::terrain::masks::samples::{MaskContext, bend};
use crate::terrain::pictures::Pictures;
use crate::terrain::stopwatch::Stopwatch;
use crate::world::{Document, Shape, Stage, World};

/// The most samples in the survey. A world with no more than this is baked whole, once.
const SURVEY_SAMPLES: usize = 1100 * 1100;
/// Gentle worlds count as this many metres high, so that a hillock gets no snow cap.
const LEAST_RELIEF: f32 = 250.0;

pub(crate) struct NaturalGround {
    pub base: Base,
    pub layers: LayerStack,
    pub watershed: Option<Watershed>,
    /// The whole world at the finest level that fits, and the heights of altitude 0 and 1. Over a large elevation
    /// file they wait until they are asked for.
    overall: OnceLock<(Field, [f32; 2])>,
    survey_level: u32,
    altitude_rule: AltitudeRule,
    pub climate: Option<LocalClimate>,
    sea: Option<f32>,
    /// Whether the watershed only holds the lakes of edits.
    is_dry: bool,
    seed: u32,
    curvature: OnceLock<Field>,
}

impl NaturalGround {
    pub fn new(world: &World, pictures: &Pictures, build: &Build, watch: &mut Stopwatch) -> Result<Self> {
        let document = &world.document;
        build.monitor.report("base", 0.0)?;
        let base = Base::new(world)?;
        watch.lap(Stage::Base, false);
        let (lattice, seed) = (&base.lattice, document.seed32());
        let monitor = &*build.monitor;
        let beneath = &|window| base.heights_unless_cancelled(window, monitor);
        let altitude_rule = AltitudeRule::of(document);
        monitor.report("layers", 0.0)?;
        let layers = LayerStack::new(
            &document.layers,
            Foundation { lattice, seed, beneath, pictures, altitudes: altitude_rule.stated },
            None,
            monitor,
        )?;
        let uneroded = |window| layers.heights_unless_cancelled(window, beneath, monitor);
        let whole = lattice.whole(lattice.level_within(SURVEY_SAMPLES));
        let survey_level = whole.level;
        let can_wait = base.imported.as_ref().is_some_and(|file| file.is_windowed()) && document.hydrology.is_none();
        let first = document.hydrology.as_ref().map_or(whole, |params| Watershed::window(lattice, params));
        let mut survey = (!can_wait || document.climate.is_some()).then(|| uneroded(first));
        monitor.check()?;
        watch.lap(Stage::Layers, false);

        let (mut watershed, is_dry) = (None, document.has_only_dug_lakes());
        if let Some((params, input)) = document.hydrology.as_ref().and_then(|params| Some((params, survey.take()?))) {
            let fine = fine_shapes(document, &layers, lattice.spacing(input.window.level));
            let solved = Watershed::new(lattice, document, params, input, &fine, build)?;
            survey = Some(if is_dry { uneroded(whole) } else { solved.heights(whole, &uneroded) });
            watershed = Some(if is_dry { solved.emptied() } else { solved });
        }
        watch.lap(Stage::Hydrology, watershed.as_ref().is_some_and(|watershed| watershed.was_cached));
        monitor.check()?;
        let sea = document.hydrology.as_ref().and_then(|water| water.sea_level).map(|level| level as f32);
        let local = |(climate, survey)| LocalClimate::new(climate, lattice, survey, sea.unwrap_or(f32::MIN));
        let climate = document.climate.as_ref().zip(survey.as_ref()).map(local);
        let overall = survey.map_or_else(OnceLock::new, |survey| altitude_rule.with(survey).into());
        Ok(Self {
            base,
            layers,
            watershed,
            is_dry,
            overall,
            survey_level,
            altitude_rule,
            climate,
            sea,
            seed,
            curvature: OnceLock::new(),
        })
    }

    fn uneroded(&self, window: Window) -> Field {
        self.layers.heights(window, &|window| self.base.heights(window))
    }

    fn overall(&self) -> &(Field, [f32; 2]) {
        // It is measured outside the lock, since a thread of the pool that waits may take up a job that asks again.
        self.overall.get().unwrap_or_else(|| {
            let overall = self.altitude_rule.with(self.uneroded(self.lattice().whole(self.survey_level)));
            self.overall.get_or_init(|| overall)
        })
    }

    pub fn survey(&self) -> &Field {
        &self.overall().0
    }

    pub fn altitudes(&self) -> [f32; 2] {
        self.overall().1
    }

    pub fn lattice(&self) -> &Arc<Lattice> {
        &self.base.lattice
    }

    /// The heights of a window inside the world.
    pub fn heights(&self, window: Window) -> Field {
        let uneroded = |window| self.uneroded(window);
        match &self.watershed {
            // Each coarser level has channels of its own width.
            Some(watershed) if window.level != self.survey_level && !self.is_dry => {
                watershed.heights(window, &uneroded)
            }
            _ if window.level >= self.survey_level => self.survey().decimate(window),
            _ => uneroded(window),
        }
    }

    pub fn is_preview(&self) -> bool {
        self.watershed.as_ref().is_some_and(|watershed| watershed.is_preview)
    }

    pub fn context(&self) -> MaskContext<'_> {
        static NONE: LazyLock<Pictures> = LazyLock::new(Pictures::default);
        let early = MaskContext::early(self.lattice(), self.seed, self.altitudes(), &NONE);
        MaskContext { curvature: Some(self.curvature()), climate: self.climate.as_ref(), sea: self.sea, ..early }
    }

    /// How far away, in metres, the survey can affect a place's materials and instances.
    pub fn survey_reach(&self) -> f64 {
        (self.curvature_reach() + 1) as f64 * self.lattice().spacing(self.survey_level)
    }

    /// The survey's samples in about 5 m.
    fn curvature_reach(&self) -> usize {
        (5.0 / self.lattice().spacing(self.survey_level) as f32).clamp(1.0, 16.0).round() as usize
    }

    /// Measured once, on the survey, so that it is the same at every level of detail.
    fn curvature(&self) -> &Field {
        self.curvature.get_or_init(|| {
            let window = self.survey().window;
            let spacing = self.lattice().spacing(window.level) as f32;
            let reach = self.curvature_reach();
            let wide = self.survey().extract(window.grow(reach as i32));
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

/// How the heights of altitude 0 and 1 follow from the survey.
struct AltitudeRule {
    stated: Option<[f32; 2]>,
    least_relief: f32,
}

impl AltitudeRule {
    fn of(document: &Document) -> Self {
        // Generated mountains are models of big ones, and get the full set of bands whatever their real height.
        let modelled =
            document.terrain.as_ref().map_or(0.0, |terrain| smoothstep(20.0, 45.0, terrain.height_scale as f32));
        Self {
            stated: document.altitude_range.map(|range| range.map(|v| v as f32)),
            least_relief: (LEAST_RELIEF * (1.0 - modelled)).max(1.0),
        }
    }

    fn with(&self, survey: Field) -> (Field, [f32; 2]) {
        let [low, high] = survey.range();
        (survey, self.stated.unwrap_or([low, high.max(low + self.least_relief)]))
    }
}
