//! All that weather does to a land: solved once on a coarse grid, the skeleton, and refined for any window.
//!
//! `erosion` cuts the valleys, `geology` gives them rock, ice, sand and snow, and `water` fills them.

mod detail;
mod erosion;
mod geology;
mod measures;
mod skeleton;
mod sketch;
#[cfg(test)]
mod tests;
mod water;

use std::sync::Arc;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use self::detail::Detail;
pub(crate) use self::erosion::bench::RisingBlock;
pub(super) use self::erosion::local::Weathering;
use self::erosion::{cache, coast, solver};
use self::geology::dunes::DuneField;
use self::geology::{Beds, Gullies, snow};
pub(super) use self::skeleton::flow::ways_down;
use self::skeleton::{Eroded, Land};
use self::sketch::Plan;
use self::water::lakes::{self, Lakes};
pub(super) use self::water::reflow::Reflow;
use self::water::rivers;
pub(super) use self::water::surface::Surface;
use super::Build;
use super::features::{Lake, River};
use super::grid::field::{Beneath, Field};
use super::grid::lattice::{Lattice, Rect, Window};
use super::grid::raster::{self, blur, rough_log2, steepness, stencil, tabulate};
use super::grid::refine;
use super::grid::ribbon::{Piece, Ribbons};
use crate::foundation::math::{fingerprint, larger, saturate};
use crate::world::{Climate, Document, Hydrology, MAX_RESOLUTION, Point, Sketch};

/// Raised whenever the solver's results change, so that no older skeleton is read from the disk cache.
const SOLVER_VERSION: u32 = 4;
/// The settings that the cached skeleton is solved from: all but those that are known to act on it afterwards.
fn erosion_settings(params: &Hydrology) -> Hydrology {
    let Hydrology { detail, river_density, river_width, river_forms, courses, resolution, dunes, .. } =
        Hydrology::default();
    Hydrology { detail, river_density, river_width, river_forms, courses, resolution, dunes, ..params.clone() }
}

/// Warns when the skeleton's samples are so far apart that its grid shows, and a finer one is to be had.
fn too_coarse(lattice: &Lattice, params: &Hydrology, skeleton: Window) -> Option<String> {
    const WIDEST_CELL: f64 = 50.0;
    let cell = lattice.spacing(skeleton.level);
    (cell > WIDEST_CELL && skeleton.level > 0 && params.strength > 0.0 && !params.surveyed).then(|| {
        let level = (0..skeleton.level).rfind(|&level| lattice.spacing(level) <= WIDEST_CELL).unwrap_or(0);
        let advice = match lattice.whole(level).len().isqrt() as u32 + 1 {
            needed if needed <= MAX_RESOLUTION => format!("set `resolution` to {needed} or more"),
            _ => format!("`resolution` goes up to {MAX_RESOLUTION}, and a smaller world would do better still"),
        };
        format!("hydrology: erosion is solved on samples {cell:.0} m apart, so ridges will follow the grid; {advice}")
    })
}

/// A solved landscape.
pub(crate) struct Watershed {
    lattice: Arc<Lattice>,
    eroded: Arc<Eroded>,
    /// The skeleton's heights, with no hollows but the lakes.
    heights: Field,
    detail: Detail,
    /// The ground before erosion, and how much of what lies between its samples survives. Absent: none does.
    fine: Option<[Field; 2]>,
    flow: Field,
    wetness: Field,
    beds: Option<Beds>,
    snow: Option<Field>,
    dunes: Option<DuneField>,
    sea: f32,
    lakes: Lakes,
    lake_bounds: Vec<Rect>,
    channels: Ribbons,
    /// What `channels` was made of, river by river.
    pieces: Vec<Vec<Piece>>,
    terraces: rivers::Terraces,
    /// The seed of the rivers' bars and boulders. Absent: their channels are plain.
    bed_seed: Option<u32>,
    pub rivers: Vec<River>,
    pub outlines: Vec<Lake>,
    pub warnings: Vec<String>,
    /// A hash of all that it took from the ground before erosion.
    pub key: u64,
    pub is_preview: bool,
    /// Whether the erosion came from a cache.
    pub was_cached: bool,
}

impl Watershed {
    /// The samples that the skeleton is solved on.
    pub fn window(lattice: &Lattice, params: &Hydrology) -> Window {
        lattice.whole(lattice.level_within((params.resolution * params.resolution) as usize))
    }

