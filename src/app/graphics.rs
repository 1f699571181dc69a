//! The workspace's share of the graphics adapter. The panels work without it.

use crate::render::{Gpu, Renderer};
use crate::stream::{Quality, Scene, Streamer};
use crate::terrain::Rect;

pub(super) struct Graphics {
    pub gpu: Gpu,
    /// Both are absent until the first world is built.
    pub streamer: Option<Streamer>,
    pub renderer: Option<Renderer>,
    format: wgpu::TextureFormat,
}

impl Graphics {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self { gpu: gpu.clone(), streamer: None, renderer: None, format }
    }

    /// The quality that suits the adapter.
    pub fn usual_quality(&self) -> Quality {
        match self.gpu.adapter.get_info().device_type {
            wgpu::DeviceType::Cpu => Quality::Low,
            wgpu::DeviceType::DiscreteGpu => Quality::High,
            _ => Quality::Medium,
        }
    }

    /// Moves on to another world.
    pub fn replace(&mut self, streamer: Streamer) {
        self.renderer.get_or_insert_with(|| Renderer::new(&self.gpu, streamer.scene(), self.format));
        self.streamer = Some(streamer);
    }

    /// Moves on to a scene that differs only within `changed`, or in its relief.
    pub fn amend(&mut self, scene: Scene, changed: Vec<Rect>) {
        if let Some(streamer) = &mut self.streamer {
            streamer.amend(scene, changed);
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
