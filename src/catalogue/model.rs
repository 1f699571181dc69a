//! An entry of `models.json`: a species, a kind of rock, or anything else that stands on the ground.

use std::sync::{Arc, OnceLock};

use glam::Vec2;
use serde::Deserialize;

use super::dice::{Dice, patches};
use super::imported::Imported;
use super::mesh::{Detail, Mesh};
use super::shapes::Shape;
use super::textures::{Card, Image, impostor_views};
use crate::foundation::math::lerp;
use crate::world::Color;

/// Differing individuals generated of each model.
pub(crate) const VARIANTS: usize = 3;
/// The metres up to which a body is stepped over.
const STEP_HEIGHT: f32 = 0.6;
/// A flat picture of a rock gives itself away far sooner than one of a tree, and one of a bush somewhat sooner.
pub(crate) const SOLID_IMPORTANCE: f32 = 8.0;
const BUSH_IMPORTANCE: f32 = 5.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Model {
    /// In lower case. An object's `kind` chooses the model by this or an alias, singular or plural.
    pub name: String,
    #[expect(dead_code, reason = "the world file's schema reads it")]
    description: Option<String>,
    #[serde(default)]
    aliases: Vec<String>,
    /// The forest's trees with this number are shared evenly among the models that have it, outside any stands.
    pub species: Option<u8>,
    /// Where it takes over from the other models of its species.
    pub(super) stands: Option<Stands>,
    #[serde(default)]
    seed: u32,
    /// Of its leaves, or of all of it if it is solid.
    pub color: Color,
    /// What its leaves turn before they fall. Absent: it is evergreen.
    pub autumn: Option<Color>,
    #[serde(default = "usual_bark")]
    pub bark: Color,
    /// How far individuals stray toward red or blue.
    #[serde(default = "usual_hue_spread")]
    pub hue_spread: f32,
    /// The pattern on a solid shape.
    pub grain: Option<String>,
    /// What lichen multiplies a solid shape's colour by. Absent: none grows.
    pub lichen: Option<[f32; 3]>,
    /// As an object, its height over its `size`.
    pub tallness: f32,
    #[serde(default)]
    pub in_forest: Proportions,
    /// Absent: the walker brushes through it.
    collider: Option<Collider>,
    pub(super) shape: Shape,
    #[serde(skip)]
    meshes: [[OnceLock<Mesh>; Detail::ALL.len()]; VARIANTS],
    #[serde(skip)]
    impostors: OnceLock<Vec<Vec<Image>>>,
}

fn usual_bark() -> Color {
    Color::hex(0x574c42)
}

fn usual_hue_spread() -> f32 {
    0.2
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stands {
    /// Across one, in tree heights.
    size: f32,
    /// Roughly the share of the species' trees that are in them.
    coverage: f32,
    /// From 0 for pure stands to 1 for single trees.
    mingling: f32,
}

/// Multiples of the forest's `height` and `radius`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Proportions {
    pub height: f32,
    pub radius: f32,
}

impl Default for Proportions {
    fn default() -> Self {
        Self { height: 1.0, radius: 1.0 }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Collider {
    /// An upright cylinder, with its radius over the model's height.
    Trunk(f32),
    /// The same, with its radius over the model's radius.
    Body(f32),
    /// Its own triangles, which can be stood on.
    Mesh,
}

impl Model {
    pub(super) fn from_file(name: String, file: Arc<Imported>) -> Self {
        const TRUNK: f32 = 0.015;
        let is_foliage = file.is_foliage();
        Self {
            name,
            description: None,
            aliases: Vec::new(),
            species: None,
            stands: None,
            seed: 0,
            color: Color([255; 3]),
            autumn: None,
            bark: usual_bark(),
            hue_spread: 0.0,
            grain: None,
            lichen: None,
            tallness: file.size.y / (2.0 * file.size.x),
            in_forest: Proportions::default(),
            collider: Some(if is_foliage { Collider::Trunk(TRUNK) } else { Collider::Body(file.half_width) }),
            shape: Shape::Imported(file),
            meshes: Default::default(),
            impostors: OnceLock::new(),
        }
    }

    /// The user's file that it comes from.
    pub fn file(&self) -> Option<&Imported> {
        if let Shape::Imported(file) = &self.shape { Some(file) } else { None }
    }

    /// How many differing individuals it has.
    pub fn variants(&self) -> usize {
        if self.file().is_some() { 1 } else { VARIANTS }
    }

    pub(super) fn answers_to(&self, kind: &str) -> bool {
        let endings = std::iter::once(&self.name).chain(&self.aliases).filter_map(|name| kind.strip_prefix(name));
        endings.into_iter().any(|ending| matches!(ending, "" | "s" | "es"))
    }

    /// Whether it is stone or timber, and not foliage.
    pub fn is_solid(&self) -> bool {
        self.shape.is_solid()
    }

    /// How many times its height it counts as when its level of detail is chosen.
    pub fn importance(&self) -> f32 {
        match (self.is_solid(), self.tallness < 1.0) {
            (true, _) => SOLID_IMPORTANCE,
            (false, true) => BUSH_IMPORTANCE,
            (false, false) => 1.0,
        }
    }

    /// The last of the cards that it may have.
    pub fn last_card(&self) -> Option<Card> {
        self.shape.last_card()
    }

    /// Seen from the side, the width of its top over its greatest width, at most.
    pub fn top_width(&self) -> f32 {
        self.shape.top_width()
    }

    /// The radius of what a walker bumps into, for an individual of this size in metres.
    pub fn collider_radius(&self, height: f32, radius: f32) -> Option<f32> {
        match self.collider? {
            Collider::Trunk(share) => Some(height * share),
            Collider::Body(share) => (height > STEP_HEIGHT).then_some(radius * share),
            Collider::Mesh => None,
        }
    }

    pub fn can_be_stood_on(&self) -> bool {
        matches!(self.collider, Some(Collider::Mesh))
    }

    /// One unit in height and in radius.
    pub fn mesh(&self, variant: usize, detail: Detail) -> &Mesh {
        self.meshes[variant % self.variants()][detail as usize].get_or_init(|| {
            // Every level of detail rolls the same dice, so that they have the same branches.
            let mut mesh = Mesh::new(detail);
            self.shape.grow(&mut mesh, &mut Dice(self.seed.wrapping_mul(977).wrapping_add(variant as u32 * 131)));
            if self.file().is_some() {
                return mesh;
            }
            let size = if detail == Detail::Full { mesh.extent() } else { self.mesh(variant, Detail::Full).built_size };
            mesh.into_unit_size(size)
        })
    }

    /// Whether a tree at a place, given in tree heights, is in one of this model's stands. `chance` is from 0 to 1.
    pub(super) fn claims(&self, at: Vec2, chance: f32) -> bool {
        self.stands
            .as_ref()
            .is_some_and(|stands| lerp(patches(self.seed, at / stands.size), chance, stands.mingling) < stands.coverage)
    }

    /// The mip levels of each view of each variant.
    pub fn impostors(&self) -> &[Vec<Image>] {
        let skins: Vec<_> = self.file().iter().flat_map(|file| file.skins()).collect();
        let views = |variant| impostor_views(self.mesh(variant, Detail::Full), &skins);
        self.impostors.get_or_init(|| (0..VARIANTS).flat_map(views).map(Image::with_mips).collect())
    }

    #[cfg(test)]
    pub(super) fn is_generated(&self) -> bool {
        self.meshes.as_flattened().iter().any(|mesh| mesh.get().is_some())
    }
}
