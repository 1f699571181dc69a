//! A pack for Unreal: one landscape for each tile.

use std::io::Write;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::art::Art;
use super::axes::{Axes, CENTIMETRES};
use super::baked::{Grid, Patch};
use super::engine::{engine_range, material_lines, typed_xyz};
use super::instances::{self, Encoding};
use super::json::merged;
use super::manifest::{column_and_row, tile_entry};
use super::maps::{self, Surface};
use super::pack::{Kit, Pack, Piece, Shared};
use super::store::{Facts, Unit};
use crate::Terrain;
use crate::formats::elevation::Quantizer;
use crate::formats::image::{Pixel, encode_png};
use crate::terrain::Lattice;

/// The sizes that fill a landscape's components exactly.
const SIZES: [usize; 7] = [127, 253, 505, 1009, 2017, 4033, 8129];
/// At a Z scale of 1, the 16-bit range spans this many centimetres.
const Z_SPAN: f64 = 512.0;
const DENSITY_SIDE: usize = 1024;

pub(super) struct Unreal {
    /// Samples along a heightmap, from west to east and from north to south.
    size: [usize; 2],
    /// Whether the world is one landscape.
    is_whole: bool,
}

/// Each size is a little under a power of two, and losing that little beats having four times the samples.
fn size_for(cells: usize) -> Option<usize> {
    SIZES.into_iter().find(|size| size * 100 >= (cells + 1) * 97)
}

/// The size of the world as one landscape. Its shorter side is a whole number of components.
fn whole_size(lattice: &Lattice) -> Option<[usize; 2]> {
    let longer = lattice.cells[0].max(lattice.cells[1]);
    let quads = size_for(longer as usize)? - 1;
    let component = [254, 126].into_iter().find(|component| quads % component == 0)?;
    let components = |cells: i32| (f64::from(cells) / f64::from(longer) * (quads / component) as f64).ceil() as usize;
    Some(lattice.cells.map(|cells| components(cells) * component + 1))
}

impl Unreal {
    pub fn new(lattice: &Lattice, is_whole: bool) -> Result<Self> {
        let (largest, [columns, rows]) = (SIZES[SIZES.len() - 1], lattice.cells.map(|cells| cells + 1));
        let refusal = || {
            format!(
                "--whole: a landscape takes {largest} samples a side, and this world has {columns} × {rows}; leave the flag out, or lower `segments` with --set"
            )
        };
        let size = if is_whole {
            whole_size(lattice).with_context(refusal)?
        } else {
            [size_for(lattice.segments as usize).unwrap_or(largest); 2]
        };
        Ok(Self { size, is_whole })
    }

    /// What ends the names of a piece's files.
    fn suffix(&self, lattice: &Lattice, tile: &Piece) -> String {
        let [column, row] = column_and_row(lattice, tile);
        if self.is_whole || lattice.tiles == [1, 1] { String::new() } else { format!("_x{column}_y{row}") }
    }
}

impl Pack for Unreal {
    fn layout(&self) -> Value {
        json!({ "heightmapResolution": self.size[0].max(self.size[1]), "heightmapSize": self.size, "whole": self.is_whole, "heightmapFormat": "16-bit grey PNG whose first row is the north edge" })
    }

    fn pieces(&self, lattice: &Lattice) -> Vec<Piece> {
        match self.is_whole {
            true => {
                vec![Piece { index: 0, window: lattice.whole(0), tiles: lattice.ground_tiles().collect() }]
            }
            false => Piece::for_each_tile(lattice),
        }
    }

    fn is_named_for(&self, piece: &Piece, lattice: &Lattice, path: &str) -> bool {
        let suffix = self.suffix(lattice, piece);
        path.split(['/', '.']).take(2).any(|name| name.ends_with(&suffix))
    }

    fn bytes(&self, terrain: &Terrain, _: &Piece) -> f64 {
        let samples = self.size[0] * self.size[1];
        samples as f64 * 3.0 + maps::rough_bytes(terrain, samples)
    }

