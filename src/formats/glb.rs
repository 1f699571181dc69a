//! Writing binary glTF 2.0.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;

use anyhow::{Context, Result};
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::material::{
    AlphaCutoff, AlphaMode, NormalTexture, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor,
};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::scene::UnitQuaternion;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index, Node, Root, extensions, texture};
use meshopt::TangentOptions;
use serde_json::{Map, Value, json};

use super::elevation::SIGNATURE;
use super::model::Sampler;

const INSTANCING: &str = "EXT_mesh_gpu_instancing";
const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";

pub(crate) type MaterialId = Index<gltf_json::Material>;
pub(crate) type TextureId = Index<gltf_json::Texture>;
pub(crate) type MeshId = Index<gltf_json::Mesh>;

/// Its colour is its own, times that of the vertices, times that of its texture.
pub(crate) struct Material<'a> {
    pub name: &'a str,
    /// Linear. With an alpha below 1 it is blended.
    pub color: [f32; 4],
    pub texture: Option<TextureId>,
    pub normal: Option<TextureId>,
    pub metal_and_roughness: Option<TextureId>,
    /// Multiplies the coordinates of `texture`.
    pub repeats: f32,
    pub roughness: f32,
    pub metallic: f32,
    /// The alpha below which it has holes.
    pub cutoff: Option<f32>,
    /// Whether it is blended by its texture's alpha instead.
    pub is_blended: bool,
    pub is_two_sided: bool,
    /// The linear light that it gives out, and a texture that multiplies that.
    pub glow: [f32; 3],
    pub glow_texture: Option<TextureId>,
}

impl Material<'_> {
    pub const MATT: Self = Self {
        name: "",
        color: [1.0; 4],
        texture: None,
        normal: None,
        metal_and_roughness: None,
        repeats: 1.0,
        roughness: 0.95,
        metallic: 0.0,
        cutoff: None,
        is_blended: false,
        is_two_sided: false,
        glow: [0.0; 3],
        glow_texture: None,
    };
}

/// Where a node is.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub position: [f32; 3],
    /// Radians about the vertical, anticlockwise seen from above.
    pub turn: f32,
    pub scale: f32,
}

impl Place {
    fn rotation(&self) -> [f32; 4] {
        let (sin, cos) = libm::sincosf(self.turn / 2.0);
        [0.0, sin, 0.0, cos]
    }
}

#[derive(Default)]
pub(crate) struct Mesh {
    pub positions: Vec<[f32; 3]>,
    /// Of unit length.
    pub normals: Vec<[f32; 3]>,
    /// Linear RGB.
    pub colors: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    /// Empty, or a second pair of coordinates.
    pub second_uvs: Vec<[f32; 2]>,
    /// Each material's triangles, anticlockwise seen from outside.
    pub parts: Vec<(MaterialId, Vec<[u32; 3]>)>,
}

impl Mesh {
    /// The mesh with its vertices split wherever their triangles have different tangents, and each vertex's tangent.
    fn with_tangents(&self) -> (Self, Vec<[f32; 4]>) {
        let corners: Vec<u32> =
            self.parts.iter().flat_map(|(_, triangles)| triangles.as_flattened()).copied().collect();
        // A normal map's green points up the image, and glTF's V points down it.
        let upright: Vec<_> = self.uvs.iter().map(|&[u, v]| [u, 1.0 - v]).collect();
        let found = meshopt::generate_tangents(
            Some(&corners),
            &self.positions,
            &self.normals,
            &upright,
            TangentOptions::Compatible,
        );
        let (mut found, mut numbers, mut vertices) = (found.into_iter(), HashMap::new(), Vec::new());
        let mut renumber = |old: u32| {
            let tangent = found.next().expect("each corner has one");
            *numbers.entry((old, tangent.map(f32::to_bits))).or_insert_with(|| {
                vertices.push((old as usize, tangent));
                vertices.len() as u32 - 1
            })
        };
        let part = |(material, triangles): &(MaterialId, Vec<[u32; 3]>)| {
            (*material, triangles.iter().map(|it| it.map(&mut renumber)).collect())
        };
        let parts = self.parts.iter().map(part).collect();
        let (order, tangents): (Vec<_>, _) = vertices.into_iter().unzip();
        fn picked<T: Copy>(values: &[T], order: &[usize]) -> Vec<T> {
            order.iter().filter_map(|&old| values.get(old).copied()).collect()
        }
        let [positions, normals, colors] = [&self.positions, &self.normals, &self.colors].map(|it| picked(it, &order));
        let [uvs, second_uvs] = [&self.uvs, &self.second_uvs].map(|it| picked(it, &order));
        (Self { positions, normals, colors, uvs, second_uvs, parts }, tangents)
    }
}

