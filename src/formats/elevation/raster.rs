//! What a reader is given, and what it finds.

use std::io::{BufRead, Seek};

use anyhow::{Result, ensure};

use super::crs::Placement;

/// The most samples that are held at once: a little over 16385², which takes a gigabyte.
pub(super) const MAX_SAMPLES: usize = 300_000_000;
/// No lossless codec here shrinks data more than this, so a header that claims more is lying.
pub(super) const MAX_COMPRESSION: u64 = 4096;

/// Anything that a file can be read from.
pub(crate) trait Source: BufRead + Seek {}
impl<T: BufRead + Seek> Source for T {}

/// Gives the text of the file beside this one that has an extension.
pub(super) type Beside<'a> = &'a dyn Fn(&str) -> Option<String>;

/// What the user says about a file. Each field is the `heightmap` key of the same name, and overrides the file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hints {
    pub cell_size: Option<[f64; 2]>,
    /// The size of the world in metres, to which a file that states no cell size is fitted.
    pub fit_to: Option<[f64; 2]>,
    pub height_range: Option<[f64; 2]>,
    /// `scale` and `offset`.
    pub transform: Option<[f64; 2]>,
    pub size: Option<[u32; 2]>,
    pub big_endian: Option<bool>,
    pub encoding: Option<ColorEncoding>,
    pub no_data: Option<f64>,
    pub south_first: bool,
    pub signed: bool,
    pub smooth: bool,
    pub sea_depth: Option<f64>,
    pub crop: Option<[f64; 4]>,
    /// Whether a coarse view of a large file has to be made of its own samples, and not of its overviews.
    pub exact: bool,
}

/// How a picture's colours stand for heights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColorEncoding {
    Grey,
    TerrainRgb,
    Terrarium,
}

/// Finite heights in metres, at least 2×2, from north to south and west to east.
#[derive(Debug)]
pub(crate) struct Elevation {
    /// Columns and rows.
    pub size: [usize; 2],
    pub heights: Vec<f32>,
    /// Metres between columns, and between rows.
    pub cell_size: [f64; 2],
    /// The share of the samples that look like a sea with no depths: 0, or missing beside low ground.
    pub blank_sea: f64,
    /// The metres that white was taken for, in a file that states no scale.
    pub assumed_top: Option<f64>,
    /// Whether the file has only 256 heights.
    pub is_stepped: bool,
    /// What was assumed or repaired, each with the key that changes it.
    pub warnings: Vec<String>,
}

/// A file's values as it stores them. Missing ones are NaN.
#[derive(Clone, Default)]
pub(super) struct Raster {
    pub size: [usize; 2],
    pub values: Vec<f32>,
    /// The largest value of an unsigned 8- or 16-bit sample.
    pub white: Option<f32>,
    /// The factor and offset that give metres, where the format or the file says.
    pub to_metres: Option<[f64; 2]>,
    pub cell_size: Option<[f64; 2]>,
    pub place: Option<Placement>,
    pub south_first: bool,
    pub warnings: Vec<String>,
}

/// Refuses a size before anything is allocated for it.
pub(super) fn checked_size(columns: u64, rows: u64, file_length: u64) -> Result<[usize; 2]> {
    let samples = columns.saturating_mul(rows);
    ensure!(columns >= 2 && rows >= 2, "it has {columns}×{rows} samples, and needs at least 2×2");
    ensure!(
        samples <= MAX_SAMPLES as u64 && columns.max(rows) <= 1 << 20,
        "it has {columns}×{rows} samples; the limit is {MAX_SAMPLES} in all and {} a side",
        1 << 20
    );
    ensure!(
        samples <= file_length.saturating_mul(MAX_COMPRESSION),
        "its header claims {columns}×{rows} samples, which {file_length} bytes cannot hold; it is damaged or cut short"
    );
    Ok([columns as usize, rows as usize])
}
