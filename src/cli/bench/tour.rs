//! `ridgeline bench tour`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::Args;
use serde_json::{Map, Value, json};

use super::median::median_ms;
use crate::app::{Pilot, Place, Steering};
use crate::cli::args::WorldArgs;
use crate::cli::output::print;
use crate::explore::{self, Presentation, Quality, Scene};
use crate::formats::image::write_picture;
use crate::foundation::atomic;
use crate::render::{Gpu, Shot, Still};
use crate::world::View;

const FRAME: f64 = 1.0 / 60.0;
/// Degrees that the sun moves in a frame, as when the time of day is dragged.
const SUN_STEP: f64 = 0.2;

/// Time a fixed route with no display: the scenic flight, a walk, and a drag of the time of day
///
/// Prints JSON: percentiles of the frame time, until the GPU is done; each pass's median time; and the adapter. The
/// route is the same on any machine, since each frame counts as a sixtieth of a second.
#[derive(Args)]
#[command(after_help = "Example:\n  ridgeline bench tour alps --quality high --size 2560x1440")]
pub(in crate::cli) struct Tour {
    #[command(flatten)]
    world: WorldArgs,
    /// How much detail to draw
    #[arg(long, default_value = "high")]
    quality: Quality,
    /// The picture's width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = crate::cli::render::size)]
    size: [u32; 2],
    /// How many frames each of the three legs takes
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = clap::value_parser!(u16).range(1..))]
    frames: u16,
    /// Save every frame in this folder, as flying-0001.png and so on
    #[arg(long, value_name = "FOLDER")]
    pictures: Option<PathBuf>,
}

#[derive(Default)]
struct Leg {
    frames: Vec<Duration>,
    /// The part of each that the window's own thread would spend, and the streaming within that.
    processor: Vec<Duration>,
    streaming: Vec<Duration>,
    passes: BTreeMap<&'static str, Vec<Duration>>,
    most_triangles: usize,
}

fn percentiles(times: &mut [Duration]) -> Value {
    times.sort_unstable();
    let at = |percent: usize| median_ms(&mut [times[(times.len() - 1) * percent / 100]]);
    json!({ "p50": at(50), "p95": at(95), "p99": at(99), "most": at(100) })
}

impl Leg {
    fn draw(&mut self, still: &mut Still, shot: &Shot) -> Result<()> {
        let (start, of_ms) = (Instant::now(), |milliseconds: f32| Duration::from_secs_f32(milliseconds / 1e3));
        still.submit(shot);
        self.processor.push(start.elapsed());
        still.wait()?;
        self.frames.push(start.elapsed());
        self.streaming.push(of_ms(still.renderer.stats().streaming_ms));
        self.most_triangles = self.most_triangles.max(still.renderer.stats().triangles);
        for &(pass, milliseconds) in &still.measurements()?.pass_times {
            self.passes.entry(pass).or_default().push(of_ms(milliseconds));
        }
        Ok(())
    }

    fn report(mut self) -> Value {
        json!({
            "frameMs": percentiles(&mut self.frames),
            "processorMs": percentiles(&mut self.processor),
            "streamingMs": percentiles(&mut self.streaming),
            "mostTriangles": self.most_triangles,
            "passMs": self.passes.iter_mut().map(|(pass, runs)| (pass.to_string(), median_ms(runs).into())).collect::<Map<_, _>>(),
        })
    }
}

impl Tour {
    pub fn run(self) -> Result<()> {
        if let Some(folder) = &self.pictures {
            std::fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        }
        let scene = Scene::open(Arc::new(self.world.build()?), Presentation::default(), self.quality)?;
        let (gpu, view) = (Gpu::headless()?, &scene.terrain.document().view);
        let mut pilot = Pilot::new(scene.clone(), explore::opening_view(&scene.terrain, &scene.relief));
        let mut still = crate::cli::render::still(&gpu, scene.clone(), &Shot::still(pilot.camera, view), self.size)?;
        pilot.tour();
        let flying = self.leg("flying", &mut still, &mut pilot, view, 0.0)?;
        pilot.put(Place::of(explore::standing_view(&scene), true));
        pilot.keeps_going = true;
        let walking = self.leg("walking", &mut still, &mut pilot, view, 0.0)?;
        pilot.keeps_going = false;
        let sun = self.leg("sun", &mut still, &mut pilot, view, SUN_STEP)?;
        print(
            json!({ "adapter": gpu.name(), "quality": self.quality, "size": self.size, "flying": flying, "walking": walking, "sun": sun }),
        )
    }

    fn leg(&self, name: &str, still: &mut Still, pilot: &mut Pilot, view: &View, sun_step: f64) -> Result<Value> {
        // Untimed: baking the ground at its start, and compiling the shaders.
        still.streamer.fill(&pilot.camera, self.size);
        still.draw(&Shot::still(pilot.camera, view))?;
        let mut leg = Leg::default();
        for frame in (1..=self.frames).map(f64::from) {
            pilot.advance_when_ready(Steering::default(), FRAME);
            let turned = frame * sun_step;
            let view = &View {
                sun_azimuth: view.sun_azimuth + turned,
                sun_elevation: view.sun_elevation * turned.to_radians().cos(),
                ..view.clone()
            };
            leg.draw(still, &Shot { time: frame * FRAME, elapsed: FRAME as f32, ..Shot::still(pilot.camera, view) })?;
            if let Some(folder) = &self.pictures {
                let path = folder.join(format!("{name}-{frame:04}.png"));
                atomic::write_with(&path, |file| write_picture(file, self.size, &still.read()?))?;
            }
        }
        Ok(leg.report())
    }
}
