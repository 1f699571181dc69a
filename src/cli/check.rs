//! `ridgeline check`.

use anyhow::Result;
use clap::Args;

use super::args::WorldArgs;
use super::output::print;

/// Validate a world, and print its size, spacing and warnings
#[derive(Args)]
#[command(
    after_help = "Examples:\n  ridgeline check mine.json\n  ridgeline check valley.tif --set heightmap.cellSize=5"
)]
pub(super) struct Check {
    #[command(flatten)]
    world: WorldArgs,
}

impl Check {
    pub fn run(self) -> Result<()> {
        self.world.load()?;
        print(format_args!("{} is valid", self.world.world.display()))
    }
}
