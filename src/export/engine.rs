//! What the engine packs share: their height range, and the pieces of their notes.

use serde_json::Value;

use super::baked::Patch;
use crate::Terrain;

/// The range that a pack's heights are spread over, and the metres that an engine which divides by 65536 must be told.
/// Engines refuse a terrain of no height, so a flat world gets a metre.
pub(super) fn engine_range(patch: &Patch, range: Option<[f64; 2]>) -> ([f64; 2], f64) {
    let [low, high] = range.unwrap_or_else(|| patch.range(patch.window).map(f64::from));
    let high = if high - low < 1.0 { low + 1.0 } else { high };
    ([low, high], (high - low) * 65536.0 / 65535.0)
}

/// The lines of a pack's note that list its materials. `label` says where the one at each place in the list is.
pub(super) fn material_lines(terrain: &Terrain, label: impl Fn(usize, u8) -> String) -> String {
    let line = |(place, material): (usize, &crate::world::Material)| {
        format!(
            "  {}: {:?}, {}\n",
            label(place, material.id.unwrap_or_default()),
            material.name,
            String::from(material.color)
        )
    };
    terrain.materials().iter().enumerate().map(line).collect()
}

/// A number for typing into an editor: exact to a float's precision, without trailing noise.
pub(super) fn typed(value: &Value) -> String {
    let text = format!("{:.6}", value.as_f64().unwrap_or_default() + 0.0);
    text.trim_end_matches('0').trim_end_matches('.').into()
}

/// A vector for typing into an editor.
pub(super) fn typed_xyz(vector: &Value) -> String {
    [0, 1, 2].map(|axis| format!("{} {}", ["X", "Y", "Z"][axis], typed(&vector[axis]))).join(", ")
}
