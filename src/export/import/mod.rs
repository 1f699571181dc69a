//! The way back from a `lod` folder: what was painted on its images becomes edits.
//!
//! An export keeps only a hash of each file. The original is made again, from the world as it was before its last few
//! edits if need be, and known by that hash. So work done since the export is not taken for paint, and undone.

mod canvas;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

pub(super) use self::canvas::Canvas;
use self::canvas::Original;
use super::baked::Patch;
use super::folder::unit_of_index;
use super::lod::Lod;
use super::manifest;
use super::meter::Meter;
use super::options::Format;
use super::store::Store;
use crate::formats::bitmap;
use crate::guard::{Command, Digest, Guard, OWN_FOLDER};
use crate::terrain::{Build, Monitor};
use crate::world::{AssetPath, Document, Layer};
use crate::{Terrain, World, atomic};

/// The most earlier states of a tile that are baked in search of the one that was exported.
const MOST_BAKES: usize = 16;

pub(crate) struct Import<'a> {
    pub world: &'a World,
    /// The world's file.
    pub origin: &'a Path,
    /// Whether to take every pixel that differs from the world as it is, when the original cannot be made again.
    pub force: bool,
}

/// What an import adds to its world.
pub(crate) struct Imported {
    edits: Vec<Arc<Layer>>,
    /// Earlier imports of the same paintings, which these take the place of.
    superseded: Vec<Arc<Layer>>,
    /// A line for each file.
    pub notes: Vec<String>,
}

impl Imported {
    pub fn apply(&self, document: &mut Document) {
        document.edits.retain(|edit| !self.superseded.contains(edit));
        document.edits.extend(self.edits.iter().cloned());
    }
}

/// One image of an export.
struct Painting {
    file: PathBuf,
    root: PathBuf,
    /// Its path within the folder, as it was exported.
    name: String,
    canvas: Canvas,
}

impl Painting {
    fn at(file: &Path) -> Option<Self> {
        let root = root_of(file)?;
        let within: Vec<_> = std::path::absolute(file)
            .ok()?
            .strip_prefix(&root)
            .ok()?
            .iter()
            .map(|name| name.to_string_lossy().into_owned())
            .collect();
        // One that was set aside lies in `.ridgeline/edited/SHELF`.
        let name = within.get(if within.first()? == OWN_FOLDER { 3 } else { 0 }..)?.join("/");
        Some(Self { file: root.join(within.join("/")), canvas: Canvas::named(&name)?, root, name })
    }

    fn is_in_place(&self) -> bool {
        self.file == self.root.join(&self.name)
    }
}

fn root_of(path: &Path) -> Option<PathBuf> {
    std::path::absolute(path)
        .ok()?
        .ancestors()
        .find(|folder| manifest::is_ours(folder, Format::Lod))
        .map(Path::to_owned)
}

fn store_of(root: &Path) -> Store {
    Store::new(root, &Format::Lod.name())
}

/// The file that is named, or those in a folder that have changed since they were exported.
fn paintings(path: &Path) -> Result<Vec<Painting>> {
    ensure!(path.exists(), "there is no file {}", path.display());
    let root =
        root_of(path).with_context(|| format!("{} is not in a folder exported with --format lod", path.display()))?;
    if !path.is_dir() {
        let unfit = || format!("{} is not a splat map, a density mask or a node of heights", path.display());
        return Ok(vec![Painting::at(path).with_context(unfit)?]);
    }
    let (store, folder) = (store_of(&root), std::path::absolute(path)?);
    let written = store
        .units()
        .into_iter()
        .flat_map(|unit| store.written(&unit))
        .filter(|(name, _)| Canvas::named(name).is_some());
    let within =
        written.map(|(name, digests)| (root.join(name), digests)).filter(|(file, _)| file.starts_with(&folder));
    let changed = within.filter(|(file, digests)| Digest::read(file).is_ok_and(|found| !digests.contains(&found)));
    Ok(changed.filter_map(|(file, _)| Painting::at(&file)).collect())
}

