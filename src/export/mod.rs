//! Whole-world exports: single files, and folders for an engine.
//!
//! A folder is made of pieces, usually tiles. Its format is a [`Pack`], which says what a piece's files are;
//! `folder` and `store` do the rest: order, threads and resuming. Every file is replaced through a [`Guard`].

mod art;
mod axes;
mod baked;
mod canvas;
mod engine;
mod folder;
mod godot;
mod import;
mod instances;
mod json;
mod lod;
mod manifest;
mod maps;
mod mesh;
mod meter;
mod naming;
mod options;
mod pack;
mod provenance;
mod raster;
mod scene;
mod sidecar;
mod single;
mod state;
mod store;
mod summary;
#[cfg(test)]
mod tests;
mod unity;
mod unreal;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use self::folder::Folder;
pub(crate) use self::import::Import;
#[cfg(feature = "viewer")]
pub(crate) use self::import::Imported;
pub(crate) use self::options::{Format, HeightRange, Options, WrongOptions};
use self::pack::Pack;
use self::single::Single;
pub(crate) use self::summary::{Estimate, Summary};
use crate::Terrain;
use crate::foundation::Monitor;
use crate::guard::{Command, Guard};

/// An export whose options have been checked against its world. Making one writes no file.
pub(crate) struct Export<'a> {
    terrain: &'a Terrain,
    path: PathBuf,
    force: bool,
    target: Target<'a>,
}

enum Target<'a> {
    File(Single<'a>),
    Folder(Folder<'a>),
}

impl<'a> Export<'a> {
    /// Fails with [`WrongOptions`] if they are at fault, and with another error if a folder's models cannot be read.
    pub fn new(terrain: &'a Terrain, options: &Options, path: &Path) -> Result<Self> {
        let lattice = terrain.lattice();
        options.check(lattice).map_err(WrongOptions)?;
        let folder = |pack: Box<dyn Pack>| Folder::new(terrain, pack, options, path).map(Target::Folder);
        let target = match options.format {
            Format::Lod => folder(Box::new(lod::Lod::new(lattice, options).map_err(WrongOptions)?))?,
            Format::Scene => folder(Box::new(scene::Scene))?,
            Format::Unity => folder(Box::new(unity::Unity::new(lattice, options)))?,
            Format::Unreal => folder(Box::new(unreal::Unreal::new(lattice, options.whole).map_err(WrongOptions)?))?,
            Format::Godot => folder(Box::new(godot::Godot::new(terrain).map_err(WrongOptions)?))?,
            Format::F32 | Format::Png16 | Format::R16 | Format::Exr | Format::Tiff | Format::Glb => {
                Target::File(Single::new(terrain, options, path).map_err(WrongOptions)?)
            }
        };
        Ok(Self { terrain, path: path.into(), force: options.force, target })
    }

    /// The guard to run with, for a world that was opened by the name `origin`.
    pub fn guard(&self, origin: &Path) -> Guard {
        Guard::new(Command::Export, self.terrain.world(), origin, self.force)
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
    /// and running a folder's export again carries on from where it stopped. After a failure, `guard` still has its
    /// notes of the files that were set aside.
    pub fn run(&self, guard: &Guard, monitor: &Monitor) -> Result<Summary> {
        ensure!(!self.path.as_os_str().is_empty(), "no file or folder was named to export to");
        // A pool of its own, so that the window's chunks never queue behind a whole tile.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build()?;
        let mut summary = match &self.target {
            Target::File(file) => {
                file.admit(guard)?;
                let write = if file.format == Format::Glb { mesh::write } else { raster::write };
                let notes = pool.install(|| write(file, guard, monitor))?;
                Summary { built: 1, kept: 0, files: 1, bytes: self.path.metadata()?.len(), notes }
            }
            Target::Folder(folder) => folder.run(&pool, guard, monitor)?,
        };
        summary.notes.extend(guard.take_notes());
        Ok(summary)
    }
}
