//! Draws the selected patches of ground, and of the beds under water.

use super::parts::*;
use super::patches::{PatchBindings, PatchList};
use crate::stream::Selection;

pub(super) const SHADER: Shader = Shader { name: "terrain", groups: &[SharedBindings::LAYOUT, PatchBindings::LAYOUT] };

pub(in crate::render) struct TerrainPass {
    pipeline: wgpu::RenderPipeline,
    shadow_pipeline: wgpu::RenderPipeline,
    pub patches: PatchList,
    casters: PatchList,
}

impl TerrainPass {
    pub fn new(gpu: &Gpu, prelude: &str) -> Self {
        let program = Program::new(gpu, &SHADER, prelude);
        Self {
            pipeline: program.pipeline("vertex", Some("fragment"), Output::GBuffer { back_faces: false }),
            shadow_pipeline: program.pipeline("near_shadow", None, Output::ShadowMap),
            patches: PatchList::new(gpu, "patches"),
            casters: PatchList::new(gpu, "shadow patches"),
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, selection: &Selection) {
        self.patches.fill(gpu, &selection.patches, |patch| patch.walls != 0 || !selection.complete);
    }

    pub fn draw(&self, pass: &mut Pass) {
        pass.set_pipeline(&self.pipeline);
        self.patches.draw(pass);
    }

    pub fn prepare_shadow(&mut self, gpu: &Gpu, selection: &Selection) {
        self.casters.fill(gpu, &selection.patches, |patch| patch.walls != 0);
    }

    pub fn draw_shadow(&self, pass: &mut Pass) {
        pass.set_pipeline(&self.shadow_pipeline);
        self.casters.draw(pass);
    }
}
