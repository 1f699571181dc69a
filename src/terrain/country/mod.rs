//! The land past the world's edge, which is only ever drawn.
//!
//! It is quilted from the world's own natural ground, so it is of the same kind whether that came from noise, erosion
//! or a file. A coarse plan of it is laid out once. Each finer level interpolates the one above, with the world in its
//! middle, and adds only what the squares gain at that level (Burt and Adelson 1983). So every scale is joined over a
//! distance of its own size, and neither the squares nor the world's edge leave a seam.

mod outflows;
mod quilt;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::Arc;

use self::outflows::Outflows;
use self::quilt::{Quilt, Share};
use crate::foundation::math::{ease, larger, lerp, smaller};
use crate::terrain::grid::lattice::{Lattice, Rect, Window};
use crate::terrain::grid::refine::{double, parent};
use crate::terrain::natural::NaturalGround;
use crate::terrain::scatter::Plot;
use crate::terrain::scatter::habitat::mask_level;
use crate::terrain::{Field, GroundSamples, Terrain, Water, every_sample};
use crate::world::Horizon;

/// How far the country goes on past each edge, in widths of the world.
pub(crate) const COUNTRY_WIDTHS: i32 = 2;
/// Cells of the plan over which the world's soil and wetness give way to the country's.
const SOIL_HEM: f32 = 0.3;
/// How far the samples just past the edge, at every level, keep to the slope that the world ends with.
const SLOPE_KEPT: [f32; 2] = [0.65, 0.2];

/// Metres of water over the floor of an open sea.
const OCEAN_DEPTH: f32 = 60.0;

pub(crate) struct Country {
    /// What the squares are cut from. It may be older than the terrain that the country surrounds.
    ground: Arc<NaturalGround>,
    quilt: Quilt,
    plan: Field,
    outflows: Outflows,
    /// Whether it is only the floor of an ocean, with no squares.
    pub is_sea: bool,
}

/// The samples of a level that are in the world or on its edge.
fn inside(lattice: &Lattice, level: u32) -> Window {
    Window::between([0, 0], lattice.cells.map(|cells| (cells >> level) + 1), level)
}

/// The metres from each sample of a window to the world; 0 within it.
fn past_edge(lattice: &Lattice, window: Window) -> Vec<f32> {
    let [xs, zs] = [0, 1].map(|axis| -> Vec<f32> {
        lattice.lines(axis, window).map(|at| (at.abs() - lattice.bounds().max[axis]).max(0.0) as f32).collect()
    });
    zs.iter().flat_map(|&z| xs.iter().map(move |&x| larger(x, z))).collect()
}

impl Terrain {
    /// The level of the sea, if that is what lies past the world's edge.
    pub(crate) fn open_sea(&self) -> Option<f32> {
        let (level, survey) = (self.features().sea_level? as f32, self.survey());
        let [columns, rows] = survey.window.end();
        let sides = (0..columns)
            .flat_map(|x| [[x, 0], [x, rows - 1]])
            .chain((0..rows).flat_map(|z| [[0, z], [columns - 1, z]]));
        let is_island = || 50 * sides.filter(|&[x, z]| survey.at(x, z) > level).count() < 2 * (columns + rows) as usize;
        let horizon = self.document().view.horizon;
        (horizon == Horizon::Sea || horizon == Horizon::Auto && is_island()).then_some(level)
    }
}

impl Country {
    pub fn new(terrain: &Terrain) -> Self {
        let (lattice, ground) = (terrain.lattice(), terrain.ground.clone());
        let mut quilt = Quilt::new(lattice, terrain.document().seed32(), COUNTRY_WIDTHS);
        let (world, sea) = (natural(&ground, inside(lattice, quilt.level)), terrain.open_sea());
        let plan = match sea {
            Some(level) => quilt.sink(&world, level - OCEAN_DEPTH),
            None => quilt.lay(&world, terrain.document().heightmap.is_some()),
        };
        Self { outflows: Outflows::new(terrain, &plan), ground, quilt, plan, is_sea: sea.is_some() }
    }

    fn shares(&self, window: Window) -> Vec<Share> {
        if self.is_sea { Vec::new() } else { self.quilt.shares(self.ground.lattice(), window) }
    }

    /// The whole country at its coarsest, with the world's natural ground in the middle.
    pub fn plan(&self) -> &Field {
        &self.plan
    }

