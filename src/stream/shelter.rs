//! A map of how the trees, bushes and rocks around the eye shelter the ground from the sky.
//!
//! It wraps round, so a place always has the same texel, wherever the eye was when the map was made.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::{Prop, Selection, Streamer};
use crate::catalogue::{VARIANTS, texel_bytes};

/// Texels and metres along the map's side.
pub(crate) const SHELTER_SIZE: usize = 256;
pub(crate) const SHELTER_SPAN: f32 = 192.0;
const TEXEL: f32 = SHELTER_SPAN / SHELTER_SIZE as f32;
/// How many of its radii a crown hides the sky for, and its optical depth from beneath its middle.
const CROWN_REACH: f32 = 2.3;
const CROWN_DEPTH: f32 = 0.55;
/// The same for what stands on the ground.
const FOOT_REACH: f32 = 1.5;
const FOOT_DEPTH: f32 = 1.3;
/// The height in metres from which foliage is overhead.
const OVERHEAD: f32 = 3.0;

pub(crate) struct Shelter {
    /// The north-west texel, counted from the world's origin.
    corner: Vec2,
    /// The optical depths of crowns and of things at the foot; and the way out from under those crowns.
    sums: Vec<Vec4>,
}

impl Shelter {
    /// `selection` has the props on every side of the eye.
    pub fn around(streamer: &Streamer, selection: &Selection, eye: Vec3) -> Self {
        let (mut shelter, models) = (Self::open(eye.xz()), &streamer.scene().catalogue.models);
        for visible in selection.prop_groups.iter().filter(|visible| visible.distance < SHELTER_SPAN / 2.0) {
            let chunk = streamer.cache.slot(visible.slot);
            let group = &chunk.groups[visible.group];
            for prop in chunk.props[group.props.clone()].iter().chain(group.decor.iter().map(|decor| &decor.prop)) {
                shelter.add(prop, models[prop.variant() / VARIANTS].is_solid());
            }
        }
        shelter
    }

    pub(super) fn open(middle: Vec2) -> Self {
        let corner = ((middle - SHELTER_SPAN / 2.0) / TEXEL).round();
        Self { corner, sums: vec![Vec4::ZERO; SHELTER_SIZE * SHELTER_SIZE] }
    }

    pub(super) fn add(&mut self, prop: &Prop, is_solid: bool) {
        let at = Vec3::from(prop.position).xz();
        if is_solid || prop.height < OVERHEAD {
            let depth = FOOT_DEPTH * (prop.height / prop.radius).min(1.0);
            self.spread(at, FOOT_REACH * prop.radius, |_| Vec4::Y * depth);
        } else {
            self.spread(at, CROWN_REACH * prop.radius, |out| Vec4::new(1.0, 0.0, out.x, out.y) * CROWN_DEPTH);
            self.spread(at, 0.6 * prop.radius, |_| Vec4::Y * FOOT_DEPTH);
        }
    }

    /// Adds a bell of `value`, which is given the offset from its middle in radii.
    fn spread(&mut self, at: Vec2, radius: f32, value: impl Fn(Vec2) -> Vec4) {
        let (middle, radius) = (at / TEXEL - 0.5, radius / TEXEL);
        let low = (middle - radius).ceil().max(self.corner).as_ivec2();
        let high = (middle + radius).ceil().min(self.corner + SHELTER_SIZE as f32).as_ivec2();
        for z in low.y..high.y {
            let row = &mut self.sums[z as usize % SHELTER_SIZE * SHELTER_SIZE..][..SHELTER_SIZE];
            for x in low.x..high.x {
                let out = (Vec2::new(x as f32, z as f32) - middle) * radius.recip();
                row[x as usize % SHELTER_SIZE] += value(out) * (1.0 - out.length_squared()).max(0.0).powi(2);
            }
        }
    }

    /// The share of the sky that crowns hide, and that things at the foot do; and about a half, the way to more light.
    pub fn texels(&self) -> Vec<[u8; 4]> {
        let texel = |sum: &Vec4| {
            let passed = (1.0 + 0.5 * sum.xy()).recip();
            texel_bytes(Vec4::from((1.0 - passed * passed, 0.5 + 2.0 * sum.zw() / (1.0 + sum.x))))
        };
        self.sums.iter().map(texel).collect()
    }
}
