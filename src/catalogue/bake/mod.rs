//! Derives all that is drawn from one dense source, whether that was grown or came from the user's file.

mod card;
mod clusters;
mod geometry;
mod heavy;
mod impostor;
mod levels;
mod likeness;
mod maps;
mod motes;
mod picture;
pub(crate) mod raster;
mod simplifier;
mod store;
#[cfg(test)]
mod tests;
mod thinning;

use std::sync::{Arc, OnceLock};

use serde::Serialize;

pub(crate) use self::card::Card;
pub(crate) use self::clusters::{CLUSTER_CORNERS, CLUSTER_QUADS, Corner};
pub(crate) use self::geometry::{Finish, Geometry, Run, SHOOT_EXTENT};
pub(crate) use self::impostor::VIEWS;
pub(crate) use self::levels::{Level, levels, with_given, within};
pub(crate) use self::maps::{BRIGHTEST_TEXEL, Maps};
pub(crate) use self::picture::{CUTOFF_SPREAD, MIP_LEVELS, Picture};
pub(super) use self::simplifier::simplified;
pub(crate) use self::store::kept_file;
use self::store::{Key, Reader, Stored, Writer};
use super::mesh::{Mesh, Part};
use super::sheet::Sheet;
use crate::formats::model::Skin;

/// How fine the pictures are. Shapes are the same in every grade.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum Grade {
    /// Quick to make, for the window to start on.
    Coarse,
    Medium,
    Fine,
}

impl Grade {
    /// The most texels across a skin.
    pub fn skin_side(self) -> usize {
        [256, 1024, 1024][self as usize]
    }

    /// The most clusters that are drawn of one level of a stone.
    pub fn stone_clusters(self) -> u32 {
        [700, 700, u32::MAX][self as usize]
    }

    /// Texels across a swatch of ground.
    fn swatch_side(self) -> usize {
        [128, 512, 1024][self as usize]
    }

    /// Texels across each view of an impostor.
    fn view_side(self, geometry: &Geometry) -> usize {
        let sides = match geometry.measures.size.y {
            12.0.. if geometry.has_foliage() => [16, 64, 128],
            3.0.. if geometry.has_foliage() => [16, 32, 64],
            _ => [8, 32, 32],
        };
        sides[self as usize]
    }

    /// The metres by which an impostor may differ from its source: a texel. A solid's edges show that it is a picture
    /// sooner than leaves do, so it counts as two.
    pub fn impostor_error(self, geometry: &Geometry) -> f32 {
        let texel = 2.0 * geometry.measures.hull.half.max_element() / self.view_side(geometry) as f32;
        if geometry.has_foliage() { texel } else { 2.0 * texel }
    }
}

/// What the bake needs to know of a model.
pub(super) trait Source: Sync {
    /// A hash of all that its meshes and skins depend on.
    fn hash(&self) -> u64;

    fn mesh(&self, variant: usize) -> Mesh;

    /// The coarser levels of detail that came with it.
    fn given_levels(&self) -> Vec<Mesh>;

    /// What the walker meets, if that is not just the closed parts of its levels.
    fn collider(&self, levels: &[Level]) -> Option<Mesh>;

    /// A hash of all that its skins depend on.
    fn skins_hash(&self) -> u64;

    /// What each of its cards stands for, in a card's own space.
    fn shoot(&self) -> Option<Mesh>;

    fn skins(&self) -> Vec<Skin>;

    /// Cover is drawn in colonies from afar, and has no impostor.
    fn is_cover(&self) -> bool;
}

/// A picture, with a hash of what it shows.
pub(crate) type Keyed = (u64, Arc<Picture>);

/// Bakes the parts of one model's art, or finds them in the store.
pub(super) struct Baker<'a> {
    source: &'a dyn Source,
    skins: OnceLock<Vec<Skin>>,
    /// If not, it gives only what is stored.
    may_bake: bool,
}

/// The same for one variant, which is grown at most once.
pub(super) struct Individual<'a> {
    baker: &'a Baker<'a>,
    variant: usize,
    levels: OnceLock<Vec<Level>>,
}

/// The pictures of a model's skins.
pub(crate) struct SkinPictures(pub Vec<Option<Keyed>>);

