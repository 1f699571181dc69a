//! Writing binary glTF 2.0.

use std::io::Write;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::elevation::SIGNATURE;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;
const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// Triangles, anticlockwise seen from outside.
#[derive(Default)]
pub(crate) struct Mesh {
    pub positions: Vec<[f32; 3]>,
    /// Of unit length.
    pub normals: Vec<[f32; 3]>,
    /// Linear RGB.
    pub colors: Vec<[f32; 3]>,
    pub indices: Vec<u32>,
}

/// Where the copies of a mesh are.
#[derive(Clone, Default)]
pub(crate) struct Copies {
    pub translations: Vec<[f32; 3]>,
    /// Unit quaternions, `[x, y, z, w]`.
    pub rotations: Vec<[f32; 4]>,
    pub scales: Vec<[f32; 3]>,
}

/// A flat scene with one matt material.
#[derive(Default)]
pub(crate) struct Scene {
    nodes: Vec<Value>,
    meshes: Vec<Value>,
    accessors: Vec<Value>,
    views: Vec<Value>,
    buffer: Vec<u8>,
}

impl Scene {
    /// Adds a mesh, once or at each of `copies`. glTF allows nothing empty, so an empty one is left out.
    pub fn add_mesh(&mut self, name: &str, mesh: &Mesh, copies: Option<&Copies>) {
        if mesh.indices.is_empty() || copies.is_some_and(|copies| copies.translations.is_empty()) {
            return;
        }
        let position = self.floats(&mesh.positions, Some(VERTICES));
        let bound =
            |pick: fn(f32, f32) -> f32| [0, 1, 2].map(|axis| mesh.positions.iter().map(|at| at[axis]).reduce(pick));
        self.accessors[position]["min"] = json!(bound(f32::min));
        self.accessors[position]["max"] = json!(bound(f32::max));
        let attributes = json!({
            "POSITION": position,
            "NORMAL": self.floats(&mesh.normals, Some(VERTICES)),
            "COLOR_0": self.floats(&mesh.colors, Some(VERTICES)),
        });
        let layout = json!({ "componentType": UNSIGNED_INT, "type": "SCALAR", "count": mesh.indices.len() });
        let indices = self.accessor(layout, mesh.indices.iter().copied(), Some(INDICES));
        let mut node = json!({ "name": name, "mesh": self.meshes.len() });
        self.meshes.push(
            json!({ "name": name, "primitives": [{ "attributes": attributes, "indices": indices, "material": 0 }] }),
        );
        if let Some(copies) = copies {
            node["extensions"][INSTANCING]["attributes"] = json!({
                "TRANSLATION": self.floats(&copies.translations, None),
                "ROTATION": self.floats(&copies.rotations, None),
                "SCALE": self.floats(&copies.scales, None),
            });
        }
        self.nodes.push(node);
    }

    /// Adds a named place.
    pub fn add_point(&mut self, name: &str, position: [f64; 3], extras: Value) {
        self.nodes.push(json!({ "name": name, "translation": position, "extras": extras }));
    }

    fn floats<const N: usize>(&mut self, vectors: &[[f32; N]], target: Option<u32>) -> usize {
        let layout = json!({ "componentType": FLOAT, "type": format!("VEC{N}"), "count": vectors.len() });
        self.accessor(layout, vectors.as_flattened().iter().map(|value| value.to_bits()), target)
    }

    fn accessor(&mut self, mut layout: Value, words: impl Iterator<Item = u32>, target: Option<u32>) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(words.flat_map(u32::to_le_bytes));
        let mut view = json!({ "buffer": 0, "byteOffset": start, "byteLength": self.buffer.len() - start });
        target.inspect(|&target| view["target"] = target.into());
        layout["bufferView"] = self.views.len().into();
        self.views.push(view);
        self.accessors.push(layout);
        self.accessors.len() - 1
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        let mut document = json!({
            "asset": { "generator": SIGNATURE, "version": "2.0" },
            "scene": 0,
            "scenes": [{ "nodes": (0..self.nodes.len()).collect::<Value>() }],
            "nodes": self.nodes,
            "meshes": self.meshes,
            "materials": [{ "name": "matt", "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0.95 } }],
            "accessors": self.accessors,
            "bufferViews": self.views,
            "buffers": [{ "byteLength": self.buffer.len() }],
        });
        if self.nodes.iter().any(|node| node.get("extensions").is_some()) {
            document["extensionsUsed"] = json!([INSTANCING]);
        }
        let mut text = serde_json::to_vec(&document)?;
        text.resize(text.len().next_multiple_of(4), b' ');
        let length = u32::try_from(28 + text.len() + self.buffer.len()).context("a glb file cannot exceed 4 GiB")?;
        out.write_all([*b"glTF", 2u32.to_le_bytes(), length.to_le_bytes()].as_flattened())?;
        for (kind, chunk) in [(*b"JSON", &text), (*b"BIN\0", &self.buffer)] {
            out.write_all([(chunk.len() as u32).to_le_bytes(), kind].as_flattened())?;
            out.write_all(chunk)?;
        }
        Ok(())
    }
}
