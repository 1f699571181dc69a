//! Lays out the GUI, and acts on its keys.

use std::path::Path;

use egui::{Align2, Color32, Context, Ui, vec2};
use winit::keyboard::KeyCode;

use super::edit::EditMode;
use super::files::Files;
use super::panel::{self, Panel};
use super::workspace::Workspace;
use super::{hud, pins};
use crate::stream::Camera;

pub(super) struct Gui {
    pub panel: Panel,
    pub files: Files,
    pub edit: EditMode,
    /// The part of the window that docked panels leave free.
    pub picture: Option<egui::Rect>,
    hidden: bool,
}

impl Gui {
    /// `state` is the user's state folder.
    pub fn new(state: &Path) -> Self {
        Self {
            panel: Panel::default(),
            files: Files::new(state),
            edit: EditMode::default(),
            picture: None,
            hidden: false,
        }
    }

    /// R lies next to E, which flies up, so it is only for worlds that nobody has shaped to suit their seed.
    fn reseeds_by_key(&self, workspace: &Workspace) -> bool {
        !self.edit.active && !workspace.session.is_hand_edited()
    }

    pub fn key(&mut self, key: KeyCode, workspace: &mut Workspace) {
        use KeyCode::{Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9};
        let bookmark = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
            .iter()
            .position(|&digit| digit == key);
        let bookmark = bookmark.and_then(|index| workspace.document().view.bookmarks.get(index));
        let bookmark = bookmark.map(|bookmark| Camera::looking(bookmark.camera.into(), bookmark.look_at.into()));
        let reseeds = self.reseeds_by_key(workspace);
        match (key, &mut workspace.pilot) {
            (KeyCode::KeyR, _) if reseeds => workspace.regenerate(),
            (KeyCode::KeyR, _) => {
                let place = if self.edit.active { "World tab" } else { "panel" };
                workspace.notify(format!("R keeps the seed of a world that you edit. Regenerate is in the {place}."));
            }
            (KeyCode::KeyH, _) => self.hidden = !self.hidden,
            (KeyCode::KeyP, _) => workspace.settings.animate = Some(!workspace.animates()),
            (KeyCode::F2, _) => self.edit.active = !self.edit.active,
            (KeyCode::F12, _) => self.panel.screenshot(workspace),
            (KeyCode::KeyF, Some(pilot)) if pilot.is_walking() => pilot.fly(),
            (KeyCode::KeyF, Some(pilot)) => pilot.walk(),
            (KeyCode::KeyT, Some(pilot)) if pilot.is_touring() => pilot.fly(),
            (KeyCode::KeyT, Some(pilot)) => pilot.tour(),
            (KeyCode::Home, Some(pilot)) => pilot.show(pilot.opening),
            (_, Some(pilot)) => bookmark.into_iter().for_each(|camera| pilot.show(camera)),
            _ => {}
        }
    }

    /// `captured` is whether the mouse is steering the camera until Escape.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, captured: bool) {
        let context = &ui.ctx().clone();
        self.edit.update(context, workspace, !self.hidden);
        self.picture = None;
        if !self.hidden {
            self.show_panels(ui, workspace, captured);
        }
        // Last, so that a save includes what was done earlier in the same frame.
        self.files.update(context, workspace);
        // A drag, or what is typed in one field, is one step to undo.
        if !context.text_edit_focused() && !is_dragging(context) {
            workspace.session.commit();
        }
    }

    /// Asks for the world that should be on show to be built.
    pub fn request_world(&self, context: &Context, workspace: &mut Workspace) {
        workspace.request(is_dragging(context), self.edit.variant(), |world| self.edit.shown(world));
    }

    fn show_panels(&mut self, ui: &mut Ui, workspace: &mut Workspace, captured: bool) {
        let context = &ui.ctx().clone();
        ui.spacing_mut().slider_width = 96.0;
        if let Some(pilot) = &workspace.pilot {
            pins::show(ui.painter(), ui.max_rect(), pilot);
        }
        let mut covered = 0.0;
        if self.edit.active {
            egui::Panel::top("menu").show(ui, |ui| self.menu(ui, workspace));
            let blocked = captured || self.files.is_asking(&workspace.session);
            self.edit.show(ui, workspace, &mut self.panel, blocked);
        } else {
            let frame = egui::Frame::new()
                .fill(Color32::from_rgba_unmultiplied(22, 25, 30, 232))
                .corner_radius(8)
                .inner_margin(10);
            let height = (ui.max_rect().height() - 110.0).max(40.0);
            let corner = egui::Area::new(egui::Id::unique("viewer")).anchor(Align2::LEFT_TOP, vec2(10.0, 10.0));
            let shown = corner.show(context, |ui| {
                frame.show(ui, |ui| {
                    ui.set_width(panel::WIDTH);
                    ui.spacing_mut().slider_width = 96.0;
                    self.menu(ui, workspace);
                    let scroll = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
                    scroll.show(ui, |ui| self.panel.show(ui, workspace));
                });
            });
            covered = shown.response.rect.right();
        }
        let picture = ui.available_rect_before_wrap();
        self.picture = Some(picture);
        hud::keys(context, picture, workspace, captured, self.edit.active, self.reseeds_by_key(workspace));
        hud::status(context, picture.with_min_x(picture.left().max(covered).min(picture.right())), workspace);
    }

    fn menu(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.horizontal(|ui| {
            ui.strong("Ridgeline");
            self.files.menu(ui, workspace);
            ui.toggle_value(&mut self.edit.active, "Edit")
                .on_hover_text("Shape the world: pipeline, tiles and brushes (F2)");
            if self.edit.active {
                self.edit.bar(ui, workspace);
            }
        });
    }
}

fn is_dragging(context: &Context) -> bool {
    context.input(|input| input.pointer.any_down())
}
