//! The way back from a `lod` folder: what was painted on its images becomes edits.
//!
//! `search` finds the images that have changed. `survey` compares each with what its export wrote, which the folder's
//! `provenance` gives again, or with the last painting of it that the world has taken. `edits` turns the difference
//! into an entry and a file.
//!
//! The world is the one record of what has been taken, so an import that is not saved, or is undone, never happened.
//! An export keeps a painting aside until its receipt has been confirmed, which follows the save.

mod compare;
mod edits;
mod search;
mod survey;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use serde_json::json;

use self::compare::{Paint, layer_named};
use self::edits::{Edit, Seams};
use self::search::{Found, Painting, root_of};
use self::survey::{Finding, Survey};
use super::canvas::Subject;
use super::meter::Meter;
use super::options::Format;
use super::provenance::{Archive, Receipt};
use super::store::Store;
use crate::foundation::math::fingerprint;
use crate::foundation::{Monitor, atomic};
use crate::guard::Digest;
use crate::terrain::Build;
use crate::world::{AssetPath, Document, Layer, is_elevation_file, read_text};
use crate::{Terrain, World};

/// How many times an import starts again because another program has changed the world's file meanwhile.
const MOST_TRIES: usize = 20;

/// Holds the folders that some paths lie in, so that no export or other import is at work there.
pub(crate) struct Import {
    folders: Vec<(Store, Vec<PathBuf>, [File; 2])>,
    /// Whether to take every pixel that differs from the world as it is, when the original cannot be made again.
    force: bool,
}

/// What an import adds to its world.
#[derive(Default)]
pub(crate) struct Imported {
    edits: Vec<Arc<Layer>>,
    /// The files of those that were not there before.
    new_files: Vec<PathBuf>,
    unconfirmed: Vec<(Archive, Receipt)>,
    /// A line for each file.
    pub notes: Vec<String>,
}

/// New paint, on its way into the world.
struct Fresh {
    archive: Archive,
    painting: Painting,
    paint: Paint,
    bytes: Vec<u8>,
}

impl Fresh {
    /// Heights are laid on what came before: older exports first, and coarse nodes before fine ones.
    fn round(&self) -> impl Ord + use<> {
        let level = if let Subject::Heights(node) = self.painting.canvas.subject { Some(node.level) } else { None };
        (self.painting.run(), Reverse(level))
    }
}

impl Imported {
    pub fn apply(&self, document: &mut Document) {
        document.edits.extend(self.edits.iter().cloned());
    }

    /// Lets exports replace those of the paintings whose edits a world has been saved with. Says whether that is all.
    pub fn confirm(&mut self, saved: &Document) -> bool {
        let files = saved.edits.iter().flat_map(|edit| edit.files());
        let names: HashSet<_> = files.filter_map(|(_, path)| Path::new(&path.0).file_name()?.to_str()).collect();
        for (archive, receipt) in self.unconfirmed.extract_if(.., |(_, receipt)| names.contains(&*receipt.file)) {
            // Without this, the next export only keeps a copy that it need not have.
            _ = archive.add(&Receipt { is_saved: true, ..receipt });
        }
        self.unconfirmed.is_empty()
    }

    fn abandon(&self) {
        self.new_files.iter().for_each(|file| _ = fs::remove_file(file));
        // This only succeeds if it is now empty.
        self.new_files.first().map(|file| fs::remove_dir(atomic::folder_of(file)));
    }
}

impl Import {
    /// Whether a path is a `lod` folder, or one of its images that can be painted.
    #[cfg(feature = "viewer")]
    pub fn recognises(path: &Path) -> bool {
        let is_canvas =
            |root: &Path| search::name_within(root, path).and_then(|it| super::canvas::Canvas::named(&it)).is_some();
        root_of(path).is_some_and(|root| is_canvas(&root) || std::path::absolute(path).is_ok_and(|path| path == root))
    }

    /// Waits for its turn in each folder.
    pub fn begin(paths: &[PathBuf], force: bool) -> Result<Self> {
        // In one order and under one name, so that no import waits for itself or for one that waits for it.
        let mut folders = BTreeMap::<_, Vec<_>>::new();
        for path in paths {
            ensure!(path.exists(), "there is no file {}", path.display());
            let root = root_of(path)
                .with_context(|| format!("{} is not in a folder exported with --format lod", path.display()))?;
            let real = root.canonicalize()?;
            folders.entry(real.clone()).or_default().push(real.join(std::path::absolute(path)?.strip_prefix(&root)?));
        }
        let monitor = Monitor::default();
        let occupy = |(root, paths): (PathBuf, _)| {
            let store = Store::new(&root, &Format::Lod.name());
            let locks = store.occupy(&Meter::new(&monitor, "importing", 1));
            Ok((store, paths, locks.with_context(|| format!("cannot keep records in {}", root.display()))?))
        };
        Ok(Self { folders: folders.into_iter().map(occupy).collect::<Result<_>>()?, force })
    }

    /// Brings everything into the world file at `origin`, or nothing. `state` is the user's state folder.
    pub fn into_file(self, origin: &Path, state: &Path) -> Result<Vec<String>> {
        for _ in 0..MOST_TRIES {
            let (mut world, text) = World::open(origin)?;
            let mut imported = self.prepare(&world, origin)?;
            if !imported.edits.is_empty() {
                imported.apply(&mut world.document);
                let _turn = atomic::wait_for_turn(state);
                if read_text(origin).ok() != text {
                    imported.abandon();
                    continue;
                }
                world
                    .save(origin, text.as_deref())
                    .inspect_err(|_| imported.abandon())
                    .context("nothing was brought back")?;
            }
            imported.confirm(&world.document);
            return Ok(imported.notes);
        }
        bail!("{} keeps changing, so nothing was brought back", origin.display())
    }

