//! From text to a valid document, with errors that name the line and column.

use anyhow::{Result, anyhow};
use jsonc_parser::ast::Value as Syntax;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde_json::{Map, Number, Value};

use super::conform::conform;
use super::fault::{Checked, Fault, PathSegment, Under, excerpt};
use super::rule::Rule;
use super::text::check_size;
use super::three_js::{from_three_js, is_three_js};
use super::{Document, VERSION};

const MAX_DEPTH: usize = 64;
/// A parsed value takes many times the room of its text, so the size of the file alone does not bound memory.
const MAX_VALUES: usize = 6_000_000;

/// Reads a document. Messages start with `origin`, the file's name.
pub(super) fn parse(text: &str, origin: &str) -> Result<Document> {
    let text = text.trim_start_matches('\u{feff}');
    check_limits(text, origin)?;
    let syntax = syntax(text, origin)?;
    plain(&syntax, 0).and_then(document).map_err(|fault| {
        let (line, column) = line_and_column(text, locate(&syntax, &fault));
        anyhow!("{origin}:{line}:{column}: {fault}")
    })
}

pub(super) fn check_limits(text: &str, origin: &str) -> Result<()> {
    check_size(text.len()).map_err(|error| anyhow!("{origin}: {error}"))?;
    if text.bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count() > MAX_VALUES {
        return Err(anyhow!("{origin}: more than the limit of {MAX_VALUES} values in a world file"));
    }
    Ok(())
}

pub(super) fn syntax<'a>(text: &'a str, origin: &str) -> Result<Syntax<'a>> {
    // `[1 000, 2]` must not pass as three numbers.
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let parsed = parse_to_ast(text, &CollectOptions::default(), &options).map_err(|error| {
        let (line, column) = line_and_column(text, error.range().start);
        let rest = text.get(error.range().start..).unwrap_or_default().lines().next().unwrap_or_default().trim();
        let near = if rest.is_empty() { String::new() } else { format!(" at `{}`", excerpt(rest)) };
        anyhow!("{origin}:{line}:{column}: {}{near}", error.kind().to_string().to_lowercase())
    })?;
    parsed.value.ok_or_else(|| anyhow!("{origin}:1:1: the file is empty; the smallest world is {{}}"))
}

/// The JSON that a syntax tree stands for.
pub(super) fn plain(syntax: &Syntax, depth: usize) -> Checked<Value> {
    if depth > MAX_DEPTH {
        return Err(Fault::new(format!("nested deeper than the limit of {MAX_DEPTH} levels")));
    }
    Ok(match syntax {
        Syntax::NullKeyword(_) => Value::Null,
        Syntax::BooleanLit(switch) => switch.value.into(),
        Syntax::StringLit(text) => text.value.as_ref().into(),
        Syntax::NumberLit(written) => {
            let refusal = || Fault::new(format!("{} is not a finite number", excerpt(written.value)));
            number(written.value).ok_or_else(refusal)?.into()
        }
        Syntax::Array(list) => {
            let mut items = Vec::with_capacity(list.elements.len());
            for (index, item) in list.elements.iter().enumerate() {
                items.push(plain(item, depth + 1).under(index)?);
            }
            items.into()
        }
        Syntax::Object(block) => {
            let mut map = Map::with_capacity(block.properties.len());
            for property in &block.properties {
                let key = property.name.as_str();
                if map.insert(key.into(), plain(&property.value, depth + 1).under(key)?).is_some() {
                    return Err(Fault::of_key(key, "this key is given twice"));
                }
            }
            map.into()
        }
    })
}

fn number(text: &str) -> Option<Number> {
    if let Some((sign, digits)) = text.split_once(['x', 'X']) {
        let size = i64::from_str_radix(digits, 16).ok()?;
        return Some(if sign.starts_with('-') { -size } else { size }.into());
    }
    let whole = text.parse::<i64>().map(Number::from).or_else(|_| text.parse::<u64>().map(Number::from));
    whole.ok().or_else(|| Number::from_f64(text.parse().ok()?))
}

fn document(mut value: Value) -> Checked<Document> {
    if let Value::Object(map) = &mut value {
        map.shift_remove("$schema");
        if is_three_js(map.keys().map(String::as_str)) {
            value = from_three_js(value)?;
        }
    }
    from_value(value)
}

/// Checks plain JSON against every rule, and makes a document of it.
pub(super) fn from_value(mut value: Value) -> Checked<Document> {
    // Before anything else, because a newer file's other keys would only give misleading messages.
    if let Some(version) = value["version"].as_f64().filter(|&version| version > VERSION.into()) {
        let message = format!(
            "this world is format version {version}, and this Ridgeline reads up to version {VERSION}; update it"
        );
        return Err(Fault::new(message)).under("version");
    }
    conform(&mut value, Rule::root())?;
    let document: Document = serde_json::from_value(value).map_err(|error| Fault::new(error.to_string()))?;
    document.check_consistency()?;
    Ok(document)
}

/// The byte offset of what a fault blames, or of the nearest thing around it that is written in the file.
fn locate(mut syntax: &Syntax, fault: &Fault) -> usize {
    for (depth, step) in fault.path.iter().enumerate() {
        let child = match (syntax, step) {
            (Syntax::Array(list), PathSegment::Index(index)) => list.elements.get(*index),
            (Syntax::Object(block), PathSegment::Key(key)) => {
                match block.properties.iter().rfind(|p| p.name.as_str() == key) {
                    Some(property) if fault.blames_key && depth + 1 == fault.path.len() => return property.start(),
                    property => property.map(|property| &property.value),
                }
            }
            _ => None,
        };
        let Some(child) = child else { break };
        syntax = child;
    }
    syntax.start()
}

fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() + 1, line.chars().count() + 1)
}
