//! Holds plain JSON to the rules, and tidies the spellings that they allow: `512.0` for 512, and names in any case.

use serde_json::{Map, Value};

use super::fault::{Checked, Fault, Under, closest, excerpt};
use super::rule::{Kind, Rule};
use super::{Color, Grid};

const LONGEST_TEXT: usize = 4096;

/// After this succeeds, `value` deserialises into the type that `rule` describes.
pub(super) fn conform(value: &mut Value, rule: &Rule) -> Checked {
    match (&rule.kind, &mut *value) {
        (_, Value::Null) if rule.optional => Ok(()),
        (Kind::Any, _) | (Kind::Switch, Value::Bool(_)) => Ok(()),
        (&Kind::Number { min, max, whole }, Value::Number(written)) => {
            let number = written.as_f64().unwrap_or(f64::NAN);
            if !(min..=max).contains(&number) {
                return Err(Fault::new(format!("{} is out of range; expected {}", shown(value), expected(rule))));
            }
            if whole && number.fract() != 0.0 {
                return Err(mismatch(value, rule));
            }
            if whole && !written.is_i64() {
                *written = (number as i64).into();
            }
            Ok(())
        }
        (Kind::Text | Kind::Path, Value::String(text)) if text.len() <= LONGEST_TEXT => Ok(()),
        (Kind::Text | Kind::Path, Value::String(_)) => {
            Err(Fault::new(format!("longer than the limit of {LONGEST_TEXT} bytes")))
        }
        (Kind::Color, Value::String(text)) => Color::try_from(text.clone()).map(drop).map_err(Fault::new),
        (Kind::Choice(options), Value::String(text)) => choose(text, options.iter().map(|option| option.0)).map(drop),
        (Kind::List { item, min, max }, Value::Array(items)) => {
            if !(*min..=*max).contains(&items.len()) {
                let allowed = if min == max { expected(rule) } else { format!("{min} to {max}") };
                return Err(Fault::new(format!("the list's length is {}; expected {allowed}", items.len())));
            }
            items.iter_mut().enumerate().try_for_each(|(index, value)| conform(value, item).under(index))
        }
        (Kind::Block(keys), Value::Object(map)) => block(map, keys, None),
        (Kind::Tagged(variants), Value::Object(map)) => tagged(map, variants),
        (Kind::Either(forms), _) => {
            let mut faults = Vec::new();
            for form in forms {
                let Err(fault) = conform(value, form) else { return Ok(()) };
                faults.push(fault);
            }
            // A fault further in means that the form was right and a detail wrong.
            Err(faults.into_iter().find(|fault| !fault.path.is_empty()).unwrap_or_else(|| mismatch(value, rule)))
        }
        (Kind::Grid, Value::Array(rows)) => Grid::from_rows(rows).map(drop),
        _ => Err(mismatch(value, rule)),
    }
}

/// Replaces `text` by the option that it spells, and returns that option's index.
fn choose<'a>(text: &mut String, options: impl Iterator<Item = &'a str> + Clone) -> Checked<usize> {
    if let Some((index, name)) = options.clone().enumerate().find(|(_, name)| name.eq_ignore_ascii_case(text.trim())) {
        name.clone_into(text);
        return Ok(index);
    }
    let guess = closest(text, options.clone()).map(|name| format!(" did you mean \"{name}\"?")).unwrap_or_default();
    let all = options.collect::<Vec<_>>().join(", ");
    Err(Fault::new(format!("\"{}\" is unknown;{guess} The choices are {all}", excerpt(text)).replace("; The", "; the")))
}

fn tagged(map: &mut Map<String, Value>, variants: &[(&str, Rule)]) -> Checked {
    let names = variants.iter().map(|variant| variant.0);
    let Some(Value::String(name)) = map.get_mut("type") else {
        return Err(match closest("type", map.keys().map(String::as_str).filter(|key| *key != "type")) {
            Some(key) => Fault::of_key(key, "unknown key; did you mean \"type\"?"),
            None => Fault::new(format!("needs a \"type\": one of {}", names.collect::<Vec<_>>().join(", "))),
        });
    };
    let (name, variant) = &variants[choose(name, names).under("type")?];
    let Kind::Block(keys) = &variant.kind else { return Ok(()) };
    block(map, keys, Some(name))
}

fn block(map: &mut Map<String, Value>, keys: &[(&str, Rule)], tag: Option<&str>) -> Checked {
    for (key, value) in map.iter_mut().filter(|(key, _)| tag.is_none() || *key != "type") {
        let (_, rule) = keys.iter().find(|(known, _)| known == key).ok_or_else(|| unknown_key(key, keys, tag))?;
        conform(value, rule).under(key.as_str())?;
    }
    Ok(())
}

fn unknown_key(key: &str, keys: &[(&str, Rule)], tag: Option<&str>) -> Fault {
    let names = || keys.iter().map(|(name, _)| *name);
    let holds_key = |rule: &Rule| matches!(rule.kind, Kind::Block(_)) && rule.child(key).is_some();
    let home = keys.iter().find(|(_, rule)| holds_key(rule)).filter(|_| key != "size");
    let advice = match (home, closest(key, names())) {
        (Some((block, _)), _) => format!("did you mean \"{block}.{key}\"? It belongs inside \"{block}\""),
        (None, Some(name)) => format!("did you mean \"{name}\"?"),
        (None, None) => format!("the keys here are {}", names().collect::<Vec<_>>().join(", ")),
    };
    let owner = tag.map(|tag| format!(" for the type {tag}")).unwrap_or_default();
    Fault::of_key(key, format!("unknown key{owner}; {advice}"))
}

fn mismatch(value: &Value, rule: &Rule) -> Fault {
    Fault::new(format!("expected {}, found {}", expected(rule), shown(value)))
}

fn shown(value: &Value) -> String {
    match value {
        Value::Array(_) => "a list".into(),
        Value::Object(_) => "a block".into(),
        Value::String(text) => format!("the text \"{}\"", excerpt(text)),
        other => other.to_string().trim_end_matches(".0").into(),
    }
}

fn expected(rule: &Rule) -> String {
    match &rule.kind {
        Kind::Switch => "true or false".into(),
        Kind::Number { max, .. } if *max >= i64::MAX as f64 => "a whole number of up to 18 digits".into(),
        Kind::Number { min, max, whole } => {
            format!("a {}number from {min} to {max}", if *whole { "whole " } else { "" })
        }
        Kind::Text | Kind::Path | Kind::Any => "text in quotes".into(),
        Kind::Color => "a colour like \"#6e7253\"".into(),
        Kind::Choice(options) => format!("one of {}", options.iter().map(|o| o.0).collect::<Vec<_>>().join(", ")),
        Kind::List { min, max, .. } if min == max => format!("a list of {min} numbers"),
        Kind::List { .. } => "a list in [ ]".into(),
        Kind::Block(_) | Kind::Tagged(_) => "a block in { }".into(),
        Kind::Either(forms) => forms.iter().map(expected).collect::<Vec<_>>().join(" or "),
        Kind::Grid => "a list of rows, like [\"gg\", \"g.\"]".into(),
    }
}
