//! The shadows of the whole world's relief, and of the country round it.
//!
//! Each texel holds the height below which the sun is hidden there. Three passes of sixteen taps find it over 4,096
//! texels, since each takes strides as long as the whole reach of the last.

use glam::Vec3;
use wgpu::TextureFormat;

use crate::render::passes::parts::*;

pub(in crate::render::passes) const SHADER: Shader =
    Shader { name: "mountain_shadows", groups: &[SharedBindings::LAYOUT, Inputs::LAYOUT] };
const FORMAT: TextureFormat = TextureFormat::R16Float;

bindings! {
    struct Inputs {
        nearer_texture: TextureView = Slot::TEXTURE,
    }
}

pub(in crate::render) struct MountainShadows {
    pipeline: Pipeline,
    /// Passes take turns at these. The last draws into the first.
    textures: [wgpu::TextureView; 2],
    inputs: [CachedGroup; 2],
    light: Vec3,
    pub is_due: bool,
    /// How many times it has been drawn.
    pub renders: u32,
}

fn textures(gpu: &Gpu, size: [u32; 2]) -> [wgpu::TextureView; 2] {
    [(); 2].map(|()| gpu.target("mountain shadows", size, FORMAT))
}

impl MountainShadows {
    pub(super) fn new(workshop: &Workshop) -> Self {
        let pipeline = workshop.program(&SHADER).pipeline("vertex", Some("fragment"), Output::Plain(FORMAT));
        Self {
            pipeline,
            textures: textures(workshop.gpu, [1; 2]),
            inputs: Default::default(),
            light: Vec3::ZERO,
            is_due: true,
            renders: 0,
        }
    }

    pub fn texture(&self) -> &wgpu::TextureView {
        &self.textures[0]
    }

    pub(super) fn follow(&mut self, light: Vec3, has_new_relief: bool) {
        self.is_due |= std::mem::replace(&mut self.light, light) != light || has_new_relief;
    }

    /// Does nothing unless it is due.
    pub fn draw(&mut self, recorder: &mut Recorder, relief: &wgpu::Texture) {
        if !std::mem::take(&mut self.is_due) {
            return;
        }
        if relief.size() != self.texture().texture().size() {
            self.textures = textures(recorder.gpu, [relief.width(), relief.height()]);
        }
        for (stage, turn) in (0..).zip([0, 1, 0]) {
            self.inputs[turn].update(recorder.gpu, &Inputs { nearer_texture: &self.textures[1 - turn] });
            let mut pass = recorder.pass("mountain shadows", &[Attach::Clear(&self.textures[turn])], Depth::None);
            pass.set_pipeline(&self.pipeline);
            self.inputs[turn].set(&mut pass, 1);
            pass.draw(0..3, stage..stage + 1);
        }
        self.renders += 1;
    }
}
