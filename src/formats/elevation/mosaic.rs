//! Files laid side by side by their coordinates, and cropped. A single file is a mosaic of one.

use std::num::NonZero;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use lru::LruCache;

use super::crs::Placement;
use super::fill::{APART, MARKERS};
use super::raster::{Hints, MAX_SAMPLES, Raster};
use super::tiff::Stored;

/// The most files, and the most samples along a side of them all.
const MOST_FILES: usize = 1024;
const LONGEST: usize = 1 << 16;
/// The decoded samples that are kept for reuse.
const CACHED_SAMPLES: usize = 1 << 26;

enum Values {
    Held(Vec<f32>),
    Stored(Stored),
}

pub(super) struct Sheet {
    name: String,
    /// All but the values.
    header: Raster,
    values: Values,
    /// The mosaic's column and row of its first sample.
    corner: [i64; 2],
}

impl Sheet {
    pub fn held(name: String, mut header: Raster) -> Self {
        Self { name, values: Values::Held(std::mem::take(&mut header.values)), header, corner: [0; 2] }
    }

    pub fn stored(name: String, header: Raster, file: Stored) -> Self {
        Self { name, header, values: Values::Stored(file), corner: [0; 2] }
    }

    fn place(&self) -> Result<&Placement> {
        self.header
            .place
            .as_ref()
            .with_context(|| format!("{} states no coordinates, so it cannot be placed or cropped", self.name))
    }

    /// Puts it on the grid of the first.
    fn align(&mut self, first: &Self) -> Result<()> {
        let (own, grid, names) = (self.place()?, first.place()?, format!("{} and {}", first.name, self.name));
        let advice = "join them with `gdalwarp FILES joined.tif`";
        ensure!(own.system.matches(&grid.system), "{names} have different coordinate systems; {advice}");
        let drift = |axis: usize| (own.step[axis] / grid.step[axis] - 1.0).abs() * self.header.size[axis] as f64;
        ensure!(drift(0).max(drift(1)) < 0.1, "{names} have cells of different sizes; {advice}");
        ensure!(self.header.to_metres == first.header.to_metres, "{names} have heights in different units; {advice}");
        let corner = [(own.origin[0] - grid.origin[0]) / grid.step[0], (grid.origin[1] - own.origin[1]) / grid.step[1]];
        ensure!(corner.iter().all(|at| (at - at.round()).abs() < 0.1), "the cells of {names} do not line up; {advice}");
        self.corner = corner.map(|at| at.round().clamp(-1e12, 1e12) as i64);
        Ok(())
    }
}

/// A sheet, a level of it, and a chunk's column and row.
type ChunkKey = (usize, usize, [usize; 2]);

pub(super) struct Mosaic {
    /// That of the whole, with no values.
    pub header: Raster,
    no_data: Option<f32>,
    sheets: Vec<Sheet>,
    cache: Mutex<LruCache<ChunkKey, Arc<Vec<f32>>>>,
}

impl Mosaic {
    pub fn lay(files: impl ExactSizeIterator<Item = Result<Sheet>>, hints: &Hints) -> Result<Self> {
        ensure!(
            (1..=MOST_FILES).contains(&files.len()),
            "there are {} elevation files; expected 1 to {MOST_FILES}",
            files.len()
        );
        let (mut sheets, mut held) = (Vec::<Sheet>::new(), 0);
        for sheet in files {
            let mut sheet = sheet?;
            held += if let Values::Held(values) = &sheet.values { values.len() } else { 0 };
            ensure!(held <= MAX_SAMPLES, "the files have more than {MAX_SAMPLES} samples, which only GeoTIFFs may");
            sheets.first().map_or(Ok(()), |first| sheet.align(first))?;
            sheets.push(sheet);
        }
        let mut header = sheets[0].header.clone();
        if sheets.len() > 1 || hints.crop.is_some() {
            header = joined(&mut sheets, hints.crop)?;
        }
        let chunk_samples = |sheet: &Sheet| {
            if let Values::Stored(file) = &sheet.values { file.shape(0)[1].iter().product() } else { 1 << 18 }
        };
        let chunks = CACHED_SAMPLES / sheets.iter().map(chunk_samples).fold(1 << 10, usize::max);
        Ok(Self {
            header,
            no_data: hints.no_data.map(|value| value as f32),
            sheets,
            cache: Mutex::new(LruCache::new(NonZero::new(chunks).unwrap_or(NonZero::<usize>::MIN))),
        })
    }

