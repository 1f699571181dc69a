//! `ridgeline sample`.

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::args::{WorldArgs, build_for, numbers};
use super::output::print;
use crate::Terrain;

/// Print the height and slope at places, a JSON line each
///
/// The slope is the normal's Y: 1 is flat and 0 a cliff. Both are null over a missing tile. A place outside the world
/// takes the nearest edge. Where there is water, `water` is the height of its surface.
#[derive(Args)]
#[command(after_help = "Example:\n  ridgeline sample alpine --at 0,0 --at -120.5,40")]
pub(super) struct Sample {
    #[command(flatten)]
    world: WorldArgs,
    /// A place in metres from the middle, X east and Z south; repeatable
    #[arg(long, value_name = "X,Z", required = true, allow_hyphen_values = true, value_parser = numbers::<2>)]
    at: Vec<[f64; 2]>,
}

#[derive(Serialize)]
struct Line {
    x: f64,
    z: f64,
    height: Option<f32>,
    slope: Option<f32>,
    /// The height of any water there.
    #[serde(skip_serializing_if = "Option::is_none")]
    water: Option<f32>,
}

impl Sample {
    pub fn run(self) -> Result<()> {
        let line = |terrain: &Terrain, [x, z]: [f64; 2]| {
            let (height, slope) = (terrain.sample_height(x, z), terrain.sample_slope(x, z));
            Line { x, z, height, slope, water: height.and(terrain.water_at(x, z)).map(|water| water.surface) }
        };
        let (_, lines) =
            build_for(&self.world.load()?, |terrain| self.at.iter().map(|&at| line(terrain, at)).collect::<Vec<_>>())?;
        lines.iter().try_for_each(|line| print(serde_json::to_string(line)?))
    }
}
