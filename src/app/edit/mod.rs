//! Edit mode: a panel of tabs beside the picture, and tools that work on the ground in it.

mod bring;
mod canvas;
mod card;
mod destinations;
mod entries;
mod export;
mod icons;
mod lists;
pub(super) mod palette;
mod pipeline;
mod projection;
mod purposes;
mod readout;
mod rose;
mod sketch;
mod swatches;
mod thumbnails;
mod tiles;
mod undo;
mod world_keys;

use std::path::PathBuf;

use egui::{Button, ComboBox, Context, Ui};

use self::undo::undo_key;
use super::framing::Framing;
use super::panel::Panel;
use super::workspace::Workspace;
use crate::World;
use crate::editor::{Tool, Toolbox};
use crate::explore::{Overlay, Presentation};
use crate::world::Stage;

const WIDTH: f32 = 330.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Tab {
    #[default]
    Tools,
    Sketch,
    Pipeline,
    Lists,
    Tiles,
    World,
    Export,
}

#[derive(Default)]
pub(super) struct EditMode {
    pub active: bool,
    /// The session that all the rest belongs to.
    identity: u64,
    tab: Tab,
    /// The last stage on show. Absent: the finished world.
    stage: Option<Stage>,
    /// The overlay's name, by which it follows changes to its mask.
    overlay: Option<String>,
    /// Absent until there is a world to size the brush for.
    toolbox: Option<Toolbox>,
    canvas: canvas::Canvas,
    swatches: swatches::Swatches,
    sketcher: sketch::Sketcher,
    porter: bring::Porter,
    pipeline: pipeline::Pipeline,
    lists: lists::Lists,
    tiles: tiles::Tiles,
    world_keys: world_keys::WorldKeys,
    export: export::Exporter,
}

impl EditMode {
    /// What goes on in and out of the mode. Runs every frame, before [`Self::show`].
    pub fn update(&mut self, context: &Context, workspace: &mut Workspace, is_shown: bool) {
        if std::mem::replace(&mut self.identity, workspace.session.identity()) != self.identity {
            let export = std::mem::take(&mut self.export).for_another_world();
            *self = Self { active: self.active, identity: self.identity, tab: self.tab, export, ..Self::default() };
        }
        workspace.session.set_editing(self.active);
        self.pipeline.note_times(workspace);
        self.export.collect(workspace);
        self.porter.follow_saves(&workspace.session);
        if let Some(why) = workspace.session.take_refusal() {
            workspace.notify(format!("Not changed: {why}"));
        }
        if !(self.active && is_shown) {
            self.toolbox.iter_mut().for_each(|toolbox| toolbox.release(&mut workspace.session));
            if !context.text_edit_focused() {
                context.input(|input| input.events.iter().for_each(|event| _ = undo_key(event, workspace)));
            }
        }
        if !self.active {
            workspace.presentation = Presentation::default();
        }
    }

    /// Opens on a world that has just been begun.
    pub fn begin(&mut self, is_sketch: bool) {
        (self.active, self.tab) = (true, if is_sketch { Tab::Sketch } else { Tab::Tools });
    }

    /// Takes files to bring in, and gives back one that is to be opened as a world.
    pub fn exchange(&mut self, files: Vec<PathBuf>) -> Option<PathBuf> {
        self.active |= !files.is_empty();
        self.porter.waiting.extend(files);
        self.porter.to_open.take()
    }

    pub fn is_asking(&self) -> bool {
        self.active && self.porter.is_asking()
    }

    /// Adds to the menu bar.
    pub fn bar(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.separator();
        let session = &mut workspace.session;
        if ui.add_enabled(session.can_undo(), Button::new("Undo")).on_hover_text("Ctrl+Z").clicked() {
            session.undo();
        }
        if ui.add_enabled(session.can_redo(), Button::new("Redo")).on_hover_text("Ctrl+Shift+Z or Ctrl+Y").clicked() {
            session.redo();
        }
        ui.separator();
        let label = ui.label("Overlay");
        let menu = ComboBox::from_id_salt("overlay").height(420.0);
        let menu = menu.selected_text(self.overlay.as_deref().unwrap_or("none")).show_ui(ui, |ui| {
            ui.selectable_value(&mut self.overlay, None, "none");
            for (name, _) in Overlay::all(session.document()).into_iter().take(500) {
                ui.selectable_value(&mut self.overlay, Some(name.clone()), name);
            }
        });
        menu.response.labelled_by(label.id);
        if let Some(stage) = self.stage {
            let button = Button::new(format!("After {}  ×", stage.name())).selected(true);
            if ui.add(button).on_hover_text("Show the finished world again").clicked() {
                self.stage = None;
            }
        }
    }

