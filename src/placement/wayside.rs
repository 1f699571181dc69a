//! What people have put along a world's trails: signposts where they begin and part, cairns on summits, and huts.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::{Prop, Stretch};
use crate::Terrain;
use crate::catalogue::Catalogue;
use crate::terrain::Rect;
use crate::terrain::features::RoadLine;
use crate::world::{Point, RoadKind, WaysideUse};

/// Each kind's model, and the metres across it.
const KINDS: [(&str, f32); 3] = [("signpost", 1.5), ("cairn", 1.5), ("hut", 7.4)];
const SIGNPOST: usize = 0;
const CAIRN: usize = 1;
const HUT: usize = 2;
/// The metres within which two trails are one, and those after their parting at which they have truly parted.
const TOGETHER: f32 = 2.5;
const PARTED: f32 = 30.0;
/// A trail ends on a summit if no ground this many metres off is higher.
const SUMMIT_REACH: f32 = 30.0;
/// The least metres of a trail that has a hut, and the shares of the way between which that is built.
const HUT_TRAIL: f32 = 2000.0;
const HUT_STRETCH: [f32; 2] = [0.35, 0.9];
/// Its metres from the trail, the most by which the ground under it may rise, and how many sites are surveyed.
const HUT_SETBACK: f32 = 9.0;
const HUT_RISE: f32 = 1.1;
const HUT_SITES: usize = 24;
/// The pixels across one below which it is not drawn.
const LEAST_PIXELS: f32 = 3.0;

#[derive(Clone, Copy)]
struct Piece {
    kind: usize,
    at: Vec2,
    facing: Vec2,
}

#[derive(Clone)]
pub(crate) struct Wayside {
    /// Each kind's model and the metres across it. Empty where there are none.
    pub kinds: Vec<(usize, f32)>,
    catalogue: Arc<Catalogue>,
    pieces: Vec<Piece>,
}

fn plan(trail: &RoadLine, index: usize) -> Vec2 {
    Vec3::from(trail.points[index.min(trail.points.len() - 1)]).xz()
}

fn heading(trail: &RoadLine, index: usize) -> Vec2 {
    (plan(trail, index + 3) - plan(trail, index.saturating_sub(3))).normalize_or(Vec2::X)
}

fn square(at: Vec2, reach: f32) -> Rect {
    Rect::around(&[Point(at.as_dvec2().into())], reach.into())
}

/// How far the ground round a place is above that place, on eight sides.
fn rises(at: Vec2, radius: f32, height: impl Fn(f64, f64) -> f32) -> [f32; 8] {
    let height = |at: Vec2| height(at.x.into(), at.y.into());
    std::array::from_fn(|side| {
        let way = [Vec2::X, Vec2::ONE, Vec2::Y, Vec2::new(-1.0, 1.0)][side % 4].normalize();
        height(at + way * if side < 4 { radius } else { -radius }) - height(at)
    })
}

fn span(rises: [f32; 8]) -> f32 {
    rises.into_iter().fold(0.0, f32::max) - rises.into_iter().fold(0.0, f32::min)
}

/// Whether a disc is dry ground, with no way, tree or marker on it.
fn is_free(terrain: &Terrain, at: Vec2, radius: f32) -> bool {
    let is_dry = |x, z| terrain.lattice().has_ground(x, z) && terrain.water_at(x, z).is_none();
    let is_marked =
        |marker| square(at, 4.0 * radius).touches(Rect::around(&[terrain.lattice().marker_position(marker)], 0.0));
    is_dry(at.x.into(), at.y.into())
        && span(rises(at, radius, |x, z| f32::from(is_dry(x, z)))) == 0.0
        && !Stretch::near(terrain, square(at, radius), 1.0).iter().any(|way| way.is_within(radius, at))
        && !terrain.document().markers.iter().any(is_marked)
        && terrain.trees(square(at, radius + 0.5)).is_empty()
}

/// On the most level free ground beside a point of a trail.
fn beside(terrain: &Terrain, trail: &RoadLine, index: usize, kind: usize) -> Option<Piece> {
    let (ahead, radius) = (heading(trail, index), KINDS[kind].1 / 2.0);
    let ways = [ahead.perp(), -ahead.perp(), ahead, -ahead];
    let spots = [0.3, 1.5]
        .into_iter()
        .flat_map(|gap| ways.map(|way| plan(trail, index) + way * (trail.width / 2.0 + radius + gap)));
    let steepness =
        |at: &Vec2| span(rises(*at, 2.0, |x, z| terrain.height_at(x, z))) + 0.5 * at.distance(plan(trail, index));
    let at = spots.filter(|&at| is_free(terrain, at, radius)).min_by(|a, b| steepness(a).total_cmp(&steepness(b)))?;
    Some(Piece { kind, at, facing: ahead })
}

/// The points of a trail at which it begins, and at which it leaves those before it.
fn junctions(trail: &RoadLine, ways: &[Stretch]) -> Vec<usize> {
    let along = trail.distances();
    let shared: Vec<usize> =
        (0..along.len()).filter(|&it| ways.iter().any(|way| way.is_within(TOGETHER, plan(trail, it)))).collect();
    let runs = shared.chunk_by(|&a, &b| along[b] - along[a] < PARTED);
    std::iter::once(0)
        .chain(runs.map(|run| run[run.len() - 1]).filter(|&last| along[along.len() - 1] - along[last] > PARTED))
        .collect()
}

