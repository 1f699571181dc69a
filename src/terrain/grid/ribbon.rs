//! Rivers and roads as indexed strips, and what they are like at the places near them.

use crate::foundation::math::{larger, lerp, saturate, segment_distance_squared, smaller};
use crate::foundation::simd::vectorized;
use crate::terrain::grid::buckets::Buckets;
use crate::terrain::grid::curve::distance;
use crate::terrain::grid::lattice::Rect;
use crate::world::Point;

/// Pieces that share one entry in the index.
const GROUP: usize = 8;

/// A straight piece of a strip. Each end is `[x, z, height, half width]`.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Piece {
    pub ends: [[f32; 4]; 2],
    /// Metres past its edge at which it stops mattering.
    pub reach: f32,
    /// Metres a second along it.
    pub speed: f32,
}

impl Piece {
    /// A piece whose water runs as fast as its slope makes it.
    pub fn of_river(ends: [[f32; 4]; 2], reach: f32) -> Self {
        let slope = larger(ends[0][2] - ends[1][2], 0.0) / larger(distance(ends[0], ends[1]), 1e-3);
        Self { ends, reach, speed: smaller(0.4 + 6.0 * slope.sqrt(), 3.5) }
    }

    pub fn bounds(&self) -> Rect {
        let radius = self.ends[0][3].max(self.ends[1][3]) + self.reach;
        Rect::around(&self.ends.map(|end| Point([end[0].into(), end[1].into()])), radius.into())
    }
}

pub(crate) struct Ribbons {
    groups: Vec<Vec<Piece>>,
    index: Buckets,
    overrun: f32,
}

/// The strips as seen from each place of a grid. Every measure is continuous, also where strips meet or bend.
pub(crate) struct Nearby {
    /// Metres outside the nearest edge; negative inside.
    pub outside: Vec<f32>,
    /// 1 on a strip, falling to 0 at its reach.
    pub nearness: Vec<f32>,
    /// A mean of the pieces' heights in which the nearest counts by far the most.
    pub height: Vec<f32>,
    pub half_width: Vec<f32>,
    pub velocity: [Vec<f32>; 2],
}

impl Ribbons {
    /// A piece's slope carries on for `overrun` of its length past each end. Some makes an even grade exact where
    /// pieces meet; none keeps every height between those of the ends.
    pub fn new<'a>(world: Rect, strips: impl IntoIterator<Item = &'a [Piece]>, overrun: f32) -> Self {
        let groups: Vec<Vec<Piece>> = strips.into_iter().flat_map(|strip| strip.chunks(GROUP)).map(Vec::from).collect();
        let bounds = groups.iter().map(|group| group.iter().map(Piece::bounds).fold(Rect::NOWHERE, Rect::union));
        Self { index: Buckets::new(world, bounds.collect()), groups, overrun }
    }

    /// The pieces that may reach a rectangle, in order.
    pub fn touching(&self, rect: Rect) -> impl Iterator<Item = &Piece> {
        self.index.touching(rect).into_iter().flat_map(|group| &self.groups[group])
    }

    /// Whether the edge of any strip is within `radius` of a place.
    pub fn is_within(&self, place: [f32; 2], radius: f32) -> bool {
        self.touching(Rect::around(&[Point(place.map(f64::from))], radius.into())).any(
            |&Piece { ends: [a, b], .. }| {
                segment_distance_squared(place, [a[0], a[1]], [b[0], b[1]]).sqrt() < radius + larger(a[3], b[3])
            },
        )
    }

    /// Measures at every crossing of `xs` and `zs`, or returns `None` if no strip reaches any. For a coarse view,
    /// `blur` is the spacing of its samples: strips far thinner are left out, and the rest widened to stay unbroken.
    pub fn nearby(&self, xs: &[f32], zs: &[f32], blur: f32) -> Option<Nearby> {
        let corners = [
            Point([(*xs.first()?).into(), (*zs.first()?).into()]),
            Point([(*xs.last()?).into(), (*zs.last()?).into()]),
        ];
        let mut sums: Option<(Nearby, Vec<f32>)> = None;
        for piece in self.touching(Rect::around(&corners, 2.0 * f64::from(blur) + 0.01)) {
            if piece.ends[0][3] * 7.0 < blur {
                continue;
            }
            let ends = piece.ends.map(|[x, z, height, half]| [x, z, height, half.max(0.72 * blur)]);
            let piece = Piece { ends, reach: piece.reach.max(1.25 * blur), ..*piece };
            let bounds = piece.bounds();
            let [columns, rows] = [(0, xs), (1, zs)].map(|(axis, lines)| {
                lines.partition_point(|&at| f64::from(at) < bounds.min[axis])
                    ..lines.partition_point(|&at| f64::from(at) <= bounds.max[axis])
            });
            if columns.is_empty() || rows.is_empty() {
                continue;
            }
            let (nearby, weights) = sums.get_or_insert_with(|| {
                let plane = |value| vec![value; xs.len() * zs.len()];
                let velocity = [plane(0.0), plane(0.0)];
                let (nearness, height, half_width) = (plane(0.0), plane(0.0), plane(0.0));
                (Nearby { outside: plane(1e6), nearness, height, half_width, velocity }, plane(0.0))
            });
            // Whole vectors are quicker than a ragged end, and places out of reach are left as they were.
            let width = columns.len().next_multiple_of(16).min(xs.len());
            let first = columns.start.min(xs.len() - width);
            vectorized!({
                for row in rows {
                    let at = row * xs.len() + first;
                    let [east, south] = &mut nearby.velocity;
                    add_row(
                        &piece,
                        self.overrun,
                        &xs[first..][..width],
                        zs[row],
                        &mut weights[at..],
                        &mut nearby.outside[at..],
                        &mut nearby.nearness[at..],
                        &mut nearby.height[at..],
                        &mut nearby.half_width[at..],
                        &mut east[at..],
                        &mut south[at..],
                    );
                }
            });
        }
        let (mut nearby, weights) = sums?;
        let [east, south] = &mut nearby.velocity;
        vectorized!({
            for plane in [&mut nearby.height, &mut nearby.half_width, east, south] {
                plane.iter_mut().zip(&weights).for_each(|(sum, &weight)| *sum /= larger(weight, 1e-36));
            }
        });
        Some(nearby)
    }
}

