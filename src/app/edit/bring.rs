//! Asks what a dropped or chosen file is for, and brings it in.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use anyhow::Result;
use egui::{Button, Context, Ui};
use glam::Vec3Swizzles;

use super::entries::select;
use super::framing;
use crate::app::colors::ERROR;
use crate::app::files::modal;
use crate::app::job::Job;
use crate::app::workspace::Workspace;
use crate::editor::{Arrival, Item, List, Purpose, Session, Toolbox};
use crate::export::{Import, Imported};
use crate::world::Species;

enum Outcome {
    File(Arrival),
    Painting(Imported),
}

#[derive(Default)]
pub(super) struct Porter {
    pub waiting: VecDeque<PathBuf>,
    /// A file that turned out to be wanted as a world.
    pub to_open: Option<PathBuf>,
    /// Whether the first file waiting is from an export, which takes reading the disk to tell.
    is_painting: Option<bool>,
    reading: Job<Result<Outcome>>,
    error: Option<String>,
    /// Imports that the world has not been saved with yet, and the last save that was looked at.
    unsaved: Vec<Imported>,
    saves_seen: u64,
}

impl Porter {
    pub fn is_asking(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Lets exports replace the paintings that the world has been saved with.
    pub fn follow_saves(&mut self, session: &Session) {
        if std::mem::replace(&mut self.saves_seen, session.saves()) != self.saves_seen {
            self.unsaved.retain_mut(|imported| !imported.confirm(session.saved_document()));
        }
    }

    /// Has done with the first file waiting.
    fn move_on(&mut self) {
        self.waiting.pop_front();
        self.reading.cancel();
        (self.is_painting, self.error) = (None, None);
    }

    pub fn show(&mut self, context: &Context, workspace: &mut Workspace, toolbox: &mut Toolbox) {
        // A file is placed where the camera looks, so it waits until there is one.
        match workspace.pilot.as_ref().and_then(|_| self.reading.collect()) {
            Some(Ok(outcome)) => {
                self.move_on();
                arrive(&outcome, workspace, toolbox);
                if let Outcome::Painting(imported) = outcome {
                    self.unsaved.push(imported);
                }
            }
            Some(Err(error)) => self.error = Some(format!("{error:#}")),
            None => {}
        }
        let Some(file) = self.waiting.front().cloned() else { return };
        let is_painting = *self.is_painting.get_or_insert_with(|| Import::recognises(&file));
        if is_painting && !self.reading.is_running() && self.error.is_none() {
            let (world, origin) = (workspace.session.world().clone(), workspace.session.origin().to_owned());
            return self.reading.start(&workspace.wake, move || {
                Import::begin(&[file], false)?.prepare(&world, &origin).map(Outcome::Painting)
            });
        }
        let (mut purpose, mut is_done) = (None, false);
        let title = format!("Bring in {}", file.file_name().unwrap_or_default().display());
        let backed_out = modal(context, &title, |ui| {
            if self.reading.is_running() {
                ui.label("Reading it…");
            } else if !is_painting {
                purpose = purposes(ui, &file, workspace, toolbox.selection);
            }
            self.error.iter().for_each(|error| _ = ui.colored_label(ERROR, error));
            ui.add_space(6.0);
            ui.horizontal(|ui| {
                if !is_painting && !Purpose::is_model(&file) && ui.button("Open it as a world").clicked() {
                    (self.to_open, is_done) = (Some(file.clone()), true);
                }
                is_done |= ui.button("Cancel").clicked();
            });
        });
        if backed_out || is_done {
            self.move_on();
        } else if let Some(purpose) = purpose {
            self.error = None;
            let world = workspace.session.world().clone();
            self.reading.start(&workspace.wake, move || Arrival::read(&world, &file, purpose).map(Outcome::File));
        }
    }
}

fn purposes(ui: &mut Ui, file: &Path, workspace: &Workspace, selection: Option<Item>) -> Option<Purpose> {
    let mut chosen = None;
    let mut offer = |ui: &mut Ui, label: &str, help: &str, purpose: Option<Purpose>| {
        let button = ui.add_enabled(purpose.is_some(), Button::new(label));
        chosen =
            purpose.filter(|_| button.on_hover_text(help).on_disabled_hover_text(help).clicked()).or(chosen.take());
    };
    if Purpose::is_model(file) {
        offer(ui, "A building", "It stands on a new marker, at its own size", Some(Purpose::Building));
        offer(ui, "Scattered objects", "A new layer of them, within a circle", Some(Purpose::Objects));
        ui.label("Or a tree, in place of:");
        ui.horizontal_wrapped(|ui| {
            Species::names().for_each(|name| offer(ui, name, "Wherever that grows", Some(Purpose::Species(name))));
        });
    } else {
        offer(ui, "A height stamp", "White is high", Some(Purpose::Stamp));
        offer(ui, "A wood", "White plants, black clears, and transparent leaves things be", Some(Purpose::Wood));
        let masked =
            selection.filter(|item| matches!(item.list, List::Layers | List::Edits | List::Materials | List::Objects));
        let label = masked.map_or("the selected entry".into(), |item| item.label(workspace.document()));
        let help = "White is in. It needs a layer, edit, material or objects selected.";
        offer(ui, &format!("The mask of {label}"), help, masked.map(Purpose::Mask));
        let material = selection.filter(|item| item.list == List::Materials);
        ui.label("Or a texture of the material selected in Lists:");
        ui.horizontal(|ui| {
            for (label, key) in [("Colour", "color"), ("Normal map", "normal"), ("Roughness map", "roughness")] {
                offer(ui, label, "It repeats over the material", material.map(|item| Purpose::Texture(item, key)));
            }
        });
    }
    chosen
}

fn arrive(outcome: &Outcome, workspace: &mut Workspace, toolbox: &mut Toolbox) {
    match (outcome, &workspace.pilot) {
        (Outcome::File(arrival), Some(pilot)) => {
            let (focus, mut item) = (framing::focus(pilot), None);
            let width = (0.4 * focus.distance(pilot.camera.eye))
                .ceil()
                .clamp(4.0, pilot.land.scene.terrain.bounds().size()[0].max(4.0));
            workspace.session.edit(|document| item = arrival.place(document, focus.xz(), width));
            select(workspace, toolbox, item);
        }
        (Outcome::Painting(imported), _) => {
            workspace.session.edit(|document| imported.apply(document));
            workspace.notify(imported.notes.join("\n"));
        }
        _ => {}
    }
    workspace.session.commit();
}
