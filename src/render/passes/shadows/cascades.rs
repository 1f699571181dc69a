//! The cached shadow maps round the camera, each several times as wide as the last.
//!
//! One that has gone stale is drawn anew in a spare layer, a strip in each frame, and takes over when it is whole.

use glam::{DVec3, Vec3};

use super::framing::{Framing, Maps, Strip};
use crate::render::device::Gpu;
use crate::render::resident::News;

const SIDE: u32 = 2048;
/// The strips of a map, and how many are drawn in a second. Twice as many are when the sun has moved.
const STRIPS: u32 = 4;
const STRIPS_A_SECOND: f32 = 60.0;
/// The share of its reach that the camera may stray from a map's middle.
const SLACK: f64 = 0.22;
/// How many times its reach above the ground the camera may be for a map to be of use.
const CEILING: f64 = 1.5;

/// What the maps should be of.
pub(super) struct Wish {
    pub eye: DVec3,
    /// The ground under the eye.
    pub below: DVec3,
    pub light: Vec3,
    pub news: News,
    /// Whether streaming has caught up.
    pub is_settled: bool,
}

struct Cascade {
    reach: f32,
    /// The metres above the ground up to which the camera has use for it.
    ceiling: f64,
    layer: usize,
    framing: Option<Framing>,
    /// Whether anything has arrived since it was begun.
    is_rough: bool,
    /// The number of maps that had been drawn when it was.
    drawn_at: u32,
}

struct Redrawing {
    cascade: usize,
    framing: Framing,
    strips_done: u32,
}

pub(in crate::render) struct Cascades {
    pub maps: Maps,
    cascades: Vec<Cascade>,
    spare: usize,
    redrawing: Option<Redrawing>,
    /// How many maps have been drawn.
    pub renders: u32,
}

impl Cascade {
    fn is_of_use(&self, wish: &Wish) -> bool {
        wish.eye.y - wish.below.y < self.ceiling
    }

    fn is_due(&self, wish: &Wish) -> bool {
        let reach = f64::from(self.reach);
        let is_stale = |framing: Framing| {
            framing.light != wish.light
                || framing.middle.distance(wish.below) > SLACK * reach
                || self.is_rough && wish.is_settled
        };
        self.is_of_use(wish) && self.framing.is_none_or(is_stale)
    }
}

impl Cascades {
    pub(super) fn new(gpu: &Gpu, reaches: &[f32]) -> Self {
        let ceiling =
            |layer: usize| if layer + 1 == reaches.len() { f64::MAX } else { CEILING * f64::from(reaches[layer]) };
        let cascade = |(layer, &reach)| Cascade {
            reach,
            ceiling: ceiling(layer),
            layer,
            framing: None,
            is_rough: false,
            drawn_at: 0,
        };
        Self {
            maps: Maps::new(gpu, "shadow cascades", SIDE, reaches.len() as u32 + 1),
            cascades: reaches.iter().enumerate().map(cascade).collect(),
            spare: reaches.len(),
            redrawing: None,
            renders: 0,
        }
    }

    pub(super) fn is_settled(&self) -> bool {
        self.redrawing.is_none()
    }

    /// Each map's box and layer, from the finest.
    pub(super) fn framings(&self) -> impl Iterator<Item = Option<(Framing, usize)>> {
        self.cascades.iter().map(|cascade| cascade.framing.map(|framing| (framing, cascade.layer)))
    }

    /// Starts on the map that has been due for longest.
    fn begin(&mut self, wish: &Wish) -> Option<Redrawing> {
        let due = self.cascades.iter_mut().enumerate().filter(|(_, cascade)| cascade.is_due(wish));
        let (number, cascade) = due.min_by_key(|(_, cascade)| cascade.drawn_at)?;
        cascade.is_rough = !wish.is_settled;
        Some(Redrawing {
            cascade: number,
            framing: Framing::new(wish.below, wish.light, cascade.reach, SIDE),
            strips_done: 0,
        })
    }

    /// The strips to draw in a frame that comes `seconds` after the last. A new world has all its maps at once.
    pub(super) fn plan(&mut self, wish: Wish, seconds: f32) -> Vec<Strip> {
        self.redrawing.take_if(|_| wish.news.world);
        for cascade in &mut self.cascades {
            cascade.is_rough |= wish.news.detail;
            // One that is out of use is not kept up, and would show another sun's shadows.
            let is_idle = !cascade.is_of_use(&wish);
            cascade.framing.take_if(|framing| wish.news.world || is_idle && framing.light != wish.light);
        }
        let has_sun_moved = self.framings().flatten().any(|(framing, _)| framing.light != wish.light);
        let pace = STRIPS_A_SECOND * if has_sun_moved { 2.0 } else { 1.0 };
        let (mut left, mut strips) =
            (if wish.news.world { u32::MAX } else { (seconds * pace).round().max(1.0) as u32 }, Vec::new());
        self.redrawing = self.redrawing.take().or_else(|| self.begin(&wish));
        while let Some(redrawing) = self.redrawing.as_mut().filter(|_| left > 0 && strips.len() < self.cascades.len()) {
            let (first, end) = (redrawing.strips_done, redrawing.strips_done.saturating_add(left).min(STRIPS));
            strips.push(redrawing.framing.strip(
                wish.eye,
                &self.maps,
                self.spare,
                first as f32 / STRIPS as f32..end as f32 / STRIPS as f32,
            ));
            (left, redrawing.strips_done) = (left - (end - first), end);
            if end == STRIPS {
                let cascade = &mut self.cascades[redrawing.cascade];
                self.renders += 1;
                (cascade.framing, cascade.drawn_at) = (Some(redrawing.framing), self.renders);
                std::mem::swap(&mut cascade.layer, &mut self.spare);
                self.redrawing = self.begin(&wish);
            }
        }
        strips
    }
}
