//! Measures a frame's passes on the GPU, as far as the adapter can, without ever waiting for the answer.

use std::sync::mpsc::{Receiver, channel};

use wgpu::{BufferUsages, Features, PipelineStatisticsTypes, QueryType};

use super::Gpu;

const MOST_PASSES: u32 = 64;
/// The bytes for each kind of query, of which a pass has at most two numbers.
const SECTION: u64 = MOST_PASSES as u64 * 2 * size_of::<u64>() as u64;

/// What a pass does, which decides how it is counted.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::render) enum Role {
    /// It runs a material or a light shader.
    Shading,
    Other,
    Compute,
}

/// What the GPU did in one frame.
#[derive(Clone, Default)]
pub(crate) struct Measurements {
    /// Each pass's milliseconds. Empty where the adapter cannot tell.
    pub pass_times: Vec<(&'static str, f32)>,
    /// From the start of the first pass to the end of the last. Passes overlap on some GPUs, so their sum can be more.
    pub frame_time: Option<f32>,
    /// Absent unless they were asked for, and the adapter can count.
    pub counts: Option<Counts>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    pub triangles: u64,
    pub fragments: u64,
    /// The pixels that a material or a light shader ran for.
    pub shaded: u64,
}

/// Metal's timestamps are valid only once their submission has completed, so a later one resolves them.
#[derive(Clone, Copy)]
enum Wait {
    Completion,
    Mapping,
}

/// The queries that one pass is to write.
#[derive(Default)]
pub(super) struct Queries<'a> {
    /// A set, and the first of two places in it.
    pub times: Option<(&'a wgpu::QuerySet, u32)>,
    /// The sets of pipeline statistics and of samples passed, and the place in both.
    pub counts: Option<(&'a [wgpu::QuerySet; 2], u32)>,
}

pub(in crate::render) struct Meter {
    times: Option<wgpu::QuerySet>,
    counts: Option<[wgpu::QuerySet; 2]>,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    passes: Vec<(&'static str, Role)>,
    /// What the last frame measured is waiting for. No frame is measured meanwhile.
    awaited: Option<(Wait, Receiver<bool>)>,
    pub latest: Measurements,
}

fn query_set(gpu: &Gpu, label: &str, ty: QueryType, count: u32) -> wgpu::QuerySet {
    gpu.device.create_query_set(&wgpu::QuerySetDescriptor { label: Some(label), ty, count })
}

impl Meter {
    pub fn new(gpu: &Gpu) -> Self {
        let (can_time, bytes) = (gpu.device.features().contains(Features::TIMESTAMP_QUERY), 3 * SECTION as usize);
        Self {
            times: can_time.then(|| query_set(gpu, "pass times", QueryType::Timestamp, 2 * MOST_PASSES)),
            counts: None,
            resolved: gpu.empty_buffer("measurements", bytes, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: gpu.empty_buffer("measurements read", bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST),
            passes: Vec::new(),
            awaited: None,
            latest: Measurements::default(),
        }
    }

    /// Counts triangles and fragments from now on, which slows some GPUs. No frame may be waiting to be collected.
    pub fn start_counting(&mut self, gpu: &Gpu) {
        let wanted =
            PipelineStatisticsTypes::CLIPPER_INVOCATIONS | PipelineStatisticsTypes::FRAGMENT_SHADER_INVOCATIONS;
        let sets = [("statistics", QueryType::PipelineStatistics(wanted)), ("samples", QueryType::Occlusion)];
        self.counts = (gpu.device.features().contains(Features::PIPELINE_STATISTICS_QUERY))
            .then(|| sets.map(|(label, ty)| query_set(gpu, label, ty, MOST_PASSES)));
    }

    fn drawn(&self) -> impl Iterator<Item = Role> {
        self.passes.iter().map(|pass| pass.1).filter(|&role| role != Role::Compute)
    }

    pub(super) fn pass(&mut self, name: &'static str, role: Role) -> Queries<'_> {
        if self.awaited.is_some() || self.times.is_none() {
            return Queries::default();
        }
        let (place, drawn) = (self.passes.len() as u32, self.drawn().count() as u32);
        self.passes.push((name, role));
        Queries {
            times: self.times.as_ref().map(|set| (set, 2 * place)),
            counts: self.counts.as_ref().map(|sets| (sets, drawn)),
        }
    }

    /// Submits a frame, and asks for its measurements.
    pub fn submit(&mut self, gpu: &Gpu, encoder: wgpu::CommandEncoder) {
        if self.awaited.is_none() && !self.passes.is_empty() {
            let (sender, receiver) = channel();
            encoder.on_submitted_work_done(move || _ = sender.send(true));
            self.awaited = Some((Wait::Completion, receiver));
        }
        gpu.queue.submit([encoder.finish()]);
    }

    /// Takes the next step toward the awaited measurements, if it can.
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
        let mut encoder =
            gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("measurements") });
        let times = self.times.iter().map(|set| (set, 2 * self.passes.len()));
        let counts = self.counts.iter().flatten().map(|set| (set, self.drawn().count()));
        for (section, (set, count)) in (0..).zip(times.chain(counts)) {
            encoder.resolve_query_set(set, 0..count as u32, &self.resolved, section * SECTION);
        }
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
            let [ticks, statistics, samples]: [Vec<u64>; 3] = [0, 1, 2]
                .map(|section| bytemuck::pod_collect_to_vec(&bytes[section * SECTION as usize..][..SECTION as usize]));
            let span = |from: usize, to: usize| milliseconds(ticks[from], ticks[to], gpu.queue.get_timestamp_period());
            let mut pass_times = Vec::<(&str, f32)>::new();
            for (place, &(name, _)) in self.passes.iter().enumerate() {
                match (span(2 * place, 2 * place + 1), pass_times.iter_mut().find(|known| known.0 == name)) {
                    (Some(time), Some(known)) => known.1 += time,
                    (time, _) => pass_times.extend(time.map(|time| (name, time))),
                }
            }
            let add = |sum: Counts, (place, role): (usize, Role)| Counts {
                triangles: sum.triangles + statistics[2 * place],
                fragments: sum.fragments + statistics[2 * place + 1],
                shaded: sum.shaded + if role == Role::Shading { samples[place] } else { 0 },
            };
            self.latest = Measurements {
                pass_times,
                frame_time: span(0, 2 * self.passes.len() - 1).filter(|&whole| whole > 0.0),
                counts: self.counts.as_ref().map(|_| self.drawn().enumerate().fold(Counts::default(), add)),
            };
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
