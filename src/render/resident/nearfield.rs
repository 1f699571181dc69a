//! The maps of the ground round the eye, and the rules that cover is made from.

use std::sync::{Arc, Weak};

use glam::{DVec2, Vec2};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::explore::Scene;
use crate::placement::{MOST_COVER, NEARFIELD_SIDE, Nearfield, Prop, Rule, SHELTER_SIZE, THICKET_SIZE};
use crate::render::device::Gpu;
use crate::render::device::gpu_struct::gpu_struct;
use crate::render::device::pipeline::HDR;
use crate::render::frame::Frame;
use crate::terrain::Lattice;
use crate::world::{Family, Stance};

const THICKET: [u32; 3] = [THICKET_SIZE[0] as u32, THICKET_SIZE[0] as u32, THICKET_SIZE[1] as u32];

gpu_struct! {
    /// See [`crate::world::PlacementRule`].
    struct CoverRule {
        size: [f32; 2],
        /// For each square metre.
        density: f32,
        tallness: f32,
        /// That of its first variant.
        shape: u32,
        surface: u32,
        /// 0 for its own colour, 1 for the soil's and 2 for the rock's.
        made_of: u32,
        is_lying: u32,
    }
}

pub(in crate::render) struct NearfieldMaps {
    pub(super) shelter: wgpu::TextureView,
    pub(super) unevenness: wgpu::TextureView,
    /// See `placement/thicket.rs`.
    pub ground: wgpu::TextureView,
    pub thicket: wgpu::TextureView,
    /// A layer for each rule.
    pub densities: wgpu::TextureView,
    pub rules: wgpu::Buffer,
    pub source: Weak<Nearfield>,
}

fn densities(gpu: &Gpu, [width, height, rules]: [u32; 3]) -> wgpu::TextureView {
    gpu.texture("cover", [width, height, rules.max(2), 1], TextureFormat::R8Unorm, TextureUsages::COPY_DST)
}

impl NearfieldMaps {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let square = |label, side: usize, format| {
            gpu.texture(label, [side as u32, side as u32, 1, 1], format, TextureUsages::COPY_DST)
        };
        Self {
            shelter: square("shelter", SHELTER_SIZE, TextureFormat::Rg8Unorm),
            ground: square("near ground", THICKET_SIZE[0], HDR),
            thicket: gpu.volume("thicket", THICKET, HDR, TextureUsages::COPY_DST),
            unevenness: square("unevenness", NEARFIELD_SIDE, TextureFormat::R16Float),
            densities: densities(gpu, [1; 3]),
            rules: gpu.empty_buffer(
                "cover rules",
                size_of::<[CoverRule; MOST_COVER]>(),
                BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            ),
            source: Weak::new(),
        }
    }

    /// Says whether it is another.
    pub(super) fn catch_up(&mut self, gpu: &Gpu, field: Option<&Arc<Nearfield>>) -> bool {
        let old = std::mem::replace(&mut self.source, field.map_or_else(Weak::new, Arc::downgrade));
        let Some(field) = field.filter(|_| !old.ptr_eq(&self.source)) else { return false };
        gpu.write(&self.shelter, 0, [0; 3], [SHELTER_SIZE as u32, SHELTER_SIZE as u32, 1], &field.shelter);
        gpu.write(&self.ground, 0, [0; 3], [THICKET[0], THICKET[1], 1], &field.thicket.ground);
        gpu.write(&self.thicket, 0, [0; 3], THICKET, &field.thicket.cells);
        let rises = half::slice::HalfFloatSliceExt::reinterpret_cast(&field.unevenness.rises[..]);
        gpu.write(&self.unevenness, 0, [0; 3], [NEARFIELD_SIDE as u32, NEARFIELD_SIDE as u32, 1], rises);
        let size = [field.window.width, field.window.height, field.rules()].map(|count| count as u32);
        self.densities = densities(gpu, size);
        gpu.write(&self.densities, 0, [0; 3], size, &field.densities);
        true
    }

    pub(super) fn fill_rules(&self, gpu: &Gpu, scene: &Scene) {
        let row = |rule: &Rule| {
            let model = &scene.catalogue.models[rule.model];
            CoverRule {
                size: rule.size,
                density: rule.layer.density as f32,
                tallness: model.tallness,
                shape: Prop::shape_of(rule.model, 0) as u32,
                surface: model.surface.as_ref().map_or(0, |name| scene.catalogue.surface_number(name) as u32),
                made_of: rule.given.made_of.map_or(0, |family| if family == Family::Soil { 1 } else { 2 }),
                is_lying: (rule.given.stance == Stance::Lying).into(),
            }
        };
        let rows: Vec<_> = scene.placement.cover.iter().map(row).collect();
        gpu.queue.write_buffer(&self.rules, 0, bytemuck::cast_slice(&rows));
    }

    /// Tells a frame where the maps are.
    pub fn locate(&self, lattice: &Lattice, frame: &mut Frame) {
        let Some(field) = self.source.upgrade() else { return frame.nearfield_corner = Vec2::splat(1e9) };
        let relative =
            |at: [f64; 2]| (DVec2::from(at) - DVec2::new(frame.eye[0].into(), frame.eye[2].into())).as_vec2();
        let (corner, first) = (relative(field.bounds.min), relative(lattice.rect(field.window).min));
        let (samples, spacing) = (
            Vec2::new(field.window.width as f32, field.window.height as f32),
            lattice.spacing(field.window.level) as f32,
        );
        (frame.nearfield_corner, frame.nearfield_level) = (corner, field.thicket.level);
        (frame.density_scale, frame.density_offset) = ((samples * spacing).recip(), (0.5 - first / spacing) / samples);
    }
}
