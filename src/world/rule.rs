//! The schema as a tree that is quick to walk: what validation, saving and the window's forms are driven by.

use std::sync::LazyLock;

use serde_json::Value;

use super::schema::{reference, schema};

/// What may be written in one place of the world file.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub kind: Kind,
    /// The help text; empty for the items of most lists.
    pub help: &'static str,
    /// The value when the key is left out. `None`: it must be given.
    pub default: Option<&'static Value>,
    /// Whether `null`, meaning absent, is allowed.
    pub optional: bool,
}

/// The type of a value, with its limits.
#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Switch,
    /// The range is inclusive.
    Number {
        min: f64,
        max: f64,
        whole: bool,
    },
    Text,
    /// The name of a file.
    Path,
    /// `"#rrggbb"`.
    Color,
    /// One of these names, each with its help text.
    Choice(Vec<(&'static str, &'static str)>),
    /// From `min` to `max` items. Points and pairs have `min == max`.
    List {
        item: Box<Rule>,
        min: usize,
        max: usize,
    },
    /// An object with these keys.
    Block(Vec<(&'static str, Rule)>),
    /// An object whose `type` key names one of these blocks. The blocks do not list `type` itself.
    Tagged(Vec<(&'static str, Rule)>),
    /// Any one of several forms.
    Either(Vec<Rule>),
    /// The rows of the `grid` key.
    Grid,
    /// Free data.
    Any,
}

impl Rule {
    /// The rule of the whole document.
    pub fn root() -> &'static Self {
        static ROOT: LazyLock<Rule> = LazyLock::new(|| Rule::compile(schema()));
        &ROOT
    }

    /// The rule of a block's key, of a tagged type's variant, or of a list's items whatever `name` is.
    pub fn child(&self, name: &str) -> Option<&Self> {
        match &self.kind {
            Kind::Block(keys) | Kind::Tagged(keys) => keys.iter().find(|(key, _)| *key == name).map(|(_, rule)| rule),
            Kind::List { item, .. } => Some(item),
            _ => None,
        }
    }

    /// The variant that `value` names if this is a tagged type, and otherwise this rule.
    pub fn resolve(&self, value: &Value) -> &Self {
        match (&self.kind, value["type"].as_str()) {
            (Kind::Tagged(_), Some(name)) => self.child(name).unwrap_or(self),
            _ => self,
        }
    }

    /// Removes from `value` every key that has its default.
    pub fn prune(&self, value: &mut Value) {
        let rule = self.resolve(value);
        match (&rule.kind, value) {
            (Kind::Block(_), Value::Object(map)) => map.retain(|key, value| {
                let Some(rule) = rule.child(key) else { return true };
                // A biome's name is written even when it is the default.
                let differs = rule.default != Some(value) || key == "name" && value != "";
                rule.prune(value);
                differs
            }),
            (Kind::List { item, .. }, Value::Array(items)) => items.iter_mut().for_each(|value| item.prune(value)),
            _ => {}
        }
    }

    fn compile(node: &'static Value) -> Self {
        let mut rule = if let Some(name) = reference(node) {
            let rule = Self::compile(&schema()["$defs"][name]);
            if name == "Grid" { Self { kind: Kind::Grid, ..rule } } else { rule }
        } else if let Some(forms) = node["anyOf"].as_array() {
            let mut rules: Vec<_> = forms.iter().filter(|form| form["type"] != "null").map(Self::compile).collect();
            let optional = rules.len() < forms.len();
            let rule = if rules.len() == 1 { rules.remove(0) } else { Self::plain(Kind::Either(rules)) };
            Self { optional, ..rule }
        } else {
            Self { optional: has_type(node, "null"), ..Self::plain(kind_of(node)) }
        };
        rule.help = node["description"].as_str().unwrap_or(rule.help);
        rule.default = node.get("default");
        rule
    }

    fn plain(kind: Kind) -> Self {
        Self { kind, help: "", default: None, optional: false }
    }
}

fn has_type(node: &Value, name: &str) -> bool {
    node["type"] == name || node["type"].as_array().is_some_and(|types| types.iter().any(|entry| entry == name))
}

fn kind_of(node: &'static Value) -> Kind {
    let text = |value: &'static Value| value.as_str().unwrap_or_default();
    if let Some(options) = node["oneOf"].as_array() {
        let variant = |option: &'static Value| (text(&option["properties"]["type"]["const"]), Rule::compile(option));
        return if has_type(&options[0], "string") {
            Kind::Choice(options.iter().map(|option| (text(&option["const"]), text(&option["description"]))).collect())
        } else {
            Kind::Tagged(options.iter().map(variant).collect())
        };
    }
    if let Some(keys) = node["properties"].as_object() {
        let own = keys.iter().filter(|(key, rule)| *key != "$schema" && rule.get("const").is_none());
        Kind::Block(own.map(|(key, rule)| (key.as_str(), Rule::compile(rule))).collect())
    } else if has_type(node, "array") {
        let count = |keyword, absent| node[keyword].as_u64().map_or(absent, |count| count as usize);
        let item = Box::new(Rule::compile(&node["items"]));
        Kind::List { item, min: count("minItems", 0), max: count("maxItems", usize::MAX) }
    } else if has_type(node, "number") || has_type(node, "integer") {
        let whole = has_type(node, "integer");
        let widest = if whole { i64::MAX as f64 } else { f64::MAX };
        let end = |keyword, absent| node[keyword].as_f64().unwrap_or(absent);
        Kind::Number { min: end("minimum", -widest), max: end("maximum", widest), whole }
    } else if has_type(node, "boolean") {
        Kind::Switch
    } else if node["format"] == "color-hex" {
        Kind::Color
    } else if node["format"] == "path" {
        Kind::Path
    } else if has_type(node, "string") {
        Kind::Text
    } else {
        Kind::Any
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn visit(path: &str, rule: &Rule) {
        match &rule.kind {
            Kind::Block(keys) | Kind::Tagged(keys) => {
                for (key, rule) in keys {
                    assert!(!rule.help.is_empty(), "{path}.{key} has no help text");
                    visit(&format!("{path}.{key}"), rule);
                }
            }
            Kind::List { item, .. } => visit(path, item),
            Kind::Either(forms) => forms.iter().for_each(|form| visit(path, form)),
            Kind::Number { max, .. } => assert!(*max < f64::MAX, "{path} has no range"),
            Kind::Any => assert_eq!(path, ".markers.data"),
            _ => {}
        }
    }

    #[test]
    fn every_key_has_help_and_every_number_a_range() {
        visit("", Rule::root());
    }
}
