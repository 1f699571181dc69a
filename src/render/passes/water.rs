//! Draws lakes, rivers and the sea over the lit picture, through which their beds show and in which they find
//! their reflections.

use super::parts::*;
use super::patches::{PatchBindings, PatchList};
use super::shadows::{ShadowBindings, ShadowMaps};
use crate::stream::Patch;

pub(super) const SHADER: Shader = Shader {
    name: "water",
    groups: &[SharedBindings::LAYOUT, PatchBindings::LAYOUT, ShadowBindings::LAYOUT, Inputs::LAYOUT],
};

bindings! {
    struct Inputs {
        /// The picture without its water.
        dry_texture: TextureView = Slot::TEXTURE,
        depth_texture: TextureView = Slot::DEPTH,
    }
}

pub(in crate::render) struct WaterPass {
    pipeline: wgpu::RenderPipeline,
    pub patches: PatchList,
    /// For each turn of the histories.
    inputs: [CachedGroup; 2],
}

impl WaterPass {
    pub fn new(gpu: &Gpu, prelude: &str) -> Self {
        let output = Output::Lit(wgpu::CompareFunction::Greater);
        let pipeline = Program::new(gpu, &SHADER, prelude).pipeline("vertex", Some("fragment"), output);
        Self { pipeline, patches: PatchList::new(gpu, "water patches"), inputs: Default::default() }
    }

    pub fn prepare(&mut self, gpu: &Gpu, patches: &[(f32, Patch)]) {
        self.patches.fill(gpu, patches, |_| false);
    }

    pub fn draw(&mut self, recorder: &mut Recorder, targets: &Targets, shadows: &ShadowMaps) {
        if self.patches.triangles() == 0 {
            return;
        }
        let (inputs, lit, dry) = (&mut self.inputs[targets.latest], targets.lit.texture(), targets.scratch());
        recorder.encoder.copy_texture_to_texture(lit.as_image_copy(), dry.texture().as_image_copy(), lit.size());
        inputs.update(recorder.gpu, &Inputs { dry_texture: dry, depth_texture: &targets.depth });
        let mut pass = recorder.shading("water", &[Attach::Keep(&targets.lit)], Depth::ReadOnly(&targets.depth));
        pass.set_pipeline(&self.pipeline);
        shadows.group.set(&mut pass, 2);
        inputs.set(&mut pass, 3);
        self.patches.draw(&mut pass);
    }
}
