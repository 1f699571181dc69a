//! Heights from the pixels of a picture: grey, Terrain-RGB or Terrarium.

use super::raster::{ColorEncoding, Hints, Raster};

/// The encoding that the user states, or else the one that some 8-bit colours suggest.
pub(super) fn encoding_of<I: Iterator<Item = [u32; 3]>>(
    colors: impl Fn() -> I,
    is_8_bit: bool,
    hints: &Hints,
    warnings: &mut Vec<String>,
) -> ColorEncoding {
    hints.encoding.unwrap_or_else(|| {
        // On Earth, the red channel of each encoding stays within a few values.
        let (encoding, name) = if colors().all(|[r, g, b]| r == g && g == b) {
            return ColorEncoding::Grey;
        } else if is_8_bit && colors().all(|[red, ..]| red <= 4) {
            (ColorEncoding::TerrainRgb, "Terrain-RGB")
        } else if is_8_bit && colors().all(|[red, ..]| (84..=163).contains(&red)) {
            (ColorEncoding::Terrarium, "Terrarium")
        } else {
            (ColorEncoding::Grey, "a picture whose brightness is height")
        };
        warnings.push(format!("it is in colour, and is assumed to be {name}; heightmap.encoding changes that"));
        encoding
    })
}

impl ColorEncoding {
    /// The metres that a 24-bit colour stands for. `None` for grey, which has no scale.
    pub(super) fn metres(self, packed: u32) -> Option<f32> {
        match self {
            Self::Grey => None,
            Self::TerrainRgb => Some((f64::from(packed) / 10.0 - 10_000.0) as f32),
            Self::Terrarium => Some(packed as f32 / 256.0 - 32_768.0),
        }
    }
}

/// `bytes` holds pixels of 1 to 4 `channels`, each `width` bytes with the most significant first.
pub(super) fn raster(size: [usize; 2], bytes: &[u8], channels: usize, width: usize, hints: &Hints) -> Raster {
    let channel =
        |pixel: &[u8], index: usize| pixel[index * width..][..width].iter().fold(0u32, |v, &b| v << 8 | u32::from(b));
    let rgb = |pixel: &[u8]| [0, 1, 2].map(|index| channel(pixel, if channels < 3 { 0 } else { index }));
    let pixels = || bytes.chunks_exact(channels * width);
    // The top byte of each channel, as one 24-bit number.
    let packed = |pixel: &[u8]| rgb(pixel).iter().fold(0, |value, part| value << 8 | part >> (8 * (width - 1)));
    let is_clear = |pixel: &[u8]| channels.is_multiple_of(2) && channel(pixel, channels - 1) == 0;

    let white = Some(if width == 2 { 65535.0 } else { 255.0 });
    let (mut seen, alpha) = (pixels().filter(|pixel| !is_clear(pixel)).map(rgb), |it: &[u8]| channel(it, channels - 1));
    let is_one_color = seen.next().is_some_and(|first| seen.all(|color| color == first));
    if channels.is_multiple_of(2) && is_one_color && pixels().any(|pixel| alpha(pixel) != alpha(bytes)) {
        // A brush, whose shape is in its alpha.
        return Raster {
            size,
            values: pixels().map(|pixel| alpha(pixel) as f32).collect(),
            white,
            ..Raster::default()
        };
    }

    let mut warnings = Vec::new();
    let encoding = encoding_of(|| pixels().filter(|pixel| !is_clear(pixel)).map(rgb), width == 1, hints, &mut warnings);
    let value = |pixel: &[u8]| match is_clear(pixel) {
        true => f32::NAN,
        false => encoding.metres(packed(pixel)).unwrap_or_else(|| rgb(pixel).iter().sum::<u32>() as f32 / 3.0),
    };
    let raster = Raster { size, values: pixels().map(value).collect(), warnings, ..Raster::default() };
    match encoding {
        ColorEncoding::Grey => Raster { white, ..raster },
        _ => Raster { to_metres: Some([1.0, 0.0]), ..raster },
    }
}
