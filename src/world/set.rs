//! Changing keys by path, as `--set terrain.erosion=1.2` does.

use anyhow::{Context, Result, anyhow};
use serde_json::{Map, Value};

use super::World;
use super::fault::{Checked, Fault, Under, excerpt};
use super::parse::{from_value, plain, syntax};
use super::rule::{Kind, Rule};

/// No key of the world file lies deeper, and free data need not.
const MAX_STEPS: usize = 16;

impl World {
    /// Changes one key, given as `path=value`. On failure the world is unchanged.
    ///
    /// Steps of the path are keys and list indexes, as in `layers.0.height=12`. Absent blocks are created, the index
    /// one past the end adds an entry, and `null` removes a key or an entry.
    pub fn set(&mut self, assignment: &str) -> Result<(), crate::Error> {
        self.set_all(&[assignment]).map_err(crate::Error)
    }

    /// Makes several changes and then validates once, so that keys which constrain each other can change together.
    pub(crate) fn set_all(&mut self, assignments: &[impl AsRef<str>]) -> Result<()> {
        let mut value = serde_json::to_value(&self.document)?;
        Rule::root().prune(&mut value);
        for assignment in assignments {
            let assignment = assignment.as_ref();
            let malformed = || anyhow!("\"{}\" is not KEY=VALUE, like terrain.erosion=1.2", excerpt(assignment));
            let (path, text) = assignment.split_once('=').with_context(malformed)?;
            let steps: Vec<_> = path.split(['.', '[', ']']).map(str::trim).filter(|step| !step.is_empty()).collect();
            if !(1..=MAX_STEPS).contains(&steps.len()) {
                return Err(malformed());
            }
            assign(&mut value, Some(Rule::root()), &steps, text.trim())?;
        }
        self.document = from_value(value)?;
        Ok(())
    }
}

/// A key with no rule is assigned all the same, so that validation can name it and suggest the right one.
fn assign(target: &mut Value, rule: Option<&Rule>, steps: &[&str], text: &str) -> Checked {
    let Some((&step, rest)) = steps.split_first() else {
        *target = value_of(text, rule)?;
        return Ok(());
    };
    if target.is_null() {
        *target = empty(rule);
    }
    let child_rule = rule.and_then(|rule| rule.resolve(target).child(step));
    let removes = rest.is_empty() && text == "null";
    match target {
        Value::Array(items) => {
            let Some(index) = step.parse().ok().filter(|&index| index <= items.len()) else {
                let message = format!("\"{}\" is not an index here; expected 0 to {}", excerpt(step), items.len());
                return Err(Fault::new(message));
            };
            if index == items.len() {
                items.push(Value::Null);
            }
            if removes {
                items.remove(index);
                return Ok(());
            }
            assign(&mut items[index], child_rule, rest, text).under(index)
        }
        Value::Object(map) if removes && child_rule.is_some() => {
            map.shift_remove(step);
            Ok(())
        }
        Value::Object(map) => assign(map.entry(step).or_insert(Value::Null), child_rule, rest, text).under(step),
        _ => Err(Fault::new(format!("this is a single value, with no \"{}\" inside it", excerpt(step)))),
    }
}

/// What an absent key holds before something is put inside it.
fn empty(rule: Option<&Rule>) -> Value {
    let Some(rule) = rule else { return Map::new().into() };
    match (rule.default, &rule.kind) {
        (Some(default), _) if !default.is_null() => {
            let mut value = default.clone();
            rule.prune(&mut value);
            value
        }
        (_, Kind::List { item, min, max }) => match item.kind {
            Kind::Number { min: least, .. } if min == max => vec![least.max(0.0); *min].into(),
            _ => Value::Array(Vec::new()),
        },
        (_, Kind::Grid) => Value::Array(Vec::new()),
        _ => Map::new().into(),
    }
}

/// Shells eat quotes and brackets, so text may come bare, and `3,2` stands for `[3, 2]`.
fn value_of(text: &str, rule: Option<&Rule>) -> Checked<Value> {
    let kind = rule.map(|rule| &rule.kind);
    if matches!(kind, Some(Kind::Text | Kind::Path | Kind::Color)) && !text.starts_with('"') {
        return Ok(text.into());
    }
    let bare_list = matches!(kind, Some(Kind::List { .. })) && !text.starts_with('[');
    let json = if bare_list { format!("[{text}]") } else { text.to_owned() };
    match syntax(&json, "the value") {
        Ok(syntax) => plain(&syntax, 0),
        Err(error) if text.starts_with(['[', '{', '"']) => Err(Fault::new(error.to_string())),
        Err(_) => Ok(text.into()),
    }
}
