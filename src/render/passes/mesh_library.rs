//! A world's meshes, in one buffer of vertices and one of indices.

use std::collections::HashMap;
use std::ops::Range;

use glam::Vec3;

use crate::catalogue::{self, Detail, Inventory, Mesh, Paint, VARIANTS, Vertex, texel_bytes};
use crate::formats::model::Skin;
use crate::render::Gpu;
use crate::render::skins::Skins;
use crate::stream::{Scene, gpu_struct};
use crate::terrain::Bridge;

gpu_struct! {
    /// See [`catalogue::Mesh`]. In a model from a file, `card` is its skin and `brightness` its normal map's.
    struct MeshVertex {
        position: [f32; 3],
        sway: f32,
        normal: [f32; 3],
        brightness: f32,
        uv: [f32; 2],
        card: f32,
        /// In such a model: the square root of its colour, and then its cutoff. Each is a byte.
        paint: u32,
    }
}

/// In the order of drawing, which is roughly near to far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum MeshKey {
    Bridge(usize),
    Abutments(usize),
    Model(Detail, usize),
}

/// A mesh's place in the index buffer.
#[derive(Clone)]
pub(super) struct Part {
    pub indices: Range<u32>,
    pub finish: Finish,
}

/// Which fragment shader draws a mesh.
#[derive(Clone, Copy)]
pub(super) enum Finish {
    Foliage,
    Solid,
    Painted,
}

fn on_gpu(vertex: &Vertex, own: &[&Skin], skins: &Skins) -> MeshVertex {
    let Vertex { position, normal, card, paint, uv, brightness, sway } = *vertex;
    let card = card.map_or(0.0, |card| card as u32 as f32);
    let plain = MeshVertex {
        position: position.into(),
        sway,
        normal: normal.into(),
        brightness,
        uv: uv.into(),
        card,
        paint: 0,
    };
    paint.map_or(plain, |Paint { skin, color }| MeshVertex {
        card: skins.layer(own[skin].color.as_ref()),
        brightness: skins.layer(own[skin].normal.as_ref()),
        paint: u32::from_le_bytes(texel_bytes(color.map(f32::sqrt).extend(own[skin].cutoff.unwrap_or(0.0)))),
        ..plain
    })
}

/// A world's meshes on the GPU.
pub(in crate::render) struct MeshLibrary {
    pub(super) vertices: wgpu::Buffer,
    pub(super) indices: wgpu::Buffer,
    pub(super) parts: HashMap<MeshKey, Part>,
    pub bridges: Vec<Bridge>,
}

impl MeshLibrary {
    pub fn new(gpu: &Gpu, scene: &Scene, inventory: &Inventory) -> Self {
        let (catalogue, bridges, budget) = (&scene.catalogue, scene.terrain.features().bridges, scene.quality.budget());
        // No buffer may be empty.
        let (mut vertices, mut indices, mut parts) = (vec![MeshVertex::default()], vec![0], HashMap::new());
        let skins = Skins::of(scene);
        let mut add = |key, mesh: &Mesh, finish, own: &[&Skin]| {
            let first = indices.len() as u32;
            indices.extend(mesh.indices.iter().map(|index| index + vertices.len() as u32));
            vertices.extend(mesh.vertices.iter().map(|vertex| on_gpu(vertex, own, &skins)));
            parts.insert(key, Part { indices: first..indices.len() as u32, finish });
        };
        let decor = inventory.decor.iter().filter(|model| budget.decor.is_some() && !inventory.models.contains(model));
        for variant in inventory.models.iter().chain(decor).flat_map(|model| model * VARIANTS..(model + 1) * VARIANTS) {
            let model = &catalogue.models[variant / VARIANTS];
            let own: Vec<_> = model.file().iter().flat_map(|file| file.skins()).collect();
            let finish = match (model.file(), model.is_solid()) {
                (Some(_), _) => Finish::Painted,
                (None, true) => Finish::Solid,
                (None, false) => Finish::Foliage,
            };
            let is_drawn = |&detail: &Detail| {
                budget.meshes.triangles[detail as usize] > 0 && variant % VARIANTS < model.variants()
            };
            for detail in Detail::ALL.into_iter().filter(is_drawn) {
                add(MeshKey::Model(detail, variant), model.mesh(variant % VARIANTS, detail), finish, &own);
            }
        }
        for (number, Bridge { ends: [from, to], width, .. }) in bridges.iter().enumerate() {
            let span = Vec3::from(*to) - Vec3::from(*from);
            add(MeshKey::Bridge(number), &catalogue::bridge(span, *width), Finish::Solid, &[]);
            add(MeshKey::Abutments(number), &catalogue::abutments(span, *width), Finish::Solid, &[]);
        }
        Self {
            vertices: gpu.buffer("mesh vertices", &vertices, wgpu::BufferUsages::STORAGE),
            indices: gpu.buffer::<u32>("mesh indices", &indices, wgpu::BufferUsages::INDEX),
            parts,
            bridges: bridges.to_vec(),
        }
    }
}
