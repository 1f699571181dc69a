//! Lays out JSON for people and for line-based diffs: one layer, stroke or marker to a line.

use std::fmt::Write;

use serde_json::Value;

/// A block longer than this gets a line for each key, unless it is an entry of a list.
const WIDTH: usize = 100;

/// The habits of the file being written.
pub(super) struct Style<'a> {
    pub newline: &'a str,
    pub indent: &'a str,
}

impl Style<'_> {
    pub const STANDARD: Self = Self { newline: "\n", indent: "  " };

    /// The value of a key whose line starts with `margin`.
    pub fn value(&self, value: &Value, margin: &str) -> String {
        let is_table =
            |value: &Value| value.as_array().is_some_and(|list| list.iter().any(|v| v.is_object() || v.is_string()));
        match value {
            Value::Array(items) if is_table(value) => self.lines(['[', ']'], items.iter().map(inline), margin),
            Value::Object(map) if map.values().any(is_table) || inline(value).len() > WIDTH => {
                self.block(value, margin)
            }
            _ => inline(value),
        }
    }

    /// A block with a line for each key.
    pub fn block(&self, block: &Value, margin: &str) -> String {
        let inner = format!("{margin}{}", self.indent);
        let line = |(key, value): (&String, _)| format!("{}: {}", Value::from(key.as_str()), self.value(value, &inner));
        self.lines(['{', '}'], block.as_object().into_iter().flatten().map(line), margin)
    }

    fn lines(&self, [open, close]: [char; 2], lines: impl Iterator<Item = String>, margin: &str) -> String {
        let Self { newline, indent } = self;
        let lines: Vec<_> = lines.map(|line| format!("{newline}{margin}{indent}{line}")).collect();
        format!("{open}{}{newline}{margin}{close}", lines.join(","))
    }
}

/// A value on one line.
pub(super) fn inline(value: &Value) -> String {
    let mut text = String::new();
    append(value, &mut text);
    text
}

fn append(value: &Value, text: &mut String) {
    match value {
        Value::Array(items) => {
            text.push('[');
            for (index, item) in items.iter().enumerate() {
                text.push_str(if index == 0 { "" } else { ", " });
                append(item, text);
            }
            text.push(']');
        }
        Value::Object(map) if !map.is_empty() => {
            for (index, (key, value)) in map.iter().enumerate() {
                _ = write!(text, "{} {}: ", if index == 0 { '{' } else { ',' }, Value::from(key.as_str()));
                // Free data keeps the difference between 1.0 and 1, which a game's own reader may see.
                if key == "data" { _ = write!(text, "{value}") } else { append(value, text) }
            }
            text.push_str(" }");
        }
        _ => {
            _ = write!(text, "{value}");
            if text.ends_with(".0") {
                text.truncate(text.len() - 2);
            }
        }
    }
}
