//! The wgpu renderer. [`Renderer::draw`] is the frame, and each of its `passes` has a shader of the same name.
//!
//! Geometry writes a thin G-buffer, so foliage can overlap cheaply and each pixel is lit once. Light stays linear
//! until the last pass. Frames are jittered and accumulated, which anti-aliases them and lets blends be made by
//! chance instead of by extra samples.

mod atmosphere;
mod device;
mod frame;
mod looks;
mod noises;
mod passes;
mod prelude;
mod readback;
mod shared;
mod skins;
mod still;
mod sun;
mod targets;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Weak};
use std::time::Instant;

use glam::{Mat4, Vec2};

pub(crate) use self::device::Gpu;
pub(crate) use self::device::meter::Measurements;
use self::device::meter::Meter;
use self::device::recorder::{Attach, Depth, Recorder};
use self::frame::Frame;
use self::looks::Looks;
use self::passes::accumulate::Change;
use self::passes::mesh_library::MeshLibrary;
use self::passes::*;
use self::prelude::prelude;
pub(crate) use self::readback::Readback;
use self::skins::Skins;
pub(crate) use self::still::{Still, save_picture};
use self::targets::Targets;
use crate::Terrain;
use crate::catalogue::Inventory;
use crate::stream::{
    Camera, Quality, Relief, Scene, Selection, ShaderFeatures, Shelter, Streamer, Viewpoint, Waterfall,
};
use crate::world::View;

/// The weight of earlier frames while the picture is changing.
const MOVING_HISTORY: f32 = 0.9;
/// Their greatest weight in what stands still under a resting camera, while the rest moves.
const RESTING_HISTORY: f32 = 0.98;
/// The most times as many frames that a picture is given to sharpen, where few of its pixels are drawn in each.
const MOST_PATIENCE: f32 = 8.0;

/// What to draw.
#[derive(Clone, Copy)]
pub(crate) struct Shot<'a> {
    pub camera: Camera,
    pub view: &'a View,
    /// Seconds that wind, water and clouds have moved for.
    pub time: f64,
    /// Seconds since the last frame.
    pub elapsed: f32,
    /// Pixels drawn per pixel shown, along each side.
    pub scale: f32,
}

impl<'a> Shot<'a> {
    pub fn still(camera: Camera, view: &'a View) -> Self {
        Self { camera, view, time: 0.0, elapsed: 1.0, scale: 1.0 }
    }

    /// The pixels drawn for a target of `size`.
    pub fn size(&self, size: [u32; 2]) -> [u32; 2] {
        size.map(|side| ((side as f32 * self.scale).round() as u32).max(1))
    }
}

/// Figures from the last frame.
#[derive(Clone, Default)]
pub(crate) struct Stats {
    pub triangles: usize,
    pub draw_calls: u32,
    /// Trees and other props.
    pub props: usize,
    /// Times that the world's shadow map, and the near one, have been drawn.
    pub shadow_renders: [u32; 2],
    /// Time spent selecting, ordering and uploading chunks.
    pub streaming_ms: f32,
    /// Time spent on the CPU choosing the props to draw.
    pub culling_ms: f32,
    /// Whether it was drawn in full, with none of the work of a new world or sun.
    pub is_typical: bool,
}

/// What a renderer's shaders, meshes and textures are made for. They are slow to make, so a scene that needs others
/// is best given a new renderer, made in the background.
#[derive(PartialEq)]
pub(crate) struct Outfit(Quality, ShaderFeatures, Inventory, Vec<u64>, u64);

impl Outfit {
    pub fn of(scene: &Scene) -> Self {
        Self(
            scene.quality,
            scene.budget().features,
            scene.catalogue.inventory(scene.terrain.document()),
            Skins::of(scene).hashes(),
            crate::foundation::embedded::edition(),
        )
    }
}

/// What the GPU's copies were made from, so that a change can be seen.
#[derive(Default)]
struct Uploaded {
    streamer: Option<u64>,
    terrain: Weak<Terrain>,
    relief: Weak<Relief>,
}

pub(crate) struct Renderer {
    gpu: Gpu,
    quality: Quality,
    features: ShaderFeatures,
    format: wgpu::TextureFormat,
    uploaded: Uploaded,
    looks: Looks,
    shared: shared::Shared,
    shadows: shadows::ShadowMaps,
    meshes: meshes::MeshPass,
    grass: grass::GrassPass,
    impostors: impostors::ImpostorPass,
    terrain: terrain::TerrainPass,
    lighting: lighting::LightingPass,
    water: water::WaterPass,
    vapor: vapor::VaporPass,
    accumulate: accumulate::AccumulatePass,
    exposure: exposure::ExposurePass,
    present: present::PresentPass,
    meter: Meter,
    targets: Targets,
    sun: sun::Sun,
    /// The last frame's camera, and its numbers less those that change by themselves.
    last: Option<(Camera, Frame)>,
    frames: u32,
    /// Frames since the picture last changed.
    rested: u32,
    /// Frames since anything but the time did.
    camera_rested: u32,
    pub stats: Stats,
}