    pub fn is_on_disk(&self) -> bool {
        self.sheets.iter().any(|sheet| matches!(sheet.values, Values::Stored(_)))
    }

    pub fn into_raster(mut self) -> Result<Raster> {
        match &mut self.sheets[..] {
            [Sheet { values: Values::Held(values), header, .. }] if header.size == self.header.size => {
                Ok(Raster { values: std::mem::take(values), ..self.header })
            }
            _ => self.every(1),
        }
    }

    /// Every `stride`th sample, from overviews where there are any.
    pub fn every(&self, stride: usize) -> Result<Raster> {
        let [columns, rows]: [Vec<usize>; 2] = self.header.size.map(|samples| (0..samples).step_by(stride).collect());
        let mut values = vec![f32::NAN; columns.len() * rows.len()];
        // Threads of its own, since those of the pool may be waiting for this.
        let band = rows.len().div_ceil(rayon::current_num_threads());
        std::thread::scope(|scope| {
            let bands = rows.chunks(band).zip(values.chunks_mut(band * columns.len()));
            let columns = &columns;
            let start = |(rows, out)| scope.spawn(move || self.copy([columns, rows], stride, false, out));
            bands
                .map(start)
                .collect::<Vec<_>>()
                .into_iter()
                .try_for_each(|thread| thread.join().expect("reading does not panic"))
        })?;
        Ok(Raster { size: [columns.len(), rows.len()], values, ..self.header.clone() })
    }

    /// The values at every crossing of some ascending columns and rows.
    pub fn gather(&self, lines: [&[usize]; 2]) -> Result<Vec<f32>> {
        let mut values = vec![f32::NAN; lines[0].len() * lines[1].len()];
        self.copy(lines, 1, true, &mut values).map(|()| values)
    }

    /// Where sheets overlap, the first that has ground gives it. A marker that was not declared is told from ground by
    /// lying far from the other sheet's.
    #[inline]
    fn overlap(&self, first: f32, later: f32) -> f32 {
        let is_missing = |value: f32| value.is_nan() || value.abs() > 1e30 || Some(value) == self.no_data;
        let has_markers = self.header.white.is_none() || self.header.to_metres.is_some();
        let is_marker = || has_markers && MARKERS.contains(&first) && (first - later).abs() > APART;
        if first.is_nan() || !is_missing(later) && (is_missing(first) || is_marker()) { later } else { first }
    }

    fn copy(&self, lines: [&[usize]; 2], stride: usize, keep: bool, out: &mut [f32]) -> Result<()> {
        for (number, sheet) in self.sheets.iter().enumerate() {
            let (level, [size, chunk]) = match &sheet.values {
                Values::Held(_) => (0, [sheet.header.size; 2]),
                Values::Stored(file) => (file.level_for(stride), file.shape(file.level_for(stride))),
            };
            // The place in `out` of each line that is on the sheet, and its line there.
            let [columns, rows]: [Vec<(usize, usize)>; 2] = [0, 1].map(|axis| {
                let full = sheet.header.size[axis];
                let own =
                    |&line: &usize| usize::try_from(line as i64 - sheet.corner[axis]).ok().filter(|&own| own < full);
                lines[axis]
                    .iter()
                    .enumerate()
                    .filter_map(|(place, line)| Some((place, (2 * own(line)? + 1) * size[axis] / (2 * full))))
                    .collect()
            });
            for rows in rows.chunk_by(|a, b| a.1 / chunk[1] == b.1 / chunk[1]) {
                for columns in columns.chunk_by(|a, b| a.1 / chunk[0] == b.1 / chunk[0]) {
                    let key = (number, level, [columns[0].1 / chunk[0], rows[0].1 / chunk[1]]);
                    let values: &[f32] = match &sheet.values {
                        Values::Held(values) => values,
                        Values::Stored(file) => &self.chunk(file, key, keep).with_context(|| sheet.name.clone())?,
                    };
                    for &(z, row) in rows {
                        let (from, to) = (&values[row % chunk[1] * chunk[0]..], &mut out[z * lines[0].len()..]);
                        let left = key.2[0] * chunk[0];
                        columns.iter().for_each(|&(x, column)| to[x] = self.overlap(to[x], from[column - left]));
                    }
                }
            }
        }
        Ok(())
    }

