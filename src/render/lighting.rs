//! Lights the G-buffer, and fills the rest with sky.

use wgpu::CompareFunction;

use super::Gpu;
use super::kit::{COLOR, DEPTH_TEXTURE, Output, Program, TEXTURE, view};
use super::shadows::ShadowMaps;
use super::targets::Targets;
use crate::stream::Budget;

pub(super) struct LightingPass {
    layout: wgpu::BindGroupLayout,
    pipelines: [wgpu::RenderPipeline; 2],
}

impl LightingPass {
    pub fn new(gpu: &Gpu, budget: &Budget, frame: &wgpu::BindGroupLayout, shadows: &ShadowMaps) -> Self {
        let layout = gpu.layout("G-buffer", &[TEXTURE, TEXTURE, DEPTH_TEXTURE, TEXTURE]);
        let program = Program::new(gpu, "lighting", budget, &[frame, &layout, &shadows.layout]);
        let pipeline = |(fragment, compare)| {
            program.pipeline("whole_screen", Some(fragment), Output::Screen(COLOR, Some(compare)))
        };
        Self { pipelines: [("surfaces", CompareFunction::Less), ("sky", CompareFunction::Equal)].map(pipeline), layout }
    }

    pub fn draw(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, targets: &Targets, shadows: &ShadowMaps) {
        let inputs = [&targets.gbuffer[0], &targets.gbuffer[1], &targets.depth, &targets.history[0]].map(view);
        pass.set_bind_group(1, &gpu.group("G-buffer", &self.layout, inputs), &[]);
        pass.set_bind_group(2, &shadows.bind(gpu), &[]);
        for pipeline in &self.pipelines {
            pass.set_pipeline(pipeline);
            pass.draw(0..3, 0..1);
        }
    }
}
