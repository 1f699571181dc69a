//! Headerless grids: r16, f32 and SRTM's `.hgt`.

use std::io::Write;

use anyhow::{Context, Result, bail, ensure};

use super::crs::{Placement, System};
use super::geokeys::metres_per_degree;
use super::layout::Rows;
use super::raster::{Hints, Raster, Source, checked_size};

pub(super) fn write<const N: usize>(
    out: &mut dyn Write,
    size: [usize; 2],
    rows: Rows,
    bytes: impl Fn(f32) -> [u8; N],
) -> Result<()> {
    let mut row = vec![0.0; size[0]];
    for _ in 0..size[1] {
        rows(&mut row)?;
        out.write_all(row.iter().map(|&height| bytes(height)).collect::<Vec<_>>().as_flattened())?;
    }
    Ok(())
}

/// `widths` are the bytes a sample may take, the likeliest first.
pub(super) fn read(file: &mut dyn Source, length: u64, widths: &[u64], hints: &Hints) -> Result<Raster> {
    let grey = widths.contains(&1).then(|| grey_picture(file, length, hints)).transpose()?.flatten();
    if let Some(raster) = grey {
        return Ok(raster);
    }
    let (mut size, mut width) = shape(length, widths, hints.size)?;
    let bytes = contents(file, length)?;
    // A square of bytes with an even side is as long as a square of floats.
    let is_nonsense = |order| absurd_floats(&samples(&bytes, order)) * 16.0 > length as f64;
    if width == 4
        && widths.contains(&1)
        && hints.size.is_none()
        && [f32::from_le_bytes, f32::from_be_bytes].into_iter().all(is_nonsense)
    {
        (size, width) = (checked_size(2 * size[0] as u64, 2 * size[1] as u64, length)?, 1);
    }
    let decode = |big_endian| -> Vec<f32> {
        match (width, big_endian) {
            (1, _) => samples(&bytes, |[byte]| byte.into()),
            (2, false) if hints.signed => samples(&bytes, |pair| i16::from_le_bytes(pair).into()),
            (2, true) if hints.signed => samples(&bytes, |pair| i16::from_be_bytes(pair).into()),
            (2, false) => samples(&bytes, |pair| u16::from_le_bytes(pair).into()),
            (2, true) => samples(&bytes, |pair| u16::from_be_bytes(pair).into()),
            (_, false) => samples(&bytes, f32::from_le_bytes),
            (_, true) => samples(&bytes, f32::from_be_bytes),
        }
    };
    let mut warnings = Vec::new();
    if hints.size.is_none() {
        let ([columns, rows], bits) = (size, width * 8);
        warnings.push(format!(
            "it states no size, so {columns}×{rows} samples of {bits} bits are assumed; heightmap.size changes that"
        ));
    }
    let big_endian = hints.big_endian.unwrap_or_else(|| {
        let oddness = if width == 4 { absurd_floats } else { roughness };
        let big_endian = oddness(&decode(true)) * 2.0 < oddness(&decode(false));
        let order = if big_endian { "big" } else { "little" };
        warnings
            .push(format!("it states no byte order, so {order}-endian is assumed; heightmap.byteOrder changes that"));
        big_endian
    });
    let (values, is_signed) = (decode(big_endian), width == 2 && hints.signed);
    if width == 2
        && values.windows(2).any(|pair| (pair[0] - pair[1]).abs() > 65_000.0)
        && values.iter().all(|value| !(20e3..45e3).contains(value))
    {
        warnings.push(
            "its values jump between 0 and 65535, as negative heights would; heightmap.signed reads them so".into(),
        );
    }
    let white = (width < 4).then(|| ((1 << (8 * width - u64::from(is_signed))) - 1) as f32);
    Ok(Raster { size, values, white, to_metres: is_signed.then_some([1.0, 0.0]), warnings, ..Raster::default() })
}

/// Image editors save 8-bit grey with its alpha, or as red, green and blue. `None` for any other file.
fn grey_picture(file: &mut dyn Source, length: u64, hints: &Hints) -> Result<Option<Raster>> {
    let Ok((size, channels)) = shape(length, &[2, 3, 4], hints.size) else { return Ok(None) };
    let bytes = contents(file, length)?;
    let pixels = || bytes.chunks_exact(channels as usize);
    let is_grey = |pixel: &[u8]| match *pixel {
        [_, alpha] => alpha == 255,
        [r, g, b, ref alpha @ ..] => r == g && g == b && matches!(alpha, [] | [255]),
        _ => false,
    };
    ensure!(
        channels != 3 || pixels().all(is_grey),
        "it is as long as a picture of three bytes a pixel, but is not grey; save it with one channel"
    );
    Ok((pixels().all(is_grey) && pixels().any(|pixel| pixel[0] != bytes[0])).then(|| {
        let warning = format!(
            "it looks like a {}×{} picture of 8-bit grey in {channels} channels, and is read as one",
            size[0], size[1]
        );
        let values = pixels().map(|pixel| pixel[0].into()).collect();
        Raster { size, values, white: Some(255.0), warnings: vec![warning], ..Raster::default() }
    }))
}

