//! A path that is typed, picked from its folder's entries, or chosen in the system's dialog where there is one.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use egui::text::{CCursor, CCursorRange};
use egui::{Key, TextEdit, Ui};

use super::job::Job;
use crate::foundation::Waker;
use crate::world::is_elevation_file;

const MOST_ENTRIES: usize = 200;

#[derive(Clone, Copy)]
pub(super) enum PathKind {
    OldFile,
    NewFile,
    Folder,
}

#[derive(Default)]
pub(super) struct PathField {
    pub text: String,
    /// The folder that was filled in. A whole path typed or pasted after it takes its place.
    prefix: String,
    /// The first character to select when the field next takes the keyboard.
    focus: Option<usize>,
    browser: Job<Option<PathBuf>>,
    came_back_empty: bool,
    /// The text that the entries were listed for, and the text that each stands for.
    entries: (Option<String>, Vec<String>),
}

impl PathField {
    /// Starts with the keyboard, and with the file's name selected.
    pub fn focused(folder: &Path, name: &str) -> Self {
        let folder = folder.join("").to_string_lossy().into_owned();
        Self { focus: Some(folder.chars().count()), text: format!("{folder}{name}"), prefix: folder, ..Self::default() }
    }

    /// The same for a whole path.
    pub fn at(path: &Path) -> Self {
        Self::focused(path.parent().unwrap_or(path), &path.file_name().unwrap_or_default().to_string_lossy())
    }

    /// The path meant, without the quotes and `~` that come from shells and file managers.
    pub fn path(&self) -> PathBuf {
        let [all, added] = [self.text.as_str(), self.text.strip_prefix(&self.prefix).unwrap_or_default()]
            .map(|text| Path::new(text.trim().trim_matches('"')));
        let path = if added.has_root() || added.starts_with("~") { added } else { all };
        match (path.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => path.into(),
        }
    }

    /// Says whether the user has settled on the path, by Enter or in the system's dialog.
    pub fn show(&mut self, ui: &mut Ui, wanted: PathKind, wake: &Waker) -> bool {
        let mut settled = false;
        ui.horizontal(|ui| {
            let mut edit = TextEdit::singleline(&mut self.text).desired_width(ui.available_width() - 84.0).show(ui);
            egui::Response::clone(&edit.response).accessible_name("Path");
            settled = edit.response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if let Some(first) = self.focus.take_if(|_| !ui.is_sizing_pass()) {
                let [first, end] = [first, self.text.chars().count()].map(CCursor::new);
                edit.state.cursor.set_char_range(Some(CCursorRange::two(first, end)));
                edit.state.store(ui.ctx(), edit.response.id);
                edit.response.request_focus();
            }
            if ui.add_enabled(!self.browser.is_running(), egui::Button::new("Browse…")).clicked() {
                let start = self.path();
                self.browser.start(wake, move || browse(&start, wanted));
            }
        });
        if let Some(chosen) = self.browser.collect() {
            (self.came_back_empty, settled) = (chosen.is_none(), chosen.is_some());
            chosen.inspect(|path| self.text = path.to_string_lossy().into());
        }
        if self.came_back_empty {
            ui.weak("Nothing was chosen. If no dialog opened, type the path.");
        }
        settled
    }

    /// Takes the keyboard back, to go on typing at the end.
    pub fn refocus(&mut self) {
        self.focus = Some(self.text.chars().count());
    }

    /// Lists the folders and worlds that the text could go on to. Says whether a file was picked.
    pub fn show_entries(&mut self, ui: &mut Ui) -> bool {
        if self.entries.0.as_ref() != Some(&self.text) {
            self.entries = (Some(self.text.clone()), self.completions());
        }
        let mut picked = None;
        let height = (ui.ctx().content_rect().height() * 0.22).min(170.0);
        let scroll = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false);
        scroll.show(ui, |ui| {
            for (index, entry) in self.entries.1.iter().enumerate() {
                let name = Path::new(entry).file_name().filter(|_| index > 0).unwrap_or("..".as_ref()).display();
                let slash = if entry.ends_with(MAIN_SEPARATOR) { "/" } else { "" };
                if ui.selectable_label(false, format!("{name}{slash}")).clicked() {
                    picked = Some(entry.clone());
                }
            }
        });
        let Some(picked) = picked else { return false };
        self.text = picked;
        self.refocus();
        !self.text.ends_with(MAIN_SEPARATOR)
    }

    /// The folder above comes first.
    fn completions(&self) -> Vec<String> {
        let path = std::path::absolute(self.path()).unwrap_or_default();
        let folder = if path.is_dir() { &path } else { crate::foundation::atomic::folder_of(&path) };
        let is_world = |path: &Path| {
            let is_json = |found: &std::ffi::OsStr| found.to_string_lossy().to_lowercase().starts_with("json");
            is_elevation_file(path) || crate::editor::Purpose::is_model(path) || path.extension().is_some_and(is_json)
        };
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().take(50 * MOST_ENTRIES);
        let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let mut found: Vec<_> = visible.map(|entry| (!entry.path().is_dir(), entry.path())).collect();
        found.retain(|(is_file, path)| !is_file || is_world(path));
        found.sort();
        found.insert(0, (false, folder.parent().unwrap_or(folder).into()));
        let text =
            |(is_file, path): (bool, PathBuf)| if is_file { path } else { path.join("") }.to_string_lossy().into();
        found.into_iter().take(MOST_ENTRIES).map(text).collect()
    }
}

fn browse(start: &Path, wanted: PathKind) -> Option<PathBuf> {
    let start = std::path::absolute(start).unwrap_or_default();
    let dialog = rfd::FileDialog::new().set_directory(start.ancestors().find(|at| at.is_dir()).unwrap_or(&start));
    match wanted {
        PathKind::OldFile => dialog.pick_file(),
        PathKind::NewFile => dialog.set_file_name(start.file_name().unwrap_or_default().to_string_lossy()).save_file(),
        PathKind::Folder => dialog.pick_folder(),
    }
}
