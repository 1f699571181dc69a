//! All that is kept of one individual's shape.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use super::clusters::Clusters;
use super::impostor::Hull;
use super::levels::{Level, levels, within};
use super::motes::{Mote, motes};
use super::store::{Reader, Stored, Writer};
use crate::catalogue::mesh::{Mesh, Substance};
use crate::formats::model::Skin;

/// The most triangles that the walker is tested against.
const COLLIDER_TRIANGLES: usize = 3000;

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
    pub clusters: Clusters,
    /// The triangles of its closed parts.
    pub collider: Vec<[Vec3; 3]>,
    pub motes: Vec<Mote>,
}

impl Geometry {
    pub fn has_foliage(&self) -> bool {
        self.finishes.iter().any(|finish| finish.substance().is_foliage())
    }

    /// See [`levels`] for `gathers`.
    pub fn bake(source: &Mesh, skins: &[Skin], gathers: bool) -> Self {
        let (all, mut clusters) = (levels(source, gathers), Clusters::default());
        let vertices = all.iter().flat_map(|level| level.mesh.vertices());
        let extent = vertices.map(|vertex| vertex.position.abs().max_element()).fold(1e-6, f32::max);
        let run = |Level { mesh, error, individuals }: &Level| {
            let first = clusters.clusters.len() as u32;
            mesh.0.iter().enumerate().for_each(|(number, part)| clusters.add(part, number, extent));
            let count = clusters.clusters.len() as u32 - first;
            Run { first, count, error: *error, individuals: *individuals, radius: mesh.size().x }
        };
        let levels = all.iter().map(run).collect();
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
        let solid = within(&all, COLLIDER_TRIANGLES);
        let closed = solid.0.iter().filter(|part| part.substance.is_closed()).flat_map(|part| part.triangles());
        Self {
            measures: Measures { size: source.size(), extent, hull: Hull::of(source) },
            finishes: finishes.collect(),
            levels,
            clusters,
            collider: closed.map(|corners| corners.map(|corner| corner.position)).collect(),
            motes: motes(source, skins),
        }
    }
}

impl Stored for Geometry {
    fn write(&self, out: &mut Writer) {
        out.list(&[self.measures]);
        out.list(&self.finishes);
        out.list(&self.levels);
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
            clusters: Clusters { clusters: from.list()?, corners: from.list()?, colors: from.list()? },
            collider: from.list()?,
            motes: from.list()?,
        })
    }
}
