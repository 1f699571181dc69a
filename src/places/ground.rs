//! The places that the shape of the ground makes, from a coarse look at the whole world.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Candidate;
use super::prominence::{Peak, neighbours, peaks};
use crate::Terrain;
use crate::terrain::{Field, Rect, Water};
use crate::world::Point;

const SAMPLES: usize = 420 * 420;
/// The share of the world's extent along its edge in which high ground is only a slope.
const RIM: f64 = 0.015;
/// The least prominence of a summit, and of one whose pass counts, as shares of the world's relief; and in metres.
const PROMINENCES: [f64; 2] = [0.04, 0.08];
const LEAST_PROMINENCE: f64 = 3.0;
/// The fewest samples of ice that are a glacier, and of low shore that are a beach.
const LEAST_GLACIER: usize = 60;
const LEAST_BEACH: usize = 6;
/// The most metres above the sea of a beach, and the most rise over run there and at a viewpoint.
const BEACH_HEIGHT: f64 = 4.0;
const BEACH_SLOPE: f32 = 0.12;
const STANDING_SLOPE: f32 = 0.35;
/// How far round a viewpoint the ground is looked at, as a share of the world's extent.
const OUTLOOK: f64 = 0.04;

pub(super) struct Survey<'a> {
    terrain: &'a Terrain,
    heights: Field,
    axes: [Vec<f32>; 2],
    slopes: Vec<f32>,
    water: Option<Water>,
    sea: f64,
    /// Metres from the lowest dry ground to the highest.
    pub relief: f64,
}

impl<'a> Survey<'a> {
    pub fn new(terrain: &'a Terrain) -> Self {
        let window = terrain.lattice().whole(terrain.lattice().level_within(SAMPLES));
        let samples = terrain.samples(window);
        let slopes =
            samples.gradient[0].iter().zip(&samples.gradient[1]).map(|(x, z)| (x * x + z * z).sqrt()).collect();
        let (heights, sea) =
            (Field { window, values: samples.heights }, terrain.features().sea_level.unwrap_or(f64::MIN));
        let [low, high] = heights.range().map(f64::from);
        Self {
            terrain,
            heights,
            axes: [samples.xs, samples.zs],
            slopes,
            water: samples.water,
            sea,
            relief: high - low.max(sea),
        }
    }

    fn point(&self, index: usize) -> DVec3 {
        let ([xs, zs], height) = (&self.axes, self.heights.values[index]);
        DVec3::new(xs[index % xs.len()].into(), height.into(), zs[index / xs.len()].into())
    }

    pub fn height(&self, at: DVec2) -> f64 {
        self.heights.sample(self.terrain.lattice(), at.x, at.y).into()
    }

    /// Metres between its samples.
    pub fn spacing(&self) -> f64 {
        self.terrain.lattice().spacing(self.heights.window.level)
    }

    pub fn is_inland(&self, at: DVec2) -> bool {
        let lattice = self.terrain.lattice();
        lattice.bounds().grow(-RIM * lattice.extent()).contains(at.x, at.y) && lattice.has_ground(at.x, at.y)
    }

    fn is_dry(&self, index: usize) -> bool {
        self.water.as_ref().is_none_or(|water| water.shore[index] > 0.0)
    }

    /// Both go by prominence.
    pub fn summits_and_passes(&self) -> (Vec<Candidate>, Vec<Candidate>) {
        let (mut summits, mut passes) = (Vec::new(), Vec::new());
        let [for_summit, for_pass] = PROMINENCES.map(|share| LEAST_PROMINENCE.max(share * self.relief));
        for Peak { top, pass } in peaks(&self.heights.values, self.heights.window.width) {
            let top = self.point(top);
            let prominence = pass.map_or(self.relief, |pass| top.y - self.point(pass).y.max(self.sea));
            summits.extend((prominence > for_summit).then_some((prominence, top)));
            let pass = pass.filter(|&pass| prominence > for_pass && self.is_dry(pass)).map(|pass| self.point(pass));
            // Low ground between two hills is no pass.
            passes.extend(pass.filter(|_| prominence < 0.6 * self.relief).map(|pass| (prominence, pass)));
        }
        (summits, passes)
    }

    /// The highest of the world's own samples near one of the survey's.
    pub fn very_top(&self, near: DVec3) -> DVec3 {
        let lattice = self.terrain.lattice();
        (0..self.heights.window.level).step_by(3).rev().fold(near, |top, level| {
            let reach = lattice.spacing((level + 3).min(self.heights.window.level));
            let window = lattice.covering(Rect::around(&[Point(top.xz().into())], reach), level);
            let (Field { values, .. }, [xs, zs]) = (self.terrain.heights(window), lattice.axes(window));
            let highest = (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0);
            DVec3::new(xs[highest % xs.len()].into(), values[highest].into(), zs[highest / xs.len()].into())
        })
    }

    /// Each connected stretch of at least so many samples, by its size, at its sample that is nearest to its middle.
    fn stretches(&self, least: usize, is_in: impl Fn(usize) -> bool) -> Vec<Candidate> {
        let (count, mut found) = (self.slopes.len(), Vec::new());
        let mut is_left: Vec<bool> = (0..count).map(is_in).collect();
        for start in 0..count {
            let (mut members, mut next) = (Vec::from_iter(std::mem::take(&mut is_left[start]).then_some(start)), 0);
            while let Some(&member) = members.get(next) {
                let beside = neighbours(member, self.heights.window.width, count);
                members.extend(beside.filter(|&other| std::mem::take(&mut is_left[other])));
                next += 1;
            }
            let points = || members.iter().map(|&member| self.point(member));
            let middle = points().sum::<DVec3>() / members.len() as f64;
            let nearest = points().min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
            found.extend(nearest.filter(|_| members.len() >= least).map(|point| (members.len() as f64, point)));
        }
        found
    }

    pub fn glaciers(&self) -> Vec<Candidate> {
        let ice = self.water.as_ref().and_then(|water| water.ice.as_ref());
        self.stretches(LEAST_GLACIER, |index| ice.is_some_and(|ice| ice[index] > 0.5))
    }

    pub fn beaches(&self) -> Vec<Candidate> {
        let is_low = |index: usize| (0.0..BEACH_HEIGHT).contains(&(self.point(index).y - self.sea));
        self.stretches(LEAST_BEACH, |index| is_low(index) && self.slopes[index] < BEACH_SLOPE && self.is_dry(index))
    }

    /// Ground to stand on that has a long drop on most sides, and is not on the way up a summit.
    pub fn viewpoints(&self, summits: &[DVec3]) -> Vec<Candidate> {
        let reach = OUTLOOK * self.terrain.lattice().extent();
        let ways = [[1.0, 0.0], [0.7, 0.7], [0.0, 1.0], [-0.7, 0.7]].map(DVec2::from);
        let merit = |point: DVec3| {
            let around = ways.iter().flat_map(|way| [way * reach, way * -reach]);
            let drop = around.map(|way| point.y - self.height(point.xz() + way).max(self.sea)).sum::<f64>() / 8.0;
            let is_apart = summits.iter().all(|top| top.xz().distance(point.xz()) > 2.0 * reach);
            (is_apart && drop > LEAST_PROMINENCE.max(PROMINENCES[0] * self.relief)).then_some((drop, point))
        };
        let standing =
            (0..self.slopes.len()).filter(|&index| self.slopes[index] < STANDING_SLOPE && self.is_dry(index));
        standing.filter_map(|index| merit(self.point(index))).collect()
    }
}
