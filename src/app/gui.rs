//! Lays out the GUI, and acts on its keys.

use std::path::Path;

use egui::{Align2, Context, Ui, vec2};
use winit::keyboard::KeyCode;

use super::atlas::Atlas;
use super::edit::EditMode;
use super::files::Files;
use super::panel::{self, Panel, Wish};
use super::pilot::Pilot;
use super::workspace::Workspace;
use super::{compass, hud, key_list, large_map, pins, theme};

/// Seconds for which the panel stays once one has set off.
const PANEL_LINGERS: f64 = 1.5;

pub(super) struct Gui {
    pub panel: Panel,
    pub files: Files,
    pub edit: EditMode,
    /// The part of the window that docked panels leave free.
    pub picture: Option<egui::Rect>,
    atlas: Atlas,
    shows_keys: bool,
    hidden: bool,
    /// Whether the mouse was steering in the last frame, so that Escape only frees it.
    was_captured: bool,
    /// When the camera last stood still, or the pointer was last wanted, in the GUI's seconds.
    attended: f64,
}

impl Gui {
    /// `state` is the user's state folder.
    pub fn new(state: &Path) -> Self {
        Self {
            panel: Panel::default(),
            files: Files::new(state),
            edit: EditMode::default(),
            picture: None,
            atlas: Atlas::default(),
            shows_keys: false,
            hidden: false,
            was_captured: false,
            attended: 0.0,
        }
    }

    /// R lies next to E, which flies up, so it is only for worlds that nobody has shaped to suit their seed.
    fn reseeds_by_key(&self, workspace: &Workspace) -> bool {
        let is_only_sketched = workspace.document().sketch.is_some() && workspace.document().edits.is_empty();
        is_only_sketched || !self.edit.active && !workspace.session.is_hand_edited()
    }

    pub fn key(&mut self, key: KeyCode, workspace: &mut Workspace) {
        use KeyCode::{Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9};
        let bookmark = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
            .iter()
            .position(|&digit| digit == key);
        let bookmark = bookmark.and_then(|index| workspace.document().view.bookmarks.get(index)).cloned();
        let reseeds = self.reseeds_by_key(workspace);
        match (key, &mut workspace.pilot) {
            (KeyCode::KeyR, _) if reseeds => workspace.regenerate(),
            (KeyCode::BracketLeft | KeyCode::BracketRight, _) if reseeds && !self.edit.active => {
                let neighbour = workspace.seeds.neighbour(if key == KeyCode::BracketLeft { -1 } else { 1 });
                neighbour.into_iter().for_each(|index| workspace.revisit(index));
            }
            (KeyCode::KeyK, _) if !self.edit.active => workspace.toggle_star(),
            (KeyCode::KeyM, _) if !self.edit.active => self.panel.shows_map ^= true,
            (KeyCode::KeyL, _) if !self.edit.active => workspace.guide.shows_labels ^= true,
            (KeyCode::KeyO, _) if !self.edit.active => workspace.toggle_photo_mode(),
            (KeyCode::Escape, _) if workspace.photo.is_some() && !self.was_captured => workspace.toggle_photo_mode(),
            (KeyCode::F1, _) => self.shows_keys ^= true,
            (KeyCode::F11, _) => workspace.settings.full_screen ^= true,
            (KeyCode::KeyR, _) => {
                let place = if self.edit.active { "World tab" } else { "panel" };
                workspace.notify(format!("R keeps the seed of a world that you edit. Regenerate is in the {place}."));
            }
            (KeyCode::KeyU, _) => {
                workspace.settings.muted ^= true;
                workspace.notify(if workspace.settings.muted { "Sound off" } else { "Sound on" }.into());
            }
            (KeyCode::KeyH, _) => self.hidden = !self.hidden,
            (KeyCode::KeyP, _) => workspace.settings.animate = Some(!workspace.animates()),
            (KeyCode::F2, _) => self.edit.active = !self.edit.active,
            (KeyCode::F12, _) => self.panel.screenshot(workspace),
            (KeyCode::KeyF, Some(pilot)) if pilot.is_walking() => pilot.fly(),
            (KeyCode::KeyF, Some(pilot)) => pilot.walk(),
            (KeyCode::KeyT, Some(pilot)) if pilot.is_touring() => pilot.fly(),
            (KeyCode::KeyT, Some(pilot)) => pilot.tour(),
            (KeyCode::KeyX, Some(pilot)) => pilot.keeps_going = !pilot.keeps_going,
            (KeyCode::Home, Some(pilot)) => pilot.show(pilot.opening),
            _ => bookmark.iter().for_each(|bookmark| workspace.go_to_bookmark(bookmark)),
        }
    }

