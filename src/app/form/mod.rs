//! Widgets for any part of the document, laid out from its schema, so that every key has its range and tooltip.

mod values;
mod words;

use egui::{CollapsingHeader, ComboBox, DragValue, Response, Slider, SliderClamping, Ui, UiBuilder};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub(super) use self::values::fresh;
use self::values::{fits, number, tagged};
use self::words::{is_rare, unit};
pub(super) use self::words::{label, plain};
use crate::editor::Referents;
use crate::world::{Color, Kind, Rule};

/// Tall enough for every type of layer.
pub(super) const MENU_HEIGHT: f32 = 540.0;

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
    fields(ui, rule, &mut value, &shown, Scope::default()).then(|| serde_json::from_value(value).ok()).flatten()
}

/// Shows every key of a list's entry, the rare ones in a fold, and says whether it changed. Keys with `referents` get a menu of them.
pub(super) fn entry(ui: &mut Ui, rule: &Rule, entry: &mut Value, referents: &[Referents]) -> bool {
    let scope = Scope { referents, key: "" };
    let changed = fields(ui, rule, entry, &|key| !is_rare(key), scope);
    let rule = rule.resolve(entry);
    let more = |ui: &mut Ui| keys(ui, rule, entry, &is_rare, scope);
    let has_more = matches!(&rule.kind, Kind::Block(keys) if keys.iter().any(|(key, _)| is_rare(key)));
    (has_more && CollapsingHeader::new("More").show_unindented(ui, more).body_returned == Some(true)) || changed
}

/// One key with its label; says whether it changed.
pub(super) fn field(ui: &mut Ui, name: &str, rule: &Rule, value: &mut Value) -> bool {
    group(ui, name, |ui| labelled(ui, name, rule, value, Scope::default()))
}

/// A top-level key that may be absent, shown with the value in force and no switch; says whether it changed.
pub(super) fn field_in_force(ui: &mut Ui, key: &str, value: &mut Value) -> bool {
    field(ui, &label(key), &Rule { optional: false, ..rule(key).clone() }, value)
}

/// The start of a row, at least `width` points across so that what follows lines up with other rows.
pub(super) fn name_column(ui: &mut Ui, width: f32, body: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(egui::vec2(width, 18.0), egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.set_min_width(width);
        body(ui);
    });
}

/// Holds the widgets of one key together under its name, for screen readers and tests.
pub(super) fn group<R>(ui: &mut Ui, name: &str, body: impl FnOnce(&mut Ui) -> R) -> R {
    let builder = UiBuilder::new().id_salt(name).accessibility_role(egui::accesskit::Role::Group);
    ui.scope_builder(builder.accessibility_label(name), body).inner
}

/// The key being shown, and what the keys of its entry may refer to.
#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    referents: &'a [Referents],
    key: &'a str,
}

impl<'a> Scope<'a> {
    /// The only values that a number or a text may have here, if it refers to other entries.
    fn menu(self, rule: &Rule) -> Option<&'a [(Value, String)]> {
        let can_refer = matches!(rule.kind, Kind::Text | Kind::Number { whole: true, .. });
        self.referents.iter().find(|(key, _)| can_refer && *key == self.key).map(|(_, values)| values.as_slice())
    }

    fn fresh(self, rule: &Rule) -> Value {
        self.menu(rule).and_then(<[_]>::first).map_or_else(|| fresh(rule), |(value, _)| value.clone())
    }
}

/// A menu that shows `current`, and the index of the option picked from it.
fn pick<'a>(ui: &mut Ui, name: &str, current: &str, options: impl Iterator<Item = (String, &'a str)>) -> Option<usize> {
    let mut picked = None;
    let menu = ComboBox::from_id_salt(name).selected_text(current).height(MENU_HEIGHT).show_ui(ui, |ui| {
        for (index, (text, help)) in options.enumerate() {
            let option = ui.selectable_label(text == current, &text);
            let option = if help.is_empty() { option } else { option.on_hover_text(plain(help)) };
            picked = picked.or((option.clicked() && text != current).then_some(index));
        }
    });
    menu.response.accessible_name(name);
    picked
}

