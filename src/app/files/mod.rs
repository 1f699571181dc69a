//! The File menu, and everything else that opens or saves a world.

mod dialogs;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::Result;
use egui::{Button, Context, Key, KeyboardShortcut, Modifiers, Ui};

pub(super) use self::dialogs::modal;
use self::dialogs::{Dialog, Intent, Reply, built_in_worlds};
use super::job::Job;
use super::links;
use super::path_field::PathField;
use super::visit::Visit;
use super::workspace::Workspace;
use crate::editor::{
    AbandonedWork, Autosave, FileProblem, KeptBookmarks, Purpose, Recent, Saved, Session, Watcher, Written,
};
use crate::export::Import;
use crate::world::{Link, is_elevation_file};

/// The built-in lands at true scale, which a new world or a surprise can start from.
pub(super) const LANDS: [&str; 5] = ["alps", "canyon", "island", "fjord", "frontier"];
const AUTOSAVE_PAUSE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub(super) enum Command {
    Open,
    SaveAs,
    Save,
    Quit,
}

/// In the order of [`Command`]. Save As comes before Save, since a shortcut without Shift also matches with it.
pub(super) const COMMANDS: [(Command, &str, KeyboardShortcut); 4] = [
    (Command::Open, "Open…", KeyboardShortcut::new(Modifiers::COMMAND, Key::O)),
    (Command::SaveAs, "Save as…", KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::S)),
    (Command::Save, "Save", KeyboardShortcut::new(Modifiers::COMMAND, Key::S)),
    (Command::Quit, "Quit", KeyboardShortcut::new(Modifiers::COMMAND, Key::Q)),
];

pub(super) struct Files {
    pub quit: bool,
    /// Present when a new world has just been begun: whether it is to be sketched.
    pub begun: Option<bool>,
    /// Files to bring into the open world.
    incoming: Vec<PathBuf>,
    state: PathBuf,
    dialog: Option<Dialog>,
    /// Why the open dialog's last attempt failed.
    error: Option<String>,
    recent: Recent,
    /// The file last put on the recent list.
    listed: PathBuf,
    autosave: Autosave,
    bookmarks: KeptBookmarks,
    abandoned: Vec<AbandonedWork>,
    world_file: Watcher,
    /// The file being saved to, and what is to follow.
    saving: Option<(PathBuf, Intent)>,
    writing: Job<Result<Written>>,
}

/// Where to look first for files that go with a world.
pub(super) fn home_of(session: &Session) -> PathBuf {
    static USUAL: LazyLock<PathBuf> = LazyLock::new(crate::foundation::user::work_folder);
    let beside = session.origin().parent().filter(|folder| folder.is_absolute());
    beside.unwrap_or(&USUAL).to_owned()
}

impl Files {
    /// `state` is the user's state folder.
    pub fn new(state: &Path) -> Self {
        let abandoned = AbandonedWork::all(state);
        Self {
            quit: false,
            begun: None,
            incoming: Vec::new(),
            state: state.into(),
            dialog: (!abandoned.is_empty()).then_some(Dialog::Recovery),
            error: None,
            recent: Recent::new(state),
            listed: PathBuf::new(),
            autosave: Autosave::new(state, AUTOSAVE_PAUSE),
            bookmarks: KeptBookmarks::new(state),
            abandoned,
            world_file: Watcher::default(),
            saving: None,
            writing: Job::default(),
        }
    }

    /// The menu's button.
    pub fn menu(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.menu_button("File", |ui| {
            ui.menu_button("New", |ui| {
                if ui
                    .button("Sketch")
                    .on_hover_text("Draw peaks, ridges, rivers and lakes, and erosion makes the rest")
                    .clicked()
                {
                    self.request(Intent::Sketch, workspace);
                }
                let flat = ui.button("Flat ground").clicked().then_some(None);
                ui.separator();
                let land = LANDS.iter().filter(|land| ui.button(format!("From {land}")).clicked()).last();
                flat.or(land.copied().map(Some))
                    .into_iter()
                    .for_each(|land| self.request(Intent::New(land), workspace));
            });
            self.menu_item(ui, Command::Open, workspace);
            let mut chosen = None;
            ui.menu_button("Built-in worlds", |ui| chosen = built_in_worlds(ui));
            ui.menu_button("Recent worlds", |ui| chosen = recent_worlds(ui, &self.recent.list()));
            chosen.into_iter().for_each(|path| self.open(path, workspace));
            if !self.abandoned.is_empty() && ui.button("Recover unsaved work…").clicked() {
                self.ask(Dialog::Recovery);
            }
            ui.separator();
            if ui
                .button("Bring in…")
                .on_hover_text("An image, heights, a model, or an exported file that you painted")
                .clicked()
            {
                self.ask(Dialog::BringIn(PathField::focused(&home_of(&workspace.session), "")));
            }
            ui.separator();
            self.menu_item(ui, Command::Save, workspace);
            self.menu_item(ui, Command::SaveAs, workspace);
            ui.separator();
            self.menu_item(ui, Command::Quit, workspace);
        });
    }

