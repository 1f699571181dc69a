//! Keeps the chunks that a moving camera needs, without ever making a frame wait.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::DVec3;
use rayon::prelude::*;

use super::baker::{Baker, Recipe};
use super::cache::Cache;
use super::chunk::ChunkKey;
use super::limits::Limits;
use super::nearby::Nearby;
use super::select::{self, LEAST_REACH, PATCH_QUADS, Selection, Viewpoint};
use crate::explore::{Camera, Frustum, Scene};
use crate::foundation::{Monitor, Waker};
use crate::placement::Nearfield;
use crate::terrain::Rect;

/// The most new chunks taken in per frame at 60 frames a second, which bounds the time spent uploading.
const CHUNKS_PER_FRAME: f32 = 2.0;
/// Changes remembered for chunks that were being baked when they happened.
const CHANGES_KEPT: usize = 256;
/// The world's chunks that are baked before it is first shown. The rest stream in.
const FIRST_CHUNKS: usize = 24;
/// The country's chunks of one level that a view may need, for each patch of a level's range.
const COUNTRY_CHUNKS: f32 = 6.0;
/// The frames for which the list of the chunks behind the camera serves, while that moves or chunks arrive.
const AROUND_FRAMES: u32 = 8;

pub(crate) struct Streamer {
    /// Unlike that of any other streamer, so that a renderer can tell when it is given a new one.
    pub serial: u64,
    recipe: Recipe,
    pub cache: Cache,
    pub limits: Limits,
    baker: Baker,
    nearby: Nearby,
    wake: Waker,
    around: Around,
    changes: VecDeque<(u64, Vec<Rect>)>,
    /// Chunks wanted in the last frame that were missing or out of date.
    pending: usize,
    /// Lets the coarse chunks over a small change, which are not drawn there, wait for an amendment that changes
    /// nothing. Whoever sets this must send one when the changes pause.
    pub defers_coarse: bool,
    /// The latest change, while they wait.
    brushed: Option<Rect>,
}

/// The chunks on every side, which cast shadows and are ready when the camera turns.
#[derive(Default)]
struct Around {
    keys: Vec<(f32, ChunkKey)>,
    /// Where they were listed from. Absent once chunks have arrived since.
    eye: Option<DVec3>,
    frames_left: u32,
}

impl Streamer {
    pub fn new(scene: Scene, wake: Waker) -> Self {
        let (lattice, limits) = (scene.terrain.lattice(), Limits::of(scene.quality));
        let chunks = |level: u32| {
            lattice.cells.iter().map(|&cells| (cells as usize).div_ceil(super::CHUNK_CELLS << level)).product::<usize>()
        };
        let country = if scene.has_surround() { (COUNTRY_CHUNKS * limits.most_reach) as usize } else { 0 };
        let capacity =
            (0..=ChunkKey::root(lattice).level).map(|level| chunks(level) + country).sum::<usize>().min(limits.chunks);
        let recipe = Recipe { scene, revision: 1, footprint: f32::MAX };
        static MADE: AtomicU64 = AtomicU64::new(0);
        Self {
            serial: MADE.fetch_add(1, Ordering::Relaxed),
            recipe,
            cache: Cache::new(capacity),
            limits,
            baker: Baker::new(wake.clone()),
            nearby: Nearby::default(),
            wake,
            around: Around::default(),
            changes: VecDeque::new(),
            pending: 0,
            defers_coarse: false,
            brushed: None,
        }
    }

    pub fn scene(&self) -> &Scene {
        &self.recipe.scene
    }

    pub fn pending(&self) -> usize {
        self.pending + usize::from(self.nearby.is_pending()) + usize::from(self.around.eye.is_none())
    }

    pub fn nearfield(&self) -> Option<&Arc<Nearfield>> {
        self.nearby.field.as_ref()
    }

    pub fn waker(&self) -> &Waker {
        &self.wake
    }

    /// Shows the chunks that are still morphing in as they will be.
    pub fn skip_arrivals(&mut self) {
        self.cache.residents().iter_mut().for_each(|resident| resident.arrival = 0.0);
    }