    /// `input` is the ground on [`Self::window`], and `fine` where it has shapes too small for that to show.
    pub fn new(
        lattice: &Arc<Lattice>,
        document: &Document,
        params: &Hydrology,
        input: Field,
        fine: &[Rect],
        build: &Build,
    ) -> Result<Self> {
        let (seed, climate, [low, high]) = (document.seed32(), document.climate.as_ref(), input.range());
        let land = Land::new(lattice, params, seed, [low, high], &build.monitor);
        let sketch = document.sketch.as_ref().filter(|it| document.is_eroded() && **it != Sketch::default());
        let solved_from =
            (SOLVER_VERSION, seed, lattice.tile_size, lattice.segments, lattice.cells, input.window.level);
        let key = xxh3_64_with_seed(
            bytemuck::cast_slice(&input.values),
            fingerprint(&(solved_from, erosion_settings(params))) ^ sketch.map_or(0, fingerprint),
        );
        let [factor, offset] = land.stretch([low, high]);

        let stretched = || tabulate(input.window, |i| input.values[i] * factor + offset);
        let plan = sketch.map(|sketch| Plan::new(&land, sketch, &stretched()));
        let cached = if build.fresh { None } else { cache::find(key, input.window) };
        let was_cached = cached.is_some();
        let eroded = match cached {
            Some(eroded) => eroded,
            None if land.is_surveyed() => Arc::new(geology::as_found(&land, stretched())),
            None => {
                let coarse = if build.preview { lattice.level_within(solver::VALLEY_SAMPLES) } else { 0 };
                // The valleys were cut when the sea stood lower.
                let risen = params.coast.as_ref().map_or(0.0, |coast| coast.sea_rise);
                let then = &Hydrology { sea_level: params.sea_level.map(|level| level - risen), ..params.clone() };
                let mut eroded = solver::erode(
                    &Land { params: then, ..land },
                    &stretched(),
                    plan.as_ref(),
                    coarse.max(input.window.level),
                )?;
                coast::shape(&land, &mut eroded);
                let eroded = Arc::new(eroded);
                if eroded.heights.window == input.window && !build.fresh {
                    cache::keep(key, &eroded);
                }
                eroded
            }
        };
        build.monitor.report("hydrology", 0.9)?;

        let window = eroded.heights.window;
        let (cell, is_preview) = (land.cell(window), window != input.window);
        let (amount, beds) = ((params.detail * params.strength.min(1.0)) as f32, Beds::new(&land, window));
        let mut detail = Detail::new(&land, &eroded, amount, beds.clone());
        let mut heights = if land.is_surveyed() {
            detail.levels = document.heightmap.as_ref().map_or(1, |heightmap| heightmap.subdivide).ilog2();
            eroded.heights.clone()
        } else {
            detail.add(lattice, &eroded.heights.extract(window.grow(1)), window)
        };
        plan.iter().for_each(|plan| plan.make_good(&land, &mut heights));
        rivers::cut_courses(&land, &mut heights);
        build.monitor.check()?;

        let flow = land.route(&heights, 0.5);
        build.monitor.check()?;
        let lakes = if land.is_surveyed() {
            Lakes::find(&land, &mut heights)
        } else {
            let wanted = plan.as_ref().map(|plan| plan.waters.lake_cells(&land, window)).unwrap_or_default();
            Lakes::settle(&land, &mut heights, &flow, &wanted)
        };
        build.monitor.report("hydrology", 0.95)?;
        let drawn = plan.as_ref().map(|plan| plan.waters.reaches()).unwrap_or_default();
        let has_gullies = !land.is_model() && window.level <= detail.levels;
        let gullies = || has_gullies.then(|| Gullies::new(&land, &heights, &flow, &eroded, &lakes.distance, amount));
        let snow = || climate.map(|climate| snow::cover(&land, climate, &heights, &flow));
        let ((rivers, channels, terraces), (gullies, snow)) = rayon::join(
            || rivers::Network::draw(&land, &heights, &flow, &lakes, eroded.ice.as_ref(), &drawn),
            || rayon::join(gullies, snow),
        );
        detail.gullies = gullies;

        build.monitor.check()?;
        let wind = climate.map_or(Climate::default().wind_from, |climate| climate.wind_from);
        let is_by_lake = |i: usize| lakes.distance.values[i] < lakes::REACH;
        let dunes = params.dunes.as_ref().map(|dunes| DuneField::new(&land, dunes, wind, &heights, &flow, is_by_lake));
        // Doublings of the drained area above a hundred square metres.
        let unit = cell * cell / (100.0 * land.scale * land.scale);
        let drained = blur(tabulate(window, |i| rough_log2(larger(flow.areas[i] * unit, 1.0))), 1);
        let wetness = stencil(&heights, |i, _, around| {
            saturate((drained.values[i] - rough_log2(steepness(around) / cell + 0.03) - 1.0) / 13.0)
        });
        let [least, most] = drained.range();

        let in_metres = |[x, z]: [f32; 2]| [(0, x), (1, z)].map(|(axis, at)| lattice.line(axis, 0) as f32 + at * cell);
        let outline = |(level, cells): &(f32, Vec<usize>)| Lake {
            level: *level,
            outline: lakes.outline(&heights, *level, cells).into_iter().map(in_metres).collect(),
        };
        let bounds = |(_, cells): &(f32, Vec<usize>)| {
            let points: Vec<_> =
                cells.iter().map(|&i| Point(in_metres(raster::place(window, i)).map(f64::from))).collect();
            Rect::around(&points, ((lakes::REACH + 2.0) * cell).into())
        };
        let key = fingerprint(&(key, is_preview, fine.iter().map(|rect| [rect.min, rect.max]).collect::<Vec<_>>()));
        let outlines: Vec<_> = lakes.basins.iter().map(outline).collect();
        let unmet = plan.iter().filter(|_| !is_preview).flat_map(|plan| plan.verdict(&land, &heights, &outlines));
        let warnings = too_coarse(lattice, params, input.window).into_iter().chain(unmet).collect();
        let fine = (!fine.is_empty() && !is_preview && window.level > 0).then(|| {
            let mut kept = Field::filled(window, 0.0);
            for part in fine.iter().map(|rect| lattice.covering(rect.grow((3.0 * cell).into()), window.level)) {
                (part.z..part.end()[1]).filter(|_| !part.is_empty()).for_each(|z| kept.row_mut(part, z).fill(factor));
            }
            let buried = |i: usize| {
                let to_lake = lakes.distance.values[i];
                if land.is_surveyed() {
                    saturate(1.0 - to_lake)
                } else {
                    larger(eroded.sediment.values[i], saturate(2.0 - to_lake / 2.0))
                }
            };
            [input, tabulate(window, |i| kept.values[i] * (1.0 - buried(i)))]
        });
        Ok(Self {
            lattice: lattice.clone(),
            outlines,
            lake_bounds: lakes.basins.iter().map(bounds).collect(),
            channels: Ribbons::new(lattice.bounds(), channels.iter().map(Vec::as_slice), 0.0),
            pieces: channels,
            flow: tabulate(window, |i| (drained.values[i] - least) / larger(most - least, 1.0)),
            wetness: blur(wetness, 2),
            beds,
            snow,
            dunes,
            sea: land.sea(),
            key,
            warnings,
            eroded,
            heights,
            detail,
            fine,
            lakes,
            rivers,
            terraces,
            bed_seed: params.river_forms.as_ref().map(|_| seed),
            is_preview,
            was_cached,
        })
    }

