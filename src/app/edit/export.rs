//! The Export tab: the command line's export, run in the background.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use egui::{Button, Checkbox, DragValue, ProgressBar, RichText, Ui};
use indicatif::{HumanBytes, HumanDuration};

use super::card::State;
use super::destinations::Destination;
use crate::Terrain;
use crate::app::colors::ERROR;
use crate::app::files::home_of;
use crate::app::job::Job;
use crate::app::path_field::{PathField, PathKind};
use crate::app::theme::{ACCENT, INK};
use crate::app::workspace::Workspace;
use crate::export::{Estimate, Export, Format, HeightRange, Options, Summary};
use crate::foundation::Monitor;
use crate::terrain::Build;

/// What a survey was asked about: a revision of the world, exported in this way to this place.
type ExportRequest = (u64, Options, PathBuf);

/// What an export would have to do.
struct Survey {
    estimate: Estimate,
    /// Of the whole world, whatever is selected.
    awaiting: Vec<u32>,
}

struct Running {
    monitor: Arc<Monitor>,
    request: ExportRequest,
    began: Instant,
    /// The stage that it is in, and since when.
    stage: (&'static str, Instant),
}

#[derive(Default)]
pub(super) struct Exporter {
    pub only_selection: bool,
    going_to: Destination,
    options: Options,
    destination: PathField,
    /// The destination last suggested, which follows the format and the world's name until the user changes it.
    suggestion: String,
    asked: Option<ExportRequest>,
    surveyor: Job<Result<Survey>>,
    survey: Option<Result<Survey>>,
    job: Job<Result<Summary>>,
    running: Option<Running>,
    outcome: Option<Result<String, String>>,
    /// The last export that finished, and how long it took.
    finished: Option<(ExportRequest, Duration)>,
}

/// Builds the session's finished world, whatever stage the window is showing.
fn builder(workspace: &Workspace) -> impl FnOnce(Arc<Monitor>) -> Result<Terrain> + Send + use<> {
    let (world, shown) = (workspace.session.world().clone(), workspace.scene().map(|scene| scene.terrain.clone()));
    move |monitor| Terrain::build_with(&world, &Build { previous: shown.as_deref(), monitor, ..Build::default() })
}

impl Exporter {
    /// Lets an export that is under way finish, and forgets the rest.
    pub fn for_another_world(self) -> Self {
        let options = Options { format: self.options.format, ..Options::default() };
        Self { going_to: self.going_to, options, job: self.job, running: self.running, ..Self::default() }
    }

    pub fn awaiting(&self) -> &[u32] {
        self.survey.as_ref().and_then(|survey| survey.as_ref().ok()).map_or(&[], |survey| &survey.awaiting)
    }

    /// For the pipeline's last card.
    pub fn status(&self) -> (State, String, Option<Duration>) {
        let (state, detail) = match (&self.running, &self.survey, self.awaiting().len()) {
            (Some(running), ..) => (State::Running, format!("{:.0}%", running.monitor.progress().1 * 100.0)),
            (_, Some(Ok(_)), 0) => (State::Cached, "up to date".into()),
            (_, Some(Ok(_)), 1) => (State::Stale, "1 tile awaits".into()),
            (_, Some(Ok(_)), count) => (State::Stale, format!("{count} tiles await")),
            _ => (State::Stale, String::new()),
        };
        (state, detail, self.finished.as_ref().map(|(_, took)| *took))
    }

    fn request(&mut self, workspace: &Workspace, selection: Vec<u32>) -> ExportRequest {
        let (session, format) = (&workspace.session, self.options.format);
        let stem = Path::new(&session.name()).with_extension("").display().to_string();
        let ending = format.extensions().first().map_or(format.name(), |extension| format!("export.{extension}"));
        let suggestion = home_of(session).join(format!("{stem}-{ending}")).display().to_string();
        if std::mem::replace(&mut self.suggestion, suggestion) == self.destination.text {
            self.destination.text.clone_from(&self.suggestion);
        }
        self.only_selection &= !selection.is_empty();
        let options = Options { tiles: self.only_selection.then_some(selection), ..self.options.clone() };
        (session.revision(), options, self.destination.path())
    }

