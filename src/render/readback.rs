//! Brings pictures back from the GPU.

use std::ops::Range;
use std::sync::mpsc::{Receiver, channel};

use wgpu::{BufferUsages, TextureUsages};

use super::Gpu;

pub(super) const PICTURE: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// A target that can be read back.
pub(super) fn picture(gpu: &Gpu, [width, height]: [u32; 2]) -> wgpu::TextureView {
    gpu.texture("picture", [width, height, 1, 1], PICTURE, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC)
}

/// Some rows of a picture, on their way.
pub(crate) struct Readback {
    pub size: [u32; 2],
    /// The bytes of each pixel, of which the last quarter is its alpha.
    texel: u32,
    buffer: wgpu::Buffer,
    arrived: Receiver<()>,
}

fn stride(width: u32, texel: u32) -> u32 {
    (width * texel).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

impl Readback {
    pub(super) fn start(gpu: &Gpu, texture: &wgpu::Texture, rows: Range<u32>) -> Self {
        let texel = texture.format().block_copy_size(None).expect("it is a colour target");
        let (size, stride) =
            (wgpu::Extent3d { height: rows.len() as u32, ..texture.size() }, stride(texture.width(), texel));
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let buffer = gpu.empty_buffer("picture", (stride * size.height) as usize, usage);
        let mut encoder =
            gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("read picture") });
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        let origin = wgpu::Origin3d { x: 0, y: rows.start, z: 0 };
        let source = wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() };
        encoder.copy_texture_to_buffer(source, wgpu::TexelCopyBufferInfo { buffer: &buffer, layout }, size);
        let (sender, arrived) = channel();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |_| _ = sender.send(()));
        gpu.queue.submit([encoder.finish()]);
        Self { size: [size.width, size.height], texel, buffer, arrived }
    }

    /// The RGB bytes, once, if they have come. It never waits.
    pub fn collect(&self, gpu: &Gpu) -> Option<Vec<u8>> {
        _ = gpu.device.poll(wgpu::PollType::Poll);
        self.arrived.try_recv().ok()?;
        let (bytes, width) = (self.buffer.get_mapped_range(..).ok()?, self.size[0]);
        let texels = bytes
            .chunks_exact(stride(width, self.texel) as usize)
            .flat_map(|row| row.chunks_exact(self.texel as usize).take(width as usize));
        Some(texels.flat_map(|texel| &texel[..texel.len() / 4 * 3]).copied().collect())
    }
}
