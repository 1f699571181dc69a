//! The cached shadow maps: one of the whole world, and a sharper one around the camera.
//!
//! In a large world the first has only the ground, and the second adds the props. In a small one the first has the
//! props' impostors too, and the second takes its place close to the camera, where it has their meshes.

use glam::{DMat4, DVec3, DVec4, Mat4, Vec3};

use super::parts::*;
use crate::render::device::pipeline::DEPTH;
use crate::render::frame::Frame;
use crate::stream::{Budget, Scene};

pub(super) const SHADER: Shader = Shader { name: "shadows", groups: &[SharedBindings::LAYOUT] };
/// Metres from the near map's middle to its rim.
pub(in crate::render) const NEAR_REACH: f32 = 1300.0;
/// The fraction of that within which half of its texels lie, along each axis.
pub(in crate::render) const NEAR_CORE: f32 = 0.09;
/// Metres that a camera near the ground may stray from the near map's middle.
const NEAR_SLACK: f64 = 35.0;
/// Metres from its middle to which the near map is used in a small world, and above the ground to which it is drawn.
const SMALL_WORLD_REACH: f32 = 90.0;

bindings! {
    pub(super) struct ShadowBindings {
        world_shadow_map: TextureView = Slot::DEPTH,
        near_shadow_map: TextureView = Slot::DEPTH,
        shadow_sampler: Sampler = Slot::COMPARISON,
    }
}

pub(in crate::render) struct ShadowMaps {
    pub group: CachedGroup,
    pub world: wgpu::TextureView,
    pub near: wgpu::TextureView,
    sampler: wgpu::Sampler,
    ground: wgpu::RenderPipeline,
    /// The light that the world map was drawn for; `None` when it is out of date.
    light: Option<Vec3>,
    /// The near map's middle; `None` when it is out of date.
    middle: Option<DVec3>,
    /// Whether chunks have arrived since the near map was drawn.
    near_is_rough: bool,
    /// Times that the world map and the near map have been drawn.
    pub renders: [u32; 2],
}

/// Which maps to draw in this frame.
pub(in crate::render) struct Due {
    pub world: bool,
    pub near: bool,
}

/// An orthographic view along `light` of the box around some points, with depth from 0 on the light's side to 1.
fn framing(light: Vec3, points: impl Iterator<Item = DVec3>) -> (DMat4, DVec3) {
    let toward = light.as_dvec3();
    let right = DVec3::new(toward.z + 1e-9, 0.0, -toward.x).normalize();
    let axes = [right, toward.cross(right), -toward];
    let (low, high) = points
        .map(|p| DVec3::from(axes.map(|axis| axis.dot(p))))
        .fold((DVec3::MAX, DVec3::MIN), |(low, high), p| (low.min(p), high.max(p)));
    let size = high - low;
    let row = |i: usize, span: f64| (axes[i] * span / size[i]).extend(1.0 - high[i] * span / size[i]);
    (DMat4::from_cols(row(0, 2.0), row(1, 2.0), row(2, 1.0), DVec4::W).transpose(), size)
}

impl ShadowMaps {
    pub fn new(gpu: &Gpu, budget: &Budget, prelude: &str) -> Self {
        let (linear, compare) = (wgpu::FilterMode::Linear, Some(wgpu::CompareFunction::LessEqual));
        let sampler = wgpu::SamplerDescriptor {
            label: Some("shadow"),
            mag_filter: linear,
            min_filter: linear,
            compare,
            ..Default::default()
        };
        Self {
            group: CachedGroup::default(),
            world: gpu.target("world shadow map", [budget.shadow_size; 2], DEPTH),
            near: gpu.target("near shadow map", [1; 2], DEPTH),
            sampler: gpu.device.create_sampler(&sampler),
            ground: Program::new(gpu, &SHADER, prelude).pipeline("vertex", None, Output::ShadowMap),
            light: None,
            middle: None,
            near_is_rough: false,
            renders: [0; 2],
        }
    }

    /// Notes that the world has changed.
    pub fn invalidate(&mut self) {
        self.light = None;
    }

