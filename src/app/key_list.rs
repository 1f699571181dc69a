//! The list of keys that F1 shows.

use egui::{Align, Context, Grid, Id, Key, KeyboardShortcut, Label, Layout, Modal, Modifiers, RichText, Ui};

use super::edit::palette;
use super::files::COMMANDS;
use super::theme::{self, ACCENT};

/// Points across its three columns. In less room they stand one under another.
const WIDTH: f32 = 780.0;

const MOVING: [(&str, &str); 10] = [
    ("Drag", "Look round"),
    ("Click", "Look with the free mouse, until Esc"),
    ("W A S D", "Move"),
    ("E, Q", "Fly up, fly down"),
    ("Space", "Jump"),
    ("Shift", "Go faster"),
    ("X", "Keep going"),
    ("Wheel", "Change the speed of a flight or a hike"),
    ("F", "Walk or fly"),
    ("T", "Scenic flight"),
];
const PLACES: [(&str, &str); 13] = [
    ("R", "New seed"),
    ("[  ]", "Previous seed, next seed"),
    ("K", "Star this place"),
    ("M", "Large map"),
    ("L", "Names on the land"),
    ("O", "Photo mode"),
    ("Home, 1 to 9", "Opening view, bookmarks"),
    ("H", "Hide the panel"),
    ("P", "Pause wind and water"),
    ("U", "Mute the sound"),
    ("F2", "Edit the world"),
    ("F11", "Full screen"),
    ("F12", "Screenshot"),
];

const EDITING: [(&str, &str); 8] = [
    ("Right drag", "Look round"),
    ("W A S D", "Move"),
    ("E, Q", "Fly up, fly down"),
    ("[  ]", "Smaller brush, larger brush"),
    ("Enter", "Finish a line"),
    ("Backspace", "Take back a point"),
    ("Delete", "Remove a point or the selection"),
    ("Esc", "Drop the selection, then the tool"),
];
const WHILE_EDITING: [(&str, &str); 4] = [
    ("Home, 1 to 9", "Opening view, bookmarks"),
    ("H", "Hide the panel"),
    ("F2", "Stop editing"),
    ("F12", "Screenshot"),
];

fn column(ui: &mut Ui, name: &str, rows: impl IntoIterator<Item = (impl Into<RichText>, impl Into<RichText>)>) {
    Grid::new(name).min_col_width(50.0).max_col_width(210.0).show(ui, |ui| {
        for (keys, action) in rows {
            ui.colored_label(ACCENT, keys);
            ui.add(Label::new(action.into()).wrap());
            ui.end_row();
        }
    });
}

/// Says whether it is to stay open.
pub(super) fn show(context: &Context, is_editing: bool) -> bool {
    let others = [(Key::Z, "Undo"), (Key::Y, "Redo"), (Key::C, "Copy a link"), (Key::V, "Go to a link")]
        .map(|(key, name)| (KeyboardShortcut::new(Modifiers::COMMAND, key), name));
    let shortcuts =
        COMMANDS.map(|(_, name, shortcut)| (shortcut, name.trim_end_matches('…'))).into_iter().chain(others);
    let is_mac = context.os() == egui::os::OperatingSystem::Mac;
    let written = shortcuts.map(|(shortcut, name)| (shortcut.format(&egui::ModifierNames::NAMES, is_mac), name));
    let modal = Modal::new(Id::unique("all keys")).frame(theme::card()).show(context, |ui| {
        ui.set_width(WIDTH.min(context.content_rect().width() - 50.0));
        ui.heading("Keys");
        egui::ScrollArea::vertical().max_height(context.content_rect().height() - 90.0).show(ui, |ui| {
            let is_wide = ui.available_width() >= WIDTH;
            let layout = if is_wide { Layout::left_to_right(Align::Min) } else { Layout::top_down(Align::Min) };
            ui.with_layout(layout, |ui| {
                ui.spacing_mut().item_spacing.x = 16.0;
                if is_editing {
                    let names =
                        |tools: &[_]| tools.iter().map(|&tool| palette::name(tool)).collect::<Vec<_>>().join(", ");
                    column(ui, "tools", palette::ROWS.map(|(_, key, tools)| (key.name(), names(tools))));
                    column(ui, "editing", EDITING.into_iter().chain(WHILE_EDITING));
                } else {
                    column(ui, "moving", MOVING);
                    column(ui, "places", PLACES);
                }
                column(ui, "files", written);
            })
        });
    });
    !modal.should_close()
}
