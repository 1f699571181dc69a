//! An ordered list of layers, applied to any window with just the halo that it needs.

use std::sync::Arc;

use super::buckets::Buckets;
use super::field::Field;
use super::lattice::{Lattice, Rect, Window};
use super::step::{Footing, Step};
use super::{copies, landform};
use crate::world::{Layer, Point, Shape};

/// The most samples on which the altitudes beneath a layer are measured.
const ALTITUDE_SAMPLES: usize = 20_000;

/// The ground beneath a stack, for any window inside the world.
pub(crate) type Beneath<'a> = &'a (dyn Fn(Window) -> Field + Sync);

pub(crate) struct Stack {
    lattice: Arc<Lattice>,
    seed: u32,
    /// What altitude masks measure against. Absent: the range of the ground beneath each layer.
    altitudes: Option<[f32; 2]>,
    steps: Vec<Step>,
    index: Buckets,
}

/// The steps that reach a window, each with the samples it must change, and the ground that they start from.
struct Plan {
    steps: Vec<(usize, Window)>,
    source: Window,
}

impl Stack {
    pub fn new(layers: &[Arc<Layer>], lattice: &Arc<Lattice>, seed: u32, altitudes: Option<[f32; 2]>) -> Self {
        let mut steps = Vec::with_capacity(layers.len());
        for layer in layers.iter().filter(|layer| layer.options.enabled) {
            if let Shape::Scatter(scatter) = &layer.shape {
                let area = layer.options.tile.map_or(lattice.bounds(), |tile| lattice.rect(lattice.tile_window(tile)));
                let copies = copies::expand(scatter, &layer.options, area, seed);
                steps.extend(copies.into_iter().map(|copy| Step::new(Arc::new(copy), lattice)));
            } else {
                steps.push(Step::new(layer.clone(), lattice));
            }
        }
        let index = Buckets::new(lattice.bounds(), steps.iter().map(|step| step.bounds).collect());
        Self { lattice: lattice.clone(), seed, altitudes, steps, index }
    }

    /// The steps that touch a rectangle, in order.
    pub fn touching(&self, rect: Rect) -> impl Iterator<Item = &Step> {
        self.index.touching(rect).into_iter().map(|index| &self.steps[index])
    }

    /// Walks the first `count` steps backward, widening the window by each one's halo where that step is.
    fn plan(&self, window: Window, count: usize) -> Plan {
        let find = |window: Window, count: usize| {
            let mut found = self.index.touching(self.lattice.rect(window));
            found.retain(|&index| index < count && landform::changes_height(&self.steps[index].layer.shape));
            found
        };
        let mut plan = Plan { steps: Vec::new(), source: window };
        let mut pending = find(window, count);
        while let Some(index) = pending.pop() {
            let step = &self.steps[index];
            let part = self.lattice.covering(step.bounds, window.level).intersect(plan.source);
            if part.is_empty() {
                continue;
            }
            plan.steps.push((index, part));
            let read = part.grow(step.halo(&self.lattice, window.level)).intersect(self.lattice.whole(window.level));
            if plan.source.union(read) != plan.source {
                plan.source = plan.source.union(read);
                pending = find(plan.source, index);
            }
        }
        plan.steps.reverse();
        plan
    }

    /// The heights of a window inside the world.
    pub fn heights(&self, window: Window, beneath: Beneath) -> Field {
        self.run(&self.plan(window, self.steps.len()), beneath).into_window(window)
    }

    fn run(&self, plan: &Plan, beneath: Beneath) -> Field {
        let mut field = beneath(plan.source);
        for &(index, part) in &plan.steps {
            self.steps[index].apply(&self.lattice, self.seed, self.footing(index, beneath), &mut field, part);
        }
        field
    }

    fn lacks_footing(&self, index: usize) -> bool {
        let step = &self.steps[index];
        step.footing.get().is_none() && (step.anchor().is_some() || (step.uses_altitude() && self.altitudes.is_none()))
    }

