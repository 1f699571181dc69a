//! Reading ordinary images: masks, textures, and those inside models.

use std::io::{BufRead, Cursor, Seek};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

/// The most pixels along a side.
pub(crate) const MAX_SIDE: u32 = 8192;
/// A larger texture is shrunk to this.
const TEXTURE_SIDE: u32 = 2048;

pub(crate) fn open(path: &Path) -> Result<DynamicImage> {
    // TGA alone has no signature.
    let named = ImageFormat::from_path(path).ok().filter(|&format| format == ImageFormat::Tga);
    read(std::io::BufReader::new(std::fs::File::open(path)?), named)
}

pub(crate) fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    read(Cursor::new(bytes), None)
}

fn read(file: impl BufRead + Seek, named: Option<ImageFormat>) -> Result<DynamicImage> {
    const DAMAGED: &str = "it is damaged or cut short";
    let mut reader = ImageReader::new(file);
    named.into_iter().for_each(|format| reader.set_format(format));
    let reader = reader.with_guessed_format()?;
    let is_known = reader.format().is_some_and(|format| format.reading_enabled());
    ensure!(is_known, "it is not a PNG, JPEG, WebP, BMP, TGA or PGM image");
    let mut decoder = reader.into_decoder().context(DAMAGED)?;
    let (width, height) = decoder.dimensions();
    ensure!(width.max(height) <= MAX_SIDE, "it has {width}×{height} pixels; the limit is {MAX_SIDE} a side");
    ensure!(width.min(height) > 0, "it has no pixels");
    let orientation = decoder.orientation().context(DAMAGED)?;
    let mut image = DynamicImage::from_decoder(decoder).context(DAMAGED)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// An image that is to be drawn on something.
pub(crate) struct Texture {
    pub pixels: RgbaImage,
    /// Of the file's contents, or else of the pixels.
    pub hash: u64,
}

impl Texture {
    pub fn new(image: DynamicImage, hash: u64) -> Self {
        let is_large = image.width().max(image.height()) > TEXTURE_SIDE;
        Self { pixels: if is_large { image.thumbnail(TEXTURE_SIDE, TEXTURE_SIDE) } else { image }.into_rgba8(), hash }
    }

    /// A square one, given each pixel by its column and row.
    pub fn from_fn(side: usize, pixel: impl Fn(usize, usize) -> [u8; 4]) -> Self {
        let pixels = RgbaImage::from_fn(side as u32, side as u32, |x, y| pixel(x as usize, y as usize).into());
        Self { hash: xxhash_rust::xxh3::xxh3_64(&pixels), pixels }
    }

    pub fn open(path: &Path, hash: u64) -> Result<Self> {
        Ok(Self::new(open(path)?, hash))
    }

    /// The mean of its colours as they are stored.
    pub fn mean(&self) -> [u8; 3] {
        // A prime stride falls in step with no pattern.
        let picked = || self.pixels.pixels().step_by(if self.pixels.len() > 1 << 16 { 61 } else { 1 });
        [0, 1, 2]
            .map(|channel| (picked().map(|pixel| usize::from(pixel[channel])).sum::<usize>() / picked().count()) as u8)
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let size = [self.pixels.width(), self.pixels.height()].map(|side| side as usize);
        super::image::encode_png(size, super::image::Pixel::Rgba8, &self.pixels)
    }
}
