//! How the world's climate differs from place to place: sunny and shaded slopes, rain and its shadow, and shelter.

use xxhash_rust::xxh3::xxh3_64;

use crate::foundation::math::{heading, larger, saturate};
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::Lattice;
use crate::terrain::grid::raster::{blur, enlarge, place, stencil, tabulate};
use crate::world::Climate;

/// The most samples in its fields.
const SAMPLES: usize = 400 * 400;
/// Metres that the tree line stands higher on a slope of 45 degrees that faces the sun, and in full shelter.
const SUNNY_LIFT: f32 = 130.0;
const SHELTER_LIFT: f32 = 70.0;
/// Metres upwind that ground gives shelter from.
const SHELTER_REACH: [f32; 5] = [40.0, 90.0, 170.0, 300.0, 500.0];
/// Metres over which the air feels the land only as a whole.
const AIR_SMOOTHING: f32 = 900.0;
/// Air that has crossed a range sinks this many metres for each that it goes on, and has half its rain while it is
/// this many above the ground.
const AIR_SINKING: f32 = 0.03;
const HALF_RAIN: f32 = 380.0;
/// The millimetres a year that give a `moisture` of a half.
pub(super) const MIDDLING_RAIN: f32 = 800.0;

/// The climate at each of some places.
#[derive(Clone)]
pub(crate) struct Local<T> {
    /// Metres that the tree line and snow line stand higher than on level ground.
    pub lift: T,
    /// The `moisture` of masks, but for drainage.
    pub rain: T,
    pub shelter: T,
}

impl<T> Local<T> {
    pub fn parts(&self) -> [&T; 3] {
        [&self.lift, &self.rain, &self.shelter]
    }

    pub fn parts_mut(&mut self) -> [&mut T; 3] {
        [&mut self.lift, &mut self.rain, &mut self.shelter]
    }
}

pub(crate) struct LocalClimate {
    pub params: Climate,
    pub fields: Local<Field>,
}

impl LocalClimate {
    /// `sea` is the sea's level, or one far below the ground.
    pub fn new(params: &Climate, lattice: &Lattice, survey: &Field, sea: f32) -> Self {
        let window = lattice.whole(lattice.level_within(SAMPLES).max(survey.window.level));
        let (cell, bed) = (lattice.spacing(window.level) as f32, survey.decimate(window));
        let (ground, upwind) = (blur(tabulate(window, |i| larger(bed.values[i], sea)), 1), heading(params.wind_from));
        let per_rise = 0.5 * params.southerly_sun() / cell;
        let sunny = stencil(&ground, |_, _, [_, _, north, south]| ((north - south) * per_rise).clamp(-1.0, 1.0)).values;
        let shelter = tabulate(window, |i| {
            let horizon = SHELTER_REACH.map(|reach| rise_toward(&ground, i, upwind, reach / cell) / reach);
            saturate(0.4 + 1.2 * horizon.into_iter().fold(f32::MIN, larger))
        });
        let shares = enlarge(&rain_shares(lattice, &ground, upwind), window).values;
        let dry_land: Vec<f32> = (0..window.len()).filter(|&i| bed.values[i] > sea).map(|i| shares[i]).collect();
        let mean = if dry_land.is_empty() { 1.0 } else { dry_land.iter().sum::<f32>() / dry_land.len() as f32 };
        let rain = tabulate(window, |i| {
            let kept = params.rainfall as f32 * shares[i] / mean * (1.0 - 0.35 * sunny[i]);
            kept / (kept + MIDDLING_RAIN)
        });
        let lift = tabulate(window, |i| SUNNY_LIFT * sunny[i] + SHELTER_LIFT * (2.0 * shelter.values[i] - 1.0));
        Self { params: params.clone(), fields: Local { lift, rain, shelter } }
    }

    /// A hash of its fields, which any hill can change far downwind.
    pub fn key(&self) -> [u64; 3] {
        self.fields.parts().map(|field| xxh3_64(bytemuck::cast_slice(&field.values)))
    }
}

/// How much higher the ground is some cells away from a sample.
fn rise_toward(ground: &Field, index: usize, [east, south]: [f32; 2], cells: f32) -> f32 {
    let [x, z] = place(ground.window, index);
    ground.bilinear((x + east * cells).into(), (z + south * cells).into()) - ground.values[index]
}