    /// Moves on to a scene that differs only within `changed`. Old chunks are drawn until their successors are baked.
    pub fn amend(&mut self, scene: Scene, changed: Vec<Rect>) {
        self.recipe.scene = scene;
        self.brushed = changed.iter().copied().reduce(Rect::union).filter(|_| self.defers_coarse);
        if changed.is_empty() {
            return;
        }
        self.nearby.amend(&changed);
        self.recipe.revision += 1;
        self.changes.push_back((self.recipe.revision, changed));
        if self.changes.len() > CHANGES_KEPT {
            self.changes.pop_front();
        }
        self.mark_changed(self.recipe.revision - 1);
    }

    /// Notes, in each chunk, the last change after revision `since` that touches it.
    fn mark_changed(&mut self, since: u64) {
        let (terrain, world) = (Arc::clone(&self.recipe.scene.terrain), self.recipe.scene.terrain.bounds());
        let into_country = self.recipe.scene.country.as_ref().map_or(0.0, |country| country.reach_of_changes());
        for resident in self.cache.residents() {
            let key = resident.chunk.key;
            let read = terrain.lattice().rect(key.window().grow(2)).grow(6.0);
            let read = if world.intersect(read) == read { read } else { read.grow(into_country) };
            let touching = self
                .changes
                .iter()
                .rev()
                .take_while(|change| change.0 > since)
                .find(|change| change.1.iter().any(|rect| rect.touches(read)));
            resident.changed = resident.changed.max(touching.map_or(0, |change| change.0));
        }
    }

    /// What a camera needs, on a picture of `size` pixels.
    pub fn viewpoint(&self, camera: &Camera, size: [u32; 2]) -> Viewpoint {
        let (limits, focal) = (self.limits, camera.focal(size));
        Viewpoint {
            // Rounded as the shaders get it.
            eye: camera.eye.as_vec3().as_dvec3(),
            frustum: camera.frustum(size),
            reach: (focal / (PATCH_QUADS as f32 * limits.quad_pixels)).clamp(LEAST_REACH, limits.most_reach),
            horizon: f32::MAX,
            prop_footprint: 1.0 / (focal * limits.prop_reach),
            finest: i32::MIN,
        }
    }

    /// The ground on every side, in less detail: for casting shadows, and for when the camera turns.
    pub fn all_round(&self, viewpoint: Viewpoint) -> Viewpoint {
        Viewpoint {
            frustum: Frustum::ALL_ROUND,
            reach: LEAST_REACH,
            horizon: self.scene().terrain.lattice().extent() as f32 * 1.5,
            ..viewpoint
        }
    }

    pub fn select(&self, viewpoint: Viewpoint) -> Selection {
        select::select(self.scene(), &self.cache, viewpoint)
    }

    fn look_around(&mut self, viewpoint: Viewpoint) {
        self.around.frames_left = self.around.frames_left.saturating_sub(1);
        if self.around.frames_left == 0 && self.around.eye != Some(viewpoint.eye) {
            let (lattice, mut keys) =
                (self.scene().terrain.lattice(), select::wanted(self.scene(), &self.cache, self.all_round(viewpoint)));
            // Behind the camera, the country can make do with a level less.
            keys.retain(|&(distance, key)| {
                key.touches_world(lattice)
                    || key.level == ChunkKey::root(lattice).level
                    || distance <= select::nearest_use(lattice, LEAST_REACH, key.level)
            });
            self.around = Around { keys, eye: Some(viewpoint.eye), frames_left: AROUND_FRAMES };
        }
    }

