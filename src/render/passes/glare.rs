//! Spreads the picture's light as a lens does: shrunk three times, and each size blended back into the one before.

use super::parts::*;
use crate::render::device::pipeline::HDR;

pub(super) const SHADER: Shader = Shader { name: "glare", groups: &[SharedBindings::LAYOUT, Inputs::LAYOUT] };

bindings! {
    struct Inputs {
        source: TextureView = Slot::TEXTURE,
    }
}

pub(in crate::render) struct GlarePass {
    shrink: Pipeline,
    spread: Pipeline,
    /// For reading each turn of the histories, and then each size.
    inputs: [CachedGroup; 5],
}

impl GlarePass {
    pub fn new(workshop: &Workshop) -> Self {
        let program = workshop.program(&SHADER);
        Self {
            shrink: program.pipeline("vertex", Some("shrink"), Output::Plain(HDR)),
            spread: program.pipeline("vertex", Some("spread"), Output::Blended(HDR)),
            inputs: Default::default(),
        }
    }

    pub fn draw(&mut self, recorder: &mut Recorder, targets: &Targets) {
        let [large, middling, small] = &targets.glare;
        let steps = [
            (targets.latest, &targets.history[targets.latest], &self.shrink, Attach::Clear(large)),
            (2, large, &self.shrink, Attach::Clear(middling)),
            (3, middling, &self.shrink, Attach::Clear(small)),
            (4, small, &self.spread, Attach::Keep(middling)),
            (3, middling, &self.spread, Attach::Keep(large)),
        ];
        for (group, source, pipeline, target) in steps {
            self.inputs[group].update(recorder.gpu, &Inputs { source });
            let mut pass = recorder.pass("glare", &[target], Depth::None);
            self.inputs[group].set(&mut pass, 1);
            pass.cover(pipeline);
        }
    }
}
