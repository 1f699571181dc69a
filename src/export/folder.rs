//! Runs the export of a folder: which pieces need work, on how many threads, and then the index.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, Once};

use anyhow::{Context, Result};
use rayon::ThreadPool;
use serde_json::Value;

use super::meter::Meter;
use super::options::{Format, HeightRange, Options, ensure_within};
use super::patch::{self, NO_RANGE, Patch};
use super::store::{Facts, Finished, Store, Unit};
use super::{Summary, godot, lod, manifest, unity, unreal};
use crate::Terrain;
use crate::terrain::kernels::math::fingerprint;
use crate::terrain::{Lattice, Monitor, Window, lock};

/// Pieces are worked on side by side only while their heights add up to fewer samples than this.
const SAMPLES_IN_HAND: usize = 70_000_000;
const INDEX: &str = "index";

/// A part of the world that is exported on its own.
#[derive(Clone)]
pub(super) struct Piece {
    /// Its number among the format's pieces: the tile index, if pieces are tiles.
    pub index: u32,
    pub window: Window,
    /// The tiles with ground that it overlaps.
    pub tiles: Vec<u32>,
}

impl Piece {
    pub fn for_each_tile(lattice: &Lattice) -> Vec<Self> {
        let with_ground = (0..lattice.ground.len() as u32).filter(|&tile| lattice.ground[tile as usize]);
        with_ground.map(|index| Self { index, window: lattice.tile_window(index), tiles: vec![index] }).collect()
    }

    fn unit(&self) -> String {
        format!("piece_{}", self.index)
    }
}

/// A folder format.
pub(super) trait Pack: Sync {
    /// The manifest's keys that describe this format's files. Pieces made with other values are rebuilt.
    fn layout(&self) -> Value;

    fn pieces(&self, lattice: &Lattice) -> Vec<Piece> {
        Piece::for_each_tile(lattice)
    }

    /// About how much disk a piece's images take.
    fn bytes(&self, terrain: &Terrain, piece: &Piece) -> f64;

    /// Writes a piece's files. `range` is the height range that all pieces share, if they do.
    fn write(&self, piece: &Piece, patch: &Patch, range: Option<[f64; 2]>, out: &Unit) -> Result<Facts>;

    /// The name of the file that goes with the manifest.
    fn companion(&self) -> &'static str {
        "README.txt"
    }

    /// Writes that file, about the pieces that are in the folder.
    fn write_companion(
        &self,
        terrain: &Terrain,
        pieces: &[(&Piece, Facts)],
        out: &mut dyn std::io::Write,
    ) -> Result<()>;
}

pub(super) struct Folder<'a> {
    terrain: &'a Terrain,
    format: Format,
    pack: Box<dyn Pack>,
    range: HeightRange,
    store: Store,
    pieces: Vec<Piece>,
    tiles: BTreeSet<u32>,
    /// A hash of everything but the ground that decides the bytes of a piece.
    layout: u64,
}

impl<'a> Folder<'a> {
    pub fn new(terrain: &'a Terrain, options: &Options, path: &Path) -> Result<Self> {
        let (lattice, format) = (terrain.lattice(), options.format);
        let (pack, usual_range): (Box<dyn Pack>, _) = match format {
            Format::Unity => (Box::new(unity::Unity::new(lattice, options)), HeightRange::World),
            Format::Unreal => (Box::new(unreal::Unreal::new(lattice)), HeightRange::World),
            Format::Godot => (Box::new(godot::Godot::new(terrain)?), HeightRange::Tile),
            _ => (Box::new(lod::Lod::new(lattice, options)?), HeightRange::Tile),
        };
        let range = options.range.unwrap_or(usual_range);
        let grid = (lattice.tile_size, lattice.segments, lattice.cells);
        let layout =
            fingerprint(&(env!("CARGO_PKG_VERSION"), format.name(), pack.layout(), grid, format!("{range:?}")));
        let (pieces, tiles) = (pack.pieces(lattice), options.chosen_tiles(lattice).into_iter().collect());
        let store = Store::new(path, &format.name(), options.force);
        Ok(Self { terrain, format, pack, range, store, pieces, tiles, layout })
    }

