//! Grows a plant's stems and branches, the oldest first, each into the room that the others have left.

use std::collections::{HashMap, VecDeque};
use std::f32::consts::{PI, TAU};

use glam::{IVec3, Vec3};

use super::Plant;
use super::habit::{Course, Envelope, Setting};
use crate::catalogue::grow::{GOLDEN_ANGLE, outward};
use crate::foundation::dice::Dice;
use crate::foundation::math::lerp;

/// The cells across a crown's radius in which crowding is counted, and the ways that a bud tries.
const CROWDING_CELLS: f32 = 5.0;
const TRIES: usize = 3;

/// A stem or a branch, from its foot to its tip.
#[derive(Clone, Default)]
pub(super) struct Axis {
    /// 0 for a stem.
    pub order: usize,
    /// What bears it, and the share of the way along that.
    pub parent: Option<(usize, f32)>,
    /// Evenly spaced.
    pub points: Vec<Vec3>,
    pub length: f32,
    /// Level, and across it.
    pub side: Vec3,
    /// Its size beside its fellows'.
    pub vigor: f32,
    /// From 0 to 1, for the stem or limb that it is part of: how late that came, and a random number.
    pub youth: f32,
    pub luck: f32,
    pub is_dead: bool,
    /// For the second prong of a fork, the share of the whole that lies behind it.
    pub behind: f32,
}

/// A place on an axis for a branch, a shoot or a leaf.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// The share of the way along the axis, and along those that are set on it.
    pub t: f32,
    pub rank: f32,
    pub origin: Vec3,
    pub heading: Vec3,
    /// The way that its upper side would look.
    pub face: Vec3,
    pub size: f32,
}

impl Axis {
    /// A segment, and the share of the way along it.
    pub fn locate(&self, t: f32) -> (usize, f32) {
        let at = t * (self.points.len() - 1) as f32;
        let segment = (at as usize).min(self.points.len() - 2);
        (segment, at - segment as f32)
    }

    pub fn at(&self, t: f32) -> Vec3 {
        let (segment, along) = self.locate(t);
        self.points[segment].lerp(self.points[segment + 1], along)
    }

    /// Along it, across it, and out of its upper side.
    pub fn frame(&self, t: f32) -> [Vec3; 3] {
        let segment = self.locate(t).0;
        let ahead = (self.points[segment + 1] - self.points[segment]).normalize();
        let side = self.side.reject_from_normalized(ahead).normalize_or(ahead.any_orthonormal_vector());
        [ahead, side, side.cross(ahead)]
    }

    pub fn nodes(&self, set: &Setting, dice: &mut Dice) -> Vec<Node> {
        let from = ((set.from - self.behind) / (1.0 - self.behind)).max(1.0 - set.within / self.length).max(0.0);
        let count = ((1.0 - from) * self.length / set.spacing + dice.between(0.0, 1.0)) as usize;
        let start = dice.between(0.0, TAU);
        let node = |number: usize| {
            let (level, member) = (number / set.whorl, number % set.whorl);
            let mut stray = |most: f32| set.disorder * dice.between(-most, most);
            let rank = (level as f32 + 0.5 + stray(0.5)) / count as f32;
            let (t, angle) = (lerp(from, 1.0, rank), lerp(set.angle[0], set.angle[1], rank).to_radians() + stray(0.4));
            let turn = match set.flat > 0.0 {
                true => {
                    PI * (number % 2) as f32
                        + stray(0.4)
                        + (1.0 - set.flat) * (number as f32 * GOLDEN_ANGLE).sin() * 1.8
                }
                false => start + level as f32 * GOLDEN_ANGLE + TAU * member as f32 / set.whorl as f32 + stray(0.8),
            };
            let [ahead, side, up] = self.frame(t);
            let heading = ahead * angle.cos() + (side * turn.cos() + up * turn.sin()) * angle.sin();
            let (face, size) = (Vec3::Y.lerp(up, set.flat), set.size_at(rank) * (1.0 + stray(0.4)));
            Node { t, rank, origin: self.at(t), heading, face, size }
        };
        (0..count * set.whorl).map(node).collect()
    }
}

