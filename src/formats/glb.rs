//! Writing binary glTF 2.0.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Context, Result};
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::material::{AlphaMode, PbrMetallicRoughness, StrengthFactor};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index, Node, Root, extensions, texture};
use serde_json::{Map, Value, json};

use super::elevation::SIGNATURE;

const INSTANCING: &str = "EXT_mesh_gpu_instancing";
const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";

pub(crate) type MaterialId = Index<gltf_json::Material>;
pub(crate) type TextureId = Index<gltf_json::Texture>;

/// Its colour is that of the vertices times that of its texture.
pub(crate) struct Material<'a> {
    pub name: &'a str,
    pub texture: TextureId,
    /// Multiplies the texture coordinates.
    pub repeats: f32,
    pub roughness: f32,
    /// Whether it is a sheet with holes, seen from both sides.
    pub cut_out: bool,
}

#[derive(Default)]
pub(crate) struct Mesh {
    pub positions: Vec<[f32; 3]>,
    /// Of unit length.
    pub normals: Vec<[f32; 3]>,
    /// Linear RGB.
    pub colors: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    /// Each material's triangles, anticlockwise seen from outside.
    pub parts: Vec<(MaterialId, Vec<[u32; 3]>)>,
}

/// Where the copies of a mesh are.
#[derive(Clone, Default)]
pub(crate) struct Copies {
    pub translations: Vec<[f32; 3]>,
    /// Unit quaternions, `[x, y, z, w]`.
    pub rotations: Vec<[f32; 4]>,
    pub scales: Vec<[f32; 3]>,
}

/// A scene with no hierarchy. glTF allows nothing empty, so nothing empty may be added.
#[derive(Default)]
pub(crate) struct Scene {
    root: Root,
    buffer: Vec<u8>,
}

impl Scene {
    pub fn add_texture(&mut self, name: &str, png: &[u8]) -> TextureId {
        let image = gltf_json::Image {
            buffer_view: Some(self.view(png.iter().copied(), None)),
            mime_type: Some(gltf_json::image::MimeType("image/png".into())),
            name: Some(name.into()),
            uri: None,
            extensions: None,
            extras: None,
        };
        let source = self.root.push(image);
        self.root.push(gltf_json::Texture { name: None, sampler: None, source, extensions: None, extras: None })
    }

