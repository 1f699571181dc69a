//! The open world and how it is being looked at: everything that the panels read and change.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use glam::{DVec2, DVec3};

use super::builder::{Arrival, Builder, Delivery, Request};
use super::framing::Framing;
use super::graphics::Graphics;
use super::guide::Guide;
use super::hour::sun_at;
use super::job::Job;
use super::photo::PhotoMode;
use super::picture::{self, Picture};
use super::pilot::{Pilot, Place, Steering};
use super::screenshot::Screenshot;
use super::seeds::{Seeds, Subject};
use super::settings::Settings;
use super::skies::{Lived, Skies};
use super::visit::Visit;
use crate::World;
use crate::editor::{Measures, Session};
use crate::explore::{Camera, Presentation, Quality, Scene};
use crate::foundation::{Waker, embedded};
use crate::render::{Lens, Readback};
use crate::world::{Bookmark, Document, Link, View};

/// How long a notice stays up.
const NOTICE: Duration = Duration::from_secs(6);
/// The most seconds that pass in one frame.
const LONGEST_FRAME: f64 = 0.25;
/// Metres a second at which photo mode flies, when it is taken up on foot.
const TRIPOD_SPEED: f64 = 2.0;

/// What the last request to the builder was made from.
#[derive(PartialEq)]
struct Requested {
    revision: u64,
    variant: u64,
    edition: u64,
    arrivals: u64,
    presentation: Presentation,
    quality: Quality,
}

pub(super) struct Workspace {
    pub session: Session,
    pub settings: Settings,
    pub presentation: Presentation,
    pub seeds: Seeds,
    pub guide: Guide,
    pub skies: Skies,
    pub photo: Option<PhotoMode>,
    /// Absent until the first world is built.
    pub pilot: Option<Pilot>,
    pub builder: Builder,
    /// Absent where the panels run with no picture behind them.
    pub graphics: Option<Graphics>,
    pub wake: Waker,
    /// Whether files can be dropped on the window.
    pub takes_drops: bool,
    /// Why the document, as it stands, could not be built.
    pub failure: Option<String>,
    /// What is wrong with the world's file, or with its autosave.
    pub alarm: Option<String>,
    /// What the author of the world on show should know.
    pub warnings: Vec<String>,
    /// Of the world on show.
    pub measures: Option<Measures>,
    pub bake_time: Duration,
    /// The window's pixels.
    pub size: [u32; 2],
    pub framing: Framing,
    /// Seconds that wind, water and clouds have moved for.
    pub time: f64,
    /// Makes the next build ignore every cache.
    pub rebuild: bool,
    requested: Option<Requested>,
    /// The session and seed that the camera was placed for.
    placed_for: (u64, i64),
    /// Where the camera is to go once the next world is built, and how many times that has been asked.
    arrival: Option<Arrival>,
    arrivals: u64,
    notice: Option<(String, Instant)>,
    /// As photo mode was left.
    last_photo: Option<PhotoMode>,
    screenshot: Job<String>,
    /// The picture on its way.
    thumbnail: Option<(Subject, Readback)>,
    /// The file of a star that has just been made, and has no picture yet.
    unpictured: Option<PathBuf>,
}

impl Workspace {
    /// `state` is the user's state folder.
    pub fn new(session: Session, settings: Settings, state: &Path, graphics: Option<Graphics>, wake: Waker) -> Self {
        embedded::watch({
            let wake = wake.clone();
            move || wake()
        });
        Self {
            framing: Framing::default(),
            placed_for: (session.identity(), session.document().seed),
            seeds: Seeds::new(state, session.document().seed),
            session,
            size: settings.window_size,
            settings,
            presentation: Presentation::default(),
            guide: Guide::default(),
            skies: Skies::default(),
            photo: None,
            pilot: None,
            builder: Builder::new(wake.clone(), graphics.as_ref().map(|graphics| graphics.screen.clone())),
            takes_drops: true,
            thumbnail: None,
            unpictured: None,
            graphics,
            wake,
            failure: None,
            alarm: None,
            warnings: Vec::new(),
            measures: None,
            bake_time: Duration::ZERO,
            time: 0.0,
            rebuild: false,
            requested: None,
            arrival: Some(Arrival::Flying),
            arrivals: 0,
            notice: None,
            last_photo: None,
            screenshot: Job::default(),
        }
    }

    pub fn document(&self) -> &Document {
        self.session.document()
    }

    /// The world on show, which may be a moment behind the document.
    pub fn scene(&self) -> Option<&Scene> {
        self.pilot.as_ref().map(|pilot| &pilot.land.scene)
    }

    pub fn quality(&self) -> Quality {
        if self.photo.is_some() && !self.is_software() {
            // What is framed is what is saved, clouds and all.
            return Quality::High;
        }
        self.settings.quality.or(self.graphics.as_ref().map(|graphics| graphics.governor.level)).unwrap_or(Quality::Low)
    }

