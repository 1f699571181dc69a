//! A coarse view of the whole world: it casts the world's shadows, shades its hollows, and holds its mist.

use anyhow::Result;
use glam::{DVec2, DVec3};
use half::f16;
use rayon::prelude::*;

use super::country_relief::CountryRelief;
use super::props::Prop;
use super::viewpoints::summits;
use super::{Presentation, chunk};
use crate::Terrain;
use crate::catalogue::Catalogue;
use crate::foundation::Monitor;
use crate::foundation::math::{ease, larger, lerp};
use crate::foundation::simd::vectorized;
use crate::terrain::{Country, Field, Lattice, Rect, Window, every_sample};

/// Past this many metres across, one shadow map is too coarse for trees, and a second follows the camera.
const LARGE_WORLD: f64 = 1400.0;
/// The most samples in the overview map.
const MAP_SAMPLES: usize = 420 * 420;
/// Valleys are found on a grid this many times coarser than the world.
const VALLEY_CELLS: usize = 40;
/// Samples of the country's relief over which the world's shading gives way to it, inside the edge.
const RIM: f32 = 1.5;

/// A picture of the whole world from above, north up. It is the same at every quality, so views are chosen on it.
pub(crate) struct Map {
    pub window: Window,
    pub colors: Vec<[u8; 3]>,
    /// The same with no hill shading.
    pub unlit: Vec<[u8; 3]>,
    /// Whether each sample is under water.
    pub wet: Vec<bool>,
    /// The share of the forest's full density at each.
    pub wooded: Vec<f32>,
    pub heights: Field,
    pub range: [f32; 2],
}

pub(crate) struct Relief {
    pub heights: Field,
    pub range: [f32; 2],
    /// The height and the valley floor's, both from -1 to 1 over `range`; the open share of the sky; and 1
    /// where no ground is drawn.
    pub texels: Vec<[u16; 4]>,
    pub country: Option<CountryRelief>,
    pub map: Map,
    /// At least one, the highest first.
    pub summits: Vec<DVec3>,
    /// Whether the world needs a near shadow map.
    pub large: bool,
    /// In a small world, the props that cast its shadows.
    pub casters: Vec<Prop>,
}

impl Relief {
    pub fn new(
        terrain: &Terrain,
        catalogue: &Catalogue,
        presentation: &Presentation,
        samples: usize,
        country: Option<&Country>,
        monitor: &Monitor,
    ) -> Result<Self> {
        let lattice = terrain.lattice();
        let heights = terrain.heights_unless_cancelled(overall(lattice, samples), monitor);
        monitor.check()?;
        let country = country.map(|country| country_relief(lattice, country.plan().clone()));
        let (range, large) = (heights.range(), lattice.extent() > LARGE_WORLD);
        let (middle, half) = ((range[0] + range[1]) / 2.0, larger(range[1] - range[0], 1.0) / 2.0);
        let texels = || {
            let [xs, zs] = lattice.axes(heights.window);
            let mut open = openness(&heights, lattice.spacing(heights.window.level) as f32);
            let floors = match &country {
                Some(country) => {
                    meet_country(lattice, country, [&xs, &zs], &mut open);
                    country.floors.resample(lattice, &xs, &zs)
                }
                None => valley_floors(lattice, &heights).resample(lattice, &xs, &zs),
            };
            let (shown, holes) =
                (presentation.shown(lattice).grow(1e-3), lattice.has_holes() || presentation.only_tile.is_some());
            let missing = |i: usize| {
                let (x, z) = (f64::from(xs[i % xs.len()]), f64::from(zs[i / xs.len()]));
                f32::from(holes && !(shown.contains(x, z) && lattice.has_ground(x, z)))
            };
            let texel = |i: usize| {
                [(heights.values[i] - middle) / half, (floors[i] - middle) / half, open[i], missing(i)]
                    .map(|v| f16::from_f32(v).to_bits())
            };
            (0..heights.window.len()).into_par_iter().map(texel).collect()
        };
        let casters = || {
            if large || presentation.hides_props() || monitor.is_cancelled() {
                Vec::new()
            } else {
                casters(terrain, catalogue, presentation.shown(lattice), monitor)
            }
        };
        let (texels, (map, casters)) =
            rayon::join(texels, || rayon::join(|| Map::new(terrain, presentation, MAP_SAMPLES, monitor), casters));
        monitor.check()?;
        // The survey is finer than the map, but knows nothing of edits.
        let summits =
            summits(lattice, if terrain.document().edits.is_empty() { terrain.survey() } else { &map.heights });
        Ok(Self { range: [middle - half, middle + half], heights, texels, country, map, summits, large, casters })
    }

    /// The width and height of a texture that has the world's texels, and the country's below them.
    pub fn texture_size(&self) -> [u32; 2] {
        let (own, country) = (self.heights.window, self.country.as_ref().map(|country| country.heights.window));
        let [width, height] = country.map_or([0; 2], |window| [window.width, window.height]);
        [own.width.max(width), own.height + height].map(|side| side as u32)
    }
}

fn country_relief(lattice: &Lattice, heights: Field) -> CountryRelief {
    let (window, spacing) = (heights.window, lattice.spacing(heights.window.level) as f32);
    let open = Field { window, values: openness(&heights, spacing) };
    CountryRelief { floors: lowest_nearby(&heights), open, spacing, heights }
}

