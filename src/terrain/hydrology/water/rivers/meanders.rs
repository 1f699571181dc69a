//! Lets a river find its own bends, by the bank migration of Howard and Knutson (1984). A world with no
//! `riverForms` has those of `swings` instead.
//!
//! Each bank gives way at a rate set by the curvature some way upstream. So bends grow, lean and travel down the
//! valley, stop against its sides, and are cut off where a neck closes. Steep streams only dodge about.

use super::Station;
use crate::foundation::math::{larger, lerp, smaller, smoothstep};
use crate::terrain::grid::curve::{self, distance, noise};
use crate::terrain::grid::field::Field;
use crate::terrain::hydrology::skeleton::Land;

/// Rounds of migration, when `meanders` is 1.
const ROUNDS: f64 = 100.0;
/// The nodes are spread evenly again after this many.
const ROUNDS_PER_RESPACING: usize = 4;
/// Gaps moved in a round, for each radian that the river turns in a gap. Past a half it would be unstable.
const RATE: f32 = 0.32;
/// The weights of the curvature at a place, and of its mean upstream.
const LOCAL: f32 = -1.0;
const UPSTREAM: f32 = 2.5;
/// The share of that mean which each node replaces. It makes bends about a dozen widths long.
const FORGETTING: f32 = 0.45;
/// The grades at which a river stops meandering, and at which it is free to.
const GRADES: [f32; 2] = [0.045, 0.01];
/// A neck closes at this many widths, on a loop of between these numbers of nodes.
const NECK: f32 = 2.2;
const LOOP: [usize; 2] = [8, 48];
/// The length and the size, in widths, of each octave of the bends that meanders grow from, and of those that
/// boulders and fallen banks then force on any stream.
const FIRST_BENDS: [[f32; 2]; 2] = [[5.9, 1.5], [15.0, 2.6]];
const DODGES: [[f32; 2]; 3] = [[1.7, 0.7], [3.7, 1.3], [8.3, 2.0]];

/// `[x, z, the valley floor's height, half width, how freely the banks give way]`.
type Node = [f32; 5];

pub(super) struct Valley<'a> {
    pub land: &'a Land<'a>,
    pub heights: &'a Field,
    pub seed: u32,
}