    /// Shows the panels and runs the tools, in place of the viewer's panel. What is left of `ui` is the picture.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, panel: &mut Panel, blocked: bool) {
        let (screen, blocked) = (ui.ctx().viewport_rect(), blocked || ui.ctx().any_popup_open());
        let is_built = workspace.is_settled();
        if let (None, Some(pilot), true) = (&self.toolbox, &workspace.pilot, is_built) {
            let toolbox = self.toolbox.insert(Toolbox::new(workspace.framing.fitting_radius(pilot)));
            toolbox.brush.eroded = workspace.document().hydrology.as_ref().is_some_and(|water| water.strength > 0.0);
        }
        let mut taken = self.toolbox.take();
        let stand_in = &mut Toolbox::new(10.0);
        let toolbox = taken.as_mut().unwrap_or(stand_in);
        toolbox.selection.take_if(|item| !item.exists(workspace.document()));
        let tool = toolbox.tool();

        egui::Panel::bottom("readout").show(ui, |ui| {
            ui.horizontal(|ui| {
                self.export.show_progress(ui);
                readout::show(ui, workspace, self.canvas.hover);
            })
        });
        let width = if self.tab == Tab::Sketch { sketch::width(screen).max(WIDTH) } else { WIDTH };
        egui::Panel::left("edit").exact_size(width).resizable(false).show(ui, |ui| {
            ui.add_space(3.0);
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 1.0;
                ui.spacing_mut().button_padding.x = 4.0;
                for tab in [Tab::Tools, Tab::Sketch, Tab::Pipeline, Tab::Lists, Tab::Tiles, Tab::World, Tab::Export] {
                    ui.selectable_value(&mut self.tab, tab, format!("{tab:?}"));
                }
            });
            ui.separator();
            let scroll = egui::ScrollArea::both().id_salt(self.tab as u8).auto_shrink(false);
            scroll.show(ui, |ui| {
                ui.set_max_width(width - 22.0);
                self.show_tab(ui, workspace, toolbox, panel);
            });
        });
        workspace.framing = Framing::new(screen, ui.available_rect_before_wrap());
        rose::show(ui, workspace);
        self.tiles.confine(workspace, toolbox);
        if self.tab == Tab::Sketch {
            self.sketcher.run(ui, screen, workspace, blocked);
        } else {
            self.canvas.run(ui, screen, workspace, toolbox, blocked);
        }
        let selection = toolbox.selection;
        self.porter.show(ui.ctx(), workspace, toolbox);
        if toolbox.selection != selection && self.tab != Tab::Lists {
            self.tab = Tab::Tools;
        }

        // A tool's work may come from any stage, and would not show in an earlier one.
        if toolbox.tool() != tool && toolbox.tool() != Tool::Select {
            self.stage = None;
        }
        if is_built && matches!(self.tab, Tab::Pipeline | Tab::Tiles | Tab::Export) && !toolbox.is_dragging() {
            self.export.survey(workspace, self.tiles.selection());
        }
        let named = |name: &String| Overlay::all(workspace.document()).into_iter().find(|(known, _)| known == name);
        let overlay = self.overlay.as_ref().and_then(named).map(|(_, overlay)| overlay);
        self.overlay.take_if(|_| overlay.is_none());
        workspace.presentation = Presentation { overlay, only_tile: self.tiles.alone(), bare: true };
        self.toolbox = taken;
    }

    fn show_tab(&mut self, ui: &mut Ui, workspace: &mut Workspace, toolbox: &mut Toolbox, panel: &mut Panel) {
        match self.tab {
            Tab::Tools => {
                palette::show(ui, workspace, toolbox, &mut self.tiles, &mut self.swatches);
                entries::inspector(ui, workspace, toolbox);
            }
            Tab::Sketch => self.sketcher.show(ui, workspace, &mut panel.overview),
            Tab::Pipeline => {
                if self.pipeline.show(ui, workspace, &mut self.stage, &self.export) {
                    self.tab = Tab::Export;
                }
            }
            Tab::Lists => self.lists.show(ui, workspace, toolbox),
            Tab::Tiles => {
                if self.tiles.show(ui, workspace, toolbox, &mut panel.overview, self.export.awaiting()) {
                    (self.tab, self.export.only_selection) = (Tab::Export, true);
                }
            }
            Tab::World => {
                panel.show(ui, workspace);
                self.world_keys.show(ui, workspace);
            }
            Tab::Export => self.porter.waiting.extend(self.export.show(ui, workspace, self.tiles.selection())),
        }
    }

    /// Changes whenever [`Self::shown`] does.
    pub fn variant(&self) -> u64 {
        self.stage.filter(|_| self.active).map_or(0, |stage| stage as u64 + 1)
    }

    /// The world to build and draw.
    pub fn shown(&self, world: &World) -> World {
        self.stage.filter(|_| self.active).map_or_else(|| world.clone(), |stage| world.after(stage))
    }
}
