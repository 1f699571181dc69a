//! Marches through the clouds and the sunlit air at half the resolution, and blends that with the last frame's.

use super::parts::*;
use super::shadows::{ShadowBindings, Shadows};
use crate::render::device::pipeline::HDR;

pub(super) const SHADER: Shader =
    Shader { name: "clouds", groups: &[SharedBindings::LAYOUT, ShadowBindings::LAYOUT, Inputs::LAYOUT] };

bindings! {
    struct Inputs {
        pyramid: Buffer = Slot::storage("array<f32>"),
        last_cloud_texture: TextureView = Slot::TEXTURE,
        last_span_texture: TextureView = Slot::TEXTURE,
    }
}

pub(in crate::render) struct CloudPass {
    pipeline: Pipeline,
    /// For each turn of the histories.
    inputs: [CachedGroup; 2],
}

impl CloudPass {
    pub fn new(workshop: &Workshop) -> Self {
        Self {
            pipeline: workshop.program(&SHADER).whole_screen("march", Output::Pair(HDR)),
            inputs: Default::default(),
        }
    }

    pub fn draw(&mut self, recorder: &mut Recorder, targets: &Targets, shadows: &Shadows) {
        let (inputs, [last_cloud_texture, last_span_texture]) =
            (&mut self.inputs[targets.latest], &targets.clouds[targets.latest]);
        inputs.update(recorder.gpu, &Inputs { pyramid: &targets.pyramid, last_cloud_texture, last_span_texture });
        let mut pass = recorder.pass("clouds", &targets.new_clouds().each_ref().map(Attach::Clear), Depth::None);
        shadows.group.set(&mut pass, 1);
        inputs.set(&mut pass, 2);
        pass.cover(&self.pipeline);
    }
}
