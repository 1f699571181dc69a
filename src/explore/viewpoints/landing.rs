//! Finds ground that a walker can stand on, with a view. Many places are tried on the map, and the best few close up.

use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::panorama::{Bias, Panorama};
use crate::explore::{Camera, Scene};
use crate::foundation::math::smoothstep;
use crate::motion::EYE_HEIGHT;
use crate::placement::{Prop, Unevenness};
use crate::terrain::Rect;
use crate::world::Point;

/// The steepest ground to be put down on, as rise over run: 27 degrees.
const STEEPEST: f64 = 0.5;
/// Metres of free ground wanted around the feet.
const ELBOW_ROOM: f64 = 0.8;
/// The most metres, and the most cells, to which the true ground is baked around a place.
const CLOSE_METRES: f64 = 64.0;
const CLOSE_CELLS: f64 = 80.0;
/// Spots tried within each place that is seen close up.
const SPOTS: usize = 24;
/// The merit of a view that is worth no further search.
const FAIR_VIEW: f64 = 0.6;

fn sunflower(count: usize) -> impl Iterator<Item = DVec2> {
    crate::foundation::dice::sunflower(count).map(|point| point.as_dvec2())
}

/// Rise over run at a place, in the steepest of four ways, `step` metres long.
fn steepness(ground: impl Fn(DVec2) -> f64, at: DVec2, step: f64) -> f64 {
    let rise =
        |way: DVec2| (ground(at + way * step) - ground(at)).abs().max((ground(at - way * step) - ground(at)).abs());
    rise(DVec2::X).hypot(rise(DVec2::Y)) / step
}

/// The true ground around a place, and what stands on it.
struct CloseUp<'a> {
    scene: &'a Scene,
    props: Vec<Prop>,
    reach: f64,
}

impl<'a> CloseUp<'a> {
    fn new(scene: &'a Scene, at: DVec2) -> Self {
        let lattice = scene.terrain.lattice();
        let reach = CLOSE_METRES.min(CLOSE_CELLS * lattice.spacing(0));
        let bounds = Rect::around(&[Point(at.into())], reach).intersect(lattice.bounds());
        Self { scene, props: scene.placement.around(&scene.terrain, bounds), reach }
    }

    fn ground(&self, at: DVec2) -> f64 {
        self.scene.terrain.height_at(at.x, at.y).into()
    }

    fn can_stand(&self, at: DVec2) -> bool {
        let terrain = &self.scene.terrain;
        let is_firm = |at: DVec2| {
            terrain.bounds().contains(at.x, at.y)
                && terrain.lattice().has_ground(at.x, at.y)
                && terrain.water_at(at.x, at.y).is_none()
        };
        let is_in_the_way =
            |prop: &Prop| prop.height() > 0.5 && prop.position.xz().as_dvec2().distance(at) < f64::from(prop.radius());
        steepness(|at| self.ground(at), at, ELBOW_ROOM) < STEEPEST
            && [DVec2::ZERO, DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].iter().all(|way| is_firm(at + way * ELBOW_ROOM))
            && !self.props.iter().any(is_in_the_way)
    }

    fn panorama(&self, at: DVec2) -> Panorama<'a> {
        Panorama::close(self.scene, DVec3::new(at.x, self.ground(at) + EYE_HEIGHT, at.y), &self.props, self.reach)
    }
}

/// One search for a view.
struct Search<'a, F> {
    scene: &'a Scene,
    bias: Bias,
    /// What a place loses for being where it is.
    toll: F,
}

/// A view, its merit, and its standing among those of a search.
struct Found {
    camera: Camera,
    merit: f64,
    rank: f64,
}