fn fields(ui: &mut Ui, rule: &Rule, value: &mut Value, shown: &dyn Fn(&str) -> bool, scope: Scope) -> bool {
    let mut changed = false;
    if let Kind::Tagged(variants) = &rule.kind {
        let options = variants.iter().map(|(name, rule)| (label(name), rule.help));
        if let Some(index) = pick(ui, "Type", &label(value["type"].as_str().unwrap_or_default()), options) {
            (*value, changed) = (tagged(&variants[index], value), true);
        }
    }
    keys(ui, rule.resolve(value), value, shown, scope) || changed
}

fn keys(ui: &mut Ui, rule: &Rule, value: &mut Value, shown: &dyn Fn(&str) -> bool, scope: Scope) -> bool {
    let mut changed = false;
    if let Kind::Block(keys) = &rule.kind {
        for (key, rule) in keys.iter().filter(|(key, _)| shown(key)) {
            let name = label(key);
            changed |= group(ui, &name, |ui| labelled(ui, &name, rule, &mut value[key], Scope { key, ..scope }));
        }
    }
    changed
}

/// A value that takes one of several forms: a menu of those, and the widgets of the one that it has.
fn either(ui: &mut Ui, name: &str, forms: &[Rule], value: &mut Value, scope: Scope) -> bool {
    let title = |form: &Rule| match &form.kind {
        Kind::Block(keys) => keys.first().map_or("Keys".into(), |(key, _)| label(key)),
        Kind::List { .. } if is_tuple(form) => "Point".into(),
        Kind::List { .. } => "List".into(),
        Kind::Number { .. } => "Number".into(),
        _ => "Name".to_owned(),
    };
    let Some(current) = forms.iter().find(|form| fits(form, value)) else { return false };
    let offered: Vec<_> = forms.iter().filter(|form| scope.menu(form).is_none_or(|menu| !menu.is_empty())).collect();
    let body = |ui: &mut Ui| match pick(ui, "Form", &title(current), offered.iter().map(|f| (title(f), f.help))) {
        Some(index) => {
            // One value and a list of one carry over into each other.
            let carried = [json!([value]), value[0].clone()].into_iter().find(|kept| fits(offered[index], kept));
            *value = carried.unwrap_or_else(|| scope.fresh(offered[index]));
            true
        }
        None if is_nested(current) => nested(ui, current, value, scope),
        None => ui.horizontal(|ui| widget(ui, name, current, value, scope)).inner,
    };
    ui.vertical(body).inner
}

fn is_tuple(rule: &Rule) -> bool {
    matches!(&rule.kind, Kind::List { item, min, max } if min == max && matches!(item.kind, Kind::Number { .. }))
}

fn is_nested(rule: &Rule) -> bool {
    matches!(rule.kind, Kind::Block(_) | Kind::Tagged(_) | Kind::List { .. }) && !is_tuple(rule)
}

/// The widgets of a value that takes several lines.
fn nested(ui: &mut Ui, rule: &Rule, value: &mut Value, scope: Scope) -> bool {
    match rule.kind {
        Kind::List { .. } => list(ui, rule, value, scope),
        _ => fields(ui, rule, value, &|_| true, scope),
    }
}

fn labelled(ui: &mut Ui, name: &str, rule: &Rule, value: &mut Value, scope: Scope) -> bool {
    let is_nested = is_nested(rule);
    let mut changed = false;
    if rule.optional || !is_nested {
        ui.horizontal(|ui| {
            name_column(ui, 112.0, |ui| {
                let mut given = !value.is_null();
                let response = if rule.optional { ui.checkbox(&mut given, name) } else { ui.label(name) };
                if response.on_hover_text(plain(rule.help)).changed() {
                    (*value, changed) = (if given { scope.fresh(rule) } else { Value::Null }, true);
                }
            });
            if !(is_nested || rule.optional && value.is_null()) {
                changed |= widget(ui, name, rule, value, scope);
            }
        });
    }
    if is_nested && !value.is_null() {
        let body = |ui: &mut Ui| changed |= nested(ui, rule, value, scope);
        if rule.optional {
            ui.indent(name, body);
        } else {
            CollapsingHeader::new(name).show(ui, body).header_response.on_hover_text(plain(rule.help));
        }
    }
    changed
}

