//! Keeps a nearfield round an eye that is near the ground.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use glam::{DVec3, Vec3Swizzles};

use crate::explore::Scene;
use crate::foundation::Waker;
use crate::placement::{NEARFIELD_SPAN, Nearfield};
use crate::terrain::Rect;

/// Metres that the eye may stray from its middle before the next is made.
const SLACK: f64 = 16.0;

#[derive(Default)]
pub(super) struct Nearby {
    pub field: Option<Arc<Nearfield>>,
    coming: Option<Receiver<Nearfield>>,
    /// Whether the world has changed since the last was ordered.
    is_stale: bool,
}

impl Nearby {
    pub fn is_pending(&self) -> bool {
        self.coming.is_some()
    }

    pub fn amend(&mut self, changed: &[Rect]) {
        let is_touched = |field: &Arc<Nearfield>| changed.iter().any(|rect| rect.touches(field.bounds));
        self.is_stale |= self.is_pending() || self.field.as_ref().is_some_and(is_touched);
    }

    fn is_due(&self, scene: &Scene, eye: DVec3) -> bool {
        let (lattice, reach) = (scene.terrain.lattice(), f64::from(NEARFIELD_SPAN) / 2.0);
        let coarseness = lattice.spacing(scene.relief.heights.window.level);
        let is_near = eye.y < f64::from(scene.relief.heights.sample(lattice, eye.x, eye.z)) + reach + coarseness
            && lattice.bounds().grow(reach - 2.0 * SLACK).contains(eye.x, eye.z);
        let has_strayed = self.field.as_ref().is_none_or(|field| field.middle().distance(eye.xz()) > SLACK);
        is_near && (has_strayed || self.is_stale)
    }

    /// Takes in one that has been made in the background, and orders the next.
    pub fn advance(&mut self, scene: &Scene, eye: DVec3, wake: &Waker) {
        if let Some(field) = self.coming.as_ref().and_then(|coming| coming.try_recv().ok()) {
            (self.field, self.coming) = (Some(field.into()), None);
        }
        if !self.is_pending() && self.is_due(scene, eye) {
            let ((sender, coming), scene, wake) = (channel(), scene.clone(), wake.clone());
            rayon::spawn(move || {
                _ = sender.send(Nearfield::around(&scene.placement, &scene.terrain, eye.xz()));
                wake();
            });
            (self.coming, self.is_stale) = (Some(coming), false);
        }
    }

    /// Makes one right now, if it is needed.
    pub fn fill(&mut self, scene: &Scene, eye: DVec3) {
        if self.is_due(scene, eye) || self.is_pending() {
            *self = Self {
                field: Some(Nearfield::around(&scene.placement, &scene.terrain, eye.xz()).into()),
                ..Self::default()
            };
        }
    }
}
