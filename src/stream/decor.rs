//! Strews the catalogue's decor: outcrops, blocks, boulders in streams, cornices, and what lies on a forest's floor.
//!
//! Each square of a grid has one candidate, so any rectangle can be strewn alone.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3};

use super::texels::{Texel, Texels};
use super::ways::Stretch;
use super::{MeshInstance, Prop, Scene};
use crate::catalogue::{Decor, Detail, Dice, Family, Habitat, Surface, VARIANTS, patches};
use crate::foundation::math::{hash, heading, lerp, smoothstep, unit};
use crate::terrain::{Field, Rect};

/// The height of the trees that a forest floor's sizes are given for, and the relief that those of rock are.
const USUAL_TREE: f32 = 22.0;
const USUAL_RELIEF: f32 = 1000.0;
/// A kind with more candidates than this in a chunk is too small for so coarse a world.
const MOST_CANDIDATES: f64 = 40_000.0;
/// Patches are this many spacings across.
const PATCH_SPACINGS: f32 = 5.0;
/// The width in pixels below which decor is never drawn.
const LEAST_PIXELS: f32 = 8.0;
/// Radians from east of the joints that outcrops follow.
const JOINT_STRIKE: f32 = 0.5;

/// The ground that decor is strewn on.
pub(super) struct Strewing<'a> {
    scene: &'a Scene,
    heights: &'a Field,
    texels: &'a Texels,
    bounds: Rect,
    roads: Vec<Stretch>,
}

impl<'a> Strewing<'a> {
    pub fn new(scene: &'a Scene, heights: &'a Field, texels: &'a Texels, bounds: Rect) -> Self {
        const ROAD_REACH: f64 = 60.0;
        Self { scene, heights, texels, bounds, roads: Stretch::near(&scene.terrain, bounds, ROAD_REACH) }
    }

    /// `footprint` is the fewest metres that a pixel will cover here.
    pub fn strew(&self, footprint: f32) -> Vec<MeshInstance> {
        let (terrain, mut strewn) = (&self.scene.terrain, Vec::new());
        let chunk_side = terrain.lattice().spacing(self.heights.window.level) * super::CHUNK_CELLS as f64;
        for (decor, number) in self.scene.catalogue.decor.iter().zip(0..) {
            let scale = self.scale(decor.on);
            let (spacing, seed) = (f64::from(decor.spacing * scale), hash(terrain.document().seed32(), number, 0));
            if decor.size[1] * scale <= footprint * LEAST_PIXELS || (chunk_side / spacing).powi(2) > MOST_CANDIDATES {
                continue;
            }
            let model = self.scene.catalogue.model_of_kind(&decor.model);
            if !self.scene.inventory.decor.contains(&model) {
                continue;
            }
            let span = |axis: usize| {
                (self.bounds.min[axis] / spacing).floor() as i32..=(self.bounds.max[axis] / spacing).floor() as i32
            };
            for (column, row) in span(1).flat_map(|row| span(0).map(move |column| (column, row))) {
                let bits = hash(seed, column, row);
                let square = Vec2::new(column as f32 + unit(bits), row as f32 + unit(bits << 12));
                let patchy = smoothstep(0.15, -0.15, patches(seed, square / PATCH_SPACINGS) - decor.coverage);
                strewn.extend(self.candidate(decor, model, square * spacing as f32, patchy, &mut Dice(bits)));
            }
        }
        strewn.retain(|instance| 2.0 * instance.prop.radius > footprint * LEAST_PIXELS);
        strewn
    }

    /// A small world is a model of a larger one.
    fn scale(&self, habitat: Habitat) -> f32 {
        let (terrain, [low, high]) = (&self.scene.terrain, self.scene.relief.range);
        match habitat {
            Habitat::ForestFloor => {
                terrain.document().forest.as_ref().map_or(0.0, |forest| forest.height as f32 / USUAL_TREE)
            }
            // In steps, so that a brush on the highest peak does not move it all.
            Habitat::Bedrock => (((high - low) / USUAL_RELIEF).log2().round() / 3.0).exp2().clamp(0.4, 1.3),
            _ => 1.0,
        }
    }

    /// How well the ground suits a kind, from 0 to 1.
    fn suitability(&self, decor: &Decor, ground: &Texel) -> f32 {
        let degrees = ground.gradient.length().atan().to_degrees();
        let slope = smoothstep(-4.0, 0.0, degrees - decor.slope[0]) * smoothstep(4.0, 0.0, degrees - decor.slope[1]);
        let snowy = smoothstep(0.3, 0.7, ground.snow_cover);
        let open = slope * if matches!(decor.on, Habitat::Snow | Habitat::SnowyCrest) { snowy } else { 1.0 - snowy };
        let (dry, rocky) = (f32::from(ground.shore > 0.4), smoothstep(0.25, 0.7, ground.rock_cover));
        let chance = match decor.on {
            Habitat::Bedrock | Habitat::Scree => dry * rocky,
            Habitat::Turf => dry * (1.0 - rocky) * f32::from(self.soil(ground).is_some_and(|soil| soil.stones > 0.0)),
            Habitat::ForestFloor if self.soil(ground).is_some_and(|soil| soil.clean > 0.0) => 0.0,
            Habitat::ForestFloor => dry * (1.0 - rocky) * smoothstep(0.15, 0.5, ground.canopy),
            Habitat::Stream => f32::from((-1.2..0.3).contains(&ground.shore)) * smoothstep(0.3, 2.0, ground.speed),
            Habitat::Snow | Habitat::SnowyCrest => dry,
            Habitat::Shore => f32::from((-0.7..0.5).contains(&ground.shore)),
        };
        let has_soil = decor.soils.is_empty() || self.soil(ground).is_some_and(|soil| decor.soils.contains(&soil.name));
        open * chance * f32::from(has_soil)
    }

