//! `ridgeline bench stream`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use glam::DVec2;
use serde_json::json;

use super::median::median_ms;
use crate::cli::args::WorldArgs;
use crate::cli::output::print;
use crate::explore::{self, Camera, Presentation, Quality, Scene};
use crate::foundation::Monitor;
use crate::motion::at_height;
use crate::render::{Gpu, Shot, Still};
use crate::stream::Streamer;
use crate::terrain::Build;
use crate::{Terrain, World};

const SIZE: [u32; 2] = [1280, 720];
/// Metres above the ground.
const FLYING_HEIGHT: f64 = 80.0;

/// Time opening a world with no cache, and then streaming it on a flight from corner to corner
///
/// Prints JSON. Memory is the process's resident size after each quarter of the flight, where the system tells.
#[derive(Args)]
#[command(after_help = "Example:\n  ridgeline bench stream plains --quality low")]
pub(in crate::cli) struct Stream {
    #[command(flatten)]
    world: WorldArgs,
    /// How much detail to draw
    #[arg(long, default_value = "medium")]
    quality: Quality,
    /// How many frames the flight takes
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = clap::value_parser!(u16).range(4..))]
    frames: u16,
}

fn resident_mib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
        .map(|kib: u64| kib / 1024)
}

impl Stream {
    /// What the window does between a document and its first frame.
    fn open(&self, world: &World, preview: bool) -> Result<(Streamer, Camera)> {
        let terrain = Terrain::build_with(world, &Build { preview, fresh: preview, ..Build::default() })?;
        let scene = Scene::open(Arc::new(terrain), Presentation::default(), self.quality)?;
        let camera = explore::opening_view(&scene.terrain, &scene.relief);
        let mut streamer = Streamer::new(scene, Arc::new(|| {}));
        streamer.fill_coarsely(&camera, SIZE, &Monitor::default());
        Ok((streamer, camera))
    }

    pub fn run(self) -> Result<()> {
        let world = self.world.load()?;
        let view = &world.document.view;
        // The finished world goes first, which compiles the shaders.
        let (streamer, camera) = self.open(&world, false)?;
        let scene = streamer.scene().clone();
        let mut still = Still::of(&Gpu::headless()?, streamer, SIZE, &Monitor::default())?;
        still.draw(&Shot::still(camera, view))?;

        let start = Instant::now();
        let (preview, camera) = self.open(&world, true)?;
        let ready = start.elapsed();
        still.streamer = preview;
        still.draw(&Shot::still(camera, view))?;
        let first_picture = start.elapsed();

        still.streamer = Streamer::new(scene.clone(), Arc::new(|| {}));
        let (mut times, mut memory, corner) = (Vec::new(), Vec::new(), DVec2::from(scene.terrain.bounds().max));
        for frame in 1..=self.frames {
            let at = corner * (2.0 * f64::from(frame) / f64::from(self.frames) - 1.0);
            let eye = at_height(
                at,
                f64::from(scene.relief.heights.sample(scene.terrain.lattice(), at.x, at.y)) + FLYING_HEIGHT,
            );
            let camera = Camera::looking(eye, eye + at_height(corner.normalize(), -0.15));
            // As if at 60 frames a second, except that chunks appear at once, since the flight is so fast.
            still.streamer.skip_arrivals();
            still.draw(&Shot { elapsed: 1.0 / 60.0, ..Shot::still(camera, view) })?;
            times.push(Duration::from_secs_f32(still.renderer.stats().streaming_ms / 1e3));
            memory.extend((frame % (self.frames / 4) == 0).then(resident_mib));
        }
        print(json!({
            "readyToDrawMs": median_ms(&mut [ready]),
            "firstPictureMs": median_ms(&mut [first_picture]),
            "streamingMs": median_ms(&mut times),
            "streamingP95Ms": median_ms(&mut [times[times.len() * 95 / 100]]),
            "memoryMib": memory,
        }))
    }
}
