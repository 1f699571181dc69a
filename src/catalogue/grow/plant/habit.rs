//! How a species branches, as its entry gives it. Lengths are metres and angles are degrees.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Deserialize;

use crate::foundation::dice::patches;
use crate::foundation::math::lerp;
use crate::terrain::Site;

/// The way that a stem or a branch runs.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub(super) struct Course {
    /// At most, over its parent's; or for a stem, over the plant's height.
    pub length: f32,
    /// Absent: as many as its length calls for.
    pub segments: Option<usize>,
    /// Roughly the radians that it strays by.
    pub wander: f32,
    /// The radians that its own weight bends it down by, if it is a metre long.
    pub sag: f32,
    /// The radians that its outer part turns up to the light by. Below 0 it weeps.
    pub rise: f32,
    /// How many times it divides, on average; the share of its length from which it may; and how widely.
    pub forks: f32,
    pub forks_from: f32,
    pub fork_angle: f32,
}

impl Default for Course {
    fn default() -> Self {
        Self {
            length: 1.0,
            segments: None,
            wander: 0.2,
            sag: 0.0,
            rise: 0.0,
            forks: 0.0,
            forks_from: 0.2,
            fork_angle: 40.0,
        }
    }
}

/// How branches, shoots or leaves are set along what bears them.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub(super) struct Setting {
    /// They start at this share of its length, and no farther than `within` from its tip.
    pub from: f32,
    pub within: f32,
    /// Between nodes, and the number at each.
    pub spacing: f32,
    pub whorl: usize,
    /// From its own direction, at the first node and the last.
    pub angle: [f32; 2],
    /// From 0, where they spiral round it, to 1, where they lie in two level ranks.
    pub flat: f32,
    /// Their relative size at the first node, half way, and the last.
    pub profile: [f32; 3],
    /// From 0 to 1: how much they differ in place, direction and size.
    pub disorder: f32,
}

impl Default for Setting {
    fn default() -> Self {
        let (angle, profile) = ([55.0, 35.0], [1.0; 3]);
        Self { from: 0.15, within: f32::MAX, spacing: 0.3, whorl: 1, angle, flat: 0.0, profile, disorder: 0.5 }
    }
}

impl Setting {
    pub fn size_at(&self, t: f32) -> f32 {
        let [first, middle, last] = self.profile;
        lerp(middle, if t < 0.5 { first } else { last }, (2.0 * t - 1.0).powi(2))
    }
}

/// What rises from the ground.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Stems {
    pub count: usize,
    /// From the upright, for the innermost and the outermost.
    pub splay: [f32; 2],
    /// The radius of the ground that they spring from.
    pub spread: f32,
    pub course: Course,
}

impl Default for Stems {
    fn default() -> Self {
        Self { count: 1, splay: [0.0; 2], spread: 0.0, course: Course::default() }
    }
}

/// One order of branches.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Order {
    pub set: Setting,
    pub course: Course,
}

/// The room that a plant's branches may fill.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Crown {
    pub radius: f32,
    /// The share of the height at which it starts: in the open, and in a stand.
    base: [f32; 2],
    /// The share of its own height at which it is widest.
    widest: f32,
    /// Above that, 1 is a cone, 2 a dome and 4 nearly flat.
    fullness: f32,
    /// The share of its radius by which it bulges and falls short.
    lumps: f32,
}

/// A crown as one individual has it.
pub(super) struct Envelope {
    crown: Crown,
    pub base: f32,
    top: f32,
    /// The share of its radius by which the wind has pushed it east.
    flag: f32,
    seed: u32,
}

impl Crown {
    pub fn at(self, site: Site, height: f32, seed: u32) -> Envelope {
        let base = self.base[usize::from(site == Site::Stand)] * height * lerp(0.8, 1.2, patches(seed, Vec2::ZERO));
        let (flag, lumps) = if site == Site::TreeLine { (0.6, 1.6 * self.lumps) } else { (0.0, self.lumps) };
        Envelope { crown: Self { radius: self.radius * site.breadth(), lumps, ..self }, base, top: height, flag, seed }
    }
}

impl Envelope {
    pub fn radius(&self) -> f32 {
        self.crown.radius
    }

    /// `point` is measured from the crown's axis.
    fn contains(&self, point: Vec3) -> bool {
        let Crown { radius, widest, fullness, lumps, .. } = self.crown;
        let level = (point.y - self.base) / (self.top - self.base);
        let (off, power) =
            if level < widest { (1.0 - level / widest, 2.0) } else { ((level - widest) / (1.0 - widest), fullness) };
        let out = point.xz().normalize_or_zero();
        let lump = patches(self.seed, 1.3 * out + Vec2::new(0.6, 0.45) * point.y / radius) - 0.5;
        let reach = radius * (1.0 + 2.0 * lumps * lump) * (1.0 + self.flag * out.x) / (1.0 + 0.5 * self.flag);
        off < 1.0 && point.xz().length() < reach * (1.0 - off.powf(power)).powf(power.recip())
    }

    /// How far a branch can run before it is out for good, up to `most`. It is 0 for one that never gets in.
    pub fn room(&self, from: Vec3, heading: Vec3, most: f32) -> f32 {
        const STEPS: u8 = 32;
        let most = most.min(self.top.max(2.0 * self.crown.radius));
        let tries = (1..=STEPS).rev().map(|step| most * (f32::from(step) / f32::from(STEPS)).powi(2));
        tries.into_iter().find(|&run| self.contains(from + heading * run)).unwrap_or(0.0)
    }
}