    fn is_software(&self) -> bool {
        self.graphics.as_ref().is_none_or(|graphics| graphics.screen.gpu.is_software())
    }

    pub fn render_scale(&self) -> f32 {
        let auto = self.graphics.as_ref().map_or(1.0, |graphics| graphics.governor.scale);
        let chosen = self.settings.render_scale.or((!self.is_software()).then_some(1.0));
        chosen.filter(|_| self.settings.quality.is_some()).unwrap_or(auto)
    }

    /// Tells Auto that the last frame came `seconds` after the one before.
    pub fn govern(&mut self, seconds: f32) {
        // A build takes the processor, which says nothing about what the picture costs.
        if self.settings.quality.is_none() && self.is_settled() {
            self.graphics.iter_mut().for_each(|graphics| graphics.govern(seconds, self.size[1]));
        }
    }

    pub fn animates(&self) -> bool {
        self.settings.animate.unwrap_or(!self.is_software())
    }

    /// Whether the finished world on show is the session's, give or take the last moment's changes.
    pub fn is_settled(&self) -> bool {
        let is_asked = self.placed_for.0 == self.session.identity() && self.arrival.is_none();
        is_asked && self.builder.progress().is_none() && self.scene().is_some_and(|scene| !scene.terrain.is_preview())
    }

    pub fn regenerate(&mut self) {
        let old = self.document().seed;
        let seed = std::iter::repeat_with(|| rand::random_range(1..1_000_000)).find(|&seed| seed != old);
        self.reseed(seed.unwrap_or_default());
    }

    /// Moves on to another seed, and to its best view unless the user would rather stay.
    pub fn reseed(&mut self, seed: i64) {
        self.session.edit(|document| document.seed = seed);
        self.placed_for.1 = self.document().seed;
        if !self.settings.keep_camera {
            self.arrive(self.best_view());
        }
    }

    /// Returns to one of the seeds seen, as it was left.
    pub fn revisit(&mut self, index: usize) {
        let (seed, place) = (self.seeds.seen[index].seed, self.seeds.seen[index].place);
        self.reseed(seed);
        place.filter(|_| !self.settings.keep_camera).into_iter().for_each(|place| self.arrive(Arrival::At(place)));
    }

    /// Returns to a place in the session's world.
    pub fn return_to(&mut self, visit: &Visit) {
        visit.restore(&mut self.session);
        self.arrive(visit.place.map_or(Arrival::Flying, Arrival::At));
    }

    /// Goes to a bookmark, and to its seed unless the world has been shaped to suit the one that it has.
    pub fn go_to_bookmark(&mut self, bookmark: &Bookmark) {
        let camera = Camera::looking(bookmark.camera.into(), bookmark.look_at.into());
        match bookmark.seed.filter(|&seed| seed != self.document().seed && !self.session.is_hand_edited()) {
            Some(seed) => {
                self.reseed(seed);
                self.arrive(Arrival::At(Place::of(camera, false)));
            }
            None => self.pilot.iter_mut().for_each(|pilot| pilot.show(camera)),
        }
    }

    /// The session's world and seed, and where the camera is or was in it.
    pub fn visit(&self) -> Visit {
        Visit::of(&self.session, self.seeds.seen[self.seeds.current].place)
    }

    /// The star of the place that the camera is at.
    pub fn star(&self) -> Option<usize> {
        let here = self.seeds.seen[self.seeds.current].place;
        self.seeds.stars.iter().position(|star| star.visit.is_at(&self.session, here))
    }

    pub fn toggle_star(&mut self) {
        let Some(index) = self.star() else {
            match self.seeds.star(self.visit()) {
                Ok(file) => self.unpictured = Some(file),
                Err(error) => self.notify(format!("Not starred: {error:#}")),
            }
            return;
        };
        self.seeds.unstar(index);
    }

    /// Notes where the camera is in the current seed, and gets that a picture. Call it after drawing a frame.
    pub fn keep_track(&mut self) {
        self.seeds.note(self.document().seed);
        if let (Some((subject, readback)), Some(graphics)) = (&self.thumbnail, &self.graphics)
            && let Some(rgb) = readback.collect(&graphics.screen.gpu)
        {
            self.seeds.give_picture(subject, Picture::new(readback.size, rgb));
            self.thumbnail = None;
        }
        let (is_settled, seen) = (self.is_settled(), &mut self.seeds.seen[self.seeds.current]);
        let is_there = |pilot: &&Pilot| self.arrival.is_none() && pilot.land.scene.terrain.document().seed == seen.seed;
        let Some(pilot) = self.pilot.as_ref().filter(is_there) else { return };
        seen.place = Some(pilot.place());
        let Some(Graphics { renderer: Some(renderer), streamer: Some(streamer), .. }) = &mut self.graphics else {
            return;
        };
        let is_final = is_settled && streamer.pending() == 0 && !pilot.is_arriving();
        let is_due = seen.picture.is_none() || is_final && !seen.is_picture_final;
        if self.thumbnail.is_none() && renderer.shows(streamer) {
            let subject = self
                .unpictured
                .take()
                .map(Subject::Star)
                .or(is_due.then_some(Subject::Seed { seed: seen.seed, is_final }));
            self.thumbnail = subject.map(|subject| (subject, renderer.thumbnail(picture::HEIGHT)));
        }
    }

