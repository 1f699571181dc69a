//! Elevation files. Each format's reader gives its stored values and whatever it states about them; `scale` turns
//! those into metres, and `fill` closes the holes. Writers take their rows one at a time.

mod exr;
mod fill;
mod geokeys;
mod layout;
mod png;
mod raster;
mod raw;
mod scale;
#[cfg(test)]
pub(crate) mod tests;
mod tiff;

use std::fs::File;
use std::io::{BufReader, Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

pub(crate) use self::layout::{Layout, Quantizer, Rows, SIGNATURE};
pub(crate) use self::raster::{ColorEncoding, Elevation, Hints, Source};

/// The formats that are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    F32,
    R16,
    Png16,
    Exr,
    Tiff,
}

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