    /// A footing can rest on those of earlier steps, in chains too long to recurse through.
    fn footing(&self, index: usize, beneath: Beneath) -> Footing {
        let plain = Footing { anchor: 0.0, altitudes: self.altitudes.unwrap_or_default() };
        let mut wanted = vec![index];
        while let Some(index) = wanted.pop() {
            if !self.lacks_footing(index) {
                continue;
            }
            let step = &self.steps[index];
            let anchor = step.anchor().map(|point| (point, self.plan(self.around(point), index)));
            let whole = self.lattice.whole(self.lattice.level_within(ALTITUDE_SAMPLES));
            let survey = (step.uses_altitude() && self.altitudes.is_none()).then(|| self.plan(whole, index));
            let needed = anchor.iter().map(|(_, plan)| plan).chain(&survey).flat_map(|plan| &plan.steps);
            let missing: Vec<_> = needed.map(|step| step.0).filter(|&earlier| self.lacks_footing(earlier)).collect();
            if missing.is_empty() {
                let footing = Footing {
                    anchor: anchor.map_or(0.0, |(Point([x, z]), plan)| {
                        self.run(&plan, beneath).into_window(self.around(Point([x, z]))).sample(&self.lattice, x, z)
                    }),
                    altitudes: survey.map_or(plain.altitudes, |plan| self.run(&plan, beneath).range()),
                };
                // Another thread may have found the same values first.
                let _ = step.footing.set(footing);
            } else {
                wanted.push(index);
                wanted.extend(missing.into_iter().rev());
            }
        }
        self.steps[index].footing.get().copied().unwrap_or(plain)
    }

    fn around(&self, point: Point) -> Window {
        let world = self.lattice.bounds();
        let inside = Point([0, 1].map(|axis| point.0[axis].clamp(world.min[axis], world.max[axis])));
        self.lattice.covering(Rect::around(&[inside], 0.0), 0)
    }

    /// Adds to `out` a number for each thing that can affect a full-resolution window, and returns the window of
    /// the ground beneath that it rests on.
    pub fn stamp(&self, window: Window, beneath: Beneath, out: &mut Vec<u64>) -> Window {
        let plan = self.plan(window, self.steps.len());
        for &(index, _) in &plan.steps {
            let Footing { anchor, altitudes: [low, high] } = self.footing(index, beneath);
            out.push(self.steps[index].fingerprint());
            out.extend([anchor, low, high].map(|value| u64::from(value.to_bits())));
        }
        let marks =
            self.touching(self.lattice.rect(window)).filter(|step| !landform::changes_height(&step.layer.shape));
        out.extend(marks.map(Step::fingerprint));
        plan.source
    }

    /// Where this stack's result can differ from `old`'s, given where the ground beneath them differs.
    pub fn differences(&self, old: &Self, mut changed: Vec<Rect>) -> Vec<Rect> {
        let same = |(a, b): &(&Step, &Step)| Arc::ptr_eq(&a.layer, &b.layer) || a.layer == b.layer;
        let head = self.steps.iter().zip(&old.steps).take_while(same).count();
        let (new, gone) = (&self.steps[head..], &old.steps[head..]);
        let tail = new.iter().rev().zip(gone.iter().rev()).take_while(same).count();
        let later = if changed.is_empty() { head } else { 0 };
        match (&new[..new.len() - tail], &gone[..gone.len() - tail]) {
            ([new], [gone]) if let Some(added) = extension(&new.layer, &gone.layer) => changed.push(added),
            (new, gone) => changed.extend(new.iter().chain(gone).map(|step| step.bounds)),
        }
        for step in &self.steps[later..] {
            if changed.len() > 64 {
                changed = vec![changed.into_iter().fold(Rect::NOWHERE, Rect::union)];
            }
            let moved = |point| changed.iter().any(|rect| rect.touches(self.lattice.rect(self.around(point))));
            if step.anchor().is_some_and(moved)
                || (step.uses_altitude() && self.altitudes.is_none() && !changed.is_empty())
            {
                changed.push(step.bounds);
            }
            let halo = f64::from(step.halo(&self.lattice, 0)) * self.lattice.spacing(0);
            for rect in changed.iter_mut().filter(|rect| halo > 0.0 && rect.grow(halo).touches(step.bounds)) {
                *rect = rect.union(rect.grow(halo).intersect(step.bounds));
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
