//! Many layers that rest on each other.

use xxhash_rust::xxh3::xxh3_64;

use crate::World;
use crate::tests::terrain;

fn heights_hash(layers: &str) -> String {
    let terrain =
        terrain(&format!("{{ tileSize: 300, segments: 300, terrain: {{ talusPasses: 0 }}, layers: [{layers}] }}"));
    format!("{:016x}", xxh3_64(bytemuck::cast_slice(&terrain.bake(terrain.bounds()).unwrap().heights)))
}

/// The hashes are version 1's, which worked out every copy's ground afresh.
#[test]
fn copies_rest_on_the_copies_before_them_as_in_version_1() {
    let cases = [
        (
            "mask: { altitude: { max: 0.6, feather: 0.2 } }, landform: { type: 'crater', radius: 9, floorRadius: 2 }",
            "378b6e8433df60ae",
        ),
        (
            "mask: { slope: { max: 40, feather: 9 }, ragged: 1 }, landform: { type: 'plateau', radius: 14, height: 2 }",
            "f9f4245432741b03",
        ),
        (
            "mask: { polygon: [[-90, -90], [99, 0], [0, 0], [-9, 99]], feather: 20, invert: true }, landform: { type: 'ridge', width: 9, height: 1 }",
            "d4808d3f9eed84b0",
        ),
    ];
    for (keys, hash) in cases {
        assert_eq!(heights_hash(&format!("{{ type: 'scatter', count: 300, {keys} }}")), hash, "{keys}");
    }
}

#[test]
fn too_many_points_in_copies_of_a_ridge_are_refused_at_once() {
    let world = |count: u32| {
        let points = "[0, 0],".repeat(5000);
        World::parse(&format!(
            "{{ layers: [{{ type: 'scatter', count: {count}, landform: {{ type: 'ridge', points: [{points}] }} }}] }}"
        ))
    };
    assert!(world(50_000).is_ok());
    assert!(world(50_001).unwrap_err().to_string().contains("250005000 points in all; the limit is 250000000"));
}

fn edited(text: &str) -> crate::Terrain {
    crate::Terrain::build(&crate::World::parse(text).unwrap()).unwrap()
}

#[test]
fn a_lake_holds_level_water_on_any_ground_and_nothing_grows_in_it() {
    let lake = r#""edits": [{ "type": "lake", "points": [[-40, -30], [40, -30], [40, 30], [-40, 30]], "depth": 5 }]"#;
    for ground in ["", r#""terrain": {},"#, r#""terrain": {}, "hydrology": {}, "seed": 4,"#] {
        let terrain = edited(&format!(r#"{{ "tileSize": 400, "segments": 256, {ground} {lake} }}"#));
        let level = terrain.water_at(0.0, 0.0).unwrap().surface;
        assert!((level - terrain.height_at(0.0, 0.0) - 5.0).abs() < 1.0, "{ground}");
        for [x, z] in [[-28.0, -18.0], [28.0, -18.0], [28.0, 18.0], [-28.0, 18.0]] {
            assert!(terrain.water_at(x, z).is_some_and(|it| (it.surface - level).abs() < 1e-3), "{ground} {x} {z}");
        }
        assert!(terrain.features().lakes.iter().any(|lake| (lake.level - level).abs() < 1e-3));
        assert_eq!(terrain.document().reflow, crate::world::ReflowKind::Beds);
    }
}

#[test]
fn the_first_lake_in_a_dry_world_leaves_far_ground_and_trees_as_they_were() {
    let lake = r#"{ "type": "lake", "points": [[-300, -300], [-260, -300], [-280, -260]] }"#;
    let far = |edits: &str| {
        let keys = r#""tileSize": 800, "segments": 256, "terrain": {}, "forest": { "density": 50 }"#;
        let terrain = edited(&format!(r#"{{ {keys}, "edits": [{edits}] }}"#));
        let region = crate::Rect { min: [-100.0; 2], max: [400.0; 2] };
        (terrain.bake(region).unwrap().heights, terrain.trees(region))
    };
    assert!(far(lake) == far("") && !far("").1.is_empty());
}

#[test]
fn a_lake_beyond_the_edge_digs_nothing() {
    let lake = r#"{ "type": "lake", "points": [[110, -200], [500, -200], [500, 200], [110, 200]] }"#;
    let height = |edits: &str| {
        edited(&format!(
            r#"{{ "tileSize": 200, "layers": [{{ "type": "flatten", "height": 90 }}], "edits": [{edits}] }}"#
        ))
        .height_at(99.0, 0.0)
    };
    assert_eq!([height(lake), height("")], [90.0; 2]);
}

#[test]
fn a_resurfaced_mountain_is_white_above_the_snow_line() {
    let top = |own: bool| {
        let terrain = edited(&format!(
            r#"{{ "tileSize": 6000, "segments": 128, "hydrology": {{ "strength": 0 }}, "climate": {{ "treeLine": 300, "snowLine": 500 }},
            "materials": [{{}}, {{ "mask": {{ "snow": {{ "min": 0.5 }} }} }}],
            "edits": [{{ "type": "mountain", "radius": 2500, "height": 900, "sharpness": 0, "resurface": {own} }}] }}"#
        ));
        [0.0, 2000.0].map(|x| {
            let window = terrain.lattice().covering(crate::Rect { min: [x, 0.0], max: [x, 0.0] }, 0);
            let samples = terrain.samples(window);
            terrain.ids_and_colors(&samples).0[0]
        })
    };
    assert_eq!([top(false), top(true)], [[0, 0], [1, 0]]);
}
