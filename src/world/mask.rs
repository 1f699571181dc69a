//! Masks: where a layer, a material or a scatter applies.

use super::image::Image;
use super::names::BiomeName;
use super::outline::{Circle, Rectangle};
use super::params::params;
use super::values::{MAX_HEIGHT, MAX_LENGTH, Point};

params! {
    /// Limits something to part of the world. Every condition given must hold.
    struct Mask {
        /// Only inside this circle.
        circle: Option<Circle> = None;
        /// Only inside this rectangle.
        rectangle: Option<Rectangle> = None;
        /// Only inside the polygon with these corners.
        #[schemars(length(min = 3, max = 10_000))]
        polygon: Option<Vec<Point>> = None;
        /// Metres over which the circle, rectangle or polygon fades in from its outline.
        feather: f64 = 0.0, [0.0, MAX_LENGTH];
        /// By an image: white is in, and black, transparent and outside the image are out.
        image: Option<Image> = None;
        /// By altitude: 0 at the world's lowest ground and 1 at its highest.
        altitude: Option<Band> = None;
        /// By height in metres.
        height: Option<Band> = None;
        /// By slope in degrees: 0 is flat and 90 a cliff.
        slope: Option<Band> = None;
        /// By curvature: the change of gradient over 10 m. Ridges are positive and hollows negative.
        curvature: Option<Band> = None;
        /// By the way a slope faces, in degrees clockwise from north. From `min` 315 to `max` 45 is north.
        aspect: Option<Band> = None;
        /// In random patches.
        noise: Option<Patches> = None;
        /// By drained area, 0 on ridges to 1 in the largest rivers. Needs `hydrology`; not for layers.
        flow: Option<Band> = None;
        /// By wetness, 0 to 1. Needs `hydrology`; not for layers.
        wetness: Option<Band> = None;
        /// By deposited sediment, 0 to 1. Needs `hydrology`; not for layers.
        sediment: Option<Band> = None;
        /// By the bed of rock, from 0 in the softest to 1 in the hardest. Needs `hydrology.geology`; not for layers.
        strata: Option<Band> = None;
        /// By lasting snow, 0 to 1; it covers the ground from 0.5. Not for layers.
        snow: Option<Band> = None;
        /// By ice: over 0.5 on a glacier, 0.25 on its moraines. Needs `hydrology.glaciers`; not for layers.
        ice: Option<Band> = None;
        /// By metres above the nearest water; negative under it. Needs `hydrology`; not for layers.
        shore: Option<Band> = None;
        /// By blown sand: over 0.5 in a field of dunes. Needs `hydrology.dunes`; not for layers.
        sand: Option<Band> = None;
        /// By metres above the sea. Needs `hydrology.seaLevel`; not for layers.
        sea: Option<Band> = None;
        /// By warmth: 0 at the snow line, 1 at the tree line, and on upward below that. Not for layers.
        warmth: Option<Band> = None;
        /// By the water that plants get, from rain, shade and drainage: 0.2 in a desert, 0.8 in a rain forest. Not for layers.
        moisture: Option<Band> = None;
        /// By shelter from the wind: 0 on an open crest and 1 in the lee of a slope. Needs `climate`; not for layers.
        shelter: Option<Band> = None;
        /// Only where this one of `biomes` lies. `invert` does not turn it round. Not for layers.
        biome: Option<BiomeName> = None;
        /// Only where one of the materials with these ids shows, paint included. For the forest and objects alone.
        #[schemars(length(max = 256))]
        materials: Option<Vec<u8>> = None;
        /// Only on roads. Not for layers.
        road: bool = false;
        /// Only on trails. Not for layers.
        trail: bool = false;
        /// How ragged the edges of the ranges above are, in multiples of their `feather`.
        ragged: f64 = 0.0, [0.0, 10.0];
        /// Applies everywhere else instead.
        invert: bool = false;
    }
}

params! {
    /// A range of some measure of the ground.
    struct Band {
        /// The lower end. Absent: no lower end.
        min: Option<f64> = None, [-MAX_HEIGHT, MAX_HEIGHT];
        /// The upper end. Absent: no upper end.
        max: Option<f64> = None, [-MAX_HEIGHT, MAX_HEIGHT];
        /// The width of the fade, centred on each end, in the same unit.
        feather: f64 = 0.0, [0.0, MAX_HEIGHT];
    }
}

params! {
    /// Random patches.
    struct Patches {
        /// The width of a typical patch, in metres.
        size: f64 = 80.0, [0.1, MAX_LENGTH];
        /// Roughly the fraction of the ground covered.
        coverage: f64 = 0.5, [0.0, 1.0];
        /// How soft the patches' edges are.
        feather: f64 = 0.2, [0.0, 1.0];
        /// Picks another pattern.
        seed: u32 = 0;
    }
}

impl Band {
    pub fn above(min: f64, feather: f64) -> Option<Self> {
        Some(Self { min: Some(min), max: None, feather })
    }

    pub fn below(max: f64, feather: f64) -> Option<Self> {
        Some(Self { min: None, max: Some(max), feather })
    }

    pub fn between(min: f64, max: f64, feather: f64) -> Option<Self> {
        Some(Self { min: Some(min), max: Some(max), feather })
    }
}
