//! Peaks and ridges.

use glam::Vec2;

use super::bounds::{Bounds, height_at, highest, stamp, traced};
use crate::foundation::math::{ease, hash, heading, larger, lerp, saturate, smaller, unit};
use crate::terrain::grid::curve;
use crate::terrain::grid::raster::{place, tabulate};
use crate::terrain::hydrology::skeleton::Land;
use crate::terrain::{Field, Window};
use crate::world::Sketch;

/// The metres between the points of a ridge, and within which a crest bounds the ground.
const RIDGE_STEP: f32 = 40.0;
const REACH: f32 = 1500.0;
/// As rise over run: the uplift round a crest, a ridge's sides at the least and the most, and its crest below a peak.
const UPLIFT_SIDE: f32 = 0.4;
const RIDGE_SIDES: [f32; 2] = [0.35, 0.85];
const SHOULDER: f32 = 0.3;
/// The metres from a crest to the rings on which its flanks are judged, and to which they steepen.
const RINGS: [f32; 2] = [600.0, 1200.0];
const FLANKS: f32 = 2600.0;
/// The metres from a crest within which the ground owes its height to it.
const HELD_UP: f32 = 2000.0;
/// The metres from a ridge's line within which its crest may come to lie.
const CREST: f32 = 150.0;
/// The metres that a crest is raised above its sides, and the most that it is raised for that.
const MENDING: [f32; 2] = [15.0, 80.0];
/// The metres from its place within which a summit may come to stand.
const SUMMIT: f32 = 50.0;

pub(super) struct Peak {
    pub at: Vec2,
    pub height: f32,
    sharpness: f32,
    /// The ways that a horn's arêtes run.
    aretes: Vec<Vec2>,
}

pub(crate) struct Crests {
    pub(super) peaks: Vec<Peak>,
    /// The points of each, with their heights.
    pub(super) ridges: Vec<Vec<(Vec2, f32)>>,
    /// That of the lowest dry ground.
    pub(super) low: f32,
}

/// How many times as steep as its rock allows the land round each crest has to be, to hold that up.
pub(crate) struct Steepening(Vec<Flank>);

struct Flank {
    at: Vec2,
    /// The mean height wanted on each ring round it.
    wanted: [f32; 2],
    factor: f32,
}

/// How far the ground some metres from a crest may rise above its shape. Farther off, other mountains have their say.
fn slack(metres: f32) -> f32 {
    let past = larger(metres - 400.0, 0.0);
    0.0015 * past * past
}

/// The highest ground across the middle one of some points of a ridge, and the higher of that just beyond.
pub(super) fn crest_and_sides(land: &Land, heights: &Field, &[before, at, after]: &[Vec2; 3]) -> [f32; 2] {
    let way = (after - before).normalize_or_zero().perp() * CREST / 5.0;
    let across = |step: i8| height_at(land, heights, at + way * f32::from(step));
    [(-5..=5).map(across).fold(f32::MIN, larger), larger(across(-6), across(6))]
}

impl Peak {
    /// The metres below the summit of its shape, some way from it.
    fn drop(&self, way: Vec2) -> f32 {
        let metres = way.length();
        let along = self.aretes.iter().map(|arete| arete.dot(way)).fold(0.0, larger);
        let aside = larger(metres * metres - along * along, 0.0).sqrt();
        let horn = 0.5 * along + 0.7 * aside + 420.0 * metres / (metres + 500.0);
        let dome = 0.6 * ((metres * metres + 62_500.0).sqrt() - 250.0) + 0.14 * metres;
        lerp(dome, horn, self.sharpness)
    }
}

