//! The single-file height formats.

use std::io::Write;

use anyhow::{Context, Result};

use super::baked::{self, Grid, NO_RANGE, Patch};
use super::meter::Meter;
use super::options::{Format, HeightRange, ensure_within};
use super::sidecar;
use super::single::{Single, strips};
use crate::formats::elevation::{self, Layout};
use crate::foundation::Monitor;
use crate::guard::Guard;

/// A 16-bit file needs its range first. One with at most this many samples is held; a larger one is baked twice.
const MOST_HELD: usize = 1 << 27;

fn range_of(heights: &[f32]) -> [f32; 2] {
    heights.iter().map(|&height| [height; 2]).fold(NO_RANGE, baked::union)
}

/// Writes the file, and returns the numbers that its reader needs.
pub(super) fn write(job: &Single, guard: &Guard, monitor: &Monitor) -> Result<Vec<String>> {
    let (terrain, lattice, strips) = (job.terrain, job.terrain.lattice(), strips(&job.grid));
    let format = match job.format {
        Format::Png16 => elevation::Format::Png16,
        Format::R16 => elevation::Format::R16,
        Format::Exr => elevation::Format::Exr,
        Format::Tiff => elevation::Format::Tiff,
        _ => elevation::Format::F32,
    };
    let is_quantised = matches!(job.format, Format::Png16 | Format::R16);
    let work = strips.iter().map(|strip| strip.window().len() as u64).sum();
    let bake = |strip: &Grid, meter: &Meter| anyhow::Ok(Patch::bare(terrain, strip.window(), meter)?.heights(strip));

    terrain.check_elevation()?;
    let mut held = job.own_file.map(|file| file.heights.clone());
    let height_range = match job.range {
        _ if !is_quantised => [0.0, 1.0],
        HeightRange::Fixed(range) => range,
        _ if let Some(heights) = &held => range_of(heights).map(f64::from),
        HeightRange::World | HeightRange::Headroom => {
            let meter = Meter::new(monitor, "measuring", lattice.whole(0).len() as u64);
            baked::measure(terrain, lattice.whole(0), &meter)?.map(f64::from)
        }
        HeightRange::Tile => {
            let (meter, mut range) = (Meter::new(monitor, "measuring", work), NO_RANGE);
            held = (job.grid.len() <= MOST_HELD).then(Vec::new);
            for strip in &strips {
                let heights: Vec<f32> = bake(strip, &meter)?;
                range = baked::union(range, range_of(&heights));
                held.iter_mut().for_each(|held| held.extend_from_slice(&heights));
            }
            range.map(f64::from)
        }
    };
    let (size, metres) = (job.grid.size(), lattice.rect(job.grid.window()).size());
    let cell_size =
        job.own_file.map_or([0, 1].map(|axis| metres[axis] / (size[axis] - 1) as f64), |file| file.cell_size);
    let layout = Layout { size, cell_size, height_range };

    let meter = Meter::new(monitor, "exporting", work);
    let (mut heights, mut position, mut strips) = (held.unwrap_or_default(), 0, strips.iter());
    let mut rows = |row: &mut [f32]| {
        if position == heights.len() {
            (heights, position) = (bake(strips.next().context("the grid has too few rows")?, &meter)?, 0);
        }
        row.copy_from_slice(&heights[position..][..row.len()]);
        position += row.len();
        if matches!(job.range, HeightRange::Fixed(_)) {
            ensure_within(height_range, range_of(row))?;
        }
        meter.check()
    };
    job.write_with(guard, |file| {
        elevation::write(
            file,
            format,
            &layout,
            terrain.placement(lattice.rect(job.grid.window()), size).as_ref(),
            &mut rows,
        )?;
        file.flush()?;
        // The description is what makes the raw file ours to replace. Syncing now lets the two change a moment apart.
        file.get_ref().sync_all()?;
        if job.is_raw() { sidecar::write(&job.path, &layout, is_quantised, guard) } else { Ok(()) }
    })?;

    let ([columns, rows], [east, south], [low, high]) = (size, cell_size, height_range);
    let mut notes =
        vec![format!("{columns} × {rows} samples, {} × {} m apart, north first", east as f32, south as f32)];
    notes.extend(is_quantised.then(|| format!("0 is {low} m and 65535 is {high} m")));
    Ok(notes)
}
