//! `ridgeline bench frame`.

use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use serde_json::{Map, json};

use super::median::median_ms;
use crate::cli::output::print;
use crate::cli::render::{ViewArgs, still};
use crate::render::Shot;

/// Time drawing a view, until the GPU is done
///
/// Prints medians as JSON. Wind and water move, so every frame is drawn in full, as in a moving window.
#[derive(Args)]
#[command(after_help = "Example:\n  ridgeline bench frame alpine --camera 0,220,430 --look-at 0,30,0 --quality high")]
pub(in crate::cli) struct Frame {
    #[command(flatten)]
    view: ViewArgs,
    /// How many frames to measure, after two that compile shaders and draw the shadow maps
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
}

impl Frame {
    pub fn run(self) -> Result<()> {
        const WARM_UP: u16 = 2;
        let (gpu, scene, camera, view) = self.view.stage()?;
        let mut shot = Shot::still(camera, &view);
        let mut still = still(&gpu, scene, &shot, self.view.size)?;
        let (mut frames, mut culling, mut passes) = (Vec::new(), Vec::new(), Vec::<(&str, Vec<Duration>)>::new());
        for frame in 0..u32::from(self.runs) + u32::from(WARM_UP) {
            shot.time = f64::from(frame) / 60.0;
            let start = Instant::now();
            still.draw(&shot)?;
            let (took, culling_ms) = (start.elapsed(), still.renderer.stats().culling_ms);
            let times = &still.measurements()?.pass_times;
            if frame >= WARM_UP.into() {
                frames.push(took);
                culling.push(Duration::from_secs_f32(culling_ms / 1e3));
                passes.resize(times.len(), ("", Vec::new()));
                for ((name, runs), &(pass, milliseconds)) in passes.iter_mut().zip(times) {
                    *name = pass;
                    runs.push(Duration::from_secs_f32(milliseconds / 1e3));
                }
            }
        }
        // Counting takes time, so it has a frame of its own.
        still.renderer.start_counting();
        still.draw(&Shot { time: shot.time + 1.0 / 60.0, ..shot })?;
        let (counts, stats) = (still.measurements()?.counts, still.renderer.stats());
        let counts = counts.filter(|counts| counts.fragments > 0);
        let per_pixel =
            |count: u64| (100 * count / self.view.size.map(u64::from).iter().product::<u64>()) as f64 / 100.0;
        print(json!({
            "frameMs": median_ms(&mut frames),
            "triangles": stats.triangles,
            "drawCalls": stats.draw_calls,
            "shadedPerPixel": counts.map(|counts| per_pixel(counts.shaded)),
            "fragmentsPerPixel": counts.map(|counts| per_pixel(counts.fragments)),
            "gpuMemoryMib": gpu.memory().map(|bytes| bytes >> 20),
            "trees": stats.props,
            "shadowRenders": stats.shadow_renders[0],
            "nearShadowRenders": stats.shadow_renders[1],
            "cullingMs": median_ms(&mut culling),
            "adapter": gpu.name(),
            "passMs": passes.iter_mut().map(|(name, runs)| (name.to_string(), median_ms(runs).into())).collect::<Map<_, _>>(),
        }))
    }
}
