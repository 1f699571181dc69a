//! One target for each thing that we parse. `scripts/fuzz` runs them for longer, under a cap on memory.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use serde_json::json;
use tiff::encoder::Compression;
use xxhash_rust::xxh3::xxh3_64;

use super::mutator::{Mutator, fuzz};
use crate::World;
use crate::catalogue::Imported;
use crate::export::{Export, Options};
use crate::formats::bitmap;
use crate::formats::elevation::tests::{geotiff, written};
use crate::formats::elevation::{Format, Hints, Layout, decode};
use crate::formats::model::{self, ModelFile};
use crate::foundation::Monitor;
use crate::world::{BUILT_IN, Link};

const WORLD: &str = r##"// A bit of everything
{ version: 1, seed: 0x10, tileSize: 64.0, grid: [["g", null], 'gg'], terrain: { gain: .5 }, /* mid */
  layers: [{ type: "scatter", landform: { type: "crater" }, mask: { polygon: [[0, 0], [9, 0], [0, 9]] } }, // end
  ], edits: [{ type: "paint", material: 4, points: [[1, 2]], tile: 2 }],
  materials: [{ id: 4, color: "#aabbcc" }], markers: [{ cell: [0, 1], data: { a: [1.0, "é"] } }] }"##;

#[test]
fn world_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.json");
    let mut seeds: Vec<Vec<u8>> = BUILT_IN.iter().map(|(_, text)| *text).chain([WORLD; 6]).map(Into::into).collect();
    seeds.extend([
        b"{ size: 900, heightScale: 150 }".into(),
        format!("\u{feff}{WORLD}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ]);
    fuzz(1500, |mutator| {
        let seed = mutator.pick(&seeds);
        fs::write(&path, mutator.damage(seed)).unwrap();
        // Whatever loads must also save, over its own text, as the same world.
        if let Ok((mut world, text)) = World::open(&path) {
            world.set_all(&["seed=77", "markers.0.name=x", "layers.0=null"]).unwrap();
            assert_eq!(World::parse(&world.to_text(text.as_deref()).unwrap()).unwrap().document, world.document);
        }
    });
}

#[test]
fn assignments() {
    let seeds = [
        "terrain.erosion=1.2",
        "layers[0].mask.polygon.2.1=-5",
        "grid.1=g.",
        "markers.0.data.a.1={b:[1]}",
        "tiles=3,2",
    ];
    let original = World::parse(WORLD).unwrap();
    fuzz(1500, |mutator| {
        let (mut world, seed) = (original.clone(), mutator.pick(&seeds));
        match world.set(&String::from_utf8_lossy(&mutator.damage(seed.as_bytes()))) {
            Ok(()) => world.document.validate().unwrap(),
            Err(_) => assert_eq!(world, original),
        }
    });
}

#[test]
fn links() {
    let seeds = [
        "ridgeline:alps/seed=7/view.season=autumn/stand=1.5,900,-20.25,35,-4",
        "ridgeline:playground/objects.0=%7Bkind%3A%22rock%22%7D/fly=0,1,2,3,4,20,5",
        "ridgeline:view/view.mist=0.5/fly=0,1,2,3,4",
    ];
    fuzz(1500, |mutator| {
        let seed = mutator.pick(&seeds);
        let Ok(link) = Link::parse(&String::from_utf8_lossy(&mutator.damage(seed.as_bytes()))) else { return };
        assert_eq!(Link::parse(&link.to_string()).unwrap().land, link.land);
        assert!(World::of_link(&link).into_iter().all(|world| world.document.assets().is_empty()));
    });
}

/// Whatever is accepted must be usable ground.
fn read_elevation(bytes: &[u8], name: &str, hints: &Hints) {
    if let Ok(file) = decode(&mut Cursor::new(bytes), name, hints) {
        assert!(
            file.heights.len() == file.size[0] * file.size[1] && file.heights.iter().all(|height| height.is_finite())
        );
        assert!(file.cell_size.iter().all(|&cell| cell > 0.0 && cell.is_finite()));
    }
}

const LAYOUT: Layout = Layout { size: [12, 12], cell_size: [2.0; 2], height_range: [-20.0, 60.0] };

#[test]
fn raw_grids() {
    let seeds = [Format::R16, Format::F32].map(|format| written(format, &LAYOUT));
    fuzz(3000, |mutator| {
        let sides = [2, 12, 24, 72, 1 << 20];
        let hints = Hints {
            size: (mutator.below(3) == 0).then(|| [*mutator.pick(&sides), *mutator.pick(&sides)]),
            big_endian: *mutator.pick(&[None, Some(true), Some(false)]),
            no_data: *mutator.pick(&[None, Some(0.0)]),
            ..Hints::default()
        };
        let (seed, name) =
            (mutator.pick(&seeds), mutator.pick(&["a.r16", "a.f32", "a.raw", "N89E000.hgt", "S99W1.hgt"]));
        read_elevation(&mutator.damage(seed), name, &hints);
    });
}

#[test]
fn images() {
    let mut seeds = [Format::Png16, Format::Exr, Format::Tiff].map(|format| written(format, &LAYOUT)).to_vec();
    seeds.push(geotiff([30.0; 3], 0.0, &[], Compression::Lzw));
    fuzz(3000, |mutator| {
        let seed = mutator.pick(&seeds);
        read_elevation(&mutator.damage(seed), "a", &Hints::default());
    });
}

#[test]
fn models() {
    let seeds = model::tests::samples();
    fuzz(3000, |mutator| {
        let seed = mutator.pick(&seeds);
        let (description, data) = seed[20..].split_at(u32::from_le_bytes(seed[12..16].try_into().unwrap()) as usize);
        // Damage to the description alone gets past the checks of length.
        let text = mutator.damage(description);
        let head = [0x4654_6c67, 2, (20 + text.len() + data.len()) as u32, text.len() as u32, 0x4e4f_534a]
            .map(u32::to_le_bytes);
        for file in [[head.as_flattened(), &text, data].concat(), mutator.damage(seed)] {
            let file = ModelFile::decode(file, Path::new("nowhere"), 0);
            for model in file.and_then(|file| Imported::all_of(&file.into(), None, true)).unwrap_or_default() {
                assert!(model.size.is_finite() && model.size.min_element() > 0.0 && model.mesh().triangles() > 0);
            }
        }
    });
}

#[test]
fn masks_and_textures() {
    use image::ImageFormat::{Bmp, Jpeg, Png, Pnm, Tiff, WebP};
    let seeds = [Png, Jpeg, WebP, Bmp, Pnm, Tiff].map(|format| {
        let mut file = Cursor::new(Vec::new());
        image::RgbImage::from_fn(9, 7, |x, y| [(x * y) as u8; 3].into()).write_to(&mut file, format).unwrap();
        file.into_inner()
    });
    fuzz(2000, |mutator| {
        let file = mutator.pick(&seeds);
        let file = mutator.damage(file);
        assert!(bitmap::decode(&file).ok().is_none_or(|image| (1..=bitmap::MAX_SIDE).contains(&image.width())));
        read_elevation(&file, "a", &Hints::default());
    });
}

#[test]
fn esri_grids_and_archives() {
    use std::io::Write;
    let grid = b"ncols 3\nnrows 2\nxllcorner 10\nyllcorner 40\ncellsize 0.5\nNODATA_value -9999\n1 2 3\n4.5 -9999 6\n";
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("N10E010.hgt", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(&[3; 2 * 11 * 11]).unwrap();
    let seeds = [(grid.to_vec(), "a.asc"), (archive.finish().unwrap().into_inner(), "a.zip")];
    fuzz(3000, |mutator| {
        let (seed, name) = mutator.pick(&seeds);
        read_elevation(&mutator.damage(seed), name, &Hints::default());
    });
}

#[test]
fn geotiff_keys() {
    let ids = [1024, 1025, 2054, 3072, 3076, 3077, 4096, 4099];
    let values = [0, 1, 2, 3857, 6360, 9001, 9003, 9101, 32767, 65535];
    let numbers = [0.0, -1.0, 1e-3, 30.0, 90.0, 1e300, f64::NAN, f64::INFINITY];
    fuzz(3000, |mutator| {
        let mut key = |_| [*mutator.pick(&ids), *mutator.pick(&[0, 0, 34736, 34737]), 1, *mutator.pick(&values)];
        let keys: [[u16; 4]; 4] = std::array::from_fn(&mut key);
        let file = geotiff(
            std::array::from_fn(|_| *mutator.pick(&numbers)),
            *mutator.pick(&numbers),
            &keys,
            Compression::Uncompressed,
        );
        read_elevation(&file, "a.tif", &Hints::default());
        read_elevation(&mutator.damage(&file), "a.tif", &Hints::default());
    });
}

fn damage_state(mutator: &mut Mutator, folder: &Path) {
    let unit = mutator.pick(&["piece_0", "piece_1", "index"]);
    let state = |extension| folder.join(format!(".ridgeline/lod/{unit}.{extension}"));
    let record = fs::read(state("done")).unwrap();
    // Damage under a correct checksum gets past the first line of defence.
    let sealed = |text: &[u8]| [format!("\n{:016x} ", xxh3_64(text)).as_bytes(), text, b"\n"].concat();
    let (path, contents) = match mutator.below(3) {
        0 => (state("done"), mutator.damage(&record)),
        1 => (state("done"), sealed(&mutator.damage(record[18..].trim_ascii_end()))),
        _ => (state("log"), [sealed(b"../outside"), sealed(&mutator.damage(b"splat/tile_0.png [9,9]"))].concat()),
    };
    fs::write(path, contents).unwrap();
}

#[test]
fn resume_state() {
    let terrain = crate::tests::terrain("{segments: 4, tiles: [2, 1], terrain: {}}");
    fuzz(60, |mutator| {
        let root = tempfile::tempdir().unwrap();
        let (folder, outside) = (root.path().join("out"), root.path().join("outside"));
        let export = Export::new(&terrain, &Options::default(), &folder).unwrap();
        let images =
            || ["splat/tile_0.png", "height/tile_1/lod0/x0_z0.png"].map(|name| fs::read(folder.join(name)).unwrap());
        fs::write(&outside, "mine").unwrap();
        let run = || export.run(&export.guard(Path::new("")), &Monitor::default()).unwrap();
        run();
        let before = images();
        damage_state(mutator, &folder);
        // A forged record may claim another piece's file and remove it, which the next run puts right.
        (0..2).for_each(|_| _ = run());
        assert!(images() == before && outside.exists() && export.awaiting().is_empty());
    });
}

/// Strokes that cross, repeat a point or leave the world must give ground, and at worst a warning.
#[test]
fn sketches_and_lakes() {
    fuzz(25, |mutator| {
        let mut line = |least: usize| {
            let count = least + mutator.below(4);
            let mut number = || *mutator.pick(&[-9e4, -2000.0, -1999.0, -700.0, 0.0, 0.01, 300.0, 1500.0, 2000.0]);
            (0..count).map(|_| [number(), number()]).collect::<Vec<_>>()
        };
        let [ridges, rivers, lakes, coasts] =
            [2, 2, 3, 3].map(|least| json!([{ "points": line(least) }, { "points": line(least) }]));
        let (places, pond) = (line(0), json!([{ "type": "lake", "points": line(3) }]));
        let peak = |at| json!({ "position": at, "height": mutator.pick(&[-9000, 0, 700, 9000]) });
        let peaks: Vec<_> = places.into_iter().map(peak).collect();
        let sketch = json!({ "peaks": peaks, "ridges": ridges, "rivers": rivers, "lakes": lakes, "coasts": coasts });
        let hydrology = json!({ "resolution": 64, "seaLevel": mutator.pick(&[None, Some(20)]) });
        let world = json!({
            "tileSize": 4000, "segments": 64, "terrain": {}, "altitudeRange": [0, 900],
            "hydrology": hydrology, "sketch": sketch, "edits": pond,
        });
        let terrain = crate::tests::terrain(&world.to_string());
        assert!(
            (-20..20).map(|step| f64::from(step) * 99.0).all(|at| terrain.height_at(at, -at).is_finite()),
            "{world}"
        );
    });
}
