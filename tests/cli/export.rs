//! `export`. `scripts/check-formats` reads every format with other people's programs; these need none.

use std::fs;

use crate::sandbox::Sandbox;

/// 193 × 129 samples a metre apart, with a hole at tile 5.
const WORLD: &str = "{
    tileSize: 64, segments: 64, grid: ['ggg', 'gg.'], terrain: {heightScale: 30},
    layers: [{type: 'mountain', center: [-60, -30], radius: 25, height: 40}],
    forest: {density: 500, altitudeMin: 0}, objects: [{name: '../Big rocks', spacing: 6}],
    markers: [{name: 'inn', cell: [1, 0], data: {beds: 4}}],
}";
const LOD: &str = "export world.json --format lod --node-samples 17";

fn number(value: &serde_json::Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn every_node_holds_the_worlds_samples_and_their_true_bounds() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.run("export world.json -o truth.f32");
    sandbox.run(&format!("{LOD} -o out"));
    let (truth, manifest, nodes) =
        (sandbox.floats("truth.f32"), sandbox.json("out/manifest.json"), sandbox.json("out/height_info.json"));
    assert_eq!(nodes.as_array().unwrap().len(), 5 * (16 + 4 + 1));
    for node in nodes.as_array().unwrap() {
        let [tile, level, x, z] = ["tileIndex", "lod", "tilePosX", "tilePosZ"].map(|key| number(&node[key]) as usize);
        let corner = (tile / 3 * 64 + ((z * 16) << level)) * 193 + tile % 3 * 64 + ((x * 16) << level);
        let square =
            |side: usize, step: usize| (0..side * side).map(move |i| corner + (i / side * 193 + i % side) * step);
        let ground = || square((16 << level) + 1, 1).map(|index| f64::from(truth[index]));
        assert_eq!(
            [number(&node["minHeight"]), number(&node["maxHeight"])],
            [f64::min, f64::max].map(|pick| ground().reduce(pick).unwrap())
        );
        let [low, high] = ["minHeight", "maxHeight"].map(|key| number(&manifest["tiles"][tile][key]));
        let (width, values) = sandbox.grey_png(&format!("out/height/tile_{tile}/lod{level}/x{x}_z{z}.png"));
        assert_eq!(width, 17);
        for (index, value) in square(17, 1 << level).zip(values) {
            assert!(((f64::from(truth[index]) - low) / (high - low) * 65535.0 - f64::from(value)).abs() <= 0.500_001);
        }
    }
    let inn = &manifest["markers"][0];
    assert_eq!((number(&inn["position"][1]), number(&inn["data"]["beds"])), (truth[32 * 193 + 96].into(), 4.0));
}

#[test]
fn the_listed_trees_are_the_worlds_trees() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.run(&format!("{LOD} -o out"));
    let lists = (0..5).flat_map(|tile| sandbox.floats(&format!("out/instances/tile_{tile}/forest.bin")));
    let mut listed: Vec<_> =
        lists.collect::<Vec<_>>().chunks(5).map(|record| [0, 1, 2, 3].map(|i| record[i].to_bits())).collect();
    let terrain = ridgeline::Terrain::build(&ridgeline::World::parse(WORLD).unwrap()).unwrap();
    let bits = |tree: &ridgeline::Instance| {
        [tree.position[0], tree.position[1], tree.position[2], tree.scale].map(f32::to_bits)
    };
    let mut trees: Vec<_> = terrain.trees(terrain.bounds()).iter().map(bits).collect();
    listed.sort_unstable();
    trees.sort_unstable();
    assert!(trees.len() > 100 && listed == trees);
}

#[test]
fn a_shared_range_gives_identical_borders_and_nothing_may_clip() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.run(&format!("{LOD} --range world -o out"));
    let [north, south] = [0, 3].map(|tile| sandbox.grey_png(&format!("out/height/tile_{tile}/lod2/x0_z0.png")).1);
    assert_eq!(north[16 * 17..], south[..17]);
    sandbox.says(&format!("{LOD} --range -100,20 -o clipped"), 1, "does not fit --range");
}

#[test]
fn flat_odd_and_tiny_worlds_export_in_every_format() {
    for world in ["{tileSize: 30, segments: 37, grid: ['g.', 'gg']}", "{segments: 1, terrain: {}, forest: {count: 9}}"]
    {
        let sandbox = Sandbox::new(world);
        for format in ["f32", "png16", "r16", "exr", "tiff", "glb", "lod", "scene", "unity", "unreal", "godot"] {
            sandbox.run(&format!("export world.json --format {format} -o {format}"));
        }
        let tile = &sandbox.json("unity/manifest.json")["tiles"][0];
        assert!(number(&tile["terrainSize"][1]) >= 1.0 && number(&tile["minHeight"]).is_finite());
    }
}

#[test]
fn separate_runs_add_up_to_the_bytes_of_one() {
    let sandbox = Sandbox::new(WORLD);
    for format in ["lod", "scene", "unity", "unreal", "godot"] {
        sandbox.run(&format!("export world.json --format {format} -o {format}-whole --threads 3"));
        for tiles in ["4-5", "0,2", "1,3"] {
            sandbox.run(&format!("export world.json --format {format} -o {format}-parts --tiles {tiles} --threads 1"));
        }
        assert!(sandbox.tree(&format!("{format}-whole")) == sandbox.tree(&format!("{format}-parts")), "{format}");
    }
}

#[test]
fn a_farms_folders_can_be_merged() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.run(&format!("{LOD} -o whole"));
    for tiles in ["0-1", "2-4"] {
        sandbox.run(&format!("{LOD} --tiles {tiles} -o {tiles}"));
        sandbox.tree(tiles).iter().for_each(|(name, contents)| sandbox.write(&format!("merged/{name}"), contents));
    }
    assert!(sandbox.run(&format!("{LOD} -o merged")).contains("0 built, 5 up to date"));
    assert_eq!(sandbox.differences("whole", "merged"), [""; 0]);
}

