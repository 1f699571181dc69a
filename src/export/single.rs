//! Exports to one file: its grid, and whether its name is free.

use std::fs::File;
use std::io::{BufWriter, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::baked::Grid;
use super::options::{Format, HeightRange, Options};
use super::{instances, sidecar};
use crate::Terrain;
use crate::catalogue::Catalogue;
use crate::formats::elevation::{Elevation, SIGNATURE};
use crate::guard::Guard;
use crate::terrain::Window;

/// Samples along the longer side of a mesh: the most by default, and the most allowed.
const MESH_SIDE: [usize; 2] = [1025, 4097];
/// Programs that open glTF files struggle beyond this many instances, so more are thinned.
pub(super) const MOST_INSTANCES: f64 = 2e6;
const MOST_SAMPLES: usize = (1 << 20) + 1;

pub(super) struct Single<'a> {
    pub terrain: &'a Terrain,
    pub format: Format,
    pub path: PathBuf,
    pub tiles: Vec<u32>,
    pub grid: Grid,
    pub range: HeightRange,
    /// Absent: only where there are too many for a node each.
    pub instancing: Option<bool>,
    /// The file that the world consists of, when this export is that file's own grid.
    pub own_file: Option<&'a Elevation>,
}

impl<'a> Single<'a> {
    pub fn new(terrain: &'a Terrain, options: &Options, path: &Path) -> Result<Self> {
        let (lattice, format) = (terrain.lattice(), options.format);
        let tiles = options.chosen_tiles(lattice);
        let window = options.tiles.iter().flatten().map(|&tile| lattice.tile_window(tile)).reduce(Window::union);
        let window = window.unwrap_or(lattice.whole(0));
        let [usual, most] = if format == Format::Glb { MESH_SIDE } else { [MOST_SAMPLES; 2] };
        let longer = window.width.max(window.height);
        let resolution = options.resolution.map_or(longer.min(usual), |samples| samples as usize);
        ensure!((2..=most).contains(&resolution), "--resolution must be 2 to {most} for the format {}", format.name());
        let cells =
            |samples: usize| ((samples - 1) as f64 * (resolution - 1) as f64 / (longer - 1) as f64).round() as usize;
        // The world's cells are square, so a file in degrees has been resampled; here it can keep its own samples.
        let is_whole = options.resolution.is_none() && window == lattice.whole(0) && format != Format::Glb;
        let own_file = terrain.bare_elevation().filter(|_| is_whole);
        let size =
            own_file.map_or([window.width, window.height].map(|samples| cells(samples).max(1) + 1), |file| file.size);
        let (grid, range) = (Grid::corners(window, size), options.height_range());
        Ok(Self { terrain, format, path: path.into(), tiles, grid, range, instancing: options.instancing, own_file })
    }

    pub fn bytes(&self) -> u64 {
        let samples = self.grid.len() as f64;
        (match self.format {
            Format::Png16 => samples * 1.4,
            Format::R16 => samples * 2.0,
            Format::Glb => glb_bytes(self.terrain, self.grid.window(), self.grid.len()),
            _ => samples * 4.0,
        }) as u64
    }

    /// Whether the format has no header, and gets a world file beside it instead.
    pub fn is_raw(&self) -> bool {
        matches!(self.format, Format::F32 | Format::R16)
    }

    fn seems_ours(&self) -> bool {
        self.path.is_file() && (is_signed(&self.path) || sidecar::describes(&self.path))
    }

    /// Fails if the file, or its sidecar, may not be written.
    pub fn admit(&self, guard: &Guard) -> Result<()> {
        guard.admit(&self.path, self.seems_ours())?;
        if self.is_raw() { sidecar::admit(&self.path, guard) } else { Ok(()) }
    }

    /// Replaces the file with what `fill` writes.
    pub fn write_with(&self, guard: &Guard, fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>) -> Result<()> {
        guard.write_with(&self.path, self.seems_ours(), fill)
    }
}

/// About the size of a glb with this many vertices over a window.
pub(super) fn glb_bytes(terrain: &Terrain, window: Window, vertices: usize) -> f64 {
    const VERTEX: f64 = 68.0;
    const INSTANCE: f64 = 40.0;
    /// The meshes and textures of a model, or the texture of a surface.
    const ENTRY: [f64; 2] = [0.85e6, 40e3];
    let (catalogue, document) = (Catalogue::built_in(), terrain.document());
    let models = catalogue.models_of(document);
    let art = models.len() as f64 * ENTRY[0] + catalogue.swatches_of(document, &models).len() as f64 * ENTRY[1];
    vertices as f64 * VERTEX + instances::expected_count(terrain, window).min(MOST_INSTANCES) * INSTANCE + art
}

/// Every file with a header that we export names us near its start or, in a TIFF, near its end.
fn is_signed(path: &Path) -> bool {
    const NEAR: u64 = 1024;
    let ends = || -> std::io::Result<Vec<u8>> {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        (&file).take(NEAR).read_to_end(&mut bytes)?;
        (&file).seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(NEAR)))?;
        (&file).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let marks = [format!("{SIGNATURE}\0"), format!("\"generator\":\"{SIGNATURE}\"")];
    ends().is_ok_and(|bytes| marks.iter().any(|mark| bytes.windows(mark.len()).any(|window| window == mark.as_bytes())))
}

/// The parts of a grid, from north to south, that are worth baking one at a time.
pub(super) fn strips(grid: &Grid) -> Vec<Grid> {
    const STRIP_SAMPLES: usize = 1 << 23;
    /// Rows at least this many cells apart are cheaper baked alone, halo and all, than with the ground between them.
    const APART: f64 = 32.0;
    let ([columns, rows], window) = (grid.size(), grid.window());
    let step = (window.height - 1) as f64 / (rows - 1) as f64;
    let baked_rows = (STRIP_SAMPLES / window.width).clamp(32, 2048) as f64;
    let together = if step >= APART { 1 } else { ((baked_rows / step) as usize).min(STRIP_SAMPLES / columns).max(1) };
    super::baked::parts(rows, together).into_iter().map(|rows| grid.part(0..columns, rows)).collect()
}
