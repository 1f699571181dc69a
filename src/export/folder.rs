//! Runs the export of a folder: which pieces need work, on how many threads, and then the index.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, Once};

use anyhow::{Context, Result};
use rayon::ThreadPool;

use super::art::Art;
use super::baked::{self, NO_RANGE, Patch};
use super::meter::Meter;
use super::options::{Format, HeightRange, Options, ensure_within, with_headroom};
use super::pack::{Kit, Pack, Piece, Shared};
use super::store::{Facts, Finished, Store, Unit};
use super::summary::Summary;
use super::{manifest, maps};
use crate::Terrain;
use crate::foundation::math::fingerprint;
use crate::foundation::{Monitor, lock};
use crate::guard::Guard;

/// Pieces are worked on side by side only while their heights add up to fewer samples than this.
const SAMPLES_IN_HAND: usize = 70_000_000;
const HEADROOM: &str = "headroom";
const INDEX: &str = "index";
const ART: &str = "art";
const PIECE: &str = "piece_";

pub(super) fn unit_of_index(index: u32) -> String {
    format!("{PIECE}{index}")
}

fn unit_of(piece: &Piece) -> String {
    unit_of_index(piece.index)
}

fn range_unit_of(piece: &Piece) -> String {
    format!("range_{}", piece.index)
}

pub(super) struct Folder<'a> {
    terrain: &'a Terrain,
    art: Art<'a>,
    format: Format,
    pack: Box<dyn Pack>,
    range: HeightRange,
    store: Store,
    pieces: Vec<Piece>,
    tiles: BTreeSet<u32>,
    /// A hash of everything but the ground that decides the bytes of a piece.
    layout: u64,
    /// A hash of the lists that give each piece its files, and the order within them.
    lists: u64,
}

impl<'a> Folder<'a> {
    pub fn new(terrain: &'a Terrain, pack: Box<dyn Pack>, options: &Options, path: &Path) -> Result<Self> {
        let (lattice, format, range) = (terrain.lattice(), options.format, options.height_range());
        let grid = (lattice.tile_size, lattice.segments, lattice.cells);
        let layout =
            fingerprint(&(env!("CARGO_PKG_VERSION"), format.name(), pack.layout(), grid, format!("{range:?}")));
        let materials: Vec<_> = terrain.materials().iter().map(|material| material.id).collect();
        let layers: Vec<_> = terrain.scatter_layers().iter().map(|layer| (&layer.name, layer.density)).collect();
        let (art, mut lists) = (
            Art::new(terrain, pack.kit().is_some_and(|kit| kit.is_whole_place))?,
            fingerprint(&(materials, layers, maps::mask_names(terrain))),
        );
        if pack.kit().is_some() {
            lists = fingerprint(&(
                lists,
                terrain.scatter_layers().iter().map(|layer| art.models_of(layer)).collect::<Vec<_>>(),
            ));
        }
        let (pieces, tiles) = (pack.pieces(lattice), options.chosen_tiles(lattice).into_iter().collect());
        Ok(Self {
            terrain,
            art,
            format,
            pack,
            range,
            store: Store::new(path, &format.name()),
            pieces,
            tiles,
            layout,
            lists,
        })
    }

    fn chosen(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(|piece| piece.tiles.iter().any(|tile| self.tiles.contains(tile)))
    }

    fn stamp(&self, piece: &Piece) -> u64 {
        let rect = self.terrain.lattice().rect(piece.window);
        let ground =
            self.terrain.stamp(rect) ^ self.art.decor.as_ref().map_or(0, |decor| decor.stamp(self.terrain, rect));
        fingerprint(&(ground, &piece.tiles, self.layout, self.lists))
    }

    /// A hash of what all the pieces in one manifest must share.
    fn settings(&self, range: Option<[f64; 2]>) -> u64 {
        fingerprint(&(self.layout, range))
    }

    /// The chosen pieces that are known to need work. A change that may move the world's range counts where it was
    /// made, until the new range has been measured.
    fn pending(&self) -> impl Iterator<Item = &Piece> {
        let measured = || self.pieces.iter().map(|piece| self.measured(piece)).collect::<Option<Vec<_>>>();
        let is_measured = matches!(self.range, HeightRange::World | HeightRange::Headroom);
        let range = is_measured.then(measured).flatten().map(|ranges| self.span(shared_range(ranges)));
        let settings = range.map(|range| self.settings(Some(range)));
        self.chosen().filter(move |piece| {
            self.store.record(&unit_of(piece)).is_none_or(|done| {
                done.stamp != self.stamp(piece) || settings.is_some_and(|settings| settings != done.settings)
            })
        })
    }

    /// The range for a world whose ground spans another.
    fn span(&self, ground: [f64; 2]) -> [f64; 2] {
        match self.range {
            HeightRange::Headroom => {
                let kept = self.store.record(HEADROOM).and_then(|done| done.facts.bounds.first().copied());
                with_headroom(ground, kept.map(|range| range.map(f64::from)))
            }
            _ => ground,
        }
    }

