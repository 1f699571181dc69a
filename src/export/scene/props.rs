//! A tile's trees, objects and decor, in blocks that an engine can load one at a time.

use std::io::Write;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::export::art::{Art, Decor};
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
/// No layer's file has two dots in its name.
const DECOR: &str = "decor.pieces.bin";

/// The part of one list that is in one block.
#[derive(Default)]
struct Part {
    bytes: Vec<u8>,
    /// Each model's number and count.
    runs: Vec<[usize; 2]>,
    heights: Vec<f32>,
}

impl Part {
    fn of<T, R: Iterator<Item = u8>>(
        items: impl Iterator<Item = (u16, T)>,
        record: impl Fn(u16, &T) -> R,
        height: impl Fn(&T) -> f32,
    ) -> Self {
        let mut items: Vec<_> = items.collect();
        items.sort_by_key(|(model, _)| *model);
        Self {
            bytes: items.iter().flat_map(|(model, item)| record(*model, item)).collect(),
            runs: items.chunk_by(|a, b| a.0 == b.0).map(|run| [run[0].0.into(), run.len()]).collect(),
            heights: items.iter().map(|(_, item)| height(item)).collect(),
        }
    }
}

/// A part of each layer's list, and then of the decor's.
fn fill(patch: &Patch, art: &Art, window: Window) -> Vec<Part> {
    let terrain = patch.terrain;
    let plots: Vec<_> = plots(terrain, window).into_iter().map(|bounds| terrain.plot(&patch.field, bounds)).collect();
    let of_layer = |layer: &ScatterLayer| {
        let (roster, instances) =
            (art.roster(layer), plots.iter().flat_map(|plot| plot.instances(layer, &plot.mask(layer), f64::INFINITY)));
        Part::of(instances.map(|it| (roster.number(&it), it)), |model, it| record(it, model), |it| it.position[1])
    };
    let of_decor = |decor: &Decor| {
        Part::of(plots.iter().flat_map(|plot| decor.on(plot)), |model, it| decor.record(model, it), |it| it.position.y)
    };
    terrain
        .scatter_layers()
        .iter()
        .map(of_layer)
        .chain([art.decor.as_ref().map(of_decor).unwrap_or_default()])
        .collect()
}

/// Writes each list, in order of block and then of model. Returns the number in each layer's by its name, and the blocks:
/// each has its `bounds`, `runs` of `[layer, model, first, count]`, and `decor` of `[model, first, count]`.
pub(super) fn write(patch: &Patch, art: &Art, folder: &str, out: &Unit) -> Result<(Value, Vec<Value>)> {
    let (tile, layers) = (patch.window, patch.terrain.scatter_layers());
    let side = ((BLOCK_METRES / patch.lattice().spacing(0)).ceil() as usize)
        .max(tile.width.max(tile.height).div_ceil(MOST_BLOCKS));
    let (mut lists, mut blocks) =
        ((0..=layers.len()).map(|_| Ok((out.draft()?, 0))).collect::<Result<Vec<_>>>()?, Vec::new());
    for batch in squares(tile, side).chunks(BATCH) {
        patch.meter.check()?;
        for (&window, parts) in
            batch.iter().zip(batch.par_iter().map(|&window| fill(patch, art, window)).collect::<Vec<_>>())
        {
            let (mut runs, mut decor) = (Vec::new(), Vec::new());
            for (layer, ((list, total), part)) in lists.iter_mut().zip(&parts).enumerate() {
                list.file.write_all(&part.bytes)?;
                for &[model, count] in &part.runs {
                    if layer < layers.len() {
                        runs.push([layer, model, *total, count])
                    } else {
                        decor.push([model, *total, count])
                    }
                    *total += count;
                }
            }
            let [low, high] =
                parts.iter().flat_map(|part| &part.heights).map(|&height| [height; 2]).fold(NO_RANGE, union);
            let crate::Rect { min, max } = patch.lattice().rect(window);
            let bounds = [min[0], low.floor().into(), min[1], max[0], high.ceil().into(), max[1]];
            blocks.extend((low <= high).then(|| json!({ "bounds": bounds, "runs": runs, "decor": decor })));
        }
    }
    let counts = layers.iter().zip(&lists).map(|(layer, (_, total))| (layer.name.clone(), *total)).collect();
    let names = layers.iter().map(|layer| format!("{}.bin", file_stem(&layer.name))).chain([DECOR.into()]);
    lists.into_iter().zip(names).try_for_each(|((list, _), name)| out.publish(list, &format!("{folder}/{name}")))?;
    Ok((counts, blocks))
}
