//! The bind group that every pass has: the frame's numbers, the catalogue's looks, and the chunk cache.

use glam::{DVec2, Vec2};
use half::f16;
use wgpu::{AddressMode, BufferUsages, MipmapFilterMode, TextureFormat, TextureUsages};

use super::Gpu;
use super::atmosphere::{Daylight, SKY_SIZE};
use super::device::bindings::{CachedGroup, Slot, bindings};
use super::device::pipeline::HDR;
use super::frame::Frame;
use super::looks::Looks;
use super::noises::{BILLOWS_SIZE, noises};
use crate::catalogue::linear_level;
use crate::stream::{Budget, CHUNK_SAMPLES, Chunk, LAYERS, Relief, SHELTER_SIZE, Scene, Shelter};

const PLANE_BYTES: usize = CHUNK_SAMPLES * CHUNK_SAMPLES * size_of::<f32>();

bindings! {
    pub(super) struct SharedBindings {
        frame: Buffer = Slot::uniform("Frame"),
        land: Buffer = Slot::uniform("LandLook"),
        /// By material id.
        surfaces: Buffer = Slot::uniform("array<SurfaceLook, FRESH_SNOW + 1u>"),
        models: Buffer = Slot::uniform("array<ModelLook, MOST_MODELS>"),
        clamped: Sampler = Slot::SAMPLER,
        repeating: Sampler = Slot::SAMPLER,
        sky_texture: TextureView = Slot::TEXTURE,
        relief_texture: TextureView = Slot::TEXTURE,
        /// The colour of the land from far above; and the height of a bed of rock.
        land_texture: TextureView = Slot::TEXTURE,
        shelter_texture: TextureView = Slot::TEXTURE,
        chunk_texture: TextureView = Slot::LAYERS,
        /// For each slot of the cache, the ground's and then the water's.
        chunk_heights: Buffer = Slot::storage("array<f32>"),
        pattern_texture: TextureView = Slot::LAYERS,
        card_texture: TextureView = Slot::LAYERS,
        impostor_texture: TextureView = Slot::LAYERS,
        /// The user's own images.
        skin_texture: TextureView = Slot::LAYERS,
        billows_texture: TextureView = Slot::VOLUME,
    }
}

pub(super) struct Shared {
    pub group: CachedGroup,
    frame: wgpu::Buffer,
    clamped: wgpu::Sampler,
    repeating: wgpu::Sampler,
    billows: wgpu::TextureView,
    sky: wgpu::TextureView,
    relief: wgpu::TextureView,
    land: wgpu::TextureView,
    shelter: wgpu::TextureView,
    atlas: wgpu::TextureView,
    heights: wgpu::Buffer,
    pub atlas_side: usize,
}

