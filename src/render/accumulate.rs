//! Blends each frame into the picture so far.

use super::Gpu;
use super::kit::{COLOR, DEPTH_TEXTURE, Output, Program, TEXTURE, view};
use super::targets::Targets;
use crate::stream::Budget;

pub(super) struct AccumulatePass {
    layout: wgpu::BindGroupLayout,
    pipelines: [wgpu::RenderPipeline; 2],
}

impl AccumulatePass {
    pub fn new(gpu: &Gpu, budget: &Budget, frame: &wgpu::BindGroupLayout) -> Self {
        let layout = gpu.layout("accumulate", &[TEXTURE, DEPTH_TEXTURE, TEXTURE]);
        let program = Program::new(gpu, "accumulate", budget, &[frame, &layout]);
        Self {
            pipelines: ["still", "moving"]
                .map(|fragment| program.pipeline("whole_screen", Some(fragment), Output::Screen(COLOR, None))),
            layout,
        }
    }

    pub fn draw(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, targets: &Targets, moving: bool) {
        pass.set_pipeline(&self.pipelines[usize::from(moving)]);
        pass.set_bind_group(
            1,
            &gpu.group("accumulate", &self.layout, [&targets.lit, &targets.depth, &targets.history[0]].map(view)),
            &[],
        );
        pass.draw(0..3, 0..1);
    }
}
