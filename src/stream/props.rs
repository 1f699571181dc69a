//! Trees and objects as the renderer wants them: a model, a size, and how far off each is worth drawing.

use std::f32::consts::PI;

use super::gpu_struct;
use crate::catalogue::{Catalogue, LayerModels, VARIANTS};
use crate::foundation::math::{lerp, mix, unit};
use crate::terrain::{Instance, Population, Rect, ScatterLayer, Terrain};
use crate::world::Forest;

/// The fewest pixels between the trees of a distant forest. Thinned to this, it looks as full.
pub(crate) const CROWD_PIXELS: f32 = 2.6;
/// The height in pixels below which a prop is left to the ground's own shading.
const LEAST_PIXELS: f32 = 1.8;
/// How many crowns deep a forest stays at any distance. Trees beyond that are hidden by the others.
const CANOPY_DEPTH: f32 = 1.5;
/// The tree height in pixels at which a forest is twice that deep.
const CROWDED_PIXELS: f32 = 90.0;

gpu_struct! {
    /// One tree or object.
    struct Prop {
        position: [f32; 3],
        height: f32,
        radius: f32,
        /// It is drawn while a pixel there covers fewer metres than this.
        reach: f32,
        rotation: f32,
        /// sRGB in the low three bytes, and in the top one its variant, counted through all the catalogue's models.
        look: u32,
    }
}

impl Prop {
    pub fn look([r, g, b]: [u8; 3], model: usize, variant: usize) -> u32 {
        u32::from_le_bytes([r, g, b, (model * VARIANTS + variant) as u8])
    }

    /// Counted through all the catalogue's models.
    pub fn variant(&self) -> usize {
        (self.look >> 24) as usize
    }

    /// Its height or its width, whichever is more.
    pub fn span(&self) -> f32 {
        self.height.max(2.0 * self.radius)
    }

    /// The radius of what a walker bumps into; `None` for what can be brushed through or stepped over.
    pub fn collider_radius(&self, catalogue: &Catalogue) -> Option<f32> {
        catalogue.models[self.variant() / VARIANTS].collider_radius(self.height, self.radius)
    }
}

/// The ground under one average crown, in square metres.
pub(crate) fn crown_area(forest: &Forest) -> f32 {
    PI * (forest.radius * (2.0 * forest.min_scale + forest.max_scale) / 3.0).powi(2) as f32
}

/// The metres that no instance of a layer exceeds in height, or in three times its radius.
pub(crate) fn largest(layer: &ScatterLayer, models: &LayerModels) -> f32 {
    let scale = match &layer.population {
        Population::Forest(forest) => forest.max_scale,
        Population::Objects(objects) => objects.scale[1],
    };
    models.all().map(|sized| sized.height.max(3.0 * sized.radius)).fold(0.0, f32::max) * scale as f32
}

/// The most instances per square metre that are ever drawn where a pixel covers `footprint` metres.
pub(crate) fn most_drawn(layer: &ScatterLayer, models: &LayerModels, footprint: f32) -> f64 {
    let crowding = match &layer.population {
        Population::Forest(forest) => {
            CANOPY_DEPTH / crown_area(forest) * (1.0 + (forest.height as f32 / (CROWDED_PIXELS * footprint)).powi(2))
        }
        Population::Objects(_) => f32::INFINITY,
    };
    if largest(layer, models) / LEAST_PIXELS < footprint {
        0.0
    } else {
        crowding.min((CROWD_PIXELS * footprint).powi(-2)).into()
    }
}

/// The most metres that a pixel may cover for an instance to be worth drawing: it is seen, and not hidden by others.
fn reach(layer: &ScatterLayer, instance: &Instance, height: f32) -> f32 {
    let seen = (height / LEAST_PIXELS).min(1.0 / (CROWD_PIXELS * instance.rank.sqrt()));
    let Population::Forest(forest) = &layer.population else { return seen };
    let hidden = instance.rank * crown_area(forest) / CANOPY_DEPTH - 1.0;
    if hidden > 0.0 { seen.min(forest.height as f32 / (CROWDED_PIXELS * hidden.sqrt())) } else { seen }
}

/// Gives an instance its model, and a girth and colour of its own.
pub(crate) fn prop_of(catalogue: &Catalogue, layer: &ScatterLayer, models: &LayerModels, instance: &Instance) -> Prop {
    let ((sized, variant), bits) = (models.of(instance), mix(instance.variety.into()));
    // The user's models keep their proportions.
    let girth = if catalogue.models[sized.model].file().is_some() { 1.0 } else { lerp(0.85, 1.15, unit(bits << 16)) };
    let warmth = catalogue.models[sized.model].hue_spread * (unit(bits << 8) - 0.5);
    let [r, g, b] = sized.color.0.map(|channel| f32::from(channel) * lerp(0.86, 1.14, unit(bits)));
    let height = sized.height * instance.scale;
    Prop {
        position: instance.position,
        height,
        radius: sized.radius * instance.scale * girth,
        reach: reach(layer, instance, height),
        rotation: instance.rotation_radians,
        look: Prop::look([r * (1.0 + warmth), g, b * (1.0 - warmth)].map(|v| v as u8), sized.model, variant),
    }
}

/// The models on the markers within `bounds`.
pub(crate) fn on_markers<'a>(
    terrain: &'a Terrain,
    catalogue: &'a Catalogue,
    bounds: Rect,
) -> impl Iterator<Item = Prop> + 'a {
    terrain.document().markers.iter().filter_map(move |marker| {
        let (sized, [x, z]) = (catalogue.model_of_marker(marker)?, terrain.lattice().marker_position(marker).0);
        let [height, radius] = [sized.height, sized.radius].map(|metres| metres * marker.scale as f32);
        (bounds.contains(x, z) && terrain.lattice().has_ground(x, z)).then(|| Prop {
            position: [x as f32, terrain.height_at(x, z), z as f32],
            height,
            radius,
            reach: height.max(radius) / LEAST_PIXELS,
            rotation: marker.rotation.to_radians() as f32,
            look: Prop::look(sized.color.0, sized.model, 0),
        })
    })
}
