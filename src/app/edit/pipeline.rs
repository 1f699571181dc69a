//! The Pipeline tab: every stage with its thumbnail, time and state, and the spread of the heights.

use std::sync::{Arc, Weak};
use std::time::Duration;

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, vec2};

use super::card::{State, card};
use super::export::Exporter;
use super::thumbnails::Thumbnails;
use crate::app::form;
use crate::app::workspace::Workspace;
use crate::explore::Relief;
use crate::foundation::capital;
use crate::world::{Kind, Stage};

const BINS: usize = 64;

#[derive(Default)]
pub(super) struct Pipeline {
    /// What each stage took when it last ran.
    times: [Option<Duration>; Stage::ALL.len()],
    thumbnails: Thumbnails,
    histogram: (Weak<Relief>, Vec<u32>),
}

fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds >= 1.0 => format!("{seconds:.1} s"),
        seconds if seconds >= 0.01 => format!("{:.0} ms", seconds * 1e3),
        seconds => format!("{:.1} ms", seconds * 1e3),
    }
}

impl Pipeline {
    /// A build that reuses a stage has no time for it, so each is remembered from the build that ran it.
    pub fn note_times(&mut self, workspace: &Workspace) {
        let latest = workspace.scene().into_iter().flat_map(|scene| scene.terrain.stage_times());
        self.times.iter_mut().zip(latest).for_each(|(time, took)| *time = took.or(*time));
    }

    /// `shown` is the last stage on show. Says whether the export's card was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        shown: &mut Option<Stage>,
        export: &Exporter,
    ) -> bool {
        self.thumbnails.refresh(ui.ctx(), workspace);
        let building = workspace.builder.progress().map(|(name, _)| name);
        for stage in Stage::ALL {
            let mut enabled = !workspace.document().skip.contains(&stage);
            let state = if !enabled {
                State::Off
            } else if building == Some(stage.name()) || self.thumbnails.running() == Some(stage) {
                State::Running
            } else if self.thumbnails.is_current(stage) {
                State::Cached
            } else {
                State::Stale
            };
            let time = match stage {
                Stage::Materials => self.thumbnails.material_time.map(|time| duration(time) + " a patch"),
                _ => Some(self.times[stage as usize].map_or("kept from before".into(), duration)),
            };
            let is_shown = shown.unwrap_or(Stage::Scatter) == stage;
            let title = capital(stage.name());
            let response = card(ui, &title, self.thumbnails.texture(stage), state, &time.unwrap_or_default(), is_shown);
            let switch = Rect::from_center_size(response.rect.right_center() - vec2(18.0, 0.0), vec2(20.0, 20.0));
            let switch = ui.place(switch, egui::Checkbox::without_text(&mut enabled)).accessible_name(title);
            if switch.on_hover_text("Switches the stage on or off, in exports too").changed() {
                workspace.session.edit(|document| match enabled {
                    true => document.skip.retain(|&skipped| skipped != stage),
                    false => document.skip.push(stage),
                });
            }
            if response.on_hover_text(format!("{}\nClick to see the world after this stage.", help(stage))).clicked() {
                *shown = Some(stage).filter(|&stage| stage != Stage::Scatter);
            }
        }
        let (state, detail, took) = export.status();
        let detail = took.map(|took| duration(took) + ", ").unwrap_or_default() + &detail;
        let clicked = card(ui, "Export", self.thumbnails.texture(Stage::Scatter), state, &detail, false).clicked();
        let help = "Solves the drainage and routes the roads again, ignoring every cache";
        if ui.button("Solve the land again").on_hover_text(help).clicked() {
            workspace.rebuild = true;
            self.thumbnails.forget();
        }
        workspace.scene().inspect(|scene| self.histogram(ui, &scene.relief));
        clicked
    }

    fn histogram(&mut self, ui: &mut Ui, relief: &Arc<Relief>) {
        let [low, high] = relief.range;
        if !std::ptr::eq(self.histogram.0.as_ptr(), Arc::as_ptr(relief)) {
            let mut counts = vec![0; BINS];
            for height in &relief.heights.values {
                counts[(((height - low) / (high - low) * BINS as f32) as usize).min(BINS - 1)] += 1;
            }
            self.histogram = (Arc::downgrade(relief), counts);
        }
        let counts = &self.histogram.1;
        let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), 84.0), Sense::hover());
        let plot = response.rect.with_max_y(response.rect.bottom() - 16.0);
        painter.rect_filled(plot, 2.0, ui.visuals().extreme_bg_color);
        let most = counts.iter().copied().max().unwrap_or(1) as f32;
        for (bin, &count) in counts.iter().enumerate() {
            let [left, right] = [bin, bin + 1].map(|edge| edge as f32 / BINS as f32);
            let corners = [vec2(left, 1.0 - count as f32 / most), vec2(right, 1.0)].map(|at| plot.lerp_inside(at));
            painter.rect_filled(Rect::from(corners), 0.0, Color32::from_rgb(110, 160, 200));
        }
        let bin =
            response.hover_pos().map(|at| (((at.x - plot.left()) / plot.width() * BINS as f32) as usize).min(BINS - 1));
        let middle = bin.map_or("heights".into(), |bin| {
            let share = counts[..=bin].iter().sum::<u32>() as f32 / relief.heights.values.len() as f32;
            format!("{:.0}% below {:.0} m", share * 100.0, low + (high - low) * (bin + 1) as f32 / BINS as f32)
        });
        let labels = [
            (Align2::LEFT_BOTTOM, format!("{low:.0} m")),
            (Align2::CENTER_BOTTOM, middle),
            (Align2::RIGHT_BOTTOM, format!("{high:.0} m")),
        ];
        for (align, text) in labels {
            painter.text(
                align.pos_in_rect(&response.rect),
                align,
                text,
                FontId::proportional(12.0),
                ui.visuals().text_color(),
            );
        }
    }
}

fn help(stage: Stage) -> &'static str {
    match form::rule("skip").child("").map(|rule| &rule.kind) {
        Some(Kind::Choice(stages)) => stages[stage as usize].1,
        _ => "",
    }
}