/// A scene with no hierarchy. glTF allows nothing empty, so nothing empty may be added.
#[derive(Default)]
pub(crate) struct Scene {
    root: Root,
    buffer: Vec<u8>,
}

impl Scene {
    /// For the file of one model, which says what cannot be told from its triangles when it is brought in again.
    pub fn of_model(is_plant: bool) -> Result<Self> {
        let mut scene = Self::default();
        scene.root.asset.extras = Some(serde_json::value::to_raw_value(&json!({ "isPlant": is_plant }))?);
        Ok(scene)
    }

    pub fn add_texture(&mut self, name: &str, png: &[u8], sampler: Sampler) -> TextureId {
        let image = gltf_json::Image {
            buffer_view: Some(self.view(png.iter().copied(), None)),
            mime_type: Some(gltf_json::image::MimeType("image/png".into())),
            name: Some(name.into()),
            uri: None,
            extensions: None,
            extras: None,
        };
        let source = self.root.push(image);
        let sampler = (sampler != Sampler::USUAL).then(|| {
            let [wrap_s, wrap_t] = sampler.wrap.map(Valid);
            let mag_filter = sampler.is_blocky.then_some(Valid(texture::MagFilter::Nearest));
            self.root.push(texture::Sampler { wrap_s, wrap_t, mag_filter, ..Default::default() })
        });
        self.root.push(gltf_json::Texture { name: None, sampler, source, extensions: None, extras: None })
    }

