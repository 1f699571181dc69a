//! The later history of a land at true scale. Rivers have cut its valleys by now. Ice widens them, frost breaks the
//! heights, torrents cut ravines into what the ice left, hard beds come to stand out, and the debris gathers below.

mod beds;
mod deposits;
pub(super) mod dunes;
mod glaciers;
mod gullies;
pub(super) mod snow;
#[cfg(test)]
mod tests;
mod texture;
mod troughs;

pub(super) use self::beds::Beds;
pub(super) use self::gullies::Gullies;
pub(super) use self::texture::Texture;
use super::skeleton::flow::{Flow, Routing};
use super::skeleton::law::{CHANCE, LEAST_SLOPE, Law};
use super::skeleton::valleys::Valleys;
use super::skeleton::{Eroded, Land, SETTLED};
use super::sketch::Plan;
use crate::foundation::math::{ease, hash, larger, lerp, saturate, smaller, smoothstep};
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::Window;
use crate::terrain::grid::raster::{blur, margin, place, slopes, tabulate};
use crate::terrain::grid::refine;

/// Erodibility times the time since the ice, at a `strength` of 1.
const RAVINE_POWER: f32 = 0.1;
/// The drained square metres at which water starts to cut, and beyond which it cuts no deeper.
const RAVINE_AREAS: [f32; 2] = [2000.0, 300_000.0];
/// The slope of a ravine's sides.
const RAVINE_BANK: f32 = 0.8;
/// Each round widens the ravines by about a cell.
const RAVINE_ROUNDS: usize = 4;
/// The share of its `relief` that a summit is let stand at.
const LEAST_REACHED: f32 = 0.94;

/// Carries `heights`, which rivers have shaped, through to the present on `window`. `uplift` is the land before erosion,
/// and `range` its heights.
pub(super) fn finish(
    land: &Land,
    mut heights: Field,
    uplift: &Field,
    window: Window,
    range: [f32; 2],
    valleys: &Valleys,
    sketch: Option<&Plan>,
) -> Eroded {
    let mut tarns = Field::filled(heights.window, 0.0);
    if let Some(glaciers) = &land.params.glaciers {
        (heights, tarns) = troughs::carve(land, glaciers, &heights);
    }
    let mut rock = refine::interpolate(&heights, window);
    if let Some(sketch) = sketch {
        rock = sketch.crests.bounds(land, window).held(&rock);
    }
    let mut rock = bent(land, &ravines(land, shattered(land, &rock)));
    if land.params.relief.is_some() && !land.is_young() && sketch.is_none() {
        rock = raised(land, rock, uplift, range);
    }
    if let Some(beds) = Beds::new(land, window) {
        rock = beds.band(land, &rock);
    }
    let (mut heights, mut sediment) = deposits::lay(land, &rock, valleys);
    let [basins, tarns] = [&valleys.basins, &tarns].map(|depths| refine::interpolate(depths, window).values);
    let clear = sketch.map(|sketch| sketch.waters.clear_of(land, window).values);
    let [bays, coves] = [(703, 260.0), (704, 90.0)].map(|(salt, size)| land.noise(window, salt, size));
    for (i, height) in heights.values.iter_mut().enumerate() {
        let depth = larger(larger(basins[i] * land.carved(), tarns[i]), 0.0) * clear.as_ref().map_or(1.0, |it| it[i]);
        *height -= depth * larger(1.0 + 1.6 * bays[i] + coves[i], 0.0);
    }
    let ice = land.params.glaciers.as_ref().map(|glaciers| glaciers::lay(land, glaciers, &mut heights, &mut sediment));
    Eroded { heights, sediment, ice }
}

/// Real ground, with the debris that its shape suggests: scree under cliffs, and alluvium where it is level.
pub(super) fn as_found(land: &Land, heights: Field) -> Eroded {
    let (scree, slopes) =
        (deposits::sheets(land, &heights).1.values, slopes(&heights, land.cell(heights.window)).values);
    let sediment = tabulate(heights.window, |i| {
        let covered = larger(smoothstep(0.15, 0.04, slopes[i]), saturate(1.5 * scree[i]));
        lerp(SETTLED * covered, 1.0, smoothstep(0.6, 1.0, scree[i]))
    });
    Eroded { heights, sediment, ice: None }
}

/// Brings the summit to about the height of the land before erosion. Land that falls short is warped up as a whole, in
/// the shape of its `uplift`, since stretching its heights would steepen every slope.
fn raised(land: &Land, rock: Field, uplift: &Field, range: [f32; 2]) -> Field {
    let relief = range[1] - range[0];
    let low = larger(rock.range()[0], smaller(land.sea(), range[1]));
    let [knee, top] = [low + 0.6 * relief, rock.range()[1]];
    if top > low + relief {
        // Only the heights give way.
        let kept = 0.4 * relief / (top - knee);
        return tabulate(rock.window, |i| smaller(rock.values[i], lerp(knee, rock.values[i], kept)));
    }
    let dome = refine::interpolate(&blur(uplift.clone(), 2), rock.window);
    let share = |i: usize| larger(dome.values[i] - range[0], 0.0) / larger(relief, 1e-3);
    let lifts = (0..rock.values.len()).map(|i| (low + LEAST_REACHED * relief - rock.values[i]) / larger(share(i), 0.3));
    let lift = larger(lifts.fold(f32::MAX, smaller), 0.0);
    tabulate(rock.window, |i| rock.values[i] + lift * share(i))
}

