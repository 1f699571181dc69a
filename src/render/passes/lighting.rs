//! Lights the G-buffer, and fills the rest with sky.

use wgpu::CompareFunction;

use super::parts::*;
use super::shadows::{ShadowBindings, Shadows};

pub(super) const SHADER: Shader = Shader {
    name: "lighting",
    groups: &[SharedBindings::LAYOUT, ShadowBindings::LAYOUT, LightBindings::LAYOUT, Inputs::LAYOUT],
};

bindings! {
    /// The slow fields, and the depth that they are matched to.
    pub(super) struct LightBindings {
        probe_texture: TextureView = Slot::VOLUME,
        cloud_texture: TextureView = Slot::TEXTURE,
        cloud_span_texture: TextureView = Slot::TEXTURE,
        depth_texture: TextureView = Slot::DEPTH,
    }
}

bindings! {
    struct Inputs {
        color_texture: TextureView = Slot::TEXTURE,
        shape_texture: TextureView = Slot::TEXTURE,
        finish_texture: TextureView = Slot::TEXTURE,
        occlusion_texture: TextureView = Slot::TEXTURE,
    }
}

/// The groups of the shadows and of the slow fields.
#[derive(Clone, Copy)]
pub(in crate::render) struct Light<'a>([&'a CachedGroup; 2]);

impl Light<'_> {
    pub(super) fn set(self, pass: &mut Pass) {
        (1..).zip(self.0).for_each(|(index, group)| group.set(pass, index));
    }
}

pub(in crate::render) struct LightingPass {
    pipelines: [Pipeline; 2],
    /// Both are for each turn of the histories.
    light: [CachedGroup; 2],
    inputs: [CachedGroup; 2],
}

impl LightingPass {
    pub fn new(workshop: &Workshop) -> Self {
        let program = workshop.program(&SHADER);
        let pipelines = [("geometry", CompareFunction::Less, false), ("background", CompareFunction::Equal, true)]
            .map(|(fragment, compare, has_motion)| program.whole_screen(fragment, Output::Lit { compare, has_motion }));
        Self { pipelines, light: Default::default(), inputs: Default::default() }
    }

    /// The groups of the last frame that was accumulated.
    pub fn last<'a>(&'a self, targets: &Targets, shadows: &'a Shadows) -> Light<'a> {
        Light([&shadows.group, &self.light[1 - targets.latest]])
    }

    /// Gives the groups that it lit with, for what is drawn over it.
    pub fn draw<'a>(
        &'a mut self,
        recorder: &mut Recorder,
        targets: &Targets,
        shadows: &'a Shadows,
        probe_texture: &wgpu::TextureView,
    ) -> Light<'a> {
        let ([color_texture, shape_texture, finish_texture, motion], light) =
            (&targets.gbuffer, &mut self.light[targets.latest]);
        let [cloud_texture, cloud_span_texture] = targets.new_clouds();
        let bindings =
            LightBindings { probe_texture, cloud_texture, cloud_span_texture, depth_texture: &targets.depth };
        light.update(recorder.gpu, &bindings);
        let (light, inputs) = (Light([&shadows.group, light]), &mut self.inputs[targets.latest]);
        inputs.update(
            recorder.gpu,
            &Inputs { color_texture, shape_texture, finish_texture, occlusion_texture: targets.new_occlusion() },
        );
        let mut pass = recorder.shading(
            "lighting",
            &[Attach::Clear(&targets.lit), Attach::Keep(motion)],
            Depth::ReadOnly(&targets.depth),
        );
        light.set(&mut pass);
        inputs.set(&mut pass, 3);
        self.pipelines.iter().for_each(|pipeline| pass.cover(pipeline));
        light
    }
}
