//! The `grid` key: which tiles have ground.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::fault::{Checked, Fault, Under, excerpt};

/// The most tiles along a side of the world.
pub(crate) const MAX_TILES: u32 = 256;

/// Rows from north to south. Short rows end in holes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Value>", into = "Vec<String>")]
pub(crate) struct Grid(pub Vec<Vec<bool>>);

fn is_ground(cell: &Value) -> Checked<bool> {
    match cell {
        Value::String(text) if text.trim().eq_ignore_ascii_case("g") => Ok(true),
        Value::String(text) if matches!(text.trim(), "" | "." | "0") => Ok(false),
        Value::Null => Ok(false),
        Value::Number(number) if number.as_f64() == Some(0.0) => Ok(false),
        other => {
            let cell = excerpt(&other.to_string());
            Err(Fault::new(format!("{cell} is not a grid cell; write \"g\" for ground, or \".\" for none")))
        }
    }
}

fn within_limit(count: usize, what: &str) -> Checked {
    if count <= MAX_TILES as usize {
        Ok(())
    } else {
        Err(Fault::new(format!("{count} {what}; the limit is {MAX_TILES}")))
    }
}

impl Grid {
    pub(super) fn from_rows(rows: &[Value]) -> Checked<Self> {
        let row = |row: &Value| match row {
            Value::String(text) => {
                within_limit(text.chars().count(), "tiles in a row")?;
                text.chars().map(|cell| is_ground(&cell.to_string().into())).collect()
            }
            Value::Array(cells) => {
                within_limit(cells.len(), "tiles in a row")?;
                cells.iter().enumerate().map(|(column, cell)| is_ground(cell).under(column)).collect()
            }
            _ => Err(Fault::new("not a grid row; write a list of cells, or a string like \"gg.g\"")),
        };
        within_limit(rows.len(), "rows of tiles")?;
        rows.iter().enumerate().map(|(index, cells)| row(cells).under(index)).collect::<Checked<_>>().map(Self)
    }
}

impl TryFrom<Vec<Value>> for Grid {
    type Error = String;

    fn try_from(rows: Vec<Value>) -> Result<Self, String> {
        Self::from_rows(&rows).map_err(|fault| fault.to_string())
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
