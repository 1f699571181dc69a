//! One moment round one eye, and the strokes that show what is there.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::explore::{Habitat, Scene, falling};
use crate::foundation::dice::{Dice, patches};
use crate::foundation::math::{hash, smoothstep};
use crate::world::View;

/// As the shaders have it.
pub(super) const DOWNWIND: Vec2 = Vec2::new(0.85, 0.5);

/// A line with round ends, from one radius to another. See `motes.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub(crate) struct Stroke {
    pub start: Vec3,
    pub start_radius: f32,
    pub end: Vec3,
    pub end_radius: f32,
    /// Linear.
    pub color: Vec3,
    pub opacity: f32,
    /// 1 if it gives out its colour, and 0 if it is lit.
    pub glow: f32,
    /// 1 if it fades from its middle, and 0 if it has an edge.
    pub softness: f32,
    pub padding: Vec2,
}

impl Stroke {
    pub(super) fn new(
        [start, end]: [Vec3; 2],
        [start_radius, end_radius]: [f32; 2],
        color: Vec3,
        opacity: f32,
    ) -> Self {
        Self { start, start_radius, end, end_radius, color, opacity, ..Self::default() }
    }
}

pub(crate) struct Moment<'a> {
    pub scene: &'a Scene,
    pub view: &'a View,
    pub eye: Vec3,
    pub time: f64,
}

/// The one place in a square of the map that something may belong to.
pub(super) struct Home {
    pub at: Vec2,
    pub dice: Dice,
    /// From 1 near the eye to 0 where such things are no longer looked for.
    pub shown: f32,
}

impl Moment<'_> {
    /// Those within `reach`, of squares `side` across. Each kind of thing has its own `salt`.
    pub(super) fn homes(&self, salt: u32, side: f32, reach: f32) -> impl Iterator<Item = Home> {
        let [first, last] = [-reach, reach].map(|way| ((self.eye.xz() + way) / side).floor().as_ivec2());
        let cells = (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| IVec2::new(x, z)));
        cells.filter_map(move |cell| {
            let terrain = &self.scene.terrain;
            let mut dice = Dice(hash(terrain.document().seed32() ^ salt, cell.x, cell.y));
            let at = (cell.as_vec2() + Vec2::new(dice.between(0.0, 1.0), dice.between(0.0, 1.0))) * side;
            let shown = smoothstep(reach, 0.75 * reach, at.distance(self.eye.xz()));
            (shown > 0.0 && terrain.bounds().contains(at.x.into(), at.y.into())).then_some(Home { at, dice, shown })
        })
    }

    pub(super) fn habitat(&self, at: Vec2) -> Habitat {
        Habitat::at(self.scene, self.view, at.as_dvec2())
    }

    /// The exact ground, which is at hand only near an eye that is low.
    pub(super) fn ground(&self, at: Vec2) -> Vec3 {
        at.extend(self.scene.terrain.height_at(at.x.into(), at.y.into())).xzy()
    }

    pub(super) fn is_low(&self) -> bool {
        self.eye.y - self.habitat(self.eye.xz()).ground < 25.0
    }

    /// From 1 on a fine day to 0 at night or in the rain.
    pub(super) fn fineness(&self) -> f32 {
        smoothstep(-3.0, 3.0, self.view.sun_elevation as f32) * smoothstep(0.5, 0.1, falling(self.view))
    }

    /// The share of the way through something that repeats so many times a second.
    pub(super) fn phase(&self, rate: f32, start: f32) -> f32 {
        (self.time * f64::from(rate) + f64::from(start)).rem_euclid(1.0) as f32
    }

    /// A path that wanders within 1 of the origin, and turns about `rate` times a second, `ahead` seconds from now.
    pub(super) fn wander(&self, seed: u32, rate: f32, ahead: f32) -> Vec3 {
        let along = ((self.time % 3600.0) as f32 + ahead) * rate;
        Vec3::from([0.0, 1.0, 2.0].map(|row| 2.0 * patches(seed, Vec2::new(along + 0.33 * row, row)) - 1.0))
    }
}
