//! The beds of roads and trails, and how they are cut and filled into the ground.

use super::align::{Alignment, Surveyor};
use super::attempts::Run;
use crate::foundation::math::{ease, larger, lerp, saturate, smaller};
use crate::foundation::simd::vectorized;
use crate::terrain::GroundSamples;
use crate::terrain::grid::curve::distance;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Rect};
use crate::terrain::grid::ribbon::{Piece, Ribbons};
use crate::terrain::natural::NaturalGround;
use crate::world::RoadKind;

/// The shape of a kind of road, seen along it.
struct CrossSection {
    /// The least level ground beside it, in metres.
    verge: f32,
    /// The least distance from its middle to the end of the level ground, in samples. A coarse grid needs that to
    /// keep the middle level.
    bench_samples: f32,
    /// The slopes of cuttings and embankments, as rise over run.
    cut: f32,
    fill: f32,
    /// Metres that the earthworks reach on level ground, and how many more for each metre of their depth.
    reach: [f32; 2],
    /// Metres from its edge to where its material ends.
    shoulder: f32,
}

fn cross_section(kind: RoadKind) -> CrossSection {
    match kind {
        RoadKind::Road => {
            CrossSection { verge: 0.8, bench_samples: 1.45, cut: 1.5, fill: 0.9, reach: [6.0, 2.2], shoulder: 1.5 }
        }
        RoadKind::Trail => {
            CrossSection { verge: 0.1, bench_samples: 0.8, cut: 2.2, fill: 1.7, reach: [2.0, 1.2], shoulder: 0.6 }
        }
    }
}

impl CrossSection {
    fn verge(&self, lattice: &Lattice, half_width: f32) -> f32 {
        larger(self.verge, self.bench_samples * lattice.spacing(0) as f32 - half_width)
    }
}

/// Metres from the middle of a road to where its level ground ends.
pub(super) fn bench(lattice: &Lattice, kind: RoadKind, width: f64) -> f32 {
    let half = width as f32 / 2.0;
    half + cross_section(kind).verge(lattice, half)
}

/// Gives a line its bridges, and between them the pieces of its bed, each reaching as far as its earthworks do.
pub(super) fn construct(surveyor: &Surveyor, Alignment { points, decks }: Alignment) -> Run {
    const FARTHEST_BANK: f32 = 70.0;
    let (half, [least, per_depth]) = (surveyor.standard.width as f32 / 2.0, cross_section(surveyor.kind).reach);
    let piece = |index: usize| {
        let (a, b) = (points[index], points[index + 1]);
        let aside = 2.0 * surveyor.bench / larger(distance(a, b), 1e-3);
        let depth =
            |side: f32| (surveyor.ground_at(a[0] - (b[1] - a[1]) * side, a[1] + (b[0] - a[0]) * side) - a[2]).abs();
        let bank = smaller(per_depth * larger(depth(aside), depth(-aside)), FARTHEST_BANK);
        let reach = 2.0 * (surveyor.bench - half) + least + bank;
        Piece { ends: [a, b].map(|[x, z, height]| [x, z, height, half]), reach, speed: 0.0 }
    };
    let mut on_deck = vec![false; points.len()];
    decks.iter().for_each(|deck| on_deck[deck.start..deck.end - 1].fill(true));
    let bed = (0..points.len() - 1).filter(|&index| !on_deck[index]).map(piece).collect();
    Run { bed, decks: decks.into_iter().map(|deck| [points[deck.start], points[deck.end - 1]]).collect(), points }
}

/// The beds of all the roads of one kind.
pub(crate) struct Earthworks {
    kind: RoadKind,
    beds: Ribbons,
    /// The half width of the widest.
    widest: Option<f32>,
}

impl Earthworks {
    pub(super) fn new(lattice: &Lattice, kind: RoadKind, beds: &[Vec<Piece>]) -> Self {
        let widest = beds.iter().flatten().map(|piece| piece.ends[0][3]).reduce(larger);
        Self { kind, widest, beds: Ribbons::new(lattice.bounds(), beds.iter().map(Vec::as_slice), 0.7) }
    }

    /// How strongly the beds show among samples `blur` apart, which have to make them wider than they are.
    fn strength(&self, blur: f32) -> Option<f32> {
        let is_faded = self.kind == RoadKind::Trail && blur > 0.0;
        self.widest.map(|half| if is_faded { saturate(3.0 * half / blur) } else { 1.0 })
    }

    /// Cuts and fills the ground.
    pub fn carve(&self, ground: &NaturalGround, field: &mut Field) {
        let (lattice, section) = (ground.lattice(), cross_section(self.kind));
        let blur = lattice.blur(field.window.level);
        let Some(strength) = self.strength(blur) else { return };
        field.in_bands(field.window, 64, |band, heights| {
            let [xs, zs] = lattice.axes(band);
            let Some(road) = self.beds.nearby(&xs, &zs, blur) else { return };
            let count = heights.len();
            let shore = ground
                .watershed
                .as_ref()
                .map_or_else(|| vec![1.0; count], |water| water.surface(&xs, &zs, heights, blur).shore);
            let (outside, nearness, shore) = (&road.outside[..count], &road.nearness[..count], &shore[..count]);
            let (level, half_width) = (&road.height[..count], &road.half_width[..count]);
            vectorized!({
                for i in 0..count {
                    let beyond = larger(outside[i] - section.verge(lattice, half_width[i]), 0.0);
                    // The shoulder rolls over into the slope.
                    let run = beyond * beyond / (beyond + 1.0);
                    let shaped =
                        larger(smaller(heights[i], level[i] + section.cut * run), level[i] - section.fill * run);
                    // An embankment never dams a river.
                    let dry = if shaped > heights[i] { saturate(shore[i] * 8.0) } else { 1.0 };
                    let weight = ease(2.2 * nearness[i]) * dry * (strength * strength);
                    heights[i] = if nearness[i] > 0.0 { lerp(heights[i], shaped, weight) } else { heights[i] };
                }
            });
        });
    }

    /// The measure for [`GroundSamples::road`] or [`GroundSamples::trail`].
    pub fn cover(&self, samples: &GroundSamples, blur: f32) -> Option<Vec<f32>> {
        let strength = self.strength(blur)?;
        let mut outside = self.beds.nearby(&samples.xs, &samples.zs, blur)?.outside;
        let fade = 0.5 / larger(cross_section(self.kind).shoulder, 0.5 * blur);
        outside.iter_mut().for_each(|outside| *outside = ease(0.5 - *outside * fade) * strength);
        Some(outside)
    }

    pub fn is_empty(&self) -> bool {
        self.widest.is_none()
    }

    /// Whether any bed may reach into a rectangle.
    pub fn may_reach(&self, rect: Rect) -> bool {
        self.widest.is_some() && self.beds.touching(rect).next().is_some()
    }

    /// Whether a bed comes within `radius` of a place.
    pub fn is_within(&self, place: [f32; 2], radius: f32) -> bool {
        self.beds.is_within(place, radius)
    }
}
