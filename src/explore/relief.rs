//! A coarse view of the whole world: it casts the world's shadows, passes light on, and holds its mist.

use anyhow::Result;
use glam::DVec3;
use half::f16;
use rayon::prelude::*;

use super::map::{Map, overall};
use super::summits::summits;
use super::{Presentation, Quality};
use crate::Terrain;
use crate::foundation::Monitor;
use crate::foundation::math::larger;
use crate::terrain::{Country, Field, Lattice, Window};

/// The most samples at each quality.
const SAMPLES: [usize; 3] = [330 * 330, 800 * 800, 1100 * 1100];
/// The most samples in the overview map.
const MAP_SAMPLES: usize = 420 * 420;
/// Valleys are found on a grid this many times coarser than the world.
const VALLEY_CELLS: usize = 40;

pub(crate) struct Relief {
    pub heights: Field,
    pub range: [f32; 2],
    /// The height and the valley floor's, both from -1 to 1 over `range`; and last, 1 where no ground is drawn.
    pub texels: Vec<[u16; 4]>,
    pub country: Option<CountryRelief>,
    pub map: Map,
    /// At least one, the highest first.
    pub summits: Vec<DVec3>,
}

/// The relief of the country past the edge, which is far coarser.
pub(crate) struct CountryRelief {
    pub heights: Field,
    /// The height of the valley floor nearby.
    floors: Field,
}

fn texel([low, high]: [f32; 2], [height, floor]: [f32; 2], is_missing: bool) -> [u16; 4] {
    let scaled = |height: f32| (2.0 * height - low - high) / (high - low);
    [scaled(height), scaled(floor), 0.0, is_missing.into()].map(|value| f16::from_f32(value).to_bits())
}

impl CountryRelief {
    /// Like those of the world's relief, over the same `range`.
    pub fn texels(&self, range: [f32; 2]) -> Vec<[u16; 4]> {
        let own = |i: usize| texel(range, [self.heights.values[i], self.floors.values[i]], false);
        (0..self.heights.values.len()).map(own).collect()
    }
}

impl Relief {
    pub fn new(
        terrain: &Terrain,
        presentation: &Presentation,
        quality: Quality,
        country: Option<&Country>,
        monitor: &Monitor,
    ) -> Result<Self> {
        let lattice = terrain.lattice();
        let heights = terrain.heights_unless_cancelled(overall(lattice, SAMPLES[quality as usize]), monitor);
        monitor.check()?;
        let country = country
            .map(|country| CountryRelief { heights: country.plan().clone(), floors: lowest_nearby(country.plan()) });
        let [low, high] = heights.range();
        let range = [-0.5, 0.5].map(|side| low.midpoint(high) + side * larger(high - low, 1.0));
        let texels = || {
            let [xs, zs] = lattice.axes(heights.window);
            let floors = match &country {
                Some(country) => country.floors.resample(lattice, &xs, &zs),
                None => valley_floors(lattice, &heights).resample(lattice, &xs, &zs),
            };
            let (shown, holes) =
                (presentation.shown(lattice).grow(1e-3), lattice.has_holes() || presentation.only_tile.is_some());
            let missing = |i: usize| {
                let (x, z) = (f64::from(xs[i % xs.len()]), f64::from(zs[i / xs.len()]));
                holes && !(shown.contains(x, z) && lattice.has_ground(x, z))
            };
            let own = |i: usize| texel(range, [heights.values[i], floors[i]], missing(i));
            (0..heights.window.len()).into_par_iter().map(own).collect()
        };
        let (texels, map) = rayon::join(texels, || Map::new(terrain, presentation, MAP_SAMPLES, monitor));
        monitor.check()?;
        // The survey is finer than the map, but knows nothing of edits.
        let summits =
            summits(lattice, if terrain.document().edits.is_empty() { terrain.survey() } else { &map.heights });
        Ok(Self { range, heights, texels, country, map, summits })
    }

    /// The width and height of a texture that has the world's texels, and the country's below them.
    pub fn texture_size(&self) -> [u32; 2] {
        let (own, country) = (self.heights.window, self.country.as_ref().map(|country| country.heights.window));
        let [width, height] = country.map_or([0; 2], |window| [window.width, window.height]);
        [own.width.max(width), own.height + height].map(|side| side as u32)
    }
}

fn valley_floors(lattice: &Lattice, heights: &Field) -> Field {
    let level = lattice.level_within(VALLEY_CELLS * VALLEY_CELLS * 2).max(heights.window.level);
    lowest_nearby(&heights.decimate(lattice.whole(level)))
}

/// The lowest ground within three samples, smoothed over as many.
fn lowest_nearby(heights: &Field) -> Field {
    const REACH: i32 = 3;
    let window = heights.window;
    let filter = |field: Field, [dx, dz]: [i32; 2], join: fn(f32, f32) -> f32| {
        let (wide, mut out) = (field.extract(window.grow(REACH)), field);
        for (z, step) in (window.z..window.end()[1]).flat_map(|z| (1..=REACH).flat_map(move |n| [(z, n), (z, -n)])) {
            let near = wide.row(Window { x: window.x + dx * step, ..window }, z + dz * step);
            out.row_mut(window, z).iter_mut().zip(near).for_each(|(out, &near)| *out = join(*out, near));
        }
        out
    };
    let both_ways = |field, join| filter(filter(field, [1, 0], join), [0, 1], join);
    let mut floors = both_ways(both_ways(heights.clone(), f32::min), |a, b| a + b);
    floors.values.iter_mut().for_each(|sum| *sum /= (2 * REACH + 1).pow(2) as f32);
    floors
}
