//! The light from around: the sky's, and what the ground and all that stands on it pass on.
//!
//! Probes lie on grids that follow the ground and wrap round as the eye moves, each four times as wide as the last. A few
//! rows are traced again in every frame. Each round reads the last, so the light makes one more bounce.

use wgpu::TextureUsages;

use super::accumulate::Change;
use super::parts::*;
use super::shadows::{ShadowBindings, Shadows};
use crate::render::budget::Budget;
use crate::render::device::pipeline::{HDR, Kernel};
use crate::render::resident::nearfield::NearfieldMaps;

pub(super) const SHADER: Shader =
    Shader { name: "probes", groups: &[SharedBindings::LAYOUT, ShadowBindings::LAYOUT, Inputs::LAYOUT] };
/// The grids, and the probes above each other in one.
pub(in crate::render) const PROBE_GRIDS: u32 = 5;
pub(in crate::render) const PROBE_LAYERS: u32 = 4;
/// The frames in a round, and the rounds that a new world has at once.
const TURNS: u32 = 8;
const FIRST_ROUNDS: u32 = 2;
/// The frames between idle turns. It shares no factor with `TURNS`, so that every row has one.
const IDLE_FRAMES: u32 = 5;

bindings! {
    struct Inputs {
        thicket_texture: TextureView = Slot::VOLUME,
        probe_texture: TextureView = Slot::VOLUME,
        traced_texture: TextureView = Slot::WRITABLE_VOLUME,
    }
}

pub(in crate::render) struct ProbePass {
    kernel: Kernel,
    inputs: CachedGroup,
    /// See `light/around.wgsl`.
    pub probes: wgpu::TextureView,
    /// What is written while that is read.
    traced: wgpu::TextureView,
    /// The turns that the last change still needs, and the frames since an idle one.
    owed: u32,
    drifted: u32,
}

impl ProbePass {
    pub fn new(workshop: &Workshop, budget: &Budget) -> Self {
        let (gpu, size) = (workshop.gpu, [budget.probe_side, budget.probe_side, 3 * PROBE_GRIDS * PROBE_LAYERS]);
        Self {
            kernel: workshop.program(&SHADER).kernel("trace_probes"),
            inputs: CachedGroup::default(),
            owed: 0,
            drifted: 0,
            probes: gpu.volume("probes", size, HDR, TextureUsages::COPY_DST),
            traced: gpu.volume("traced probes", size, HDR, TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC),
        }
    }

    pub fn run(
        &mut self,
        recorder: &mut Recorder,
        near: &NearfieldMaps,
        shadows: &Shadows,
        is_new_world: bool,
        change: Change,
    ) {
        // In a frame in which only the clouds' shadows have drifted, a turn is seldom worth taking.
        self.drifted = (self.drifted + u32::from(change == Change::Time)) % IDLE_FRAMES;
        let is_idle_turn = change == Change::Time && self.drifted == 0;
        self.owed = match change {
            _ if is_new_world => 0,
            Change::Anything => FIRST_ROUNDS * TURNS,
            _ => self.owed.saturating_sub(1),
        };
        if !is_new_world && !is_idle_turn && self.owed == 0 {
            return;
        }
        let inputs =
            Inputs { thicket_texture: &near.thicket, probe_texture: &self.probes, traced_texture: &self.traced };
        self.inputs.update(recorder.gpu, &inputs);
        let (traced, (rounds, turns)) =
            (self.traced.texture(), if is_new_world { (FIRST_ROUNDS, 1) } else { (1, TURNS) });
        for _ in 0..rounds {
            let mut pass = recorder.compute("probes");
            pass.set_pipeline(&self.kernel);
            pass.set_bind_group(1, shadows.group.get(), &[]);
            pass.set_bind_group(2, self.inputs.get(), &[]);
            pass.dispatch_workgroups(1, traced.height() / turns, PROBE_GRIDS * PROBE_LAYERS);
            drop(pass);
            recorder.encoder.copy_texture_to_texture(
                traced.as_image_copy(),
                self.probes.texture().as_image_copy(),
                traced.size(),
            );
        }
    }
}
