//! Small value types that many blocks share.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

/// The farthest from the origin that anything may be placed, and the largest length, in metres.
pub(crate) const MAX_LENGTH: f64 = 1e8;
/// The largest height or depth, in metres.
pub(crate) const MAX_HEIGHT: f64 = 100_000.0;

/// A place on the ground: `[x, z]` in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Point(pub [f64; 2]);

impl JsonSchema for Point {
    fn schema_name() -> Cow<'static, str> {
        "Point".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "[x, z] in metres. X is east and Z is south.",
            "type": "array",
            "items": { "type": "number", "minimum": -MAX_LENGTH, "maximum": MAX_LENGTH },
            "minItems": 2,
            "maxItems": 2,
        })
    }
}

/// An sRGB colour, written `"#rrggbb"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Color(pub [u8; 3]);

impl Color {
    pub const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8])
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.trim().trim_start_matches('#');
        match u32::from_str_radix(digits, 16) {
            Ok(rgb) if digits.len() == 6 && !digits.starts_with('+') => Ok(Self::hex(rgb)),
            _ => Err(format!("{text:?} is not a colour; write six hex digits, like \"#6e7253\"")),
        }
    }
}

impl From<Color> for String {
    fn from(Color([r, g, b]): Color) -> Self {
        format!("#{r:02x}{g:02x}{b:02x}")
    }
}

impl JsonSchema for Color {
    fn schema_name() -> Cow<'static, str> {
        "Color".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "format": "color-hex", "pattern": "^#?[0-9a-fA-F]{6}$" })
    }
}
