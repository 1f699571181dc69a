//! Drops grown things on a sheet. Each is drawn once from above, and that picture is then laid wherever one falls.

use std::f32::consts::TAU;

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec3Swizzles, Vec4};
use serde::Deserialize;

use super::{Grown, Sheet, graded};
use crate::catalogue::bake::raster;
use crate::catalogue::color::linear;
use crate::catalogue::grow::{Palette, Shape};
use crate::catalogue::mesh::Mesh;
use crate::catalogue::plane::{Fractal, Plane};
use crate::formats::model::Skin;
use crate::foundation::dice::Dice;
use crate::world::Color;

/// The differing individuals that are grown of a shape.
const INDIVIDUALS: usize = 12;
/// The most texels across the picture of one.
const FINEST_STAMP: usize = 256;

#[derive(Deserialize)]
#[serde(untagged)]
enum Thing {
    /// A model of the catalogue's, by name.
    Model(String),
    Shape(Shape),
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Lie {
    /// In the ground, whatever else has been strewn.
    #[default]
    Rooted,
    /// On top of what is there.
    Piled,
    /// Over what is there, and following it.
    Draped,
    /// Not at all: it leaves its print.
    Pressed,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::catalogue) struct Strew {
    of: Thing,
    count: usize,
    /// The least and most metres across.
    size: [f32; 2],
    /// Each has a mean colour between two of these that follow each other. Empty: its own.
    #[serde(default)]
    colors: Vec<Color>,
    #[serde(default)]
    lie: Lie,
    /// The share of its height that is buried, or if it is draped that it is flattened by.
    #[serde(default)]
    sink: f32,
    /// The patches across the sheet that they gather in, and the deviations of that noise from which there are any.
    patches: Option<(usize, f32)>,
}

/// A thing from above, in a square from -1 to 1.
struct Stamp {
    side: usize,
    /// Its colour and its height.
    texels: Vec<Option<Vec4>>,
    top: f32,
    mean: Vec3,
}

impl Stamp {
    fn of(mesh: &Mesh, skins: &[Skin], side: usize) -> Self {
        let [low, high] = mesh.bounds();
        let middle = low.midpoint(high).with_y(0.0);
        let radius = mesh.vertices().map(|vertex| (vertex.position - middle).xz().length()).fold(0.0, f32::max);
        let half = side as f32 / 2.0;
        let axes = Mat3::from_cols(Vec3::X * half, Vec3::Z, Vec3::Y * half) / radius;
        let to_picture =
            Affine3A::from_mat3_translation(axes, Vec3::new(half, half, 0.0)) * Affine3A::from_translation(-middle);
        let seen = raster::draw(mesh, skins, to_picture, side).into_iter();
        let texels: Vec<_> = seen.map(|sample| sample.map(|it| it.color.extend(it.nearness))).collect();
        let sum: Vec4 = texels.iter().flatten().map(|texel| texel.with_w(1.0)).sum();
        Self { side, texels, top: high.y / radius, mean: (sum.truncate() + 1e-6) / sum.w.max(1.0) }
    }

    fn at(&self, place: Vec2) -> Option<Vec4> {
        let at = ((place + 1.0) * (self.side as f32 / 2.0)).as_ivec2();
        if place.length_squared() < 0.999 { self.texels[at.y as usize * self.side + at.x as usize] } else { None }
    }
}

impl Strew {
    pub fn model(&self) -> Option<&str> {
        if let Thing::Model(name) = &self.of { Some(name) } else { None }
    }

    /// And whether they are of a plant.
    fn stamps(&self, models: Grown, side: usize, dice: &mut Dice) -> (Vec<Stamp>, bool) {
        match &self.of {
            Thing::Model(name) => {
                let (mesh, skins, is_plant) = models(name);
                (vec![Stamp::of(&mesh, &skins, side)], is_plant)
            }
            Thing::Shape(shape) => {
                let palette = &Palette { color: Vec3::ONE, is_bare: false, has_flowers: false };
                let skins = shape.skins("", palette);
                let stamp = |_| Stamp::of(&shape.grow(0, palette, dice), &skins, side);
                ((0..INDIVIDUALS).map(stamp).collect(), shape.is_plant())
            }
        }
    }

    fn tint(&self, stamp: &Stamp, dice: &mut Dice) -> Vec3 {
        let (along, shade) = (dice.between(0.0, self.colors.len().max(1) as f32 - 1.0), dice.between(0.86, 1.14));
        let Some([first, rest @ ..]) = self.colors.get(along as usize..).filter(|left| !left.is_empty()) else {
            return Vec3::splat(shade);
        };
        linear(*first).lerp(linear(*rest.first().unwrap_or(first)), along.fract()) * shade / stamp.mean
    }

    pub fn apply(&self, sheet: &mut Sheet, models: Grown, seed: u32) {
        let (dice, side) = (&mut Dice(seed), (1.5 * self.size[1] / sheet.texel()) as usize);
        let (stamps, is_plant) = self.stamps(models, side.clamp(32, FINEST_STAMP), dice);
        let noise = |(cells, from)| {
            (Plane::fractal(sheet.side, seed, Fractal { cells: [cells; 2], octaves: 3, gain: 0.6 }), from)
        };
        let (patches, floor) = (self.patches.map(noise), sheet.floor.take().unwrap_or_else(|| sheet.heights.clone()));
        for number in 0..self.count {
            let (stamp, middle, radius) =
                (&stamps[number % stamps.len()], sheet.anywhere(dice), graded(self.size, dice) / 2.0);
            let (turn, tint, luck) =
                (Vec2::from_angle(dice.between(0.0, TAU)) / radius, self.tint(stamp, dice), dice.between(0.0, 1.2));
            if patches.as_ref().is_some_and(|(noise, from)| noise.0[sheet.index(middle)] < from + luck) {
                continue;
            }
            let under = if self.lie == Lie::Piled { &sheet.heights } else { &floor };
            let feet = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| middle + way * 0.45 * radius);
            let rest = feet.iter().map(|&foot| under.0[sheet.index(foot)]).sum::<f32>() / feet.len() as f32;
            sheet.over(middle, Vec2::splat(radius), |offset, height, color| {
                let Some(own) = stamp.at(turn.rotate(offset)) else { return };
                let rise = (own.w - self.sink * stamp.top) * radius;
                let top = if self.lie == Lie::Draped {
                    *height + own.w.abs() * radius * (1.0 - self.sink)
                } else {
                    rest + rise
                };
                if self.lie == Lie::Pressed {
                    *height -= rise.max(0.0);
                } else if top > *height {
                    (*height, *color) = (top, (own.truncate() * tint).extend(is_plant.into()));
                }
            });
        }
        sheet.floor = Some(floor);
    }
}
