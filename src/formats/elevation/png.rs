//! PNG: grey of any depth, Terrain-RGB and Terrarium.

use std::io::Write;

use anyhow::{Context, Result};
use png::{BitDepth, Decoder, Transformations};

use super::layout::{Layout, Quantizer, Rows, SIGNATURE};
use super::raster::{ColorEncoding, Hints, Raster, Source, checked_size};
use super::raw;
use crate::formats::image::{Pixel, png_encoder};

pub(super) fn write(out: &mut dyn Write, layout: &Layout, rows: Rows) -> Result<()> {
    let mut encoder = png_encoder(out, layout.size, Pixel::Grey16);
    encoder.add_text_chunk(SIGNATURE.into(), serde_json::to_string(layout)?)?;
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 18)?;
    let quantizer = Quantizer::new(layout.height_range);
    raw::write(&mut stream, layout.size, rows, |height| quantizer.value(height).to_be_bytes())?;
    stream.finish()?;
    Ok(writer.finish()?)
}

pub(super) fn read(file: &mut dyn Source, length: u64, hints: &Hints) -> Result<Raster> {
    const DAMAGED: &str = "the PNG is damaged or cut short";
    let mut decoder = Decoder::new(file);
    decoder.set_transformations(Transformations::EXPAND);
    let (columns, rows) = decoder.read_header_info().context(DAMAGED)?.size();
    let size = checked_size(columns.into(), rows.into(), length)?;
    let mut reader = decoder.read_info().context(DAMAGED)?;
    let mut bytes = Vec::new();
    if reader.info().interlaced {
        bytes = vec![0; reader.output_buffer_size().context(DAMAGED)?];
        reader.next_frame(&mut bytes).context(DAMAGED)?;
    } else {
        // Growing with the rows means that a lying header costs nothing.
        while let Some(row) = reader.next_row().context(DAMAGED)? {
            bytes.extend_from_slice(row.data());
        }
    }

    let (color, depth) = reader.output_color_type();
    let (channels, width) = (color.samples(), if depth == BitDepth::Sixteen { 2 } else { 1 });
    anyhow::ensure!(bytes.len() == size[0] * size[1] * channels * width, DAMAGED);
    let channel =
        |pixel: &[u8], index: usize| pixel[index * width..][..width].iter().fold(0u32, |v, &b| v << 8 | u32::from(b));
    let rgb = |pixel: &[u8]| [0, 1, 2].map(|index| channel(pixel, if channels < 3 { 0 } else { index }));
    let pixels = || bytes.chunks_exact(channels * width);
    // The top byte of each channel, as one 24-bit number.
    let packed = |pixel: &[u8]| rgb(pixel).iter().fold(0, |value, part| value << 8 | part >> (8 * (width - 1)));
    let is_clear = |pixel: &[u8]| channels % 2 == 0 && channel(pixel, channels - 1) == 0;

    let mut warnings = Vec::new();
    let encoding = hints.encoding.unwrap_or_else(|| {
        let solid = || pixels().filter(|pixel| !is_clear(pixel)).map(rgb);
        // On Earth, the red channel of each encoding stays within a few values.
        let (encoding, name) = if solid().all(|[r, g, b]| r == g && g == b) {
            return ColorEncoding::Grey;
        } else if width == 1 && solid().all(|[red, ..]| red <= 4) {
            (ColorEncoding::TerrainRgb, "Terrain-RGB")
        } else if width == 1 && solid().all(|[red, ..]| (84..=163).contains(&red)) {
            (ColorEncoding::Terrarium, "Terrarium")
        } else {
            (ColorEncoding::Grey, "a picture whose brightness is height")
        };
        warnings.push(format!("it is in colour, and is assumed to be {name}; heightmap.encoding changes that"));
        encoding
    });
    let value = |pixel: &[u8]| match encoding {
        _ if is_clear(pixel) => f32::NAN,
        ColorEncoding::Grey => rgb(pixel).iter().sum::<u32>() as f32 / 3.0,
        ColorEncoding::TerrainRgb => (f64::from(packed(pixel)) / 10.0 - 10_000.0) as f32,
        ColorEncoding::Terrarium => packed(pixel) as f32 / 256.0 - 32_768.0,
    };
    let values = pixels().map(value).collect();
    if encoding != ColorEncoding::Grey {
        return Ok(Raster { size, values, to_metres: Some([1.0, 0.0]), warnings, ..Raster::default() });
    }
    if width == 1 {
        warnings.push("it has only 8 bits, so gentle slopes will show steps".into());
    }
    let white = if width == 2 { 65535.0 } else { 255.0 };
    let note = reader.info().uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == SIGNATURE);
    let layout = note.and_then(|chunk| Layout::from_note(&chunk.text, size));
    let to_metres = layout.map(|Layout { height_range: [low, high], .. }| [(high - low) / f64::from(white), low]);
    let cell_size = layout.map(|layout| layout.cell_size);
    Ok(Raster { size, values, white: Some(white), to_metres, cell_size, warnings, south_first: false })
}
