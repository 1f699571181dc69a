//! Measures each pass on the GPU, where the adapter can, without ever waiting for the answer.

use std::sync::mpsc::{Receiver, channel};

use wgpu::BufferUsages;

use super::Gpu;

const MOST_PASSES: usize = 16;
const BYTES: usize = MOST_PASSES * 2 * size_of::<u64>();

pub(in crate::render) struct Timer {
    queries: Option<wgpu::QuerySet>,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    passes: Vec<&'static str>,
    /// Says when the last frame timed can be read. No frame is timed meanwhile.
    awaited: Option<Receiver<bool>>,
    /// Each pass's milliseconds in the last frame read.
    pub times: Vec<(&'static str, f32)>,
    /// From the start of its first to the end of its last. Passes overlap on some GPUs, so their sum can be more.
    pub whole: Option<f32>,
}

impl Timer {
    pub fn new(gpu: &Gpu) -> Self {
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some("pass times"),
            ty: wgpu::QueryType::Timestamp,
            count: 2 * MOST_PASSES as u32,
        };
        Self {
            queries: gpu
                .device
                .features()
                .contains(wgpu::Features::TIMESTAMP_QUERY)
                .then(|| gpu.device.create_query_set(&descriptor)),
            resolved: gpu.empty_buffer("pass times", BYTES, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: gpu.empty_buffer("pass times read", BYTES, BufferUsages::MAP_READ | BufferUsages::COPY_DST),
            passes: Vec::new(),
            awaited: None,
            times: Vec::new(),
            whole: None,
        }
    }

    pub fn pass(&mut self, name: &'static str) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let query_set = self.queries.as_ref().filter(|_| self.awaited.is_none())?;
        let first = 2 * self.passes.len() as u32;
        self.passes.push(name);
        Some(wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        })
    }

    /// Submits a frame, and asks for its times.
    pub fn submit(&mut self, gpu: &Gpu, mut encoder: wgpu::CommandEncoder) {
        if let Some(queries) = self.queries.as_ref().filter(|_| self.awaited.is_none() && !self.passes.is_empty()) {
            encoder.resolve_query_set(queries, 0..2 * self.passes.len() as u32, &self.resolved, 0);
            encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, None);
            let (sender, receiver) = channel();
            encoder.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., move |result| {
                _ = sender.send(result.is_ok())
            });
            self.awaited = Some(receiver);
        }
        gpu.queue.submit([encoder.finish()]);
    }

    /// Takes the awaited times, if they have come.
    pub fn collect(&mut self, gpu: &Gpu) {
        if self.awaited.as_ref().and_then(|awaited| awaited.try_recv().ok()) != Some(true) {
            return;
        }
        if let Ok(bytes) = self.readable.get_mapped_range(..) {
            let ticks: Vec<u64> = bytemuck::pod_collect_to_vec(&bytes);
            let milliseconds =
                |pair: &[u64]| pair[1].saturating_sub(pair[0]) as f32 * gpu.queue.get_timestamp_period() / 1e6;
            self.times = self.passes.iter().copied().zip(ticks.chunks_exact(2).map(milliseconds)).collect();
            self.whole = Some(milliseconds(&[ticks[0], ticks[2 * self.passes.len() - 1]])).filter(|&whole| whole > 0.0);
        }
        self.readable.unmap();
        self.passes.clear();
        self.awaited = None;
    }
}
