//! Tells which format a file is in, and which files go with it.

use std::fs::File;
use std::io::{Read, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};

use super::raster::{Beside, Hints, Raster, Source};
use super::{archive, esri, exr, pictures, png, raw, tiff};

/// The extensions of files that state where they lie, and of those that need a world file for that.
const PLACED: &[&str] = &["tif", "tiff", "hgt", "asc", "bil", "flt", "dem", "zip", "gz"];
const UNPLACED: &[&str] = &["png", "exr", "r16", "raw", "f32", "r32", "jpg", "jpeg", "webp", "bmp", "tga", "pgm"];
/// The bytes that tell a format.
const HEAD: u64 = 1024;

#[derive(Clone, Copy)]
enum Kind {
    Png,
    Tiff,
    Exr,
    Picture,
    AsciiGrid,
    Zip,
    Gzip,
    /// One that GDAL has to convert, by its name.
    Foreign(&'static str),
}

fn by_signature(head: &[u8]) -> Option<Kind> {
    let text = String::from_utf8_lossy(head).trim_start_matches(['\u{feff}', ' ', '\r', '\n']).to_ascii_lowercase();
    Some(match head {
        [0x89, b'P', b'N', b'G', ..] => Kind::Png,
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Kind::Tiff,
        [0x76, 0x2f, 0x31, 0x01, ..] => Kind::Exr,
        [b'P', b'K', 3, 4, ..] => Kind::Zip,
        [0x1f, 0x8b, 8, ..] => Kind::Gzip,
        [b'C', b'D', b'F', 1 | 2 | 5, ..] => Kind::Foreign("a NetCDF file"),
        [0x89, b'H', b'D', b'F', ..] => Kind::Foreign("an HDF5 or NetCDF file"),
        [0, 0, 0, 12, b'j', b'P', ..] => Kind::Foreign("a JPEG 2000 file"),
        _ if text.starts_with("ncols") || text.starts_with("nrows") => Kind::AsciiGrid,
        _ if text.starts_with("terragenterrain") => Kind::Foreign("a Terragen file"),
        _ if text.starts_with("ehfa_header_tag") => Kind::Foreign("an ERDAS Imagine file"),
        _ if text.starts_with("uhl1") => Kind::Foreign("a DTED file"),
        _ if text.starts_with("binterr") => Kind::Foreign("a Binary Terrain file"),
        _ if text.starts_with("sqlite format") => Kind::Foreign("a GeoPackage"),
        _ if text.contains("<vrtdataset") && text.starts_with('<') => Kind::Foreign("a GDAL virtual raster"),
        _ if image::guess_format(head).is_ok_and(|format| format.reading_enabled()) => Kind::Picture,
        _ => return None,
    })
}

/// For the formats that have no signature.
fn by_extension(extension: &str) -> Option<Kind> {
    Some(match extension {
        "tga" => Kind::Picture,
        "xyz" => Kind::Foreign("a list of XYZ points"),
        "dem" => Kind::Foreign("a USGS DEM"),
        "adf" => Kind::Foreign("an ArcInfo grid"),
        "sdat" => Kind::Foreign("a SAGA grid"),
        _ => return None,
    })
}

fn extension_of(name: &str) -> String {
    name.rsplit(std::path::is_separator)
        .next()
        .and_then(|file| file.rsplit_once('.'))
        .unwrap_or_default()
        .1
        .to_ascii_lowercase()
}

pub(super) fn decode(mut file: &mut dyn Source, name: &str, beside: Beside, hints: &Hints) -> Result<Raster> {
    let length = file.seek(SeekFrom::End(0))?;
    ensure!(length > 0, "it is empty");
    let mut head = Vec::new();
    file.rewind()?;
    (&mut file).take(HEAD).read_to_end(&mut head)?;
    file.rewind()?;
    ensure!(!head.starts_with(b"version https://git-lfs"), "it is a Git LFS pointer; run `git lfs pull`");
    let extension = extension_of(name);
    let mut raster = match (extension.as_str(), by_signature(&head).or(by_extension(&extension))) {
        ("hgt", _) => raw::read_hgt(file, length, name, hints)?,
        ("r16", _) => raw::read(file, length, &[2], hints)?,
        ("f32" | "r32", _) => raw::read(file, length, &[4], hints)?,
        ("raw" | "bin", _) => raw::read(file, length, &[2, 4, 1], hints)?,
        (_, Some(Kind::Png)) => png::read(file, length, hints)?,
        (_, Some(Kind::Tiff)) => tiff::read(file, length, hints)?,
        (_, Some(Kind::Exr)) => exr::read(file, length)?,
        _ if hints.size.is_some() => raw::read(file, length, &[2, 4, 1], hints)?,
        ("bil" | "flt", _) => esri::read_binary(file, length, extension == "flt", beside)?,
        (_, Some(Kind::Picture)) => pictures::read(file, length, hints)?,
        (_, Some(Kind::AsciiGrid)) => esri::read_ascii(file, length, beside)?,
        (_, Some(Kind::Zip)) => archive::read_zip(file, hints)?,
        (_, Some(Kind::Gzip)) => archive::read_gzip(file, name, beside, hints)?,
        (_, Some(Kind::Foreign(what))) => bail!(Foreign(format!("it is {what}"))),
        _ => bail!(Foreign("its format is not one that is known, but GDAL may read it".into())),
    };
    if raster.cell_size.is_none() {
        esri::apply_world_file(&mut raster, &world_file_extensions(&extension), beside)?;
    }
    Ok(raster)
}

/// Why a valid file has to be converted before it can be read.
#[derive(Debug)]
pub(super) struct Foreign(pub String);

impl std::fmt::Display for Foreign {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

/// Adds to an error the command that makes the file readable, if one does.
pub(super) fn with_conversion(error: anyhow::Error, path: &Path) -> anyhow::Error {
    let Some(Foreign(why)) = error.downcast_ref() else { return error };
    let file = crate::foundation::user::shell_word(path);
    anyhow!("{why}; convert it with `gdal_translate -ot Float32 -co COMPRESS=DEFLATE {file} converted.tif`")
}

/// Whether a file is named like one of the formats that are read, in any letter case.
pub(crate) fn has_extension(path: &Path) -> bool {
    let extension = extension_of(&path.to_string_lossy());
    PLACED.contains(&&*extension) || UNPLACED.contains(&&*extension) || by_extension(&extension).is_some()
}

/// Whether a file begins as some kind of elevation does.
pub(crate) fn has_signature(path: &Path) -> bool {
    let mut head = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(HEAD).read_to_end(&mut head)).is_ok()
        && by_signature(&head).is_some()
}

/// `tfw`, `tifw` and `wld` for `tif`.
fn world_file_extensions(extension: &str) -> [String; 3] {
    let short = extension.chars().take(1).chain(extension.chars().last()).chain(['w']).collect();
    [short, format!("{extension}w"), "wld".into()]
}

/// The file beside another that has an extension, in either letter case.
pub(super) fn companion(path: &Path, extension: &str) -> Option<PathBuf> {
    [extension.into(), extension.to_ascii_uppercase()]
        .map(|it: String| path.with_extension(it))
        .into_iter()
        .find(|it| it.is_file())
}

/// The headers, projections and world files that are read with a file.
pub(crate) fn companions(path: &Path) -> Vec<PathBuf> {
    let extensions = world_file_extensions(&extension_of(&path.to_string_lossy()));
    extensions.iter().map(String::as_str).chain(["hdr", "prj"]).filter_map(|it| companion(path, it)).collect()
}

/// Whether a file at this path is elevation that says where it lies, going by its name and its companions.
pub(crate) fn is_sheet(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_known = PLACED.contains(&&*extension_of(&name)) || has_extension(path) && !companions(path).is_empty();
    is_known && !name.starts_with('.')
}

/// The sheets in a folder, in the order of their names.
pub(crate) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let is_placed = |path: &PathBuf| is_sheet(path) && path.is_file();
    let mut files: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).filter(is_placed).collect();
    files.sort();
    files
}
