//! Builds worlds off the UI thread, always working toward the newest request.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::graphics::Screen;
use super::pilot::Place;
use crate::catalogue::Catalogue;
use crate::explore::{self, Camera, Presentation, Quality, Scene};
use crate::foundation::{Monitor, Waker, lock};
use crate::render::{Needs, Renderer, art_for};
use crate::stream::Streamer;
use crate::terrain::{Build, Rect};
use crate::{Terrain, World};

/// How long edits must pause before the whole-world relief and shadows catch up with them.
const QUIET: Duration = Duration::from_millis(400);

/// How high a walker waits over a preview, whose ground is too coarse to set foot on, as a share of its relief.
const HOVER: f64 = 0.035;

/// Where the camera goes in a world that it is new to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Arrival {
    /// To the best view from the air.
    Flying,
    /// To the best view from the ground.
    Walking,
    /// Above a view from the ground, until that is finished.
    Hovering(Camera),
    At(Place),
}

#[derive(Clone)]
pub(super) struct Request {
    pub world: World,
    pub presentation: Presentation,
    pub quality: Quality,
    /// Where the camera is, unless it is to arrive anew.
    pub camera: Camera,
    /// With a number that tells it from other arrivals.
    pub arrival: Option<(u64, Arrival)>,
    /// The pixels drawn.
    pub size: [u32; 2],
    /// Ignores every cache.
    pub fresh: bool,
}

pub(super) enum Delivery {
    /// A world to show in place of the last.
    World {
        streamer: Box<Streamer>,
        /// Absent if the last one will do.
        renderer: Option<Box<Renderer>>,
        opening: Camera,
        /// The request's, with its place found.
        arrival: Option<(u64, Arrival)>,
        took: Duration,
    },
    /// The last world, changed within some rectangles.
    Change {
        scene: Scene,
        changed: Vec<Rect>,
    },
    Failure(String),
}

/// The request being worked on.
#[derive(Default)]
struct Job {
    monitor: Arc<Monitor>,
    shown_something: AtomicBool,
    /// Whether it only brings the relief up to date, which nobody is waiting for.
    is_catching_up: bool,
}

type Current = Arc<Mutex<Option<Arc<Job>>>>;

pub(super) struct Builder {
    requests: Sender<Request>,
    deliveries: Receiver<Delivery>,
    current: Current,
}

impl Builder {
    pub fn new(wake: Waker, screen: Option<Screen>) -> Self {
        let ((requests, inbox), (outbox, deliveries)) = (channel(), channel());
        let current = Current::default();
        let worker =
            Worker { outbox, wake, current: current.clone(), screen, needs: None, shown: None, relief_is_stale: false };
        std::thread::spawn(move || worker.run(&inbox));
        Self { requests, deliveries, current }
    }

    /// While a slider is `dragging`, the running job may reach its first picture, or nothing would ever be shown.
    pub fn request(&self, request: Request, dragging: bool) {
        if let Some(job) = lock(&self.current)
            .as_ref()
            .filter(|job| !dragging || job.is_catching_up || job.shown_something.load(Ordering::Relaxed))
        {
            job.monitor.cancel();
        }
        // The worker only stops once this is dropped.
        _ = self.requests.send(request);
    }

    pub fn collect(&self) -> Option<Delivery> {
        self.deliveries.try_recv().ok()
    }

    /// The running stage, and how far it has got.
    pub fn progress(&self) -> Option<(&'static str, f32)> {
        lock(&self.current).as_ref().filter(|job| !job.is_catching_up).map(|job| job.monitor.progress())
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        lock(&self.current).iter().for_each(|job| job.monitor.cancel());
    }
}

struct Worker {
    outbox: Sender<Delivery>,
    wake: Waker,
    current: Current,
    screen: Option<Screen>,
    /// That of the last renderer delivered.
    needs: Option<Needs>,
    shown: Option<Scene>,
    relief_is_stale: bool,
}

