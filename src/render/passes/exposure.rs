//! Meters the picture, and moves the exposure toward what suits it, as an eye adapts. Nothing is read back.

use super::parts::*;
use crate::render::budget::Budget;
use crate::render::device::pipeline::HDR;

pub(super) const SHADER: Shader = Shader { name: "exposure", groups: &[SharedBindings::LAYOUT, Inputs::LAYOUT] };
/// Seconds in which the eye goes 63% of the way.
const ADAPTATION_SECONDS: f32 = 0.35;
/// The share of the way that may be left in a finished picture.
const UNNOTICED: f32 = 0.03;
/// The columns, rows and levels of brightness that are metered apart. See `common/zones.wgsl`.
pub(in crate::render) const ZONES: [u32; 3] = [16, 9, 9];

bindings! {
    struct Inputs {
        picture: TextureView = Slot::TEXTURE,
    }
}

pub(in crate::render) struct ExposurePass {
    pipeline: Pipeline,
    zone_pipeline: Option<Pipeline>,
    /// For each turn of the histories.
    inputs: [CachedGroup; 2],
    /// One texel: the stops to brighten the picture by.
    pub stops: wgpu::TextureView,
    pub zones: wgpu::TextureView,
    /// The share of the way still to go since the picture last changed.
    left: f32,
}

impl ExposurePass {
    pub fn new(workshop: &Workshop, budget: &Budget) -> Self {
        let (gpu, program) = (workshop.gpu, workshop.program(&SHADER));
        let pipeline = |entry| program.whole_screen(entry, Output::Blended(HDR));
        Self {
            pipeline: pipeline("fragment"),
            zone_pipeline: budget.has_fine_camera().then(|| pipeline("zone")),
            inputs: Default::default(),
            stops: gpu.target("exposure", [1; 2], HDR),
            zones: gpu.target("zones", [ZONES[0] * ZONES[2], ZONES[1]], HDR),
            left: 1.0,
        }
    }

    pub fn is_adapted(&self) -> bool {
        self.left < UNNOTICED
    }

    /// The share of the way to go in a frame that comes `seconds` after the last.
    pub fn advance(&mut self, seconds: f32, picture_changed: bool) -> f32 {
        if !picture_changed && self.is_adapted() {
            return 0.0;
        }
        let kept = (-seconds / ADAPTATION_SECONDS).exp();
        self.left = kept * if picture_changed { 1.0 } else { self.left };
        1.0 - kept
    }

    pub fn draw(&mut self, recorder: &mut Recorder, targets: &Targets) {
        let inputs = &mut self.inputs[targets.latest];
        inputs.update(recorder.gpu, &Inputs { picture: &targets.history[targets.latest] });
        let zones = self.zone_pipeline.iter().map(|pipeline| ("zones", pipeline, &self.zones));
        for (name, pipeline, target) in zones.chain([("exposure", &self.pipeline, &self.stops)]) {
            let mut pass = recorder.pass(name, &[Attach::Keep(target)], Depth::None);
            inputs.set(&mut pass, 1);
            pass.cover(pipeline);
        }
    }
}
