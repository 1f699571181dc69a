//! One layer, ready to apply: its reach, its mask and its blend.

use std::sync::{Arc, OnceLock};

use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Rect, Window};
use crate::terrain::kernels::math::{ease, fingerprint, larger, smaller};
use crate::terrain::layers::landform::{self, Canvas, Effect, blend};
use crate::terrain::layers::stroke;
use crate::terrain::masks;
use crate::terrain::masks::samples::{GroundSamples, MaskContext, every_sample};
use crate::world::{Blend, Layer, Point};

/// The fraction of a tile over which a layer confined to it fades out.
const TILE_FEATHER: f64 = 0.06;
/// The outer fraction of a form that fades into the ground in the blends other than `add`.
const FORM_FEATHER: f32 = 0.15;

/// What a layer needs to know of the ground beneath it, beyond its own window.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ReferenceHeights {
    pub anchor: f32,
    pub altitudes: [f32; 2],
}

pub(crate) struct PlacedLayer {
    pub layer: Arc<Layer>,
    /// The ground that it can change.
    pub bounds: Rect,
    /// Found when first needed.
    pub reference: OnceLock<ReferenceHeights>,
    fingerprint: OnceLock<u64>,
}

impl PlacedLayer {
    pub fn new(layer: Arc<Layer>, lattice: &Lattice) -> Self {
        let options = &layer.options;
        let limits = [
            options.mask.as_deref().map(masks::bounds),
            options.tile.map(|tile| lattice.rect(lattice.tile_window(tile))),
        ];
        let bounds = limits.into_iter().flatten().fold(landform::bounds(&layer.shape), Rect::intersect);
        Self { layer, bounds, reference: OnceLock::new(), fingerprint: OnceLock::new() }
    }

    pub fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| fingerprint(&self.layer))
    }

    pub fn anchor(&self) -> Option<Point> {
        landform::anchor(&self.layer.shape)
    }

    pub fn uses_altitude(&self) -> bool {
        self.layer.options.mask.as_ref().is_some_and(|mask| mask.altitude.is_some() || mask.ragged > 0.0)
    }

    /// How many samples away it reads.
    pub fn halo(&self, lattice: &Lattice, level: u32) -> i32 {
        landform::halo(&self.layer.shape, lattice, level).max(self.layer.options.mask.is_some().into())
    }

    /// Multiplies a grid of weights by the fade toward the border of the layer's tile. The fade starts a cell
    /// inside, so that the normals on the border stay as they were too.
    fn confine(&self, lattice: &Lattice, xs: &[f32], zs: &[f32], feather: f64, weights: &mut [f32]) {
        let Some(tile) = self.layer.options.tile else { return };
        let inner = lattice.rect(lattice.tile_window(tile)).grow(-1.001 * lattice.spacing(0));
        let fade = |axis: usize, at: f32| {
            ease(((f64::from(at) - inner.min[axis]).min(inner.max[axis] - f64::from(at)) / feather) as f32)
        };
        for (row, &z) in weights.chunks_exact_mut(xs.len()).zip(zs) {
            row.iter_mut().zip(xs).for_each(|(weight, &x)| *weight *= fade(0, x) * fade(1, z));
        }
    }

    /// Changes the heights of `window`. `field` must reach the layer's halo past it, or to the world's edge.
    pub fn apply(&self, lattice: &Lattice, seed: u32, reference: ReferenceHeights, field: &mut Field, window: Window) {
        let ground = field.extract(window.grow(self.halo(lattice, window.level)).intersect(field.window));
        let rows = 64.max(8 * self.halo(lattice, window.level) as usize);
        field.in_bands(window, rows, |band, values| {
            let part = Window { z: band.z, height: band.height, ..window };
            let heights = self.heights(
                MaskContext { lattice, seed, altitudes: reference.altitudes, curvature: None },
                reference.anchor,
                &ground,
                part,
            );
            for (row, new) in values.chunks_exact_mut(band.width).zip(heights.chunks_exact(part.width)) {
                row[(part.x - band.x) as usize..][..part.width].copy_from_slice(new);
            }
        });
    }

    fn heights(&self, context: MaskContext, anchor: f32, ground: &Field, window: Window) -> Vec<f32> {
        let (options, lattice) = (&self.layer.options, context.lattice);
        let [xs, zs] = lattice.axes(window);
        let mut heights = ground.extract(window).values;
        let mut weights = vec![options.strength as f32; window.len()];
        self.confine(lattice, &xs, &zs, lattice.tile_size * TILE_FEATHER, &mut weights);
        if let Some(mask) = &options.mask {
            masks::apply(
                mask,
                &GroundSamples::new(context, &ground.extract(window.grow(1)), &every_sample(window)),
                &mut weights,
            );
        }
        if masks::is_all_zero(&weights) {
            return heights;
        }

        let canvas = Canvas { lattice, ground, window, xs: &xs, zs: &zs, seed: context.seed, anchor };
        let targets = match canvas.effect(&self.layer.shape) {
            Effect::Heights(targets) => targets,
            Effect::Form { mut rise, level, .. } if options.blend == Blend::Add => {
                if level.is_empty() {
                    rise.iter_mut().zip(&heights).for_each(|(rise, height)| *rise += height);
                }
                for ((rise, &height), level) in rise.iter_mut().zip(&heights).zip(level) {
                    *rise += blend(height, anchor, level);
                }
                rise
            }
            Effect::Form { mut rise, reach, .. } => {
                weights.iter_mut().zip(reach).for_each(|(weight, t)| *weight *= ease((1.0 - t) / FORM_FEATHER));
                rise.iter_mut().for_each(|rise| *rise += options.base as f32);
                rise
            }
        };
        for ((height, target), weight) in heights.iter_mut().zip(targets).zip(weights) {
            let target = match options.blend {
                Blend::Add | Blend::Replace => target,
                Blend::Min => smaller(*height, target),
                Blend::Max => larger(*height, target),
            };
            // Strengths above 1 compound, and a long enough stack of them would overflow.
            *height = blend(*height, target, weight).clamp(-1e9, 1e9);
        }
        heights
    }

    /// Calls `visit` with the index of each of the `samples` near a stroke, and how far the stroke covers it: above
    /// 0.5 within the brush's radius, fading over one sample.
    pub fn cover(&self, points: &[Point], radius: f64, samples: &GroundSamples, mut visit: impl FnMut(usize, f32)) {
        let [columns, rows] = stroke::within(self.bounds.grow(samples.spacing.into()), &samples.xs, &samples.zs);
        if columns.is_empty() {
            return;
        }
        let (xs, zs) = (&samples.xs[columns.clone()], &samples.zs[rows.clone()]);
        let mut weights = stroke::distances(points, radius as f32 + samples.spacing, xs, zs);
        weights
            .iter_mut()
            .for_each(|distance| *distance = ease(0.5 + (radius as f32 - *distance) / (1.9 * samples.spacing)));
        self.confine(samples.context.lattice, xs, zs, 1e-6, &mut weights);
        let masked = self.layer.options.mask.as_ref().map(|mask| samples.weights(mask));
        let indices = rows.flat_map(|row| columns.clone().map(move |column| row * samples.xs.len() + column));
        for (index, weight) in indices.zip(weights).filter(|(_, weight)| *weight > 0.0) {
            visit(index, weight * masked.as_ref().map_or(1.0, |mask| mask[index]));
        }
    }
}
