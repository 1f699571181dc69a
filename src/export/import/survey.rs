//! Works out what each painting of a folder holds that a world has not taken yet.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;
use serde_json::Value;

use super::compare::{ExportedTile, Paint};
use super::edits::ensure_shown;
use super::search::Painting;
use crate::export::manifest;
use crate::export::meter::Meter;
use crate::export::provenance::{Archive, Receipt, Receipts, Run, Version};
use crate::export::store::Store;
use crate::guard::Digest;
use crate::terrain::Build;
use crate::{Terrain, World};

/// What a painting comes to.
pub(super) enum Finding {
    /// New paint, and the file that has it.
    Paint(Paint, Vec<u8>),
    /// The world has all of it, by this receipt.
    Taken(Receipt),
    Untouched,
}

pub(super) struct Survey<'a> {
    world: &'a World,
    terrain: &'a Terrain,
    meter: &'a Meter<'a>,
    /// Whether an image that cannot be made again is compared with the world as it is.
    force: bool,
    root: PathBuf,
    archive: Archive,
    receipts: Receipts,
    /// For the name of each file that an edit reads, that edit's place in the list.
    places: HashMap<&'a str, usize>,
}

/// A painting that has to be compared.
struct Pending<'a> {
    number: usize,
    painting: &'a Painting,
    bytes: Vec<u8>,
    /// The last painting of the same image that the world has taken.
    earlier: Option<&'a Receipt>,
}

impl Painting {
    pub fn run(&self) -> Run {
        self.lineage().run()
    }

    /// What its receipts are filed under.
    pub fn lineage(&self) -> Version {
        self.original.unwrap_or(Version::new(Digest::of(&[]), Run::default()))
    }

    /// The name of its edit.
    pub fn label(&self) -> String {
        format!("painted {}", self.name)
    }
}

impl<'a> Survey<'a> {
    pub fn new(store: &Store, world: &'a World, terrain: &'a Terrain, force: bool, meter: &'a Meter) -> Self {
        let names = world.document.edits.iter().enumerate().flat_map(|(place, edit)| {
            edit.files().filter_map(move |(_, path)| Some((Path::new(&path.0).file_name()?.to_str()?, place)))
        });
        let (archive, root) = (store.archive(), store.root().into());
        Self { world, terrain, meter, force, root, receipts: archive.receipts(), archive, places: names.collect() }
    }

    /// One for each of `paintings`, which are in the order of their runs and tiles. Each tile of a run is baked once.
    pub fn findings(&self, paintings: &[Painting]) -> Vec<Result<Finding>> {
        let (mut findings, mut pending) = (Vec::new(), Vec::new());
        for (number, painting) in paintings.iter().enumerate() {
            findings.push(std::fs::read(&painting.file).map_err(Into::into).and_then(|bytes| {
                let (known, earlier) = (self.known(painting, Digest::of(&bytes))?, self.last_taken(painting));
                pending.extend(known.is_none().then_some(Pending { number, painting, bytes, earlier }));
                Ok(known.unwrap_or(Finding::Untouched))
            }));
        }
        for of_run in pending.chunk_by(|a, b| a.painting.run() == b.painting.run()) {
            let source = self.source(of_run[0].painting.run()).ok();
            for of_tile in of_run.chunk_by(|a, b| a.painting.canvas.tile == b.painting.canvas.tile) {
                let compared = self.compare_tile(source.as_ref(), of_tile);
                of_tile.iter().zip(compared).for_each(|(pending, finding)| findings[pending.number] = finding);
            }
        }
        findings
    }

    fn last_taken(&self, painting: &Painting) -> Option<&Receipt> {
        let receipts = self.receipts.of(&painting.name, painting.lineage()).iter();
        receipts
            .filter_map(|it| Some((self.places.get(&*it.file)?, it)))
            .max_by_key(|(place, _)| *place)
            .map(|(_, it)| it)
    }

