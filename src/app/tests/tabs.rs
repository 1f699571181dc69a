//! The controls that are not made from the schema.

use egui::FontId;

use super::panels::{MEADOW, Panels, within_time};
use crate::explore::Quality;
use crate::foundation::capital;
use crate::world::Stage;

fn eye(panels: &mut Panels) -> glam::DVec3 {
    panels.workspace().pilot.as_ref().unwrap().camera.eye
}

#[test]
fn the_viewer_moves_the_camera_and_keeps_its_settings() {
    within_time(|| {
        let mut panels = Panels::editing(MEADOW, "World").tall();
        for (button, state) in [("Walk", [true, false]), ("Scenic flight", [false, true]), ("Fly", [false; 2])] {
            panels.click(button);
            let pilot = panels.workspace().pilot.as_ref().unwrap();
            assert_eq!([pilot.is_walking(), pilot.is_touring()], state);
        }
        panels.changes("the time", |panels| {
            panels.control("Time").set_value_accesskit(9.0);
            panels.catch_up();
        });
        panels.click_map(0.75, 0.25);
        assert_eq!([eye(&mut panels).x, eye(&mut panels).z].map(f64::round), [50.0, -50.0]);

        panels.click("Places");
        for (button, x) in [("mill", 80.0), ("Go", -50.0), ("inn", -80.0), ("Opening view", -50.0)] {
            panels.click(button);
            assert_eq!(eye(&mut panels).x.round(), x, "{button}");
        }
        ["Bookmark this view", "×"].into_iter().for_each(|name| panels.changes(name, |panels| panels.click(name)));
        panels.changes("renaming", |panels| {
            panels.click("Bookmark name");
            panels.retype("Above");
        });

        ["Picture", "High", "Wind, water and clouds move"].into_iter().for_each(|name| panels.click(name));
        panels.control("Render scale").set_value_accesskit(0.75);
        panels.catch_up();
        let settings = &panels.workspace().settings;
        assert_eq!(
            (settings.quality, settings.animate, settings.render_scale),
            (Some(Quality::High), Some(true), Some(0.75))
        );
        panels.harness.check_accessibility();
    });
}

#[test]
fn stages_are_shown_and_switched_off_and_overlays_chosen() {
    within_time(|| {
        let mut panels = Panels::editing(MEADOW, "Pipeline");
        for stage in Stage::ALL {
            let name = capital(stage.name());
            panels.changes(&name, |panels| panels.click(&name));
            panels.click(&format!("{name} stage"));
            panels.settle();
            assert_eq!(
                panels.workspace().scene().unwrap().terrain.document().forest.is_some(),
                stage == Stage::Scatter
            );
        }
        panels.click("Solve the land again");
        assert!(panels.workspace().rebuild);
        panels.click("Overlay");
        panels.click("slope");
        panels.wait_until(|panels| panels.workspace().scene().unwrap().presentation.overlay.is_some());
        panels.harness.check_accessibility();
        panels.click("Export stage");
        assert!(panels.says("Only the selected tiles"));
    });
}

