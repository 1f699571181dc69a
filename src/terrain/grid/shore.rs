//! A drawn outline made into a shore: its corners rounded, and its sides broken into bays.

use super::curve;
use super::lattice::Rect;
use super::polygon::Polygon;
use crate::foundation::math::{ease, smaller};
use crate::terrain::noise::pattern::Pattern;
use crate::world::Point;

/// The points that it is drawn through, and how deep its bays are: over its size, and in metres at the most.
const POINTS: f32 = 96.0;
const BAYS: [f32; 2] = [0.14, 260.0];

pub(crate) struct Shore {
    pub line: Vec<[f32; 2]>,
    /// The side in metres of a square as large.
    pub size: f32,
    pub bounds: Rect,
    polygon: Polygon,
}

/// Where a lake's water may lie.
pub(crate) struct Basin {
    pub level: f32,
    pub window: super::lattice::Window,
    /// For each sample.
    pub is_within: Vec<bool>,
}

impl Shore {
    pub fn new(corners: &[Point]) -> Self {
        let ring: Vec<_> = corners.iter().chain(corners.first()).map(|point| point.0.map(|it| it as f32)).collect();
        let mut line = curve::respace(&ring, (curve::distances_along(&ring)[corners.len()] / POINTS).max(1e-3));
        // Smoothing keeps the ends, so it is done twice, from opposite sides.
        for _ in 0..2 {
            line.pop();
            let half = line.len() / 2;
            line.rotate_left(half);
            line.push(line[0]);
            curve::smooth(&mut line, 3);
        }
        let relative = |point: &[f32; 2]| glam::Vec2::from(*point) - glam::Vec2::from(line[0]);
        let area: f32 = line.array_windows().map(|[a, b]| relative(a).perp_dot(relative(b))).sum();
        let size = (area.abs() / 2.0).sqrt().max(1e-3);
        Self { polygon: Polygon::new(&line), bounds: Rect::around(corners, 0.0), size, line }
    }

    pub fn contains(&self, [x, z]: [f32; 2]) -> bool {
        self.polygon.crossings(z).iter().filter(|&&crossing| x < crossing).count() % 2 == 1
    }

    /// A place well within it: the middle of the longest line across it, from west to east.
    pub fn heart(&self) -> [f32; 2] {
        let rows = (1..8).map(|row| (self.bounds.min[1] + self.bounds.size()[1] * f64::from(row) / 8.0) as f32);
        let chords = rows.flat_map(|z| {
            self.polygon.crossings(z).as_chunks().0.iter().map(|&[a, b]| [a.midpoint(b), z]).collect::<Vec<_>>()
        });
        let room = |place: &[f32; 2]| self.polygon.distance(*place, self.size);
        chords.max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or(self.line[0])
    }

    /// The metres from it to every crossing of some columns and rows, up to `most`. They are negative within it.
    pub fn distances(&self, seed: u32, xs: &[f32], zs: &[f32], most: f32) -> Vec<f32> {
        let depth = smaller(BAYS[0] * self.size, BAYS[1]);
        let [bays, coves] =
            [(780, 3.2), (781, 1.0)].map(|(salt, size)| Pattern::new(seed, salt, (size * depth).into()).grid(xs, zs));
        let mut distances = Vec::with_capacity(bays.len());
        for &z in zs {
            let crossings = self.polygon.crossings(z);
            for &x in xs {
                let (i, distance) = (distances.len(), self.polygon.distance([x, z], most + depth));
                let is_within = crossings.partition_point(|&crossing| crossing <= x) % 2 == 1;
                distances.push(smaller(
                    if is_within { -distance } else { distance } + depth * (bays[i] + 0.35 * coves[i]),
                    most,
                ));
            }
        }
        distances
    }

    /// The metres from a lake's surface down to its bed, some metres `inside` it: a shelf, and then a bowl.
    pub fn bed(&self, depth: f32, inside: f32) -> f32 {
        smaller(0.12 * inside, 0.25 * depth) + 0.75 * depth * ease(inside / (0.3 * self.size))
    }
}