#[inline(always)]
#[expect(clippy::too_many_arguments, reason = "separate slices tell the compiler that the planes do not overlap")]
fn add_row(
    piece: &Piece,
    overrun: f32,
    xs: &[f32],
    z: f32,
    weights: &mut [f32],
    outside: &mut [f32],
    nearness: &mut [f32],
    height: &mut [f32],
    half_width: &mut [f32],
    east: &mut [f32],
    south: &mut [f32],
) {
    let [a, b] = piece.ends;
    let length = larger(distance(a, b), 1e-3);
    let along = [(b[0] - a[0]) / length, (b[1] - a[1]) / length];
    let (per_length, per_reach, count) = (1.0 / length, 1.0 / piece.reach, xs.len());
    let (weights, outside, nearness) = (&mut weights[..count], &mut outside[..count], &mut nearness[..count]);
    let (height, half_width) = (&mut height[..count], &mut half_width[..count]);
    let (east, south) = (&mut east[..count], &mut south[..count]);
    for i in 0..count {
        let to = [xs[i] - a[0], z - a[1]];
        let past = (to[0] * along[0] + to[1] * along[1]) * per_length;
        let t = saturate(past);
        let off = [to[0] - along[0] * t * length, to[1] - along[1] * t * length];
        let squared = off[0] * off[0] + off[1] * off[1];
        let half = lerp(a[3], b[3], t);
        let beyond = squared.sqrt() - half;
        let near = saturate(1.0 - beyond * per_reach);
        let pull = near / (squared * 0.01 + half * half * 0.002);
        let weight = if near > 1e-3 { (pull * pull) * (pull * pull) } else { 0.0 };
        outside[i] = if near > 1e-3 { smaller(outside[i], beyond) } else { outside[i] };
        nearness[i] = if near > 1e-3 { larger(nearness[i], near) } else { nearness[i] };
        weights[i] += weight;
        height[i] += weight * lerp(a[2], b[2], smaller(larger(past, -overrun), 1.0 + overrun));
        half_width[i] += weight * half;
        east[i] += weight * along[0] * piece.speed;
        south[i] += weight * along[1] * piece.speed;
    }
}
