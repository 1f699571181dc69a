//! Lights the G-buffer, and fills the rest with sky.

use wgpu::CompareFunction;

use super::parts::*;
use super::shadows::Shadows;

pub(super) const SHADER: Shader =
    Shader { name: "lighting", groups: &[SharedBindings::LAYOUT, LightBindings::LAYOUT, Inputs::LAYOUT] };

bindings! {
    /// What lies between the sun and a surface, and between that and the eye.
    pub(super) struct LightBindings {
        mountain_shadow_texture: TextureView = Slot::TEXTURE,
        cascade_maps: TextureView = Slot::DEPTH_LAYERS,
        near_shadow_map: TextureView = Slot::DEPTH_LAYERS,
        shadow_sampler: Sampler = Slot::COMPARISON,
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
    }
}

pub(in crate::render) struct LightingPass {
    pipelines: [Pipeline; 2],
    /// Of `LightBindings`, for each turn of the histories.
    light: [CachedGroup; 2],
    inputs: CachedGroup,
}

impl LightingPass {
    pub fn new(workshop: &Workshop) -> Self {
        let program = workshop.program(&SHADER);
        let pipelines = [("geometry", CompareFunction::Less, false), ("background", CompareFunction::Equal, true)]
            .map(|(fragment, compare, has_motion)| program.whole_screen(fragment, Output::Lit { compare, has_motion }));
        Self { pipelines, light: Default::default(), inputs: CachedGroup::default() }
    }

    /// Gives the group that it lit with, for what is drawn over it.
    pub fn draw(&mut self, recorder: &mut Recorder, targets: &Targets, shadows: &Shadows) -> &CachedGroup {
        let ([color_texture, shape_texture, finish_texture, motion], light) =
            (&targets.gbuffer, &mut self.light[targets.latest]);
        let [cloud_texture, cloud_span_texture] = targets.new_clouds();
        let bindings = LightBindings {
            mountain_shadow_texture: shadows.mountains.texture(),
            cascade_maps: &shadows.cascades.maps.all,
            near_shadow_map: &shadows.near.all,
            shadow_sampler: &shadows.sampler,
            cloud_texture,
            cloud_span_texture,
            depth_texture: &targets.depth,
        };
        light.update(recorder.gpu, &bindings);
        self.inputs.update(recorder.gpu, &Inputs { color_texture, shape_texture, finish_texture });
        let mut pass = recorder.shading(
            "lighting",
            &[Attach::Clear(&targets.lit), Attach::Keep(motion)],
            Depth::ReadOnly(&targets.depth),
        );
        light.set(&mut pass, 1);
        self.inputs.set(&mut pass, 2);
        self.pipelines.iter().for_each(|pipeline| pass.cover(pipeline));
        light
    }
}
