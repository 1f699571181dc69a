//! A world's meshes, in one buffer of vertices and one of indices.

use std::collections::HashMap;
use std::ops::Range;

use glam::Vec3;

use crate::catalogue::{self, Detail, Inventory, Mesh, VARIANTS};
use crate::render::Gpu;
use crate::stream::{Scene, gpu_struct};
use crate::terrain::Bridge;

gpu_struct! {
    /// See [`catalogue::Mesh`].
    struct MeshVertex {
        position: [f32; 3],
        sway: f32,
        normal: [f32; 3],
        brightness: f32,
        uv: [f32; 2],
        card: f32,
        padding: f32,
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
    pub solid: bool,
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
        let mut add = |key, mesh: &Mesh, solid| {
            let first = indices.len() as u32;
            indices.extend(mesh.indices.iter().map(|index| index + vertices.len() as u32));
            vertices.extend(mesh.vertices.iter().map(|vertex| MeshVertex {
                position: vertex.position.into(),
                sway: vertex.sway,
                normal: vertex.normal.into(),
                brightness: vertex.brightness,
                uv: vertex.uv.into(),
                card: vertex.card.map_or(0.0, |card| card as u32 as f32),
                padding: 0.0,
            }));
            parts.insert(key, Part { indices: first..indices.len() as u32, solid });
        };
        let decor = inventory.decor.iter().filter(|model| budget.decor.is_some() && !inventory.models.contains(model));
        for variant in inventory.models.iter().chain(decor).flat_map(|model| model * VARIANTS..(model + 1) * VARIANTS) {
            let model = &catalogue.models[variant / VARIANTS];
            for detail in Detail::ALL.into_iter().filter(|&detail| budget.meshes.triangles[detail as usize] > 0) {
                add(MeshKey::Model(detail, variant), model.mesh(variant % VARIANTS, detail), model.is_solid());
            }
        }
        for (number, Bridge { ends: [from, to], width, .. }) in bridges.iter().enumerate() {
            let span = Vec3::from(*to) - Vec3::from(*from);
            add(MeshKey::Bridge(number), &catalogue::bridge(span, *width), true);
            add(MeshKey::Abutments(number), &catalogue::abutments(span, *width), true);
        }
        Self {
            vertices: gpu.buffer("mesh vertices", &vertices, wgpu::BufferUsages::STORAGE),
            indices: gpu.buffer::<u32>("mesh indices", &indices, wgpu::BufferUsages::INDEX),
            parts,
            bridges: bridges.to_vec(),
        }
    }
}
