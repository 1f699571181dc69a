//! TIFF and BigTIFF, with or without GeoTIFF's tags.

mod mask;
mod plane;
mod stored;

use std::io::{Seek, Write};

use anyhow::{Context, Result, bail};
use tiff::decoder::{Decoder, Limits};
use tiff::encoder::colortype::Gray32Float;
use tiff::encoder::{TiffEncoder, TiffKind};
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

use self::plane::Plane;
pub(super) use self::stored::Stored;
use super::colors;
use super::crs::{Placement, System};
use super::foreign::Foreign;
use super::geokeys::GeoTags;
use super::layout::{Layout, Rows, SIGNATURE};
use super::raster::{ColorEncoding, Hints, MAX_COMPRESSION, Raster, Source, checked_size};

const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// The most images that are looked through for a mask and overviews.
const MOST_IMAGES: usize = 64;

pub(super) fn write(
    out: &mut (impl Write + Seek),
    layout: &Layout,
    place: Option<&Placement>,
    rows: Rows,
) -> Result<()> {
    // Classic TIFF is read more widely, but its offsets end at 4 GiB.
    if layout.size[0] * layout.size[1] < 1_000_000_000 {
        write_image(TiffEncoder::new(out)?, layout, place, rows)
    } else {
        write_image(TiffEncoder::new_big(out)?, layout, place, rows)
    }
}

fn write_image<W: Write + Seek, K: TiffKind>(
    mut file: TiffEncoder<W, K>,
    layout: &Layout,
    place: Option<&Placement>,
    rows: Rows,
) -> Result<()> {
    let Layout { size: [columns, row_count], cell_size: [east, south], .. } = *layout;
    let mut image = file.new_image::<Gray32Float>(columns as u32, row_count as u32)?;
    let (corner, step, system) = match place {
        Some(place) => (place.at([-0.5; 2]), place.step, place.system.for_export()),
        None => ([-east * columns as f64 / 2.0, south * row_count as f64 / 2.0], [east, south], System::local()),
    };
    let tags = image.encoder();
    tags.write_tag(Tag::Software, SIGNATURE)?;
    tags.write_tag(Tag::ModelPixelScaleTag, &[step[0], step[1], 0.0][..])?;
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, corner[0], corner[1], 0.0][..])?;
    tags.write_tag(Tag::GeoKeyDirectoryTag, &system.keys[..])?;
    if !system.doubles.is_empty() {
        tags.write_tag(Tag::GeoDoubleParamsTag, &system.doubles[..])?;
    }
    if !system.citation.is_empty() {
        tags.write_tag(
            Tag::GeoAsciiParamsTag,
            &*system.citation.replace(|letter: char| !letter.is_ascii() || letter == '\0', "?"),
        )?;
    }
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
            bail!(Foreign(format!("this kind of TIFF is not supported ({what})")))
        }
        other => other.context("the TIFF is damaged or cut short"),
    }
}

fn decoder_for<R: Source>(file: R, length: u64) -> Result<Decoder<R>> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = length.saturating_mul(MAX_COMPRESSION).min(1 << 31) as usize;
    limits.intermediate_buffer_size = limits.decoding_buffer_size;
    Ok(explained(Decoder::new(file))?.with_limits(limits))
}

pub(super) fn read(file: &mut dyn Source, length: u64, hints: &Hints) -> Result<Raster> {
    let decoder = &mut decoder_for(file, length)?;
    let (columns, rows) = explained(decoder.dimensions())?;
    let size = checked_size(columns.into(), rows.into(), length)?;
    let (tags, no_data) = (geo_tags(decoder), no_data(decoder));
    let plane = Plane::new(decoder, no_data)?;
    let (values, white) = plane.read_all(decoder)?;
    let mut raster = Raster { size, values, white, ..Raster::default() };
    mask::apply(decoder, &mut raster)?;
    tags.apply_to(&mut raster);
    if plane.is_rgb {
        from_colors(&mut raster, hints);
    } else if plane.is_deep_color {
        raster.warnings.push("it is in colour, and only its red is read".into());
    }
    Ok(raster)
}

/// Of a plain picture, red is the height.
fn from_colors(raster: &mut Raster, hints: &Hints) {
    let colors =
        || raster.values.iter().filter(|it| !it.is_nan()).map(|&it| [16, 8, 0].map(|shift| it as u32 >> shift & 255));
    let encoding = colors::encoding_of(colors, true, hints, &mut raster.warnings);
    for value in raster.values.iter_mut().filter(|it| !it.is_nan()) {
        *value = encoding.metres(*value as u32).unwrap_or((*value as u32 >> 16) as f32);
    }
    if encoding != ColorEncoding::Grey {
        (raster.white, raster.to_metres) = (None, Some([1.0, 0.0]));
    }
}

fn no_data(decoder: &mut Decoder<impl Source>) -> Option<f64> {
    decoder.get_tag_ascii_string(Tag::GdalNodata).ok()?.trim().parse().ok()
}

/// A tag that cannot be read counts as absent, and the scale is then reported as assumed.
fn geo_tags(decoder: &mut Decoder<impl Source>) -> GeoTags {
    GeoTags {
        pixel_scale: decoder.get_tag_f64_vec(Tag::ModelPixelScaleTag).unwrap_or_default(),
        tie_points: decoder.get_tag_f64_vec(Tag::ModelTiepointTag).unwrap_or_default(),
        transformation: decoder.get_tag_f64_vec(Tag::ModelTransformationTag).unwrap_or_default(),
        system: System {
            keys: decoder.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default(),
            doubles: decoder.get_tag_f64_vec(Tag::GeoDoubleParamsTag).unwrap_or_default(),
            citation: decoder.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default(),
            wkt: None,
        },
        gdal_metadata: decoder.get_tag_ascii_string(GDAL_METADATA).unwrap_or_default(),
    }
}

/// The index and `NewSubfileType` of each image after the current one, which has to be the first.
fn subfiles(decoder: &mut Decoder<impl Source>) -> Vec<(usize, u32)> {
    let next = |index| {
        (decoder.more_images() && decoder.next_image().is_ok())
            .then(|| (index, decoder.get_tag_u32(Tag::NewSubfileType).unwrap_or(0)))
    };
    (1..MOST_IMAGES).map_while(next).collect()
}
