//! The small shapes of a channel: bars along its banks, pools scoured where it is slow, and boulders where it is fast.

use crate::foundation::math::{ease, larger, lerp, saturate, smaller};
use crate::foundation::simd::vectorized;
use crate::terrain::grid::ribbon::Nearby;
use crate::terrain::noise::pattern::Pattern;

/// The depth of still water as a multiple of that of fast water, and the speed of the fast.
const POOL_DEPTH: f32 = 1.8;
const RACE_SPEED: f32 = 2.5;
/// The metres from one bar to the next, and the most of a half width that one takes.
const BAR_LENGTH: f64 = 9.0;
const BAR_WIDTH: f32 = 0.55;
/// The metres from one boulder to the next, and about the height of the largest.
const BOULDER_SPACING: f64 = 3.1;
const BOULDER_HEIGHT: f32 = 1.7;
/// The half widths between which a stream becomes wide enough to get round boulders.
const ROOM: [f32; 2] = [1.2, 2.6];

/// What is done to a plain, rounded channel at each place.
pub(crate) struct BedShapes {
    /// Metres by which the bank comes in.
    pub bar: Vec<f32>,
    /// Multiplies the depth.
    pub scour: Vec<f32>,
    /// Metres added on top.
    pub boulder: Vec<f32>,
}

impl BedShapes {
    pub fn plain(count: usize) -> Self {
        Self { bar: vec![0.0; count], scour: vec![1.0; count], boulder: vec![0.0; count] }
    }

    /// At every crossing of `xs` and `zs`, which are `spacing` apart.
    pub fn new(seed: u32, river: &Nearby, xs: &[f32], zs: &[f32], spacing: f32) -> Self {
        let (count, mut shapes) = (xs.len() * zs.len(), Self::plain(xs.len() * zs.len()));
        let [bars, boulders] = [(760, BAR_LENGTH), (761, BOULDER_SPACING)].map(|(salt, length)| {
            (Pattern::new(seed, salt, length).grid(xs, zs), saturate(length as f32 / spacing - 1.5))
        });
        let [east, south] = &river.velocity;
        vectorized!({
            for i in 0..count {
                let (half, pace) =
                    (river.half_width[i], saturate((east[i] * east[i] + south[i] * south[i]).sqrt() / RACE_SPEED));
                let room = ease((half - ROOM[0]) / (ROOM[1] - ROOM[0]));
                let rapids = ease(2.0 * pace - 0.9) * ease(1.0 - 0.4 * river.outside[i]) * room;
                shapes.bar[i] = BAR_WIDTH * smaller(half, 4.0) * room * ease(0.3 + 1.5 * bars.0[i]) * bars.1;
                shapes.scour[i] = lerp(POOL_DEPTH, 1.0, pace);
                shapes.boulder[i] = BOULDER_HEIGHT * rapids * larger(2.2 * boulders.0[i] - 0.15, 0.0) * boulders.1;
            }
        });
        shapes
    }
}
