//! One image of a TIFF, decoded a strip or tile at a time.

use anyhow::{Result, bail, ensure};
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

use super::explained;
use crate::formats::elevation::foreign::Foreign;
use crate::formats::elevation::raster::Source;

const WHITE_IS_ZERO: u32 = 0;
const PLANAR: u32 = 2;

pub(super) struct Plane {
    pub size: [usize; 2],
    /// The columns and rows of a strip or tile.
    pub chunk: [usize; 2],
    /// The bytes of each. GDAL leaves out those that hold no data.
    pub lengths: Vec<u64>,
    /// Whether its values are 24-bit colours, and not its first band.
    pub is_rgb: bool,
    /// Whether it has more colour than that holds, so that only its red is read.
    pub is_deep_color: bool,
    /// The bands that are read, and how many of them each strip or tile holds.
    bands: usize,
    interleaved: usize,
    sample_bytes: usize,
    has_alpha: bool,
    /// The decoder turns such samples over for display, but the heights are the numbers as stored.
    is_turned: bool,
    no_data: Option<f64>,
}

impl Plane {
    /// Of the decoder's current image.
    pub fn new(decoder: &mut Decoder<impl Source>, no_data: Option<f64>) -> Result<Self> {
        let [size, chunk] =
            [explained(decoder.dimensions())?, decoder.chunk_dimensions()].map(|(x, y)| [x as usize, y as usize]);
        ensure!(chunk[0] > 0 && chunk[1] > 0, "the TIFF is damaged: its tiles have no size");
        let lengths =
            decoder.get_tag_u64_vec(Tag::TileByteCounts).or_else(|_| decoder.get_tag_u64_vec(Tag::StripByteCounts));
        let color = explained(decoder.colortype())?;
        let bits = color.bit_depth();
        ensure!(bits % 8 == 0, Foreign(format!("it is a TIFF of {bits}-bit samples")));
        let is_planar = decoder.get_tag_u32(Tag::PlanarConfiguration).is_ok_and(|layout| layout == PLANAR);
        let is_color = matches!(color, ColorType::RGB(_) | ColorType::RGBA(_));
        let is_rgb = is_color && bits == 8;
        let bands = if is_planar && !is_rgb { 1 } else { usize::from(color.num_samples()).max(1) };
        Ok(Self {
            size,
            chunk,
            lengths: explained(lengths)?,
            is_rgb,
            is_deep_color: is_color && !is_rgb,
            bands,
            interleaved: if is_planar { 1 } else { bands },
            sample_bytes: usize::from(bits / 8),
            has_alpha: bands > 1
                && decoder.get_tag_u16_vec(Tag::ExtraSamples).is_ok_and(|extra| matches!(extra.last(), Some(1 | 2))),
            is_turned: decoder
                .get_tag_u32(Tag::PhotometricInterpretation)
                .is_ok_and(|meaning| meaning == WHITE_IS_ZERO),
            no_data,
        })
    }

    pub fn chunks_across(&self) -> usize {
        self.size[0].div_ceil(self.chunk[0])
    }

    /// The values of a strip or tile in rows of its full width, and the value of white if they could be a grey image.
    pub fn read(&self, decoder: &mut Decoder<impl Source>, index: usize) -> Result<(Vec<f32>, Option<f32>)> {
        let rows = self.chunk[1].min(self.size[1] - index / self.chunks_across() * self.chunk[1]);
        if self.lengths.get(index) == Some(&0) {
            ensure!(self.chunk[0] * rows <= 1 << 28, "the TIFF is damaged: its tiles are too large");
            return Ok((vec![self.no_data.map_or(0.0, |_| f32::NAN); self.chunk[0] * rows], None));
        }
        let chunk = match self.samples(decoder, index)? {
            chunk if !self.is_turned => chunk,
            DecodingResult::U8(samples) => DecodingResult::U8(samples.iter().map(|sample| !sample).collect()),
            DecodingResult::U16(samples) => DecodingResult::U16(samples.iter().map(|sample| !sample).collect()),
            _ => bail!(Foreign("it is a TIFF in which white is zero".into())),
        };
        let (mut values, white) = floats(chunk, self.no_data.filter(|_| !self.is_rgb).unwrap_or(f64::NAN));
        if self.bands > 1 {
            let value = |pixel: &[f32]| match *pixel {
                [.., 0.0] if self.has_alpha => f32::NAN,
                [r, g, b, ..] if self.is_rgb && [r, g, b].iter().all(|&it| Some(it.into()) == self.no_data) => f32::NAN,
                [r, g, b, ..] if self.is_rgb => (r * 256.0 + g) * 256.0 + b,
                _ => pixel[0],
            };
            values = values.chunks_exact(self.bands).map(value).collect();
        }
        ensure!(values.len() >= self.chunk[0] * rows, "the TIFF is damaged or cut short");
        Ok((values, white))
    }