    fn write(&self, piece: &Piece, patch: &Patch, Shared { range, art }: Shared, out: &Unit) -> Result<Facts> {
        let (suffix, rect) = (self.suffix(patch.lattice(), piece), patch.rect());
        let (grid, (range, height)) = (Grid::corners(piece.window, self.size), engine_range(patch, range));
        let quantizer = Quantizer::new(range);
        let pixels: Vec<_> = patch.heights(&grid).iter().map(|&height| quantizer.value(height).to_be_bytes()).collect();
        let heightmap = format!("height{suffix}.png");
        out.write(&heightmap, &encode_png(grid.size(), Pixel::Grey16, pixels.as_flattened())?)?;
        drop(pixels);

        // Files go by id, because Unreal would take a name like "mix2" for a tile's coordinates.
        maps::for_each_weight_group(patch, &grid, 1, |place, maps| {
            let id = patch.terrain.materials()[place].id.unwrap_or_default();
            out.write(&format!("weights/layer{id}{suffix}.png"), &encode_png(grid.size(), Pixel::Grey8, &maps[0])?)
        })?;
        let surface = Surface::of(patch, &grid)?;
        out.write(&format!("maps/color{suffix}.png"), &surface.color_png(self.size[0])?)?;
        surface.write_masks(out, |name| format!("maps/{name}{suffix}.png"))?;
        drop(surface);

        let most = if self.is_whole { 4 * DENSITY_SIDE } else { DENSITY_SIDE };
        let density = Grid::texels(piece.window, self.size.map(|side| side.next_power_of_two().min(most)));
        let counts = instances::write(
            patch,
            &density,
            &Encoding::Csv(Axes::Unreal, art),
            &format!("instances/tile{suffix}"),
            out,
        )?;
        let [cell_x, cell_y] = [0, 1].map(|axis| rect.size()[axis] / (self.size[axis] - 1) as f64);
        let [middle_x, middle_y] = [0, 1].map(|axis| (rect.min[axis] + rect.max[axis]) / 2.0);
        let zero = range[0] + height / 2.0;
        let own = json!({
            "heightmap": heightmap,
            "scale": ([cell_x, cell_y, height / Z_SPAN].map(|metres| metres * CENTIMETRES)),
            "location": ([middle_x, middle_y, zero].map(|metres| metres * CENTIMETRES)),
            "actorLocation": ([rect.min[0], rect.min[1], zero].map(|metres| metres * CENTIMETRES)),
            "instances": counts,
        });
        Ok(Facts { entry: merged([tile_entry(patch.lattice(), piece, range), own]), bounds: Vec::new() })
    }

    fn kit(&self) -> Option<Kit> {
        Some(Kit { is_whole_place: false, art_folder: "", fixtures: &[] })
    }

    fn briefing(&self, art: &Art, manifest: &Value) -> Result<Option<(&'static str, Value)>> {
        Ok(Some(Axes::Unreal.places(art.terrain, manifest)))
    }

    fn write_companion(&self, terrain: &Terrain, pieces: &[(&Piece, Facts)], out: &mut dyn Write) -> Result<()> {
        let ([columns, rows], materials) = (self.size, material_lines(terrain, |_, id| format!("weights/layer{id}")));
        write!(
            out,
            "Importing into Unreal\n\n\
             For each heightmap listed below, in Landscape mode choose Manage, New, Import from File. Each is\n\
             {columns} x {rows} and shares its border with its neighbours, so decline if Unreal offers to join them\n\
             as a tiled image. Leave Flip Y Axis off, and type in the Scale and Location. North is -Y.\n\
             Location is the middle of the landscape; its actor then stands at the north-west corner, Actor Location.\n\n\
             Give the landscape's material these weight-blended layers, and pick each one's file in the same panel.\n\
             {materials}\n\
             instances/*/*.csv lists trees and objects in Unreal's world space: centimetres, and degrees about Z.\n\
             places.json has the markers, rivers, lakes, roads and bridges in the same space.\n\
             Import models/*.glb and textures/ as usual. water.glb and bridges.glb belong at the origin.\n"
        )?;
        if pieces.len() > 1 && whole_size(terrain.lattice()).is_some() {
            writeln!(out, "\nThis world is small enough for one import: export it with --whole.")?;
        }
        for (_, Facts { entry, .. }) in pieces {
            let xyz = |key: &str| typed_xyz(&entry[key]);
            writeln!(out, "\n{}\n  Scale: {}", entry["heightmap"].as_str().unwrap_or_default(), xyz("scale"))?;
            writeln!(out, "  Location: {}\n  Actor Location: {}", xyz("location"), xyz("actorLocation"))?;
        }
        Ok(())
    }
}
