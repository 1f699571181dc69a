//! Records a frame's passes, each labelled and measured, with the group that they share already set.

use std::ops::{Deref, DerefMut, Range};

use wgpu::{LoadOp, TextureView};

use super::Gpu;
use super::bindings::CachedGroup;
use super::meter::{Meter, Role};

/// What a pass does with a target.
#[derive(Clone, Copy)]
pub(in crate::render) enum Attach<'a> {
    Clear(&'a TextureView),
    Keep(&'a TextureView),
}

/// What a pass does with its depth buffer.
#[derive(Clone, Copy)]
pub(in crate::render) enum Depth<'a> {
    None,
    Clear(&'a TextureView),
    Keep(&'a TextureView),
    ReadOnly(&'a TextureView),
}

pub(in crate::render) struct Recorder<'a> {
    pub gpu: &'a Gpu,
    pub encoder: wgpu::CommandEncoder,
    meter: &'a mut Meter,
    shared: &'a CachedGroup,
    draw_calls: u32,
}

/// A render pass that counts its draw calls.
pub(in crate::render) struct Pass<'a> {
    pass: wgpu::RenderPass<'a>,
    draw_calls: &'a mut u32,
    is_counted: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(gpu: &'a Gpu, meter: &'a mut Meter, shared: &'a CachedGroup) -> Self {
        meter.collect(gpu);
        let encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("frame") });
        Self { gpu, encoder, meter, shared, draw_calls: 0 }
    }

    pub fn pass(&mut self, label: &'static str, colors: &[Attach], depth: Depth) -> Pass<'_> {
        self.begin(label, Role::Other, colors, depth)
    }

    /// A pass that runs a material or a light shader.
    pub fn shading(&mut self, label: &'static str, colors: &[Attach], depth: Depth) -> Pass<'_> {
        self.begin(label, Role::Shading, colors, depth)
    }

    pub fn compute(&mut self, label: &'static str) -> wgpu::ComputePass<'_> {
        let timestamp_writes =
            self.meter.pass(label, Role::Compute).times.map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            });
        let mut pass =
            self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes });
        pass.set_bind_group(0, self.shared.get(), &[]);
        pass
    }

    fn begin(&mut self, label: &'static str, role: Role, colors: &[Attach], depth: Depth) -> Pass<'_> {
        let store = wgpu::StoreOp::Store;
        let colors = colors.iter().map(|&color| {
            let (view, load) = match color {
                Attach::Clear(view) => (view, LoadOp::Clear(wgpu::Color::TRANSPARENT)),
                Attach::Keep(view) => (view, LoadOp::Load),
            };
            let ops = wgpu::Operations { load, store };
            Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
        });
        let depth = match depth {
            Depth::None => None,
            Depth::Clear(view) => Some((view, Some(LoadOp::Clear(0.0)))),
            Depth::Keep(view) => Some((view, Some(LoadOp::Load))),
            Depth::ReadOnly(view) => Some((view, None)),
        };
        let queries = self.meter.pass(label, role);
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &colors.collect::<Vec<_>>(),
            depth_stencil_attachment: depth.map(|(view, load)| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: load.map(|load| wgpu::Operations { load, store }),
                stencil_ops: None,
            }),
            timestamp_writes: queries.times.map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            }),
            occlusion_query_set: queries.counts.map(|([_, samples], _)| samples),
            ..Default::default()
        });
        if let Some(([statistics, _], place)) = queries.counts {
            pass.begin_pipeline_statistics_query(statistics, place);
            pass.begin_occlusion_query(place);
        }
        self.shared.set(&mut pass, 0);
        Pass { pass, draw_calls: &mut self.draw_calls, is_counted: queries.counts.is_some() }
    }

    /// Gives the number of draw calls.
    pub fn submit(self) -> u32 {
        self.meter.submit(self.gpu, self.encoder);
        self.draw_calls
    }
}

impl Pass<'_> {
    pub fn draw(&mut self, vertices: Range<u32>, instances: Range<u32>) {
        *self.draw_calls += 1;
        self.pass.draw(vertices, instances);
    }

    pub fn draw_indexed(&mut self, indices: Range<u32>, instances: Range<u32>) {
        *self.draw_calls += 1;
        self.pass.draw_indexed(indices, 0, instances);
    }

    pub fn draw_indexed_indirect(&mut self, arguments: &wgpu::Buffer, offset: u64) {
        *self.draw_calls += 1;
        self.pass.draw_indexed_indirect(arguments, offset);
    }

    /// One triangle over the whole target.
    pub fn cover(&mut self, pipeline: &wgpu::RenderPipeline) {
        self.set_pipeline(pipeline);
        self.draw(0..3, 0..1);
    }
}

impl<'a> Deref for Pass<'a> {
    type Target = wgpu::RenderPass<'a>;

    fn deref(&self) -> &Self::Target {
        &self.pass
    }
}

impl DerefMut for Pass<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.pass
    }
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        if self.is_counted {
            self.pass.end_occlusion_query();
            self.pass.end_pipeline_statistics_query();
        }
    }
}
