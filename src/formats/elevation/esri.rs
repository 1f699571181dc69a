//! ESRI's grids, which have a header of names and values: ASCII, BIL and FLT. Also its world files.

use std::collections::HashMap;
use std::io::SeekFrom;

use anyhow::{Context, Result, bail, ensure};

use super::crs::{METRE, System, US_SURVEY_FEET};
use super::foreign::Foreign;
use super::geokeys::GeoTags;
use super::raster::{Beside, Raster, Source, checked_size};

/// Names and values, in lower case.
struct Header(HashMap<String, String>);

/// Programs in some countries write a decimal comma.
fn number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replace(',', ".").parse()).ok()
}

/// They may end in LF, CRLF or CR alone.
fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'))
}

impl Header {
    fn new<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let entry = |line: &str| {
            let (name, value) = line.trim().split_once(char::is_whitespace)?;
            Some((name.to_ascii_lowercase(), value.trim().to_ascii_lowercase()))
        };
        Self(lines.filter_map(entry).collect())
    }

    /// The value of the first of some names that it has.
    fn number(&self, names: &[&str]) -> Result<Option<f64>> {
        let found = names.iter().find_map(|name| self.0.get_key_value(*name));
        found
            .map(|(name, value)| number(value).with_context(|| format!("its header's {name} is not a number")))
            .transpose()
    }

    fn text(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    fn size(&self, length: u64) -> Result<[usize; 2]> {
        let count = |name| self.number(&[name])?.with_context(|| format!("its header has no {name}"));
        checked_size(count("ncols")? as u64, count("nrows")? as u64, length)
    }

    /// Marks the missing values, and gives the grid its place.
    fn raster(&self, size: [usize; 2], mut values: Vec<f32>, beside: Beside) -> Result<Raster> {
        let no_data = self.number(&["nodata_value", "nodata"])?.map(|value| value as f32);
        values.iter_mut().filter(|value| Some(**value) == no_data).for_each(|value| *value = f32::NAN);
        let mut raster = Raster { size, values, to_metres: Some([1.0, 0.0]), ..Raster::default() };
        let steps = self.number(&["cellsize", "xdim", "dx"])?.zip(self.number(&["cellsize", "ydim", "dy"])?);
        let Some((east, south)) = steps else { return Ok(raster) };
        let rise = south * size[1] as f64;
        let edge = |forms: &[(&str, f64)]| -> Result<f64> {
            let found = forms.iter().find(|(name, _)| self.0.contains_key(*name));
            found.map_or(Ok(0.0), |&(name, shift)| Ok(self.number(&[name])?.unwrap_or_default() + shift))
        };
        let west = edge(&[("xllcorner", 0.0), ("xllcenter", -east / 2.0), ("ulxmap", -east / 2.0)])?;
        let north = edge(&[("yllcorner", rise), ("yllcenter", rise - south / 2.0), ("ulymap", south / 2.0)])?;
        GeoTags::of_transform([east, 0.0, west, 0.0, -south, north], system_of(beside)).apply_to(&mut raster);
        Ok(raster)
    }
}

/// What the `.prj` file says. ArcInfo wrote it as a header, and newer programs write well-known text.
fn system_of(beside: Beside) -> System {
    let wkt = beside("prj");
    let header = Header::new(lines_of(wkt.as_deref().unwrap_or_default()));
    let [map, heights] = ["units", "zunits"].map(|name| match header.text(name) {
        "meters" => Some(METRE),
        "feet" => Some(US_SURVEY_FEET),
        _ => None,
    });
    if map.is_some() || header.text("units") == "dd" {
        System::of_units(map, heights)
    } else {
        System { wkt, ..System::default() }
    }
}