    pub fn awaiting(&self) -> Vec<u32> {
        let tiles: BTreeSet<u32> = self.pending().flat_map(|piece| piece.tiles.iter().copied()).collect();
        tiles.intersection(&self.tiles).copied().collect()
    }

    pub fn bytes(&self) -> u64 {
        let instance = if matches!(self.format, Format::Lod | Format::Scene) { 20.0 } else { 44.0 };
        let art = self.pack.kit().filter(|_| self.store.record(ART).is_none()).map_or(0.0, |_| self.art.bytes());
        let per_sample =
            super::instances::rough_count(self.terrain) * instance / self.terrain.lattice().whole(0).len() as f64;
        self.pending()
            .map(|piece| self.pack.bytes(self.terrain, piece) + per_sample * piece.window.len() as f64)
            .fold(art, |sum, bytes| sum + bytes) as u64
    }

    pub fn run(&self, pool: &ThreadPool, guard: &Guard, monitor: &Monitor) -> Result<Summary> {
        self.run_in(pool, guard, monitor).with_context(|| format!("cannot export to {}", self.store.root().display()))
    }

    fn run_in(&self, pool: &ThreadPool, guard: &Guard, monitor: &Monitor) -> Result<Summary> {
        let waiting = Meter::new(monitor, "preparing", 1);
        let job = fingerprint(&(self.terrain.stamp(self.terrain.bounds()), self.layout, self.lists));
        let _presence = self.store.enter(job, &waiting)?;
        let displaced = self.displaced(guard)?;
        // Folders from a build farm may have been merged without their records, but our manifest is recognisable.
        let is_ours = manifest::is_ours(self.store.root(), self.format);
        let index = || anyhow::Ok(self.store.begin(INDEX, guard, &waiting)?.presuming(is_ours));
        let unit = index()?;
        let mut names = manifest::names(self.terrain).into_iter().chain([self.pack.companion()]);
        names.try_for_each(|name| unit.admit(name))?;
        drop(unit);

        let range = match self.range {
            HeightRange::Tile => None,
            HeightRange::World => Some(self.measure(pool, guard, monitor)?),
            HeightRange::Headroom => {
                let ground = self.measure(pool, guard, monitor)?;
                let (unit, range) = (self.store.begin(HEADROOM, guard, &waiting)?, self.span(ground));
                unit.finish(0, 0, Facts { bounds: vec![range.map(|metres| metres as f32)], ..Facts::default() })?;
                Some(range)
            }
            HeightRange::Fixed(range) => Some(range),
        };
        let settings = self.settings(range);
        let summary = Mutex::new(Summary::default());
        let add = |finished: Finished| {
            let mut summary = lock(&summary);
            summary.files += finished.files;
            summary.bytes += finished.bytes;
        };
        if !displaced.is_empty() {
            index()?.clear()?;
        }
        for name in displaced {
            let unit = self.store.begin(&name, guard, &waiting)?;
            // Another run of this job may have got there first.
            if self.is_displaced(&name, unit.files()) {
                unit.clear()?;
            }
        }
        let chosen: Vec<_> = self.chosen().collect();
        // Each sample counts once when it is baked, and once when its files are written.
        let meter = Meter::new(monitor, "exporting", chosen.iter().map(|piece| 2 * piece.window.len() as u64).sum());
        let (withdrawal, begun) = (Once::new(), Mutex::new(None));
        // Only `lod` comes back, and a run that writes nothing needs no recipe.
        let recipe = || match &mut *lock(&begun) {
            unkept @ None if self.format == Format::Lod => anyhow::Ok(Some(
                *unkept.insert(self.store.archive().keep(self.terrain.world(), self.pack.layout(), range)?),
            )),
            kept => Ok(*kept),
        };
        side_by_side(pool, &chosen, |piece| {
            let (unit, stamp) = (self.store.begin(&unit_of(piece), guard, &meter)?, self.stamp(piece));
            let done = self.store.record(&unit_of(piece));
            let is_current = done.as_ref().map(|done| (done.stamp, done.settings) == (stamp, settings));
            if let Some(done) = done.filter(|done| is_current == Some(true) && self.store.is_intact(done)) {
                if self.format == Format::Lod && !self.store.archive().has_recipe(done.run) {
                    unit.following(recipe()?).endorse(done)?;
                }
                meter.skip(2 * piece.window.len());
                lock(&summary).kept += 1;
                return meter.check();
            }
            let patch = pool.install(|| Patch::with_margin(self.terrain, piece.window, &meter))?;
            range.map_or(Ok(()), |range| ensure_within(range, patch.range(piece.window)))?;
            // The old manifest would decode the new heights wrongly if this run were killed.
            let mut withdrawn = Ok(());
            if is_current != Some(true) && unit.has_history() {
                withdrawal.call_once(|| withdrawn = index().and_then(Unit::clear));
            }
            withdrawn?;
            let unit = unit.following(recipe()?);
            let facts = pool.install(|| self.pack.write(piece, &patch, Shared { range, art: &self.art }, &unit))?;
            add(unit.finish(stamp, settings, facts)?);
            lock(&summary).built += 1;
            meter.add(piece.window.len())
        })?;

        if let Some(kit) = self.pack.kit() {
            let unit = self.store.begin(ART, guard, &meter)?.presuming(is_ours);
            pool.install(|| self.write_kit(&kit, unit))?.into_iter().for_each(add);
        }
        let unit = index()?;
        let outdated = pool.install(|| self.write_index(&unit, settings))?;
        add(unit.finish(0, settings, Facts::default())?);
        let mut summary = lock(&summary).clone();
        if outdated > 0 {
            summary.notes.push(format!(
                "{outdated} other tiles in the folder are out of date; export without --tiles to update them"
            ));
        }
        Ok(summary)
    }

