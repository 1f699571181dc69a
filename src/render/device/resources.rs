//! Labelled buffers and textures.

use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::Gpu;
use crate::catalogue::Image;

/// A buffer that is refilled every frame, and grows to fit.
pub(in crate::render) struct List {
    label: &'static str,
    pub buffer: wgpu::Buffer,
}

impl List {
    pub fn new(gpu: &Gpu, label: &'static str) -> Self {
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        Self { label, buffer: gpu.empty_buffer(label, 1 << 16, usage) }
    }

    pub fn fill<T: bytemuck::Pod>(&mut self, gpu: &Gpu, items: &[T]) {
        if size_of_val(items) as u64 > self.buffer.size() {
            self.buffer = gpu.empty_buffer(self.label, size_of_val(items).next_power_of_two(), self.buffer.usage());
        }
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::cast_slice(items));
    }
}

impl Gpu {
    pub(in crate::render) fn empty_buffer(&self, label: &str, size: usize, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: size as u64,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(in crate::render) fn buffer<T: bytemuck::Pod>(
        &self,
        label: &str,
        items: &[T],
        usage: BufferUsages,
    ) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some(label),
            contents: bytemuck::cast_slice(items),
            usage,
        })
    }

    /// A storage buffer, which is given an item if it has none, since none may be empty.
    pub(in crate::render) fn table<T: bytemuck::Pod>(&self, label: &str, items: &[T]) -> wgpu::Buffer {
        let blank = [T::zeroed()];
        self.buffer(label, if items.is_empty() { &blank } else { items }, BufferUsages::STORAGE)
    }

    /// `size` is the width, height, layers and mip levels.
    pub(in crate::render) fn texture(
        &self,
        label: &str,
        size: [u32; 4],
        format: TextureFormat,
        usage: TextureUsages,
    ) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: size[2] },
            mip_level_count: size[3],
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }

    pub(in crate::render) fn target(
        &self,
        label: &str,
        [width, height]: [u32; 2],
        format: TextureFormat,
    ) -> wgpu::TextureView {
        self.texture(label, [width, height, 1, 1], format, TextureUsages::RENDER_ATTACHMENT)
    }

    /// Writes a box of texels, given its corner and its width, height and layers.
    pub(in crate::render) fn write<T: bytemuck::Pod>(
        &self,
        view: &wgpu::TextureView,
        mip_level: u32,
        [x, y, z]: [u32; 3],
        size: [u32; 3],
        texels: &[T],
    ) {
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                mip_level,
                origin: wgpu::Origin3d { x, y, z },
                ..view.texture().as_image_copy()
            },
            bytemuck::cast_slice(texels),
            wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(size[0] * size_of::<T>() as u32),
                rows_per_image: Some(size[1]),
            },
            wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: size[2] },
        );
    }

    pub(in crate::render) fn volume(
        &self,
        label: &str,
        [width, height, depth]: [u32; 3],
        format: TextureFormat,
        usage: TextureUsages,
    ) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: depth },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D3,
            format,
            usage: usage | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }

    /// An array texture from each layer's mip levels.
    pub(in crate::render) fn pictures(&self, label: &str, layers: &[&[Image]]) -> wgpu::TextureView {
        // wgpu views a texture of one layer as no array.
        let size = [layers[0][0].width, layers[0][0].height, layers.len().max(2), layers[0].len()].map(|v| v as u32);
        let view = self.texture(label, size, TextureFormat::Rgba8Unorm, TextureUsages::COPY_DST);
        for (layer, mips) in (0..).zip(layers) {
            for (level, image) in (0..).zip(*mips) {
                self.write(&view, level, [0, 0, layer], [image.width as u32, image.height as u32, 1], &image.texels);
            }
        }
        view
    }
}
