//! Writing PNG images.

use std::io::Write;

use anyhow::Result;
use png::{BitDepth, ColorType, Compression, Encoder, Filter, SrgbRenderingIntent};

/// What a pixel holds. 16-bit samples are big-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pixel {
    Grey8,
    Grey16,
    Rgb8,
    Rgba8,
}

/// A PNG file of these pixels, row by row from the top.
pub(crate) fn encode_png(size: [usize; 2], pixel: Pixel, data: &[u8]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut writer = png_encoder(&mut file, size, pixel).write_header()?;
    writer.write_image_data(data)?;
    writer.finish()?;
    Ok(file)
}

/// For sRGB pixels that are meant to be looked at and shared, and so are compressed with more care.
pub(super) fn picture_encoder<W: Write>(out: W, [width, height]: [u32; 2]) -> Encoder<'static, W> {
    let mut encoder = Encoder::new(out, width, height);
    encoder.set_color(ColorType::Rgb);
    encoder.set_source_srgb(SrgbRenderingIntent::Perceptual);
    encoder
}

pub(crate) fn write_picture(out: impl Write, size: [u32; 2], rgb: &[u8]) -> Result<()> {
    let mut writer = picture_encoder(out, size).write_header()?;
    writer.write_image_data(rgb)?;
    Ok(writer.finish()?)
}

/// Writes linear light as an OpenEXR file.
#[cfg(feature = "viewer")]
pub(crate) fn write_light(mut out: impl Write, [width, height]: [u32; 2], pixels: &[[f32; 3]]) -> Result<()> {
    use exr::prelude::{Image, SpecificChannels, Vec2, WritableImage};
    let pixel = |Vec2(x, y): Vec2<usize>| <(f32, f32, f32)>::from(pixels[y * width as usize + x]);
    let mut bytes = std::io::Cursor::new(Vec::new());
    Image::from_channels((width as usize, height as usize), SpecificChannels::rgb(pixel))
        .write()
        .to_unbuffered(&mut bytes)?;
    Ok(out.write_all(bytes.get_ref())?)
}

/// An encoder tuned for speed, since an export writes gigabytes of these.
pub(super) fn png_encoder<W: Write>(out: W, [width, height]: [usize; 2], pixel: Pixel) -> Encoder<'static, W> {
    let mut encoder = Encoder::new(out, width as u32, height as u32);
    encoder.set_color(match pixel {
        Pixel::Grey8 | Pixel::Grey16 => ColorType::Grayscale,
        Pixel::Rgb8 => ColorType::Rgb,
        Pixel::Rgba8 => ColorType::Rgba,
    });
    encoder.set_depth(if pixel == Pixel::Grey16 { BitDepth::Sixteen } else { BitDepth::Eight });
    encoder.set_compression(Compression::Fast);
    encoder.set_filter(Filter::Up);
    encoder
}
