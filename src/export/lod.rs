//! The `lod` format: each tile as a quadtree of small height images, with its materials and instances.

use std::io::Write;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::baked::{Grid, NO_RANGE, Patch, union};
use super::canvas::Node;
use super::instances::{self, Encoding};
use super::json::merged;
use super::manifest::tile_entry;
use super::maps::{self, Surface};
use super::options::{HeightRange, Options};
use super::pack::{Pack, Piece, Shared};
use super::store::{Facts, Unit};
use crate::Terrain;
use crate::formats::elevation::Quantizer;
use crate::formats::image::{Pixel, encode_png};
use crate::foundation::simd::vectorized;
use crate::terrain::{Lattice, Window};

const USUAL_CELLS: usize = 128;
const MOST_CELLS: usize = 4096;
/// The most finest nodes along a tile's side.
const MOST_NODES: usize = 512;
/// The most texels along a tile's colour map and density masks.
const DIFFUSE_SIDE: usize = 1024;

pub(super) struct Lod {
    /// Cells along a node's image.
    cells: usize,
    /// The world's cells to one of a finest node's.
    stride: usize,
    levels: u32,
    /// The world's own spacing.
    spacing: f64,
    splat: usize,
    range: HeightRange,
}

/// The cells of a node: near 128, and if possible such that the nodes fill the tile exactly.
fn usual_cells(segments: usize) -> usize {
    let halvings = std::iter::successors(Some(segments), |cells| (cells % 2 == 0 && *cells > 180).then_some(cells / 2));
    halvings.last().filter(|&cells| cells <= 4 * USUAL_CELLS).unwrap_or(USUAL_CELLS)
}

impl Lod {
    pub fn new(lattice: &Lattice, options: &Options) -> Result<Self> {
        let (segments, spacing) = (lattice.segments as usize, lattice.spacing(0));
        let span = options.node_size.map(|metres| metres / spacing);
        ensure!(
            span.is_none_or(|span| (0.5..=1e6).contains(&span) && (span - span.round()).abs() < 1e-4),
            "--node-size must be a whole number of the world's cells, which are {spacing} m"
        );
        let span = span.map(|span| span.round() as usize);
        let cells = options
            .node_samples
            .map(|samples| samples.saturating_sub(1) as usize)
            .or(span)
            .unwrap_or(usual_cells(segments));
        ensure!(
            (1..=MOST_CELLS).contains(&cells),
            "a node must have 2 to {} samples a side; set --node-samples",
            MOST_CELLS + 1
        );
        let span = span.unwrap_or(cells);
        ensure!(
            span.is_multiple_of(cells),
            "with {} samples a side, --node-size must be a multiple of {} m; for finer samples raise the world's segments",
            cells + 1,
            cells as f64 * spacing
        );
        let across = segments.div_ceil(span);
        ensure!(
            across <= MOST_NODES,
            "that makes {across} nodes along a tile, and the limit is {MOST_NODES}; use larger nodes"
        );
        let most = across.next_power_of_two().ilog2() + 1;
        let levels = options.levels.unwrap_or(most);
        ensure!((1..=most).contains(&levels), "--levels must be 1 to {most}: by then one node covers a whole tile");
        let range = options.height_range();
        Ok(Self { cells, stride: span / cells, levels, spacing, splat: options.splat_side(lattice), range })
    }

    /// The layout that a manifest describes, or [`Pack::layout`].
    pub fn of_manifest(lattice: &Lattice, manifest: &Value) -> Result<Self> {
        let whole = |key: &str| manifest[key].as_u64().and_then(|number| number.try_into().ok());
        let (node_size, node_samples) = (manifest["nodeSize"].as_f64(), whole("nodeSamples"));
        let options = Options {
            node_size,
            node_samples,
            levels: whole("levels"),
            splat_size: whole("splatSize"),
            ..Options::default()
        };
        options.check(lattice)?;
        Self::new(lattice, &options)
    }

    /// The grids of a tile's splat map and of its density masks.
    pub fn map_grids(&self, tile: Window) -> [Grid; 2] {
        [self.splat, self.diffuse_side()].map(|side| Grid::texels(tile, [side; 2]))
    }

