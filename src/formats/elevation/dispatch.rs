//! Hands a file to the reader of its format.

use std::io::{Read, SeekFrom};

use anyhow::{Result, bail, ensure};

use super::foreign::{Foreign, Variables};
use super::kinds::{HEAD, Kind, by_extension, by_signature, extension_of, world_file_extensions};
use super::raster::{Beside, Hints, Raster, Source};
use super::{archive, esri, exr, pictures, png, raw, tiff};

pub(super) fn decode(mut file: &mut dyn Source, name: &str, beside: Beside, hints: &Hints) -> Result<Raster> {
    let length = file.seek(SeekFrom::End(0))?;
    ensure!(length > 0, "it is empty");
    let mut head = Vec::new();
    file.rewind()?;
    (&mut file).take(HEAD).read_to_end(&mut head)?;
    file.rewind()?;
    crate::formats::refuse_pointer(&head)?;
    let extension = extension_of(name);
    let inner: archive::Reader = &|file, name, beside| decode(file, name, beside, hints);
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
        (_, Some(Kind::Zip)) => archive::read_zip(file, inner)?,
        (_, Some(Kind::Gzip)) => archive::read_gzip(file, name, beside, inner)?,
        (_, Some(Kind::Variables(what))) => bail!(Variables(what)),
        (_, Some(Kind::Foreign(what))) => bail!(Foreign(format!("it is {what}"))),
        _ => bail!(Foreign("its format is not one that is known, but GDAL may read it".into())),
    };
    if raster.cell_size.is_none() {
        esri::apply_world_file(&mut raster, &world_file_extensions(&extension), beside)?;
    }
    Ok(raster)
}
