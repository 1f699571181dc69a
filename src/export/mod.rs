//! Whole-world exports: single files, and folders for an engine.
//!
//! A folder is made of pieces, usually tiles. Its format is a [`folder::Pack`], which says what a piece's files are;
//! `folder` and `store` do the rest: order, threads, resuming, and keeping clear of other people's files.

mod engine;
mod folder;
mod godot;
mod instances;
mod lod;
mod manifest;
mod maps;
mod mesh;
mod meter;
mod options;
mod patch;
mod raster;
mod single;
mod store;
mod unity;
mod unreal;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use self::folder::Folder;
pub(crate) use self::options::{Format, HeightRange, Options};
use self::single::Single;
use crate::Terrain;
use crate::terrain::Monitor;

/// An export whose options have been checked against its world. Making one touches no file.
pub(crate) struct Export<'a> {
    path: PathBuf,
    target: Target<'a>,
}

enum Target<'a> {
    File(Single<'a>),
    Folder(Folder<'a>),
}

/// The room that an export needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    /// About how many bytes are still to be written.
    pub needed: u64,
    /// The bytes free on the disk, if it says.
    pub free: Option<u64>,
}

/// What an export did.
#[derive(Clone, Debug, Default)]
pub(crate) struct Summary {
    /// Pieces that were baked. A single file is one piece.
    pub built: usize,
    /// Pieces that were already up to date.
    pub kept: usize,
    /// The files of the pieces that were baked, and their size.
    pub files: usize,
    pub bytes: u64,
    /// What the user should know: numbers to type in, and warnings.
    pub notes: Vec<String>,
}

impl<'a> Export<'a> {
    /// Fails if the options do not suit the format or the world.
    pub fn new(terrain: &'a Terrain, options: &Options, path: &Path) -> Result<Self> {
        options.check(terrain.lattice())?;
        let target = if options.format.is_folder() {
            Target::Folder(Folder::new(terrain, options, path)?)
        } else {
            Target::File(Single::new(terrain, options, path)?)
        };
        Ok(Self { path: path.into(), target })
    }

    /// The chosen tiles whose files are missing from the folder, or were made from a different world. This reads one
    /// small file for each tile, and bakes nothing.
    pub fn awaiting(&self) -> Vec<u32> {
        match &self.target {
            Target::File(file) => file.tiles.clone(),
            Target::Folder(folder) => folder.awaiting(),
        }
    }

    pub fn estimate(&self) -> Estimate {
        let needed = match &self.target {
            Target::File(file) => file.bytes(),
            Target::Folder(folder) => folder.bytes(),
        };
        let absolute = std::path::absolute(&self.path).unwrap_or_default();
        let free = absolute.ancestors().find(|folder| folder.is_dir()).and_then(|at| fs4::available_space(at).ok());
        Estimate { needed, free }
    }

    /// Writes the export, reporting to `monitor`, which can cancel it. No half-written file ever has a final name,
    /// and running a folder's export again carries on from where it stopped.
    pub fn run(&self, monitor: &Monitor) -> Result<Summary> {
        ensure!(!self.path.as_os_str().is_empty(), "no file or folder was named to export to");
        // A pool of its own, so that the window's chunks never queue behind a whole tile.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build()?;
        match &self.target {
            Target::File(file) => pool.install(|| file.run(monitor)),
            Target::Folder(folder) => folder.run(&pool, monitor),
        }
    }
}
