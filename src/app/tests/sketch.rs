//! The Sketch tab, the Lake tool, and the ways of turning the view.

use egui::{Key, Modifiers, Pos2, vec2};
use winit::keyboard::KeyCode;

use super::panels::{MEADOW, Panels, within_time};
use crate::world::Shape;

const HILLS: &str = r#"{ "tileSize": 2000, "segments": 32, "tiles": [4, 4], "layers": [{ "type": "massifs", "height": 900 }],
    "hydrology": { "relief": 900, "resolution": 128, "seaLevel": -50 } }"#;

fn on_map(panels: &Panels, places: &[[f32; 2]]) -> Vec<Pos2> {
    let map = panels.control("Map of the sketch").rect();
    places.iter().map(|&[x, y]| map.lerp_inside(vec2(x, y))).collect()
}

fn stroke(panels: &mut Panels, pen: &str, places: &[[f32; 2]]) {
    panels.click(pen);
    panels.drag(&on_map(panels, places));
}

#[test]
fn every_pen_draws_a_stroke_that_can_be_moved_removed_and_undone() {
    within_time(|| {
        let mut panels = Panels::editing(HILLS, "Sketch");
        for pen in ["Peak", "Ridge", "River", "Lake", "Coast"] {
            panels.changes(pen, |panels| {
                stroke(panels, pen, &[[0.25, 0.25], [0.75, 0.25], [0.75, 0.75], [0.25, 0.75]]);
                panels.settle();
                panels.harness.check_accessibility();
                panels.changes("moving", |panels| stroke(panels, "Select", &[[0.25, 0.25], [0.3, 0.4]]));
                panels.changes("the button", |panels| panels.click(&format!("Remove {} 1", pen.to_lowercase())));
                stroke(panels, "Select", &[[0.25, 0.25]]);
                panels.changes("Delete", |panels| panels.shortcut(Modifiers::NONE, Key::Delete));
            });
        }
        stroke(&mut panels, "Lake", &[[0.5, 0.5]]);
        assert!(panels.document().sketch.is_none() && panels.says("Drag round its shore"));
    });
}

#[test]
fn a_peak_stands_where_it_is_clicked_on_every_seed_and_a_stroke_that_fails_is_named() {
    within_time(|| {
        let mut panels = Panels::editing(HILLS, "Sketch");
        stroke(&mut panels, "Peak", &[[0.25, 0.375]]);
        panels.control("Height").set_value_accesskit(800.0);
        panels.control("Dome to horn").set_value_accesskit(0.25);
        panels.catch_up();
        let peak = panels.document().sketch.as_ref().unwrap().peaks[0].clone();
        assert_eq!((peak.position.0, peak.height, peak.sharpness), ([-2000.0, -1000.0], 800.0, 0.25));
        panels.changes("New land", |panels| panels.click("New land"));
        panels.changes("R", |panels| {
            let (gui, workspace) = panels.harness.state_mut();
            gui.key(KeyCode::KeyR, workspace);
            panels.settle();
            assert!((panels.workspace().scene().unwrap().terrain.height_at(-2000.0, -1000.0) - 800.0).abs() < 60.0);
        });
        panels.settle();
        panels.click("See it");
        assert!(panels.is_centred_on(peak.position.0));
        stroke(&mut panels, "River", &[[0.1, 0.38], [0.9, 0.38]]);
        panels.settle();
        assert!(panels.says("Peak 1: ") && panels.says("river 1 is only"), "{:?}", panels.workspace().warnings);
    });
}

#[test]
fn a_new_sketch_opens_on_its_map() {
    within_time(|| {
        let mut panels = Panels::open(MEADOW);
        ["File", "New", "Sketch"].into_iter().for_each(|name| panels.click(name));
        assert!(panels.document().is_eroded() && panels.says("Click where the summit should be"));
    });
}

#[test]
fn keys_choose_the_pens() {
    within_time(|| {
        let mut panels = Panels::editing(HILLS, "Sketch");
        let hints = ["Drag along the crest", "Drag from the source", "Click a stroke", "Click where the summit"];
        for (key, hint) in [egui::Key::L, egui::Key::L, egui::Key::V, egui::Key::G].into_iter().zip(hints) {
            panels.shortcut(egui::Modifiers::NONE, key);
            assert!(panels.says(hint), "{hint}");
        }
    });
}

#[test]
fn one_click_moves_an_edit_under_the_erosion() {
    within_time(|| {
        let mut panels = Panels::editing(&MEADOW.replacen('{', r#"{ "terrain": {}, "hydrology": {},"#, 1), "Tools");
        panels.click("Mountain");
        panels.click_at(panels.on_screen([0.0, 0.0]));
        panels.click("Move under the erosion");
        assert!(matches!(&panels.document().layers[..], [layer] if matches!(layer.shape, Shape::Mountain(_))));
        panels.click("Lake");
        panels.draw(&[[-60.0, 20.0], [0.0, 70.0], [-60.0, 80.0]]);
        panels.click("Move under the erosion");
        assert!(panels.document().edits.is_empty() && panels.document().sketch.as_ref().unwrap().lakes.len() == 1);
    });
}

#[test]
fn the_view_turns_about_the_middle_of_the_picture_that_shows() {
    within_time(|| {
        let mut panels = Panels::editing(MEADOW, "Lists");
        ["Markers 2", "mill", "Go there"].into_iter().for_each(|name| panels.click(name));
        for button in ["Go there", "Face north", "From above"] {
            panels.workspace().pilot.as_mut().unwrap().camera.yaw += 1e-3;
            panels.click(button);
            let middle = panels.harness.state().0.picture.unwrap().center();
            assert!(panels.on_screen([80.0, 80.0]).distance(middle) < 5.0, "{button}");
            assert_eq!(panels.workspace().pilot.as_ref().unwrap().camera.yaw, 0.0);
        }
        assert!(panels.workspace().pilot.as_ref().unwrap().camera.pitch < -1.5);
    });
}