impl<F: Fn(DVec2) -> f64 + Sync> Search<'_, F> {
    fn judge(&self, panorama: &Panorama) -> Found {
        let (camera, merit) = panorama.best_view(self.bias);
        Found { camera, merit, rank: merit + 0.35 * f64::from(panorama.is_sunlit()) - (self.toll)(camera.eye.xz()) }
    }

    /// The best `count` of some places, by the map.
    fn shortlist(&self, places: Vec<DVec2>, count: usize) -> Vec<DVec2> {
        let (lattice, map) = (self.scene.terrain.lattice(), &self.scene.relief.map);
        let ground = |at: DVec2| f64::from(map.heights.sample(lattice, at.x, at.y));
        let rank = |at: DVec2| {
            let is_land = lattice.bounds().contains(at.x, at.y) && lattice.has_ground(at.x, at.y);
            let (slope, sample) = (steepness(ground, at, lattice.spacing(map.window.level)), map.index_at(lattice, at));
            (is_land && !map.wet[sample] && slope < 1.5 * STEEPEST).then(|| {
                let seen = self.judge(&Panorama::rough(self.scene, DVec3::new(at.x, ground(at) + EYE_HEIGHT, at.y)));
                (seen.rank - slope - f64::from(map.wooded[sample]), at)
            })
        };
        let mut ranked: Vec<_> = places.into_par_iter().filter_map(rank).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(count).map(|(_, at)| at).collect()
    }

    /// The best spot to stand on within `radius` of any of some places.
    fn best_spot(&self, places: Vec<DVec2>, radius: f64) -> Option<Found> {
        let spots = |place: DVec2| {
            let close_up = CloseUp::new(self.scene, place);
            let spots = sunflower(SPOTS).map(|offset| place + offset * radius.min(close_up.reach / 3.0));
            spots.filter(|&at| close_up.can_stand(at)).map(|at| self.judge(&close_up.panorama(at))).collect::<Vec<_>>()
        };
        let found: Vec<_> = places.into_par_iter().flat_map_iter(spots).collect();
        found.into_iter().max_by(|a, b| a.rank.total_cmp(&b.rank))
    }
}

fn within_world(scene: &Scene, at: DVec2) -> DVec2 {
    let half = DVec2::from(scene.terrain.bounds().max);
    at.clamp(-half * 0.999, half * 0.999)
}

/// The eye of someone who stands as near to a place as they can without being in water, a trunk, a rock or a bush.
pub(crate) fn on_foot(scene: &Scene, near: DVec2) -> DVec3 {
    const TRIED: usize = 600;
    /// A plant that is taller than this many metres has its crown overhead.
    const TREE: f32 = 9.0;
    /// A rock with this many metres of radius is known by its own shape, and is stood on if there is nowhere else.
    const CRAG: f32 = 5.0;
    let (near, close_up) = (within_world(scene, near), CloseUp::new(scene, within_world(scene, near)));
    let props = scene.placement.reaching(&scene.terrain, Rect::around(&[Point(near.into())], close_up.reach / 2.0));
    let crags = props.iter().filter(|prop| prop.radius() >= CRAG);
    let shaped = |prop: &Prop| (*prop, scene.catalogue.geometry(&scene.catalogue.models[prop.model()], prop.variant()));
    let crags: Vec<_> =
        crags.filter(|prop| scene.catalogue.models[prop.model()].can_be_stood_on()).map(shaped).collect();
    let floor = |at: DVec2| {
        let tops = crags.iter().filter_map(|(prop, shape)| prop.top_at(shape, at.as_vec2()));
        tops.map(f64::from).fold(close_up.ground(at), f64::max)
    };
    let is_free = |at: &DVec2| {
        let is_in_the_way = |prop: &Prop| {
            let trunk = prop.collider_radius(&scene.catalogue).filter(|_| prop.height() > TREE);
            let room = f64::from(trunk.unwrap_or(prop.radius())) + 2.0 * ELBOW_ROOM;
            prop.height() > 0.5
                && prop.position.xz().as_dvec2().distance(*at) < room
                && (trunk.is_some() || prop.radius() < CRAG)
        };
        let elbows = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|way| at + 4.0 * ELBOW_ROOM * way);
        scene.terrain.water_at(at.x, at.y).is_none()
            && !props.iter().any(is_in_the_way)
            && elbows.into_iter().all(|elbow| floor(elbow) < close_up.ground(elbow) + 0.5)
    };
    let at = sunflower(TRIED).map(|offset| near + offset * close_up.reach / 3.0).find(is_free).unwrap_or(near);
    let rise = Unevenness::around(&scene.placement, &scene.terrain, &props, at, 8).at(at);
    DVec3::new(at.x, floor(at).max(close_up.ground(at) + f64::from(rise)) + EYE_HEIGHT, at.y)
}

/// The best view from exactly one place.
pub(crate) fn view_from(scene: &Scene, at: DVec2, bias: Bias) -> Camera {
    let at = within_world(scene, at);
    CloseUp::new(scene, at).panorama(at).best_view(bias).0
}

