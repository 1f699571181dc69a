//! Triangle meshes, and the pieces that models are built from.

use glam::{Vec2, Vec3};

use super::Card;
use crate::stream::gpu_struct;

gpu_struct! {
    struct MeshVertex {
        position: [f32; 3],
        /// How much the wind shakes it.
        sway: f32,
        normal: [f32; 3],
        brightness: f32,
        /// For stone, the first is how much lichen grows there.
        uv: [f32; 2],
        /// A [`Card`].
        material: f32,
        /// 0 in a full mesh, 1 in a simple one, and 2 in one that is always shown.
        detail: f32,
    }
}

pub(crate) struct Mesh {
    pub vertices: Vec<MeshVertex>,
    pub indices: Vec<u32>,
    pub detail: usize,
    /// Its height over its radius, as it was built.
    pub slenderness: f32,
}

impl Mesh {
    /// The `detail` of a mesh that has no other levels.
    pub const ALWAYS_SHOWN: usize = 2;

    pub fn new(detail: usize) -> Self {
        Self { vertices: Vec::new(), indices: Vec::new(), detail, slenderness: 1.0 }
    }

    pub fn is_full(&self) -> bool {
        self.detail == 0
    }

    pub fn is_solid(&self) -> bool {
        self.vertices.first().is_some_and(|vertex| vertex.material == Card::Solid as u32 as f32)
    }

    pub fn vertex(&mut self, card: Card, position: Vec3, normal: Vec3, uv: Vec2, [brightness, sway]: [f32; 2]) -> u32 {
        let (material, detail) = (card as u32 as f32, self.detail as f32);
        self.vertices.push(MeshVertex {
            position: position.into(),
            sway,
            normal: normal.normalize_or(Vec3::Y).into(),
            brightness,
            uv: uv.into(),
            material,
            detail,
        });
        self.vertices.len() as u32 - 1
    }

    /// Joins the vertices from `first` on, taken as rows of `columns`.
    pub fn join_rows(&mut self, first: u32, columns: u32) {
        for a in (first..self.vertices.len() as u32 - columns).filter(|a| (a - first) % columns != columns - 1) {
            self.indices.extend([a, a + 1, a + columns, a + columns, a + 1, a + columns + 1]);
        }
    }

    /// A tube of bark through some points, each with its radius.
    pub fn limb(&mut self, points: &[(Vec3, f32)], sides: u32, brightness: f32) {
        let first = self.vertices.len() as u32;
        let (x, z) = (points[points.len() - 1].0 - points[0].0).normalize().any_orthonormal_pair();
        for (&(point, radius), side) in points.iter().flat_map(|point| (0..=sides).map(move |side| (point, side))) {
            let (turn, along) = (side as f32 / sides as f32, point.distance(points[0].0));
            let (sin, cos) = (turn * std::f32::consts::TAU).sin_cos();
            let out = x * cos + z * sin;
            self.vertex(Card::Bark, point + out * radius, out, Vec2::new(turn, along * 0.6), [brightness, 0.0]);
        }
        self.join_rows(first, sides + 1);
    }

    /// A box of stone or timber around `centre`, given its three half edges.
    pub fn block(&mut self, centre: Vec3, edges: [Vec3; 3], brightness: f32) {
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let (first, out) = (self.vertices.len() as u32, edges[axis] * sign);
            for (u, v) in [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)] {
                self.vertex(
                    Card::Solid,
                    centre + out + edges[(axis + 1) % 3] * u + edges[(axis + 2) % 3] * v,
                    out,
                    Vec2::ZERO,
                    [brightness, 0.0],
                );
            }
            self.join_rows(first, 2);
        }
    }

    /// Scales the mesh to height 1 and radius 1.
    pub fn into_unit_size(mut self) -> Self {
        let largest = |measure: fn(&[f32; 3]) -> f32| {
            self.vertices.iter().map(|vertex| measure(&vertex.position)).fold(0.0, f32::max)
        };
        let (radius, height) = (largest(|p| p[0].hypot(p[2])), largest(|p| p[1]));
        self.vertices.iter_mut().for_each(|vertex| {
            vertex.position = (Vec3::from(vertex.position) / Vec3::new(radius, height, radius)).into()
        });
        Self { slenderness: height / radius, ..self }
    }
}