    /// With nothing in it that a mask could measure.
    pub fn emptied(self) -> Self {
        let [flow, wetness, sediment] = [0.0; 3].map(|none| Field::filled(self.heights.window, none));
        let eroded = Arc::new(Eroded { heights: self.heights.clone(), sediment, ice: None });
        Self { flow, wetness, eroded, snow: None, ..self }
    }

    /// The heights of a window inside the world.
    pub fn heights(&self, window: Window, beneath: Beneath) -> Field {
        let mut field = Field::filled(window, 0.0);
        field.in_bands(window, 128, |band, values| {
            let mut part = self.detail.heights(&self.lattice, &self.heights, band);
            self.restore_fine(&mut part, beneath);
            self.dunes.iter().for_each(|dunes| dunes.heap(&self.lattice, &mut part));
            self.carve(&mut part);
            values.copy_from_slice(&part.values);
        });
        field
    }

    /// Adds back what the ground before erosion had between the skeleton's samples.
    fn restore_fine(&self, field: &mut Field, beneath: Beneath) {
        let window = field.window;
        let Some([input, kept]) = self.fine.as_ref().filter(|fine| window.level < fine[0].window.level) else { return };
        let kept = kept.spread(window);
        if !crate::terrain::masks::is_all_zero(&kept) {
            let (full, smooth) = (beneath(window).values, refine::interpolate(input, window).values);
            for ((height, kept), (full, smooth)) in field.values.iter_mut().zip(kept).zip(full.iter().zip(smooth)) {
                *height += (full - smooth) * kept;
            }
        }
    }
}
