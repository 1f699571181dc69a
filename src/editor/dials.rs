//! The viewer's few plain controls, each of which turns whichever keys do that job in a world.

use std::ops::RangeInclusive;

use super::list::water;
use crate::Terrain;
use crate::world::{Climate, Document, Forest, Hydrology, MAX_HEIGHT, Material, View};

/// The `gain` of generated mountains at a ruggedness of 0 and of 1.
const GAINS: [f64; 2] = [0.3, 0.65];
/// The lowest `hardness` that still makes mountains, and the `contrast` of their beds.
const SOFTEST: f64 = 0.1;
const LEAST_CONTRAST: f64 = 0.15;
/// The fewest metres between the tree line and the snow line, where one pushes the other.
const TUNDRA: f64 = 150.0;
/// The `lakeCoverage` that goes with a `riverDensity` of 1.
const USUAL_LAKES: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Dial {
    Height,
    Ruggedness,
    SnowLine,
    TreeLine,
    Rivers,
    SeaLevel,
}

/// What a built world measures, which turns its keys into metres.
#[derive(Clone, Copy)]
pub(crate) struct Measures {
    extent: f64,
    /// The lowest and highest ground, and the heights of altitudes 0 and 1.
    heights: [f64; 2],
    altitudes: [f64; 2],
    /// Metres of relief for each unit of the key that scales a world with no `hydrology`.
    relief_per_scale: f64,
    /// The `relief` that was asked for, which erosion meets only roughly, and the metres of it that lie under the sea.
    asked: Option<f64>,
    drowned: f64,
}

/// The key that scales the ground of a world with no `hydrology`.
fn scale(document: &Document) -> Option<f64> {
    let elevation = document.heightmap.as_ref().map(|heightmap| heightmap.scale);
    elevation.or(document.terrain.as_ref().map(|terrain| terrain.height_scale)).filter(|&scale| scale > 0.0)
}

/// The lower end of a snowy material's band of altitude.
fn snow_from(material: &mut Material) -> Option<&mut f64> {
    material.mask.as_mut().filter(|_| material.texture.0 == "snow")?.altitude.as_mut()?.min.as_mut()
}

/// The altitude above which the snowy materials all lie.
fn snow_line(materials: &mut [Material]) -> Option<f64> {
    materials.iter_mut().filter_map(snow_from).map(|from| *from).reduce(f64::max)
}

