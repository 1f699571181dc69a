//! TIFF and BigTIFF, with or without GeoTIFF's tags.

use std::io::{Seek, Write};

use anyhow::{Context, Result, bail, ensure};
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::encoder::colortype::Gray32Float;
use tiff::encoder::{TiffEncoder, TiffKind};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError, TiffResult};

use super::geokeys::{GeoTags, LOCAL_METRES};
use super::layout::{Layout, Rows, SIGNATURE};
use super::raster::{MAX_COMPRESSION, Raster, Source, checked_size};

const GDAL_METADATA: Tag = Tag::Unknown(42112);
const WHITE_IS_ZERO: u32 = 0;
const PLANAR: u32 = 2;
const CONVERSION: &str = "`gdal_translate -ot Float32 -co COMPRESS=DEFLATE`";

pub(super) fn write(out: &mut (impl Write + Seek), layout: &Layout, rows: Rows) -> Result<()> {
    // Classic TIFF is read more widely, but its offsets end at 4 GiB.
    if layout.size[0] * layout.size[1] < 1_000_000_000 {
        write_image(TiffEncoder::new(out)?, layout, rows)
    } else {
        write_image(TiffEncoder::new_big(out)?, layout, rows)
    }
}

fn write_image<W: Write + Seek, K: TiffKind>(mut file: TiffEncoder<W, K>, layout: &Layout, rows: Rows) -> Result<()> {
    let Layout { size: [columns, row_count], cell_size: [east, south], .. } = *layout;
    let mut image = file.new_image::<Gray32Float>(columns as u32, row_count as u32)?;
    let corner = [0.0, 0.0, 0.0, -east * columns as f64 / 2.0, south * row_count as f64 / 2.0, 0.0];
    let tags = image.encoder();
    tags.write_tag(Tag::Software, SIGNATURE)?;
    tags.write_tag(Tag::ModelPixelScaleTag, &[east, south, 0.0][..])?;
    tags.write_tag(Tag::ModelTiepointTag, &corner[..])?;
    tags.write_tag(Tag::GeoKeyDirectoryTag, LOCAL_METRES)?;
    while image.next_strip_sample_count() > 0 {
        let mut strip = vec![0.0; image.next_strip_sample_count() as usize];
        strip.chunks_mut(columns).try_for_each(&mut *rows)?;
        image.write_strip(&strip)?;
    }
    Ok(image.finish()?)
}

fn explained<T>(result: TiffResult<T>) -> Result<T> {
    match result {
        Err(TiffError::UnsupportedError(what)) => {
            bail!("this kind of TIFF is not supported ({what}); convert it with {CONVERSION}")
        }
        other => other.context("the TIFF is damaged or cut short"),
    }
}

pub(super) fn read(file: &mut dyn Source, length: u64) -> Result<Raster> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = length.saturating_mul(MAX_COMPRESSION).min(1 << 31) as usize;
    limits.intermediate_buffer_size = limits.decoding_buffer_size;
    let mut decoder = explained(Decoder::new(file))?;
    let (columns, rows) = explained(decoder.dimensions())?;
    let size = checked_size(columns.into(), rows.into(), length)?;
    let tags = geo_tags(&mut decoder);
    let no_data = decoder.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse::<f64>().ok());
    let mut raster = Raster { size, ..Raster::default() };
    read_values(&mut decoder.with_limits(limits), &mut raster, no_data)?;
    tags.apply_to(&mut raster);
    Ok(raster)
}

/// A tag that cannot be read counts as absent, and the scale is then reported as assumed.
fn geo_tags(decoder: &mut Decoder<&mut dyn Source>) -> GeoTags {
    GeoTags {
        pixel_scale: decoder.get_tag_f64_vec(Tag::ModelPixelScaleTag).unwrap_or_default(),
        tie_points: decoder.get_tag_f64_vec(Tag::ModelTiepointTag).unwrap_or_default(),
        transformation: decoder.get_tag_f64_vec(Tag::ModelTransformationTag).unwrap_or_default(),
        keys: decoder.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default(),
        doubles: decoder.get_tag_f64_vec(Tag::GeoDoubleParamsTag).unwrap_or_default(),
        citation: decoder.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default(),
        gdal_metadata: decoder.get_tag_ascii_string(GDAL_METADATA).unwrap_or_default(),
    }
}

