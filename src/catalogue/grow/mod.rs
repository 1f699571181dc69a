//! Makes each thing at full detail, from the numbers that its entry gives.

mod bark;
mod bedrock;
mod blade;
mod blocks;
mod cornices;
mod deadwood;
mod ground;
mod plant;
#[cfg(test)]
mod tests;
mod timber;
mod tube;
mod turf;
mod volume;
mod wayside;

use glam::Vec3;
use serde::Deserialize;

pub(super) use self::ground::Step;
pub(crate) use self::timber::{bridge, bridge_skins};
use super::imported::Imported;
use super::mesh::{Mesh, Part, plain_skin};
use crate::formats::model::Skin;
use crate::foundation::dice::Dice;
use crate::foundation::math::{lerp, saturate};
use crate::terrain::Site;

/// Successive branches and blocks turn by the golden angle, which spreads them evenly.
const GOLDEN_ANGLE: f32 = 2.4;
/// The share of the sky that a solid leaves open at its own foot.
const OPEN_AT_FOOT: f32 = 0.85;

/// A model as one season has it.
#[derive(Clone, Copy)]
pub(crate) struct Palette {
    /// Linear.
    pub color: Vec3,
    /// Whether its leaves have fallen.
    pub is_bare: bool,
    pub has_flowers: bool,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(super) enum Shape {
    Plant(Box<plant::Plant>),
    Tuft(turf::Tuft),
    Litter(turf::Litter),
    Bedrock(bedrock::Bedrock),
    Blocks(blocks::Blocks),
    Cornice(cornices::Cornice),
    Deadwood(deadwood::Deadwood),
    Post,
    Signpost,
    /// Each of its stones is one of these.
    Cairn(blocks::Blocks),
    Hut,
    #[serde(skip)]
    Imported(Box<Imported>),
}

fn outward(angle: f32) -> Vec3 {
    Vec3::new(angle.cos(), 0.0, angle.sin())
}

fn solid(part: Part, color: Vec3) -> Mesh {
    let mut mesh = Mesh(vec![part]);
    let height = mesh.size().y;
    for vertex in &mut mesh.0[0].vertices {
        vertex.color *= color;
        vertex.open_sky *= lerp(OPEN_AT_FOOT, 1.0, saturate(vertex.position.y / height));
    }
    mesh.0[0].wind_outward();
    mesh
}

impl Shape {
    /// Where each of its variants has grown.
    pub fn sites(&self) -> &[Site] {
        match self {
            Self::Plant(plant) => &plant.sites,
            Self::Imported(_) | Self::Signpost | Self::Cairn(_) | Self::Hut => &[Site::Open],
            _ => &[Site::Open; 3],
        }
    }

    pub fn grow(&self, variant: usize, palette: &Palette, dice: &mut Dice) -> Mesh {
        match self {
            Self::Plant(plant) => plant.grow(variant, palette, dice),
            Self::Tuft(tuft) => Mesh(vec![tuft.grow(palette.color, dice)]),
            Self::Litter(litter) => Mesh(vec![litter.grow(palette.color, dice)]),
            Self::Deadwood(deadwood) => solid(deadwood.grow(dice), Vec3::ONE),
            Self::Bedrock(bedrock) => solid(bedrock.grow(dice), palette.color),
            Self::Blocks(blocks) => solid(blocks.grow(dice), palette.color),
            Self::Cornice(cornice) => solid(cornice.grow(dice), palette.color),
            Self::Post => solid(timber::post(dice), palette.color),
            Self::Signpost => solid(wayside::signpost(dice), Vec3::ONE),
            Self::Cairn(stone) => solid(wayside::cairn(stone, dice), palette.color),
            Self::Hut => wayside::hut(palette.color, dice),
            Self::Imported(file) => file.mesh(),
        }
    }

    /// What each of its cards stands for, in a card's own space.
    pub fn shoot(&self, palette: &Palette) -> Option<Mesh> {
        let Self::Plant(plant) = self else { return None };
        plant.shoot(palette).map(|(shoot, card)| card.holding(shoot))
    }

    pub fn skins(&self, name: &str, palette: &Palette) -> Vec<Skin> {
        match self {
            Self::Plant(plant) => plant.skins(name, palette),
            Self::Deadwood(deadwood) => vec![deadwood.skin(name)],
            Self::Post | Self::Signpost => vec![timber::boards()],
            Self::Hut => vec![timber::boards(), plain_skin(name)],
            Self::Imported(file) => file.skins.clone(),
            _ => vec![plain_skin(name)],
        }
    }

    pub fn is_plant(&self) -> bool {
        match self {
            Self::Imported(file) => file.is_plant,
            _ => matches!(self, Self::Plant(_) | Self::Tuft(_)),
        }
    }
}
