//! The viewer's own controls: seeds, worlds, dials, settings, and what floats over the picture.

use egui::{FontId, Key, Modifiers};
use glam::{DVec3, Vec2};
use winit::keyboard::KeyCode;

use super::panels::{MEADOW, Panels, within_time};
use super::reveal::{HILLS, pilot};
use crate::app::panel::WORLDS;
use crate::app::picture::Picture;
use crate::app::seeds::Seeds;
use crate::app::theme::icon;
use crate::app::{LINGER, Pace, form};
use crate::editor::Session;
use crate::explore::{Camera, Quality};
use crate::world::BUILT_IN;

fn press(panels: &mut Panels, key: KeyCode) {
    let (gui, workspace) = panels.harness.state_mut();
    gui.key(key, workspace);
    panels.settle();
}

fn slide(panels: &mut Panels, name: &str, value: f64) {
    panels.control(name).set_value_accesskit(value);
    panels.catch_up();
}

#[test]
fn seeds_are_gone_back_to_as_they_were_left_and_none_is_lost() {
    within_time(|| {
        let mut panels = Panels::open(HILLS);
        let away = Camera::looking(DVec3::new(10.0, 400.0, 20.0), DVec3::ZERO);
        pilot(&mut panels).show(away);
        panels.settle();
        let mut seeds = vec![1];
        for _ in 0..2 {
            press(&mut panels, KeyCode::KeyR);
            seeds.push(panels.document().seed);
        }
        panels.click("Previous seed");
        assert_eq!(panels.document().seed, seeds[1]);
        press(&mut panels, KeyCode::BracketLeft);
        assert_eq!((panels.document().seed, pilot(&mut panels).camera), (1, away));
        press(&mut panels, KeyCode::BracketLeft);
        panels.click("Next seed");
        press(&mut panels, KeyCode::BracketRight);
        assert_eq!(panels.document().seed, seeds[2]);

        panels.control("Seed 1").click_accesskit();
        panels.settle();
        press(&mut panels, KeyCode::KeyR);
        let seen: Vec<_> = panels.workspace().seeds.seen.iter().map(|seen| seen.seed).collect();
        assert_eq!((&seen[..3], seen.len()), (&seeds[..], 4));
        panels.harness.check_accessibility();
    });
}

#[test]
fn a_star_keeps_a_place_with_its_dials_across_worlds_and_runs() {
    within_time(|| {
        let mut panels = Panels::open(HILLS);
        ["Worlds", "alpine"].into_iter().for_each(|name| panels.click(name));
        panels.settle();
        ["Regenerate", "Misty"].into_iter().for_each(|name| panels.click(name));
        panels.settle();
        let (kept, camera) = (panels.document().clone(), pilot(&mut panels).camera);
        panels.click("Star");
        let state = panels.path("state");
        panels.workspace().session = Session::open(&panels.path("world.json")).unwrap();
        panels.workspace().seeds = Seeds::new(&state, 1);
        panels.settle();

        ["Worlds", &format!("alpine {}", kept.seed)].into_iter().for_each(|name| panels.click(name));
        panels.settle();
        assert_eq!((panels.document().clone(), pilot(&mut panels).camera), (kept, camera));
        press(&mut panels, KeyCode::KeyK);
        assert!(panels.workspace().star().is_none() && Seeds::new(&state, 1).stars.is_empty());
    });
}

#[test]
fn each_place_of_a_seed_has_its_own_star() {
    within_time(|| {
        let mut panels = Panels::open(HILLS);
        let cameras = [100.0, 200.0].map(|x| Camera::looking(DVec3::new(x, 400.0, 20.0), DVec3::ZERO));
        for (camera, stars) in [(cameras[0], 1), (cameras[1], 2), (cameras[0], 1)] {
            pilot(&mut panels).show(camera);
            panels.settle();
            press(&mut panels, KeyCode::KeyK);
            assert_eq!(Seeds::new(&panels.path("state"), 1).stars.len(), stars);
        }
        assert_eq!(panels.workspace().seeds.stars[0].visit.place.unwrap().eye[0], 200.0);
    });
}

