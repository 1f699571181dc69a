//! Plays what the camera would hear. With no sound device it does nothing.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::job::Job;
use super::sound_device;
use super::workspace::Workspace;
use crate::explore::Strike;
use crate::foundation::lock;
use crate::sound::{Ambience, Listener, Mixer};

/// How often the place is listened to afresh.
const SURVEY_EVERY: Duration = Duration::from_millis(200);

pub(super) struct Speaker {
    listener: Arc<Mutex<Listener>>,
    survey: Job<Ambience>,
    surveyed: Instant,
    /// Dropping it closes the device.
    _open: Sender<()>,
}

impl Speaker {
    /// A sound server can be slow to answer, so the device has a thread of its own.
    pub fn start() -> Self {
        let (listener, (open, closed)) = (Arc::<Mutex<Listener>>::default(), channel());
        let (shared, mut heard, mut mixer) = (listener.clone(), Listener::default(), Mixer::new(rand::random()));
        let play = move |out: &mut [f32]| {
            shared.try_lock().into_iter().for_each(|listener| heard = *listener);
            mixer.mix(&heard, out);
        };
        std::thread::spawn(move || sound_device::play(play, &closed));
        Self { listener, survey: Job::default(), surveyed: Instant::now(), _open: open }
    }

    pub fn follow(&mut self, workspace: &Workspace, is_shown: bool) {
        let (Some(pilot), settings) = (&workspace.pilot, &workspace.settings) else { return };
        let (view, volume) = (workspace.view(), if is_shown && !settings.muted { settings.volume } else { 0.0 });
        let (strike, mut listener) = (Strike::at(&view, workspace.time), lock(&self.listener));
        let ambience = self.survey.collect().unwrap_or(listener.ambience);
        *listener = Listener { ambience, yaw: pilot.camera.yaw, steps: pilot.steps(), strike, volume };
        drop(listener);
        if volume > 0.0 && !self.survey.is_running() && self.surveyed.elapsed() > SURVEY_EVERY {
            let (scene, eye) = (pilot.land.scene.clone(), pilot.camera.eye);
            self.survey.start_polled(move || Ambience::at(&scene, &view, eye));
            self.surveyed = Instant::now();
        }
    }
}
