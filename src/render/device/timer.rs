//! Measures each pass on the GPU, where the adapter can, without ever waiting for the answer.

use std::sync::mpsc::{Receiver, channel};

use wgpu::BufferUsages;

use super::Gpu;

const MOST_PASSES: usize = 16;
const BYTES: usize = MOST_PASSES * 2 * size_of::<u64>();

/// Metal's timestamps are valid only once their submission has completed, so a later one resolves them.
#[derive(Clone, Copy)]
enum Wait {
    Completion,
    Mapping,
}

pub(in crate::render) struct Timer {
    queries: Option<wgpu::QuerySet>,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    passes: Vec<&'static str>,
    /// What the last frame timed is waiting for. No frame is timed meanwhile.
    awaited: Option<(Wait, Receiver<bool>)>,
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
    pub fn submit(&mut self, gpu: &Gpu, encoder: wgpu::CommandEncoder) {
        if self.awaited.is_none() && !self.passes.is_empty() {
            let (sender, receiver) = channel();
            encoder.on_submitted_work_done(move || _ = sender.send(true));
            self.awaited = Some((Wait::Completion, receiver));
        }
        gpu.queue.submit([encoder.finish()]);
    }

    /// Takes the next step toward the awaited times, if it can.
    pub fn collect(&mut self, gpu: &Gpu) {
        match self.awaited.as_ref().and_then(|(wait, news)| Some((*wait, news.try_recv().ok()?))) {
            None => {}
            Some((Wait::Completion, _)) => self.resolve(gpu),
            Some((Wait::Mapping, is_mapped)) => {
                if is_mapped {
                    self.read(gpu);
                }
                self.passes.clear();
                self.awaited = None;
            }
        }
    }

    fn resolve(&mut self, gpu: &Gpu) {
        let Some(queries) = &self.queries else { return };
        let mut encoder =
            gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("pass times") });
        encoder.resolve_query_set(queries, 0..2 * self.passes.len() as u32, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, None);
        let (sender, receiver) = channel();
        encoder.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., move |result| {
            _ = sender.send(result.is_ok())
        });
        gpu.queue.submit([encoder.finish()]);
        self.awaited = Some((Wait::Mapping, receiver));
    }

    fn read(&mut self, gpu: &Gpu) {
        if let Ok(bytes) = self.readable.get_mapped_range(..) {
            let ticks: Vec<u64> = bytemuck::pod_collect_to_vec(&bytes[..2 * self.passes.len() * size_of::<u64>()]);
            let period = gpu.queue.get_timestamp_period();
            let spans = ticks.chunks_exact(2).map(|pair| milliseconds(pair[0], pair[1], period));
            self.times =
                self.passes.iter().copied().zip(spans).filter_map(|(pass, span)| Some((pass, span?))).collect();
            self.whole = milliseconds(ticks[0], ticks[ticks.len() - 1], period).filter(|&whole| whole > 0.0);
        }
        self.readable.unmap();
    }
}

/// `None` where the adapter wrote no timestamp, which reads as 0 or, on Metal, as the largest number.
fn milliseconds(start: u64, end: u64, period: f32) -> Option<f32> {
    (start > 0 && end < u64::MAX).then_some(end.checked_sub(start)? as f32 * period / 1e6)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_timestamp_is_no_time() {
        let spans = [(5, 2_000_005), (0, 9_000_000_000), (5, 0), (5, u64::MAX)].map(|(a, b)| milliseconds(a, b, 1.0));
        assert_eq!(spans, [Some(2.0), None, None, None]);
    }
}
