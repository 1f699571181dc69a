//! Turns the visibility buffer into the G-buffer. The stencil sends each pixel to just one material shader, once.

use super::choose::ChoosePass;
use super::parts::*;
use crate::render::resident::library::{DrawList, Library, LibraryBindings};

pub(super) const SHADER: Shader =
    Shader { name: "materials", groups: &[SharedBindings::LAYOUT, LibraryBindings::LAYOUT, Inputs::LAYOUT] };

/// What the stencil holds. The sky is 0.
#[derive(Clone, Copy)]
pub(super) enum Material {
    Ground = 1,
    Stone,
    Skin,
    Impostor,
}

impl Material {
    pub fn of(list: DrawList) -> Self {
        match list {
            DrawList::Stone => Self::Stone,
            DrawList::Impostors => Self::Impostor,
            _ => Self::Skin,
        }
    }
}

bindings! {
    struct Inputs {
        visibility_texture: TextureView = Slot::WORDS,
        depth_texture: TextureView = Slot::DEPTH,
        drawn: Buffer = Slot::storage("array<vec2u>"),
        posed: Buffer = Slot::storage("array<Posed>"),
    }
}

pub(in crate::render) struct MaterialPass {
    pipelines: [(Material, Pipeline); 4],
    inputs: CachedGroup,
}

impl MaterialPass {
    pub fn new(workshop: &Workshop) -> Self {
        let program = workshop.program(&SHADER);
        let entries = [
            (Material::Ground, "ground"),
            (Material::Stone, "stone"),
            (Material::Skin, "skin"),
            (Material::Impostor, "impostor"),
        ];
        Self {
            pipelines: entries.map(|(material, entry)| (material, program.whole_screen(entry, Output::Material))),
            inputs: CachedGroup::default(),
        }
    }

    pub fn draw(&mut self, recorder: &mut Recorder, targets: &Targets, library: &Library, chosen: &ChoosePass) {
        let (visibility_texture, depth_texture) = (&targets.visibility, &targets.depth_texture);
        self.inputs.update(
            recorder.gpu,
            &Inputs { visibility_texture, depth_texture, drawn: &chosen.drawn, posed: &chosen.posed },
        );
        let mut pass = recorder.shading(
            "materials",
            &targets.gbuffer.each_ref().map(Attach::Clear),
            Depth::ReadOnly(&targets.depth),
        );
        library.group.set(&mut pass, 1);
        self.inputs.set(&mut pass, 2);
        for (material, pipeline) in &self.pipelines {
            pass.set_stencil_reference(*material as u32);
            pass.cover(pipeline);
        }
    }
}
