//! Tells which pixels of an image were painted, by making again the one that was exported.

use anyhow::{Context, Result, ensure};
use image::DynamicImage;
use serde_json::Value;

use crate::Terrain;
use crate::export::baked::{Grid, Patch};
use crate::export::canvas::Subject;
use crate::export::instances::{self};
use crate::export::lod::Lod;
use crate::export::maps::Surface;
use crate::export::meter::Meter;
use crate::export::naming::file_stem;
use crate::formats::bitmap;
use crate::formats::elevation::Quantizer;
use crate::formats::image::{Pixel, encode_png};
use crate::terrain::ScatterLayer;

/// Editors that work in 15 bits move a 16-bit level by this much, on pixels that nobody touched.
const ROUNDING: u16 = 1;

/// A painted pixel.
#[derive(Clone, Copy)]
pub(super) struct Dot {
    pub at: [u16; 2],
    pub level: u16,
}

/// What was painted on one image.
pub(super) struct Paint {
    pub dots: Vec<Dot>,
    /// Where the image's columns and rows lie, and how far apart, in metres.
    pub lines: [Vec<f64>; 2],
    pub step: [f64; 2],
    /// The metres of black and white, for heights.
    pub range: [f64; 2],
}

/// One tile as some run exported it.
pub(super) struct ExportedTile<'a> {
    lod: Lod,
    range: [f64; 2],
    patch: Patch<'a>,
}

pub(super) fn layer_named<'a>(stem: &str, terrain: &'a Terrain) -> Result<&'a ScatterLayer> {
    let mut layers = terrain.scatter_layers().iter();
    layers.find(|layer| file_stem(&layer.name) == stem).with_context(|| format!("the world has no layer {stem}"))
}

impl<'a> ExportedTile<'a> {
    /// `range` is that of its heights, unless they span the tile's own.
    pub fn bake(
        terrain: &'a Terrain,
        tile: u32,
        layout: &Value,
        range: Option<[f64; 2]>,
        meter: &'a Meter,
    ) -> Result<Self> {
        let lattice = terrain.lattice();
        ensure!(lattice.ground.get(tile as usize) == Some(&true), "the world has no tile {tile}");
        let (lod, window) = (Lod::of_manifest(lattice, layout)?, lattice.tile_window(tile));
        let patch = Patch::with_margin(terrain, window, meter)?;
        let range = range.unwrap_or_else(|| patch.range(window).map(f64::from));
        Ok(Self { lod, range, patch })
    }

    fn grid(&self, subject: &Subject) -> Result<Grid> {
        let [splat, density] = self.lod.map_grids(self.patch.window);
        match subject {
            Subject::Splat => Ok(splat),
            Subject::Density(_) => Ok(density),
            Subject::Heights(node) => self.lod.node_grid(self.patch.window, *node).context("the tile has no such node"),
        }
    }

    /// The PNG that it has of a subject.
    pub fn image(&self, subject: &Subject) -> Result<Vec<u8>> {
        let (patch, grid) = (&self.patch, self.grid(subject)?);
        let levels = match subject {
            Subject::Heights(node) => return self.lod.image(patch, *node, Quantizer::new(self.range)),
            Subject::Splat => Surface::of(patch, &grid)?.ids,
            Subject::Density(stem) => instances::density(patch, &grid, layer_named(stem, patch.terrain)?),
        };
        encode_png(grid.size(), Pixel::Grey8, &levels)
    }

    /// What `painted` has that `before` had not. Both are files of the same one of this tile's images.
    pub fn paint(&self, subject: &Subject, before: &[u8], painted: &[u8]) -> Result<Paint> {
        let (before, painted, grid) = (bitmap::decode(before)?, bitmap::decode(painted)?, self.grid(subject)?);
        let [was, is] = [&before, &painted].map(|image| format!("{}×{}", image.width(), image.height()));
        ensure!(was == is, "it was exported at {was} pixels, and now has {is}");
        let is_heights = matches!(subject, Subject::Heights(_));
        ensure!(
            !is_heights || painted.color().bytes_per_pixel() > painted.color().channel_count(),
            "it was saved with 8 bits, which would cut the ground into steps; save it with 16"
        );
        let pixels = |image: &DynamicImage| -> Vec<Option<u16>> {
            match is_heights {
                true => image.to_luma_alpha16().pixels().map(|it| (it[1] > 0x7fff).then_some(it[0])).collect(),
                false => image.to_luma_alpha8().pixels().map(|it| (it[1] > 0x7f).then_some(it[0].into())).collect(),
            }
        };
        let (width, [columns, rows]) = (before.width() as usize, grid.size());
        let slack = if is_heights { ROUNDING } else { 0 };
        let dot = |(index, (old, new)): (usize, (Option<u16>, Option<u16>))| {
            let (level, x, z) = (new?, index % width, index / width);
            // A node that overhangs its tile has pixels that stand for no ground.
            (old.is_none_or(|old| old.abs_diff(level) > slack) && x < columns && z < rows)
                .then_some(Dot { at: [x as u16, z as u16], level })
        };
        let dots: Vec<_> = pixels(&before).into_iter().zip(pixels(&painted)).enumerate().filter_map(dot).collect();
        ensure!(
            !is_heights || dots.is_empty() || self.range[0] < self.range[1],
            "its tile was flat, so all its grey levels stand for {} m; export with --range headroom and paint again, \
             or bring this file in as a height stamp",
            self.range[0]
        );
        let lattice = self.patch.lattice();
        let lines = [0, 1].map(|axis| grid.metres(lattice, axis));
        let step = lines.each_ref().map(|lines| lines.get(1).map_or(lattice.spacing(0), |second| second - lines[0]));
        Ok(Paint { dots, lines, step, range: self.range })
    }
}
