//! The `layers` and `edits` stages: landforms and brush strokes, applied in order.

mod changes;
mod copies;
mod erode;
mod eroded;
mod lake;
mod lake_levels;
pub(super) mod landform;
mod marks;
mod massifs;
pub(super) mod placed;
mod references;
pub(super) mod stack;
pub(super) mod stroke;
mod tableland;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::copies::Placement;
use crate::terrain::Lattice;
use crate::world::{Layer, Shape};

/// Warns of each layer with a part that falls between the samples.
pub(crate) fn too_fine(key: &str, layers: &[Arc<Layer>], lattice: &Lattice) -> Vec<String> {
    let warn = |(index, layer): (usize, &Arc<Layer>)| {
        let (part, spacing) = match &layer.shape {
            Shape::Scatter(scatter) => landform::finest_feature(&copies::placed(
                &scatter.landform,
                Placement { scale: scatter.scale[0], ..Placement::default() },
            )),
            shape => landform::finest_feature(shape),
        }?;
        (layer.options.enabled && spacing < lattice.spacing(0)).then(|| {
            let (now, needed) = (lattice.spacing(0), (lattice.tile_size / spacing).ceil());
            format!("{key}[{index}]: its {part} is too small for samples {now:.2} m apart; set `segments` to {needed} or more")
        })
    };
    const SHOWN: usize = 20;
    let mut warnings: Vec<_> = layers.iter().enumerate().filter_map(warn).collect();
    if warnings.len() > SHOWN {
        let more = warnings.drain(SHOWN..).count();
        warnings.push(format!("{key}: {more} more entries are too small for the grid"));
    }
    warnings
}
