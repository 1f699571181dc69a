//! Rivers and lakes, joined into one network that only ever falls.

use glam::Vec2;

use super::bounds::{Bounds, height_at, stamp, traced};
use crate::foundation::math::{larger, lerp, smaller};
use crate::terrain::grid::curve;
use crate::terrain::grid::raster::{margin, place};
use crate::terrain::grid::shore::Shore;
use crate::terrain::hydrology::skeleton::Land;
use crate::terrain::{Field, Window};
use crate::world::{Point, Sketch};

/// The metres within which the end of a river is meant to reach other water, or the world's edge.
const SNAP: f32 = 250.0;
/// The least drop over run of a river; and the greatest, as it is planned and as it may turn out.
const LEAST_GRADE: f32 = 0.003;
const STEEPEST: [f32; 2] = [0.2, 0.35];
/// The share of the uplift above the lowest ground at which valleys lie: in mature land, and in young.
const VALLEY_DEPTHS: [f32; 2] = [0.18, 0.55];
/// The metres within which water bounds the ground, and the steepest that its valley's sides may be.
const REACH: f32 = 1500.0;
const WALL: f32 = 1.1;

/// A lake, or a point of a river outside any.
struct Node {
    at: Vec2,
    next: Option<usize>,
    is_outlet: bool,
}

/// A river, with each point's node.
pub(super) struct Line {
    pub points: Vec<(Vec2, usize)>,
}

pub(crate) struct Waters {
    pub(super) lakes: Vec<Shore>,
    /// The drawn rivers, and then the ways out that were found.
    pub(super) lines: Vec<Line>,
    /// The lakes come first.
    nodes: Vec<Node>,
    levels: Vec<f32>,
    step: f32,
}

/// The most that the ground may stand above water, some metres from it: a floor, which curves up into a wall.
fn wall(metres: f32, foot: f32) -> f32 {
    0.03 * metres + WALL * ((metres * metres + foot * foot).sqrt() - foot)
}

impl Waters {
    /// `ground` is the land before erosion, whose dry part is nowhere below `low`. Rivers have points `step` apart.
    pub(super) fn new(land: &Land, sketch: &Sketch, ground: &Field, low: f32, step: f32) -> Self {
        let lakes: Vec<_> = sketch.lakes.iter().map(|lake| Shore::new(&lake.points)).collect();
        let nodes = lakes.iter().map(|lake| Node { at: lake.heart().into(), next: None, is_outlet: false }).collect();
        let mut waters = Self { lakes, lines: Vec::new(), nodes, levels: Vec::new(), step };
        for river in &sketch.rivers {
            waters.add(land, ground, &waters.reaching(land, &river.points));
        }
        (0..sketch.rivers.len()).for_each(|river| waters.join(river));
        waters.find_ways_out(land, ground);
        let share = VALLEY_DEPTHS[usize::from(land.is_young())];
        waters.levels = waters.falling(land, STEEPEST[0], |at| lerp(low, height_at(land, ground, at), share));
        waters
    }

    /// A drawn river whose ends go on into any lake that they are near, and whose mouth does to the world's edge.
    fn reaching(&self, land: &Land, points: &[Point]) -> Vec<Point> {
        let into_lake = |end: Point| {
            let end = glam::DVec2::from(end.0).as_vec2();
            let shores = self
                .lakes
                .iter()
                .zip(&self.nodes)
                .flat_map(|(lake, node)| lake.line.iter().map(|&it| (Vec2::from(it), node.at)));
            let (shore, heart) = shores.min_by(|a, b| a.0.distance(end).total_cmp(&b.0.distance(end)))?;
            let is_near = shore.distance(end) < SNAP && !self.lakes.iter().any(|lake| lake.contains(end.into()));
            is_near.then(|| Point(shore.lerp(heart, 0.4).as_dvec2().into()))
        };
        let (first, last, world) = (points[0], points[points.len() - 1], land.lattice.bounds());
        let axis = (0..2).find(|&axis| world.max[axis] - last.0[axis].abs() < SNAP.into());
        let to_edge = axis.map(|axis| {
            Point(std::array::from_fn(|it| if it == axis { world.max[it].copysign(last.0[it]) } else { last.0[it] }))
        });
        into_lake(first).into_iter().chain(points.iter().copied()).chain(into_lake(last).or(to_edge)).collect()
    }

