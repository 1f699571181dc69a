//! The `grid` key: which tiles have ground.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Rows from north to south. Short rows end in holes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Value>", into = "Vec<String>")]
pub(crate) struct Grid(pub Vec<Vec<bool>>);

fn is_ground(cell: &Value) -> Result<bool, String> {
    match cell {
        Value::String(text) if text.trim().eq_ignore_ascii_case("g") => Ok(true),
        Value::String(text) if matches!(text.trim(), "" | "." | "0") => Ok(false),
        Value::Null => Ok(false),
        Value::Number(number) if number.as_f64() == Some(0.0) => Ok(false),
        other => Err(format!("{other} is not a grid cell; write \"g\" for ground, or \".\" for none")),
    }
}

impl TryFrom<Vec<Value>> for Grid {
    type Error = String;

    fn try_from(rows: Vec<Value>) -> Result<Self, String> {
        let row = |row: &Value| match row {
            Value::String(text) => text.chars().map(|cell| is_ground(&cell.to_string().into())).collect(),
            Value::Array(cells) => cells.iter().map(is_ground).collect(),
            other => Err(format!("{other} is not a grid row; write a list of cells, or a string like \"gg.g\"")),
        };
        rows.iter().map(row).collect::<Result<_, _>>().map(Self)
    }
}

impl From<Grid> for Vec<String> {
    fn from(grid: Grid) -> Self {
        grid.0.iter().map(|row| row.iter().map(|&ground| if ground { 'g' } else { '.' }).collect()).collect()
    }
}

impl JsonSchema for Grid {
    fn schema_name() -> Cow<'static, str> {
        "Grid".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": "array",
            "items": { "anyOf": [
                { "type": "string", "pattern": "^[gG. 0]*$" },
                { "type": "array", "items": { "enum": ["g", "G", ".", "", " ", 0, null] } },
            ] },
        })
    }
}
