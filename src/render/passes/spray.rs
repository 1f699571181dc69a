//! Veils the lit picture with the spray of waterfalls.

use glam::Vec3;

use super::lighting::{Light, LightBindings};
use super::parts::*;
use super::shadows::ShadowBindings;
pub(in crate::render) use super::waterfalls::Waterfall;
use crate::Terrain;
use crate::explore::Frustum;

pub(super) const SHADER: Shader = Shader {
    name: "spray",
    groups: &[SharedBindings::LAYOUT, ShadowBindings::LAYOUT, LightBindings::LAYOUT, Inputs::LAYOUT],
};
/// How far off a fall's spray is drawn, over its drop.
pub(in crate::render) const SPRAY_REACH: f32 = 70.0;
const MOST_FALLS: usize = 200;

bindings! {
    struct Inputs {
        falls: Buffer = Slot::storage("array<Waterfall>"),
    }
}

pub(in crate::render) struct SprayPass {
    pipeline: Pipeline,
    waterfalls: Vec<Waterfall>,
    puffs: u32,
    list: List,
    inputs: CachedGroup,
}

impl SprayPass {
    pub fn new(workshop: &Workshop, puffs: u32) -> Self {
        let pipeline = workshop.program(&SHADER).pipeline("puff", Some("spray"), Output::Veil);
        Self {
            pipeline,
            waterfalls: Vec::new(),
            puffs,
            list: List::new(workshop.gpu, "waterfalls"),
            inputs: CachedGroup::default(),
        }
    }

    pub fn survey(&mut self, terrain: &Terrain) {
        self.waterfalls = terrain.features().rivers.iter().flat_map(Waterfall::along).collect();
    }

    pub fn draw(&mut self, recorder: &mut Recorder, targets: &Targets, light: Light, eye: Vec3, frustum: Frustum) {
        let distance = |fall: &Waterfall| eye.distance(fall.foot.into());
        let is_seen = |fall: &Waterfall| {
            distance(fall) < fall.drop() * SPRAY_REACH
                && frustum.sees(Vec3::from(fall.foot) - eye, Vec3::splat(fall.drop() + fall.width))
        };
        let mut seen: Vec<_> = self.waterfalls.iter().copied().filter(is_seen).collect();
        if seen.is_empty() {
            return;
        }
        seen.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        let nearest = &seen[seen.len().saturating_sub(MOST_FALLS)..];
        self.list.fill(recorder.gpu, nearest);
        self.inputs.update(recorder.gpu, &Inputs { falls: &self.list.buffer });
        let mut pass = recorder.pass(
            "spray",
            &[&targets.lit, targets.motion()].map(Attach::Keep),
            Depth::ReadOnly(&targets.depth),
        );
        light.set(&mut pass);
        self.inputs.set(&mut pass, 3);
        pass.set_pipeline(&self.pipeline);
        pass.draw(0..6 * self.puffs, 0..nearest.len() as u32);
    }
}
