//! One layer, ready to apply: its reach, its mask and its blend.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use rayon::iter::Either;
use serde::Serialize;

use crate::foundation::Monitor;
use crate::foundation::math::{ease, fingerprint, larger, saturate, smaller};
use crate::terrain::grid::field::{Beneath, Field};
use crate::terrain::grid::lattice::{Lattice, Rect, Window};
use crate::terrain::hydrology::Weathering;
use crate::terrain::layers::copies::{self, Placement};
use crate::terrain::layers::landform::{self, Canvas, Effect, blend};
use crate::terrain::layers::{eroded, stroke};
use crate::terrain::masks::samples::{GroundSamples, MaskContext, every_sample};
use crate::terrain::masks::{self, PreparedMask};
use crate::terrain::pictures::Pictures;
use crate::world::{Blend, Layer, Scatter, Shape};

/// The fraction of a tile over which a layer confined to it fades out.
const TILE_FEATHER: f64 = 0.06;
/// The outer fraction of a form that fades into the ground in the blends other than `add`.
const FORM_FEATHER: f32 = 0.15;

/// What a stack is laid on.
#[derive(Clone, Copy)]
pub(crate) struct Foundation<'a> {
    pub lattice: &'a Arc<Lattice>,
    pub seed: u32,
    pub beneath: Beneath<'a>,
    pub pictures: &'a Pictures,
    /// What altitude masks measure against. Absent: the range of the ground beneath each layer.
    pub altitudes: Option<[f32; 2]>,
}

/// What a layer needs to know of the ground beneath it, beyond its own window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct ReferenceHeights {
    /// The height at the layer's anchor.
    pub anchor: f32,
    /// The heights of altitude 0 and 1, if its mask asks.
    pub altitudes: [f32; 2],
    /// A hash of the ground that it erodes.
    pub weathering: u64,
}

/// What the copies of one entry of a list share.
struct Entry {
    layer: Arc<Layer>,
    mask: Option<PreparedMask>,
    pictures: Pictures,
    fingerprint: OnceLock<u64>,
}

/// An entry of `layers` or `edits`, or one copy of a `scatter` entry.
pub(crate) struct PlacedLayer {
    entry: Arc<Entry>,
    copy: Option<Placement>,
    /// The ground that it can change.
    pub bounds: Rect,
    /// The place whose height its level floor or top is measured from.
    pub anchor: Option<crate::world::Point>,
    pub reference: ReferenceHeights,
    pub(super) weathering: Option<Arc<Weathering>>,
}

/// The ground that an entry of `layers` or `edits` can change.
#[cfg(feature = "viewer")]
pub(crate) fn reach_of(layer: &Arc<Layer>, lattice: &Lattice) -> Rect {
    PlacedLayer::new(Entry::new(layer.clone(), prepared_mask(layer), &Pictures::default()), None, lattice).bounds
}

fn prepared_mask(layer: &Layer) -> Option<PreparedMask> {
    layer.options.mask.as_deref().map(PreparedMask::new)
}

impl Entry {
    fn new(layer: Arc<Layer>, mask: Option<PreparedMask>, pictures: &Pictures) -> Arc<Self> {
        Arc::new(Self { pictures: pictures.for_layer(&layer), layer, mask, fingerprint: OnceLock::new() })
    }

    fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| fingerprint(&(&self.layer, self.pictures.hashes().collect::<Vec<_>>())))
    }
}

impl PlacedLayer {
    /// An entry itself and then its erosion, or each of its copies.
    pub fn all<'a>(layer: &'a Arc<Layer>, on: Foundation<'a>) -> impl Iterator<Item = Self> + 'a {
        let Foundation { lattice, seed, pictures, .. } = on;
        let Shape::Scatter(scatter) = &layer.shape else {
            let place = move |layer: Arc<Layer>| {
                Self::new(Entry::new(layer.clone(), prepared_mask(&layer), pictures), None, lattice)
            };
            return Either::Left(std::iter::once(layer.clone()).chain(eroded::companion(layer)).map(place));
        };
        let mut mask = prepared_mask(layer);
        // The outline picks the places. Applied to samples too, it would slice the copies that straddle it.
        let region = mask.as_mut().and_then(PreparedMask::take_region);
        let area = layer.options.tile.map_or(lattice.bounds(), |tile| lattice.rect(lattice.tile_window(tile)));
        // A copy stays the same copy when there are more of them.
        let shape = Shape::Scatter(Scatter { count: 0, ..scatter.clone() });
        let entry = Entry::new(Arc::new(Layer { shape, options: layer.options.clone() }), mask, pictures);
        let placements = copies::placements(scatter, region, area, seed);
        Either::Right(placements.map(move |copy| Self::new(entry.clone(), Some(copy), lattice)))
    }

    /// Itself, not yet measured, if it is all that `layer` comes to. A dab thus spares the other strokes.
    pub(super) fn reused_for(&self, layer: &Arc<Layer>) -> Option<Self> {
        let is_all = Arc::ptr_eq(&self.entry.layer, layer) && !layer.options.eroded;
        (is_all && self.entry.pictures.hashes().next().is_none()).then(|| Self {
            entry: self.entry.clone(),
            reference: ReferenceHeights::default(),
            weathering: None,
            ..*self
        })
    }

