//! The Sketch tab: a map beside the picture, on which the land's peaks and waters are drawn.

use egui::{Align2, Color32, Event, FontId, Key, Painter, PointerButton, Pos2, Shape, Slider, Ui, vec2};
use glam::DVec2;

use super::projection::{self, GroundProjection};
use super::{icons, undo::undo_key};
use crate::app::atlas::Atlas;
use crate::app::colors::{SELECTED, WARNING};
use crate::app::map::{DrawnMap, Overview};
use crate::app::theme::INK;
use crate::app::workspace::Workspace;
use crate::editor::{Pen, Stroke};
use crate::world::{Document, Peak, Point};

/// In points: from one point of a drawn line to the next, and within which the pointer takes a stroke.
const STEP: f32 = 9.0;
const GRASP: f32 = 10.0;
/// The points of the window's height that the map leaves to all else.
const AROUND_MAP: f32 = 290.0;

pub(super) struct Sketcher {
    atlas: Atlas,
    /// Absent: the arrow, which moves strokes.
    pen: Option<Pen>,
    selection: Option<Stroke>,
    /// What the next peak is like. Absent until there is a land to suit it to.
    peak: Option<Peak>,
    /// Where the pointer has been since it was pressed.
    trace: Vec<DVec2>,
    /// Whether the camera is yet to be turned to the sketch.
    wants_view: bool,
}

impl Default for Sketcher {
    fn default() -> Self {
        let mut atlas = Atlas::default();
        atlas.lingers = true;
        Self { atlas, pen: Some(Pen::Peak), selection: None, peak: None, trace: Vec::new(), wants_view: true }
    }
}

/// That of the panel.
pub(super) fn width(screen: egui::Rect) -> f32 {
    (0.48 * screen.width()).min(screen.height() - AROUND_MAP + 22.0)
}

fn hint(pen: Option<Pen>) -> &'static str {
    match pen {
        None => "Click a stroke to select it, and drag to move it. Delete removes it.",
        Some(Pen::Peak) => "Click where the summit should be.",
        Some(Pen::Ridge) => "Drag along the crest.",
        Some(Pen::River) => "Drag from the source down. It gets a valley of its own.",
        Some(Pen::Lake) => "Drag round its shore.",
        Some(Pen::Coast) => "Drag round an island. All else becomes sea.",
    }
}

/// As in the other tabs. Pens that share a key take turns.
fn key(pen: Option<Pen>) -> Key {
    match pen {
        None => Key::V,
        Some(Pen::Peak) => Key::G,
        Some(_) => Key::L,
    }
}

/// Those that this world has a use for.
fn pens(document: &Document) -> impl Iterator<Item = Option<Pen>> + Clone + use<> {
    let has_sea = document.hydrology.as_ref().is_some_and(|water| water.sea_level.is_some());
    std::iter::once(None).chain(Pen::ALL.map(Some)).filter(move |&pen| has_sea || pen != Some(Pen::Coast))
}

fn color(pen: Pen) -> Color32 {
    match pen {
        Pen::Peak | Pen::Ridge => Color32::from_rgb(96, 52, 28),
        Pen::River | Pen::Lake => Color32::from_rgb(30, 110, 235),
        Pen::Coast => Color32::from_rgb(0, 160, 150),
    }
}

/// Every stroke with its line, which for an outline ends where it began.
fn lines(document: &Document) -> impl Iterator<Item = (Stroke, Vec<DVec2>)> {
    let strokes =
        document.sketch.iter().flat_map(|sketch| Pen::ALL.into_iter().rev().flat_map(|pen| pen.strokes(sketch)));
    strokes.map(|(stroke, points): (Stroke, &[Point])| {
        let closing = points.first().filter(|_| stroke.pen.is_outline() || stroke.pen == Pen::Peak);
        (stroke, points.iter().chain(closing).map(|point| point.0.into()).collect())
    })
}

fn on_map(map: &DrawnMap, line: &[DVec2]) -> Vec<Pos2> {
    line.iter().map(|at| map.on_screen(at.to_array())).collect()
}