#[test]
fn a_change_makes_its_own_stage_stale_and_those_after_it() {
    within_time(|| {
        let mut panels =
            Panels::editing(&MEADOW.replacen('{', r#"{ "heightmap": { "path": "ramp.f32" },"#, 1), "Pipeline");
        let first_stale_after = |panels: &mut Panels, change: &dyn Fn(&mut Panels)| {
            let is_cached = |panels: &Panels, stage: Stage| {
                let state = panels.control(&format!("{} stage", capital(stage.name()))).value();
                state.is_some_and(|state| state == "ready")
            };
            panels.wait_until(|panels| Stage::ALL.iter().all(|&stage| is_cached(panels, stage)));
            change(panels);
            panels.harness.step();
            Stage::ALL.into_iter().find(|&stage| !is_cached(panels, stage))
        };
        let rename =
            |panels: &mut Panels| panels.workspace().session.edit(|document| document.markers[0].name = "x".into());
        assert_eq!(first_stale_after(&mut panels, &rename), None);
        let fell = |panels: &mut Panels| panels.workspace().session.edit(|document| document.forest = None);
        assert_eq!(first_stale_after(&mut panels, &fell), Some(Stage::Scatter));
        let repaint = |panels: &mut Panels| {
            std::fs::write(panels.path("ramp.f32"), [0; 33 * 33 * 4]).unwrap();
            assert!(panels.workspace().session.check_assets());
        };
        assert_eq!(first_stale_after(&mut panels, &repaint), Some(Stage::Base));
    });
}

#[test]
fn entries_are_reordered_switched_off_and_visited() {
    within_time(|| {
        let edits =
            r#"{ "edits": [{ "type": "crater" }, { "type": "mountain", "center": [60, 0] }, { "type": "ridge" }],"#;
        let mut panels = Panels::editing(&MEADOW.replacen('{', edits, 1), "Lists");
        panels.click("Edits 3");
        for button in ["Earlier", "Later", "Switches it on or off"] {
            panels.click("mountain");
            panels.changes(button, |panels| panels.click(button));
        }
        panels.click("Go there");
        assert!(panels.is_centred_on([60.0, 0.0]));
    });
}

#[test]
fn tiles_are_changed_shown_alone_and_exported() {
    within_time(|| {
        let mut panels = Panels::editing(MEADOW, "Tiles");
        panels.click_map(0.75, 0.25);
        panels.changes("Widen the map", |panels| panels.click("Widen the map"));
        panels.changes("Remove ground", |panels| {
            panels.click("Remove ground");
            panels.settle();
            panels.changes("Add ground", |panels| panels.click("Add ground"));
        });
        panels.settle();
        panels.click("Go there");
        assert!(panels.is_centred_on([50.0, -50.0]));
        panels.click("Show it alone");
        assert_eq!(panels.workspace().presentation.only_tile, Some(1));

        ["Export selection…", "Options", "Splat map resolution", "A range of my own"]
            .into_iter()
            .for_each(|name| panels.click(name));
        panels.harness.check_accessibility();
        panels.click("The world, with room to edit");
        ["Unreal", "The world as one landscape", "Export"].into_iter().for_each(|name| panels.click(name));
        panels.wait_until(|panels| panels.says("world-unreal: "));
        assert!(panels.path("world-unreal/height.png").exists());
        ["Blender", "One glTF file", "always", "above 20,000 trees", "never"]
            .into_iter()
            .for_each(|name| panels.click(name));
        panels.click("Export");
        panels.wait_until(|panels| panels.says("world-export.glb: "));
        let glb = gltf::Gltf::open(panels.path("world-export.glb")).unwrap();
        assert_eq!(glb.extensions_used().find(|name| name.contains("instancing")), None);
        ["A heightmap", "Floats", "Export"].into_iter().for_each(|name| panels.click(name));
        panels.wait_until(|panels| panels.says("world-export.f32: "));
        assert_eq!(panels.path("world-export.f32").metadata().unwrap().len(), 17 * 17 * 4);
    });
}

#[test]
#[ignore = "needs a system font for Chinese, Japanese and Korean"]
fn names_in_any_script_have_their_glyphs() {
    within_time(|| {
        let names = "黄山 ふじ 한라산";
        let mut panels = Panels::editing(&MEADOW.replace("mill", names), "Lists");
        panels.click("Markers 2");
        panels.click(names);
        assert!(panels.harness.ctx.fonts_mut(|fonts| fonts.has_glyphs(&FontId::proportional(13.0), names)));
    });
}

#[test]
#[ignore = "needs an adapter"]
fn a_screenshot_that_fails_is_a_message() {
    within_time(|| {
        let mut panels = Panels::open(MEADOW);
        panels.workspace().screenshot([100_000, 100_000], false);
        panels.wait_until(|panels| panels.says("No screenshot") && panels.says("at most"));
    });
}
