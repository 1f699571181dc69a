//! `ridgeline new`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::args::WorldArgs;
use super::output::{note, print};
use crate::guard::{Command, Guard};
use crate::world::{description_of, is_elevation_file};

/// Write a built-in world out for editing, or a world file around an elevation file
#[derive(Args)]
#[command(
    after_help = "Examples:\n  ridgeline new playground -o mine.json\n  ridgeline new alpine --seed 7 -o seven.json\n  ridgeline new valley.tif --dress -o valley.json"
)]
pub(super) struct New {
    #[command(flatten)]
    world: WorldArgs,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file if there is one, unless the world refers to it
    #[arg(long)]
    force: bool,
}

impl New {
    pub fn run(self) -> Result<()> {
        let (world, text) = self.world.open()?;
        let Some(path) = self.output else {
            return print(world.moved_to(".".as_ref()).to_text(text.as_deref())?.trim_end());
        };
        let origin = &self.world.world;
        let own_file = if is_elevation_file(origin) { description_of(origin) } else { origin.clone() };
        // Writing a world over its own file is how a script changes it, so there the guard is not told of that file.
        let is_in_place = path.canonicalize().is_ok_and(|path| own_file.canonicalize().is_ok_and(|own| own == path));
        let guard = Guard::new(Command::New, &world, if is_in_place { "".as_ref() } else { origin }, self.force);
        guard.ensure_unread(&path)?;
        let is_taken = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        ensure!(self.force || !is_taken, "{} already exists; choose another name, or add --force", path.display());
        if is_in_place && text.is_some() {
            // A save carries the old text forward, so there is nothing to keep aside.
            world.save(&path, text.as_deref())?;
        } else {
            let text = world.text_for(&path, text.as_deref())?;
            // Of an elevation file's description, only the `heightmap` block is carried forward.
            guard.write_with(&path, is_in_place, |file| Ok(file.write_all(text.as_bytes())?))?;
        }
        guard.take_notes().iter().for_each(note);
        note(format_args!("Wrote {0}. Open it with: ridgeline {0}", path.display()));
        Ok(())
    }
}
