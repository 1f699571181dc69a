//! A pack for Godot's Terrain3D. Its regions do not share borders and sit on a grid of their own, so the pieces here
//! are squares of regions on the world's samples, whatever its tiles are.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::art::Art;
use super::axes::Axes;
use super::baked::{Grid, Patch};
use super::engine::{material_lines, typed};
use super::instances::{self, Encoding};
use super::maps::{self, Surface};
use super::pack::{Kit, Pack, Piece, Shared, fixtures};
use super::store::{Facts, Unit};
use crate::Terrain;
use crate::formats::elevation::{self, Layout};
use crate::formats::image::{Pixel, encode_png};
use crate::terrain::{Lattice, Window};

const REGION_SIZES: [usize; 6] = [64, 128, 256, 512, 1024, 2048];
const MOST_REGIONS: usize = 32;
const MOST_TEXTURES: usize = 32;
/// Pixels along the side of a piece.
const PIECE: usize = 4096;
/// In a control word: where the base texture's number starts, and the bit that makes a hole.
const TEXTURE_SHIFT: u32 = 27;
const HOLE: u32 = 1 << 2;
/// The alpha of a colour map that leaves roughness as it is.
const NEUTRAL_ROUGHNESS: u8 = 128;

pub(super) struct Godot {
    region: usize,
    spacing: f64,
    cells: [usize; 2],
    /// The number of each material's texture.
    textures: Vec<usize>,
}

impl Godot {
    pub fn new(terrain: &Terrain) -> Result<Self> {
        let (lattice, materials) = (terrain.lattice(), terrain.materials());
        // With too many for one each, materials that differ only in colour share, and the colour map tells them apart.
        let mut textures: Vec<_> = (0..materials.len()).collect();
        if materials.len() > MOST_TEXTURES {
            let alike = maps::first_alike(materials);
            let firsts: BTreeSet<_> = alike.iter().copied().collect();
            ensure!(
                firsts.len() <= MOST_TEXTURES,
                "Terrain3D takes {MOST_TEXTURES} textures, and this world has {}",
                firsts.len()
            );
            textures = alike.iter().map(|&first| firsts.range(..first).count()).collect();
        }
        let cells = lattice.cells.map(|cells| cells as usize);
        let fitting =
            REGION_SIZES.into_iter().filter(|&size| cells.iter().all(|cells| cells.div_ceil(size) <= MOST_REGIONS));
        let mut exact = fitting.clone().filter(|&size| size <= 1024 && cells.iter().all(|cells| cells % size == 0));
        let region = exact.next_back().or(fitting.clone().next());
        let region =
            region.context("Terrain3D takes at most 65536 cells a side; lower the world's segments with --set")?;
        Ok(Self { region, spacing: lattice.spacing(0), cells, textures })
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
        let mut draft = out.draft()?;
        let layout = Layout { size, cell_size: [self.spacing; 2], height_range: [0.0, 1.0] };
        elevation::write_held(&mut draft.file, elevation::Format::Exr, &layout, values)?;
        out.publish(draft, path)
    }

    /// Terrain3D keeps its control words as the bits of floats. Padding and missing tiles become holes.
    fn control(&self, patch: &Patch, grid: &Grid, ids: &[u8]) -> Vec<f32> {
        let (lattice, mut textures) = (patch.lattice(), [0; 256]);
        for (place, material) in patch.terrain.materials().iter().enumerate() {
            textures[usize::from(material.id.unwrap_or_default())] = (self.textures[place] as u32) << TEXTURE_SHIFT;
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
        json!({ "regionSize": self.region, "vertexSpacing": self.spacing, "godotOffset": self.offset(), "textureOfMaterial": self.textures })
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

    fn write(&self, piece: &Piece, patch: &Patch, Shared { art, .. }: Shared, out: &Unit) -> Result<Facts> {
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
        let tints: Vec<_> =
            surface.colors.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, NEUTRAL_ROUGHNESS]).collect();
        out.write(&format!("{folder}/color.png"), &encode_png(size, Pixel::Rgba8, tints.as_flattened())?)?;
        drop(tints);
        surface.write_masks(out, |name| format!("{folder}/{name}.png"))?;
        drop(surface);

        let counts = instances::write(
            patch,
            &grid,
            &Encoding::Csv(Axes::Shifted(self.offset()), art),
            &format!("{folder}/instances"),
            out,
        )?;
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

    fn kit(&self) -> Option<Kit> {
        Some(Kit { is_whole_place: false, art_folder: "", fixtures: fixtures!("terrain3d": "import.gd" "import.tscn") })
    }

    fn briefing(&self, art: &Art, manifest: &Value) -> Result<Option<(&'static str, Value)>> {
        Ok(Some(Axes::Shifted(self.offset()).places(art.terrain, manifest)))
    }

    fn write_companion(&self, terrain: &Terrain, pieces: &[(&Piece, Facts)], out: &mut dyn Write) -> Result<()> {
        let (region, spacing) = (self.region, self.spacing);
        let materials = material_lines(terrain, |place, _| format!("texture {}", self.textures[place]));
        write!(
            out,
            "Importing into Godot with Terrain3D\n\n\
             Copy this folder into a project that has the plugin, and run import.tscn (F6), or from a shell:\n  \
             godot --path PROJECT res://FOLDER/import.tscn\n\
             That writes terrain.tscn beside it, with the ground, its textures, the trees, water, bridges and markers.\n\n\
             By hand: open addons/terrain_3d/tools/importer.tscn, and on its Importer node set\n  \
             Region Size: {region}\n  Vertex Spacing: {spacing}\n  Import Scale: 1\n  Height Offset: 0\n\
             For each folder listed below, pick height.exr, control.exr and color.png, type in the Import Position, and\n\
             run the import. That field takes no number past 8192, where only the script will do. North is -Z.\n\
             Terrain3D takes a spacing from 0.25 to 100.\n\n\
             The control map refers to these textures.\n\
             {materials}\n\
             instances/*.csv lists trees and objects in Godot's world space: metres, and degrees about Y.\n\
             places.json has the markers, rivers, lakes, roads and bridges in the same space.\n"
        )?;
        for (_, Facts { entry, .. }) in pieces {
            let metres = [0, 1].map(|axis| entry["importPosition"][axis].as_f64().unwrap_or_default());
            let [[x, z], [column, row]] = [1.0, spacing].map(|unit| metres.map(|at| typed(&(at / unit).into())));
            writeln!(out, "\n{}\n  Import Position: X {x}, Z {z}", entry["folder"].as_str().unwrap_or_default())?;
            writeln!(out, "  From Terrain3D 1.1, in samples: X {column}, Z {row}")?;
        }
        Ok(())
    }
}
