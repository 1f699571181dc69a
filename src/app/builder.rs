//! Builds worlds off the UI thread, always working toward the newest request.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::DVec2;

use crate::catalogue::Catalogue;
use crate::stream::{self, Camera, Presentation, Quality, Scene, Streamer, Waker};
use crate::terrain::{Build, Monitor, Rect, lock};
use crate::{Terrain, World};

/// How long edits must pause before the whole-world relief and shadows catch up with them.
const QUIET: Duration = Duration::from_millis(400);

#[derive(Clone)]
pub(super) struct Request {
    pub world: World,
    pub presentation: Presentation,
    pub quality: Quality,
    /// Absent: the world's opening view.
    pub camera: Option<Camera>,
    /// The pixels drawn.
    pub size: [u32; 2],
    /// Ignores every cache.
    pub fresh: bool,
}

pub(super) enum Delivery {
    /// A world to show in place of the last.
    World {
        streamer: Box<Streamer>,
        opening: Camera,
        use_opening: bool,
        spawn: DVec2,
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
    pub fn new(wake: Waker) -> Self {
        let ((requests, inbox), (outbox, deliveries)) = (channel(), channel());
        let current = Current::default();
        let worker = Worker { outbox, wake, current: current.clone(), shown: None, relief_is_stale: false };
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
                    if let Err(error) = self
                        .build(request, &job)
                        .or_else(|error| if job.monitor.is_cancelled() { Ok(()) } else { Err(error) })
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
        for preview in [true, false] {
            let previous = self.shown.as_ref().map(|scene| &*scene.terrain);
            let build = Build { previous, monitor: job.monitor.clone(), preview, fresh: request.fresh };
            let terrain = Arc::new(Terrain::build_with(&request.world, &build)?);
            let finished = !terrain.is_preview();
            self.show(terrain, &mut request, job, started.elapsed())?;
            job.shown_something.store(true, Ordering::Relaxed);
            if finished {
                break;
            }
        }
        Ok(())
    }

    fn show(&mut self, terrain: Arc<Terrain>, request: &mut Request, job: &Job, took: Duration) -> Result<()> {
        let alike = self
            .shown
            .as_ref()
            .filter(|old| old.presentation == request.presentation && old.quality == request.quality);
        if let Some(old) = alike.filter(|_| request.camera.is_some() && !request.fresh)
            && let Some(changed) = terrain.differences(&old.terrain)
        {
            let scene = Scene { terrain, ..old.clone() };
            self.relief_is_stale |= !changed.is_empty();
            self.shown = Some(scene.clone());
            self.send(Delivery::Change { scene, changed });
            return Ok(());
        }

        job.monitor.report("drawing", 0.0)?;
        let scene =
            Scene::build(terrain, Catalogue::built_in(), request.presentation.clone(), request.quality, &job.monitor)?;
        job.monitor.report("drawing", 0.5)?;
        let opening = stream::opening_view(&scene.terrain, &scene.relief);
        let use_opening = request.camera.is_none();
        let mut streamer = Box::new(Streamer::new(scene.clone(), self.wake.clone()));
        streamer.defers_coarse = true;
        let camera = request.camera.get_or_insert(opening);
        streamer.fill_coarsely(camera, request.size, &job.monitor);
        job.monitor.check()?;
        let spawn = stream::spawn_point(&scene.terrain, &opening);
        job.monitor.report("drawing", 1.0)?;
        (self.shown, self.relief_is_stale) = (Some(scene), false);
        self.send(Delivery::World { streamer, opening, use_opening, spawn, took });
        Ok(())
    }
}