    /// Finds out in the background what an export would have to do, if that may have changed.
    pub fn survey(&mut self, workspace: &Workspace, selection: Vec<u32>) {
        let request = self.request(workspace, selection);
        if self.running.is_some() || self.asked.as_ref() == Some(&request) {
            return;
        }
        // The picture's own build goes first, and this one then reuses it.
        self.surveyor.cancel();
        if !workspace.is_settled() && workspace.failure.is_none() {
            self.asked = None;
            return;
        }
        // A single file keeps no record of what it was made from.
        let is_done = !request.1.format.is_folder() && self.finished.as_ref().is_some_and(|done| done.0 == request);
        let (build, (_, options, path)) = (builder(workspace), self.asked.insert(request).clone());
        self.surveyor.start_build(&workspace.wake, move |monitor| {
            let terrain = build(monitor)?;
            let estimate = Export::new(&terrain, &options, &path)?.estimate();
            let everything = Export::new(&terrain, &Options { tiles: None, ..options }, &path)?;
            Ok(Survey { estimate, awaiting: if is_done { Vec::new() } else { everything.awaiting() } })
        });
    }

    /// Takes in the end of a survey or an export.
    pub fn collect(&mut self, workspace: &mut Workspace) {
        self.survey = self.surveyor.collect().or(self.survey.take());
        let Some((result, running)) = self.job.collect().and_then(|result| Some((result, self.running.take()?))) else {
            return;
        };
        let (took, (_, options, path)) = (running.began.elapsed(), &running.request);
        let outcome = match result {
            Ok(Summary { built, kept, bytes, notes, .. }) => {
                let pieces = if options.format.is_folder() {
                    format!("{built} built, {kept} up to date; ")
                } else {
                    String::new()
                };
                let line = format!(
                    "Exported {}: {pieces}{} in {:.1} s",
                    path.display(),
                    HumanBytes(bytes),
                    took.as_secs_f64()
                );
                self.finished = Some((running.request, took));
                Ok([vec![line], notes].concat().join("\n"))
            }
            Err(_) if running.monitor.is_cancelled() && options.format.is_folder() => {
                Ok("Cancelled. Export again to resume.".into())
            }
            Err(_) if running.monitor.is_cancelled() => Ok("Cancelled. Nothing was written.".into()),
            Err(error) => Err(format!("{error:#}")),
        };
        let (Ok(text) | Err(text)) = &outcome;
        workspace.notify(text.lines().next().unwrap_or_default().into());
        (self.outcome, self.asked) = (Some(outcome), None);
    }

    /// The bar and Cancel of an export under way, for the foot of the window.
    pub fn show_progress(&mut self, ui: &mut Ui) {
        let Some(running) = &mut self.running else { return };
        let (stage, fraction) = running.monitor.progress();
        if stage != running.stage.0 {
            running.stage = (stage, Instant::now());
        }
        let left = Duration::try_from_secs_f32(running.stage.1.elapsed().as_secs_f32() * (1.0 - fraction) / fraction);
        let left = left.map(|left| format!(", about {} left", HumanDuration(left))).unwrap_or_default();
        ui.add(ProgressBar::new(fraction).desired_width(240.0).text(format!("{stage} {:.0}%{left}", fraction * 100.0)));
        if ui.add_enabled(!running.monitor.is_cancelled(), Button::new("Cancel")).clicked() {
            running.monitor.cancel();
        }
        ui.ctx().request_repaint_after(Duration::from_millis(500));
    }

    /// Returns the folder, if what was painted in it is to be brought back.
    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, selection: Vec<u32>) -> Option<PathBuf> {
        if workspace.session.is_dressed() {
            ui.label("This exports the dressed world, with its finer ground, water and plants. For the file alone, open it with --bare.");
        }
        self.going_to.ask(ui);
        let (count, format) = (selection.len(), self.going_to.format());
        if format != self.options.format {
            (self.options, self.survey) = (Options { format, ..Options::default() }, None);
            self.surveyor.cancel();
        }
        ui.separator();
        self.destination.show(
            ui,
            if format.is_folder() { PathKind::Folder } else { PathKind::NewFile },
            &workspace.wake,
        );
        ui.add_enabled(
            count > 0,
            Checkbox::new(&mut self.only_selection, format!("Only the selected tiles ({count})")),
        )
        .on_disabled_hover_text("Select tiles in the Tiles tab");

        let request = self.request(workspace, selection);
        let button = Button::new(RichText::new("Export").color(INK)).fill(ACCENT);
        if ui.add_enabled(self.running.is_none(), button.min_size(egui::vec2(0.0, 26.0))).clicked() {
            self.start(workspace, request);
        }
        match &self.survey {
            Some(Ok(Survey { estimate: Estimate { needed: 0, .. }, .. })) => ui.weak("Up to date."),
            Some(Ok(Survey { estimate: Estimate { needed, free }, .. })) => {
                let room = free.map(|free| format!("; {} is free", HumanBytes(free))).unwrap_or_default();
                let color = if free.is_some_and(|free| free < *needed) { ERROR } else { ui.visuals().text_color() };
                ui.colored_label(color, format!("Needs about {}{room}.", HumanBytes(*needed)))
            }
            Some(Err(error)) => ui.colored_label(ERROR, format!("{error:#}")),
            None => ui.weak("Estimating the size…"),
        };
        ui.horizontal_wrapped(|ui| self.show_progress(ui));
        match &self.outcome {
            Some(Ok(text)) => _ = ui.label(text),
            Some(Err(text)) => _ = ui.colored_label(ERROR, text),
            None => {}
        }
        ui.collapsing("Options", |ui| options(ui, &mut self.options));
        let help = "Takes in what you painted on this folder's splat maps, density masks and heights";
        (format == Format::Lod && ui.button("Bring back painted files").on_hover_text(help).clicked())
            .then(|| self.destination.path())
    }

