//! Shadow maps, and the boxes of the world that they see.

use std::ops::Range;

use glam::{DVec3, Mat4, Vec3, Vec4};

use crate::explore::Frustum;
use crate::render::device::Gpu;
use crate::render::device::pipeline::DEPTH;

/// How many times as deep a box is, along the light, as it is wide.
pub(in crate::render) const SHADOW_DEPTH: f32 = 3.0;

/// The layers of one depth texture.
pub(in crate::render) struct Maps {
    pub all: wgpu::TextureView,
    layers: Vec<wgpu::TextureView>,
}

impl Maps {
    pub(super) fn new(gpu: &Gpu, label: &str, side: u32, layers: u32) -> Self {
        let texture = gpu
            .texture(label, [side, side, layers, 1], DEPTH, wgpu::TextureUsages::RENDER_ATTACHMENT)
            .texture()
            .clone();
        let view = |dimension, base_array_layer, array_layer_count| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(dimension),
                base_array_layer,
                array_layer_count,
                ..Default::default()
            })
        };
        let layers = (0..layers).map(|layer| view(wgpu::TextureViewDimension::D2, layer, Some(1))).collect();
        Self { all: view(wgpu::TextureViewDimension::D2Array, 0, None), layers }
    }

    pub(super) fn side(&self) -> u32 {
        self.all.texture().width()
    }
}

/// A box that faces the light.
#[derive(Clone, Copy)]
pub(super) struct Framing {
    pub middle: DVec3,
    pub light: Vec3,
    /// Metres from its middle to its sides.
    pub reach: f32,
    side: u32,
}

/// Some rows of a shadow map, to be drawn.
pub(in crate::render) struct Strip {
    pub target: wgpu::TextureView,
    pub rows: Range<u32>,
    /// Of just those rows.
    pub clip_from_relative: Mat4,
    pub frustum: Frustum,
    /// Metres from the eye beyond which nothing is in it.
    pub horizon: f32,
    pub light: Vec3,
    /// The metres across a texel.
    pub texel: f32,
}

fn axes(light: Vec3) -> [DVec3; 3] {
    let toward = light.as_dvec3();
    let right = DVec3::new(toward.z + 1e-9, 0.0, -toward.x).normalize();
    [right, toward.cross(right), toward]
}

impl Framing {
    /// It moves by whole texels, so that the edges of shadows stay where they are.
    pub fn new(middle: DVec3, light: Vec3, reach: f32, side: u32) -> Self {
        let texel = f64::from(2.0 * reach) / f64::from(side);
        let middle = axes(light).map(|axis| axis * (axis.dot(middle) / texel).round() * texel).into_iter().sum();
        Self { middle, light, reach, side }
    }

    pub fn texel(&self) -> f32 {
        2.0 * self.reach / self.side as f32
    }

    /// Depth is 1 on the light's side, and 0 on the other.
    pub fn clip_from_relative(&self, eye: DVec3) -> Mat4 {
        let [x, y, z] = axes(self.light).map(|axis| axis.extend(axis.dot(eye - self.middle)).as_vec4() / self.reach);
        Mat4::from_cols(x, y, (z / SHADOW_DEPTH + Vec4::W) / 2.0, Vec4::W).transpose()
    }

    /// `part` is from 0 at the top of the map to 1.
    pub fn strip(&self, eye: DVec3, maps: &Maps, layer: usize, part: Range<f32>) -> Strip {
        let (middle, half) = (1.0 - part.start - part.end, part.end - part.start);
        let to_strip =
            Mat4::from_scale(Vec3::new(1.0, half.recip(), 1.0)) * Mat4::from_translation(Vec3::NEG_Y * middle);
        let clip_from_relative = to_strip * self.clip_from_relative(eye);
        let [x, y] = [0, 1].map(|row| clip_from_relative.row(row));
        Strip {
            target: maps.layers[layer].clone(),
            rows: (part.start * self.side as f32) as u32..(part.end * self.side as f32) as u32,
            clip_from_relative,
            frustum: Frustum::new([x, -x, y, -y].map(|side| side + Vec4::W)),
            horizon: eye.distance(self.middle) as f32 + self.reach * SHADOW_DEPTH.hypot(2.0),
            light: self.light,
            texel: self.texel(),
        }
    }
}
