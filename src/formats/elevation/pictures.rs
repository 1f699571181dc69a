//! JPEG, WebP, BMP, TGA and PGM.

use anyhow::{Context, Result};
use image::{ImageDecoder, ImageFormat, ImageReader};

use super::colors;
use super::raster::{Hints, Raster, Source, checked_size};

pub(super) fn read(file: &mut dyn Source, length: u64, hints: &Hints) -> Result<Raster> {
    const DAMAGED: &str = "the picture is damaged or cut short";
    // TGA alone has no signature.
    let reader = ImageReader::with_format(file, ImageFormat::Tga).with_guessed_format()?;
    let decoder = reader.into_decoder().context(DAMAGED)?;
    let ((columns, rows), color) = (decoder.dimensions(), decoder.color_type());
    let size = checked_size(columns.into(), rows.into(), length)?;
    let mut bytes = vec![0; decoder.total_bytes().try_into()?];
    decoder.read_image(&mut bytes).context(DAMAGED)?;
    let width = usize::from(color.bytes_per_pixel() / color.channel_count());
    if width == 2 {
        bytes.as_chunks_mut().0.iter_mut().for_each(|pair| *pair = u16::from_ne_bytes(*pair).to_be_bytes());
    }
    Ok(colors::raster(size, &bytes, color.channel_count().into(), width, hints))
}
