//! Small files of each kind, written here and read back.

use std::io::Cursor;

use ::tiff::encoder::colortype::GrayI16;
use ::tiff::encoder::{Compression, Predictor, TiffEncoder};
use ::tiff::tags::Tag;

use super::*;
use crate::formats::image::{Pixel, encode_png};

const LAYOUT: Layout = Layout { size: [37, 21], cell_size: [2.5, 2.5], height_range: [-20.0, 180.0] };

/// Unlike any of its mirror images.
fn ground(index: usize, columns: usize) -> f32 {
    let (x, z) = ((index % columns) as f32, (index / columns) as f32);
    0.09 * x * x + 2.7 * z - 13.3
}

pub(crate) fn written(format: Format, layout: &Layout) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut heights = (0..).map(|index| ground(index, layout.size[0]));
    let mut rows = |row: &mut [f32]| {
        row.fill_with(|| heights.next().unwrap());
        Ok(())
    };
    write(&mut file, format, layout, None, &mut rows).unwrap();
    file.into_inner()
}

fn load(bytes: &[u8], name: &str, hints: &Hints) -> Result<Elevation> {
    decode(&mut Cursor::new(bytes), name, hints)
}

fn worst_error(elevation: &Elevation) -> f32 {
    let errors = elevation.heights.iter().enumerate().map(|(index, height)| height - ground(index, elevation.size[0]));
    errors.fold(0.0, |worst, error| worst.max(error.abs()))
}

#[test]
fn what_is_written_reads_back_within_its_quantisation() {
    let step = 200.0 / 65535.0;
    let raw = Hints { size: Some([37, 21]), cell_size: Some([2.5; 2]), big_endian: Some(false), ..Hints::default() };
    let r16 = Hints { height_range: Some(LAYOUT.height_range), ..raw.clone() };
    for (format, name, hints, tolerance) in [
        (Format::F32, "a.F32", &raw, 0.0),
        (Format::R16, "a.r16", &r16, step * 0.51),
        (Format::Png16, "a.png", &Hints::default(), step * 0.51),
        (Format::Exr, "a.exr", &Hints::default(), 0.0),
        (Format::Tiff, "misnamed.png", &Hints::default(), 0.0),
    ] {
        let elevation = load(&written(format, &LAYOUT), name, hints).unwrap();
        assert_eq!((elevation.size, elevation.cell_size), (LAYOUT.size, LAYOUT.cell_size), "{name}");
        assert!(worst_error(&elevation) <= tolerance && elevation.warnings.is_empty(), "{name}: {elevation:?}");
    }
}

#[test]
fn byte_order_is_found_and_every_assumption_names_its_key() {
    let square = Layout { size: [33, 33], ..LAYOUT };
    for (format, width) in [(Format::R16, 2), (Format::F32, 4)] {
        let mut bytes = written(format, &square);
        let little = load(&bytes, "a.raw", &Hints::default()).unwrap();
        bytes.chunks_mut(width).for_each(<[u8]>::reverse);
        let big = load(&bytes, "a.raw", &Hints::default()).unwrap();
        assert_eq!(little.heights, big.heights);
        let warnings = big.warnings.join("\n");
        assert!(
            ["big-endian", "heightmap.byteOrder", "heightmap.size", "heightmap.cellSize"]
                .iter()
                .all(|key| warnings.contains(key))
        );
        assert_eq!(warnings.contains("heightmap.heightRange"), width == 2);
    }
}

#[test]
fn srtm_cells_follow_the_latitude_and_voids_are_filled() {
    let height = |index: usize| (index % 61 * 3 + index / 61 * 5) as i16;
    let is_void = |index: usize| (20..40).contains(&(index % 61)) && (10..30).contains(&(index / 61));
    let bytes: Vec<_> =
        (0..61 * 61).flat_map(|i| if is_void(i) { i16::MIN } else { height(i) }.to_be_bytes()).collect();
    let elevation = load(&bytes, "s61w072.HGT", &Hints::default()).unwrap();
    // A minute of arc at 60.5°.
    assert!(
        (elevation.cell_size[0] - 915.9).abs() < 0.2 && (elevation.cell_size[1] - 1857.0).abs() < 0.2,
        "{:?}",
        elevation.cell_size
    );
    assert!(elevation.heights.iter().enumerate().all(|(index, found)| (found - f32::from(height(index))).abs() < 1.0));
    assert!(elevation.warnings[0].starts_with("400 no-data"));
}