    /// The units whose files must go before any piece is written. Fails if this run would replace or remove a file
    /// that the world reads.
    fn displaced(&self, guard: &Guard) -> Result<Vec<String>> {
        let chosen: BTreeSet<_> = self.chosen().map(unit_of).chain([INDEX, ART].map(String::from)).collect();
        let mut displaced = Vec::new();
        for unit in self.store.units() {
            let files = self.store.files(&unit);
            let is_displaced = self.is_displaced(&unit, files.iter());
            if is_displaced || chosen.contains(&unit) {
                files.iter().try_for_each(|path| guard.ensure_unread(&self.store.root().join(path)))?;
            }
            displaced.extend(is_displaced.then_some(unit));
        }
        Ok(displaced)
    }

    /// Whether a unit has files of a piece that is gone, or under names that are no longer its own.
    fn is_displaced<'f>(&self, unit: &str, mut files: impl Iterator<Item = &'f String>) -> bool {
        let Some(index) = unit.strip_prefix(PIECE).and_then(|index| index.parse().ok()) else { return false };
        let piece = self.pieces.binary_search_by_key(&index, |piece| piece.index).map(|place| &self.pieces[place]);
        files.any(|path| !piece.is_ok_and(|piece| self.pack.is_named_for(piece, self.terrain.lattice(), path)))
    }

    /// The whole world's height range. Each piece's share is remembered, so a change costs only what it reaches.
    fn measure(&self, pool: &ThreadPool, guard: &Guard, monitor: &Monitor) -> Result<[f64; 2]> {
        let pieces: Vec<_> = self.pieces.iter().collect();
        let meter = Meter::new(monitor, "measuring", pieces.iter().map(|piece| piece.window.len() as u64).sum());
        let ranges = Mutex::new(Vec::new());
        side_by_side(pool, &pieces, |piece| {
            let unit = self.store.begin(&range_unit_of(piece), guard, &meter)?;
            let range = if let Some(range) = self.measured(piece) {
                meter.skip(piece.window.len());
                range
            } else {
                let range = pool.install(|| baked::measure(self.terrain, piece.window, &meter))?;
                unit.finish(self.stamp(piece), 0, Facts { bounds: vec![range], ..Facts::default() })?;
                range
            };
            lock(&ranges).push(range);
            Ok(())
        })?;
        Ok(shared_range(std::mem::take(&mut lock(&ranges))))
    }

    /// A piece's lowest and highest ground, if that is on record.
    fn measured(&self, piece: &Piece) -> Option<[f32; 2]> {
        let done = self.store.record(&range_unit_of(piece)).filter(|done| done.stamp == self.stamp(piece))?;
        done.facts.bounds.first().copied()
    }

    /// `None` if it is up to date.
    fn write_kit(&self, kit: &Kit, unit: Unit) -> Result<Option<Finished>> {
        let stamp = fingerprint(&(env!("CARGO_PKG_VERSION"), self.art.stamp(), kit.fixtures));
        if self.store.record(ART).is_some_and(|done| done.stamp == stamp && self.store.is_intact(&done)) {
            return Ok(None);
        }
        self.art.write(kit.art_folder, &unit)?;
        kit.fixtures.iter().try_for_each(|(path, text)| unit.write(path, text.as_bytes()))?;
        unit.finish(stamp, 0, Facts::default()).map(Some)
    }

    /// Describes every piece in the folder that these settings can decode, whichever run wrote it. Returns how many
    /// pieces are there but out of date.
    fn write_index(&self, out: &Unit, settings: u64) -> Result<usize> {
        let (mut listed, mut outdated) = (Vec::new(), 0);
        for piece in &self.pieces {
            let Some(done) = self.store.record(&unit_of(piece)).filter(|done| !done.facts.entry.is_null()) else {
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
        let art = self.pack.kit().map(|_| &self.art);
        let manifest = manifest::describe(self.terrain, art, self.format, self.pack.layout(), entries);
        if let Some((path, briefing)) = self.pack.briefing(&self.art, &manifest)? {
            out.write(path, &serde_json::to_vec(&briefing)?)?;
        }
        manifest::write(self.terrain, &manifest, out)?;
        Ok(outdated)
    }
}

fn shared_range(ranges: Vec<[f32; 2]>) -> [f64; 2] {
    // Adding zero turns -0 into 0, so the order in which the pieces finished cannot show.
    ranges.into_iter().fold(NO_RANGE, baked::union).map(|height| f64::from(height) + 0.0)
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