impl Shared {
    pub fn new(gpu: &Gpu, budget: &Budget) -> Self {
        let sampler = |label, mode, anisotropy_clamp| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some(label),
                address_mode_u: mode,
                address_mode_v: mode,
                address_mode_w: mode,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: if budget.anisotropy > 1 { MipmapFilterMode::Linear } else { MipmapFilterMode::Nearest },
                anisotropy_clamp,
                ..Default::default()
            })
        };
        // Lavapipe can take minutes over one anisotropic sample at a grazing angle.
        let anisotropy = if gpu.is_software() { 1 } else { budget.anisotropy };
        let (atlas, heights) = atlas(gpu, 1);
        let shelter = [SHELTER_SIZE as u32, SHELTER_SIZE as u32, 1, 1];
        Self {
            group: CachedGroup::default(),
            frame: gpu.empty_buffer("frame", size_of::<Frame>(), BufferUsages::UNIFORM | BufferUsages::COPY_DST),
            clamped: sampler("clamped", AddressMode::ClampToEdge, 1),
            repeating: sampler("repeating", AddressMode::Repeat, anisotropy),
            billows: gpu.volume("billows", BILLOWS_SIZE as u32, &noises().billows),
            sky: gpu.texture("sky", [SKY_SIZE as u32, SKY_SIZE as u32, 1, 1], HDR, TextureUsages::COPY_DST),
            relief: gpu.texture("relief", [1; 4], TextureFormat::Rgba16Float, TextureUsages::COPY_DST),
            land: gpu.texture("land", [1; 4], HDR, TextureUsages::COPY_DST),
            shelter: gpu.texture("shelter", shelter, TextureFormat::Rgba8Unorm, TextureUsages::COPY_DST),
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
        gpu.write(&self.atlas, 0, [x, y, 0], [side, side, LAYERS as u32], &chunk.texels.0);
        for (plane, heights) in (2 * slot..).zip([&chunk.ground, chunk.water.as_ref().unwrap_or(&chunk.ground)]) {
            gpu.queue.write_buffer(&self.heights, (plane * PLANE_BYTES) as u64, bytemuck::cast_slice(&heights.values));
        }
    }

    /// The world's relief takes the first rows of the texture, and leaves the rest for the country's.
    pub fn upload_relief(&mut self, gpu: &Gpu, scene: &Scene) {
        let relief = &scene.relief;
        let ([width, height], own) = (relief.texture_size(), relief.heights.window);
        self.relief = gpu.texture("relief", [width, height, 1, 1], TextureFormat::Rgba16Float, TextureUsages::COPY_DST);
        gpu.write(&self.relief, 0, [0; 3], [own.width as u32, own.height as u32, 1], &relief.texels);
        self.upload_land(gpu, scene);
    }

    /// Light comes back from a wide patch of ground, so the map is blurred by shrinking it.
    fn upload_land(&mut self, gpu: &Gpu, scene: &Scene) {
        const SHRINK: u32 = 4;
        let (map, world) = (&scene.relief.map, DVec2::from(scene.terrain.bounds().size()).as_vec2());
        let [width, height] = [map.window.width, map.window.height].map(|v| v as u32);
        let color = |x, y| {
            let [r, g, b] = map.unlit[(y * width + x) as usize];
            image::Rgba([r, g, b, 255])
        };
        let size = [width.div_ceil(SHRINK), height.div_ceil(SHRINK), 1];
        let small = image::imageops::thumbnail(&image::RgbaImage::from_fn(width, height, color), size[0], size[1]);
        let texel = |(x, y, color): (u32, u32, &image::Rgba<u8>)| {
            let uv = (Vec2::new(x as f32, y as f32) + 0.5) / Vec2::new(size[0] as f32, size[1] as f32);
            let [r, g, b, _] = color.0.map(linear_level);
            [r, g, b, scene.bed_height((uv - 0.5) * world)].map(|value| f16::from_f32(value.clamp(-6e4, 6e4)).to_bits())
        };
        self.land = gpu.texture("land", [size[0], size[1], 1, 1], HDR, TextureUsages::COPY_DST);
        gpu.write(&self.land, 0, [0; 3], size, &small.enumerate_pixels().map(texel).collect::<Vec<_>>());
    }

    /// `texels` are those of the country of `relief`.
    pub fn upload_country(&self, gpu: &Gpu, relief: &Relief, texels: &[[u16; 4]]) {
        if let Some(window) = relief.country.as_ref().map(|country| country.heights.window) {
            let top = relief.heights.window.height as u32;
            gpu.write(&self.relief, 0, [0, top, 0], [window.width as u32, window.height as u32, 1], texels);
        }
    }

    pub fn upload_shelter(&self, gpu: &Gpu, shelter: &Shelter) {
        gpu.write(&self.shelter, 0, [0; 3], [SHELTER_SIZE as u32, SHELTER_SIZE as u32, 1], &shelter.texels());
    }

    pub fn upload_sky(&self, gpu: &Gpu, light: &Daylight) {
        gpu.write(&self.sky, 0, [0; 3], [SKY_SIZE as u32, SKY_SIZE as u32, 1], &light.texels);
    }

    pub fn update(&mut self, gpu: &Gpu, frame: &Frame, looks: &Looks) {
        gpu.queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(frame));
        let bindings = SharedBindings {
            frame: &self.frame,
            land: &looks.land,
            surfaces: &looks.surfaces,
            models: &looks.models,
            clamped: &self.clamped,
            repeating: &self.repeating,
            sky_texture: &self.sky,
            relief_texture: &self.relief,
            land_texture: &self.land,
            shelter_texture: &self.shelter,
            chunk_texture: &self.atlas,
            chunk_heights: &self.heights,
            pattern_texture: &looks.patterns,
            card_texture: &looks.cards,
            impostor_texture: &looks.impostors,
            skin_texture: &looks.skins,
            billows_texture: &self.billows,
        };
        self.group.update(gpu, &bindings);
    }
}

fn atlas(gpu: &Gpu, side: usize) -> (wgpu::TextureView, wgpu::Buffer) {
    let (texels, bytes) = ((side * CHUNK_SAMPLES) as u32, 2 * side * side * PLANE_BYTES);
    (
        gpu.texture("chunks", [texels, texels, LAYERS as u32, 1], TextureFormat::Rgba8Unorm, TextureUsages::COPY_DST),
        gpu.empty_buffer("chunk heights", bytes, BufferUsages::STORAGE | BufferUsages::COPY_DST),
    )
}
