//! A pack for Unreal: one landscape for each tile.

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};

use super::baked::{Grid, Patch};
use super::engine::{engine_range, material_lines, typed_xyz};
use super::instances::{self, Encoding};
use super::manifest::{column_and_row, merged, tile_entry};
use super::maps::{self, Surface};
use super::pack::{Pack, Piece};
use super::store::{Facts, Unit};
use crate::formats::elevation::Quantizer;
use crate::formats::image::{Pixel, encode_png};
use crate::terrain::Lattice;
use crate::{Instance, Terrain};

/// The sizes that fill a landscape's components exactly.
const SIZES: [usize; 7] = [127, 253, 505, 1009, 2017, 4033, 8129];
const CENTIMETRES: f64 = 100.0;
/// At a Z scale of 1, the 16-bit range spans this many centimetres.
const Z_SPAN: f64 = 512.0;
const DENSITY_SIDE: usize = 1024;

pub(super) struct Unreal {
    resolution: usize,
}

impl Unreal {
    pub fn new(lattice: &Lattice) -> Self {
        // Each size is a little under a power of two, and losing that little beats having four times the samples.
        let enough = |&size: &usize| size * 100 >= (lattice.segments as usize + 1) * 97;
        Self { resolution: SIZES.into_iter().find(enough).unwrap_or(SIZES[SIZES.len() - 1]) }
    }
}

/// What ends the names of a tile's files.
fn suffix(lattice: &Lattice, tile: &Piece) -> String {
    let [column, row] = column_and_row(lattice, tile);
    if lattice.tiles == [1, 1] { String::new() } else { format!("_x{column}_y{row}") }
}

impl Pack for Unreal {
    fn layout(&self) -> Value {
        json!({ "heightmapResolution": self.resolution, "heightmapFormat": "16-bit grey PNG whose first row is the north edge" })
    }

    fn is_named_for(&self, piece: &Piece, lattice: &Lattice, path: &str) -> bool {
        let suffix = suffix(lattice, piece);
        path.split(['/', '.']).take(2).any(|name| name.ends_with(&suffix))
    }

    fn bytes(&self, terrain: &Terrain, _: &Piece) -> f64 {
        let samples = self.resolution * self.resolution;
        samples as f64 * 3.0 + maps::rough_bytes(terrain, samples)
    }

    fn write(&self, piece: &Piece, patch: &Patch, range: Option<[f64; 2]>, out: &Unit) -> Result<Facts> {
        let (suffix, rect) = (suffix(patch.lattice(), piece), patch.rect());
        let (grid, (range, height)) = (Grid::corners(piece.window, [self.resolution; 2]), engine_range(patch, range));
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
        out.write(&format!("maps/color{suffix}.png"), &surface.color_png(self.resolution)?)?;
        surface.write_masks(out, |name| format!("maps/{name}{suffix}.png"))?;
        drop(surface);

        // Unreal is left-handed, with Z up, Y to the south and yaw clockwise.
        let place = |instance: &Instance| {
            let [x, y, z] = instance.position.map(|metres| f64::from(metres) * CENTIMETRES);
            [x, z, y, -f64::from(instance.rotation_radians).to_degrees()]
        };
        let density = Grid::texels(piece.window, [self.resolution.next_power_of_two().min(DENSITY_SIDE); 2]);
        let counts =
            instances::write(patch, &density, &Encoding::Csv(&place), &format!("instances/tile{suffix}"), out)?;
        let [cell_x, cell_y] = rect.size().map(|metres| metres / (self.resolution - 1) as f64);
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

    fn write_companion(&self, terrain: &Terrain, pieces: &[(&Piece, Facts)], out: &mut dyn Write) -> Result<()> {
        let (resolution, materials) = (self.resolution, material_lines(terrain, |_, id| format!("weights/layer{id}")));
        write!(
            out,
            "Importing into Unreal\n\n\
             For each heightmap listed below, in Landscape mode choose Manage, New, Import from File. Each is\n\
             {resolution} x {resolution} and shares its border with its neighbours, so decline if Unreal offers to join them\n\
             as a tiled image. Leave Flip Y Axis off, and type in the Scale and Location. North is -Y.\n\
             Location is the middle of the landscape; its actor then stands at the north-west corner, Actor Location.\n\n\
             Give the landscape's material these weight-blended layers, and pick each one's file in the same panel.\n\
             {materials}\n\
             instances/*/*.csv lists trees and objects in Unreal's world space: centimetres, and degrees about Z.\n\
             manifest.json has all of this for scripts, and the markers, in metres with Y up.\n"
        )?;
        for (_, Facts { entry, .. }) in pieces {
            let xyz = |key: &str| typed_xyz(&entry[key]);
            writeln!(out, "\n{}\n  Scale: {}", entry["heightmap"].as_str().unwrap_or_default(), xyz("scale"))?;
            writeln!(out, "  Location: {}\n  Actor Location: {}", xyz("location"), xyz("actorLocation"))?;
        }
        Ok(())
    }
}
