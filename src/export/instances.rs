//! Lists of trees and objects, and the masks of their density.

use std::io::Write;
use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::Value;

use super::art::Art;
use super::axes::Axes;
use super::baked::{Grid, Patch, squares};
use super::naming::file_stem;
use super::store::Unit;
use crate::formats::image::{Pixel, encode_png};
use crate::foundation::math::byte;
use crate::terrain::{Field, Plot, Population, ScatterLayer, Window};
use crate::{Instance, Rect, Terrain};

/// The most cells along the side of a plot, and the most instances that one should hold.
const PLOT_CELLS: f64 = 256.0;
const PLOT_INSTANCES: f64 = 100_000.0;
/// Plots filled at once, which bounds memory however many instances a tile has.
const BATCH: usize = 16;

/// How a list is written.
pub(super) enum Encoding<'a> {
    /// Twenty little-endian bytes each: x, y, z and scale as f32, then the turn in 65536ths and the species as u16.
    Binary,
    /// Text, in an engine's own axes, and beside it the number of each one's model.
    Csv(Axes, &'a Art<'a>),
}

/// A record of [`Encoding::Binary`], which ends with `kind`.
pub(super) fn record(instance: &Instance, kind: u16) -> impl Iterator<Item = u8> + use<> {
    let Instance { position: [x, y, z], scale, .. } = *instance;
    let turn = (instance.rotation_radians * (65536.0 / std::f32::consts::TAU)).round() as i32 as u16;
    [x, y, z, scale].into_iter().flat_map(f32::to_le_bytes).chain([turn, kind].into_iter().flat_map(u16::to_le_bytes))
}

impl Encoding<'_> {
    /// The extension and the header of each of a layer's files.
    fn files(&self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Binary => &[("bin", "")],
            Self::Csv(..) => &[("csv", "x,y,z,yaw,scale,species\n"), ("models.txt", "model\n")],
        }
    }

    /// What some instances add to each of those.
    fn encode(&self, layer: &ScatterLayer, instances: &[Instance]) -> Vec<Vec<u8>> {
        let Self::Csv(axes, art) = self else {
            let mut list = Vec::with_capacity(20 * instances.len());
            instances.iter().for_each(|instance| list.extend(record(instance, instance.species.into())));
            return vec![list];
        };
        let (roster, mut list, mut models) = (art.roster(layer), Vec::new(), Vec::new());
        for instance @ Instance { scale, species, .. } in instances {
            let ([x, y, z], yaw) = (
                axes.point(instance.position.map(f64::from)),
                axes.yaw(f64::from(instance.rotation_radians).to_degrees()),
            );
            _ = writeln!(list, "{x:.3},{y:.3},{z:.3},{yaw:.1},{scale:.3},{species}");
            _ = writeln!(models, "{}", roster.number(instance));
        }
        vec![list, models]
    }
}

/// About how many instances a layer has in the whole world.
pub(super) fn rough_layer_count(terrain: &Terrain, layer: &ScatterLayer) -> f64 {
    const TYPICAL_COVER: f64 = 0.35;
    match &layer.population {
        Population::Forest(forest) if forest.density.is_none() => forest.count.into(),
        _ => layer.density * terrain.bounds().size().iter().product::<f64>() * TYPICAL_COVER,
    }
}

pub(super) fn rough_count(terrain: &Terrain) -> f64 {
    terrain.scatter_layers().iter().map(|layer| rough_layer_count(terrain, layer)).sum()
}

/// About how many instances stand in a window, from their masks on a coarse grid.
pub(super) fn expected_count(terrain: &Terrain, window: Window) -> f64 {
    const SAMPLES: usize = 257 * 257;
    let (rect, layers) = (terrain.lattice().rect(window), terrain.scatter_layers());
    if layers.is_empty() {
        return 0.0;
    }
    let coarse = terrain.plot_window(rect, (window.len() / SAMPLES).max(1).ilog(4));
    let (heights, area) = (terrain.heights(coarse), rect.size().iter().product::<f64>());
    let plot = terrain.plot(&heights, rect);
    let count = |layer: &ScatterLayer| {
        let mask = plot.mask(layer).values;
        layer.density * area * mask.iter().map(|&cover| f64::from(cover)).sum::<f64>() / mask.len() as f64
    };
    layers.iter().map(count).sum()
}

/// The rectangles that a window's instances are placed in, from north to south.
pub(super) fn plots(terrain: &Terrain, window: Window) -> Vec<Rect> {
    let lattice = terrain.lattice();
    let densest = terrain.scatter_layers().iter().map(|layer| layer.density).fold(0.0, f64::max);
    let side = ((PLOT_INSTANCES / densest).sqrt() / lattice.spacing(0)).clamp(1.0, PLOT_CELLS) as usize;
    squares(window, side).into_iter().map(|square| lattice.rect(square)).collect()
}

/// The part of a density image that lies on one plot.
struct Texels {
    spans: [Range<usize>; 2],
    places: [Vec<f32>; 2],
}

