//! The user's own masks, stamps, models and textures, and erosion by hand.

use crate::sandbox::{HOUSE, Sandbox};

/// 257 × 129 samples a metre apart.
fn flat(keys: &str) -> Sandbox {
    Sandbox::new(&format!("{{ tileSize: 128, segments: 128, tiles: [2, 1], altitudeRange: [0, 100], {keys} }}"))
}

fn heights(sandbox: &Sandbox, flags: &str) -> impl Fn(i32, i32) -> f32 + use<> {
    sandbox.run(&format!("export world.json {flags} -o heights.f32"));
    let heights = sandbox.floats("heights.f32");
    move |x, z| heights[((z + 64) * 257 + x + 128) as usize]
}

#[test]
fn an_images_top_is_north_and_it_turns_anticlockwise() {
    let sandbox = flat(
        "edits: [{type: 'stamp', path: 'a.png', center: [-60, 0], size: [40, 40], heightRange: [0, 10], falloff: 0},
        {type: 'flatten', height: 5, mask: {image: {path: 'a.png', center: [60, 0], size: [40, 40]}}}]",
    );
    sandbox.grey_image("a.png", 40, |x, y| if x < 20 && y < 20 { 255 } else { 0 });
    let corners = |flags: &str| {
        let height = heights(&sandbox, flags);
        [-60, 60]
            .map(|middle| [(-12, -12), (12, -12), (-12, 12), (-25, -25)].map(|(x, z)| height(middle + x, z).round()))
    };
    assert_eq!(corners(""), [[10.0, 0.0, 0.0, 0.0], [5.0, 0.0, 0.0, 0.0]]);
    assert_eq!(
        corners("--set edits.0.rotation=90 --set edits.1.mask.image.rotation=90"),
        [[0.0, 0.0, 10.0, 0.0], [0.0, 0.0, 5.0, 0.0]]
    );
}

#[test]
fn a_changed_image_rebuilds_only_the_tile_that_it_lies_on() {
    let sandbox = flat(
        "forest: {density: 900, altitudeMin: 0, densityFrequency: 0, mask: {image: {path: 'wood.png', center: [64, 0], size: [60, 60]}}}",
    );
    for (half, said) in [(0, "2 built"), (1, "1 built, 1 up to date")] {
        sandbox.grey_image("wood.png", 60, |x, _| if x / 30 == half { 255 } else { 0 });
        assert!(sandbox.run("export world.json --format lod -o out").contains(said));
        let (trees, west) = (sandbox.places("out/instances/tile_1/forest.bin"), 34.0 + 30.0 * half as f32);
        assert!(trees.len() > 100 && trees.iter().all(|[x, _]| (west - 2.0..west + 32.0).contains(x)));
    }
}

#[test]
fn trees_can_be_kept_off_a_painted_material() {
    let sandbox = flat(
        "forest: {density: 900, altitudeMin: 0, densityFrequency: 0, mask: {materials: [13], invert: true}},
        edits: [{type: 'paint', material: 13, radius: 30, points: [[64, 0]]}]",
    );
    sandbox.run("export world.json --format lod -o out");
    let nearest = sandbox
        .places("out/instances/tile_1/forest.bin")
        .iter()
        .map(|[x, z]| (x - 64.0).hypot(*z))
        .fold(f32::MAX, f32::min);
    assert!((27.0..33.0).contains(&nearest), "{nearest}");
}

#[test]
fn a_bad_file_is_named_with_its_key() {
    let cases = [
        ("edits: [{type: 'stamp', path: 'FILE'}]", "edits[0].path"),
        ("forest: {mask: {image: {path: 'FILE'}}}", "forest.mask.image.path"),
        ("materials: [{images: {normal: 'FILE'}}]", "materials[0].images.normal"),
        ("objects: [{model: 'FILE'}]", "objects[0].model"),
        ("markers: [{model: 'FILE'}]", "markers[0].model"),
    ];
    for (keys, key) in cases {
        for name in ["missing.png", "cut.png", "cut.glb"] {
            let sandbox = flat(&keys.replace("FILE", name));
            sandbox.write("cut.png", b"\x89PNG\r\n\x1a\n\0\0");
            sandbox.write("cut.glb", &HOUSE[..900]);
            sandbox.says("check world.json", 1, key);
            sandbox.says("export world.json --format scene -o out", 1, name);
        }
    }
    flat("objects: [{kind: 'house.glb'}]").says("check world.json", 0, "looks like a file");
}

#[test]
fn a_bad_model_spares_the_heights_and_is_no_wrong_call() {
    let sandbox = flat("markers: [{model: 'cut.glb'}]");
    sandbox.write("cut.glb", &HOUSE[..900]);
    sandbox.run("export world.json -o heights.f32");
    for output in ["-o a.glb", "--format unity -o out"] {
        sandbox.says(&format!("export world.json {output}"), 1, "cut.glb");
    }
    for (output, flag) in [("-o a.glb", "--resolution"), ("--format lod -o out", "--levels")] {
        sandbox.says(&format!("export world.json {output} {flag} 9999"), 2, flag);
    }
}

#[test]
fn erosion_stays_within_its_mask_and_is_the_same_however_the_world_is_cut() {
    let sandbox = flat(
        "edits: [{type: 'mountain', radius: 60, height: 45}, {type: 'erode', mask: {circle: {radius: 40}, feather: 10}}]",
    );
    let (smooth, eroded) = (heights(&sandbox, "--set edits.1=null"), heights(&sandbox, "--threads 3"));
    let places = || (-128..=128).flat_map(|x| (-64..=64).map(move |z| (x, z)));
    let changed: Vec<_> = places().filter(|&(x, z)| smooth(x, z) != eroded(x, z)).collect();
    assert!(changed.len() > 2000 && changed.iter().all(|(x, z)| x * x + z * z <= 40 * 40));
    assert!(places().any(|(x, z)| smooth(x, z) - eroded(x, z) > 1.0) && (smooth(0, 0) - eroded(0, 0)).abs() < 5.0);
    sandbox.run("export world.json --tiles 1 --threads 1 -o east.f32");
    let east = sandbox.floats("east.f32");
    assert!(places().filter(|(x, _)| *x >= 0).all(|(x, z)| east[((z + 64) * 129 + x) as usize] == eroded(x, z)));
}

#[test]
fn a_road_under_a_new_hill_warns_or_goes_round() {
    let sandbox = flat(
        "edits: [{type: 'mountain', center: [0, -28], radius: 35, height: 40}], roads: [{waypoints: [[-110, 0], [110, 0]]}]",
    );
    sandbox.says("check world.json", 0, "followEdits");
    assert!(heights(&sandbox, "")(0, -28) < 1.0);
    assert!(heights(&sandbox, "--set roads.0.followEdits=true")(0, -28) > 39.0);
    assert!(sandbox.run("check world.json --set roads.0.followEdits=true").contains("warnings  0"));
}
