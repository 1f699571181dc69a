//! Chooses, in compute, the things to draw and their levels of detail, and fills the indirect draws.
//!
//! The CPU only lists whole groups of props and squares of cover, in batches. A batch is one band of distance in the
//! view, or one part of a shadow map. Each gets a draw for every [`DrawList`].

mod squares;
mod tally;

use glam::{Mat4, UVec2, Vec2, Vec3};
use wgpu::BufferUsages;

pub(in crate::render) use self::squares::{Square, squares};
pub(in crate::render) use self::tally::{Draw, Drawn, Tally};
use super::parts::*;
use crate::catalogue::bake::CLUSTER_QUADS;
use crate::render::device::bindings::STRIDE;
use crate::render::device::pipeline::Kernel;
use crate::render::resident::Resident;
use crate::render::resident::chunks::Chunks;
use crate::render::resident::library::{DrawList, LibraryBindings};
use crate::render::targets::PYRAMID_TILE;
use crate::stream::{Streamer, VisibleGroup};

pub(super) const SHADER: Shader =
    Shader { name: "choose", groups: &[SharedBindings::LAYOUT, LibraryBindings::LAYOUT, Work::LAYOUT] };
pub(in crate::render) const MOST_BATCHES: usize = 8;
/// The bins of distance that each list of clusters is sorted into.
pub(in crate::render) const BINS: usize = 32;
/// The workgroups that share a batch's clusters between them.
pub(in crate::render) const SORTERS: u32 = 128;
/// The most things drawn as meshes in a frame, and the most clusters.
pub(in crate::render) const MOST_MESHES: usize = 1 << 18;
const MOST_CLUSTERS: usize = 3 << 18;

gpu_struct! {
    struct Batch {
        clip_from_relative: Mat4,
        /// Toward the light that it is seen from, or nothing for the eye.
        light: Vec3,
        number: u32,
        /// The metres of error allowed: anywhere, and for each metre from the eye.
        error: Vec2,
        first_run: u32,
        /// Whether the depth pyramid is of its own picture.
        has_pyramid: u32,
        /// The eye's error for each metre, which cover has in any batch, so that its shadows fit it.
        cover_error: f32,
        padding: f32,
        more_padding: Vec2,
    }
}

gpu_struct! {
    /// Some consecutive props of the pool. See [`VisibleGroup`].
    struct Run {
        middle: Vec3,
        first: u32,
        half: Vec3,
        count: u32,
        distance: f32,
        /// Their chunk's, and its metres between samples.
        slot: f32,
        spacing: f32,
        padding: f32,
    }
}

gpu_struct! {
    /// A thing as it stands in this frame. See `things/posed.wgsl`.
    struct Posed {
        foot: Vec3,
        look: u32,
        rotation: [u32; 2],
        scale: u32,
        tint: u32,
        bend: [u32; 2],
        slope: u32,
        rest: u32,
    }
}

gpu_struct! {
    struct DrawnCluster {
        /// Its thing's place in `posed`, and its own in the library.
        thing: u32,
        cluster: u32,
        /// For a shoot's, the first corner of the card that it replaces. For any other, a bit for each card that is replaced.
        cards: u32,
    }
}

bindings! {
    struct Work {
        batch: Buffer = Slot::indexed("Batch"),
        runs: Buffer = Slot::storage("array<Run>"),
        props: Buffer = Slot::storage("array<Prop>"),
        squares: Buffer = Slot::storage("array<Square>"),
        cover_rules: Buffer = Slot::uniform("array<CoverRule, MOST_COVER>"),
        density_texture: TextureView = Slot::LAYERS,
        depth_texture: TextureView = Slot::DEPTH,
        pyramid: Buffer = Slot::writable("array<f32>"),
        tally: Buffer = Slot::writable("Tally"),
        posed: Buffer = Slot::writable("array<Posed>"),
        candidates: Buffer = Slot::writable("array<Candidate>"),
        drawn: Buffer = Slot::writable("array<DrawnCluster>"),
    }
}

/// A batch that has been listed.
#[derive(Clone, Copy)]
pub(in crate::render) struct Job {
    pub number: u32,
    runs: u32,
    /// Its squares of cover, and the rules for each.
    cover: [u32; 2],
}

impl Job {
    pub fn is_empty(&self) -> bool {
        self.runs == 0 && self.cover.contains(&0)
    }

    pub fn offset(&self) -> [u32; 1] {
        [self.number * STRIDE]
    }
}

pub(in crate::render) struct ChoosePass {
    /// In the order that they run in.
    kernels: [Kernel; 6],
    group: CachedGroup,
    /// This frame's, on the CPU and then on the GPU.
    listed: (Vec<u8>, Vec<Run>),
    pub batches: List,
    runs: List,
    squares: List,
    pub tally: Tally,
    pub posed: wgpu::Buffer,
    candidates: wgpu::Buffer,
    pub drawn: wgpu::Buffer,
}

fn posed(gpu: &Gpu, bytes: u64) -> wgpu::Buffer {
    gpu.empty_buffer("posed", bytes as usize, BufferUsages::STORAGE)
}

