//! The tools, taken from the palette and used on the picture.

use egui::epaint::ColorMode;
use egui::{Key, Modifiers, Shape};
use serde_json::json;
use winit::keyboard::KeyCode;

use super::panels::{MEADOW, Panels, within_time};
use crate::Terrain;
use crate::app::colors::TRAIL;
use crate::app::edit::palette::{ROWS, name};
use crate::editor::Tool;
use crate::world::ReflowKind;

const PLACES: [[f64; 2]; 3] = [[-40.0, -30.0], [30.0, -20.0], [0.0, 40.0]];

fn use_tool(panels: &mut Panels, tool: Tool) {
    if tool.is_line() { panels.draw(&PLACES) } else { panels.drag(&PLACES.map(|place| panels.on_screen(place))) }
}

#[test]
fn every_tool_is_used_and_undone() {
    within_time(|| {
        let mut panels = Panels::editing(MEADOW, "Tools");
        for tool in ROWS.iter().flat_map(|row| row.2).copied().filter(|&tool| tool != Tool::Select) {
            panels.click(&name(tool));
            panels.changes(&name(tool), |panels| {
                use_tool(panels, tool);
                panels.settle();
                panels.harness.check_accessibility();
            });
            panels.settle();
        }
    });
}

#[test]
fn the_settings_of_the_tools_reach_their_entries() {
    within_time(|| {
        let mut panels = Panels::editing(MEADOW, "Tools");
        let mut last_edit = |tool: Tool, sliders: &[(&str, f64)], clicks: &[&str]| {
            panels.click(&name(tool));
            sliders.iter().for_each(|&(slider, value)| panels.control(slider).set_value_accesskit(value));
            panels.catch_up();
            clicks.iter().for_each(|label| panels.click(label));
            use_tool(&mut panels, tool);
            json!(panels.document().edits.last())
        };
        let raise = Tool::Sculpt(crate::world::SculptTool::Raise);
        let stroke = last_edit(raise, &[("Brush size", 20.0), ("Strength", 0.25), ("Soft edge", 0.5)], &[]);
        assert_eq!(["radius", "amount", "falloff"].map(|key| stroke[key].as_f64().unwrap()), [20.0, 0.5, 0.5]);
        let stroke = last_edit(Tool::Plant, &[("Density", 0.3)], &["Layer", "stones"]);
        assert_eq!((&stroke["density"], &stroke["layer"]), (&json!(0.3), &json!("stones")));
        let stroke = last_edit(Tool::Paint, &[("Strength", 0.4), ("Soft edge", 0.7)], &["5 rock"]);
        assert_eq!(["material", "strength", "falloff"].map(|key| stroke[key].as_f64().unwrap()), [5.0, 0.4, 0.7]);
        assert_eq!(last_edit(Tool::Erode, &[("Strength", 0.75)], &[])["gullies"], 1.5);
        last_edit(Tool::Place, &[], &["Layer", "forest", "Species", "palm", "Any turn"]);
        let tree = last_edit(Tool::Place, &[("Size", 2.0), ("Turn", 90.0)], &[]);
        assert_eq!([&tree["species"], &tree["scale"], &tree["rotation"]], [&json!("palm"), &json!(2.0), &json!(90.0)]);
    });
}

#[test]
fn a_drawn_trail_is_marked_on_the_map_and_its_width_starts_from_its_own() {
    within_time(|| {
        let mut panels = Panels::editing(MEADOW, "Tools");
        panels.click("Trail");
        panels.draw(&PLACES);
        panels.settle();
        panels.click("Width");
        assert_eq!((panels.document().roads[0].width, panels.says("Trail 1")), (Some(1.4), true));
        panels.click("Tiles");
        panels.settle();
        let map = panels.control("Map of the world").rect();
        let line = panels.harness.output().shapes.iter().find_map(|clipped| match &clipped.shape {
            Shape::Path(path) if path.stroke.color == ColorMode::Solid(TRAIL) => Some(&path.points),
            _ => None,
        });
        let last = *line.and_then(|points| points.last()).expect("no trail is drawn");
        assert!(last.distance(map.lerp_inside(egui::vec2(0.5, 0.7))) < 2.0, "{last} in {map}");
    });
}

