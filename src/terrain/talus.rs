//! Thermal erosion: ground steeper than a limit slides onto its neighbours, and no mass is lost.

use fearless_simd::{Level, dispatch, prelude::*};

use crate::terrain::grid::field::{Field, PARALLEL_SAMPLES};
use crate::terrain::grid::lattice::Window;

/// A talus setting, as it applies to one level of the grid.
#[derive(Clone, Copy)]
pub(crate) struct Slide {
    /// The largest drop to a neighbour that holds, in metres.
    drop: f32,
    passes: u32,
}

impl Slide {
    /// Coarser levels get fewer passes, so that rock travels as far as at full resolution.
    pub fn new(rise_over_run: f64, passes: u32, spacing: f64, level: u32) -> Self {
        Self { drop: (rise_over_run * spacing) as f32, passes: passes >> level.min(31) }
    }

    /// How many samples away a height can affect the result.
    pub fn halo(self) -> i32 {
        2 * self.passes as i32
    }

    /// The heights of `window` after sliding. `source` must reach a halo past it, or to the world's edge.
    pub fn apply(self, level: Level, source: &Field, window: Window) -> Field {
        let mut out = Field::filled(window, 0.0);
        // Each band repeats its neighbours' halo rows, so there are as few as keep the threads busy.
        let threads = rayon::current_num_threads();
        let bands = (window.len() / (8 * PARALLEL_SAMPLES)).max(1).next_multiple_of(threads);
        let rows = window.height.div_ceil(bands).max(2 * self.halo() as usize + 1);
        out.in_bands(window, rows, |band, values| {
            let mut sheet = Sheet::new(source, band.grow(self.halo()).intersect(source.window));
            for _ in 0..self.passes {
                dispatch!(level, simd => sheet.pass(simd, self.drop));
            }
            for (z, row) in (band.z..).zip(values.chunks_exact_mut(band.width)) {
                let start = (z - sheet.window.z) as usize * sheet.stride + (band.x - sheet.window.x) as usize + MARGIN;
                row.copy_from_slice(&sheet.heights[start..][..band.width]);
            }
        });
        out
    }
}

/// Columns are worked in runs of this many, and a run on which nothing slides is skipped.
const RUN: usize = 32;
/// Cells before and after a row: a cache line of them, so that no run straddles more lines than it has to.
const MARGIN: usize = 16;

/// Heights being eroded in place. Each row's ends are repeated outward, which gives no excess over the edge.
struct Sheet {
    window: Window,
    runs: usize,
    stride: usize,
    heights: Vec<f32>,
    /// For each run of each row: whether the last pass may have changed it or a neighbour. Has a border of one.
    awake: Vec<bool>,
}

/// A row's outflow.
struct Outflow {
    /// The heights before the pass.
    heights: Vec<f32>,
    /// What each cell sends per metre of excess.
    share: Vec<f32>,
    /// What each cell loses in all.
    loss: Vec<f32>,
    /// Whether any cell of each run loses anything. Has a border of one.
    sliding: Vec<bool>,
}

#[inline(always)]
fn run(row: &[f32], start: usize) -> &[f32; RUN] {
    row[start..][..RUN].try_into().expect("the slice has a run's length")
}

#[inline(always)]
fn lanes<S: Simd>(simd: S, run: &[f32; RUN], at: usize) -> S::f32s {
    S::f32s::from_slice(simd, &run[at..][..S::f32s::LEN])
}

impl Sheet {
    fn new(source: &Field, window: Window) -> Self {
        let runs = window.width.div_ceil(RUN);
        let stride = runs * RUN + 2 * MARGIN;
        let mut heights = Vec::with_capacity(stride * window.height);
        for z in window.z..window.end()[1] {
            let row = source.row(window, z);
            heights.extend([row[0]; MARGIN]);
            heights.extend_from_slice(row);
            heights.extend(std::iter::repeat_n(row[window.width - 1], stride - window.width - MARGIN));
        }
        Self { window, runs, stride, heights, awake: vec![true; (runs + 2) * (window.height + 2)] }
    }

    /// One pass, from north to south, holding the outflow of three rows at a time.
    #[inline(always)]
    fn pass<S: Simd>(&mut self, simd: S, drop: f32) {
        let runs = self.runs;
        let blank = || vec![0.0; self.stride];
        let empty = || Outflow { heights: blank(), share: blank(), loss: blank(), sliding: vec![false; runs + 2] };
        let mut rows = [empty(), empty(), empty()];
        let mut changed = vec![false; self.awake.len()];
        for z in 0..=self.window.height {
            rows.swap(0, 1);
            rows.swap(1, 2);
            self.outflow(simd, z, drop, &mut rows[2]);
            if z > 0 {
                self.inflow(simd, z - 1, drop, &rows, &mut changed[z * (runs + 2)..][..runs + 2]);
            }
        }
        for index in runs + 2..changed.len() - runs - 2 {
            let near = [index - runs - 2, index - 1, index, index + 1, index + runs + 2];
            self.awake[index] = near.iter().fold(false, |awake, &at| awake | changed[at]);
        }
    }

