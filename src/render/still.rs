//! Finished pictures, with no window.

use anyhow::{Context, Result, ensure};

use super::readback::{PICTURE, Readback, picture};
use super::{Gpu, Measurements, Renderer, Shot, art_for};
use crate::explore::Scene;
use crate::foundation::Monitor;
use crate::stream::Streamer;

/// The most pixels in a picture, whose targets then take about 2.5 GiB.
const MOST_PIXELS: u64 = 8192 * 8192;

/// A renderer with everything that one view needs already baked.
pub(crate) struct Still {
    pub renderer: Renderer,
    pub streamer: Streamer,
    target: wgpu::TextureView,
}

pub(super) fn check_size(gpu: &Gpu, size: [u32; 2]) -> Result<()> {
    let most = gpu.device.limits().max_texture_dimension_2d;
    ensure!(size.iter().all(|side| (1..=most).contains(side)), "this adapter draws at most {most} pixels a side");
    ensure!(
        u64::from(size[0]) * u64::from(size[1]) <= MOST_PIXELS,
        "a picture has at most {MOST_PIXELS} pixels, such as 8192x8192"
    );
    Ok(())
}

impl Still {
    /// `monitor` is told how the baking of the art goes.
    pub fn new(gpu: &Gpu, scene: Scene, shot: &Shot, size: [u32; 2], monitor: &Monitor) -> Result<Self> {
        check_size(gpu, size)?;
        let mut streamer = Streamer::new(scene, std::sync::Arc::new(|| {}));
        streamer.fill(&shot.camera, size);
        Self::of(gpu, streamer, size, monitor)
    }

    /// With just the chunks that `streamer` has.
    pub fn of(gpu: &Gpu, streamer: Streamer, size: [u32; 2], monitor: &Monitor) -> Result<Self> {
        let art = art_for(streamer.scene()).bake(monitor)?;
        let renderer = Renderer { waits: true, ..Renderer::new(gpu, streamer.scene(), &art, PICTURE) };
        Ok(Self { renderer, streamer, target: picture(gpu, size) })
    }

    /// Draws one frame, and waits until the GPU is done.
    pub fn draw(&mut self, shot: &Shot) -> Result<()> {
        self.submit(shot);
        self.wait()
    }

    pub fn submit(&mut self, shot: &Shot) {
        self.renderer.draw(&mut self.streamer, shot, &self.target);
    }

    pub fn wait(&self) -> Result<()> {
        self.renderer.gpu.wait()
    }

    /// Those of the last frame, which must be done.
    pub fn measurements(&mut self) -> Result<&Measurements> {
        self.renderer.measurements();
        self.wait()?;
        Ok(self.renderer.measurements())
    }

    /// Draws until the picture is finished, and returns its RGB bytes.
    pub fn finish(&mut self, shot: &Shot) -> Result<Vec<u8>> {
        self.draw(shot)?;
        while !self.renderer.is_finished(&self.streamer) {
            self.draw(shot)?;
        }
        self.read()
    }

    /// The same for a shot that has nothing to do with the last.
    pub fn cut_to(&mut self, shot: &Shot) -> Result<Vec<u8>> {
        self.streamer.fill(&shot.camera, [self.target.texture().width(), self.target.texture().height()]);
        self.renderer.history.forget();
        self.finish(shot)
    }

    /// Exposes and shows a picture of any size, from light as [`Self::read_light`] gives it.
    pub(super) fn develop(
        mut self,
        shot: &Shot,
        size: [u32; 2],
        light: impl Iterator<Item = [f32; 3]>,
    ) -> Result<Vec<u8>> {
        let scale = self.renderer.resident.sky.scale() / std::f32::consts::PI;
        let texel =
            |[r, g, b]: [f32; 3]| [r * scale, g * scale, b * scale, 1.0].map(|it| half::f16::from_f32(it).to_bits());
        self.target = picture(&self.renderer.gpu, size);
        self.renderer.develop(self.streamer.scene(), shot, &light.map(texel).collect::<Vec<_>>(), &self.target);
        self.read()
    }

    /// The RGB bytes of the last frame.
    pub fn read(&self) -> Result<Vec<u8>> {
        self.bytes_of(self.target.texture())
    }

    /// Its linear light, before exposure and glare. White, facing the sun above the air, would be 1.
    pub fn read_light(&self) -> Result<Vec<[f32; 3]>> {
        let Renderer { targets, resident, .. } = &self.renderer;
        let bytes = self.bytes_of(targets.history[targets.latest].texture())?;
        let light =
            |half: &[u8; 2]| half::f16::from_le_bytes(*half).to_f32() * std::f32::consts::PI / resident.sky.scale();
        Ok(bytes.as_chunks::<2>().0.as_chunks::<3>().0.iter().map(|pixel| pixel.each_ref().map(light)).collect())
    }

    fn bytes_of(&self, texture: &wgpu::Texture) -> Result<Vec<u8>> {
        let gpu = &self.renderer.gpu;
        let mut pixels = Vec::with_capacity(texture.width() as usize * texture.height() as usize * 3);
        // In bands, since a large picture is more than one buffer may hold.
        for y in (0..texture.height()).step_by(1024) {
            let band = Readback::start(gpu, texture, y..texture.height().min(y + 1024));
            gpu.wait()?;
            pixels.extend(band.collect(gpu).context("cannot read the picture back")?);
        }
        Ok(pixels)
    }
}
