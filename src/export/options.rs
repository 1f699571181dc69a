//! What can be asked of an export.

use std::fmt;
use std::path::Path;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::terrain::Lattice;

/// The formats that can be exported. `ValueEnum` lists them with their names and help.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// One file: headerless little-endian 32-bit floats, in metres
    F32,
    /// One file: a 16-bit grey PNG
    Png16,
    /// One file: headerless little-endian 16-bit integers
    R16,
    /// One file: OpenEXR, in metres
    Exr,
    /// One file: GeoTIFF, in metres
    Tiff,
    /// One file: a coloured glTF mesh with instanced trees
    Glb,
    /// A folder: quadtree nodes for a game's own streaming
    #[default]
    Lod,
    /// A folder: the whole place, as a Godot 4 project with a script for Blender
    Scene,
    /// A folder: a pack for Unity's terrain
    Unity,
    /// A folder: a pack for Unreal's landscape
    Unreal,
    /// A folder: a pack for Godot's Terrain3D
    Godot,
}

impl Format {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The extensions of a single file, the usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::F32 => &["f32", "r32"],
            Self::Png16 => &["png"],
            Self::R16 => &["r16", "raw"],
            Self::Exr => &["exr"],
            Self::Tiff => &["tif", "tiff"],
            Self::Glb => &["glb"],
            Self::Lod | Self::Scene | Self::Unity | Self::Unreal | Self::Godot => &[],
        }
    }

    pub fn is_folder(self) -> bool {
        self.extensions().is_empty()
    }

    /// The format that a file's name suggests.
    pub fn of_file(path: &Path) -> Option<Self> {
        Self::value_variants()
            .iter()
            .copied()
            .find(|format| crate::foundation::has_extension(path, format.extensions()))
    }
}

/// The metres that 16-bit heights are spread over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HeightRange {
    /// Each tile's own, or the single file's.
    Tile,
    /// The whole world's, which takes a bake of the whole world to measure.
    World,
    /// The world's with room to spare, which a folder keeps for as long as the ground fits it.
    Headroom,
    /// From this height to that. Ground outside it is an error.
    Fixed([f64; 2]),
}

/// Each field is the flag of the same name. `None` picks what suits the world.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Options {
    pub format: Format,
    pub tiles: Option<Vec<u32>>,
    pub resolution: Option<u32>,
    pub range: Option<HeightRange>,
    pub node_size: Option<f64>,
    pub node_samples: Option<u32>,
    pub levels: Option<u32>,
    pub splat_size: Option<u32>,
    pub whole: bool,
    /// `Some(false)` is `--no-instancing`.
    pub instancing: Option<bool>,
    pub force: bool,
}

/// The options do not suit the format or the world.
#[derive(Debug)]
pub(crate) struct WrongOptions(pub anyhow::Error);

impl fmt::Display for WrongOptions {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:#}", self.0)
    }
}

impl std::error::Error for WrongOptions {}

impl Options {
    pub(super) fn check(&self, lattice: &Lattice) -> Result<()> {
        use Format::{Glb, Lod, Png16, R16, Unity, Unreal};
        let format = self.format;
        let flags = [
            ("--resolution", self.resolution.is_some(), !format.is_folder()),
            ("--range", self.range.is_some(), matches!(format, Lod | Unity | Unreal | Png16 | R16)),
            ("--range tile", self.range == Some(HeightRange::Tile), !matches!(format, Unity | Unreal)),
            ("--range headroom", self.range == Some(HeightRange::Headroom), format.is_folder()),
            ("--whole", self.whole, format == Unreal),
            ("--instancing", self.instancing == Some(true), format == Glb),
            ("--no-instancing", self.instancing == Some(false), format == Glb),
            ("--node-size", self.node_size.is_some(), format == Lod),
            ("--node-samples", self.node_samples.is_some(), format == Lod),
            ("--levels", self.levels.is_some(), format == Lod),
            ("--splat-size", self.splat_size.is_some(), matches!(format, Lod | Unity)),
        ];
        for (flag, given, applies) in flags {
            ensure!(!given || applies, "{flag} does not apply to the format {}", format.name());
        }
        if let Some(HeightRange::Fixed([low, high])) = self.range {
            ensure!(-1e5 <= low && low < high && high <= 1e5, "--range needs LOW below HIGH, both within ±100000 m");
        }
        let suits = |size: u32| size.is_power_of_two() && (16..=4096).contains(&size);
        ensure!(self.splat_size.is_none_or(suits), "--splat-size must be a power of two from 16 to 4096");
        if let Some(tile) = self.tiles.iter().flatten().find(|&&tile| tile as usize >= lattice.ground.len()) {
            anyhow::bail!("--tiles: there is no tile {tile}; this world has tiles 0 to {}", lattice.ground.len() - 1);
        }
        ensure!(!self.chosen_tiles(lattice).is_empty(), "--tiles: none of those tiles has ground");
        Ok(())
    }

    /// The tiles to export, in order and without holes.
    pub(super) fn chosen_tiles(&self, lattice: &Lattice) -> Vec<u32> {
        let mut tiles = self.tiles.clone().unwrap_or_else(|| (0..lattice.ground.len() as u32).collect());
        tiles.retain(|&tile| lattice.ground[tile as usize]);
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }

    pub(super) fn height_range(&self) -> HeightRange {
        let is_for_engine = matches!(self.format, Format::Unity | Format::Unreal);
        self.range.unwrap_or(if is_for_engine { HeightRange::World } else { HeightRange::Tile })
    }

    /// Texels along a tile's material maps.
    pub(super) fn splat_side(&self, lattice: &Lattice) -> usize {
        self.splat_size.unwrap_or(lattice.segments.next_power_of_two().clamp(16, 2048)) as usize
    }
}

/// The range that was `kept`, while it holds the ground, or else the ground's with room above and below.
pub(super) fn with_headroom([low, high]: [f64; 2], kept: Option<[f64; 2]>) -> [f64; 2] {
    const LEAST_ROOM: f64 = 50.0;
    let room = (0.25 * (high - low)).max(LEAST_ROOM);
    let fresh = [((low - room) / 10.0).floor(), ((high + room) / 10.0).ceil()].map(|tens| 10.0 * tens + 0.0);
    kept.filter(|kept| kept[0] <= low && high <= kept[1]).unwrap_or(fresh)
}

/// Fails unless `range` holds all of `ground`, because nothing may clip.
pub(super) fn ensure_within(range: [f64; 2], ground: [f32; 2]) -> Result<()> {
    let ([low, high], [lowest, highest]) = (range, ground);
    ensure!(
        low <= lowest.into() && high >= highest.into(),
        "ground from {lowest} to {highest} m does not fit --range {low},{high}"
    );
    Ok(())
}
