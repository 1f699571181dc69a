//! The pointer and keys on the picture, and what the tools draw there.

use std::time::{Duration, Instant};

use egui::{Color32, CursorIcon, Event, Key, Painter, PointerButton, Pos2, Ui};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::palette;
use super::projection::{self, GroundProjection};
use super::undo::undo_key;
use crate::app::colors::{SELECTED, SELECTED_TILE};
use crate::app::pins;
use crate::app::workspace::Workspace;
use crate::editor::{Brush, Figure, Grip, GroundPicker, Item, List, Session, Tool, Toolbox};
use crate::explore::{Camera, Scene};
use crate::world::{Document, Paint, Plant, Shape};

/// Points on the screen within which the pointer takes a handle.
const GRASP: f32 = 10.0;
/// A press becomes a drag after this many points, and a stroke looks up the ground this often.
const STEP: f32 = 5.0;
/// How often a sculpting brush that is held still dabs.
const DWELL: Duration = Duration::from_millis(120);
/// Only the figures nearest to the eye are offered for selection.
const MOST_FIGURES: usize = 60;

/// The left button, while it is down on the picture.
struct Press {
    /// The ground as it was, so that a stroke does not chase its own bump.
    scene: Scene,
    last: Pos2,
    has_moved: bool,
    still_since: Instant,
}

#[derive(Default)]
pub(super) struct Canvas {
    /// The ground under the pointer.
    pub hover: Option<DVec3>,
    press: Option<Press>,
}

/// Whatever a press would take hold of.
struct Target {
    item: Item,
    figure: Figure,
    grip: Grip,
}

/// The selected entry first, and with the Select tool the nearest others too.
fn figures(document: &Document, toolbox: &Toolbox, picker: &GroundPicker) -> Vec<(Item, Figure)> {
    let with_figure = |item| Some((item, Figure::of(item, document, picker.terrain.lattice())?));
    let mut others = Vec::new();
    if toolbox.tool() == Tool::Select {
        let is_stroke = |item: &Item| {
            item.layer(document).is_some_and(|layer| match &layer.shape {
                Shape::Paint(Paint { image, .. }) | Shape::Plant(Plant { image, .. }) => image.is_none(),
                Shape::Erode(erode) => !erode.points.is_empty(),
                shape => matches!(shape, Shape::Sculpt(_) | Shape::Remove(_)),
            })
        };
        let lists = [List::Layers, List::Rivers, List::Edits, List::Roads, List::Markers];
        let items = lists.into_iter().flat_map(|list| list.items(document));
        others
            .extend(items.filter(|item| Some(*item) != toolbox.selection && !is_stroke(item)).filter_map(with_figure));
        others.sort_by_cached_key(|(_, figure)| figure.anchor().distance(picker.eye.xz()) as u64);
    }
    let selected = toolbox.selection.filter(|_| !toolbox.tool().is_brush()).and_then(with_figure);
    selected.into_iter().chain(others.into_iter().take(MOST_FIGURES)).collect()
}

/// Points on the screen from a place to the pin of a marker that stands at `foot`.
fn distance_to_pin(at: Pos2, foot: DVec2, projection: &GroundProjection) -> Option<f32> {
    projection.place(foot).map(|foot| projection::distance(at, &[vec![foot, foot + pins::STALK]]))
}

fn target(at: Pos2, document: &Document, toolbox: &Toolbox, projection: &GroundProjection) -> Option<Target> {
    let mut nearest = (GRASP, None);
    for (item, figure) in figures(document, toolbox, &projection.picker) {
        let is_selected = Some(item) == toolbox.selection;
        let grips = figure.grips().into_iter().filter(|(grip, _)| is_selected || *grip == Grip::Whole);
        let grips = grips.filter_map(|(grip, place)| Some((projection.place(place)?.distance(at), grip)));
        // A marker wins over the end of a road that leads to it. Of two at one place, the selected one comes first.
        let pin = if item.list == List::Markers { distance_to_pin(at, figure.anchor(), projection) } else { None };
        let grips = grips.chain(pin.map(|distance| (distance - 1.0, Grip::Whole)));
        // A handle wins over the line that runs through it.
        let outline =
            || (GRASP * 0.9 + projection::distance(at, &projection.drape(&figure.outline(), true)) / 6.0, Grip::Whole);
        for (distance, grip) in grips.chain((toolbox.tool() == Tool::Select).then(outline)) {
            if distance < nearest.0 {
                nearest = (distance, Some(Target { item, figure: figure.clone(), grip }));
            }
        }
    }
    nearest.1
}

