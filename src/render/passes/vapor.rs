//! Veils the lit picture with the clouds that are in front of the ground, and with the spray of waterfalls.

use glam::Vec3;
use wgpu::CompareFunction;

use super::parts::*;
use super::shadows::{ShadowBindings, ShadowMaps};
use crate::render::frame::Frame;
use crate::stream::{Frustum, Scene, Waterfall};

pub(super) const SHADER: Shader =
    Shader { name: "vapor", groups: &[SharedBindings::LAYOUT, ShadowBindings::LAYOUT, Inputs::LAYOUT] };
/// How far off a fall's spray is drawn, over its drop.
pub(in crate::render) const SPRAY_REACH: f32 = 70.0;
const MOST_FALLS: usize = 200;

bindings! {
    struct Inputs {
        depth_texture: TextureView = Slot::DEPTH,
        falls: Buffer = Slot::storage("array<Waterfall>"),
    }
}

pub(in crate::render) struct VaporPass {
    cloud: wgpu::RenderPipeline,
    spray: wgpu::RenderPipeline,
    pub waterfalls: Vec<Waterfall>,
    /// Those in view, farthest first.
    seen: Vec<Waterfall>,
    puffs: u32,
    has_clouds: bool,
    is_windy: bool,
    list: List,
    inputs: CachedGroup,
}

impl VaporPass {
    pub fn new(gpu: &Gpu, prelude: &str) -> Self {
        let program = Program::new(gpu, &SHADER, prelude);
        Self {
            cloud: program.whole_screen("cloud", Output::Veil(CompareFunction::Less)),
            spray: program.pipeline("puff", Some("spray"), Output::Veil(CompareFunction::Always)),
            waterfalls: Vec::new(),
            seen: Vec::new(),
            puffs: 0,
            has_clouds: false,
            is_windy: false,
            list: List::new(gpu, "waterfalls"),
            inputs: CachedGroup::default(),
        }
    }

    pub fn prepare(&mut self, scene: &Scene, frustum: Frustum, frame: &Frame) {
        let (eye, is_dry) = (Vec3::from(frame.eye), frame.eye_depth <= 0.0);
        let is_among_clouds = frame.cloud_base < scene.relief.range[1].max(eye.y);
        self.has_clouds = is_dry && scene.has_low_clouds() && frame.clouds > 0.0 && is_among_clouds;
        (self.puffs, self.is_windy) = (scene.quality.budget().spray_puffs, frame.wind > 0.0);

        let distance = |fall: &Waterfall| eye.distance(fall.foot.into());
        let is_seen = |fall: &&Waterfall| {
            distance(fall) < fall.drop() * SPRAY_REACH
                && frustum.sees(Vec3::from(fall.foot) - eye, Vec3::splat(fall.drop() + fall.width))
        };
        self.seen.clear();
        if is_dry && scene.has_decor() {
            self.seen.extend(self.waterfalls.iter().filter(is_seen));
        }
        self.seen.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        self.seen.drain(..self.seen.len().saturating_sub(MOST_FALLS));
    }

    pub fn draw(&mut self, recorder: &mut Recorder, targets: &Targets, shadows: &ShadowMaps) {
        if !self.has_clouds && self.seen.is_empty() {
            return;
        }
        let falls = self.list.fill(recorder.gpu, &self.seen);
        self.inputs.update(recorder.gpu, &Inputs { depth_texture: &targets.depth, falls });
        let mut pass = recorder.pass("vapor", &[Attach::Keep(&targets.lit)], Depth::ReadOnly(&targets.depth));
        shadows.group.set(&mut pass, 1);
        self.inputs.set(&mut pass, 2);
        pass.set_pipeline(&self.spray);
        pass.set_blend_constant(wgpu::Color::WHITE);
        pass.draw(0..6 * self.puffs, 0..self.seen.len() as u32);
        if self.has_clouds {
            pass.set_pipeline(&self.cloud);
            pass.set_blend_constant(if self.is_windy { wgpu::Color::WHITE } else { wgpu::Color::TRANSPARENT });
            pass.draw(0..3, 0..1);
        }
    }
}
