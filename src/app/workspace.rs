//! The open world and how it is being looked at: everything that the panels read and change.

use std::time::{Duration, Instant};

use super::builder::{Builder, Delivery, Request};
use super::graphics::Graphics;
use super::job::Job;
use super::pilot::Pilot;
use super::screenshot;
use super::settings::Settings;
use crate::World;
use crate::editor::Session;
use crate::render::Shot;
use crate::stream::{Presentation, Quality, Scene, Waker};
use crate::world::Document;

/// How long a notice stays up.
const NOTICE: Duration = Duration::from_secs(6);

/// What the last request to the builder was made from.
#[derive(PartialEq)]
struct Requested {
    revision: u64,
    variant: u64,
    presentation: Presentation,
    quality: Quality,
}

pub(super) struct Workspace {
    pub session: Session,
    pub settings: Settings,
    pub presentation: Presentation,
    /// Absent until the first world is built.
    pub pilot: Option<Pilot>,
    pub builder: Builder,
    /// Absent where the panels run with no picture behind them.
    pub graphics: Option<Graphics>,
    pub wake: Waker,
    /// Why the document, as it stands, could not be built.
    pub failure: Option<String>,
    /// What is wrong with the world's file, or with its autosave.
    pub alarm: Option<String>,
    /// What the author of the world on show should know.
    pub warnings: Vec<String>,
    pub bake_time: Duration,
    /// The window's pixels.
    pub size: [u32; 2],
    /// Seconds that wind, water and clouds have moved for.
    pub time: f64,
    /// Makes the next build ignore every cache.
    pub rebuild: bool,
    requested: Option<Requested>,
    /// The session and seed that the camera was placed for.
    placed_for: (u64, i64),
    wants_opening: bool,
    notice: Option<(String, Instant)>,
    screenshot: Job<String>,
}

impl Workspace {
    pub fn new(session: Session, settings: Settings, graphics: Option<Graphics>, wake: Waker) -> Self {
        Self {
            placed_for: (session.identity(), session.world().document.seed),
            session,
            size: settings.window_size,
            settings,
            presentation: Presentation::default(),
            pilot: None,
            builder: Builder::new(wake.clone()),
            graphics,
            wake,
            failure: None,
            alarm: None,
            warnings: Vec::new(),
            bake_time: Duration::ZERO,
            time: 0.0,
            rebuild: false,
            requested: None,
            wants_opening: true,
            notice: None,
            screenshot: Job::default(),
        }
    }

    pub fn document(&self) -> &Document {
        &self.session.world().document
    }

    /// The world on show, which may be a moment behind the document.
    pub fn scene(&self) -> Option<&Scene> {
        self.pilot.as_ref().map(|pilot| &pilot.land.scene)
    }

    pub fn quality(&self) -> Quality {
        self.settings.quality.or(self.graphics.as_ref().map(Graphics::usual_quality)).unwrap_or(Quality::Low)
    }

    fn is_software(&self) -> bool {
        self.graphics.as_ref().is_none_or(|graphics| graphics.gpu.is_software())
    }

    pub fn render_scale(&self) -> f32 {
        // A software adapter gets about 640 by 360 pixels, whatever the window's size.
        let affordable = (640.0 * 360.0 / (self.size[0] * self.size[1]).max(1) as f32).sqrt().clamp(0.25, 0.75);
        self.settings.render_scale.unwrap_or(if self.is_software() { affordable } else { 1.0 })
    }

    pub fn animates(&self) -> bool {
        self.settings.animate.unwrap_or(!self.is_software())
    }

    /// Whether the finished world on show is the session's, give or take the last moment's changes.
    pub fn is_settled(&self) -> bool {
        let is_asked = self.placed_for.0 == self.session.identity() && !self.wants_opening;
        is_asked && self.builder.progress().is_none() && self.scene().is_some_and(|scene| !scene.terrain.is_preview())
    }

