//! Fills missing samples with a membrane stretched over the ground around them.

const SWEEPS: usize = 24;

/// Replaces every NaN; at least one value must be known. A half-size copy is filled first, so that the few relaxation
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
