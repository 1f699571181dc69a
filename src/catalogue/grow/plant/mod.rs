//! The one grower of trees, shrubs, palms, ferns and herbs.
//!
//! A plant is stems, orders of branches on those, and foliage. A small plant's foliage is its leaves. A large one's is
//! shoots, and a shoot is itself a small plant that lies level. The large one's mesh has a card for each.

mod habit;
mod leaf;
mod shade;
mod skeleton;
mod wood;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Deserialize;

use self::habit::{Crown, Order, Setting, Stems};
use self::leaf::{Flower, Leaf};
use self::shade::Shade;
use self::skeleton::{Axis, Node, skeleton};
use self::wood::Wood;
use super::Palette;
use super::blade::{Blade, add_stalk};
use crate::catalogue::bake::Card;
use crate::catalogue::color::linear;
use crate::catalogue::mesh::{Mesh, Part, Substance, Vertex, plain_skin};
use crate::formats::model::Skin;
use crate::foundation::dice::Dice;
use crate::foundation::math::{lerp, saturate};
use crate::terrain::Site;
use crate::world::Color;

/// The places of a plant's parts and skins.
const WOOD: usize = 0;
const CARDS: usize = 1;
const LEAVES: usize = 2;
/// What tints a leaf that is young or in the sun.
const FRESH: Vec3 = Vec3::new(1.45, 1.25, 0.85);
/// The colour of one that has withered, over its brightness in life.
const WITHERED: Vec3 = Vec3::new(1.45, 1.0, 0.55);
/// The share of a card that a shoot covers, roughly.
const SHOOT_COVERAGE: f32 = 0.4;
/// The share of the light that reaches the outside of a crown, which hides the rest.
const OUTER_LIGHT: f32 = 0.7;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(in crate::catalogue) struct Plant {
    /// The length of its longest stem, in metres.
    height: f32,
    /// Where each of its variants has grown.
    #[serde(default = "in_the_open")]
    pub sites: Vec<Site>,
    /// Absent: nothing limits its branches.
    crown: Option<Crown>,
    /// Absent: its stems are stalks.
    wood: Option<Wood>,
    /// The width of those, and their colour if it is not the leaves'.
    #[serde(default)]
    stalk: (f32, Option<Color>),
    #[serde(default)]
    stems: Stems,
    #[serde(default)]
    branches: Vec<Order>,
    /// The share of the branches that it keeps once they have died.
    #[serde(default)]
    deadwood: f32,
    /// Absent: it is dead.
    foliage: Option<Foliage>,
    flower: Option<Flower>,
}

