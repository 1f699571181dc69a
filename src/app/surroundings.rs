//! A scene as the walker and the flyer feel it. The walker's surroundings are baked ahead of it, in the background.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3};

use super::job::Job;
use crate::catalogue::bake::Geometry;
use crate::explore::{self, Scene};
use crate::motion::{LEDGE, Land, Obstacle, level};
use crate::placement::{Building, Prop, Unevenness};
use crate::terrain::Rect;
use crate::world::Point;

/// Metres around the walker within which its surroundings are baked.
const REACH: f64 = 24.0;
/// The most cells of that, for a very fine grid.
const REACH_CELLS: f64 = 256.0;
/// Above the coarse relief by this many of its cells, the flyer is surely clear, and nothing need be baked.
const CLEAR_CELLS: f64 = 4.0;

/// What stands around one place. Baking it also puts the ground there in the terrain's cache.
struct Nearby {
    middle: DVec2,
    reach: f64,
    obstacles: Vec<Obstacle>,
    /// What can be stood on, and its shapes.
    rocks: Vec<Prop>,
    shapes: BTreeMap<u16, Arc<Geometry>>,
    buildings: Vec<Building>,
    unevenness: Unevenness,
}

impl Nearby {
    fn bake(scene: &Scene, middle: DVec2) -> Self {
        let (terrain, lattice) = (&scene.terrain, scene.terrain.lattice());
        let reach = REACH.min(REACH_CELLS * lattice.spacing(0));
        let middle = middle.clamp(lattice.bounds().min.into(), lattice.bounds().max.into());
        let window = lattice.covering(Rect::around(&[Point(middle.into())], reach), 0);
        terrain.keep_at_hand(window);
        let mut props = scene.placement.reaching(terrain, lattice.rect(window));
        let obstacle = |prop: &Prop| {
            let foot = prop.position.as_dvec3();
            let top = foot.y + f64::from(prop.height());
            let is_round = !scene.catalogue.models[prop.model()].is_building();
            prop.collider_radius(&scene.catalogue).filter(|_| is_round).map(|radius| Obstacle {
                at: level(foot),
                radius: radius.into(),
                top,
            })
        };
        let (obstacles, mut shapes) = (props.iter().filter_map(obstacle).collect(), BTreeMap::new());
        let side = (2.0 * reach as f32 / Unevenness::SPACING) as usize + 2;
        let unevenness = Unevenness::around(&scene.placement, terrain, &props, middle, side);
        let buildings = Building::among(&scene.catalogue, &props);
        props.retain(|prop| scene.catalogue.models[prop.model()].can_be_stood_on());
        for prop in &props {
            let bake = || scene.catalogue.geometry(&scene.catalogue.models[prop.model()], prop.variant());
            shapes.entry(prop.shape).or_insert_with(bake);
        }
        Self { middle, reach, obstacles, rocks: props, shapes, buildings, unevenness }
    }

    /// The top of any rock at a place.
    fn rock_at(&self, at: DVec2) -> Option<f32> {
        self.rocks.iter().filter_map(|rock| rock.top_at(&self.shapes[&rock.shape], at.as_vec2())).reduce(f32::max)
    }

    /// From 0 in the middle to 1 at the rim.
    fn strayed(&self, at: DVec2) -> f64 {
        self.middle.distance(at) / self.reach
    }
}

pub(crate) struct Surroundings {
    pub scene: Scene,
    nearby: Option<Nearby>,
    /// Whether the world has changed since `nearby` was ordered.
    is_stale: bool,
    next: Job<Nearby>,
}

impl Surroundings {
    pub fn new(scene: Scene) -> Self {
        Self { scene, nearby: None, is_stale: false, next: Job::default() }
    }

    /// Moves on to a scene that is nearly the same.
    pub fn amend(&mut self, scene: Scene) {
        (self.scene, self.is_stale) = (scene, true);
    }

    /// The height of the coarse relief, which costs nothing.
    pub fn rough_height(&self, at: DVec2) -> f64 {
        self.scene.relief.heights.sample(self.scene.terrain.lattice(), at.x, at.y).into()
    }

    /// Keeps the surroundings of a place coming, and says whether they are at hand.
    pub fn prepare(&mut self, at: DVec2) -> bool {
        self.nearby = self.next.collect().or(self.nearby.take());
        let strayed = self.nearby.as_ref().map_or(f64::MAX, |nearby| nearby.strayed(at));
        if (strayed > 0.25 || self.is_stale) && !self.next.is_running() {
            let scene = self.scene.clone();
            self.next.start_polled(move || Nearby::bake(&scene, at));
            self.is_stale = false;
        }
        strayed < 0.8
    }

    fn buildings(&self) -> impl Iterator<Item = &Building> {
        self.nearby.iter().flat_map(|nearby| &nearby.buildings)
    }

    /// The heights of the floors and roofs over and under a place.
    fn storeys(&self, position: DVec3) -> impl Iterator<Item = f64> {
        self.buildings().flat_map(move |building| building.heights_at(position.as_vec3())).map(f64::from)
    }

