//! Elevation files. Each format's reader gives its stored values and whatever it states about them; `scale` turns
//! those into metres, and `fill` closes the holes. Writers take their rows one at a time.

mod exr;
mod fill;
mod geokeys;
mod png;
mod raw;
mod scale;
#[cfg(test)]
pub(crate) mod tests;
mod tiff;

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

/// The most samples in a file that is read: a little over 16385², which takes a gigabyte.
const MAX_SAMPLES: usize = 300_000_000;
/// No lossless codec here shrinks data more than this, so a header that claims more is lying.
const MAX_COMPRESSION: u64 = 4096;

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
}

/// How a PNG's colours stand for heights.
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
    /// What was assumed or repaired, each with the key that changes it.
    pub warnings: Vec<String>,
}

/// A file's values as it stores them. Missing ones are NaN.
#[derive(Default)]
struct Raster {
    size: [usize; 2],
    values: Vec<f32>,
    /// The largest value of an unsigned 8- or 16-bit sample.
    white: Option<f32>,
    /// The factor and offset that give metres, where the format or the file says.
    to_metres: Option<[f64; 2]>,
    cell_size: Option<[f64; 2]>,
    south_first: bool,
    warnings: Vec<String>,
}

/// The scale of a grid that is written. PNG and EXR files carry it as text, so that they read back true.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Layout {
    /// Columns and rows.
    pub size: [usize; 2],
    /// Metres between columns, and between rows.
    pub cell_size: [f64; 2],
    /// The metres that 0 and 65535 stand for in 16-bit files.
    pub height_range: [f64; 2],
}

/// The name under which our files carry their `Layout`, and by which they are known as ours.
pub(crate) const SIGNATURE: &str = "Ridgeline";

impl Layout {
    /// The layout in a file's note, unless the image has been resized since.
    fn from_note(note: &str, size: [usize; 2]) -> Option<Self> {
        serde_json::from_str(note).ok().filter(|layout: &Self| layout.size == size)
    }
}

/// Turns metres into the nearest 16-bit value over a range. Everything is 0 if the range is empty.
#[derive(Clone, Copy)]
pub(crate) struct Quantizer {
    low: f64,
    steps_per_metre: f64,
}

impl Quantizer {
    pub fn new([low, high]: [f64; 2]) -> Self {
        Self { low, steps_per_metre: if high > low { 65535.0 / (high - low) } else { 0.0 } }
    }

    #[inline]
    pub fn value(self, height: f32) -> u16 {
        // Adding 2⁵² leaves the rounded number in the low bits. Unlike a saturating cast, that vectorises.
        const ROUNDER: f64 = (1u64 << 52) as f64;
        (((f64::from(height) - self.low) * self.steps_per_metre).clamp(0.0, 65535.0) + ROUNDER).to_bits() as u16
    }
}

/// The formats that are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    F32,
    R16,
    Png16,
    Exr,
    Tiff,
}

/// Fills its argument with the next row of heights.
pub(crate) type Rows<'a> = &'a mut dyn FnMut(&mut [f32]) -> Result<()>;

/// Writes a grid without ever holding much of it.
pub(crate) fn write(out: &mut (impl Write + Seek), format: Format, layout: &Layout, rows: Rows) -> Result<()> {
    let quantizer = Quantizer::new(layout.height_range);
    match format {
        Format::F32 => raw::write(out, layout.size, rows, f32::to_le_bytes),
        Format::R16 => raw::write(out, layout.size, rows, |height| quantizer.value(height).to_le_bytes()),
        Format::Png16 => png::write(out, layout, rows),
        Format::Exr => exr::write(out, layout, rows),
        Format::Tiff => tiff::write(out, layout, rows),
    }
}

/// Reads an elevation file.
pub(crate) fn read(path: &Path, hints: &Hints) -> Result<Elevation> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let read = || {
        ensure!(path.metadata()?.is_file(), "it is not an ordinary file");
        decode(&mut BufReader::new(File::open(path)?), &name, hints)
    };
    read().with_context(|| format!("cannot read the elevation file {}", path.display()))
}

/// Anything that a file can be read from.
pub(crate) trait Source: BufRead + Seek {}
impl<T: BufRead + Seek> Source for T {}

/// Reads the contents of an elevation file called `name`. Only headerless formats go by their extension.
pub(crate) fn decode(mut file: &mut dyn Source, name: &str, hints: &Hints) -> Result<Elevation> {
    let length = file.seek(std::io::SeekFrom::End(0))?;
    ensure!(length > 0, "it is empty");
    let mut magic = Vec::new();
    file.rewind()?;
    (&mut file).take(48).read_to_end(&mut magic)?;
    file.rewind()?;
    let extension = name.rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase();
    let raster = match (extension.as_str(), &magic[..]) {
        _ if magic.starts_with(b"version https://git-lfs") => bail!("it is a Git LFS pointer; run `git lfs pull`"),
        ("hgt", _) => raw::read_hgt(file, length, name, hints)?,
        ("r16", _) => raw::read(file, length, &[2], hints)?,
        ("f32" | "r32", _) => raw::read(file, length, &[4], hints)?,
        ("raw" | "bin", _) => raw::read(file, length, &[2, 4, 1], hints)?,
        (_, [0x89, b'P', b'N', b'G', ..]) => png::read(file, length, hints)?,
        (_, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..]) => tiff::read(file, length)?,
        (_, [0x76, 0x2f, 0x31, 0x01, ..]) => exr::read(file, length)?,
        _ if hints.size.is_some() => raw::read(file, length, &[2, 4, 1], hints)?,
        _ => bail!("it is not a TIFF, PNG or EXR file, and is not named .hgt, .r16, .raw, .f32 or .r32"),
    };
    scale::to_metres(raster, hints)
}

/// Refuses a size before anything is allocated for it.
fn checked_size(columns: u64, rows: u64, file_length: u64) -> Result<[usize; 2]> {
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