    /// Adds a river, as far as the sea. Between entering a lake and leaving it for good, it is that lake.
    fn add(&mut self, land: &Land, ground: &Field, points: &[Point]) {
        let mut line = traced(land, points, self.step);
        let is_sea = |at: &Vec2| height_at(land, ground, *at) <= land.sea();
        line.truncate(line.iter().rposition(|at| !is_sea(at)).map_or(1, |dry| dry + 2));
        let mut nodes: Vec<Option<usize>> = vec![None; line.len()];
        for (number, lake) in self.lakes.iter().enumerate() {
            let is_in = |at: &Vec2| lake.bounds.contains(at.x.into(), at.y.into()) && lake.contains((*at).into());
            line.iter()
                .position(is_in)
                .zip(line.iter().rposition(is_in))
                .inspect(|&(first, last)| nodes[first..=last].fill(Some(number)));
        }
        let node = |(&at, lake): (&Vec2, Option<usize>)| {
            self.nodes.extend(lake.is_none().then_some(Node { at, next: None, is_outlet: false }));
            (at, lake.unwrap_or(self.nodes.len() - 1))
        };
        let points: Vec<_> = line.iter().zip(nodes).map(node).collect();
        points.array_windows().for_each(|&[(_, from), (_, to)]| self.link(from, to));
        let (end, last) = points[points.len() - 1];
        self.nodes[last].is_outlet |=
            is_sea(&end) || !land.lattice.bounds().grow(-1.0).contains(end.x.into(), end.y.into());
        self.lines.push(Line { points });
    }

    /// Where the water of a node ends up.
    fn sink(&self, node: usize) -> usize {
        std::iter::successors(Some(node), |&it| self.nodes[it].next).last().unwrap_or(node)
    }

    /// Unless water leaves there already, or would come back.
    fn link(&mut self, from: usize, to: usize) {
        if self.nodes[from].next.is_none() && self.sink(to) != from {
            self.nodes[from].next = Some(to);
        }
    }

    /// The nearest point to a place of the rivers whose water does not pass the node `but`.
    fn nearest(&self, at: Vec2, but: usize) -> Option<(Vec2, usize)> {
        let others = self.lines.iter().filter(|line| self.sink(line.points[line.points.len() - 1].1) != but);
        others.flat_map(|line| &line.points).copied().min_by(|a, b| a.0.distance(at).total_cmp(&b.0.distance(at)))
    }

    /// Leads a river that ends beside another into it.
    fn join(&mut self, river: usize) {
        let (end, last) = self.lines[river].points[self.lines[river].points.len() - 1];
        let is_loose = last >= self.lakes.len() && !self.nodes[last].is_outlet;
        let Some((at, other)) = self.nearest(end, last).filter(|(at, _)| is_loose && at.distance(end) < SNAP) else {
            return;
        };
        let count = (at.distance(end) / self.step) as u16;
        for step in 1..=count {
            let (at, node) = (end.lerp(at, f32::from(step) / f32::from(count)), self.nodes.len());
            self.nodes.push(Node { at, next: None, is_outlet: false });
            self.link(self.sink(last), node);
            self.lines[river].points.push((at, node));
        }
        self.link(self.sink(last), other);
    }

    /// Gives every end on dry land the way that water would take from there over the ground before erosion.
    fn find_ways_out(&mut self, land: &Land, ground: &Field) {
        let window = ground.window;
        for end in 0..self.nodes.len() {
            if self.nodes[end].next.is_some() || self.nodes[end].is_outlet {
                continue;
            }
            // It does not turn back up its own valley.
            let (start, mut ground) = (self.nodes[end].at, ground.clone());
            let own = self.lines.iter().filter(|line| self.sink(line.points[0].1) == end).flat_map(|line| &line.points);
            let behind = own.step_by(4).filter(|(at, node)| *node != end && at.distance(start) > 2.0 * SNAP);
            stamp(land, &mut ground, behind.map(|it| (it.0, 1e5)), 2.0 * SNAP, |height, _, _, wall| {
                larger(height, wall)
            });
            let (first, flow) = (land.lattice.nearest(window, start.into()), land.route(&ground, 0.6));
            let cells = std::iter::successors(Some(first), |&i| {
                Some(flow.receivers[i] as usize).filter(|&next| next != i && margin(window, i) > 0)
            });
            let in_metres = |i: usize| {
                Point([0, 1].map(|axis| land.lattice.line(axis, (place(window, i)[axis] as i64) << window.level)))
            };
            let mut way = vec![Point(start.as_dvec2().into())];
            for point in cells.skip(1).map(in_metres) {
                way.push(point);
                let at = glam::DVec2::from(point.0).as_vec2();
                if self.nearest(at, end).is_some_and(|(other, _)| other.distance(at) < 0.8 * SNAP) {
                    break;
                }
            }
            let mut rounded: Vec<_> = way.iter().map(|point| point.0.map(|it| it as f32)).collect();
            curve::smooth(&mut rounded, 2);
            self.add(land, &ground, &rounded.into_iter().map(|it| Point(it.map(f64::from))).collect::<Vec<_>>());
            let last = self.lines.len() - 1;
            self.link(end, self.lines[last].points[0].1);
            self.join(last);
        }
    }

