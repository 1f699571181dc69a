//! An entry of `models.json`: a species, a kind of rock, or anything else that stands on the ground.

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::bake::{Level, Source, within};
use super::color::linear;
use super::grow::{Palette, Shape};
use super::imported::Imported;
use super::mesh::Mesh;
use crate::formats::model::Skin;
use crate::foundation::dice::{Dice, patches};
use crate::foundation::math::{fingerprint, lerp};
use crate::terrain::Site;
use crate::world::{Color, Season};

/// The most differing individuals that are grown of a model.
pub(crate) const VARIANTS: usize = 4;
/// The metres up to which a body is stepped over.
const STEP_HEIGHT: f32 = 0.6;
/// The most triangles in the collider of a building, whose doors and stairs have to stay.
const BUILDING_TRIANGLES: usize = 20_000;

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
    /// Whether it is for a biome's `cover`, and so is only seen from near.
    #[serde(default, rename = "cover")]
    pub is_cover: bool,
    /// Whether it is only put up beside trails, so that no object's `kind` chooses it.
    #[serde(default, rename = "wayside")]
    pub is_wayside: bool,
    #[serde(default)]
    seed: u32,
    /// Of its leaves, or of all of it if it has none.
    pub color: Color,
    /// What its leaves turn before they fall. Absent: it is evergreen.
    autumn: Option<Color>,
    /// How far individuals stray toward red or blue.
    #[serde(default = "usual_hue_spread")]
    pub hue_spread: f32,
    /// The ground's surface that its stone looks like, unless it is made of the ground that it lies on.
    pub surface: Option<String>,
    /// The swatch of the ground under a forest of it.
    #[serde(default = "usual_litter")]
    pub litter: String,
    /// As an object or as decor, its height over its width.
    pub tallness: f32,
    #[serde(default)]
    pub in_forest: Proportions,
    /// Absent: the walker brushes through it.
    collider: Option<Collider>,
    shape: Shape,
    /// Of its entry or its file.
    #[serde(default)]
    hash: u64,
}

fn usual_litter() -> String {
    "leaves".into()
}

fn usual_hue_spread() -> f32 {
    0.11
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
    /// Its own triangles, as floors and walls.
    Building,
}

impl Model {
    pub(super) fn from_file(stem: &str, file: Imported) -> Self {
        const TRUNK: f32 = 0.015;
        Self {
            name: file
                .name
                .iter()
                .filter(|node| !node.is_empty())
                .fold(stem.into(), |_, node| format!("{stem} {node}")),
            description: None,
            aliases: Vec::new(),
            species: None,
            stands: None,
            is_cover: false,
            is_wayside: false,
            seed: 0,
            color: Color([255; 3]),
            autumn: None,
            hue_spread: 0.0,
            surface: None,
            litter: usual_litter(),
            tallness: file.size.y / (2.0 * file.size.x),
            in_forest: Proportions::default(),
            collider: Some(if file.is_plant { Collider::Trunk(TRUNK) } else { Collider::Body(file.half_width()) }),
            hash: file.hash,
            shape: Shape::Imported(file.into()),
        }
    }

    /// The user's file that it comes from.
    pub fn file(&self) -> Option<&Imported> {
        if let Shape::Imported(file) = &self.shape { Some(file) } else { None }
    }

    /// Tells it from any other, and from itself once its entry or its file has changed.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// How many differing individuals it has.
    pub fn variants(&self) -> usize {
        self.shape.sites().len()
    }

    /// One of the variants that grew on such a site. Failing that it is any but those that the tree line has stunted.
    pub(super) fn variant_for(&self, site: Site, bits: usize) -> usize {
        let sites = self.shape.sites();
        let is_known = sites.contains(&site);
        let fit =
            || (0..sites.len()).filter(|&it| if is_known { sites[it] == site } else { sites[it] != Site::TreeLine });
        fit().nth(bits % fit().count().max(1)).unwrap_or(0)
    }

    /// Where a variant grew.
    pub fn site(&self, variant: usize) -> Site {
        self.shape.sites()[variant]
    }

