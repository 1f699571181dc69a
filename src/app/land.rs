//! A scene as the walker and the flyer feel it.

use glam::{DVec2, DVec3, Vec3};

use crate::motion::{Land, Obstacle, level};
use crate::stream::{self, Contents, MeshInstance, Scene};
use crate::terrain::Rect;
use crate::world::Point;

/// Metres around the walker within which obstacles are listed.
const OBSTACLE_REACH: f64 = 18.0;
/// Above the coarse relief by this many of its cells, the flyer is surely clear, and nothing need be baked.
const CLEAR_CELLS: f64 = 4.0;

pub(super) struct Surroundings {
    pub scene: Scene,
    spawn: DVec2,
    obstacles: Vec<Obstacle>,
    decor: Vec<MeshInstance>,
    /// Where the obstacles were listed from.
    listed_at: Option<DVec2>,
}

impl Surroundings {
    pub fn new(scene: Scene, spawn: DVec2) -> Self {
        Self { scene, spawn, obstacles: Vec::new(), decor: Vec::new(), listed_at: None }
    }

    pub fn change(&mut self, scene: Scene) {
        (self.scene, self.listed_at) = (scene, None);
        self.decor.clear();
    }

    /// The height of the coarse relief, which costs nothing.
    pub fn rough_height(&self, at: DVec2) -> f64 {
        self.scene.relief.heights.sample(self.scene.terrain.lattice(), at.x, at.y).into()
    }

    /// Lists the trunks and boulders around the walker, if it has moved far enough to need that.
    pub fn look_around(&mut self, at: DVec2) {
        if self.listed_at.is_some_and(|listed| listed.distance(at) < OBSTACLE_REACH / 3.0) {
            return;
        }
        let (terrain, bounds) = (&self.scene.terrain, Rect::around(&[Point(at.into())], OBSTACLE_REACH));
        let bounds = bounds.intersect(terrain.bounds());
        // On a very fine grid, baking that far would stall the frame.
        let affordable = !bounds.is_empty() && terrain.plot_window(bounds, 0).len() < 20_000;
        let contents = affordable.then(|| Contents::bake(&self.scene, terrain.lattice().covering(bounds, 0), 0.0));
        let (props, decor) = contents.map_or_else(Default::default, |contents| (contents.props, contents.decor));
        let obstacle = |prop: &stream::Prop| {
            let foot = Vec3::from(prop.position).as_dvec3();
            prop.collider_radius(&self.scene.catalogue).map(|radius| Obstacle {
                at: level(foot),
                radius: radius.into(),
                top: foot.y + f64::from(prop.height),
            })
        };
        self.obstacles = props.iter().chain(decor.iter().map(|instance| &instance.prop)).filter_map(obstacle).collect();
        (self.decor, self.listed_at) = (decor, Some(at));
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
        let rocks =
            self.decor.iter().filter_map(|decor| decor.top_at(&self.scene.catalogue, level(position).as_vec2()));
        Some(rocks.map(f64::from).chain(self.deck(position)).fold(ground, f64::max))
    }

    fn water(&self, at: DVec2) -> Option<(f64, DVec2)> {
        let water = self.scene.terrain.water_at(at.x, at.y).filter(|_| at.abs().cmple(self.half_size()).all())?;
        Some((water.surface.into(), water.current.map(f64::from).into()))
    }

    fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    fn spawn(&self) -> DVec2 {
        let terrain = &self.scene.terrain;
        terrain
            .document()
            .view
            .spawn
            .map(|Point(at)| at.into())
            .filter(|at: &DVec2| terrain.lattice().has_ground(at.x, at.y))
            .unwrap_or(self.spawn)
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