    /// The nodes, each before the one that it runs to.
    fn downstream(&self) -> Vec<usize> {
        let mut donors = vec![0; self.nodes.len()];
        self.nodes.iter().filter_map(|node| node.next).for_each(|next| donors[next] += 1);
        let (mut order, mut done): (Vec<_>, _) = ((0..donors.len()).filter(|&node| donors[node] == 0).collect(), 0);
        while let Some(&node) = order.get(done) {
            self.nodes[node].next.inspect(|&next| donors[next] -= 1);
            order.extend(self.nodes[node].next.filter(|&next| donors[next] == 0));
            done += 1;
        }
        order
    }

    /// A level for each node that is as near to the `ground` as falling allows, and no higher.
    fn falling(&self, land: &Land, steepest: f32, ground: impl Fn(Vec2) -> f32) -> Vec<f32> {
        let level = |(number, node): (usize, &Node)| match self.lakes.get(number) {
            Some(lake) => lake.line.iter().map(|&at| ground(at.into())).fold(f32::MAX, smaller),
            None => ground(node.at),
        };
        let (mut levels, order): (Vec<_>, _) = (self.nodes.iter().enumerate().map(level).collect(), self.downstream());
        let pairs = || order.iter().filter_map(|&node| Some((node, self.nodes[node].next?)));
        pairs().for_each(|(node, next)| levels[next] = smaller(levels[next], levels[node] - LEAST_GRADE * self.step));
        levels.iter_mut().for_each(|level| *level = larger(*level, land.sea() - 1.0));
        for (node, next) in pairs().rev() {
            levels[node] =
                levels[node].clamp(levels[next] + LEAST_GRADE * self.step, levels[next] + steepest * self.step);
        }
        levels
    }

    /// Places on every river and shore, about `step` apart, each with its planned level.
    pub(super) fn points(&self, step: f32) -> impl Iterator<Item = (Vec2, f32)> {
        let rivers = self
            .lines
            .iter()
            .flat_map(move |line| line.points.iter().rev().copied().step_by(((step / self.step) as usize).max(1)));
        let shores = self
            .lakes
            .iter()
            .enumerate()
            .flat_map(|(number, lake)| lake.line.iter().step_by(2).map(move |&at| (at.into(), number)));
        rivers.chain(shores).map(|(at, node)| (at, self.levels[node]))
    }

    /// The height to which a ridge at a place can rise from the waters round it.
    pub(super) fn highest_ground(&self, at: Vec2) -> f32 {
        self.points(100.0).map(|(water, level)| level + 0.6 * water.distance(at)).fold(f32::MAX, smaller)
    }

    /// Calls `visit` with each sample within `reach` of a lake, and its metres from the shore.
    fn round_lake(&self, land: &Land, field: &Field, lake: usize, reach: f32, mut visit: impl FnMut(usize, f32)) {
        let (whole, shore) = (field.window, &self.lakes[lake]);
        let part = land.lattice.covering(shore.bounds.grow(reach.into()), whole.level);
        let [xs, zs] = land.lattice.axes(part);
        for (i, metres) in shore.distances(land.seed, &xs, &zs, reach).into_iter().enumerate().filter(|it| it.1 < reach)
        {
            visit((part.z as usize + i / part.width) * whole.width + part.x as usize + i % part.width, metres);
        }
    }

    /// Pins the waters at their planned levels, between banks that keep other valleys from capturing them.
    pub(super) fn confine(&self, land: &Land, Bounds { floor, ceiling }: &mut Bounds) {
        const BANKS: f32 = 260.0;
        let (window, cell) = (floor.window, land.cell(floor.window));
        let feet: Vec<_> =
            land.noise(window, 787, 900.0).into_iter().map(|noise| 240.0 * land.scale * (1.0 + noise)).collect();
        let (mut valleys, mut banks) = (Field::filled(window, 1e9), Field::filled(window, -1e9));
        let bank = |metres: f32| {
            0.05 * metres - 0.6 * larger(metres - larger(BANKS, 1.5 * cell), 0.0) - 0.25 * larger(BANKS - metres, 0.0)
        };
        stamp(land, &mut valleys, self.points(0.7 * cell), REACH, |valley, i, metres, level| {
            smaller(valley, level + wall(larger(metres - 0.5 * cell, 0.0), feet[i]))
        });
        let inland = self.points(0.7 * cell).filter(|&(_, level)| level > land.sea() + 20.0);
        stamp(land, &mut banks, inland, 0.5 * REACH, |old, _, metres, level| larger(old, level + bank(metres)));
        for lake in 0..self.lakes.len() {
            self.round_lake(land, floor, lake, cell, |i, _| {
                (valleys.values[i], banks.values[i]) = (self.levels[lake], self.levels[lake])
            });
        }
        for i in 0..window.len() {
            floor.values[i] = larger(floor.values[i], banks.values[i]);
            ceiling.values[i] = smaller(larger(ceiling.values[i], floor.values[i]), valleys.values[i]);
        }
    }

