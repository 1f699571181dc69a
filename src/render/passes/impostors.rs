//! Draws props as pictures on quads. Vertices fetch their own prop, because tiny instances fill a GPU's warps poorly.
//!
//! The CPU picks only whole groups. Each prop is thinned out, or left to its mesh, by the vertex shader.

use std::ops::Range;

use super::parts::*;
use crate::stream::{Prop, Selection, Streamer, VisibleGroup};

pub(super) const SHADER: Shader = Shader { name: "impostors", groups: &[SharedBindings::LAYOUT, Inputs::LAYOUT] };
/// Quads in the index buffer, and so in one draw. One more would use the index 0xFFFF, which Metal takes for a restart.
const BATCH: usize = (1 << 14) - 1;
/// The most props in one buffer, well within any adapter's limit.
const MOST_PROPS: usize = 1 << 21;

bindings! {
    struct Inputs {
        props: Buffer = Slot::storage("array<Prop>"),
    }
}

/// Some consecutive props of one chunk.
struct Run {
    slot: usize,
    props: Range<usize>,
}

pub(in crate::render) struct ImpostorPass {
    pipeline: wgpu::RenderPipeline,
    world_shadow: wgpu::RenderPipeline,
    near_shadow: wgpu::RenderPipeline,
    indices: wgpu::Buffer,
    /// Each cache slot's props.
    slots: Vec<CachedGroup>,
    seen: Vec<Run>,
    casters: Vec<Run>,
}

impl ImpostorPass {
    pub fn new(gpu: &Gpu, prelude: &str) -> Self {
        let program = Program::new(gpu, &SHADER, prelude);
        let indices: Vec<u16> =
            (0..BATCH as u16).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner)).collect();
        Self {
            pipeline: program.pipeline("vertex", Some("fragment"), Output::GBuffer { back_faces: true }),
            world_shadow: program.pipeline("world_shadow", Some("cut_out"), Output::ShadowMap),
            near_shadow: program.pipeline("near_shadow", Some("cut_out"), Output::ShadowMap),
            indices: gpu.buffer("quads", &indices, wgpu::BufferUsages::INDEX),
            slots: Vec::new(),
            seen: Vec::new(),
            casters: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.slots.clear();
    }

    pub fn upload(&mut self, gpu: &Gpu, slot: usize, props: &[Prop]) {
        self.slots.resize_with(self.slots.len().max(slot + 1), CachedGroup::default);
        self.slots[slot] = bind(gpu, props);
    }

    /// `footprint` is the metres that a pixel covers per metre of distance.
    pub fn prepare(&mut self, streamer: &Streamer, selection: &Selection, footprint: f32) {
        self.seen = runs(streamer, selection, footprint);
    }

    pub fn prepare_shadow(&mut self, streamer: &Streamer, selection: &Selection, footprint: f32) {
        self.casters = runs(streamer, selection, footprint);
    }

    pub fn count(&self) -> usize {
        self.seen.iter().map(|run| run.props.len()).sum()
    }

    pub fn draw(&self, pass: &mut Pass) {
        self.draw_runs(pass, &self.pipeline, &self.seen);
    }

    pub fn draw_near_shadow(&self, pass: &mut Pass) {
        self.draw_runs(pass, &self.near_shadow, &self.casters);
    }

    pub fn draw_world_shadow(&self, gpu: &Gpu, pass: &mut Pass, props: &[Prop]) {
        self.begin(pass, &self.world_shadow);
        bind(gpu, props).set(pass, 1);
        draw_quads(pass, 0..props.len());
    }

    fn begin(&self, pass: &mut Pass, pipeline: &wgpu::RenderPipeline) {
        pass.set_pipeline(pipeline);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
    }

    fn draw_runs(&self, pass: &mut Pass, pipeline: &wgpu::RenderPipeline, runs: &[Run]) {
        self.begin(pass, pipeline);
        for run in runs {
            self.slots[run.slot].set(pass, 1);
            draw_quads(pass, run.props.clone());
        }
    }
}

fn bind(gpu: &Gpu, props: &[Prop]) -> CachedGroup {
    let mut group = CachedGroup::default();
    if !props.is_empty() {
        let props = &gpu.buffer("props", &props[..props.len().min(MOST_PROPS)], wgpu::BufferUsages::STORAGE);
        group.update(gpu, &Inputs { props });
    }
    group
}

/// From each group, the props that show at its nearest.
fn runs(streamer: &Streamer, selection: &Selection, footprint: f32) -> Vec<Run> {
    let run = |&VisibleGroup { slot, group, distance }: &VisibleGroup| {
        let chunk = streamer.cache.slot(slot);
        let props = chunk.groups[group].props.clone();
        let shown = chunk.props[props.clone()].partition_point(|prop| prop.reach > distance * footprint);
        (shown > 0).then_some(Run { slot, props: props.start..props.start + shown })
    };
    selection.prop_groups.iter().filter_map(run).collect()
}

fn draw_quads(pass: &mut Pass, props: Range<usize>) {
    let end = props.end.min(MOST_PROPS);
    for first in (props.start..end).step_by(BATCH) {
        pass.draw_indexed(0..6 * (end - first).min(BATCH) as u32, 4 * first as i32, 0..1);
    }
}