fn in_the_open() -> Vec<Site> {
    vec![Site::Open; 2]
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Foliage {
    of: Organ,
    /// The first order that bears it, where the stems are 0.
    #[serde(default)]
    on: usize,
    set: Setting,
    /// From 0 to about 2: how far each is rolled at random, and how far it hangs.
    #[serde(default)]
    roll: f32,
    #[serde(default)]
    hang: f32,
    /// The share of the light below which it is shed.
    #[serde(default)]
    least_light: f32,
    /// The share that has withered: of the oldest limbs or stems, and here and there.
    #[serde(default)]
    withered: [f32; 2],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Organ {
    Leaf(Leaf),
    Shoot(Box<Plant>),
}

/// A leaf or a shoot, on the axis with some number.
struct Borne {
    axis: usize,
    node: Node,
    middle: Vec3,
    area: f32,
}

fn shade_of(borne: &[Borne], share: f32) -> Shade {
    Shade::new(&borne.iter().map(|it| (it.middle, it.area * share)).collect::<Vec<_>>())
}

impl Foliage {
    /// `size` is the length of each, and its area.
    fn set_on(&self, axes: &[Axis], [length, area]: [f32; 2], dice: &mut Dice) -> Vec<Borne> {
        let mut borne = Vec::new();
        for (number, axis) in axes.iter().enumerate().filter(|(_, axis)| !axis.is_dead) {
            let mut nodes = if axis.order >= self.on { axis.nodes(&self.set, dice) } else { Vec::new() };
            // Each axis ends in a shoot, except a stem that ends in fronds.
            if matches!(self.of, Organ::Shoot(_)) && (axis.order >= self.on || self.set.flat < 1.0) {
                let ([heading, _, face], size) = (axis.frame(1.0), self.set.size_at(1.0));
                nodes.push(Node { t: 1.0, rank: 1.0, origin: axis.at(1.0), heading, face, size });
            }
            for node in nodes {
                let heading = (node.heading - Vec3::Y * self.hang * dice.between(0.0, 1.4).powi(2)).normalize();
                let (face, size) = (node.face + dice.direction() * self.roll, node.size * axis.vigor.powf(0.4));
                let (node, middle) =
                    (Node { heading, face, size, ..node }, node.origin + heading * length * size / 2.0);
                borne.push(Borne { axis: number, node, middle, area: area * size * size });
            }
        }
        if self.least_light > 0.0 {
            let shade = shade_of(&borne, 1.0);
            borne.retain(|it| shade.at(it.middle).1 > self.least_light * dice.between(0.5, 1.5));
        }
        borne
    }

    fn tint(&self, color: Vec3, axis: &Axis, freshness: f32, dice: &mut Dice) -> Vec3 {
        let is_withered = axis.youth < self.withered[0] || dice.chance(self.withered[1]);
        let hue = if is_withered {
            WITHERED * color.element_sum() / (3.0 * color)
        } else {
            Vec3::splat(0.9).lerp(FRESH, freshness * dice.between(0.2, 1.0))
        };
        hue * lerp(0.85, 1.1, axis.luck) * dice.between(0.7, 1.2)
    }
}

impl Plant {
    fn organ(&self) -> Option<&Organ> {
        self.foliage.as_ref().map(|foliage| &foliage.of)
    }

    fn leaf(&self) -> Option<&Leaf> {
        match self.organ()? {
            Organ::Leaf(leaf) => Some(leaf),
            Organ::Shoot(shoot) => shoot.leaf(),
        }
    }

    /// Its shoot as the season has it, lying level along X, and the card that holds that in any season.
    pub fn shoot(&self, palette: &Palette) -> Option<(Mesh, Card)> {
        let Organ::Shoot(shoot) = self.organ()? else { return None };
        let grown = |palette: &Palette| shoot.grow_along(Vec3::X, Site::Open, palette, &mut Dice(1));
        Some((grown(palette), Card::round(&grown(&Palette { is_bare: false, has_flowers: true, ..*palette }))))
    }

    pub fn skins(&self, name: &str, palette: &Palette) -> Vec<Skin> {
        let mut skins = vec![plain_skin(name); 3];
        self.wood.iter().for_each(|wood| skins[WOOD] = wood.bark.skin(name));
        self.leaf().iter().for_each(|leaf| skins[LEAVES] = leaf.skin(name));
        if let Some((shoot, card)) = self.shoot(palette) {
            skins[CARDS] = card.skin(&format!("{name} leaves"), &shoot, &skins);
        }
        skins
    }

    pub fn grow(&self, variant: usize, palette: &Palette, dice: &mut Dice) -> Mesh {
        self.grow_along(Vec3::Y, self.sites[variant], palette, dice)
    }

    fn grow_along(&self, up: Vec3, site: Site, palette: &Palette, dice: &mut Dice) -> Mesh {
        let envelope = self.crown.map(|crown| crown.at(site, self.height, dice.0));
        let (axes, card) = (skeleton(self, envelope.as_ref(), up, dice), self.shoot(palette).map(|it| it.1));
        let size = match (&card, self.leaf()) {
            (Some(card), _) => [card.length(), SHOOT_COVERAGE * card.area()],
            (_, leaf) => leaf.map_or([0.0; 2], |leaf| [leaf.size[0], 0.7 * leaf.size[0] * leaf.size[1]]),
        };
        let borne = self.foliage.as_ref().map_or_else(Vec::new, |foliage| foliage.set_on(&axes, size, dice));
        let shade = shade_of(&borne, if palette.is_bare { 0.1 } else { 1.0 });

        let mut mesh = Mesh([Substance::Wood, Substance::Cards, Substance::Leaves].map(Part::new).into());
        if let Some(wood) = &self.wood {
            let loads: Vec<_> = borne.iter().map(|it| (it.axis, it.node.t)).collect();
            mesh.0[WOOD] = wood.grow(&axes, &loads, self.height, dice);
        } else {
            let color = self.stalk.1.map_or(palette.color, linear) * self.gain();
            for axis in &axes {
                let across = axis.side * self.stalk.0 * 0.7f32.powi(axis.order as i32);
                add_stalk(&mut mesh.0[LEAVES], &axis.points, across, color);
            }
        }
        for (foliage, Borne { axis, node, middle, .. }) in self.foliage.iter().cycle().zip(&borne) {
            match (&card, &foliage.of) {
                (Some(card), _) => {
                    let tint = foliage.tint(palette.color, &axes[*axis], 0.6 * shade.at(*middle).1, dice);
                    add_card(&mut mesh.0[CARDS], card, node, if palette.is_bare { Vec3::ONE } else { tint });
                }
                (_, Organ::Leaf(leaf)) if !palette.is_bare => {
                    let color =
                        palette.color * leaf.gain() * foliage.tint(palette.color, &axes[*axis], node.t.powi(3), dice);
                    let size = leaf.size.map(|metres| metres * node.size);
                    leaf.add(&mut mesh.0[LEAVES], Blade::flat(node.origin, node.heading, node.face, size, color), dice);
                }
                _ => {}
            }
        }
        for flower in self.flower.iter().filter(|_| palette.has_flowers) {
            for axis in axes.iter().filter(|axis| axis.order == self.branches.len()) {
                if dice.chance(flower.share) {
                    flower.add(&mut mesh.0[LEAVES], axis.at(1.0), axis.frame(1.0)[0], self.gain(), dice);
                }
            }
        }
        self.expose(&mut mesh, &shade, up == Vec3::Y);
        mesh
    }

    fn gain(&self) -> f32 {
        self.leaf().map_or(1.0, Leaf::gain)
    }

    /// Gives each vertex its share of the sky and of the wind. A whole plant's foliage is lit partly as its crown is,
    /// from the way that is open. A shoot's gets that from its card.
    fn expose(&self, mesh: &mut Mesh, shade: &Shade, is_whole: bool) {
        let size = mesh.size();
        for (number, part) in mesh.0.iter_mut().enumerate() {
            for vertex in &mut part.vertices {
                let (open, light) = shade.at(vertex.position);
                let reach = Vec2::new(vertex.position.xz().length(), vertex.position.y) / size;
                vertex.flutter = saturate(if self.wood.is_some() { reach.x } else { reach.length() }).powf(1.5);
                let upper = vertex.normal * vertex.normal.y.signum();
                match (is_whole, number) {
                    (true, WOOD) => {}
                    (true, CARDS) => vertex.normal = (open + 0.7 * upper + 0.2 * Vec3::Y).normalize_or(Vec3::Y),
                    (true, _) => vertex.normal = (upper + 0.4 * (open + Vec3::Y)).normalize_or(Vec3::Y),
                    // A card's picture has no room for this but in its colour.
                    (false, _) => (vertex.normal, vertex.color) = (upper, vertex.color * (0.35 + 1.25 * light * light)),
                }
                vertex.open_sky = saturate(light / OUTER_LIGHT);
            }
        }
    }
}

fn add_card(part: &mut Part, card: &Card, node: &Node, color: Vec3) {
    let up = node.face.reject_from_normalized(node.heading).normalize_or(node.heading.any_orthonormal_vector());
    let place = |uv: Vec2| {
        let own = card.place(uv) * node.size;
        node.origin + node.heading * own.x + node.heading.cross(up) * own.y
    };
    let vertex = |uv: Vec2| Vertex { uv, color, pivot: place(Vec2::splat(0.5)), ..Vertex::new(place(uv), up) };
    part.add_rows(2, [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(vertex));
}