    pub(super) fn answers_to(&self, kind: &str) -> bool {
        let endings = std::iter::once(&self.name).chain(&self.aliases).filter_map(|name| kind.strip_prefix(name));
        endings.into_iter().any(|ending| matches!(ending, "" | "s" | "es"))
    }

    /// Whether it is alive, and bends in the wind.
    pub fn is_plant(&self) -> bool {
        self.shape.is_plant()
    }

    /// The radius of what a walker bumps into, for an individual of this size in metres.
    pub fn collider_radius(&self, height: f32, radius: f32) -> Option<f32> {
        match self.collider? {
            Collider::Trunk(share) => Some(height * share),
            Collider::Body(share) => (height > STEP_HEIGHT).then_some(radius * share),
            Collider::Mesh | Collider::Building => None,
        }
    }

    /// Whether it is one that the walker meets by its shape and not by that radius, as any solid from a file is.
    pub fn is_building(&self) -> bool {
        matches!(self.collider, Some(Collider::Building)) || self.file().is_some_and(|file| !file.is_plant)
    }

    pub fn can_be_stood_on(&self) -> bool {
        matches!(self.collider, Some(Collider::Mesh))
    }

    /// Whether a tree at a place, given in tree heights, is in one of this model's stands. `chance` is from 0 to 1.
    pub(super) fn claims(&self, at: Vec2, chance: f32) -> bool {
        self.stands
            .as_ref()
            .is_some_and(|stands| lerp(patches(self.seed, at / stands.size), chance, stands.mingling) < stands.coverage)
    }
}

/// A model as one season has it.
pub(crate) struct InSeason<'a> {
    pub model: &'a Model,
    pub palette: Palette,
}

impl<'a> InSeason<'a> {
    pub fn new(catalogue: &super::Catalogue, model: &'a Model, season: Season) -> Self {
        let (look, green) = (catalogue.land.season(season), linear(model.color));
        let turned = |autumn| (green * Vec3::from(look.leaves)).lerp(linear(autumn), look.turned);
        let palette = Palette {
            color: model.autumn.map_or(green, turned),
            is_bare: model.autumn.is_some() && look.is_bare,
            has_flowers: model.is_cover && look.flowers > 0.0 || look.flowers >= 1.0,
        };
        Self { model, palette }
    }

    /// At full detail.
    pub fn mesh(&self, variant: usize) -> Mesh {
        let dice = &mut Dice(self.model.seed.wrapping_mul(977).wrapping_add(variant as u32 * 131));
        self.model.shape.grow(variant, &self.palette, dice)
    }

    /// The coarser levels of detail that its file has.
    pub fn given_levels(&self) -> Vec<Mesh> {
        self.model.file().map(Imported::given_levels).unwrap_or_default()
    }

    pub fn skins(&self) -> Vec<Skin> {
        self.model.shape.skins(&self.model.name, &self.palette)
    }
}

impl Source for InSeason<'_> {
    fn hash(&self) -> u64 {
        fingerprint(&(self.model.hash, self.palette.color.to_array(), self.palette.is_bare, self.palette.has_flowers))
    }

    fn mesh(&self, variant: usize) -> Mesh {
        self.model.file().map_or_else(|| self.mesh(variant), |file| file.drawn(file.mesh()))
    }

    fn given_levels(&self) -> Vec<Mesh> {
        self.model.file().iter().flat_map(|file| file.given_levels().into_iter().map(|mesh| file.drawn(mesh))).collect()
    }

    fn collider(&self, levels: &[Level]) -> Option<Mesh> {
        let given = self.model.file().filter(|file| !file.is_plant).and_then(Imported::given_collider);
        let given = given.map(|mesh| super::bake::levels(&mesh, &[], false));
        self.model.is_building().then(|| within(given.as_deref().unwrap_or(levels), BUILDING_TRIANGLES))
    }

    fn skins_hash(&self) -> u64 {
        self.model.file().map_or_else(|| self.hash(), Imported::drawn_skins_hash)
    }

    fn shoot(&self) -> Option<Mesh> {
        self.model.shape.shoot(&self.palette)
    }

    fn skins(&self) -> Vec<Skin> {
        self.model.file().map_or_else(|| self.skins(), Imported::drawn_skins)
    }

    fn is_cover(&self) -> bool {
        self.model.is_cover
    }
}
