//! Pictures of each model from the side up to above, for drawing it as one quad.
//!
//! Red and green are the normal across and up the picture, blue is brightness, and alpha is coverage. A model from a
//! file has the square root of its colour in place of the first three.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, Vec4};

use super::image::{Image, texel_bytes};
use crate::catalogue::linear;
use crate::catalogue::mesh::{Mesh, Vertex};
use crate::formats::model::Skin;
use crate::foundation::math::lerp;
use crate::world::Color;

pub(crate) const IMPOSTOR_VIEWS: usize = 4;
pub(crate) const IMPOSTOR_WIDTH: usize = 128;
pub(crate) const IMPOSTOR_HEIGHT: usize = 2 * IMPOSTOR_WIDTH;
/// Blue below this is bark, and above it the brightness of leaves.
pub(crate) const IMPOSTOR_BARK: f32 = 0.1;

pub(in crate::catalogue) fn impostor_views(mesh: &Mesh, skins: &[&Skin]) -> Vec<Image> {
    (0..IMPOSTOR_VIEWS)
        .map(|view| picture(mesh, skins, view as f32 / (IMPOSTOR_VIEWS - 1) as f32 * FRAC_PI_2))
        .collect()
}

fn picture(mesh: &Mesh, skins: &[&Skin], elevation: f32) -> Image {
    let ((sin, cos), slenderness) = (elevation.sin_cos(), mesh.slenderness());
    let (up, toward) = (Vec3::new(0.0, cos, -sin), Vec3::new(0.0, sin, cos));
    let size = Vec2::new(IMPOSTOR_WIDTH as f32, IMPOSTOR_HEIGHT as f32);
    let project = |vertex: &Vertex| {
        let p = (vertex.position - Vec3::Y * 0.5) * Vec3::new(1.0, slenderness, 1.0);
        ((Vec2::new(p.x, -p.dot(up) / (0.5 * slenderness * cos + sin)) * 0.5 + 0.5) * size).extend(p.dot(toward))
    };
    let corners = |triangle: &[u32; 3]| triangle.map(|index| &mesh.vertices[index as usize]);
    let mut triangles: Vec<_> =
        mesh.indices.as_chunks().0.iter().map(corners).map(|own| (own, own.map(project))).collect();
    // Nearest first, so that the depth test spares what is hidden.
    triangles.sort_by(|a, b| b.1[0].z.total_cmp(&a.1[0].z));
    let mut image = Image::from_fn(IMPOSTOR_WIDTH, IMPOSTOR_HEIGHT, |_, _| [0; 4]);
    let mut depths = vec![f32::MIN; IMPOSTOR_WIDTH * IMPOSTOR_HEIGHT];
    for (corners, [a, b, c]) in triangles {
        let card = corners[0].card.map(|card| &card.mips()[2]);
        cover([a, b, c].map(Vec3::truncate), |index, weights| {
            let depth = weights.dot(Vec3::new(a.z, b.z, c.z));
            if depth > depths[index]
                && let Some(texel) = match corners[0].paint {
                    Some(paint) => painted(corners, weights, skins[paint.skin], up),
                    None => shade(corners, weights, card, up),
                }
            {
                (image.texels[index], depths[index]) = (texel, depth);
            }
        });
    }
    image
}

/// Calls `visit` with each texel in a triangle, and its corners' weights there.
fn cover([a, b, c]: [Vec2; 3], mut visit: impl FnMut(usize, Vec3)) {
    let scale = 1.0 / (b - a).perp_dot(c - a);
    let per_column = Vec3::new(b.y - c.y, c.y - a.y, a.y - b.y) * scale;
    let per_row = Vec3::new(c.x - b.x, a.x - c.x, b.x - a.x) * scale;
    let (low, high) = (a.min(b).min(c).round(), a.max(b).max(c).round());
    for y in (low.y as usize..(high.y as usize).min(IMPOSTOR_HEIGHT)).filter(|_| scale.is_finite()) {
        let at_left = Vec3::X + per_row * (y as f32 + 0.5 - a.y) + per_column * (0.5 - a.x);
        let zeros = -at_left / per_column;
        let first = Vec3::select(per_column.cmpgt(Vec3::ZERO), zeros, Vec3::splat(low.x)).max_element().ceil();
        let end = Vec3::select(per_column.cmplt(Vec3::ZERO), zeros + 1.0, Vec3::splat(high.x)).min_element();
        for x in first as usize..(end as usize).min(IMPOSTOR_WIDTH) {
            visit(y * IMPOSTOR_WIDTH + x, at_left + per_column * x as f32);
        }
    }
}

/// `None` in a skin's holes. With no room for a normal, faces that look down are simply darker.
fn painted(corners: [&Vertex; 3], weights: Vec3, skin: &Skin, up: Vec3) -> Option<[u8; 4]> {
    let blend = |of: &dyn Fn(&Vertex) -> Vec3| (0..3).map(|corner| of(corners[corner]) * weights[corner]).sum::<Vec3>();
    let [r, g, b, alpha] = skin.color.as_ref().map_or([255; 4], |texture| {
        let size = glam::UVec2::from(texture.pixels.dimensions());
        let at =
            (blend(&|corner| corner.uv.extend(0.0)).truncate().fract_gl() * size.as_vec2()).as_uvec2().min(size - 1);
        texture.pixels.get_pixel(at.x, at.y).0
    });
    let tint = blend(&|corner| corner.paint.map_or(Vec3::ONE, |paint| paint.color));
    let color = linear(Color([r, g, b])) * tint * (0.85 + 0.15 * blend(&|corner| corner.normal).dot(up));
    skin.cutoff
        .is_none_or(|cutoff| f32::from(alpha) >= 255.0 * cutoff)
        .then(|| texel_bytes(color.max(Vec3::ZERO).map(f32::sqrt).extend(1.0)))
}

/// `None` in a card's holes.
fn shade([a, b, c]: [&Vertex; 3], weights: Vec3, card: Option<&Image>, up: Vec3) -> Option<[u8; 4]> {
    let [red, green, blue, alpha] = card.map_or([255, 0, 128, 255], |card| {
        let at = (a.uv * weights.x + b.uv * weights.y + c.uv * weights.z) * card.width as f32;
        card.texels[(at.y as usize & (card.width - 1)) * card.width + (at.x as usize & (card.width - 1))]
    });
    (alpha > 100).then(|| {
        let Vec3 { x: brightness, y: bark, z: tilt } =
            Vec3::new(red.into(), green.into(), blue.into()) / f32::from(alpha);
        let normal = a.normal * weights.x + b.normal * weights.y + c.normal * weights.z + Vec3::Y * (tilt - 0.5) * 0.6;
        let leaf = brightness * weights.dot(Vec3::new(a.brightness, b.brightness, c.brightness));
        let (normal, blue) = (normal.normalize(), if bark > 0.6 { 0.0 } else { lerp(IMPOSTOR_BARK, 1.0, leaf) });
        texel_bytes(Vec4::new(0.5 + 0.5 * normal.x, 0.5 + 0.5 * normal.dot(up), blue, 1.0))
    })
}
