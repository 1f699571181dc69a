//! Gives each pixel its [`Class`], as a depth. A depth test then sends it to just the materials that it shows.

use super::parts::*;
use crate::render::resident::library::Library;
use crate::render::resident::swatches::SwatchBindings;

pub(super) const SHADER: Shader =
    Shader { name: "classify", groups: &[SharedBindings::LAYOUT, Inputs::LAYOUT, SwatchBindings::LAYOUT] };

/// Those with soil come first, so that one draw takes them all.
#[derive(Clone, Copy, Debug)]
pub(in crate::render) enum Class {
    Soil,
    SoilAndRock,
    SoilAndSnow,
    Rock,
    RockAndSnow,
    Snow,
    Plain,
    Stone,
    Skin,
    Impostor,
    Sky,
}

impl Class {
    pub const ALL: [Self; 11] = {
        use Class::*;
        [Soil, SoilAndRock, SoilAndSnow, Rock, RockAndSnow, Snow, Plain, Stone, Skin, Impostor, Sky]
    };
}

bindings! {
    struct Inputs {
        visibility_texture: TextureView = Slot::WORDS,
        depth_texture: TextureView = Slot::DEPTH,
    }
}

pub(in crate::render) struct ClassifyPass {
    pipeline: Pipeline,
    inputs: CachedGroup,
}

impl ClassifyPass {
    pub fn new(workshop: &Workshop) -> Self {
        let pipeline = workshop.program(&SHADER).whole_screen("fragment", Output::Classes);
        Self { pipeline, inputs: CachedGroup::default() }
    }

    pub fn draw(&mut self, recorder: &mut Recorder, targets: &Targets, library: &Library) {
        self.inputs
            .update(recorder.gpu, &Inputs { visibility_texture: &targets.visibility, depth_texture: &targets.depth });
        let mut pass = recorder.pass("classify", &[Attach::Clear(&targets.layers)], Depth::Clear(&targets.classes));
        self.inputs.set(&mut pass, 1);
        library.swatches().set(&mut pass, 2);
        pass.cover(&self.pipeline);
    }
}