fn list(ui: &mut Ui, rule: &Rule, value: &mut Value, scope: Scope) -> bool {
    let (Kind::List { item, min, max }, Value::Array(items)) = (&rule.kind, value) else { return false };
    let (mut changed, mut removed, mut raised, count) = (false, None, None, items.len());
    for (index, value) in items.iter_mut().enumerate() {
        let number = (index + 1).to_string();
        let mut buttons = |ui: &mut Ui| {
            let mut button = |is_enabled: bool, sign: &str, help: &str| {
                ui.add_enabled(is_enabled, egui::Button::new(sign).small()).on_hover_text(help).clicked()
            };
            removed = removed.or(button(count > *min, "×", "Remove").then_some(index));
            raised = raised.or(button(index > 0, "⏶", "Move up").then_some(index));
        };
        changed |= group(ui, &number, |ui| {
            if !matches!(item.kind, Kind::Block(_) | Kind::Tagged(_)) {
                let row = |ui: &mut Ui| {
                    buttons(ui);
                    widget(ui, &number, item, value, scope)
                };
                return ui.horizontal_top(row).inner;
            }
            let title = value["name"].as_str().filter(|name| !name.is_empty()).unwrap_or(&number).to_owned();
            let shown =
                CollapsingHeader::new(title).id_salt(index).show(ui, |ui| fields(ui, item, value, &|_| true, scope));
            // They follow the title, so that a list within a list still fits the panel.
            let beside =
                shown.header_response.rect.translate(egui::vec2(shown.header_response.rect.width() + 4.0, 0.0));
            buttons(
                &mut ui.new_child(
                    UiBuilder::new().max_rect(beside).layout(egui::Layout::left_to_right(egui::Align::Center)),
                ),
            );
            shown.body_returned == Some(true)
        });
    }
    removed.map(|index| items.remove(index));
    raised.inspect(|&index| items.swap(index - 1, index));
    let added = ui.add_enabled(count < *max, egui::Button::new("Add")).clicked();
    let starts_as_copy = is_tuple(item) || matches!(item.kind, Kind::Path);
    items.extend(added.then(|| items.last().filter(|_| starts_as_copy).cloned().unwrap_or_else(|| scope.fresh(item))));
    changed || added || removed.is_some() || raised.is_some()
}

/// The widget for a value that fits on one line.
fn widget(ui: &mut Ui, name: &str, rule: &Rule, value: &mut Value, scope: Scope) -> bool {
    if let Some(menu) = scope.menu(rule) {
        let current = menu.iter().find(|(option, _)| option == value).map_or("", |(_, text)| text);
        let picked = pick(ui, name, current, menu.iter().map(|(_, text)| (text.clone(), "")));
        return picked.inspect(|&index| *value = menu[index].0.clone()).is_some();
    }
    let mut new = value.clone();
    match (&rule.kind, &mut new) {
        (Kind::Switch, Value::Bool(on)) => {
            _ = ui.checkbox(on, "").accessible_name(name).on_hover_text(plain(rule.help))
        }
        (&Kind::Number { min, max, whole }, new) => {
            let mut amount = new.as_f64().unwrap_or_default();
            let response = number_widget(ui, rule, &mut amount, [min, max], whole);
            if response.accessible_name(name).on_hover_text(plain(rule.help)).changed() && amount.is_finite() {
                *new = number(amount, whole);
            }
        }
        (Kind::Color, Value::String(text)) => {
            let Color(mut rgb) = text.clone().try_into().unwrap_or(Color([128; 3]));
            if ui.color_edit_button_srgb(&mut rgb).accessible_name(name).on_hover_text(plain(rule.help)).changed() {
                *text = Color(rgb).into();
            }
        }
        (Kind::Text, Value::String(text)) => {
            _ = ui
                .add(egui::TextEdit::singleline(text).desired_width(150.0))
                .accessible_name(name)
                .on_hover_text(plain(rule.help))
        }
        (Kind::Path, Value::String(path)) => file_name(ui, name, rule, path),
        (Kind::Choice(options), Value::String(chosen)) => {
            let picked = pick(ui, name, &label(chosen), options.iter().map(|(option, help)| (label(option), *help)));
            picked.inspect(|&index| *chosen = options[index].0.into());
        }
        (Kind::List { item, .. }, Value::Array(items)) => {
            let axes = if matches!(scope.key, "center" | "position") { ["x", "z"] } else { [""; 2] };
            for (value, axis) in items.iter_mut().zip(axes.into_iter().chain(std::iter::repeat(""))) {
                (!axis.is_empty()).then(|| ui.weak(axis));
                widget(ui, name, item, value, Scope::default());
            }
        }
        (Kind::Either(forms), new) => _ = either(ui, name, forms, new, scope),
        (_, new) => free_json(ui, name, rule, new),
    }
    new != std::mem::replace(value, new.clone())
}

