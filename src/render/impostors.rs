//! Draws props as pictures on quads. Vertices fetch their own prop, because tiny instances fill a GPU's warps poorly.

use std::ops::Range;

use super::Gpu;
use super::kit::{Output, Program, STORAGE};
use crate::stream::{Budget, Image, MIRRORS, Prop, Selection, Streamer};

/// Quads in the index buffer, and so in one draw.
const BATCH: usize = 1 << 14;
/// The most props in one buffer, well within any adapter's limit.
const MOST_PROPS: usize = 1 << 21;

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Picture,
    WorldShadow,
    NearShadow,
}

/// Some consecutive props of one chunk.
pub(super) struct Run {
    slot: usize,
    pub props: Range<usize>,
    image: Image,
}

pub(super) struct ImpostorPass {
    layout: wgpu::BindGroupLayout,
    pipelines: [wgpu::RenderPipeline; 3],
    indices: wgpu::Buffer,
    /// Each cache slot's props.
    slots: Vec<Option<wgpu::BindGroup>>,
}

impl ImpostorPass {
    pub fn new(gpu: &Gpu, budget: &Budget, frame: &wgpu::BindGroupLayout) -> Self {
        let layout = gpu.layout("props", &[STORAGE]);
        let program = Program::new(gpu, "impostors", budget, &[frame, &layout]);
        let indices: Vec<u16> =
            (0..BATCH as u16).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner)).collect();
        let shadow = |vertex| program.pipeline(vertex, Some("cut_out"), Output::ShadowMap);
        let pipelines = [
            program.pipeline("vertex", Some("fragment"), Output::Surfaces(false)),
            shadow("world_shadow"),
            shadow("near_shadow"),
        ];
        Self { pipelines, indices: gpu.buffer("quads", &indices, wgpu::BufferUsages::INDEX), slots: Vec::new(), layout }
    }

    fn bind(&self, gpu: &Gpu, props: &[Prop]) -> Option<wgpu::BindGroup> {
        let buffer = (!props.is_empty())
            .then(|| gpu.buffer("props", &props[..props.len().min(MOST_PROPS)], wgpu::BufferUsages::STORAGE))?;
        Some(gpu.group("props", &self.layout, [buffer.as_entire_binding()]))
    }

    pub fn clear(&mut self) {
        self.slots.clear();
    }

    pub fn upload(&mut self, gpu: &Gpu, slot: usize, props: &[Prop]) {
        self.slots.resize(self.slots.len().max(slot + 1), None);
        self.slots[slot] = self.bind(gpu, props);
    }

    /// From each stand, the props that show at its nearest, given the metres that a pixel covers per metre of distance.
    pub fn runs(streamer: &Streamer, selection: &Selection, footprint: f32) -> Vec<Run> {
        let run = |stand: &crate::stream::Stand| {
            let chunk = streamer.cache.slot(stand.slot);
            let group = chunk.groups[stand.group].props.clone();
            let shown = chunk.props[group.clone()].partition_point(|prop| prop.reach > stand.distance * footprint);
            (shown > 0).then_some(Run { slot: stand.slot, props: group.start..group.start + shown, image: stand.image })
        };
        selection.stands.iter().filter_map(run).collect()
    }

    fn begin(&self, pass: &mut wgpu::RenderPass, purpose: Purpose) {
        pass.set_pipeline(&self.pipelines[purpose as usize]);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, purpose: Purpose, runs: &[Run]) {
        self.begin(pass, purpose);
        for run in runs {
            pass.set_bind_group(1, self.slots[run.slot].as_ref(), &[]);
            let image = (run.image.0[1] + MIRRORS) * (2 * MIRRORS + 1) + run.image.0[0] + MIRRORS;
            draw_quads(pass, run.props.clone(), image as u32);
        }
    }

    pub fn draw_world_shadow(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, props: &[Prop]) {
        self.begin(pass, Purpose::WorldShadow);
        if let Some(group) = self.bind(gpu, props) {
            pass.set_bind_group(1, &group, &[]);
            draw_quads(pass, 0..props.len(), 0);
        }
    }
}

fn draw_quads(pass: &mut wgpu::RenderPass, props: Range<usize>, instance: u32) {
    let end = props.end.min(MOST_PROPS);
    for first in (props.start..end).step_by(BATCH) {
        pass.draw_indexed(0..6 * (end - first).min(BATCH) as u32, 4 * first as i32, instance..instance + 1);
    }
}
