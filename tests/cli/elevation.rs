//! Elevation files as people have them, and the places that are made of them.

use std::io::{Cursor, Write};
use std::ops::Range;

use serde_json::Value;

use crate::sandbox::Sandbox;

const COLUMNS: usize = 48;
const ROWS: usize = 40;
const UTM: &str = r#"PROJCS["WGS_1984_UTM_Zone_32N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000],PARAMETER["False_Northing",0],PARAMETER["Central_Meridian",9],PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0],UNIT["Meter",1]]"#;

/// Whole metres, from 20 to 820, with the summit off every axis.
fn hill(x: usize, z: usize) -> f32 {
    let away = (x as f32 - 29.0).hypot(z as f32 - 17.0);
    (20.0 + 800.0 * (-away * away / 90.0).exp()).round()
}

fn samples(height: impl Fn(usize, usize) -> f32) -> Vec<f32> {
    (0..COLUMNS * ROWS).map(|index| height(index % COLUMNS, index / COLUMNS)).collect()
}

/// Some columns of a grid of 30 m cells, as ESRI ASCII.
fn ascii(columns: Range<usize>, south: f64, height: impl Fn(usize, usize) -> f32) -> String {
    let (count, west) = (columns.len(), 500_000 + 30 * columns.start);
    let row = |z| columns.clone().map(|x| format!("{} ", height(x, z))).collect::<String>() + "\r\n";
    let rows: String = (0..ROWS).map(row).collect();
    format!(
        "ncols {count}\r\nNROWS {ROWS}\r\nxllcorner {west}\r\nyllcorner {south}\r\ncellsize 30\r\nNODATA_value -1\r\n{rows}"
    )
}

fn with_grid(south: f64, height: impl Fn(usize, usize) -> f32) -> Sandbox {
    let sandbox = Sandbox::new("{}");
    sandbox.write("a.asc", ascii(0..COLUMNS, south, height));
    sandbox.write("a.prj", UTM);
    sandbox
}

/// The heights of a world, and the size of its cells.
fn read(sandbox: &Sandbox, world: &str) -> (Vec<f32>, f64) {
    sandbox.run(&format!("export {world} -o out.f32"));
    let text = String::from_utf8(sandbox.read("out.f32.json")).unwrap();
    let description: Value = serde_json::from_str(text.split_once('\n').unwrap().1).unwrap();
    (sandbox.floats("out.f32"), description["heightmap"]["cellSize"].as_f64().unwrap())
}

fn dressed(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.run("new a.asc --dress")).unwrap()
}

#[test]
fn the_same_hill_is_read_from_every_kind_of_file() {
    let (sandbox, truth) = (with_grid(5e6, hill), samples(hill));
    let text = sandbox.read("a.asc");
    sandbox.write("misnamed.dem", &text);
    sandbox.write("b.bil", truth.iter().flat_map(|&height| (height as i16).to_be_bytes()).collect::<Vec<_>>());
    sandbox.write(
        "b.hdr",
        "BYTEORDER M\nNROWS 40\nNCOLS 48\nNBITS 16\nPIXELTYPE SIGNEDINT\nULXMAP 15\nULYMAP 900\nXDIM 30\nYDIM 30\n",
    );
    sandbox.write("c.flt", bytemuck::cast_slice(&truth));
    sandbox.write("c.hdr", "ncols 48\nnrows 40\nxllcorner 0\nyllcorner 0\ncellsize 30\nbyteorder LSBFIRST\n");
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&text).unwrap();
    sandbox.write("d.asc.gz", gzip.finish().unwrap());
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("folder/e.asc", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(&text).unwrap();
    sandbox.write("e.zip", zip.finish().unwrap().into_inner());
    let colors = truth
        .iter()
        .flat_map(|&height| <[u8; 3]>::try_from(&((height as u32 + 10_000) * 10).to_be_bytes()[1..]).unwrap());
    image::RgbImage::from_vec(48, 40, colors.collect()).unwrap().save(sandbox.path("f.webp")).unwrap();
    sandbox.write("f.wld", "30\n0\n0\n-30\n500015\n5001185\n");
    for name in ["a.asc", "misnamed.dem", "b.bil", "c.flt", "d.asc.gz", "e.zip", "f.webp"] {
        let (heights, cell) = read(&sandbox, name);
        assert!(cell == 30.0 && heights.iter().zip(&truth).all(|(a, b)| (a - b).abs() < 0.01), "{name}");
    }
}

