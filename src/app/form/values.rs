//! The values that a form makes up, when a key is switched on or takes another form.

use serde_json::{Value, json};

use crate::world::{Kind, Rule};

/// A value that a rule accepts, for a key just switched on or an item just added.
pub(in crate::app) fn fresh(rule: &Rule) -> Value {
    if let Some(default) = rule.default.filter(|default| !default.is_null()) {
        return default.clone();
    }
    match &rule.kind {
        Kind::Switch => false.into(),
        Kind::Number { min, max, whole } => number(if *min > 0.0 { 50.0 } else { 0.0f64 }.clamp(*min, *max), *whole),
        Kind::Text | Kind::Path => "".into(),
        Kind::Color => "#808080".into(),
        Kind::Choice(options) => options[0].0.into(),
        Kind::List { item, min, .. } => vec![fresh(item); *min].into(),
        Kind::Block(keys) => {
            keys.iter().map(|(key, rule)| (*key, rule.default.cloned().unwrap_or_else(|| fresh(rule)))).collect()
        }
        Kind::Tagged(variants) => tagged(&variants[0], &Value::Null),
        Kind::Either(forms) => fresh(&forms[0]),
        Kind::Grid => json!(["g"]),
        Kind::Any => json!({}),
    }
}

/// A new value of one variant, with whatever keys it can take over from `old`.
pub(super) fn tagged((name, rule): &(&str, Rule), old: &Value) -> Value {
    let mut value = fresh(rule);
    for (key, new) in value.as_object_mut().into_iter().flatten() {
        if rule.child(key).is_some_and(|rule| fits(rule, &old[key])) {
            *new = old[key].clone();
        }
    }
    value["type"] = (*name).into();
    value
}

/// Whether a value that is valid under some rule is of this one's kind, and within its limits.
pub(super) fn fits(rule: &Rule, value: &Value) -> bool {
    match (&rule.kind, value) {
        (&Kind::Number { min, max, whole }, Value::Number(number)) => {
            number.as_f64().is_some_and(|number| (min..=max).contains(&number)) && !(whole && number.is_f64())
        }
        (Kind::List { item, min, max }, Value::Array(items)) => {
            (*min..=*max).contains(&items.len()) && items.iter().all(|value| fits(item, value))
        }
        (Kind::Choice(options), Value::String(chosen)) => options.iter().any(|(name, _)| name == chosen),
        (Kind::Either(forms), _) => forms.iter().any(|form| fits(form, value)),
        (Kind::Switch, Value::Bool(_))
        | (Kind::Text | Kind::Path | Kind::Color, Value::String(_))
        | (Kind::Block(_) | Kind::Tagged(_), Value::Object(_)) => true,
        _ => false,
    }
}

pub(super) fn number(value: f64, whole: bool) -> Value {
    if whole { (value as i64).into() } else { value.into() }
}