/// From 0 at a field's lowest to 1 at its highest.
fn altitudes(heights: &Field) -> Field {
    let [low, high] = heights.range();
    let per_metre = 1.0 / larger(high - low, 1e-3);
    tabulate(heights.window, |i| (heights.values[i] - low) * per_metre)
}

/// Breaks crests and high faces into towers, notches and ribs, and gives all other slopes their swells and hollows.
fn shattered(land: &Land, heights: &Field) -> Field {
    let (window, cell) = (heights.window, land.cell(heights.window));
    let (slopes, altitudes, mean) = (blur(slopes(heights, cell), 4), altitudes(heights), blur(heights.clone(), 8));
    let [patches, large, middle, small] =
        [(706, 900.0), (707, 330.0), (708, 140.0), (709, 62.0)].map(|(salt, size)| land.noise(window, salt, size));
    let (amount, hardness) = (land.carved() * land.scale, land.params.hardness as f32);
    tabulate(window, |i| {
        let crest = saturate((heights.values[i] - mean.values[i]) / (0.5 * cell));
        let exposure = slopes.values[i] + 0.5 * crest + 0.6 * (altitudes.values[i] - 0.6) + 0.4 * patches[i];
        let bare = smoothstep(0.55, 1.15, exposure) * hardness;
        let ribs = 45.0 * (0.2 - large[i].abs()) + 60.0 * (0.2 - middle[i].abs()) + 28.0 * (0.2 - small[i].abs());
        let swells = (13.0 * large[i] + 5.5 * middle[i] + 2.2 * small[i]) * ease(0.6 - 1.3 * patches[i]);
        heights.values[i] + amount * (bare * ribs + swells * smoothstep(0.03, 0.4, slopes.values[i]))
    })
}

/// The short time since the ice: the same law that cut the valleys, too briefly to do more than notch the slopes.
fn ravines(land: &Land, surface: Field) -> Field {
    let (window, cell) = (surface.window, land.cell(surface.window));
    let [broad, fine] = [(712, 1100.0), (713, 300.0)].map(|(salt, size)| land.noise(window, salt, size));
    let slopes = slopes(&surface, cell);
    let steepest =
        tabulate(window, |i| cell * larger(RAVINE_BANK * (1.0 + 0.5 * fine[i]), 1.3 * slopes.values[i])).values;
    let routing = Routing { chance: CHANCE, seed: hash(land.seed, 0, 74), sea: land.sea() };
    let (power, gentlest) = (RAVINE_POWER * land.params.strength as f32, LEAST_SLOPE * cell * land.carved());
    let [least, most] = RAVINE_AREAS.map(|area| land.area(area) / (cell * cell));
    let (mut heights, mut flow) = (surface.clone(), Flow::default());
    for _ in land.rounds(RAVINE_ROUNDS) {
        flow.route(&heights, routing);
        // Only gathered water cuts, and only some ground lets it. Rivers are held back by the load that they carry.
        for (area, (broad, fine)) in flow.areas.iter_mut().zip(broad.iter().zip(&fine)) {
            let softness = larger(1.0 + 1.8 * broad + fine, 0.1);
            *area = smaller(larger(*area - least, 0.0), most) * softness * softness;
        }
        let mut solved = surface.values.clone();
        Law { uplifted: &surface.values, power, hillslope: 0.0, steepest: &steepest, gentlest }
            .solve(&flow, &mut solved);
        heights = tabulate(window, |i| lerp(heights.values[i], solved[i], 0.7));
    }
    // A notch one cell wide would show the grid. `Gullies` draws the sharp bottom back in.
    let cuts = blur(tabulate(window, |i| surface.values[i] - heights.values[i]), 2);
    tabulate(window, |i| surface.values[i] - cuts.values[i])
}

/// Bends every crest and ravine a little, as those on an even slope would otherwise follow the grid.
fn bent(land: &Land, heights: &Field) -> Field {
    let (window, slopes) = (heights.window, blur(slopes(heights, land.cell(heights.window)), 4).values);
    let reach = land.carved() * land.scale / land.cell(window);
    let [east, south] = [714, 716].map(|salt| {
        let (broad, fine) = (land.noise(window, salt, 520.0), land.noise(window, salt + 1, 150.0));
        tabulate(window, |i| reach * (70.0 * broad[i] + 20.0 * fine[i] * saturate(2.0 * slopes[i]))).values
    });
    tabulate(window, |i| {
        let ([x, z], share) = (place(window, i), saturate(margin(window, i) as f32 / 12.0));
        heights.bilinear((x + share * east[i]).into(), (z + share * south[i]).into())
    })
}