/// A view from ground that can be stood on, about `reach` metres at most from `near` where the land allows. With no
/// reach it is from the nearest such ground, however little can be seen there.
pub(crate) fn landing(scene: &Scene, near: DVec2, reach: f64, bias: Bias) -> Camera {
    const TRIED: usize = 120;
    let (near, extent) = (within_world(scene, near), scene.terrain.lattice().extent());
    let mut best: Option<Found> = None;
    let radii = std::iter::successors(Some(reach.clamp(2.0f64.min(extent), extent)), |radius| Some(radius * 2.5));
    for (round, radius) in radii.take_while(|&radius| radius < 4.0 * extent).enumerate() {
        let haste = if reach > 0.0 { 0.6 } else { 100.0 };
        let search = Search { scene, bias, toll: |at: DVec2| haste * at.distance(near) / radius };
        let mut places = search.shortlist(sunflower(TRIED).map(|offset| near + offset * radius).collect(), 4);
        places.push(near);
        best = best.into_iter().chain(search.best_spot(places, radius)).max_by(|a, b| a.merit.total_cmp(&b.merit));
        if best.as_ref().is_some_and(|best| reach == 0.0 || best.merit > FAIR_VIEW || round >= 2) {
            break;
        }
    }
    best.map_or_else(|| view_from(scene, spawn_point(scene), bias), |best| best.camera)
}

/// The world's best view from the ground.
pub(crate) fn standing_view(scene: &Scene) -> Camera {
    const TRIED: usize = 1500;
    let (lattice, map) = (scene.terrain.lattice(), &scene.relief.map);
    // Meadows make a better foreground than bare heights.
    let toll = |at: DVec2| {
        let altitude = (map.heights.sample(lattice, at.x, at.y) - map.range[0]) / (map.range[1] - map.range[0]);
        0.8 * f64::from(smoothstep(0.4, 0.75, altitude))
    };
    let search = Search { scene, bias: Bias::default(), toll };
    let places = sunflower(TRIED).map(|offset| offset * DVec2::from(lattice.bounds().max) * 0.92).collect();
    let found = search.best_spot(search.shortlist(places, 8), f64::MAX);
    found.map_or_else(|| landing(scene, DVec2::ZERO, lattice.extent() / 10.0, Bias::default()), |found| found.camera)
}

/// Where the world says that a walker starts: its spawn point, or else its trailhead.
pub(crate) fn stated_start(scene: &Scene) -> Option<DVec2> {
    let (terrain, lattice) = (&scene.terrain, scene.terrain.lattice());
    let spawn = terrain.document().view.spawn.map(|Point(at)| at).filter(|&[x, z]| lattice.has_ground(x, z));
    let at = DVec2::from(spawn.or_else(|| terrain.trailhead())?);
    Some(at.clamp(lattice.bounds().min.into(), lattice.bounds().max.into()))
}

/// Where a walker returns to after a fall: the stated start, or else level, open ground near the world's middle.
pub(crate) fn spawn_point(scene: &Scene) -> DVec2 {
    let (lattice, map) = (scene.terrain.lattice(), &scene.relief.map);
    let ground = |at: DVec2| f64::from(map.heights.sample(lattice, at.x, at.y));
    let cost = |at: DVec2| {
        let (slope, sample) = (steepness(ground, at, lattice.spacing(map.window.level)), map.index_at(lattice, at));
        let faults = 0.2 * f64::from(map.wooded[sample]) + 10.0 * f64::from(map.wet[sample]);
        (at.length() / lattice.extent() + slope + faults, at)
    };
    let search = || {
        let middle = |tile: u32| {
            let Rect { min, max } = lattice.rect(lattice.tile_window(tile));
            DVec2::from(min).midpoint(max.into())
        };
        // Even a world that is nearly all holes has ground in the middle of some tile.
        let firm = lattice.ground.iter().position(|&ground| ground).map(|tile| middle(tile as u32));
        let places = sunflower(400).map(|offset| offset * DVec2::from(lattice.bounds().max) * 0.9).chain(firm);
        places.filter(|at| lattice.has_ground(at.x, at.y)).map(cost).min_by(|a, b| a.0.total_cmp(&b.0))
    };
    stated_start(scene).or_else(|| search().map(|(_, at)| at)).unwrap_or_default()
}