    pub fn chunks_arrived(&mut self) {
        self.near_is_rough = true;
    }

    /// Decides what to draw, and tells `frame` where the maps are. `settled` is whether streaming has caught up.
    pub fn prepare(&mut self, gpu: &Gpu, scene: &Scene, settled: bool, frame: &mut Frame) -> Due {
        let (lattice, relief) = (scene.terrain.lattice(), &scene.relief);
        let (light, eye) = (Vec3::from(frame.light_direction), Vec3::from(frame.eye).as_dvec3());
        let from_relative =
            |clip_from_world: DMat4| -> Mat4 { (clip_from_world * DMat4::from_translation(eye)).as_mat4() };
        let mut due = Due { world: self.light.replace(light) != Some(light), near: false };

        let foot = if scene.has_surround() { relief.range[0] } else { scene.wall_foot() };
        let (half, pad) = (lattice.bounds().max, f64::from(scene.tallest_prop + 2.0 * frame.relief_spacing) + 2.0);
        let corners = |low: DVec3, high: DVec3| {
            (0..8).map(move |i| DVec3::select(glam::BVec3::new(i & 1 > 0, i & 2 > 0, i & 4 > 0), high, low))
        };
        let (low, high) =
            (DVec3::new(-half[0], foot.into(), -half[1]), DVec3::new(half[0], relief.range[1].into(), half[1]));
        let (clip_from_world, size) = framing(light, corners(low - pad, high + pad));
        frame.world_shadow = from_relative(clip_from_world);
        frame.world_shadow_texel = (size.x.max(size.y) / f64::from(self.world.texture().width())) as f32;

        let below = eye.with_y(relief.heights.sample(lattice, eye.x, eye.z).into());
        if due.world {
            self.middle = None;
        }
        if relief.large || (scene.budget().features.near_shadows && eye.y - below.y < SMALL_WORLD_REACH.into()) {
            if self.near.texture().width() == 1 {
                self.near = gpu.target("near shadow map", [self.world.texture().width(); 2], DEPTH);
            }
            frame.near_shadow_rim = if relief.large { 1.0 } else { SMALL_WORLD_REACH / NEAR_REACH };
            let strayed =
                self.middle.is_none_or(|middle| middle.distance(below) > NEAR_SLACK.max(0.7 * (eye.y - below.y)));
            due.near = strayed || (self.near_is_rough && settled);
            if due.near {
                (self.middle, self.near_is_rough) = (Some(below), !settled);
            }
            // A cube turned to face the light, long enough to hold what casts into it.
            let (toward, middle) = (light.as_dvec3(), self.middle.unwrap_or(below));
            let right = DVec3::new(toward.z + 1e-9, 0.0, -toward.x).normalize();
            let diagonal = (right + toward.cross(right) + toward * 4.0) * f64::from(NEAR_REACH);
            frame.near_shadow = from_relative(framing(light, [middle - diagonal, middle + diagonal].into_iter()).0);
        }
        self.renders = [self.renders[0] + u32::from(due.world), self.renders[1] + u32::from(due.near)];
        let (world_shadow_map, near_shadow_map) = (&self.world, &self.near);
        self.group.update(gpu, &ShadowBindings { world_shadow_map, near_shadow_map, shadow_sampler: &self.sampler });
        due
    }

    pub fn draw_ground(&self, gpu: &Gpu, pass: &mut Pass, scene: &Scene) {
        let window = scene.relief.heights.window;
        let row: Vec<u32> =
            (0..window.width as u32 - 1).flat_map(|cell| [0, 1, 2, 2, 1, 3].map(|corner| 2 * cell + corner)).collect();
        pass.set_pipeline(&self.ground);
        pass.set_index_buffer(
            gpu.buffer("relief row", &row, wgpu::BufferUsages::INDEX).slice(..),
            wgpu::IndexFormat::Uint32,
        );
        pass.draw_indexed(0..row.len() as u32, 0, 0..window.height as u32 - 1);
    }
}