impl Canvas {
    /// `screen` is the whole window, and what is left of `ui` the part of the picture that shows.
    pub fn run(
        &mut self,
        ui: &Ui,
        screen: egui::Rect,
        workspace: &mut Workspace,
        toolbox: &mut Toolbox,
        blocked: bool,
    ) {
        let Some((scene, camera)) = workspace.pilot.as_ref().map(|pilot| (pilot.land.scene.clone(), pilot.camera))
        else {
            return;
        };
        let (context, picture) = (ui.ctx(), ui.available_rect_before_wrap());
        let is_free = |at: &Pos2| {
            let on_top = context.layer_id_at(*at).is_some_and(|layer| layer.order != egui::Order::Background);
            !blocked && !on_top && picture.contains(*at)
        };
        let projection = GroundProjection::new(&scene, camera, screen);
        let pointer = context.input(|input| input.pointer.latest_pos());

        // One by one and in order, so that nothing is lost between slow frames.
        for event in context.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } if is_free(&pos) => {
                    press(pos, &projection, workspace, toolbox);
                    self.press =
                        Some(Press { scene: scene.clone(), last: pos, has_moved: false, still_since: Instant::now() });
                }
                Event::PointerMoved(to) => {
                    self.press
                        .iter_mut()
                        .for_each(|press| press.drag(to, camera, screen, &mut workspace.session, toolbox));
                }
                Event::PointerButton { button: PointerButton::Primary, pressed: false, .. }
                | Event::WindowFocused(false) => {
                    self.press = None;
                    toolbox.release(&mut workspace.session);
                }
                Event::Key { key, pressed: true, modifiers, .. }
                    if !blocked && self.press.is_none() && !context.text_edit_focused() =>
                {
                    if key == Key::Z && modifiers.command && toolbox.draft.pop().is_some() {
                        continue;
                    }
                    if !undo_key(&event, workspace) && !modifiers.command {
                        let aimed = pointer.and_then(|at| target(at, workspace.document(), toolbox, &projection));
                        press_key(key, aimed, &projection, &mut workspace.session, toolbox);
                    }
                }
                _ => {}
            }
        }
        if let Some(press) = self.press.as_mut().filter(|_| matches!(toolbox.tool(), Tool::Sculpt(_))) {
            if press.still_since.elapsed() >= DWELL {
                press.still_since = Instant::now();
                toolbox.dwell(&mut workspace.session);
            }
            context.request_repaint_after(DWELL);
        }

        let is_looking = context.input(|input| input.pointer.secondary_down());
        let pointer = pointer.filter(|at| !is_looking && (self.press.is_some() || is_free(at)));
        let picked_from = self.press.as_ref().map_or(&scene, |press| &press.scene);
        self.hover = pointer.and_then(|at| GroundProjection::new(picked_from, camera, screen).pick(at));
        let aimed = pointer.and_then(|at| target(at, workspace.document(), toolbox, &projection));
        if aimed.is_some() {
            context.set_cursor_icon(if toolbox.is_dragging() { CursorIcon::Grabbing } else { CursorIcon::Grab });
        }
        let painter = ui.painter().with_clip_rect(picture);
        draw_figures(&painter, &projection, workspace.document(), toolbox, aimed.as_ref());
        draw_tool(&painter, &projection, toolbox, self.hover.filter(|_| aimed.is_none()));
    }
}

impl Press {
    fn drag(&mut self, to: Pos2, camera: Camera, screen: egui::Rect, session: &mut Session, toolbox: &mut Toolbox) {
        let (from, projection) = (self.last, GroundProjection::new(&self.scene, camera, screen));
        if !self.has_moved && from.distance(to) < STEP {
            return;
        }
        let steps = if toolbox.tool().is_brush() { (from.distance(to) / STEP).ceil().clamp(1.0, 400.0) } else { 1.0 };
        for at in (1..=steps as u16).filter_map(|step| projection.pick(from.lerp(to, f32::from(step) / steps))) {
            toolbox.drag(session, at.xz());
        }
        (self.last, self.has_moved, self.still_since) = (to, true, Instant::now());
    }
}

/// The foot of the named marker whose pin is at a place on the screen.
fn marker_at(at: Pos2, document: &Document, projection: &GroundProjection) -> Option<DVec3> {
    let named = document.markers.iter().filter(|marker| !marker.name.is_empty());
    let places = named.map(|marker| DVec2::from(projection.picker.terrain.lattice().marker_position(marker).0));
    let near = places.filter_map(|place| Some((distance_to_pin(at, place, projection)?, place)));
    let (_, place) = near.filter(|(distance, _)| *distance < 1.5 * GRASP).min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(projection.picker.lift(place, 0.0))
}

fn press(at: Pos2, projection: &GroundProjection, workspace: &mut Workspace, toolbox: &mut Toolbox) {
    let (session, ground) = (&mut workspace.session, projection.pick(at));
    let is_near = |point: &DVec3| projection.project(*point).is_some_and(|point| point.distance(at) < GRASP);
    let closes = toolbox.tool().is_outline() && toolbox.draft.first().is_some_and(is_near);
    if closes || toolbox.draft.last().is_some_and(is_near) {
        toolbox.finish_line(session);
    } else if let Some(marker) = marker_at(at, session.document(), projection).filter(|_| toolbox.tool().is_way()) {
        toolbox.press(session, &projection.picker, marker);
    } else if let Some(Target { item, figure, grip }) = target(at, session.document(), toolbox, projection) {
        let from = ground.map_or(figure.anchor(), |ground| ground.xz());
        toolbox.grab(session, item, grip, from, projection.picker.terrain.lattice());
    } else if let Some(ground) = ground {
        let tile = projection.picker.terrain.lattice().tile_at(ground.x, ground.z);
        let is_outside = toolbox.brush.tile.filter(|&only| only != tile && toolbox.tool().can_be_confined());
        if !toolbox.press(session, &projection.picker, ground) {
            workspace.notify(format!("Nothing of the {} layer stands there", toolbox.brush.layer));
        } else if let Some(only) = is_outside {
            workspace.notify(format!("That is tile {tile}, and edits are confined to tile {only}"));
        }
    } else if toolbox.tool() == Tool::Select {
        toolbox.selection = None;
    }
}