#[test]
fn other_formats_are_named_with_the_line_that_converts_them() {
    let sandbox = Sandbox::new("{}");
    for (name, start, what) in [("grid.nc", "CDF\x01", "NetCDF"), ("a.dt0", "UHL1", "DTED"), ("a.xyz", "1 2 3", "XYZ")]
    {
        sandbox.write(&format!("data/{name}"), start);
        sandbox.says(&format!("check data/{name}"), 1, what);
        let quoted = if cfg!(windows) { format!(r#""data\{name}""#) } else { format!("'data/{name}'") };
        sandbox.says(&format!("check data/{name}"), 1, &format!("DEFLATE {quoted} converted.tif"));
    }
}

#[test]
fn undeclared_voids_and_impossible_ground_are_reported() {
    for marker in [-9999.0, -32768.0, 65535.0] {
        let sandbox = with_grid(5e6, |x, z| if x < 3 && z < 4 { marker } else { hill(x, z) });
        sandbox.says("check a.asc", 0, "12 no-data samples");
        assert!(read(&sandbox, "a.asc").0.iter().all(|height| (19.0..=820.0).contains(height)));
    }
    with_grid(5e6, |x, z| 70.0 * hill(x, z)).says("check a.asc", 0, "heightRange");
    with_grid(5e6, |_, _| 0.0).says("check a.asc", 0, "every sample is 0");
}

#[test]
fn neighbours_are_joined_by_their_coordinates_and_cropped() {
    let sandbox = Sandbox::new(r#"{ heightmap: { path: ["parts/a.asc", "parts/b.asc"] } }"#);
    sandbox.write("parts/a.asc", ascii(20..COLUMNS, 5e6, hill));
    sandbox.write("parts/b.asc", ascii(0..21, 5e6, hill));
    for world in ["world.json", "parts", "parts/b.asc parts/a.asc"] {
        assert_eq!(read(&sandbox, world).0, samples(hill), "{world}");
    }
    let (cropped, _) = read(&sandbox, "world.json --set heightmap.crop=500300,5000900,500900,5001200");
    assert_eq!(cropped, (0..200).map(|index| hill(10 + index % 20, index / 20)).collect::<Vec<_>>());
    sandbox.says("check world.json --set heightmap.crop=0,0,9,9", 1, "crop leaves nothing");
    sandbox.write("parts/b.asc", ascii(0..21, 5e6 + 11.0, hill));
    sandbox.says("check world.json", 1, "do not line up");
}

#[test]
fn an_exported_geotiff_lies_where_its_source_does() {
    let sandbox = with_grid(5e6, hill);
    sandbox.run("export a.asc -o a.tif");
    let crop = "--set heightmap.crop=500300,5000300,500900,5001000";
    assert_eq!(read(&sandbox, &format!("a.tif {crop}")), read(&sandbox, &format!("a.asc {crop}")));
    assert!(sandbox.run("new a.tif --dress").contains(r#""latitude": 45.2"#));
}

#[test]
fn a_place_is_dressed_by_its_latitude_and_only_when_asked() {
    let [equator, north] = [1e4, 7.2e6].map(|south| dressed(&with_grid(south, hill)));
    assert_eq!([&equator, &north].map(|world| &world["biomes"][0]["name"]), ["tropical", "tundra"]);
    assert!(
        equator["climate"]["snowLine"].as_f64() > Some(4500.0) && north["climate"]["treeLine"].as_f64() < Some(820.0)
    );
    assert_eq!(dressed(&with_grid(5e6, |x, z| 3.0 * hill(x, z)))["biomes"][0]["name"], "alpine");
    assert!(!with_grid(5e6, hill).run("new a.asc").contains("hydrology"));
}

#[test]
fn dressing_keeps_the_shape() {
    let sandbox = with_grid(5e6, hill);
    let (heights, _) = read(&sandbox, "a.asc --dress --resolution 48");
    let moved = heights.iter().zip(samples(hill)).filter(|(after, before)| (*after - before).abs() > 16.0).count();
    assert!(heights.len() == COLUMNS * ROWS && moved * 100 < heights.len(), "{moved} samples moved");
}

#[test]
fn zeros_holes_and_depths_round_an_island_are_all_sea() {
    for sea in [0.0, -1.0, -60.0] {
        // Its east coast is a cliff.
        let sandbox = with_grid(5e6, |x, z| if hill(x, z) < 26.0 || x > 36 { sea } else { hill(x, z) - 22.0 });
        assert_eq!(dressed(&sandbox)["hydrology"]["seaLevel"], 0);
        let places = sandbox.run("sample a.asc --dress --at -650,500 --at 500,-70 --at 165,-75");
        assert_eq!(places.lines().map(|line| line.contains("water")).collect::<Vec<_>>(), [true, true, false], "{sea}");
    }
}

#[test]
fn level_water_in_a_survey_is_a_lake() {
    let basin = |x: usize, z: usize| (500.0 + 9.0 * (x as f32 - 23.5).hypot(z as f32 - 19.5)).round().max(580.0);
    let places = with_grid(5e6, basin).run("sample a.asc --dress --at 20,10");
    let water = serde_json::from_str::<Value>(&places).unwrap()["water"].as_f64().unwrap();
    assert!((water - 580.0).abs() < 1.5, "{water}");
}

fn heights_at(sandbox: &Sandbox, arguments: &str) -> Vec<f64> {
    let lines = sandbox.run(&format!("sample {arguments}"));
    lines
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["height"].as_f64().unwrap())
        .collect()
}

#[test]
fn a_hole_in_one_sheet_shows_the_ground_of_the_next() {
    for (marker, keys) in [("0", ", noData: 0"), ("-9999", "")] {
        let sandbox = Sandbox::new(&format!("{{ heightmap: {{ path: 'sheets' {keys} }} }}"));
        let sheet = |middle: &str| {
            format!("ncols 3\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 10\n10 10 10\n10 {middle} 10\n10 10 10\n")
        };
        sandbox.write("sheets/a.asc", sheet(marker));
        sandbox.write("sheets/b.asc", sheet("90"));
        assert_eq!(heights_at(&sandbox, "world.json --at 0,0"), [90.0]);
    }
}

#[test]
fn an_export_never_joins_the_mosaic_that_it_comes_from() {
    let sandbox = Sandbox::new("{ heightmap: { path: 'dem' } }");
    sandbox.write("dem/a.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 2\n3 4\n");
    for world in ["world.json", "dem"] {
        sandbox.says(
            &format!("export {world} -o dem/edited.tif --force"),
            1,
            "would become part of this world's ground",
        );
    }
    sandbox.run("export world.json -o dem/edited.png");
}

#[test]
fn a_raw_export_stamps_at_its_own_scale() {
    let sandbox =
        Sandbox::new("{ tileSize: 256, segments: 256, edits: [{ type: 'stamp', path: 's.r16', size: [256, 64] }] }");
    sandbox.write(
        "s.json",
        "{ tileSize: 64, segments: 64, tiles: [4, 1], layers: [{ type: 'mountain', radius: 30, height: 40 }] }",
    );
    sandbox.run("export s.json -o s.r16");
    assert_eq!(heights_at(&sandbox, "world.json --at 0,0"), [40.0]);
}

#[test]
fn a_large_stamp_keeps_every_sample() {
    let sandbox = Sandbox::new(
        "{ tileSize: 64, segments: 64, edits: [{ type: 'stamp', path: 's.tif', size: [4200, 4200], falloff: 0 }] }",
    );
    let stripes = "{ type: 'waves', amplitude: 5, wavelength: 4 }";
    sandbox.write("s.json", format!("{{ tileSize: 4200, segments: 4200, layers: [{stripes}] }}"));
    sandbox.run("export s.json -o s.tif");
    let [stamped, own] = ["world.json", "s.json"]
        .map(|world| heights_at(&sandbox, &format!("{world} --at 0,0 --at 1,0 --at 2,0 --at 3,0")));
    assert!(stamped == own && own.iter().any(|height| height.abs() > 3.0), "{stamped:?} {own:?}");
}