/// Fades the world's share of `open` sky into the country's toward the edge.
fn meet_country(lattice: &Lattice, country: &CountryRelief, [xs, zs]: [&[f32]; 2], open: &mut [f32]) {
    let ([east, south], coarse) =
        (lattice.bounds().max.map(|edge| edge as f32), country.open.resample(lattice, xs, zs));
    let margins = zs.iter().flat_map(|z| xs.iter().map(move |x| (east - x.abs()).min(south - z.abs())));
    for (open, (coarse, margin)) in open.iter_mut().zip(coarse.into_iter().zip(margins)) {
        *open = lerp(coarse, *open, ease(margin / (RIM * country.spacing)));
    }
}

/// The whole world within a number of samples and, however long and thin it is, within any adapter's textures.
fn overall(lattice: &Lattice, samples: usize) -> Window {
    const LONGEST: usize = 2048;
    let fits = |window: &Window| window.width.max(window.height) <= LONGEST;
    (lattice.level_within(samples)..).map(|level| lattice.whole(level)).find(fits).expect("each level is half the last")
}

/// A thick forest's shadow is the same from a part of its trees.
fn casters(terrain: &Terrain, catalogue: &Catalogue, bounds: Rect, monitor: &Monitor) -> Vec<Prop> {
    let lattice = terrain.lattice();
    let heights =
        terrain.heights_unless_cancelled(terrain.plot_window(bounds, lattice.level_within(1100 * 1100)), monitor);
    chunk::scatter(terrain, catalogue, &heights, bounds, lattice.extent() as f32 / 5000.0)
}

/// The cosine-weighted share of the sky that the horizon leaves open, over what the slope itself hides.
fn openness(heights: &Field, spacing: f32) -> Vec<f32> {
    const STEPS: [i32; 8] = [1, 2, 4, 7, 12, 20, 33, 54];
    const DIRECTIONS: [(i32, i32); 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
    let window = heights.window;
    let wide = heights.extract(window.grow(STEPS[7]));
    let mut open = vec![0.0; window.len()];
    open.par_chunks_mut(window.width).zip(window.z..window.end()[1]).for_each(|(open, z)| {
        let row = |dx: i32, dz: i32| wide.row(Window { x: window.x + dx, ..window }, z + dz);
        let (here, mut horizon) = (row(0, 0), vec![0.0; window.width]);
        for (dx, dz) in DIRECTIONS {
            let run = spacing * ((dx * dx + dz * dz) as f32).sqrt();
            horizon.fill(0.0);
            vectorized!({
                for step in STEPS {
                    let scale = 1.0 / (run * step as f32);
                    for (horizon, (there, here)) in horizon.iter_mut().zip(row(dx * step, dz * step).iter().zip(here)) {
                        *horizon = larger(*horizon, (there - here) * scale);
                    }
                }
                for (open, (horizon, (ahead, behind))) in
                    open.iter_mut().zip(horizon.iter().zip(row(dx, dz).iter().zip(row(-dx, -dz))))
                {
                    let own = larger((ahead - behind) * (0.5 / run), 0.0);
                    *open += (1.0 + own * own) / (1.0 + horizon * horizon) / DIRECTIONS.len() as f32;
                }
            });
        }
    });
    open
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

impl Map {
    /// Once `monitor` is cancelled it soon ends, with a picture that means nothing.
    pub fn new(terrain: &Terrain, presentation: &Presentation, samples: usize, monitor: &Monitor) -> Self {
        let lattice = terrain.lattice();
        let window = overall(lattice, samples);
        let samples =
            terrain.measure(&terrain.heights_unless_cancelled(window.grow(1), monitor), &every_sample(window));
        let wet: Vec<bool> =
            (0..samples.len()).map(|i| samples.water.as_ref().is_some_and(|water| water.shore[i] < 0.0)).collect();
        let wooded = match terrain.document().forest {
            Some(_) => terrain.scatter_mask(&terrain.scatter_layers()[0], &samples),
            None => vec![0.0; samples.len()],
        };
        let natural = || {
            let planes = terrain.ids_and_colors(&samples).1;
            let color = |i: usize| {
                let wooded = wooded[i].sqrt() * 0.85;
                let land = [0, 1, 2].map(|channel| lerp(planes[channel][i], [48.0, 76.0, 44.0][channel], wooded) as u8);
                if wet[i] { [62, 112, 150] } else { land }
            };
            (0..samples.len()).map(color).collect()
        };
        let mut colors =
            presentation.overlay.as_ref().and_then(|overlay| overlay.colors(terrain, &samples)).unwrap_or_else(natural);
        let unlit = colors.clone();
        // Lit from the north-west, as maps are.
        for (i, color) in colors.iter_mut().enumerate().filter(|(i, _)| !wet[*i]) {
            let (dx, dz) = (samples.gradient[0][i], samples.gradient[1][i]);
            let light = 0.45 + 0.75 * larger((1.0 + 0.8 * (dx + dz)) / (1.0 + dx * dx + dz * dz).sqrt(), 0.0).min(1.3);
            *color = color.map(|channel| (f32::from(channel) * light) as u8);
        }
        let heights = Field { window, values: samples.heights };
        let [low, high] = heights.range();
        Self { window, colors, unlit, wet, wooded, heights, range: [low, larger(high, low + 1.0)] }
    }

    /// The sample nearest to a place.
    pub fn index_at(&self, lattice: &Lattice, at: DVec2) -> usize {
        let [x, z] = [0, 1].map(|axis| (lattice.index(axis, at[axis], self.window.level) + 0.5) as usize);
        z.min(self.window.height - 1) * self.window.width + x.min(self.window.width - 1)
    }
}
