//! The images of a `lod` folder that can be painted, and the edit that each difference becomes.

use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};
use image::DynamicImage;
use serde_json::{Value, json};

use crate::Terrain;
use crate::export::baked::{Grid, Patch};
use crate::export::instances::{self, file_stem};
use crate::export::lod::{Lod, Node};
use crate::export::maps::Surface;
use crate::formats::elevation::{self, Layout, Quantizer};
use crate::formats::image::{Pixel, encode_png};
use crate::terrain::{ScatterLayer, Window};

#[derive(Clone)]
pub(in crate::export) struct Canvas {
    pub tile: u32,
    subject: Subject,
}

#[derive(Clone)]
enum Subject {
    Splat,
    /// Of the layer with this file stem.
    Density(String),
    Heights(Node),
}

/// What was painted, as an entry of `edits` and the file that it needs.
pub(super) struct Change {
    /// Its `path` is still to be given, at `pointer`.
    pub entry: Value,
    pub pointer: &'static str,
    pub extension: &'static str,
    pub file: Vec<u8>,
    pub pixels: usize,
}

/// An image as it was exported, and the metres that its heights span.
pub(super) struct Original {
    pub png: Vec<u8>,
    range: [f64; 2],
}

impl Canvas {
    /// By its path within the folder.
    pub fn named(path: &str) -> Option<Self> {
        let number = |name: &str, prefix: &str| name.strip_prefix(prefix)?.parse::<u32>().ok();
        let (tile, subject) = match path.strip_suffix(".png")?.split('/').collect::<Vec<_>>()[..] {
            ["splat", tile] => (tile, Subject::Splat),
            ["instances", tile, stem] => (tile, Subject::Density(stem.into())),
            ["height", tile, level, node] => {
                let (x, z) = node.split_once('_')?;
                (
                    tile,
                    Subject::Heights(Node {
                        level: number(level, "lod")?,
                        x: number(x, "x")? as usize,
                        z: number(z, "z")? as usize,
                    }),
                )
            }
            _ => return None,
        };
        Some(Self { tile: number(tile, "tile_")?, subject })
    }

    fn layer<'a>(stem: &str, terrain: &'a Terrain) -> Result<&'a ScatterLayer> {
        terrain
            .scatter_layers()
            .iter()
            .find(|layer| file_stem(&layer.name) == stem)
            .with_context(|| format!("the world has no layer {stem}"))
    }

    /// What an export makes of a tile. `range` is that of its heights, unless they span the tile's own.
    pub(super) fn original(&self, lod: &Lod, patch: &Patch, range: Option<[f64; 2]>) -> Result<Original> {
        let ([splat, density], range) =
            (lod.map_grids(patch.window), range.unwrap_or(patch.range(patch.window).map(f64::from)));
        let png = match &self.subject {
            Subject::Splat => encode_png(splat.size(), Pixel::Grey8, &Surface::of(patch, &splat)?.ids)?,
            Subject::Density(stem) => encode_png(
                density.size(),
                Pixel::Grey8,
                &instances::density(patch, &density, Self::layer(stem, patch.terrain)?),
            )?,
            Subject::Heights(node) => {
                lod.node_grid(patch.window, *node).context("the tile has no such node")?;
                lod.image(patch, *node, Quantizer::new(range))?
            }
        };
        Ok(Original { png, range })
    }

    /// The edit that makes `now` hold what was painted over the original. `None` if nothing was.
    pub(super) fn change(
        &self,
        lod: &Lod,
        now: &Patch,
        original: &Original,
        painted: &DynamicImage,
    ) -> Result<Option<Change>> {
        let old = crate::formats::bitmap::decode(&original.png)?;
        let (width, sizes) =
            (old.width() as usize, [&old, painted].map(|image| format!("{}×{}", image.width(), image.height())));
        ensure!(sizes[0] == sizes[1], "it was exported at {} pixels, and now has {}", sizes[0], sizes[1]);
        let is_deep = |image: &DynamicImage| image.color().bytes_per_pixel() > image.color().channel_count();
        ensure!(
            is_deep(painted) || !is_deep(&old),
            "it was saved with 8 bits, which would cut the ground into steps; save it with 16"
        );
        let levels = |image: &DynamicImage| match is_deep(&old) {
            true => image.to_luma16().into_raw(),
            false => image.to_luma8().iter().map(|&level| u16::from(level)).collect(),
        };
        let pixels = levels(&old)
            .into_iter()
            .zip(levels(painted))
            .zip(painted.to_rgba8().into_raw().into_iter().skip(3).step_by(4))
            .enumerate();
        let changed = pixels.filter(|&(_, ((old, new), alpha))| old != new && alpha > 127);
        let mut strokes: Vec<_> = changed.map(|(index, ((_, new), _))| ([index % width, index / width], new)).collect();

        let [splat, density] = lod.map_grids(now.window);
        match &self.subject {
            Subject::Splat => {
                let is_known =
                    |id: u16| now.terrain.materials().iter().any(|material| material.id.map(u16::from) == Some(id));
                if let Some(([x, y], id)) = strokes.iter().find(|(_, id)| !is_known(*id)) {
                    bail!(
                        "the pixel at {x}, {y} has the grey level {id}, which is the id of no material; paint with a hard pencil"
                    );
                }
                decal(json!({ "type": "paint" }), now, &splat, &strokes)
            }
            Subject::Density(stem) => decal(
                json!({ "type": "plant", "layer": Self::layer(stem, now.terrain)?.name }),
                now,
                &density,
                &strokes,
            ),
            Subject::Heights(node) => {
                let (grid, _) = lod.node_grid(now.window, *node).context("the tile has no such node")?;
                strokes.retain(|([x, z], _)| *x < grid.size()[0] && *z < grid.size()[1]);
                stamp(now, &grid, original.range, &strokes)
            }
        }
    }
}

