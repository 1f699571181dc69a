//! One tree, object or piece of decor, in the 32 bytes that the GPU keeps of it.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, I16Vec4, Quat, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4};
use half::f16;

use crate::catalogue::bake::Geometry;
use crate::catalogue::{Catalogue, VARIANTS};

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(crate) struct Prop {
    /// Of its foot.
    pub position: Vec3,
    /// In sRGB.
    pub color: [u8; 3],
    /// The place in the catalogue of the surface that any stone in it has.
    pub surface: u8,
    rotation: [i16; 4],
    /// The bits of half floats: its radius and its height, and its reach.
    size: [u16; 2],
    reach: u16,
    /// Counted through the variants of all the catalogue's models.
    pub shape: u16,
}

fn half(value: f32) -> u16 {
    f16::from_f32(value.min(f16::MAX.into())).to_bits()
}

impl Prop {
    /// `size` is its radius and its height. It is drawn while a pixel there covers fewer metres than `reach`.
    pub fn new(shape: usize, position: Vec3, rotation: Quat, size: Vec2, reach: f32) -> Self {
        let rotation = (Vec4::from(rotation) * 32_767.0).round().as_i16vec4().into();
        let (size, reach) = (size.to_array().map(half), half(reach));
        Self { position, color: [255; 3], surface: 0, rotation, size, reach, shape: shape as u16 }
    }

    pub fn shape_of(model: usize, variant: usize) -> usize {
        model * VARIANTS + variant
    }

    pub fn model(&self) -> usize {
        usize::from(self.shape) / VARIANTS
    }

    pub fn variant(&self) -> usize {
        usize::from(self.shape) % VARIANTS
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_vec4(I16Vec4::from(self.rotation).as_vec4()).normalize()
    }

    pub fn radius(&self) -> f32 {
        f16::from_bits(self.size[0]).into()
    }

    pub fn height(&self) -> f32 {
        f16::from_bits(self.size[1]).into()
    }

    pub fn reach(&self) -> f32 {
        f16::from_bits(self.reach).into()
    }

    /// Sorts those that are seen from farthest first.
    pub fn rank(&self) -> u16 {
        !self.reach
    }

    /// The radius of what a walker bumps into; `None` for what can be brushed through or stepped on.
    pub fn collider_radius(&self, catalogue: &Catalogue) -> Option<f32> {
        catalogue.models[self.model()].collider_radius(self.height(), self.radius())
    }

    /// From the space of its shape, whose `geometry` this is, to the world's axes about its foot.
    pub(super) fn pose(&self, geometry: &Geometry) -> Affine3A {
        let scale = Vec2::new(self.radius(), self.height()) / geometry.measures.size;
        Affine3A::from_scale_rotation_translation(scale.xyx(), self.rotation(), Vec3::ZERO)
    }

    /// The height of its top over a place, if it is there. `geometry` is that of its shape.
    pub fn top_at(&self, geometry: &Geometry, at: Vec2) -> Option<f32> {
        let at = at - self.position.xz();
        let pose = (at.length() <= self.radius() + self.height()).then(|| self.pose(geometry))?;
        let height = |corners: &[Vec3; 3]| height_over(corners.map(|corner| pose.transform_point3(corner)), at);
        geometry.collider.iter().filter_map(height).reduce(f32::max).map(|top| top + self.position.y)
    }
}

/// The height of a triangle over a place, if it is there.
pub(super) fn height_over(corners: [Vec3; 3], at: Vec2) -> Option<f32> {
    let [a, b, c] = corners.map(|corner| corner.xz() - at);
    let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let weights = areas / areas.element_sum();
    (weights.cmpge(Vec3::ZERO).all() && weights.is_finite()).then(|| weights.dot(corners.map(|it| it.y).into()))
}
