//! The Lists tab: every list of the world file, and every key of the selected entry.

use egui::{Button, CollapsingHeader, ScrollArea, Ui};
use glam::Vec3Swizzles;
use serde_json::{Value, json};

use super::canvas;
use crate::app::form;
use crate::app::path_field::{PathField, Wanted};
use crate::app::workspace::Workspace;
use crate::editor::{Figure, Grip, Item, List, Tool, Toolbox};
use crate::stream::Camera;
use crate::world::{AssetPath, Heightmap, Kind};

#[derive(Default)]
pub(super) struct Lists {
    /// Absent: that of the selection.
    open: Option<List>,
    /// The selection that `open` last followed.
    followed: Option<Item>,
    elevation_file: PathField,
}

impl Lists {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, toolbox: &mut Toolbox) {
        if std::mem::replace(&mut self.followed, toolbox.selection) != toolbox.selection {
            self.open = toolbox.selection.map(|item| item.list).or(self.open);
        }
        let open = self.open.get_or_insert(List::Layers);
        ui.horizontal_wrapped(|ui| {
            for list in List::ALL {
                let button = Button::new(format!("{list:?} {}", list.len(workspace.document())));
                if ui.add(button.selected(*open == list)).clicked() {
                    (*open, toolbox.selection) = (list, None);
                }
            }
        });
        ui.separator();
        let list = *open;
        rows(ui, workspace, toolbox, list.len(workspace.document()), |index| Item { list, index });
        let mut entry = None;
        if let Kind::Tagged(types) = &list.rule().0.kind {
            ui.menu_button("Add…", |ui| {
                for (name, rule) in types {
                    if ui.button(form::label(name)).on_hover_text(rule.help).clicked() {
                        entry = Some(json!({ "type": name }));
                    }
                }
            });
        } else if ui.button("Add").clicked() {
            // A material with no mask would cover the world. This one lies only where it is painted.
            entry = Some(if list == List::Materials { json!({ "mask": { "invert": true } }) } else { json!({}) });
        }
        if let Some(entry) = entry {
            let item = add_in_view(workspace, list, entry);
            select(workspace, toolbox, item);
        }
        inspector(ui, workspace, toolbox);
    }

    /// The keys that neither the lists nor the viewer's panel cover.
    pub fn show_other_keys(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        CollapsingHeader::new("Tiles, altitudes and spawn point").show_unindented(ui, |ui| {
            let (session, pair) = (&mut workspace.session, |pair: Option<[f64; 2]>| json!(pair));
            let mut tiles = json!(session.document().tile_counts());
            let rule = crate::world::Rule { optional: false, ..form::rule("tiles").clone() };
            if form::field(ui, "Tiles", &rule, &mut tiles) {
                session.edit(|document| document.tiles = serde_json::from_value(tiles).ok());
            }
            let mut range = pair(session.document().altitude_range);
            if form::field(ui, "Altitude range", form::rule("altitudeRange"), &mut range) {
                let range: Option<[f64; 2]> = serde_json::from_value(range).ok();
                session.edit(|document| document.altitude_range = range.map(|[low, high]| [low, high.max(low + 1.0)]));
            }
            if let Some(view) = form::block(ui, form::rule("view"), &session.document().view, |key| key == "spawn") {
                session.edit(|document| document.view = view);
            }
        });
        CollapsingHeader::new("Elevation file").show_unindented(ui, |ui| {
            let session = &mut workspace.session;
            if let Some(heightmap) = &session.document().heightmap {
                let changed = form::block(ui, form::rule("heightmap"), heightmap, |_| true);
                if ui.button("Remove").clicked() | changed.is_some() {
                    session.edit(|document| document.heightmap = changed);
                }
            } else if self.elevation_file.show(ui, Wanted::OldFile, &workspace.wake) | ui.button("Use").clicked() {
                let path = self.elevation_file.path().to_string_lossy().into();
                session.edit(|document| {
                    document.heightmap = Some(Heightmap { path: AssetPath(path), ..Heightmap::default() })
                });
            }
        });
    }
}