    /// `captured` is whether the mouse is steering the camera until Escape.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, captured: bool) {
        let context = &ui.ctx().clone();
        self.edit.update(context, workspace, !self.hidden);
        self.panel.collect(workspace);
        self.was_captured = captured;
        if self.edit.active && workspace.photo.is_some() {
            workspace.toggle_photo_mode();
        }
        workspace.photo.inspect(|photo| photo.show_frame(ui.painter(), ui.max_rect()));
        if !self.edit.active {
            workspace.follow_places();
            workspace.pilot.iter().for_each(|pilot| workspace.guide.label(ui.painter(), ui.max_rect(), pilot));
        }
        self.picture = None;
        if !self.hidden {
            self.show_panels(ui, workspace, captured);
        }
        self.panel.shows_map =
            self.panel.shows_map && large_map::show(context, workspace, &mut self.atlas, &mut self.panel.overview);
        self.shows_keys = self.shows_keys && key_list::show(context, self.edit.active);
        match self.panel.wish.take() {
            Some(Wish::World(name)) => self.files.open(name.into(), workspace),
            Some(Wish::Visit(visit)) => self.files.visit(visit, workspace),
            None => {}
        }
        self.files.begun.take().into_iter().for_each(|is_sketch| self.edit.begin(is_sketch));
        // Not during a drag, or the slider would move out from under the pointer.
        if !is_dragging(context) {
            context.set_zoom_factor(workspace.settings.interface_scale);
        }
        // Last, so that a save includes what was done earlier in the same frame.
        let incoming = self.files.update(context, workspace, self.edit.active);
        self.hidden &= incoming.is_empty();
        self.edit.exchange(incoming).into_iter().for_each(|world| self.files.open(world, workspace));
        // A drag, or what is typed in one field, is one step to undo.
        if !context.text_edit_focused() && !is_dragging(context) {
            workspace.session.commit();
        }
    }

    /// Whether something is on show that needs the pointer.
    pub fn needs_pointer(&self, workspace: &Workspace) -> bool {
        self.files.is_asking(&workspace.session) || self.edit.is_asking() || self.panel.shows_map || self.shows_keys
    }

    /// Asks for the world that should be on show to be built.
    pub fn request_world(&self, context: &Context, workspace: &mut Workspace) {
        workspace.request(is_dragging(context), self.edit.variant(), |world| self.edit.shown(world));
    }

    fn show_panels(&mut self, ui: &mut Ui, workspace: &mut Workspace, captured: bool) {
        let context = &ui.ctx().clone();
        if let Some(pilot) = &workspace.pilot {
            pins::show(ui.painter(), ui.max_rect(), pilot);
        }
        let mut covered = 0.0;
        if self.edit.active {
            egui::Panel::top("menu").show(ui, |ui| self.menu(ui, workspace));
            let blocked = captured || self.needs_pointer(workspace);
            self.edit.show(ui, workspace, &mut self.panel, blocked);
        } else {
            let height = (ui.max_rect().height() - 76.0).max(40.0);
            let corner = egui::Area::new(egui::Id::unique("viewer")).anchor(Align2::LEFT_TOP, vec2(10.0, 10.0));
            let opacity = self.panel_opacity(context, workspace);
            let shown = corner.show(context, |ui| {
                ui.multiply_opacity(opacity);
                // The scroll bar takes most of the right margin.
                let (card, bar) = (theme::card(), 9);
                card.inner_margin(egui::Margin { right: card.inner_margin.right - bar, ..card.inner_margin }).show(
                    ui,
                    |ui| {
                        ui.set_width(panel::WIDTH + f32::from(bar));
                        self.menu(ui, workspace);
                        let scroll = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
                        scroll.auto_shrink([false, true]).show(ui, |ui| {
                            ui.set_max_width(panel::WIDTH);
                            self.panel.show(ui, workspace);
                        });
                    },
                );
            });
            covered = shown.response.rect.right();
        }
        let picture = ui.available_rect_before_wrap();
        self.picture = Some(picture);
        let mut free = picture.with_min_x(picture.left().max(covered).min(picture.right()));
        let look = match (captured, self.edit.active) {
            (true, _) => "Esc frees the mouse",
            (false, true) => "Right-drag to look",
            (false, false) => "Drag to look",
        };
        hud::hint(context, free, workspace, look, self.reseeds_by_key(workspace), !self.edit.active);
        hud::warnings(context, free, &workspace.warnings);
        if self.edit.active {
            hud::buried_rivers(context, free, workspace);
        }
        if let Some(pilot) = workspace.pilot.as_ref().filter(|pilot| pilot.is_walking() && !pilot.is_arriving()) {
            // In the middle of the picture, unless the panel reaches that far.
            compass::show(
                context,
                if picture.center().x - covered > 170.0 { picture } else { free },
                pilot,
                workspace.guide.aim(),
            );
            free.min.y += 52.0;
        }
        hud::status(context, free, workspace);
    }

    /// The panel fades while one moves, and comes back at a stop or a touch of the mouse.
    fn panel_opacity(&mut self, context: &Context, workspace: &Workspace) -> f32 {
        let (now, is_pointing) =
            context.input(|input| (input.time, input.pointer.is_moving() && !input.pointer.any_down()));
        let is_used =
            !self.was_captured && (is_pointing || context.is_pointer_over_egui() || context.egui_is_using_pointer());
        if is_used || !workspace.pilot.as_ref().is_some_and(Pilot::is_moving) {
            self.attended = now;
        }
        context.animate_bool_with_time(egui::Id::unique("panel"), now - self.attended < PANEL_LINGERS, 0.4)
    }

    fn menu(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.horizontal(|ui| {
            ui.heading("Ridgeline");
            ui.add_space(6.0);
            self.files.menu(ui, workspace);
            ui.toggle_value(&mut self.edit.active, "Edit")
                .on_hover_text("Shape the world: pipeline, tiles and brushes (F2)");
            self.shows_keys |= ui.selectable_label(false, "Keys").on_hover_text("F1").clicked();
            if self.edit.active {
                self.edit.bar(ui, workspace);
            }
        });
    }
}

fn is_dragging(context: &Context) -> bool {
    context.input(|input| input.pointer.any_down())
}