    #[inline(always)]
    fn outflow<S: Simd>(&self, simd: S, z: usize, drop: f32, out: &mut Outflow) {
        let (stride, last) = (self.stride, self.window.height - 1);
        let row = |z: usize| &self.heights[z.min(last) * stride..][..stride];
        let (north, here, south) = (row(z.saturating_sub(1)), row(z), row(z + 1));
        out.heights.copy_from_slice(here);
        for index in 0..self.runs {
            let start = index * RUN + MARGIN;
            if z > last || !self.awake[(z + 1) * out.sliding.len() + index + 1] {
                if std::mem::take(&mut out.sliding[index + 1]) {
                    out.share[start..][..RUN].fill(0.0);
                    out.loss[start..][..RUN].fill(0.0);
                }
                continue;
            }
            let (h, around) =
                (run(here, start), [run(here, start - 1), run(here, start + 1), run(north, start), run(south, start)]);
            let (share, loss) = (&mut out.share[start..][..RUN], &mut out.loss[start..][..RUN]);
            let mut most = S::f32s::splat(simd, 0.0);
            for at in (0..RUN / S::f32s::LEN).map(|vector| vector * S::f32s::LEN) {
                let floor = lanes(simd, h, at) - drop;
                let (a, b) =
                    ((floor - lanes(simd, around[0], at)).max(0.0), (floor - lanes(simd, around[1], at)).max(0.0));
                let (c, d) =
                    ((floor - lanes(simd, around[2], at)).max(0.0), (floor - lanes(simd, around[3], at)).max(0.0));
                let lost = a.max(b).max(c.max(d)) * 0.5;
                lost.store_slice(&mut loss[at..][..S::f32s::LEN]);
                (lost / ((a + b) + (c + d)).max(1e-30)).store_slice(&mut share[at..][..S::f32s::LEN]);
                most = most.max(lost);
            }
            out.sliding[index + 1] = most.simd_gt(0.0).any_true();
        }
    }

    #[inline(always)]
    fn inflow<S: Simd>(
        &mut self,
        simd: S,
        z: usize,
        drop: f32,
        [north, here, south]: &[Outflow; 3],
        changed: &mut [bool],
    ) {
        let row = &mut self.heights[z * self.stride..][..self.stride];
        for index in 0..self.runs {
            let beside = here.sliding[index] | here.sliding[index + 1] | here.sliding[index + 2];
            if !(beside | north.sliding[index + 1] | south.sliding[index + 1]) {
                continue;
            }
            changed[index + 1] = true;
            let start = index * RUN + MARGIN;
            let (h, loss) = (run(&here.heights, start), run(&here.loss, start));
            let sources = [
                (run(&here.heights, start - 1), run(&here.share, start - 1)),
                (run(&here.heights, start + 1), run(&here.share, start + 1)),
                (run(&north.heights, start), run(&north.share, start)),
                (run(&south.heights, start), run(&south.share, start)),
            ];
            let out = &mut row[start..][..RUN];
            for at in (0..RUN / S::f32s::LEN).map(|vector| vector * S::f32s::LEN) {
                let height = lanes(simd, h, at);
                let mut gain = S::f32s::splat(simd, 0.0);
                for (above, share) in sources {
                    gain += lanes(simd, share, at) * (lanes(simd, above, at) - drop - height).max(0.0);
                }
                (height + (gain - lanes(simd, loss, at))).store_slice(&mut out[at..][..S::f32s::LEN]);
            }
        }
        row[MARGIN - 1] = row[MARGIN];
        let edge = row[MARGIN + self.window.width - 1];
        row[MARGIN + self.window.width..=MARGIN + self.runs * RUN].fill(edge);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::foundation::math::{hash, unit};
    use crate::foundation::simd;
    use proptest::prelude::*;

    fn plain_pass(heights: &[f64], width: usize, drop: f64) -> Vec<f64> {
        let mut next = heights.to_vec();
        for (i, &h) in heights.iter().enumerate() {
            let neighbours = [
                (i % width > 0, i.wrapping_sub(1)),
                (i % width + 1 < width, i + 1),
                (i >= width, i.wrapping_sub(width)),
                (i + width < heights.len(), i + width),
            ];
            let excesses: Vec<_> =
                neighbours.iter().filter(|n| n.0).map(|n| (n.1, (h - heights[n.1] - drop).max(0.0))).collect();
            let total: f64 = excesses.iter().map(|e| e.1).sum();
            let loss = excesses.iter().map(|e| e.1).fold(0.0, f64::max) / 2.0;
            for (to, excess) in excesses.into_iter().filter(|e| e.1 > 0.0) {
                next[to] += loss * excess / total;
            }
            next[i] -= loss;
        }
        next
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(40))]

        #[test]
        fn matches_the_plain_twin_at_every_simd_level(seed: u32, width in 1usize..140, height in 1usize..30, passes in 0u32..14, spikes in 0.0f32..0.3) {
            let window = Window { x: 3, z: -2, width, height, level: 0 };
            let random = |i: usize, k| unit(hash(seed, i as i32, k));
            let values = (0..window.len()).map(|i| random(i, 0) * if random(i, 1) < spikes * spikes { 40.0 } else { 0.9 }).collect();
            let source = Field { window, values };
            let slide = Slide::new(1.0, passes, 1.0, 0);
            let fast = slide.apply(simd::best(), &source, window);
            for level in simd::all() {
                prop_assert_eq!(&slide.apply(level, &source, window), &fast);
            }
            let plain = (0..passes).fold(source.values.iter().map(|&h| f64::from(h)).collect::<Vec<_>>(), |h, _| plain_pass(&h, width, 1.0));
            for (&fast, plain) in fast.values.iter().zip(plain) {
                prop_assert!((f64::from(fast) - plain).abs() < 1e-3);
            }
        }
    }
}
