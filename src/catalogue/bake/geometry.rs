//! All that is kept of one individual's shape.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use super::clusters::{CLUSTER_QUADS, Clusters};
use super::impostor::Hull;
use super::levels::{Level, within};
use super::motes::{Mote, motes};
use super::store::{Reader, Stored, Writer};
use crate::catalogue::mesh::{Mesh, Part, Substance};
use crate::formats::model::Skin;

/// The most triangles that the walker is tested against.
const COLLIDER_TRIANGLES: usize = 3000;
/// The greatest coordinate of a shoot, in its card's space.
pub(crate) const SHOOT_EXTENT: f32 = 2.0;
/// A card gives way to its shoot below this share of its own width; and of one of the shoot's quads, which have to show.
const CARD_ERRORS: [f32; 2] = [0.028, 0.8];

/// A level of detail, as a run of clusters.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Run {
    pub first: u32,
    pub count: u32,
    /// In metres.
    pub error: f32,
    pub individuals: u32,
    /// The metres that it reaches from its axis.
    pub radius: f32,
}

/// What a part is drawn with, besides its picture.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Finish {
    substance: u32,
    pub roughness: f32,
    pub metal: f32,
    pub opacity: f32,
    has_holes: u32,
    glows: u32,
    /// Whether its texture coordinates leave the unit square.
    repeats: u32,
}

impl Finish {
    pub fn substance(&self) -> Substance {
        Substance::ALL[self.substance as usize]
    }

    pub fn has_holes(&self) -> bool {
        self.has_holes != 0
    }

    pub fn glows(&self) -> bool {
        self.glows != 0
    }

    pub fn repeats(&self) -> bool {
        self.repeats != 0
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Measures {
    /// The radius and the height that it was grown to.
    pub size: Vec2,
    /// The greatest coordinate of any level.
    pub extent: f32,
    pub hull: Hull,
}

pub(crate) struct Geometry {
    pub measures: Measures,
    pub finishes: Vec<Finish>,
    pub levels: Vec<Run>,
    /// What is drawn in place of each card while less error than this one's is allowed.
    pub shoot: Option<Run>,
    pub clusters: Clusters,
    /// The triangles that the walker meets.
    pub collider: Vec<[Vec3; 3]>,
    pub motes: Vec<Mote>,
}

impl Geometry {
    pub fn has_foliage(&self) -> bool {
        self.finishes.iter().any(|finish| finish.substance().is_foliage())
    }

    /// How many of its levels are drawn, if an impostor with this error follows them.
    pub fn levels_before(&self, impostor_error: f32) -> usize {
        self.levels.partition_point(|run| run.error < impostor_error / 1.3).max(1)
    }

    /// `all` are its levels. See [`super::Card::holding`] for `shoot`.
    pub fn bake(all: &[Level], shoot: Option<&Mesh>, skins: &[Skin]) -> Self {
        let (source, mut clusters) = (&all[0].mesh, Clusters::default());
        let vertices = all.iter().flat_map(|level| level.mesh.vertices());
        let extent = vertices.map(|vertex| vertex.position.abs().max_element()).fold(1e-6, f32::max);
        let run = |Level { mesh, error, individuals }: &Level| {
            let first = clusters.clusters.len() as u32;
            mesh.0.iter().enumerate().for_each(|(number, part)| clusters.add(part, number, extent));
            let count = clusters.clusters.len() as u32 - first;
            Run { first, count, error: *error, individuals: *individuals, radius: mesh.size().x }
        };
        let levels = all.iter().map(run).collect();
        let shoot = shoot.map(|shoot| {
            let first = clusters.clusters.len() as u32;
            shoot.0.iter().enumerate().for_each(|(number, part)| clusters.add(part, number, SHOOT_EXTENT));
            let cards = source.0.iter().filter(|part| part.substance == Substance::Cards);
            let card = cards.map(|part| part.area() * 6.0 / part.indices.len() as f32).sum::<f32>().sqrt();
            let count = clusters.clusters.len() as u32 - first;
            let quad = card / ((count as usize * CLUSTER_QUADS) as f32).sqrt();
            Run {
                first,
                count,
                error: (CARD_ERRORS[0] * card).min(CARD_ERRORS[1] * quad),
                individuals: 1,
                radius: card,
            }
        });
        let finishes = source.0.iter().zip(skins).map(|(part, skin)| Finish {
            substance: part.substance as u32,
            roughness: skin.roughness,
            metal: if skin.glows() { 1.0 } else { skin.metallic },
            opacity: skin.opacity,
            glows: skin.glows().into(),
            has_holes: (skin.cutoff.is_some() && skin.color.is_some() || skin.opacity < 1.0).into(),
            repeats: (!part.substance.is_foliage()
                || part.vertices.iter().any(|it| (it.uv - 0.5).abs().max_element() > 0.51))
            .into(),
        });
        let solid = within(all, COLLIDER_TRIANGLES);
        let closed = solid.0.iter().filter(|part| part.substance.is_closed()).flat_map(Part::corners);
        Self {
            measures: Measures { size: source.size(), extent, hull: Hull::of(source) },
            finishes: finishes.collect(),
            levels,
            shoot,
            clusters,
            collider: closed.collect(),
            motes: motes(source, skins),
        }
    }
}

impl Stored for Geometry {
    fn write(&self, out: &mut Writer) {
        out.list(&[self.measures]);
        out.list(&self.finishes);
        out.list(&self.levels);
        out.list(self.shoot.as_slice());
        out.list(&self.clusters.clusters);
        out.list(&self.clusters.corners);
        out.list(&self.clusters.colors);
        out.list(&self.collider);
        out.list(&self.motes);
    }

    fn read(from: &mut Reader) -> Option<Self> {
        Some(Self {
            measures: from.one()?,
            finishes: from.list()?,
            levels: from.list()?,
            shoot: from.list()?.pop(),
            clusters: Clusters { clusters: from.list()?, corners: from.list()?, colors: from.list()? },
            collider: from.list()?,
            motes: from.list()?,
        })
    }
}
