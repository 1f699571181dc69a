//! Draws a mesh on the CPU, with no perspective.

use glam::{Affine3A, UVec2, Vec2, Vec3, Vec3A, Vec4};

use crate::catalogue::color::linear_level;
use crate::catalogue::mesh::{Mesh, Vertex};
use crate::formats::bitmap::Texture;
use crate::formats::model::Skin;

/// What a sample shows.
#[derive(Clone, Copy)]
pub(crate) struct Fragment {
    /// Linear.
    pub color: Vec3,
    pub normal: Vec3,
    pub open_sky: f32,
    /// The third coordinate of its place in the picture.
    pub nearness: f32,
}

#[derive(Clone, Copy)]
struct Hit {
    nearness: f32,
    part: u32,
    triangle: u32,
    weights: Vec3,
}

/// A texel's linear colour, and its alpha.
pub(in crate::catalogue) fn linear_texel([r, g, b, alpha]: [u8; 4]) -> Vec4 {
    Vec3::from([r, g, b].map(linear_level)).extend(f32::from(alpha) / 255.0)
}

pub(super) fn texel(texture: &Texture, [a, b, c]: [&Vertex; 3], weights: Vec3) -> [u8; 4] {
    let (size, uv) = (UVec2::from(texture.pixels.dimensions()), a.uv * weights.x + b.uv * weights.y + c.uv * weights.z);
    let at = (uv.fract_gl() * size.as_vec2()).as_uvec2().min(size - 1);
    texture.pixels.get_pixel(at.x, at.y).0
}

/// Calls `visit` with each sample in a triangle, and its corners' weights there.
fn cover([a, b, c]: [Vec2; 3], side: usize, mut visit: impl FnMut(usize, Vec3A)) {
    let [low, high] = [a.min(b).min(c), a.max(b).max(c)].map(|at| (at + 0.5).as_uvec2().min(UVec2::splat(side as u32)));
    let scale = 1.0 / (b - a).perp_dot(c - a);
    let per_column = Vec3A::new(b.y - c.y, c.y - a.y, a.y - b.y) * scale;
    let per_row = Vec3A::new(c.x - b.x, a.x - c.x, b.x - a.x) * scale;
    for y in low.y..high.y {
        let at_left = Vec3A::X + per_row * (y as f32 + 0.5 - a.y) + per_column * (0.5 - a.x);
        for x in low.x..high.x {
            let weights = at_left + per_column * x as f32;
            if weights.cmpge(Vec3A::ZERO).all() {
                visit(y as usize * side + x as usize, weights);
            }
        }
    }
}

/// The samples of a square picture. `to_picture` gives a point's column, its row, and how near it is.
pub(crate) fn draw(mesh: &Mesh, skins: &[Skin], to_picture: Affine3A, side: usize) -> Vec<Option<Fragment>> {
    let corners = |part: u32, triangle: u32| -> [&Vertex; 3] {
        let part = &mesh.0[part as usize];
        std::array::from_fn(|corner| &part.vertices[part.indices[3 * triangle as usize + corner] as usize])
    };
    let mut hits = vec![Hit { nearness: f32::MIN, part: u32::MAX, triangle: 0, weights: Vec3::ZERO }; side * side];
    for ((part, own), skin) in (0..).zip(&mesh.0).zip(skins) {
        let places: Vec<_> = own.vertices.iter().map(|vertex| to_picture.transform_point3(vertex.position)).collect();
        let holes = skin.color.as_deref().zip(skin.cutoff);
        for (triangle, indices) in (0..).zip(own.indices.as_chunks::<3>().0) {
            let [a, b, c] = indices.map(|index| places[index as usize]);
            cover([a, b, c].map(Vec3::truncate), side, |index, weights| {
                let (nearness, weights) = (weights.dot(Vec3A::new(a.z, b.z, c.z)), weights.into());
                let is_solid = |(texture, cutoff): (&Texture, f32)| {
                    f32::from(texel(texture, corners(part, triangle), weights)[3]) >= 255.0 * cutoff
                };
                if nearness > hits[index].nearness && holes.is_none_or(is_solid) {
                    hits[index] = Hit { nearness, part, triangle, weights };
                }
            });
        }
    }
    let toward_eye = to_picture.matrix3.inverse().z_axis.into();
    let shade = |Hit { nearness, part, triangle, weights }: Hit| {
        let (skin, corners @ [a, b, c]) = (skins.get(part as usize)?, corners(part, triangle));
        let blend = |of: fn(&Vertex) -> Vec4| of(a) * weights.x + of(b) * weights.y + of(c) * weights.z;
        let (tint, normal) = (blend(|it| it.color.extend(it.open_sky)), blend(|it| it.normal.extend(0.0)).truncate());
        let color = skin.color.as_ref().map_or(Vec4::ONE, |texture| linear_texel(texel(texture, corners, weights)));
        let is_from_behind = !mesh.0[part as usize].substance.is_foliage() && normal.dot(toward_eye) < 0.0;
        let normal = normal.normalize_or_zero() * if is_from_behind { -1.0 } else { 1.0 };
        Some(Fragment { color: (color * tint).truncate(), normal, open_sky: tint.w, nearness })
    };
    hits.into_iter().map(shade).collect()
}