struct Growth<'a> {
    plant: &'a Plant,
    envelope: Option<&'a Envelope>,
    dice: &'a mut Dice,
    axes: Vec<Axis>,
    /// Each has only its first point, and comes with its heading.
    buds: VecDeque<(Axis, Vec3)>,
    /// The points of branches in each cell.
    crowding: HashMap<IVec3, u32>,
}

/// A parent comes before its children. The stems rise along `up`.
pub(super) fn skeleton(plant: &Plant, envelope: Option<&Envelope>, up: Vec3, dice: &mut Dice) -> Vec<Axis> {
    let (stems, start) = (plant.stems, dice.between(0.0, TAU));
    let stem = |number: usize| {
        let (out, rank) = (outward(start + number as f32 * GOLDEN_ANGLE), (number as f32 + 0.5) / stems.count as f32);
        let splay = lerp(stems.splay[0], stems.splay[1], rank * dice.between(0.6, 1.2)).to_radians();
        let (heading, vigor) =
            (up * splay.cos() + out * splay.sin(), if number == 0 { 1.0 } else { dice.between(0.65, 1.0) });
        let axis = Axis {
            points: vec![out * stems.spread * rank.sqrt()],
            length: plant.height * stems.course.length * vigor,
            side: heading.cross(Vec3::Y).normalize_or(out),
            vigor,
            youth: 1.0 - rank,
            luck: dice.between(0.0, 1.0),
            ..Axis::default()
        };
        (axis, heading)
    };
    let buds = (0..stems.count).map(stem).collect();
    let mut growth = Growth { plant, envelope, dice, axes: Vec::new(), buds, crowding: HashMap::new() };
    while let Some((axis, heading)) = growth.buds.pop_front() {
        growth.extend(axis, heading);
        growth.set_buds(growth.axes.len() - 1);
    }
    growth.axes
}

