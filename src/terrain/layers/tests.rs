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
