//! Turns presses and drags on the ground into changes to the document.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::{Value, json};

use super::figure::{Figure, Grip, MOST_POINTS, point};
use super::list::Item;
use super::picker::GroundPicker;
use super::session::Session;
use super::tools::{Brush, Tool};
use crate::Terrain;
use crate::terrain::Lattice;
use crate::world::{Document, FOREST, Forest, Marker, Mask, Shape};

/// The way between dabs, in radii.
const DAB_SPACING: f64 = 0.25;
/// A longer jump, in radii, means that the pointer slid over a crest onto far ground, and the stroke starts anew.
const LONGEST_JUMP: f64 = 12.0;
/// A long stroke goes on in a new entry, so that its bounds, and with them the cost of a dab, stay small.
const MOST_DABS: usize = 400;
/// The same for erosion, which is solved again over the whole entry for each dab.
const MOST_ERODING_DABS: usize = 24;

enum Gesture {
    Stroke {
        item: Option<Item>,
        start: DVec3,
        last: DVec2,
    },
    /// Sizing a landform that was just placed.
    Sizing {
        item: Item,
        center: DVec3,
    },
    Grip {
        item: Item,
        figure: Figure,
        grip: Grip,
        from: DVec2,
        lattice: Lattice,
    },
}

pub(crate) struct Toolbox {
    tool: Tool,
    pub brush: Brush,
    pub selection: Option<Item>,
    /// The points of the line being drawn, which joins the document when it is finished.
    pub draft: Vec<DVec3>,
    /// The grid that the draft is drawn on.
    lattice: Option<Lattice>,
    /// Whether there is no way down from the draft's last point.
    ends_level: bool,
    gesture: Option<Gesture>,
}

impl Toolbox {
    pub fn new(radius: f64) -> Self {
        Self {
            tool: Tool::Select,
            brush: Brush::new(radius),
            selection: None,
            draft: Vec::new(),
            lattice: None,
            ends_level: false,
            gesture: None,
        }
    }

    pub fn tool(&self) -> Tool {
        self.tool
    }

    /// Takes up another tool. A line that was being drawn is kept, if it is long enough.
    pub fn choose(&mut self, session: &mut Session, tool: Tool) {
        self.finish_line(session);
        self.draft.clear();
        self.selection = self.selection.filter(|_| tool == Tool::Select);
        self.tool = tool;
    }

    pub fn is_dragging(&self) -> bool {
        self.gesture.is_some()
    }

    /// Presses the tool on the ground. Returns false if it found nothing to act on.
    pub fn press(&mut self, session: &mut Session, picker: &GroundPicker, at: DVec3) -> bool {
        session.commit();
        match self.tool {
            Tool::Select => self.selection = None,
            Tool::Remove => {
                let reach = (at.distance(picker.eye) * 0.05).max(6.0);
                let Some(found) = picker.nearest_instance(&self.brush.layer, at.xz(), reach) else { return false };
                self.add(session, &[glam::Vec3::from(found.position).as_dvec3()]);
            }
            tool if tool.is_line() => {
                self.selection = None;
                self.draft.extend((self.draft.len() < MOST_POINTS).then_some(at));
                self.lattice = Some(picker.terrain.lattice().clone());
                self.ends_level = tool == Tool::River && is_level(picker.terrain, at.xz());
            }
            tool if tool.is_brush() => {
                self.gesture = Some(Gesture::Stroke { item: self.add(session, &[at]), start: at, last: at.xz() });
            }
            tool => {
                self.selection = self.add(session, &[at]);
                self.gesture =
                    self.selection.filter(|_| tool.is_round()).map(|item| Gesture::Sizing { item, center: at });
            }
        }
        true
    }

    /// Selects an entry and takes hold of one of its handles.
    pub fn grab(&mut self, session: &mut Session, item: Item, grip: Grip, from: DVec2, lattice: &Lattice) {
        session.commit();
        self.selection = Some(item);
        let figure = Figure::of(item, session.document(), lattice);
        self.gesture = figure.map(|figure| Gesture::Grip { item, figure, grip, from, lattice: lattice.clone() });
    }

    pub fn drag(&mut self, session: &mut Session, to: DVec2) {
        match &self.gesture {
            None => {}
            Some(Gesture::Grip { item, figure, grip, from, lattice }) => {
                session.edit(|document| _ = figure.dragged(*grip, *from, to).store(*item, document, lattice));
            }
            Some(Gesture::Sizing { item, center }) => {
                let brush = Brush { radius: center.xz().distance(to).max(0.5), ..self.brush.clone() };
                if let Some((_, entry)) = self.tool.entry(&brush, &[*center]) {
                    session.edit(|document| item.set(document, entry));
                }
            }
            Some(Gesture::Stroke { last, .. }) => {
                let (from, spacing) = (*last, self.brush.radius * DAB_SPACING);
                let count = (from.distance(to) / spacing) as u32;
                if f64::from(count) * DAB_SPACING > LONGEST_JUMP {
                    self.dab(session, &[to], false);
                } else {
                    let dabs: Vec<_> = (1..=count).map(|dab| from.move_towards(to, f64::from(dab) * spacing)).collect();
                    self.dab(session, &dabs, true);
                }
            }
        }
    }

