//! The world's own trees and objects: each one's model and size, and how far off it is worth drawing.

use std::f32::consts::PI;

use glam::{Quat, Vec2, Vec3};

use super::Prop;
use crate::catalogue::{Casting, Catalogue, Model};
use crate::foundation::math::{lerp, mix, unit};
use crate::terrain::{Field, Instance, Population, Rect, ScatterLayer, Site, Terrain};
use crate::world::{Color, Forest};

/// The fewest pixels between the trees of a distant forest. Thinned to this, it looks as full.
pub(crate) const CROWD_PIXELS: f32 = 2.6;
/// The height in pixels below which a prop is left to the ground's own shading.
const LEAST_PIXELS: f32 = 1.8;
/// How many crowns deep a forest stays at any distance. Trees beyond that are hidden by the others.
const CANOPY_DEPTH: f32 = 1.5;
/// The tree height in pixels at which a forest is twice that deep.
const CROWDED_PIXELS: f32 = 90.0;
/// The most radians that a plant leans by itself.
const LEAN: f32 = 0.03;

/// The ground under one average crown, in square metres.
fn crown_area(forest: &Forest) -> f32 {
    PI * (forest.radius * (2.0 * forest.min_scale + forest.max_scale) / 3.0).powi(2) as f32
}

/// The share of the sky that a forest hides, given the share of its full density. `None` for any other layer.
pub(super) fn canopy(layer: &ScatterLayer, mut mask: Field) -> Option<Field> {
    let Population::Forest(forest) = &layer.population else { return None };
    let crowns = layer.density as f32 * crown_area(forest);
    mask.values.iter_mut().for_each(|share| *share = 1.0 - (1.0 + 0.5 * *share * crowns).powi(-2));
    Some(mask)
}

/// The metres that no instance of a layer exceeds in height, or in three times its radius.
pub(super) fn largest(layer: &ScatterLayer, models: &Casting) -> f32 {
    let scale = match &layer.population {
        Population::Forest(forest) => forest.max_scale,
        Population::Objects(objects) => objects.scale[1],
    };
    models.all().map(|sized| sized.height.max(3.0 * sized.radius)).fold(0.0, f32::max) * scale as f32
}

/// The most instances per square metre that are ever drawn where a pixel covers `footprint` metres.
pub(super) fn most_drawn(layer: &ScatterLayer, models: &Casting, footprint: f32) -> f64 {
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

/// An individual's own shade of a colour.
pub(super) fn varied(model: &Model, color: Color, bits: u32) -> [u8; 3] {
    let warmth = model.hue_spread * (unit(bits << 8) - 0.5);
    let spread = if model.is_plant() { 0.28 } else { 0.12 };
    let [r, g, b] = color.0.map(|channel| f32::from(channel) * (1.0 + spread * (unit(bits) - 0.5)));
    [r * (1.0 + warmth), g, b * (1.0 - warmth)].map(|level| level as u8)
}

/// Gives an instance its model, and a girth, a lean and a colour of its own.
/// A tree that the wind has shaped is turned to point `downwind`.
pub(super) fn prop_of(
    catalogue: &Catalogue,
    layer: &ScatterLayer,
    models: &Casting,
    instance: &Instance,
    downwind: Vec2,
) -> Prop {
    let ((sized, variant), bits) = (models.of(instance), mix(instance.variety.into()));
    let model = &catalogue.models[sized.model];
    // The user's models keep their proportions.
    let girth = if model.file().is_some() { 1.0 } else { lerp(0.85, 1.15, unit(bits << 16)) };
    let size = Vec2::new(sized.radius * girth * model.site(variant).breadth(), sized.height) * instance.scale;
    let [x, z] = [12, 20].map(|shift| if model.is_plant() { LEAN * (unit(bits << shift) - 0.5) } else { 0.0 });
    let turn = match model.site(variant) {
        Site::TreeLine => 0.6 * (unit(bits << 4) - 0.5) - libm::atan2f(downwind.y, downwind.x),
        _ => instance.rotation_radians,
    };
    let rotation = Quat::from_xyzw(x, 0.0, z, 1.0) * Quat::from_rotation_y(turn);
    let (shape, reach) = (Prop::shape_of(sized.model, variant), reach(layer, instance, size.max_element()));
    let mut prop = Prop::new(shape, instance.position.into(), rotation.normalize(), size, reach);
    prop.color = varied(model, sized.color, bits);
    prop.surface = model.surface.as_ref().map_or(0, |name| catalogue.surface_number(name) as u8);
    prop
}

/// The models on the markers within `bounds`.
pub(super) fn on_markers<'a>(
    terrain: &'a Terrain,
    catalogue: &'a Catalogue,
    bounds: Rect,
) -> impl Iterator<Item = Prop> + 'a {
    terrain.document().markers.iter().filter_map(move |marker| {
        let (sized, [x, z]) = (catalogue.model_of_marker(marker)?, terrain.lattice().marker_position(marker).0);
        let size = Vec2::new(sized.radius, sized.height) * marker.scale as f32;
        (bounds.contains(x, z) && terrain.lattice().has_ground(x, z)).then(|| {
            let position = Vec3::new(x as f32, terrain.height_at(x, z), z as f32);
            let rotation = Quat::from_rotation_y(marker.rotation.to_radians() as f32);
            Prop::new(Prop::shape_of(sized.model, 0), position, rotation, size, size.max_element() / LEAST_PIXELS)
        })
    })
}
