//! The textures that a frame passes through.

use wgpu::TextureUsages;

use super::Gpu;
use super::device::pipeline::{DEPTH, GBUFFER, HDR};

pub(super) struct Targets {
    pub size: [u32; 2],
    pub gbuffer: [wgpu::TextureView; 2],
    pub depth: wgpu::TextureView,
    pub lit: wgpu::TextureView,
    /// Frames take turns at these: each is made from the other.
    pub history: [wgpu::TextureView; 2],
    /// Which of them holds the picture so far.
    pub latest: usize,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let light =
            |label, usage| gpu.texture(label, [size[0], size[1], 1, 1], HDR, TextureUsages::RENDER_ATTACHMENT | usage);
        Self {
            size,
            gbuffer: GBUFFER.map(|format| gpu.target("G-buffer", size, format)),
            depth: gpu.target("depth", size, DEPTH),
            lit: light("lit", TextureUsages::COPY_SRC),
            history: [(); 2].map(|()| light("history", TextureUsages::COPY_DST)),
            latest: 0,
        }
    }

    /// The history that this frame will replace, which is free until then.
    pub fn spare(&self) -> &wgpu::TextureView {
        &self.history[1 - self.latest]
    }
}