/// Generates the textures that any world needs, so that the first renderer finds them ready.
pub(crate) fn prepare_noises() {
    noises::noises();
}

impl Renderer {
    pub fn new(gpu: &Gpu, scene: &Scene, format: wgpu::TextureFormat) -> Self {
        let (budget, inventory) = (&scene.budget(), scene.catalogue.inventory(scene.terrain.document()));
        let library = MeshLibrary::new(gpu, scene, &inventory);
        let prelude = &prelude(budget);
        Self {
            gpu: gpu.clone(),
            quality: scene.quality,
            features: budget.features,
            format,
            uploaded: Uploaded::default(),
            looks: Looks::new(gpu, scene, inventory),
            shared: shared::Shared::new(gpu, budget),
            shadows: shadows::ShadowMaps::new(gpu, budget, prelude),
            meshes: meshes::MeshPass::new(gpu, prelude, library, budget.features.own_models),
            grass: grass::GrassPass::new(gpu, budget, prelude),
            impostors: impostors::ImpostorPass::new(gpu, prelude),
            terrain: terrain::TerrainPass::new(gpu, prelude),
            lighting: lighting::LightingPass::new(gpu, prelude),
            water: water::WaterPass::new(gpu, prelude),
            vapor: vapor::VaporPass::new(gpu, prelude),
            accumulate: accumulate::AccumulatePass::new(gpu, prelude),
            exposure: exposure::ExposurePass::new(gpu, budget, prelude),
            present: present::PresentPass::new(gpu, prelude, format),
            meter: Meter::new(gpu),
            targets: Targets::new(gpu, [1, 1], [1, 1]),
            sun: sun::Sun::default(),
            last: None,
            frames: 0,
            rested: 0,
            camera_rested: 0,
            stats: Stats::default(),
        }
    }

    /// Whether drawing the same shot again would change nothing.
    pub fn is_finished(&self, streamer: &Streamer) -> bool {
        self.is_sharp()
            && self.exposure.is_adapted()
            && self.sun.is_settled()
            && streamer.pending() == 0
            && self.shows(streamer)
    }

    /// Whether the last frame was of this streamer's world.
    pub fn shows(&self, streamer: &Streamer) -> bool {
        self.uploaded.streamer == Some(streamer.serial)
    }

    fn is_sharp(&self) -> bool {
        self.rested as f32 >= self.quality.budget().samples as f32 * self.targets.magnification().min(MOST_PATIENCE)
    }

    /// Those of a recent frame.
    pub fn measurements(&mut self) -> &Measurements {
        self.meter.collect(&self.gpu);
        &self.meter.latest
    }

    /// Adds counts to the measurements of later frames.
    pub fn start_counting(&mut self) {
        self.meter.start_counting(&self.gpu);
    }

