//! Mends what a file lacks: missing samples, the floor of its sea, and the slopes between its steps.

const SWEEPS: usize = 24;
/// What programs write for a missing sample, often without saying so.
pub(super) const MARKERS: [f32; 9] =
    [-999.0, -8888.0, -9999.0, -32767.0, -32768.0, -99999.0, -999_999.0, 32767.0, 65535.0];
/// The least that a marker differs from any ground near it.
pub(super) const APART: f32 = 500.0;
/// Missing samples beside ground lower than this many metres may be sea.
const LOW_COAST: f32 = 40.0;
/// The slope of a sea's floor from the shore.
const SHELVING: f32 = 0.025;

/// Marks as missing any marker that lies far beyond all the other values, and says so.
pub(super) fn clear_markers(values: &mut [f32]) -> Vec<String> {
    let widen = |[low, high]: [f32; 2], &value: &f32| [low.min(value), high.max(value)];
    if !values.iter().fold([f32::MAX, f32::MIN], widen).iter().any(|end| MARKERS.contains(end)) {
        return Vec::new();
    }
    let [low, high] = values.iter().filter(|value| !MARKERS.contains(value)).fold([f32::MAX, f32::MIN], widen);
    let is_apart = |marker: &f32| low <= high && (low - marker).max(marker - high) > (0.5 * (high - low)).max(APART);
    let cleared = |marker: f32| {
        let count = values.iter_mut().filter(|value| **value == marker).map(|value| *value = f32::NAN).count();
        (count > 0).then(|| format!("{marker} lies far from its other values, so it is taken to mark missing samples"))
    };
    MARKERS.into_iter().filter(is_apart).filter_map(cleared).collect()
}

/// A warning if many heights are 0 and all the others are far above that, as where a file was clipped to an outline.
pub(super) fn clipped_zeros(heights: &[f32]) -> Option<String> {
    let share = 100.0 * heights.iter().filter(|&&height| height == 0.0).count() as f64 / heights.len() as f64;
    let lowest = heights.iter().copied().filter(|&height| height != 0.0 && !height.is_nan()).reduce(f32::min)?;
    (share > 0.5 && lowest > 2.5 * LOW_COAST).then(|| {
        format!("{share:.0}% of its samples are 0, and the others are all over {lowest:.0} m; if 0 marks missing samples, set heightmap.noData to 0")
    })
}

/// Of the connected stretches of blank samples, keeps those that are sea: a quarter or more of their shore is low.
pub(super) fn keep_sea(blank: &mut [bool], heights: &[f32], columns: usize) {
    let (mut seen, mut stretch) = (vec![false; blank.len()], Vec::new());
    for start in 0..blank.len() {
        if !blank[start] || std::mem::replace(&mut seen[start], true) {
            continue;
        }
        stretch.clear();
        stretch.push(start as u32);
        let (mut next, mut shore, mut low) = (0, 0_usize, 0);
        while let Some(i) = stretch.get(next).map(|&i| i as usize) {
            next += 1;
            let beside = [(i % columns > 0).then(|| i - 1), ((i + 1) % columns > 0).then_some(i + 1)];
            let above = [i.checked_sub(columns), Some(i + columns).filter(|&below| below < blank.len())];
            for other in beside.into_iter().chain(above).flatten() {
                if !blank[other] {
                    (shore, low) = (shore + 1, low + usize::from(heights[other].min(heights[i]) < LOW_COAST));
                } else if !std::mem::replace(&mut seen[other], true) {
                    stretch.push(other as u32);
                }
            }
        }
        stretch.iter().for_each(|&i| blank[i as usize] = 4 * low >= shore);
    }
}

/// Sinks the samples that are sea below 0, by their distance from the land, to at most `depth` metres.
pub(super) fn deepen(values: &mut [f32], [columns, _]: [usize; 2], is_sea: &[bool], cell: f64, depth: f32) {
    let mut depths: Vec<f32> = is_sea.iter().map(|&is_sea| if is_sea { depth } else { 0.0 }).collect();
    // The second sweep is the first on the grid turned half round.
    for _ in 0..2 {
        for i in 0..depths.len() {
            let earlier = [(i % columns > 0).then(|| i - 1), i.checked_sub(columns)].into_iter().flatten();
            depths[i] = earlier.map(|other| depths[other] + SHELVING * cell as f32).fold(depths[i], f32::min);
        }
        depths.reverse();
    }
    values
        .iter_mut()
        .zip(depths)
        .zip(is_sea)
        .filter(|(_, is_sea)| **is_sea)
        .for_each(|((value, depth), _)| *value = -depth);
}

/// The smoothest ground that rounds to the same steps of `step` metres: ever shorter blurs, each held to that.
pub(super) fn smooth_steps(values: &mut [f32], [columns, rows]: [usize; 2], step: f32) {
    let stored = values.to_vec();
    for reach in [16, 16, 8, 8, 8, 4, 4, 4, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1] {
        let old = values.to_vec();
        for (i, value) in values.iter_mut().enumerate() {
            let (x, z) = (i % columns, i / columns);
            // As far each way, so that a slope keeps its line up to the edge.
            let (across, down) = (reach.min(x).min(columns - 1 - x), reach.min(z).min(rows - 1 - z) * columns);
            let mean = (old[i - across] + old[i + across] + old[i - down] + old[i + down] + old[i]) / 5.0;
            *value = mean.clamp(stored[i] - 0.5 * step, stored[i] + 0.5 * step);
        }
    }
}

/// Fills every NaN with a membrane stretched over the ground around it; at least one value must be known. A half-size copy is filled first, so that the few relaxation
/// sweeps at each size start close to the answer, however wide the hole.
pub(super) fn fill(values: &mut [f32], [columns, rows]: [usize; 2]) {
    let holes: Vec<u32> = (0..values.len() as u32).filter(|&index| values[index as usize].is_nan()).collect();
    if holes.is_empty() {
        return;
    }
    let places = || holes.iter().map(|&index| (index as usize % columns, index as usize / columns));
    let half = [columns.div_ceil(2), rows.div_ceil(2)];
    let mean = |index: usize| {
        let (x, z) = (index % half[0] * 2, index / half[0] * 2);
        let quad = (z..rows.min(z + 2)).flat_map(|z| &values[z * columns..][x..columns.min(x + 2)]);
        let (sum, count) =
            quad.filter(|value| !value.is_nan()).fold((0.0, 0.0), |(sum, n), value| (sum + value, n + 1.0));
        sum / count
    };
    let mut coarse: Vec<f32> = (0..half[0] * half[1]).map(mean).collect();
    fill(&mut coarse, half);
    for (x, z) in places() {
        values[z * columns + x] = coarse[z / 2 * half[0] + x / 2];
    }
    for _ in 0..SWEEPS {
        for (x, z) in places() {
            let at = |x: usize, z: usize| values[z.min(rows - 1) * columns + x.min(columns - 1)];
            let around = at(x.saturating_sub(1), z) + at(x + 1, z) + at(x, z.saturating_sub(1)) + at(x, z + 1);
            values[z * columns + x] = around / 4.0;
        }
    }
}
