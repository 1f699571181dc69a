//! The chunk cache: a slot of textures and heights for each chunk, and one pool for the props of all of them.

use std::ops::Range;

use range_alloc::RangeAllocator;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::placement::Prop;
use crate::render::device::Gpu;
use crate::stream::{CHUNK_SAMPLES, Chunk, LAYERS};

const PLANE_BYTES: usize = CHUNK_SAMPLES * CHUNK_SAMPLES * size_of::<f32>();
const FIRST_POOL: u32 = 1 << 18;

pub(in crate::render) struct Chunks {
    pub(super) texture: wgpu::TextureView,
    pub(super) heights: wgpu::Buffer,
    /// Slots along each side of the texture.
    pub side: usize,
    pub pool: Pool,
    /// Where the props of each slot are in the pool, and where the bridges are.
    pub props: Vec<Range<u32>>,
    pub bridges: Range<u32>,
}

pub(in crate::render) struct Pool {
    pub buffer: wgpu::Buffer,
    room: RangeAllocator<u32>,
}

impl Pool {
    fn buffer(gpu: &Gpu, props: u32) -> wgpu::Buffer {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC;
        gpu.empty_buffer("props", props as usize * size_of::<Prop>(), usage)
    }

    /// `None` if the adapter allows no larger buffer.
    fn grow(&mut self, gpu: &Gpu) -> Option<()> {
        (2 * self.buffer.size() <= gpu.device.limits().max_storage_buffer_binding_size).then(|| {
            self.room.grow_to(2 * self.room.initial_range().end);
            let old = std::mem::replace(&mut self.buffer, Self::buffer(gpu, self.room.initial_range().end));
            let mut encoder =
                gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("props") });
            encoder.copy_buffer_to_buffer(&old, 0, &self.buffer, 0, old.size());
            gpu.queue.submit([encoder.finish()]);
        })
    }

    /// Puts some props in the place of others. They are left out if there is no room.
    fn replace(&mut self, gpu: &Gpu, place: &mut Range<u32>, props: &[Prop]) {
        if place.end > place.start {
            self.room.free_range(std::mem::take(place));
        }
        while !props.is_empty() {
            if let Ok(found) = self.room.allocate_range(props.len() as u32) {
                gpu.queue.write_buffer(
                    &self.buffer,
                    u64::from(found.start) * size_of::<Prop>() as u64,
                    bytemuck::cast_slice(props),
                );
                return *place = found;
            }
            let Some(()) = self.grow(gpu) else { return };
        }
    }
}

impl Chunks {
    pub(super) fn new(gpu: &Gpu, side: usize) -> Self {
        let (texels, bytes) = ((side * CHUNK_SAMPLES) as u32, 2 * side * side * PLANE_BYTES);
        Self {
            texture: gpu.texture(
                "chunks",
                [texels, texels, LAYERS as u32, 1],
                TextureFormat::Rgba8Unorm,
                TextureUsages::COPY_DST,
            ),
            heights: gpu.empty_buffer("chunk heights", bytes, BufferUsages::STORAGE | BufferUsages::COPY_DST),
            side,
            pool: Pool { buffer: Pool::buffer(gpu, FIRST_POOL), room: RangeAllocator::new(0..FIRST_POOL) },
            props: vec![0..0; side * side],
            bridges: 0..0,
        }
    }

    /// Empties it, for a cache of `slots`.
    pub(super) fn restart(&mut self, gpu: &Gpu, slots: usize) {
        let side = (slots - 1).isqrt() + 1;
        if side != self.side {
            *self = Self::new(gpu, side);
        }
        self.pool.room.reset();
        self.props.fill(0..0);
        self.bridges = 0..0;
    }

    pub(super) fn upload(&mut self, gpu: &Gpu, slot: usize, chunk: &Chunk) {
        let [x, y, side] = [slot % self.side, slot / self.side, 1].map(|at| (at * CHUNK_SAMPLES) as u32);
        gpu.write(&self.texture, 0, [x, y, 0], [side, side, LAYERS as u32], &chunk.texels.0);
        for (plane, heights) in (2 * slot..).zip([&chunk.ground, chunk.water.as_ref().unwrap_or(&chunk.ground)]) {
            gpu.queue.write_buffer(&self.heights, (plane * PLANE_BYTES) as u64, bytemuck::cast_slice(&heights.values));
        }
        self.pool.replace(gpu, &mut self.props[slot], &chunk.props);
    }

    pub(super) fn set_bridges(&mut self, gpu: &Gpu, bridges: &[Prop]) {
        self.pool.replace(gpu, &mut self.bridges, bridges);
    }
}
