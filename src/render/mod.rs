//! The wgpu renderer. [`Renderer::draw`] is the frame, and each of its `passes` has a shader of the same name.
//!
//! The GPU chooses what to draw, geometry writes only depth and what it is, and then each pixel has its material worked
//! out once and its light once. Light stays linear until the last pass. Frames are jittered and accumulated, which
//! anti-aliases them and lets blends be made by chance instead of by extra samples.

mod atmosphere;
mod budget;
mod daylight;
mod device;
mod frame;
mod geometry;
mod history;
mod land;
mod lens;
mod needs;
mod noises;
mod panorama;
mod passes;
mod prelude;
mod readback;
mod resident;
#[cfg(test)]
mod shader_tests;
mod shot;
mod still;
mod targets;
#[cfg(test)]
mod tests;
mod weather;

use std::time::Instant;

use self::budget::Budget;
pub(crate) use self::device::Gpu;
pub(crate) use self::device::meter::Measurements;
use self::device::meter::Meter;
use self::device::pipeline::Workshop;
use self::device::recorder::Recorder;
use self::frame::Frame;
use self::geometry::{Geometry, Sights};
use self::history::History;
pub(crate) use self::lens::Lens;
pub(crate) use self::needs::{Needs, art_for};
pub(crate) use self::panorama::Panorama;
use self::passes::accumulate::Change;
use self::passes::*;
use self::prelude::prelude;
pub(crate) use self::readback::Readback;
use self::resident::Resident;
pub(crate) use self::shot::{Shot, Stats};
pub(crate) use self::still::Still;
use self::targets::Targets;
use crate::catalogue::Art;
use crate::explore::Scene;
use crate::stream::Streamer;

/// The most times as many frames that a picture is given to sharpen, where few of its pixels are drawn in each.
const MOST_PATIENCE: f32 = 8.0;

/// Draws scenes that all have the same [`Needs`].
pub(crate) struct Renderer {
    gpu: Gpu,
    budget: Budget,
    resident: Resident,
    geometry: Geometry,
    shadows: shadows::Shadows,
    classify: classify::ClassifyPass,
    materials: materials::MaterialPass,
    probes: probes::ProbePass,
    occlusion: Option<occlusion::OcclusionPass>,
    clouds: clouds::CloudPass,
    lighting: lighting::LightingPass,
    water: Option<water::WaterPass>,
    spray: Option<spray::SprayPass>,
    accumulate: accumulate::AccumulatePass,
    glare: Option<glare::GlarePass>,
    exposure: exposure::ExposurePass,
    present: present::PresentPass,
    motes: motes::MotePass,
    meter: Meter,
    targets: Targets,
    history: History,
    /// The frames that the last shot's lens needs.
    lens_frames: u32,
    frames: u32,
    /// Whether a frame waits for art that is being prepared.
    waits: bool,
    stats: Stats,
}

/// Generates the textures that any world needs, so that the first renderer finds them ready.
pub(crate) fn prepare_noises() {
    noises::noises();
}

impl Renderer {
    /// If `art` is coarser than [`art_for`] the scene, that is baked in the background and takes its place.
    pub fn new(gpu: &Gpu, scene: &Scene, art: &Art, format: wgpu::TextureFormat) -> Self {
        let (needs, budget) = (Needs::of(scene), Budget::of(scene.quality));
        let (has_water, has_imported) =
            (needs.features.water, art_for(scene).models.iter().any(|&it| scene.catalogue.models[it].file().is_some()));
        Workshop::open(gpu, &prelude(&budget, &needs.features, gpu.can_filter_anisotropically()), |workshop| Self {
            gpu: gpu.clone(),
            budget,
            // The slowest pipelines are ordered first.
            materials: materials::MaterialPass::new(workshop),
            water: has_water.then(|| water::WaterPass::new(workshop)),
            lighting: lighting::LightingPass::new(workshop),
            classify: classify::ClassifyPass::new(workshop),
            clouds: clouds::CloudPass::new(workshop),
            probes: probes::ProbePass::new(workshop, &budget),
            occlusion: (budget.occlusion_slices > 0).then(|| occlusion::OcclusionPass::new(workshop)),
            glare: budget.has_fine_camera().then(|| glare::GlarePass::new(workshop)),
            geometry: Geometry::new(workshop, has_imported),
            shadows: shadows::Shadows::new(workshop, &budget),
            spray: (has_water && budget.spray_puffs > 0).then(|| spray::SprayPass::new(workshop, budget.spray_puffs)),
            accumulate: accumulate::AccumulatePass::new(workshop),
            exposure: exposure::ExposurePass::new(workshop, &budget),
            present: present::PresentPass::new(workshop, format),
            motes: motes::MotePass::new(workshop, format, budget.drops),
            resident: Resident::new(gpu, scene, &needs, art),
            meter: Meter::new(gpu),
            targets: Targets::new(gpu, [1, 1], [1, 1]),
            history: History::default(),
            lens_frames: 1,
            frames: 0,
            waits: false,
            stats: Stats::default(),
        })
    }

