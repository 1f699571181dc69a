//! Where the entries that paint and plant lie: under a stroke, or under an image's opaque pixels.

use super::placed::PlacedLayer;
use super::stroke;
use crate::foundation::math::{ease, larger, saturate};
use crate::terrain::masks::samples::GroundSamples;
use crate::terrain::noise::pattern::Pattern;
use crate::world::{Image, Paint, Plant, Shape};

/// The width of the largest patches that thin paint breaks into, over the brush's radius.
const PATCH: f64 = 0.3;
/// The share of the way from no paint to all of it over which one place is covered.
const SOFTNESS: f32 = 0.3;

impl PlacedLayer {
    /// Calls `visit` with the index of each of the `samples` that the entry marks, how far it covers it, and the grey
    /// level there if it is an image. A hard stroke's cover is above 0.5 within its radius, and fades over one sample.
    pub fn cover(&self, samples: &GroundSamples, mut visit: impl FnMut(usize, f32, Option<f32>)) {
        let (Shape::Paint(Paint { points, radius, image, .. }) | Shape::Plant(Plant { points, radius, image, .. })) =
            &self.layer().shape
        else {
            return;
        };
        let [columns, rows] = stroke::within(self.bounds.grow(samples.spacing.into()), &samples.xs, &samples.zs);
        if columns.is_empty() {
            return;
        }
        let (xs, zs) = (&samples.xs[columns.clone()], &samples.zs[rows.clone()]);
        let (mut weights, levels) = match image {
            Some(image) => opaque(image, samples, xs, zs),
            None => {
                let distances = stroke::distances(points, *radius as f32 + samples.spacing, xs, zs);
                let hard = |distance: &f32| ease(0.5 + (*radius as f32 - *distance) / (1.9 * samples.spacing));
                let mut weights: Vec<_> = distances.iter().map(hard).collect();
                self.break_up(samples.context.seed, &distances, [xs, zs], &mut weights);
                (weights, Vec::new())
            }
        };
        self.confine(samples.context.lattice, xs, zs, 1e-6, &mut weights);
        let masked = self.mask().map(|mask| mask.weights(samples));
        let indices = rows.flat_map(|row| columns.clone().map(move |column| row * samples.xs.len() + column));
        for (own, (index, weight)) in indices.zip(weights).enumerate().filter(|(_, (_, weight))| *weight > 0.0) {
            visit(index, weight * masked.as_ref().map_or(1.0, |mask| mask[index]), levels.get(own).copied());
        }
    }

    /// A place has one material, so thin paint is paint in patches. Each stroke has its own, and so they build up.
    fn break_up(&self, seed: u32, distances: &[f32], [xs, zs]: [&[f32]; 2], weights: &mut [f32]) {
        let (Shape::Paint(paint), strength) = (&self.layer().shape, saturate(self.layer().options.strength as f32))
        else {
            return;
        };
        let Some(start) = paint.points.first().filter(|_| paint.falloff > 0.0 || strength < 1.0) else { return };
        let salt = ((start.0[0] + 3.0 * start.0[1]) * 100.0).rem_euclid(4096.0) as u32;
        let [broad, fine] = [(0, PATCH), (1, 0.25 * PATCH)]
            .map(|(octave, size)| Pattern::new(seed, 2 * salt + octave, size * paint.radius).grid(xs, zs));
        let (radius, fade) = (paint.radius as f32, larger((paint.radius * paint.falloff) as f32, 1e-6));
        for (i, weight) in weights.iter_mut().enumerate() {
            let (thickness, height) =
                (strength * saturate((radius - distances[i]) / fade), ease(0.5 + 0.9 * broad[i] + 0.55 * fine[i]));
            *weight *= ease((thickness * (1.0 + SOFTNESS) - height) / SOFTNESS);
        }
    }
}

/// 1 under each opaque pixel, and the grey levels.
fn opaque(image: &Image, samples: &GroundSamples, xs: &[f32], zs: &[f32]) -> (Vec<f32>, Vec<f32>) {
    let (mut weights, mut levels) = (vec![0.0; xs.len() * zs.len()], vec![0.0; xs.len() * zs.len()]);
    samples.context.pictures.pixels(image, xs, zs, |index, level| (weights[index], levels[index]) = (1.0, level));
    (weights, levels)
}
