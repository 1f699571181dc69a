//! Finished pictures, with no window.

use anyhow::{Context, Result, ensure};

use super::{Gpu, Renderer, Shot};
use crate::stream::{Scene, Streamer};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// The most pixels in a picture, whose targets then take about 2.5 GiB.
const MOST_PIXELS: u64 = 8192 * 8192;

/// A renderer with everything that one view needs already baked.
pub(crate) struct Still {
    pub renderer: Renderer,
    pub streamer: Streamer,
    target: wgpu::TextureView,
}

impl Still {
    pub fn new(gpu: &Gpu, scene: Scene, shot: &Shot, size: [u32; 2]) -> Result<Self> {
        let most = gpu.device.limits().max_texture_dimension_2d;
        ensure!(size.iter().all(|side| (1..=most).contains(side)), "this adapter draws at most {most} pixels a side");
        ensure!(
            u64::from(size[0]) * u64::from(size[1]) <= MOST_PIXELS,
            "a picture has at most {MOST_PIXELS} pixels, such as 8192x8192"
        );
        let mut streamer = Streamer::new(scene, std::sync::Arc::new(|| {}));
        streamer.fill(&shot.camera, size);
        Ok(Self::of(gpu, streamer, size))
    }

    /// With just the chunks that `streamer` has.
    pub fn of(gpu: &Gpu, streamer: Streamer, size: [u32; 2]) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target = gpu.texture("picture", [size[0], size[1], 1, 1], FORMAT, usage);
        Self { renderer: Renderer::new(gpu, streamer.scene(), FORMAT), streamer, target }
    }

    /// Draws one frame, and waits until the GPU is done.
    pub fn draw(&mut self, shot: &Shot) -> Result<()> {
        self.renderer.draw(&mut self.streamer, shot, &self.target);
        self.renderer.gpu.wait()
    }

    /// Draws until the picture is finished, and returns its RGB bytes.
    pub fn finish(&mut self, shot: &Shot) -> Result<Vec<u8>> {
        self.draw(shot)?;
        while !self.renderer.is_finished(&self.streamer) {
            self.draw(shot)?;
        }
        self.read()
    }

    /// The RGB bytes of the last frame.
    pub fn read(&self) -> Result<Vec<u8>> {
        let (gpu, texture) = (&self.renderer.gpu, self.target.texture());
        let (width, stride) =
            (texture.width() as usize, (texture.width() * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT));
        let mut pixels = Vec::with_capacity(width * texture.height() as usize * 3);
        // In bands, since a large picture is more than one buffer may hold.
        for y in (0..texture.height()).step_by(1024) {
            let size = wgpu::Extent3d { height: (texture.height() - y).min(1024), ..texture.size() };
            let buffer = gpu.empty_buffer(
                "picture",
                (stride * size.height) as usize,
                wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            );
            let mut encoder =
                gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("read picture") });
            let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
            let source =
                wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y, z: 0 }, ..texture.as_image_copy() };
            encoder.copy_texture_to_buffer(source, wgpu::TexelCopyBufferInfo { buffer: &buffer, layout }, size);
            encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
            gpu.queue.submit([encoder.finish()]);
            gpu.wait()?;
            let bytes = buffer.get_mapped_range(..).context("cannot read the picture back")?;
            pixels.extend(
                bytes
                    .chunks_exact(stride as usize)
                    .flat_map(|row| row.chunks_exact(4).take(width))
                    .flat_map(|texel| &texel[..3]),
            );
        }
        Ok(pixels)
    }
}

/// Draws a finished picture into a PNG file.
pub(crate) fn save_picture(gpu: &Gpu, scene: Scene, shot: &Shot, size: [u32; 2], path: &std::path::Path) -> Result<()> {
    crate::atomic::write_with(path, |file| {
        let pixels = Still::new(gpu, scene, shot, size)?.finish(shot)?;
        crate::formats::image::write_picture(file, size, &pixels)
    })
}