#[test]
fn a_bookmark_on_a_built_in_world_is_kept_and_belongs_to_its_seed() {
    within_time(|| {
        let mut panels = Panels::open(HILLS).tall();
        let go = |panels: &mut Panels, labels: &[&str]| {
            labels.iter().for_each(|label| panels.click(label));
            panels.settle();
        };
        go(&mut panels, &["Worlds", "alpine"]);
        let (seed, eye) = (panels.document().seed, DVec3::new(10.0, 400.0, 20.0));
        pilot(&mut panels).show(Camera::looking(eye, DVec3::ZERO));
        panels.settle();
        go(&mut panels, &["Star", "Places", "Bookmark this view"]);
        assert_eq!(panels.document().view.bookmarks.len(), 1);
        go(&mut panels, &["Worlds", "playground"]);
        assert_eq!(panels.workspace().session.name(), "playground");
        go(&mut panels, &["Worlds", &format!("alpine {seed}")]);
        assert_eq!(panels.document().view.bookmarks.len(), 1);

        press(&mut panels, KeyCode::KeyR);
        assert!(pilot(&mut panels).camera.eye.distance(eye) > 10.0);
        press(&mut panels, KeyCode::Digit1);
        assert_eq!((panels.document().seed, pilot(&mut panels).camera.eye), (seed, eye));
        go(&mut panels, &["×", "Worlds", "playground"]);
        go(&mut panels, &["Worlds", "alpine"]);
        assert!(panels.document().view.bookmarks.is_empty());
    });
}

#[test]
fn a_surprise_is_another_land_and_another_seed() {
    within_time(|| {
        let mut panels = Panels::open(HILLS);
        ["Worlds", "Surprise me"].into_iter().for_each(|name| panels.click(name));
        panels.wait_until(|panels| !panels.document().biomes.is_empty());
        let name = panels.workspace().session.name();
        assert!(WORLDS[..5].iter().any(|(land, ..)| *land == name) && panels.document().seed != 1, "{name}");
    });
}

#[test]
fn a_real_place_opens_dressed_and_one_click_changes_its_biome() {
    within_time(|| {
        let mut panels = Panels::open(MEADOW).tall();
        panels.workspace().session = Session::open(&panels.path("ramp.f32")).unwrap();
        panels.settle();
        assert_eq!(panels.document().biomes[0].name.0, "woodland");
        for name in ["Alpine", "Desert", "Prairie", "Tropical", "Tundra", "Wetland"] {
            panels.click(name);
            assert_eq!(panels.document().biomes[0].name.0, name.to_lowercase());
        }
        ["Edit", "Export"].into_iter().for_each(|name| panels.click(name));
        assert!(panels.says("dressed"));
    });
}

#[test]
fn every_built_in_world_has_a_picture_in_the_picker() {
    assert_eq!(WORLDS.len(), BUILT_IN.len());
    for (name, _) in BUILT_IN {
        assert!(WORLDS.iter().any(|(known, _, png)| known == name && Picture::decode(png).is_some()), "{name}");
    }
}

