//! The bind group that every pass has: the frame's numbers, the generated textures, and the chunk cache.

use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

use super::Gpu;
use super::art::{BILLOWS_SIZE, art};
use super::atmosphere::{Daylight, SKY_SIZE};
use super::frame::Frame;
use super::kit::{HALF_FLOATS, SAMPLER, STORAGE, TEXTURE, TEXTURE_ARRAY, UNIFORM, VOLUME, view};
use crate::stream::{Budget, CHUNK_SAMPLES, Chunk, LAYERS, Relief};

const SLOT_BYTES: usize = CHUNK_SAMPLES * CHUNK_SAMPLES * size_of::<f32>();

pub(super) struct Shared {
    pub layout: wgpu::BindGroupLayout,
    uniform: wgpu::Buffer,
    samplers: [wgpu::Sampler; 2],
    art: [wgpu::TextureView; 3],
    billows: wgpu::TextureView,
    sky: wgpu::TextureView,
    relief: wgpu::TextureView,
    atlas: wgpu::TextureView,
    heights: wgpu::Buffer,
    pub atlas_side: usize,
}

impl Shared {
    pub fn new(gpu: &Gpu, budget: &Budget) -> Self {
        let sampler = |label, mode, mipmap_filter, anisotropy_clamp| {
            let ([address_mode_u, address_mode_v, address_mode_w], linear) = ([mode; 3], wgpu::FilterMode::Linear);
            let base = wgpu::SamplerDescriptor {
                label: Some(label),
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            };
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                address_mode_v,
                address_mode_w,
                mipmap_filter,
                anisotropy_clamp,
                ..base
            })
        };
        let between_mips =
            if budget.anisotropy > 1 { wgpu::MipmapFilterMode::Linear } else { wgpu::MipmapFilterMode::Nearest };
        // Lavapipe can take minutes over one anisotropic sample at a grazing angle.
        let anisotropy = if gpu.is_software() { 1 } else { budget.anisotropy };
        let types = [
            UNIFORM,
            SAMPLER,
            SAMPLER,
            TEXTURE,
            TEXTURE_ARRAY,
            TEXTURE,
            TEXTURE_ARRAY,
            STORAGE,
            TEXTURE_ARRAY,
            TEXTURE_ARRAY,
            VOLUME,
        ];
        let (atlas, heights) = atlas(gpu, 1);
        Self {
            layout: gpu.layout("frame", &types),
            uniform: gpu.empty_buffer("frame", size_of::<Frame>(), BufferUsages::UNIFORM | BufferUsages::COPY_DST),
            samplers: [
                sampler("clamped", wgpu::AddressMode::ClampToEdge, between_mips, 1),
                sampler("repeating", wgpu::AddressMode::Repeat, between_mips, anisotropy),
            ],
            art: [("details", &art().details), ("foliage", &art().cards), ("impostors", &art().impostors)]
                .map(|(label, layers)| gpu.pictures(label, layers)),
            billows: gpu.volume("billows", BILLOWS_SIZE as u32, &art().billows),
            sky: gpu.texture("sky", [SKY_SIZE as u32, SKY_SIZE as u32, 1, 1], HALF_FLOATS, TextureUsages::COPY_DST),
            relief: gpu.texture("relief", [1; 4], HALF_FLOATS, TextureUsages::COPY_DST),
            atlas,
            heights,
            atlas_side: 1,
        }
    }

    /// Makes the atlas the right size for a cache of `slots`.
    pub fn fit(&mut self, gpu: &Gpu, slots: usize) {
        let side = (slots - 1).isqrt() + 1;
        if side != self.atlas_side {
            ((self.atlas, self.heights), self.atlas_side) = (atlas(gpu, side), side);
        }
    }

    pub fn upload_chunk(&self, gpu: &Gpu, slot: usize, chunk: &Chunk) {
        let [x, y, side] = [slot % self.atlas_side, slot / self.atlas_side, 1].map(|at| (at * CHUNK_SAMPLES) as u32);
        gpu.write(&self.atlas, 0, [x, y, 0], [side, side, LAYERS as u32], &chunk.texels);
        gpu.queue.write_buffer(&self.heights, (slot * SLOT_BYTES) as u64, bytemuck::cast_slice(&chunk.surface.values));
    }

    pub fn upload_relief(&mut self, gpu: &Gpu, relief: &Relief) {
        let [width, height] = [relief.heights.window.width, relief.heights.window.height].map(|v| v as u32);
        self.relief = gpu.texture("relief", [width, height, 1, 1], HALF_FLOATS, TextureUsages::COPY_DST);
        gpu.write(&self.relief, 0, [0; 3], [width, height, 1], &relief.texels);
    }

    pub fn upload_sky(&self, gpu: &Gpu, light: &Daylight) {
        gpu.write(&self.sky, 0, [0; 3], [SKY_SIZE as u32, SKY_SIZE as u32, 1], &light.texels);
    }

    pub fn bind(&self, gpu: &Gpu, frame: &Frame) -> wgpu::BindGroup {
        gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(frame));
        let ([clamped, repeating], [details, foliage, impostors]) =
            (self.samplers.each_ref().map(BindingResource::Sampler), self.art.each_ref().map(view));
        let (uniform, heights) = (self.uniform.as_entire_binding(), self.heights.as_entire_binding());
        gpu.group(
            "frame",
            &self.layout,
            [
                uniform,
                clamped,
                repeating,
                view(&self.relief),
                details,
                view(&self.sky),
                view(&self.atlas),
                heights,
                foliage,
                impostors,
                view(&self.billows),
            ],
        )
    }
}

fn atlas(gpu: &Gpu, side: usize) -> (wgpu::TextureView, wgpu::Buffer) {
    let texels = (side * CHUNK_SAMPLES) as u32;
    (
        gpu.texture("chunks", [texels, texels, LAYERS as u32, 1], TextureFormat::Rgba8Unorm, TextureUsages::COPY_DST),
        gpu.empty_buffer("chunk heights", side * side * SLOT_BYTES, BufferUsages::STORAGE | BufferUsages::COPY_DST),
    )
}
