//! The world being worked on, with its history.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::World;
use crate::world::{Document, Layer};

const MOST_STEPS: usize = 1000;
/// Steps share their layers but not their lists of them, so a world with very many keeps fewer steps.
const MOST_LISTED: usize = 8_000_000;

pub(crate) struct Session {
    world: World,
    origin: PathBuf,
    /// The text last read or written, whose comments a save keeps.
    text: Option<String>,
    /// The world as last opened or saved.
    saved: World,
    modified: bool,
    past: VecDeque<World>,
    future: Vec<World>,
    /// The world before the step in progress.
    step: Option<World>,
    revision: u64,
    identity: u64,
}

fn unique() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Like `==`, but does not look inside the layers that both share.
fn same(a: &World, b: &World) -> bool {
    let lists = |a: &[Arc<Layer>], b: &[Arc<Layer>]| {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| Arc::ptr_eq(a, b) || a == b)
    };
    let rest = |world: &World| Document { layers: Vec::new(), edits: Vec::new(), ..world.document.clone() };
    lists(&a.document.edits, &b.document.edits)
        && lists(&a.document.layers, &b.document.layers)
        && a.folder == b.folder
        && rest(a) == rest(b)
}

impl Session {
    /// `origin` names a built-in world, a world file or an elevation file, and `text` is what was read from it.
    pub fn new(world: World, origin: &Path, text: Option<String>) -> Self {
        Self {
            saved: world.clone(),
            world,
            origin: origin.into(),
            text,
            modified: false,
            past: VecDeque::new(),
            future: Vec::new(),
            step: None,
            revision: unique(),
            identity: unique(),
        }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// Changes whenever the world does. No two sessions share a value.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Changes only when another world is opened.
    pub fn identity(&self) -> u64 {
        self.identity
    }

    /// Changes the document, as part of the undo step in progress.
    pub fn edit(&mut self, change: impl FnOnce(&mut Document)) {
        let mut world = self.world.clone();
        change(&mut world.document);
        if !same(&world, &self.world) {
            let before = self.replace(world);
            self.step.get_or_insert(before);
        }
    }

    /// Ends the undo step in progress.
    pub fn commit(&mut self) {
        let Some(before) = self.step.take().filter(|before| !same(before, &self.world)) else { return };
        let listed = before.document.layers.len() + before.document.edits.len() + 16 * before.document.markers.len();
        self.future.clear();
        self.past.push_back(before);
        let excess = self.past.len().saturating_sub(MOST_STEPS.min(MOST_LISTED / listed.max(1)));
        self.past.drain(..excess);
    }

    pub fn undo(&mut self) {
        self.commit();
        if let Some(world) = self.past.pop_back() {
            let undone = self.replace(world);
            self.future.push(undone);
        }
    }

    pub fn redo(&mut self) {
        self.commit();
        if let Some(world) = self.future.pop() {
            let before = self.replace(world);
            self.past.push_back(before);
        }
    }

    fn replace(&mut self, world: World) -> World {
        (self.revision, self.modified) = (unique(), !same(&world, &self.saved));
        std::mem::replace(&mut self.world, world)
    }

    /// The window's title, which marks unsaved work.
    pub fn title(&self) -> String {
        let name = self.origin.file_name().unwrap_or_default().to_string_lossy();
        let mark = if self.modified && self.text.is_some() && self.origin.is_file() { "*" } else { "" };
        format!("{mark}{name} - Ridgeline")
    }
}
