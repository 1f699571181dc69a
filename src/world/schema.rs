//! The JSON Schema of the world file, derived from the document's types.

use std::sync::LazyLock;

use serde_json::{Map, Value, json};

use super::Document;

/// The schema, with descriptions, ranges and defaults. It allows no unknown keys.
pub(crate) fn schema() -> &'static Value {
    static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
        let mut schema = schemars::schema_for!(Document).to_value();
        let definitions = schema["$defs"].clone();
        tighten(&mut schema, &definitions);
        let text = schema.to_string();
        if let Value::Object(definitions) = &mut schema["$defs"] {
            definitions.retain(|name, _| text.contains(&format!("\"#/$defs/{name}\"")));
        }
        schema["title"] = "Ridgeline world".into();
        schema["properties"]["$schema"] =
            json!({ "type": "string", "description": "Where a text editor finds this schema." });
        schema
    });
    &SCHEMA
}

/// The name of the definition that a schema refers to.
pub(super) fn reference(schema: &Value) -> Option<&str> {
    schema.get("$ref")?.as_str()?.strip_prefix("#/$defs/")
}

/// Closes every block to unknown keys, and gives every whole number its type's range.
fn tighten(schema: &mut Value, definitions: &Value) {
    let Value::Object(keywords) = schema else { return };
    inline_variants(keywords, definitions);
    if keywords.contains_key("properties") {
        keywords.insert("additionalProperties".into(), false.into());
    }
    if keywords.get("format").is_some_and(|format| format == "uint32") {
        keywords.entry("maximum").or_insert(u32::MAX.into());
    }
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties" | "$defs", Value::Object(map)) => map.values_mut().for_each(|v| tighten(v, definitions)),
            ("oneOf" | "anyOf", Value::Array(list)) => list.iter_mut().for_each(|v| tighten(v, definitions)),
            ("items", item) => tighten(item, definitions),
            _ => {}
        }
    }
}

/// Gives each variant of a tagged type all of its keys, since `additionalProperties` cannot see through a reference.
fn inline_variants(keywords: &mut Map<String, Value>, definitions: &Value) {
    if keywords.get("oneOf").is_none_or(|variants| variants[0]["properties"].get("type").is_none()) {
        return;
    }
    let shared = keywords.shift_remove("properties").unwrap_or_default();
    for variant in keywords["oneOf"].as_array_mut().into_iter().flatten() {
        let own = reference(variant).map_or(&Value::Null, |name| &definitions[name]["properties"]);
        for (key, property) in [own, &shared].into_iter().filter_map(Value::as_object).flatten() {
            variant["properties"][key] = property.clone();
        }
        variant.as_object_mut().map(|variant| variant.shift_remove("$ref"));
    }
}