    /// Draws a frame into `target` and submits it. A finished picture is only copied.
    ///
    /// A streamer hands each chunk over once, so it serves only one renderer.
    pub fn draw(&mut self, streamer: &mut Streamer, shot: &Shot, target: &wgpu::TextureView) {
        self.catch_up(streamer);
        let (gpu, target_size) = (&self.gpu.clone(), [target.texture().width(), target.texture().height()]);
        if target_size != self.targets.shown {
            (self.targets, self.last) = (Targets::new(gpu, shot.size(target_size), target_size), None);
        } else if shot.size(target_size) != self.targets.size {
            self.targets = self.targets.rescaled(gpu, shot.size(target_size));
        }
        let (selection, arrived) = self.stream(streamer, shot);
        let (steady, mut frame) = self.numbers(streamer.scene(), shot, target_size);
        let settled = streamer.pending() == 0 && selection.complete;
        let due = self.shadows.prepare(gpu, streamer.scene(), settled, &mut frame);
        let change =
            self.follow(shot.camera, steady, arrived || due.world || due.near || !selection.complete, &mut frame);
        let adaptation = self.exposure.advance(shot.elapsed, self.rested == 0);
        frame.adaptation = if self.frames == 0 { 1.0 } else { adaptation };
        let redraw = !self.is_sharp();
        if redraw {
            self.choose(streamer, &selection, &shot.camera, due.near, &mut frame);
            (self.frames, self.rested) = (self.frames.wrapping_add(1), self.rested + 1);
        }
        self.stats.is_typical = redraw && !due.world && self.frames > 2;
        self.shared.update(gpu, &frame, &self.looks);

        let mut recorder = Recorder::new(gpu, &mut self.meter, &self.shared.group);
        if due.world {
            let pass = &mut recorder.pass("world shadow", &[], Depth::Clear(&self.shadows.world, 1.0));
            self.shadows.draw_ground(gpu, pass, streamer.scene());
            self.impostors.draw_world_shadow(gpu, pass, &streamer.scene().relief.casters);
        }
        if due.near {
            let pass = &mut recorder.pass("near shadow", &[], Depth::Clear(&self.shadows.near, 1.0));
            self.terrain.draw_shadow(pass);
            self.meshes.draw_shadow(pass);
            self.impostors.draw_near_shadow(pass);
        }
        if redraw {
            // Nearest first, so that the depth test spares what is hidden.
            let (gbuffer, depth) = (self.targets.gbuffer.each_ref(), &self.targets.depth);
            let (cleared, kept) = (&gbuffer.map(Attach::Clear), &gbuffer.map(Attach::Keep));
            self.meshes.draw(&mut recorder.shading("meshes", cleared, Depth::Clear(depth, 0.0)));
            self.grass.draw(&mut recorder.shading("grass", kept, Depth::Keep(depth)));
            self.impostors.draw(&mut recorder.shading("impostors", kept, Depth::Keep(depth)));
            self.terrain.draw(&mut recorder.pass("terrain", kept, Depth::Keep(depth)));
            self.lighting.draw(&mut recorder, &self.targets, &self.shadows);
            self.water.draw(&mut recorder, &self.targets, &self.shadows);
            self.vapor.draw(&mut recorder, &self.targets, &self.shadows);
            self.accumulate.draw(&mut recorder, &mut self.targets, change);
        }
        self.exposure.draw(&mut recorder, &self.targets);
        self.present.draw(&mut recorder, &self.targets, &self.exposure, target);
        self.stats.draw_calls = recorder.submit();
    }

    /// Starts reading back a copy of the last frame that is `height` pixels high.
    pub fn thumbnail(&mut self, height: u32) -> Readback {
        let [wide, high] = self.targets.shown;
        let target = readback::picture(&self.gpu, [(wide * height / high).clamp(1, 4 * height), height]);
        let mut recorder = Recorder::new(&self.gpu, &mut self.meter, &self.shared.group);
        self.present.draw_thumbnail(&mut recorder, &self.targets, &target);
        recorder.submit();
        Readback::start(&self.gpu, target.texture(), 0..height)
    }

    /// Replaces whatever on the GPU was made for another streamer, scene or quality.
    fn catch_up(&mut self, streamer: &Streamer) {
        let (gpu, scene) = (&self.gpu.clone(), streamer.scene());
        if (scene.quality, scene.budget().features) != (self.quality, self.features) {
            *self = Self::new(gpu, scene, self.format);
        }
        let now = Uploaded {
            streamer: Some(streamer.serial),
            terrain: Arc::downgrade(&scene.terrain),
            relief: Arc::downgrade(&scene.relief),
        };
        let is_new = now.streamer != self.uploaded.streamer;
        if is_new {
            self.shared.fit(gpu, streamer.cache.capacity());
            self.impostors.clear();
            self.last = None;
        }
        if !now.terrain.ptr_eq(&self.uploaded.terrain) {
            self.upload_looks(scene, is_new);
            self.vapor.waterfalls = scene.terrain.features().rivers.iter().flat_map(Waterfall::along).collect();
        }
        if is_new || !now.relief.ptr_eq(&self.uploaded.relief) {
            self.shared.upload_relief(gpu, scene);
            self.shadows.invalidate();
            self.sun.invalidate();
        }
        self.uploaded = now;
    }

    fn upload_looks(&mut self, scene: &Scene, is_new: bool) {
        let (gpu, bridges) = (&self.gpu, scene.terrain.features().bridges);
        let mut inventory = scene.catalogue.inventory(scene.terrain.document());
        if !is_new {
            // Chunks from before the change are drawn until they are baked again.
            inventory.models.extend(&self.looks.inventory.models);
            inventory.decor.extend(&self.looks.inventory.decor);
            inventory.patterns.extend(&self.looks.inventory.patterns);
        }
        let is_outdated = inventory != self.looks.inventory || Skins::of(scene).hashes() != self.looks.skin_hashes;
        if is_outdated || bridges != self.meshes.library.bridges {
            self.meshes.library = MeshLibrary::new(gpu, scene, &inventory);
        }
        if is_outdated {
            self.looks = Looks::new(gpu, scene, inventory);
        }
        self.looks.upload_tables(gpu, scene);
    }