#[test]
fn a_marker_is_selected_on_the_ground_dragged_and_deleted() {
    within_time(|| {
        let mut panels = Panels::editing(MEADOW, "Tools");
        panels.click_at(panels.on_screen([80.0, 80.0]));
        assert!(panels.says("Mill"));
        panels.changes("dragging", |panels| {
            panels.drag(&[[80.0, 80.0], [20.0, 30.0]].map(|place| panels.on_screen(place)));
            assert_eq!(panels.document().markers[1].position.unwrap().0.map(f64::round), [20.0, 30.0]);
        });
        panels.changes("Delete", |panels| panels.shortcut(Modifiers::NONE, Key::Delete));
    });
}

#[test]
fn a_region_changed_to_flatten_levels_to_its_own_ground() {
    within_time(|| {
        // A hill stands at the origin, and another in the region's notch, around the mean of its corners.
        let hills = r#"{ "layers": [{ "type": "mountain", "radius": 15 }, { "type": "mountain", "center": [55, -55], "radius": 12 },
            { "type": "flatten", "center": [0, 0], "height": 7, "mask": { "polygon": [[10, -100], [100, -100], [100, -10], [10, -10]],
            "height": { "max": 0.01 } } }],"#;
        let mut panels = Panels::editing(&MEADOW.replacen('{', hills, 1), "Tools");
        panels.click("Region");
        let corners = [[15, -90], [95, -90], [95, -20], [75, -20], [75, -72], [38, -72], [38, -20], [15, -20]];
        panels.draw(&corners.map(|corner| corner.map(f64::from)));
        panels.click("Type");
        panels.click("Flatten");
        let level =
            |panels: &mut Panels, x, z| Terrain::build(panels.workspace().session.world()).unwrap().height_at(x, z);
        assert_eq!(json!(panels.document().edits[0])["type"], "flatten");
        assert_eq!([level(&mut panels, 25.0, -50.0), level(&mut panels, 87.5, -50.0)], [7.0; 2]);

        // Moved onto the plain, it takes its level from there.
        panels.click("Select");
        panels.drag(&[[55.75, -50.5], [55.75, 55.0]].map(|place| panels.on_screen(place)));
        assert!(json!(panels.document().edits[0])["center"][1].as_f64().unwrap() > 40.0);
        assert_eq!(level(&mut panels, 25.0, 56.25), 0.0);
    });
}

