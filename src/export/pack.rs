//! What a folder format must say about itself.

use anyhow::Result;
use serde_json::Value;

use super::baked::Patch;
use super::store::{Facts, Unit};
use crate::Terrain;
use crate::terrain::{Lattice, Window};

/// A part of the world that is exported on its own.
#[derive(Clone)]
pub(super) struct Piece {
    /// Its number among the format's pieces: the tile index, if pieces are tiles.
    pub index: u32,
    pub window: Window,
    /// The tiles with ground that it overlaps.
    pub tiles: Vec<u32>,
}

impl Piece {
    pub fn for_each_tile(lattice: &Lattice) -> Vec<Self> {
        let with_ground = (0..lattice.ground.len() as u32).filter(|&tile| lattice.ground[tile as usize]);
        with_ground.map(|index| Self { index, window: lattice.tile_window(index), tiles: vec![index] }).collect()
    }
}

/// A folder format.
pub(super) trait Pack: Sync {
    /// The manifest's keys that describe this format's files. Pieces made with other values are rebuilt.
    fn layout(&self) -> Value;

    /// In the order of their numbers.
    fn pieces(&self, lattice: &Lattice) -> Vec<Piece> {
        Piece::for_each_tile(lattice)
    }

    /// Whether a file's name says that it is this piece's. Names that go by column and row pass to other pieces when
    /// the world gains or loses columns.
    fn is_named_for(&self, piece: &Piece, lattice: &Lattice, path: &str) -> bool;

    /// About how much disk a piece's images take.
    fn bytes(&self, terrain: &Terrain, piece: &Piece) -> f64;

    /// Writes a piece's files. `range` is the height range that all pieces share, if they do.
    fn write(&self, piece: &Piece, patch: &Patch, range: Option<[f64; 2]>, out: &Unit) -> Result<Facts>;

    /// The name of the file that goes with the manifest.
    fn companion(&self) -> &'static str {
        "README.txt"
    }

    /// Writes that file, about the pieces that are in the folder.
    fn write_companion(
        &self,
        terrain: &Terrain,
        pieces: &[(&Piece, Facts)],
        out: &mut dyn std::io::Write,
    ) -> Result<()>;
}
