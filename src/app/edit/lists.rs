//! The Lists tab: every list of the world file, and every key of the selected entry.

use egui::{Button, Ui};
use glam::Vec3Swizzles;
use serde_json::{Value, json};

use super::entries::{inspector, rows, select};
use crate::app::form;
use crate::app::workspace::Workspace;
use crate::editor::{Figure, Grip, Item, List, Toolbox};
use crate::world::Kind;

#[derive(Default)]
pub(super) struct Lists {
    /// Absent: that of the selection.
    open: Option<List>,
    /// The selection that `open` last followed.
    followed: Option<Item>,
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
                    if ui.button(form::label(name)).on_hover_text(form::plain(rule.help)).clicked() {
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
}

/// Adds an entry, and moves it to the middle of the picture if it has a place.
fn add_in_view(workspace: &mut Workspace, list: List, entry: Value) -> Option<Item> {
    let pilot = workspace.pilot.as_ref()?;
    let (focus, lattice, mut item) = (workspace.framing.focus(pilot), pilot.land.scene.terrain.lattice(), None);
    let view = [pilot.camera.eye, focus].map(|point| point.round().to_array());
    let entry = if list == List::Bookmarks { json!({ "camera": view[0], "lookAt": view[1] }) } else { entry };
    workspace.session.edit(|document| {
        item = list.add(document, entry);
        if let Some((item, figure)) = item.and_then(|item| Some((item, Figure::of(item, document, lattice)?))) {
            figure.dragged(Grip::Whole, figure.anchor(), focus.xz()).store(item, document, lattice);
        }
    });
    item
}
