//! `ridgeline schema`.

use anyhow::Result;
use clap::Args;

use super::output::print;

/// Print the world file's JSON Schema, with which a text editor completes and checks keys
#[derive(Args)]
#[command(
    after_help = "Example:\n  ridgeline schema > world.schema.json\n  then put \"$schema\": \"./world.schema.json\" in a world file"
)]
pub(super) struct Schema {}

impl Schema {
    pub fn run(self) -> Result<()> {
        print(format_args!("{:#}", crate::world::schema()))
    }
}