fn draw(painter: &Painter, pen: Pen, line: Vec<Pos2>, color: Color32) {
    let (end, rim) = (line[line.len() - 1], egui::Stroke::new(1.2, Color32::WHITE));
    let head = |way: egui::Vec2| [way * 8.0, way.rot90() * 6.5 - way * 4.0, way.rot90() * -6.5 - way * 4.0];
    let way = match pen {
        Pen::Peak => Some(vec2(0.0, -1.1)),
        Pen::River => Some((end - line[line.len().saturating_sub(3)]).normalized() * 0.8),
        _ => None,
    };
    if pen != Pen::Peak {
        projection::line(painter, &[line], 2.5, color);
    }
    way.map(|way| painter.add(Shape::convex_polygon(head(way).map(|corner| end + corner).into(), color, rim)));
}

impl Sketcher {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, overview: &mut Overview) {
        let Some((scene, camera)) = workspace.pilot.as_ref().map(|pilot| (pilot.land.scene.clone(), pilot.camera))
        else {
            return;
        };
        if !workspace.document().is_eroded() {
            ui.label("A sketch steers erosion, and this world has none. Choose File, New, Sketch to begin one.");
            return;
        }
        self.selection.take_if(|stroke| stroke.points(workspace.document()).is_none());
        self.pens(ui, workspace);
        let side = ui.available_width();
        self.atlas.follow(ui.ctx(), &scene, side, &workspace.wake);
        let map = self.atlas.draw(ui, &scene, overview, side, "Map of the sketch");
        let pad = ui.interact(map.response.rect, ui.scope_id().with("pad"), egui::Sense::click_and_drag());
        let map = map.answering(pad);
        self.follow_pointer(ui, &map, workspace);
        self.draw_strokes(&ui.painter_at(map.response.rect), &map, workspace.document());
        map.draw_camera(&ui.painter_at(map.response.rect), &camera);
        let drag = if map.response.dragged_by(PointerButton::Secondary) {
            map.response.drag_delta()
        } else {
            egui::Vec2::ZERO
        };
        self.atlas.steer(ui, &map, (scene.terrain.bounds(), &camera), drag, "North is up");
        self.settings(ui, workspace, scene.relief.map.range);
        for (stroke, _) in lines(workspace.document()) {
            let unmet = workspace.warnings.iter().find_map(|warning| warning.strip_prefix(&stroke.key()));
            let named = |why: String, (other, _): (Stroke, _)| why.replace(&other.key(), &other.name().to_lowercase());
            unmet.map(|why| {
                ui.colored_label(WARNING, stroke.name() + &lines(workspace.document()).fold(why.into(), named))
            });
        }
    }

    fn pens(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let name = |pen: Option<Pen>| pen.map_or("Select".into(), |pen| format!("{pen:?}"));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for pen in pens(workspace.document()) {
                let button = icons::button(ui, icons::of_pen(pen), &name(pen), pen == self.pen);
                if button.on_hover_text(format!("{} ({}): {}", name(pen), key(pen).name(), hint(pen))).clicked() {
                    (self.pen, self.selection) = (pen, None);
                }
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if ui.button("New land").on_hover_text("Another that fits the same sketch (R)").clicked() {
                    workspace.regenerate();
                }
                self.wants_view |=
                    ui.button("See it").on_hover_text("Turns the view to the peaks, ridges and lakes").clicked();
            });
        });
        ui.horizontal(|ui| {
            ui.strong(name(self.pen));
            ui.add(egui::Label::new(egui::RichText::new(hint(self.pen)).weak()).truncate());
        });
    }

    /// Those of the selected stroke, and else of the next peak. `range` is that of the land's heights.
    fn settings(&mut self, ui: &mut Ui, workspace: &mut Workspace, [low, high]: [f32; 2]) {
        if self.peak.is_none() && !workspace.is_settled() {
            return;
        }
        let next = self.peak.get_or_insert_with(|| Peak {
            height: (f64::from(high) / 10.0).round() * 10.0,
            sharpness: 0.9,
            ..Peak::default()
        });
        let chosen = self.selection.filter(|stroke| stroke.pen == Pen::Peak);
        chosen
            .zip(workspace.document().sketch.as_ref())
            .inspect(|(stroke, sketch)| *next = sketch.peaks[stroke.index].clone());
        if chosen.is_some() || self.pen == Some(Pen::Peak) {
            ui.spacing_mut().slider_width = 150.0;
            let heights = f64::from(0.8 * low.max(0.0) + 0.2 * high).round()..=f64::from(high).max(3500.0);
            ui.add(
                Slider::new(&mut next.height, heights)
                    .clamping(egui::SliderClamping::Edits)
                    .integer()
                    .suffix(" m")
                    .text("Height"),
            );
            ui.add(Slider::new(&mut next.sharpness, 0.0..=1.0).fixed_decimals(2).text("Dome to horn"));
            chosen.inspect(|stroke| {
                workspace
                    .session
                    .edit(|document| stroke.peak(document).into_iter().for_each(|peak| *peak = next.clone()))
            });
        }
        if let Some(stroke) = self.selection
            && ui.button(format!("Remove {}", stroke.name().to_lowercase())).on_hover_text("Delete").clicked()
        {
            self.remove(workspace);
        }
    }

    fn remove(&mut self, workspace: &mut Workspace) {
        self.selection.take().inspect(|stroke| workspace.session.edit(|document| _ = stroke.remove(document)));
    }

    /// Event by event, so that no part of a stroke is lost between slow frames.
    fn follow_pointer(&mut self, ui: &Ui, map: &DrawnMap, workspace: &mut Workspace) {
        let is_on_map = |at: Pos2| {
            let is_covered = ui.ctx().layer_id_at(at).is_some_and(|layer| layer != ui.layer_id());
            map.response.rect.intersect(ui.clip_rect()).contains(at) && !is_covered
        };
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } if is_on_map(pos) => {
                    let gaps = lines(workspace.document())
                        .map(|(stroke, line)| (stroke, projection::distance(pos, &[on_map(map, &line)])));
                    let held = gaps.filter(|(stroke, gap)| {
                        *gap < GRASP && self.pen.is_none_or(|pen| pen == Pen::Peak && pen == stroke.pen)
                    });
                    self.selection = held.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(stroke, _)| stroke);
                    self.trace = vec![map.in_world(pos)];
                }
                Event::PointerMoved(to) => {
                    let (to, last) =
                        (map.response.rect.clamp(to), self.trace.last().map(|at| map.on_screen(at.to_array())));
                    self.trace.extend(last.filter(|last| last.distance(to) >= STEP).map(|_| map.in_world(to)));
                }
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. }
                    if !self.trace.is_empty() =>
                {
                    if self.trace.len() > 1 {
                        self.trace.push(map.in_world(map.response.rect.clamp(pos)));
                        self.trace.dedup();
                    }
                    self.finish(workspace);
                }
                _ => {}
            }
        }
    }

    /// How far the selected stroke has been dragged.
    fn dragged(&self) -> DVec2 {
        self.trace.last().zip(self.trace.first()).map_or(DVec2::ZERO, |(last, first)| *last - *first)
    }

    fn finish(&mut self, workspace: &mut Workspace) {
        let (by, trace) = (self.dragged(), std::mem::take(&mut self.trace));
        match (self.selection, self.pen) {
            (Some(stroke), _) => workspace.session.edit(|document| _ = stroke.shift(document, by)),
            (None, Some(pen)) if pen.is_spent(workspace.document()) => {
                workspace.notify("The sketch can hold no more of these. Remove one first.".into());
            }
            (None, Some(pen)) => {
                let peak = self.peak.clone().unwrap_or_default();
                workspace.session.edit(|document| self.selection = pen.draw(document, &trace, &peak));
                if self.selection.is_none() {
                    workspace.notify(format!("Nothing was drawn. {}", hint(self.pen)));
                }
            }
            (None, None) => {}
        }
    }

    fn draw_strokes(&self, painter: &Painter, map: &DrawnMap, document: &Document) {
        for (stroke, mut line) in lines(document) {
            let is_selected = self.selection == Some(stroke);
            line.iter_mut().filter(|_| is_selected).for_each(|at| *at += self.dragged());
            let line = on_map(map, &line);
            if let Some(sketch) = document.sketch.as_ref().filter(|_| stroke.pen == Pen::Peak) {
                let text = painter.layout_no_wrap(
                    format!("{:.0} m", sketch.peaks[stroke.index].height),
                    FontId::proportional(11.0),
                    INK,
                );
                let label = Align2::CENTER_BOTTOM.anchor_size(line[0] - vec2(0.0, 11.0), text.size());
                painter.rect_filled(label.expand2(vec2(3.0, 0.0)), 3, Color32::from_white_alpha(200));
                painter.galley(label.min, text, INK);
            }
            draw(painter, stroke.pen, line, if is_selected { SELECTED } else { color(stroke.pen) });
        }
        if let Some(pen) = self.pen.filter(|_| self.selection.is_none() && self.trace.len() > 1) {
            draw(painter, pen, on_map(map, &self.trace), color(pen));
        }
    }

    /// Acts on keys, and shows the selected stroke on the picture, which is what is left of `ui`.
    pub fn run(&mut self, ui: &Ui, screen: egui::Rect, workspace: &mut Workspace, blocked: bool) {
        for event in ui.input(|input| input.events.clone()).iter().filter(|_| !blocked && !ui.ctx().text_edit_focused())
        {
            match event {
                Event::Key { key: Key::Delete | Key::Backspace, pressed: true, .. } => self.remove(workspace),
                Event::Key { key: Key::Escape, pressed: true, .. } => (self.selection, self.trace) = (None, Vec::new()),
                &Event::Key { key: pressed @ (Key::V | Key::G | Key::L), pressed: true, modifiers, .. }
                    if modifiers.is_none() =>
                {
                    let mut sharing = pens(workspace.document()).filter(|&pen| key(pen) == pressed);
                    let next = sharing.clone().skip_while(|&pen| pen != self.pen).nth(1);
                    (self.pen, self.selection) = (next.or(sharing.next()).flatten(), None);
                }
                event => _ = undo_key(event, workspace),
            }
        }
        let (is_settled, document) = (workspace.is_settled(), workspace.session.document());
        let Some(pilot) = &mut workspace.pilot else { return };
        if is_settled && document.is_eroded() && std::mem::take(&mut self.wants_view) {
            // Rivers and coasts run to the world's edge, and would take the camera out past it.
            let subject = lines(document).filter(|(stroke, _)| !matches!(stroke.pen, Pen::River | Pen::Coast));
            let (points, world): (Vec<_>, _) =
                (subject.flat_map(|it| it.1).map(|at| Point(at.into())).collect(), pilot.land.scene.terrain.bounds());
            let rect = if points.is_empty() {
                world.grow(-0.25 * world.size()[0].min(world.size()[1]))
            } else {
                crate::Rect::around(&points, 0.06 * world.size()[0])
            };
            let (middle, size) = (DVec2::from(rect.min).midpoint(rect.max.into()), DVec2::from(rect.size()));
            pilot.show(workspace.framing.behold(pilot, middle, 0.4 * size.max_element()));
        }
        let projection = GroundProjection::new(&pilot.land.scene, pilot.camera, screen);
        let painter = ui.painter().with_clip_rect(ui.available_rect_before_wrap());
        for (stroke, line) in
            lines(document).filter(|(stroke, _)| self.selection == Some(*stroke) && stroke.pen != Pen::Peak)
        {
            projection::line(
                &painter,
                &projection.drape(&line, true),
                1.5,
                color(stroke.pen).lerp_to_gamma(Color32::WHITE, 0.6),
            );
        }
    }
}