#[test]
fn only_the_tiles_that_a_change_reaches_are_rebuilt() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.run(&format!("{LOD} -o out"));
    let inside_one = "--set edits.0={type:'mountain',center:[64,-32],radius:9}";
    let confined_to_one = "--set edits.0={type:'crater',center:[64,-32],radius:15,tile:2}";
    let painted = "--set edits.0={type:'paint',material:10,radius:4,points:[[64.5,-31.5]]}";
    for change in [inside_one, confined_to_one, painted] {
        let output = sandbox.run(&format!("{LOD} {change} -o out"));
        assert!(output.contains("1 built, 4 up to date"), "{change}: {output}");
        sandbox.run(&format!("{LOD} {change} -o fresh"));
        assert_eq!(sandbox.differences("out", "fresh"), [""; 0]);
        fs::remove_dir_all(sandbox.path("fresh")).unwrap();
    }
    assert_eq!(sandbox.grey_png("out/splat/tile_2.png").1[32 * 64 + 32], 10);
}

#[test]
fn lost_files_come_back_and_files_that_no_longer_belong_go() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.run(&format!("{LOD} -o out"));
    fs::remove_file(sandbox.path("out/height/tile_1/lod0/x3_z3.png")).unwrap();
    assert!(sandbox.run(&format!("{LOD} -o out")).contains("1 built"));
    for folder in ["out", "fresh"] {
        sandbox.run(&format!("{LOD} --levels 2 --set grid.1=g --set forest=null -o {folder}"));
    }
    assert_eq!(sandbox.differences("out", "fresh"), [""; 0]);
}

#[test]
fn other_peoples_files_are_never_lost() {
    let sandbox = Sandbox::new(WORLD);
    for name in ["a/manifest.json", "b/splat/tile_0.png"] {
        sandbox.write(name, "mine");
        sandbox.says(&format!("{LOD} -o {}", &name[..1]), 1, "did not write it");
        assert_eq!(sandbox.read(name), b"mine");
    }
    sandbox.says("export alpine --format f32 -o world.json", 1, "no export wrote it");
    sandbox.says("export alpine --format f32 -o world", 1, "world.json exists");

    sandbox.run(&format!("{LOD} -o out"));
    sandbox.write("out/splat/tile_0.png", "painted over");
    assert!(sandbox.run(&format!("{LOD} -o out")).contains("was changed after it was exported"));
    assert!(sandbox.tree("out").values().any(|contents| contents == b"painted over"));
}

#[test]
fn single_files_import_back_at_their_true_scale() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.run("export world.json -o truth.f32");
    for (name, tolerance) in [("a.f32", 0.0), ("a.tif", 0.0), ("a.exr", 0.0), ("a.png", 1e-3), ("a.r16", 1e-3)] {
        sandbox.run(&format!("export alpine --set segments=8 -o {name}"));
        sandbox.run(&format!("export world.json -o {name}"));
        assert!(sandbox.run(&format!("check {name}")).contains("192 × 128 m"), "{name}");
        sandbox.run(&format!("export {name} --set layers.0={{type:'waves',amplitude:0}} -o back.f32"));
        let (back, truth) = (sandbox.floats("back.f32"), sandbox.floats("truth.f32"));
        assert!(back.len() == truth.len() && back.iter().zip(truth).all(|(a, b)| (a - b).abs() <= tolerance), "{name}");
    }
}

#[test]
fn tiles_and_resolution_pick_the_worlds_own_samples() {
    let sandbox = Sandbox::new(WORLD);
    sandbox.run("export world.json -o truth.f32");
    let truth = sandbox.floats("truth.f32");
    for (flags, first, columns, rows, step) in
        [("--tiles 1,5", 64, 129, 129, 1), ("--resolution 49", 0, 49, 33, 4), ("--resolution 4", 0, 4, 3, 64)]
    {
        sandbox.run(&format!("export world.json {flags} -o part.f32"));
        let picked: Vec<_> =
            (0..columns * rows).map(|i| truth[first + (i / columns * 193 + i % columns) * step]).collect();
        assert!(sandbox.floats("part.f32") == picked, "{flags}");
    }
}

#[test]
fn tiles_exported_apart_equal_one_export_where_water_and_roads_cross_them() {
    let sandbox = Sandbox::new(
        "{tileSize: 256, segments: 128, tiles: [2, 2], terrain: {heightScale: 60, frequency: 0.004}, forest: {density: 200},
          hydrology: {}, roads: [{waypoints: [[-200, -150], [200, 170]], maxGrade: 0.3}]}",
    );
    sandbox.run("export world.json --format lod -o whole");
    for tile in [3, 0, 2, 1] {
        sandbox.run(&format!("export world.json --format lod --tiles {tile} --threads 1 -o parts"));
    }
    assert_eq!(sandbox.differences("whole", "parts"), [""; 0]);
    let features = sandbox.json("whole/features.json");
    let tile_of = |point: &serde_json::Value| [0, 2].map(|axis| number(&point[axis]) > 0.0);
    let crosses = |line: &serde_json::Value| {
        line["points"].as_array().unwrap().windows(2).any(|ends| tile_of(&ends[0]) != tile_of(&ends[1]))
    };
    for (lines, mask) in [("rivers", "water"), ("roads", "road")] {
        assert!(features[lines].as_array().unwrap().iter().any(crosses), "no {lines} cross a border");
        assert!(
            (0..4).any(|tile| sandbox.grey_png(&format!("whole/{mask}/tile_{tile}.png")).1.contains(&255)),
            "{mask}"
        );
    }
}
