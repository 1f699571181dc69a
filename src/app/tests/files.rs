//! Opening, saving and watching, through the menu and its dialogs.

use std::fs;

use egui::{Key, Modifiers};

use super::panels::{MEADOW, Panels, within_time};
use crate::World;
use crate::editor::tests::overridden;

fn on_disk(panels: &Panels, name: &str) -> World {
    World::load(panels.path(name)).unwrap()
}

#[test]
fn unsaved_work_and_other_files_are_asked_about() {
    within_time(|| {
        let mut panels = Panels::open(MEADOW);
        fs::write(panels.path("other.json"), "{ version: 1, seed: 77 }").unwrap();
        ["Regenerate", "File"].into_iter().for_each(|name| panels.click(name));
        panels.shortcut(Modifiers::NONE, Key::Escape);
        panels.shortcut(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::S);
        panels.retype(&panels.path("other").to_string_lossy());
        assert!(panels.says("already exists"));
        panels.click("Cancel");

        panels.shortcut(Modifiers::COMMAND, Key::O);
        panels.click("other.json");
        let seed = panels.document().seed;
        panels.click("Save");
        assert_eq!((on_disk(&panels, "world.json").document.seed, panels.document().seed), (seed, 77));

        panels.click("Regenerate");
        fs::write(panels.path("other.json"), "{ version: 1, seed: 780 }").unwrap();
        panels.wait_until(|panels| panels.says("The file has changed"));
        panels.click("Load the file");
        assert_eq!(panels.document().seed, 780);

        panels.click("Regenerate");
        panels.shortcut(Modifiers::COMMAND, Key::Q);
        panels.click("Don't save");
        assert!(panels.harness.state().0.files.quit && on_disk(&panels, "other.json").document.seed == 780);
    });
}

#[test]
fn work_that_builds_on_an_override_is_asked_about() {
    within_time(|| {
        let mut panels = Panels::editing(MEADOW, "Tools");
        panels.workspace().session = overridden(&panels.path("world.json"), &["forest=null"]);
        panels.settle();
        panels.click("Add one");
        panels.click_at(panels.on_screen([0.0, 0.0]));
        panels.shortcut(Modifiers::COMMAND, Key::S);
        assert!(panels.says("This run has forest=null"));
        assert_eq!(fs::read_to_string(panels.path("world.json")).unwrap(), MEADOW);
        panels.click("Save it all here");
        assert_eq!(on_disk(&panels, "world.json").document, *panels.document());
    });
}

#[test]
fn a_changed_elevation_file_is_built_again() {
    within_time(|| {
        let mut panels = Panels::open(r#"{ "heightmap": { "path": ".\\ramp.f32", "cellSize": 4 } }"#);
        let height = |panels: &mut Panels| panels.workspace().scene().unwrap().terrain.height_at(0.0, 0.0);
        assert_eq!(height(&mut panels), 8.0);
        fs::write(panels.path("new.f32"), bytemuck::cast_slice(&[30f32; 33 * 33])).unwrap();
        fs::rename(panels.path("new.f32"), panels.path("ramp.f32")).unwrap();
        panels.wait_until(|panels| height(panels) == 30.0);
    });
}
