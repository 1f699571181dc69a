//! The job of `docs/editing.md`, from a new world to its export.

use serde_json::Value;

use crate::sandbox::{HOUSE, Sandbox};

const EXPORT: &str = "export level.json --format lod --tiles 45 -o out";

fn number(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

#[test]
fn every_part_of_the_level_is_in_the_export() {
    let sandbox = Sandbox::new("{}");
    sandbox.write("house.glb", HOUSE);
    let changes: String = include_str!("../data/job.txt").lines().map(|change| format!(" --set {change}")).collect();
    sandbox.run(&format!("new frontier{changes} -o level.json"));
    sandbox.run(EXPORT);
    // The tile's north-west corner is at 0, -2048, and a texel of a density mask is 2 m.
    let in_wood = |[x, z]: &[f32; 2]| (x - 1850.0).hypot(z + 1750.0) < 100.0;
    let trees = |within: &dyn Fn(&[f32; 2]) -> bool| {
        sandbox.places("out/instances/tile_45/forest.bin").iter().filter(|at| within(at)).count()
    };
    let before = trees(&in_wood);
    sandbox.paint("out/instances/tile_45/forest.png", |x, y, level| {
        if in_wood(&[2.0 * x as f32, 2.0 * y as f32 - 2048.0]) { 255 } else { level }
    });
    sandbox.run("import level.json out");
    sandbox.run(EXPORT);
    assert!(trees(&in_wood) > before + 300, "the wood: {before}, then {}", trees(&in_wood));

    let ground = |world: &str| {
        sandbox.run(&format!("export {world} --tiles 45 --resolution 1025 -o tile.f32"));
        let heights = sandbox.floats("tile.f32");
        move |x: usize, z: i32| heights[(z + 2048) as usize / 2 * 1025 + x / 2]
    };
    let (bare, shaped) = (ground("frontier"), ground("level.json"));
    let rise = |x, z| shaped(x, z) - bare(x, z);
    assert!((260.0..320.0).contains(&rise(1250, -330)) && rise(400, -330) == 0.0, "the mountain: {}", rise(1250, -330));
    let material = sandbox.grey_png("out/splat/tile_45.png").1[(2048 - 1400) * 2048 + 800];
    assert!(
        rise(800, -1400) < -10.0 && material == 3 && trees(&|[x, z]| (x - 800.0).hypot(z + 1400.0) < 60.0) == 0,
        "the arena"
    );

    let features = sandbox.json("out/features.json");
    let distance = |point: &Value, [x, z]: [f32; 2]| (number(&point[0]) - x).hypot(number(&point[2]) - z);
    let lane = features["roads"].as_array().unwrap().iter().find(|road| road["name"] == "lane").unwrap();
    assert!(distance(lane["points"].as_array().unwrap().last().unwrap(), [1368.0, -1280.0]) < 5.0, "the road");
    let mut river = features["rivers"].as_array().unwrap().iter().flat_map(|river| river["points"].as_array().unwrap());
    assert!(river.any(|point| distance(point, [1396.0, -1318.0]) < 50.0), "the river");

    sandbox.run("export level.json --tiles 45 --resolution 65 -o village.glb");
    let file = gltf::Gltf::from_slice_without_validation(&sandbox.read("village.glb")).unwrap();
    let houses = file.nodes().filter(|node| node.mesh().is_some_and(|mesh| mesh.name() == Some("house")));
    assert_eq!(houses.filter_map(|node| node.name()).collect::<Vec<_>>(), ["inn", "mill", "smithy"]);
}