#[test]
fn a_landform_in_an_eroded_world_is_eroded_and_leaves_other_tiles_alone() {
    within_time(|| {
        let world = MEADOW.replacen('{', r#"{ "terrain": {}, "hydrology": {},"#, 1);
        let mut panels = Panels::editing(&world, "Tiles");
        panels.click_map(0.25, 0.25);
        panels.click("Confine edits to tile 0");
        panels.click("Tools");
        panels.click("Mountain");
        let heights = |panels: &mut Panels| {
            let terrain = Terrain::build(panels.workspace().session.world()).unwrap();
            [0, 1, 2, 3].map(|tile| terrain.heights(terrain.lattice().tile_window(tile)).values)
        };
        let before = heights(&mut panels);
        panels.drag(&[[-30.0, -30.0], [10.0, 10.0]].map(|place| panels.on_screen(place)));
        let after = heights(&mut panels);
        assert!(after[0] != before[0] && after[1..] == before[1..]);

        panels.click("Water wears the next");
        panels.click_at(panels.on_screen([-70.0, -70.0]));
        assert_eq!(panels.document().edits.iter().map(|edit| edit.options.eroded).collect::<Vec<_>>(), [true, false]);
    });
}

#[test]
fn a_road_drawn_through_markers_is_linked_to_them() {
    within_time(|| {
        let mut panels = Panels::editing(MEADOW, "Tools");
        panels.click("Road");
        panels.click_at(panels.on_screen([-80.0, 80.0]) + crate::app::pins::STALK);
        panels.draw(&[[0.0, 0.0], [81.0, 82.0]]);
        let road = json!(panels.document().roads[0]);
        assert_eq!(
            [&road["waypoints"][0], &road["waypoints"][2], &road["followEdits"]],
            [&json!("inn"), &json!("mill"), &json!(true)]
        );
        assert!(road["waypoints"][1].is_array());

        panels.click("Select");
        panels.drag(&[[80.0, 80.0], [60.0, 40.0]].map(|place| panels.on_screen(place)));
        assert_eq!(json!(panels.document().roads[0]), road);
        assert_eq!(panels.document().markers[1].position.unwrap().0.map(f64::round), [60.0, 40.0]);
    });
}

#[test]
fn r_reseeds_only_a_world_that_nobody_has_edited() {
    within_time(|| {
        let mut panels = Panels::open(MEADOW);
        let reseeds = |panels: &mut Panels| {
            let (before, (gui, workspace)) = (panels.document().seed, panels.harness.state_mut());
            gui.key(KeyCode::KeyR, workspace);
            panels.catch_up();
            assert_eq!(panels.says("R new seed"), panels.document().seed != before);
            panels.document().seed != before
        };
        assert!(reseeds(&mut panels));
        panels.click("Edit");
        assert!(!reseeds(&mut panels) && panels.says("Regenerate is in the World tab"));
        panels.click("Mountain");
        panels.click_at(panels.on_screen([0.0, 0.0]));
        panels.click("World");
        panels.changes("Regenerate", |panels| panels.click("Regenerate"));
        panels.click("Edit");
        assert!(!reseeds(&mut panels));
    });
}

#[test]
fn a_copy_is_what_a_drag_moves() {
    within_time(|| {
        let mut panels = Panels::editing(MEADOW, "Tools");
        panels.click_at(panels.on_screen([80.0, 80.0]));
        panels.click("Copy");
        panels.drag(&[[80.0, 80.0], [40.0, 50.0]].map(|place| panels.on_screen(place)));
        let across: Vec<_> =
            panels.document().markers.iter().map(|marker| marker.position.unwrap().0[0].round()).collect();
        assert_eq!(across, [-80.0, 80.0, 40.0]);
    });
}

#[test]
fn a_river_on_flat_ground_stops_where_it_was_drawn_and_one_click_leads_it_round_a_hill() {
    within_time(|| {
        let mut panels = Panels::editing(&MEADOW.replace(r#""segments": 16"#, r#""segments": 64"#), "Tools");
        panels.click("River");
        panels.draw(&[[-70.0, -20.0], [50.0, -20.0]]);
        panels.settle();
        assert!(panels.document().hydrology.as_ref().unwrap().courses[0].ends_in_pool);
        panels.click("Mountain");
        panels.drag(&[[-30.0, -20.0], [-15.0, -20.0]].map(|place| panels.on_screen(place)));
        panels.settle();
        assert!(panels.says("has buried a river") && panels.document().reflow == ReflowKind::Beds);
        panels.click("Let rivers find their way round");
        panels.settle();
        assert!(!panels.says("has buried a river") && panels.workspace().warnings.is_empty());
        let terrain = &panels.workspace().scene().unwrap().terrain;
        let points = || terrain.features().rivers.iter().flat_map(|river| &river.points);
        assert!(points().all(|point| (point[2] + 20.0).abs() < 30.0) && terrain.water_at(-30.0, -20.0).is_none());
        assert!(points().any(|point| (point[0] + 30.0).abs() < 5.0), "{:?}", terrain.features().rivers);
    });
}
