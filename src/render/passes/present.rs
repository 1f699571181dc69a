//! Tone-maps the picture into a window or an image.

use super::exposure::ExposurePass;
use super::parts::*;
use crate::render::readback::PICTURE;

pub(super) const SHADER: Shader = Shader { name: "present", groups: &[SharedBindings::LAYOUT, Inputs::LAYOUT] };

bindings! {
    struct Inputs {
        picture: TextureView = Slot::TEXTURE,
        exposure_texture: TextureView = Slot::TEXTURE,
        zone_texture: TextureView = Slot::TEXTURE,
        glare_texture: TextureView = Slot::TEXTURE,
    }
}

pub(in crate::render) struct PresentPass {
    pipeline: Pipeline,
    thumbnail: Pipeline,
    /// For each turn of the histories.
    inputs: [CachedGroup; 2],
}

impl PresentPass {
    /// The shader encodes sRGB itself, so `format` must not.
    pub fn new(workshop: &Workshop, format: wgpu::TextureFormat) -> Self {
        let program = workshop.program(&SHADER);
        let [pipeline, thumbnail] = [("fragment", format), ("thumbnail", PICTURE)]
            .map(|(fragment, format)| program.pipeline("vertex", Some(fragment), Output::Plain(format)));
        Self { pipeline, thumbnail, inputs: Default::default() }
    }

    pub fn draw(
        &mut self,
        recorder: &mut Recorder,
        targets: &Targets,
        exposure: &ExposurePass,
        target: &wgpu::TextureView,
    ) {
        let inputs = &mut self.inputs[targets.latest];
        let picture = &targets.history[targets.latest];
        inputs.update(
            recorder.gpu,
            &Inputs {
                picture,
                exposure_texture: &exposure.stops,
                zone_texture: &exposure.zones,
                glare_texture: &targets.glare[0],
            },
        );
        let mut pass = recorder.pass("present", &[Attach::Clear(target)], Depth::None);
        inputs.set(&mut pass, 1);
        pass.cover(&self.pipeline);
    }

    /// Draws what was last presented again, into a small target of [`PICTURE`].
    pub fn draw_thumbnail(&self, recorder: &mut Recorder, targets: &Targets, target: &wgpu::TextureView) {
        let mut pass = recorder.pass("thumbnail", &[Attach::Clear(target)], Depth::None);
        self.inputs[targets.latest].set(&mut pass, 1);
        pass.cover(&self.thumbnail);
    }
}
