//! An ordered list of layers, applied to any window with just the halo that it needs.

use std::sync::Arc;

use crate::terrain::grid::buckets::Buckets;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Rect, Window};
use crate::terrain::layers::copies;
use crate::terrain::layers::landform;
use crate::terrain::layers::placed::{PlacedLayer, ReferenceHeights};
use crate::world::{Layer, Point, Shape};

/// The most samples on which the altitudes beneath a layer are measured.
const ALTITUDE_SAMPLES: usize = 20_000;

/// The ground beneath a stack, for any window inside the world.
pub(crate) type Beneath<'a> = &'a (dyn Fn(Window) -> Field + Sync);

pub(crate) struct LayerStack {
    lattice: Arc<Lattice>,
    seed: u32,
    /// What altitude masks measure against. Absent: the range of the ground beneath each layer.
    altitudes: Option<[f32; 2]>,
    layers: Vec<PlacedLayer>,
    index: Buckets,
}

/// The layers that reach a window, each with the samples it must change, and the ground that they start from.
struct Plan {
    layers: Vec<(usize, Window)>,
    source: Window,
}

impl LayerStack {
    pub fn new(entries: &[Arc<Layer>], lattice: &Arc<Lattice>, seed: u32, altitudes: Option<[f32; 2]>) -> Self {
        let mut layers = Vec::with_capacity(entries.len());
        for layer in entries.iter().filter(|layer| layer.options.enabled) {
            if let Shape::Scatter(scatter) = &layer.shape {
                let area = layer.options.tile.map_or(lattice.bounds(), |tile| lattice.rect(lattice.tile_window(tile)));
                let copies = copies::expand(scatter, &layer.options, area, seed);
                layers.extend(copies.into_iter().map(|copy| PlacedLayer::new(Arc::new(copy), lattice)));
            } else {
                layers.push(PlacedLayer::new(layer.clone(), lattice));
            }
        }
        let index = Buckets::new(lattice.bounds(), layers.iter().map(|placed| placed.bounds).collect());
        Self { lattice: lattice.clone(), seed, altitudes, layers, index }
    }

    /// The layers that touch a rectangle, in order.
    pub fn touching(&self, rect: Rect) -> impl Iterator<Item = &PlacedLayer> {
        self.index.touching(rect).into_iter().map(|index| &self.layers[index])
    }

    /// Walks the first `count` layers backward, widening the window by each one's halo where that layer is.
    fn plan(&self, window: Window, count: usize) -> Plan {
        let find = |window: Window, count: usize| {
            let mut found = self.index.touching(self.lattice.rect(window));
            found.retain(|&index| index < count && landform::changes_height(&self.layers[index].layer.shape));
            found
        };
        let mut plan = Plan { layers: Vec::new(), source: window };
        let mut pending = find(window, count);
        while let Some(index) = pending.pop() {
            let placed = &self.layers[index];
            let part = self.lattice.covering(placed.bounds, window.level).intersect(plan.source);
            if part.is_empty() {
                continue;
            }
            plan.layers.push((index, part));
            let read = part.grow(placed.halo(&self.lattice, window.level)).intersect(self.lattice.whole(window.level));
            if plan.source.union(read) != plan.source {
                plan.source = plan.source.union(read);
                pending = find(plan.source, index);
            }
        }
        plan.layers.reverse();
        plan
    }

    /// The heights of a window inside the world.
    pub fn heights(&self, window: Window, beneath: Beneath) -> Field {
        self.run(&self.plan(window, self.layers.len()), beneath).into_window(window)
    }

    fn run(&self, plan: &Plan, beneath: Beneath) -> Field {
        let mut field = beneath(plan.source);
        for &(index, part) in &plan.layers {
            self.layers[index].apply(&self.lattice, self.seed, self.reference(index, beneath), &mut field, part);
        }
        field
    }

    fn lacks_reference(&self, index: usize) -> bool {
        let placed = &self.layers[index];
        placed.reference.get().is_none()
            && (placed.anchor().is_some() || (placed.uses_altitude() && self.altitudes.is_none()))
    }

    /// A reference can rest on those of earlier layers, in chains too long to recurse through.
    fn reference(&self, index: usize, beneath: Beneath) -> ReferenceHeights {
        let plain = ReferenceHeights { anchor: 0.0, altitudes: self.altitudes.unwrap_or_default() };
        let mut wanted = vec![index];
        while let Some(index) = wanted.pop() {
            if !self.lacks_reference(index) {
                continue;
            }
            let placed = &self.layers[index];
            let anchor = placed.anchor().map(|point| (point, self.plan(self.around(point), index)));
            let whole = self.lattice.whole(self.lattice.level_within(ALTITUDE_SAMPLES));
            let survey = (placed.uses_altitude() && self.altitudes.is_none()).then(|| self.plan(whole, index));
            let needed = anchor.iter().map(|(_, plan)| plan).chain(&survey).flat_map(|plan| &plan.layers);
            let missing: Vec<_> =
                needed.map(|placed| placed.0).filter(|&earlier| self.lacks_reference(earlier)).collect();
            if missing.is_empty() {
                let reference = ReferenceHeights {
                    anchor: anchor.map_or(0.0, |(Point([x, z]), plan)| {
                        self.run(&plan, beneath).into_window(self.around(Point([x, z]))).sample(&self.lattice, x, z)
                    }),
                    altitudes: survey.map_or(plain.altitudes, |plan| self.run(&plan, beneath).range()),
                };
                // Another thread may have found the same values first.
                let _ = placed.reference.set(reference);
            } else {
                wanted.push(index);
                wanted.extend(missing.into_iter().rev());
            }
        }
        self.layers[index].reference.get().copied().unwrap_or(plain)
    }