/// Reads the first band, a row of strips or tiles at a time, so that memory is only taken for data that is there.
fn read_values(decoder: &mut Decoder<&mut dyn Source>, raster: &mut Raster, no_data: Option<f64>) -> Result<()> {
    let [columns, rows] = raster.size;
    let (chunk_columns, chunk_rows) = decoder.chunk_dimensions();
    ensure!(chunk_columns > 0 && chunk_rows > 0, "the TIFF is damaged: its tiles have no size");
    let (chunk_columns, chunk_rows) = (chunk_columns as usize, chunk_rows as usize);
    let lengths =
        decoder.get_tag_u64_vec(Tag::TileByteCounts).or_else(|_| decoder.get_tag_u64_vec(Tag::StripByteCounts));
    let lengths = explained(lengths)?;
    // The decoder turns such samples over for display, but the heights are the numbers as stored.
    let is_turned = decoder.get_tag_u32(Tag::PhotometricInterpretation).is_ok_and(|meaning| meaning == WHITE_IS_ZERO);
    let color = explained(decoder.colortype())?;
    ensure!(color.bit_depth() >= 8, "this kind of TIFF is not supported: its samples have fewer than 8 bits");
    if matches!(color, ColorType::RGB(_) | ColorType::RGBA(_)) {
        raster.warnings.push("only its red is read; convert Terrain-RGB with `gdal_translate -of PNG`".into());
    }
    let is_planar = decoder.get_tag_u32(Tag::PlanarConfiguration).is_ok_and(|layout| layout == PLANAR);
    let bands = if is_planar { 1 } else { usize::from(color.num_samples()).max(1) };
    let has_alpha =
        bands > 1 && decoder.get_tag_u16_vec(Tag::ExtraSamples).is_ok_and(|extra| matches!(extra.last(), Some(1 | 2)));
    let mut index = 0;
    for top in (0..rows).step_by(chunk_rows) {
        let height = chunk_rows.min(rows - top);
        for left in (0..columns).step_by(chunk_columns) {
            let width = chunk_columns.min(columns - left);
            // GDAL leaves out tiles that hold no data.
            let is_sparse = lengths.get(index) == Some(&0);
            let row_bytes = chunk_columns * bands * usize::from(color.bit_depth() / 8);
            let chunk = if is_sparse { None } else { Some(read_chunk(decoder, index, row_bytes)?) };
            index += 1;
            raster.values.resize((top + height) * columns, no_data.map_or(0.0, |_| f32::NAN));
            let Some(chunk) = chunk else { continue };
            let chunk = match chunk {
                chunk if !is_turned => chunk,
                DecodingResult::U8(samples) => DecodingResult::U8(samples.iter().map(|sample| !sample).collect()),
                DecodingResult::U16(samples) => DecodingResult::U16(samples.iter().map(|sample| !sample).collect()),
                _ => bail!("this kind of TIFF is not supported (white is zero); convert it with {CONVERSION}"),
            };
            let samples;
            (samples, raster.white) = floats(chunk, no_data.unwrap_or(f64::NAN));
            for (row, source) in samples.chunks_exact(chunk_columns * bands).take(height).enumerate() {
                let target = &mut raster.values[(top + row) * columns + left..][..width];
                for (target, pixel) in target.iter_mut().zip(source.chunks_exact(bands)) {
                    *target = if has_alpha && pixel[bands - 1] == 0.0 { f32::NAN } else { pixel[0] };
                }
            }
        }
    }
    Ok(())
}

/// A strip or tile, with any padding past the image's edge. Asked to drop that, the decoder fails on some sound LZW data.
fn read_chunk(decoder: &mut Decoder<&mut dyn Source>, index: usize, row_bytes: usize) -> Result<DecodingResult> {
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
