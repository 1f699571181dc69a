//! Files that hold only the parameters of three.js's terrain generator.

use serde_json::{Map, Value};

use super::conform::conform;
use super::fault::Checked;
use super::rule::{Kind, Rule};

/// Its name and ours for each parameter that is not in our `terrain` block.
const SHARED: [(&str, &str); 3] = [("seed", "seed"), ("size", "tileSize"), ("segments", "segments")];

/// The parameters of three.js's `TerrainGenerator`, under its names.
fn three_js_rule() -> Rule {
    let root = Rule::root();
    let mut keys: Vec<_> = SHARED.iter().filter_map(|&(key, ours)| Some((key, root.child(ours)?.clone()))).collect();
    if let Some(Kind::Block(fractal)) = root.child("terrain").map(|rule| &rule.kind) {
        keys.extend_from_slice(fractal);
    }
    Rule { kind: Kind::Block(keys), help: "", default: None, optional: false }
}

/// Whether these top-level keys are bare three.js parameters. A misspelt one among them does not change the answer.
pub(super) fn is_three_js<'a>(keys: impl Iterator<Item = &'a str>) -> bool {
    let three_js = three_js_rule();
    let kinds: Vec<_> = keys.map(|key| (three_js.child(key).is_some(), Rule::root().child(key).is_some())).collect();
    let (only_theirs, only_ours, both) = ((true, false), (false, true), (true, true));
    !kinds.is_empty()
        && !kinds.contains(&only_ours)
        && (kinds.contains(&only_theirs) || kinds.iter().all(|&kind| kind == both))
}

pub(super) fn from_three_js(mut parameters: Value) -> Checked<Value> {
    conform(&mut parameters, &three_js_rule())?;
    let mut world = Value::Object(Map::new());
    for (key, ours) in SHARED {
        if let Some(value) = parameters.as_object_mut().and_then(|map| map.shift_remove(key)) {
            world[ours] = value;
        }
    }
    world["terrain"] = parameters;
    Ok(world)
}
