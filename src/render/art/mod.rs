//! Every model and texture, generated once at start-up.

mod billows;
mod bridges;
mod cards;
mod detail;
mod image;
mod impostors;
mod mesh;
mod rocks;
mod trees;

use std::sync::OnceLock;

use rayon::prelude::*;

pub(super) use billows::BILLOWS_SIZE;
pub(super) use bridges::bridge;
pub(super) use cards::Card;
pub(super) use detail::{DETAIL_SIZE, DETAIL_SLOPE, DETAILS};
pub(super) use image::Image;
pub(super) use impostors::{IMPOSTOR_BARK, IMPOSTOR_VIEWS, IMPOSTOR_WIDTH};
pub(super) use mesh::{Mesh, MeshVertex};

use crate::stream::{Kind, VARIANTS};
use crate::terrain::kernels::math::{mix, unit};

pub(super) struct Art {
    /// Each texture layer's chain of mip levels.
    pub details: Vec<Vec<Image>>,
    pub cards: Vec<Vec<Image>>,
    pub impostors: Vec<Vec<Image>>,
    pub billows: Vec<u8>,
    /// Each model's full and simple mesh, one unit in height and radius.
    pub models: Vec<[Mesh; 2]>,
}

/// Call this from outside the thread pool, which it uses.
pub(super) fn art() -> &'static Art {
    static ART: OnceLock<Art> = OnceLock::new();
    ART.get_or_init(|| {
        let details = DETAILS.par_iter().map(|(_, texture)| texture().with_mips()).collect();
        let cards: Vec<_> = cards::all().into_iter().map(Image::with_mips).collect();
        let variants: Vec<_> =
            Kind::ALL.into_iter().flat_map(|kind| (0..VARIANTS).map(move |variant| (kind, variant))).collect();
        let models: Vec<_> =
            variants.iter().map(|&(kind, variant)| [0, 1].map(|detail| model(kind, variant, detail))).collect();
        let impostors =
            models.par_iter().flat_map_iter(|[full, _]| impostors::views(full, &cards)).map(Image::with_mips).collect();
        Art { details, cards, impostors, billows: billows::billows(), models }
    })
}

/// Both levels of detail roll the same dice, so that they have the same branches.
fn model(kind: Kind, variant: u32, detail: usize) -> Mesh {
    let dice = &mut Dice(kind as u32 * 977 + variant * 131);
    let mut mesh = Mesh::new(detail);
    match kind {
        Kind::Spruce => trees::spruce(&mut mesh, dice),
        Kind::Pine => trees::crowned(&mut mesh, dice, &trees::PINE),
        Kind::Broadleaf => trees::crowned(&mut mesh, dice, &trees::BROADLEAF),
        Kind::Bush => trees::crowned(&mut mesh, dice, &trees::BUSH),
        Kind::Rock => rocks::boulder(&mut mesh, dice),
        Kind::Post => rocks::post(&mut mesh),
    }
    mesh.into_unit_size()
}

/// A repeatable stream of random numbers.
struct Dice(u32);

impl Dice {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        low + (high - low) * unit(mix(self.0))
    }

    fn direction(&mut self) -> glam::Vec3 {
        let (y, (sin, cos)) = (self.between(-1.0, 1.0), self.between(0.0, std::f32::consts::TAU).sin_cos());
        glam::Vec3::new(cos, 0.0, sin) * (1.0 - y * y).sqrt() + glam::Vec3::Y * y
    }
}
