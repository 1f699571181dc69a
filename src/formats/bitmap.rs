//! Reading ordinary images: masks, textures, and those inside models.

use std::io::{BufRead, Cursor, Seek};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::elevation;

/// The most pixels along a side.
pub(crate) const MAX_SIDE: u32 = 8192;
/// A larger texture is shrunk to this.
pub(crate) const TEXTURE_SIDE: u32 = 2048;
/// Floats beyond this are no picture's.
const LIGHT: std::ops::RangeInclusive<f32> = -1.5..=4.0;
const DAMAGED: &str = "it is damaged or cut short";

/// An elevation file is read as grey, from black at its lowest to white at its highest.
pub(crate) fn open(path: &Path) -> Result<DynamicImage> {
    // TGA alone has no signature.
    let named = ImageFormat::from_path(path).ok().filter(|&format| format == ImageFormat::Tga);
    let image = read(std::io::BufReader::new(std::fs::File::open(path)?), named);
    let holds_metres = |image: &DynamicImage| {
        let samples = image.as_flat_samples_f32();
        samples.is_some_and(|it| it.samples.iter().any(|level| !LIGHT.contains(level)))
    };
    if image.as_ref().map_or(true, holds_metres) && elevation::may_hold_metres(path) {
        let (size, levels) = elevation::grey_levels(path)?;
        check_size(size)?;
        return Ok(image::ImageBuffer::<image::Luma<u16>, _>::from_raw(size[0], size[1], levels)
            .context(DAMAGED)?
            .into());
    }
    image
}

pub(crate) fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    read(Cursor::new(bytes), None)
}

/// An image of floats holds linear light, and any other is in sRGB already.
pub(crate) fn in_srgb(image: DynamicImage) -> DynamicImage {
    if image.as_flat_samples_f32().is_none() {
        return image;
    }
    let encoded = |light: f32| if light > 0.003_130_8 { 1.055 * light.powf(1.0 / 2.4) - 0.055 } else { 12.92 * light };
    let mut pixels = image.into_rgb32f();
    pixels.iter_mut().for_each(|level| *level = encoded(*level));
    pixels.into()
}

fn check_size([width, height]: [u32; 2]) -> Result<()> {
    ensure!(width.max(height) <= MAX_SIDE, "it has {width}×{height} pixels; the limit is {MAX_SIDE} a side");
    ensure!(width.min(height) > 0, "it has no pixels");
    Ok(())
}

fn read_ktx2(bytes: &[u8]) -> Result<DynamicImage> {
    // `ktx2::Reader` would parse the description of the format too, and panics on some.
    let (header, rest) = bytes.split_first_chunk().context(DAMAGED)?;
    let mut header = ktx2::Header::from_bytes(header).context(DAMAGED)?;
    let (width, height) = (header.pixel_width, header.pixel_height);
    check_size([width, height])?;
    let most = 16 * u64::from(width + 16) * u64::from(height + 16);
    let mut levels = rest.as_chunks().0.iter().take(header.level_count.max(1) as usize);
    ensure!(levels.all(|level| ktx2::LevelIndex::from_bytes(level).uncompressed_byte_length <= most), DAMAGED);
    ensure!(header.format.is_none(), "it is a KTX2 image that is not in Basis Universal's form");
    // The transcoder panics on some damaged keys, and none is needed.
    header.index.kvd_byte_length = 0;
    let bytes = [&header.as_bytes(), rest].concat();
    let pixels = Transcoder::new(&bytes).and_then(|it| it.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE));
    Ok(pixels.ok().and_then(|pixels| RgbaImage::from_raw(width, height, pixels)).context(DAMAGED)?.into())
}

fn read(mut file: impl BufRead + Seek, named: Option<ImageFormat>) -> Result<DynamicImage> {
    if file.fill_buf()?.starts_with(b"\xabKTX 20") {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        return read_ktx2(&bytes);
    }
    super::refuse_pointer(file.fill_buf()?)?;
    let mut reader = ImageReader::new(file);
    named.into_iter().for_each(|format| reader.set_format(format));
    let reader = reader.with_guessed_format()?;
    let is_known = reader.format().is_some_and(|format| format.reading_enabled());
    ensure!(is_known, "it is not a PNG, JPEG, WebP, TIFF, EXR, KTX2, BMP, TGA or PGM image");
    let mut decoder = reader.into_decoder().context(DAMAGED)?;
    check_size(decoder.dimensions().into())?;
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

    /// With each pixel changed.
    pub fn map(&self, change: impl Fn([u8; 4]) -> [u8; 4]) -> Self {
        let mut pixels = self.pixels.clone();
        pixels.pixels_mut().for_each(|pixel| pixel.0 = change(pixel.0));
        Self { hash: xxhash_rust::xxh3::xxh3_64(&pixels), pixels }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_byte_of_a_ktx2_head_makes_a_panic() {
        let model = include_bytes!("../../tests/data/house-meshopt-ktx2.glb");
        let image = &model[model.windows(7).position(|it| it == b"\xabKTX 20").unwrap()..];
        assert!(read_ktx2(image).is_ok());
        let is_refused =
            |(at, byte): (usize, u8)| read_ktx2(&[&image[..at], &[byte], &image[at + 1..]].concat()).is_err();
        let changes = (12..300)
            .flat_map(|at| [0xff, image[at].wrapping_sub(1), image[at].wrapping_sub(3)].map(|byte| (at, byte)));
        assert!(changes.filter(|&change| is_refused(change)).count() > 50);
    }
}