pub(super) fn read_ascii(file: &mut dyn Source, length: u64, beside: Beside) -> Result<Raster> {
    let text = std::io::read_to_string(file).context("the ASCII grid is not text")?;
    let lines = || lines_of(&text).zip(1..);
    let is_header =
        |(line, _): &(&str, usize)| line.split_whitespace().next().is_none_or(|word| number(word).is_none());
    let header = Header::new(lines().take_while(is_header).map(|(line, _)| line));
    let (size, mut values) = (header.size(length)?, Vec::new());
    for (line, place) in lines().skip_while(is_header) {
        for word in line.split_whitespace() {
            values.push(
                number(word).with_context(|| format!("line {place} has {word:.20}, which is not a number"))? as f32
            );
        }
    }
    let ([columns, rows], count) = (size, values.len());
    ensure!(count == columns * rows, "its header says {columns}×{rows} samples, but it has {count}");
    header.raster(size, values, beside)
}

/// The first band of a BIL or FLT file.
pub(super) fn read_binary(file: &mut dyn Source, length: u64, is_flt: bool, beside: Beside) -> Result<Raster> {
    let text = beside("hdr").context("it needs the .hdr file that came with it")?;
    ensure!(!text.trim_start().starts_with("ENVI"), Foreign("it is an ENVI file".into()));
    let header = Header::new(lines_of(&text));
    let size @ [columns, rows] = header.size(length)?;
    let kind = header.text("pixeltype");
    let is_float = is_flt || kind.starts_with("float");
    let count = |name, usual: usize| anyhow::Ok(header.number(&[name])?.map_or(usual, |count| count as u32 as usize));
    let (width, bands) = (count("nbits", if is_float { 32 } else { 8 })? / 8, count("nbands", 1)?.clamp(1, 1024));
    let sample: fn(u32) -> f32 = match (width, is_float, kind.starts_with("unsigned")) {
        (4, true, _) => f32::from_bits,
        (1, false, _) | (2 | 4, false, true) => |bits| bits as f32,
        // SRTM's and GTOPO's headers leave out that they are signed.
        (2, false, false) => |bits| (bits as i16).into(),
        (4, false, false) => |bits| bits as i32 as f32,
        _ => bail!("its samples are of a kind that is not supported: {} bits", 8 * width),
    };
    let (step, usual_row) = match header.text("layout") {
        "bip" => (bands * width, columns * bands * width),
        "bsq" => (width, columns * width),
        _ => (width, columns * bands * width),
    };
    let (skipped, row_bytes) = (count("skipbytes", 0)?, count("totalrowbytes", usual_row)?.max(columns * step));
    let needed = (skipped + rows * row_bytes) as u64;
    ensure!(length >= needed, "it has {length} bytes, but its header's {columns}×{rows} samples need {needed}");
    let is_big_endian = header.text("byteorder").starts_with('m');
    let (mut row, mut values) = (vec![0; row_bytes], Vec::with_capacity(columns * rows));
    file.seek(SeekFrom::Start(skipped as u64))?;
    for _ in 0..rows {
        file.read_exact(&mut row)?;
        let bits = |bytes: &[u8]| {
            let byte = |index: usize| bytes[if is_big_endian { index } else { width - 1 - index }];
            (0..width).fold(0, |bits, index| bits << 8 | u32::from(byte(index)))
        };
        values.extend(row.chunks(step).take(columns).map(bits).map(sample));
    }
    header.raster(size, values, beside)
}

/// Places a raster by the six numbers of a world file beside it, if there is one with any of these extensions.
pub(super) fn apply_world_file(raster: &mut Raster, extensions: &[String], beside: Beside) -> Result<()> {
    let Some((extension, text)) = extensions.iter().find_map(|it| Some((it, beside(it)?))) else { return Ok(()) };
    let numbers: Option<Vec<f64>> = text.trim_start_matches('\u{feff}').split_whitespace().map(number).collect();
    let Some(&[xx, yx, xy, yy, x, y]) = numbers.as_deref() else {
        bail!("the .{extension} file beside it is not six numbers")
    };
    let stated = raster.to_metres;
    // It gives the middle of the first cell.
    GeoTags::of_transform([xx, xy, x - (xx + xy) / 2.0, yx, yy, y - (yx + yy) / 2.0], system_of(beside))
        .apply_to(raster);
    // Eight bits are too few to be metres.
    raster.to_metres = stated.or(raster.to_metres.filter(|_| raster.white != Some(255.0)));
    Ok(())
}