impl Import<'_> {
    /// Whether a path is a `lod` folder, or one of its images that can be painted.
    #[cfg(feature = "viewer")]
    pub fn recognises(path: &Path) -> bool {
        manifest::is_ours(path, Format::Lod) || Painting::at(path).is_some()
    }

    /// Writes the files that the new edits need, into a folder beside the world's.
    pub fn run(&self, paths: &[PathBuf]) -> Result<Imported> {
        let is_saved = self.origin.is_file() && !crate::world::is_elevation_file(self.origin);
        ensure!(is_saved, "what is painted is kept beside the world's file, and this world has none; save it first");
        let paintings: Vec<_> =
            paths.iter().map(|path| paintings(path)).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        let mut imported = Imported { edits: Vec::new(), superseded: Vec::new(), notes: Vec::new() };
        let terrain = Terrain::build_with(self.world, &Build::default())?;
        for painting in &paintings {
            self.take(painting, &terrain, &mut imported)
                .with_context(|| format!("cannot bring back {}", painting.file.display()))?;
        }
        let (guard, monitor) = (Guard::new(Command::Export, self.world, self.origin, false), Monitor::default());
        for painting in paintings.iter().filter(|painting| painting.is_in_place()) {
            let store = store_of(&painting.root);
            // Without this, the next export only keeps a copy that it need not have.
            _ = store
                .begin(&unit_of_index(painting.canvas.tile), &guard, &Meter::new(&monitor, "importing", 1))
                .and_then(|unit| unit.adopt(&painting.name));
        }
        imported
            .notes
            .extend(paintings.is_empty().then(|| "Nothing there has been painted since it was exported".into()));
        Ok(imported)
    }

    fn take(&self, painting: &Painting, terrain: &Terrain, imported: &mut Imported) -> Result<()> {
        let (lattice, tile, monitor) = (terrain.lattice(), painting.canvas.tile, Monitor::default());
        ensure!(lattice.ground.get(tile as usize) == Some(&true), "the world has no tile {tile}");
        let (image, manifest) = (bitmap::open(&painting.file)?, manifest::read(&painting.root)?);
        let (lod, meter) = (Lod::of_manifest(lattice, &manifest)?, Meter::new(&monitor, "importing", 1));
        let (original, exported_edits) = self.original(painting, terrain, &lod, &manifest)?;

        let label = format!("painted {}", painting.name);
        let earlier = self.world.document.edits[exported_edits..].iter().filter(|edit| edit.options.name == label);
        imported.superseded.extend(earlier.cloned());
        let mut world = self.world.clone();
        imported.apply(&mut world.document);
        let now = Terrain::build_with(&world, &Build { previous: Some(terrain), ..Build::default() })?;
        let patch = Patch::with_margin(&now, lattice.tile_window(tile), &meter)?;
        let Some(mut change) = painting.canvas.change(&lod, &patch, &original, &image)? else {
            imported.notes.push(format!("{}: nothing was painted", painting.name));
            return Ok(());
        };
        let stem = self.origin.file_stem().unwrap_or_default().to_string_lossy();
        let name = format!("tile_{tile}-{:016x}.{}", Digest::of(&change.file).hash(), change.extension);
        let file = self.world.folder.join(format!("{stem}-painted")).join(name);
        std::fs::create_dir_all(atomic::folder_of(&file))?;
        atomic::write(&file, &change.file)?;
        *change.entry.pointer_mut(change.pointer).expect("it has a path") =
            AssetPath::of(&file, &self.world.folder).0.into();
        change.entry["name"] = label.into();
        imported.edits.push(serde_json::from_value(change.entry)?);
        imported.notes.push(format!("{}: brought back {} painted pixels", painting.name, change.pixels));
        Ok(())
    }

    /// The image as it was exported, and how many edits the world then had.
    fn original(
        &self,
        painting: &Painting,
        terrain: &Terrain,
        lod: &Lod,
        manifest: &Value,
    ) -> Result<(Original, usize)> {
        let (store, tile, monitor) = (store_of(&painting.root), painting.canvas.tile, Monitor::default());
        let written = match painting.is_in_place() {
            true => store.written(&unit_of_index(tile)).remove(&painting.name).unwrap_or_default(),
            false => store.written_before(&painting.file),
        };
        let entry = manifest["tiles"].as_array().into_iter().flatten().find(|entry| entry["tileIndex"] == tile);
        let listed = entry.and_then(|entry| Some([entry["minHeight"].as_f64()?, entry["maxHeight"].as_f64()?]));
        let (window, meter) = (terrain.lattice().tile_window(tile), Meter::new(&monitor, "importing", 1));
        let bake = |terrain: &Terrain, range| {
            painting.canvas.original(lod, &Patch::with_margin(terrain, window, &meter)?, range)
        };

        let (mut world, mut stamps) = (self.world.clone(), Vec::new());
        for count in (0..=world.document.edits.len()).rev() {
            world.document.edits.truncate(count);
            let earlier = Terrain::build_with(&world, &Build { previous: Some(terrain), ..Build::default() })?;
            let stamp = earlier.stamp(terrain.lattice().rect(window));
            if stamps.len() == MOST_BAKES {
                break;
            } else if !stamps.contains(&stamp) {
                stamps.push(stamp);
                let original = bake(&earlier, listed.filter(|_| manifest["range"] != "tile"));
                if let Some(original) =
                    original.ok().filter(|original| written.first() == Some(&Digest::of(&original.png)))
                {
                    return Ok((original, count));
                }
            }
        }
        if !self.force {
            bail!(
                "tile {tile} has changed too much since it was exported to tell what was painted; export it and paint again, or run `ridgeline import` with --force to take every pixel that differs from the world"
            );
        }
        Ok((bake(terrain, listed)?, self.world.document.edits.len()))
    }
}
