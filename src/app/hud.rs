//! What floats over the picture: key help, progress, notices and warnings.

use std::time::Duration;

use egui::{Align2, Area, Color32, Context, Frame, Id, ProgressBar, RichText, Ui, vec2};

use super::colors::{ERROR, WARNING};
use super::workspace::Workspace;

const WARNINGS_SHOWN: usize = 3;

fn float(context: &Context, area: egui::Rect, name: &str, anchor: Align2, body: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(Color32::from_black_alpha(160)).corner_radius(6).inner_margin(vec2(10.0, 5.0));
    let area = area.shrink(10.0);
    Area::new(Id::unique(name)).pivot(anchor).fixed_pos(anchor.pos_in_rect(&area)).interactable(false).show(
        context,
        |ui| {
            ui.set_max_width((area.width() - 40.0).max(50.0));
            frame.show(ui, body);
        },
    );
}

/// Key help, along the bottom of `area`.
pub(super) fn keys(
    context: &Context,
    area: egui::Rect,
    workspace: &Workspace,
    captured: bool,
    editing: bool,
    reseeds: bool,
) {
    if let Some(pilot) = &workspace.pilot {
        let look = if captured {
            "Esc frees the mouse"
        } else if editing {
            "Right-drag to look"
        } else {
            "Drag or click to look"
        };
        let moving = match pilot.is_walking() {
            true => "WASD walk · Space jump · Shift run · F fly".into(),
            false => format!("WASD fly · E/Q up, down · Shift fast · Wheel {:.0} m/s · F walk", pilot.speed),
        };
        let seed = if reseeds { " · R new seed" } else { "" };
        let help = format!("{look} · {moving}{seed} · H hide · F12 screenshot");
        float(context, area, "keys", Align2::CENTER_BOTTOM, |ui| {
            _ = ui.label(RichText::new(help).color(Color32::from_gray(225)))
        });
    }
}

/// Progress, notices and warnings, along the top of `area`.
pub(super) fn status(context: &Context, area: egui::Rect, workspace: &Workspace) {
    let progress = workspace.builder.progress().filter(|(stage, _)| !matches!(*stage, "" | "edits"));
    let notice = workspace.notice();
    let errors: Vec<_> = workspace.alarm.iter().chain(&workspace.failure).collect();
    if progress.is_none() && notice.is_none() && errors.is_empty() && workspace.warnings.is_empty() {
        return;
    }
    float(context, area, "status", Align2::CENTER_TOP, |ui| {
        if let Some((stage, fraction)) = progress {
            ui.add(ProgressBar::new(fraction).desired_width(220.0).text(super::form::label(stage)));
            context.request_repaint_after(Duration::from_millis(150));
        }
        if let Some((text, left)) = notice {
            ui.colored_label(Color32::WHITE, text);
            context.request_repaint_after(left);
        }
        errors.into_iter().for_each(|error| _ = ui.colored_label(ERROR, error));
        workspace.warnings.iter().take(WARNINGS_SHOWN).for_each(|warning| _ = ui.colored_label(WARNING, warning));
        if workspace.warnings.len() > WARNINGS_SHOWN {
            ui.colored_label(WARNING, "`ridgeline check` lists the other warnings");
        }
    });
}
