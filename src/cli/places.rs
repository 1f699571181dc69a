//! `ridgeline places`.

use anyhow::Result;
use clap::Args;

use super::args::{WorldArgs, build_for};
use super::output::print;

/// Print the summits, lakes, waterfalls and other named places, a JSON line each
///
/// Each has a `name`, a `kind`, and a `position` as [x, y, z] in metres.
#[derive(Args)]
#[command(after_help = "Example:\n  ridgeline places alps --seed 7")]
pub(super) struct Places {
    #[command(flatten)]
    world: WorldArgs,
}

impl Places {
    pub fn run(self) -> Result<()> {
        let (_, places) = build_for(&self.world.load()?, crate::places::places)?;
        places.iter().try_for_each(|place| print(serde_json::to_string(place)?))
    }
}
