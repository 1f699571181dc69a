//! The workspace's share of the graphics adapter. The panels work without it.

use super::auto_quality::{FrameTime, Governor};
use super::settings::Settings;
use crate::explore::Scene;
use crate::render::{Gpu, Renderer, Shot};
use crate::stream::Streamer;
use crate::terrain::Rect;

/// What a renderer draws with, and into.
#[derive(Clone)]
pub(super) struct Screen {
    pub gpu: Gpu,
    pub format: wgpu::TextureFormat,
}

pub(super) struct Graphics {
    pub screen: Screen,
    /// Both are absent until the first world is built.
    pub streamer: Option<Streamer>,
    pub renderer: Option<Renderer>,
    pub governor: Governor,
}

impl Graphics {
    pub fn new(screen: Screen, settings: &Settings) -> Self {
        let governor = Governor::for_adapter(screen.gpu.adapter.get_info().device_type, settings.auto_level);
        Self { screen, streamer: None, renderer: None, governor }
    }

    /// Moves on to another world, which brings a renderer if the last one would not suit it.
    pub fn replace(&mut self, streamer: Streamer, renderer: Option<Renderer>) {
        let old = (self.streamer.replace(streamer), renderer.and_then(|renderer| self.renderer.replace(renderer)));
        // Freeing a world takes longer than a frame.
        std::thread::spawn(move || drop(old));
    }

    /// Moves on to a scene that differs only within `changed`, or in its relief.
    pub fn amend(&mut self, scene: Scene, changed: Vec<Rect>) {
        if let Some(streamer) = &mut self.streamer {
            streamer.amend(scene, changed);
        }
    }

    /// Says whether there was a world to draw.
    pub fn draw(&mut self, shot: &Shot, target: &wgpu::TextureView) -> bool {
        let both = self.renderer.as_mut().zip(self.streamer.as_mut());
        both.map(|(renderer, streamer)| renderer.draw(streamer, shot, target)).is_some()
    }

    /// Tells Auto about the last frame, which came `interval` seconds after the one before, in a window of `rows`.
    pub fn govern(&mut self, interval: f32, rows: u32) {
        let (Some(renderer), Some(streamer)) = (&mut self.renderer, &self.streamer) else { return };
        if renderer.stats().is_typical && streamer.scene().quality == self.governor.level {
            let work = renderer.measurements().frame_time.map(|milliseconds| milliseconds / 1e3);
            // A software adapter shares the processor with everything else, so only the clock tells.
            let work = if self.screen.gpu.is_software() { Some(interval) } else { work };
            self.governor.observe(FrameTime { interval, work }, rows);
        }
    }

    /// Whether drawing the same shot again would improve it.
    pub fn is_unfinished(&self) -> bool {
        self.renderer
            .as_ref()
            .zip(self.streamer.as_ref())
            .is_some_and(|(renderer, streamer)| !renderer.is_finished(streamer))
    }
}
