//! The edit that puts some painted pixels into a world.

use std::collections::HashMap;
use std::io::Cursor;

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::compare::{Dot, Paint, layer_named};
use crate::Terrain;
use crate::export::baked::{Grid, Patch};
use crate::export::canvas::Subject;
use crate::export::meter::Meter;
use crate::formats::elevation::{self, Layout};
use crate::formats::image::{Pixel, encode_png};
use crate::terrain::Window;
use crate::world::{Document, Stage};

/// The samples that stay as they were round a stamp, which its smooth surface needs.
const RIM: i32 = 2;

/// An entry of `edits` and the file that it reads.
pub(super) struct Edit {
    /// Its `path` is still to be given, at `pointer`.
    pub entry: Value,
    pub pointer: &'static str,
    pub extension: &'static str,
    pub file: Vec<u8>,
}

/// The metres that the samples on the borders of nodes have been moved by, since neighbours share them.
pub(super) type Seams = HashMap<[u64; 2], f32>;

/// Fails if some paint would not show in a world.
pub(super) fn ensure_shown(subject: &Subject, paint: &Paint, document: &Document, terrain: &Terrain) -> Result<()> {
    let own_stage = match subject {
        Subject::Splat => Stage::Materials,
        Subject::Density(_) => Stage::Scatter,
        Subject::Heights(_) => Stage::Edits,
    };
    if let Some(stage) = [Stage::Edits, own_stage].into_iter().find(|stage| document.skip.contains(stage)) {
        bail!("the world's `skip` lists {}, so the paint would not show; switch that stage on first", stage.name());
    }
    let has_ground = |Dot { at, .. }: &Dot| {
        let ([x, z], lattice) = ([0, 1].map(|axis| paint.lines[axis][usize::from(at[axis])]), terrain.lattice());
        lattice.bounds().grow(1e-6).contains(x, z) && lattice.has_ground(x, z)
    };
    ensure!(paint.dots.iter().all(has_ground), "the world no longer has the ground that was painted");
    match subject {
        Subject::Splat => {
            let is_known = |id: u16| terrain.materials().iter().any(|material| material.id.map(u16::from) == Some(id));
            if let Some(Dot { at: [x, y], level }) = paint.dots.iter().find(|dot| !is_known(dot.level)) {
                bail!(
                    "the pixel at {x}, {y} has the grey level {level}, which is the id of no material; paint with a hard pencil"
                );
            }
        }
        Subject::Density(stem) => _ = layer_named(stem, terrain)?,
        Subject::Heights(_) => {}
    }
    Ok(())
}

impl Paint {
    /// The pixels round all its dots, of which there must be some.
    fn extent(&self) -> Window {
        let pixel = |dot: &Dot| Window { x: dot.at[0].into(), z: dot.at[1].into(), width: 1, height: 1, level: 0 };
        self.dots.iter().map(pixel).reduce(Window::union).expect("something was painted")
    }

    fn middle_of(&self, part: Window) -> [f64; 2] {
        [0, 1].map(|axis| {
            self.lines[axis][0] + self.step[axis] * f64::from(part.first()[axis] + part.end()[axis] - 1) / 2.0
        })
    }

    /// An image of the painted pixels alone, on a transparent ground, in an entry that has all its other keys.
    pub fn decal(&self, mut entry: Value) -> Result<Edit> {
        let part = self.extent();
        let mut pixels = vec![[0; 4]; part.len()];
        for &Dot { at, level } in &self.dots {
            pixels[index_in(part, at)] = [level as u8, level as u8, level as u8, 255];
        }
        let size = [part.width as f64 * self.step[0], part.height as f64 * self.step[1]];
        entry["image"] = json!({ "path": "", "center": self.middle_of(part), "size": size });
        let file = encode_png([part.width, part.height], Pixel::Rgba8, pixels.as_flattened())?;
        Ok(Edit { entry, pointer: "/image/path", extension: "png", file })
    }

    /// The metres by which each dot of heights lies above the ground of `now`.
    pub fn rises(&self, now: &Terrain, meter: &Meter) -> Result<Vec<f32>> {
        let (part, lattice, [low, high]) = (self.extent(), now.lattice(), self.range);
        let indices = |axis: usize| {
            let lines = &self.lines[axis][part.first()[axis] as usize..part.end()[axis] as usize];
            // Rounded, so that a line of the world's own grid is exactly on it.
            let index = |&at: &f64| (lattice.index(axis, at, 0) * 1024.0).round() / 1024.0;
            lines.iter().map(|at| index(at).clamp(0.0, lattice.cells[axis].into())).collect()
        };
        let grid = Grid([0, 1].map(indices));
        let heights = Patch::bare(now, grid.window(), meter)?.heights(&grid);
        let rise =
            |dot: &Dot| (low + f64::from(dot.level) / 65535.0 * (high - low)) as f32 - heights[index_in(part, dot.at)];
        Ok(self.dots.iter().map(rise).collect())
    }

    /// A stamp of those `rises`, less what the stamps of its neighbours have done already.
    pub fn stamp(&self, rises: &[f32], seams: &mut Seams) -> Result<Edit> {
        let part = self.extent().grow(RIM);
        let mut metres = vec![0.0; part.len()];
        for (&Dot { at, .. }, &rise) in self.dots.iter().zip(rises) {
            let lines = [0, 1].map(|axis| (usize::from(at[axis]), &self.lines[axis]));
            let is_shared = lines.iter().any(|&(line, all)| line == 0 || line + 1 == all.len());
            let done = is_shared.then(|| seams.insert(lines.map(|(line, all)| all[line].to_bits()), rise)).flatten();
            metres[index_in(part, at)] = rise - done.unwrap_or(0.0);
        }
        let mut file = Cursor::new(Vec::new());
        let layout = Layout { size: [part.width, part.height], cell_size: self.step, height_range: [0.0, 1.0] };
        elevation::write_held(&mut file, elevation::Format::Tiff, &layout, &metres)?;
        let size = [(part.width - 1) as f64 * self.step[0], (part.height - 1) as f64 * self.step[1]];
        let entry = json!({ "type": "stamp", "path": "", "center": self.middle_of(part), "size": size, "falloff": 0 });
        Ok(Edit { entry, pointer: "/path", extension: "tif", file: file.into_inner() })
    }
}

fn index_in(part: Window, [x, z]: [u16; 2]) -> usize {
    (i32::from(z) - part.z) as usize * part.width + (i32::from(x) - part.x) as usize
}
