//! The clock, the weather and the sound, as the panel sets them.

use winit::keyboard::KeyCode;

use super::panels::{Panels, within_time};
use super::reveal::HILLS;

#[test]
fn each_time_of_day_is_one_click_and_suits_the_season() {
    within_time(|| {
        let mut panels = Panels::open(HILLS).tall();
        let mut at = |names: &[&str]| {
            names.iter().for_each(|name| panels.click(name));
            (panels.workspace().hour(), panels.workspace().view().sun_elevation)
        };
        let [dawn, noon, sunset, night] = ["Dawn", "Noon", "Sunset", "Night"].map(|name| at(&[name]));
        assert!((2.5..3.0).contains(&dawn.1) && (sunset.1 - dawn.1).abs() < 0.1 && dawn.0 < 6.0 && sunset.0 > 18.0);
        assert!(noon.1 == 56.0 && night.1 < -30.0);
        assert!(at(&["Winter", "Dawn"]).0 > 7.3 && at(&["Noon"]).1 == 27.0);
    });
}

#[test]
fn the_clock_runs_with_nobody_there_and_changes_nothing_in_the_world() {
    within_time(|| {
        let mut panels = Panels::open(HILLS).tall();
        for (name, minutes) in [("Real time", 1.0 / 6.0), ("60×", 10.0), ("720×", 120.0), ("Still", 0.0)] {
            panels.click(name);
            let before = panels.workspace().hour();
            assert!((0..100).all(|_| panels.workspace().live(0.1, false) == (minutes > 0.0)));
            assert!((60.0 * (panels.workspace().hour() - before) - minutes).abs() < 1e-6);
        }
        panels.click("Changing");
        assert!(panels.workspace().live(0.1, false) && !panels.workspace().session.has_unsaved_work());
    });
}

#[test]
fn rain_blends_in_and_lightning_and_sound_can_be_turned_off() {
    within_time(|| {
        let mut panels = Panels::open(HILLS).tall();
        panels.workspace().live(0.1, true);
        for (name, rain) in [("Shower", 0.4), ("Storm", 1.0)] {
            panels.click(name);
            assert!(panels.workspace().live(0.1, false) && panels.workspace().view().rain < rain);
            while panels.workspace().live(0.1, false) {}
            assert!(panels.workspace().view().rain == rain && panels.workspace().skies.past.soak > 0.6);
        }
        ["Picture", "Lightning", "Sound", "Mute"].into_iter().for_each(|name| panels.click(name));
        panels.control("Volume").set_value_accesskit(0.25);
        panels.catch_up();
        let (gui, workspace) = panels.harness.state_mut();
        assert!(workspace.settings.muted && !workspace.settings.lightning && workspace.settings.volume == 0.25);
        gui.key(KeyCode::KeyU, workspace);
        assert!(!workspace.settings.muted);
    });
}
