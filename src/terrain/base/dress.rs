//! Chooses the keys that make a place of bare elevation: a grid to walk on, water, a climate and a biome.

use anyhow::{Context, Result};

use super::elevation::Imported;
use crate::formats::elevation::Elevation;
use crate::world::{Biome, Climate, Forest, Geology, Horizon, Hydrology, RiverForms, View, World, sun_path};

/// The metres between samples that are wanted, and the most cells along the world's side that are spent on that.
const WALKING_CELL: f64 = 1.5;
const MOST_CELLS: f64 = 98_304.0;
/// Ground with cells wider than this many metres is only for flying over, and gets no plants or rivers.
const WIDEST_PLANTED: f64 = 10.0;
/// A world larger than this gets no rocks or bushes, and a forest thin enough for the limit on trees.
const MOST_HECTARES: f64 = 2e6;
const MOST_TREES: f64 = 1.5e9;
/// The share of its relief by which the ground may move.
const LEEWAY: f64 = 0.02;
/// The share of its samples that have to look like sea for there to be one.
const LEAST_SEA: f64 = 0.01;
/// By degrees from the equator: the tree line and the snow line, in metres.
const LINES: [[f64; 3]; 8] = [
    [0.0, 3600.0, 4900.0],
    [25.0, 3800.0, 5200.0],
    [36.0, 3000.0, 4100.0],
    [46.0, 2050.0, 3000.0],
    [55.0, 1000.0, 1900.0],
    [63.0, 750.0, 1400.0],
    [70.0, 150.0, 900.0],
    [90.0, -1500.0, -200.0],
];

/// What the choices are made from.
struct Traits {
    /// The lowest and highest ground.
    range: [f64; 2],
    has_blank_sea: bool,
    has_depths: bool,
    latitude: Option<f64>,
}

impl Traits {
    fn of(summary: &Elevation, latitude: Option<f64>) -> Self {
        let (heights, [columns, rows]) = (&summary.heights, summary.size);
        let range =
            heights.iter().fold([f32::MAX, f32::MIN], |[low, high], &it| [low.min(it), high.max(it)]).map(f64::from);
        // The sea reaches the edge, where a salt flat below its level mostly does not.
        let edge = (0..columns)
            .flat_map(|x| [x, (rows - 1) * columns + x])
            .chain((0..rows).flat_map(|z| [z * columns, z * columns + columns - 1]));
        let deep = edge.filter(|&index| heights[index] < -5.0).count() as f64 / (2 * (columns + rows)) as f64;
        Self {
            range,
            has_blank_sea: summary.blank_sea > LEAST_SEA && range[1] > range[0],
            has_depths: deep > 5.0 * LEAST_SEA && range[1] >= 0.0,
            latitude,
        }
    }

    fn has_sea(&self) -> bool {
        self.has_blank_sea || self.has_depths
    }

    /// Whether it is all under the sea. It is then shown drained, or there would be only water to look at.
    fn is_sea_floor(&self) -> bool {
        self.range[1] < 0.0 && !self.has_blank_sea
    }

    fn lines(&self) -> [f64; 2] {
        // The southern ocean makes its lands as cold as those some degrees nearer the pole in the north.
        let latitude =
            self.latitude.map_or(Climate::default().latitude, |it| if it < 0.0 { -1.17 * it } else { it }).min(90.0);
        let pair = LINES.windows(2).find(|pair| latitude <= pair[1][0]).unwrap_or(&LINES[6..]);
        let share = (latitude - pair[0][0]) / (pair[1][0] - pair[0][0]);
        [1, 2].map(|line| ((pair[0][line] + share * (pair[1][line] - pair[0][line])) / 10.0).round() * 10.0)
    }

    fn biome(&self) -> &'static str {
        let [low, high] = self.range;
        match self.latitude.map(f64::abs) {
            _ if self.is_sea_floor() => "desert",
            Some(..23.5) => "tropical",
            Some(..37.0) if !self.has_sea() && high < self.lines()[0] => "desert",
            Some(58.0..) => "tundra",
            _ if high - low.max(0.0) > 900.0 || high > self.lines()[0] - 500.0 => "alpine",
            _ => "woodland",
        }
    }
}

