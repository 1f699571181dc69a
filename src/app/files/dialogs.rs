//! The questions that opening and saving raise. Enter gives the answer that loses nothing, and Escape backs out.

use std::path::PathBuf;

use egui::{Button, Context, Id, Key, Modal, Ui};
use indicatif::HumanDuration;

use crate::app::colors::ERROR;
use crate::app::path_field::{PathField, PathKind};
use crate::app::visit::Visit;
use crate::app::workspace::Workspace;
use crate::editor::{AbandonedWork, FileProblem, Session};
use crate::world::BUILT_IN;

/// What the user set out to do, which may have to wait for a save.
#[derive(Clone)]
pub(super) enum Intent {
    Stay,
    Quit,
    /// From a land, or else from flat ground.
    New(Option<&'static str>),
    Sketch,
    Open(PathBuf),
    OpenTogether(Vec<PathBuf>),
    Visit(Box<Visit>),
    /// An index into the abandoned work.
    Recover(usize),
}

pub(super) enum Dialog {
    Open(PathField),
    BringIn(PathField),
    SaveAs(PathField, Intent),
    Unsaved(Intent),
    Overwrite(PathBuf, Intent),
    Overrides(Intent),
    Recovery,
}

/// What the user answered.
pub(super) enum Reply {
    Cancel,
    Open(PathBuf),
    BringIn(PathBuf),
    Save(Intent),
    SaveTo {
        path: PathBuf,
        overwrite: bool,
        then: Intent,
    },
    SaveElsewhere(Intent),
    /// Saves the command line's overrides with the work.
    SaveOverrides(Intent),
    DoNotSave(Intent),
    Recover,
    Discard,
}

/// Shows a dialog, and says whether the user backed out of it.
pub(in crate::app) fn modal(context: &Context, title: &str, body: impl FnOnce(&mut Ui)) -> bool {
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

/// Like [`answers`], with the reply that each stands for. Enter gives the first.
fn replies(ui: &mut Ui, choices: [(&str, Reply); 3]) -> Option<Reply> {
    let index = answers(ui, &choices.each_ref().map(|choice| choice.0), true)?;
    choices.into_iter().nth(index).map(|choice| choice.1)
}

/// The answers under a path: `label`, which a path that is `settled` gives too, or else Cancel.
fn confirm(ui: &mut Ui, label: &str, settled: bool, reply: impl FnOnce() -> Reply) -> Option<Reply> {
    let answer = answers(ui, &[label, "Cancel"], false).or(settled.then_some(0))?;
    Some(if answer == 0 { reply() } else { Reply::Cancel })
}

/// A button for each built-in world, and the name of the one clicked.
pub(super) fn built_in_worlds(ui: &mut Ui) -> Option<PathBuf> {
    BUILT_IN.iter().filter(|(name, _)| ui.button(*name).clicked()).last().map(|(name, _)| name.into())
}

impl Dialog {
    /// `None` until there is an answer. `error` is why the last one failed, and `work` what there is to recover.
    pub fn show(
        &mut self,
        context: &Context,
        workspace: &Workspace,
        error: Option<&str>,
        work: Option<&AbandonedWork>,
    ) -> Option<Reply> {
        let (session, wake, mut reply) = (&workspace.session, &workspace.wake, None);
        let explain = |ui: &mut Ui| error.iter().for_each(|error| _ = ui.colored_label(ERROR, *error));
        let cancel = ("Cancel", Reply::Cancel);
        let backed_out = match self {
            Self::Open(field) => modal(context, "Open a world", |ui| {
                let drop = if workspace.takes_drops { " You can also drop one on the window." } else { "" };
                ui.label(format!("A world file or an elevation file.{drop}"));
                let settled = field.show(ui, PathKind::OldFile, wake) | field.show_entries(ui);
                let built_in = ui.horizontal_wrapped(|ui| {
                    ui.label("Built in:");
                    built_in_worlds(ui)
                });
                explain(ui);
                reply = confirm(ui, "Open", settled, || Reply::Open(field.path())).or(built_in.inner.map(Reply::Open));
            }),
            Self::BringIn(field) => modal(context, "Bring in a file", |ui| {
                ui.label("An image, an elevation file, a glTF model, or an exported file that you have painted.");
                let settled = field.show(ui, PathKind::OldFile, wake) | field.show_entries(ui);
                reply = confirm(ui, "Bring in", settled, || Reply::BringIn(field.path()));
            }),
            Self::SaveAs(field, then) => modal(context, "Save the world as", |ui| {
                let settled = field.show(ui, PathKind::NewFile, wake);
                field.show_entries(ui);
                explain(ui);
                reply = confirm(ui, "Save", settled, || {
                    let path = field.path();
                    let is_bare = path.extension().is_none() && !path.is_dir();
                    let path = if is_bare { path.with_extension("json") } else { path };
                    Reply::SaveTo { path, overwrite: false, then: then.clone() }
                });
            }),
            Self::Unsaved(then) => modal(context, "Save your changes?", |ui| {
                ui.label(format!("{} has changes that are not saved.", session.name()));
                let (save, leave) = (Reply::Save(then.clone()), Reply::DoNotSave(then.clone()));
                reply = replies(ui, [("Save", save), ("Don't save", leave), cancel]);
            }),
            Self::Overwrite(path, then) => modal(context, "Replace the file?", |ui| {
                let state =
                    if session.file() == Some(path) { "was changed by another program" } else { "already exists" };
                ui.label(format!("{} {state}.", path.display()));
                let replace = Reply::SaveTo { path: path.clone(), overwrite: true, then: then.clone() };
                let elsewhere = Reply::SaveElsewhere(then.clone());
                reply = replies(ui, [("Save elsewhere…", elsewhere), ("Replace it", replace), cancel]);
            }),
            Self::Overrides(then) => modal(context, "Save the overrides too?", |ui| {
                let (overrides, name) = (session.overrides().join(", "), session.name());
                ui.label(format!("This run has {overrides}, which {name} does not."));
                ui.label("Your changes build on that, and cannot be saved without it.");
                let (elsewhere, all) = (Reply::SaveElsewhere(then.clone()), Reply::SaveOverrides(then.clone()));
                reply = replies(ui, [("Save elsewhere…", elsewhere), ("Save it all here", all), cancel]);
            }),
            Self::Recovery => work.is_none_or(|work| {
                modal(context, "Recover unsaved work?", |ui| {
                    let name = work.origin().display();
                    let age = HumanDuration(work.written.elapsed().unwrap_or_default());
                    ui.label(format!("Ridgeline ended with unsaved changes to {name}. They were autosaved {age} ago."));
                    explain(ui);
                    let later = ("Later", Reply::Cancel);
                    reply = replies(ui, [("Recover", Reply::Recover), ("Discard them", Reply::Discard), later]);
                })
            }),
        };
        context.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
        if backed_out { Some(Reply::Cancel) } else { reply }
    }
}

pub(super) fn conflict(context: &Context, session: &mut Session) {
    if !matches!(session.problem(), Some(FileProblem::Conflict(..))) {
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
