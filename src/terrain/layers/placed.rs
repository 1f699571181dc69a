//! One layer, ready to apply: its reach, its mask and its blend.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use rayon::iter::Either;
use serde::Serialize;

use crate::terrain::Monitor;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Rect, Window};
use crate::terrain::kernels::math::{ease, fingerprint, larger, smaller};
use crate::terrain::layers::copies::{self, Placement};
use crate::terrain::layers::landform::{self, Canvas, Effect, blend};
use crate::terrain::layers::stroke;
use crate::terrain::masks::samples::{GroundSamples, MaskContext, every_sample};
use crate::terrain::masks::{self, PreparedMask};
use crate::world::{Blend, Layer, Point, Scatter, Shape};

/// The fraction of a tile over which a layer confined to it fades out.
const TILE_FEATHER: f64 = 0.06;
/// The outer fraction of a form that fades into the ground in the blends other than `add`.
const FORM_FEATHER: f32 = 0.15;

/// What a layer needs to know of the ground beneath it, beyond its own window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct ReferenceHeights {
    /// The height at the layer's anchor.
    pub anchor: f32,
    /// The heights of altitude 0 and 1, if its mask asks.
    pub altitudes: [f32; 2],
}

/// What the copies of one entry of a list share.
struct Entry {
    layer: Arc<Layer>,
    mask: Option<PreparedMask>,
    fingerprint: OnceLock<u64>,
}

/// An entry of `layers` or `edits`, or one copy of a `scatter` entry.
pub(crate) struct PlacedLayer {
    entry: Arc<Entry>,
    copy: Option<Placement>,
    /// The ground that it can change.
    pub bounds: Rect,
    /// The place whose height its level floor or top is measured from.
    pub anchor: Option<Point>,
    pub reference: ReferenceHeights,
}

/// The ground that an entry of `layers` or `edits` can change.
#[cfg(feature = "viewer")]
pub(crate) fn reach_of(layer: &Arc<Layer>, lattice: &Lattice) -> Rect {
    PlacedLayer::new(Entry::new(layer.clone(), prepared_mask(layer)), None, lattice).bounds
}

fn prepared_mask(layer: &Layer) -> Option<PreparedMask> {
    layer.options.mask.as_deref().map(PreparedMask::new)
}

impl Entry {
    fn new(layer: Arc<Layer>, mask: Option<PreparedMask>) -> Arc<Self> {
        Arc::new(Self { layer, mask, fingerprint: OnceLock::new() })
    }

    fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| fingerprint(&self.layer))
    }
}

impl PlacedLayer {
    /// An entry itself, or each of its copies.
    pub fn all<'a>(layer: &'a Arc<Layer>, lattice: &'a Lattice, seed: u32) -> impl Iterator<Item = Self> + 'a {
        let mut mask = prepared_mask(layer);
        let Shape::Scatter(scatter) = &layer.shape else {
            return Either::Left(std::iter::once(Self::new(Entry::new(layer.clone(), mask), None, lattice)));
        };
        // The outline picks the places. Applied to samples too, it would slice the copies that straddle it.
        let region = mask.as_mut().and_then(PreparedMask::take_region);
        let area = layer.options.tile.map_or(lattice.bounds(), |tile| lattice.rect(lattice.tile_window(tile)));
        // A copy stays the same copy when there are more of them.
        let shape = Shape::Scatter(Scatter { count: 0, ..scatter.clone() });
        let entry = Entry::new(Arc::new(Layer { shape, options: layer.options.clone() }), mask);
        let placements = copies::placements(scatter, region, area, seed);
        Either::Right(placements.map(move |copy| Self::new(entry.clone(), Some(copy), lattice)))
    }

    fn new(entry: Arc<Entry>, copy: Option<Placement>, lattice: &Lattice) -> Self {
        let limits = [
            entry.mask.as_ref().map(PreparedMask::bounds),
            entry.layer.options.tile.map(|tile| lattice.rect(lattice.tile_window(tile))),
        ];
        let placed = Self { entry, copy, bounds: Rect::NOWHERE, anchor: None, reference: ReferenceHeights::default() };
        let shape = placed.shape();
        let bounds = limits.into_iter().flatten().fold(landform::bounds(&shape), Rect::intersect);
        Self { bounds, anchor: landform::anchor(&shape), ..placed }
    }

    /// The entry that it comes from.
    pub fn layer(&self) -> &Layer {
        &self.entry.layer
    }

