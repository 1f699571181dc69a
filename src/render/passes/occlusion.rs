//! Finds what crowds each pixel, at half the resolution, and blends that with the last frame's.

use super::parts::*;
use crate::render::device::pipeline::HDR;

pub(super) const SHADER: Shader = Shader { name: "occlusion", groups: &[SharedBindings::LAYOUT, Inputs::LAYOUT] };

bindings! {
    struct Inputs {
        depth_texture: TextureView = Slot::DEPTH,
        shape_texture: TextureView = Slot::TEXTURE,
        motion_texture: TextureView = Slot::TEXTURE,
        last_occlusion_texture: TextureView = Slot::TEXTURE,
    }
}

pub(in crate::render) struct OcclusionPass {
    pipeline: Pipeline,
    /// For each turn of the histories.
    inputs: [CachedGroup; 2],
}

impl OcclusionPass {
    pub fn new(workshop: &Workshop) -> Self {
        Self {
            pipeline: workshop.program(&SHADER).whole_screen("search", Output::Plain(HDR)),
            inputs: Default::default(),
        }
    }

    pub fn draw(&mut self, recorder: &mut Recorder, targets: &Targets) {
        let inputs = Inputs {
            depth_texture: &targets.depth,
            shape_texture: &targets.gbuffer[1],
            motion_texture: targets.motion(),
            last_occlusion_texture: &targets.occlusion[targets.latest],
        };
        let group = &mut self.inputs[targets.latest];
        group.update(recorder.gpu, &inputs);
        let mut pass = recorder.pass("occlusion", &[Attach::Clear(targets.new_occlusion())], Depth::None);
        group.set(&mut pass, 1);
        pass.cover(&self.pipeline);
    }
}
