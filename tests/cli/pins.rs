//! The lands and the keys that came after the first release must keep their terrain too. These hashes may never change.

use xxhash_rust::xxh3::xxh3_64;

use crate::sandbox::Sandbox;
use crate::version_1::built_in;

#[test]
fn the_lands_are_unchanged() {
    let found = [("alps", 14), ("canyon", 14), ("island", 14), ("fjord", 14), ("frontier", 45)]
        .map(|(land, tile)| built_in(land, &[tile])[..3].join(" "));
    assert_eq!(
        found,
        [
            "6f617cfced016cbb c334e269e2dcf2d6 27b6f1e9c5862546",
            "8cab3f9fe02acb3a 95bdcce5646169c2 5539b175156dd0a6",
            "833fc9e982941085 3076748677798759 e4c9a925f328a6c9",
            "203a43af7d86042a 32fc2f567e7f24fd 5525e74fb549996a",
            "6683c0b5ff338102 765443bf3ea975c7 bd60980976f17b4b"
        ]
    );
}

/// With the files that the pinned worlds name.
fn furnished(world: &str) -> Sandbox {
    let sandbox = Sandbox::new(world);
    sandbox.write("house.glb", crate::sandbox::HOUSE);
    sandbox.write("hills.r16", include_bytes!("../version-1/hills.r16"));
    sandbox.grey_image("blots.png", 32, |x, y| ((x * x + 7 * y) % 256) as u8);
    sandbox.grey_image("ids.png", 8, |x, y| ((x + y) % 3) as u8);
    sandbox
}

/// Of the heights, the material ids and the instances.
fn hashes(sandbox: &Sandbox, changes: &str) -> String {
    sandbox.run(&format!("export world.json {changes} -o heights.f32"));
    sandbox.run(&format!("export world.json {changes} --format lod -o out"));
    let (ids, instances) = sandbox.ids_and_instances("out");
    [sandbox.read("heights.f32"), ids, instances].map(|bytes| format!("{:016x}", xxh3_64(&bytes))).join(" ")
}

#[test]
fn the_world_with_a_sketch_and_lakes_is_unchanged() {
    assert_eq!(
        hashes(&furnished(include_str!("../data/sketch-keys.json")), ""),
        "41968e7c8aed4a63 f81465761feb6d0f 27c9d7b02c5af053"
    );
}

#[test]
fn the_world_with_every_later_key_is_unchanged() {
    let sandbox = furnished(include_str!("../data/later-keys.json"));
    let real = "--set heightmap={path:['hills.r16'],size:[20,12],cellSize:160,heightRange:[0,400],smooth:true,subdivide:2,signed:true,seaDepth:20} --set hydrology.surveyed=true --set layers=[]";
    assert_eq!(
        [hashes(&sandbox, ""), hashes(&sandbox, real)],
        ["5ee27e02b2a2d1f4 0f38ebba1f6b5e8f 850a9828131e1c95", "484c0f818b705a37 3c76c45ccb038c54 fc8dc97dc0b13c64"]
    );
}