impl ChoosePass {
    pub fn new(workshop: &Workshop) -> Self {
        let (gpu, program) = (workshop.gpu, workshop.program(&SHADER));
        let words = |label, each: usize| {
            gpu.empty_buffer(label, MOST_CLUSTERS * each * size_of::<u32>(), BufferUsages::STORAGE)
        };
        Self {
            kernels: ["build_pyramid", "pose_props", "sow_cover", "cull_clusters", "allot_draws", "sort_clusters"]
                .map(|entry| program.kernel(entry)),
            group: CachedGroup::default(),
            listed: Default::default(),
            batches: List::new(gpu, "batches"),
            runs: List::new(gpu, "runs"),
            squares: List::new(gpu, "squares"),
            tally: Tally::new(gpu),
            posed: posed(gpu, size_of::<Posed>() as u64),
            candidates: words("candidates", 5),
            drawn: words("drawn", 3),
        }
    }

    /// Lists a batch of some groups. With `has_bridges` it has those too.
    pub fn add(
        &mut self,
        batch: Batch,
        groups: &[VisibleGroup],
        has_bridges: bool,
        (streamer, chunks): (&Streamer, &Chunks),
    ) -> Job {
        let ((batches, runs), lattice) = (&mut self.listed, streamer.scene().terrain.lattice());
        let (number, first_run) = (batches.len() as u32 / STRIDE, runs.len() as u32);
        batches.extend_from_slice(bytemuck::bytes_of(&Batch { number, first_run, ..batch }));
        batches.resize(((number + 1) * STRIDE) as usize, 0);
        let run = |group: &VisibleGroup| {
            let held = &chunks.props[group.slot];
            Run {
                middle: group.middle,
                first: held.start + group.props.start,
                half: group.half,
                count: if held.is_empty() { 0 } else { group.props.len() as u32 },
                distance: group.distance,
                slot: group.slot as f32,
                spacing: lattice.spacing(streamer.cache.slot(group.slot).key.level) as f32,
                padding: 0.0,
            }
        };
        let bridges = Run {
            first: chunks.bridges.start,
            count: chunks.bridges.len() as u32,
            half: Vec3::splat(1e7),
            ..Run::default()
        };
        runs.extend((has_bridges && bridges.count > 0).then_some(bridges).into_iter().chain(groups.iter().map(run)));
        Job { number, runs: runs.len() as u32 - first_run, cover: [0; 2] }
    }

    /// Gives some jobs the frame's cover.
    pub fn add_cover<'a>(
        &mut self,
        gpu: &Gpu,
        jobs: impl Iterator<Item = &'a mut Job>,
        squares: &[Square],
        rules: usize,
    ) {
        self.squares.fill(gpu, squares);
        jobs.for_each(|job| job.cover = [squares.len() as u32, rules as u32]);
    }

    /// Sends what has been listed, and starts on the next frame's.
    pub fn upload(&mut self, gpu: &Gpu, resident: &Resident, targets: &Targets) {
        self.batches.fill(gpu, &self.listed.0);
        self.runs.fill(gpu, &self.listed.1);
        self.listed.0.clear();
        self.listed.1.clear();
        // A far forest has a tree in every few pixels.
        let impostors = (targets.size[0] as usize * targets.size[1] as usize / 3).max(1 << 19);
        let bytes = (((MOST_MESHES + impostors) * size_of::<Posed>()) as u64)
            .min(gpu.device.limits().max_storage_buffer_binding_size);
        if bytes > self.posed.size() {
            self.posed = posed(gpu, bytes);
        }
        let work = Work {
            batch: &self.batches.buffer,
            runs: &self.runs.buffer,
            props: &resident.chunks.pool.buffer,
            squares: &self.squares.buffer,
            cover_rules: &resident.nearfield.rules,
            density_texture: &resident.nearfield.densities,
            depth_texture: &targets.depth,
            pyramid: &targets.pyramid,
            tally: &self.tally.buffer,
            posed: &self.posed,
            candidates: &self.candidates,
            drawn: &self.drawn,
        };
        self.group.update(gpu, &work);
    }

    /// Builds the pyramid from the depth so far, which is of `size` pixels, and then does some jobs.
    pub fn run<'a>(
        &self,
        recorder: &mut Recorder,
        library: &CachedGroup,
        size: [u32; 2],
        jobs: impl Iterator<Item = &'a Job>,
    ) {
        let ([pyramid, pose, sow, cull, allot, sort], mut pass) = (&self.kernels, recorder.compute("choose"));
        let dispatch = |pass: &mut wgpu::ComputePass, kernel: &Kernel, [x, y]: [u32; 2]| {
            if x * y > 0 {
                pass.set_pipeline(kernel);
                pass.dispatch_workgroups(x, y, 1);
            }
        };
        pass.set_bind_group(1, library.get(), &[]);
        pass.set_bind_group(2, self.group.get(), &[0]);
        dispatch(&mut pass, pyramid, UVec2::from(size).map(|side| side.div_ceil(PYRAMID_TILE)).into());
        for job in jobs.filter(|job| !job.is_empty()) {
            pass.set_bind_group(2, self.group.get(), &job.offset());
            let steps =
                [(pose, [job.runs, 1]), (sow, job.cover), (cull, [SORTERS, 1]), (allot, [1, 1]), (sort, [SORTERS, 1])];
            steps.into_iter().for_each(|(kernel, groups)| dispatch(&mut pass, kernel, groups));
        }
    }
}

/// The indices of one cluster, or of as many impostors as that has quads.
pub(super) fn quad_indices() -> Vec<u16> {
    (0..CLUSTER_QUADS as u16).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect()
}

/// Where the arguments of a draw are in the tally's buffer.
pub(super) fn draw_offset(job: &Job, list: DrawList) -> u64 {
    ((job.number as usize * DrawList::ALL.len() + list as usize) * size_of::<Draw>()) as u64
}