/// Adds an entry, and moves it to the middle of the picture if it has a place.
fn add_in_view(workspace: &mut Workspace, list: List, entry: Value) -> Option<Item> {
    let pilot = workspace.pilot.as_ref()?;
    let (focus, tile_size, mut item) = (canvas::focus(pilot), pilot.land.scene.terrain.lattice().tile_size, None);
    let view = [pilot.camera.eye, focus].map(|point| point.round().to_array());
    let entry = if list == List::Bookmarks { json!({ "camera": view[0], "lookAt": view[1] }) } else { entry };
    workspace.session.edit(|document| {
        item = list.add(document, entry);
        if let Some((item, figure)) = item.and_then(|item| Some((item, Figure::of(item, document, tile_size)?))) {
            figure.dragged(Grip::Whole, figure.anchor(), focus.xz()).store(item, document, tile_size);
        }
    });
    item
}

fn select(workspace: &mut Workspace, toolbox: &mut Toolbox, item: Option<Item>) {
    toolbox.choose(&mut workspace.session, Tool::Select);
    toolbox.selection = item;
}

/// Entries to switch and select. Only those in sight are laid out.
pub(super) fn rows(
    ui: &mut Ui,
    workspace: &mut Workspace,
    toolbox: &mut Toolbox,
    count: usize,
    item: impl Fn(usize) -> Item,
) {
    let scroll = ScrollArea::vertical().id_salt("rows").max_height(170.0).auto_shrink([false, true]);
    scroll.show_rows(ui, 18.0, count, |ui, shown| {
        for item in shown.map(item) {
            ui.horizontal(|ui| {
                if let Some(mut enabled) = item.is_enabled(workspace.document())
                    && ui.checkbox(&mut enabled, "").on_hover_text("Switches it on or off").changed()
                {
                    workspace.session.edit(|document| item.set_enabled(document, enabled));
                }
                let document = workspace.document();
                let tile = item.layer(document).and_then(|layer| layer.options.tile);
                let text = item.label(document) + &tile.map(|tile| format!(", tile {tile}")).unwrap_or_default();
                if ui.add(Button::selectable(toolbox.selection == Some(item), text).truncate()).clicked() {
                    select(workspace, toolbox, Some(item));
                }
            });
        }
    });
}

/// The selected entry, with all its keys.
pub(super) fn inspector(ui: &mut Ui, workspace: &mut Workspace, toolbox: &mut Toolbox) {
    let Some((item, entry)) = toolbox.selection.and_then(|item| Some((item, item.get(workspace.document())?))) else {
        return;
    };
    ui.separator();
    ui.strong(format!("{:?}: {}", item.list, item.label(workspace.document())));
    ui.horizontal(|ui| {
        let (count, session) = (item.list.len(workspace.document()), &mut workspace.session);
        for (label, place) in [("Up", item.index.checked_sub(1)), ("Down", Some(item.index + 1).filter(|&i| i < count))]
        {
            if let (true, Some(index)) = (ui.add_enabled(place.is_some(), Button::new(label)).clicked(), place) {
                session.edit(|document| item.move_to(document, index));
                toolbox.selection = Some(Item { index, ..item });
            }
        }
        if ui.button("Copy").clicked() {
            session.edit(|document| toolbox.selection = item.list.add(document, entry.clone()));
        }
        if ui.button("Remove").on_hover_text("Delete").clicked() {
            session.edit(|document| item.remove(document));
            toolbox.selection = None;
        }
        if let Some(pilot) = &mut workspace.pilot
            && let Some(figure) = Figure::of(item, session.document(), pilot.land.scene.terrain.lattice().tile_size)
            && ui.button("Go there").clicked()
        {
            pilot.show(overlook(pilot, figure.anchor(), figure.extent()));
        }
    });
    let changed = ui.push_id(item, |ui| form::block(ui, item.list.rule().0, &entry, |_| true)).inner;
    if let Some(entry) = changed {
        workspace.session.edit(|document| item.set(document, entry));
    }
}

/// A view from the south and above of everything within `reach` of a place.
pub(super) fn overlook(pilot: &crate::app::pilot::Pilot, at: glam::DVec2, reach: f64) -> Camera {
    let target = glam::DVec3::new(at.x, pilot.land.rough_height(at), at.y);
    let distance = (reach * 2.0).max(40.0 * pilot.land.scene.terrain.lattice().spacing(0)).max(30.0);
    let eye = target + glam::DVec3::new(0.0, 1.0, 0.9) * distance;
    Camera::looking(eye.with_y(eye.y.max(pilot.land.rough_height(eye.xz()) + distance * 0.3)), target)
}
