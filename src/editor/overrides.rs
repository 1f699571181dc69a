//! What `--set` and `--seed` changed for this run, and how a save leaves it out of the world's file.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::World;
use crate::world::Document;

/// A top-level key that the overrides changed.
#[derive(Serialize, Deserialize)]
struct Change {
    key: String,
    written: Value,
    overridden: Value,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Overrides {
    /// Each is `KEY=VALUE`.
    pub assignments: Vec<String>,
    changes: Vec<Change>,
}

impl Overrides {
    /// Notes how `assignments` turned the world as `written` into the one `overridden`.
    pub fn between(written: &World, overridden: &World, assignments: Vec<String>) -> Result<Self> {
        let (written, overridden) =
            (serde_json::to_value(&written.document)?, serde_json::to_value(&overridden.document)?);
        let changed = written.as_object().into_iter().flatten().filter(|(key, value)| overridden[key] != **value);
        let change = |(key, value): (&String, &Value)| Change {
            key: key.clone(),
            written: value.clone(),
            overridden: overridden[key].clone(),
        };
        Ok(Self { assignments, changes: changed.map(change).collect() })
    }

    /// The same overrides on a newer version of the file, and the world that they make of it.
    pub(super) fn reapply(&self, written: &World) -> Result<(World, Self)> {
        let mut world = written.clone();
        world.set_all(&self.assignments)?;
        let overrides = Self::between(written, &world, self.assignments.clone())?;
        Ok((world, overrides))
    }

    /// `world` with the user's changes and without the overrides. `None` if those changes build on the overrides.
    pub(super) fn take_out_of(&self, world: &World) -> Option<World> {
        let mut value = serde_json::to_value(&world.document).ok()?;
        for Change { key, written, overridden } in &self.changes {
            value[key] = restore(written, overridden, &value[key])?;
        }
        let document: Document = serde_json::from_value(value).ok()?;
        // Among other tiles, an index or a cell would stand for other ground.
        let by_tile = || {
            let mut layers = document.layers.iter().chain(&document.edits);
            layers.any(|layer| layer.options.tile.is_some()) || document.markers.iter().any(|m| m.cell.is_some())
        };
        let is_displaced = document.tile_counts() != world.document.tile_counts() && by_tile();
        (!is_displaced && document.check_relations().is_ok()).then(|| World { document, ..world.clone() })
    }
}

/// A three-way merge: `written` with whatever has changed from `overridden` to `now`.
fn restore(written: &Value, overridden: &Value, now: &Value) -> Option<Value> {
    use Value::{Array, Object};
    if written == overridden || now == written {
        return Some(now.clone());
    }
    if now == overridden {
        return Some(written.clone());
    }
    match (written, overridden, now) {
        (Object(_), Object(_), Object(keys)) if [written, overridden].iter().all(|old| old["type"] == now["type"]) => {
            keys.iter().map(|(key, now)| Some((key.clone(), restore(&written[key], &overridden[key], now)?))).collect()
        }
        (Array(written), Array(overridden), Array(now)) => restore_list(written, overridden, now).map(Array),
        (Object(_) | Array(_), ..) | (_, Object(_) | Array(_), _) => None,
        // The user has set this very key since.
        _ => Some(now.clone()),
    }
}

/// Entries have no identity, so an overridden one is only known while it stays as it was, and where it was.
fn restore_list(written: &[Value], overridden: &[Value], now: &[Value]) -> Option<Vec<Value>> {
    if let Some(added) = now.strip_prefix(overridden) {
        return Some([written, added].concat());
    }
    let mut list = (written.len() == overridden.len()).then(|| now.to_vec())?;
    for (index, (written, overridden)) in written.iter().zip(overridden).enumerate().filter(|(_, (a, b))| a != b) {
        *list.get_mut(index).filter(|now| *now == overridden)? = written.clone();
    }
    Some(list)
}
