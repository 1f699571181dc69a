//! PNG.

use std::io::Write;

use anyhow::{Context, Result};
use png::{BitDepth, Decoder, Transformations};

use super::layout::{Layout, Quantizer, Rows, SIGNATURE};
use super::raster::{Hints, Raster, Source, checked_size};
use super::{colors, raw};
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
    let mut raster = colors::raster(size, &bytes, channels, width, hints);
    let note = reader.info().uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == SIGNATURE);
    if let Some((layout, white)) = note.and_then(|chunk| Layout::from_note(&chunk.text, size)).zip(raster.white) {
        let [low, high] = layout.height_range;
        (raster.to_metres, raster.cell_size) = (Some([(high - low) / f64::from(white), low]), Some(layout.cell_size));
    }
    Ok(raster)
}
