//! The wgpu renderer. Each pass is a file here and a shader of the same name; [`Renderer::draw`] is the frame.
//!
//! Geometry writes a thin G-buffer, so foliage can overlap cheaply and each pixel is lit once. Frames are jittered
//! and accumulated, which anti-aliases them and lets blends be made by chance instead of by extra samples.

mod accumulate;
mod art;
mod atmosphere;
mod frame;
mod gpu;
mod grass;
mod impostors;
mod kit;
mod lighting;
mod meshes;
mod present;
mod shader;
mod shadows;
mod shared;
mod still;
mod targets;
mod terrain;
#[cfg(test)]
mod tests;
mod timer;

use std::sync::Arc;
use std::time::Instant;

use glam::{Mat4, Vec2};

use self::atmosphere::Daylight;
use self::frame::Frame;
pub(crate) use self::gpu::Gpu;
use self::impostors::{ImpostorPass, Purpose};
use self::kit::Depth;
pub(crate) use self::still::{Still, save_picture};
use self::targets::Targets;
use crate::stream::{Camera, Lookout, Needs, Quality, Scene, Streamer};
use crate::terrain::Rect;
use crate::world::View;

/// The weight of earlier frames while the picture is changing.
const MOVING_HISTORY: f32 = 0.9;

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
    /// Trees and other props.
    pub props: usize,
    /// Times that the world's shadow map, and the near one, have been drawn.
    pub shadow_renders: [u32; 2],
    /// Time spent selecting, ordering and uploading chunks.
    pub streaming_ms: f32,
}

pub(crate) struct Renderer {
    gpu: Gpu,
    streamer: Streamer,
    quality: Quality,
    needs: Needs,
    format: wgpu::TextureFormat,
    shared: shared::Shared,
    terrain: terrain::TerrainPass,
    impostors: ImpostorPass,
    meshes: meshes::MeshPass,
    grass: grass::GrassPass,
    shadows: shadows::ShadowMaps,
    lighting: lighting::LightingPass,
    accumulate: accumulate::AccumulatePass,
    present: present::PresentPass,
    timer: timer::Timer,
    targets: Targets,
    daylight: Option<Daylight>,
    /// The last frame's camera, and its numbers less those that change by themselves.
    last: Option<(Camera, Frame)>,
    frames: u32,
    /// Frames since the picture last changed.
    rested: u32,
    pub stats: Stats,
}

/// Generates the models and textures, so that the first renderer finds them ready.
pub(crate) fn prepare_art() {
    art::art();
}

impl Renderer {
    pub fn new(gpu: &Gpu, streamer: Streamer, format: wgpu::TextureFormat) -> Self {
        let (quality, budget) = (streamer.scene().quality, &streamer.scene().budget());
        let shared = shared::Shared::new(gpu, budget);
        let shadows = shadows::ShadowMaps::new(gpu, budget, &shared.layout);
        let mut renderer = Self {
            gpu: gpu.clone(),
            streamer,
            quality,
            needs: budget.needs,
            format,
            terrain: terrain::TerrainPass::new(gpu, budget, &shared.layout),
            impostors: ImpostorPass::new(gpu, budget, &shared.layout),
            meshes: meshes::MeshPass::new(gpu, budget, &shared.layout),
            grass: grass::GrassPass::new(gpu, budget, &shared.layout),
            lighting: lighting::LightingPass::new(gpu, budget, &shared.layout, &shadows),
            accumulate: accumulate::AccumulatePass::new(gpu, budget, &shared.layout),
            present: present::PresentPass::new(gpu, budget, &shared.layout, format),
            timer: timer::Timer::new(gpu),
            targets: Targets::new(gpu, [1, 1]),
            shared,
            shadows,
            daylight: None,
            last: None,
            frames: 0,
            rested: 0,
            stats: Stats::default(),
        };
        renderer.take_in_world();
        renderer
    }

    pub fn scene(&self) -> &Scene {
        self.streamer.scene()
    }

    pub fn streamer(&self) -> &Streamer {
        &self.streamer
    }

    /// Moves on to another world.
    pub fn replace(&mut self, streamer: Streamer) {
        if streamer.scene().quality == self.quality {
            self.streamer = streamer;
            self.take_in_world();
        } else {
            *self = Self::new(&self.gpu.clone(), streamer, self.format);
        }
    }

