//! Repeatable random numbers.

use glam::{IVec3, Vec2, Vec3};

use super::math::{ease, hash, lerp, mix, unit};

/// Smooth noise from 0 to 1, in patches about 1 across.
pub(crate) fn patches(seed: u32, at: Vec2) -> f32 {
    let (cell, t) = (at.floor().as_ivec2(), at - at.floor());
    let row = |z: i32| lerp(unit(hash(seed, cell.x, z)), unit(hash(seed, cell.x + 1, z)), ease(t.x));
    lerp(row(cell.y), row(cell.y + 1), ease(t.y))
}

/// The same in a volume.
pub(crate) fn clouds(seed: u32, at: Vec3) -> f32 {
    let layer = |above: i32| patches(hash(seed, at.z.floor() as i32 + above, 0), at.truncate());
    lerp(layer(0), layer(1), ease(at.z - at.z.floor()))
}

/// Noise from about -0.5 to 0.5 that is broken into flat, tilted pieces about 1 across.
pub(crate) fn shards(seed: u32, at: Vec3) -> f32 {
    let piece = |corner: i32| {
        let cell = at.floor().as_ivec3() + IVec3::new(corner % 2, corner / 2 % 2, corner / 4);
        let dice = &mut Dice(hash(hash(seed, cell.z, 0), cell.x, cell.y));
        let mut vector = || Vec3::from([(); 3].map(|()| dice.between(-0.4, 0.4)));
        let offset = at - cell.as_vec3() - vector();
        (offset.length_squared(), 1.5 * vector().dot(offset) + vector().x)
    };
    (0..8).map(piece).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, height)| height)
}

/// `count` points spread evenly over the unit disc, from its middle out.
pub(crate) fn sunflower(count: usize) -> impl Iterator<Item = Vec2> {
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    let turn = |index: usize| Vec2::from_angle((index as f64 * GOLDEN_ANGLE % std::f64::consts::TAU) as f32);
    (0..count).map(move |index| turn(index) * (index as f32 / count as f32).sqrt())
}

pub(crate) struct Dice(pub u32);

impl Dice {
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        low + (high - low) * unit(mix(self.0))
    }

    /// True for this share of throws.
    pub fn chance(&mut self, share: f32) -> bool {
        self.between(0.0, 1.0) < share
    }

    pub fn within(&mut self, [low, high]: [f32; 2]) -> f32 {
        self.between(low, high)
    }

    pub fn direction(&mut self) -> Vec3 {
        let (y, (sin, cos)) = (self.between(-1.0, 1.0), self.between(0.0, std::f32::consts::TAU).sin_cos());
        Vec3::new(cos, 0.0, sin) * (1.0 - y * y).sqrt() + Vec3::Y * y
    }
}
