//! `ridgeline bench art`.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::median::median_ms;
use crate::cli::args::WorldArgs;
use crate::cli::output::print;
use crate::explore::{Presentation, Quality, Scene};
use crate::foundation::Monitor;
use crate::render::art_for;

/// Time getting a world's plants and rocks: the first that the window shows, and then the finished art
///
/// Prints JSON. It uses the cache, so name an empty RIDGELINE_CACHE_DIR to time baking, and run it again to time loading.
#[derive(Args)]
#[command(after_help = "Example:\n  ridgeline bench art alps --quality high --threads 1")]
pub(in crate::cli) struct Art {
    #[command(flatten)]
    world: WorldArgs,
    /// The quality to bake for
    #[arg(long, default_value = "high")]
    quality: Quality,
}

impl Art {
    pub fn run(self) -> Result<()> {
        let order = art_for(&Scene::open(Arc::new(self.world.build()?), Presentation::default(), self.quality)?);
        let (start, monitor) = (Instant::now(), Monitor::default());
        let at_hand = order.at_hand(&monitor);
        let first = if at_hand.grade == order.grade { at_hand } else { order.coarse().bake(&monitor)? };
        let first_time = start.elapsed();
        order.bake(&monitor)?;
        print(json!({
            "firstMs": median_ms(&mut [first_time]),
            "finishedMs": median_ms(&mut [start.elapsed()]),
            "wasCached": first.grade == order.grade,
            "threads": rayon::current_num_threads(),
        }))
    }
}