    fn start(&mut self, workspace: &Workspace, request: ExportRequest) {
        let (monitor, began, (_, options, path)) = (Arc::<Monitor>::default(), Instant::now(), request.clone());
        let (build, watcher) = (builder(workspace), monitor.clone());
        let origin = workspace.session.origin().to_owned();
        self.job.start(&workspace.wake, move || {
            let terrain = build(watcher.clone())?;
            let export = Export::new(&terrain, &options, &path)?;
            export.run(&export.guard(&origin), &watcher)
        });
        (self.running, self.outcome) = (Some(Running { monitor, request, began, stage: ("", began) }), None);
    }
}

/// A number that is left to the exporter unless its box is ticked.
fn optional<T: egui::emath::Numeric>(ui: &mut Ui, label: &str, value: &mut Option<T>, usual: T) {
    ui.horizontal(|ui| {
        let mut given = value.is_some();
        ui.checkbox(&mut given, label);
        *value = given.then(|| value.unwrap_or(usual));
        value.as_mut().map(|value| {
            ui.add(DragValue::new(value).range(1.0..=1e6).update_while_editing(false)).accessible_name(label)
        });
    });
}

fn options(ui: &mut Ui, options: &mut Options) {
    use Format::{Lod, Png16, R16, Unity, Unreal};
    let format = options.format;
    if !format.is_folder() {
        optional(ui, "Resolution, along the longer side", &mut options.resolution, 1025);
    }
    if format == Lod {
        optional(ui, "Smallest piece, in metres", &mut options.node_size, 64.0);
        optional(ui, "Heights along a piece", &mut options.node_samples, 129);
        optional(ui, "Levels of detail", &mut options.levels, 4);
    }
    if matches!(format, Lod | Unity) {
        optional(ui, "Splat map resolution", &mut options.splat_size, 1024);
    }
    if matches!(format, Lod | Unity | Unreal | Png16 | R16) {
        ui.vertical(|ui| {
            ui.label("Heights that the images can hold");
            let fixed = options.range.filter(|range| matches!(range, HeightRange::Fixed(_)));
            ui.radio_value(&mut options.range, None, "As suits the format");
            ui.radio_value(&mut options.range, Some(HeightRange::World), "The world's, exactly");
            if format.is_folder() {
                ui.radio_value(&mut options.range, Some(HeightRange::Headroom), "The world, with room to edit")
                    .on_hover_text("Later exports keep it, so an edit rebuilds only its own tiles");
            }
            ui.radio_value(&mut options.range, fixed.or(Some(HeightRange::Fixed([0.0, 1000.0]))), "A range of my own");
        });
        if let Some(HeightRange::Fixed(range)) = &mut options.range {
            ui.horizontal(|ui| {
                range.iter_mut().for_each(|height| {
                    _ = ui.add(DragValue::new(height).suffix(" m")).accessible_name("End of the range")
                })
            });
        }
    }
    if format == Unreal {
        ui.checkbox(&mut options.whole, "The world as one landscape");
    }
    if format == Format::Glb {
        ui.horizontal_wrapped(|ui| {
            ui.label("Instancing");
            ui.selectable_value(&mut options.instancing, None, "above 20,000 trees");
            ui.selectable_value(&mut options.instancing, Some(true), "always");
            ui.selectable_value(&mut options.instancing, Some(false), "never")
                .on_hover_text("Every reader shows the trees, which are thinned to 20,000");
        });
    }
    ui.checkbox(&mut options.force, "Replace files that no export wrote");
}