    /// The samples that a node's pixels stand on, up to the tile's edge.
    pub fn node_grid(&self, tile: Window, node: Node) -> Option<Grid> {
        let is_there = node.level < self.levels
            && node.x < self.counts(tile, node.level)[0]
            && node.z < self.counts(tile, node.level)[1];
        let (window, step) = (is_there.then(|| self.window(tile, node))?, self.stride << node.level);
        let lines = |axis: usize| (window.first()[axis]..window.end()[axis]).step_by(step).map(f64::from).collect();
        Some(Grid([0, 1].map(lines)))
    }

    /// The world's cells along a node of a level.
    fn span(&self, level: u32) -> usize {
        (self.cells * self.stride) << level
    }

    fn counts(&self, tile: Window, level: u32) -> [usize; 2] {
        [tile.width, tile.height].map(|samples| (samples - 1).div_ceil(self.span(level)))
    }

    fn nodes_of_level(&self, tile: Window, level: u32) -> impl Iterator<Item = Node> + use<> {
        let [columns, rows] = self.counts(tile, level);
        (0..columns * rows).map(move |index| Node { level, x: index % columns, z: index / columns })
    }

    /// Finest first, and each level from north to south.
    fn nodes(&self, tile: Window) -> Vec<Node> {
        (0..self.levels).flat_map(|level| self.nodes_of_level(tile, level)).collect()
    }

    /// The samples of the tile that a node covers.
    fn window(&self, tile: Window, node: Node) -> Window {
        let span = self.span(node.level);
        let (x, z) = (tile.x + (node.x * span) as i32, tile.z + (node.z * span) as i32);
        Window { x, z, width: span + 1, height: span + 1, level: 0 }.intersect(tile)
    }

    /// The bounds of the full-resolution ground in every node, in the order of `nodes`.
    fn bounds(&self, patch: &Patch) -> Vec<[f32; 2]> {
        let tile = patch.window;
        let finest: Vec<_> = self.nodes_of_level(tile, 0).collect();
        let mut bounds: Vec<_> = finest.par_iter().map(|&node| patch.range(self.window(tile, node))).collect();
        for level in 1..self.levels {
            let (start, [columns, rows]) = (bounds.len(), self.counts(tile, level));
            bounds.resize(start + columns * rows, NO_RANGE);
            for (index, node) in finest.iter().enumerate() {
                let parent = start + (node.z >> level) * columns + (node.x >> level);
                bounds[parent] = union(bounds[parent], bounds[index]);
            }
        }
        bounds
    }

    /// A node's PNG. Where it overhangs its tile, the tile's last samples repeat.
    pub fn image(&self, patch: &Patch, node: Node, quantizer: Quantizer) -> Result<Vec<u8>> {
        let (window, side, step) = (self.window(patch.window, node), self.cells + 1, self.stride << node.level);
        let mut heights = Vec::with_capacity(side * side);
        for line in 0..side {
            let row = patch.field.row(window, window.z + (line * step).min(window.height - 1) as i32);
            if step == 1 {
                heights.extend_from_slice(row)
            } else {
                heights.extend(row.iter().step_by(step))
            }
            heights.resize((line + 1) * side, row[window.width - 1]);
        }
        let mut pixels = vec![0u16; side * side];
        vectorized!({
            for (pixel, &height) in pixels.iter_mut().zip(&heights) {
                *pixel = quantizer.value(height).to_be();
            }
        });
        encode_png([side; 2], Pixel::Grey16, bytemuck::cast_slice(&pixels))
    }

    fn diffuse_side(&self) -> usize {
        self.splat.min(DIFFUSE_SIDE)
    }
}

impl Pack for Lod {
    fn layout(&self) -> Value {
        json!({
            "nodeSize": self.span(0) as f64 * self.spacing,
            "nodeSamples": self.cells + 1,
            "levels": self.levels,
            "range": match self.range {
                HeightRange::Tile => "tile",
                HeightRange::World => "world",
                HeightRange::Fixed(_) | HeightRange::Headroom => "fixed",
            },
            "heightFormula": "minHeight + value / 65535 * (maxHeight - minHeight), with the tile's minHeight and maxHeight",
            "splatSize": self.splat,
            "diffuseSize": self.diffuse_side(),
            "densitySize": self.diffuse_side(),
            "instanceRecord": "20 bytes, little-endian: f32 x, y, z, scale; u16 rotation in 65536ths of a turn, anticlockwise seen from above; u16 species",
        })
    }