/// Air drops its rain as it is forced up, and is dry for as long as it is still sinking behind a range.
fn rain_shares(lattice: &Lattice, ground: &Field, upwind: [f32; 2]) -> Field {
    let mut broad = ground.clone();
    while 4.0 * (lattice.spacing(broad.window.level) as f32) < AIR_SMOOTHING && broad.window.len() > 100 {
        let coarser = lattice.whole(broad.window.level + 1);
        broad = blur(broad, 2).decimate(coarser);
    }
    let (cell, broad) = (lattice.spacing(broad.window.level) as f32, blur(broad, 12));
    tabulate(broad.window, |i| {
        let climb = -rise_toward(&broad, i, upwind, 1.0) / cell;
        let above = |cells: i32| rise_toward(&broad, i, upwind, cells as f32) - AIR_SINKING * cell * cells as f32;
        let shadow = (1..40).map(above).fold(0.0, larger) / HALF_RAIN;
        (1.0 + 3.0 * climb.clamp(-0.1, 0.3)) / (1.0 + shadow * shadow)
    })
}

#[cfg(test)]
mod tests {

    use crate::tests::terrain;

    /// A measure at the north, east, south and west of a mountain, halfway up.
    fn sides(climate: &str, measure: fn(&crate::terrain::GroundSamples) -> Vec<f32>) -> [f32; 4] {
        let keys = r#"tileSize: 8000, segments: 80, layers: [{ type: "mountain", radius: 3500, height: 1600 }]"#;
        let peak = terrain(&format!("{{ {keys}, climate: {{ {climate} }} }}"));
        let window = peak.lattice().whole(0);
        let values = measure(&peak.samples(window));
        [[40, 22], [58, 40], [40, 58], [22, 40]].map(|[x, z]| values[z * window.width + x])
    }

    #[test]
    fn the_windward_side_is_wet_and_exposed() {
        let [_, east, _, west] = sides("windFrom: 270", |samples| samples.moisture().to_vec());
        assert!(west > east + 0.2, "{west} and {east}");
        let [_, east, _, west] = sides("windFrom: 90", |samples| samples.local().unwrap().shelter.clone());
        assert!(west > 0.8 && east < 0.2, "{west} and {east}");
    }

    #[test]
    fn the_side_toward_the_equator_is_warm() {
        let [north, _, south, _] = sides("windFrom: 270", |samples| samples.warmth().to_vec());
        assert!(south > north + 0.1);
        let [north, _, south, _] = sides("windFrom: 270, latitude: -45", |samples| samples.warmth().to_vec());
        assert!(north > south + 0.1);
    }

    #[test]
    fn a_low_hill_has_no_snow_and_is_wooded_to_its_top() {
        let hill = terrain(
            r#"{ tileSize: 900, segments: 200, terrain: { heightScale: 73, frequency: 0.002 }, biomes: [{ name: "alpine" }] }"#,
        );
        let window = hill.lattice().whole(0);
        let ids = hill.ids_and_colors(&hill.samples(window)).0;
        assert!(ids.iter().all(|&id| hill.materials()[usize::from(id)].texture.0 != "snow"));
        let [low, high] = hill.survey().range();
        assert!(hill.trees(hill.bounds()).iter().any(|tree| tree.position[1] > low + 0.8 * (high - low)));
    }

    #[test]
    fn biomes_share_a_world_by_their_masks() {
        let both = terrain(
            r#"{ tileSize: 2000, segments: 100, biomes: [{ name: "woodland" },
            { name: "desert", trees: [{ species: "palm" }], mask: { rectangle: { center: [1000, 0], size: [2000, 3000] } } }] }"#,
        );
        let window = both.lattice().whole(0);
        let ids = both.ids_and_colors(&both.samples(window)).0;
        let name = |column: usize| &both.materials()[usize::from(ids[50 * window.width + column])].name;
        assert!(name(20).starts_with("woodland") && name(80).starts_with("desert"));
        let trees = both.trees(both.bounds());
        let palms =
            |side: f32| trees.iter().filter(move |tree| side * tree.position[0] > 30.0).map(|tree| tree.species == 5);
        assert!(palms(1.0).count() > 100 && palms(1.0).all(|is_palm| is_palm));
        assert!(palms(-1.0).count() > 100 && !palms(-1.0).any(|is_palm| is_palm));
    }
}
