//! Widgets for any part of the document, laid out from its schema, so that every key has its range and tooltip.

use egui::{CollapsingHeader, ComboBox, DragValue, Slider, SliderClamping, Ui};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::world::{Color, Kind, Rule};

/// The rule of a top-level key.
pub(super) fn rule(key: &str) -> &'static Rule {
    Rule::root().child(key).expect("the key is in the schema")
}

/// Shows the keys of a block that `shown` picks, and returns the block as changed, if it was.
pub(super) fn block<T: Serialize + DeserializeOwned>(
    ui: &mut Ui,
    rule: &Rule,
    block: &T,
    shown: impl Fn(&str) -> bool,
) -> Option<T> {
    let mut value = serde_json::to_value(block).ok()?;
    fields(ui, rule, &mut value, &shown).then(|| serde_json::from_value(value).ok()).flatten()
}

/// `heightScale` as "Height scale".
pub(super) fn label(key: &str) -> String {
    let word = |(index, letter): (usize, char)| match index {
        0 => letter.to_uppercase().to_string(),
        _ if letter.is_uppercase() => format!(" {}", letter.to_lowercase()),
        _ => letter.to_string(),
    };
    key.chars().enumerate().map(word).collect()
}

/// A value that a rule accepts, for a key just switched on or an item just added.
pub(super) fn fresh(rule: &Rule) -> Value {
    if let Some(default) = rule.default.filter(|default| !default.is_null()) {
        return default.clone();
    }
    match &rule.kind {
        Kind::Switch => false.into(),
        Kind::Number { min, max, whole } => number(if *min > 0.0 { 50.0 } else { 0.0f64 }.clamp(*min, *max), *whole),
        Kind::Text => "".into(),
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

/// A new value of one variant, with whatever keys it shares with `old`.
fn tagged((name, rule): &(&str, Rule), old: &Value) -> Value {
    let mut value = fresh(rule);
    for (key, new) in value.as_object_mut().into_iter().flatten() {
        *new = old.get(key).filter(|old| !old.is_null()).unwrap_or(new).clone();
    }
    value["type"] = (*name).into();
    value
}

fn number(value: f64, whole: bool) -> Value {
    if whole { (value as i64).into() } else { value.into() }
}

fn fields(ui: &mut Ui, rule: &Rule, value: &mut Value, shown: &dyn Fn(&str) -> bool) -> bool {
    let mut changed = false;
    if let Kind::Tagged(variants) = &rule.kind {
        ComboBox::from_id_salt("type").selected_text(label(value["type"].as_str().unwrap_or_default())).show_ui(
            ui,
            |ui| {
                for variant in variants {
                    if ui
                        .selectable_label(value["type"] == variant.0, label(variant.0))
                        .on_hover_text(variant.1.help)
                        .clicked()
                    {
                        (*value, changed) = (tagged(variant, value), true);
                    }
                }
            },
        );
    }
    if let Kind::Block(keys) = &rule.resolve(value).kind {
        for (key, rule) in keys.iter().filter(|(key, _)| shown(key)) {
            changed |= ui.push_id(key, |ui| field(ui, &label(key), rule, &mut value[key])).inner;
        }
    }
    changed
}

fn is_tuple(rule: &Rule) -> bool {
    matches!(&rule.kind, Kind::List { item, min, max } if min == max && matches!(item.kind, Kind::Number { .. }))
}

/// One key with its label; says whether it changed.
pub(super) fn field(ui: &mut Ui, name: &str, rule: &Rule, value: &mut Value) -> bool {
    let nested = matches!(rule.kind, Kind::Block(_) | Kind::Tagged(_) | Kind::List { .. }) && !is_tuple(rule);
    let mut changed = false;
    if rule.optional || !nested {
        ui.horizontal(|ui| {
            let layout = egui::Layout::left_to_right(egui::Align::Center);
            ui.allocate_ui_with_layout(egui::vec2(100.0, 18.0), layout, |ui| {
                ui.set_min_width(100.0);
                let mut given = !value.is_null();
                let response = if rule.optional { ui.checkbox(&mut given, name) } else { ui.label(name) };
                if response.on_hover_text(rule.help).changed() {
                    (*value, changed) = (if given { fresh(rule) } else { Value::Null }, true);
                }
            });
            if !(nested || rule.optional && value.is_null()) {
                changed |= widget(ui, rule, value);
            }
        });
    }
    if nested && !value.is_null() {
        let body = |ui: &mut Ui| {
            changed |= if matches!(rule.kind, Kind::List { .. }) {
                list(ui, rule, value)
            } else {
                fields(ui, rule, value, &|_| true)
            }
        };
        if rule.optional {
            ui.indent(name, body);
        } else {
            CollapsingHeader::new(name).show(ui, body).header_response.on_hover_text(rule.help);
        }
    }
    changed
}

fn list(ui: &mut Ui, rule: &Rule, value: &mut Value) -> bool {
    let (Kind::List { item, min, max }, Value::Array(items)) = (&rule.kind, value) else { return false };
    let (mut changed, mut removed, mut raised, count) = (false, None, None, items.len());
    for (index, value) in items.iter_mut().enumerate() {
        ui.push_id(index, |ui| {
            ui.horizontal_top(|ui| {
                removed = removed.or(ui
                    .add_enabled(count > *min, egui::Button::new("×").small())
                    .on_hover_text("Remove")
                    .clicked()
                    .then_some(index));
                raised = raised.or(ui
                    .add_enabled(index > 0, egui::Button::new("⏶").small())
                    .on_hover_text("Move up")
                    .clicked()
                    .then_some(index));
                let title = value["name"]
                    .as_str()
                    .filter(|name| !name.is_empty())
                    .map_or(format!("{}", index + 1), str::to_owned);
                changed |= match item.kind {
                    Kind::Block(_) | Kind::Tagged(_) => {
                        let header = CollapsingHeader::new(title).id_salt(index);
                        ui.vertical(|ui| header.show(ui, |ui| fields(ui, item, value, &|_| true)).body_returned).inner
                            == Some(true)
                    }
                    _ => widget(ui, item, value),
                };
            });
        });
    }
    removed.map(|index| items.remove(index));
    raised.inspect(|&index| items.swap(index - 1, index));
    let added = ui.add_enabled(count < *max, egui::Button::new("Add")).clicked();
    items.extend(added.then(|| items.last().filter(|_| is_tuple(item)).cloned().unwrap_or_else(|| fresh(item))));
    changed || added || removed.is_some() || raised.is_some()
}

/// The widget for a value that fits on one line.
fn widget(ui: &mut Ui, rule: &Rule, value: &mut Value) -> bool {
    let mut new = value.clone();
    match (&rule.kind, &mut new) {
        (Kind::Switch, Value::Bool(on)) => _ = ui.checkbox(on, "").on_hover_text(rule.help),
        (&Kind::Number { min, max, whole }, new) => {
            let mut amount = new.as_f64().unwrap_or_default();
            let usual = rule
                .default
                .and_then(Value::as_f64)
                .map_or(1.0, |default| if default == 0.0 { 1.0 } else { default.abs() });
            let wide = max - min.max(0.0) > 12.0 * usual;
            let response = if rule.help.is_empty() || (wide && min < -360.0) || max > 1e9 {
                let speed = if whole {
                    0.1
                } else {
                    (amount.abs() * 0.005).clamp(0.005, 1.0).max(f64::from(min < -360.0) * 0.2)
                };
                ui.add(
                    DragValue::new(&mut amount)
                        .range(min..=max)
                        .clamp_existing_to_range(false)
                        .speed(speed)
                        .max_decimals(if whole { 0 } else { 4 }),
                )
            } else {
                let slider = Slider::new(&mut amount, min..=max).logarithmic(wide).smallest_positive(if whole {
                    1.0
                } else {
                    usual / 30.0
                });
                ui.add(if whole { slider.integer() } else { slider.max_decimals(6) }.clamping(SliderClamping::Edits))
            };
            if response.on_hover_text(rule.help).changed() && amount.is_finite() {
                *new = number(amount, whole);
            }
        }
        (Kind::Color, Value::String(text)) => {
            let Color(mut rgb) = text.clone().try_into().unwrap_or(Color([128; 3]));
            if ui.color_edit_button_srgb(&mut rgb).on_hover_text(rule.help).changed() {
                *text = Color(rgb).into();
            }
        }
        (Kind::Text, Value::String(text)) => {
            _ = ui.add(egui::TextEdit::singleline(text).desired_width(150.0)).on_hover_text(rule.help)
        }
        (Kind::Choice(options), Value::String(chosen)) => {
            let menu = ComboBox::from_id_salt("choice").selected_text(label(chosen)).show_ui(ui, |ui| {
                for (name, help) in options {
                    ui.selectable_value(chosen, name.to_string(), label(name)).on_hover_text(*help);
                }
            });
            menu.response.on_hover_text(rule.help);
        }
        (Kind::List { item, .. }, Value::Array(items)) => {
            items.iter_mut().for_each(|value| _ = widget(ui, item, value))
        }
        (_, new) => free_json(ui, rule, new),
    }
    new != std::mem::replace(value, new.clone())
}

/// A line of JSON. Half-typed text is kept aside until it parses.
fn free_json(ui: &mut Ui, rule: &Rule, value: &mut Value) {
    let id = ui.next_auto_id();
    let mut text = ui.data_mut(|data| data.get_temp(id)).unwrap_or_else(|| value.to_string());
    let response = ui.add(egui::TextEdit::singleline(&mut text).desired_width(150.0)).on_hover_text(rule.help);
    if let (true, Ok(parsed)) = (response.changed(), serde_json::from_str(&text)) {
        *value = parsed;
    }
    ui.data_mut(|data| if response.has_focus() { _ = data.insert_temp(id, text) } else { data.remove::<String>(id) });
}