#[test]
fn an_ascii_grid_may_have_any_line_ends() {
    for end in ["\n", "\r\n", "\r"] {
        let read = |last_row: &str| {
            let text = ["ncols 2", "nrows 2", "cellsize 30", "", "10 20", last_row, ""].join(end);
            load(text.as_bytes(), "a.asc", &Hints::default())
        };
        let grid = read("30 40").unwrap();
        assert_eq!((grid.heights, grid.cell_size), (vec![10.0, 20.0, 30.0, 40.0], [30.0; 2]), "{end:?}");
        assert!(read("30 x").unwrap_err().to_string().starts_with("line 6 has x"), "{end:?}");
    }
}

#[test]
fn colour_encodings_are_told_apart() {
    for (pixel, metres) in [([1, 138, 136], 100.0), ([128, 100, 128], 100.5)] {
        let png = encode_png([2, 2], Pixel::Rgb8, &pixel.repeat(4)).unwrap();
        assert_eq!(load(&png, "a.png", &Hints::default()).unwrap().heights, [metres; 4]);
    }
    let grey = encode_png([2, 2], Pixel::Grey8, &[0, 51, 102, 255]).unwrap();
    let hints =
        Hints { height_range: Some([10.0, 20.0]), fit_to: Some([50.0, 80.0]), south_first: true, ..Hints::default() };
    let elevation = load(&grey, "a.png", &hints).unwrap();
    assert_eq!((elevation.heights, elevation.cell_size), (vec![14.0, 20.0, 10.0, 12.0], [50.0; 2]));
}

pub(crate) fn geotiff(scale: [f64; 3], north: f64, keys: &[[u16; 4]], compression: Compression) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let encoder = TiffEncoder::new(&mut file).unwrap();
    let mut encoder = encoder.with_compression(compression).with_predictor(Predictor::Horizontal);
    let mut image = encoder.new_image::<GrayI16>(3, 2).unwrap();
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &scale[..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 7.0, north, 0.0][..]).unwrap();
    tags.write_tag(Tag::GeoKeyDirectoryTag, &[&[1, 1, 0, keys.len() as u16], keys.as_flattened()].concat()[..])
        .unwrap();
    tags.write_tag(Tag::GdalNodata, "-9999").unwrap();
    image.write_data(&[100, 200, 300, 400, -9999, 600]).unwrap();
    file.into_inner()
}

#[test]
fn geotiff_units_and_directions_are_followed() {
    let read = |scale, north, keys: &[[u16; 4]]| {
        load(&geotiff(scale, north, keys, Compression::Lzw), "a.tif", &Hints::default()).unwrap()
    };
    let degrees = read([0.001, 0.001, 0.0], 60.001, &[[1024, 0, 1, 2]]);
    assert!((degrees.cell_size[0] - 55.80).abs() < 0.01 && (degrees.cell_size[1] - 111.41).abs() < 0.01);
    assert!((degrees.heights[4] - 400.0).abs() < 0.1);
    let feet = read([10.0, 10.0, 0.0], 0.0, &[[1024, 0, 1, 1], [3076, 0, 1, 9002], [4099, 0, 1, 9002]]);
    assert_eq!((feet.cell_size, feet.heights[0]), ([3.048; 2], 30.48));
    let mislabelled = read([10.0, 10.0, 0.0], 195_595.0, &[[1024, 0, 1, 2]]);
    assert!(mislabelled.cell_size == [10.0; 2] && mislabelled.warnings[0].contains("past the pole"));
    let in_feet_by_code = read([3.0, 3.0, 0.0], 200_000.0, &[[1024, 0, 1, 1], [3072, 0, 1, 2263], [4096, 0, 1, 5702]]);
    assert!((in_feet_by_code.cell_size[0] - 0.9144).abs() < 1e-4 && (in_feet_by_code.heights[0] - 30.48).abs() < 1e-3);
    let south_up = read([30.0, -30.0, 0.0], 0.0, &[[1024, 0, 1, 1]]);
    assert_eq!((south_up.cell_size, &south_up.heights[3..]), ([30.0; 2], &[100.0, 200.0, 300.0][..]));
}

