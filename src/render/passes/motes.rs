//! Draws what is small and quick over the finished picture, where accumulating frames cannot smear it: rain, snow, and
//! the strokes of `life`.

use super::exposure::ExposurePass;
use super::lighting::{Light, LightBindings};
use super::parts::*;
use super::shadows::ShadowBindings;
use crate::explore::Scene;
use crate::life::{Life, Moment, bolt};
use crate::render::frame::Frame;
use crate::render::shot::Shot;

pub(super) const SHADER: Shader = Shader {
    name: "motes",
    groups: &[SharedBindings::LAYOUT, ShadowBindings::LAYOUT, LightBindings::LAYOUT, Inputs::LAYOUT],
};

bindings! {
    struct Inputs {
        strokes: Buffer = Slot::storage("array<Stroke>"),
        exposure_texture: TextureView = Slot::TEXTURE,
    }
}

pub(in crate::render) struct MotePass {
    /// For drops, and for strokes; and how many there are of each.
    pipelines: [Pipeline; 2],
    counts: [u32; 2],
    most_drops: u32,
    life: Life,
    list: List,
    inputs: CachedGroup,
}

impl MotePass {
    pub fn new(workshop: &Workshop, format: wgpu::TextureFormat, most_drops: u32) -> Self {
        let program = workshop.program(&SHADER);
        Self {
            pipelines: ["drop", "stroke"].map(|vertex| program.pipeline(vertex, Some("mote"), Output::Blended(format))),
            counts: [0; 2],
            most_drops,
            life: Life::default(),
            list: List::new(workshop.gpu, "strokes"),
            inputs: CachedGroup::default(),
        }
    }

    pub fn list(&mut self, gpu: &Gpu, scene: &Scene, shot: &Shot, frame: &Frame) {
        self.counts = [0; 2];
        if scene.is_immersive() && !scene.terrain.is_preview() && frame.eye_depth <= 0.0 {
            let moment = &Moment { scene, view: shot.view, eye: shot.camera.eye.as_vec3(), time: shot.time };
            let mut strokes = shot.flash().map(|strike| bolt(moment, strike, frame.weather.base)).unwrap_or_default();
            strokes.extend(self.life.strokes(moment));
            self.list.fill(gpu, &strokes);
            self.counts = [(self.most_drops as f32 * frame.weather.falling) as u32, strokes.len() as u32];
        }
    }

    pub fn draw(&mut self, recorder: &mut Recorder, light: Light, exposure: &ExposurePass, target: &wgpu::TextureView) {
        if self.counts == [0; 2] {
            return;
        }
        self.inputs.update(recorder.gpu, &Inputs { strokes: &self.list.buffer, exposure_texture: &exposure.stops });
        let mut pass = recorder.pass("motes", &[Attach::Keep(target)], Depth::None);
        light.set(&mut pass);
        self.inputs.set(&mut pass, 3);
        for (pipeline, count) in self.pipelines.iter().zip(self.counts).filter(|(_, count)| *count > 0) {
            pass.set_pipeline(pipeline);
            pass.draw(0..6 * count, 0..1);
        }
    }
}