    /// From 0 on the water to 1 where the land may have lakes of its own.
    pub fn clear_of(&self, land: &Land, window: Window) -> Field {
        let mut clear = Field::filled(window, 1.0);
        stamp(land, &mut clear, self.points(100.0), 700.0, |clear, _, metres, _| {
            smaller(clear, larger(metres / 350.0 - 1.0, 0.0))
        });
        clear
    }

    /// Digs the lakes, and cuts through whatever stands in a river's way.
    pub(super) fn make_good(&self, land: &Land, heights: &mut Field) {
        let (cell, ground) = (land.cell(heights.window), heights.clone());
        let levels = self.falling(land, STEEPEST[1], |at| height_at(land, &ground, at));
        for (number, lake) in self.lakes.iter().enumerate() {
            let (level, depth) = (levels[number], (0.035 * lake.size).clamp(6.0, 50.0));
            self.round_lake(land, &ground, number, 0.5 * REACH, |i, metres| {
                let rim = level + 0.8 + 0.08 * metres - 0.5 * larger(metres - 3.0 * cell, 0.0);
                heights.values[i] = match metres < 0.0 {
                    true => level - 0.3 - lake.bed(depth, -metres),
                    false => smaller(larger(heights.values[i], rim), level + 0.8 + 0.05 * metres + wall(metres, 120.0)),
                };
            });
        }
        // A shore has bays, so a river cuts on into its lake.
        for &(at, node) in self.lines.iter().flat_map(|line| &line.points) {
            let reach = smaller(150.0 + 3.0 * larger(height_at(land, &ground, at) - levels[node], 0.0), REACH);
            stamp(land, heights, [(at, levels[node])], reach, |height, _, metres, level| {
                smaller(height, level + wall(metres, 50.0) + 2.0 * larger(metres - 0.7 * reach, 0.0))
            });
        }
    }

    /// Whether the water at each point of a river runs on to the next. It does not if it has another way out of a lake.
    pub(super) fn is_one_river(&self, river: usize) -> bool {
        self.lines[river]
            .points
            .array_windows()
            .all(|&[(_, from), (_, to)]| from == to || self.nodes[from].next == Some(to))
    }

    /// A sample well within each lake.
    pub fn lake_cells(&self, land: &Land, window: Window) -> Vec<usize> {
        self.nodes[..self.lakes.len()].iter().map(|node| land.lattice.nearest(window, node.at.into())).collect()
    }

    /// The rivers from one lake or source to the next lake or the end. Each comes after the one that it runs into.
    pub fn reaches(&self) -> Vec<Vec<Vec2>> {
        let (mut is_drawn, mut lines) = (vec![false; self.nodes.len()], Vec::new());
        // A way out carries on from the river that needed it.
        let mut sources: Vec<_> = self
            .lines
            .iter()
            .flat_map(|line| {
                line.points
                    .iter()
                    .enumerate()
                    .filter(|&(index, &(_, node))| {
                        node >= self.lakes.len() && (index == 0 || line.points[index - 1].1 < self.lakes.len())
                    })
                    .map(|(index, &(_, node))| (node, line.points[index.saturating_sub(3)].0))
            })
            .collect();
        let path = |node: usize| {
            std::iter::successors(Some(node), |&it| self.nodes[it].next).take_while(|&it| it >= self.lakes.len())
        };
        sources.sort_by_cached_key(|&(node, _)| std::cmp::Reverse(path(node).count()));
        for (node, start) in sources {
            let own: Vec<_> = path(node).take_while(|&it| !std::mem::replace(&mut is_drawn[it], true)).collect();
            lines.extend(
                (own.len() > 1)
                    .then(|| std::iter::once(start).chain(own.iter().map(|&it| self.nodes[it].at)).collect()),
            );
        }
        lines
    }
}