    /// Makes the edits for `world`, whose file is `origin`, and writes the files that they read into a folder beside it.
    pub fn prepare(&self, world: &World, origin: &Path) -> Result<Imported> {
        let is_saved = origin.is_file() && !is_elevation_file(origin);
        ensure!(is_saved, "what is painted is kept beside the world's file, and this world has none; save it first");
        let (monitor, mut imported) = (Monitor::default(), Imported::default());
        let (meter, mut terrain) = (Meter::new(&monitor, "importing", 1), Terrain::build(world)?);
        let mut fresh = Vec::new();
        for (store, paths, _) in &self.folders {
            fresh.extend(sift(store, paths, Survey::new(store, world, &terrain, self.force, &meter), &mut imported)?);
        }
        fresh.sort_by_key(Fresh::round);
        let folder = world.folder.join(format!("{}-painted", origin.file_stem().unwrap_or_default().display()));
        let outcome = fresh.chunk_by(|a, b| a.round() == b.round()).try_for_each(|round| {
            imported.take(round, &terrain, &folder, &meter)?;
            let mut changed = world.clone();
            imported.apply(&mut changed.document);
            terrain = Terrain::build_with(&changed, &Build { previous: Some(&terrain), ..Build::default() })?;
            anyhow::Ok(())
        });
        outcome.inspect_err(|_| imported.abandon()).context("nothing was brought back")?;
        if imported.notes.is_empty() {
            imported.notes.push("Nothing there has been painted since it was exported".into());
        }
        Ok(imported)
    }
}

impl Imported {
    /// Makes the edits that lay one round of paint on `now`, with their files in `folder`.
    fn take(&mut self, round: &[Fresh], now: &Terrain, folder: &Path, meter: &Meter) -> Result<()> {
        let rises = |Fresh { painting, paint, .. }: &Fresh| match painting.canvas.subject {
            Subject::Heights(_) => paint.rises(now, meter),
            _ => Ok(Vec::new()),
        };
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        let (mut seams, mut files) = (Seams::new(), Vec::new());
        for (fresh, rises) in round.iter().zip(round.par_iter().map(rises).collect::<Result<Vec<_>>>()?) {
            let Fresh { archive, painting, paint, bytes } = fresh;
            let Edit { mut entry, pointer, extension, file } = match &painting.canvas.subject {
                Subject::Splat => paint.decal(json!({ "type": "paint" })),
                Subject::Density(stem) => {
                    paint.decal(json!({ "type": "plant", "layer": layer_named(stem, now)?.name }))
                }
                Subject::Heights(_) => paint.stamp(&rises, &mut seams),
            }?;
            let (name, original, painted) = (painting.name.clone(), painting.lineage(), Digest::of(bytes));
            let hash = fingerprint(&(&name, original, painted, Digest::of(&file)));
            let file_name = format!("tile_{}-{hash:016x}.{extension}", painting.canvas.tile);
            let receipt = Receipt { name, original, painted, file: file_name.clone(), is_saved: false };
            archive.add(&receipt)?;
            fs::write(archive.copy_of(&receipt), bytes)?;

            let path = folder.join(&file_name);
            *entry.pointer_mut(pointer).expect("it has a path") = AssetPath::of(&path, &now.world().folder).0.into();
            entry["name"] = painting.label().into();
            self.edits.push(serde_json::from_value(entry)?);
            self.new_files.extend((!path.exists()).then_some(path));
            self.unconfirmed.push((archive.clone(), receipt));
            self.notes.push(format!("{}: brought back {} painted pixels", painting.name, paint.dots.len()));
            files.push((file_name, file));
        }
        atomic::write_all(folder, &files)
    }
}

/// The new paint in one folder. A file that was set aside and cannot come back holds up no other.
fn sift(store: &Store, paths: &[PathBuf], survey: Survey, imported: &mut Imported) -> Result<Vec<Fresh>> {
    let mut found = Found::default();
    paths.iter().try_for_each(|path| found.add(store, path))?;
    let Found { mut paintings, others } = found;
    paintings.sort_by_cached_key(|it| (it.run(), it.canvas.tile, it.file.clone(), it.is_stray));
    paintings.dedup_by(|a, b| a.file == b.file);
    let mut fresh = Vec::new();
    for (finding, painting) in survey.findings(&paintings).into_iter().zip(paintings) {
        let mut note =
            |words: &str| imported.notes.extend((!painting.is_stray).then(|| format!("{}: {words}", painting.name)));
        match finding {
            Ok(Finding::Paint(paint, bytes)) => fresh.push(Fresh { archive: store.archive(), painting, paint, bytes }),
            Ok(Finding::Taken(receipt)) => {
                note("it has been brought back already");
                imported.unconfirmed.extend((!receipt.is_saved).then(|| (store.archive(), receipt)));
            }
            Ok(Finding::Untouched) => note("nothing was painted"),
            Err(error) if painting.is_stray => {
                imported.notes.push(format!("{} stays: {error:#}", painting.file.display()))
            }
            Err(error) => return Err(error.context(format!("cannot bring back {}", painting.file.display()))),
        }
    }
    imported.notes.extend(others.iter().map(|name| {
            format!(
                "{name}: it has changed, but only splat maps, density masks and heights come back; the next export keeps it aside"
            )
        }));
    Ok(fresh)
}
