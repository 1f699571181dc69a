//! One elevation file inside a zip or gzip file, as SRTM tiles are published.

use std::cell::RefCell;
use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::kinds;
use super::raster::{Beside, Raster, Source};

/// The most bytes that are unpacked.
const MOST_BYTES: u64 = 1 << 30;

/// Reads an unpacked file, given its name and what lies beside it.
pub(super) type Reader<'a> = &'a dyn Fn(&mut dyn Source, &str, Beside) -> Result<Raster>;

fn unpacked(packed: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    packed.take(MOST_BYTES + 1).read_to_end(&mut bytes).context("the archive is damaged or cut short")?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, "it unpacks to more than {MOST_BYTES} bytes; unpack it first");
    Ok(bytes)
}

fn decode(bytes: Vec<u8>, name: &str, beside: Beside, read: Reader) -> Result<Raster> {
    ensure!(
        !matches!(bytes[..], [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, 8, ..]),
        "it holds another archive; unpack it first"
    );
    read(&mut Cursor::new(bytes), name, beside).with_context(|| format!("in it, {name}"))
}

pub(super) fn read_gzip(file: &mut dyn Source, name: &str, beside: Beside, read: Reader) -> Result<Raster> {
    let inner = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    decode(unpacked(flate2::bufread::MultiGzDecoder::new(file))?, inner, beside, read)
}

pub(super) fn read_zip(file: &mut dyn Source, read: Reader) -> Result<Raster> {
    let zip = zip::ZipArchive::new(file).context("the zip file is damaged or cut short")?;
    let names: Vec<String> =
        (0..zip.len()).map(|index| zip.name_for_index(index).and_then(Result::ok).unwrap_or_default().into()).collect();
    let is_elevation =
        |index: &usize| kinds::has_extension(Path::new(&names[*index])) && !names[*index].contains("__MACOSX");
    let found: Vec<usize> = (0..names.len()).filter(is_elevation).collect();
    ensure!(found.len() == 1, "it holds {} elevation files, and not one; unpack it first", found.len());
    let (name, zip) = (&names[found[0]], RefCell::new(zip));
    let member = |index: usize| unpacked(zip.borrow_mut().by_index(index)?);
    let beside = |extension: &str| {
        let wanted = Path::new(name).with_extension(extension);
        let index = names.iter().position(|other| wanted.as_os_str().eq_ignore_ascii_case(other))?;
        Some(String::from_utf8_lossy(&member(index).ok()?).into())
    };
    decode(member(found[0])?, name, &beside, read)
}
