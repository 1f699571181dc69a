//! Cones of fallen rock where chutes leave the cliffs, and fans where torrents reach a valley floor.

use super::Land;
use crate::foundation::math::{hash, larger, lerp, saturate, smaller, smoothstep, unit};
use crate::terrain::grid::field::Field;
use crate::terrain::grid::raster::{blur, disc, place, slopes};

/// How one kind of loose material is shed and comes to rest. Slopes are rise over run.
pub(crate) struct Debris {
    /// The steepest that it lies.
    pub repose: f32,
    /// It keeps moving on ground steeper than this.
    pub chute: f32,
    /// The slopes from which ground starts to shed it, and sheds it fully.
    pub source: [f32; 2],
    /// A cone's height per root of the area that feeds it.
    pub growth: f32,
    /// Metres of that height which are carried off, and the most that remain.
    pub rise: [f32; 2],
    /// How quickly a cone thins toward its rim, where the ground falls away under it.
    pub thinning: f32,
    /// The height of its ribs, per metre from the apex.
    pub ribs: f32,
}

impl Debris {
    pub const SCREE: Self = Self {
        repose: 0.64,
        chute: 0.8,
        source: [0.9, 1.25],
        growth: 0.75,
        rise: [25.0, 150.0],
        thinning: 0.45,
        ribs: 0.04,
    };
}

/// Scree over each sample of some ground.
pub(crate) struct Scree {
    pub depths: Field,
    /// From 0 where plants have settled to 1 where stones still fall.
    pub freshness: Field,
}

pub(crate) fn cones(land: &Land, ground: &Field, debris: &Debris) -> Scree {
    let (window, cell) = (ground.window, land.cell(ground.window));
    let (mut depths, mut freshness) = (Field::filled(window, 0.0), Field::filled(window, 0.0));
    for (apex, rise) in apexes(land, ground, debris).into_iter().take_while(|_| !land.monitor.is_cancelled()) {
        let (top, reach, [x, z]) = (ground.values[apex], 1.6 * rise / debris.repose, place(window, apex));
        disc(window, [x, z], reach / cell, |index, cells| {
            let above = top - debris.repose * cells * cell - ground.values[index];
            // Where the ground falls away as fast as the cone, the debris thins out instead.
            let depth = smaller(above, debris.thinning * (reach - cells * cell));
            if depth > depths.values[index] {
                // Stones run farther along some lines than others, which leaves ribs, and tongues at the foot.
                let [across, down] = place(window, index);
                let ray = |offset: f32| (7.0 * offset / larger(cells, 1.0)).round() as i32;
                let luck = unit(hash(apex as u32, ray(across - x), ray(down - z)));
                let run = reach * lerp(0.4, 1.1, luck);
                depths.values[index] = depth + smaller(depth, debris.ribs * cells * cell) * (luck - 0.5);
                freshness.values[index] = smoothstep(run, 0.55 * run, cells * cell) * saturate(depth / land.scale);
            }
        });
    }
    Scree { depths: blur(depths, 1), freshness: blur(freshness, 1) }
}

/// The sample at the top of each cone, and its height above the foot of its chute.
fn apexes(land: &Land, ground: &Field, debris: &Debris) -> Vec<(usize, f32)> {
    let (cell, heights) = (land.cell(ground.window), &ground.values);
    let slopes = blur(slopes(ground, cell), 4).values;
    let flow = land.route(ground, 0.3);

    // Square metres of cliff whose debris passes each sample, and the neighbour that brings it the most.
    let mut shed: Vec<f32> =
        slopes.iter().map(|&slope| smoothstep(debris.source[0], debris.source[1], slope) * cell * cell).collect();
    let mut feeders: Vec<Option<usize>> = vec![None; heights.len()];
    let mut apexes = Vec::new();
    for index in flow.order.iter().map(|&index| index as usize) {
        let receiver = flow.receivers[index] as usize;
        if slopes[index] > debris.chute && receiver != index {
            if feeders[receiver].is_none_or(|other| shed[other] < shed[index]) {
                feeders[receiver] = Some(index);
            }
            shed[receiver] += shed[index];
            continue;
        }
        let [lost, most] = debris.rise.map(|metres| metres * land.scale);
        let rise = smaller(debris.growth * shed[index].sqrt() - lost, most) * land.carved();
        if rise > cell && heights[index] > land.sea() {
            let chute = std::iter::successors(Some(index), |&at| feeders[at]);
            let apex = chute.take_while(|&at| heights[at] < heights[index] + rise).last().unwrap_or(index);
            apexes.push((apex, heights[apex] - heights[index]));
        }
    }
    apexes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::World;
    use crate::terrain::grid::lattice::Lattice;
    use crate::terrain::grid::raster::tabulate;
    use crate::world::Hydrology;

    #[test]
    fn scree_lies_at_the_foot_of_a_cliff_and_nowhere_else() {
        let lattice = Lattice::new(&World::parse("{ tileSize: 512, segments: 128 }").unwrap().document);
        let land = Land {
            mode: super::super::Mode::Model,
            lattice: &lattice,
            params: &Hydrology::default(),
            seed: 1,
            scale: 1.0,
            monitor: &Default::default(),
        };
        let window = lattice.whole(0);
        // A valley falls eastward, over a cliff from column 10 to 60.
        let height = |[x, z]: [f32; 2]| -0.2 * x - 8.0 * x.clamp(10.0, 60.0) + 2.5 * (z - 64.0).abs();
        let depths = cones(&land, &tabulate(window, |i| height(place(window, i))), &Debris::SCREE).depths;
        let deepest = |x: usize| depths.values.iter().skip(x).step_by(window.width).copied().fold(0.0, larger);
        assert!(deepest(62) > 1.0, "{}", deepest(62));
        assert_eq!([deepest(5), deepest(20), deepest(120)], [0.0; 3]);
    }
}
