//! Grows a square of ground: it is shaped, broken, stained and strewn with real things, one step after another.

mod breaking;
mod shaping;
mod strewing;

use glam::{Vec2, Vec3, Vec4};
use serde::Deserialize;

use crate::catalogue::mesh::Mesh;
use crate::catalogue::plane::Plane;
use crate::catalogue::sheet::Sheet;
use crate::formats::model::Skin;
use crate::foundation::dice::Dice;

/// The mesh and skins of one of the catalogue's models in summer, by its name, and whether it is a plant.
pub(in crate::catalogue) type Grown<'a> = &'a dyn Fn(&str) -> (Mesh, Vec<Skin>, bool);

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase")]
pub(in crate::catalogue) enum Step {
    Lumps(shaping::Lumps),
    Ripples(shaping::Ripples),
    Stain(shaping::Stain),
    Joints(breaking::Joints),
    Spall(breaking::Spall),
    Strew(strewing::Strew),
}

impl Step {
    pub fn model(&self) -> Option<&str> {
        if let Self::Strew(strew) = self { strew.model() } else { None }
    }

    pub fn apply(&self, sheet: &mut Sheet, models: Grown, seed: u32) {
        match self {
            Self::Lumps(lumps) => lumps.apply(sheet, seed),
            Self::Ripples(ripples) => ripples.apply(sheet, seed),
            Self::Stain(stain) => stain.apply(sheet, seed),
            Self::Joints(joints) => joints.apply(sheet, seed),
            Self::Spall(spall) => spall.apply(sheet, seed),
            Self::Strew(strew) => return strew.apply(sheet, models, seed),
        }
        sheet.floor = None;
    }
}

/// A size in a range, where each doubling is a quarter as common, as it is among broken things.
fn graded([least, most]: [f32; 2], dice: &mut Dice) -> f32 {
    dice.between(least.powi(-2), most.powi(-2)).powf(-0.5)
}

impl Sheet {
    fn anywhere(&self, dice: &mut Dice) -> Vec2 {
        Vec2::new(dice.between(0.0, self.metres), dice.between(0.0, self.metres))
    }

    /// The texel at some metres from the corner.
    fn index(&self, at: Vec2) -> usize {
        let (at, last) = ((at / self.texel()).as_ivec2(), self.side - 1);
        (at.y as usize & last) * self.side + (at.x as usize & last)
    }

    /// Calls `paint` on each texel of a box round `middle`, with its metres from there, its height and its colour.
    fn over(&mut self, middle: Vec2, reach: Vec2, mut paint: impl FnMut(Vec2, &mut f32, &mut Vec4)) {
        let (texel, last) = (self.texel(), self.side - 1);
        let [low, high] = [-reach, reach].map(|reach| ((middle + reach) / texel).ceil().as_ivec2());
        for y in low.y..high.y {
            let row = (y as usize & last) * self.side;
            for x in low.x..high.x {
                let (offset, index) = (Vec2::new(x as f32, y as f32) * texel - middle, row + (x as usize & last));
                paint(offset, &mut self.heights.0[index], &mut self.colors[index]);
            }
        }
    }

    /// Raises each texel by some metres, and multiplies its colour.
    fn change(&mut self, by: impl Fn(Vec2, usize) -> (f32, Vec3)) {
        for (index, (height, color)) in self.heights.0.iter_mut().zip(&mut self.colors).enumerate() {
            let (rise, tint) = by(Plane::uv(self.side, index), index);
            (*height, *color) = (*height + rise, *color * tint.max(Vec3::splat(0.05)).extend(1.0));
        }
    }
}