    pub fn add_material(&mut self, material: &Material) -> MaterialId {
        let scaled = (material.repeats != 1.0).then(|| extensions::texture::Info {
            others: self.extension(TEXTURE_TRANSFORM, json!({ "scale": [material.repeats, material.repeats] })),
            ..Default::default()
        });
        let info = |index, extensions| texture::Info { index, tex_coord: 0, extensions, extras: None };
        let normal = |index| NormalTexture { index, scale: 1.0, tex_coord: 0, extensions: None, extras: None };
        let strength = material.glow.into_iter().fold(1.0, f32::max);
        let extensions = (strength > 1.0).then(|| extensions::material::Material {
            others: self.extension(EMISSIVE_STRENGTH, json!({ "emissiveStrength": strength })),
            ..Default::default()
        });
        let is_blended = material.is_blended || material.color[3] < 1.0;
        let cutoff = material.cutoff.filter(|_| !is_blended);
        self.root.push(gltf_json::Material {
            name: Some(material.name.into()),
            extensions,
            alpha_mode: Valid(match cutoff {
                Some(_) => AlphaMode::Mask,
                None if is_blended => AlphaMode::Blend,
                None => AlphaMode::Opaque,
            }),
            alpha_cutoff: cutoff.map(AlphaCutoff),
            double_sided: material.is_two_sided,
            normal_texture: material.normal.map(normal),
            emissive_factor: gltf_json::material::EmissiveFactor(material.glow.map(|light| light / strength)),
            emissive_texture: material.glow_texture.map(|index| info(index, None)),
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_factor: PbrBaseColorFactor(material.color),
                base_color_texture: material.texture.map(|index| info(index, scaled)),
                metallic_roughness_texture: material.metal_and_roughness.map(|index| info(index, None)),
                metallic_factor: StrengthFactor(material.metallic),
                roughness_factor: StrengthFactor(material.roughness),
                ..Default::default()
            },
            ..Default::default()
        })
    }

    /// Adds a mesh, which shows only where nodes put it.
    pub fn add_mesh(&mut self, name: &str, mesh: &Mesh) -> MeshId {
        let is_bumpy = |(material, _): &(MaterialId, _)| self.root.materials[material.value()].normal_texture.is_some();
        let with_tangents = mesh.parts.iter().any(is_bumpy).then(|| mesh.with_tangents());
        let (mesh, vertices) = (with_tangents.as_ref().map_or(mesh, |(mesh, _)| mesh), Some(Target::ArrayBuffer));
        let mut attributes = BTreeMap::from([
            (Valid(Semantic::Positions), self.positions(&mesh.positions)),
            (Valid(Semantic::Normals), self.floats(&mesh.normals, vertices)),
            (Valid(Semantic::Colors(0)), self.floats(&mesh.colors, vertices)),
            (Valid(Semantic::TexCoords(0)), self.floats(&mesh.uvs, vertices)),
        ]);
        if let Some((_, tangents)) = &with_tangents {
            attributes.insert(Valid(Semantic::Tangents), self.floats(tangents, vertices));
        }
        if !mesh.second_uvs.is_empty() {
            attributes.insert(Valid(Semantic::TexCoords(1)), self.floats(&mesh.second_uvs, vertices));
        }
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
        let (primitives, name) = (mesh.parts.iter().map(primitive).collect(), Some(name.into()));
        self.root.push(gltf_json::Mesh { name, primitives, weights: None, extensions: None, extras: None })
    }

    /// Adds a mesh, and a node of the same name that shows it where it is.
    pub fn add_fixture(&mut self, name: &str, mesh: &Mesh) {
        let mesh = Some(self.add_mesh(name, mesh));
        self.root.push(Node { name: Some(name.into()), mesh, ..Node::default() });
    }

    /// Adds one node that shows a mesh at many places. A reader that cannot has to refuse the file, or it would show none.
    pub fn add_instances(&mut self, name: &str, mesh: MeshId, places: &[Place]) {
        let attributes = json!({
            "TRANSLATION": self.floats(&places.iter().map(|place| place.position).collect::<Vec<_>>(), None),
            "ROTATION": self.floats(&places.iter().map(Place::rotation).collect::<Vec<_>>(), None),
            "SCALE": self.floats(&places.iter().map(|place| [place.scale; 3]).collect::<Vec<_>>(), None),
        });
        self.root.extensions_required = vec![INSTANCING.into()];
        let extensions =
            Some(extensions::scene::Node { others: self.extension(INSTANCING, json!({ "attributes": attributes })) });
        self.root.push(Node { name: Some(name.into()), mesh: Some(mesh), extensions, ..Node::default() });
    }

    pub fn add_node(&mut self, name: &str, mesh: Option<MeshId>, place: Place, extras: Option<&Value>) -> Result<()> {
        self.root.push(Node {
            name: Some(name.into()),
            mesh,
            translation: Some(place.position),
            rotation: (place.turn != 0.0).then(|| UnitQuaternion(place.rotation())),
            scale: (place.scale != 1.0).then_some([place.scale; 3]),
            extras: extras.map(serde_json::value::to_raw_value).transpose()?,
            ..Node::default()
        });
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.root.nodes.is_empty()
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
        // The signature goes first, where a later export looks for it.
        let asset = format!("\"asset\":{},", serde_json::to_string(&root.asset)?);
        let mut text = format!("{{{asset}{}", &root.to_string()?.replacen(&asset, "", 1)[1..]).into_bytes();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_normal_map_comes_with_tangents_whose_bitangent_points_up_the_image() {
        let mut scene = Scene::default();
        let normal = Some(scene.add_texture("bumps", &[0], Sampler::USUAL));
        let mesh = Mesh {
            positions: vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
            normals: vec![[0.0, 0.0, 1.0]; 3],
            colors: vec![[1.0; 3]; 3],
            uvs: vec![[0.0, 1.0], [1.0, 1.0], [0.0, 0.0]],
            parts: vec![(scene.add_material(&Material { normal, ..Material::MATT }), vec![[0, 1, 2]])],
            ..Mesh::default()
        };
        scene.add_fixture("wall", &mesh);
        let mut bytes = Vec::new();
        scene.write(&mut bytes).unwrap();
        let file = gltf::Gltf::from_slice(&bytes).unwrap();
        let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
        let tangents: Vec<_> = primitive.reader(|_| file.blob.as_deref()).read_tangents().unwrap().collect();
        assert_eq!(tangents, [[1.0, 0.0, 0.0, 1.0]; 3]);
    }
}
