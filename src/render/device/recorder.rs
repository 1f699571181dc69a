//! Records a frame's passes, each labelled and timed, with the group that they share already set.

use wgpu::{LoadOp, TextureView};

use super::Gpu;
use super::bindings::CachedGroup;
use super::timer::Timer;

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
    Clear(&'a TextureView, f32),
    Keep(&'a TextureView),
    ReadOnly(&'a TextureView),
}

pub(in crate::render) struct Recorder<'a> {
    pub gpu: &'a Gpu,
    pub encoder: wgpu::CommandEncoder,
    timer: &'a mut Timer,
    shared: &'a CachedGroup,
}

impl<'a> Recorder<'a> {
    pub fn new(gpu: &'a Gpu, timer: &'a mut Timer, shared: &'a CachedGroup) -> Self {
        timer.collect(gpu);
        let encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("frame") });
        Self { gpu, encoder, timer, shared }
    }

    pub fn pass(&mut self, label: &'static str, colors: &[Attach], depth: Depth) -> wgpu::RenderPass<'_> {
        let store = wgpu::StoreOp::Store;
        let colors = colors.iter().map(|&color| {
            let (view, load) = match color {
                Attach::Clear(view) => (view, LoadOp::Clear(wgpu::Color::BLACK)),
                Attach::Keep(view) => (view, LoadOp::Load),
            };
            let ops = wgpu::Operations { load, store };
            Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
        });
        let depth = match depth {
            Depth::None => None,
            Depth::Clear(view, value) => Some((view, Some(LoadOp::Clear(value)))),
            Depth::Keep(view) => Some((view, Some(LoadOp::Load))),
            Depth::ReadOnly(view) => Some((view, None)),
        };
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &colors.collect::<Vec<_>>(),
            depth_stencil_attachment: depth.map(|(view, load)| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: load.map(|load| wgpu::Operations { load, store }),
                stencil_ops: None,
            }),
            timestamp_writes: self.timer.pass(label),
            ..Default::default()
        });
        self.shared.set(&mut pass, 0);
        pass
    }

    pub fn submit(self) {
        self.timer.submit(self.gpu, self.encoder);
    }
}