impl Worker {
    fn run(mut self, inbox: &Receiver<Request>) {
        loop {
            match inbox.recv_timeout(if self.relief_is_stale { QUIET } else { Duration::MAX }) {
                Ok(first) => {
                    let job = Arc::new(Job::default());
                    *lock(&self.current) = Some(job.clone());
                    let request = inbox.try_iter().last().unwrap_or(first);
                    if let Err(error) = self.build(request, &job)
                        && !job.monitor.is_cancelled()
                    {
                        self.send(Delivery::Failure(format!("{error:#}")));
                    }
                    *lock(&self.current) = None;
                    (self.wake)();
                }
                Err(RecvTimeoutError::Timeout) => self.catch_up(),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// Makes the relief again, unless a request comes first.
    fn catch_up(&mut self) {
        let job = Arc::new(Job { is_catching_up: true, ..Job::default() });
        *lock(&self.current) = Some(job.clone());
        if let Some(Ok(scene)) = self.shown.as_ref().map(|old| old.with_new_relief(&job.monitor)) {
            (self.shown, self.relief_is_stale) = (Some(scene.clone()), false);
            self.send(Delivery::Change { scene, changed: Vec::new() });
        }
        *lock(&self.current) = None;
    }

    fn send(&self, delivery: Delivery) {
        _ = self.outbox.send(delivery);
        (self.wake)();
    }

    /// Shows a preview first, where the finished world would be slow.
    fn build(&mut self, mut request: Request, job: &Job) -> Result<()> {
        let started = Instant::now();
        // The preview's, so that the view which was opened on stays the world's opening view.
        let mut opening = None;
        for preview in [true, false] {
            let previous = self.shown.as_ref().map(|scene| &*scene.terrain);
            let build = Build { previous, monitor: job.monitor.clone(), preview, fresh: request.fresh };
            let terrain = Arc::new(Terrain::build_with(&request.world, &build)?);
            let finished = !terrain.is_preview();
            self.show(terrain, &mut request, &mut opening, job, started.elapsed())?;
            job.shown_something.store(true, Ordering::Relaxed);
            if finished {
                break;
            }
        }
        Ok(())
    }

    fn show(
        &mut self,
        terrain: Arc<Terrain>,
        request: &mut Request,
        opening: &mut Option<Camera>,
        job: &Job,
        took: Duration,
    ) -> Result<()> {
        let catalogue = Catalogue::of(terrain.world())?;
        let alike = self.shown.as_ref().filter(|old| {
            old.presentation == request.presentation
                && old.quality == request.quality
                && Arc::ptr_eq(&old.catalogue, &catalogue)
        });
        if let Some(old) = alike.filter(|_| request.arrival.is_none() && !request.fresh)
            && let Some(changed) = terrain.differences(&old.terrain)
            && let scene = old.with_terrain(terrain.clone())
            && self.needs == Some(Needs::of(&scene))
        {
            warm(&terrain, &request.camera);
            self.relief_is_stale |= !changed.is_empty();
            self.shown = Some(scene.clone());
            self.send(Delivery::Change { scene, changed });
            return Ok(());
        }

        job.monitor.report("drawing", 0.0)?;
        let scene = Scene::build(terrain, catalogue, request.presentation.clone(), request.quality, &job.monitor)?;
        job.monitor.report("drawing", 0.5)?;
        let view = super::hour::shown_view(scene.terrain.document());
        let opening = *opening.get_or_insert_with(|| explore::opening_view_in(&view, &scene.terrain, &scene.relief));
        let arrival = request.arrival.take().map(|(number, arrival)| (number, arrival.found(&scene, opening)));
        request.camera = match arrival {
            Some((_, Arrival::At(place))) => Camera { fov: request.camera.fov, ..place.camera() },
            Some((_, Arrival::Hovering(camera))) => Camera { fov: request.camera.fov, ..camera },
            _ => request.camera,
        };
        warm(&scene.terrain, &request.camera);
        let mut streamer = Box::new(Streamer::new(scene.clone(), self.wake.clone()));
        streamer.defers_coarse = true;
        let needs = Some(Needs::of(&scene));
        let screen = self.screen.as_ref().filter(|_| needs != self.needs);
        let ((), renderer) = rayon::join(
            || streamer.fill_coarsely(&request.camera, request.size, &job.monitor),
            || {
                screen.map(|screen| {
                    Renderer::new(&screen.gpu, &scene, &art_for(&scene).at_hand(&job.monitor), screen.format)
                })
            },
        );
        let renderer = renderer.map(Box::new);
        job.monitor.report("drawing", 1.0)?;
        (self.shown, self.needs, self.relief_is_stale) = (Some(scene), needs, false);
        self.send(Delivery::World { streamer, renderer, opening, arrival, took });
        Ok(())
    }
}

/// Bakes the ground under a camera, which the window will ask for at once.
fn warm(terrain: &Terrain, camera: &Camera) {
    terrain.height_at(camera.eye.x, camera.eye.z);
}

impl Arrival {
    fn found(self, scene: &Scene, opening: Camera) -> Self {
        match self {
            Self::Flying => Self::At(Place::of(opening, false)),
            Self::Walking if scene.terrain.is_preview() => {
                let (mut camera, [low, high]) = (explore::standing_view(scene), scene.relief.range);
                camera.eye.y += HOVER * f64::from(high - low) + f64::from(scene.tallest_prop);
                Self::Hovering(camera)
            }
            Self::Walking => Self::At(Place::of(explore::standing_view(scene), true)),
            Self::Hovering(_) | Self::At(_) => self,
        }
    }
}