    fn chosen(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(|piece| piece.tiles.iter().any(|tile| self.tiles.contains(tile)))
    }

    fn stamp(&self, piece: &Piece) -> u64 {
        fingerprint(&(self.terrain.stamp(self.terrain.lattice().rect(piece.window)), self.layout))
    }

    fn pending(&self) -> impl Iterator<Item = &Piece> {
        self.chosen()
            .filter(|piece| self.store.record(&piece.unit()).is_none_or(|done| done.stamp != self.stamp(piece)))
    }

    pub fn awaiting(&self) -> Vec<u32> {
        let tiles: BTreeSet<u32> = self.pending().flat_map(|piece| piece.tiles.iter().copied()).collect();
        tiles.intersection(&self.tiles).copied().collect()
    }

    pub fn bytes(&self) -> u64 {
        let instance = if self.format == Format::Lod { 20.0 } else { 42.0 };
        let per_sample =
            super::instances::rough_count(self.terrain) * instance / self.terrain.lattice().whole(0).len() as f64;
        self.pending()
            .map(|piece| self.pack.bytes(self.terrain, piece) + per_sample * piece.window.len() as f64)
            .sum::<f64>() as u64
    }

    pub fn run(&self, pool: &ThreadPool, monitor: &Monitor) -> Result<Summary> {
        self.run_in(pool, monitor).with_context(|| format!("cannot export to {}", self.store.root().display()))
    }

    fn run_in(&self, pool: &ThreadPool, monitor: &Monitor) -> Result<Summary> {
        let waiting = Meter::new(monitor, "preparing", 1);
        let job = fingerprint(&(self.terrain.stamp(self.terrain.bounds()), self.layout));
        let _presence = self.store.enter(job, &waiting)?;
        // Folders from a build farm may have been merged without their records, but our manifest is recognisable.
        let index_store =
            if manifest::is_ours(self.store.root(), self.format) { self.store.forced() } else { self.store.clone() };
        let index = || index_store.begin(INDEX, &waiting);
        let unit = index()?;
        manifest::names(self.terrain)
            .into_iter()
            .chain([self.pack.companion()])
            .try_for_each(|name| unit.ensure_free(name))?;
        drop(unit);

        let range = match self.range {
            HeightRange::Tile => None,
            HeightRange::World => Some(self.measure(pool, monitor)?),
            HeightRange::Fixed(range) => Some(range),
        };
        let settings = fingerprint(&(self.layout, range));
        let summary = Mutex::new(Summary::default());
        let add = |finished: Finished| {
            let mut summary = lock(&summary);
            summary.files += finished.files;
            summary.bytes += finished.bytes;
            summary.notes.extend(finished.notes);
        };
        let chosen: Vec<_> = self.chosen().collect();
        // Each sample counts once when it is baked, and once when its files are written.
        let meter = Meter::new(monitor, "exporting", chosen.iter().map(|piece| 2 * piece.window.len() as u64).sum());
        let withdrawal = Once::new();
        side_by_side(pool, &chosen, |piece| {
            let (unit, stamp) = (self.store.begin(&piece.unit(), &meter)?, self.stamp(piece));
            let done = self.store.record(&piece.unit());
            let is_current = done.as_ref().map(|done| (done.stamp, done.settings) == (stamp, settings));
            if is_current == Some(true) && done.is_some_and(|done| self.store.is_intact(&done)) {
                meter.skip(2 * piece.window.len());
                lock(&summary).kept += 1;
                return meter.check();
            }
            let patch = pool.install(|| Patch::with_margin(self.terrain, piece.window, &meter))?;
            range.map_or(Ok(()), |range| ensure_within(range, patch.range(piece.window)))?;
            // The old manifest would decode the new heights wrongly if this run were killed.
            let mut withdrawn = Ok(());
            if is_current != Some(true) && unit.has_history() {
                withdrawal.call_once(|| withdrawn = index().and_then(Unit::clear).map(add));
            }
            withdrawn?;
            let facts = pool.install(|| self.pack.write(piece, &patch, range, &unit))?;
            add(unit.finish(stamp, settings, facts)?);
            lock(&summary).built += 1;
            meter.add(piece.window.len())
        })?;

        let current: BTreeSet<_> = self.pieces.iter().map(Piece::unit).collect();
        for gone in self.store.units().difference(&current).filter(|unit| unit.starts_with("piece_")) {
            add(self.store.begin(gone, &waiting)?.clear()?);
        }
        let unit = index()?;
        let outdated = self.write_index(&unit, settings)?;
        add(unit.finish(0, settings, Facts::default())?);
        let mut summary = lock(&summary).clone();
        if outdated > 0 {
            summary.notes.push(format!(
                "{outdated} other tiles in the folder are out of date; export without --tiles to update them"
            ));
        }
        Ok(summary)
    }

