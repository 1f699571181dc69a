//! The questions that opening and saving raise. Enter gives the answer that loses nothing, and Escape backs out.

use egui::{Button, Context, Id, Key, Modal, Ui};
use indicatif::HumanDuration;

use super::{Dialog, Files, Intent, built_in_worlds};
use crate::app::hud::ERROR;
use crate::app::path_field::Wanted;
use crate::app::workspace::Workspace;
use crate::editor::Trouble;

/// Shows a dialog, and says whether the user backed out of it.
fn modal(context: &Context, title: &str, body: impl FnOnce(&mut Ui)) -> bool {
    Modal::new(Id::unique(title)).show(context, |ui| {
        ui.set_width((context.content_rect().width() - 40.0).clamp(100.0, 460.0));
        ui.heading(title);
        ui.add_space(4.0);
        body(ui);
    });
    context.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Escape))
}

/// A row of answers, and the index of the one given. With `by_enter`, that key gives the first.
fn answers(ui: &mut Ui, labels: &[&str], by_enter: bool) -> Option<usize> {
    ui.add_space(6.0);
    let button = |ui: &mut Ui, index: usize| ui.add(Button::new(labels[index]).selected(index == 0)).clicked();
    let clicked = ui.horizontal(|ui| (0..labels.len()).filter(|&index| button(ui, index)).last()).inner;
    let entered = || ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
    clicked.or_else(|| (by_enter && entered()).then_some(0))
}

impl Files {
    pub(super) fn show_dialog(&mut self, context: &Context, workspace: &mut Workspace) {
        let Some(mut dialog) = self.dialog.take() else { return conflict(context, workspace) };
        let (name, wake, error) = (workspace.session.name(), workspace.wake.clone(), self.error.clone());
        let explain = |ui: &mut Ui| error.iter().for_each(|error| _ = ui.colored_label(ERROR, error));
        let (mut answer, mut built_in) = (None, None);
        let backed_out = match &mut dialog {
            Dialog::Open(field) => modal(context, "Open a world", |ui| {
                ui.label("A world file or an elevation file. You can also drop one on the window.");
                let settled = field.show(ui, Wanted::OldFile, &wake) | field.show_entries(ui);
                ui.horizontal_wrapped(|ui| {
                    ui.label("Built in:");
                    built_in = built_in_worlds(ui);
                });
                explain(ui);
                answer = answers(ui, &["Open", "Cancel"], false).or((settled || built_in.is_some()).then_some(0));
            }),
            Dialog::SaveAs(field, _) => modal(context, "Save the world as", |ui| {
                let settled = field.show(ui, Wanted::NewFile, &wake);
                field.show_entries(ui);
                explain(ui);
                answer = answers(ui, &["Save", "Cancel"], false).or(settled.then_some(0));
            }),
            Dialog::Unsaved(_) => modal(context, "Save your changes?", |ui| {
                ui.label(format!("{name} has changes that are not saved."));
                answer = answers(ui, &["Save", "Don't save", "Cancel"], true);
            }),
            Dialog::Overwrite(path, _) => modal(context, "Replace the file?", |ui| {
                let is_ours = workspace.session.file() == Some(path);
                let state = if is_ours { "was changed by another program" } else { "already exists" };
                ui.label(format!("{} {state}.", path.display()));
                answer = answers(ui, &["Save elsewhere…", "Replace it", "Cancel"], true);
            }),
            Dialog::Recovery => return self.offer_recovery(context, workspace),
        };
        context.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
        if answer.is_some() || backed_out {
            context.request_repaint();
        }
        match (dialog, answer) {
            _ if backed_out => {}
            (dialog, None) => self.dialog = Some(dialog),
            (Dialog::Open(field), Some(0)) if built_in.is_none() && field.path().is_dir() => {
                self.ask(Dialog::Open(super::PathField::focused(&field.path(), "")));
            }
            (Dialog::Open(field), Some(0)) => self.open(built_in.unwrap_or_else(|| field.path()), workspace),
            (Dialog::SaveAs(field, then), Some(0)) => {
                let path = field.path();
                let is_bare = path.extension().is_none() && !path.is_dir();
                self.save_to(if is_bare { path.with_extension("json") } else { path }, false, then, workspace);
            }
            (Dialog::Unsaved(then), Some(0)) => self.save(then, workspace),
            (Dialog::Unsaved(then), Some(1)) => self.proceed(then, workspace),
            (Dialog::Overwrite(_, then), Some(0)) => self.ask_where_to_save(then, &workspace.session),
            (Dialog::Overwrite(path, then), Some(1)) => self.save_to(path, true, then, workspace),
            _ => {}
        }
    }

    fn offer_recovery(&mut self, context: &Context, workspace: &mut Workspace) {
        let mut answer = None;
        // Work on the world that is open comes first.
        let own = self.orphans.iter().position(|orphan| orphan.origin() == workspace.session.origin());
        let Some(orphan) = self.orphans.get(own.unwrap_or(0)) else { return };
        let backed_out = modal(context, "Recover unsaved work?", |ui| {
            let (name, age) = (orphan.origin().display(), HumanDuration(orphan.written.elapsed().unwrap_or_default()));
            ui.label(format!("Ridgeline ended with unsaved changes to {name}. They were autosaved {age} ago."));
            self.error.iter().for_each(|error| _ = ui.colored_label(ERROR, error));
            answer = answers(ui, &["Recover", "Discard them", "Later"], true);
        });
        match answer {
            Some(0) => self.request(Intent::Recover(own.unwrap_or(0)), workspace),
            Some(1) => {
                self.orphans.remove(own.unwrap_or(0)).discard();
                self.ask(Dialog::Recovery);
            }
            None if !backed_out => return self.dialog = Some(Dialog::Recovery),
            _ => {}
        }
        context.request_repaint();
    }
}

fn conflict(context: &Context, workspace: &mut Workspace) {
    let session = &mut workspace.session;
    if !matches!(session.trouble(), Some(Trouble::Conflict(..))) {
        return;
    }
    let mut answer = None;
    modal(context, "The file has changed", |ui| {
        ui.label(format!("{} was changed on disk, and this window has unsaved changes too.", session.name()));
        ui.label("Keep yours, and the next save replaces the file. Load the file, and Undo brings yours back.");
        answer = answers(ui, &["Keep mine", "Load the file"], false);
    });
    match answer {
        Some(0) => session.keep_mine(),
        Some(_) => session.take_theirs(),
        None => return,
    }
    context.request_repaint();
}
