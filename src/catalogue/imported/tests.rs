use serde_json::{Value, json};

use super::*;
use crate::catalogue::bake::{levels, raster, with_given};
use crate::formats::model::tests::Sample;

fn cube(name: &str, place: [f32; 3], size: f32) -> Value {
    json!({ "name": name, "mesh": 0, "translation": place, "scale": [size, size, size] })
}

fn heights(file: &Arc<ModelFile>, node: Option<&str>, is_scattered: bool) -> Vec<f32> {
    Imported::all_of(file, node, is_scattered).unwrap().iter().map(|model| model.size.y).collect()
}

#[test]
fn things_side_by_side_are_a_set_and_a_key_picks_one() {
    let rocks = [cube("a_LOD0", [0.0; 3], 1.0), cube("b", [3.0, 0.0, 0.0], 2.0), cube("UCX_b", [3.0, 0.0, 0.0], 2.0)];
    let file = Sample::new(json!([{ "children": [1, 2, 3] }, rocks[0], rocks[1], rocks[2]])).read();
    assert_eq!(heights(&file, None, true), [1.0, 2.0]);
    for (node, is_scattered, height) in [(None, false, 2.0), (Some("*"), true, 2.0), (Some("a"), false, 1.0)] {
        assert_eq!(heights(&file, node, is_scattered), [height]);
    }
    let set = Imported::all_of(&file, None, true).unwrap();
    assert!(set[0].given_collider().is_none() && set[1].given_collider().is_some() && set[1].size.x < 1.5);
    assert!(Imported::all_of(&file, Some("rock"), true).err().unwrap().to_string().contains("no node \"rock\""));
}

#[test]
fn parts_that_touch_or_are_stacked_are_one_thing() {
    for other in [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.3, 0.0, 0.0], [3.0, 2.0, 0.0]] {
        let file = Sample::new(json!([cube("a", [0.0; 3], 1.0), cube("b", other, 1.0)])).read();
        assert_eq!(heights(&file, None, true).len(), 1, "{other:?}");
    }
}

#[test]
fn an_authors_level_of_detail_follows_the_finest() {
    let fine = [cube("hut_LOD0", [0.0; 3], 1.0), cube("hut_LOD0.001", [0.0, 1.0, 0.0], 1.0)];
    let file = Sample::new(json!([fine[0], fine[1], cube("hut_LOD1", [0.0; 3], 2.0)])).read();
    let model = &Imported::all_of(&file, None, false).unwrap()[0];
    let all = with_given(levels(&model.mesh(), &model.skins, false), model.given_levels());
    assert_eq!(all.iter().map(|level| level.mesh.triangles()).collect::<Vec<_>>(), [24, 12]);
    assert!(all[1].error > 0.05 && model.extent.x == 1.0);
}

#[test]
fn a_model_in_centimetres_is_known_by_its_size() {
    let unit = |size| {
        Imported::all_of(&Sample::new(json!([cube("", [0.0; 3], size)])).read(), None, false).unwrap()[0].likely_unit()
    };
    assert_eq!([40.0, 340.0, 19_000.0].map(|size| unit(size).map(|it| it.0)), [None, Some(0.01), Some(0.001)]);
}

/// The red that the window draws in six columns of a face whose texture coordinates run from -1 to 2.
fn reds(sampler: Value) -> [u8; 6] {
    let mut sample = Sample::new(json!([{ "mesh": 0 }])).painted(&[[0, 0, 0, 255], [255; 4]], sampler, json!({}));
    let tripled = json!({ "KHR_texture_transform": { "scale": [3, 3], "offset": [-1, -1] } });
    sample.root["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = tripled;
    let model = &Imported::all_of(&sample.read(), None, false).unwrap()[0];
    let view = glam::Affine3A::from_scale_rotation_translation(Vec3::splat(6.0), Default::default(), 3.0 * Vec3::X);
    let picture = raster::draw(&model.drawn(model.mesh()), &model.drawn_skins(), view, 6);
    std::array::from_fn(|column| picture[column].unwrap().color.x.round() as u8)
}

#[test]
fn a_sampler_repeats_clamps_or_mirrors() {
    assert_eq!(reds(json!({})), [0, 1, 0, 1, 0, 1]);
    assert_eq!(reds(json!({ "wrapS": 33071 })), [0, 0, 0, 1, 1, 1]);
    assert_eq!(reds(json!({ "wrapS": 33648, "magFilter": 9728 })), [1, 0, 0, 1, 1, 0]);
}

#[test]
fn a_heavy_source_is_cut_down_with_no_cracks() {
    const SIDE: u32 = 500;
    let mut part = Part::new(Substance::Painted);
    let at = |index: u32| Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) / (SIDE - 1) as f32;
    let vertex = |at: Vec2| Vertex::new(at.extend(0.02 * (40.0 * at.x).sin() * (30.0 * at.y).sin()), Vec3::Z);
    part.add_rows(SIDE, (0..SIDE * SIDE).map(at).map(vertex));
    let finest = levels(&Mesh(vec![part]), &[], false).remove(0).mesh;
    let plan: f64 = finest.0[0].corners().map(|[a, b, c]| f64::from((b - a).cross(c - a).z) / 2.0).sum();
    assert!(finest.triangles() <= 120_000 && (plan - 1.0).abs() < 1e-4, "{plan}");
}
