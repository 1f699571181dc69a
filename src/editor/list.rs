//! Every list of the world file, handled alike.

use serde_json::Value;

use crate::world::{Color, Document, Hydrology, Kind, Layer, Material, RoadKind, Rule, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum List {
    Layers,
    Rivers,
    Edits,
    Roads,
    Materials,
    Objects,
    Markers,
    Bookmarks,
}

/// One entry of a list. Undo can take it away, so every use allows for its absence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Item {
    pub list: List,
    pub index: usize,
}

/// Evaluates `$body` with `$entries` as the list's `Vec`, whatever that holds.
macro_rules! change {
    ($list:expr, $document:ident, $entries:ident => $body:expr) => {
        change!(@arms $list, $entries => $body;
            Layers: $document.layers,
            Rivers: water($document).courses,
            Edits: $document.edits,
            Roads: $document.roads,
            Materials: *pinned_materials($document),
            Objects: $document.objects,
            Markers: $document.markers,
            Bookmarks: $document.view.bookmarks)
    };
    (@arms $list:expr, $entries:ident => $body:expr; $($variant:ident: $place:expr),*) => {
        match $list { $( List::$variant => { let $entries = &mut $place; $body } )* }
    };
}

/// A world without hydrology gets just enough of it to carry a river or a sea, and keeps its shape.
pub(super) fn water(document: &mut Document) -> &mut Hydrology {
    let materials = document.hydrology.is_none().then(|| document.effective_materials());
    document.hydrology.get_or_insert_with(|| Hydrology { surveyed: true, ..Hydrology::bare() });
    // Surveyed ground may have other materials by default.
    if let Some(materials) = materials.filter(|before| *before != document.effective_materials()) {
        document.materials = materials;
    }
    document.hydrology.get_or_insert_default()
}

/// Writes out the materials in force with their ids, so that reordering them changes no paint and no splat value.
fn pinned_materials(document: &mut Document) -> &mut Vec<Material> {
    document.materials = document.effective_materials();
    &mut document.materials
}

impl List {
    pub const ALL: [Self; 8] = [
        Self::Layers,
        Self::Rivers,
        Self::Edits,
        Self::Roads,
        Self::Materials,
        Self::Objects,
        Self::Markers,
        Self::Bookmarks,
    ];

    /// The keys that lead to it.
    pub fn path(self) -> &'static [&'static str] {
        match self {
            Self::Layers => &["layers"],
            Self::Rivers => &["hydrology", "courses"],
            Self::Edits => &["edits"],
            Self::Roads => &["roads"],
            Self::Materials => &["materials"],
            Self::Objects => &["objects"],
            Self::Markers => &["markers"],
            Self::Bookmarks => &["view", "bookmarks"],
        }
    }

    /// The rule of its entries, and the most that it may have.
    pub fn rule(self) -> (&'static Rule, usize) {
        match self.path().iter().try_fold(Rule::root(), |rule, key| rule.child(key)).map(|rule| &rule.kind) {
            Some(Kind::List { item, max, .. }) => (item, *max),
            _ => unreachable!("{self:?} is a list in the schema"),
        }
    }

    pub fn len(self, document: &Document) -> usize {
        match self {
            Self::Layers => document.layers.len(),
            Self::Rivers => document.hydrology.as_ref().map_or(0, |hydrology| hydrology.courses.len()),
            Self::Edits => document.edits.len(),
            Self::Roads => document.roads.len(),
            Self::Materials => document.effective_materials().len(),
            Self::Objects => document.objects.len(),
            Self::Markers => document.markers.len(),
            Self::Bookmarks => document.view.bookmarks.len(),
        }
    }

    pub fn items(self, document: &Document) -> impl DoubleEndedIterator<Item = Item> + use<> {
        (0..self.len(document)).map(move |index| Item { list: self, index })
    }

    /// Appends an entry, whose absent keys take their defaults. `None` if the list is full or that is no entry of it.
    pub fn add(self, document: &mut Document, mut entry: Value) -> Option<Item> {
        let index = Some(self.len(document)).filter(|&len| len < self.rule().1)?;
        match self {
            Self::Materials => {
                let taken = document.effective_materials();
                entry["id"] = (0..=u8::MAX).find(|&id| taken.iter().all(|material| material.id != Some(id))).into();
            }
            Self::Objects | Self::Markers => entry["name"] = self.free_name(document, &entry).into(),
            _ => {}
        }
        change!(self, document, entries => entries.push(serde_json::from_value(entry).ok()?));
        Some(Item { list: self, index })
    }

    fn free_name(self, document: &Document, entry: &Value) -> String {
        let usual = if self == Self::Markers { "marker" } else { "objects" };
        let given = entry["name"].as_str().filter(|name| !name.is_empty()).unwrap_or(usual);
        let stem = given.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end();
        let taken: std::collections::HashSet<_> = self.items(document).map(|item| item.label(document)).collect();
        (1..).map(|number| format!("{stem} {number}")).find(|name| !taken.contains(name)).unwrap_or_default()
    }
}

impl Item {
    pub fn exists(self, document: &Document) -> bool {
        self.index < self.list.len(document)
    }

