//! A model from the user's glTF file, stood on its foot.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::bake::raster::linear_texel;
use super::color::srgb_byte;
use super::mesh::{Mesh, Part, Substance, Vertex};
use crate::formats::bitmap::Texture;
use crate::formats::model::{self, Corner, Skin};
use crate::foundation::math::byte;

/// A part with holes that is in at least this many pieces is foliage.
const LEAST_LEAVES: usize = 24;
/// An origin within this share of the height from the bottom is taken as the ground that it was modelled on.
const FOUNDATION: f32 = 0.25;

pub(crate) struct Imported {
    pub(super) mesh: Mesh,
    pub skins: Vec<Skin>,
    /// Its radius and its height, in the file's metres.
    pub size: Vec2,
    /// Of its plan, over its radius.
    pub half_width: f32,
    /// Whether it sways and lets light through.
    pub is_plant: bool,
    pub hash: u64,
}

/// A surface gives out a share of its own colour, so a glow is added to that.
fn with_glow_in_color(mut part: model::Part) -> model::Part {
    if part.skin.glows() {
        let (Skin { color, glow, glow_image, .. }, tint) =
            (&part.skin, part.corners.first().map_or(Vec3::ONE, |it| it.color));
        let side = [color, glow_image]
            .into_iter()
            .flatten()
            .map(|it| it.pixels.width() as usize)
            .fold(4, usize::max)
            .min(1024);
        let texel = |image: &Option<Arc<Texture>>, x: usize, y: usize| {
            let at = |size: u32, at: usize| (at * size as usize / side) as u32;
            image.as_ref().map_or(Vec4::ONE, |it| {
                linear_texel(it.pixels.get_pixel(at(it.pixels.width(), x), at(it.pixels.height(), y)).0)
            })
        };
        let sum = Texture::from_fn(side, |x, y| {
            let own = texel(color, x, y);
            let [r, g, b] = (own.truncate() * tint + texel(glow_image, x, y).truncate() * Vec3::from(*glow))
                .min(Vec3::ONE)
                .to_array()
                .map(srgb_byte);
            [r, g, b, byte(own.w)]
        });
        part.skin.color = Some(sum.into());
        part.corners.iter_mut().for_each(|corner| corner.color = Vec3::ONE);
    }
    part
}

/// Materials that differ only in their plain colour, which the vertices have, become one.
fn merged(parts: Vec<model::Part>) -> (Mesh, Vec<Skin>) {
    let (mut mesh, mut skins, mut looks) = (Mesh(Vec::new()), Vec::new(), Vec::new());
    for model::Part { skin, corners, indices } in parts.into_iter().map(with_glow_in_color) {
        let look = skin.look();
        let place = looks.iter().position(|&known| known == look).unwrap_or_else(|| {
            mesh.0.push(Part::new(Substance::Painted));
            skins.push(skin);
            looks.push(look);
            looks.len() - 1
        });
        let vertex = |&Corner { position, normal, uv, color }| Vertex { uv, color, ..Vertex::new(position, normal) };
        let own = Part { vertices: corners.iter().map(vertex).collect(), ..Part::new(Substance::Painted) };
        let (own, all) = (own.with_indices(indices), &mut mesh.0[place]);
        all.indices.extend(own.indices.iter().map(|index| index + all.vertices.len() as u32));
        all.vertices.extend(own.vertices);
    }
    (mesh, skins)
}

impl Imported {
    pub fn open(path: &Path, hash: u64) -> Result<Self> {
        Self::new(model::open(path)?, hash)
    }

    pub fn new(parts: Vec<model::Part>, hash: u64) -> Result<Self> {
        let (mut mesh, skins) = merged(parts);
        let [low, high] = mesh.bounds();
        let (middle, extent) = (low.midpoint(high), high - low);
        ensure!(extent.max_element() > 1e-4, "it has no size");
        let is_on_axis = middle.xz().abs().cmple(extent.xz() / 2.0).all();
        let is_on_ground = (0.0..=FOUNDATION * extent.y).contains(&-low.y);
        let foot = if is_on_axis { Vec3::ZERO } else { middle }.with_y(if is_on_ground { 0.0 } else { low.y });
        mesh.0.iter_mut().flat_map(|part| &mut part.vertices).for_each(|vertex| vertex.position -= foot);

        let cut = mesh.0.iter().zip(&skins).filter(|(_, skin)| skin.cutoff.is_some());
        let is_plant = 4 * cut.map(|(part, _)| part.indices.len() / 3).sum::<usize>() > mesh.triangles();
        let size = mesh.size();
        for (part, _) in mesh.0.iter_mut().zip(&skins).filter(|(_, skin)| is_plant && skin.cutoff.is_some()) {
            if part.pivot_on_middles() >= LEAST_LEAVES {
                part.substance = Substance::Cards;
                part.vertices.iter_mut().for_each(|vertex| vertex.flutter = vertex.position.xz().length() / size.x);
            }
        }
        Ok(Self { mesh, skins, size, half_width: (extent.x + extent.z) / 4.0 / size.x, is_plant, hash })
    }
}
