//! What is amiss with the models on a world's markers.

use crate::Terrain;
use crate::catalogue::Catalogue;
use crate::world::Marker;

/// The most markers that are warned of, and the most that are looked at, since each bakes the ground under it.
const MOST_WARNINGS: usize = 20;
const MOST_INSPECTED: usize = 200;
/// A model with fewer metres along each side than this would not be seen.
const SMALLEST: f64 = 0.03;
/// The gap under a model that shows: so many metres, and a share of its height.
const GAP: [f32; 2] = [0.3, 0.1];

fn complaint(terrain: &Terrain, catalogue: &Catalogue, marker: &Marker) -> Option<String> {
    let file = catalogue.models[catalogue.model_of_marker(marker)?.model].file()?;
    let size = file.dimensions(marker.scale);
    if let Some((metres, unit)) = file.likely_unit().filter(|_| marker.scale >= 1.0) {
        return Some(format!("is {size}; if its file is in {unit}, set `scale` to {metres}"));
    } else if f64::from(file.extent.max_element()) * marker.scale < SMALLEST {
        return Some(format!("is only {size}; `scale` changes that"));
    }
    let [x, z] = terrain.lattice().marker_position(marker).0;
    let (ground, extent) = (terrain.sample_height(x, z)?, file.extent * marker.scale as f32);
    if let Some(depth) = terrain.water_at(x, z).map(|water| water.surface - ground).filter(|&depth| depth > 0.1) {
        return Some(format!("stands in {depth:.1} m of water"));
    }
    let reach = 0.4 * f64::from(extent.x.min(extent.z));
    let around = [[reach, 0.0], [-reach, 0.0], [0.0, reach], [0.0, -reach]];
    let lowest = around.into_iter().filter_map(|[east, south]| terrain.sample_height(x + east, z + south));
    let foundation = (extent.y - file.size.y * marker.scale as f32).max(0.0);
    let gap = ground - foundation - lowest.fold(ground, f32::min);
    let hangs = !file.is_plant && gap > GAP[0].max(GAP[1] * extent.y);
    hangs.then(|| format!("hangs {gap:.1} m over sloping ground; give it a `pad`, or `flatten` the ground there"))
}

pub(crate) fn model_warnings(terrain: &Terrain, catalogue: &Catalogue) -> Vec<String> {
    let warning = |(index, marker): (usize, &Marker)| {
        Some(format!("markers[{index}]: {} {}", marker.model.as_ref()?.0, complaint(terrain, catalogue, marker)?))
    };
    let markers = terrain.document().markers.iter().enumerate().filter(|(_, marker)| marker.model.is_some());
    markers.take(MOST_INSPECTED).filter_map(warning).take(MOST_WARNINGS).collect()
}
