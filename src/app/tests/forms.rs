//! Every key of the schema is shown in a form, changed there and undone. A new key needs no new test.

use egui::accesskit::Role;
use egui_kittest::Node;
use egui_kittest::kittest::NodeT;
use serde_json::{Value, json};

use super::panels::{MEADOW, Panels, within_time};
use crate::Terrain;
use crate::app::form::{fresh, label};
use crate::editor::{Item, List};
use crate::world::{Document, Kind, Rule};

/// Where a value is, in the GUI and in the document.
#[derive(Clone, Debug)]
struct Field {
    /// Absent: the document itself.
    entry: Option<Item>,
    groups: Vec<String>,
    pointer: String,
}

fn open_menu(panels: &Panels) -> Node<'_> {
    let mut nodes = panels.harness.root().children_recursive();
    nodes.find(|node| node.accesskit_node().role() == Role::ListBox).expect("a menu is open")
}

impl Field {
    fn child(&self, key: &str, group: String) -> Self {
        let groups = [&self.groups[..], &[group]].concat();
        Self { groups, pointer: format!("{}/{key}", self.pointer), ..*self }
    }

    fn whole(&self, document: &Document) -> Value {
        self.entry.map_or_else(|| json!(document), |item| item.get(document).unwrap())
    }

    fn value(&self, panels: &Panels) -> Value {
        self.whole(panels.document()).pointer(&self.pointer).cloned().unwrap_or_default()
    }

