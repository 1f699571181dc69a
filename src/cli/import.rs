//! `ridgeline import`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::output::print;
use crate::export;
use crate::foundation::user::state_folder;

/// Bring what was painted on a `lod` export's splat maps, density masks or heights back into its world
#[derive(Args)]
#[command(
    after_help = "Examples:\n  ridgeline import mine.json out/splat/tile_3.png\n  ridgeline import mine.json out"
)]
pub(super) struct Import {
    /// The world file, which gains an edit for each painted file
    world: PathBuf,
    /// Painted files, or a folder to search for them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// If the folder cannot tell what was exported, take every pixel that differs from the world
    #[arg(long)]
    force: bool,
}

impl Import {
    pub fn run(self) -> Result<()> {
        let notes = export::Import::begin(&self.paths, self.force)?.into_file(&self.world, &state_folder())?;
        notes.iter().try_for_each(print)
    }
}