impl Crests {
    /// `range` is that of the dry `ground` before erosion.
    pub(super) fn new(land: &Land, sketch: &Sketch, ground: &Field, [low, high]: [f32; 2]) -> Self {
        let peak = |(number, peak): (i32, &crate::world::Peak)| {
            let luck = |salt: i32| f64::from(unit(hash(hash(land.seed, number, 79), salt, 0)));
            let count = 3 + i32::from(luck(0) < 0.6);
            let arete =
                |it: i32| heading(360.0 * (luck(1) + (f64::from(it) + 0.35 * luck(2 + it)) / f64::from(count))).into();
            let at = glam::DVec2::from(peak.position.0).as_vec2();
            Peak {
                at,
                height: peak.height as f32,
                sharpness: peak.sharpness as f32,
                aretes: (0..count).map(arete).collect(),
            }
        };
        let (peaks, relief): (Vec<_>, _) = ((0..).zip(&sketch.peaks).map(peak).collect(), high - low);
        let ridge = |(number, ridge): (i32, &crate::world::SketchLine)| {
            let line = traced(land, &ridge.points, RIDGE_STEP);
            let crest = |(index, &at): (usize, &Vec2)| {
                let (along, from_end) =
                    (index as f32 * RIDGE_STEP, index.min(line.len() - 1 - index) as f32 * RIDGE_STEP);
                let [swell, notch] = [900.0, 330.0]
                    .map(|metres| curve::noise(hash(land.seed, number, 80), metres as i32, along / metres) - 0.5);
                let rise = relief * (lerp(0.88, 1.0, ease(from_end / 1100.0)) + 0.2 * swell + 0.06 * notch);
                let own = if land.is_young() {
                    larger(height_at(land, ground, at), low) + 0.22 * rise
                } else {
                    low + 0.66 * rise
                };
                let shoulder = |peak: &Peak| {
                    peak.height - larger(SHOULDER * at.distance(peak.at), 0.6 * peak.drop(at - peak.at).min(350.0))
                };
                let raised = peaks.iter().map(|peak| shoulder(peak) + 90.0 * swell).fold(own, larger);
                (at, peaks.iter().map(|peak| shoulder(peak) + slack(at.distance(peak.at))).fold(raised, smaller))
            };
            line.iter().enumerate().map(crest).collect()
        };
        Self { ridges: (0..).zip(&sketch.ridges).map(ridge).collect(), peaks, low }
    }

    pub(super) fn lower_ridges(&mut self, highest: impl Fn(Vec2) -> f32) {
        self.ridges.iter_mut().flatten().for_each(|(at, height)| *height = smaller(*height, highest(*at)));
    }

    /// The points of ridges about `step` apart.
    fn ridge_points(&self, step: f32) -> impl Iterator<Item = (Vec2, f32)> {
        self.ridges.iter().flat_map(move |ridge| ridge.iter().copied().step_by(((step / RIDGE_STEP) as usize).max(1)))
    }

    /// The ground with a massif centred on each crest.
    pub(super) fn uplift(&self, land: &Land, ground: &Field) -> Field {
        let (window, reach) = (ground.window, 4500.0 * land.scale);
        let (spurs, ribs) = (land.noise(window, 782, 1700.0), land.noise(window, 783, 650.0));
        let (mut massifs, mut nearness) = (Field::filled(window, -1e9), Field::filled(window, 0.0));
        let crests = || self.peaks.iter().map(|peak| (peak.at, peak.height)).chain(self.ridge_points(200.0));
        let youth = if land.is_young() { 1.4 } else { 1.0 };
        stamp(land, &mut massifs, crests(), 1.6 * reach, |massif, i, metres, height| {
            larger(massif, height - UPLIFT_SIDE * (1.0 + 0.5 * spurs[i] + 0.3 * ribs[i]) * youth * metres)
        });
        stamp(land, &mut nearness, crests(), 0.6 * reach, |nearness, _, metres, _| {
            larger(nearness, 1.0 - metres / (0.6 * reach))
        });
        tabulate(window, |i| {
            let (own, massif) = (ground.values[i], massifs.values[i]);
            // Old land keeps its surface, and the sea its bed.
            let kept = land.is_young() || own < land.sea();
            larger(
                massif,
                if kept { own } else { lerp(own, larger(massif, smaller(own, self.low)), ease(nearness.values[i])) },
            )
        })
    }

    pub fn bounds(&self, land: &Land, window: Window) -> Bounds {
        let (mut bounds, [xs, zs]) = (Bounds::none(window), land.lattice.axes(window));
        let [east, south, ribs] =
            [(784, 700.0), (785, 700.0), (786, 380.0)].map(|(salt, size)| land.noise(window, salt, size));
        for peak in &self.peaks {
            let drop = |i: usize, metres: f32| {
                let [column, row] = place(window, i).map(|it| it as usize);
                let bent = Vec2::new(east[i], south[i]) * smaller(0.4 * metres, 220.0);
                peak.drop(Vec2::new(xs[column], zs[row]) - peak.at + bent) * (1.0 + 0.12 * ribs[i])
            };
            // Below the top the floor sinks away, most where the pattern crosses zero, so that gullies can be cut.
            let sunk = |i: usize, metres: f32| {
                (0.08 + 0.35 * saturate(1.0 - 3.0 * east[i].abs())) * larger(metres - 250.0, 0.0)
            };
            let (top, reach) = ([(peak.at, peak.height)], larger(1.5 * (peak.height - self.low), REACH));
            stamp(land, &mut bounds.floor, top, reach, |floor, i, metres, height| {
                larger(floor, height - drop(i, metres) - sunk(i, metres))
            });
            stamp(land, &mut bounds.ceiling, top, REACH, |ceiling, i, metres, height| {
                smaller(ceiling, height - 0.85 * drop(i, metres) + slack(metres))
            });
        }
        let mut sides = Field::filled(window, -1e9);
        let mut away = Field::filled(window, REACH);
        let ridges = || self.ridge_points(land.cell(window));
        stamp(land, &mut bounds.floor, ridges(), REACH, |floor, i, metres, height| {
            larger(floor, height - RIDGE_SIDES[1] * metres * (1.0 + 0.4 * ribs[i]))
        });
        stamp(land, &mut sides, ridges(), REACH, |side, _, metres, height| {
            larger(side, height - RIDGE_SIDES[0] * metres)
        });
        stamp(land, &mut away, ridges(), REACH, |away, _, metres, _| smaller(away, metres));
        let ceiling = tabulate(window, |i| {
            let of_ridge = if away.values[i] < REACH { sides.values[i] + slack(away.values[i]) } else { 1e9 };
            larger(smaller(bounds.ceiling.values[i], of_ridge), bounds.floor.values[i])
        });
        Bounds { ceiling, ..bounds }
    }

