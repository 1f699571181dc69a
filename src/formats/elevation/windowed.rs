//! The heights of one file or several. Large GeoTIFFs stay on disk, and are read a window at a time.

use std::sync::OnceLock;

use anyhow::{Result, ensure};

use super::crs::Placement;
use super::fill::MARKERS;
use super::mosaic::Mosaic;
use super::raster::{Elevation, Hints, MAX_SAMPLES, Raster};
use super::scale::{self, ON_EARTH};

/// A mosaic with no more samples than this is read whole at once.
const MOST_HELD: usize = 1 << 24;
/// The least stride of the summary of a larger one, and the most samples in that.
const LEAST_STRIDE: usize = 8;
const SUMMARY_SAMPLES: usize = 1 << 25;

pub(crate) struct Survey {
    /// Columns and rows.
    pub size: [usize; 2],
    /// Metres between columns, and between rows.
    pub cell_size: [f64; 2],
    pub place: Option<Placement>,
    /// Every `stride`th sample, mended. Coarse views and the holes in fine ones come from here.
    summary: OnceLock<Elevation>,
    stride: usize,
    /// Absent if the summary is all of it.
    disk: Option<(Mosaic, Hints)>,
    /// Why a part of it could not be read.
    fault: OnceLock<String>,
}

impl Survey {
    pub(super) fn new(mosaic: Mosaic, hints: &Hints) -> Result<Self> {
        let Raster { size, cell_size, place, .. } = mosaic.header.clone();
        let samples = size[0] * size[1];
        let Some(cell_size) = hints.cell_size.or(cell_size).filter(|_| mosaic.is_on_disk() && samples > MOST_HELD)
        else {
            ensure!(
                samples <= MAX_SAMPLES,
                "together they have {samples} samples; the limit is {MAX_SAMPLES}, but for GeoTIFFs"
            );
            let whole = scale::to_metres(mosaic.into_raster()?, hints)?;
            return Ok(Self {
                size,
                cell_size: whole.cell_size,
                place,
                summary: whole.into(),
                stride: 1,
                disk: None,
                fault: OnceLock::new(),
            });
        };
        scale::check_cells(cell_size)?;
        let coarsest = (samples.div_ceil(SUMMARY_SAMPLES).isqrt()).next_power_of_two().max(LEAST_STRIDE);
        let stride = if hints.exact && samples <= MAX_SAMPLES { 1 } else { coarsest };
        let disk =
            Some((mosaic, Hints { cell_size: Some(cell_size.map(|cell| cell * stride as f64)), ..hints.clone() }));
        Ok(Self { size, cell_size, place, summary: OnceLock::new(), stride, disk, fault: OnceLock::new() })
    }

    pub fn is_windowed(&self) -> bool {
        self.disk.is_some()
    }

    /// The whole ground, which of a large file is only every few samples. Finding it may take seconds.
    pub fn summary(&self) -> &Elevation {
        self.summary.get_or_init(|| {
            let (mosaic, hints) = self.disk.as_ref().expect("only what is on disk has no summary yet");
            let read = mosaic.every(self.stride).and_then(|raster| scale::to_metres(raster, hints));
            read.unwrap_or_else(|error| {
                self.fault.get_or_init(|| format!("{error:#}"));
                let size = self.size.map(|samples| samples.div_ceil(self.stride));
                let flat = Raster { size, values: vec![0.0; size[0] * size[1]], ..Raster::default() };
                scale::to_metres(flat, &Hints::default()).expect("level ground is valid")
            })
        })
    }

    /// Every sample, unless there are too many to hold.
    pub fn whole(&self) -> Option<&Elevation> {
        (self.stride == 1).then(|| self.summary())
    }

    /// What was assumed or repaired in as much as has been read, each with the key that changes it.
    pub fn warnings(&self) -> Vec<String> {
        let stated = self.disk.as_ref().map(|(mosaic, _)| &mosaic.header.warnings);
        let mut warnings = self.summary.get().map(|summary| &summary.warnings).or(stated).cloned().unwrap_or_default();
        for counted in warnings.iter_mut().filter(|warning| self.stride > 1 && warning.contains("no-data samples")) {
            *counted += &format!(", counting one sample in {}", self.stride * self.stride);
        }
        warnings
    }

    /// Why the heights given so far cannot be trusted.
    pub fn fault(&self) -> Option<&str> {
        self.fault.get().map(String::as_str)
    }

    /// The heights at every crossing of some ascending columns and rows, for a grid whose cells span `reach` samples.
    pub fn heights(&self, lines @ [columns, rows]: [&[usize]; 2], reach: f64) -> Vec<f32> {
        let places = || rows.iter().flat_map(|&row| columns.iter().map(move |&column| [column, row]));
        let is_at_hand = self.stride == 1 && self.summary.get().is_some();
        let is_coarse = reach >= 0.75 * self.stride.max(LEAST_STRIDE) as f64;
        let Some((mosaic, hints)) = self.disk.as_ref().filter(|_| !is_at_hand && !is_coarse) else {
            let summary = self.summary();
            return places().map(|place| self.summarised(summary, place)).collect();
        };
        let stored = mosaic.gather(lines).unwrap_or_else(|error| {
            self.fault.get_or_init(|| format!("{error:#}"));
            vec![f32::NAN; columns.len() * rows.len()]
        });
        let Raster { white, to_metres, .. } = mosaic.header;
        let ranged = hints.height_range.map(|[low, high]| [(high - low) / white.map_or(1.0, f64::from), low]);
        let conversion = ranged.or(to_metres).unwrap_or([1.0, 0.0]);
        let height = |(value, place): (f32, [usize; 2])| {
            let height = scale::in_metres(value, conversion, hints);
            // Whether such a value is ground takes the whole to tell.
            let is_marked = MARKERS.contains(&value) || hints.no_data.is_some_and(|marker| marker as f32 == value);
            let is_sea = height == 0.0 && hints.sea_depth.is_some();
            let is_wild = if self.stride == 1 { !ON_EARTH.contains(&height) } else { !(-1e5..1e5).contains(&height) };
            if is_marked || is_sea || is_wild { self.summarised(self.summary(), place) } else { height }
        };
        stored.into_iter().zip(places()).map(height).collect()
    }

    #[inline]
    fn summarised(&self, Elevation { size, heights, .. }: &Elevation, [column, row]: [usize; 2]) -> f32 {
        if self.stride == 1 {
            return heights[row * size[0] + column];
        }
        let at = |x: usize, z: usize| {
            heights[(row / self.stride + z).min(size[1] - 1) * size[0] + (column / self.stride + x).min(size[0] - 1)]
        };
        let [east, south] = [column, row].map(|line| (line % self.stride) as f32 / self.stride as f32);
        let [north_row, south_row] = [0, 1].map(|z| at(0, z) + (at(1, z) - at(0, z)) * east);
        north_row + (south_row - north_row) * south
    }
}