    fn around(&self, point: Point) -> Window {
        let world = self.lattice.bounds();
        let inside = Point([0, 1].map(|axis| point.0[axis].clamp(world.min[axis], world.max[axis])));
        self.lattice.covering(Rect::around(&[inside], 0.0), 0)
    }

    /// Adds to `out` a number for each thing that can affect a full-resolution window, and returns the window of
    /// the ground beneath that it rests on.
    pub fn stamp(&self, window: Window, beneath: Beneath, out: &mut Vec<u64>) -> Window {
        let plan = self.plan(window, self.layers.len());
        for &(index, _) in &plan.layers {
            let ReferenceHeights { anchor, altitudes: [low, high] } = self.reference(index, beneath);
            out.push(self.layers[index].fingerprint());
            out.extend([anchor, low, high].map(|value| u64::from(value.to_bits())));
        }
        let marks =
            self.touching(self.lattice.rect(window)).filter(|placed| !landform::changes_height(&placed.layer.shape));
        out.extend(marks.map(PlacedLayer::fingerprint));
        plan.source
    }

    /// Where this stack's result can differ from `old`'s, given where the ground beneath them differs.
    pub fn differences(&self, old: &Self, mut changed: Vec<Rect>) -> Vec<Rect> {
        let same = |(a, b): &(&PlacedLayer, &PlacedLayer)| Arc::ptr_eq(&a.layer, &b.layer) || a.layer == b.layer;
        let head = self.layers.iter().zip(&old.layers).take_while(same).count();
        let (new, gone) = (&self.layers[head..], &old.layers[head..]);
        let tail = new.iter().rev().zip(gone.iter().rev()).take_while(same).count();
        let later = if changed.is_empty() { head } else { 0 };
        match (&new[..new.len() - tail], &gone[..gone.len() - tail]) {
            ([new], [gone]) if let Some(added) = extension(&new.layer, &gone.layer) => changed.push(added),
            (new, gone) => changed.extend(new.iter().chain(gone).map(|placed| placed.bounds)),
        }
        for placed in &self.layers[later..] {
            if changed.len() > 64 {
                changed = vec![changed.into_iter().fold(Rect::NOWHERE, Rect::union)];
            }
            let moved = |point| changed.iter().any(|rect| rect.touches(self.lattice.rect(self.around(point))));
            if placed.anchor().is_some_and(moved)
                || (placed.uses_altitude() && self.altitudes.is_none() && !changed.is_empty())
            {
                changed.push(placed.bounds);
            }
            let halo = f64::from(placed.halo(&self.lattice, 0)) * self.lattice.spacing(0);
            for rect in changed.iter_mut().filter(|rect| halo > 0.0 && rect.grow(halo).touches(placed.bounds)) {
                *rect = rect.union(rect.grow(halo).intersect(placed.bounds));
            }
        }
        changed
    }
}

/// If `new` is the stroke `old` with more points, the ground under those.
fn extension(new: &Layer, old: &Layer) -> Option<Rect> {
    fn course(layer: &mut Layer) -> Option<(Vec<Point>, f64)> {
        match &mut layer.shape {
            Shape::Sculpt(stroke) => Some((std::mem::take(&mut stroke.points), stroke.radius)),
            Shape::Paint(stroke) => Some((std::mem::take(&mut stroke.points), stroke.radius)),
            Shape::Plant(stroke) => Some((std::mem::take(&mut stroke.points), stroke.radius)),
            _ => None,
        }
    }
    let (mut new, mut old) = (new.clone(), old.clone());
    let ((points, radius), (before, _)) = (course(&mut new)?, course(&mut old)?);
    (new == old && points.starts_with(&before)).then(|| Rect::around(&points[before.len().saturating_sub(1)..], radius))
}

/// Warns of each layer with a part that falls between the samples.
pub(crate) fn too_fine(key: &str, layers: &[Arc<Layer>], lattice: &Lattice) -> Vec<String> {
    let warn = |(index, layer): (usize, &Arc<Layer>)| {
        let (part, spacing) = match &layer.shape {
            Shape::Scatter(scatter) => {
                landform::finest_feature(&copies::placed(&scatter.landform, [0.0; 2], scatter.scale[0], 0.0))
            }
            shape => landform::finest_feature(shape),
        }?;
        (layer.options.enabled && spacing < lattice.spacing(0)).then(|| {
            let (now, needed) = (lattice.spacing(0), (lattice.tile_size / spacing).ceil());
            format!("{key}[{index}]: its {part} is too small for samples {now:.2} m apart; set `segments` to {needed} or more")
        })
    };
    const SHOWN: usize = 20;
    let mut warnings: Vec<_> = layers.iter().enumerate().filter_map(warn).collect();
    if warnings.len() > SHOWN {
        let more = warnings.drain(SHOWN..).count();
        warnings.push(format!("{key}: {more} more entries are too small for the grid"));
    }
    warnings
}
