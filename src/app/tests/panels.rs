//! Runs the GUI on a small world, and finds its widgets.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Key, Modifiers, Pos2};
use egui_kittest::kittest::NodeT;
use egui_kittest::{Harness, Node};
use glam::DVec3;

use crate::app::gui::Gui;
use crate::app::pilot::Steering;
use crate::app::settings::Settings;
use crate::app::workspace::Workspace;
use crate::app::{pins, theme};
use crate::editor::Session;
use crate::world::Document;

/// No test takes nearly this long, even on a busy machine, unless the GUI has locked up.
const TIME_OUT: Duration = Duration::from_secs(180);
/// Nor does any one wait.
const PATIENCE: Duration = Duration::from_secs(120);

/// Four flat tiles, seen from above.
pub const MEADOW: &str = r#"{
    "tileSize": 100, "segments": 16, "tiles": [2, 2],
    "forest": { "density": 100, "altitudeMin": 0, "densityFrequency": 0 },
    "objects": [{ "name": "stones" }],
    "markers": [{ "name": "inn", "position": [-80, 80] }, { "name": "mill", "position": [80, 80] }],
    "view": { "bookmarks": [{ "camera": [-50, 330, 7], "lookAt": [-50, 0, 0] }] }
}"#;

pub struct Panels {
    pub harness: Harness<'static, (Gui, Workspace)>,
    folder: tempfile::TempDir,
}

/// Runs a test on a thread of its own, so that a deadlock fails it.
pub fn within_time(test: impl FnOnce() + Send + 'static) {
    let (running, ended) = channel::<()>();
    let thread = std::thread::spawn(move || {
        let _running = running;
        test();
    });
    assert_eq!(ended.recv_timeout(TIME_OUT), Err(RecvTimeoutError::Disconnected), "the GUI locked up");
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
}

fn name(node: &Node) -> Option<String> {
    let node = node.accesskit_node();
    if node.role() == Role::Label { node.value() } else { node.label() }
}

/// The nodes under `node`, down to the groups that hold other keys.
fn members<'a>(node: Node<'a>, found: &mut Vec<Node<'a>>) {
    for child in node.children() {
        found.push(child);
        if child.accesskit_node().role() != Role::Group || name(&child).is_none() {
            members(child, found);
        }
    }
}

impl Panels {
    /// The viewer on `world.json`, which holds `world`. Beside it is `ramp.f32`, an elevation file of 17 by 17 samples.
    pub fn open(world: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let ramp: Vec<f32> = (0..17 * 17).map(|index| (index % 17) as f32).collect();
        std::fs::write(folder.path().join("ramp.f32"), bytemuck::cast_slice(&ramp)).unwrap();
        std::fs::write(folder.path().join("world.json"), world).unwrap();
        let session = Session::open(&folder.path().join("world.json")).unwrap();
        let workspace =
            Workspace::new(session, Settings::default(), &folder.path().join("state"), None, Arc::new(|| {}));
        let state = (Gui::new(&folder.path().join("state")), workspace);
        let builder = Harness::builder().with_size([1100.0, 800.0]).with_context_setup(theme::install);
        let harness = builder.build_ui_state(|ui, (gui, workspace)| gui.show(ui, workspace, false), state);
        let mut panels = Self { harness, folder };
        panels.settle();
        panels
    }

    /// Edit mode, on one of its tabs.
    pub fn editing(world: &str, tab: &str) -> Self {
        let mut panels = Self::open(world);
        panels.click("Edit");
        panels.click(tab);
        panels
    }