    /// The entry, if it is one of `layers` or `edits`.
    pub fn layer(self, document: &Document) -> Option<&Layer> {
        match self.list {
            List::Layers => document.layers.get(self.index).map(|layer| &**layer),
            List::Edits => document.edits.get(self.index).map(|layer| &**layer),
            _ => None,
        }
    }

    pub fn layer_mut(self, document: &mut Document) -> Option<&mut Layer> {
        match self.list {
            List::Layers => document.layers.get_mut(self.index).map(std::sync::Arc::make_mut),
            List::Edits => document.edits.get_mut(self.index).map(std::sync::Arc::make_mut),
            _ => None,
        }
    }

    /// The entry as JSON, with all its keys.
    pub fn get(self, document: &Document) -> Option<Value> {
        use serde_json::to_value;
        let index = self.index;
        let value = match self.list {
            List::Layers | List::Edits => to_value(self.layer(document)?),
            List::Rivers => to_value(document.hydrology.as_ref()?.courses.get(index)?),
            List::Roads => to_value(document.roads.get(index)?),
            List::Materials => to_value(document.effective_materials().get(index)?),
            List::Objects => to_value(document.objects.get(index)?),
            List::Markers => to_value(document.markers.get(index)?),
            List::Bookmarks => to_value(document.view.bookmarks.get(index)?),
        };
        value.ok()
    }

    pub fn set(self, document: &mut Document, entry: Value) {
        if self.exists(document) {
            change!(self.list, document, entries => _ = serde_json::from_value(entry).map(|new| entries[self.index] = new));
        }
    }

    pub fn remove(self, document: &mut Document) {
        if self.exists(document) {
            change!(self.list, document, entries => _ = entries.remove(self.index));
        }
    }

    /// Moves the entry to another place in its list.
    pub fn move_to(self, document: &mut Document, index: usize) {
        if self.index.max(index) < self.list.len(document) {
            change!(self.list, document, entries => {
                let entry = entries.remove(self.index);
                entries.insert(index, entry);
            });
        }
    }

    /// Whether the entry is switched on, if it has a switch.
    pub fn is_enabled(self, document: &Document) -> Option<bool> {
        match self.list {
            List::Roads => document.roads.get(self.index).map(|road| road.enabled),
            List::Objects => document.objects.get(self.index).map(|objects| objects.enabled),
            _ => self.layer(document).map(|layer| layer.options.enabled),
        }
    }

    pub fn set_enabled(self, document: &mut Document, enabled: bool) {
        if let Some(mut entry) = self.get(document) {
            entry["enabled"] = enabled.into();
            self.set(document, entry);
        }
    }

    /// The colour of the material that it is or paints, or that its objects are given.
    pub fn color(self, document: &Document) -> Option<Color> {
        match (self.list, self.layer(document).map(|layer| &layer.shape)) {
            (List::Materials, _) => Some(document.effective_materials().get(self.index)?.color),
            (List::Objects, _) => document.objects.get(self.index)?.color,
            (_, Some(Shape::Paint(paint))) => {
                Some(document.effective_materials().iter().find(|material| material.id == paint.material)?.color)
            }
            _ => None,
        }
    }

    /// Its name, or else what it is.
    pub fn label(self, document: &Document) -> String {
        let index = self.index;
        let (name, kind) = match self.list {
            List::Layers | List::Edits => return self.layer(document).map(describe).unwrap_or_default(),
            List::Rivers => {
                (document.hydrology.as_ref().and_then(|water| Some(water.courses.get(index)?.name.clone())), "river")
            }
            List::Roads => match document.roads.get(index) {
                Some(road) if road.kind == RoadKind::Trail => (Some(road.name.clone()), "trail"),
                road => (road.map(|road| road.name.clone()), "road"),
            },
            List::Materials => (document.effective_materials().get(index).map(|kind| kind.name.clone()), "material"),
            List::Objects => (document.objects.get(index).map(|objects| objects.label().into()), "objects"),
            List::Markers => (document.markers.get(index).map(|marker| marker.name.clone()), "marker"),
            List::Bookmarks => (document.view.bookmarks.get(index).map(|view| view.name.clone()), "bookmark"),
        };
        name.filter(|name| !name.is_empty()).unwrap_or_else(|| format!("{kind} {}", index + 1))
    }
}

fn describe(layer: &Layer) -> String {
    match &layer.shape {
        _ if !layer.options.name.is_empty() => layer.options.name.clone(),
        Shape::Ridge(ridge) if ridge.height < 0.0 => "valley".into(),
        Shape::Sculpt(stroke) => format!("{:?} stroke", stroke.tool).to_lowercase(),
        Shape::Paint(stroke) => stroke.material.map_or("erase paint".into(), |id| format!("paint id {id}")),
        Shape::Plant(stroke) => format!("{} {}", if stroke.density > 0.0 { "plant" } else { "clear" }, stroke.layer),
        Shape::Place(place) => format!("one more in {}", place.layer),
        Shape::Remove(remove) => format!("one fewer in {}", remove.layer),
        shape => {
            serde_json::to_value(shape).ok().and_then(|v| v["type"].as_str().map(String::from)).unwrap_or_default()
        }
    }
}
