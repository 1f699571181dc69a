//! A tile's trees and objects, in blocks that an engine can load one at a time.

use std::io::Write;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::Instance;
use crate::export::art::Art;
use crate::export::baked::{NO_RANGE, Patch, squares, union};
use crate::export::instances::{plots, record};
use crate::export::naming::file_stem;
use crate::export::store::Unit;
use crate::terrain::{ScatterLayer, Window};

/// The metres along a block, unless a tile would then have more than `MOST_BLOCKS` along it.
const BLOCK_METRES: f64 = 256.0;
const MOST_BLOCKS: usize = 64;
/// Blocks filled at once.
const BATCH: usize = 16;

/// Writes each layer's list, in order of block and then of model. Returns the number in each list by its name, and the
/// blocks: each has its `bounds`, and `runs` of `[layer, model, first, count]`.
pub(super) fn write(patch: &Patch, art: &Art, folder: &str, out: &Unit) -> Result<(Value, Vec<Value>)> {
    let (terrain, tile, layers) = (patch.terrain, patch.window, patch.terrain.scatter_layers());
    let side = ((BLOCK_METRES / patch.lattice().spacing(0)).ceil() as usize)
        .max(tile.width.max(tile.height).div_ceil(MOST_BLOCKS));
    let windows = if layers.is_empty() { Vec::new() } else { squares(tile, side) };
    let fill = |&window: &Window| {
        let plots: Vec<_> =
            plots(terrain, window).into_iter().map(|bounds| terrain.plot(&patch.field, bounds)).collect();
        let sorted = |layer: &ScatterLayer| {
            let (casting, instances) = (
                art.casting(layer),
                plots.iter().flat_map(|plot| plot.instances(layer, &plot.mask(layer), f64::INFINITY)),
            );
            let mut cast: Vec<(u16, Instance)> =
                instances.map(|instance| (casting.number(&instance), instance)).collect();
            cast.sort_by_key(|(model, _)| *model);
            cast
        };
        (window, layers.iter().map(sorted).collect::<Vec<_>>())
    };
    let (mut lists, mut blocks) =
        (layers.iter().map(|_| Ok((out.draft()?, 0))).collect::<Result<Vec<_>>>()?, Vec::new());
    for batch in windows.chunks(BATCH) {
        patch.meter.check()?;
        for (window, filled) in batch.par_iter().map(fill).collect::<Vec<_>>() {
            let mut runs = Vec::new();
            for (layer, ((list, total), cast)) in lists.iter_mut().zip(&filled).enumerate() {
                list.file.write_all(
                    &cast.iter().flat_map(|(model, instance)| record(instance, *model)).collect::<Vec<_>>(),
                )?;
                for run in cast.chunk_by(|a, b| a.0 == b.0) {
                    runs.push([layer, run[0].0.into(), *total, run.len()]);
                    *total += run.len();
                }
            }
            let [low, high] =
                filled.iter().flatten().map(|(_, instance)| [instance.position[1]; 2]).fold(NO_RANGE, union);
            let crate::Rect { min, max } = patch.lattice().rect(window);
            let bounds = [min[0], low.floor().into(), min[1], max[0], high.ceil().into(), max[1]];
            blocks.extend((!runs.is_empty()).then(|| json!({ "bounds": bounds, "runs": runs })));
        }
    }
    let publish = |(layer, (list, total)): (&ScatterLayer, (_, usize))| {
        out.publish(list, &format!("{folder}/{}.bin", file_stem(&layer.name)))?;
        Ok((layer.name.clone(), total))
    };
    Ok((layers.iter().zip(lists).map(publish).collect::<Result<_>>()?, blocks))
}
