//! Puts manifests together.

use serde_json::Value;

/// One object with the keys of several.
pub(super) fn merged(objects: impl IntoIterator<Item = Value>) -> Value {
    let keys = |object| if let Value::Object(keys) = object { Some(keys) } else { None };
    objects.into_iter().filter_map(keys).flatten().collect()
}