    pub fn add_material(&mut self, material: &Material) -> MaterialId {
        let scaled = (material.repeats != 1.0).then(|| extensions::texture::Info {
            others: self.extension(TEXTURE_TRANSFORM, json!({ "scale": [material.repeats, material.repeats] })),
            ..Default::default()
        });
        let texture = texture::Info { index: material.texture, tex_coord: 0, extensions: scaled, extras: None };
        self.root.push(gltf_json::Material {
            name: Some(material.name.into()),
            alpha_mode: Valid(if material.cut_out { AlphaMode::Mask } else { AlphaMode::Opaque }),
            double_sided: material.cut_out,
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_texture: Some(texture),
                metallic_factor: StrengthFactor(0.0),
                roughness_factor: StrengthFactor(material.roughness),
                ..Default::default()
            },
            ..Default::default()
        })
    }

    /// Adds a node that shows a mesh once, or at each of `copies`.
    pub fn add_mesh(&mut self, node_name: &str, mesh_name: &str, mesh: &Mesh, copies: Option<&Copies>) {
        let vertices = Some(Target::ArrayBuffer);
        let attributes = BTreeMap::from([
            (Valid(Semantic::Positions), self.positions(&mesh.positions)),
            (Valid(Semantic::Normals), self.floats(&mesh.normals, vertices)),
            (Valid(Semantic::Colors(0)), self.floats(&mesh.colors, vertices)),
            (Valid(Semantic::TexCoords(0)), self.floats(&mesh.uvs, vertices)),
        ]);
        let primitive = |(material, triangles): &(MaterialId, Vec<[u32; 3]>)| {
            let indices = triangles.as_flattened();
            let view =
                self.view(indices.iter().flat_map(|index| index.to_le_bytes()), Some(Target::ElementArrayBuffer));
            Primitive {
                attributes: attributes.clone(),
                indices: Some(self.accessor(view, indices.len(), ComponentType::U32, Type::Scalar)),
                material: Some(*material),
                mode: Valid(Mode::Triangles),
                targets: None,
                extensions: None,
                extras: None,
            }
        };
        let (primitives, name) = (mesh.parts.iter().map(primitive).collect(), Some(mesh_name.into()));
        let mesh = self.root.push(gltf_json::Mesh { name, primitives, weights: None, extensions: None, extras: None });
        let extensions = copies.map(|copies| {
            let attributes = json!({
                "TRANSLATION": self.floats(&copies.translations, None),
                "ROTATION": self.floats(&copies.rotations, None),
                "SCALE": self.floats(&copies.scales, None),
            });
            extensions::scene::Node { others: self.extension(INSTANCING, json!({ "attributes": attributes })) }
        });
        self.root.push(Node { name: Some(node_name.into()), mesh: Some(mesh), extensions, ..Node::default() });
    }

    /// Adds a named place.
    pub fn add_point(&mut self, name: &str, position: [f32; 3], extras: &Value) -> Result<()> {
        let extras = Some(serde_json::value::to_raw_value(extras)?);
        self.root.push(Node { name: Some(name.into()), translation: Some(position), extras, ..Node::default() });
        Ok(())
    }

    fn extension(&mut self, name: &str, value: Value) -> Map<String, Value> {
        if !self.root.extensions_used.iter().any(|used| used == name) {
            self.root.extensions_used.push(name.into());
        }
        Map::from_iter([(name.into(), value)])
    }

    fn positions(&mut self, positions: &[[f32; 3]]) -> Index<Accessor> {
        let index = self.floats(positions, Some(Target::ArrayBuffer));
        let bound = |pick: fn(f32, f32) -> f32| {
            Some(json!([0, 1, 2].map(|axis| positions.iter().map(|at| at[axis]).reduce(pick))))
        };
        let accessor = &mut self.root.accessors[index.value()];
        (accessor.min, accessor.max) = (bound(f32::min), bound(f32::max));
        index
    }

    fn floats<const N: usize>(&mut self, vectors: &[[f32; N]], target: Option<Target>) -> Index<Accessor> {
        let view = self.view(vectors.as_flattened().iter().flat_map(|value| value.to_le_bytes()), target);
        self.accessor(view, vectors.len(), ComponentType::F32, [Type::Vec2, Type::Vec3, Type::Vec4][N - 2])
    }

    fn accessor(&mut self, view: Index<View>, count: usize, component: ComponentType, shape: Type) -> Index<Accessor> {
        self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: count.into(),
            component_type: Valid(GenericComponentType(component)),
            type_: Valid(shape),
            min: None,
            max: None,
            name: None,
            normalized: false,
            sparse: None,
            extensions: None,
            extras: None,
        })
    }

    fn view(&mut self, bytes: impl Iterator<Item = u8>, target: Option<Target>) -> Index<View> {
        let start = self.buffer.len();
        self.buffer.extend(bytes);
        let length = self.buffer.len() - start;
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.root.push(View {
            buffer: Index::new(0),
            byte_length: length.into(),
            byte_offset: Some(start.into()),
            byte_stride: None,
            name: None,
            target: target.map(Valid),
            extensions: None,
            extras: None,
        })
    }

    pub fn write(self, out: &mut dyn Write) -> Result<()> {
        let Self { mut root, buffer } = self;
        root.asset.generator = Some(SIGNATURE.into());
        let byte_length = buffer.len().into();
        root.push(gltf_json::Buffer { byte_length, name: None, uri: None, extensions: None, extras: None });
        let nodes = (0..root.nodes.len() as u32).map(Index::new).collect();
        root.scene = Some(root.push(gltf_json::Scene { nodes, name: None, extensions: None, extras: None }));
        let mut text = root.to_vec()?;
        text.resize(text.len().next_multiple_of(4), b' ');
        let length = u32::try_from(28 + text.len() + buffer.len()).context("a glb file cannot exceed 4 GiB")?;
        out.write_all([*b"glTF", 2u32.to_le_bytes(), length.to_le_bytes()].as_flattened())?;
        for (kind, chunk) in [(*b"JSON", &text), (*b"BIN\0", &buffer)] {
            out.write_all([(chunk.len() as u32).to_le_bytes(), kind].as_flattened())?;
            out.write_all(chunk)?;
        }
        Ok(())
    }
}
