//! An entry as its form shows it: the keys that it takes, the names that it may refer to, and a change of its type.

use std::sync::LazyLock;

use glam::DVec2;
use serde_json::{Value, json};

use super::figure::{Figure, point, tidy};
use super::list::{Item, List};
use crate::terrain::Lattice;
use crate::world::{Document, DugLake, FOREST, Kind, Layer, Mask, Material, Rule, Shape, SketchOutline};

/// A key that refers to other entries, with each value that it may take and that value's label.
pub(crate) type Referents = (&'static str, Vec<(Value, String)>);

impl List {
    /// The rule of its entries, without the keys that they would refuse.
    pub fn form_rule(self) -> &'static Rule {
        static RULES: LazyLock<[Rule; List::ALL.len()]> = LazyLock::new(|| List::ALL.map(narrowed_rule));
        &RULES[self as usize]
    }

    /// What the keys of its entries may refer to.
    pub fn referents(self, document: &Document) -> Vec<Referents> {
        let named = |name: &str| (name.into(), name.to_owned());
        let materials = || {
            let labelled = |kind: Material| Some((kind.id?.into(), format!("{} {}", kind.id?, kind.name)));
            document.effective_materials().into_iter().filter_map(labelled).collect()
        };
        match self {
            Self::Layers | Self::Edits => {
                let objects = document.effective_objects();
                let scattered = std::iter::once(FOREST).chain(objects.iter().map(|objects| objects.label()));
                vec![("layer", scattered.map(named).collect()), ("material", materials())]
            }
            Self::Objects => vec![("materials", materials())],
            Self::Roads => {
                let names = document.markers.iter().map(|marker| &*marker.name).filter(|name| !name.is_empty());
                vec![("waypoints", names.map(named).collect())]
            }
            _ => Vec::new(),
        }
    }
}

fn narrowed_rule(list: List) -> Rule {
    let mut rule = list.rule().0.clone();
    match (list, &mut rule.kind) {
        (List::Layers | List::Edits, Kind::Tagged(types)) => {
            for (name, rule) in types {
                let shape = serde_json::from_value::<Shape>(json!({ "type": name }));
                remove_keys(rule, shape.map_or(&[], |shape| shape.unused_keys()));
                key_rule(rule, "mask").into_iter().for_each(|mask| remove_keys(mask, &Mask::LATE_KEYS));
            }
        }
        // The editor writes every id out, so that reordering the list changes none.
        (List::Materials, _) => {
            key_rule(&mut rule, "id").into_iter().for_each(|id| id.optional = false);
            key_rule(&mut rule, "mask").into_iter().for_each(|mask| remove_keys(mask, &["materials"]));
        }
        _ => {}
    }
    rule
}

/// The rule of `biomes`, without the keys that a biome would refuse.
pub(crate) fn biomes_rule() -> &'static Rule {
    static RULE: LazyLock<Rule> = LazyLock::new(|| {
        let mut biomes = Rule::root().child("biomes").expect("the key is in the schema").clone();
        if let Kind::List { item: biome, .. } = &mut biomes.kind {
            key_rule(biome, "mask").into_iter().for_each(|mask| remove_keys(mask, &["biome", "materials"]));
            if let Some(Rule { kind: Kind::List { item: material, .. }, .. }) = key_rule(biome, "materials") {
                remove_keys(material, &["id"]);
                key_rule(material, "mask").into_iter().for_each(|mask| remove_keys(mask, &["materials"]));
            }
        }
        biomes
    });
    &RULE
}

fn key_rule<'a>(block: &'a mut Rule, name: &str) -> Option<&'a mut Rule> {
    let Kind::Block(keys) = &mut block.kind else { return None };
    keys.iter_mut().find(|(key, _)| *key == name).map(|(_, rule)| rule)
}

fn remove_keys(block: &mut Rule, names: &[&str]) {
    if let Kind::Block(keys) = &mut block.kind {
        keys.retain(|(key, _)| !names.contains(key));
    }
}

impl Item {
    /// Like [`Self::set`], but an entry that has changed its type stays at its place on the ground.
    pub fn revise(self, document: &mut Document, mut entry: Value, lattice: &Lattice) {
        if let Some(old) = self.get(document).filter(|old| old["type"] != entry["type"]) {
            let figure = Figure::of(self, document, lattice);
            figure.iter().for_each(|figure| keep_place(&mut entry, &old, figure));
            if entry["type"] == "flatten" {
                // Other types' heights are above the ground, where this one's would be above the sea.
                entry["height"] = Value::Null;
                if entry["radius"].is_null() && entry["mask"].is_null() {
                    entry["radius"] = figure.map(|figure| tidy(figure.extent()).max(1.0)).into();
                }
            }
        }
        self.set(document, entry);
    }

    /// Whether it shapes the ground after an erosion that could have worn it.
    pub fn is_over_erosion(self, document: &Document) -> bool {
        let shapes = |layer: &Layer| {
            !matches!(
                layer.shape,
                Shape::Paint(_) | Shape::Plant(_) | Shape::Place(_) | Shape::Remove(_) | Shape::Erode(_)
            )
        };
        self.list == List::Edits && document.is_eroded() && self.layer(document).is_some_and(shapes)
    }

    /// Makes an edit the last of the layers, which it gives, or a lake one of the sketch's.
    pub fn move_under_erosion(self, document: &mut Document) -> Option<Self> {
        let mut layer = self.layer(document)?.clone();
        self.remove(document);
        if let Shape::Lake(DugLake { points, .. }) = layer.shape {
            document.sketch.get_or_insert_default().lakes.push(SketchOutline { points });
            return None;
        }
        (layer.options.eroded, layer.options.resurface) = (false, false);
        document.layers.push(layer.into());
        List::Layers.items(document).next_back()
    }
}

/// Moves the keys of `entry` that give its place, and that `old` could not hand on, from the origin to `figure`.
fn keep_place(entry: &mut Value, old: &Value, figure: &Figure) {
    let middle = figure.inner_point();
    let moved = |at: &Value| json!(point(middle + DVec2::from([0, 1].map(|axis| at[axis].as_f64().unwrap_or(0.0)))));
    for (key, value) in entry.as_object_mut().into_iter().flatten().filter(|(key, value)| old[key] != **value) {
        match (key.as_str(), value.as_array().map(Vec::as_slice)) {
            ("center" | "position", _) => *value = json!(point(middle)),
            ("points", Some([])) => *value = json!([point(middle)]),
            ("points", Some(points)) => *value = points.iter().map(moved).collect(),
            _ => {}
        }
    }
}
