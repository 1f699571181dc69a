//! The Film section, whose work goes on in the background.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{ProgressBar, Slider, Ui};
use indicatif::HumanDuration;

use super::dials::row;
use super::segments;
use crate::app::film::{Film, Route};
use crate::app::hour::{dawn, sun_at};
use crate::app::job::Job;
use crate::app::screenshot::{new_path, on_own_device};
use crate::app::workspace::Workspace;
use crate::explore::{Presentation, Scene};
use crate::foundation::Monitor;
use crate::guard::{Command, Guard};

const ROUTES: [(Route, &str, &str); 3] = [
    (Route::Scenic, "Scenic", "The scenic flight, from where you are"),
    (Route::Bookmarks, "Bookmarks", "A smooth flight through your bookmarks, in order"),
    (Route::Trail, "Trail", "A walk along the trail that you are on, or else along the first"),
];
const SIZES: [(&str, [u32; 2]); 4] =
    [("360p", [640, 360]), ("720p", [1280, 720]), ("1080p", [1920, 1080]), ("4K", [3840, 2160])];
const FPS: u32 = 30;

pub(super) struct Studio {
    /// Places in [`ROUTES`] and [`SIZES`].
    route: usize,
    size: usize,
    seconds: f64,
    ends_at_sunset: bool,
    /// It gives the message to show.
    job: Job<String>,
    began: Instant,
}

impl Default for Studio {
    fn default() -> Self {
        Self { route: 0, size: 2, seconds: 10.0, ends_at_sunset: false, job: Job::default(), began: Instant::now() }
    }
}

impl Studio {
    pub fn collect(&mut self, workspace: &mut Workspace) {
        self.job.collect().into_iter().for_each(|message| workspace.notify(message));
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if let Some((stage, share)) = self.job.progress() {
            return self.progress(ui, if stage == "frames" { share } else { 0.0 });
        }
        let route = segments(ui, &ROUTES.map(|it| it.1), Some(self.route), |index| ROUTES[index].2);
        let size = segments(ui, &SIZES.map(|it| it.0), Some(self.size), |_| "The size of its picture");
        (self.route, self.size) = (route.unwrap_or(self.route), size.unwrap_or(self.size));
        let length = format!("{:.0} s", self.seconds);
        row(ui, "Length", Slider::new(&mut self.seconds, 1.0..=300.0).logarithmic(true).integer(), &length);
        ui.checkbox(&mut self.ends_at_sunset, "The sun sets meanwhile");
        if ui.button("Make the film").on_hover_text("Saves an MP4 beside your screenshots").clicked() {
            self.start(workspace);
        }
    }

    fn progress(&mut self, ui: &mut Ui, share: f32) {
        if share == 0.0 {
            self.began = Instant::now();
        }
        let left = Duration::try_from_secs_f32(self.began.elapsed().as_secs_f32() * (1.0 - share) / share).ok();
        let words = left.map_or("Preparing…".into(), |left| format!("About {} left", HumanDuration(left)));
        ui.label(words);
        ui.add(ProgressBar::new(share).desired_height(4.0));
        ui.ctx().request_repaint_after(Duration::from_millis(500));
        if ui.button("Cancel the film").clicked() {
            self.job.cancel();
        }
    }

    fn start(&mut self, workspace: &Workspace) {
        let Some(pilot) = &workspace.pilot else { return };
        let (document, session) = (workspace.document(), &workspace.session);
        let film = Film {
            route: ROUTES[self.route].0,
            seconds: self.seconds,
            fps: FPS,
            size: SIZES[self.size].1,
            start: pilot.camera,
            view: workspace.view(),
            has_lightning: workspace.settings.lightning,
            last_sun: self.ends_at_sunset.then(|| sun_at(document, 24.1 - dawn(document))),
        };
        let (terrain, quality) = (pilot.land.scene.terrain.clone(), workspace.quality());
        let path = new_path(document.seed).with_extension("mp4");
        let guard = Guard::new(Command::Film, session.world(), session.origin(), false);
        self.job.start_build(&workspace.wake, move |monitor: Arc<Monitor>| {
            let scene = || Scene::open(terrain, Presentation::default(), quality);
            let made = on_own_device(|gpu| film.write(gpu, scene()?, &path, &guard, &monitor));
            made.map_or_else(|error| format!("No film: {error:#}"), |()| format!("Saved {}", path.display()))
        });
    }
}
