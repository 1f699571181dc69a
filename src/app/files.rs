//! The File menu, and everything else that opens or saves a world.

use std::path::PathBuf;

use super::workspace::Workspace;

#[derive(Default)]
pub(super) struct Files {
    pub quit: bool,
}

impl Files {
    /// The menu's button.
    pub fn menu(&mut self, ui: &mut egui::Ui, _workspace: &mut Workspace) {
        ui.menu_button("File", |ui| self.quit |= ui.button("Quit").clicked());
    }

    /// Shortcuts, dropped files and dialogs. Runs every frame, even with the GUI hidden.
    pub fn update(&mut self, context: &egui::Context, _workspace: &mut Workspace) {
        self.quit |= context.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::Q));
    }

    /// Runs about twice a second, even when no frames are drawn. Says whether one is needed.
    pub fn tick(&mut self, _workspace: &mut Workspace) -> bool {
        false
    }

    /// The user asked to close the window.
    pub fn request_quit(&mut self, _workspace: &mut Workspace) {
        self.quit = true;
    }

    /// The window cannot go on: keeps the document, and says where.
    pub fn rescue(&mut self, workspace: &mut Workspace) -> Option<PathBuf> {
        let path = std::env::temp_dir().join(format!("ridgeline-rescued-{}.json", std::process::id()));
        workspace.session.world().save(&path, None).ok().map(|_| path)
    }
}
