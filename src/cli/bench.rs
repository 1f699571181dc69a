//! `ridgeline bench`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::{Args, Subcommand};
use serde_json::json;

use super::args::WorldArgs;
use super::output::print;
use crate::terrain::Build;
use crate::{Rect, Terrain};

/// Of a larger world, only a square of this many cells in the middle is baked.
const MOST_CELLS: f64 = 4096.0;
/// With no `--runs`, measuring goes on for about this long, within these counts.
const PATIENCE: Duration = Duration::from_secs(3);
const RUNS: [usize; 2] = [3, 21];

/// Time a part of the program
#[derive(Subcommand)]
pub(super) enum Bench {
    Bake(Bake),
    #[cfg(feature = "viewer")]
    Frame(super::bench_frame::BenchFrame),
    #[cfg(feature = "viewer")]
    Stream(super::bench_stream::BenchStream),
    #[cfg(feature = "viewer")]
    Edit(super::bench_edit::BenchEdit),
    Erosion(super::bench_erosion::Erosion),
}

impl Bench {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Bake(command) => command.run(),
            #[cfg(feature = "viewer")]
            Self::Frame(command) => command.run(),
            #[cfg(feature = "viewer")]
            Self::Stream(command) => command.run(),
            #[cfg(feature = "viewer")]
            Self::Edit(command) => command.run(),
            Self::Erosion(command) => command.run(),
        }
    }
}

/// Time baking a world's heights and placing its trees, from the document and with no cache
///
/// Prints medians as JSON. Of a world over 4096 cells a side, the middle 4096 are baked.
#[derive(Args)]
#[command(after_help = "Example:\n  ridgeline bench bake alpine --threads 2")]
pub(super) struct Bake {
    #[command(flatten)]
    world: WorldArgs,
    /// How many times to measure [default: 3 to 21, for about three seconds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    runs: Option<u16>,
}

impl Bake {
    fn run(self) -> Result<()> {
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

/// The median of at least one time, in milliseconds to three places.
pub(super) fn median_ms(times: &mut [Duration]) -> f64 {
    times.sort_unstable();
    ((times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2).as_micros() as f64 / 1000.0
}