/// To as many places as are worth writing in a file.
fn tidy(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

impl Measures {
    pub fn of(terrain: &Terrain) -> Self {
        let (heights, altitudes) = (terrain.survey().range().map(f64::from), terrain.altitudes().map(f64::from));
        let relief_per_scale = (heights[1] - heights[0]) / scale(terrain.document()).unwrap_or(1.0);
        let water = terrain.document().hydrology.as_ref();
        let sea = water.and_then(|water| water.sea_level).filter(|&sea| sea < heights[1]);
        let (asked, drowned) =
            (water.and_then(|water| water.relief), sea.map_or(0.0, |sea| (sea - heights[0]).max(0.0)));
        Self { extent: terrain.lattice().extent(), heights, altitudes, relief_per_scale, asked, drowned }
    }

    fn height_at(&self, altitude: f64) -> f64 {
        self.altitudes[0] + altitude * (self.altitudes[1] - self.altitudes[0])
    }

    fn altitude_at(&self, height: f64) -> f64 {
        tidy((height - self.altitudes[0]) / (self.altitudes[1] - self.altitudes[0]).max(1e-3))
    }

    /// The metres that the land rises by for each one of `relief`.
    fn yield_of_relief(&self) -> f64 {
        self.asked.filter(|_| self.relief() > 0.0).map_or(1.0, |asked| self.relief() / asked)
    }

    fn relief(&self) -> f64 {
        self.heights[1] - self.heights[0]
    }
}

impl Dial {
    pub const ALL: [Self; 6] =
        [Self::Height, Self::Ruggedness, Self::SnowLine, Self::TreeLine, Self::Rivers, Self::SeaLevel];

    pub fn is_in_metres(self) -> bool {
        !matches!(self, Self::Ruggedness | Self::Rivers)
    }

    pub fn range(self, measures: &Measures) -> RangeInclusive<f64> {
        let Measures { extent, heights, .. } = *measures;
        match self {
            Self::Height => (extent * 0.02).min(1000.0).ceil()..=(extent * 0.3).clamp(2.0, 9000.0).ceil(),
            Self::Ruggedness => 0.0..=1.0,
            Self::SnowLine | Self::TreeLine => measures.height_at(0.0).floor()..=measures.height_at(1.25).ceil(),
            Self::Rivers => 0.0..=4.0,
            Self::SeaLevel => heights[0].floor()..=(heights[0] + 0.6 * measures.relief()).ceil(),
        }
    }

    /// Where it stands. `None` if the world has nothing for it to turn.
    pub fn value(self, document: &Document, measures: &Measures) -> Option<f64> {
        let (water, has_relief) = (document.hydrology.as_ref(), measures.relief() > 0.0);
        let climate = document.effective_climate();
        match self {
            Self::Height => match water {
                Some(water) => {
                    let relief = water.relief.map(|relief| relief * measures.yield_of_relief());
                    relief.or(has_relief.then(|| measures.relief())).map(|relief| relief - measures.drowned)
                }
                None => scale(document).filter(|_| has_relief).map(|scale| scale * measures.relief_per_scale),
            },
            Self::Ruggedness => match water.filter(|water| water.strength > 0.0) {
                Some(water) => Some((water.hardness - SOFTEST) / (1.0 - SOFTEST)),
                None => document.terrain.as_ref().map(|terrain| (terrain.gain - GAINS[0]) / (GAINS[1] - GAINS[0])),
            },
            Self::SnowLine => {
                let by_altitude =
                    || snow_line(&mut document.effective_materials()).map(|line| measures.height_at(line));
                climate.map(|climate| climate.snow_line).or_else(by_altitude)
            }
            Self::TreeLine => {
                let by_altitude = |forest: Forest| measures.height_at(forest.altitude_max);
                document
                    .effective_forest()
                    .map(|forest| climate.map_or(by_altitude(forest), |climate| climate.tree_line))
            }
            Self::Rivers => has_relief.then(|| water.map_or(0.0, |water| water.river_density)),
            Self::SeaLevel => {
                has_relief.then(|| water.and_then(|water| water.sea_level).unwrap_or(*self.range(measures).start()))
            }
        }
    }

    pub fn set(self, value: f64, document: &mut Document, measures: &Measures) {
        let Some(old) = self.value(document, measures) else { return };
        match self {
            Self::Height => match (&mut document.hydrology, &mut document.heightmap, &mut document.terrain) {
                (Some(water), ..) => {
                    water.relief =
                        Some(((value + measures.drowned) / measures.yield_of_relief()).round().clamp(1.0, MAX_HEIGHT))
                }
                (None, Some(heightmap), _) => heightmap.scale = tidy(heightmap.scale * value / old).min(1000.0),
                (None, None, Some(terrain)) => {
                    // Steeper ground would otherwise slide back to the slope that it had.
                    terrain.talus = tidy(terrain.talus * value / old).min(20.0);
                    terrain.height_scale = tidy(terrain.height_scale * value / old).min(MAX_HEIGHT);
                }
                (None, None, None) => {}
            },
            Self::Ruggedness => match document.hydrology.as_mut().filter(|water| water.strength > 0.0) {
                Some(water) => {
                    water.hardness = tidy(SOFTEST + value * (1.0 - SOFTEST));
                    water.geology.iter_mut().for_each(|beds| beds.contrast = tidy(LEAST_CONTRAST + value).min(1.0));
                }
                None => {
                    document.terrain.iter_mut().for_each(|it| it.gain = tidy(GAINS[0] + value * (GAINS[1] - GAINS[0])))
                }
            },
            Self::SnowLine | Self::TreeLine if let Some(climate) = document.effective_climate().cloned() => {
                let (tree_line, snow_line) = match self {
                    Self::SnowLine => (climate.tree_line.min(value - TUNDRA), value),
                    _ => (value, climate.snow_line.max(value + TUNDRA)),
                };
                document.climate = Some(Climate { tree_line, snow_line, ..climate });
            }
            Self::SnowLine => {
                if document.materials.is_empty() {
                    document.materials = document.effective_materials();
                }
                let shift = measures.altitude_at(value) - measures.altitude_at(old);
                document.materials.iter_mut().filter_map(snow_from).for_each(|from| *from = tidy(*from + shift));
            }
            Self::TreeLine => {
                if let Some(forest) = &mut document.forest {
                    forest.altitude_max = measures.altitude_at(value).clamp(forest.altitude_min, 2.0);
                }
            }
            Self::Rivers => {
                let water = document.hydrology.get_or_insert_with(Hydrology::bare);
                let lakes = if water.river_density > 0.0 { water.lake_coverage / old } else { USUAL_LAKES };
                (water.river_density, water.lake_coverage) = (tidy(value), tidy(lakes * value).min(1.0));
            }
            Self::SeaLevel => water(document).sea_level = (value > *self.range(measures).start()).then_some(value),
        }
    }
}

/// A kind of day: its name, and its `clouds`, `mist`, `haze` and `wind`.
#[derive(Clone, Copy)]
pub(crate) struct Weather(pub &'static str, [f64; 5]);

impl Weather {
    pub const ALL: [Self; 6] = [
        Self("Clear", [0.0, 0.05, 0.15, 0.2, 0.0]),
        Self("Fair", [0.35, 0.3, 0.3, 0.4, 0.0]),
        Self("Misty", [0.3, 0.85, 0.6, 0.1, 0.0]),
        Self("Cloudy", [0.85, 0.35, 0.45, 0.8, 0.0]),
        Self("Shower", [0.5, 0.3, 0.3, 0.45, 0.4]),
        Self("Storm", [1.0, 0.45, 0.5, 1.0, 1.0]),
    ];

    /// The place in [`Self::ALL`] of the one that a view is most like.
    pub fn nearest(view: &View) -> usize {
        let gap =
            |&index: &usize| Self::ALL[index].1.iter().zip(view.weather()).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
        (0..Self::ALL.len()).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or_default()
    }

    pub fn set(self, view: &mut View) {
        view.set_weather(self.1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::tests::terrain;

    const NOISE: &str = r#""tileSize": 1500, "segments": 150, "terrain": { "frequency": 0.002, "heightScale": 260 },
        "forest": { "count": 3000 }"#;

    /// What each dial promises, measured on the built ground.
    fn measured(dial: Dial, terrain: &Terrain) -> f64 {
        let window = terrain.lattice().whole(0);
        let samples = terrain.samples(window);
        let mean = |values: Vec<f32>| f64::from(values.iter().sum::<f32>()) / values.len() as f64;
        let ids = terrain.ids_and_colors(&samples).0;
        let is_snow = |id: &u8| terrain.materials().iter().any(|it| it.id == Some(*id) && it.texture.0 == "snow");
        let wet = || samples.water.iter().flat_map(|water| &water.shore).filter(|&&shore| shore < 0.0).count() as f64;
        match dial {
            Dial::Height => Measures::of(terrain).relief(),
            Dial::Ruggedness => mean(samples.slope().iter().map(|slope| slope.powi(4)).collect()),
            Dial::SnowLine => ids.iter().filter(|id| !is_snow(id)).count() as f64,
            Dial::TreeLine => {
                mean(terrain.trees(terrain.bounds()).iter().map(|tree| tree.position[1]).collect()).max(0.0)
            }
            Dial::Rivers | Dial::SeaLevel => wet(),
        }
    }

    #[test]
    fn every_dial_does_what_it_says_in_every_kind_of_world() {
        for water in [
            "",
            r#", "hydrology": { "relief": 300 }"#,
            r#", "hydrology": { "geology": {} }, "climate": { "treeLine": 90, "snowLine": 150 }"#,
        ] {
            let first = terrain(&format!("{{ {NOISE} {water} }}"));
            let measures = Measures::of(&first);
            for dial in Dial::ALL {
                let range = dial.range(&measures);
                let [less, more] = [0.25, 0.7].map(|share| {
                    let (value, mut world) =
                        (range.start() + share * (range.end() - range.start()), first.world().clone());
                    dial.set(value, &mut world.document, &measures);
                    world.document.validate().unwrap();
                    assert!((dial.value(&world.document, &measures).unwrap() / value - 1.0).abs() < 0.01, "{dial:?}");
                    let got = measured(dial, &Terrain::build(&world).unwrap());
                    // So small a world has too little room for mountains at true scale.
                    let slack = if water.contains("geology") { 0.25 } else { 0.15 };
                    assert!(dial != Dial::Height || (got / value - 1.0).abs() < slack, "{got} m for {value}{water}");
                    got
                });
                assert!(more > 1.04 * less, "{dial:?}{water}: {less}, then {more}");
            }
        }
    }

    #[test]
    fn a_flat_world_has_no_dials_for_its_ground_and_starts_out_fair() {
        let flat = terrain(r#"{ "version": 1, "segments": 8 }"#);
        let shown = Dial::ALL.map(|dial| dial.value(flat.document(), &Measures::of(&flat)).is_some());
        assert_eq!(shown, [false, false, true, false, false, false]);
        assert_eq!(Weather::nearest(&flat.document().view), 1);
    }

    #[test]
    fn every_land_has_a_weather() {
        let weather = |land| Weather::ALL[Weather::nearest(&crate::World::load(land).unwrap().document.view)].0;
        assert_eq!(["alps", "canyon", "island", "fjord"].map(weather), ["Fair", "Clear", "Fair", "Fair"]);
    }

    #[test]
    fn height_is_that_of_the_summit_above_the_sea() {
        let coast =
            terrain(&format!(r#"{{ {NOISE}, "hydrology": {{ "relief": 400, "seaLevel": 150, "strength": 0.3 }} }}"#));
        let (measures, mut world) = (Measures::of(&coast), coast.world().clone());
        let summit = |terrain: &Terrain| f64::from(terrain.survey().range()[1]) - 150.0;
        assert!((Dial::Height.value(coast.document(), &measures).unwrap() - summit(&coast)).abs() < 0.01);
        Dial::Height.set(350.0, &mut world.document, &measures);
        assert!((summit(&Terrain::build(&world).unwrap()) - 350.0).abs() < 20.0);
    }
}
