//! Draws lakes, rivers and the sea over the lit picture, through which their beds show and in which they find
//! their reflections.

use super::lighting::{Light, LightBindings};
use super::parts::*;
use super::patches::{Patches, Sheet};
use super::shadows::ShadowBindings;

pub(super) const SHADER: Shader = Shader {
    name: "water",
    groups: &[SharedBindings::LAYOUT, ShadowBindings::LAYOUT, LightBindings::LAYOUT, Inputs::LAYOUT],
};

bindings! {
    struct Inputs {
        patches: Buffer = Slot::storage("array<Patch>"),
        /// The picture without its water.
        dry_texture: TextureView = Slot::TEXTURE,
    }
}

pub(in crate::render) struct WaterPass {
    pipeline: Pipeline,
    /// For each turn of the histories.
    inputs: [CachedGroup; 2],
}

impl WaterPass {
    pub fn new(workshop: &Workshop) -> Self {
        let output = Output::Lit { compare: wgpu::CompareFunction::Greater, has_motion: true };
        Self {
            pipeline: workshop.program(&SHADER).pipeline("vertex", Some("fragment"), output),
            inputs: Default::default(),
        }
    }

    pub fn draw(&mut self, recorder: &mut Recorder, targets: &Targets, light: Light, patches: &Patches, sheet: &Sheet) {
        let (inputs, lit, dry) = (&mut self.inputs[targets.latest], targets.lit.texture(), targets.scratch());
        recorder.encoder.copy_texture_to_texture(lit.as_image_copy(), dry.texture().as_image_copy(), lit.size());
        inputs.update(recorder.gpu, &Inputs { patches: &patches.list.buffer, dry_texture: dry });
        let mut pass = recorder.shading(
            "water",
            &[&targets.lit, targets.motion()].map(Attach::Keep),
            Depth::ReadOnly(&targets.depth),
        );
        pass.set_pipeline(&self.pipeline);
        light.set(&mut pass);
        inputs.set(&mut pass, 3);
        patches.draw(&mut pass, sheet);
    }
}
