//! `ridgeline bench bake`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::median::median_ms;
use crate::cli::args::WorldArgs;
use crate::cli::output::print;
use crate::terrain::Build;
use crate::{Rect, Terrain};

/// Of a larger world, only a square of this many cells in the middle is baked.
const MOST_CELLS: f64 = 4096.0;
/// With no `--runs`, measuring goes on for about this long, within these counts.
const PATIENCE: Duration = Duration::from_secs(3);
const RUNS: [usize; 2] = [3, 21];

/// Time baking a world's heights and placing its trees, from the document and with no cache
///
/// Prints medians as JSON. Of a world over 4096 cells a side, the middle 4096 are baked.
#[derive(Args)]
#[command(after_help = "Example:\n  ridgeline bench bake alpine --threads 2")]
pub(in crate::cli) struct Bake {
    #[command(flatten)]
    world: WorldArgs,
    /// How many times to measure [default: 3 to 21, for about three seconds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    runs: Option<u16>,
}

impl Bake {
    pub fn run(self) -> Result<()> {
        let world = self.world.load()?;
        let mut treeless = world.clone();
        treeless.document.forest = None;
        let [least, most] = self.runs.map_or(RUNS, |runs| [runs.into(); 2]);
        let (mut terrain_times, mut forest_times, mut samples, mut trees) = (Vec::new(), Vec::new(), 0, 0);
        let began = Instant::now();
        while terrain_times.len() < least || terrain_times.len() < most && began.elapsed() < PATIENCE {
            let start = Instant::now();
            let ground = Terrain::build_with(&treeless, &Build { fresh: true, ..Build::default() })?;
            let reach = MOST_CELLS / 2.0 * ground.lattice().spacing(0);
            let region = ground.bounds().intersect(Rect { min: [-reach; 2], max: [reach; 2] });
            samples = black_box(ground.bake(region)?).heights.len();
            terrain_times.push(start.elapsed());

            let start = Instant::now();
            let wooded = Terrain::build_with(&world, &Build { previous: Some(&ground), ..Build::default() })?;
            trees = black_box(wooded.trees(region)).len();
            forest_times.push(start.elapsed());
        }
        print(json!({
            "terrainMs": median_ms(&mut terrain_times),
            "forestMs": median_ms(&mut forest_times),
            "trees": trees,
            "samples": samples,
            "threads": rayon::current_num_threads(),
            "runs": terrain_times.len(),
        }))
    }
}
