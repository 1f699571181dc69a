//! Triangle meshes, and the pieces that models are built from.

use glam::{Vec2, Vec3};

use super::Card;

/// A level of detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Detail {
    Full,
    Simple,
}

impl Detail {
    pub const ALL: [Self; 2] = [Self::Full, Self::Simple];
}

#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// The picture on its triangles. Stone and timber have none.
    pub card: Option<Card>,
    pub uv: Vec2,
    /// Multiplies the card's brightness, or with no card stands for it.
    pub brightness: f32,
    /// How much the wind shakes it.
    pub sway: f32,
}

/// Triangles, which are seen from both sides.
pub(crate) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub detail: Detail,
    /// Its height over its radius, as it was built.
    pub slenderness: f32,
}

impl Mesh {
    pub(super) fn new(detail: Detail) -> Self {
        Self { vertices: Vec::new(), indices: Vec::new(), detail, slenderness: 1.0 }
    }

    pub(super) fn is_full(&self) -> bool {
        self.detail == Detail::Full
    }

    pub(super) fn vertex(
        &mut self,
        card: Option<Card>,
        position: Vec3,
        normal: Vec3,
        uv: Vec2,
        [brightness, sway]: [f32; 2],
    ) -> u32 {
        self.vertices.push(Vertex { position, normal: normal.normalize_or(Vec3::Y), card, uv, brightness, sway });
        self.vertices.len() as u32 - 1
    }

    /// Joins the vertices from `first` on, taken as rows of `columns`.
    pub(super) fn join_rows(&mut self, first: u32, columns: u32) {
        for a in (first..self.vertices.len() as u32 - columns).filter(|a| (a - first) % columns != columns - 1) {
            self.indices.extend([a, a + 1, a + columns, a + columns, a + 1, a + columns + 1]);
        }
    }

    /// A tube of bark through some points, each with its radius.
    pub(super) fn limb(&mut self, points: &[(Vec3, f32)], sides: u32, brightness: f32) {
        let first = self.vertices.len() as u32;
        let (x, z) = (points[points.len() - 1].0 - points[0].0).normalize().any_orthonormal_pair();
        for (&(point, radius), side) in points.iter().flat_map(|point| (0..=sides).map(move |side| (point, side))) {
            let (turn, along) = (side as f32 / sides as f32, point.distance(points[0].0));
            let (sin, cos) = (turn * std::f32::consts::TAU).sin_cos();
            let out = x * cos + z * sin;
            self.vertex(Some(Card::Bark), point + out * radius, out, Vec2::new(turn, along * 0.6), [brightness, 0.0]);
        }
        self.join_rows(first, sides + 1);
    }

    /// A box of stone or timber around `centre`, given its three half edges.
    pub(super) fn block(&mut self, centre: Vec3, edges: [Vec3; 3], brightness: f32) {
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let (first, out) = (self.vertices.len() as u32, edges[axis] * sign);
            for (u, v) in [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)] {
                self.vertex(
                    None,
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
    pub(super) fn into_unit_size(mut self) -> Self {
        let largest =
            |measure: fn(Vec3) -> f32| self.vertices.iter().map(|vertex| measure(vertex.position)).fold(0.0, f32::max);
        let (radius, height) = (largest(|p| p.x.hypot(p.z)), largest(|p| p.y));
        self.vertices.iter_mut().for_each(|vertex| vertex.position /= Vec3::new(radius, height, radius));
        Self { slenderness: height / radius, ..self }
    }
}
