//! Climate, the lands that follow it, and the seasons.

use serde_json::Value;

use crate::sandbox::Sandbox;

const HILL: &str = r#"{ tileSize: 800, segments: 200, layers: [{ type: "mountain", radius: 380, height: 73 }],
    biomes: [{ name: "alpine" }], climate: { treeLine: 1900, snowLine: 2700 } }"#;

/// The names of the materials that an export's splat holds, and the heights of its trees.
fn cover(sandbox: &Sandbox, flags: &str) -> (Vec<String>, Vec<f32>) {
    sandbox.run(&format!("export world.json --format lod -o out {flags}"));
    let (manifest, (_, splat)) = (sandbox.json("out/manifest.json"), sandbox.grey_png("out/splat/tile_0.png"));
    let is_used = |material: &&Value| splat.contains(&(material["id"].as_u64().unwrap() as u16));
    let names = manifest["materials"].as_array().unwrap().iter().filter(is_used).map(|it| it["name"].to_string());
    (names.collect(), sandbox.floats("out/instances/tile_0/forest.bin").chunks(5).map(|tree| tree[1]).collect())
}

#[test]
fn snow_and_trees_go_by_metres_and_not_by_the_worlds_range() {
    let sandbox = Sandbox::new(HILL);
    let has_snow = |names: &[String]| names.iter().any(|name| name.contains("snow"));
    let (names, trees) = cover(&sandbox, "");
    assert!(!has_snow(&names) && trees.iter().any(|&height| height > 50.0), "{names:?}");
    let (names, trees) = cover(&sandbox, "--set climate.treeLine=-2000 --set climate.snowLine=-900");
    assert!(has_snow(&names) && trees.is_empty(), "{names:?}");
}

#[test]
fn biomes_share_a_world_by_their_masks() {
    let desert = r#"--set biomes.1={name:"desert",mask:{circle:{center:[200,0],radius:150}}}"#;
    let (names, _) = cover(&Sandbox::new(HILL), desert);
    assert!(["alpine", "desert"].iter().all(|biome| names.iter().any(|name| name.contains(biome))), "{names:?}");
}

#[test]
fn a_season_is_only_a_view() {
    let sandbox = Sandbox::new(HILL);
    for season in ["summer", "winter"] {
        sandbox.run(&format!("export world.json --format lod -o {season} --set view.season={season}"));
    }
    assert_eq!(sandbox.differences("summer", "winter"), [""; 0]);
}

#[test]
fn the_island_stands_in_open_sea() {
    let places = Sandbox::new("{}").run("sample island --at -6000,0 --at 6000,0 --at 0,-6000 --at 0,6000");
    assert_eq!(places.matches(r#""water":0.0"#).count(), 4, "{places}");
}
