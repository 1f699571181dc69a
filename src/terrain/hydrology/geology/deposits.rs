//! Where the debris of a land at true scale comes to rest: in sheets and cones under cliffs, and in fans in valleys.

use crate::foundation::math::{larger, lerp, saturate, smaller, smoothstep};
use crate::terrain::grid::field::Field;
use crate::terrain::grid::raster::{blur, enlarge, slopes, tabulate};
use crate::terrain::hydrology::skeleton::scree::{self, Debris};
use crate::terrain::hydrology::skeleton::valleys::Valleys;
use crate::terrain::hydrology::skeleton::{Land, SETTLED};

const TALUS: Debris = Debris {
    repose: 0.62,
    chute: 0.7,
    source: [0.75, 1.1],
    growth: 1.0,
    rise: [10.0, 200.0],
    thinning: 0.4,
    ribs: 0.01,
};
const ALLUVIUM: Debris = Debris {
    repose: 0.17,
    chute: 0.2,
    source: [0.3, 0.7],
    growth: 0.09,
    rise: [12.0, 70.0],
    thinning: 0.12,
    ribs: 0.002,
};
/// Metres that a sheet of scree lies above the mean of its bed.
const SHEET_DEPTH: f32 = 5.0;
/// The longest that one is, in metres.
const SHEET_LENGTH: f32 = 450.0;

/// The heights under the debris, and the `sediment` that says where it lies.
pub(super) fn lay(land: &Land, rock: &Field, valleys: &Valleys) -> (Field, Field) {
    let window = rock.window;
    let (mantled, sheets) = sheets(land, rock);
    let (fans, cones) =
        rayon::join(|| scree::cones(land, &mantled, &ALLUVIUM).depths, || scree::cones(land, &mantled, &TALUS));
    let depth = |i: usize| larger(fans.values[i], cones.depths.values[i]);
    let floors = enlarge(&valleys.steepest, window);
    let sediment = tabulate(window, |i| {
        let floor = smoothstep(0.3, 0.08, floors.values[i]) * land.carved();
        let covered = larger(larger(saturate(depth(i) / (3.0 * land.scale)), floor), saturate(1.5 * sheets.values[i]));
        lerp(SETTLED * covered, 1.0, larger(cones.freshness.values[i], smoothstep(0.6, 1.0, sheets.values[i])))
    });
    (tabulate(window, |i| mantled.values[i] + depth(i)), sediment)
}

/// Even slopes of scree below every cliff, the longer the higher it is. Returns the heights, and how fully they are
/// covered from 0 to 1.
pub(super) fn sheets(land: &Land, rock: &Field) -> (Field, Field) {
    let (window, cell) = (rock.window, land.cell(rock.window));
    let even = blur(rock.clone(), 14);
    let (cliffs, lie) = (blur(slopes(rock, cell), 1).values, slopes(&even, cell).values);
    let flow = land.route(&even, 0.8);
    // Metres that the stones passing each cell have yet to roll.
    let mut runs = vec![0.0; window.len()];
    let supply = 7.0 * land.params.age as f32;
    for (i, receiver) in flow.downstream() {
        let gained = supply * smoothstep(0.75, 1.05, cliffs[i]) - lerp(5.0, 0.7, smoothstep(0.3, 0.6, lie[i]));
        runs[receiver] = larger(runs[receiver], smaller(runs[i] + gained * cell, SHEET_LENGTH * land.scale));
    }
    let reached = blur(tabulate(window, |i| saturate(runs[i] / (60.0 * land.scale))), 4).values;
    let top = |i: usize| even.values[i] + SHEET_DEPTH * land.scale;
    let cover = tabulate(window, |i| {
        // Ribs of rock stand out of the scree, which fills the hollows between them.
        let buried = smoothstep(0.0, 3.0 * land.scale, top(i) - rock.values[i]);
        smoothstep(0.1, 0.7, reached[i]) * smoothstep(1.0, 0.75, lie[i]) * buried * land.carved()
    });
    (tabulate(window, |i| lerp(rock.values[i], top(i), cover.values[i])), cover)
}