/// One degree square, whose south-west corner is in the name, like `N44W072.hgt`.
pub(super) fn read_hgt(file: &mut dyn Source, length: u64, name: &str, hints: &Hints) -> Result<Raster> {
    const VOID: i16 = i16::MIN;
    // Some one-arc-second tiles beyond 50° have half as many columns.
    let narrow = (length == 1801 * 3601 * 2).then_some([1801, 3601]);
    let (size, _) = shape(length, &[2], hints.size.or(narrow))?;
    let stored = if hints.big_endian == Some(false) { i16::from_le_bytes } else { i16::from_be_bytes };
    let values =
        samples(&contents(file, length)?, |pair| if stored(pair) == VOID { f32::NAN } else { stored(pair).into() });
    let mut warnings = Vec::new();
    let corner = corner_in(name);
    let south_edge = corner.map(|[south, _]| south);
    if south_edge.is_none() && hints.cell_size.is_none() {
        warnings.push(
            "its name is not like N44W072.hgt, so it is assumed to lie at the equator; heightmap.cellSize changes that"
                .into(),
        );
    }
    let degree = metres_per_degree(south_edge.map_or(0.0, |south| south + 0.5));
    let cell_size = Some([0, 1].map(|axis| degree[axis] / (size[axis] - 1) as f64));
    let step = size.map(|samples| 1.0 / (samples - 1) as f64);
    let place = corner.map(|[south, west]| Placement { origin: [west, south + 1.0], step, system: System::degrees() });
    Ok(Raster { size, values, to_metres: Some([1.0, 0.0]), cell_size, place, warnings, ..Raster::default() })
}

/// The latitude and longitude in a name.
fn corner_in(name: &str) -> Option<[f64; 2]> {
    let number = |digits: &[u8]| {
        digits.iter().take(3).map_while(|&digit| char::from(digit).to_digit(10)).fold(0, |sum, digit| 10 * sum + digit)
    };
    let corner = |rest: &[u8]| match *rest {
        [side @ (b'N' | b'S'), b'0'..=b'9', b'0'..=b'9', way @ (b'E' | b'W'), ..] => {
            let signed = |at: usize, is_negative| f64::from(number(&rest[at..])) * if is_negative { -1.0 } else { 1.0 };
            Some([signed(1, side == b'S'), signed(4, way == b'W')])
        }
        _ => None,
    };
    let name = name.to_ascii_uppercase().into_bytes();
    (0..name.len()).find_map(|start| corner(&name[start..])).filter(|[south, _]| (-90.0..90.0).contains(south))
}

/// The columns and rows, and the bytes in a sample.
fn shape(length: u64, widths: &[u64], size: Option<[u32; 2]>) -> Result<([usize; 2], u64)> {
    let shape = |width: u64| size.map_or([(length / width).isqrt(); 2], |size| size.map(u64::from));
    let Some(&width) = widths.iter().find(|&&width| shape(width).iter().product::<u64>() * width == length) else {
        let (width, [columns, rows]) = (widths[0], shape(widths[0]));
        if size.is_some() {
            bail!("it has {length} bytes, but heightmap.size of {columns}×{rows} needs {}", columns * rows * width);
        }
        bail!(
            "its {length} bytes are not a square of {}-bit samples; it is cut short, or needs heightmap.size = [columns, rows]",
            width * 8
        );
    };
    let [columns, rows] = shape(width);
    Ok((checked_size(columns, rows, length)?, width))
}

fn contents(file: &mut dyn Source, length: u64) -> Result<Vec<u8>> {
    let mut bytes = vec![0; length.try_into()?];
    file.rewind()?;
    file.read_exact(&mut bytes).context("it shrank while it was being read")?;
    Ok(bytes)
}

fn samples<const N: usize>(bytes: &[u8], value: impl Fn([u8; N]) -> f32) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(value).collect()
}

/// The steps between neighbours, relative to the whole range. Swapped bytes turn slopes into sawteeth.
fn roughness(values: &[f32]) -> f64 {
    let (low, high) = values.iter().fold((f32::MAX, 0.0f32), |(low, high), &value| (low.min(value), high.max(value)));
    values.windows(2).map(|pair| f64::from(pair[1] - pair[0]).abs()).sum::<f64>() / f64::from(high - low).max(1.0)
}

/// Swapped bytes give floats of every magnitude.
fn absurd_floats(values: &[f32]) -> f64 {
    let is_hole = |value: f32| value.is_nan() || value.abs() > 3e38;
    values.iter().filter(|&&value| value != 0.0 && !is_hole(value) && !(1e-12..1e6).contains(&value.abs())).count()
        as f64
}