    /// Moves on to a scene that differs only within `changed`, or in its relief.
    pub fn amend(&mut self, scene: Scene, changed: Vec<Rect>) {
        let new_relief = !Arc::ptr_eq(&scene.relief, &self.scene().relief);
        self.streamer.amend(scene, changed);
        if new_relief {
            self.take_in_relief();
        }
    }

    fn take_in_world(&mut self) {
        self.shared.fit(&self.gpu, self.streamer.cache.capacity());
        self.impostors.clear();
        self.take_in_relief();
        self.last = None;
    }

    fn take_in_relief(&mut self) {
        self.shared.upload_relief(&self.gpu, &self.streamer.scene().relief);
        self.shadows.invalidate();
    }

    /// Shows the chunks that are still morphing in as they will be.
    pub fn skip_arrivals(&mut self) {
        self.streamer.cache.residents().iter_mut().for_each(|resident| resident.arrival = 0.0);
    }

    /// Whether drawing the same shot again would change nothing.
    pub fn is_finished(&self) -> bool {
        self.rested >= self.quality.budget().samples && self.streamer.pending() == 0
    }

    /// Each pass's milliseconds on the GPU in a recent frame. Empty where the adapter cannot tell.
    pub fn pass_times(&mut self) -> &[(&'static str, f32)] {
        self.timer.collect(&self.gpu);
        &self.timer.times
    }

    /// Draws a frame into `target` and submits it. A finished picture is only copied.
    pub fn draw(&mut self, shot: &Shot, target: &wgpu::TextureView) {
        let gpu = &self.gpu.clone();
        let target_size = [target.texture().width(), target.texture().height()];
        let size = shot.size(target_size);
        if size != self.targets.size {
            (self.targets, self.last) = (Targets::new(gpu, size), None);
        }
        let sun = [shot.view.sun_azimuth, shot.view.sun_elevation];
        let daylight = self.daylight.take().filter(|light| light.sun == sun).unwrap_or_else(|| {
            let light = Daylight::new(sun);
            self.shared.upload_sky(gpu, &light);
            light
        });

        let started = Instant::now();
        let (selection, arrived) = self.streamer.advance(&shot.camera, size, shot.elapsed);
        self.streamer.cache.drain_fresh(|slot, chunk| {
            self.shared.upload_chunk(gpu, slot, chunk);
            self.impostors.upload(gpu, slot, &chunk.props);
        });
        self.stats.streaming_ms = started.elapsed().as_secs_f32() * 1e3;
        if arrived {
            self.shadows.chunks_arrived();
        }

        let scene = &self.streamer.scene().clone();
        let budget = &scene.budget();
        if std::mem::replace(&mut self.needs, budget.needs) != budget.needs {
            self.terrain = terrain::TerrainPass::new(gpu, budget, &self.shared.layout);
            self.lighting = lighting::LightingPass::new(gpu, budget, &self.shared.layout, &self.shadows);
            self.last = None;
        }
        let [steady, mut frame] = [0, self.frames].map(|number| Frame::new(scene, shot, &daylight, size, number));
        self.daylight = Some(daylight);
        frame.target_size = target_size.map(|side| side as f32);
        frame.atlas_side = self.shared.atlas_side as f32;
        let streaming = self.streamer.pending() > 0 || !selection.complete;
        let due = self.shadows.prepare(gpu, scene, !streaming, &mut frame);
        let moving =
            self.follow(shot.camera, steady, arrived || due.world || due.near || !selection.complete, &mut frame);

        let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("frame") });
        self.timer.collect(gpu);
        let shared = if self.rested >= budget.samples {
            self.shared.bind(gpu, &frame)
        } else {
            let lookout = self.streamer.lookout(&shot.camera, size);
            let patches = self.terrain.prepare(gpu, &selection, false);
            let meshes = self.meshes.prepare(gpu, &self.streamer, &selection, lookout.frustum, &mut frame);
            let lawns = self.grass.prepare(gpu, &self.streamer, lookout);
            let runs = ImpostorPass::runs(&self.streamer, &selection, frame.prop_footprint);
            let shared = self.shared.bind(gpu, &frame);
            self.draw_shadows(&mut encoder, &shared, &due, lookout, frame.prop_footprint);

            let (targets, timer) = (&self.targets, &mut self.timer);
            let mut pass = |name, colors: &[&wgpu::TextureView], depth, draw: &dyn Fn(&mut wgpu::RenderPass)| {
                let mut pass = kit::begin(&mut encoder, name, colors, depth, timer.pass(name));
                pass.set_bind_group(0, &shared, &[]);
                draw(&mut pass);
            };
            // Nearest first, so that the depth test spares what is hidden.
            let (gbuffer, keep) = (&targets.gbuffer.each_ref(), Depth::Keep(&targets.depth));
            pass("meshes", gbuffer, Depth::Clear(&targets.depth, 0.0), &|pass| self.meshes.draw(pass, &meshes));
            pass("grass", gbuffer, keep, &|pass| self.grass.draw(pass, &lawns));
            pass("impostors", gbuffer, keep, &|pass| self.impostors.draw(pass, Purpose::Picture, &runs));
            pass("terrain", gbuffer, keep, &|pass| self.terrain.draw(pass, &patches));
            pass("lighting", &[&targets.lit], Depth::ReadOnly(&targets.depth), &|pass| {
                self.lighting.draw(gpu, pass, targets, &self.shadows)
            });
            pass("accumulate", &[&targets.history[1]], Depth::None, &|pass| {
                self.accumulate.draw(gpu, pass, targets, moving)
            });
            self.targets.history.swap(0, 1);

            self.stats.props = runs.iter().map(|run| run.props.len()).sum();
            self.stats.triangles = patches.triangles() + meshes.triangles() + lawns.triangles() + 2 * self.stats.props;
            self.stats.shadow_renders = self.shadows.renders;
            (self.frames, self.rested) = (self.frames.wrapping_add(1), self.rested + 1);
            shared
        };
        let mut pass = kit::begin(&mut encoder, "present", &[target], Depth::None, self.timer.pass("present"));
        pass.set_bind_group(0, &shared, &[]);
        self.present.draw(gpu, &mut pass, &self.targets.history[0]);
        drop(pass);
        self.timer.submit(gpu, encoder);
    }

    /// Relates this frame to the last, and says whether the history has to be followed through motion.
    fn follow(&mut self, camera: Camera, steady: Frame, changed: bool, frame: &mut Frame) -> bool {
        let last = self.last.replace((camera, steady));
        let moved = last.is_some_and(|(_, last)| changed || last != steady);
        if moved || last.is_none() {
            self.rested = 0;
        }
        let before = last.map_or(camera, |last| last.0);
        let shift = Mat4::from_translation(camera.eye.as_vec3() - before.eye.as_vec3());
        frame.last_clip_from_relative = before.clip_from_relative(self.targets.size, Vec2::ZERO) * shift;
        frame.history = if moved { MOVING_HISTORY } else { self.rested as f32 / (self.rested + 1) as f32 };
        moved
    }

    fn draw_shadows(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        shared: &wgpu::BindGroup,
        due: &shadows::Due,
        lookout: Lookout,
        footprint: f32,
    ) {
        let (gpu, scene) = (&self.gpu, self.streamer.scene());
        if due.world {
            let mut pass = kit::begin(
                encoder,
                "world shadow",
                &[],
                Depth::Clear(&self.shadows.world, 1.0),
                self.timer.pass("world shadow"),
            );
            pass.set_bind_group(0, shared, &[]);
            self.shadows.draw_ground(gpu, &mut pass, scene);
            self.impostors.draw_world_shadow(gpu, &mut pass, &scene.relief.casters);
        }
        if due.near {
            let selection = self
                .streamer
                .select(Lookout { horizon: shadows::NEAR_REACH * 1.6, ..self.streamer.all_round(lookout) });
            let patches = self.terrain.prepare(gpu, &selection, true);
            let mut pass = kit::begin(
                encoder,
                "near shadow",
                &[],
                Depth::Clear(&self.shadows.near, 1.0),
                self.timer.pass("near shadow"),
            );
            pass.set_bind_group(0, shared, &[]);
            self.terrain.draw(&mut pass, &patches);
            self.impostors.draw(
                &mut pass,
                Purpose::NearShadow,
                &ImpostorPass::runs(&self.streamer, &selection, footprint),
            );
        }
    }
}