    /// Uploads the chunks that have been baked, and selects from them. Also says whether there were any.
    fn stream(&mut self, streamer: &mut Streamer, shot: &Shot) -> (Selection, bool) {
        let started = Instant::now();
        let (selection, arrived) = streamer.advance(&shot.camera, self.targets.size, shot.elapsed);
        streamer.cache.drain_fresh(|slot, chunk| {
            self.shared.upload_chunk(&self.gpu, slot, chunk);
            self.impostors.upload(&self.gpu, slot, &chunk.props);
        });
        self.stats.streaming_ms = started.elapsed().as_secs_f32() * 1e3;
        if arrived {
            self.shadows.chunks_arrived();
        }
        (selection, arrived)
    }

    /// The shot's numbers as they are in any frame, and as they are in this one.
    fn numbers(&mut self, scene: &Scene, shot: &Shot, target_size: [u32; 2]) -> (Frame, Frame) {
        let sun = [shot.view.sun_azimuth, shot.view.sun_elevation];
        let daylight = self.sun.follow(&self.gpu, &self.shared, sun, &scene.relief);
        let [steady, frame] =
            [0, self.frames].map(|number| Frame::new(scene, shot, daylight, self.targets.size, number));
        let (target_size, atlas_side) = (target_size.map(|side| side as f32), self.shared.atlas_side as f32);
        (steady, Frame { target_size, atlas_side, ..frame })
    }

    /// Relates this frame to the last.
    fn follow(&mut self, camera: Camera, steady: Frame, changed: bool, frame: &mut Frame) -> Change {
        let last = self.last.replace((camera, steady));
        let timeless = |frame: Frame| Frame { time: 0.0, cloud_drift: 0.0, ..frame };
        let change = match last {
            Some((_, last)) if changed || timeless(last) != timeless(steady) => Change::Anything,
            Some((_, last)) if last != steady => Change::Time,
            _ => Change::Nothing,
        };
        if change != Change::Nothing || last.is_none() {
            self.rested = 0;
        }
        let is_resting = change != Change::Anything && last.is_some();
        self.camera_rested = if is_resting { self.camera_rested.saturating_add(1) } else { 0 };
        let before = last.map_or(camera, |last| last.0);
        let shift = Mat4::from_translation(camera.eye.as_vec3() - before.eye.as_vec3());
        frame.last_clip_from_relative = before.clip_from_relative(self.targets.size, Vec2::ZERO) * shift;
        let even = |frames: u32| 1.0 - 1.0 / (frames as f32 + 1.0);
        frame.history = if change == Change::Nothing { even(self.rested) } else { MOVING_HISTORY };
        frame.resting_history = even(self.camera_rested).clamp(MOVING_HISTORY, RESTING_HISTORY);
        change
    }

    /// Fills each pass's list of what to draw.
    fn choose(
        &mut self,
        streamer: &Streamer,
        selection: &Selection,
        camera: &Camera,
        near_shadow: bool,
        frame: &mut Frame,
    ) {
        let (gpu, viewpoint) = (&self.gpu, streamer.viewpoint(camera, self.targets.size));
        if near_shadow {
            let around =
                &streamer.select(Viewpoint { horizon: shadows::NEAR_REACH * 1.6, ..streamer.all_round(viewpoint) });
            self.terrain.prepare_shadow(gpu, around);
            self.meshes.prepare_shadow(gpu, streamer, around, frame);
            self.impostors.prepare_shadow(streamer, around, frame.prop_footprint);
            if self.quality.budget().close_detail > 1 {
                self.shared.upload_shelter(gpu, &Shelter::around(streamer, around, frame.eye.into()));
            }
        }
        self.terrain.prepare(gpu, selection);
        self.water.prepare(gpu, if streamer.scene().presentation.hides_props() { &[] } else { &selection.water });
        self.vapor.prepare(streamer.scene(), viewpoint.frustum, frame);
        self.grass.prepare(gpu, streamer, viewpoint);
        let started = Instant::now();
        self.meshes.prepare(gpu, streamer, selection, viewpoint.frustum, frame);
        self.impostors.prepare(streamer, selection, frame.prop_footprint);
        self.stats.culling_ms = started.elapsed().as_secs_f32() * 1e3;

        let patches = self.terrain.patches.triangles() + self.water.patches.triangles();
        self.stats.props = self.impostors.count();
        self.stats.triangles = patches + self.meshes.triangles() + self.grass.triangles() + 2 * self.stats.props;
        self.stats.shadow_renders = self.shadows.renders;
    }
}
