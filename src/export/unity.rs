//! A pack for Unity: one terrain for each tile.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::art::Art;
use super::axes::Axes;
use super::baked::{Grid, Patch};
use super::engine::{engine_range, material_lines, typed_xyz};
use super::instances::{self, Encoding};
use super::json::merged;
use super::manifest::{column_and_row, tile_entry};
use super::maps::{self, Surface};
use super::options::Options;
use super::pack::{Kit, Pack, Piece, Shared, fixtures};
use super::store::{Facts, Unit};
use crate::Terrain;
use crate::formats::elevation::Quantizer;
use crate::formats::image::{Pixel, encode_png};
use crate::terrain::Lattice;

pub(super) struct Unity {
    /// Samples along a heightmap: 2ⁿ + 1.
    resolution: usize,
    /// Texels along a weight map.
    splat: usize,
}

impl Unity {
    pub fn new(lattice: &Lattice, options: &Options) -> Self {
        Self {
            resolution: lattice.segments.next_power_of_two().clamp(32, 4096) as usize + 1,
            splat: options.splat_side(lattice),
        }
    }
}

fn folder(lattice: &Lattice, tile: &Piece) -> String {
    let [column, row] = column_and_row(lattice, tile);
    format!("tile_x{column}_y{row}")
}

impl Pack for Unity {
    fn layout(&self) -> Value {
        json!({
            "heightmapResolution": self.resolution,
            "heightmapFormat": "16-bit little-endian RAW whose first row is the south edge",
            "weightMapSize": self.splat,
        })
    }

    fn is_named_for(&self, piece: &Piece, lattice: &Lattice, path: &str) -> bool {
        Path::new(path).starts_with(folder(lattice, piece))
    }

    fn bytes(&self, terrain: &Terrain, _: &Piece) -> f64 {
        let texels = self.splat * self.splat;
        (2 * self.resolution * self.resolution + 2 * texels) as f64 + maps::rough_bytes(terrain, texels)
    }

    fn write(&self, piece: &Piece, patch: &Patch, Shared { range, art }: Shared, out: &Unit) -> Result<Facts> {
        let (folder, rect) = (folder(patch.lattice(), piece), patch.rect());
        let (range, height) = engine_range(patch, range);
        let (heights, quantizer) =
            (patch.heights(&Grid::corners(piece.window, [self.resolution; 2])), Quantizer::new(range));
        let south_first = heights.chunks_exact(self.resolution).rev().flatten();
        let raw: Vec<_> = south_first.map(|&height| quantizer.value(height).to_le_bytes()).collect();
        out.write(&format!("{folder}/height.raw"), raw.as_flattened())?;
        drop((heights, raw));

        // Unity puts a terrain's edges on the middles of its weight maps' outer pixels.
        let grid = Grid::texels(piece.window, [self.splat; 2]);
        maps::for_each_weight_group(patch, &Grid::corners(piece.window, grid.size()), 4, |first, maps| {
            let mut pixels = vec![[0; 4]; grid.len()];
            for (channel, map) in maps.iter().enumerate() {
                pixels.iter_mut().zip(map).for_each(|(pixel, &weight)| pixel[channel] = weight);
            }
            out.write(
                &format!("{folder}/weights_{}.png", first / 4),
                &encode_png(grid.size(), Pixel::Rgba8, pixels.as_flattened())?,
            )
        })?;
        let surface = Surface::of(patch, &grid)?;
        out.write(&format!("{folder}/color.png"), &surface.color_png(self.splat)?)?;
        surface.write_masks(out, |name| format!("{folder}/{name}.png"))?;

        let counts =
            instances::write(patch, &grid, &Encoding::Csv(Axes::Unity, art), &format!("{folder}/instances"), out)?;
        let own = json!({
            "folder": folder,
            "heightmap": format!("{folder}/height.raw"),
            "terrainSize": [rect.size()[0], height, rect.size()[1]],
            "terrainPosition": [rect.min[0], range[0], -rect.max[1]],
            "instances": counts,
        });
        Ok(Facts { entry: merged([tile_entry(patch.lattice(), piece, range), own]), bounds: Vec::new() })
    }

    fn kit(&self) -> Option<Kit> {
        Some(Kit {
            is_whole_place: false,
            art_folder: "",
            fixtures: fixtures!("unity": "Editor/RidgelineImporter.cs" "Editor/RidgelineLayers.cs" "Editor/RidgelinePack.cs" "RidgelineMarker.cs"),
        })
    }

    fn briefing(&self, art: &Art, manifest: &Value) -> Result<Option<(&'static str, Value)>> {
        Ok(Some(Axes::Unity.places(art.terrain, manifest)))
    }

    fn write_companion(&self, terrain: &Terrain, pieces: &[(&Piece, Facts)], out: &mut dyn Write) -> Result<()> {
        let Self { resolution, splat } = self;
        let materials = material_lines(terrain, |place, _| {
            format!("weights_{}.png {}", place / 4, ["R", "G", "B", "A"][place % 4])
        });
        write!(
            out,
            "Importing into Unity\n\n\
             Copy this folder into Assets, and choose Tools, Ridgeline, Build World. That makes every terrain with its\n\
             layers and trees, the water, the bridges and the markers. Where a tile has more than the 65,535 tree colliders\n\
             that one terrain takes, every tile is cut into smaller terrains. HDRP shades eight layers on a terrain, so\n\
             there the most alike are merged; URP and the built-in pipeline take any number. Two more items of the menu\n\
             merge down to eight layers or four in any pipeline, which saves memory. Models need the package\n\
             com.unity.cloud.gltfast, which the script offers to install. For a second pack in one project, leave out its\n\
             scripts and select its folder first.\n\n\
             By hand: for each folder listed below, make a Terrain, and in its settings choose Import Raw with height.raw:\n  \
             Depth: Bit 16\n  Resolution: {resolution}\n  Byte Order: Windows\n  Flip Vertically: off\n\
             Then type in that folder's Terrain Size and Position. North is +Z.\n\n\
             Add these terrain layers in order, and set Control Texture Resolution to {splat}. Import the weight maps\n\
             readable, uncompressed, and with sRGB and Alpha Is Transparency off, then apply\n\
             them with Terrain Toolbox or TerrainData.SetAlphamaps.\n\
             {materials}\n\
             instances/*.csv lists trees and objects in Unity's world space: metres, and degrees about Y.\n\
             places.json has the markers, rivers, lakes, roads and bridges in the same space.\n"
        )?;
        for (_, Facts { entry, .. }) in pieces {
            let xyz = |key: &str| typed_xyz(&entry[key]);
            let folder = entry["folder"].as_str().unwrap_or_default();
            writeln!(
                out,
                "\n{folder}\n  Terrain Size: {}\n  Position: {}",
                xyz("terrainSize"),
                xyz("terrainPosition")
            )?;
        }
        Ok(())
    }
}