    /// The metres past the edge to which a change in the world can show.
    pub fn reach_of_changes(&self) -> f64 {
        5.0 * self.ground.lattice().spacing(self.quilt.level)
    }

    /// The heights of any window, in `terrain` or past its edge.
    pub fn heights(&self, terrain: &Terrain, window: Window) -> Field {
        let mut field = self.land(terrain, window);
        self.outflows.cut_channels(terrain.lattice(), &mut field);
        field
    }

    fn land(&self, terrain: &Terrain, window: Window) -> Field {
        let whole = inside(terrain.lattice(), window.level);
        let world = whole.intersect(window);
        if world == window {
            return terrain.heights(window);
        }
        let mut field = Field::filled(window, 0.0);
        field.paste(&self.beyond(terrain, window.without(world)));
        // The plan has been bent to the world's slopes already.
        let slopes: &[f32] = if window.level < self.quilt.level { &SLOPE_KEPT } else { &[] };
        let verge = window.intersect(whole.grow(slopes.len() as i32));
        if !verge.is_empty() {
            let own = terrain.heights(verge.grow(2 * slopes.len() as i32).intersect(whole));
            (verge.z..verge.end()[1]).for_each(|z| join(&own, whole, slopes, [verge.x, z], field.row_mut(verge, z)));
        }
        field
    }

    /// The country's own heights, which mean nothing within the world.
    fn beyond(&self, terrain: &Terrain, window: Window) -> Field {
        let lattice = terrain.lattice();
        let mut field = if window.level >= self.quilt.level {
            self.plan.decimate(window)
        } else {
            let mut field = double(&self.land(terrain, parent(window)), window);
            for share in self.shares(window) {
                share.add_to(&mut field.values, window.width, &self.gain(&share, share.part_of(window)));
            }
            field
        };
        self.outflows.open_valleys(lattice, &mut field, self.quilt.level);
        field
    }

    /// What a square has on a window that the next coarser level does not show.
    fn gain(&self, share: &Share, window: Window) -> Vec<f32> {
        let copy = |window| self.quilt.copy(share.source, window, |window| natural(&self.ground, window));
        let (mut fine, smooth) = (copy(window).values, double(&copy(parent(window)), window).values);
        fine.iter_mut().zip(smooth).for_each(|(fine, smooth)| *fine -= smooth);
        fine
    }

    /// Like [`Terrain::measure`], for the result of [`Self::heights`].
    pub fn measure<'a>(&self, terrain: &'a Terrain, heights: &Field, window: Window) -> GroundSamples<'a> {
        let (lattice, mut samples) = (terrain.lattice(), terrain.measure(heights, &every_sample(window)));
        let past = past_edge(lattice, window);
        let shares = self.shares(window);
        let per_hem = 1.0 / (SOIL_HEM * lattice.spacing(self.quilt.level) as f32);
        let carry = |own: &mut [f32], field: &Field| {
            let mut carried = vec![0.0; own.len()];
            shares.iter().for_each(|share| share.add_to(&mut carried, window.width, &self.read(share, window, field)));
            for (own, (carried, past)) in own.iter_mut().zip(carried.into_iter().zip(&past)) {
                *own = lerp(*own, carried, ease(past * per_hem));
            }
        };
        if let Some(field) = self.ground.context().curvature {
            carry(samples.curvature_mut(), field);
        }
        if let (Some(local), Some(climate)) = (samples.local_mut(), &self.ground.climate) {
            local.parts_mut().into_iter().zip(climate.fields.parts()).for_each(|(own, field)| carry(own, field));
        }
        if let Some(road) = &mut samples.road {
            road.iter_mut().zip(&past).filter(|(_, past)| **past > 0.0).for_each(|(road, _)| *road = 0.0);
        }
        if let (Some(water), Some(watershed)) = (&mut samples.water, &self.ground.watershed) {
            watershed.fields(water).for_each(|(own, field)| carry(own, field));
            let sea = terrain.features().sea_level.map_or(f32::MIN, |level| level as f32);
            for i in (0..past.len()).filter(|&i| past[i] > 0.0) {
                (water.shore[i], water.current[i]) = (smaller(samples.heights[i] - sea, Water::DRY), [0.0; 2]);
            }
            self.outflows.fill(lattice, window, &samples.heights, water);
        }
        samples
    }

    /// One of the world's fields, as a square has it on its part of `window`.
    fn read(&self, share: &Share, window: Window, field: &Field) -> Vec<f32> {
        let (lattice, source) = (self.ground.lattice(), share.source);
        let [columns, rows] = [0, 1].map(|axis| -> Vec<f32> {
            let lines = share.lines[axis].clone().map(|line| window.first()[axis] + line as i32);
            let lines = lines.map(|line| i64::from(self.quilt.source_line(source, axis, line, window.level)));
            lines.map(|line| lattice.line(axis ^ usize::from(source.transposed), line << window.level) as f32).collect()
        });
        if !source.transposed {
            return field.resample(lattice, &columns, &rows);
        }
        let values = &field.resample(lattice, &rows, &columns);
        (0..rows.len()).flat_map(|row| values[row..].iter().step_by(rows.len()).copied()).collect()
    }
}

