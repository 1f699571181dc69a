//! What an entry looks like on the ground, and how dragging its handles changes it.

use std::f64::consts::TAU;

use glam::DVec2;

use super::list::{Item, List};
use crate::terrain::Lattice;
use crate::world::{Document, Layer, MAX_LENGTH, Mask, Paint, Plant, Point, Rectangle, Shape, Waypoint};

/// The most points in a drawn line: as many as a road may have.
pub(super) const MOST_POINTS: usize = 256;

/// The reach of a model at scale 1, in metres.
const MODEL_REACH: f64 = 8.0;

/// A part of a figure that can be dragged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Grip {
    Whole,
    Point(usize),
    /// Halfway to the next point; dragging it makes a new one.
    After(usize),
    Size,
    Turn,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Geometry {
    /// One place, with a circle around it if it has a reach.
    Spot,
    /// A place with a model on it. Its reach stands for its scale. Has its rotation in degrees.
    Model(f64),
    Line,
    Polygon,
    /// Its reach is half its width. Has its depth as a multiple of that, and its rotation in degrees.
    Rectangle(f64, f64),
    /// A brush stroke, which moves only as a whole.
    Stroke,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Figure {
    geometry: Geometry,
    points: Vec<DVec2>,
    /// A radius, or half a width.
    reach: Option<f64>,
}

/// To the centimetre, which keeps files short and their diffs readable.
pub(super) fn tidy(value: f64) -> f64 {
    (value.clamp(-MAX_LENGTH, MAX_LENGTH) * 100.0).round() / 100.0 + 0.0
}

pub(super) fn point(at: DVec2) -> Point {
    Point(at.to_array().map(tidy))
}

impl Figure {
    fn new(geometry: Geometry, points: &[Point], reach: Option<f64>) -> Self {
        Self { geometry, points: points.iter().map(|point| point.0.into()).collect(), reach }
    }

    pub fn circle(center: DVec2, radius: f64) -> Self {
        Self { geometry: Geometry::Spot, points: vec![center], reach: Some(radius) }
    }

    fn rectangle(Rectangle { center, size, rotation }: &Rectangle) -> Self {
        Self::new(Geometry::Rectangle(size[1] / size[0], -rotation), &[*center], Some(size[0] / 2.0))
    }

    fn model(at: Point, rotation: f64, scale: f64) -> Self {
        Self::new(Geometry::Model(-rotation), &[at], Some(scale * MODEL_REACH))
    }

    /// Its middle, size and rotation, if it is a rectangle.
    fn as_rectangle(&self) -> Option<(Point, [f64; 2], f64)> {
        let (Geometry::Rectangle(depth, degrees), Some(half)) = (self.geometry, self.reach) else { return None };
        Some((point(self.points[0]), [half * 2.0, tidy(half * 2.0 * depth).clamp(0.01, MAX_LENGTH)], 0.0 - degrees))
    }

    /// Its rotation and scale, if it is a model.
    fn as_model(&self) -> Option<(f64, f64)> {
        let (Geometry::Model(degrees), Some(reach)) = (self.geometry, self.reach) else { return None };
        Some((0.0 - degrees, reach / MODEL_REACH))
    }

    /// `None` for an entry that has no place of its own.
    pub fn of(item: Item, document: &Document, lattice: &Lattice) -> Option<Self> {
        let figure = match item.list {
            List::Layers | List::Edits => Self::of_layer(item.layer(document)?)?,
            List::Rivers => {
                Self::new(Geometry::Line, &document.hydrology.as_ref()?.courses.get(item.index)?.points, None)
            }
            List::Roads => {
                let places = document.roads.get(item.index)?.waypoints.iter();
                let places: Vec<_> = places.map(|waypoint| place_of(waypoint, document, lattice)).collect();
                Self::new(Geometry::Line, &places, None)
            }
            List::Markers => {
                let marker = document.markers.get(item.index)?;
                match (lattice.marker_position(marker), &marker.model) {
                    (at, Some(_)) => Self::model(at, marker.rotation, marker.scale),
                    (at, None) => Self::new(Geometry::Spot, &[at], None),
                }
            }
            List::Materials => Self::of_mask(document.materials.get(item.index)?.mask.as_ref()?)?,
            List::Objects => Self::of_mask(document.objects.get(item.index)?.mask.as_ref()?)?,
            List::Bookmarks => return None,
        };
        Some(figure).filter(|figure| !figure.points.is_empty())
    }

    fn of_layer(layer: &Layer) -> Option<Self> {
        let spot = |center, radius| Self::new(Geometry::Spot, &[center], radius);
        Some(match &layer.shape {
            Shape::Mountain(mountain) => spot(mountain.center, Some(mountain.radius)),
            Shape::Crater(crater) => spot(crater.center, Some(crater.radius)),
            Shape::Plateau(plateau) => spot(plateau.center, Some(plateau.radius)),
            Shape::Flatten(flatten) if flatten.radius.is_some() => spot(flatten.center, flatten.radius),
            Shape::Ridge(ridge) => Self::new(Geometry::Line, &ridge.points, Some(ridge.width / 2.0)),
            Shape::Valley(valley) => Self::new(Geometry::Line, &valley.points, Some(valley.width / 2.0)),
            Shape::Lake(lake) => Self::new(Geometry::Polygon, &lake.points, None),
            Shape::Stamp(stamp) => Self::rectangle(&stamp.outline()),
            Shape::Paint(Paint { image: Some(image), .. }) | Shape::Plant(Plant { image: Some(image), .. }) => {
                Self::rectangle(&image.outline())
            }
            Shape::Erode(stroke) if !stroke.points.is_empty() => Self::new(Geometry::Stroke, &stroke.points, None),
            Shape::Place(place) => spot(place.position, None),
            Shape::Remove(remove) => spot(remove.position, None),
            Shape::Sculpt(stroke) => Self::new(Geometry::Stroke, &stroke.points, None),
            Shape::Paint(stroke) => Self::new(Geometry::Stroke, &stroke.points, None),
            Shape::Plant(stroke) => Self::new(Geometry::Stroke, &stroke.points, None),
            _ => Self::of_mask(layer.options.mask.as_ref()?)?,
        })
    }

    fn of_mask(mask: &Mask) -> Option<Self> {
        let polygon = mask.polygon.as_ref().map(|corners| Self::new(Geometry::Polygon, corners, None));
        let circle = mask.circle.as_ref().map(|circle| Self::circle(circle.center.0.into(), circle.radius));
        let rectangle = mask.rectangle.clone().or(mask.image.as_ref().map(|image| image.outline()));
        polygon.or(circle).or(rectangle.as_ref().map(Self::rectangle))
    }

    /// Gives an entry this figure, which was made from its own.
    pub fn store(&self, item: Item, document: &mut Document, lattice: &Lattice) -> Option<()> {
        let points: Vec<_> = self.points.iter().copied().map(point).collect();
        match item.list {
            List::Layers | List::Edits => self.store_in_layer(item.layer_mut(document)?, points)?,
            List::Rivers => document.hydrology.as_mut()?.courses.get_mut(item.index)?.points = points,
            List::Roads => {
                let old = &document.roads.get(item.index)?.waypoints;
                // Waypoints that stay put remain markers and searches, and a search that is dragged remains one.
                // Several searches can begin at one place, so they are matched in order.
                let mut next = 0;
                let waypoint = |(index, &at): (usize, &Point)| {
                    let mut candidates = if old.len() == points.len() { index..index + 1 } else { next..old.len() };
                    let unmoved = candidates.find(|&i| point(place_of(&old[i], document, lattice).0.into()) == at);
                    let unmoved = unmoved.inspect(|i| next = i + 1).map(|i| &old[i]);
                    match (unmoved, old.get(index).filter(|_| old.len() == points.len())) {
                        (Some(waypoint), _) => waypoint.clone(),
                        (None, Some(Waypoint::Search(search))) => {
                            Waypoint::Search(crate::world::Search { near: at, ..search.clone() })
                        }
                        _ => Waypoint::At(at),
                    }
                };
                document.roads[item.index].waypoints = points.iter().enumerate().map(waypoint).collect();
            }
            List::Markers => {
                let marker = document.markers.get_mut(item.index)?;
                (marker.position, marker.cell) = (Some(points[0]), None);
                if let Some((rotation, scale)) = self.as_model() {
                    (marker.rotation, marker.scale) = (rotation, scale.clamp(0.001, 1000.0));
                }
            }
            List::Materials => self.store_in_mask(document.materials.get_mut(item.index)?.mask.as_mut()?, points),
            List::Objects => self.store_in_mask(document.objects.get_mut(item.index)?.mask.as_mut()?, points),
            List::Bookmarks => {}
        }
        Some(())
    }

    fn store_in_layer(&self, layer: &mut Layer, points: Vec<Point>) -> Option<()> {
        let (first, reach) = (points[0], self.reach.unwrap_or(1.0));
        let old = Self::of_layer(layer)?;
        match &mut layer.shape {
            Shape::Mountain(mountain) => (mountain.center, mountain.radius) = (first, reach),
            Shape::Crater(crater) => {
                if reach != crater.radius {
                    crater.floor_radius = tidy(crater.floor_radius * reach / crater.radius).min(reach * 0.99);
                }
                (crater.center, crater.radius) = (first, reach);
            }
            Shape::Plateau(plateau) => (plateau.center, plateau.radius) = (first, reach),
            Shape::Flatten(flatten) if flatten.radius.is_some() => {
                (flatten.center, flatten.radius) = (first, self.reach)
            }
            Shape::Flatten(flatten) => {
                // A level taken from within the region goes on being taken from within it.
                if flatten.center == point(old.inner_point()) {
                    let stored = Self::new(self.geometry, &points, self.reach);
                    flatten.center = point(stored.inner_point());
                }
                self.store_in_mask(layer.options.mask.as_mut()?, points)
            }
            Shape::Ridge(ridge) => (ridge.points, ridge.width) = (points, reach * 2.0),
            Shape::Valley(valley) => (valley.points, valley.width) = (points, reach * 2.0),
            Shape::Lake(lake) => lake.points = points,
            Shape::Stamp(stamp) => (stamp.center, stamp.size, stamp.rotation) = self.as_rectangle()?,
            Shape::Paint(Paint { image: Some(image), .. }) | Shape::Plant(Plant { image: Some(image), .. }) => {
                (image.center, image.size, image.rotation) = self.as_rectangle()?
            }
            Shape::Erode(stroke) if !stroke.points.is_empty() => stroke.points = points,
            Shape::Place(place) => place.position = first,
            Shape::Remove(remove) => remove.position = first,
            Shape::Sculpt(stroke) => stroke.points = points,
            Shape::Paint(stroke) => stroke.points = points,
            Shape::Plant(stroke) => stroke.points = points,
            _ => self.store_in_mask(layer.options.mask.as_mut()?, points),
        }
        Some(())
    }

    fn store_in_mask(&self, mask: &mut Mask, points: Vec<Point>) {
        match (self.as_rectangle(), mask) {
            (None, mask) if self.geometry == Geometry::Polygon => mask.polygon = Some(points),
            (None, Mask { circle: Some(circle), .. }) => {
                (circle.center, circle.radius) = (points[0], self.reach.unwrap_or(1.0))
            }
            (Some(new), Mask { rectangle: Some(shape), .. }) => (shape.center, shape.size, shape.rotation) = new,
            (Some(new), Mask { image: Some(image), .. }) => (image.center, image.size, image.rotation) = new,
            _ => {}
        }
    }

    /// A place on the figure that stands for all of it.
    pub fn anchor(&self) -> DVec2 {
        match self.geometry {
            Geometry::Polygon => self.points.iter().sum::<DVec2>() / self.points.len() as f64,
            Geometry::Line if self.points.len() > 1 => {
                let middle = (self.points.len() - 1) / 2;
                self.points[middle].lerp(self.points[middle + 1], 0.25)
            }
            _ => self.points[self.points.len() / 2],
        }
    }

    /// A place within the figure. The anchor of a bent polygon may lie outside it, so this is the middle of the widest
    /// stretch of the polygon due east and west of the anchor.
    pub fn inner_point(&self) -> DVec2 {
        let anchor = self.anchor();
        if self.geometry != Geometry::Polygon {
            return anchor;
        }
        let outline = self.outline();
        let crossing = outline.windows(2).filter(|edge| (edge[0].y > anchor.y) != (edge[1].y > anchor.y));
        let at = |edge: &[DVec2]| edge[0].lerp(edge[1], (anchor.y - edge[0].y) / (edge[1].y - edge[0].y)).x;
        let mut crossings: Vec<_> = crossing.map(at).collect();
        crossings.sort_by(f64::total_cmp);
        let widest = crossings.chunks_exact(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
        widest.map_or(anchor, |ends| anchor.with_x(ends[0].midpoint(ends[1])))
    }

    /// How far the figure reaches from its anchor.
    pub fn extent(&self) -> f64 {
        let anchor = self.anchor();
        self.points.iter().map(|point| point.distance(anchor)).fold(0.0, f64::max) + self.reach.unwrap_or(0.0)
    }

    /// The way from the first point to the handle that resizes.
    fn outward(&self) -> DVec2 {
        match (self.geometry, &self.points[..]) {
            (Geometry::Rectangle(_, degrees) | Geometry::Model(degrees), _) => DVec2::from_angle(degrees.to_radians()),
            (_, [first, second, ..]) => (*second - *first).perp().normalize_or(DVec2::X),
            _ => DVec2::X,
        }
    }

    pub fn grips(&self) -> Vec<(Grip, DVec2)> {
        let mut grips = vec![(Grip::Whole, self.anchor())];
        if matches!(self.geometry, Geometry::Line | Geometry::Polygon) {
            let (count, at) = (self.points.len(), |index: usize| self.points[index % self.points.len()]);
            let gaps = if self.geometry == Geometry::Polygon { count } else { count - 1 };
            grips.extend((0..count).map(|index| (Grip::Point(index), at(index))));
            grips.extend((0..gaps).map(|index| (Grip::After(index), at(index).midpoint(at(index + 1)))));
        }
        grips.extend(self.reach.map(|reach| (Grip::Size, self.points[0] + self.outward() * reach)));
        // It lies beyond the top edge, which is to the north before any turn.
        let north = match self.geometry {
            Geometry::Rectangle(depth, _) => Some(depth + 0.25),
            Geometry::Model(_) => Some(1.25),
            _ => None,
        };
        let beyond = |(share, reach): (f64, f64)| self.points[0] - self.outward().perp() * share * reach;
        grips.extend(north.zip(self.reach).map(|place| (Grip::Turn, beyond(place))));
        grips
    }

    /// The figure after the pointer has dragged `grip` from one place to another.
    pub fn dragged(&self, grip: Grip, from: DVec2, to: DVec2) -> Self {
        let mut figure = self.clone();
        match grip {
            Grip::Whole => figure.points.iter_mut().for_each(|point| *point += to - from),
            Grip::Point(index) => figure.points[index] += to - from,
            Grip::After(index) if self.points.len() < MOST_POINTS => figure.points.insert(index + 1, to),
            Grip::After(_) => {}
            Grip::Size => figure.reach = Some(tidy(to.distance(self.points[0]).min(MAX_LENGTH / 2.0)).max(0.1)),
            Grip::Turn => {
                if let Geometry::Rectangle(_, degrees) | Geometry::Model(degrees) = &mut figure.geometry {
                    *degrees = (to - self.points[0]).perp().to_angle().to_degrees().round();
                }
            }
        }
        figure
    }

    /// `None` if too few points would be left.
    pub fn without_point(&self, index: usize) -> Option<Self> {
        let (mut figure, least) = (self.clone(), if self.geometry == Geometry::Polygon { 3 } else { 2 });
        (index < self.points.len() && self.points.len() > least).then(|| {
            figure.points.remove(index);
            figure
        })
    }

    /// The line that draws it.
    pub fn outline(&self) -> Vec<DVec2> {
        const SIDES: u32 = 48;
        match (self.geometry, self.reach) {
            (Geometry::Spot | Geometry::Model(_), Some(radius)) => {
                let turn = |side| DVec2::from_angle(TAU * f64::from(side) / f64::from(SIDES));
                (0..=SIDES).map(|side| self.points[0] + turn(side) * radius).collect()
            }
            (Geometry::Rectangle(depth, _), Some(half)) => {
                let corner =
                    |(x, z): (f64, f64)| self.points[0] + self.outward().rotate(DVec2::new(x, z * depth) * half);
                [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (1.0, 1.0)].map(corner).into()
            }
            (Geometry::Polygon, _) => self.points.iter().chain(self.points.first()).copied().collect(),
            _ => self.points.clone(),
        }
    }
}

fn place_of(waypoint: &Waypoint, document: &Document, lattice: &Lattice) -> Point {
    match waypoint {
        Waypoint::At(point) => *point,
        Waypoint::Search(search) => search.near,
        Waypoint::Marker(name) => {
            let marker = document.markers.iter().find(|marker| marker.name == *name);
            marker.map(|marker| lattice.marker_position(marker)).unwrap_or_default()
        }
    }
}
