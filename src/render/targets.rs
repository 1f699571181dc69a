//! The textures that a frame passes through.

use super::Gpu;
use super::kit::{COLOR, DEPTH, GBUFFER};

pub(super) struct Targets {
    pub size: [u32; 2],
    pub gbuffer: [wgpu::TextureView; 2],
    pub depth: wgpu::TextureView,
    pub lit: wgpu::TextureView,
    /// The accumulated picture so far, and the one being made from it.
    pub history: [wgpu::TextureView; 2],
}

impl Targets {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        Self {
            size,
            gbuffer: GBUFFER.map(|format| gpu.target("G-buffer", size, format)),
            depth: gpu.target("depth", size, DEPTH),
            lit: gpu.target("lit", size, COLOR),
            history: [(); 2].map(|()| gpu.target("history", size, COLOR)),
        }
    }
}