#[test]
fn gdal_metadata_scales_the_first_band() {
    let scale = |items: &str| {
        let mut raster = raster::Raster::default();
        let gdal_metadata = format!("<GDALMetadata>{items}</GDALMetadata>\n");
        geokeys::GeoTags { gdal_metadata, ..Default::default() }.apply_to(&mut raster);
        raster.to_metres
    };
    let first = r#"<Item name="SCALE" sample="0" role="scale">0.5</Item><Item role = 'offset'> &#45;20 </Item>"#;
    let second = r#"<Item name="SCALE" sample="1" role="scale">9</Item>"#;
    assert_eq!(scale(&format!("{second}{first}")), Some([0.5, -20.0]));
    assert_eq!(scale(&format!(r#"<Item role="unittype">ft</Item>{first}"#)), Some([0.1524, -20.0 * 0.3048]));
    assert_eq!(scale(&format!("<!-- {first} -->")), None);
}

#[test]
fn heights_in_survey_feet_are_not_taken_for_plain_feet() {
    let mut tags = geokeys::GeoTags { pixel_scale: vec![1.0, 1.0, 0.0], ..Default::default() };
    tags.system.keys = vec![1, 1, 0, 1, crs::key::VERTICAL_SYSTEM, 0, 1, 6360];
    let mut raster = raster::Raster { size: [2, 2], ..Default::default() };
    tags.apply_to(&mut raster);
    assert!((raster.to_metres.unwrap()[0] - 1200.0 / 3937.0).abs() < 1e-12);
}

#[test]
fn a_square_of_bytes_is_not_taken_for_floats() {
    let bytes: Vec<u8> = (0..32 * 32).map(|i| (i % 32 * 5 + i / 32 * 3) as u8).collect();
    assert_eq!(load(&bytes, "a.raw", &Hints::default()).unwrap().size, [32, 32]);
}

#[test]
fn truncated_files_are_errors() {
    for (format, name) in
        [(Format::Png16, "a.png"), (Format::Exr, "a.exr"), (Format::Tiff, "a.tif"), (Format::F32, "a.f32")]
    {
        let bytes = written(format, &LAYOUT);
        for length in [0, 3, 9, 30, 101, bytes.len() / 2] {
            assert!(load(&bytes[..length], name, &Hints::default()).is_err(), "{name} cut to {length}");
        }
    }
}

#[test]
fn a_lying_header_is_refused_before_allocating() {
    for (side, reason) in [(16_000, "cannot hold"), (2_000_000_000, "the limit is")] {
        let mut file = Vec::new();
        ::png::Encoder::new(&mut file, side, side)
            .write_header()
            .unwrap()
            .write_chunk(::png::chunk::IDAT, &[0; 9])
            .unwrap();
        assert!(load(&file, "a.png", &Hints::default()).unwrap_err().to_string().contains(reason));
    }
}

#[test]
fn a_mercator_projection_is_known_when_its_keys_spell_it_out() {
    let keys = [[1024, 0, 1, 1], [3072, 0, 1, 32767], [3075, 0, 1, 7], [3076, 0, 1, 9001]];
    let file = geotiff([10.0, 10.0, 0.0], 8_400_000.0, &keys, Compression::Uncompressed);
    assert!((load(&file, "a.tif", &Hints::default()).unwrap().cell_size[0] - 5.0).abs() < 0.01);
}

#[test]
fn headers_of_arcinfo_and_envi_and_zeros_outside_an_outline_are_known() {
    let folder = tempfile::tempdir().unwrap();
    let opened = |name: &str, files: [(&str, &str); 2]| {
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        open(&[folder.path().join(name)], &Hints::default()).map_err(|error| format!("{error:#}"))
    };
    let (grid, units) = ("ncols 2\nnrows 2\ncellsize 10\n0 1000\n1000 1000", "Projection UTM\nUnits FEET\nZunits FEET");
    let file = opened("a.asc", [("a.asc", grid), ("a.prj", units)]).unwrap();
    assert!((file.cell_size[0] - 3.048).abs() < 1e-4 && (file.summary().heights[1] - 304.8).abs() < 0.01);
    assert!(matches!(&file.warnings()[..], [only] if only.contains("heightmap.noData")));
    assert!(
        opened("b.bil", [("b.bil", "1234"), ("b.hdr", "ENVI\nsamples = 2")]).err().unwrap().contains("gdal_translate")
    );
    assert!(opened("c.nc", [("c.nc", "CDF\x01"), ("d", "")]).err().unwrap().contains("gdal_translate -sds"));
}

#[test]
fn terrain_rgb_is_read_from_a_tiff_with_a_plane_for_each_colour() {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    let mut tags = encoder.image_directory().unwrap();
    let planes = [[1_u8; 4], [150; 4], [0, 10, 20, 30]].map(|plane| tags.write_data(&plane[..]).unwrap() as u32);
    let numbers = [(Tag::ImageWidth, 2_u16), (Tag::ImageLength, 2), (Tag::RowsPerStrip, 2), (Tag::SamplesPerPixel, 3)];
    for (tag, value) in numbers.into_iter().chain([(Tag::PhotometricInterpretation, 2), (Tag::PlanarConfiguration, 2)])
    {
        tags.write_tag(tag, value).unwrap();
    }
    tags.write_tag(Tag::BitsPerSample, &[8_u16; 3][..]).unwrap();
    tags.write_tag(Tag::StripOffsets, &planes[..]).unwrap();
    tags.write_tag(Tag::StripByteCounts, &[4_u32; 3][..]).unwrap();
    tags.finish().unwrap();
    assert_eq!(load(file.get_ref(), "a.tif", &Hints::default()).unwrap().heights, [393.6, 394.6, 395.6, 396.6]);
}
