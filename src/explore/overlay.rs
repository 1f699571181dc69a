//! Ways of colouring the ground by a measure instead of by its materials.

use glam::Vec3;

use crate::Terrain;
use crate::foundation::math::{mix, saturate};
use crate::terrain::GroundSamples;
use crate::world::{Document, FOREST, Mask};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Overlay {
    Height,
    Slope,
    Flow,
    /// A distinct colour for each material id.
    Material,
    Mask(Box<Mask>),
    /// The density of the scatter layer with this name.
    Density(String),
    Contours,
    Tiles,
    /// A colour for each level of detail.
    Lod,
    Wireframe,
}

/// Dark blue through green to yellow, brightening all the way.
fn ramp(t: f32) -> [u8; 3] {
    const STOPS: [[f32; 3]; 5] =
        [[40., 25., 85.], [50., 85., 145.], [35., 145., 140.], [105., 200., 95.], [250., 230., 60.]];
    let at = saturate(t) * 3.999;
    Vec3::from(STOPS[at as usize]).lerp(STOPS[at as usize + 1].into(), at.fract()).to_array().map(|v| v as u8)
}

/// The colour that stands for a material id.
fn id_color(id: u8) -> [u8; 3] {
    let [r, g, b, _] = mix(u32::from(id) + 77).to_le_bytes();
    [r, g, b].map(|channel| 50 + (u16::from(channel) * 4 / 5) as u8)
}

impl Overlay {
    /// Every overlay that a world has, by name.
    pub fn all(document: &Document) -> Vec<(String, Self)> {
        let plain = [
            ("height", Self::Height),
            ("contours", Self::Contours),
            ("slope", Self::Slope),
            ("flow", Self::Flow),
            ("material", Self::Material),
            ("tiles", Self::Tiles),
            ("lod", Self::Lod),
            ("wireframe", Self::Wireframe),
        ];
        let mut all: Vec<_> = plain.map(|(name, overlay)| (name.into(), overlay)).into();
        let forest = document.forest.iter().map(|forest| (FOREST, &forest.mask));
        let scattered = forest.chain(document.objects.iter().map(|objects| (objects.label(), &objects.mask)));
        all.extend(scattered.clone().map(|(name, _)| (format!("density:{name}"), Self::Density(name.into()))));
        let mut add = |name: &str, place: String, mask: Option<&Mask>| {
            let name = if name.is_empty() { &place } else { name };
            all.extend(mask.map(|mask| (format!("mask:{name}"), Self::Mask(Box::new(mask.clone())))));
        };
        for (index, material) in document.effective_materials().iter().enumerate() {
            add(&material.name, format!("materials.{index}"), material.mask.as_ref());
        }
        scattered.for_each(|(name, mask)| add(name, String::new(), mask.as_ref()));
        for (key, list) in [("layers", &document.layers), ("edits", &document.edits)] {
            for (index, layer) in list.iter().enumerate().filter(|(_, layer)| layer.options.mask.is_some()) {
                add(&layer.options.name, format!("{key}.{index}"), layer.options.mask.as_deref());
            }
        }
        all
    }

    /// The sRGB colour of each place. `None` for the overlays that are lines drawn over the materials.
    pub fn colors(&self, terrain: &Terrain, samples: &GroundSamples) -> Option<Vec<[u8; 3]>> {
        let ramped = |values: &[f32], scale: f32| Some(values.iter().map(|value| ramp(value * scale)).collect());
        let none = || Some(vec![ramp(0.0); samples.len()]);
        match self {
            Self::Height => ramped(samples.altitude(), 1.0),
            Self::Slope => ramped(samples.slope(), 1.0 / 60.0),
            Self::Flow => samples.water.as_ref().map_or_else(none, |water| ramped(&water.flow, 1.0)),
            Self::Material => Some(terrain.ids_and_colors(samples).0.into_iter().map(id_color).collect()),
            Self::Mask(mask) => ramped(&samples.weights(mask), 1.0),
            Self::Density(name) => {
                let layer = terrain.scatter_layers().iter().find(|layer| layer.name == *name);
                layer.map_or_else(none, |layer| ramped(&terrain.scatter_mask(layer, samples), 1.0))
            }
            Self::Contours | Self::Tiles | Self::Lod | Self::Wireframe => None,
        }
    }
}
