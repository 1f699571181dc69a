//! Turns the visibility buffer into the G-buffer. Each material runs only on the pixels of its classes.

use super::choose::ChoosePass;
use super::classify::Class;
use super::parts::*;
use crate::explore::{Footprints, PRINT_CELLS};
use crate::render::device::pipeline::Share;
use crate::render::resident::library::{Library, LibraryBindings};
use crate::render::resident::swatches::SwatchBindings;

pub(super) const SHADER: Shader = Shader {
    name: "materials",
    groups: &[SharedBindings::LAYOUT, LibraryBindings::LAYOUT, Inputs::LAYOUT, SwatchBindings::LAYOUT],
};

/// Each entry point, how it is drawn, and the class of each of its draws.
const MATERIALS: [(&str, Share, &[Class]); 7] = [
    ("soil", Share::UpToClass, &[Class::SoilAndSnow]),
    ("rock", Share::Added, &[Class::Rock, Class::SoilAndRock, Class::RockAndSnow]),
    ("snow", Share::Added, &[Class::Snow, Class::SoilAndSnow, Class::RockAndSnow]),
    ("stone", Share::Whole, &[Class::Stone]),
    ("skin", Share::Whole, &[Class::Skin]),
    ("impostor", Share::Whole, &[Class::Impostor]),
    ("plain", Share::Whole, &[Class::Plain]),
];

bindings! {
    struct Inputs {
        visibility_texture: TextureView = Slot::WORDS,
        depth_texture: TextureView = Slot::DEPTH,
        layers_texture: TextureView = Slot::TEXTURE,
        drawn: Buffer = Slot::storage("array<DrawnCluster>"),
        posed: Buffer = Slot::storage("array<Posed>"),
        footprints: Buffer = Slot::storage("array<vec4f>"),
    }
}

pub(in crate::render) struct MaterialPass {
    pipelines: [Pipeline; MATERIALS.len()],
    inputs: CachedGroup,
    footprints: wgpu::Buffer,
    /// How many had been trodden when that was filled.
    trodden: u32,
}

impl MaterialPass {
    pub fn new(workshop: &Workshop) -> Self {
        let program = workshop.program(&SHADER);
        let pipeline = |(entry, share, _)| program.pipeline("over_class", Some(entry), Output::Material(share));
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST;
        let footprints = workshop.gpu.empty_buffer("footprints", PRINT_CELLS.pow(2) * size_of::<glam::Vec4>(), usage);
        Self { pipelines: MATERIALS.map(pipeline), inputs: CachedGroup::default(), footprints, trodden: 0 }
    }

    pub fn show_footprints(&mut self, gpu: &Gpu, prints: &Footprints) {
        if std::mem::replace(&mut self.trodden, prints.count) != prints.count {
            gpu.queue.write_buffer(&self.footprints, 0, bytemuck::cast_slice(&prints.cells));
        }
    }

    pub fn draw(&mut self, recorder: &mut Recorder, targets: &Targets, library: &Library, chosen: &ChoosePass) {
        let inputs = Inputs {
            visibility_texture: &targets.visibility,
            depth_texture: &targets.depth,
            layers_texture: &targets.layers,
            drawn: &chosen.drawn,
            posed: &chosen.posed,
            footprints: &self.footprints,
        };
        self.inputs.update(recorder.gpu, &inputs);
        let mut pass = recorder.shading(
            "materials",
            &targets.gbuffer.each_ref().map(Attach::Clear),
            Depth::ReadOnly(&targets.classes),
        );
        library.group.set(&mut pass, 1);
        self.inputs.set(&mut pass, 2);
        library.swatches().set(&mut pass, 3);
        for (pipeline, (_, _, classes)) in self.pipelines.iter().zip(MATERIALS) {
            pass.set_pipeline(pipeline);
            classes.iter().for_each(|&class| pass.draw(0..3, class as u32..class as u32 + 1));
        }
    }
}
