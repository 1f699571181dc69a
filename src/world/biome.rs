//! The entries of `biomes`, and what each brings from `assets/biomes`.

use serde::Deserialize;

use super::Document;
use super::climate::Climate;
use super::mask::Mask;
use super::material::Material;
use super::names::{BIOMES, BiomeName, Species, Texture, biome_file};
use super::params::params;
use super::placement::{PlacementRule, PlacementRules};
use super::scatter::{Forest, Objects};
use super::values::Color;
use crate::foundation::embedded::Parsed;
use crate::foundation::math::{hash, lerp, unit};

/// The biome of a land at true scale that names none.
pub(super) const MOUNTAIN_BIOME: &str = "alpine";

params! {
    /// A kind of country, which brings its rock, materials, trees and objects. Later biomes cover earlier ones.
    struct Biome {
        /// Which it is.
        name: BiomeName = BiomeName(MOUNTAIN_BIOME.into());
        /// Where it lies. Absent: everywhere.
        mask: Option<Mask> = None;
        /// Its bedrock. Absent: the seed picks one of those that the biome has.
        rock: Option<Rock> = None;
        /// Each takes the place of the biome's material of the same name, or else lies on top of them.
        #[schemars(length(max = 64))]
        materials: Vec<Material> = Vec::new();
        /// Its forest. Absent: the biome's own, in a mix that the seed picks.
        #[schemars(length(max = 16))]
        trees: Option<Vec<Trees>> = None;
        /// Its rocks and bushes. Absent: the biome's own.
        #[schemars(length(max = 16))]
        objects: Option<Vec<Objects>> = None;
    }
}

params! {
    /// A kind of bedrock. Cliffs, scree and boulders are made of it.
    struct Rock {
        /// How it breaks.
        texture: Texture = Texture("rock".into());
        /// The sRGB colour of a plain cliff.
        color: Color = Color::hex(0x716c64);
    }
}

params! {
    /// One species' part in a biome's forest.
    struct Trees {
        /// Which it is.
        species: Species = Species("spruce".into());
        /// Its share of the forest's `density`. Where shares add up to more than 1, the species compete.
        share: f64 = 1.0, [0.0, 10.0];
        /// Where it grows. Absent: anywhere below the tree line.
        mask: Option<Mask> = None;
    }
}

/// A file of `assets/biomes`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Nature {
    pub description: String,
    /// For a world that gives none.
    pub climate: Climate,
    /// Its materials are written for the first.
    rocks: Vec<Rock>,
    materials: Vec<Material>,
    trees: Vec<Trees>,
    objects: Vec<Objects>,
    pub water: Option<WaterLook>,
    decor: Vec<PlacementRule>,
    cover: Vec<PlacementRule>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WaterLook {
    /// Of water whose bed is out of sight.
    pub color: Color,
    /// The red, green and blue lost for each metre of depth, as exponents.
    pub absorption: [f32; 3],
}

static NATURES: Parsed<Vec<(&str, Nature)>> =
    Parsed::new(|| BIOMES.into_iter().map(|name| Ok((name, biome_file(name)?))).collect());

impl Biome {
    pub fn named(name: &str) -> Self {
        Self { name: BiomeName(name.into()), ..Self::default() }
    }

    #[cfg(any(test, feature = "viewer"))]
    pub fn names() -> impl Iterator<Item = &'static str> {
        BIOMES.into_iter()
    }

    pub fn nature(&self) -> &'static Nature {
        &NATURES
            .get()
            .iter()
            .find(|(name, _)| *name == self.name.0)
            .expect("worlds are checked against the same names")
            .1
    }

    /// From 0 to 1: the seed's choice in one matter.
    fn luck(&self, seed: u32, matter: usize) -> f32 {
        unit(hash(seed, matter as i32, xxhash_rust::xxh3::xxh3_64(self.name.0.as_bytes()) as i32))
    }

    fn bedrock(&self, seed: u32) -> &Rock {
        let rocks = &self.nature().rocks;
        self.rock.as_ref().unwrap_or(&rocks[(self.luck(seed, 0) * rocks.len() as f32) as usize])
    }

    /// Its materials, in its own rock.
    pub(super) fn all_materials(&self, seed: u32) -> Vec<Material> {
        let (usual, rock) = (&self.nature().rocks[0], self.bedrock(seed));
        let mut materials = self.nature().materials.clone();
        for material in materials.iter_mut().filter(|it| it.texture == usual.texture || it.texture.0 == "gravel") {
            let tinted =
                |i: usize| u32::from(material.color.0[i]) * u32::from(rock.color.0[i]) / u32::from(usual.color.0[i]);
            material.color = Color([0, 1, 2].map(|channel| tinted(channel).min(255) as u8));
            if material.texture == usual.texture {
                material.texture = rock.texture.clone();
            }
        }
        for own in &self.materials {
            match materials.iter_mut().find(|material| material.name == own.name) {
                Some(material) => *material = own.clone(),
                None => materials.push(own.clone()),
            }
        }
        materials
    }

    fn all_trees(&self, seed: u32) -> Vec<Trees> {
        let favoured = |(index, trees): (usize, &Trees)| Trees {
            share: trees.share * f64::from(lerp(0.55, 1.45, self.luck(seed, 1 + index))),
            ..trees.clone()
        };
        self.trees.clone().unwrap_or_else(|| self.nature().trees.iter().enumerate().map(favoured).collect())
    }

    fn all_objects(&self, seed: u32) -> Vec<Objects> {
        let of_its_rock = |objects: &Objects| Objects {
            color: objects.color.or((objects.kind == "rock").then(|| self.bedrock(seed).color)),
            ..objects.clone()
        };
        self.objects.clone().unwrap_or_else(|| self.nature().objects.iter().map(of_its_rock).collect())
    }

    /// Names something of its own after it, and keeps it within it.
    fn claim(&self, name: &str, mask: Option<Mask>) -> (String, Option<Mask>) {
        (format!("{} {name}", self.name.0), Some(Mask { biome: Some(self.name.clone()), ..mask.unwrap_or_default() }))
    }
}

