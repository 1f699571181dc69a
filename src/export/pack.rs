//! What a folder format must say about itself.

use anyhow::Result;
use serde_json::Value;

use super::art::Art;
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
        let piece = |index| Self { index, window: lattice.tile_window(index), tiles: vec![index] };
        lattice.ground_tiles().map(piece).collect()
    }
}

/// What all the pieces of one run share.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    /// The height range, unless each has its own.
    pub range: Option<[f64; 2]>,
    pub art: &'a Art<'a>,
}

/// What a format for an engine brings besides its pieces.
pub(super) struct Kit {
    /// Where the models, textures and water go: empty, or with a slash at its end.
    pub art_folder: &'static str,
    /// Scripts and the like, each with its path. They are the same for every world.
    pub fixtures: &'static [(&'static str, &'static str)],
    /// Whether it has the decor, and every variant of each model.
    pub is_whole_place: bool,
}

/// The `fixtures` with these paths within a folder of `assets/engines`.
macro_rules! fixtures {
    ($folder:literal: $($path:literal)*) => {
        &[$(($path, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/engines/", $folder, "/", $path)))),*]
    };
}
pub(super) use fixtures;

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

    /// Writes a piece's files.
    fn write(&self, piece: &Piece, patch: &Patch, shared: Shared, out: &Unit) -> Result<Facts>;

    fn kit(&self) -> Option<Kit> {
        None
    }

    /// The file that the format's scripts read besides the manifest, with its path.
    fn briefing(&self, _art: &Art, _manifest: &Value) -> Result<Option<(&'static str, Value)>> {
        Ok(None)
    }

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