/// Puts the `world`, whose samples are `whole`, into a row that starts at `[x, z]`, and carries its slopes on by
/// the shares in `slopes`.
fn join(world: &Field, whole: Window, slopes: &[f32], [x, z]: [i32; 2], row: &mut [f32]) {
    let edge_z = z.clamp(0, whole.end()[1] - 1);
    for (x, height) in (x..).zip(row) {
        let edge_x = x.clamp(0, whole.end()[0] - 1);
        let edge = world.at(edge_x, edge_z);
        *height = match x.abs_diff(edge_x).max(z.abs_diff(edge_z)) as usize {
            0 => edge,
            past => lerp(*height, 2.0 * edge - world.at(2 * edge_x - x, 2 * edge_z - z), slopes[past - 1]),
        };
    }
}

/// At least a window of the natural ground, which costs nothing where the survey has it.
fn natural(ground: &NaturalGround, window: Window) -> Cow<'_, Field> {
    match window.level.cmp(&ground.survey().window.level) {
        std::cmp::Ordering::Less => Cow::Owned(ground.heights(window)),
        std::cmp::Ordering::Equal => Cow::Borrowed(ground.survey()),
        std::cmp::Ordering::Greater => Cow::Owned(ground.survey().decimate(window)),
    }
}

/// A window of ground to be drawn, which may reach past the world's edge.
pub(crate) struct Scenery<'a> {
    terrain: &'a Terrain,
    /// Absent where it has no part in the window.
    country: Option<&'a Country>,
    window: Window,
    heights: Field,
}

impl<'a> Scenery<'a> {
    pub fn new(terrain: &'a Terrain, country: Option<&'a Country>, window: Window) -> Self {
        let (lattice, wide) = (terrain.lattice(), window.grow(1));
        let country = country.filter(|_| inside(lattice, window.level).intersect(wide) != wide);
        let heights = match country {
            Some(country) => {
                country.heights(terrain, window.grow(1 << mask_level(lattice).saturating_sub(window.level)))
            }
            None => terrain.heights(wide.union(terrain.plot_window(lattice.rect(window), window.level))),
        };
        Self { terrain, country, window, heights }
    }

    pub fn measure(&self) -> GroundSamples<'a> {
        match self.country {
            Some(country) => country.measure(self.terrain, &self.heights, self.window),
            None => self.terrain.measure(&self.heights, &every_sample(self.window)),
        }
    }

    /// Prepares to fill the part of the window that is in `shown`, if there is one. The window's sides must lie on the
    /// lines at which masks are read, as a chunk's do.
    pub fn plot(&self, shown: Rect) -> Option<Plot<'_>> {
        let (terrain, window) = (self.terrain, self.window);
        let bounds = terrain.lattice().rect(window).intersect(shown);
        if bounds.is_empty() {
            return None;
        }
        let Some(country) = self.country else { return Some(terrain.plot(&self.heights, bounds)) };
        let shift = mask_level(terrain.lattice()).saturating_sub(window.level);
        let (first, end) = (window.first().map(|line| line >> shift), window.end().map(|end| ((end - 1) >> shift) + 1));
        let corners = Window::between(first, end, window.level + shift);
        let samples = country.measure(terrain, &self.heights.decimate(corners.grow(1)), corners);
        Some(Plot::new(terrain, &self.heights, bounds, corners, samples))
    }
}