impl Valley<'_> {
    /// The course of a river whose valley follows `line`. `amount` is the world's `meanders`.
    pub fn wander(&self, line: &[Station], amount: f64) -> Vec<Station> {
        let line: Vec<Node> = line.iter().map(|&[x, z, _, half]| [x, z, self.ground([x, z]), half, 0.0]).collect();
        let mut nodes = self.respace(&line);
        self.free(&mut nodes);
        self.dodge(&mut nodes, &FIRST_BENDS, amount.min(1.0) as f32);
        if nodes.iter().any(|node| node[4] > 0.0) {
            for _ in self.land.rounds((ROUNDS * amount) as usize / ROUNDS_PER_RESPACING) {
                (0..ROUNDS_PER_RESPACING).for_each(|_| self.migrate(&mut nodes));
                nodes = self.respace(&self.cut_off(&nodes));
            }
        }
        self.dodge(&mut nodes, &DODGES, amount.min(1.0) as f32);
        nodes.into_iter().map(|[x, z, _, half, _]| [x, z, 0.0, half]).collect()
    }

    fn ground(&self, [x, z]: [f32; 2]) -> f32 {
        self.heights.sample(self.land.lattice, x.into(), z.into())
    }

    /// The metres from a node to the next: the river's width, unless that is very small.
    fn gap(&self, node: Node) -> f32 {
        larger(2.0 * node[3], 2.5 * self.land.scale).max(2.0 * self.land.lattice.spacing(0) as f32)
    }

    /// The same line and ends, with its nodes a gap apart.
    fn respace(&self, nodes: &[Node]) -> Vec<Node> {
        let (mut out, mut ahead) = (vec![nodes[0]], self.gap(nodes[0]));
        for pair in nodes.windows(2) {
            let span = distance(pair[0], pair[1]);
            while ahead < span {
                let node = curve::between(pair[0], pair[1], ahead / span);
                out.push(node);
                ahead += self.gap(node);
            }
            ahead -= span;
        }
        let last = nodes[nodes.len() - 1];
        if out.len() > 1 && ahead > 0.5 * self.gap(last) {
            out.pop();
        }
        out.push(last);
        out
    }

    /// Moves a node to its right, or less far if that is up the valley's side.
    fn shifted(&self, node: Node, [east, south]: [f32; 2], metres: f32) -> Node {
        let world = self.land.lattice.bounds();
        let to = |metres: f32| {
            let place = [node[0] - south * metres, node[1] + east * metres];
            [0, 1].map(|axis| place[axis].clamp(world.min[axis] as f32, world.max[axis] as f32))
        };
        let (there, highest_bank) = (self.ground(to(metres)), 1.5 * self.land.scale + 0.4 * node[3]);
        let mut freedom = smoothstep(highest_bank, 0.3 * highest_bank, there - node[2]);
        if freedom < 1.0 && there < self.ground([node[0], node[1]]) {
            freedom = 1.0;
        }
        let [x, z] = to(metres * freedom);
        [x, z, node[2], node[3], node[4]]
    }

    /// Gives each reach its freedom to meander.
    fn free(&self, nodes: &mut [Node]) {
        const GRADE_NODES: usize = 10;
        let last = nodes.len() - 1;
        for index in 1..last {
            let [above, below] = [index.saturating_sub(GRADE_NODES), (index + GRADE_NODES).min(last)];
            let grade = (nodes[above][2] - nodes[below][2]) / ((below - above) as f32 * self.gap(nodes[index]));
            // Banks are gravel here, and clay or rock there.
            let softness = smaller(0.2 + 1.1 * noise(self.seed, 9, index as f32 / 27.0), 1.0);
            nodes[index][4] = smoothstep(GRADES[0], GRADES[1], grade) * softness * from_ends(index, last);
        }
    }

    /// Moves a stream from side to side by octaves of noise, least where it meanders.
    fn dodge(&self, nodes: &mut [Node], octaves: &[[f32; 2]], amount: f32) {
        let (before, last) = (nodes.to_vec(), nodes.len() - 1);
        for (index, node) in nodes.iter_mut().enumerate().take(last).skip(1) {
            let octave =
                |&[length, size]: &[f32; 2]| (noise(self.seed, length as i32, index as f32 / length) - 0.5) * size;
            let aside = octaves.iter().map(octave).sum::<f32>() * self.gap(*node) * lerp(1.0, 0.55, node[4]);
            // In parts, so that a stream in a gully stops at its side.
            for _ in 0..4 {
                *node =
                    self.shifted(*node, curve::tangent(&before, index), aside * amount * from_ends(index, last) / 4.0);
            }
        }
    }

    fn migrate(&self, nodes: &mut [Node]) {
        let (mut before, mut upstream) = (nodes[0], 0.0);
        for index in 1..nodes.len() - 1 {
            let (here, after) = (nodes[index], nodes[index + 1]);
            if here[4] > 0.0 {
                let (back, ahead) = (distance(before, here), distance(here, after));
                let cross = (here[0] - before[0]) * (after[1] - here[1]) - (here[1] - before[1]) * (after[0] - here[0]);
                let right_turn = cross / larger(back * ahead, 1e-6);
                // The node itself has half of its gap upstream.
                let felt = lerp(upstream, right_turn, FORGETTING / 2.0);
                upstream = lerp(upstream, right_turn, FORGETTING);
                let outward = (LOCAL * right_turn + UPSTREAM * felt) * RATE * smaller(back, ahead);
                nodes[index] = self.shifted(here, curve::tangent(&[before, here, after], 1), -outward * here[4]);
            }
            before = here;
        }
    }

    /// The line without the loops whose necks have closed.
    fn cut_off(&self, nodes: &[Node]) -> Vec<Node> {
        let after = |&index: &usize| {
            let (here, farthest) = (nodes[index], if nodes[index][4] > 0.0 { LOOP[1] } else { 0 });
            let mut others = index + LOOP[0]..(index + farthest).min(nodes.len());
            let across = others.rfind(|&other| distance(here, nodes[other]) < NECK * self.gap(here));
            across.or((index + 1 < nodes.len()).then_some(index + 1))
        };
        std::iter::successors(Some(0), after).map(|index| nodes[index]).collect()
    }
}

/// From 0 at a line's ends, which stay where they are, to 1 a few nodes in.
fn from_ends(index: usize, last: usize) -> f32 {
    smoothstep(0.0, 6.0, index.min(last - index) as f32)
}
