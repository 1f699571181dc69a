//! The workspace's share of the graphics adapter. The panels work without it.

use crate::render::{Gpu, Renderer};
use crate::stream::{Quality, Scene, Streamer};
use crate::terrain::Rect;

pub(super) struct Graphics {
    pub gpu: Gpu,
    /// Absent until the first world is built.
    pub renderer: Option<Renderer>,
    format: wgpu::TextureFormat,
}

impl Graphics {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self { gpu: gpu.clone(), renderer: None, format }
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
        match &mut self.renderer {
            Some(renderer) => renderer.replace(streamer),
            None => self.renderer = Some(Renderer::new(&self.gpu, streamer, self.format)),
        }
    }

    /// Moves on to a scene that differs only within `changed`, or in its relief.
    pub fn amend(&mut self, scene: Scene, changed: Vec<Rect>) {
        if let Some(renderer) = &mut self.renderer {
            renderer.amend(scene, changed);
        }
    }

    /// Whether drawing the same shot again would improve it.
    pub fn is_unfinished(&self) -> bool {
        self.renderer.as_ref().is_some_and(|renderer| !renderer.is_finished())
    }
}
