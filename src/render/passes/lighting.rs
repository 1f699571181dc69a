//! Lights the G-buffer, and fills the rest with sky.

use wgpu::CompareFunction;

use super::parts::*;
use super::shadows::{ShadowBindings, ShadowMaps};

pub(super) const SHADER: Shader =
    Shader { name: "lighting", groups: &[SharedBindings::LAYOUT, ShadowBindings::LAYOUT, Inputs::LAYOUT] };

bindings! {
    struct Inputs {
        color_texture: TextureView = Slot::TEXTURE,
        shape_texture: TextureView = Slot::TEXTURE,
        depth_texture: TextureView = Slot::DEPTH,
    }
}

pub(in crate::render) struct LightingPass {
    pipelines: [wgpu::RenderPipeline; 2],
    inputs: CachedGroup,
}

impl LightingPass {
    pub fn new(gpu: &Gpu, prelude: &str) -> Self {
        let program = Program::new(gpu, &SHADER, prelude);
        let pipelines = [("geometry", CompareFunction::Less), ("background", CompareFunction::Equal)]
            .map(|(fragment, compare)| program.whole_screen(fragment, Output::Lit(compare)));
        Self { pipelines, inputs: CachedGroup::default() }
    }

    pub fn draw(&mut self, recorder: &mut Recorder, targets: &Targets, shadows: &ShadowMaps) {
        let [color_texture, shape_texture] = &targets.gbuffer;
        self.inputs.update(recorder.gpu, &Inputs { color_texture, shape_texture, depth_texture: &targets.depth });
        let mut pass = recorder.shading("lighting", &[Attach::Clear(&targets.lit)], Depth::ReadOnly(&targets.depth));
        shadows.group.set(&mut pass, 1);
        self.inputs.set(&mut pass, 2);
        for pipeline in &self.pipelines {
            pass.set_pipeline(pipeline);
            pass.draw(0..3, 0..1);
        }
    }
}
