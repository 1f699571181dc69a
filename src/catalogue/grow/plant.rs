//! A woody plant as it is being grown.

use glam::{Vec2, Vec3};

use crate::catalogue::mesh::{Mesh, Part, Substance, Vertex};

/// The metres of limb that bark covers before it repeats, round it and along it.
const BARK_METRES: Vec2 = Vec2::new(0.6, 0.9);

pub(super) struct Plant {
    pub wood: Part,
    pub cards: Part,
}

impl Plant {
    pub fn grown(grow: impl FnOnce(&mut Self)) -> Mesh {
        let mut plant = Self { wood: Part::new(Substance::Wood), cards: Part::new(Substance::Cards) };
        grow(&mut plant);
        plant.cards.pivot_on_middles();
        Mesh(vec![plant.wood, plant.cards])
    }
}

pub(super) fn card_vertex(position: Vec3, normal: Vec3, uv: Vec2, [brightness, flutter]: [f32; 2]) -> Vertex {
    Vertex { uv, color: Vec3::splat(brightness), flutter, ..Vertex::new(position, normal) }
}

impl Part {
    /// A tube of bark through some points, each with its radius.
    pub(super) fn limb(&mut self, points: &[(Vec3, f32)], sides: u32, brightness: f32) {
        let (x, z) = (points[points.len() - 1].0 - points[0].0).normalize().any_orthonormal_pair();
        let girth = std::f32::consts::TAU * points[points.len() / 2].1 / BARK_METRES.x;
        let repeats = if girth > 0.7 { girth.round() } else { girth };
        let vertex = |(point, radius): (Vec3, f32), side: u32| {
            let (turn, along) = (side as f32 / sides as f32, point.distance(points[0].0));
            let Vec2 { x: cos, y: sin } =
                Vec2::from_angle((side % sides) as f32 / sides as f32 * std::f32::consts::TAU);
            let (out, uv) = (x * cos + z * sin, Vec2::new(turn * repeats, along / BARK_METRES.y));
            card_vertex(point + out * radius, out, uv, [brightness, 0.0])
        };
        self.add_rows(sides + 1, points.iter().flat_map(|&point| (0..=sides).map(move |side| vertex(point, side))));
    }
}
