//! Pictures of each model from the side up to above, for drawing it as one quad.
//!
//! Red and green are the normal across and up the picture, blue is brightness, and alpha is coverage.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, Vec4};

use super::image::{Image, texel_bytes};
use crate::catalogue::mesh::{Mesh, Vertex};

pub(crate) const IMPOSTOR_VIEWS: usize = 4;
pub(crate) const IMPOSTOR_WIDTH: usize = 128;
pub(crate) const IMPOSTOR_HEIGHT: usize = 2 * IMPOSTOR_WIDTH;
/// Blue below this is bark, and above it the brightness of leaves.
pub(crate) const IMPOSTOR_BARK: f32 = 0.1;

pub(in crate::catalogue) fn impostor_views(mesh: &Mesh) -> impl Iterator<Item = Image> {
    (0..IMPOSTOR_VIEWS).map(|view| picture(mesh, view as f32 / (IMPOSTOR_VIEWS - 1) as f32 * FRAC_PI_2))
}

fn picture(mesh: &Mesh, elevation: f32) -> Image {
    let (sin, cos) = elevation.sin_cos();
    let (up, toward) = (Vec3::new(0.0, cos, -sin), Vec3::new(0.0, sin, cos));
    let size = Vec2::new(IMPOSTOR_WIDTH as f32, IMPOSTOR_HEIGHT as f32);
    let project = |vertex: &Vertex| {
        let [x, y, z] = vertex.position.to_array();
        let p = Vec3::new(x, (y - 0.5) * mesh.slenderness, z);
        ((Vec2::new(p.x, -p.dot(up) / (0.5 * mesh.slenderness * cos + sin)) * 0.5 + 0.5) * size).extend(p.dot(toward))
    };
    let mut image = Image::from_fn(IMPOSTOR_WIDTH, IMPOSTOR_HEIGHT, |_, _| [0; 4]);
    let mut depths = vec![f32::MIN; IMPOSTOR_WIDTH * IMPOSTOR_HEIGHT];
    for triangle in mesh.indices.chunks_exact(3) {
        let corners = [0, 1, 2].map(|corner| &mesh.vertices[triangle[corner] as usize]);
        let [a, b, c] = corners.map(project);
        let (ab, ac) = ((b - a).truncate(), (c - a).truncate());
        let (low, high) =
            (a.min(b).min(c).truncate().as_usizevec2(), (a.max(b).max(c).truncate() + 1.0).min(size).as_usizevec2());
        let (scale, card) = (1.0 / ab.perp_dot(ac), corners[0].card.map(|card| &card.mips()[2]));
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let p = Vec2::new(x as f32, y as f32) + 0.5 - a.truncate();
            let (v, w) = (p.perp_dot(ac) * scale, ab.perp_dot(p) * scale);
            let (weights, index) = (Vec3::new(1.0 - v - w, v, w), y * IMPOSTOR_WIDTH + x);
            let depth = weights.dot(Vec3::new(a.z, b.z, c.z));
            if !(weights.cmpge(Vec3::ZERO).all() && depth > depths[index]) {
                continue;
            }
            let blend = |attribute: &dyn Fn(&Vertex) -> f32| weights.dot(corners.map(attribute).into());
            let texel = card.map_or([255, 0, 128, 255], |card| {
                let [u, v] =
                    [0, 1].map(|axis| (blend(&|vertex| vertex.uv[axis]) * card.width as f32) as usize % card.width);
                card.texels[v * card.width + u]
            });
            if texel[3] > 100 {
                let [brightness, bark, tilt] = [0, 1, 2].map(|channel| f32::from(texel[channel]) / f32::from(texel[3]));
                let normal = (Vec3::from([0, 1, 2].map(|axis| blend(&|vertex| vertex.normal[axis])))
                    + Vec3::Y * (tilt - 0.5) * 0.6)
                    .normalize();
                let leaf = IMPOSTOR_BARK + (1.0 - IMPOSTOR_BARK) * brightness * blend(&|vertex| vertex.brightness);
                image.texels[index] = texel_bytes(Vec4::new(
                    0.5 + 0.5 * normal.x,
                    0.5 + 0.5 * normal.dot(up),
                    if bark > 0.6 { 0.0 } else { leaf },
                    1.0,
                ));
                depths[index] = depth;
            }
        }
    }
    image
}