    fn new(entry: Arc<Entry>, copy: Option<Placement>, lattice: &Lattice) -> Self {
        let limits = [
            entry.mask.as_ref().map(PreparedMask::bounds),
            entry.layer.options.tile.map(|tile| lattice.rect(lattice.tile_window(tile))),
        ];
        let placed = Self {
            entry,
            copy,
            bounds: Rect::NOWHERE,
            anchor: None,
            reference: ReferenceHeights::default(),
            weathering: None,
        };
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

    pub(super) fn mask(&self) -> Option<&PreparedMask> {
        self.entry.mask.as_ref()
    }

    pub fn changes_height(&self) -> bool {
        landform::changes_height(&self.layer().shape)
    }

    /// Whether it is the same layer in the same place, whatever ground it rests on.
    pub fn is_same(&self, other: &Self) -> bool {
        let (a, b) = (&self.entry, &other.entry);
        let is_alike = || if self.copy.is_some() { a.fingerprint() == b.fingerprint() } else { a.layer == b.layer };
        self.copy == other.copy
            && (Arc::ptr_eq(a, b) || self.has_files_of(other) && (Arc::ptr_eq(&a.layer, &b.layer) || is_alike()))
    }

    pub(super) fn has_files_of(&self, other: &Self) -> bool {
        self.entry.pictures.hashes().eq(other.entry.pictures.hashes())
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
    pub(super) fn confine(&self, lattice: &Lattice, xs: &[f32], zs: &[f32], feather: f64, weights: &mut [f32]) {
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
        let context = self.context(lattice, seed);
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

    fn context<'a>(&'a self, lattice: &'a Lattice, seed: u32) -> MaskContext<'a> {
        MaskContext::early(lattice, seed, self.reference.altitudes, &self.entry.pictures)
    }

    /// Multiplies weights by what its tile, its mask and any eroding stroke allow.
    fn limit(
        &self,
        lattice: &Lattice,
        [xs, zs]: [&[f32]; 2],
        mask: impl FnOnce(&PreparedMask, &mut [f32]),
        weights: &mut [f32],
    ) {
        self.confine(lattice, xs, zs, lattice.tile_size * TILE_FEATHER, weights);
        if let Shape::Erode(stroke) = &self.layer().shape
            && !stroke.points.is_empty()
        {
            let radius = stroke.radius as f32;
            let distances = stroke::distances(&stroke.points, radius, xs, zs);
            weights
                .iter_mut()
                .zip(distances)
                .for_each(|(weight, distance)| *weight *= eroded::along_stroke(distance / radius));
        }
        if let Some(own) = &self.entry.mask {
            mask(own, weights);
        }
    }

    fn weights(&self, context: MaskContext, ground: &Field, window: Window, full: f32) -> Vec<f32> {
        let ([xs, zs], mut weights) = (context.lattice.axes(window), vec![full; window.len()]);
        let samples = || GroundSamples::new(context, &ground.extract(window.grow(1)), &every_sample(window));
        self.limit(context.lattice, [&xs, &zs], |mask, weights| mask.apply(&samples(), weights), &mut weights);
        weights
    }

    /// The share of its erosion that each sample of the ground beneath gets.
    pub(super) fn exposure(&self, lattice: &Lattice, seed: u32, ground: &Field, window: Window) -> Vec<f32> {
        self.weights(self.context(lattice, seed), ground, window, 1.0)
    }

    /// The same on the finished ground, with its strength.
    pub(super) fn exposure_at(&self, samples: &GroundSamples) -> Vec<f32> {
        let mut weights = vec![self.layer().options.strength as f32; samples.len()];
        self.limit(
            samples.context.lattice,
            [&samples.xs, &samples.zs],
            |mask, weights| mask.apply(samples, weights),
            &mut weights,
        );
        weights
    }

    fn heights(&self, context: MaskContext, ground: &Field, window: Window) -> Vec<f32> {
        let (options, lattice, anchor) = (&self.layer().options, context.lattice, self.reference.anchor);
        let [xs, zs] = lattice.axes(window);
        let mut heights = ground.extract(window).values;
        let mut weights = self.weights(context, ground, window, options.strength as f32);
        if masks::is_all_zero(&weights) {
            return heights;
        }

        let effect = match (&*self.shape(), &self.weathering) {
            (Shape::Stamp(stamp), _) => Effect::endless(context.pictures.stamp(stamp, &xs, &zs, &mut weights)),
            (_, Some(weathering)) => {
                // The solver has faded the erosion already, so this only keeps it strictly within.
                let strength = options.strength as f32;
                weights.iter_mut().for_each(|weight| *weight = strength * saturate(8.0 * *weight / strength));
                Effect::endless(weathering.change_on(window))
            }
            (shape, None) => {
                Canvas { lattice, ground, window, xs: &xs, zs: &zs, seed: context.seed, anchor }.effect(shape)
            }
        };
        let targets = match effect {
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
}