    pub fn steepening(&self) -> Steepening {
        let of_peak = |peak: &Peak| {
            let mean_drop = |metres: f32| 0.5 * (peak.drop(Vec2::X * metres) + peak.drop(Vec2::Y * metres));
            (peak.at, RINGS.map(|metres| peak.height - mean_drop(metres)))
        };
        let of_ridge = |(at, height): (Vec2, f32)| (at, RINGS.map(|metres| height - 0.38 * metres));
        let flanks = self.peaks.iter().map(of_peak).chain(self.ridge_points(RINGS[0]).map(of_ridge));
        Steepening(flanks.map(|(at, wanted)| Flank { at, wanted, factor: 1.0 }).collect())
    }

    /// Raises ridges where debris has buried them, brings each summit to its height, and keeps the ground round it lower.
    pub(super) fn make_good(&self, land: &Land, heights: &mut Field) {
        const ROUND: f32 = 450.0;
        let mut lifts = Field::filled(heights.window, 0.0);
        let triples = self.ridges.iter().flat_map(|it| it.array_windows()).map(|it| it.map(|it| it.0));
        let buried = triples.filter_map(|points @ [_, at, _]| {
            let [crest, sides] = crest_and_sides(land, heights, &points);
            (crest < sides + MENDING[0])
                .then(|| (at, smaller(sides + MENDING[0] - height_at(land, heights, at), MENDING[1])))
        });
        stamp(land, &mut lifts, buried, CREST, |most, _, metres, lift| larger(most, lift * ease(1.0 - metres / CREST)));
        heights.values.iter_mut().zip(lifts.values).for_each(|(height, lift)| *height += lift);
        for peak in &self.peaks {
            let (top, summit) = highest(land, heights, peak.at, SUMMIT);
            let shape = |metres: f32| saturate(1.0 - metres / ROUND) * saturate(1.0 - metres / ROUND);
            stamp(land, heights, [(summit, top)], ROUND, |height, _, metres, top| {
                smaller(
                    height + (peak.height - top) * shape(metres),
                    peak.height - 0.2 * metres + slack(metres + 200.0),
                )
            });
        }
    }
}

impl Steepening {
    /// Whether a place owes its height to a crest.
    pub fn holds_up(&self, at: Vec2) -> bool {
        self.0.iter().any(|flank| flank.at.distance(at) < HELD_UP)
    }

    /// Moves toward what some heights need, and gives the factor at each of their samples.
    pub fn follow(&mut self, land: &Land, heights: &Field, low: f32) -> Field {
        let [mut sums, mut weights] = [0.0; 2].map(|it| Field::filled(heights.window, it));
        for Flank { at, wanted, factor } in &mut self.0 {
            let shortfall = |(metres, wanted): (f32, f32)| {
                let ring = (0..12).map(|step| *at + Vec2::from(heading(30.0 * f64::from(step))) * metres);
                let reached = ring.map(|at| height_at(land, heights, at)).sum::<f32>() / 12.0;
                larger(wanted - low, 1.0) / larger(reached - low, 1.0)
            };
            // Land that rose higher farther out would stand round the crest like a crater's rim.
            let shortfall = RINGS.into_iter().zip(*wanted).map(shortfall).fold(f32::MAX, smaller);
            *factor = (*factor * lerp(1.0, shortfall, 0.5)).clamp(0.5, 2.2);
        }
        let flanks = || self.0.iter().map(|flank| (flank.at, flank.factor));
        let weight = |metres: f32| ease(1.0 - metres / FLANKS);
        stamp(land, &mut sums, flanks(), FLANKS, |sum, _, metres, factor| sum + (factor - 1.0) * weight(metres));
        stamp(land, &mut weights, flanks(), FLANKS, |sum, _, metres, _| sum + weight(metres));
        tabulate(heights.window, |i| 1.0 + sums.values[i] / larger(weights.values[i], 0.7))
    }
}
