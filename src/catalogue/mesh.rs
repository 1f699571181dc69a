//! Triangle meshes, and the pieces that models are built from.

use glam::{Vec2, Vec3};

use super::Card;

/// The times that bark repeats along a metre of limb.
const BARK_REPEATS: f32 = 0.8;
/// Its radius, in metres.
const THICKEST_BRANCH: f32 = 0.1;
/// A limb that rises more steeply than this sine is a trunk.
const UPRIGHT: f32 = 0.95;
/// Of a leaf's. Whatever sways also gives way to the eye.
const BRANCH_SWAY: f32 = 0.02;

/// A level of detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Detail {
    /// Down to twigs, for the nearest few.
    Fine,
    Full,
    Simple,
}

impl Detail {
    pub const ALL: [Self; 3] = [Self::Fine, Self::Full, Self::Simple];
}

#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// The picture on its triangles. Stone and timber have none.
    pub card: Option<Card>,
    /// In place of a card, in a model from a file.
    pub paint: Option<Paint>,
    /// On its card or skin. In a solid, the middle of its block, in plan.
    pub uv: Vec2,
    /// Multiplies the card's brightness, or with no card stands for it.
    pub brightness: f32,
    /// How much the wind shakes it.
    pub sway: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Paint {
    /// Its place among the model's skins.
    pub skin: usize,
    /// Linear. It multiplies the skin's.
    pub color: Vec3,
}

impl Vertex {
    /// The place in plan whose ground it follows on a slope. Each block of a solid moves as one.
    pub fn anchor(&self) -> Vec2 {
        if self.card.is_some() { Vec2::new(self.position.x, self.position.z) } else { self.uv }
    }
}

/// Triangles, which are seen from both sides.
pub(crate) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub detail: Detail,
    /// Its radius and its height, as it was built.
    pub built_size: Vec2,
}

impl Mesh {
    pub(super) fn new(detail: Detail) -> Self {
        Self { vertices: Vec::new(), indices: Vec::new(), detail, built_size: Vec2::ONE }
    }

    pub(super) fn vertex(
        &mut self,
        card: Option<Card>,
        position: Vec3,
        normal: Vec3,
        uv: Vec2,
        [brightness, sway]: [f32; 2],
    ) -> u32 {
        self.vertices.push(Vertex {
            position,
            normal: normal.normalize_or(Vec3::Y),
            card,
            paint: None,
            uv,
            brightness,
            sway,
        });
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
        let axis = (points[points.len() - 1].0 - points[0].0).normalize();
        let (x, z) = axis.any_orthonormal_pair();
        let (is_thin, is_upright) = (points.iter().all(|point| point.1 < THICKEST_BRANCH), axis.y > UPRIGHT);
        // Only a trunk takes all of the bark, which on a branch or a root would be squeezed into streaks.
        let strip = if is_upright && !is_thin { 1.0 } else { (4.0 * points[0].1.max(points[1].1)).min(1.0) };
        let sway = if is_thin && !is_upright { BRANCH_SWAY } else { 0.0 };
        for (&(point, radius), side) in points.iter().flat_map(|point| (0..=sides).map(move |side| (point, side))) {
            let (turn, along) = (side as f32 / sides as f32, point.distance(points[0].0));
            let (sin, cos) = (turn * std::f32::consts::TAU).sin_cos();
            let out = x * cos + z * sin;
            self.vertex(
                Some(Card::Bark),
                point + out * radius,
                out,
                Vec2::new(turn * strip, along * BARK_REPEATS),
                [brightness, sway],
            );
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

    /// Its radius and its height.
    pub(super) fn extent(&self) -> Vec2 {
        let extent = |Vertex { position, .. }: &Vertex| Vec2::new(position.x.hypot(position.z), position.y);
        self.vertices.iter().map(extent).fold(Vec2::ZERO, Vec2::max)
    }

    /// Scales the mesh so that this radius and height become 1.
    pub(super) fn into_unit_size(mut self, built_size: Vec2) -> Self {
        for vertex in &mut self.vertices {
            vertex.position /= Vec3::new(built_size.x, built_size.y, built_size.x);
            vertex.uv /= if vertex.card.is_some() { 1.0 } else { built_size.x };
        }
        Self { built_size, ..self }
    }

    /// Its height over its radius, as it was built.
    pub fn slenderness(&self) -> f32 {
        self.built_size.y / self.built_size.x
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_branch_sways_and_neither_a_thin_trunk_nor_a_log_does() {
        let sways = |along, radius| {
            let mut mesh = Mesh::new(Detail::Fine);
            mesh.limb(&[(Vec3::ZERO, radius), (along, radius)], 4, 1.0);
            mesh.vertices.iter().any(|vertex| vertex.sway > 0.0)
        };
        assert_eq!([sways(Vec3::X, 0.03), sways(Vec3::Y, 0.03), sways(Vec3::X, 0.3)], [true, false, false]);
    }
}
