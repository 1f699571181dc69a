//! The single-file height formats.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

use super::meter::Meter;
use super::options::{Format, HeightRange, ensure_within};
use super::patch::{self, Grid, NO_RANGE, Patch};
use super::single::{Single, strips};
use crate::formats::elevation::{self, Layout};
use crate::terrain::Monitor;
use crate::world::{AssetPath, ByteOrder, Document, Heightmap, read_text, sidecar_of};
use crate::{World, atomic};

/// The first line of the world file beside a headerless export.
pub(super) const SIDECAR_HEAD: &str = "// Exported by Ridgeline.";
/// A 16-bit file needs its range first. One with at most this many samples is held; a larger one is baked twice.
const MOST_HELD: usize = 1 << 27;

fn range_of(heights: &[f32]) -> [f32; 2] {
    heights.iter().map(|&height| [height; 2]).fold(NO_RANGE, patch::union)
}

/// Writes the file, and returns the numbers that its reader needs.
pub(super) fn write(job: &Single, monitor: &Monitor) -> Result<Vec<String>> {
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

    let mut held = job.own_file.map(|file| file.heights.clone());
    let height_range = match job.range {
        _ if !is_quantised => [0.0, 1.0],
        HeightRange::Fixed(range) => range,
        _ if let Some(heights) = &held => range_of(heights).map(f64::from),
        HeightRange::World => {
            let meter = Meter::new(monitor, "measuring", lattice.whole(0).len() as u64);
            patch::measure(terrain, lattice.whole(0), &meter)?.map(f64::from)
        }
        HeightRange::Tile => {
            let (meter, mut range) = (Meter::new(monitor, "measuring", work), NO_RANGE);
            held = (job.grid.len() <= MOST_HELD).then(Vec::new);
            for strip in &strips {
                let heights: Vec<f32> = bake(strip, &meter)?;
                range = patch::union(range, range_of(&heights));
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
    atomic::write_with(&job.path, |file| {
        elevation::write(file, format, &layout, &mut rows)?;
        file.flush()?;
        // The description is what makes the raw file ours to replace. Syncing now lets the two change a moment apart.
        file.get_ref().sync_all()?;
        if job.is_raw() { write_sidecar(&job.path, &layout, is_quantised) } else { Ok(()) }
    })?;

    let ([columns, rows], [east, south], [low, high]) = (size, cell_size, height_range);
    let mut notes =
        vec![format!("{columns} × {rows} samples, {} × {} m apart, north first", east as f32, south as f32)];
    notes.extend(is_quantised.then(|| format!("0 is {low} m and 65535 is {high} m")));
    Ok(notes)
}

/// A world file whose `heightmap` reads the export back at its true scale.
fn write_sidecar(path: &Path, layout: &Layout, is_quantised: bool) -> Result<()> {
    let heightmap = Heightmap {
        path: AssetPath(path.file_name().unwrap_or_default().to_string_lossy().into()),
        cell_size: Some(layout.cell_size[0]),
        cell_aspect: layout.cell_size[1] / layout.cell_size[0],
        height_range: Some(layout.height_range).filter(|_| is_quantised),
        size: Some(layout.size.map(|samples| samples as u32)),
        byte_order: Some(ByteOrder::Little),
        ..Heightmap::default()
    };
    let world = World { document: Document { heightmap: Some(heightmap), ..Document::default() }, ..World::default() };
    let text = format!("{SIDECAR_HEAD} This gives the size and scale of the file beside it.\n{}", world.to_text(None)?);
    atomic::write(&sidecar_of(path), text.as_bytes())
}

/// Whether `sidecar` is one of ours, for a file of the length that `path` has.
pub(super) fn describes(sidecar: &Path, path: &Path) -> bool {
    let world =
        read_text(sidecar).ok().filter(|text| text.starts_with(SIDECAR_HEAD)).and_then(|text| World::parse(&text).ok());
    let samples = world
        .and_then(|world| world.document.heightmap?.size)
        .map(|[columns, rows]| u64::from(columns) * u64::from(rows));
    samples.zip(path.metadata().ok()).is_some_and(|(samples, file)| [2 * samples, 4 * samples].contains(&file.len()))
}
