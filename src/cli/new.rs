//! `ridgeline new`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::args::WorldArgs;
use super::output::{note, print};

/// Write a built-in world out for editing, or a world file around an elevation file
#[derive(Args)]
#[command(
    after_help = "Examples:\n  ridgeline new playground -o mine.json\n  ridgeline new alpine --seed 7 -o seven.json\n  ridgeline new valley.tif -o valley.json"
)]
pub(super) struct New {
    #[command(flatten)]
    world: WorldArgs,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file if there is one
    #[arg(long)]
    force: bool,
}

impl New {
    pub fn run(self) -> Result<()> {
        let (world, text) = self.world.open()?;
        let Some(path) = self.output else {
            return print(world.moved_to(".".as_ref()).to_text(text.as_deref())?.trim_end());
        };
        let is_taken = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        ensure!(self.force || !is_taken, "{} already exists; choose another name, or add --force", path.display());
        world.save(&path, text.as_deref())?;
        note(format_args!("Wrote {0}. Open it with: ridgeline {0}", path.display()));
        Ok(())
    }
}
