//! Small files of each kind, written here and read back.

use std::sync::Arc;

use glam::Mat4;
use serde_json::{Value, json};

use super::*;
use crate::formats::image::{Pixel, encode_png};

pub(crate) const HOUSE: &[u8] = include_bytes!("../../../tests/data/house.glb");
/// The same house, as glTF Transform and gltfpack have optimised it.
const OPTIMISED: [&[u8]; 2] = [
    include_bytes!("../../../tests/data/house-draco-webp.glb"),
    include_bytes!("../../../tests/data/house-meshopt-ktx2.glb"),
];

/// A glTF file in the making.
pub(crate) struct Sample {
    pub root: Value,
    data: Vec<u8>,
}

impl Sample {
    /// Its mesh 0 is a cube of a metre on the origin, each of whose faces has the unit square of its material's images.
    pub fn new(nodes: Value) -> Self {
        let lists = json!({ "asset": { "version": "2.0" }, "accessors": [], "bufferViews": [], "nodes": nodes });
        let mut sample = Self { root: lists, data: Vec::new() };
        let (mut positions, mut uvs) = (Vec::new(), Vec::new());
        for face in 0..6 {
            for [u, v] in [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0]] {
                let mut corner = if face < 3 { [1.0, u, v] } else { [0.0, v, u] };
                corner.rotate_right(face % 3);
                positions.push([corner[0] - 0.5, corner[1], corner[2] - 0.5]);
                uvs.push([u, v]);
            }
        }
        let attributes = json!({ "POSITION": sample.floats(&positions), "TEXCOORD_0": sample.floats(&uvs) });
        sample.root["meshes"] = json!([{ "primitives": [{ "attributes": attributes, "material": 0 }] }]);
        sample.root["materials"] = json!([{}]);
        sample
    }

    fn push(&mut self, list: &str, entry: Value) -> usize {
        let entries = self.root[list].as_array_mut().unwrap();
        entries.push(entry);
        entries.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len() });
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let view = self.view(bytemuck::cast_slice(elements.as_flattened()));
        let shape = if N == 16 { "MAT4".into() } else { format!("VEC{N}") };
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": 5126, "count": elements.len(), "type": shape }),
        )
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.root["meshes"][0]["primitives"][0]
    }

    /// Gives its material a colour image of one row.
    pub fn painted(mut self, texels: &[[u8; 4]], sampler: Value, material: Value) -> Self {
        let view = self.view(&encode_png([texels.len(), 1], Pixel::Rgba8, texels.as_flattened()).unwrap());
        self.root["images"] = json!([{ "bufferView": view, "mimeType": "image/png" }]);
        (self.root["samplers"], self.root["textures"]) = (json!([sampler]), json!([{ "source": 0, "sampler": 0 }]));
        self.root["materials"][0] = material;
        self.root["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut root = self.root.clone();
        root["buffers"] = json!([{ "byteLength": self.data.len() }]);
        let mut text = root.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let [text_length, length] = [text.len(), self.data.len()].map(|length| length as u32);
        let head = [0x4654_6c67, 2, 28 + text_length + length, text_length, 0x4e4f_534a].map(u32::to_le_bytes);
        [head.as_flattened(), &text, &length.to_le_bytes(), b"BIN\0", &self.data].concat()
    }

    pub fn read(&self) -> Arc<ModelFile> {
        read(&self.bytes()).unwrap().into()
    }
}

pub(crate) fn read(bytes: &[u8]) -> Result<ModelFile> {
    ModelFile::decode(bytes.into(), Path::new("nowhere"), xxhash_rust::xxh3::xxh3_64(bytes))
}

fn bounds(file: &ModelFile) -> [[f32; 3]; 2] {
    let corners = || file.pieces.iter().flat_map(|piece| piece.bounds);
    [Vec3::min, Vec3::max].map(|pick| ((corners().reduce(pick).unwrap() * 100.0).round() / 100.0).into())
}

