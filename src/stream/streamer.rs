//! Keeps the chunks that a moving camera needs, without ever making a frame wait.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::baker::{Baker, Recipe};
use super::cache::Cache;
use super::camera::Frustum;
use super::chunk::ChunkKey;
use super::select::{self, LEAST_REACH, PATCH_QUADS, Selection, Viewpoint};
use super::{Camera, Scene, Waker};
use crate::foundation::Monitor;
use crate::terrain::Rect;

/// The most new chunks taken in per frame at 60 frames a second, which bounds the time spent uploading.
const CHUNKS_PER_FRAME: f32 = 2.0;
/// Changes remembered for chunks that were being baked when they happened.
const CHANGES_KEPT: usize = 256;
/// The world's chunks that are baked before it is first shown. The rest stream in.
const FIRST_CHUNKS: usize = 24;
/// The country's chunks of one level that a view may need, for each patch of a level's range.
const COUNTRY_CHUNKS: f32 = 6.0;

pub(crate) struct Streamer {
    /// Unlike that of any other streamer, so that a renderer can tell when it is given a new one.
    pub serial: u64,
    recipe: Recipe,
    pub cache: Cache,
    baker: Baker,
    changes: VecDeque<(u64, Vec<Rect>)>,
    /// Chunks wanted in the last frame that were missing or out of date.
    pending: usize,
    /// Lets the coarse chunks over a small change, which are not drawn there, wait for an amendment that changes
    /// nothing. Whoever sets this must send one when the changes pause.
    pub defers_coarse: bool,
    /// The latest change, while they wait.
    brushed: Option<Rect>,
}

impl Streamer {
    pub fn new(scene: Scene, wake: Waker) -> Self {
        let lattice = scene.terrain.lattice();
        let chunks = |level: u32| {
            lattice.cells.iter().map(|&cells| (cells as usize).div_ceil(super::CHUNK_CELLS << level)).product::<usize>()
        };
        let country =
            if scene.has_surround() { (COUNTRY_CHUNKS * scene.quality.budget().most_reach) as usize } else { 0 };
        let capacity = (0..=ChunkKey::root(lattice).level)
            .map(|level| chunks(level) + country)
            .sum::<usize>()
            .min(scene.quality.budget().atlas_side.pow(2));
        let recipe = Recipe { scene, revision: 1, footprint: f32::MAX };
        static MADE: AtomicU64 = AtomicU64::new(0);
        Self {
            serial: MADE.fetch_add(1, Ordering::Relaxed),
            recipe,
            cache: Cache::new(capacity),
            baker: Baker::new(wake),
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
        self.pending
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
        let budget = self.scene().quality.budget();
        let reach =
            (camera.focal(size) / (PATCH_QUADS as f32 * budget.quad_pixels)).clamp(LEAST_REACH, budget.most_reach);
        // Rounded as the shaders get it.
        Viewpoint { eye: camera.eye.as_vec3().as_dvec3(), frustum: camera.frustum(size), reach, horizon: f32::MAX }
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

    /// Selects for a camera, and lists the chunks that it lacks, most wanted first.
    fn survey(&mut self, camera: &Camera, size: [u32; 2]) -> (Selection, Vec<ChunkKey>) {
        let viewpoint = self.viewpoint(camera, size);
        let nearest = select::nearest_use(self.scene().terrain.lattice(), viewpoint.reach, 1);
        let footprint = nearest / (camera.focal(size) * self.scene().quality.budget().prop_reach);
        if !(0.9..1.6).contains(&(footprint / self.recipe.footprint)) {
            self.recipe.footprint = footprint;
            self.amend(self.scene().clone(), vec![Rect::EVERYWHERE]);
        }

        let mut seen = self.select(viewpoint);
        let mut around = select::wanted(self.scene(), &self.cache, self.all_round(viewpoint));
        // Behind the camera, the country can make do with a level less.
        let lattice = self.scene().terrain.lattice();
        around.retain(|&(distance, key)| {
            key.touches_world(lattice)
                || key.level == ChunkKey::root(lattice).level
                || distance <= select::nearest_use(lattice, LEAST_REACH, key.level)
        });
        let mut lacking = Vec::new();
        let mut listed = HashSet::new();
        for wanted in [&mut seen.wanted, &mut around] {
            wanted.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            for &(_, key) in wanted.iter().filter(|wanted| listed.insert(wanted.1)) {
                self.cache.touch(key);
                lacking.extend(
                    self.cache.get(key).is_none_or(|resident| resident.baked < resident.changed).then_some(key),
                );
            }
        }
        if let Some(brushed) = self.brushed {
            let bounds = |key: &ChunkKey| self.scene().terrain.lattice().rect(key.window());
            let finest = listed.iter().filter(|key| bounds(key).touches(brushed)).map(|key| key.level).min();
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

    /// Takes in finished chunks, orders more, and selects from what is at hand. Also says whether any chunk changed.
    pub fn advance(&mut self, camera: &Camera, size: [u32; 2], seconds: f32) -> (Selection, bool) {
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
        let (selection, lacking) = self.survey(camera, size);
        self.baker.order(&self.recipe, lacking);
        (selection, arrived)
    }

    /// Bakes all that a camera needs right now.
    pub fn fill(&mut self, camera: &Camera, size: [u32; 2]) {
        self.fill_with(camera, size, |_, _, _| true, &Monitor::default());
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
