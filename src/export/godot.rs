//! A pack for Godot's Terrain3D. Its regions do not share borders and sit on a grid of their own, so the pieces here
//! are squares of regions on the world's samples, whatever its tiles are.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::baked::{Grid, Patch};
use super::engine::{material_lines, typed};
use super::instances::{self, Encoding};
use super::maps::{self, Surface};
use super::pack::{Pack, Piece};
use super::store::{Facts, Unit};
use crate::formats::elevation::{self, Layout};
use crate::terrain::{Lattice, Window};
use crate::{Instance, Terrain};

const REGION_SIZES: [usize; 6] = [64, 128, 256, 512, 1024, 2048];
const MOST_REGIONS: usize = 32;
const MOST_TEXTURES: usize = 32;
/// Pixels along the side of a piece.
const PIECE: usize = 4096;
/// In a control word: where the base texture's number starts, and the bit that makes a hole.
const TEXTURE_SHIFT: u32 = 27;
const HOLE: u32 = 1 << 2;

pub(super) struct Godot {
    region: usize,
    spacing: f64,
    cells: [usize; 2],
}

impl Godot {
    pub fn new(terrain: &Terrain) -> Result<Self> {
        let (lattice, materials) = (terrain.lattice(), terrain.materials().len());
        ensure!(
            materials <= MOST_TEXTURES,
            "Terrain3D takes {MOST_TEXTURES} textures, and this world has {materials} materials"
        );
        let cells = lattice.cells.map(|cells| cells as usize);
        let fitting =
            REGION_SIZES.into_iter().filter(|&size| cells.iter().all(|cells| cells.div_ceil(size) <= MOST_REGIONS));
        let mut exact = fitting.clone().filter(|&size| size <= 1024 && cells.iter().all(|cells| cells % size == 0));
        let region = exact.next_back().or(fitting.clone().next());
        let region =
            region.context("Terrain3D takes at most 65536 cells a side; lower the world's segments with --set")?;
        Ok(Self { region, spacing: lattice.spacing(0), cells })
    }

    /// Where the world's first sample goes in Godot, in samples: on a region's corner, near to centring the world.
    fn corner(&self) -> [f64; 2] {
        self.cells.map(|cells| -((cells.div_ceil(self.region) / 2 * self.region) as f64))
    }

    /// What to add to the world's x and z to get Godot's.
    fn offset(&self) -> [f64; 2] {
        [0, 1].map(|axis| (self.corner()[axis] + self.cells[axis] as f64 / 2.0) * self.spacing)
    }

    /// A piece's pixels: whole regions.
    fn size(&self, window: Window) -> [usize; 2] {
        [window.width, window.height].map(|samples| (samples - 1).next_multiple_of(self.region))
    }

    fn write_exr(&self, size: [usize; 2], values: &[f32], path: &str, out: &Unit) -> Result<()> {
        let (mut draft, mut rows) = (out.draft()?, values.chunks_exact(size[0]));
        let layout = Layout { size, cell_size: [self.spacing; 2], height_range: [0.0, 1.0] };
        elevation::write(&mut draft.file, elevation::Format::Exr, &layout, None, &mut |row| {
            row.copy_from_slice(rows.next().context("the image has too few rows")?);
            Ok(())
        })?;
        out.publish(draft, path)
    }

    /// Terrain3D keeps its control words as the bits of floats. Padding and missing tiles become holes.
    fn control(&self, patch: &Patch, grid: &Grid, ids: &[u8]) -> Vec<f32> {
        let (lattice, mut textures) = (patch.lattice(), [0; 256]);
        for (place, material) in patch.terrain.materials().iter().enumerate() {
            textures[usize::from(material.id.unwrap_or_default())] = (place as u32) << TEXTURE_SHIFT;
        }
        let ([xs, zs], holes) = ([0, 1].map(|axis| grid.metres(lattice, axis)), lattice.has_holes());
        let word = |(index, &id): (usize, &u8)| {
            let (x, z) = (index % xs.len(), index / xs.len());
            let is_ground =
                x < patch.window.width && z < patch.window.height && (!holes || lattice.has_ground(xs[x], zs[z]));
            f32::from_bits(textures[usize::from(id)] | if is_ground { 0 } else { HOLE })
        };
        ids.iter().enumerate().map(word).collect()
    }
}

fn folder(piece: &Piece) -> String {
    let [column, row] = piece.window.first().map(|line| line as usize / PIECE);
    format!("piece_x{column}_y{row}")
}

impl Pack for Godot {
    fn layout(&self) -> Value {
        json!({ "regionSize": self.region, "vertexSpacing": self.spacing, "godotOffset": self.offset() })
    }

