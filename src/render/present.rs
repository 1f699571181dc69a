//! Copies the finished picture to a window or an image.

use super::Gpu;
use super::kit::{Output, Program, TEXTURE, view};
use crate::stream::Budget;

pub(super) struct PresentPass {
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
}

impl PresentPass {
    /// The shader encodes sRGB itself, so `format` must not.
    pub fn new(gpu: &Gpu, budget: &Budget, frame: &wgpu::BindGroupLayout, format: wgpu::TextureFormat) -> Self {
        let layout = gpu.layout("present", &[TEXTURE]);
        Self {
            pipeline: Program::new(gpu, "present", budget, &[frame, &layout]).pipeline(
                "whole_screen",
                Some("fragment"),
                Output::Screen(format, None),
            ),
            layout,
        }
    }

    pub fn draw(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, picture: &wgpu::TextureView) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(1, &gpu.group("present", &self.layout, [view(picture)]), &[]);
        pass.draw(0..3, 0..1);
    }
}