    /// A strip or tile, with each pixel's bands together.
    fn samples(&self, decoder: &mut Decoder<impl Source>, index: usize) -> Result<DecodingResult> {
        let row_bytes = self.chunk[0] * self.interleaved * self.sample_bytes;
        if self.interleaved == self.bands {
            return read_chunk(decoder, index, row_bytes);
        }
        let in_band = self.chunks_across() * self.size[1].div_ceil(self.chunk[1]);
        let band = |band: usize| match read_chunk(decoder, band * in_band + index, row_bytes)? {
            DecodingResult::U8(samples) => Ok(samples),
            _ => bail!(Foreign("it is a TIFF of signed colours".into())),
        };
        let bands: Vec<_> = (0..self.bands).map(band).collect::<Result<_>>()?;
        let pixels = 0..bands.iter().map(Vec::len).min().unwrap_or(0);
        Ok(DecodingResult::U8(pixels.flat_map(|pixel| bands.iter().map(move |band| band[pixel])).collect()))
    }

    /// All its values. Memory is only taken for the data that turns out to be there.
    pub fn read_all(&self, decoder: &mut Decoder<impl Source>) -> Result<(Vec<f32>, Option<f32>)> {
        let ([columns, rows], mut values, mut white) = (self.size, Vec::new(), None);
        let corners = (0..rows)
            .step_by(self.chunk[1])
            .flat_map(|top| (0..columns).step_by(self.chunk[0]).map(move |left| (left, top)));
        for (index, (left, top)) in corners.enumerate() {
            let (width, height) = (self.chunk[0].min(columns - left), self.chunk[1].min(rows - top));
            let (chunk, own_white) = self.read(decoder, index)?;
            white = own_white.or(white);
            values.resize((top + height) * columns, 0.0);
            for (row, source) in (top..top + height).zip(chunk.chunks_exact(self.chunk[0])) {
                values[row * columns + left..][..width].copy_from_slice(&source[..width]);
            }
        }
        Ok((values, white))
    }
}

/// A strip or tile, with any padding past the image's edge. Asked to drop that, the decoder fails on some sound LZW data.
fn read_chunk(decoder: &mut Decoder<impl Source>, index: usize, row_bytes: usize) -> Result<DecodingResult> {
    let mut chunk = DecodingResult::U8(Vec::new());
    explained(decoder.read_chunk_to_buffer(&mut chunk, index as u32, row_bytes))?;
    Ok(chunk)
}

/// The samples, and the value of white if they could be a grey image.
fn floats(chunk: DecodingResult, no_data: f64) -> (Vec<f32>, Option<f32>) {
    fn convert<T>(samples: Vec<T>, widen: impl Fn(T) -> f64, no_data: f64) -> Vec<f32> {
        samples.into_iter().map(widen).map(|value| if value == no_data { f32::NAN } else { value as f32 }).collect()
    }
    match chunk {
        DecodingResult::U8(samples) => (convert(samples, f64::from, no_data), Some(255.0)),
        DecodingResult::U16(samples) => (convert(samples, f64::from, no_data), Some(65535.0)),
        DecodingResult::U32(samples) => (convert(samples, f64::from, no_data), None),
        DecodingResult::U64(samples) => (convert(samples, |value| value as f64, no_data), None),
        DecodingResult::I8(samples) => (convert(samples, f64::from, no_data), None),
        // SRTM's void is often carried over without being declared.
        DecodingResult::I16(samples) => {
            (convert(samples, |v| if v == i16::MIN { f64::NAN } else { v.into() }, no_data), None)
        }
        DecodingResult::I32(samples) => (convert(samples, f64::from, no_data), None),
        DecodingResult::I64(samples) => (convert(samples, |value| value as f64, no_data), None),
        DecodingResult::F16(samples) => (convert(samples, f64::from, no_data), None),
        // The tag is decimal text, which names the nearest f32.
        DecodingResult::F32(samples) => (convert(samples, f64::from, f64::from(no_data as f32)), None),
        DecodingResult::F64(samples) => (convert(samples, f64::from, no_data), None),
    }
}
