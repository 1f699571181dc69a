//! From a file's stored values to metres, saying whatever had to be assumed.

use anyhow::{Result, ensure};

use super::fill;
use super::raster::{Elevation, Hints, Raster};

const MAX_HEIGHT: f32 = 100_000.0;
pub(super) const ON_EARTH: std::ops::RangeInclusive<f32> = -11_500.0..=10_000.0;
const CELL_SIZES: std::ops::RangeInclusive<f64> = 0.001..=1e6;
/// The cell size of an image that says nothing about any of its scales.
const FALLBACK_CELL: f64 = 10.0;
/// Mountains have about this much relief for their width, and about this mean gradient.
const TYPICAL_RELIEF: f64 = 0.125;
const TYPICAL_GRADIENT: f64 = 0.2;

pub(super) fn to_metres(raster: Raster, hints: &Hints) -> Result<Elevation> {
    let Raster { size, mut values, white, to_metres, cell_size, place, south_first, mut warnings } = raster;
    let no_data = hints.no_data.map(|value| value as f32);
    // Files often mark holes with the largest float and do not say so.
    values
        .iter_mut()
        .filter(|value| Some(**value) == no_data || value.abs() > 1e30)
        .for_each(|value| *value = f32::NAN);
    if white.is_none() || to_metres.is_some() {
        warnings.extend(fill::clear_markers(&mut values));
    }
    let missing = values.iter().filter(|value| value.is_nan()).count();
    ensure!(missing < values.len(), "every sample is marked as missing");
    if south_first != hints.south_first {
        values.reverse();
        values.chunks_mut(size[0]).for_each(<[f32]>::reverse);
    }

    let cells = size.map(|samples| (samples - 1) as f64);
    let fitted = hints.fit_to.map(|[width, depth]| [(width / cells[0]).min(depth / cells[1]); 2]);
    let mut cell = hints.cell_size.or(cell_size).or(fitted);
    let (low, high) = values.iter().fold((f32::MAX, f32::MIN), |(low, high), &value| (low.min(value), high.max(value)));
    // Filters overshoot a little.
    let is_normalised = low >= 0.0 && high <= 1.0 && high > low || low > -0.1 && high < 1.1 && high - low > 0.8;
    let white = white.map(f64::from);
    let mut assumed_top = None;
    let [factor, offset] = match (hints.height_range, to_metres) {
        (Some([low, high]), _) => [(high - low) / white.unwrap_or(1.0), low],
        (None, Some(stated)) => stated,
        // A scale given without a range applies to the stored numbers themselves.
        _ if hints.transform.is_some_and(|[scale, _]| scale != 1.0) => [1.0, 0.0],
        _ if white.is_some() || is_normalised => {
            let width = cells[0].max(cells[1]) * cell.map_or(FALLBACK_CELL, |cell| cell[0]);
            let top = round_number(width * TYPICAL_RELIEF).min(10_000.0);
            let full = white.unwrap_or(1.0);
            warnings.push(format!(
                "it states no height scale, so 0 to {full} is assumed to be 0 to {top} m; heightmap.heightRange changes that"
            ));
            cell.get_or_insert_with(|| assumed_cell(FALLBACK_CELL, &mut warnings));
            assumed_top = Some(top);
            [top / full, 0.0]
        }
        _ => [1.0, 0.0],
    };
    let convert = |value: f32| in_metres(value, [factor, offset], hints);
    values.iter_mut().for_each(|value| *value = convert(*value));
    let is_users = hints.height_range.is_some() || hints.transform.is_some_and(|[scale, _]| scale != 1.0);
    let is_earth = place.as_ref().is_none_or(|place| place.system.other_planet().is_none());
    if low == high {
        warnings.push(format!("every sample is {low}, so the ground is flat"));
    } else if is_earth && !is_users && [low, high].into_iter().any(|value| !ON_EARTH.contains(&convert(value))) {
        let [low, high] = [low, high].map(convert);
        warnings.push(format!("its heights, {low} to {high} m, are beyond any on Earth; heightmap.heightRange or heightmap.scale changes them"));
    }
    let plausible = values.iter().filter(|height| height.abs() <= MAX_HEIGHT).count();
    ensure!(
        plausible + missing == values.len(),
        "its values, {low} to {high}, give heights beyond the limit of ±{MAX_HEIGHT} m; \
         set heightmap.scale, or heightmap.noData if one of them marks missing samples"
    );

    warnings.extend(fill::clipped_zeros(&values).filter(|_| assumed_top.is_none() && hints.height_range.is_none()));

    let mut blank: Vec<bool> = values.iter().map(|height| height.is_nan() || *height == 0.0).collect();
    fill::fill(&mut values, size);
    fill::keep_sea(&mut blank, &values, size[0]);
    let blank_sea = blank.iter().filter(|&&blank| blank).count() as f64 / values.len() as f64;
    let is_stepped = white == Some(255.0);
    if is_stepped && hints.smooth {
        fill::smooth_steps(&mut values, size, (convert(1.0) - convert(0.0)).abs());
    } else if is_stepped {
        warnings.push("it has only 8 bits, so gentle slopes will show steps; heightmap.smooth takes them away".into());
    }
    if missing > 0 && (hints.sea_depth.is_none() || blank_sea * (values.len() as f64) < 0.99 * missing as f64) {
        let share = 100.0 * missing as f64 / values.len() as f64;
        warnings.push(format!("{missing} no-data samples ({share:.2}%) were filled from their surroundings"));
    }
    let cell_size = cell.unwrap_or_else(|| assumed_cell(cell_for_typical_slopes(&values, size[0]), &mut warnings));
    check_cells(cell_size)?;
    hints.sea_depth.iter().for_each(|&depth| fill::deepen(&mut values, size, &blank, cell_size[0], depth as f32));
    Ok(Elevation { size, heights: values, cell_size, blank_sea, assumed_top, is_stepped, warnings })
}

pub(super) fn check_cells([east, south]: [f64; 2]) -> Result<()> {
    let are_valid = CELL_SIZES.contains(&east) && CELL_SIZES.contains(&south);
    ensure!(are_valid, "its cells come to {east} by {south} m, outside {CELL_SIZES:?}; set heightmap.cellSize");
    Ok(())
}

pub(super) fn in_metres(value: f32, [factor, offset]: [f64; 2], hints: &Hints) -> f32 {
    let [scale, lift] = hints.transform.unwrap_or([1.0, 0.0]);
    ((f64::from(value) * factor + offset) * scale + lift) as f32
}

fn assumed_cell(cell: f64, warnings: &mut Vec<String>) -> [f64; 2] {
    warnings
        .push(format!("it states no cell size, so {cell} m is assumed; heightmap.cellSize or tileSize changes that"));
    [cell; 2]
}

fn cell_for_typical_slopes(heights: &[f32], columns: usize) -> f64 {
    let steps = heights.chunks(columns).flat_map(|row| row.windows(2)).map(|pair| f64::from(pair[1] - pair[0]).abs());
    round_number((steps.sum::<f64>() / heights.len() as f64 / TYPICAL_GRADIENT).max(1.0))
}

/// The nearest of 1, 2, 5, 10, 20 and so on.
fn round_number(number: f64) -> f64 {
    let decade = libm::exp10(libm::floor(libm::log10(number)));
    let steps = [(1.5, 1.0), (3.5, 2.0), (7.5, 5.0)];
    decade * steps.into_iter().find(|(below, _)| number / decade < *below).map_or(10.0, |(_, step)| step)
}