impl Texels {
    /// `lines` are the image's columns and rows, in metres.
    fn within(patch: &Patch, lines: &[Vec<f64>; 2], plot: Rect) -> Self {
        let end = patch.rect().max;
        let before = |axis: usize, edge: f64| lines[axis].partition_point(|&at| at < edge || edge == end[axis]);
        let spans = [0, 1].map(|axis| before(axis, plot.min[axis])..before(axis, plot.max[axis]));
        Self {
            places: [0, 1].map(|axis| lines[axis][spans[axis].clone()].iter().map(|&at| at as f32).collect()),
            spans,
        }
    }

    fn density(&self, plot: &Plot, layer: &ScatterLayer, mask: &Field) -> Vec<u8> {
        plot.density_map(layer, mask, &self.places[0], &self.places[1]).into_iter().map(byte).collect()
    }

    fn paste(&self, block: &[u8], image: &mut [u8], grid: &Grid) {
        let [columns, rows] = self.spans.clone();
        for (row, block) in rows.zip(block.chunks_exact(columns.len().max(1))) {
            image[row * grid.size()[0]..][columns.clone()].copy_from_slice(block);
        }
    }
}

/// The density image that [`write`] makes for one layer.
pub(super) fn density(patch: &Patch, grid: &Grid, layer: &ScatterLayer) -> Vec<u8> {
    let (mut image, lines) = (vec![0; grid.len()], [0, 1].map(|axis| grid.metres(patch.lattice(), axis)));
    let fill = |bounds: Rect| {
        let (plot, texels) = (patch.terrain.plot(&patch.field, bounds), Texels::within(patch, &lines, bounds));
        (texels.density(&plot, layer, &plot.mask(layer)), texels)
    };
    for (block, texels) in plots(patch.terrain, patch.window).into_par_iter().map(fill).collect::<Vec<_>>() {
        texels.paste(&block, &mut image, grid);
    }
    image
}

/// Writes each layer's list and its density on `grid` into `folder`, and returns the number in each by name.
pub(super) fn write(patch: &Patch, grid: &Grid, encoding: &Encoding, folder: &str, out: &Unit) -> Result<Value> {
    let (layers, lattice) = (patch.terrain.scatter_layers(), patch.lattice());
    if layers.is_empty() {
        return Ok(Value::Object(Default::default()));
    }
    let (mut outputs, lines) = (Vec::new(), [0, 1].map(|axis| grid.metres(lattice, axis)));
    for _ in layers {
        let begin = |(_, header): &(_, &str)| {
            let mut list = out.draft()?;
            list.file.write_all(header.as_bytes())?;
            Ok(list)
        };
        outputs.push((encoding.files().iter().map(begin).collect::<Result<Vec<_>>>()?, vec![0; grid.len()], 0));
    }
    let fill = |&bounds: &Rect| {
        let (plot, texels) = (patch.terrain.plot(&patch.field, bounds), Texels::within(patch, &lines, bounds));
        let each = |layer| {
            let mask = plot.mask(layer);
            let instances = plot.instances(layer, &mask, f64::INFINITY);
            (encoding.encode(layer, &instances), texels.density(&plot, layer, &mask), instances.len())
        };
        (layers.iter().map(each).collect::<Vec<_>>(), texels)
    };
    for batch in plots(patch.terrain, patch.window).chunks(BATCH) {
        patch.meter.check()?;
        for (filled, texels) in batch.par_iter().map(fill).collect::<Vec<_>>() {
            for ((lists, density, total), (bytes, block, count)) in outputs.iter_mut().zip(filled) {
                lists.iter_mut().zip(bytes).try_for_each(|(list, bytes)| list.file.write_all(&bytes))?;
                *total += count;
                texels.paste(&block, density, grid);
            }
        }
    }
    let publish = |(layer, (lists, density, total)): (&ScatterLayer, (Vec<_>, Vec<u8>, usize))| {
        let stem = file_stem(&layer.name);
        for (list, (extension, _)) in lists.into_iter().zip(encoding.files()) {
            out.publish(list, &format!("{folder}/{stem}.{extension}"))?;
        }
        out.write(&format!("{folder}/{stem}.png"), &encode_png(grid.size(), Pixel::Grey8, &density)?)?;
        Ok((layer.name.clone(), total))
    };
    layers.iter().zip(outputs).map(publish).collect()
}

#[cfg(test)]
mod tests {
    use super::file_stem;

    #[test]
    fn any_name_gives_a_safe_and_distinct_file() {
        let names = ["rock", "Rock", "../rock", "a/b", "a_b", "con", "com1", "", "岩", "石"];
        let stems: std::collections::HashSet<_> = names.map(file_stem).into();
        assert_eq!(stems.len(), names.len());
        assert!(stems.contains("rock") && !stems.contains("con") && !stems.contains("com1"));
        assert!(
            stems.iter().all(|stem| stem.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-')))
        );
    }
}
