//! Edit mode.

use super::panel::Panel;
use super::workspace::Workspace;
use crate::World;

#[derive(Default)]
pub(super) struct EditMode {
    pub active: bool,
}

impl EditMode {
    /// Shows the panels and runs the tools, in place of the viewer's panel. What is left of `ui` is the picture.
    pub fn show(&mut self, ui: &mut egui::Ui, workspace: &mut Workspace, panel: &mut Panel) {
        egui::Panel::left("edit").show(ui, |ui| panel.show(ui, workspace));
    }

    /// Changes whenever [`Self::shown`] does.
    pub fn variant(&self) -> u64 {
        0
    }

    /// The world to build and draw.
    pub fn shown(&self, world: &World) -> World {
        world.clone()
    }
}
