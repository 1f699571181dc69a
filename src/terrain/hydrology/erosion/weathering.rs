//! What frost and gravity do once the valleys are cut: crags, rounded foothills, scree and hummocks.

use crate::foundation::math::{ease, larger, lerp, saturate, smaller, smoothstep};
use crate::terrain::grid::field::Field;
use crate::terrain::grid::raster::{blur, enlarge, mean, slopes, steepness, stencil, tabulate};
use crate::terrain::grid::refine;
use crate::terrain::hydrology::skeleton::scree::{self, Debris, Scree};
use crate::terrain::hydrology::skeleton::valleys::Valleys;
use crate::terrain::hydrology::skeleton::{Eroded, Land, SETTLED};

/// `range` is that of the land before erosion.
pub(super) fn finish(land: &Land, mut heights: Field, uplifted: &Field, range: [f32; 2], valleys: &Valleys) -> Eroded {
    let (window, carved) = (heights.window, land.carved());
    // Hollows that the land had before are filled by now, and get back what erosion has not cut open.
    let hollows = tabulate(window, |i| larger(heights.values[i] - uplifted.values[i], 0.0) * (1.0 - carved * carved));
    if land.params.relief.is_some() {
        stretch(&mut heights, range);
    }
    let rock = crags(land, &rounded(land, heights, range), range);
    let heights = aprons(land, &rock);
    let Scree { depths, freshness } = scree::cones(land, &heights, &Debris::SCREE);

    let (floors, basins) = (enlarge(&valleys.steepest, window), refine::interpolate(&valleys.basins, window));
    let sediment = tabulate(window, |i| {
        let scree = (heights.values[i] - rock.values[i]) / (3.0 * land.scale);
        saturate(larger(scree, smoothstep(0.3, 0.08, floors.values[i]) * carved))
    });
    let sediment = blur(sediment, 3);
    let [broad, middle, fine] =
        [(703, 230.0), (704, 85.0), (705, 38.0)].map(|(salt, size)| land.noise(window, salt, size));
    let buried = |i: usize| smoothstep(0.0, 3.0 * land.scale, depths.values[i]);
    let size = 1.2 * carved * land.scale;
    let heights = tabulate(window, |i| {
        let basin = larger(basins.values[i], 0.0) * carved * (1.0 + 1.2 * broad[i] + 0.5 * middle[i]);
        // Moraines, old channels and lobes of debris keep the floors and aprons from being planes.
        let lumpy = size * sediment.values[i] * smaller(0.25 + 10.0 * floors.values[i], 1.2) / (1.0 + basin);
        let hummocks = lumpy * (4.0 * broad[i] + 3.2 * middle[i] + 1.7 * fine[i]);
        heights.values[i] + depths.values[i] + hummocks * (1.0 - 0.7 * buried(i)) - larger(basin, hollows.values[i])
    });
    let sediment =
        tabulate(window, |i| lerp(SETTLED * larger(sediment.values[i], buried(i)), 1.0, freshness.values[i]));
    Eroded { heights, sediment, ice: None }
}

/// Brings the summit to the top of `range`, moving high ground the most.
fn stretch(heights: &mut Field, [low, high]: [f32; 2]) {
    let [bottom, top] = heights.range();
    let bottom = larger(bottom, low);
    let reached = larger(top - bottom, 1e-3);
    let missing = (high - low - reached).clamp(-0.4 * reached, 0.85 * reached);
    for height in &mut heights.values {
        let altitude = larger(*height - bottom, 0.0) / reached;
        *height += missing * altitude * altitude.sqrt().sqrt();
    }
}

/// Soil rounds off the low ridges.
fn rounded(land: &Land, heights: Field, [low, high]: [f32; 2]) -> Field {
    let reach = 11.0 * land.scale / land.cell(heights.window);
    let passes = (3.0 * reach * reach).ceil().min(40.0);
    let rate = 0.8 * land.carved() * smaller(3.0 * reach * reach / passes, 1.0);
    let line = low + (high - low) * lerp(1.0, 0.2, land.params.hardness as f32);
    let per_metre = 1.0 / larger(0.7 * (line - low), 1e-3);
    land.rounds(passes as usize).fold(heights, |heights, _| {
        stencil(&heights, |_, here, around| {
            let soil = if here > land.sea() { ease((line - here) * per_metre) } else { 0.0 };
            here + smaller(mean(around) - here, 0.0) * soil * rate
        })
    })
}

/// Breaks steep, high faces into buttresses and towers, and into the cliffs and ledges of tilted beds.
fn crags(land: &Land, heights: &Field, [low, high]: [f32; 2]) -> Field {
    let (window, cell) = (heights.window, land.cell(heights.window));
    let slopes = blur(slopes(heights, cell), 6);
    let [beds, large, middle, small] =
        [(706, 1900.0), (707, 260.0), (708, 115.0), (709, 52.0)].map(|(salt, size)| land.noise(window, salt, size));
    let amount = land.carved() * land.params.hardness as f32 * land.scale;
    // Beds thinner than a few samples would only alias.
    let thickness = larger(95.0 * land.scale, 7.0 * cell);
    tabulate(window, |i| {
        let height = heights.values[i];
        let altitude = (height - low) / larger(high - low, 1e-3);
        let bare = smoothstep(0.55, 1.05, slopes.values[i] + 0.25 * large[i]) * lerp(0.4, 1.0, ease(2.0 * altitude));
        let ribs = 55.0 * (0.22 - large[i].abs()) + 36.0 * (0.22 - middle[i].abs()) + 17.0 * (0.22 - small[i].abs());
        let bed = (height + ribs * amount) / thickness + 5.0 * beds[i] + 0.5 * large[i];
        let within = bed - bed.floor();
        let step = (smoothstep(0.25, 0.75, within) - within) * 24.5 * ease(0.6 + 1.5 * large[i] - beds[i]);
        height + bare * amount * (ribs + step)
    })
}

/// Fills the hollows and the feet of slopes with as much scree as can rest there.
fn aprons(land: &Land, rock: &Field) -> Field {
    let (cell, carved, sea) = (land.cell(rock.window), land.carved(), land.sea());
    let reach = 44.0 * land.scale * land.params.age as f32 / cell;
    land.rounds(((4.0 * reach * reach) as usize).clamp(2, 120)).fold(rock.clone(), |heights, _| {
        stencil(&heights, |_, here, around| {
            let rests = if here > sea { smoothstep(0.8, 0.6, steepness(around) / cell) } else { 0.0 };
            here + larger(mean(around) - here, 0.0) * rests * carved
        })
    })
}