    fn chunk(&self, file: &Stored, key: ChunkKey, keep: bool) -> Result<Arc<Vec<f32>>> {
        let cache = || self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(values) = cache().get(&key) {
            return Ok(values.clone());
        }
        let values = Arc::new(file.chunk(key.1, key.2)?);
        if keep {
            cache().put(key, values.clone());
        }
        Ok(values)
    }
}

/// The header of the rectangle round some aligned sheets, within the west, south, east and north edges of `crop`.
/// Moves their corners to match.
fn joined(sheets: &mut [Sheet], crop: Option<[f64; 4]>) -> Result<Raster> {
    let grid = sheets[0].place()?.clone();
    ensure!(
        sheets.iter().all(|sheet| !sheet.header.south_first),
        "the rows run from the south; turn them with `gdalwarp`"
    );
    let mut first = [0, 1].map(|axis| sheets.iter().map(|sheet| sheet.corner[axis]).min().unwrap_or(0));
    let mut last =
        [0, 1].map(|axis| sheets.iter().map(|it| it.corner[axis] + it.header.size[axis] as i64 - 1).max().unwrap_or(0));
    if let Some([west, south, east, north]) = crop {
        let ([left, top], [right, bottom]) = (grid.at(first.map(|at| at as f64)), grid.at(last.map(|at| at as f64)));
        let lines = |x: f64, y: f64| [(x - grid.origin[0]) / grid.step[0], (grid.origin[1] - y) / grid.step[1]];
        first = [0, 1].map(|axis| first[axis].max((lines(west, north)[axis] - 1e-6).ceil() as i64));
        last = [0, 1].map(|axis| last[axis].min((lines(east, south)[axis] + 1e-6).floor() as i64));
        ensure!(
            first[0] < last[0] && first[1] < last[1],
            "crop leaves nothing of the ground, which spans [{left}, {bottom}, {right}, {top}]"
        );
    }
    let size = [0, 1].map(|axis| (last[axis] - first[axis] + 1) as usize);
    let covered: usize = sheets.iter().map(|sheet| sheet.header.size[0] * sheet.header.size[1]).sum();
    ensure!(
        size[0].max(size[1]) <= LONGEST,
        "together they are {}×{} samples; the limit is {LONGEST} a side",
        size[0],
        size[1]
    );
    ensure!(
        size[0] * size[1] <= 16 * covered,
        "the files lie far apart, and would cover under a sixteenth of the world"
    );
    sheets.iter_mut().for_each(|sheet| sheet.corner = [0, 1].map(|axis| sheet.corner[axis] - first[axis]));

    let place = Placement { origin: grid.at(first.map(|at| at as f64)), ..grid };
    let middle = place.at(size.map(|samples| (samples - 1) as f64 / 2.0));
    let unit = place.system.ground_unit(place.step[0], middle, &mut Vec::new());
    let cell_size = Some([0, 1].map(|axis| place.step[axis] * unit[axis]));
    Ok(Raster { size, cell_size, place: Some(place), ..sheets[0].header.clone() })
}
