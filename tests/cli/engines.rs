//! What the folders for engines hold besides the ground. `scripts/check-engines` opens them in the engines themselves.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::sandbox::{HOUSE, Sandbox};

fn asymmetric() -> Sandbox {
    let sandbox = Sandbox::new(include_str!("../data/asymmetric.json"));
    sandbox.write("house.glb", HOUSE);
    sandbox
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn node_names(sandbox: &Sandbox, path: &str) -> Vec<String> {
    gltf::Gltf::from_slice(&sandbox.read(path))
        .unwrap()
        .nodes()
        .filter_map(|node| node.name().map(String::from))
        .collect()
}

/// Every file that a manifest names.
fn named_files(value: &Value, found: &mut BTreeSet<String>) {
    match value {
        Value::String(text) if text.ends_with(".glb") || text.starts_with("textures/") => {
            _ = found.insert(text.clone())
        }
        Value::Array(items) => items.iter().for_each(|item| named_files(item, found)),
        Value::Object(keys) => keys.values().for_each(|item| named_files(item, found)),
        _ => {}
    }
}

#[test]
fn a_scene_holds_the_worlds_heights_and_instances_at_every_level() {
    let sandbox = asymmetric();
    ["-o truth.f32", "--format lod -o lod", "--format scene -o scene"]
        .iter()
        .for_each(|flags| _ = sandbox.run(&format!("export world.json {flags}")));
    let (truth, tile) = (sandbox.floats("truth.f32"), "scene/world/data/tile_4");
    for (level, rows) in list(&sandbox.json(&format!("{tile}/index.json"))["nodes"]).iter().enumerate() {
        for (x, z) in (0..list(rows).len()).flat_map(|z| (0..list(&rows[0]).len()).map(move |x| (x, z))) {
            let lines =
                |node: usize| BTreeSet::from_iter((0..=256).map(|line| 600 + ((node * 256 + line) << level).min(600)));
            let (columns, truth) = (lines(x), &truth);
            let expected: Vec<_> = lines(z)
                .into_iter()
                .flat_map(|row| columns.iter().map(move |column| truth[row * 1801 + column]))
                .collect();
            assert!(sandbox.floats(&format!("{tile}/lod{level}/x{x}_z{z}.f32")) == expected, "{level} {x} {z}");
        }
    }
    let places = |path: &str| BTreeSet::from_iter(sandbox.places(path).into_iter().map(|at| at.map(f32::to_bits)));
    assert!(places("lod/instances/tile_4/forest.bin").len() > 500);
    assert_eq!(places(&format!("{tile}/forest.bin")), places("lod/instances/tile_4/forest.bin"));
}

#[test]
fn every_pack_has_the_models_textures_and_water_that_it_names_and_places_in_its_own_axes() {
    let sandbox = asymmetric();
    let packs = [
        ("scene", "world/data/", None),
        ("unity", "", Some([230.0, -185.0, 330.0])),
        ("unreal", "", Some([23000.0, 18500.0, 330.0])),
        ("godot", "", Some([0.0, 0.0, 30.0])),
    ];
    for (format, art, place) in packs {
        sandbox.run(&format!("export world.json --format {format} -o {format}"));
        let (manifest, mut named) = (sandbox.json(&format!("{format}/manifest.json")), BTreeSet::new());
        named_files(&manifest, &mut named);
        let files = sandbox.tree(format).into_keys().filter_map(|path| path.strip_prefix(art).map(String::from));
        assert_eq!(named, files.filter(|path| path.ends_with(".glb") || path.starts_with("textures/")).collect());
        let nodes = |file: &Value| node_names(&sandbox, &format!("{format}/{art}{}", file.as_str().unwrap()));
        for model in list(&manifest["scatterLayers"]).iter().flat_map(|layer| list(&layer["models"])) {
            assert_eq!(nodes(&model["file"]).len(), list(&model["lodDistances"]).len());
        }
        assert_eq!(nodes(&manifest["markers"][0]["model"]["file"]), ["house_LOD0", "house_LOD1", "house_LOD2"]);
        assert!(["lake_0", "river_0"].iter().all(|name| nodes(&manifest["water"]["file"]).contains(&name.to_string())));
        assert_eq!(nodes(&manifest["bridges"])[0], "bridge_0");

        let Some(mut expected) = place else { continue };
        if let Some([east, south]) = manifest["godotOffset"].as_array().map(Vec::as_slice) {
            (expected[0], expected[1]) = (230.0 + east.as_f64().unwrap(), 185.0 + south.as_f64().unwrap());
        }
        let inn = &sandbox.json(&format!("{format}/places.json"))["markers"][0];
        let found =
            [&inn["position"]["x"], &inn["position"][if format == "unreal" { "y" } else { "z" }], &inn["rotation"]];
        assert_eq!(found.map(|number| number.as_f64().unwrap()), expected, "{format}");
    }
    let lines = |name: &str| {
        sandbox.read(&format!("unity/tile_x1_y1/instances/forest.{name}")).split(|&byte| byte == b'\n').count()
    };
    assert_eq!(lines("csv"), lines("models.txt"));
    assert!(
        image::open(sandbox.path("godot/piece_x0_y0/color.png"))
            .unwrap()
            .into_rgba8()
            .pixels()
            .all(|pixel| pixel[3] == 128)
    );
}

#[test]
fn a_glb_never_opens_as_a_bare_hill() {
    let sandbox = asymmetric();
    let required =
        || gltf::Gltf::from_slice_without_validation(&sandbox.read("a.glb")).unwrap().extensions_required().count();
    for flags in ["--instancing", "--set forest={count:30000}"] {
        assert!(sandbox.run(&format!("export world.json --resolution 65 {flags} -o a.glb")).contains("--format scene"));
        assert_eq!(required(), 1);
    }
    sandbox.run("export world.json --resolution 65 --set forest={count:30000} --no-instancing -o a.glb");
    assert_eq!(required(), 0);
    assert!(!sandbox.run("export world.json --resolution 65 -o a.glb").contains("warning"));
    let names = node_names(&sandbox, "a.glb");
    assert!(names.iter().filter(|name| *name == "forest").count() > 5000);
    assert!(["lake_0", "river_0", "bridge_0", "inn"].iter().all(|name| names.contains(&name.to_string())));
}

const HILLS: &str = "{tileSize: 100, segments: 100, tiles: [3, 2], terrain: {heightScale: 30}, altitudeRange: [0, 40]}";

#[test]
fn a_range_with_headroom_is_kept_until_the_ground_outgrows_it() {
    let sandbox = Sandbox::new(HILLS);
    let export = |height: u32| {
        sandbox.run(&format!("export world.json --format unity --range headroom --set edits.0={{type:'mountain',center:[100,50],radius:20,height:{height}}} -o out"))
    };
    let said = [1, 40, 400, 380].map(export);
    assert!(
        said.iter().zip(["6 built", "1 built", "6 built", "1 built"]).all(|(said, built)| said.contains(built)),
        "{said:?}"
    );
}

#[test]
fn unreal_takes_a_small_world_whole() {
    let sandbox = Sandbox::new(HILLS);
    sandbox.run("export world.json --format unreal -o out");
    assert!(String::from_utf8(sandbox.read("out/README.txt")).unwrap().contains("--whole"));
    sandbox.run("export world.json --format unreal --whole -o out");
    let ((width, heights), scale) =
        (sandbox.grey_png("out/height.png"), &sandbox.json("out/manifest.json")["tiles"][0]["scale"]);
    assert_eq!([width, heights.len() / width], [505, 379]);
    assert_eq!(
        [504.0 * scale[0].as_f64().unwrap(), 378.0 * scale[1].as_f64().unwrap()].map(f64::round),
        [30000.0, 20000.0]
    );
    assert!(!sandbox.path("out/height_x0_y0.png").exists());
    sandbox.says("export world.json --set segments=4096 --format unreal --whole -o large", 2, "8129");
}

#[test]
fn a_scene_of_one_tile_starts_on_that_tile() {
    let sandbox = asymmetric();
    sandbox.run("export world.json --format scene --tiles 0 -o scene");
    let view = &sandbox.json("scene/world/data/world.json")["view"];
    assert_eq!([&view["spawn"][0], &view["spawn"][2], &view["camera"][0]], [-450.0, -225.0, -450.0]);
}
