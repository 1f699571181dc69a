//! A prop as its mesh is drawn.

use glam::{Vec2, Vec3};

use super::{Prop, gpu_struct};
use crate::catalogue::{Catalogue, Detail, VARIANTS, Vertex};

gpu_struct! {
    struct MeshInstance {
        prop: Prop,
        /// The slope that it follows, as the rise for each metre east and south.
        gradient: [f32; 2],
        /// How far each block's beds sink, likewise.
        dip: [f32; 2],
        /// The range of the dither in which this level of detail shows.
        shown: [f32; 2],
        /// The id of the ground's material that it is made of.
        material: u32,
        /// The height below which it is wet.
        waterline: f32,
    }
}

impl From<Prop> for MeshInstance {
    fn from(prop: Prop) -> Self {
        Self { prop, shown: [0.0, 1.0], material: Self::OWN_GRAIN, waterline: -1e9, ..Self::default() }
    }
}

impl MeshInstance {
    /// The `material` of what is not made of the ground's.
    pub const OWN_GRAIN: u32 = 1000;
    /// That of sawn wood, whose vertices say where they are along and across the grain.
    pub const TIMBER: u32 = 1001;
    /// Added to the id of a material of snow.
    pub const SNOW: u32 = 1024;

    /// Where a vertex is from its foot, with no wind: the plain twin of `posed` in `meshes.wgsl`.
    fn posed(&self, vertex: &Vertex) -> Vec3 {
        let (turn, gradient) = (Vec2::from_angle(-self.prop.rotation) * self.prop.radius, Vec2::from(self.gradient));
        let anchor = turn.rotate(vertex.anchor());
        let within = turn.rotate(Vec2::new(vertex.position.x, vertex.position.z)) - anchor;
        let secant = (1.0 + gradient.length_squared()).sqrt();
        let laid = anchor - gradient * (anchor.dot(gradient) / (secant * (secant + 1.0)));
        let y = vertex.position.y * self.prop.height + laid.dot(gradient) - within.dot(self.dip.into());
        Vec3::new(laid.x + within.x, y, laid.y + within.y)
    }

    /// The height of its top over a place, if it is there and can be stood on.
    pub fn top_at(&self, catalogue: &Catalogue, at: Vec2) -> Option<f32> {
        let (model, [x, y, z]) = (&catalogue.models[self.prop.variant() / VARIANTS], self.prop.position);
        let at = at - Vec2::new(x, z);
        if !model.can_be_stood_on() || at.length() > 1.2 * self.prop.radius {
            return None;
        }
        let mesh = model.mesh(self.prop.variant() % VARIANTS, Detail::Fine);
        let posed: Vec<Vec3> = mesh.vertices.iter().map(|vertex| self.posed(vertex)).collect();
        let height = |triangle: &[u32; 3]| {
            let corners = triangle.map(|index| posed[index as usize]);
            let [a, b, c] = corners.map(|corner| Vec2::new(corner.x, corner.z) - at);
            let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let weights = areas / areas.element_sum();
            (weights.cmpge(Vec3::ZERO).all() && weights.is_finite())
                .then(|| y + weights.dot(corners.map(|corner| corner.y).into()))
        };
        mesh.indices.as_chunks().0.iter().filter_map(height).reduce(f32::max)
    }
}