    /// What a painting comes to, if that takes no comparing.
    fn known(&self, painting: &Painting, found: Digest) -> Result<Option<Finding>> {
        let receipts = self.receipts.of(&painting.name, painting.lineage());
        // An edit that was saved and is gone has been removed on purpose.
        let removed = || receipts.iter().find(|it| painting.is_stray && it.is_saved && it.painted == found);
        if let Some(receipt) = self.last_taken(painting).filter(|it| it.painted == found).or_else(removed) {
            return Ok(Some(Finding::Taken(receipt.clone())));
        }
        let is_labelled = || self.world.document.edits.iter().any(|edit| edit.options.name == painting.label());
        ensure!(
            !painting.is_stray || painting.run().recipe != 0 || !is_labelled(),
            "the world may have it already; name that file to bring it back"
        );
        Ok(painting.original.is_some_and(|original| original.digest() == found).then_some(Finding::Untouched))
    }

    /// The terrain that a run exported, with its layout and its range of heights.
    fn source(&self, run: Run) -> Result<(Terrain, Value, Option<[f64; 2]>)> {
        let (world, recipe) = self.archive.recipe(run, self.world)?;
        let terrain = Terrain::build_with(&world, &Build { previous: Some(self.terrain), ..Build::default() })?;
        Ok((terrain, recipe.layout, recipe.range))
    }

    /// A tile of the world as it is, laid out as the folder's manifest says.
    fn today(&self, tile: u32) -> Result<ExportedTile<'a>> {
        let manifest = manifest::read(&self.root).context("the folder's manifest is needed; finish its export")?;
        let entry = manifest["tiles"].as_array().into_iter().flatten().find(|entry| entry["tileIndex"] == tile);
        let range = entry.and_then(|entry| Some([entry["minHeight"].as_f64()?, entry["maxHeight"].as_f64()?]));
        ExportedTile::bake(self.terrain, tile, &manifest, range, self.meter)
    }

    fn compare_tile(
        &self,
        source: Option<&(Terrain, Value, Option<[f64; 2]>)>,
        pending: &[Pending],
    ) -> Vec<Result<Finding>> {
        let tile = pending[0].painting.canvas.tile;
        let exported = source
            .and_then(|(terrain, layout, range)| ExportedTile::bake(terrain, tile, layout, *range, self.meter).ok());
        let mut findings: Vec<_> = pending.par_iter().map(|it| self.compare(exported.as_ref()?, it, false)).collect();
        drop(exported);
        if findings.iter().any(Option::is_none) {
            let today = self.today(tile);
            findings.par_iter_mut().zip(pending).filter(|(finding, _)| finding.is_none()).for_each(|(finding, it)| {
                *finding = match &today {
                    Ok(today) => self.compare(today, it, self.force),
                    Err(error) => Some(Err(anyhow!("{error:#}"))),
                };
            });
        }
        let lost = || {
            let cause = match source {
                Some(_) => "its elevation is not what was exported",
                None => "the folder has no record of the world that was exported",
            };
            Err(anyhow!(
                "tile {tile} has changed too much to tell what was painted, and {cause}; export it and paint again, or \
                 run `ridgeline import` with --force to take every pixel that differs from the world"
            ))
        };
        findings.into_iter().map(|finding| finding.unwrap_or_else(lost)).collect()
    }

    /// `None` if `tile` does not give the image that was painted on, unless it is to stand in for that `anyway`.
    fn compare(&self, tile: &ExportedTile, pending: &Pending, anyway: bool) -> Option<Result<Finding>> {
        let Pending { painting: Painting { canvas, original, .. }, bytes, earlier, .. } = pending;
        let is = |digest: Digest| move |file: &Vec<u8>| Digest::of(file) == digest;
        let known = match earlier {
            Some(receipt) => std::fs::read(self.archive.copy_of(receipt)).ok().filter(is(receipt.painted)),
            None => original.and_then(|original| tile.image(&canvas.subject).ok().filter(is(original.digest()))),
        };
        let before = known.map(Ok).or_else(|| anyway.then(|| tile.image(&canvas.subject)))?;
        Some(before.and_then(|before| {
            let paint = tile.paint(&canvas.subject, &before, bytes)?;
            if paint.dots.is_empty() {
                return Ok(Finding::Untouched);
            }
            ensure_shown(&canvas.subject, &paint, &self.world.document, self.terrain)?;
            Ok(Finding::Paint(paint, bytes.clone()))
        }))
    }
}
