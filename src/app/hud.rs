//! What floats over the picture: a hint of the keys, progress, notices and the badge of warnings.

use std::time::Duration;

use egui::{Align2, Area, Button, Color32, Context, Id, Popup, ProgressBar, RichText, ScrollArea, Ui};

use super::colors::{ERROR, WARNING};
use super::form;
use super::theme::{self, icon};
use super::workspace::Workspace;
use crate::foundation::capital;
use crate::world::ReflowKind;

fn area(within: egui::Rect, name: &str, anchor: Align2) -> Area {
    Area::new(Id::unique(name)).pivot(anchor).fixed_pos(anchor.pos_in_rect(&within.shrink(10.0)))
}

pub(super) fn float(context: &Context, within: egui::Rect, name: &str, anchor: Align2, body: impl FnOnce(&mut Ui)) {
    area(within, name, anchor).interactable(false).show(context, |ui| {
        ui.set_max_width((within.width() - 60.0).max(50.0));
        theme::chip().show(ui, body);
    });
}

/// The keys that matter most just now, along the bottom of `within`.
pub(super) fn hint(
    context: &Context,
    within: egui::Rect,
    workspace: &Workspace,
    look: &str,
    reseeds: bool,
    has_map: bool,
) {
    let Some(pilot) = &workspace.pilot else { return };
    let moving = match pilot.is_walking() {
        true if pilot.is_hiking() => format!("Wheel {:.1}× pace · WASD stops", pilot.pace),
        true if pilot.keeps_going => "X stops · F fly".into(),
        true => "WASD walk · X keep walking · F fly".into(),
        false => format!("WASD fly · Wheel {:.0} m/s · F walk", pilot.speed),
    };
    if workspace.photo.is_some() {
        let hint = format!("{look} · WASD, E, Q move · Wheel {:.0} m/s · F12 saves · O leaves", pilot.speed);
        return float(context, within, "keys", Align2::CENTER_BOTTOM, |ui| {
            _ = ui.colored_label(Color32::from_gray(225), hint)
        });
    }
    let (seed, map) = (if reseeds { " · R new seed" } else { "" }, if has_map { " · M map" } else { "" });
    let hint = format!("{look} · {moving}{seed}{map} · F1 keys");
    float(context, within, "keys", Align2::CENTER_BOTTOM, |ui| _ = ui.colored_label(Color32::from_gray(225), hint));
}

/// What a stage of the build is called.
fn doing(stage: &str) -> String {
    match stage {
        "base" | "layers" => "Raising the mountains".into(),
        "hydrology" => "Carving the valleys".into(),
        "roads" => "Finding the ways".into(),
        "drawing" => "Preparing the view".into(),
        other => capital(other),
    }
}

/// Progress, notices and errors, along the top of `within`.
pub(super) fn status(context: &Context, within: egui::Rect, workspace: &Workspace) {
    let progress = workspace.builder.progress().filter(|(stage, _)| !matches!(*stage, "" | "edits"));
    let notice = workspace.notice();
    let errors: Vec<_> = workspace.alarm.iter().chain(&workspace.failure).collect();
    if progress.is_none() && notice.is_none() && errors.is_empty() && !workspace.is_drawing_screenshot() {
        return;
    }
    float(context, within, "status", Align2::CENTER_TOP, |ui| {
        if let Some((stage, fraction)) = progress {
            ui.colored_label(Color32::WHITE, doing(stage));
            ui.add(ProgressBar::new(fraction).desired_width(180.0).desired_height(4.0));
            context.request_repaint_after(Duration::from_millis(150));
        }
        if workspace.is_drawing_screenshot() {
            ui.colored_label(Color32::WHITE, "Drawing the screenshot at the best quality…");
        }
        if let Some((text, left)) = notice {
            ui.colored_label(Color32::WHITE, text);
            context.request_repaint_after(left);
        }
        errors.into_iter().for_each(|error| _ = ui.colored_label(ERROR, error));
    });
}

/// Says that an edit has buried a river, under the badge of warnings, and offers to lead it round.
pub(super) fn buried_rivers(context: &Context, within: egui::Rect, workspace: &mut Workspace) {
    let is_buried = workspace.scene().is_some_and(|scene| scene.terrain.has_buried_rivers());
    if !is_buried || workspace.document().reflow == ReflowKind::Detours {
        return;
    }
    area(within.with_min_y(within.top() + 30.0), "buried rivers", Align2::RIGHT_TOP).show(context, |ui| {
        theme::chip().show(ui, |ui| {
            ui.colored_label(WARNING, "An edit has buried a river.");
            let help = "The water backs up until it finds a way, and cuts a channel there. Nothing else changes.";
            if ui.button("Let rivers find their way round").on_hover_text(help).clicked() {
                workspace.session.edit(|document| document.reflow = ReflowKind::Detours);
            }
        })
    });
}

/// The count of the world's warnings in a corner of `within`, which lists them when it is clicked.
pub(super) fn warnings(context: &Context, within: egui::Rect, warnings: &[String]) {
    if warnings.is_empty() {
        return;
    }
    area(within, "warnings", Align2::RIGHT_TOP).show(context, |ui| {
        let count = RichText::new(format!("{} {}", icon::WARNING, warnings.len())).color(WARNING);
        let badge = ui.add(Button::new(count).fill(theme::chip().fill)).accessible_name("Warnings");
        Popup::menu(&badge.on_hover_text("This world has warnings")).show(|ui| {
            ui.set_width(380.0f32.min(within.width()));
            let list =
                |ui: &mut Ui| warnings.iter().for_each(|text| _ = ui.add(egui::Label::new(form::plain(text)).wrap()));
            ScrollArea::vertical().max_height(300.0).show(ui, list);
        });
    });
}
