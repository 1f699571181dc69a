//! Named places in the window: their list, their labels, and being taken to one.

use glam::DVec3;
use winit::keyboard::KeyCode;

use super::panels::{Panels, within_time};
use crate::app::pilot::{Place, Steering};

const HILL: &str = r#"{ "tileSize": 512, "segments": 512, "decor": false,
    "layers": [{ "type": "mountain", "center": [100, 0], "radius": 140, "height": 40 }],
    "roads": [{ "kind": "trail", "waypoints": [[-150, 0], [100, 0]] }] }"#;

/// With the list open, and the summit's name.
fn on_foot_at(x: f64, z: f64) -> (Panels, String) {
    let mut panels = Panels::open(HILL).tall();
    panels.wait_until(|panels| !panels.workspace().guide.places.is_empty());
    panels.workspace().pilot.as_mut().unwrap().put(Place { eye: [x, 0.0, z], yaw: 0.0, pitch: 0.0, on_foot: true });
    panels.click("Places");
    let name = panels.workspace().guide.places[0].name.clone();
    (panels, name)
}

#[test]
fn a_walker_is_taken_along_the_trail_to_the_summit_at_a_chosen_pace_and_greeted_there() {
    within_time(|| {
        let (mut panels, name) = on_foot_at(-150.0, 0.0);
        assert!(panels.says("250 m away, 40 m up") && !panels.says("on the summit"));
        panels.control("Pace").set_value_accesskit(8.0);
        panels.click(&name);
        assert!(panels.workspace().pilot.as_ref().is_some_and(|pilot| pilot.is_hiking() && pilot.pace == 8.0));
        panels.wait_until(|panels| {
            panels.workspace().steer(Steering::default(), 0.2);
            panels.workspace().notice().is_some()
        });
        assert!(panels.workspace().notice().unwrap().0.starts_with(&format!("{name}\nYou climbed 3")));
        panels.wait_until(|panels| panels.says("on the summit"));
    });
}

#[test]
fn a_step_ends_a_hike_and_with_no_trail_at_hand_one_is_flown_there() {
    within_time(|| {
        let (mut panels, name) = on_foot_at(-150.0, 0.0);
        panels.click(&name);
        panels.workspace().steer(Steering { push: DVec3::X, ..Steering::default() }, 0.1);
        assert!(!panels.workspace().pilot.as_ref().unwrap().is_hiking());

        let (mut panels, name) = on_foot_at(-200.0, 200.0);
        panels.click(&name);
        panels.wait_until(|panels| {
            panels.workspace().steer(Steering::default(), 0.2);
            panels.says("on the summit")
        });
    });
}

#[test]
fn names_are_shown_on_the_land_by_a_key_or_a_box() {
    within_time(|| {
        let (mut panels, _) = on_foot_at(-150.0, 0.0);
        panels.click("Names on the land");
        assert!(panels.workspace().guide.shows_labels);
        let (gui, workspace) = panels.harness.state_mut();
        gui.key(KeyCode::KeyL, workspace);
        assert!(!panels.workspace().guide.shows_labels);
    });
}

#[test]
#[ignore = "needs an adapter"]
fn a_film_is_set_up_and_cancelled_and_one_that_cannot_be_made_says_why() {
    within_time(|| {
        let (mut panels, _) = on_foot_at(0.0, 0.0);
        ["Film", "360p", "Trail", "The sun sets meanwhile"].into_iter().for_each(|label| panels.click(label));
        panels.control("Length").set_value_accesskit(200.0);
        panels.wait_until(|panels| panels.says("200 s"));
        ["Make the film", "Cancel the film", "Bookmarks", "Make the film"]
            .into_iter()
            .for_each(|label| panels.click(label));
        panels.wait_until(|panels| panels.says("needs two"));
    });
}

#[test]
fn the_large_map_zooms_and_a_click_on_a_trails_profile_lands_there() {
    within_time(|| {
        let (mut panels, _) = on_foot_at(-200.0, 200.0);
        ["Map", "Large map"].into_iter().for_each(|label| panels.click(label));
        panels.wait_until(|panels| panels.says("Contours every 2 m") && panels.says("m long, 40 m of climbing"));
        ["Zoom in", "Zoom in", "Zoom in", "Zoom out"].into_iter().for_each(|label| panels.click(label));
        panels.wait_until(|panels| panels.says("Contours every 1 m"));
        panels.click_at(panels.control("Profile of Trail").rect().lerp_inside(egui::vec2(0.99, 0.5)));
        panels.settle();
        assert!(panels.workspace().pilot.as_ref().unwrap().camera.eye.y > 30.0);
    });
}

#[test]
fn the_worlds_edge_says_what_it_is() {
    within_time(|| on_foot_at(254.0, 0.0).0.wait_until(|panels| panels.says("edge of the world")));
}