    /// Whether a frame should soon follow, to take in a picture.
    pub fn awaits_picture(&self) -> bool {
        self.thumbnail.is_some() || self.unpictured.is_some()
    }

    fn best_view(&self) -> Arrival {
        if self.pilot.as_ref().is_some_and(Pilot::is_walking) { Arrival::Walking } else { Arrival::Flying }
    }

    /// Puts the camera somewhere in the session's world, as soon as that is on show.
    pub fn arrive(&mut self, arrival: Arrival) {
        if self.placed_for.0 != self.session.identity() {
            self.seeds.seen.clear();
            self.thumbnail.take_if(|(subject, _)| matches!(subject, Subject::Seed { .. }));
        }
        self.photo = None;
        self.skies.cut();
        self.placed_for = (self.session.identity(), self.document().seed);
        self.seeds.note(self.placed_for.1);
        (self.arrival, self.arrivals) = (Some(arrival), self.arrivals + 1);
    }

    /// Goes to a place that was clicked on a map: in edit mode through the air, and otherwise down to the ground.
    pub fn go_to(&mut self, at: DVec2) {
        let Some(pilot) = &mut self.pilot else { return };
        if self.presentation.bare { pilot.fly_to(at) } else { pilot.land_near(at) }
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
        // A seed that comes from the file, or from Undo, moves only a camera that nobody has moved.
        let seed = self.document().seed;
        let is_unmoved = self.pilot.as_ref().is_none_or(|pilot| pilot.is_at_opening() && !self.settings.keep_camera);
        if self.placed_for.0 != self.session.identity() {
            self.arrive(Arrival::Flying);
        } else if std::mem::replace(&mut self.placed_for.1, seed) != seed && is_unmoved {
            self.arrive(self.best_view());
        }
        let now = Requested {
            arrivals: self.arrivals,
            revision: self.session.revision(),
            variant,
            edition: embedded::edition(),
            presentation: self.presentation.clone(),
            quality: self.quality(),
        };
        if self.requested.as_ref() == Some(&now) && !self.rebuild {
            return;
        }
        let request = Request {
            world: shown(self.session.world()),
            presentation: now.presentation.clone(),
            quality: now.quality,
            camera: self.pilot.as_ref().map_or(Camera::looking(DVec3::ZERO, DVec3::Z), |pilot| pilot.camera),
            arrival: self.arrival.map(|arrival| (self.arrivals, arrival)),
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
                Delivery::World { streamer, renderer, opening, arrival, took } => {
                    let scene = streamer.scene().clone();
                    self.session.set_lattice(scene.terrain.lattice());
                    self.measures = Some(Measures::of(&scene.terrain));
                    self.enter(scene, opening, arrival);
                    if let Some(graphics) = &mut self.graphics {
                        graphics.replace(*streamer, renderer.map(|renderer| *renderer));
                    }
                    self.bake_time = took;
                }
            }
            let warnings = |scene: &Scene| [&scene.terrain.warnings()[..], &scene.model_warnings].concat();
            self.warnings = self.scene().map(warnings).unwrap_or_default();
        }
    }

    /// Takes the camera into a world that has been built whole.
    fn enter(&mut self, scene: Scene, opening: Camera, arrival: Option<(u64, Arrival)>) {
        let Some((number, arrival)) = arrival else {
            return self.pilot.iter_mut().for_each(|pilot| pilot.change_world(scene.clone(), Some(opening)));
        };
        self.arrival.take_if(|_| number == self.arrivals);
        let mut pilot = Pilot::new(scene, opening);
        match arrival {
            Arrival::At(place) => pilot.put(place),
            Arrival::Hovering(camera) => pilot.hover(camera),
            Arrival::Flying | Arrival::Walking => {}
        }
        if let Some(old) =
            self.pilot.as_ref().filter(|old| old.land.scene.terrain.bounds() == pilot.land.scene.terrain.bounds())
        {
            (pilot.speed, pilot.pace) = (old.speed, old.pace);
            if old.is_touring() && !pilot.is_walking() {
                pilot.tour();
            }
        }
        self.pilot = Some(pilot);
    }

    /// Keeps the named places up with the world, and greets a walker who reaches one.
    pub fn follow_places(&mut self) {
        if let Some(words) = self.pilot.as_ref().and_then(|pilot| self.guide.follow(pilot, &self.wake)) {
            self.notify(words);
        }
    }

    /// Moves the camera on by a frame.
    pub fn steer(&mut self, steering: Steering, seconds: f64) {
        let (Some(pilot), settings) = (&mut self.pilot, &self.settings) else { return };
        let usual = Camera { fov: settings.field_of_view, roll: 0.0, ..pilot.camera };
        (pilot.camera, pilot.head_bob) =
            (self.photo.map_or(usual, |photo| photo.camera(usual, self.size)), settings.head_bob);
        // A long lens is turned more finely.
        let look = steering.look * (pilot.camera.fov / usual.fov).min(1.0);
        pilot.advance(Steering { look, ..steering }, seconds);
    }

    /// The light and weather on show.
    pub fn view(&self) -> View {
        self.skies.view(self.document())
    }

    pub fn hour(&self) -> f64 {
        self.skies.hour(self.document())
    }

    pub fn set_hour(&mut self, hour: f64) {
        let sun = sun_at(self.document(), hour);
        self.session.edit(|document| [document.view.sun_azimuth, document.view.sun_elevation] = sun);
        self.skies.reset_clock();
    }

    /// Lets a frame's time pass, and says whether anything moves by itself. `is_watched` is whether somebody is there.
    pub fn live(&mut self, seconds: f64, is_watched: bool) -> bool {
        let (seconds, is_frozen) = (seconds.min(LONGEST_FRAME), self.photo.is_some() || self.pilot.is_none());
        let is_eventful =
            self.skies.is_moving(self.document()) || self.document().view.rain > 0.0 || self.skies.past.soak > 0.0;
        let blows = self.animates() && !is_frozen && (is_watched || is_eventful);
        let [clock, wind] = [!is_frozen, blows].map(|counts| if counts { seconds } else { 0.0 });
        self.time += wind;
        self.skies.advance(self.session.document(), seconds, Lived { clock, wind });
        blows || self.skies.is_moving(self.document())
    }

    pub fn lens(&self) -> Lens {
        self.photo.map_or(Lens::PINHOLE, |photo| photo.lens())
    }

    /// Takes up a free camera, or goes back to where that was done if it was on foot.
    pub fn toggle_photo_mode(&mut self) {
        let Some(pilot) = &mut self.pilot else { return };
        if let Some(photo @ PhotoMode { before: (place, speed), .. }) = self.photo.take() {
            (pilot.speed, self.last_photo) = (speed, Some(photo));
            if place.on_foot {
                pilot.put(place);
            }
            return;
        }
        let fresh = PhotoMode::new(&pilot.camera, self.size, (pilot.place(), pilot.speed));
        self.photo = Some(self.last_photo.map_or(fresh, |last| PhotoMode { before: fresh.before, ..last }));
        pilot.speed = if pilot.is_walking() { TRIPOD_SPEED } else { pilot.speed };
        pilot.fly();
    }

    /// To the place on show.
    pub fn link(&self) -> Option<Link> {
        let pilot = self.pilot.as_ref()?;
        let camera = self.photo.map_or(pilot.camera, |photo| photo.camera(pilot.camera, photo.size(self.size)));
        Some(Link::to(
            self.session.origin(),
            self.document(),
            &self.skies.aim(self.document()),
            camera.sight(pilot.place().on_foot),
        ))
    }

    /// Saves the view, at its best and without the GUI, in the background. Photo mode has a size of its own.
    pub fn screenshot(&mut self, size: [u32; 2], is_panorama: bool) {
        let Some(pilot) = &self.pilot else { return };
        // One at a time, since a large one takes gigabytes.
        if self.screenshot.is_running() {
            return self.notify("The last picture is still being drawn…".into());
        }
        let size = self.photo.map_or(size, |photo| photo.size(self.size));
        let longer = size[0].max(size[1]);
        let screenshot = Screenshot {
            camera: self.photo.map_or(pilot.camera, |photo| photo.camera(pilot.camera, size)),
            lens: self.lens(),
            view: self.view(),
            time: self.time,
            past: self.skies.past,
            has_lightning: self.settings.lightning,
            size: if is_panorama { [longer, longer / 2] } else { size },
            is_panorama,
            link: self.link().filter(|_| pilot.land.scene.is_immersive()),
        };
        let scene = pilot.land.scene.clone();
        self.screenshot.start(&self.wake, move || screenshot.save(scene));
    }

    pub fn is_drawing_screenshot(&self) -> bool {
        self.screenshot.is_running()
    }
}