    fn menu_item(&mut self, ui: &mut Ui, command: Command, workspace: &mut Workspace) {
        let (_, label, shortcut) = COMMANDS[command as usize];
        if ui.add(Button::new(label).shortcut_text(ui.ctx().format_shortcut(&shortcut))).clicked() {
            self.run(command, workspace);
        }
    }

    /// Whether a dialog has the keyboard and mouse.
    pub fn is_asking(&self, session: &Session) -> bool {
        self.dialog.is_some() || matches!(session.problem(), Some(FileProblem::Conflict(..)))
    }

    pub fn is_saving(&self) -> bool {
        self.saving.is_some()
    }

    /// Goes to a place that was kept, in whichever world it is.
    pub fn visit(&mut self, visit: Visit, workspace: &mut Workspace) {
        if visit.world == workspace.session.origin() {
            workspace.return_to(&visit);
        } else {
            self.request(Intent::Visit(Box::new(visit)), workspace);
        }
    }

    /// Shortcuts, dropped files and dialogs. Runs every frame, even with the GUI hidden. Returns the files to bring in.
    pub fn update(&mut self, context: &Context, workspace: &mut Workspace, is_editing: bool) -> Vec<PathBuf> {
        self.finish_saving(workspace);
        for (command, _, shortcut) in COMMANDS {
            let allowed = !self.is_asking(&workspace.session) || matches!(command, Command::Quit);
            if allowed && context.input_mut(|input| input.consume_shortcut(&shortcut)) {
                self.run(command, workspace);
            }
        }
        let dropped: Vec<PathBuf> =
            context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect());
        let is_part = |path: &PathBuf| {
            Purpose::is_model(path) || is_editing && (is_elevation_file(path) || Import::recognises(path))
        };
        let (parts, dropped): (Vec<_>, Vec<_>) = dropped.into_iter().partition(is_part);
        self.incoming.extend(parts);
        if !context.text_edit_focused() && !self.is_asking(&workspace.session) {
            links::follow_clipboard(context, workspace).into_iter().for_each(|link| self.open(link.into(), workspace));
        }
        let sheets: Vec<PathBuf> = dropped.iter().filter(|path| is_elevation_file(path)).cloned().collect();
        if sheets.len() > 1 {
            self.request(Intent::OpenTogether(sheets), workspace);
        } else if let Some(path) = sheets.into_iter().chain(dropped).next() {
            self.open(path, workspace);
        }
        self.show_dialog(context, workspace);
        if !context.text_edit_focused() {
            self.keep_bookmarks(workspace);
        }
        self.autosave.follow(&workspace.session);
        std::mem::take(&mut self.incoming)
    }

    /// Runs about twice a second, even when no frames are drawn. Says whether one is needed.
    pub fn tick(&mut self, workspace: &mut Workspace) -> bool {
        if self.is_saving() {
            return false;
        }
        let session = &mut workspace.session;
        let is_new = session.origin() != self.listed;
        if is_new {
            self.listed = session.origin().into();
            if self.listed.is_absolute() {
                self.recent.add(&self.listed);
            }
        }
        // The file may also have changed between being opened and the first look at it.
        let changed = self.world_file.has_changed(session.file()) || is_new;
        if changed {
            session.check_disk();
        }
        let assets_changed = session.check_assets();
        let broken = match session.problem() {
            Some(FileProblem::Broken(why)) => Some(format!("{why}\nThis is the last good world.")),
            _ => None,
        };
        let alarm = broken.or_else(|| self.autosave.failure().map(|why| format!("Autosave failed: {why}")));
        let alarm_changed = std::mem::replace(&mut workspace.alarm, alarm) != workspace.alarm;
        changed || assets_changed || alarm_changed
    }

    /// The user asked to close the window.
    pub fn request_quit(&mut self, workspace: &mut Workspace) {
        self.request(Intent::Quit, workspace);
    }

    /// The window cannot go on: keeps any unsaved work, and says where.
    pub fn rescue(&mut self, workspace: &Workspace) -> Option<PathBuf> {
        let session = Some(&workspace.session).filter(|session| session.has_unsaved_work())?;
        self.autosave.follow(session);
        let path = self.state.join(format!("rescued-{}.json", std::process::id()));
        std::fs::create_dir_all(&self.state).ok()?;
        session.world().save(&path, None).ok().map(|_| path)
    }

    fn keep_bookmarks(&mut self, workspace: &mut Workspace) {
        if let Err(error) = self.bookmarks.follow(&mut workspace.session) {
            workspace.notify(format!("The bookmarks were not kept: {error:#}"));
        }
    }

    fn ask(&mut self, dialog: Dialog) {
        (self.dialog, self.error) = (Some(dialog), None);
    }

    fn show_dialog(&mut self, context: &Context, workspace: &mut Workspace) {
        let Some(mut dialog) = self.dialog.take() else { return dialogs::conflict(context, &mut workspace.session) };
        // Work on the world that is open is offered first.
        let work = self.abandoned.iter().position(|work| work.origin() == workspace.session.origin()).unwrap_or(0);
        let Some(reply) = dialog.show(context, workspace, self.error.as_deref(), self.abandoned.get(work)) else {
            return self.dialog = Some(dialog);
        };
        context.request_repaint();
        match reply {
            Reply::Cancel => {}
            Reply::Open(folder) if folder.is_dir() && !is_built_in(&folder) => {
                self.ask(Dialog::Open(PathField::focused(&folder, "")))
            }
            Reply::Open(path) => self.open(path, workspace),
            Reply::BringIn(folder) if folder.is_dir() && !Import::recognises(&folder) => {
                self.ask(Dialog::BringIn(PathField::focused(&folder, "")))
            }
            Reply::BringIn(path) => self.incoming.push(path),
            Reply::Save(then) => self.save(then, workspace),
            Reply::SaveTo { path, overwrite, then } => self.save_to(path, overwrite, then, workspace),
            Reply::SaveElsewhere(then) => self.ask_where_to_save(then, &workspace.session),
            Reply::SaveOverrides(then) => {
                workspace.session.adopt_overrides();
                self.save(then, workspace);
            }
            Reply::DoNotSave(then) => self.proceed(then, workspace),
            Reply::Recover => self.request(Intent::Recover(work), workspace),
            Reply::Discard => {
                self.abandoned.remove(work).discard();
                self.ask(Dialog::Recovery);
            }
        }
    }

    fn run(&mut self, command: Command, workspace: &mut Workspace) {
        match command {
            Command::Save | Command::SaveAs if self.is_saving() => workspace.notify("Still saving…".into()),
            Command::Open => self.ask(Dialog::Open(PathField::focused(&home_of(&workspace.session), ""))),
            Command::Save => self.save(Intent::Stay, workspace),
            Command::SaveAs => self.ask_where_to_save(Intent::Stay, &workspace.session),
            Command::Quit => self.request_quit(workspace),
        }
    }

    pub fn open(&mut self, path: PathBuf, workspace: &mut Workspace) {
        let link = Link::named_by(&path).and_then(|link| {
            link.iter()
                .filter(|link| link.land.is_some())
                .try_for_each(|link| crate::World::of_link(link).map(drop))?;
            Ok(link)
        });
        match link {
            Ok(Some(link)) if link.land.is_none() => links::arrive(&link, workspace),
            Ok(_) => self.request(Intent::Open(path), workspace),
            Err(error) => workspace.notify(format!("Not opened: {error:#}")),
        }
    }

    /// Does something that leaves the open world, once its unsaved work is settled.
    fn request(&mut self, intent: Intent, workspace: &mut Workspace) {
        self.keep_bookmarks(workspace);
        if let Some((_, then)) = &mut self.saving {
            *then = intent;
        } else if workspace.session.has_unsaved_work() && !matches!(intent, Intent::Stay) {
            self.ask(Dialog::Unsaved(intent));
        } else {
            self.proceed(intent, workspace);
        }
    }

    fn proceed(&mut self, intent: Intent, workspace: &mut Workspace) {
        self.dialog = None;
        let link = if let Intent::Open(path) = &intent { Link::named_by(path).ok().flatten() } else { None };
        let opened = match intent {
            Intent::Stay => return,
            Intent::Visit(visit) => {
                return match Session::open(&visit.world) {
                    Ok(session) => {
                        workspace.session = session;
                        workspace.return_to(&visit);
                    }
                    Err(error) => workspace.notify(format!("Not opened: {error:#}")),
                };
            }
            Intent::Quit => {
                self.autosave.discard();
                self.quit = true;
                return;
            }
            Intent::Open(path) => {
                Session::open(&path).inspect_err(|_| self.dialog = Some(Dialog::Open(PathField::at(&path))))
            }
            Intent::New(land) => {
                self.begun = Some(false);
                Session::begin(land)
            }
            Intent::Sketch => {
                self.begun = Some(true);
                Session::begin(Some(LANDS[0]))
            }
            Intent::OpenTogether(paths) => {
                Session::open_together(&paths).inspect_err(|error| workspace.notify(format!("Not opened: {error:#}")))
            }
            Intent::Recover(index) => match self.abandoned[index].recover() {
                Ok(session) => {
                    self.autosave.discard();
                    self.autosave = self.abandoned.remove(index).resume(AUTOSAVE_PAUSE);
                    Ok(session)
                }
                failure => {
                    self.dialog = Some(Dialog::Recovery);
                    failure
                }
            },
        };
        match opened {
            Ok(session) => {
                workspace.session = session;
                link.inspect(|link| links::arrive(link, workspace));
            }
            Err(error) => self.error = Some(format!("{error:#}")),
        }
    }

    fn save(&mut self, then: Intent, workspace: &mut Workspace) {
        match workspace.session.file() {
            Some(path) => self.save_to(path.into(), false, then, workspace),
            None => self.ask_where_to_save(then, &workspace.session),
        }
    }

    fn ask_where_to_save(&mut self, then: Intent, session: &Session) {
        let name = Path::new(&session.name()).with_extension("json");
        self.ask(Dialog::SaveAs(PathField::focused(&home_of(session), &name.to_string_lossy()), then));
    }

    fn save_to(&mut self, path: PathBuf, overwrite: bool, then: Intent, workspace: &mut Workspace) {
        self.writing.start(&workspace.wake, workspace.session.start_save(&path, overwrite, &self.state));
        self.saving = Some((path, then));
    }

    fn finish_saving(&mut self, workspace: &mut Workspace) {
        let written = self.writing.collect();
        let Some(((path, then), written)) = self.saving.take_if(|_| !self.writing.is_running()).zip(written) else {
            return;
        };
        match written.map(|written| workspace.session.finish_save(written)) {
            Ok(Saved::Done) => {
                let overrides = Some(workspace.session.overrides().join(", ")).filter(|list| !list.is_empty());
                let left_out = overrides.map(|list| format!(", without this run's {list}")).unwrap_or_default();
                workspace.notify(format!("Saved {}{left_out}", workspace.session.origin().display()));
                self.request(then, workspace);
            }
            Ok(Saved::NeedsOverrides) => self.ask(Dialog::Overrides(then)),
            Ok(Saved::WouldOverwrite) => self.ask(Dialog::Overwrite(path, then)),
            Err(error) => {
                self.ask(Dialog::SaveAs(PathField::at(&path), then));
                self.error = Some(format!("Not saved: {error:#}"));
            }
        }
    }
}

fn is_built_in(path: &Path) -> bool {
    path.to_str().and_then(crate::world::built_in).is_some()
}

fn recent_worlds(ui: &mut Ui, paths: &[PathBuf]) -> Option<PathBuf> {
    if paths.is_empty() {
        ui.weak("None yet");
    }
    let clicked = |path: &&PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        ui.button(name).on_hover_text(path.to_string_lossy()).clicked()
    };
    paths.iter().filter(clicked).last().cloned()
}
