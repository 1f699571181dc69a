//! Trees and objects as the renderer wants them: a model, a size, and how far off each is worth drawing.

use std::f32::consts::PI;

use super::gpu_struct;
use crate::terrain::kernels::math::{lerp, mix, unit};
use crate::terrain::{Instance, Population, ScatterLayer};
use crate::world::{Color, Forest};

/// Variants generated of each kind of model.
pub(crate) const VARIANTS: u32 = 3;
/// The fewest pixels between the trees of a distant forest. Thinned to this, it looks as full.
pub(crate) const CROWD_PIXELS: f32 = 2.6;
/// The height in pixels below which a prop is left to the ground's own shading.
const LEAST_PIXELS: f32 = 1.8;
/// How many crowns deep a forest stays at any distance. Trees beyond that are hidden by the others.
const CANOPY_DEPTH: f32 = 1.5;
/// The tree height in pixels at which a forest is twice that deep.
const CROWDED_PIXELS: f32 = 90.0;

/// The kinds of model, in the order of their numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Spruce,
    Pine,
    Broadleaf,
    Bush,
    Rock,
    Post,
}

impl Kind {
    pub const ALL: [Self; 6] = [Self::Spruce, Self::Pine, Self::Broadleaf, Self::Bush, Self::Rock, Self::Post];

    pub const fn color(self) -> Color {
        Color::hex([0x33472b, 0x3e4f2e, 0x485b2e, 0x47592d, 0x74716b, 0xb8743c][self as usize])
    }
}

gpu_struct! {
    /// One tree or object.
    struct Prop {
        position: [f32; 3],
        height: f32,
        radius: f32,
        /// It is drawn while a pixel there covers fewer metres than this.
        reach: f32,
        rotation: f32,
        /// sRGB in the low three bytes, and the model's number in the top one.
        look: u32,
    }
}

impl Prop {
    pub fn model(&self) -> usize {
        (self.look >> 24) as usize
    }

    /// The radius of what a walker bumps into; 0 for what can be brushed through or stepped over.
    pub fn girth(&self) -> f32 {
        match Kind::ALL[self.model() / VARIANTS as usize] {
            Kind::Spruce | Kind::Pine | Kind::Broadleaf => self.height * 0.013,
            Kind::Rock | Kind::Post if self.height > 0.6 => self.radius * 0.8,
            _ => 0.0,
        }
    }
}

/// The ground under one average crown, in square metres.
pub(crate) fn crown_area(forest: &Forest) -> f32 {
    PI * (forest.radius * (2.0 * forest.min_scale + forest.max_scale) / 3.0).powi(2) as f32
}

/// The most instances per square metre that are ever drawn where a pixel covers `footprint` metres.
pub(crate) fn most_drawn(layer: &ScatterLayer, footprint: f32) -> f64 {
    let (tallest, crowding) = match &layer.population {
        Population::Forest(forest) => {
            let crowding = 1.0 + (forest.height as f32 / (CROWDED_PIXELS * footprint)).powi(2);
            (forest.height * forest.max_scale, CANOPY_DEPTH / crown_area(forest) * crowding)
        }
        Population::Objects(objects) => (objects.size * objects.scale[1] * 2.5, f32::INFINITY),
    };
    if tallest as f32 / LEAST_PIXELS < footprint {
        0.0
    } else {
        crowding.min((CROWD_PIXELS * footprint).powi(-2)).into()
    }
}

/// Gives each instance of a layer its model, size and colour.
pub(crate) fn dress(layer: &ScatterLayer) -> impl Fn(&Instance) -> Prop {
    let (kind, height, radius, color) = match &layer.population {
        Population::Forest(forest) => (None, forest.height, forest.radius, None),
        Population::Objects(objects) => {
            let (kind, tallness) = match objects.kind.to_lowercase().trim_end_matches('s') {
                "rock" | "boulder" | "stone" => (Kind::Rock, 0.6),
                "bush" | "bushe" | "shrub" => (Kind::Bush, 0.7),
                "tree" => (Kind::Broadleaf, 1.6),
                _ => (Kind::Post, 2.5),
            };
            (Some(kind), objects.size * tallness, objects.size / 2.0, objects.color)
        }
    };
    let crown = match &layer.population {
        Population::Forest(forest) => crown_area(forest),
        Population::Objects(_) => 0.0,
    };
    move |instance| {
        let bits = mix(instance.variety.into());
        let (tall, wide) = if instance.species == 2 { (0.82, 1.45) } else { (1.0, 1.0) };
        let kind = kind.unwrap_or(Kind::ALL[usize::from(instance.species)]);
        let own_height = height as f32 * instance.scale * tall;
        let hidden = instance.rank * crown / CANOPY_DEPTH - 1.0;
        let crowded = if hidden > 0.0 { height as f32 / (CROWDED_PIXELS * hidden.sqrt()) } else { f32::MAX };
        let (shade, warmth) =
            (lerp(0.86, 1.14, unit(bits)), if kind == Kind::Rock { 0.03 } else { 0.2 } * (unit(bits << 8) - 0.5));
        let [r, g, b] = color.unwrap_or(kind.color()).0.map(|channel| f32::from(channel) * shade);
        let model = kind as u32 * VARIANTS + (bits & 255) % VARIANTS;
        Prop {
            position: instance.position,
            height: own_height,
            radius: radius as f32 * instance.scale * wide * lerp(0.85, 1.15, unit(bits << 16)),
            reach: (own_height / LEAST_PIXELS).min(1.0 / (CROWD_PIXELS * instance.rank.sqrt())).min(crowded),
            rotation: instance.rotation_radians,
            look: u32::from_le_bytes([(r * (1.0 + warmth)) as u8, g as u8, (b * (1.0 - warmth)) as u8, model as u8]),
        }
    }
}