/// A slider, or a field to drag where the limits are too far apart for one.
fn number_widget(ui: &mut Ui, rule: &Rule, amount: &mut f64, [min, max]: [f64; 2], whole: bool) -> Response {
    let usual = rule.default.and_then(Value::as_f64).filter(|&default| default != 0.0).map_or(1.0, f64::abs);
    let wide = max - min.max(0.0) > 12.0 * usual;
    if rule.help.is_empty() || (wide && min < -360.0) || max > 1e9 {
        let least_speed = if min < -360.0 { 0.2 } else { 0.005 };
        let (speed, decimals) = if whole { (0.1, 0) } else { ((amount.abs() * 0.005).clamp(least_speed, 1.0), 4) };
        let field = DragValue::new(amount).range(min..=max).clamp_existing_to_range(false);
        ui.add(field.speed(speed).max_decimals(decimals).suffix(unit(rule)))
    } else {
        let smallest = if whole { 1.0 } else { usual / 30.0 };
        let slider = Slider::new(amount, min..=max).logarithmic(wide).smallest_positive(smallest).suffix(unit(rule));
        ui.add(if whole { slider.integer() } else { slider.max_decimals(6) }.clamping(SliderClamping::Edits))
    }
}

/// A field that shows `settled`, and what is in it. For as long as it has the keyboard, that is kept aside.
fn draft(ui: &mut Ui, name: &str, rule: &Rule, settled: String, hint: &str) -> (Response, String) {
    let id = ui.next_auto_id();
    let mut text = ui.data_mut(|data| data.get_temp(id)).unwrap_or(settled);
    let field = egui::TextEdit::singleline(&mut text).desired_width(150.0).hint_text(hint);
    let response = ui.add(field).accessible_name(name).on_hover_text(plain(rule.help));
    // Asked first, since a response reads the context that `data_mut` holds locked.
    let is_typing = response.has_focus();
    ui.data_mut(|data| if is_typing { _ = data.insert_temp(id, text.clone()) } else { data.remove::<String>(id) });
    (response, text)
}

/// Half a name is that of no file, so it counts only once the field is left.
fn file_name(ui: &mut Ui, name: &str, rule: &Rule, path: &mut String) {
    let (response, text) = draft(ui, name, rule, path.clone(), "a file's name");
    if response.lost_focus() {
        *path = text.trim().trim_matches('"').into();
    }
}

/// A line of JSON, which counts whenever it parses.
fn free_json(ui: &mut Ui, name: &str, rule: &Rule, value: &mut Value) {
    let (response, text) =
        draft(ui, name, rule, if value.is_null() { String::new() } else { value.to_string() }, "none; any JSON");
    if let (true, Ok(parsed)) =
        (response.changed(), serde_json::from_str(if text.trim().is_empty() { "null" } else { &text }))
    {
        *value = parsed;
    }
}