    fn widgets<'a>(&self, panels: &'a Panels, role: Role) -> Vec<Node<'a>> {
        panels.within(&self.groups).into_iter().filter(|node| node.accesskit_node().role() == role).collect()
    }

    fn widget<'a>(&self, panels: &'a Panels, role: Role) -> Node<'a> {
        self.widgets(panels, role).pop().unwrap_or_else(|| panic!("{self:?} has no {role:?}"))
    }

    fn press(&self, panels: &mut Panels, name: &str) {
        let mut buttons = self.widgets(panels, Role::Button).into_iter().map(|node| (node, node.accesskit_node()));
        let button = buttons.find(|(_, node)| node.label().as_deref() == Some(name));
        button.unwrap_or_else(|| panic!("{self:?} has no button {name}")).0.click_accesskit();
        panels.harness.run_steps(2);
    }

    /// Ticks or unticks the box of an optional key.
    fn toggle(&self, panels: &mut Panels) {
        self.widgets(panels, Role::CheckBox)[0].click_accesskit();
        panels.harness.run_steps(2);
    }

    /// Opens the key's first menu, and picks an option.
    fn pick(&self, panels: &mut Panels, option: &str) {
        self.widgets(panels, Role::ComboBox).first().unwrap_or_else(|| panic!("{self:?} has no menu")).click();
        panels.catch_up();
        let menu = open_menu(panels);
        let item = menu.children_recursive().find(|node| node.accesskit_node().label().as_deref() == Some(option));
        let item = item.unwrap_or_else(|| panic!("{self:?} has no option {option}"));
        item.click();
        panels.catch_up();
    }

    fn unfold(&self, panels: &mut Panels) {
        let mut headers = self.widgets(panels, Role::DisclosureTriangle).into_iter();
        if let Some(header) = headers.find(|node| node.accesskit_node().data().is_expanded() != Some(true)) {
            header.click_accesskit();
            panels.catch_up();
        }
    }

    /// Checks that `action` changes this value, to one that the world can be built with, and that Undo takes it back.
    fn changed_by(&self, panels: &mut Panels, action: impl FnOnce(&mut Panels)) {
        let before = self.value(panels);
        panels.changes(&format!("{self:?}"), |panels| {
            action(panels);
            assert_ne!(self.value(panels), before, "{self:?}: {:?}", panels.workspace().notice());
            // A file's keys can be set to what the file is not.
            let is_whole = panels.workspace().session.world().assets().files().iter().all(|(_, file)| file.exists());
            if is_whole && !self.pointer.starts_with("/heightmap") {
                let terrain = Terrain::build(panels.workspace().session.world());
                assert!(terrain.unwrap_or_else(|error| panic!("{self:?}: {error}")).height_at(1.0, 1.0).is_finite());
            }
        });
    }

    /// The same, and in between tries every key of what `action` has made.
    fn opened_by(&self, panels: &mut Panels, action: impl FnOnce(&mut Panels), rule: &Rule) {
        self.changed_by(panels, |panels| {
            action(panels);
            self.try_value(panels, rule);
        });
    }

    fn try_key(&self, panels: &mut Panels, rule: &Rule) {
        if panels.within(&self.groups).is_empty() {
            return self.assert_refused(panels, rule);
        }
        if rule.optional && self.value(panels).is_null() && !self.widgets(panels, Role::CheckBox).is_empty() {
            return self.opened_by(panels, |panels| self.toggle(panels), rule);
        }
        let name = self.groups.last().cloned();
        let is_own = |node: &Node| node.accesskit_node().label() == name || self.groups.len() == 1;
        if rule.optional && self.widgets(panels, Role::CheckBox).first().is_some_and(is_own) {
            self.changed_by(panels, |panels| self.toggle(panels));
        }
        self.try_value(panels, rule);
    }

    /// A form may leave out only what the world file would refuse.
    fn assert_refused(&self, panels: &Panels, rule: &Rule) {
        let (mut document, mut entry) = (panels.document().clone(), self.whole(panels.document()));
        *entry.pointer_mut(&self.pointer).unwrap() = match &rule.kind {
            Kind::Switch => true.into(),
            Kind::Number { whole: true, .. } => 1.into(),
            Kind::Number { .. } => 0.5.into(),
            Kind::Choice(options) => options[1].0.into(),
            _ => fresh(rule),
        };
        match self.entry {
            Some(item) => item.set(&mut document, entry),
            None => document = serde_json::from_value(entry).unwrap(),
        }
        assert!(document.validate().is_err(), "no form has {self:?}");
    }

    fn try_value(&self, panels: &mut Panels, rule: &Rule) {
        let (value, menus) = (self.value(panels), self.widgets(panels, Role::ComboBox).len());
        match &rule.kind {
            Kind::Switch => self.changed_by(panels, |panels| {
                self.widget(panels, Role::CheckBox).click_accesskit();
                panels.harness.run_steps(2);
            }),
            Kind::Number { .. } | Kind::Text if menus > 0 => self.try_referent(panels),
            Kind::Number { .. } => self.try_number(panels, rule, self, 0),
            Kind::Text | Kind::Path | Kind::Any => self.changed_by(panels, |panels| {
                self.widget(panels, Role::TextInput).click();
                panels.retype(if matches!(rule.kind, Kind::Any) { r#"{"gold": 3}"# } else { "other" });
            }),
            Kind::Color => self.changed_by(panels, |panels| {
                self.widget(panels, Role::ColorWell).click();
                panels.catch_up();
                panels.click_at(self.widget(panels, Role::ColorWell).rect().left_bottom() + egui::vec2(150.0, 120.0));
                panels.click_at(egui::pos2(900.0, 15.0));
            }),
            Kind::Choice(options) => {
                for (option, _) in options.iter().filter(|(option, _)| value != *option) {
                    self.changed_by(panels, |panels| self.pick(panels, &label(option)));
                }
            }
            Kind::List { item, min, max } if min == max && matches!(item.kind, Kind::Number { .. }) => {
                (0..*min).for_each(|index| {
                    self.child(&index.to_string(), String::new()).try_number(panels, item, self, index)
                });
            }
            Kind::List { item, .. } => self.try_list(panels, item),
            Kind::Block(keys) => {
                self.unfold(panels);
                for (key, rule) in keys {
                    let field = self.child(key, label(key));
                    if List::ALL.iter().all(|list| field.pointer[1..] != list.path().join("/")) || self.entry.is_some()
                    {
                        field.try_key(panels, rule);
                    }
                }
                panels.harness.check_accessibility();
            }
            Kind::Tagged(variants) => {
                self.unfold(panels);
                self.try_value(panels, rule.resolve(&value));
                for (name, rule) in variants.iter().filter(|(name, _)| value["type"] != *name) {
                    self.opened_by(panels, |panels| self.pick(panels, &label(name)), rule);
                }
            }
            Kind::Either(forms) => self.try_forms(panels, forms),
            Kind::Grid => unreachable!("the Tiles tab sets the grid"),
        }
    }

    /// The options of the menu that a click on `menu` opens.
    fn options(&self, panels: &mut Panels, menu: usize) -> Vec<String> {
        self.widgets(panels, Role::ComboBox)[menu].click();
        panels.catch_up();
        open_menu(panels).children_recursive().filter_map(|node| node.accesskit_node().label()).collect()
    }

    fn try_referent(&self, panels: &mut Panels) {
        self.changed_by(panels, |panels| {
            let last = self.widgets(panels, Role::ComboBox).len() - 1;
            let options = self.options(panels, last);
            panels.click(options.last().unwrap());
        });
    }

    /// The menu lists the forms in the schema's order.
    fn try_forms(&self, panels: &mut Panels, forms: &[Rule]) {
        let current = self.widgets(panels, Role::ComboBox)[0].value().unwrap();
        let options = self.options(panels, 0);
        panels.click(&current);
        assert_eq!(options.len(), forms.len(), "{self:?}");
        for (option, form) in options.iter().zip(forms) {
            if *option == current {
                self.try_value(panels, form);
            } else {
                self.opened_by(panels, |panels| self.pick(panels, option), form);
            }
        }
    }

    /// This number is the one at `index` among those of `row`. Another key may rule out some values, but not all.
    fn try_number(&self, panels: &mut Panels, rule: &Rule, row: &Self, index: usize) {
        let (&Kind::Number { min, max, whole }, old) = (&rule.kind, self.value(panels)) else { unreachable!() };
        self.changed_by(panels, |panels| {
            let shown = row.widgets(panels, Role::SpinButton)[index].accesskit_node().numeric_value().unwrap();
            let step = if whole { 1.0 } else { (shown.abs() * 0.1).max(0.01) };
            for new in [shown + step, shown - step, shown + 20.0 * step] {
                if (min..=max).contains(&new) && self.value(panels) == old {
                    row.widgets(panels, Role::SpinButton)[index].set_value_accesskit(new);
                    panels.harness.run_steps(2);
                }
            }
        });
    }

    fn try_list(&self, panels: &mut Panels, item: &Rule) {
        self.unfold(panels);
        let count = self.value(panels).as_array().unwrap_or_else(|| panic!("{self:?} is no list")).len();
        let added = self.child(&count.to_string(), (count + 1).to_string());
        self.changed_by(panels, |panels| {
            self.press(panels, "Add");
            added.try_value(panels, item);
            self.changed_by(panels, |panels| added.press(panels, "×"));
            if count > 0 && self.value(panels)[count - 1] != self.value(panels)[count] {
                self.changed_by(panels, |panels| added.press(panels, "⏶"));
            }
        });
    }
}

/// Adds an entry of every type to a list, and tries each of its keys and buttons.
fn try_entries(list: List) {
    let mut panels = Panels::editing(MEADOW, "Lists").tall();
    let index = list.len(panels.document());
    panels.click(&format!("{list:?} {index}"));
    let entry = Field { entry: Some(Item { list, index }), groups: vec!["Entry".into()], pointer: String::new() };
    let types = match &list.rule().0.kind {
        Kind::Tagged(types) => types.iter().map(|(name, rule)| (Some(*name), rule)).collect(),
        _ => vec![(None, list.rule().0)],
    };
    for &(name, rule) in &types {
        panels.changes(&format!("adding {name:?} to {list:?}"), |panels| {
            panels.click(if name.is_some() { "Add…" } else { "Add" });
            name.inspect(|name| panels.click(&label(name)));
            entry.try_value(panels, rule);
            for other in types.iter().filter_map(|(other, _)| other.filter(|_| *other != name)) {
                entry.changed_by(panels, |panels| entry.pick(panels, &label(other)));
            }
            panels.changes("Copy", |panels| panels.click("Copy"));
            panels.click(&Item { list, index }.label(panels.document()));
            panels.changes("Remove", |panels| panels.click("Remove"));
        });
    }
}

#[test]
fn every_key_of_every_layer_is_shown_changed_and_undone() {
    within_time(|| try_entries(List::Layers));
}

#[test]
fn every_key_of_every_edit_is_shown_changed_and_undone() {
    within_time(|| try_entries(List::Edits));
}

#[test]
fn every_key_of_the_other_lists_is_shown_changed_and_undone() {
    within_time(|| {
        List::ALL.into_iter().filter(|list| !matches!(list, List::Layers | List::Edits)).for_each(try_entries);
    });
}

#[test]
fn every_key_outside_the_lists_is_shown_changed_and_undone() {
    within_time(|| {
        let world = MEADOW.replacen('{', r#"{ "heightmap": { "path": "ramp.f32" },"#, 1);
        let mut panels = Panels::editing(&world, "World").tall();
        for section in [
            "Advanced",
            "Terrain",
            "Climate",
            "Biomes",
            "Water",
            "Forest",
            "Sun and weather",
            "Tiles, spawn point and more",
            "Elevation file",
        ] {
            panels.click(section);
        }
        let (Kind::Block(keys), root) = (&Rule::root().kind, Field { entry: None, groups: vec![], pointer: "".into() })
        else {
            unreachable!()
        };
        // Only saving sets the version. The others have tabs of their own.
        let has_form = |key: &str| !matches!(key, "version" | "grid" | "skip" | "sketch");
        for (key, rule) in keys.iter().filter(|(key, _)| has_form(key) && List::ALL.iter().all(|l| l.path() != [*key]))
        {
            root.child(key, label(key)).try_key(&mut panels, rule);
        }
        panels.changes("Remove", |panels| {
            panels.click("Remove");
            panels.changes("Use", |panels| {
                panels.click("Path");
                panels.retype("ramp.f32");
            });
        });
    });
}