    /// Lets a sculpting brush that is held still go on working.
    pub fn dwell(&mut self, session: &mut Session) {
        if let (Some(Gesture::Stroke { last, .. }), Tool::Sculpt(_)) = (&self.gesture, self.tool) {
            self.dab(session, &[*last], true);
        }
    }

    fn dab(&mut self, session: &mut Session, dabs: &[DVec2], joined: bool) {
        let (Some(Gesture::Stroke { item, start, last }), Some(&end)) = (&self.gesture, dabs.last()) else { return };
        let (mut item, start, last, mut extended) = (*item, *start, *last, false);
        session.edit(|document| {
            let points = match item.filter(|_| joined).and_then(|item| item.layer_mut(document)).map(|l| &mut l.shape) {
                Some(Shape::Sculpt(stroke)) => &mut stroke.points,
                Some(Shape::Paint(stroke)) => &mut stroke.points,
                Some(Shape::Plant(stroke)) => &mut stroke.points,
                Some(Shape::Erode(stroke)) => &mut stroke.points,
                _ => return,
            };
            extended = points.len() < if self.tool == Tool::Erode { MOST_ERODING_DABS } else { MOST_DABS };
            points.extend(dabs.iter().filter(|_| extended).copied().map(point));
        });
        if !extended {
            // Paint is a line, which must pick up where it left off. Sculpting there again would leave a bump.
            let link = (joined && !matches!(self.tool, Tool::Sculpt(_))).then_some(&last);
            let places: Vec<_> = link.into_iter().chain(dabs).map(|at| DVec3::new(at.x, start.y, at.y)).collect();
            item = self.add(session, &places);
        }
        self.gesture = Some(Gesture::Stroke { item, start, last: end });
    }

    /// Ends the drag, and with it the undo step.
    pub fn release(&mut self, session: &mut Session) {
        if self.gesture.take().is_some() {
            session.commit();
        }
    }

    /// Adds the line being drawn to the document, if it has points enough.
    pub fn finish_line(&mut self, session: &mut Session) {
        if self.draft.len() >= self.tool.least_points() {
            let places = std::mem::take(&mut self.draft);
            self.selection = self.add(session, &places);
            session.commit();
        }
    }

    fn add(&self, session: &mut Session, places: &[DVec3]) -> Option<Item> {
        let (list, mut entry) = self.tool.entry(&self.brush, places)?;
        if let Some((waypoints, lattice)) =
            entry.get_mut("waypoints").and_then(Value::as_array_mut).zip(self.lattice.as_ref())
        {
            waypoints.iter_mut().for_each(|waypoint| link_to_marker(waypoint, session.document(), lattice));
        }
        if self.tool == Tool::River && self.ends_level {
            entry["endsInPool"] = true.into();
        }
        let (mut item, before) = (None, session.revision());
        session.edit(|document| {
            if matches!(self.tool, Tool::Plant | Tool::Place) && self.brush.layer == FOREST {
                ensure_forest(document);
            }
            item = list.add(document, entry);
        });
        item.filter(|_| session.revision() != before)
    }
}

/// Whether the ground that rivers are cut into, which has no edits, is level all round a place.
fn is_level(terrain: &Terrain, at: DVec2) -> bool {
    const REACH: f64 = 50.0;
    const LEAST_FALL: f32 = 0.05;
    let around = (0..8).map(|turn| at + DVec2::from_angle(f64::from(turn) * std::f64::consts::FRAC_PI_4) * REACH);
    let mut heights: Vec<_> = around.map(|at| terrain.survey().sample(terrain.lattice(), at.x, at.y)).collect();
    heights.sort_by(f32::total_cmp);
    // Another river's channel may be among them.
    heights[6] - heights[2] < LEAST_FALL
}

/// A waypoint that stands on a marker becomes its name, and so follows it.
fn link_to_marker(waypoint: &mut Value, document: &Document, lattice: &Lattice) {
    let is_there = |marker: &&Marker| json!(point(lattice.marker_position(marker).0.into())) == *waypoint;
    if let Some(marker) = document.markers.iter().filter(|marker| !marker.name.is_empty()).find(is_there) {
        *waypoint = marker.name.clone().into();
    }
}

/// Gives a world with no forest one that grows only where it is planted.
pub(super) fn ensure_forest(document: &mut Document) {
    if document.effective_forest().is_none() {
        document.forest = Some(unsown_forest());
    }
}

fn unsown_forest() -> Forest {
    let nowhere = Mask { invert: true, ..Mask::default() };
    Forest {
        density: Some(400.0),
        altitude_max: 2.0,
        height: 10.0,
        radius: 2.4,
        mask: Some(nowhere),
        ..Forest::default()
    }
}