/// Painted pixels, each with its new level.
type Strokes = [([usize; 2], u16)];

fn extent(strokes: &Strokes) -> Option<Window> {
    let pixel = |&([x, z], _): &([usize; 2], u16)| Window { x: x as i32, z: z as i32, width: 1, height: 1, level: 0 };
    strokes.iter().map(pixel).reduce(Window::union)
}

/// The metres between a grid's lines, and the middle of some of its pixels.
fn place(patch: &Patch, grid: &Grid, part: Window) -> ([f64; 2], [f64; 2]) {
    let lines = [0, 1].map(|axis| grid.metres(patch.lattice(), axis));
    let step =
        [0, 1].map(|axis| lines[axis].get(1).map_or(patch.lattice().spacing(0), |second| second - lines[axis][0]));
    (step, [0, 1].map(|axis| lines[axis][0] + step[axis] * f64::from(part.first()[axis] + part.end()[axis] - 1) / 2.0))
}

fn index_in(part: Window, [x, z]: [usize; 2]) -> usize {
    (z as i32 - part.z) as usize * part.width + (x as i32 - part.x) as usize
}

/// An image of the painted pixels alone, on a transparent ground.
fn decal(mut entry: Value, patch: &Patch, grid: &Grid, strokes: &Strokes) -> Result<Option<Change>> {
    let Some(part) = extent(strokes) else { return Ok(None) };
    let ((step, center), mut pixels) = (place(patch, grid, part), vec![[0; 4]; part.len()]);
    strokes.iter().for_each(|&(at, level)| pixels[index_in(part, at)] = [level as u8, level as u8, level as u8, 255]);
    entry["image"] =
        json!({ "path": "", "center": center, "size": [part.width as f64 * step[0], part.height as f64 * step[1]] });
    let file = encode_png([part.width, part.height], Pixel::Rgba8, pixels.as_flattened())?;
    Ok(Some(Change { entry, pointer: "/image/path", extension: "png", file, pixels: strokes.len() }))
}

/// The metres that the painted samples must move, within a rim that stays.
fn stamp(patch: &Patch, grid: &Grid, [low, high]: [f64; 2], strokes: &Strokes) -> Result<Option<Change>> {
    let Some(part) = extent(strokes).map(|part| part.grow(2)) else { return Ok(None) };
    let ((step, center), heights, mut rises) = (place(patch, grid, part), patch.heights(grid), vec![0.0; part.len()]);
    for &(at @ [x, z], level) in strokes {
        rises[index_in(part, at)] =
            (low + f64::from(level) / 65535.0 * (high - low)) as f32 - heights[z * grid.size()[0] + x];
    }
    let mut file = Cursor::new(Vec::new());
    let layout = Layout { size: [part.width, part.height], cell_size: step, height_range: [0.0, 1.0] };
    elevation::write_held(&mut file, elevation::Format::Tiff, &layout, &rises)?;
    let size = [(part.width - 1) as f64 * step[0], (part.height - 1) as f64 * step[1]];
    let entry = json!({ "type": "stamp", "path": "", "center": center, "size": size, "falloff": 0 });
    Ok(Some(Change { entry, pointer: "/path", extension: "tif", file: file.into_inner(), pixels: strokes.len() }))
}