impl Document {
    /// The materials of all its biomes, from the bottom up.
    pub(super) fn biome_materials(&self) -> Vec<Material> {
        let mut all = Vec::new();
        for biome in &self.biomes {
            for material in biome.all_materials(self.seed32()) {
                let (name, mask) = biome.claim(&material.name, material.mask);
                all.push(Material { name, mask: mask.filter(|_| !all.is_empty()), ..material });
            }
        }
        // A road's surface has to lie on top, or the next biome would fade it out.
        all.sort_by_key(Material::is_road);
        all
    }

    /// The trees of all its biomes.
    pub fn biome_trees(&self) -> Vec<Trees> {
        let within = |biome: &Biome| {
            let trees = biome.all_trees(self.seed32()).into_iter();
            trees.map(|trees| Trees { mask: biome.claim("", trees.mask).1, ..trees }).collect::<Vec<_>>()
        };
        self.biomes.iter().flat_map(within).collect()
    }

    /// The layers of objects in force: those of its biomes, unless one of its own has the same name, and then its own.
    pub fn effective_objects(&self) -> Vec<Objects> {
        let mut all = Vec::new();
        for biome in &self.biomes {
            for objects in biome.all_objects(self.seed32()) {
                let (name, mask) = biome.claim(objects.label(), objects.mask.clone());
                all.extend(self.objects.iter().all(|own| own.label() != name).then_some(Objects {
                    name,
                    mask,
                    ..objects
                }));
            }
        }
        all.extend(self.objects.iter().cloned());
        all
    }

    /// The rules that hold everywhere, and then those of its biomes, or with none the alpine biome's.
    pub fn placement_rules(&self) -> PlacementRules {
        static EVERYWHERE: Parsed<PlacementRules> = Parsed::new(|| biome_file("everywhere"));
        let (mut all, usual) = (EVERYWHERE.get().clone(), self.biomes.is_empty().then(Biome::default));
        for biome in self.biomes.iter().chain(&usual) {
            let within = |rule: &PlacementRule| {
                let biome = usual.is_none().then(|| biome.name.clone());
                PlacementRule { mask: Mask { biome, ..rule.mask.clone() }, ..rule.clone() }
            };
            all.decor.extend(biome.nature().decor.iter().map(within));
            all.cover.extend(biome.nature().cover.iter().map(within));
        }
        all
    }

    pub fn effective_forest(&self) -> Option<Forest> {
        self.forest.clone().or_else(|| (!self.biome_trees().is_empty()).then(Forest::full_grown))
    }

    pub fn effective_climate(&self) -> Option<&Climate> {
        self.climate.as_ref().or_else(|| self.biomes.first().map(|biome| &biome.nature().climate))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::World;

    #[test]
    fn every_biome_file_holds_to_the_rules_of_a_world() {
        for name in BIOMES {
            let file: Value = biome_file(name).unwrap();
            for rock in file["rocks"].as_array().unwrap() {
                let biome = json!({ "name": name, "rock": rock, "materials": file["materials"], "trees": file["trees"], "objects": file["objects"] });
                World::parse(&json!({ "climate": file["climate"], "biomes": [biome] }).to_string()).unwrap();
            }
        }
    }

    #[test]
    fn any_part_of_a_biome_can_be_overridden() {
        let text = r##"{ biomes: [{ name: "desert", rock: { texture: "basalt", color: "#403c38" }, trees: [{ species: "palm" }],
            materials: [{ name: "cliff", color: "#010203" }, { name: "salt" }] }], objects: [{ name: "desert scrub", enabled: false }] }"##;
        let document = World::parse(text).unwrap().document;
        let materials = document.effective_materials();
        let named = |name: &str| materials.iter().find(|material| material.name == name).unwrap();
        assert_eq!(named("desert cliff").color, Color([1, 2, 3]));
        assert!(named("desert salt").id > named("desert cliff").id);
        assert!(
            materials.iter().any(|it| it.texture.0 == "basalt")
                && materials.iter().all(|it| it.texture.0 != "sandstone")
        );
        assert_eq!(document.biome_trees().iter().map(|trees| trees.species.number()).collect::<Vec<_>>(), [5]);
        let scrub: Vec<_> = document.effective_objects().into_iter().filter(|it| it.name == "desert scrub").collect();
        assert!(scrub.len() == 1 && !scrub[0].enabled);
    }

    #[test]
    fn seeds_differ_in_rock_and_in_the_mix_of_trees() {
        let biome = Biome::named("alpine");
        let rocks: std::collections::HashSet<_> = (1..20).map(|seed| &biome.bedrock(seed).texture.0).collect();
        assert_eq!(rocks.len(), biome.nature().rocks.len());
        assert_ne!(biome.all_trees(1), biome.all_trees(2));
    }
}