    /// Whether drawing the same shot again would change nothing, until whatever is being baked has come.
    pub fn is_finished(&self, streamer: &Streamer) -> bool {
        self.is_sharp()
            && self.exposure.is_adapted()
            && self.resident.sky.is_settled()
            && self.shadows.is_settled()
            && streamer.pending() == 0
            && self.shows(streamer)
    }

    /// Whether the last frame was of this streamer's world.
    pub fn shows(&self, streamer: &Streamer) -> bool {
        self.resident.streamer == Some(streamer.serial)
    }

    fn is_sharp(&self) -> bool {
        let frames = self.budget.samples as f32 * self.targets.magnification().min(MOST_PATIENCE);
        self.history.rested >= self.lens_frames.max(frames.ceil() as u32)
    }

    pub fn stats(&mut self) -> Stats {
        let (drawn, shadows) = (self.geometry.drawn(), &self.shadows);
        let shadow_renders = [shadows.mountains.renders, shadows.cascades.renders];
        Stats { triangles: drawn.triangles, props: drawn.props, shadow_renders, ..self.stats }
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
        let (gpu, started) = (&self.gpu.clone(), Instant::now());
        self.fit(shot, [target.texture().width(), target.texture().height()]);
        let selection = &streamer.advance(&shot.camera, self.targets.size, shot.elapsed);
        let news = self.resident.catch_up(gpu, streamer, self.waits);
        shot.footprints.iter().for_each(|prints| self.materials.show_footprints(gpu, prints));
        self.stats.streaming_ms = started.elapsed().as_secs_f32() * 1e3;
        let scene = streamer.scene();
        if news.world {
            self.history.forget();
        }
        if let Some(spray) = self.spray.as_mut().filter(|_| news.terrain) {
            spray.survey(&scene.terrain);
        }

        let (steady, mut frame) = self.numbers(scene, shot);
        let viewpoint = streamer.viewpoint(&shot.lens.point(shot.camera, self.history.rested).0, self.targets.size);
        self.lens_frames = shot.lens.frames();
        let is_settled = streamer.pending() == 0 && selection.complete;
        let strips = self.shadows.plan(gpu, scene, (news, is_settled), shot.elapsed, &mut frame);
        let has_changed =
            news.detail || news.nearfield || self.shadows.mountains.is_due || !strips.is_empty() || !selection.complete;
        let change = self.history.follow(shot.camera, steady, has_changed, &mut frame);
        let adaptation = self.exposure.advance(shot.elapsed, self.history.rested == 0);
        frame.adaptation = if self.frames == 0 { 1.0 } else { adaptation };
        let redraw = !self.is_sharp();
        self.stats.is_typical = redraw && !self.shadows.mountains.is_due && self.frames > 2;
        if redraw {
            let (started, has_moved) =
                (Instant::now(), self.history.rested == 0 && (change != Change::Time || frame.wind > 0.0));
            let near = self.shadows.near_strip(viewpoint.eye).filter(|_| has_moved);
            let sights = Sights {
                streamer,
                viewpoint,
                lens_middle: shot.camera.eye.as_vec3().as_dvec3(),
                selection,
                near,
                strips,
                seconds: shot.elapsed,
            };
            self.geometry.list(gpu, sights, &self.budget, &frame, (&self.resident, &self.targets));
            self.stats.culling_ms = started.elapsed().as_secs_f32() * 1e3;
            (self.frames, self.history.rested) = (self.frames.wrapping_add(1), self.history.rested + 1);
        }
        self.resident.bind(gpu, &frame);
        self.motes.list(gpu, streamer.scene(), shot, &frame);

        let Self { resident, geometry, targets, .. } = self;
        let mut recorder = Recorder::new(gpu, &mut self.meter, &resident.group);
        if redraw {
            geometry.draw(&mut recorder, resident, targets);
            self.shadows.finish(&mut recorder, resident.relief.relief.texture());
            self.classify.draw(&mut recorder, targets, &resident.art.library);
            self.materials.draw(&mut recorder, targets, &resident.art.library, &geometry.choose);
            self.probes.run(&mut recorder, &resident.nearfield, &self.shadows, news.world, change);
            self.occlusion.iter_mut().for_each(|occlusion| occlusion.draw(&mut recorder, targets));
            self.clouds.draw(&mut recorder, targets, &self.shadows);
            let light = self.lighting.draw(&mut recorder, targets, &self.shadows, &self.probes.probes);
            if let Some(water) = self.water.as_mut().filter(|_| !geometry.water.is_empty()) {
                water.draw(&mut recorder, targets, light, &geometry.patches, &geometry.water);
            }
            if let Some(spray) = self.spray.as_mut().filter(|_| scene.is_immersive() && frame.eye_depth <= 0.0) {
                spray.draw(&mut recorder, targets, light, frame.eye.into(), viewpoint.frustum);
            }
            self.accumulate.draw(&mut recorder, targets, change);
            self.glare.iter_mut().for_each(|glare| glare.draw(&mut recorder, targets));
        }
        self.exposure.draw(&mut recorder, targets);
        self.present.draw(&mut recorder, targets, &self.exposure, target);
        self.motes.draw(&mut recorder, self.lighting.last(targets, &self.shadows), &self.exposure, target);
        self.stats.draw_calls = recorder.submit();
    }