#[test]
fn every_dial_changes_the_world_and_keeps_the_camera() {
    within_time(|| {
        let mut panels = Panels::editing(&HILLS.replacen('{', r#"{ "forest": { "count": 500 },"#, 1), "World").tall();
        let dials = [("Height", 60.0), ("Ruggedness", 0.9), ("Snow line", 30.0), ("Tree line", 50.0), ("Rivers", 2.0)];
        let eye = pilot(&mut panels).camera.eye;
        for (name, value) in dials.into_iter().chain([("Sea level", 20.0), ("Time", 9.0)]) {
            panels.changes(name, |panels| {
                slide(panels, name, value);
                panels.settle();
            });
            panels.settle();
        }
        let choices = ["Clear", "Misty", "Cloudy", "Spring", "Autumn", "Winter"];
        choices.into_iter().for_each(|name| panels.changes(name, |panels| panels.click(name)));
        assert_eq!(pilot(&mut panels).camera.eye, eye);
    });
}

#[test]
fn every_setting_is_changed_and_takes_effect() {
    within_time(|| {
        let mut panels = Panels::open(MEADOW).tall();
        let names =
            ["Picture", "Controls", "Invert the mouse", "Head bob", "A new seed keeps the camera", "Full screen"];
        names.into_iter().chain(["Medium"]).for_each(|name| panels.click(name));
        assert_eq!(panels.workspace().quality(), Quality::Medium);
        panels.click("Auto");
        for (name, value) in [("Field of view", 70.0), ("Mouse speed", 2.0), ("Interface", 1.5)] {
            slide(&mut panels, name, value);
        }
        panels.settle();
        let settings = panels.workspace().settings.clone();
        assert!(settings.quality.is_none() && settings.keep_camera && settings.full_screen);
        assert!(settings.turn_for(Vec2::splat(100.0)).abs_diff_eq(Vec2::new(0.5, -0.5), 1e-4));
        assert_eq!((pilot(&mut panels).camera.fov, pilot(&mut panels).head_bob), (70.0, true));
        assert_eq!(panels.harness.ctx.zoom_factor(), 1.5);
        press(&mut panels, KeyCode::F11);
        assert!(!panels.workspace().settings.full_screen);
        panels.harness.check_accessibility();
    });
}

#[test]
fn the_large_map_lands_the_walker_who_then_has_a_compass() {
    within_time(|| {
        let mut panels = Panels::open(HILLS).tall();
        assert!(!panels.says(" away, "));
        ["Map", "Large map"].into_iter().for_each(|name| panels.click(name));
        panels.shortcut(Modifiers::NONE, Key::Escape);
        assert!(!panels.says("Large map of the world"));
        press(&mut panels, KeyCode::KeyM);
        panels.wait_until(|panels| panels.says("Contours every 5 m"));
        panels.click_at(panels.control("Large map of the world").rect().lerp_inside(egui::vec2(0.75, 0.25)));
        panels.settle();
        let eye = pilot(&mut panels).camera.eye;
        assert!(eye.with_y(0.0).distance(DVec3::new(150.0, 0.0, -150.0)) < 60.0, "{eye}");
        assert!(panels.says(&format!("{:.0} m", eye.y - 1.7)) && !panels.says("Large map of the world"));
        press(&mut panels, KeyCode::KeyX);
        assert!(panels.says("X stops"));
    });
}

#[test]
fn keys_are_listed_in_the_words_of_the_system() {
    within_time(|| {
        let mut panels = Panels::open(MEADOW);
        panels.harness.ctx.set_os(egui::os::OperatingSystem::Windows);
        panels.click("Keys");
        assert!(panels.says("Ctrl+S") && panels.says("Keep going"));
        panels.harness.ctx.set_os(egui::os::OperatingSystem::Mac);
        panels.catch_up();
        assert!(panels.says("Cmd+S") && !panels.says("Ctrl+"));
        press(&mut panels, KeyCode::F1);
        assert!(!panels.says("Keep going"));
        ["Edit", "Keys"].into_iter().for_each(|name| panels.click(name));
        assert!(
            panels.says("Mountain, Crater, Plateau, Marker")
                && panels.says("Finish a line")
                && !panels.says("New seed")
        );
        press(&mut panels, KeyCode::F1);

        panels.shortcut(Modifiers::COMMAND, Key::O);
        assert!(panels.says("drop one"));
        panels.workspace().takes_drops = false;
        panels.catch_up();
        assert!(!panels.says("drop one"));
    });
}

#[test]
fn warnings_wait_behind_a_badge() {
    within_time(|| {
        let mut panels = Panels::open(MEADOW);
        panels.workspace().warnings = vec!["raise `maxGrade`".into()];
        panels.catch_up();
        assert!(!panels.says("raise"));
        panels.click("Warnings");
        assert!(panels.says("raise “Steepest grade”"));
    });
}

#[test]
fn help_has_no_backticks_and_icons_need_no_system_font() {
    assert_eq!(form::plain("Needs `hydrology.riverForms`; or `none`."), "Needs “River forms”; or “None”.");
    let context = egui::Context::default();
    context.set_fonts(crate::app::fonts::own_fonts());
    context.run_ui(egui::RawInput::default(), |_| {}).textures_delta.clear();
    for icon in icon::ALL {
        assert!(context.fonts_mut(|fonts| fonts.has_glyphs(&FontId::proportional(13.0), icon)), "{icon}");
    }
}

#[test]
fn animation_alone_slows_to_its_cap_and_a_still_picture_rests() {
    let pace = |is_moving, animates, is_unfinished, since| Pace::of(true, is_moving, animates, is_unfinished, since);
    assert_eq!(pace(false, true, true, 2 * LINGER), Pace::Ambient);
    assert_eq!([pace(false, true, true, LINGER / 2), pace(true, true, true, 9 * LINGER)], [Pace::Full; 2]);
    assert_eq!([true, false].map(|rough| pace(false, false, rough, 2 * LINGER)), [Pace::Full, Pace::Resting]);
}
