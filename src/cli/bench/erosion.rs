//! `ridgeline bench erosion`.

use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;

use super::median::median_ms;
use crate::Terrain;
use crate::cli::args::WorldArgs;
use crate::cli::output::print;
use crate::terrain::{Build, RisingBlock};

/// The first steps are spent leading the water out of random ground's countless pits.
const WARM_UP_STEPS: usize = 10;

/// Time one routing and erosion step, and building a world's preview and finished skeleton with no cache
///
/// Prints medians as JSON. The step is timed on a square grid, and again on one of ten times the cells.
#[derive(Args)]
#[command(after_help = "Example:\n  ridgeline bench erosion highlands --threads 2")]
pub(in crate::cli) struct Erosion {
    #[command(flatten)]
    world: WorldArgs,
    /// Samples along a side of the smaller grid
    #[arg(long, value_name = "N", default_value_t = 1025, value_parser = clap::value_parser!(u16).range(8..=2049))]
    samples: u16,
    /// How many times to build the world; each step is timed four times as often
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
}

impl Erosion {
    pub fn run(self) -> Result<()> {
        let (world, runs) = (self.world.load()?, usize::from(self.runs));
        ensure!(world.document.hydrology.is_some(), "{} has no `hydrology` to time", self.world.world.display());
        let build_ms = |preview| {
            let build = Build { preview, fresh: true, ..Build::default() };
            median_of(runs, || Terrain::build_with(&world, &build).map(drop))
        };
        let step_ms = |side| {
            let mut block = RisingBlock::new(side);
            (0..WARM_UP_STEPS).for_each(|_| block.step());
            median_of(4 * runs, || {
                block.step();
                Ok(())
            })
        };
        let sides = [usize::from(self.samples), (f64::from(self.samples) * 10f64.sqrt()).round() as usize];
        let (cells, [step, large_step]) = (sides.map(|side| side * side), [step_ms(sides[0])?, step_ms(sides[1])?]);
        print(json!({
            "stepMs": step,
            "cells": cells[0],
            "largeStepMs": large_step,
            "largeCells": cells[1],
            "timePerCellRatio": (100.0 * large_step / step * cells[0] as f64 / cells[1] as f64).round() / 100.0,
            "previewMs": build_ms(true)?,
            "skeletonMs": build_ms(false)?,
            "threads": rayon::current_num_threads(),
        }))
    }
}

fn median_of(runs: usize, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    let time = |_| {
        let start = Instant::now();
        work().map(|()| start.elapsed())
    };
    Ok(median_ms(&mut (0..runs).map(time).collect::<Result<Vec<_>>>()?))
}
