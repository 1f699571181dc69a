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

#[test]
fn a_mask_reads_one_channel_of_any_image() {
    let sandbox = flat("edits: [{type: 'flatten', height: 8, mask: {image: {path: 'a.png', size: [80, 80]}}}]");
    let stripes =
        image::RgbaImage::from_fn(40, 4, |x, _| [0, 1, 2, 3].map(|channel| 255 * u8::from(channel == x / 10)).into());
    stripes.save(sandbox.path("a.png")).unwrap();
    stripes.save(sandbox.path("a.tif")).unwrap();
    image::DynamicImage::from(stripes).to_rgba32f().save(sandbox.path("a.exr")).unwrap();
    sandbox.says("check world.json", 0, "the mask is empty");
    for (stripe, (channel, file)) in [("r", "png"), ("g", "tif"), ("b", "exr"), ("a", "png")].into_iter().enumerate() {
        let key = "--set edits.0.mask.image";
        let height = heights(&sandbox, &format!("{key}.channel={channel} {key}.path=a.{file}"));
        assert_eq!(
            [-30, -10, 10, 30].map(|x| height(x, 0)),
            [0, 1, 2, 3].map(|it| if it == stripe { 8.0 } else { 0.0 })
        );
    }
    sandbox.write("a.asc", "ncols 2\nnrows 2\ncellsize 1\n500 900\n500 900\n");
    let height = heights(&sandbox, "--set edits.0.mask.image.path=a.asc");
    assert_eq!([height(-30, 0), height(30, 0)], [0.0, 8.0]);
}

#[test]
fn a_stamp_that_is_white_on_alpha_has_the_shape_of_its_alpha() {
    let sandbox = flat("edits: [{type: 'stamp', path: 'a.png', size: [50, 50], heightRange: [0, 51], falloff: 0}]");
    image::RgbaImage::from_fn(51, 51, |x, _| [255, 255, 255, 5 * x as u8].into()).save(sandbox.path("a.png")).unwrap();
    let height = heights(&sandbox, "");
    assert_eq!([-15, 0, 15].map(|x| height(x, 0).round()), [10.0, 25.0, 40.0]);
}

#[test]
fn textures_are_exported_in_one_convention_and_in_their_proportions() {
    let sandbox = flat(
        "materials: [{images: {normal: 'a_DX.png', roughness: 'a_DX.png', roughnessChannel: 'a', size: 2}},
        {images: {normal: 'a_DX.png', normalGreen: 'up'}}]",
    );
    image::RgbaImage::from_pixel(8, 12, [128, 200, 230, 77].into()).save(sandbox.path("a_DX.png")).unwrap();
    sandbox.run("export world.json --format unity -o out");
    let materials = &sandbox.json("out/manifest.json")["materials"];
    let image = |material: usize, key: &str| {
        image::open(sandbox.path(&format!("out/{}", materials[material]["textures"][key].as_str().unwrap())))
            .unwrap()
            .to_rgb8()
    };
    let greens =
        [(0, "normal"), (0, "roughness"), (1, "normal")].map(|(material, key)| image(material, key)[(0, 0)][1]);
    assert_eq!((greens, image(0, "normal").dimensions()), ([55, 77, 200], (24, 24)));
    assert_eq!(materials[0]["textures"]["size"], 6.0);
}

#[test]
fn a_pad_levels_and_clears_the_ground_and_check_says_what_is_amiss_with_a_building() {
    let sandbox = flat(
        "layers: [{type: 'mountain', center: [30, 0], radius: 60, height: 45}], markers: [{position: [60, 0], model: 'house.glb'}],
        forest: {density: 2000, altitudeMin: 0, altitudeMax: 2, minSlope: 0, densityFrequency: 0}",
    );
    sandbox.write("house.glb", HOUSE);
    sandbox.says("check world.json", 0, "give it a `pad`, or `flatten`");
    sandbox.says("check world.json --set markers.0.scale=0.001", 0, "is only");
    sandbox.says("check world.json --set markers.0.node=huose", 1, "did you mean \"house\"");
    sandbox.says("check island --set markers=[{position:[-3900,-3900],model:'house.glb'}]", 0, "of water");
    let report = sandbox.run("check world.json --set markers.0.pad=7");
    assert!(report.contains("house: 10.0 × 7.20 m and 6.85 m high") && report.contains("warnings  0"), "{report}");
    let (before, after) = (heights(&sandbox, ""), heights(&sandbox, "--set markers.0.pad=7"));
    assert!([54, 60, 66].iter().all(|&x| (after(x, 0) - before(60, 0)).abs() < 1e-3) && after(75, 0) == before(75, 0));
    sandbox.run("export world.json --set markers.0.pad=7 --format lod -o out");
    let nearest = sandbox
        .places("out/instances/tile_1/forest.bin")
        .iter()
        .map(|[x, z]| (x - 60.0).hypot(*z))
        .fold(f32::MAX, f32::min);
    assert!((7.0..14.0).contains(&nearest), "{nearest}");
}

#[test]
fn an_exported_model_comes_back_as_it_left() {
    let sandbox = flat("objects: [{kind: 'rock', size: 3}, {kind: 'bush', size: 2}]");
    let models = |flags: &str| {
        sandbox.run(&format!("export world.json --format unity -o out {flags}"));
        [0, 1].map(|layer| sandbox.json("out/manifest.json")["scatterLayers"][layer]["models"][0].clone())
    };
    let first = models("");
    let mut flags = String::new();
    for (layer, model) in first.iter().enumerate() {
        sandbox.write(&format!("{layer}.glb"), sandbox.read(&format!("out/{}", model["file"].as_str().unwrap())));
        flags += &format!(" --set objects.{layer}.model={layer}.glb");
    }
    for (left, back) in first.iter().zip(models(&flags)) {
        assert!(
            (left["height"].as_f64().unwrap() / back["height"].as_f64().unwrap() - 1.0).abs() < 0.05,
            "{left} {back}"
        );
        assert_eq!(left["lodDistances"].as_array().unwrap().len(), back["lodDistances"].as_array().unwrap().len());
    }
}