    /// The whole world's height range. Each piece's share is remembered, so a change costs only what it reaches.
    fn measure(&self, pool: &ThreadPool, monitor: &Monitor) -> Result<[f64; 2]> {
        let pieces: Vec<_> = self.pieces.iter().collect();
        let meter = Meter::new(monitor, "measuring", pieces.iter().map(|piece| piece.window.len() as u64).sum());
        let ranges = Mutex::new(NO_RANGE);
        side_by_side(pool, &pieces, |piece| {
            let (name, stamp) = (format!("range_{}", piece.index), self.stamp(piece));
            let unit = self.store.begin(&name, &meter)?;
            let known = self.store.record(&name).filter(|done| done.stamp == stamp);
            let range = if let Some(&range) = known.as_ref().and_then(|done| done.facts.bounds.first()) {
                meter.skip(piece.window.len());
                range
            } else {
                let range = pool.install(|| patch::measure(self.terrain, piece.window, &meter))?;
                unit.finish(stamp, 0, Facts { bounds: vec![range], ..Facts::default() })?;
                range
            };
            let mut all = lock(&ranges);
            *all = patch::union(*all, range);
            Ok(())
        })?;
        // Adding zero turns -0 into 0, so the order in which the pieces finished cannot show.
        Ok(lock(&ranges).map(|height| f64::from(height) + 0.0))
    }

    /// Describes every piece in the folder that these settings can decode, whichever run wrote it. Returns how many
    /// pieces are there but out of date.
    fn write_index(&self, out: &Unit, settings: u64) -> Result<usize> {
        let (mut listed, mut outdated) = (Vec::new(), 0);
        for piece in &self.pieces {
            let Some(done) = self.store.record(&piece.unit()).filter(|done| !done.facts.entry.is_null()) else {
                continue;
            };
            outdated += usize::from((done.stamp, done.settings) != (self.stamp(piece), settings));
            if done.settings == settings {
                listed.push((piece, done.facts));
            }
        }
        let mut companion = out.draft()?;
        self.pack.write_companion(self.terrain, &listed, &mut companion.file)?;
        out.publish(companion, self.pack.companion())?;
        let entries = listed.into_iter().map(|(_, facts)| facts.entry).collect();
        manifest::write(self.terrain, self.format, self.pack.layout(), entries, out)?;
        Ok(outdated)
    }
}

/// Works through the pieces in order, several at a time, and starts no more after a failure. The workers are plain
/// threads, because they wait on other processes' locks; they hand their computing to `pool`.
fn side_by_side(pool: &ThreadPool, pieces: &[&Piece], work: impl Fn(&Piece) -> Result<()> + Sync) -> Result<()> {
    let largest = pieces.iter().map(|piece| piece.window.len()).max().unwrap_or(1);
    let workers = (SAMPLES_IN_HAND / largest).min(pool.current_num_threads()).min(pieces.len()).clamp(1, 64);
    let (next, outcome) = (AtomicUsize::new(0), Mutex::new(Ok(())));
    let worker = || {
        while let Some(piece) = pieces.get(next.fetch_add(1, Ordering::Relaxed)) {
            if let Err(error) = work(piece) {
                next.store(pieces.len(), Ordering::Relaxed);
                let mut outcome = lock(&outcome);
                *outcome = std::mem::replace(&mut *outcome, Ok(())).and(Err(error));
            }
        }
    };
    std::thread::scope(|scope| {
        (1..workers).for_each(|_| _ = scope.spawn(worker));
        worker();
    });
    std::mem::replace(&mut *lock(&outcome), Ok(()))
}
