//! The light in `render`'s linear pictures, and the user's glowing and glass materials.

#![cfg(feature = "viewer")]

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const WORLD: &str = "{ materials: [{ color: '#808080', texture: 'sand' }], decor: false, view: { clouds: 0, mist: 0 },
    markers: [{ name: 'pane', position: [0, 0], model: 'pane.gltf' }] }";

/// A world with an upright triangle, 8 m wide and tall, in one material.
fn with_pane(material: Value) -> Sandbox {
    let (sandbox, corners) = (Sandbox::new(WORLD), [-4.0f32, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 8.0, 0.0]);
    sandbox.write("pane.bin", corners.map(f32::to_le_bytes).as_flattened());
    let model = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }], "materials": [material],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-4, 0, 0], "max": [4, 8, 0] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "uri": "pane.bin", "byteLength": 36 }],
    });
    sandbox.write("pane.gltf", model.to_string());
    sandbox
}

/// The mean light of a view that the pane fills, with the sky behind it.
fn light(sandbox: &Sandbox, sun: &str) -> [f32; 3] {
    sandbox
        .run(&format!("render world.json --camera 0,1,8 --look-at 0,3,0 --fov 8 --sun {sun} --size 32x32 -o it.exr"));
    let add = |sum: &mut [f32; 3], _, (r, g, b, _): (f32, f32, f32, f32)| *sum = [sum[0] + r, sum[1] + g, sum[2] + b];
    let image = exr::prelude::read_first_rgba_layer_from_file(sandbox.path("it.exr"), |_, _| [0.0; 3], add).unwrap();
    image.layer_data.channel_data.pixels.map(|sum| sum / 1024.0)
}

fn matt(color: [f32; 4]) -> Value {
    json!({ "baseColorFactor": color, "metallicFactor": 0, "roughnessFactor": 1 })
}

#[test]
#[ignore = "needs an adapter"]
fn linear_light_follows_the_albedo_since_it_is_not_exposed() {
    let grey =
        |level| light(&with_pane(json!({ "pbrMetallicRoughness": matt([level, level, level, 1.0]) })), "180,30")[1];
    let ratio = grey(0.6) / grey(0.2);
    assert!((2.7..3.3).contains(&ratio), "{ratio}");
}

#[test]
#[ignore = "needs an adapter"]
fn a_glowing_material_shines_in_its_own_colour_at_night() {
    let at_night = |glow: [f32; 3]| {
        light(
            &with_pane(json!({ "pbrMetallicRoughness": matt([0.1, 0.1, 0.1, 1.0]), "emissiveFactor": glow })),
            "180,-18",
        )
    };
    let (dark, lit) = (at_night([0.0; 3]), at_night([0.9, 0.0, 0.0]));
    assert!(lit[0] > 20.0 * dark[0] && lit[0] > 4.0 * lit[2], "{dark:?} {lit:?}");
}

#[test]
#[ignore = "needs an adapter"]
fn glass_lets_through_what_it_does_not_stop() {
    let [thin, thick] = [0.2, 0.6].map(|alpha| {
        light(
            &with_pane(json!({ "pbrMetallicRoughness": matt([0.0, 0.0, 0.0, alpha]), "alphaMode": "BLEND" })),
            "90,40",
        )[2]
    });
    assert!((0.35..0.65).contains(&(thick / thin)), "{thin} {thick}");
}
