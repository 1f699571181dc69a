//! The keys for undo and redo.

use egui::{Key, Modifiers};

use crate::app::workspace::Workspace;

/// Acts on the keys for undo and redo, and says whether the event was one.
pub(super) fn undo_key(event: &egui::Event, workspace: &mut Workspace) -> bool {
    match *event {
        egui::Event::Key {
            key: key @ (Key::Z | Key::Y),
            pressed: true,
            modifiers: Modifiers { command: true, shift, .. },
            ..
        } => {
            if key == Key::Z && !shift {
                workspace.session.undo()
            } else {
                workspace.session.redo()
            }
            true
        }
        _ => false,
    }
}