    fn pieces(&self, lattice: &Lattice) -> Vec<Piece> {
        let [columns, rows] = self.cells.map(|cells| cells.div_ceil(PIECE));
        let piece = |index: usize| {
            let first = [index % columns, index / columns].map(|piece| (piece * PIECE) as i32);
            let window =
                Window::between(first, first.map(|line| line + PIECE as i32 + 1), 0).intersect(lattice.whole(0));
            let [across, down] = [0, 1]
                .map(|axis| first[axis] as u32 / lattice.segments..=(window.end()[axis] - 2) as u32 / lattice.segments);
            let tiles = down.flat_map(|row| across.clone().map(move |column| row * lattice.tiles[0] + column));
            Piece { index: index as u32, window, tiles: tiles.filter(|&tile| lattice.ground[tile as usize]).collect() }
        };
        (0..columns * rows).map(piece).filter(|piece| !piece.tiles.is_empty()).collect()
    }

    fn is_named_for(&self, piece: &Piece, _: &Lattice, path: &str) -> bool {
        Path::new(path).starts_with(folder(piece))
    }

    fn bytes(&self, terrain: &Terrain, piece: &Piece) -> f64 {
        let pixels = self.size(piece.window).iter().product();
        pixels as f64 * 4.0 + maps::rough_bytes(terrain, pixels)
    }

    fn write(&self, piece: &Piece, patch: &Patch, _: Option<[f64; 2]>, out: &Unit) -> Result<Facts> {
        let (first, size) = (piece.window.first(), self.size(piece.window));
        let folder = folder(piece);
        let lines = |axis: usize| {
            (first[axis]..).take(size[axis]).map(move |line| f64::from(line.min(piece.window.end()[axis] - 1)))
        };
        let grid = Grid([0, 1].map(|axis| lines(axis).collect()));
        let heightmap = format!("{folder}/height.exr");
        self.write_exr(size, &patch.heights(&grid), &heightmap, out)?;
        let surface = Surface::of(patch, &grid)?;
        self.write_exr(size, &self.control(patch, &grid, &surface.ids), &format!("{folder}/control.exr"), out)?;
        out.write(&format!("{folder}/color.png"), &surface.color_png(PIECE)?)?;
        surface.write_masks(out, |name| format!("{folder}/{name}.png"))?;
        drop(surface);

        let [east, south] = self.offset();
        let place = |instance: &Instance| {
            let [x, y, z] = instance.position.map(f64::from);
            [x + east, y, z + south, f64::from(instance.rotation_radians).to_degrees()]
        };
        let counts = instances::write(patch, &grid, &Encoding::Csv(&place), &format!("{folder}/instances"), out)?;
        let [low, high] = patch.range(piece.window);
        let entry = json!({
            "folder": folder,
            "heightmap": heightmap,
            "pixels": size,
            "origin": patch.rect().min,
            "importPosition": ([0, 1].map(|axis| (self.corner()[axis] + f64::from(first[axis])) * self.spacing)),
            "minHeight": low,
            "maxHeight": high,
            "instances": counts,
        });
        Ok(Facts { entry, bounds: Vec::new() })
    }

    fn write_companion(&self, terrain: &Terrain, pieces: &[(&Piece, Facts)], out: &mut dyn Write) -> Result<()> {
        let (region, spacing, [east, south]) =
            (self.region, self.spacing, self.offset().map(|metres| typed(&metres.into())));
        let materials = material_lines(terrain, |place, _| format!("texture {place}"));
        write!(
            out,
            "Importing into Godot with Terrain3D\n\n\
             Open addons/terrain_3d/tools/importer.tscn, and on its Importer node set\n  \
             Region Size: {region}\n  Vertex Spacing: {spacing}\n  Import Scale: 1\n  Height Offset: 0\n\
             For each folder listed below, pick height.exr as the height file and control.exr as the control file, type in\n\
             the Import Position, and run the import. Pick color.png as the colour file if you have no textures yet.\n\
             Then save to your terrain's data directory, and give that terrain the same two sizes. North is -Z.\n\n\
             The importer's fields round their numbers, and take no position past 8192. If they change what you type,\n\
             set region_size and vertex_spacing from a script, and give each folder's two images and exact position to\n\
             Terrain3DData.import_images. Terrain3D takes a spacing from 0.25 to 100.\n\n\
             The control map refers to these textures.\n\
             {materials}\n\
             instances/*.csv lists trees and objects in Godot's world space: metres, and degrees about Y.\n\
             manifest.json has all of this for scripts, and the markers, to which X {east}, Z {south} must be added.\n"
        )?;
        for (_, Facts { entry, .. }) in pieces {
            let [x, z] = [0, 1].map(|axis| typed(&entry["importPosition"][axis]));
            writeln!(out, "\n{}\n  Import Position: X {x}, Z {z}", entry["folder"].as_str().unwrap_or_default())?;
        }
        Ok(())
    }
}