fn instanced() -> Sample {
    let mut sample = Sample::new(json!([{ "mesh": 0, "scale": [2, 2, 2] }]));
    let places = sample.floats(&[[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [0.0, 0.0, 5.0]]);
    sample.root["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    sample
}

/// Its own node's scale means nothing, its joint was bound 1 m up, and that joint now stands 4 m east.
fn skinned() -> Sample {
    let mut sample = Sample::new(json!([{ "mesh": 0, "skin": 0, "scale": [9, 9, 9] }, { "translation": [4, 0, 0] }]));
    let binds = sample.floats(&[Mat4::from_translation(Vec3::NEG_Y).to_cols_array()]);
    sample.root["skins"] = json!([{ "joints": [1], "inverseBindMatrices": binds }]);
    sample.primitive()["attributes"]["JOINTS_0"] = sample.floats(&[[0.0; 4]; 36]).into();
    sample.primitive()["attributes"]["WEIGHTS_0"] = sample.floats(&[[1.0, 0.0, 0.0, 0.0]; 36]).into();
    sample
}

/// Half of a morph target lifts one vertex by 6 m, through a sparse accessor with no view.
fn morphed() -> Sample {
    let mut sample = Sample::new(json!([{ "mesh": 0, "weights": [0.5] }]));
    let [indices, values] = [&[2, 0, 0, 0][..], bytemuck::cast_slice(&[0.0_f32, 6.0, 0.0])].map(|it| sample.view(it));
    let sparse = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": 5125 }, "values": { "bufferView": values } });
    let moves =
        sample.push("accessors", json!({ "componentType": 5126, "count": 36, "type": "VEC3", "sparse": sparse }));
    sample.primitive()["targets"] = json!([{ "POSITION": moves }]);
    sample
}

/// One of each kind, for fuzzing.
pub(crate) fn samples() -> Vec<Vec<u8>> {
    let plain = [instanced(), skinned(), morphed()].map(|sample| sample.bytes());
    OPTIMISED.into_iter().chain([HOUSE]).map(Vec::from).chain(plain).collect()
}

#[test]
fn what_optimisers_write_reads_as_the_original() {
    let original = read(HOUSE).unwrap();
    for file in OPTIMISED.map(|bytes| read(bytes).unwrap()) {
        assert_eq!(bounds(&file), bounds(&original));
        for (own, other) in file.pieces.iter().zip(&original.pieces) {
            let is_alike = |a: &Corner, b: &Corner| {
                a.position.distance(b.position) < 0.01 && a.normal.dot(b.normal) > 0.99 && a.uv.distance(b.uv) < 0.01
            };
            assert_eq!(own.indices.len(), other.indices.len());
            assert!(own.corners.iter().all(|a| other.corners.iter().any(|b| is_alike(a, b))));
            let [a, b] =
                [&file.skins[own.skin], &original.skins[other.skin]].map(|it| it.color.as_ref().unwrap().mean());
            assert!(a.iter().zip(b).all(|(a, b)| a.abs_diff(b) < 6), "{a:?} {b:?}");
        }
    }
}

#[test]
fn instances_joints_and_morph_targets_are_where_they_rest() {
    assert_eq!(bounds(&instanced().read()), [[-1.0, 0.0, -1.0], [7.0, 2.0, 11.0]]);
    assert_eq!(bounds(&skinned().read()), [[3.5, -1.0, -0.5], [4.5, 0.0, 0.5]]);
    assert_eq!(bounds(&morphed().read())[1][1], 4.0);
}

#[test]
fn parts_that_share_their_vertices_take_only_those_that_they_use() {
    let mut sample = Sample::new(json!([{ "mesh": 0 }]));
    let (positions, view) = (sample.floats(&vec![[1.0; 3]; 100_000]), sample.view(&[7, 8, 9]));
    let indices =
        sample.push("accessors", json!({ "bufferView": view, "componentType": 5121, "count": 3, "type": "SCALAR" }));
    let part = json!({ "attributes": { "POSITION": positions }, "indices": indices });
    sample.root["meshes"][0]["primitives"] = vec![part; 100].into();
    assert_eq!(sample.read().pieces.iter().map(|piece| piece.corners.len()).max(), Some(6));
}

#[test]
fn a_small_file_that_would_unpack_past_the_limits_is_refused() {
    let refusal = |sample: Sample| format!("{:#}", read(&sample.bytes()).err().unwrap());
    let mut many = instanced();
    many.root["accessors"][2] = json!({ "componentType": 5126, "count": 1_000_000_000, "type": "VEC3" });
    assert!(refusal(many).contains("2000000 triangles"));
    let mut packed = instanced();
    let keys = json!({ "buffer": 0, "byteLength": 9, "byteStride": 12, "count": 1_u64 << 40, "mode": "ATTRIBUTES" });
    packed.root["bufferViews"][0]["extensions"] = json!({ "EXT_meshopt_compression": keys });
    assert!(refusal(packed).contains("unpacks to more than"));
    let mut looped = Sample::new(json!([{ "mesh": 0, "children": [0] }]));
    looped.root["scenes"] = json!([{ "nodes": [0] }]);
    assert!(refusal(looped).contains("loop"));
}

#[test]
fn names_say_what_a_node_is_for() {
    let duty = |names: &[&str]| {
        let nodes: Vec<_> = names.iter().map(|name| json!({ "mesh": 0, "name": name })).collect();
        Sample::new(nodes.into()).read().pieces.iter().map(|piece| piece.duty.clone()).collect::<Vec<_>>()
    };
    for name in ["Hut-colonly", "Hut-convcolonly.001", "UCX_Hut_00", "hut_collider"] {
        assert_eq!(duty(&["Hut", name]), [Duty::ALWAYS_DRAWN, Duty::Collider], "{name}");
    }
    assert_eq!(duty(&["HutLOD3", "Hut_lod1"]), [Duty::Drawn(1..u8::MAX), Duty::Drawn(0..1)]);
    assert_eq!(duty(&["Hut-col", "clod1", "clod2", "Floor-navmesh"]), [Duty::ALWAYS_DRAWN; 3]);
    assert_eq!(duty(&["Collision"]), [Duty::ALWAYS_DRAWN]);
}

#[test]
fn glass_is_told_from_leaves() {
    let skin = |alphas: &[u8], material: Value| {
        let texels: Vec<_> = alphas.iter().map(|&alpha| [9, 9, 9, alpha]).collect();
        let skin = Sample::new(json!([{ "mesh": 0 }])).painted(&texels, json!({}), material).read().skins[0].clone();
        (skin.is_blended, skin.cutoff.is_some(), (100.0 * skin.opacity).round())
    };
    assert_eq!(skin(&[0, 0, 128, 255], json!({ "alphaMode": "BLEND" })), (false, true, 100.0));
    assert_eq!(skin(&[80, 80, 255], json!({ "alphaMode": "BLEND" })), (true, true, 100.0));
    assert_eq!(skin(&[0, 80], json!({})), (false, false, 100.0));
    let clear = json!({ "KHR_materials_transmission": { "transmissionFactor": 1 } });
    let material = json!({ "extensions": clear, "pbrMetallicRoughness": { "metallicFactor": 0 } });
    assert_eq!(skin(&[255], material), (false, false, 20.0));
}