    /// Selects for a camera, and lists the chunks that it lacks, most wanted first.
    fn survey(&mut self, camera: &Camera, size: [u32; 2]) -> (Selection, Vec<ChunkKey>) {
        let viewpoint = self.viewpoint(camera, size);
        let footprint =
            viewpoint.prop_footprint * select::nearest_use(self.scene().terrain.lattice(), viewpoint.reach, 1);
        if !(0.9..1.6).contains(&(footprint / self.recipe.footprint)) {
            self.recipe.footprint = footprint;
            let spared = std::mem::take(&mut self.nearby);
            self.amend(self.scene().clone(), vec![Rect::EVERYWHERE]);
            self.nearby = spared;
        }

        let seen = self.select(viewpoint);
        self.look_around(viewpoint);
        let mut lacking = Vec::new();
        for wanted in [&seen.wanted, &self.around.keys] {
            let is_lacking = |(_, key): &&(f32, ChunkKey)| {
                self.cache.touch(*key).is_none_or(|resident| resident.baked < resident.changed)
                    && !lacking.contains(key)
            };
            let mut more: Vec<_> = wanted.iter().filter(is_lacking).collect();
            more.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            more.into_iter().for_each(|(_, key)| lacking.extend((!lacking.contains(key)).then_some(*key)));
        }
        if let Some(brushed) = self.brushed {
            let bounds = |key: &ChunkKey| self.scene().terrain.lattice().rect(key.window());
            let listed = seen.wanted.iter().chain(&self.around.keys).map(|wanted| &wanted.1);
            let finest = listed.filter(|key| bounds(key).touches(brushed)).map(|key| key.level).min();
            // The finest chunks are drawn, and morph toward their parents.
            lacking.retain(|key| {
                let is_coarse = key.level > finest.unwrap_or(0) + 1
                    && brushed.size().iter().all(|&side| side * 4.0 < bounds(key).size()[0]);
                !is_coarse || self.cache.get(*key).is_none()
            });
        }
        let mut room = self.cache.room();
        lacking.retain(|&key| self.cache.get(key).is_some() || room.checked_sub(1).map(|left| room = left).is_some());
        self.pending = lacking.len();
        (seen, lacking)
    }

    /// Takes in finished chunks, orders more, and selects from what is at hand.
    pub fn advance(&mut self, camera: &Camera, size: [u32; 2], seconds: f32) -> Selection {
        self.cache.next_frame(seconds);
        let (mut oldest, mut arrived) = (self.recipe.revision, false);
        for _ in 0..(CHUNKS_PER_FRAME * seconds * 60.0).clamp(CHUNKS_PER_FRAME, 48.0) as usize {
            let Some((chunk, revision)) = self.baker.collect() else { break };
            (oldest, arrived) = (oldest.min(revision), true);
            self.cache.insert(chunk, revision, 1.0);
        }
        if oldest < self.recipe.revision {
            self.mark_changed(oldest);
        }
        self.around.eye.take_if(|_| arrived || self.cache.residents().iter().any(|resident| resident.arrival > 0.0));
        let (selection, lacking) = self.survey(camera, size);
        self.baker.order(&self.recipe, lacking);
        self.nearby.advance(&self.recipe.scene, camera.eye, &self.wake);
        selection
    }

    /// Bakes all that a camera needs right now.
    pub fn fill(&mut self, camera: &Camera, size: [u32; 2]) {
        self.fill_with(camera, size, |_, _, _| true, &Monitor::default());
        self.nearby.fill(&self.recipe.scene, camera.eye);
    }

    /// Bakes enough for a first picture: the world's coarser levels, and the coarsest of the country in view.
    pub fn fill_coarsely(&mut self, camera: &Camera, size: [u32; 2], monitor: &Monitor) {
        let terrain = self.scene().terrain.clone();
        let (lattice, root) = (terrain.lattice(), ChunkKey::root(terrain.lattice()));
        let is_due = |key: ChunkKey, seen: &Selection, baked: usize| match key.touches_world(lattice) {
            true => baked < FIRST_CHUNKS,
            false => key.level == root.level && seen.wanted.iter().any(|wanted| wanted.1 == key),
        };
        self.fill_with(camera, size, is_due, monitor);
    }

    /// Bakes a level at a time, from coarse to fine, the chunks that `is_due` picks given what is in view and how many
    /// of the world's are baked.
    fn fill_with(
        &mut self,
        camera: &Camera,
        size: [u32; 2],
        is_due: impl Fn(ChunkKey, &Selection, usize) -> bool,
        monitor: &Monitor,
    ) {
        // Two long frames on, every chunk has morphed in, and none is kept for an earlier view.
        self.cache.next_frame(1e3);
        self.cache.next_frame(1e3);
        let mut baked = 0;
        while !monitor.is_cancelled() {
            self.around = Around::default();
            let (seen, mut keys) = self.survey(camera, size);
            keys.retain(|&key| is_due(key, &seen, baked));
            if keys.is_empty() {
                break;
            }
            baked += keys.iter().filter(|key| key.touches_world(self.scene().terrain.lattice())).count();
            let chunks = keys.into_par_iter().filter(|_| !monitor.is_cancelled()).map(|key| self.recipe.bake(key));
            for chunk in chunks.collect::<Vec<_>>() {
                self.cache.insert(chunk, self.recipe.revision, 0.0);
            }
        }
    }
}
