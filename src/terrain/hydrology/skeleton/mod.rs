//! What erosion, geology and water share: the land that they work on, its drainage, and the law that cuts it.

pub(super) mod flow;
pub(super) mod law;
pub(super) mod scree;
pub(super) mod valleys;

use self::flow::{Flow, Routing};
use crate::foundation::Monitor;
use crate::foundation::math::saturate;
use crate::terrain::noise::pattern::Pattern;
use crate::terrain::{Field, Lattice, Window};
use crate::world::{Gorges, Hydrology};

/// The `sediment` of settled ground, such as valley floors. Only fresh scree has more.
pub(crate) const SETTLED: f32 = 0.8;
/// A world less than this many metres across is treated as a model of one this size.
const FULL_SIZE: f32 = 4000.0;

/// Mountains higher than this many metres have valleys, faces and lakes that are larger too.
const USUAL_RELIEF: f32 = 1250.0;

/// How a land is shaped.
#[derive(Clone, Copy)]
pub(crate) enum Mode<'a> {
    /// Eroded as a model of a greater range, whose landforms shrink and grow with it.
    Model,
    /// Eroded at its real size, until its slopes are as steep as their rock allows.
    Mature,
    /// At its real size, with gorges cut into an old surface that still stands.
    Young(&'a Gorges),
    /// Real ground, which is taken as it is.
    Surveyed,
}

impl<'a> Mode<'a> {
    fn of(params: &'a Hydrology) -> Self {
        match &params.gorges {
            _ if params.surveyed => Self::Surveyed,
            Some(gorges) => Self::Young(gorges),
            None if params.is_true_to_scale() => Self::Mature,
            None => Self::Model,
        }
    }
}

/// What every stage of the solver is given.
pub(crate) struct Land<'a> {
    pub lattice: &'a Lattice,
    pub params: &'a Hydrology,
    pub mode: Mode<'a>,
    pub seed: u32,
    /// The size of landforms, as a multiple of their usual size.
    pub scale: f32,
    pub monitor: &'a Monitor,
}

impl<'a> Land<'a> {
    /// `range` is that of the ground before erosion.
    pub fn new(lattice: &'a Lattice, params: &'a Hydrology, seed: u32, range: [f32; 2], monitor: &'a Monitor) -> Self {
        let (mode, most) = (Mode::of(params), lattice.extent() as f32 / FULL_SIZE);
        let relief = params.relief.map_or(range[1] - range[0], |relief| relief as f32);
        let scale = match mode {
            Mode::Model => libm::powf(relief / USUAL_RELIEF, 1.3).clamp(1.0, 3.2).min(most),
            Mode::Mature | Mode::Young(_) => most.min(1.0),
            Mode::Surveyed => 1.0,
        };
        Self { lattice, params, mode, seed, scale, monitor }
    }

    pub fn is_model(&self) -> bool {
        matches!(self.mode, Mode::Model)
    }

    pub fn is_surveyed(&self) -> bool {
        matches!(self.mode, Mode::Surveyed)
    }

    pub fn is_young(&self) -> bool {
        matches!(self.mode, Mode::Young(_))
    }

    /// Metres between a window's samples.
    pub fn cell(&self, window: Window) -> f32 {
        self.lattice.spacing(window.level) as f32
    }

    /// An area in nature, in this world's square metres.
    pub fn area(&self, square_metres: f32) -> f32 {
        square_metres * self.scale * self.scale
    }

    /// The sea's level, or one far below any ground.
    pub fn sea(&self) -> f32 {
        self.params.sea_level.map_or(-1e20, |level| level as f32)
    }

    /// From 0 where the land keeps its shape to 1 where water has shaped it all.
    pub fn carved(&self) -> f32 {
        self.params.strength.min(1.0) as f32
    }

    /// Noise of a wavelength in nature, faded out where the window's samples are too far apart to show it.
    pub fn noise(&self, window: Window, salt: u32, wavelength: f32) -> Vec<f32> {
        let ([xs, zs], wavelength) = (self.lattice.axes(window), wavelength * self.scale);
        let shown = saturate(wavelength / self.cell(window) / 2.0 - 0.5);
        let mut noise = Pattern::new(self.seed, salt, wavelength.into()).grid(&xs, &zs);
        noise.iter_mut().for_each(|value| *value *= shown);
        noise
    }

    /// The whole world in at most `samples` samples, and no finer than `window`.
    pub fn coarser(&self, window: Window, samples: usize) -> Window {
        self.lattice.whole(self.lattice.level_within(samples).max(window.level))
    }

    /// Where water goes on some heights. See [`Routing::chance`].
    pub fn route(&self, heights: &Field, chance: f32) -> Flow {
        let mut flow = Flow::default();
        flow.route(heights, Routing { chance, seed: self.seed, sea: self.sea() });
        flow
    }

    /// Up to `count` rounds of some work, ending early if the build is cancelled.
    pub fn rounds(&self, count: usize) -> impl Iterator<Item = usize> {
        (0..count).take_while(|_| !self.monitor.is_cancelled())
    }

    /// The factor and offset that give the land its `relief`.
    pub fn stretch(&self, [low, high]: [f32; 2]) -> [f32; 2] {
        let factor =
            self.params.relief.filter(|_| high - low > 1e-3).map_or(1.0, |relief| relief as f32 / (high - low));
        [factor, low - low * factor]
    }
}

/// What the solver leaves, and the cache keeps.
#[derive(Debug, PartialEq)]
pub(crate) struct Eroded {
    pub heights: Field,
    /// From 0 to 1: how thickly scree and alluvium lie.
    pub sediment: Field,
    /// Over 0.5 on a glacier, and 0.25 on the ground that it has lately left. Absent without `glaciers`.
    pub ice: Option<Field>,
}
