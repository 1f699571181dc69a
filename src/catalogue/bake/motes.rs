//! A thing as a cloud of points, for working out the light that it stops and passes on.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use super::raster::{linear_texel, texel};
use crate::catalogue::mesh::{Mesh, Vertex};
use crate::formats::model::Skin;
use crate::foundation::dice::Dice;

/// Points that are tried. Those that fall in holes are left out.
const TRIES: usize = 640;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Mote {
    pub position: Vec3,
    /// The square metres of light that it stops, as a mean over all directions.
    pub area: f32,
    /// The share of that which it passes on.
    pub albedo: Vec3,
}

fn area([a, b, c]: [&Vertex; 3]) -> f32 {
    (b.position - a.position).cross(c.position - a.position).length() / 2.0
}

/// Spread evenly over a mesh's surface.
pub(super) fn motes(mesh: &Mesh, skins: &[Skin]) -> Vec<Mote> {
    let each = mesh.0.iter().flat_map(|part| part.triangles()).map(area).sum::<f32>() / TRIES as f32;
    let (mut motes, mut owed, dice) = (Vec::new(), 0.5, &mut Dice(1));
    for (part, skin) in mesh.0.iter().zip(skins).filter(|_| each > 0.0) {
        // By Cauchy's formula. A leaf passes on light from both its sides.
        let facing = if part.substance.is_foliage() { 0.5 } else { 0.25 };
        let sides = if part.substance.is_foliage() { 1.8 } else { 1.0 };
        for corners @ [a, b, c] in part.triangles() {
            owed += area(corners) / each;
            while owed >= 1.0 {
                let (out, across) = (dice.between(0.0, 1.0).sqrt(), dice.between(0.0, 1.0));
                let weights = Vec3::new(1.0 - out, out * across, out * (1.0 - across));
                let blend = |of: fn(&Vertex) -> Vec3| of(a) * weights.x + of(b) * weights.y + of(c) * weights.z;
                let color = skin.color.as_ref().map_or(Vec4::ONE, |image| linear_texel(texel(image, corners, weights)));
                let albedo = (color.truncate() * blend(|it| it.color) * sides).min(Vec3::splat(0.9));
                let mote = Mote { position: blend(|it| it.position), area: each * facing, albedo };
                motes.extend(skin.cutoff.is_none_or(|cutoff| color.w >= cutoff).then_some(mote));
                owed -= 1.0;
            }
        }
    }
    motes
}
