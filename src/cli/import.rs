//! `ridgeline import`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::output::print;
use crate::{World, export};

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
    /// If the world has changed too much since the export, take every pixel that differs from it
    #[arg(long)]
    force: bool,
}

impl Import {
    pub fn run(self) -> Result<()> {
        let (world, text) = World::open(&self.world)?;
        let imported = export::Import { world: &world, origin: &self.world, force: self.force }.run(&self.paths)?;
        let mut changed = world.clone();
        imported.apply(&mut changed.document);
        if changed != world {
            changed.save(&self.world, text.as_deref())?;
        }
        imported.notes.iter().try_for_each(print)
    }
}
