//! The hour, the clock, the weather and the season.

use egui::{Slider, Ui};

use super::dials::row;
use super::segments;
use crate::app::hour::dawn;
use crate::app::skies::USUAL_SPEED;
use crate::app::workspace::Workspace;
use crate::editor::Weather;
use crate::world::Season;

const SPEEDS: [(&str, f64, &str); 4] = [
    ("Still", 0.0, "The clock stands still"),
    ("Real time", 1.0, "The clock runs as yours does"),
    ("60×", USUAL_SPEED, "A day in 24 minutes"),
    ("720×", 720.0, "A day in 2 minutes"),
];

fn time(ui: &mut Ui, workspace: &mut Workspace) {
    let mut hour = workspace.hour();
    let clock = format!("{:02}:{:02}", hour as u32, (hour.fract() * 60.0) as u32);
    if row(ui, "Time", Slider::new(&mut hour, 0.01..=23.99).smart_aim(false), &clock).changed() {
        workspace.set_hour(hour);
    }
    if let Some(index) = segments(ui, &["Dawn", "Noon", "Sunset", "Night"], None, |_| "For this latitude and season") {
        let dawn = dawn(workspace.document());
        workspace.set_hour([dawn, 12.0, 24.0 - dawn, 23.9][index]);
    }
    let chosen = SPEEDS.iter().position(|it| it.1 == workspace.skies.speed);
    if let Some(index) = segments(ui, &SPEEDS.map(|it| it.0), chosen, |index| SPEEDS[index].2) {
        workspace.skies.speed = SPEEDS[index].1;
    }
}

fn weather(ui: &mut Ui, workspace: &mut Workspace) {
    const FIRST_ROW: usize = 4;
    let names: Vec<_> = Weather::ALL.iter().map(|weather| weather.0).chain(["Changing"]).collect();
    let chosen =
        if workspace.skies.is_changing { Weather::ALL.len() } else { Weather::nearest(&workspace.document().view) };
    let dry = segments(ui, &names[..FIRST_ROW], Some(chosen), |_| "Clouds, mist, haze and wind");
    let help =
        ["Rain, or snow where it is cold", "A downpour, with wind and lightning", "The weather goes its own way"];
    let wet = segments(ui, &names[FIRST_ROW..], chosen.checked_sub(FIRST_ROW), |index| help[index]);
    let Some(index) = dry.or(wet.map(|index| index + FIRST_ROW)) else { return };
    workspace.skies.is_changing = index == Weather::ALL.len();
    match Weather::ALL.get(index) {
        Some(weather) => workspace.session.edit(|document| weather.set(&mut document.view)),
        None if workspace.skies.speed == 0.0 => workspace.skies.speed = USUAL_SPEED,
        None => {}
    }
}

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace) {
    time(ui, workspace);
    ui.add_space(3.0);
    weather(ui, workspace);
    ui.add_space(3.0);
    let current = Some(workspace.document().view.season as usize);
    let help = |_| "The season: foliage, flowers and how low the snow lies";
    if let Some(index) = segments(ui, &["Spring", "Summer", "Autumn", "Winter"], current, help) {
        workspace.session.edit(|document| document.view.season = Season::ALL[index]);
    }
}