    pub fn regenerate(&mut self) {
        let old = self.document().seed;
        let seed = std::iter::repeat_with(|| rand::random_range(1..1_000_000)).find(|&seed| seed != old);
        self.session.edit(|document| document.seed = seed.unwrap_or_default());
    }

    pub fn notify(&mut self, text: String) {
        self.notice = Some((text, Instant::now()));
    }

    /// The notice to show, and for how much longer.
    pub fn notice(&self) -> Option<(&str, Duration)> {
        self.notice.as_ref().and_then(|(text, since)| Some((text.as_str(), NOTICE.checked_sub(since.elapsed())?)))
    }

    /// Asks for a build if anything has changed. The world built is `shown` of the session's, and `variant` must
    /// change whenever `shown` does.
    pub fn request(&mut self, dragging: bool, variant: u64, shown: impl FnOnce(&World) -> World) {
        let now = Requested {
            revision: self.session.revision(),
            variant,
            presentation: self.presentation.clone(),
            quality: self.quality(),
        };
        if self.requested.as_ref() == Some(&now) && !self.rebuild {
            return;
        }
        // Another world opens on its own best view, and so does a new seed until the user has moved.
        let (identity, seed) =
            std::mem::replace(&mut self.placed_for, (self.session.identity(), self.session.world().document.seed));
        self.wants_opening |= identity != self.placed_for.0
            || (seed != self.placed_for.1 && self.pilot.as_ref().is_none_or(|pilot| !pilot.has_moved));
        let request = Request {
            world: shown(self.session.world()),
            presentation: now.presentation.clone(),
            quality: now.quality,
            camera: self.pilot.as_ref().filter(|_| !self.wants_opening).map(|pilot| pilot.camera),
            size: self.size.map(|side| ((side as f32 * self.render_scale()) as u32).max(1)),
            fresh: std::mem::take(&mut self.rebuild),
        };
        self.builder.request(request, dragging);
        self.requested = Some(now);
    }

    /// Takes in whatever has been built.
    pub fn collect(&mut self) {
        if let Some(text) = self.screenshot.collect() {
            self.notify(text);
        }
        while let Some(delivery) = self.builder.collect() {
            self.failure = None;
            match delivery {
                Delivery::Failure(why) => self.failure = Some(why),
                Delivery::Change { scene, changed } => {
                    self.pilot.iter_mut().for_each(|pilot| pilot.change_world(scene.clone(), None));
                    self.graphics.iter_mut().for_each(|graphics| graphics.amend(scene.clone(), changed.clone()));
                }
                Delivery::World { streamer, opening, use_opening, spawn, took } => {
                    let scene = streamer.scene().clone();
                    self.session.set_lattice(scene.terrain.lattice());
                    match self.pilot.as_mut().filter(|_| !use_opening) {
                        Some(pilot) => pilot.change_world(scene, Some((opening, spawn))),
                        None => (self.pilot, self.wants_opening) = (Some(Pilot::new(scene, opening, spawn)), false),
                    }
                    if let Some(graphics) = &mut self.graphics {
                        graphics.replace(*streamer);
                    }
                    self.bake_time = took;
                }
            }
            self.warnings = self.scene().map(|scene| scene.terrain.warnings()).unwrap_or_default();
        }
    }

    /// Saves the view, finished and without the GUI, in the background.
    pub fn screenshot(&mut self, size: [u32; 2]) {
        let Some(pilot) = &self.pilot else { return };
        // One at a time, since a large one takes gigabytes.
        if !self.screenshot.is_running() {
            let (scene, camera, time) = (pilot.land.scene.clone(), pilot.camera, self.time);
            let (view, path) = (self.document().view.clone(), screenshot::new_path(self.document().seed));
            let save = move || screenshot::save(scene, &Shot { time, ..Shot::still(camera, &view) }, size, &path);
            self.screenshot.start(&self.wake, save);
        }
        self.notify("Drawing the screenshot…".into());
    }
}
