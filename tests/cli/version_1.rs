//! Worlds of format version 1 must keep their terrain in every release. These hashes may never change: new behaviour
//! needs a new key, or a new version with a migration.

use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use crate::sandbox::Sandbox;

/// Hashes of the heights, the material ids and the instances, as exports give them.
fn hashes(changes: &str) -> [String; 3] {
    let sandbox = Sandbox::new(include_str!("../version-1/world.json"));
    sandbox.write("hills.r16", include_bytes!("../version-1/hills.r16"));
    sandbox.run(&format!("export world.json {changes} -o heights.f32"));
    sandbox.run(&format!("export world.json {changes} --format lod -o out"));
    let (ids, instances) = sandbox.ids_and_instances("out");
    [sandbox.read("heights.f32"), ids, instances].map(|bytes: Vec<u8>| {
        assert!(bytes.len() > 10_000);
        format!("{:016x}", xxh3_64(&bytes))
    })
}

#[test]
fn the_world_with_every_feature_is_unchanged() {
    assert_eq!(hashes(""), ["60bb6f1a1db91413", "64745810deb03741", "9dba661dc14eb6af"]);
}

#[test]
fn so_is_that_world_with_the_keys_and_defaults_that_its_own_keys_exclude() {
    let changes = "--set grid=null --set tiles=3,2 --set materials=[] --set altitudeRange=null --set forest={density:150} \
                   --set hydrology={} --set edits=[]";
    assert_eq!(hashes(changes), ["89aab57732067bcc", "c1e3eee5e875ce8e", "6031475f27293649"]);
}

/// The keys of `value` that version 1 wrote. Later releases may add others.
fn version_1_features(value: &Value) -> Value {
    const KEYS: [&str; 15] = [
        "seaLevel", "rivers", "lakes", "roads", "bridges", "name", "points", "widths", "mouth", "type", "index",
        "level", "outline", "width", "ends",
    ];
    match value {
        Value::Object(map) => KEYS.iter().filter_map(|&key| Some((key, version_1_features(map.get(key)?)))).collect(),
        Value::Array(items) => items.iter().map(version_1_features).collect(),
        other => other.clone(),
    }
}

/// Hashes of the heights, material ids, instances, masks and features of some tiles of a built-in world.
pub fn built_in(name: &str, tiles: &[u32]) -> [String; 5] {
    let sandbox = Sandbox::new("");
    let mut parts: [Vec<u8>; 5] = Default::default();
    let [heights, ids, instances, masks, features] = &mut parts;
    for tile in tiles {
        sandbox.run(&format!("export {name} --tiles {tile} -o {tile}.f32"));
        heights.extend(sandbox.read(&format!("{tile}.f32")));
        sandbox.run(&format!("export {name} --tiles {tile} --format lod --levels 1 --splat-size 1024 -o out"));
    }
    for (file, bytes) in sandbox.tree("out") {
        let pixels = || sandbox.grey_png(&format!("out/{file}")).1.into_iter().map(|value| value as u8);
        match file.split('/').next().unwrap() {
            "splat" => ids.extend(pixels()),
            "instances" if file.ends_with(".bin") => instances.extend(bytes),
            "water" | "flow" | "wetness" | "sediment" | "road" => masks.extend(pixels()),
            "features.json" => {
                features.extend(version_1_features(&serde_json::from_slice(&bytes).unwrap()).to_string().bytes());
            }
            _ => {}
        }
    }
    parts.map(|bytes| if bytes.is_empty() { "none".into() } else { format!("{:016x}", xxh3_64(&bytes)) })
}

#[test]
fn alpine_is_unchanged() {
    assert_eq!(built_in("alpine", &[0]), ["752b8e488b1e4244", "52454d7345714f69", "87447ff638560d17", "none", "none"]);
}

#[test]
fn playground_is_unchanged() {
    assert_eq!(
        built_in("playground", &[0, 2, 11, 15]),
        ["eb25b7bf527cb612", "a34920d21c757520", "c97948d39fcb09be", "none", "none"]
    );
}

#[test]
fn highlands_is_unchanged() {
    assert_eq!(
        built_in("highlands", &[4, 6]),
        ["82f22a828f131518", "425a82c3ca0f40d8", "8ded2e9c61e846e7", "4339f85f6c05fb0c", "e7a67eec3e6622a4"]
    );
}

#[test]
fn plains_is_unchanged() {
    assert_eq!(
        built_in("plains", &[55]),
        ["3524b9ee10ce71ad", "c098bf5a76bb85f3", "c4ea41ce59203d83", "1cb5a8b219558c28", "bd56f8c02d2271a8"]
    );
}

#[test]
fn cordillera_is_unchanged() {
    assert_eq!(
        built_in("cordillera", &[45, 90]),
        ["0f566bbbb717220a", "ae53b782724d8235", "974f28cbde7b5220", "f6d7fe33d1a860d7", "5f69262a6de929a7"]
    );
}

#[test]
fn a_world_with_no_version_is_version_1() {
    let sandbox = Sandbox::new(r#"{ "terrain": {} }"#);
    let schema: Value = serde_json::from_str(&sandbox.run("schema")).unwrap();
    assert_eq!(schema["properties"]["version"]["default"], 1);
    sandbox.run("export world.json -o absent.f32");
    sandbox.run("export world.json --set version=1 -o given.f32");
    assert_eq!(sandbox.read("absent.f32"), sandbox.read("given.f32"));
}
