//! Finds the images of `lod` folders that have changed since they were exported.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::export::canvas::Canvas;
use crate::export::folder::unit_of_index;
use crate::export::manifest;
use crate::export::options::Format;
use crate::export::provenance::Version;
use crate::export::store::Store;
use crate::guard::{Digest, OWN_FOLDER};

/// One image of an export, which may have been painted.
pub(super) struct Painting {
    pub file: PathBuf,
    /// Its path within the folder, as it was exported.
    pub name: String,
    pub canvas: Canvas,
    /// What the export had written there, if that is on record.
    pub original: Option<Version>,
    /// Whether it was set aside, and was come upon without being named.
    pub is_stray: bool,
}

/// What has changed in one folder.
#[derive(Default)]
pub(super) struct Found {
    pub paintings: Vec<Painting>,
    /// The names of the files that cannot come back.
    pub others: Vec<String>,
}

/// The `lod` folder that a path lies in. One whose export was stopped has its records, but no manifest.
pub(super) fn root_of(path: &Path) -> Option<PathBuf> {
    let is_root = |folder: &&Path| {
        manifest::is_ours(folder, Format::Lod) || folder.join(OWN_FOLDER).join(Format::Lod.name()).is_dir()
    };
    std::path::absolute(path).ok()?.ancestors().find(is_root).map(Path::to_owned)
}

/// The name that a file under `root` was exported by. One that was set aside lies in `.ridgeline/edited/SHELF`.
pub(super) fn name_within(root: &Path, file: &Path) -> Option<String> {
    let file = std::path::absolute(file).ok()?;
    let names: Vec<_> = file.strip_prefix(root).ok()?.iter().map(|name| name.to_string_lossy()).collect();
    Some(names.get(if names.first()? == OWN_FOLDER { 3 } else { 0 }..)?.join("/"))
}

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) if !path.is_symlink() => entries.flatten().flat_map(|entry| files_under(entry.path())).collect(),
        _ => vec![path],
    }
}

impl Found {
    /// Adds the file that is named, or those in a folder that have changed or been set aside. `path` starts with the root.
    pub fn add(&mut self, store: &Store, path: &Path) -> Result<()> {
        let root = store.root();
        if !path.is_dir() {
            let unfit = || format!("{} is not a splat map, a density mask or a node of heights", path.display());
            let name = name_within(root, path).with_context(unfit)?;
            let canvas = Canvas::named(&name).with_context(unfit)?;
            let written = match path == root.join(&name) {
                true => store.written(&unit_of_index(canvas.tile)).remove(&name).unwrap_or_default(),
                false => store.written_before(path),
            };
            self.paintings.push(Painting {
                file: path.into(),
                name,
                canvas,
                original: written.last().copied(),
                is_stray: false,
            });
            return Ok(());
        }

        let written = store.units().into_iter().flat_map(|unit| store.written(&unit));
        let written: Vec<_> = written.filter(|(name, _)| root.join(name).starts_with(path)).collect();
        let has_changed = |(name, versions): &(String, Vec<Version>)| match Digest::find(&root.join(name)) {
            Ok(found) => found.is_some_and(|found| versions.iter().all(|version| version.digest() != found)),
            Err(_) => true,
        };
        for (name, versions) in written.into_par_iter().filter(has_changed).collect::<Vec<_>>() {
            let (file, original) = (root.join(&name), versions.last().copied());
            match Canvas::named(&name) {
                Some(canvas) => self.paintings.push(Painting { file, name, canvas, original, is_stray: false }),
                None => self.others.push(name),
            }
        }
        for file in files_under(root.join(OWN_FOLDER).join("edited")) {
            let name = name_within(root, &file).unwrap_or_default();
            let is_within = file.starts_with(path) || root.join(&name).starts_with(path);
            if let Some(canvas) = Canvas::named(&name).filter(|_| is_within) {
                let original = store.written_before(&file).last().copied();
                self.paintings.push(Painting { file, name, canvas, original, is_stray: true });
            }
        }
        Ok(())
    }
}
