//! A map of how the trees, bushes and rocks on a square shelter the ground from the sky.

use glam::{Vec2, Vec3Swizzles};

use super::Prop;
use crate::foundation::math::byte;

/// Texels along the map's side.
pub(crate) const SHELTER_SIZE: usize = 256;
/// How many of its radii a crown hides the sky for, and its optical depth from beneath its middle.
const CROWN_REACH: f32 = 2.3;
const CROWN_DEPTH: f32 = 0.55;
/// The same for what stands on the ground.
const FOOT_REACH: f32 = 1.5;
const FOOT_DEPTH: f32 = 1.3;
/// The height in metres from which foliage is overhead.
const OVERHEAD: f32 = 3.0;

pub(super) struct Shelter {
    corner: Vec2,
    texel: f32,
    /// The optical depths of crowns and of things at the foot.
    sums: Vec<Vec2>,
}

fn hidden(depths: Vec2) -> Vec2 {
    let passed = (1.0 + 0.5 * depths).recip();
    1.0 - passed * passed
}

impl Shelter {
    pub fn open(corner: Vec2, span: f32) -> Self {
        Self { corner, texel: span / SHELTER_SIZE as f32, sums: vec![Vec2::ZERO; SHELTER_SIZE * SHELTER_SIZE] }
    }

    pub fn add(&mut self, prop: &Prop, is_plant: bool) {
        let (at, radius) = (prop.position.xz(), prop.radius());
        if is_plant && prop.height() >= OVERHEAD {
            self.spread(at, CROWN_REACH * radius, Vec2::X * CROWN_DEPTH);
            self.spread(at, 0.6 * radius, Vec2::Y * FOOT_DEPTH);
        } else {
            self.spread(at, FOOT_REACH * radius, Vec2::Y * FOOT_DEPTH * (prop.height() / radius).min(1.0));
        }
    }

    /// Adds a bell of `value`.
    fn spread(&mut self, at: Vec2, radius: f32, value: Vec2) {
        let (middle, radius) = ((at - self.corner) / self.texel - 0.5, radius / self.texel);
        let [low, high] =
            [-radius, radius].map(|reach| (middle + reach).ceil().min(Vec2::splat(SHELTER_SIZE as f32)).as_usizevec2());
        for (x, z) in (low.y..high.y).flat_map(|z| (low.x..high.x).map(move |x| (x, z))) {
            let out = (Vec2::new(x as f32, z as f32) - middle) * radius.recip();
            self.sums[z * SHELTER_SIZE + x] += value * (1.0 - out.length_squared()).max(0.0).powi(2);
        }
    }

    /// The share of the sky that crowns hide from a place.
    pub fn canopy_at(&self, place: Vec2) -> f32 {
        let texel = ((place - self.corner) / self.texel).min(Vec2::splat(SHELTER_SIZE as f32 - 1.0)).as_usizevec2();
        hidden(self.sums[texel.y * SHELTER_SIZE + texel.x]).x
    }

    /// The share of the sky that crowns hide, and that things at the foot do.
    pub fn texels(&self) -> Vec<[u8; 2]> {
        self.sums.iter().map(|&sum| hidden(sum).to_array().map(byte)).collect()
    }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3};

    use super::*;

    #[test]
    fn a_tree_shades_the_ground_under_it() {
        let mut shelter = Shelter::open(Vec2::ZERO, SHELTER_SIZE as f32 / 2.0);
        shelter.add(&Prop::new(0, Vec3::new(50.0, 0.0, 12.0), Quat::IDENTITY, Vec2::new(3.0, 20.0), 1.0), true);
        let texels = shelter.texels();
        let [under, east, clear] = [100, 107, 118].map(|column| texels[24 * SHELTER_SIZE + column]);
        assert!(under[0] > 90 && under[1] > 120 && east[0] < under[0] && east[1] == 0, "{under:?} {east:?}");
        assert_eq!(clear, [0, 0]);
    }
}