    fn soil(&self, ground: &Texel) -> Option<&Surface> {
        self.scene.surface(ground.soil)
    }

    /// Whether the ground's rock is of the kind asked for, and whether decor can be made of it.
    fn rock_suits(&self, decor: &Decor, id: u8) -> Option<bool> {
        let material = self.scene.terrain.materials().iter().find(|material| material.id == Some(id))?;
        let surface = self.scene.catalogue.surface_of(material);
        let is_rock = surface.family == Family::Rock && !material.is_road();
        let is_kind = match decor.on {
            Habitat::Bedrock | Habitat::Scree => is_rock && surface.loose == (decor.on == Habitat::Scree),
            _ => true,
        };
        (is_kind && (decor.rocks.is_empty() || decor.rocks.contains(&surface.name))).then_some(is_rock)
    }

    /// If a place is on the brink of a slope that faces away from the wind, the way that the slope falls.
    fn lee_at(&self, at: Vec2) -> Option<Vec2> {
        const REACH: f32 = 7.0;
        let (terrain, survey) = (&self.scene.terrain, self.scene.terrain.survey());
        let downwind = -Vec2::from(heading(terrain.document().climate.clone().unwrap_or_default().wind_from));
        // The survey is the same in every chunk, and has the crest to within a few metres.
        let reach = REACH.max(terrain.lattice().spacing(survey.window.level) as f32);
        let height = |at: Vec2| survey.sample(terrain.lattice(), at.x.into(), at.y.into());
        let fall =
            |at: Vec2| Vec2::from([Vec2::X, Vec2::Y].map(|way| height(at - way * reach) - height(at + way * reach)));
        let lee = (fall(at + downwind * reach) - fall(at - downwind * reach)).try_normalize()?;
        let [behind, ahead] = [-1.0, 1.0].map(|side| (height(at) - height(at + lee * side * reach)) / reach);
        (lee.dot(downwind) > 0.2 && behind > -0.15 && ahead > 0.45).then_some(lee)
    }

    fn candidate(&self, decor: &Decor, model: usize, at: Vec2, patchy: f32, dice: &mut Dice) -> Option<MeshInstance> {
        let (lattice, [x, z]) = (self.scene.terrain.lattice(), at.as_dvec2().to_array());
        let (window, luck) = (self.heights.window, dice.between(0.0, 1.0));
        if luck >= patchy || !self.bounds.contains(x, z) || !lattice.has_ground(x, z) {
            return None;
        }
        let [column, row] = [(0, x, window.x), (1, z, window.z)]
            .map(|(axis, at, first)| (lattice.index(axis, at, window.level).round() as i32 - first) as usize);
        let ground = self.texels.at(row * window.width + column);
        if luck >= patchy * self.suitability(decor, &ground) {
            return None;
        }
        let (entry, is_rock) = (&self.scene.catalogue.models[model], self.rock_suits(decor, ground.rock)?);
        let radius = lerp(decor.size[0], decor.size[1], dice.between(0.0, 1.0).powi(3)) * self.scale(decor.on) / 2.0;
        if self.roads.iter().any(|road| road.offset(at).abs() < road.half_width + radius + 0.5) {
            return None;
        }
        let variant = dice.between(0.0, VARIANTS as f32 - 0.01) as usize;
        let height = radius * entry.mesh(variant, Detail::Full).slenderness() * dice.between(0.8, 1.2);
        let level = self.heights.sample(lattice, x, z);
        let rotation = match decor.on {
            Habitat::Bedrock => JOINT_STRIKE + dice.between(0.0, 4.0).floor() * FRAC_PI_2 + dice.between(-0.12, 0.12),
            Habitat::SnowyCrest => self.lee_at(at).map(|lee| lee.x.atan2(lee.y))?,
            _ => dice.between(0.0, TAU),
        };
        let sinking = |way: Vec2| self.scene.bed_height(at) - self.scene.bed_height(at + way);
        let (color, material) = match (decor.on, entry.is_solid() && is_rock) {
            (Habitat::SnowyCrest, _) => (ground.snow_color, MeshInstance::SNOW + u32::from(ground.snow)),
            (Habitat::Bedrock, true) => (ground.rock_color, ground.rock.into()),
            (_, true) => (ground.rock_color, MeshInstance::OWN_GRAIN),
            (_, false) => (entry.color.0, MeshInstance::OWN_GRAIN),
        };
        let look = Prop::look(color, model, variant);
        let position = Vec3::new(at.x, level - decor.sink * height, at.y).into();
        Some(MeshInstance {
            gradient: if decor.upright { [0.0; 2] } else { ground.gradient.into() },
            dip: if decor.on == Habitat::Bedrock { [Vec2::X, Vec2::Y].map(sinking) } else { [0.0; 2] },
            material,
            waterline: level - ground.shore,
            ..Prop { position, height, radius, reach: f32::MAX, rotation, look }.into()
        })
    }
}