    fn is_named_for(&self, _: &Piece, _: &Lattice, _: &str) -> bool {
        // Its names go by the tile's index, which never passes to another piece.
        true
    }

    fn bytes(&self, terrain: &Terrain, piece: &Piece) -> f64 {
        const HALF_A_DISK_BLOCK: f64 = 2048.0;
        let node = ((self.cells + 1) * (self.cells + 1)) as f64 * 1.35 + HALF_A_DISK_BLOCK;
        self.nodes(piece.window).len() as f64 * node + maps::rough_bytes(terrain, self.splat * self.splat)
    }

    fn write(&self, piece: &Piece, patch: &Patch, Shared { range, .. }: Shared, out: &Unit) -> Result<Facts> {
        let (tile, bounds) = (piece.index, self.bounds(patch));
        let range = range.unwrap_or_else(|| bounds.iter().copied().fold(NO_RANGE, union).map(f64::from));
        self.nodes(piece.window).into_par_iter().try_for_each(|node| {
            patch.meter.check()?;
            let path = format!("height/tile_{tile}/lod{}/x{}_z{}.png", node.level, node.x, node.z);
            out.write(&path, &self.image(patch, node, Quantizer::new(range))?)
        })?;

        let [splat, density] = self.map_grids(piece.window);
        let surface = Surface::of(patch, &splat)?;
        out.write(&format!("splat/tile_{tile}.png"), &encode_png([self.splat; 2], Pixel::Grey8, &surface.ids)?)?;
        out.write(&format!("diffuse/tile_{tile}.png"), &surface.color_png(self.diffuse_side())?)?;
        surface.write_masks(out, |name| format!("{name}/tile_{tile}.png"))?;
        drop(surface);

        let counts = instances::write(patch, &density, &Encoding::Binary, &format!("instances/tile_{tile}"), out)?;
        Ok(Facts { entry: merged([tile_entry(patch.lattice(), piece, range), json!({ "instances": counts })]), bounds })
    }

    fn companion(&self) -> &'static str {
        "height_info.json"
    }

    fn write_companion(&self, _: &Terrain, pieces: &[(&Piece, Facts)], out: &mut dyn Write) -> Result<()> {
        let mut separator = "";
        write!(out, "[")?;
        for (Piece { index, window, .. }, facts) in pieces {
            for (Node { level, x, z }, bounds) in self.nodes(*window).into_iter().zip(&facts.bounds) {
                // Printed as doubles, so that a reader in either precision gets the exact bound.
                let [low, high] = bounds.map(f64::from);
                write!(out, "{separator}\n{{\"tileIndex\":{index},\"lod\":{level},\"tilePosX\":{x},\"tilePosZ\":{z},")?;
                write!(out, "\"minHeight\":{low},\"maxHeight\":{high}}}")?;
                separator = ",";
            }
        }
        Ok(writeln!(out, "\n]")?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Document;

    fn lattice(tile_size: f64, segments: u32) -> Lattice {
        Lattice::new(&Document { tile_size: Some(tile_size), segments: Some(segments), ..Document::default() })
    }

    #[test]
    fn a_two_kilometre_tile_has_six_levels_of_64_metre_nodes() {
        let lattice = lattice(2048.0, 4096);
        let lod = Lod::new(&lattice, &Options::default()).unwrap();
        let counts: Vec<_> =
            (0..lod.levels).map(|level| lod.nodes_of_level(lattice.tile_window(0), level).count()).collect();
        assert_eq!(counts, [1024, 256, 64, 16, 4, 1]);
        assert_eq!((lod.cells, lod.span(0) as f64 * lod.spacing, lod.splat), (128, 64.0, 2048));
    }

    #[test]
    fn odd_tiles_get_nodes_of_a_sensible_size() {
        assert_eq!([1, 30, 192, 255, 1000, 1200, 1677].map(usual_cells), [1, 30, 96, 255, 125, 150, 128]);
    }
}
