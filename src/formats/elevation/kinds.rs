//! Tells which format a file is in, and which files go with it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The extensions of files that state where they lie, and of those that need a world file for that.
const PLACED: &[&str] = &["tif", "tiff", "hgt", "asc", "bil", "flt", "dem", "zip", "gz"];
const UNPLACED: &[&str] = &["png", "exr", "r16", "raw", "f32", "r32", "jpg", "jpeg", "webp", "bmp", "tga", "pgm"];
/// The bytes that tell a format.
pub(super) const HEAD: u64 = 1024;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Png,
    Tiff,
    Exr,
    Picture,
    AsciiGrid,
    Zip,
    Gzip,
    /// One that GDAL has to convert, by its name.
    Foreign(&'static str),
    /// The same, but it may hold several grids.
    Variables(&'static str),
}

pub(super) fn by_signature(head: &[u8]) -> Option<Kind> {
    let text = String::from_utf8_lossy(head).trim_start_matches(['\u{feff}', ' ', '\r', '\n']).to_ascii_lowercase();
    Some(match head {
        [0x89, b'P', b'N', b'G', ..] => Kind::Png,
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Kind::Tiff,
        [0x76, 0x2f, 0x31, 0x01, ..] => Kind::Exr,
        [b'P', b'K', 3, 4, ..] => Kind::Zip,
        [0x1f, 0x8b, 8, ..] => Kind::Gzip,
        [b'C', b'D', b'F', 1 | 2 | 5, ..] => Kind::Variables("a NetCDF file"),
        [0x89, b'H', b'D', b'F', ..] => Kind::Variables("an HDF5 or NetCDF file"),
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
pub(super) fn by_extension(extension: &str) -> Option<Kind> {
    Some(match extension {
        "tga" => Kind::Picture,
        "xyz" => Kind::Foreign("a list of XYZ points"),
        "dem" => Kind::Foreign("a USGS DEM"),
        "adf" => Kind::Foreign("an ArcInfo grid"),
        "sdat" => Kind::Foreign("a SAGA grid"),
        _ => return None,
    })
}

pub(super) fn extension_of(name: &str) -> String {
    name.rsplit(std::path::is_separator)
        .next()
        .and_then(|file| file.rsplit_once('.'))
        .unwrap_or_default()
        .1
        .to_ascii_lowercase()
}

/// Whether a file is named like one of the formats that are read, in any letter case.
pub(crate) fn has_extension(path: &Path) -> bool {
    let extension = extension_of(&path.to_string_lossy());
    PLACED.contains(&&*extension) || UNPLACED.contains(&&*extension) || by_extension(&extension).is_some()
}

/// Whether a file begins as some kind of elevation does.
pub(crate) fn has_signature(path: &Path) -> bool {
    signature_of(path).is_some()
}

fn signature_of(path: &Path) -> Option<Kind> {
    let mut head = Vec::new();
    path.is_file().then(|| File::open(path)?.take(HEAD).read_to_end(&mut head))?.ok()?;
    by_signature(&head)
}

/// Whether a file is of a kind that can hold more than a picture's levels.
pub(crate) fn may_hold_metres(path: &Path) -> bool {
    let is_raw = || has_extension(path) && image::ImageFormat::from_path(path).is_err();
    signature_of(path).map_or_else(is_raw, |kind| !matches!(kind, Kind::Png | Kind::Picture))
}

/// `tfw`, `tifw` and `wld` for `tif`.
pub(super) fn world_file_extensions(extension: &str) -> [String; 3] {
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
