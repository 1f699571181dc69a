//! Worlds of format version 1 must keep their terrain in every release. These hashes may never change: new behaviour
//! needs a new key, or a new version with a migration.

use xxhash_rust::xxh3::xxh3_64;

use crate::sandbox::Sandbox;

/// Hashes of the heights, the material ids and the instances, as exports give them.
fn hashes(changes: &str) -> [String; 3] {
    let sandbox = Sandbox::new(include_str!("../version-1/world.json"));
    sandbox.write("hills.r16", include_bytes!("../version-1/hills.r16"));
    sandbox.run(&format!("export world.json {changes} -o heights.f32"));
    sandbox.run(&format!("export world.json {changes} --format lod -o out"));
    let files = sandbox.tree("out");
    let splats = files.keys().filter(|name| name.starts_with("splat/"));
    let ids = splats.flat_map(|name| sandbox.grey_png(&format!("out/{name}")).1).map(|id| id as u8).collect();
    let lists = files.iter().filter(|(name, _)| name.starts_with("instances/") && name.ends_with(".bin"));
    let instances = lists.flat_map(|(_, records)| records.clone()).collect();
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
