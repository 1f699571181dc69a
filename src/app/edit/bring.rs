//! Asks what a dropped or chosen file is for, and brings it in.

use std::collections::VecDeque;
use std::path::PathBuf;

use anyhow::Result;
use egui::Context;
use glam::Vec3Swizzles;

use super::entries::select;
use super::purposes::{Offer, PORTRAIT};
use crate::app::colors::ERROR;
use crate::app::files::modal;
use crate::app::job::Job;
use crate::app::workspace::Workspace;
use crate::editor::{Arrival, Purpose, Session, Specimen, Toolbox};
use crate::export::{Import, Imported};

enum Outcome {
    /// With its portrait.
    Model(Box<Specimen>, Vec<[u8; 4]>),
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
    offer: Option<Offer>,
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
        (self.is_painting, self.offer, self.error) = (None, None, None);
    }

    /// Finds out what can be offered for a file. A painting needs no choice, and is read whole.
    fn inspect(&mut self, file: PathBuf, is_painting: bool, workspace: &Workspace) {
        let (world, origin) = (workspace.session.world().clone(), workspace.session.origin().to_owned());
        if is_painting {
            self.reading.start(&workspace.wake, move || {
                Import::begin(&[file], false)?.prepare(&world, &origin).map(Outcome::Painting)
            });
        } else if Purpose::is_model(&file) {
            self.reading.start(&workspace.wake, move || {
                let specimen = Specimen::read(&world, &file)?;
                let portrait = specimen.whole.portrait(PORTRAIT);
                Ok(Outcome::Model(specimen.into(), portrait))
            });
        } else {
            self.offer = Some(Offer::of_image(&file));
        }
    }

    pub fn show(&mut self, context: &Context, workspace: &mut Workspace, toolbox: &mut Toolbox) {
        // A file is placed where the camera looks, so it waits until there is one.
        match workspace.pilot.as_ref().and_then(|_| self.reading.collect()) {
            Some(Ok(Outcome::Model(specimen, pixels))) => {
                self.offer = Some(Offer::of_model(context, specimen, &pixels))
            }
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
        if self.offer.is_none() && !self.reading.is_running() && self.error.is_none() {
            self.inspect(file.clone(), is_painting, workspace);
        }
        let (mut purpose, mut is_done) = (None, false);
        let title = format!("Bring in {}", file.file_name().unwrap_or_default().display());
        let backed_out = modal(context, &title, |ui| {
            if self.reading.is_running() {
                ui.label("Reading it…");
            } else if let Some(offer) = &mut self.offer {
                purpose = offer.show(ui, workspace.document(), toolbox.selection);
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

fn arrive(outcome: &Outcome, workspace: &mut Workspace, toolbox: &mut Toolbox) {
    match (outcome, &workspace.pilot) {
        (Outcome::File(arrival), Some(pilot)) => {
            let (focus, mut item) = (workspace.framing.focus(pilot), None);
            let width = (0.4 * focus.distance(pilot.camera.eye))
                .ceil()
                .clamp(4.0, pilot.land.scene.terrain.bounds().size()[0].max(4.0));
            let terrain = pilot.land.scene.terrain.clone();
            workspace.session.edit(|document| item = arrival.place(document, terrain.lattice(), focus.xz(), width));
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
