//! Elevation files. Each format's reader gives its stored values and whatever it states about them; `mosaic` lays
//! several side by side, `scale` turns the values into metres, and `fill` closes the holes. Large GeoTIFFs are
//! `windowed` instead. Writers take their rows one at a time.

mod archive;
mod colors;
mod crs;
mod dispatch;
mod esri;
mod exr;
mod fill;
mod foreign;
mod geokeys;
mod kinds;
mod layout;
mod mosaic;
mod pictures;
mod png;
mod raster;
mod raw;
mod scale;
#[cfg(test)]
pub(crate) mod tests;
mod tiff;
mod windowed;

use std::fs::File;
use std::io::{BufReader, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub(crate) use self::crs::Placement;
pub(crate) use self::kinds::{companions, files_in, has_extension, has_signature, is_sheet, may_hold_metres};
pub(crate) use self::layout::{Layout, Quantizer, Rows, SIGNATURE};
use self::mosaic::{Mosaic, Sheet};
pub(crate) use self::raster::{ColorEncoding, Elevation, Hints};
pub(crate) use self::windowed::Survey;

/// The formats that are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    F32,
    R16,
    Png16,
    Exr,
    Tiff,
}

/// Writes a grid without ever holding much of it. Only a TIFF keeps a `place` on the globe.
pub(crate) fn write(
    out: &mut (impl Write + Seek),
    format: Format,
    layout: &Layout,
    place: Option<&Placement>,
    rows: Rows,
) -> Result<()> {
    let quantizer = Quantizer::new(layout.height_range);
    match format {
        Format::F32 => raw::write(out, layout.size, rows, f32::to_le_bytes),
        Format::R16 => raw::write(out, layout.size, rows, |height| quantizer.value(height).to_le_bytes()),
        Format::Png16 => png::write(out, layout, rows),
        Format::Exr => exr::write(out, layout, rows),
        Format::Tiff => tiff::write(out, layout, place, rows),
    }
}

/// Writes a grid that is in memory, and lies nowhere on the globe.
pub(crate) fn write_held(out: &mut (impl Write + Seek), format: Format, layout: &Layout, values: &[f32]) -> Result<()> {
    let mut rows = values.chunks_exact(layout.size[0]);
    write(out, format, layout, None, &mut |row| {
        row.copy_from_slice(rows.next().context("the grid has too few rows")?);
        Ok(())
    })
}

/// Opens an elevation file, or several that lie side by side.
pub(crate) fn open(paths: &[PathBuf], hints: &Hints) -> Result<Survey> {
    let named = |path: &Path| format!("cannot read the elevation file {}", path.display());
    let sheets = paths.iter().map(|path| sheet(path, paths.len(), hints).with_context(|| named(path)));
    let mosaic = Mosaic::lay(sheets, hints)?;
    let survey = Survey::new(mosaic, hints);
    if let [path] = paths {
        survey.with_context(|| named(path))
    } else {
        survey.context("cannot join the elevation files")
    }
}

/// The columns and rows of a file, and its values as 16-bit grey. Metres go from black at the lowest to white.
pub(crate) fn grey_levels(path: &Path) -> Result<([u32; 2], Vec<u16>)> {
    let file = open(&[path.into()], &Hints { exact: true, ..Hints::default() })?;
    let Elevation { size, heights, assumed_top, .. } = file.whole().context("it has too many samples")?;
    let bound = |pick| heights.iter().copied().reduce(pick).map_or(0.0, f64::from);
    let grey = Quantizer::new(assumed_top.map_or_else(|| [f32::min, f32::max].map(bound), |top| [0.0, top]));
    Ok((size.map(|side| side as u32), heights.iter().map(|&height| grey.value(height)).collect()))
}

/// One of `count` files.
fn sheet(path: &Path, count: usize, hints: &Hints) -> Result<Sheet> {
    ensure!(path.metadata()?.is_file(), "it is not an ordinary file");
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let beside = |extension: &str| {
        Some(String::from_utf8_lossy(&std::fs::read(kinds::companion(path, extension)?).ok()?).into())
    };
    if let Some((header, file)) = tiff::Stored::open(path, count).filter(|_| !hints.south_first) {
        return Ok(Sheet::stored(name, header, file));
    }
    let raster = dispatch::decode(&mut BufReader::new(File::open(path)?), &name, &beside, hints);
    Ok(Sheet::held(name, raster.map_err(|error| foreign::with_conversion(error, path))?))
}

/// Reads the contents of an elevation file called `name`.
#[cfg(test)]
pub(crate) fn decode(file: &mut dyn raster::Source, name: &str, hints: &Hints) -> Result<Elevation> {
    scale::to_metres(dispatch::decode(file, name, &|_| None, hints)?, hints)
}
