//! Which material lies where. The viewer and the exporters both ask here.

use crate::foundation::math::{byte, lerp};
use crate::foundation::simd::vectorized;
use crate::terrain::masks::samples::GroundSamples;
use crate::terrain::{Terrain, masks};
use crate::world::{Material, Shape};

impl Terrain {
    /// The materials in force, each with its id.
    pub(crate) fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// The files of its masks, stamps and materials.
    pub(crate) fn pictures(&self) -> &super::Pictures {
        &self.pictures
    }

    /// Lays the materials on some samples from the bottom up, and paint on top: `lay` gets each one that shows anywhere,
    /// with its opacity at every place.
    pub(crate) fn lay_materials<'a>(&'a self, samples: &GroundSamples, mut lay: impl FnMut(&'a Material, &[f32])) {
        let mut weights = vec![1.0; samples.len()];
        for (index, (material, mask)) in self.materials.iter().zip(&self.material_masks).enumerate() {
            weights.fill(1.0);
            if let Some(mask) = mask.as_ref().filter(|_| index > 0) {
                mask.apply(samples, &mut weights);
            }
            if !masks::is_all_zero(&weights) {
                lay(material, &weights);
            }
        }

        // Each place keeps the last material painted on it, and how strongly.
        let mut paint: Vec<(u8, f32)> = Vec::new();
        let mut used = [false; 256];
        for placed in self.marks_on(samples) {
            let Shape::Paint(stroke) = &placed.layer().shape else { continue };
            paint.resize(samples.len(), (0, 0.0));
            placed.cover(samples, |index, cover, level| {
                let (id, opacity) = &mut paint[index];
                match level.map(byte).or(stroke.material) {
                    None => *opacity = opacity.min(1.0 - cover),
                    Some(new) if cover > 0.5 || *opacity <= 0.5 && cover > *opacity => {
                        (*id, *opacity, used[usize::from(new)]) = (new, opacity.max(cover), true)
                    }
                    Some(_) => {}
                }
            });
        }
        for material in self.materials.iter().filter(|material| material.id.is_some_and(|id| used[usize::from(id)])) {
            for (weight, &(id, opacity)) in weights.iter_mut().zip(&paint) {
                *weight = if Some(id) == material.id { opacity } else { 0.0 };
            }
            lay(material, &weights);
        }
    }

    /// For each sample: the id of the topmost material that is more than half opaque, and the sRGB colour
    /// of all of them blended, one plane per channel, from 0 to 255.
    pub(crate) fn ids_and_colors(&self, samples: &GroundSamples) -> (Vec<u8>, [Vec<f32>; 3]) {
        let mut ids = vec![0; samples.len()];
        let mut colors = [(); 3].map(|()| vec![0.0; samples.len()]);
        self.lay_materials(samples, |material, weights| {
            let new = material.id.unwrap_or_default();
            vectorized!({
                for (id, &weight) in ids.iter_mut().zip(weights) {
                    *id = if weight > 0.5 { new } else { *id };
                }
                for (plane, channel) in colors.iter_mut().zip(material.color.0) {
                    for (color, &weight) in plane.iter_mut().zip(weights) {
                        *color = lerp(*color, channel.into(), weight);
                    }
                }
            });
        });
        (ids, colors)
    }
}
