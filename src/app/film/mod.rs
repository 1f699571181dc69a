//! Films: every frame is drawn with all its ground at hand, several times across the opening of a shutter.

mod route;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::DVec2;

use self::route::Dolly;
pub(crate) use self::route::Route;
use crate::explore::{Camera, Scene, Strike};
use crate::formats::image::write_picture;
use crate::formats::video::{Video, check_size};
use crate::foundation::Monitor;
use crate::foundation::has_extension;
use crate::guard::Guard;
use crate::motion::turn_between;
use crate::render::{Gpu, Shot, Still};
use crate::sound::{Ambience, Listener, Mixer, RATE};
use crate::world::View;

/// The share of a frame's time for which the shutter is open, and the exposures that are made in that.
const SHUTTER: f64 = 0.5;
const EXPOSURES: u32 = 3;
/// The camera's steps in each second of sound, those between two surveys of what it hears, and the seconds of the last fade.
const SOUND_STEPS: u32 = 50;
const SURVEY_EVERY: u32 = 10;
const FADE: f64 = 0.4;

pub(crate) struct Film {
    pub route: Route,
    pub seconds: f64,
    pub fps: u32,
    pub size: [u32; 2],
    pub start: Camera,
    pub view: View,
    pub has_lightning: bool,
    /// The sun's azimuth and elevation at the end, if it moves.
    pub last_sun: Option<[f64; 2]>,
}

pub(crate) fn is_video(path: &Path) -> bool {
    has_extension(path, &["mp4"])
}

pub(crate) fn is_sound(path: &Path) -> bool {
    has_extension(path, &["wav"])
}

impl Film {
    fn frames(&self) -> u32 {
        ((self.seconds * f64::from(self.fps)).round() as u32).max(1)
    }

    fn view_at(&self, time: f64) -> View {
        let first = DVec2::new(self.view.sun_azimuth, self.view.sun_elevation);
        let [azimuth, elevation] = self.last_sun.unwrap_or(first.into());
        let turn = turn_between(first.x.to_radians(), azimuth.to_radians()).to_degrees();
        let sun = first + DVec2::new(turn, elevation - first.y) * (time / self.seconds);
        View { sun_azimuth: sun.x, sun_elevation: sun.y, ..self.view.clone() }
    }

    /// Gives `take` the number and the sRGB pixels of each frame.
    fn shoot(
        &self,
        gpu: &Gpu,
        scene: Scene,
        monitor: &Monitor,
        mut take: impl FnMut(u32, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut dolly = Dolly::new(self.route, &scene, self.start, self.seconds)?;
        let opening = Shot::still(dolly.advance(0.0), &self.view);
        let mut still = Still::new(gpu, scene, &opening, self.size, monitor)?;
        still.finish(&opening)?;
        let mut last = 0.0;
        for frame in 0..self.frames() {
            monitor.report("frames", frame as f32 / self.frames() as f32)?;
            // The squares of levels are nearly light, which is what adds up.
            let mut light = vec![0_u32; 3 * self.size[0] as usize * self.size[1] as usize];
            for exposure in 0..EXPOSURES {
                let time =
                    (f64::from(frame) + SHUTTER * f64::from(exposure) / f64::from(EXPOSURES)) / f64::from(self.fps);
                let (elapsed, view) = (time - std::mem::replace(&mut last, time), self.view_at(time));
                let shot = Shot {
                    time,
                    has_lightning: self.has_lightning,
                    elapsed: elapsed as f32,
                    ..Shot::still(dolly.advance(elapsed), &view)
                };
                still.streamer.fill(&shot.camera, self.size);
                still.draw(&shot)?;
                light.iter_mut().zip(still.read()?).for_each(|(sum, level)| *sum += u32::from(level).pow(2));
            }
            let level = |sum: u32| (sum as f32 / EXPOSURES as f32).sqrt().round() as u8;
            take(frame, &light.into_iter().map(level).collect::<Vec<_>>())?;
        }
        Ok(())
    }

    /// Writes what would be heard on the way, as a WAV file.
    pub fn write_sound(&self, scene: &Scene, path: &Path, guard: &Guard, monitor: &Monitor) -> Result<()> {
        let mut dolly = Dolly::new(self.route, scene, self.start, self.seconds)?;
        guard.write_with(path, true, |file| {
            let format = hound::WavSpec {
                channels: 2,
                sample_rate: RATE,
                bits_per_sample: 16,
                sample_format: hound::SampleFormat::Int,
            };
            let (mut wave, mut mixer, mut ambience) =
                (hound::WavWriter::new(file, format)?, Mixer::new(1), Ambience::default());
            let (step, steps) = (1.0 / f64::from(SOUND_STEPS), (self.seconds * f64::from(SOUND_STEPS)).ceil() as u32);
            for number in 0..steps {
                monitor.report("sound", number as f32 / steps as f32)?;
                let time = f64::from(number) * step;
                let (camera, view) = (dolly.advance(step), self.view_at(time));
                if number % SURVEY_EVERY == 0 {
                    ambience = Ambience::at(scene, &view, camera.eye);
                }
                let mut samples = [0.0; 2 * (RATE / SOUND_STEPS) as usize];
                let (steps, strike) = (dolly.steps(), Strike::at(&view, time));
                // It fades out, as it fades in.
                let volume = f32::from(self.seconds - time > FADE);
                mixer.mix(&Listener { ambience, yaw: camera.yaw, steps, strike, volume }, &mut samples);
                samples.into_iter().try_for_each(|sample| wave.write_sample((sample * f32::from(i16::MAX)) as i16))?;
            }
            Ok(wave.finalize()?)
        })
    }

    /// Writes an MP4, which is there only once it is whole, or else a folder of numbered pictures.
    pub fn write(&self, gpu: &Gpu, scene: Scene, path: &Path, guard: &Guard, monitor: &Monitor) -> Result<()> {
        // Our films bear no mark, so any file may be one.
        if is_video(path) {
            check_size(self.size)?;
            return guard.write_with(path, true, |file| {
                let mut video = Video::new(file, self.size, self.fps)?;
                self.shoot(gpu, scene, monitor, |_, pixels| video.add_frame(pixels))?;
                video.finish()
            });
        }
        let name = |frame: u32| path.join(format!("frame-{:05}.png", frame + 1));
        let after = name(self.frames());
        ensure!(!after.exists(), "{} would follow this film's last frame; name another folder", after.display());
        (0..self.frames()).try_for_each(|frame| guard.ensure_unread(&name(frame)))?;
        self.shoot(gpu, scene, monitor, |frame, pixels| {
            std::fs::create_dir_all(path).with_context(|| format!("cannot make the folder {}", path.display()))?;
            guard.write_with(&name(frame), true, |file| write_picture(file, self.size, pixels))
        })
    }
}