    /// Makes the window so tall that nothing scrolls.
    pub fn tall(mut self) -> Self {
        self.harness.set_size(egui::vec2(1100.0, 5000.0));
        self.harness.run_steps(2);
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn workspace(&mut self) -> &mut Workspace {
        &mut self.harness.state_mut().1
    }

    pub fn document(&self) -> &Document {
        self.harness.state().1.document()
    }

    /// Runs frames, with all that the window does between them, until `done`.
    #[track_caller]
    pub fn wait_until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let context = self.harness.ctx.clone();
            let (gui, workspace) = self.harness.state_mut();
            gui.files.tick(workspace);
            gui.request_world(&context, workspace);
            workspace.collect();
            workspace.keep_track();
            workspace.steer(Steering::default(), 0.1);
            assert_eq!(workspace.failure, None);
            self.harness.run_steps(2);
            if done(self) {
                // A dialog that has just changed its size moves back to the middle, and its buttons with it.
                return self.harness.run_steps(2);
            }
            assert!(Instant::now() < deadline, "it never came; the last notice: {:?}", self.workspace().notice());
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Waits until the world on show is the session's.
    pub fn settle(&mut self) {
        self.wait_until(|panels| {
            let (gui, workspace) = panels.harness.state();
            let wanted = gui.edit.shown(workspace.session.world());
            let has_arrived = workspace.pilot.as_ref().is_some_and(|pilot| !pilot.is_arriving());
            has_arrived
                && workspace.is_settled()
                && workspace.scene().is_some_and(|scene| *scene.terrain.world() == *wanted.in_force())
        });
    }

    /// The widgets of the key that these groups lead to.
    pub fn within(&self, groups: &[String]) -> Vec<Node<'_>> {
        let inside = |groups: Vec<_>| {
            let mut found = Vec::new();
            groups.into_iter().for_each(|group| members(group, &mut found));
            found
        };
        groups.iter().fold(inside(vec![self.harness.root()]), |mut nodes, group| {
            nodes.retain(|node| node.accesskit_node().role() == Role::Group && name(node).as_ref() == Some(group));
            inside(nodes)
        })
    }

    /// The last control with a label, so that one in an open menu or dialog wins.
    pub fn control(&self, label: &str) -> Node<'_> {
        let is_control =
            |node: &Node| !matches!(node.accesskit_node().role(), Role::Label | Role::Group | Role::TextRun);
        let named = self.harness.root().children_recursive().filter(|node| name(node).as_deref() == Some(label));
        named.filter(is_control).last().unwrap_or_else(|| panic!("nothing is labelled {label}"))
    }

    /// Whether these words are anywhere in the GUI.
    pub fn says(&self, words: &str) -> bool {
        self.harness.root().children_recursive().any(|node| name(&node).is_some_and(|name| name.contains(words)))
    }

    /// Runs the frames for the input so far, and those in which the layout catches up.
    pub fn catch_up(&mut self) {
        self.harness.step();
        if self.harness.state().0.files.is_saving() {
            self.wait_until(|panels| !panels.harness.state().0.files.is_saving());
        }
        self.harness.run_steps(2);
    }

    pub fn click(&mut self, label: &str) {
        self.control(label).click();
        self.catch_up();
    }

    pub fn click_at(&mut self, at: Pos2) {
        self.drag(&[at]);
    }

    pub fn drag(&mut self, through: &[Pos2]) {
        self.harness.hover_at(through[0]);
        self.harness.drag_at(through[0]);
        through[1..].iter().for_each(|&at| self.harness.hover_at(at));
        self.harness.drop_at(through[through.len() - 1]);
        self.catch_up();
    }

    /// Where a place on the ground is on the screen.
    pub fn on_screen(&self, [x, z]: [f64; 2]) -> Pos2 {
        let pilot = self.harness.state().1.pilot.as_ref().unwrap();
        let place = DVec3::new(x, pilot.land.scene.terrain.height_at(x, z).into(), z);
        pins::on_screen(pilot, self.harness.ctx.viewport_rect(), place).unwrap()
    }

    /// Whether a place is in the middle of the picture that the panels leave.
    pub fn is_centred_on(&self, place: [f64; 2]) -> bool {
        self.on_screen(place).distance(self.harness.state().0.picture.unwrap().center()) < 25.0
    }

    /// Clicks out a line or a region with the tool in hand.
    pub fn draw(&mut self, places: &[[f64; 2]]) {
        places.iter().for_each(|&place| self.click_at(self.on_screen(place)));
        self.click("Finish");
    }

    /// Clicks the map of the world at these fractions of its width and height.
    pub fn click_map(&mut self, across: f32, down: f32) {
        self.click_at(self.control("Map of the world").rect().lerp_inside(egui::vec2(across, down)));
    }

    pub fn shortcut(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.catch_up();
        self.catch_up();
    }

    /// Replaces the text of the field that has the keyboard, and presses Enter.
    pub fn retype(&mut self, text: &str) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Text(text.into()));
        self.shortcut(Modifiers::NONE, Key::Enter);
    }

    /// Checks that `action` changes the document to another valid one, and that one Undo takes it back.
    pub fn changes(&mut self, what: &str, action: impl FnOnce(&mut Self)) {
        let before = self.document().clone();
        action(self);
        assert!(*self.document() != before, "{what} changed nothing; {:?}", self.workspace().notice());
        self.document().validate().unwrap_or_else(|error| panic!("{what}: {error:#}"));
        self.control("Undo").click_accesskit();
        self.harness.run_steps(2);
        assert!(*self.document() == before, "{what} was not undone");
    }
}