impl<'a> Baker<'a> {
    pub fn new(source: &'a dyn Source, may_bake: bool) -> Self {
        Self { source, skins: OnceLock::new(), may_bake }
    }

    fn skins(&self) -> &[Skin] {
        self.skins.get_or_init(|| self.source.skins())
    }

    pub fn individual(&self, variant: usize) -> Individual<'_> {
        Individual { baker: self, variant, levels: OnceLock::new() }
    }

    pub fn skin_pictures(&self, grade: Grade) -> Option<Arc<SkinPictures>> {
        let bake = || SkinPictures::of(self.skins(), grade);
        Key::new(&("skins", self.source.skins_hash(), grade.skin_side())).find_or_maybe(self.may_bake, bake)
    }
}

impl Individual<'_> {
    fn levels(&self) -> &[Level] {
        let Baker { source, .. } = self.baker;
        self.levels.get_or_init(|| {
            let own = levels(&source.mesh(self.variant), self.baker.skins(), source.is_cover());
            with_given(own, source.given_levels())
        })
    }

    pub fn geometry(&self) -> Option<Arc<Geometry>> {
        let Baker { source, .. } = self.baker;
        let bake = || {
            let geometry = Geometry::bake(self.levels(), source.shoot().as_ref(), self.baker.skins());
            let Some(solid) = source.collider(self.levels()) else { return geometry };
            Geometry { collider: solid.0.iter().flat_map(Part::corners).collect(), ..geometry }
        };
        Key::new(&("geometry", source.hash(), self.variant)).find_or_maybe(self.baker.may_bake, bake)
    }

    pub fn impostor(&self, geometry: &Geometry, grade: Grade) -> Option<Keyed> {
        let side = grade.view_side(geometry);
        let key = Key::new(&("impostor", self.baker.source.hash(), self.variant, side));
        let bake = || {
            // What is far smaller than a sample only costs time.
            let fine = self.levels().partition_point(|level| level.error < grade.impostor_error(geometry) / 6.0);
            impostor::impostor(&self.levels()[fine.max(1) - 1].mesh, self.baker.skins(), &geometry.measures.hull, side)
        };
        Some((key.hash(), key.find_or_maybe(self.baker.may_bake, bake)?))
    }
}

impl Maps {
    /// Those of the swatch with a hash, which `grow` makes with so many texels along its side.
    pub(super) fn find(
        hash: u64,
        grade: Grade,
        may_bake: bool,
        grow: impl FnOnce(usize) -> Sheet,
    ) -> Option<Arc<Self>> {
        let side = grade.swatch_side();
        Key::new(&("swatch", hash, side)).find_or_maybe(may_bake, || Self::of(&grow(side)))
    }
}

impl SkinPictures {
    pub fn of(skins: &[Skin], grade: Grade) -> Self {
        let picture = |skin: &Skin| {
            let hash = Key::new(&(skin.look(), grade.skin_side())).hash();
            Some((hash, Arc::new(Picture::of_skin(skin, grade.skin_side())?)))
        };
        Self(skins.iter().map(picture).collect())
    }
}

impl Stored for Picture {
    fn write(&self, out: &mut Writer) {
        self.color.iter().chain(&self.shape).for_each(|image| out.list(&image.texels));
    }

    fn read(from: &mut Reader) -> Option<Self> {
        let mut levels = || (0..MIP_LEVELS).map(|_| from.square()).collect::<Option<_>>();
        Some(Self { color: levels()?, shape: levels()? })
    }
}

impl Stored for SkinPictures {
    fn write(&self, out: &mut Writer) {
        out.list(&self.0.iter().map(|picture| picture.as_ref().map_or(0, |it| it.0)).collect::<Vec<u64>>());
        self.0.iter().flatten().for_each(|(_, picture)| picture.write(out));
    }

    fn read(from: &mut Reader) -> Option<Self> {
        let hashes = from.list::<u64>()?.into_iter();
        let picture = |hash| if hash == 0 { Some(None) } else { Some(Some((hash, Picture::read(from)?.into()))) };
        hashes.map(picture).collect::<Option<_>>().map(Self)
    }
}
