//! `ridgeline film`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::args::WrongCall;
use super::output::note;
use super::progress::with_progress;
use super::render::{ViewArgs, sun};
use crate::app::film::{self, Route, is_sound, is_video};
use crate::formats::video::check_size;
use crate::foundation::Monitor;
use crate::guard::{Command, Guard};
use crate::render::Gpu;

/// Draw a film to an MP4 file or a folder of PNGs, or its sound to a WAV file, with no display
#[derive(Args)]
#[command(after_help = "Examples:
  ridgeline film alps -o flight.mp4 --seconds 20 --size 1920x1080 --quality high
  ridgeline film alps -o frames --route trail --sun 250,20 --sun-to 280,2")]
pub(super) struct Film {
    #[command(flatten)]
    view: ViewArgs,
    /// An .mp4 file, a .wav file of the sound, or a folder for frame-00001.png and so on
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Where the camera goes
    #[arg(long, default_value = "scenic")]
    route: Route,
    /// How long it lasts, up to an hour
    #[arg(long, value_name = "N", default_value_t = 10.0, value_parser = seconds)]
    seconds: f64,
    /// Frames a second
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=120))]
    fps: u32,
    /// Where the sun has moved to by the end [default: it stands still]
    #[arg(long, value_name = "AZIMUTH,ELEVATION", value_parser = sun, allow_hyphen_values = true)]
    sun_to: Option<[f64; 2]>,
}

fn seconds(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|&it| it > 0.0 && it <= 3600.0)
        .ok_or_else(|| "expected more than 0, and at most 3600".into())
}

impl Film {
    pub fn run(self) -> Result<()> {
        let Self { view: flags, output, route, seconds, fps, sun_to } = self;
        ensure!(
            is_video(&output) || is_sound(&output) || output.is_dir() || output.extension().is_none(),
            WrongCall(format!(
                "a film is an MP4 file, a WAV file or a folder; name it like {}",
                output.with_extension("mp4").display()
            ))
        );
        if is_video(&output) {
            check_size(flags.size).with_context(|| WrongCall("--size".into()))?;
        }
        let world = flags.load()?;
        let guard = Guard::new(Command::Film, &world, flags.origin(), false);
        guard.ensure_unread(&output)?;
        let (scene, start, view) = flags.stage_world(&world)?;
        let film =
            film::Film { route, seconds, fps, size: flags.size, start, view, has_lightning: true, last_sun: sun_to };
        let monitor = std::sync::Arc::new(Monitor::default());
        let interrupted = monitor.clone();
        ctrlc::set_handler(move || interrupted.cancel())?;
        let written = with_progress(&monitor, || match is_sound(&output) {
            true => film.write_sound(&scene, &output, &guard, &monitor),
            false => film.write(&Gpu::headless()?, scene, &output, &guard, &monitor),
        });
        guard.take_notes().iter().for_each(note);
        written
    }
}