impl World {
    /// The world with the keys that dress its `heightmap`. Those that it has already stay.
    pub(crate) fn dressed(&self) -> Result<Self> {
        let mut world = self.clone();
        // Any finer grid lets a large file be judged by its overviews.
        let heightmap = world.document.heightmap.as_mut().context("only a world with a `heightmap` can be dressed")?;
        let stated = std::mem::replace(&mut heightmap.subdivide, 2);
        let imported = Imported::of(&world)?.context("it has a heightmap")?;
        let (file, document) = (&imported.file, &mut world.document);
        let (summary, heightmap) = (file.summary(), document.heightmap.as_mut().context("it has a heightmap")?);
        let middle =
            file.place.as_ref().and_then(|place| place.on_globe(file.size.map(|samples| samples as f64 / 2.0)));
        let traits = Traits::of(summary, middle.map(|[latitude, _]| (latitude * 10.0).round() / 10.0));

        let cell = file.cell_size[0].min(file.cell_size[1]);
        let cells = [0, 1].map(|axis| file.size[axis] as f64 * file.cell_size[axis] / cell);
        let wanted = (1..=10).take_while(|&halvings| {
            let parts = f64::from(1 << halvings);
            2.0 * cell / parts > WALKING_CELL && cells[0].max(cells[1]) * parts <= MOST_CELLS
        });
        heightmap.subdivide =
            if stated > 1 { stated } else { (1 << wanted.count()).max(1 + u32::from(file.is_windowed())) };
        let slack = LEEWAY * (traits.range[1] - traits.range[0]);
        let is_planted = cell / f64::from(heightmap.subdivide) <= WIDEST_PLANTED && !traits.is_sea_floor();
        let tidy = |value: f64| (value * 100.0).round() / 100.0;
        heightmap.smooth |= summary.is_stepped;
        heightmap.sea_depth = heightmap.sea_depth.or(traits.has_blank_sea.then(|| tidy((0.8 * slack).min(12.0))));

        document.hydrology.get_or_insert_with(|| Hydrology {
            surveyed: true,
            geology: Some(Geology::default()),
            detail: tidy((2.5 * slack / cell).min(1.0)),
            river_density: if is_planted { 0.5 } else { 0.0 },
            river_forms: Some(RiverForms { meanders: 0.4, falls: 0.4, terraces: 0.0, ..RiverForms::default() }),
            lake_coverage: if traits.is_sea_floor() { 0.0 } else { 0.5 },
            sea_level: traits.has_sea().then_some(0.0),
            resolution: ((cells[0] * cells[1]).sqrt() as u32 + 3).clamp(64, 1500),
            ..Hydrology::default()
        });
        let hectares = cells[0] * cells[1] * cell * cell / 1e4;
        if is_planted && hectares > MOST_HECTARES {
            let usual = Forest::full_grown();
            let density = usual.density.map(|density| density.min((MOST_TREES / hectares).floor()));
            document.forest.get_or_insert(Forest { density, ..usual });
        }
        let biome = Biome {
            trees: (!is_planted).then(Vec::new),
            objects: (!is_planted || hectares > MOST_HECTARES).then(Vec::new),
            ..Biome::named(traits.biome())
        };
        let ([tree_line, snow_line], usual) = (traits.lines(), &biome.nature().climate);
        let latitude = traits.latitude.unwrap_or(Climate::default().latitude);
        document.climate.get_or_insert_with(|| Climate { tree_line, snow_line, latitude, ..usual.clone() });
        if document.biomes.is_empty() {
            document.biomes.push(biome);
        }
        if document.view == View::default() {
            [document.view.sun_azimuth, document.view.sun_elevation] =
                sun_path::sun_at(latitude, crate::world::Season::Summer, 15.5);
            (document.view.clouds, document.view.mist) = (0.22, 0.1);
            // Country quilted from a whole continent would be copies of its landmarks.
            document.view.horizon = if is_planted { Horizon::Auto } else { Horizon::Mist };
        }
        Ok(world)
    }
}
