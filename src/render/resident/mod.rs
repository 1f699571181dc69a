//! What stays on the GPU from frame to frame, and is replaced only when its source changes.

mod atlas;
pub(super) mod chunks;
pub(super) mod library;
pub(super) mod looks;
pub(super) mod nearfield;
mod relief;
mod sky;
mod supply;
pub(super) mod swatches;

use std::sync::{Arc, Weak};

use wgpu::{AddressMode, BufferUsages, MipmapFilterMode};

use self::chunks::Chunks;
use self::looks::{SURFACE_ROWS, SurfaceLook};
use self::nearfield::NearfieldMaps;
use self::relief::ReliefMaps;
use self::sky::Sky;
use self::supply::Supply;
use super::budget::Budget;
use super::device::Gpu;
use super::device::bindings::{CachedGroup, Slot, bindings};
use super::frame::Frame;
use super::needs::Needs;
use super::noises::{BILLOWS_SIZE, noises};
use crate::Terrain;
use crate::catalogue::Art;
use crate::explore::Scene;
use crate::stream::Streamer;

bindings! {
    /// The group that every pass has.
    pub(super) struct SharedBindings {
        frame: Buffer = Slot::uniform("Frame"),
        surfaces: Buffer = Slot::uniform("array<SurfaceLook, SURFACE_ROWS>"),
        clamped: Sampler = Slot::SAMPLER,
        /// Only the first of these is anisotropic.
        repeating: Sampler = Slot::SAMPLER,
        plainly_repeating: Sampler = Slot::SAMPLER,
        sky_texture: TextureView = Slot::TEXTURE,
        relief_texture: TextureView = Slot::TEXTURE,
        land_texture: TextureView = Slot::TEXTURE,
        bedding_texture: TextureView = Slot::TEXTURE,
        shelter_texture: TextureView = Slot::TEXTURE,
        unevenness_texture: TextureView = Slot::TEXTURE,
        near_ground_texture: TextureView = Slot::TEXTURE,
        chunk_texture: TextureView = Slot::LAYERS,
        /// For each slot of the cache, the ground's and then the water's.
        chunk_heights: Buffer = Slot::storage("array<f32>"),
        noise_texture: TextureView = Slot::LAYERS,
        billows_texture: TextureView = Slot::VOLUME,
    }
}

/// What has been replaced since the last frame.
#[derive(Clone, Copy, Default)]
pub(super) struct News {
    pub world: bool,
    pub terrain: bool,
    pub relief: bool,
    pub nearfield: bool,
    /// Chunks, or the art.
    pub detail: bool,
}

pub(super) struct Resident {
    pub group: CachedGroup,
    pub art: Supply,
    pub chunks: Chunks,
    pub nearfield: NearfieldMaps,
    pub relief: ReliefMaps,
    pub sky: Sky,
    surfaces: wgpu::Buffer,
    frame: wgpu::Buffer,
    samplers: [wgpu::Sampler; 3],
    noises: wgpu::TextureView,
    billows: wgpu::TextureView,
    /// What it all came from.
    pub streamer: Option<u64>,
    terrain: Weak<Terrain>,
}

impl Resident {
    pub fn new(gpu: &Gpu, scene: &Scene, needs: &Needs, art: &Art) -> Self {
        let anisotropy = Budget::of(needs.quality).anisotropy;
        let sampler = |label, mode, anisotropy_clamp| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some(label),
                address_mode_u: mode,
                address_mode_v: mode,
                address_mode_w: mode,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: if anisotropy > 1 { MipmapFilterMode::Linear } else { MipmapFilterMode::Nearest },
                anisotropy_clamp,
                ..Default::default()
            })
        };
        let uniform = |label, size| gpu.empty_buffer(label, size, BufferUsages::UNIFORM | BufferUsages::COPY_DST);
        let size = [BILLOWS_SIZE as u32; 3];
        let billows = gpu.volume("billows", size, wgpu::TextureFormat::R8Unorm, wgpu::TextureUsages::COPY_DST);
        gpu.write(&billows, 0, [0; 3], size, &noises().billows);
        Self {
            group: CachedGroup::default(),
            art: Supply::new(gpu, scene, art),
            chunks: Chunks::new(gpu, 1),
            nearfield: NearfieldMaps::new(gpu),
            relief: ReliefMaps::new(gpu, scene),
            sky: Sky::new(gpu),
            surfaces: uniform("surfaces", size_of::<[SurfaceLook; SURFACE_ROWS]>()),
            frame: uniform("frame", size_of::<Frame>()),
            samplers: [
                sampler("clamped", AddressMode::ClampToEdge, 1),
                sampler(
                    "repeating",
                    AddressMode::Repeat,
                    if gpu.can_filter_anisotropically() { anisotropy } else { 1 },
                ),
                sampler("plainly repeating", AddressMode::Repeat, 1),
            ],
            noises: gpu.pictures("noises", &[&noises().smooth, &noises().ripples]),
            billows,
            streamer: None,
            terrain: Weak::new(),
        }
    }

    /// Uploads all that is new in a streamer. With `waits`, art that is being prepared is waited for.
    pub fn catch_up(&mut self, gpu: &Gpu, streamer: &mut Streamer, waits: bool) -> News {
        let (scene, terrain) = (streamer.scene(), Arc::downgrade(&streamer.scene().terrain));
        let mut news = News {
            world: self.streamer.replace(streamer.serial) != Some(streamer.serial),
            terrain: !std::mem::replace(&mut self.terrain, terrain).ptr_eq(&self.terrain),
            relief: !self.relief.is_of(scene),
            detail: false,
            nearfield: self.nearfield.catch_up(gpu, streamer.nearfield()),
        };
        if news.world {
            self.chunks.restart(gpu, streamer.cache.capacity());
            self.sky.restart();
        }
        if news.relief {
            self.relief = ReliefMaps::new(gpu, scene);
        }
        if news.terrain {
            self.art.order(gpu, scene, streamer.waker());
        }
        if self.art.collect(waits) || news.terrain || news.world {
            let table = SurfaceLook::table(scene, &self.art.library);
            gpu.queue.write_buffer(&self.surfaces, 0, bytemuck::cast_slice(&table));
            self.nearfield.fill_rules(gpu, scene);
            self.chunks.set_bridges(gpu, &self.art.bridges());
            news.detail = true;
        }
        streamer.cache.drain_fresh(|slot, chunk| {
            self.chunks.upload(gpu, slot, chunk);
            news.detail = true;
        });
        news
    }

    /// Makes the group ready for a frame.
    pub fn bind(&mut self, gpu: &Gpu, frame: &Frame) {
        gpu.queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(frame));
        let bindings = SharedBindings {
            frame: &self.frame,
            surfaces: &self.surfaces,
            clamped: &self.samplers[0],
            repeating: &self.samplers[1],
            plainly_repeating: &self.samplers[2],
            sky_texture: &self.sky.texture,
            relief_texture: &self.relief.relief,
            land_texture: &self.relief.land,
            bedding_texture: &self.relief.bedding,
            shelter_texture: &self.nearfield.shelter,
            unevenness_texture: &self.nearfield.unevenness,
            near_ground_texture: &self.nearfield.ground,
            chunk_texture: &self.chunks.texture,
            chunk_heights: &self.chunks.heights,
            noise_texture: &self.noises,
            billows_texture: &self.billows,
        };
        self.group.update(gpu, &bindings);
    }
}