impl Growth<'_> {
    fn course(&self, order: usize) -> Course {
        order.checked_sub(1).map_or(self.plant.stems.course, |order| self.plant.branches[order].course)
    }

    fn cell(&self, point: Vec3) -> Option<IVec3> {
        Some((point * CROWDING_CELLS / self.envelope?.radius()).floor().as_ivec3())
    }

    /// A crown is centred on its stem if it has only the one.
    fn room(&self, from: Vec3, heading: Vec3, most: f32) -> f32 {
        let Some(envelope) = self.envelope else { return most };
        let is_single = self.plant.stems.count == 1 && self.plant.stems.course.forks == 0.0;
        let middle =
            self.axes.first().filter(|_| is_single).map(|stem| stem.at((from.y / stem.length).clamp(0.0, 1.0)));
        envelope.room(from - middle.unwrap_or_default().with_y(0.0), heading.with_y(heading.y.max(0.0)), most)
    }

    fn extend(&mut self, mut axis: Axis, mut heading: Vec3) {
        let course = self.course(axis.order);
        let segments = course.segments.unwrap_or((1.0 + 2.2 * axis.length.powf(0.8)).round().clamp(2.0, 26.0) as usize);
        let (share, mut at) = (1.0 / segments as f32, axis.points[0]);
        let forks = if axis.is_dead { 0.0 } else { course.forks * (1.0 - axis.behind) / (1.0 - course.forks_from) };
        let mut fork_due = if axis.behind > 0.0 { self.dice.between(-0.2, 0.4) } else { self.dice.between(0.6, 1.0) };
        for segment in 0..segments {
            let t = (segment as f32 + 0.5) * share;
            let whole = lerp(axis.behind, 1.0, t);
            fork_due += if whole > course.forks_from && whole < 0.85 { forks * share } else { 0.0 };
            if fork_due >= 1.0 && segment > 0 {
                fork_due -= self.dice.between(0.6, 1.4);
                heading = self.fork(&axis, heading, segment as f32 * share);
            }
            // A cantilever bends most at its foot, where the most hangs from it.
            let lift = 2.0 * course.rise * t - 3.0 * course.sag * axis.length.sqrt() * (1.0 - t).powi(2);
            heading =
                (heading + Vec3::Y * lift * share + self.dice.direction() * course.wander * share.sqrt()).normalize();
            at += heading * axis.length * share;
            axis.points.push(at);
            self.cell(at).into_iter().for_each(|cell| *self.crowding.entry(cell).or_default() += 1);
        }
        self.axes.push(axis);
    }

    /// Sets off a second prong from the tip so far, and gives the way that the first goes on.
    fn fork(&mut self, axis: &Axis, heading: Vec3, t: f32) -> Vec3 {
        let (origin, angle) = (axis.points[axis.points.len() - 1], self.course(axis.order).fork_angle.to_radians());
        let left = (1.0 - t) * axis.length;
        let prong = self.least_crowded(origin, left, |dice| {
            let across = (dice.direction() * Vec3::new(1.0, 0.4, 1.0)).reject_from_normalized(heading).normalize();
            (heading + across * (0.7 * angle).tan()).normalize()
        });
        let length = self.room(origin, prong, left).max(0.3 * left) * self.dice.between(0.85, 1.0);
        let (parent, behind) = (Some((self.axes.len(), t)), lerp(axis.behind, 1.0, t));
        self.buds.push_front((Axis { parent, points: vec![origin], length, behind, ..axis.clone() }, prong));
        (heading + 0.45 * (heading - prong)).normalize()
    }

    fn least_crowded(&mut self, origin: Vec3, length: f32, mut heading: impl FnMut(&mut Dice) -> Vec3) -> Vec3 {
        let tries: [Vec3; TRIES] = std::array::from_fn(|_| heading(self.dice));
        let crowd = |way: &Vec3| -> u32 {
            [0.5, 0.9].iter().filter_map(|share| self.crowding.get(&self.cell(origin + way * length * share)?)).sum()
        };
        tries.into_iter().min_by_key(crowd).expect("there are tries")
    }

    fn set_buds(&mut self, number: usize) {
        let parent = self.axes[number].clone();
        let Some(order) = self.plant.branches.get(parent.order) else { return };
        for Node { t, rank, origin, heading, size, .. } in parent.nodes(&order.set, self.dice) {
            let most = order.course.length * parent.length * size / (1.0 - parent.behind).sqrt();
            let (radius, base) = self.envelope.map_or((most, f32::MIN), |it| (it.radius(), it.base));
            let stray = 0.5 * order.set.disorder;
            let heading =
                self.least_crowded(origin, most.min(radius), |dice| (heading + dice.direction() * stray).normalize());
            let (room, is_limb) = (self.room(origin, heading, most), parent.order == 0);
            let is_shaded_out = is_limb && (room == 0.0 && origin.y < base || self.plant.foliage.is_none());
            let length = match (is_shaded_out, is_limb) {
                // Those that died longest ago have broken off shortest.
                (true, _) => radius * (origin.y / base).clamp(0.15, 1.0) * self.dice.between(0.25, 0.85).powi(2),
                (false, true) => room.max(0.07 * radius) * self.dice.between(0.75, 1.05),
                (false, false) => room.max(0.5 * most),
            };
            let is_dead = is_shaded_out || parent.is_dead;
            if !is_dead || self.dice.chance(if is_limb { self.plant.deadwood } else { 0.45 }) {
                let is_own = is_limb && self.plant.stems.count == 1;
                let axis = Axis {
                    order: parent.order + 1,
                    parent: Some((number, t)),
                    points: vec![origin],
                    length,
                    side: heading.cross(if is_limb { Vec3::Y } else { parent.frame(t)[2] }).normalize_or(Vec3::X),
                    vigor: size.min(1.0),
                    youth: if is_own { rank } else { parent.youth },
                    luck: if is_own { self.dice.between(0.0, 1.0) } else { parent.luck },
                    is_dead,
                    behind: 0.0,
                };
                self.buds.push_back((axis, heading));
            }
        }
    }
}