fn press_key(
    key: Key,
    aimed: Option<Target>,
    projection: &GroundProjection,
    session: &mut Session,
    toolbox: &mut Toolbox,
) {
    let resized = |factor: f64| (toolbox.brush.radius * factor).clamp(*Brush::RADII.start(), *Brush::RADII.end());
    match key {
        Key::OpenBracket => toolbox.brush.radius = resized(0.8),
        Key::CloseBracket => toolbox.brush.radius = resized(1.25),
        Key::Enter => toolbox.finish_line(session),
        Key::Escape if !toolbox.draft.is_empty() => toolbox.draft.clear(),
        Key::Escape if toolbox.selection.is_some() => toolbox.selection = None,
        Key::Escape => toolbox.choose(session, Tool::Select),
        Key::Delete | Key::Backspace if !toolbox.draft.is_empty() => _ = toolbox.draft.pop(),
        Key::Delete | Key::Backspace => {
            let lattice = projection.picker.terrain.lattice();
            if let Some(Target { item, figure, grip: Grip::Point(index) }) = aimed {
                let shorter = figure.without_point(index);
                session.edit(|document| _ = shorter.and_then(|figure| figure.store(item, document, lattice)));
            } else if let Some(item) = toolbox.selection.take() {
                session.edit(|document| item.remove(document));
            }
            session.commit();
        }
        key => palette::tool_for(key, toolbox.tool()).into_iter().for_each(|tool| toolbox.choose(session, tool)),
    }
}

fn draw_figures(
    painter: &Painter,
    projection: &GroundProjection,
    document: &Document,
    toolbox: &Toolbox,
    aimed: Option<&Target>,
) {
    for (item, figure) in figures(document, toolbox, &projection.picker).into_iter().rev() {
        let (is_selected, aimed) = (Some(item) == toolbox.selection, aimed.filter(|aimed| aimed.item == item));
        let color =
            if is_selected { SELECTED } else { Color32::from_white_alpha(if aimed.is_some() { 255 } else { 150 }) };
        projection::line(
            painter,
            &projection.drape(&figure.outline(), !is_selected),
            if is_selected { 2.0 } else { 1.0 },
            color,
        );
        for (grip, place) in figure.grips().into_iter().filter(|(grip, _)| is_selected || *grip == Grip::Whole) {
            if let Some(at) = projection.place(place) {
                projection::handle(painter, at, grip, color, aimed.is_some_and(|aimed| aimed.grip == grip));
            }
        }
    }
}

fn draw_tool(painter: &Painter, projection: &GroundProjection, toolbox: &Toolbox, hover: Option<DVec3>) {
    let (tool, brush, lattice) = (toolbox.tool(), &toolbox.brush, projection.picker.terrain.lattice());
    if let Some(tile) = brush.tile {
        let crate::Rect { min, max } = lattice.rect(lattice.tile_window(tile));
        let corners = [min, [max[0], min[1]], max, [min[0], max[1]], min].map(DVec2::from);
        projection::line(painter, &projection.drape(&corners, true), 1.5, SELECTED_TILE);
    }
    if let Some(first) = toolbox.draft.first() {
        let closing = tool.is_outline().then_some(first);
        let course: Vec<_> = toolbox.draft.iter().chain(&hover).chain(closing).map(|point| point.xz()).collect();
        projection::line(painter, &projection.drape(&course, false), 2.0, SELECTED);
        for at in toolbox.draft.iter().filter_map(|&point| projection.project(point)) {
            projection::handle(painter, at, Grip::Point(0), SELECTED, false);
        }
    }
    let Some(at) = hover.filter(|_| tool != Tool::Select) else { return };
    let ring = |radius: f64, width: f32, alpha: u8| {
        let runs = projection.drape(&Figure::circle(at.xz(), radius).outline(), false);
        projection::line(painter, &runs, width, Color32::from_white_alpha(alpha));
    };
    if tool.has_radius() && (tool.is_brush() || !toolbox.is_dragging()) {
        ring(brush.radius, 1.8, 255);
    }
    if tool.has_falloff() && brush.falloff < 1.0 {
        ring(brush.radius * (1.0 - brush.falloff), 1.0, 170);
    }
    projection.place(at.xz()).map(|at| painter.circle_filled(at, 2.0, Color32::WHITE));
}
