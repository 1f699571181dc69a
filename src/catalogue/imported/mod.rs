//! A model from the user's glTF file, stood on its foot.

mod drawn;
mod members;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::mesh::{Mesh, Part, Substance, Vertex};
use crate::formats::model::{Corner, Duty, ModelFile, Piece, Skin, plain_name};
use crate::foundation::math::fingerprint;

/// A part with holes that is in at least this many pieces is foliage.
const LEAST_LEAVES: usize = 24;
/// An origin within this share of the height from the bottom is taken as the ground that it was modelled on.
const FOUNDATION: f32 = 0.25;
/// The most coarser levels of detail that are taken from a file.
const MOST_LEVELS: u8 = 8;
/// The most metres of height and of width that a model is believed to have.
const BELIEVED: Vec2 = Vec2::new(60.0, 2500.0);

pub(crate) struct Imported {
    file: Arc<ModelFile>,
    /// Those of the file's that it is made of, each with the place of its skin.
    pieces: Vec<(usize, usize)>,
    /// Materials that differ only in their plain colour, which the vertices have, are one.
    pub skins: Vec<Skin>,
    /// Where it stands in the file.
    foot: Vec3,
    /// That of its node, if it is not the whole file.
    pub name: Option<String>,
    /// Its width, height and depth, in the file's metres.
    pub extent: Vec3,
    /// Its radius and its height.
    pub size: Vec2,
    /// Whether it sways and lets light through.
    pub is_plant: bool,
    pub hash: u64,
}

fn has_holes(skin: &Skin) -> bool {
    skin.cutoff.is_some() && !skin.is_blended
}

impl Imported {
    /// What a `node` key picks from a file. Where they are scattered, things that stand side by side are each a model.
    pub fn all_of(file: &Arc<ModelFile>, node: Option<&str>, is_scattered: bool) -> Result<Vec<Self>> {
        let members = members::chosen(file, node, is_scattered)?;
        members.into_iter().map(|nodes| Self::new(file, nodes)).collect()
    }

    fn new(file: &Arc<ModelFile>, nodes: Range<usize>) -> Result<Self> {
        let (mut skins, mut looks, mut places) = (Vec::new(), std::collections::HashMap::new(), Vec::new());
        places.resize(file.skins.len(), None);
        let with_skin = |piece: usize| {
            let skin = &file.skins[file.pieces[piece].skin];
            let place = places[file.pieces[piece].skin].get_or_insert_with(|| {
                *looks.entry(skin.look()).or_insert_with(|| {
                    skins.push(skin.clone());
                    skins.len() - 1
                })
            });
            (piece, *place)
        };
        let pieces: Vec<_> = members::pieces_of(file, &nodes).into_iter().map(with_skin).collect();
        let finest = || pieces.iter().map(|&(piece, _)| &file.pieces[piece]).filter(|piece| piece.duty.is_drawn_at(0));

        let [low, high] = members::bounds_of(finest());
        let (middle, extent) = (low.midpoint(high), high - low);
        ensure!(extent.max_element() > 1e-4, "it has no size");
        let is_on_axis = middle.xz().abs().cmple(extent.xz() / 2.0).all();
        let is_on_ground = (0.0..=FOUNDATION * extent.y).contains(&-low.y);
        let foot = if is_on_axis { Vec3::ZERO } else { middle }.with_y(if is_on_ground { 0.0 } else { low.y });
        let foot = file.own_plant.map_or(foot, |_| Vec3::ZERO);

        let triangles = |piece: &Piece| piece.indices.len();
        let cut: usize = finest().filter(|piece| has_holes(&file.skins[piece.skin])).map(triangles).sum();
        let is_plant = file.own_plant.unwrap_or(4 * cut > finest().map(triangles).sum());
        let size = Mesh::size_of(finest().flat_map(|piece| &piece.corners).map(|corner| corner.position - foot));
        let name = (nodes.len() < file.nodes.len()).then(|| plain_name(&file.nodes[nodes.start].name).into());
        let hash = fingerprint(&(file.hash, nodes));
        Ok(Self { file: file.clone(), pieces, skins, foot, name, extent, size, is_plant, hash })
    }

    fn mesh_of(&self, is_wanted: impl Fn(&Duty) -> bool) -> Mesh {
        let mut mesh = Mesh(vec![Part::new(Substance::Painted); self.skins.len()]);
        for &(piece, skin) in self.pieces.iter().filter(|(piece, _)| is_wanted(&self.file.pieces[*piece].duty)) {
            let (Piece { corners, indices, .. }, part) = (&self.file.pieces[piece], &mut mesh.0[skin]);
            part.indices.extend(indices.iter().map(|index| index + part.vertices.len() as u32));
            part.vertices.extend(corners.iter().map(|&Corner { position, normal, uv, color }| Vertex {
                uv,
                color,
                ..Vertex::new(position - self.foot, normal)
            }));
        }
        mesh
    }

    /// At full detail.
    pub fn mesh(&self) -> Mesh {
        self.level(0)
    }

    fn level(&self, level: u8) -> Mesh {
        let mut mesh = self.mesh_of(|duty| duty.is_drawn_at(level));
        for (part, _) in mesh.0.iter_mut().zip(&self.skins).filter(|(_, skin)| self.is_plant && has_holes(skin)) {
            if part.pivot_on_middles() >= LEAST_LEAVES {
                part.substance = Substance::Cards;
                part.vertices.iter_mut().for_each(|it| it.flutter = it.position.xz().length() / self.size.x);
            }
        }
        mesh
    }

    fn has(&self, is_wanted: impl Fn(&Duty) -> bool) -> bool {
        self.pieces.iter().any(|&(piece, _)| is_wanted(&self.file.pieces[piece].duty))
    }

    /// The coarser levels of detail that its author made.
    pub(super) fn given_levels(&self) -> Vec<Mesh> {
        let is_given = |&level: &u8| self.has(|duty| matches!(duty, Duty::Drawn(levels) if levels.start == level));
        (1..=MOST_LEVELS).filter(is_given).map(|level| self.level(level)).collect()
    }

    /// The collider that its author made.
    pub(super) fn given_collider(&self) -> Option<Mesh> {
        let is_collider = |duty: &Duty| *duty == Duty::Collider;
        self.has(is_collider).then(|| self.mesh_of(is_collider))
    }

    /// Half the mean width of its plan, over its radius.
    pub(super) fn half_width(&self) -> f32 {
        (self.extent.x + self.extent.z) / 4.0 / self.size.x
    }

    /// If it is too large to be in metres, the metres in the unit that it is likely to be in, and that unit's name.
    pub fn likely_unit(&self) -> Option<(f64, &'static str)> {
        let excess = (Vec2::new(self.extent.y, self.extent.xz().max_element()) / BELIEVED).max_element();
        [(0.001, "millimetres", 80.0), (0.01, "centimetres", 1.0)]
            .into_iter()
            .find_map(|(metres, name, least)| (excess > least).then_some((metres, name)))
    }

    /// Its width, depth and height at a scale, for people.
    pub fn dimensions(&self, scale: f64) -> String {
        let [width, height, depth] = (self.extent.as_dvec3() * scale).to_array().map(|metres| {
            let places = (2.0 - metres.max(1e-3).log10().floor()).clamp(0.0, 3.0) as usize;
            format!("{metres:.places$}")
        });
        format!("{width} × {depth} m and {height} m high")
    }
}
