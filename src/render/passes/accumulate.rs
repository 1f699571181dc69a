//! Blends each frame into the picture so far.

use super::parts::*;
use crate::render::device::pipeline::HDR;

pub(super) const SHADER: Shader = Shader { name: "accumulate", groups: &[SharedBindings::LAYOUT, Inputs::LAYOUT] };

bindings! {
    struct Inputs {
        lit_texture: TextureView = Slot::TEXTURE,
        motion_texture: TextureView = Slot::TEXTURE,
        history_texture: TextureView = Slot::TEXTURE,
    }
}

/// How a frame differs from the last.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::render) enum Change {
    Nothing,
    /// Only wind, water and clouds have moved.
    Time,
    Anything,
}

pub(in crate::render) struct AccumulatePass {
    /// For each kind of [`Change`].
    pipelines: [Pipeline; 3],
    /// For each turn of the histories.
    inputs: [CachedGroup; 2],
}

impl AccumulatePass {
    pub fn new(workshop: &Workshop) -> Self {
        let program = workshop.program(&SHADER);
        let pipelines =
            ["still", "animated", "moving"].map(|fragment| program.whole_screen(fragment, Output::Plain(HDR)));
        Self { pipelines, inputs: Default::default() }
    }

    pub fn draw(&mut self, recorder: &mut Recorder, targets: &mut Targets, change: Change) {
        let (inputs, history_texture) = (&mut self.inputs[targets.latest], &targets.history[targets.latest]);
        inputs.update(
            recorder.gpu,
            &Inputs { lit_texture: &targets.lit, motion_texture: targets.motion(), history_texture },
        );
        let mut pass = recorder.pass("accumulate", &[Attach::Clear(targets.spare())], Depth::None);
        inputs.set(&mut pass, 1);
        pass.cover(&self.pipelines[change as usize]);
        targets.latest = 1 - targets.latest;
    }
}