    pub fn shape(&self) -> Cow<'_, Shape> {
        match (&self.layer().shape, self.copy) {
            (Shape::Scatter(scatter), Some(copy)) => Cow::Owned(copies::placed(&scatter.landform, copy)),
            (shape, _) => Cow::Borrowed(shape),
        }
    }

    pub fn changes_height(&self) -> bool {
        landform::changes_height(&self.layer().shape)
    }

    /// Whether it is the same layer in the same place, whatever ground it rests on.
    pub fn is_same(&self, other: &Self) -> bool {
        let (a, b) = (&self.entry, &other.entry);
        self.copy == other.copy
            && (Arc::ptr_eq(&a.layer, &b.layer)
                || if self.copy.is_some() { a.fingerprint() == b.fingerprint() } else { a.layer == b.layer })
    }

    /// A hash of all that it does to the ground that it is given.
    pub fn fingerprint(&self) -> u64 {
        fingerprint(&(self.entry.fingerprint(), self.copy, self.reference))
    }

    pub fn uses_altitude(&self) -> bool {
        self.changes_height() && self.entry.mask.as_ref().is_some_and(PreparedMask::uses_altitude)
    }

    /// How many samples away it reads.
    pub fn halo(&self, lattice: &Lattice, level: u32) -> i32 {
        let for_mask = self.entry.mask.as_ref().is_some_and(PreparedMask::reads_neighbours);
        landform::halo(&self.layer().shape, lattice, level).max(for_mask.into())
    }

    /// Multiplies a grid of weights by the fade toward the border of the layer's tile. The fade starts a cell
    /// inside, so that the normals on the border stay as they were too.
    fn confine(&self, lattice: &Lattice, xs: &[f32], zs: &[f32], feather: f64, weights: &mut [f32]) {
        let Some(tile) = self.layer().options.tile else { return };
        let inner = lattice.rect(lattice.tile_window(tile)).grow(-1.001 * lattice.spacing(0));
        let fade = |axis: usize, at: f32| {
            ease(((f64::from(at) - inner.min[axis]).min(inner.max[axis] - f64::from(at)) / feather) as f32)
        };
        for (row, &z) in weights.chunks_exact_mut(xs.len()).zip(zs) {
            row.iter_mut().zip(xs).for_each(|(weight, &x)| *weight *= fade(0, x) * fade(1, z));
        }
    }

    /// Changes the heights of `window`, unless cancelled. `field` must reach the layer's halo past it, or to the
    /// world's edge.
    pub fn apply(&self, lattice: &Lattice, seed: u32, field: &mut Field, window: Window, monitor: &Monitor) {
        let halo = self.halo(lattice, window.level);
        let ground = field.extract(window.grow(halo).intersect(field.window));
        let context = MaskContext::early(lattice, seed, self.reference.altitudes);
        field.in_bands(window, 32.max(8 * halo as usize), |band, values| {
            if monitor.is_cancelled() {
                return;
            }
            let part = Window { z: band.z, height: band.height, ..window };
            let heights = self.heights(context, &ground, part);
            for (row, new) in values.chunks_exact_mut(band.width).zip(heights.chunks_exact(part.width)) {
                row[(part.x - band.x) as usize..][..part.width].copy_from_slice(new);
            }
        });
    }

    fn heights(&self, context: MaskContext, ground: &Field, window: Window) -> Vec<f32> {
        let (options, lattice, anchor) = (&self.layer().options, context.lattice, self.reference.anchor);
        let [xs, zs] = lattice.axes(window);
        let mut heights = ground.extract(window).values;
        let mut weights = vec![options.strength as f32; window.len()];
        self.confine(lattice, &xs, &zs, lattice.tile_size * TILE_FEATHER, &mut weights);
        if let Some(mask) = &self.entry.mask {
            mask.apply(
                &GroundSamples::new(context, &ground.extract(window.grow(1)), &every_sample(window)),
                &mut weights,
            );
        }
        if masks::is_all_zero(&weights) {
            return heights;
        }

        let canvas = Canvas { lattice, ground, window, xs: &xs, zs: &zs, seed: context.seed, anchor };
        let targets = match canvas.effect(&self.shape()) {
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
        let masked = self.entry.mask.as_ref().map(|mask| mask.weights(samples));
        let indices = rows.flat_map(|row| columns.clone().map(move |column| row * samples.xs.len() + column));
        for (index, weight) in indices.zip(weights).filter(|(_, weight)| *weight > 0.0) {
            visit(index, weight * masked.as_ref().map_or(1.0, |mask| mask[index]));
        }
    }
}
