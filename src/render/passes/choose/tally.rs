//! The indirect draws and the counters that fill them, which are read back a few frames later.

use std::sync::mpsc::{Receiver, channel};

use wgpu::BufferUsages;

use super::{BINS, MOST_BATCHES};
use crate::catalogue::bake::CLUSTER_QUADS;
use crate::render::passes::parts::*;
use crate::render::resident::library::DrawList;

const DRAWS: usize = MOST_BATCHES * DrawList::ALL.len();
/// Room for the rest of `Tally` in `choose/tally.wgsl`.
const COUNTER_BYTES: usize = (2 * BINS * DrawList::ALL.len() + 16) * size_of::<u32>();

gpu_struct! {
    /// The arguments of an indexed draw, and then what it draws.
    struct Draw {
        indices: u32,
        instances: u32,
        /// The first index, the base vertex and the first instance, of which some adapters take only 0.
        first_index: u32,
        base_vertex: u32,
        first_instance: u32,
        /// Its part of `drawn`, or for impostors of `posed`.
        first: u32,
        count: u32,
        /// For impostors, with the props that were drawn as meshes.
        props: u32,
    }
}

/// What one frame drew.
#[derive(Clone, Copy, Default)]
pub(in crate::render) struct Drawn {
    pub triangles: usize,
    pub props: usize,
}

pub(in crate::render) struct Tally {
    pub buffer: wgpu::Buffer,
    readable: wgpu::Buffer,
    /// The batches that count toward each figure of the frame being read.
    awaited: Option<([usize; 2], Receiver<bool>)>,
}

impl Tally {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Self {
            buffer: gpu.empty_buffer("tally", size_of::<[Draw; DRAWS]>() + COUNTER_BYTES, usage),
            readable: gpu.empty_buffer(
                "tally read",
                size_of::<[Draw; DRAWS]>(),
                BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            ),
            awaited: None,
        }
    }

    pub fn clear(&self, recorder: &mut Recorder) {
        recorder.encoder.clear_buffer(&self.buffer, 0, None);
    }

    /// Asks for the props of a frame's first `seen` batches and the triangles of its first `every_frame`, unless an
    /// earlier frame's are still coming.
    pub fn request(&mut self, recorder: &mut Recorder, [seen, every_frame]: [usize; 2]) {
        if self.awaited.is_none() {
            let (sender, receiver) = channel();
            recorder.encoder.copy_buffer_to_buffer(&self.buffer, 0, &self.readable, 0, self.readable.size());
            recorder.encoder.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., move |result| {
                _ = sender.send(result.is_ok())
            });
            self.awaited = Some(([seen, every_frame], receiver));
        }
    }

    /// The answer, once, when it has come.
    pub fn collect(&mut self) -> Option<Drawn> {
        let (batches, is_mapped) =
            self.awaited.as_ref().and_then(|(batches, news)| Some((*batches, news.try_recv().ok()?)))?;
        self.awaited = None;
        let draws: Vec<Draw> =
            bytemuck::pod_collect_to_vec(&self.readable.get_mapped_range(..).ok().filter(|_| is_mapped)?);
        self.readable.unmap();
        let [seen, every_frame] = batches.map(|batches| draws[..batches * DrawList::ALL.len()].iter());
        Some(Drawn {
            triangles: every_frame.map(|draw| 2 * CLUSTER_QUADS * draw.instances as usize).sum(),
            props: seen.map(|draw| draw.props as usize).sum(),
        })
    }
}
