//! `check`, `new`, `schema`, `sample` and `bench bake`, and what all commands share.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const HILL: &str = "{tileSize: 30, segments: 30, grid: ['gg', 'g.'], layers: [{type: 'mountain', center: [-5, -3], radius: 9, height: 7}]}";

#[test]
fn sample_prints_a_line_for_each_place_and_null_over_a_hole() {
    let output = Sandbox::new(HILL).run("sample world.json --at -5,-3 --at 15,15 --set layers.0.height=8");
    let lines: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines[0], json!({ "x": -5.0, "z": -3.0, "height": 8.0, "slope": 1.0 }));
    assert_eq!(lines[1], json!({ "x": 15.0, "z": 15.0, "height": null, "slope": null }));
}

#[test]
fn failures_exit_with_one_and_wrong_calls_with_two() {
    let sandbox = Sandbox::new("{\n  terrain: { octaves: 99 } }");
    sandbox.says("check world.json", 1, "world.json:2:23: terrain.octaves: 99 is out of range");
    sandbox.says("check alpin", 1, "did you mean the built-in world alpine?");
    sandbox.says("check alpine --set heightmap.path=none.tif", 1, "none.tif");
    sandbox.says("check alpine --set terrain.erosoin=1", 2, "did you mean \"erosion\"?");
    sandbox.says("check alpine --threads 0", 2, "--threads");
    sandbox.says("sample alpine --at 1,nan", 2, "expected 2 numbers");
    sandbox.says("export alpine -o out", 2, "give --format");
    sandbox.says("export alpine -o a.png --tiles 1", 2, "there is no tile 1");
    sandbox.says("export alpine -o a.png --levels 2", 2, "does not apply");
    sandbox.says("export alpine -o none/a.png", 1, "there is no folder none");
}

#[test]
fn check_prints_the_size_and_spacing() {
    let output = Sandbox::new(HILL).run("check world.json");
    assert!(["60 × 60 m", "3 with ground", "spacing   1 m"].iter().all(|fact| output.contains(fact)), "{output}");
}

#[test]
fn new_writes_the_same_world_and_replaces_nothing_unasked() {
    let sandbox = Sandbox::new(HILL);
    sandbox.run("new alpine --seed -7 -o Höhe.json");
    assert_eq!(sandbox.run("sample Höhe.json --at 5,5"), sandbox.run("sample alpine --seed -7 --at 5,5"));
    sandbox.says("new alpine -o world.json", 1, "already exists");
    assert_eq!(sandbox.read("world.json"), HILL.as_bytes());
}

#[test]
fn the_schema_has_descriptions_and_ranges() {
    let schema: Value = serde_json::from_str(&Sandbox::new("").run("schema")).unwrap();
    let octaves = &schema["$defs"]["Fractal"]["properties"]["octaves"];
    assert!(octaves["description"].is_string() && octaves["maximum"] == 16 && schema["additionalProperties"] == false);
}

#[test]
fn a_closed_output_is_no_failure() {
    let (sandbox, (reader, writer)) = (Sandbox::new(""), std::io::pipe().unwrap());
    drop(reader);
    let output = sandbox.command("schema").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn an_elevation_file_is_a_world_and_says_what_it_assumed() {
    let sandbox = Sandbox::new("");
    sandbox.write("höhe.R16", (0..25u16).flat_map(|index| (index * 2000).to_le_bytes()).collect::<Vec<_>>());
    sandbox.says("check höhe.R16", 0, "heightmap.heightRange");
    let output =
        sandbox.run("sample höhe.R16 --set heightmap.heightRange=0,65535 --set heightmap.cellSize=2 --at 4,-4");
    assert!(output.contains("\"height\":8000.0"), "{output}");
}

#[test]
fn bench_bake_reports_times_and_trees() {
    let output = Sandbox::new("{terrain: {}, forest: {count: 2000}}").run("bench bake world.json --runs 1");
    let figures: Value = serde_json::from_str(&output).unwrap();
    assert!(figures["terrainMs"].is_f64() && figures["forestMs"].is_f64());
    assert!(figures["trees"].as_u64().unwrap().abs_diff(2000) < 100, "{output}");
}

#[test]
fn places_are_printed_and_exported_and_a_real_one_has_only_its_height() {
    let sandbox = Sandbox::new("{ layers: [{ type: 'mountain', radius: 60, height: 30 }] }");
    let first = |world: &str| -> serde_json::Value {
        serde_json::from_str(sandbox.run(&format!("places {world}")).lines().next().unwrap()).unwrap()
    };
    assert_eq!(first("world.json")["position"], serde_json::json!([0.0, 30.0, 0.0]));
    sandbox.run("export world.json --format lod -o out");
    assert_eq!(sandbox.json("out/manifest.json")["places"][0], first("world.json"));
    sandbox.run("export world.json -o hill.tif");
    assert_eq!(first("hill.tif")["name"], "Summit 30 m");
}
