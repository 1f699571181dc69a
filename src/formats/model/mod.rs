//! Reading glTF: a file's default scene at rest, as pieces of triangles.
//!
//! `container` finds and unpacks the bytes, `accessors` makes numbers of them, `primitive` triangles and `material`
//! skins. `scene` puts those where the nodes say, and `conventions` tells from a node's name what it is for.

mod accessors;
mod container;
mod conventions;
mod material;
mod primitive;
mod scene;
#[cfg(test)]
pub(crate) mod tests;

use std::path::Path;

use anyhow::Result;
use glam::{Vec2, Vec3};

use self::container::Container;
pub(crate) use self::container::companions;
pub(crate) use self::conventions::{Duty, plain_name};
pub(crate) use self::material::{Sampler, Skin};

pub(crate) const MAX_TRIANGLES: usize = 2_000_000;
const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
/// The most bytes that a model's buffers may unpack to, and the most that are read from those.
const MAX_UNPACKED: usize = 768 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// Linear. It has its skin's `tint` in it.
    pub color: Vec3,
}

/// The triangles of one material on one node, anticlockwise seen from outside.
pub(crate) struct Piece {
    /// Places among the file's nodes and skins.
    pub node: usize,
    pub skin: usize,
    pub duty: Duty,
    pub corners: Vec<Corner>,
    pub indices: Vec<u32>,
    /// The least and the greatest of each coordinate.
    pub bounds: [Vec3; 2],
}

/// A node of the scene. All that is under it follows it in the list.
pub(crate) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    /// One past the last node under it.
    pub end: usize,
}

pub(crate) struct ModelFile {
    pub nodes: Vec<Node>,
    pub skins: Vec<Skin>,
    /// In the order of their nodes. At least one is drawn.
    pub pieces: Vec<Piece>,
    /// For one of our own exported models, whether it is a plant.
    pub own_plant: Option<bool>,
    /// Of its contents.
    pub hash: u64,
}

impl ModelFile {
    pub fn open(path: &Path, hash: u64) -> Result<Self> {
        Self::decode(std::fs::read(path)?, crate::foundation::atomic::folder_of(path), hash)
    }

    /// `folder` has its companions.
    pub fn decode(bytes: Vec<u8>, folder: &Path, hash: u64) -> Result<Self> {
        let file = Container::new(bytes, folder)?;
        let (nodes, pieces, materials) = scene::flattened(&file)?;
        Ok(Self { nodes, skins: material::skins(&file, &materials)?, pieces, own_plant: file.own_plant(), hash })
    }
}