/// On a level, open site well along a trail, with its door toward that. The last such site before the climb is best.
fn hut(terrain: &Terrain, trail: &RoadLine) -> Option<Piece> {
    let (along, radius) = (trail.distances(), KINDS[HUT].1 / 2.0);
    let length = Some(along[along.len() - 1]).filter(|&length| length > HUT_TRAIL)?;
    let stretch = (0..along.len()).filter(|&it| (HUT_STRETCH[0]..HUT_STRETCH[1]).contains(&(along[it] / length)));
    let site = |index: usize, facing: Vec2| {
        let at = plan(trail, index) - facing * HUT_SETBACK;
        let roughness = span(rises(at, 2.0 * radius, |x, z| terrain.survey().sample(terrain.lattice(), x, z)));
        (roughness - along[index] / length, Piece { kind: HUT, at, facing })
    };
    let mut sites: Vec<_> =
        stretch.step_by(8).flat_map(|it| [1.0, -1.0].map(|side| site(it, heading(trail, it).perp() * side))).collect();
    sites.sort_by(|a, b| a.0.total_cmp(&b.0));
    let is_fit = |Piece { at, .. }: &Piece| {
        span(rises(*at, 0.8 * radius, |x, z| terrain.height_at(x, z))) < HUT_RISE && is_free(terrain, *at, radius)
    };
    sites.into_iter().take(HUT_SITES).map(|(_, piece)| piece).find(is_fit)
}

fn pieces(terrain: &Terrain) -> Vec<Piece> {
    let (roads, mut pieces) = (terrain.features().roads, Vec::<Piece>::new());
    for (number, trail) in roads.iter().enumerate().filter(|(_, road)| road.kind == RoadKind::Trail) {
        let (last, bounds) = (trail.points.len() - 1, Stretch::of(trail).map(|it| it.bounds()).reduce(Rect::union));
        let is_near = |way: &Stretch| bounds.is_some_and(|bounds| bounds.grow(PARTED.into()).touches(way.bounds()));
        let earlier: Vec<_> = roads[..number].iter().flat_map(Stretch::of).filter(is_near).collect();
        let is_summit =
            rises(plan(trail, last), SUMMIT_REACH, |x, z| terrain.height_at(x, z)).iter().all(|&rise| rise < 0.0);
        let marks = junctions(trail, &earlier)
            .into_iter()
            .map(|index| (index, SIGNPOST))
            .chain(is_summit.then_some((last, CAIRN)));
        for piece in marks.filter_map(|(index, kind)| beside(terrain, trail, index, kind)).chain(hut(terrain, trail)) {
            let apart = if piece.kind == HUT { HUT_TRAIL / 2.0 } else { PARTED };
            if pieces.iter().all(|other| other.kind != piece.kind || other.at.distance(piece.at) > apart) {
                pieces.push(piece);
            }
        }
    }
    pieces
}

impl Wayside {
    pub(super) fn new(terrain: &Terrain, catalogue: Arc<Catalogue>) -> Self {
        let document = terrain.document();
        let is_wanted = document.decor && document.wayside != WaysideUse::None;
        let has_any = is_wanted && document.roads.iter().any(|road| road.kind == RoadKind::Trail);
        let kinds: Vec<_> =
            KINDS.iter().filter(|_| has_any).map(|&(name, across)| (catalogue.model_named(name), across)).collect();
        Self { kinds, catalogue, pieces: if has_any { pieces(terrain) } else { Vec::new() } }
    }

    /// Those in a rectangle, each with the number of its kind.
    pub fn within<'a>(&'a self, terrain: &'a Terrain, bounds: Rect) -> impl Iterator<Item = (usize, Prop)> + 'a {
        let pieces = self.pieces.iter().filter(move |it| bounds.contains(it.at.x.into(), it.at.y.into()));
        pieces.map(|&Piece { kind, at, facing }| {
            let ((number, across), radius) = (self.kinds[kind], KINDS[kind].1 / 2.0);
            let model = &self.catalogue.models[number];
            // A hut's floor clears the ground, into which its footings go down.
            let lift = if kind == HUT {
                rises(at, 0.6 * radius, |x, z| terrain.height_at(x, z)).into_iter().fold(0.0, f32::max)
            } else {
                0.0
            };
            let position = at.extend(terrain.height_at(at.x.into(), at.y.into()) + lift).xzy();
            let rotation = Quat::from_rotation_y(libm::atan2f(facing.x, facing.y));
            let size = Vec2::new(radius, across * model.tallness);
            let mut prop = Prop::new(Prop::shape_of(number, 0), position, rotation, size, across / LEAST_PIXELS);
            prop.color = model.color.0;
            prop.surface = model.surface.as_ref().map_or(0, |name| self.catalogue.surface_number(name) as u8);
            (kind, prop)
        })
    }

    /// Where the signposts stand.
    #[cfg(feature = "viewer")]
    pub fn signposts(&self) -> impl Iterator<Item = Vec2> {
        self.pieces.iter().filter(|piece| piece.kind == SIGNPOST).map(|piece| piece.at)
    }
}