    /// The top of a bridge that someone at `position` is on or above.
    fn deck(&self, position: DVec3) -> Option<f64> {
        self.scene.terrain.features().bridges.iter().find_map(|bridge| {
            let [from, to] = bridge.ends.map(|end| Vec3::from(end).as_dvec3());
            let along = level(position - from).dot(level(to - from)) / level(to - from).length_squared();
            let top = from.lerp(to, along);
            let on =
                (0.0..=1.0).contains(&along) && level(top).distance(level(position)) <= f64::from(bridge.width) / 2.0;
            (on && position.y > top.y - 0.6).then_some(top.y)
        })
    }
}

impl Land for Surroundings {
    fn half_size(&self) -> DVec2 {
        self.scene.terrain.bounds().max.into()
    }

    fn floor(&self, position: DVec3) -> Option<f64> {
        let (terrain, relief) = (&self.scene.terrain, &self.scene.relief);
        // A stride past the edge still counts as the edge, for feeling the slope there.
        let outside = (level(position).abs() - self.half_size()).max_element() - 1.0;
        if outside > 0.0 {
            // Distant country is only drawn, so the flyer is lifted clear of what its relief is too coarse to show.
            let (lattice, country) = (terrain.lattice(), &relief.country.as_ref()?.heights);
            let margin = (outside * 1.5).min(lattice.spacing(country.window.level));
            let coarse = f64::from(country.sample(lattice, position.x, position.z));
            let share = (outside / lattice.spacing(country.window.level)).min(1.0);
            return Some(self.rough_height(level(position)) * (1.0 - share) + coarse * share + margin);
        }
        let ground = f64::from(terrain.sample_height(position.x, position.z)?);
        let rock = self.nearby.as_ref().and_then(|nearby| nearby.rock_at(level(position)));
        let storeys = self.storeys(position).filter(|&height| height <= position.y + LEDGE);
        Some(rock.map(f64::from).into_iter().chain(self.deck(position)).chain(storeys).fold(ground, f64::max))
    }

    fn ceiling(&self, position: DVec3) -> f64 {
        self.storeys(position).filter(|&height| height > position.y + 1.0).fold(f64::MAX, f64::min)
    }

    fn wall(&self, base: DVec3, radius: f64, height: f64) -> Option<DVec2> {
        let ways = self.buildings().filter_map(|it| it.contact(base.as_vec3(), radius as f32, height as f32));
        ways.min_by(|a, b| a.length().total_cmp(&b.length())).map(|way| way.as_dvec2())
    }

    fn unevenness(&self, feet: DVec3) -> f64 {
        let (Some(nearby), Some(ground)) = (&self.nearby, self.scene.terrain.sample_height(feet.x, feet.z)) else {
            return 0.0;
        };
        // A rock or a bridge is stood on as it is, unless a drift buries it.
        let (rise, above) = (nearby.unevenness.at(level(feet)).into(), feet.y - f64::from(ground));
        if above > 0.0 { f64::max(rise - above, 0.0) } else { rise }
    }

    fn water(&self, at: DVec2) -> Option<(f64, DVec2)> {
        let water = self.scene.terrain.water_at(at.x, at.y).filter(|_| at.abs().cmple(self.half_size()).all())?;
        Some((water.surface.into(), water.current.map(f64::from).into()))
    }

    fn obstacles(&self) -> &[Obstacle] {
        self.nearby.as_ref().map_or(&[], |nearby| &nearby.obstacles)
    }

    fn spawn(&self) -> DVec2 {
        explore::spawn_point(&self.scene)
    }

    fn abyss(&self) -> f64 {
        f64::from(self.scene.wall_foot()) - 10.0
    }
}

/// The same land with no full-resolution ground, for a flyer who is well above it.
pub(super) struct FromTheAir<'a>(pub &'a Surroundings, pub f64);

impl FromTheAir<'_> {
    fn is_clear(&self, at: DVec2) -> bool {
        let relief = &self.0.scene.relief;
        let cell = self.0.scene.terrain.lattice().spacing(relief.heights.window.level);
        self.1 > self.0.rough_height(at) + cell * CLEAR_CELLS + 100.0 && at.abs().cmple(self.half_size()).all()
    }
}

impl Land for FromTheAir<'_> {
    fn half_size(&self) -> DVec2 {
        self.0.half_size()
    }

    fn floor(&self, position: DVec3) -> Option<f64> {
        if self.is_clear(level(position)) { Some(self.0.rough_height(level(position))) } else { self.0.floor(position) }
    }

    fn water(&self, at: DVec2) -> Option<(f64, DVec2)> {
        if self.is_clear(at) { None } else { self.0.water(at) }
    }

    fn obstacles(&self) -> &[Obstacle] {
        &[]
    }

    fn spawn(&self) -> DVec2 {
        self.0.spawn()
    }

    fn abyss(&self) -> f64 {
        self.0.abyss()
    }
}