    /// Exposes and shows light that was put together elsewhere, given as the bits of half floats.
    fn develop(&mut self, scene: &Scene, shot: &Shot, light: &[[u16; 4]], target: &wgpu::TextureView) {
        let (gpu, size) = (&self.gpu.clone(), [target.texture().width(), target.texture().height()]);
        self.targets = Targets::new(gpu, [1, 1], size);
        gpu.write(&self.targets.history[self.targets.latest], 0, [0; 3], [size[0], size[1], 1], light);
        let frame = Frame { adaptation: 1.0, ..self.numbers(scene, shot).1 };
        self.resident.bind(gpu, &frame);
        let mut recorder = Recorder::new(gpu, &mut self.meter, &self.resident.group);
        self.glare.iter_mut().for_each(|glare| glare.draw(&mut recorder, &self.targets));
        self.exposure.draw(&mut recorder, &self.targets);
        self.present.draw(&mut recorder, &self.targets, &self.exposure, target);
        recorder.submit();
    }

    /// Starts reading back a copy of the last frame that is `height` pixels high.
    pub fn thumbnail(&mut self, height: u32) -> Readback {
        let [wide, high] = self.targets.shown;
        let target = readback::picture(&self.gpu, [(wide * height / high).clamp(1, 4 * height), height]);
        let mut recorder = Recorder::new(&self.gpu, &mut self.meter, &self.resident.group);
        self.present.draw_thumbnail(&mut recorder, &self.targets, &target);
        recorder.submit();
        Readback::start(&self.gpu, target.texture(), 0..height)
    }

    /// Makes the targets the right size for a shot that is shown at `shown`.
    fn fit(&mut self, shot: &Shot, shown: [u32; 2]) {
        if shown != self.targets.shown {
            self.targets = Targets::new(&self.gpu, shot.size(shown), shown);
            self.history.forget();
        } else if shot.size(shown) != self.targets.size {
            self.targets = self.targets.rescaled(&self.gpu, shot.size(shown));
        }
    }

    /// The shot's numbers as they are in any frame, and as they are in this one.
    fn numbers(&mut self, scene: &Scene, shot: &Shot) -> (Frame, Frame) {
        let daylight = self.resident.sky.follow(&self.gpu, [shot.view.sun_azimuth, shot.view.sun_elevation]);
        let steady = Frame::new(scene, shot, daylight, self.targets.size);
        let (target_size, atlas_side) = (self.targets.shown.map(|side| side as f32), self.resident.chunks.side as f32);
        let (camera, lean) = shot.lens.point(shot.camera, self.history.rested);
        let moved = (camera != shot.camera)
            .then(|| Frame::new(scene, &Shot { camera, ..*shot }, daylight, self.targets.size).in_cell_of(&steady));
        let jittered = moved.unwrap_or(steady).jittered(shot, self.frames, lean);
        let mut frame =
            Frame { target_size, per_target_size: glam::Vec2::from(target_size).recip(), atlas_side, ..jittered };
        self.resident.nearfield.locate(scene.terrain.lattice(), &mut frame);
        (steady, frame)
    }
}
