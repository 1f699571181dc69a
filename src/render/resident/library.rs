//! The baked art of one world, as the tables that compute and vertex shaders look shapes up in.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::atlas::{Atlas, Key, Place};
use super::swatches;
use crate::catalogue::bake::{CLUSTER_CORNERS, Corner, Finish, Geometry, Grade, Keyed, Run, SkinPictures, levels};
use crate::catalogue::{Art, Catalogue, Substance, VARIANTS, bridge, bridge_skins, linear, plain_skin};
use crate::explore::Scene;
use crate::formats::model::Skin;
use crate::placement::Prop;
use crate::render::budget::Budget;
use crate::render::device::Gpu;
use crate::render::device::bindings::{CachedGroup, Slot, bindings};
use crate::render::device::gpu_struct::gpu_struct;
use crate::terrain::Bridge;

/// The kinds of cluster that are drawn apart, since each needs a pipeline of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::render) enum DrawList {
    Stone,
    Wood,
    Painted,
    Leaves,
    CutOuts,
    /// Each in the place of a card.
    Shoots,
    Impostors,
}

impl DrawList {
    /// In the order of drawing: what has no holes comes first.
    pub const ALL: [Self; 7] =
        [Self::Stone, Self::Wood, Self::Painted, Self::Leaves, Self::CutOuts, Self::Shoots, Self::Impostors];

    fn of(finish: &Finish) -> Self {
        match finish.substance() {
            _ if finish.has_holes() => Self::CutOuts,
            Substance::Stone => Self::Stone,
            Substance::Wood => Self::Wood,
            Substance::Painted => Self::Painted,
            Substance::Cards | Substance::Leaves => Self::Leaves,
        }
    }
}

gpu_struct! {
    /// One variant of a model. Lengths are the model's own metres.
    struct Shape {
        /// See [`crate::catalogue::bake::Hull`].
        middle: Vec3,
        reach: f32,
        half: Vec3,
        taper: f32,
        /// The linear colour that it was grown in.
        color: Vec3,
        /// The metres that a corner's coordinates are counted in.
        extent: f32,
        /// Its impostor's corner, size and layer in the atlas.
        impostor: Vec4,
        /// Its radius and its height.
        size: Vec2,
        /// The first of its levels, and one past the last.
        levels: [u32; 2],
        is_plant: u32,
        is_stone: u32,
        /// The first cluster of its shoot and their number, and the error below which that replaces a card.
        shoot: [u32; 2],
        shoot_error: f32,
        padding: f32,
        more_padding: Vec2,
    }
}

gpu_struct! {
    /// See [`crate::catalogue::bake::Run`]. One with no clusters is the impostor.
    struct Level {
        first: u32,
        count: u32,
        error: f32,
        individuals: u32,
        radius: f32,
    }
}

gpu_struct! {
    /// See [`crate::catalogue::bake::Cluster`]. Its texture coordinates are the atlas's.
    struct Cluster {
        middle: Vec3,
        layer: f32,
        half: Vec3,
        /// Four bytes: its roughness, its metal, its kind and its opacity, and its `DrawList`. See `things/clusters.wgsl`.
        finish: u32,
        least_uv: Vec2,
        uv_span: Vec2,
    }
}

bindings! {
    pub(in crate::render) struct LibraryBindings {
        shapes: Buffer = Slot::storage("array<Shape>"),
        levels: Buffer = Slot::storage("array<Level>"),
        clusters: Buffer = Slot::storage("array<Cluster>"),
        corners: Buffer = Slot::storage("array<vec4u>"),
        corner_colors: Buffer = Slot::storage("array<u32>"),
        color_atlas: TextureView = Slot::LAYERS,
        shape_atlas: TextureView = Slot::LAYERS,
    }
}

#[derive(Clone, Default)]
struct Tables {
    shapes: Vec<Shape>,
    levels: Vec<Level>,
    clusters: Vec<Cluster>,
    corners: Vec<Corner>,
    colors: Vec<[u8; 4]>,
}

impl Tables {
    /// `skins` has the place of each part's picture. Levels with more error than the impostor has are left out.
    fn add(&mut self, geometry: &Geometry, skins: &[Place], impostor: Option<(Place, f32)>, grade: Grade) -> Shape {
        let (first_level, first_cluster) = (self.levels.len() as u32, self.clusters.len() as u32);
        let runs = &geometry.levels[..geometry.levels_before(impostor.map_or(f32::MAX, |(_, error)| error))];
        let is_stone = geometry.finishes.iter().all(|finish| finish.substance() == Substance::Stone);
        let too_fine = runs.partition_point(|run| is_stone && run.count > grade.stone_clusters());
        let runs = &runs[too_fine.min(runs.len() - 1)..];
        self.levels.extend(runs.iter().map(|run| Level {
            first: first_cluster + run.first - runs[0].first,
            count: run.count,
            error: run.error,
            individuals: run.individuals,
            radius: run.radius,
        }));
        self.levels.extend(impostor.map(|(_, error)| Level { error, individuals: 1, ..Level::default() }));
        runs.iter().for_each(|run| self.add_clusters(geometry, run, skins, DrawList::of));
        let shoot = [self.clusters.len() as u32, geometry.shoot.map_or(0, |run| run.count)];
        geometry.shoot.iter().for_each(|run| self.add_clusters(geometry, run, skins, |_| DrawList::Shoots));
        let (measures, place) = (geometry.measures, impostor.map_or(Place::NONE, |(place, _)| place));
        Shape {
            middle: measures.hull.middle,
            reach: measures.hull.reach,
            half: measures.hull.half,
            taper: measures.hull.taper,
            color: Vec3::ONE,
            extent: measures.extent,
            impostor: Vec4::from((place.corner, place.size, place.layer)),
            size: measures.size,
            levels: [first_level, self.levels.len() as u32],
            is_stone: is_stone.into(),
            shoot,
            shoot_error: geometry.shoot.map_or(0.0, |run| run.error),
            ..Shape::default()
        }
    }

    fn add_clusters(&mut self, geometry: &Geometry, run: &Run, skins: &[Place], list: fn(&Finish) -> DrawList) {
        let (source, first, end) = (&geometry.clusters, run.first as usize, (run.first + run.count) as usize);
        self.clusters.extend(source.clusters[first..end].iter().map(|cluster| {
            let (finish, place) = (&geometry.finishes[cluster.part as usize], skins[cluster.part as usize]);
            let [roughness, metal] = [finish.roughness, finish.metal].map(crate::foundation::math::byte);
            let kind = if finish.glows() { 2 } else { u8::from(finish.substance().is_foliage()) };
            let kind_and_opacity = kind | ((finish.opacity * 63.0).round() as u8) << 2;
            Cluster {
                middle: cluster.middle,
                layer: place.layer,
                half: cluster.half,
                finish: u32::from_le_bytes([roughness, metal, kind_and_opacity, list(finish) as u8]),
                least_uv: place.corner + cluster.least_uv * place.size,
                uv_span: cluster.uv_span * place.size,
            }
        }));
        self.corners.extend(&source.corners[first * CLUSTER_CORNERS..end * CLUSTER_CORNERS]);
        self.colors.extend(&source.colors[first * CLUSTER_CORNERS..end * CLUSTER_CORNERS]);
    }
}

/// The user's images of one material of the ground.
#[derive(Clone, Copy)]
pub(super) struct GroundImages {
    pub(super) place: Place,
    /// Linear.
    pub mean: Vec3,
}

/// The part of a library that does not change with the land.
pub(super) struct Stock {
    pub grade: Grade,
    pub has_art: bool,
    tables: Tables,
    atlas: Atlas,
    swatches: CachedGroup,
    bridge_skins: Vec<Place>,
    /// In the order of the materials that have any.
    pub ground: Vec<GroundImages>,
}

fn keys(skin_pictures: &SkinPictures, repeats: impl Fn(usize) -> bool) -> impl Iterator<Item = Option<(Key, &Keyed)>> {
    skin_pictures
        .0
        .iter()
        .enumerate()
        .map(move |(part, skin)| skin.as_ref().map(|skin| ((skin.0, repeats(part)), skin)))
}

fn ground_skins(scene: &Scene) -> Vec<Skin> {
    let images = scene.terrain.materials().iter().filter_map(|material| material.images.as_ref());
    let skin = |images| {
        let own = scene.terrain.pictures().textures.get(images);
        let [color, normal, metal_and_roughness] = [own.color, own.normal, own.roughness].map(Option::<&_>::cloned);
        Skin { color, normal, metal_and_roughness, ..plain_skin("ground") }
    };
    images.map(skin).collect()
}

impl Stock {
    pub fn new(gpu: &Gpu, scene: &Scene, art: &Art) -> Self {
        let (catalogue, finest) = (&scene.catalogue, Budget::of(scene.quality).grade);
        let [bridges, ground] = [bridge_skins(), ground_skins(scene)].map(|skins| SkinPictures::of(&skins, art.grade));
        let variants =
            || art.models.values().flat_map(|model| model.variants.iter().map(move |variant| (model, variant)));
        let worn = variants()
            .flat_map(|(model, variant)| keys(&model.skin_pictures, |part| variant.geometry.finishes[part].repeats()));
        let impostors = variants().map(|(_, variant)| variant.impostor.as_ref().map(|it| ((it.0, false), it)));
        let tiled = [&bridges, &ground].into_iter().flat_map(|skin_pictures| keys(skin_pictures, |_| true));
        let pictures: BTreeMap<_, _> =
            worn.chain(impostors).chain(tiled).flatten().map(|(key, it)| (key, &*it.1)).collect();
        let atlas = Atlas::new(gpu, pictures);
        let place = |found: Option<(Key, &Keyed)>| atlas.place(found.map(|(key, _)| key));

        let mut tables =
            Tables { shapes: vec![Shape::default(); catalogue.models.len() * VARIANTS], ..Tables::default() };
        for (&number, model) in &art.models {
            let (entry, mut shapes) = (&catalogue.models[number], Vec::new());
            for variant in &model.variants {
                let geometry = &variant.geometry;
                let skins: Vec<_> =
                    keys(&model.skin_pictures, |part| geometry.finishes[part].repeats()).map(place).collect();
                let impostor = variant
                    .impostor
                    .as_ref()
                    .map(|it| (atlas.place(Some((it.0, false))), finest.impostor_error(geometry)));
                let shape = tables.add(geometry, &skins, impostor.filter(|(place, _)| place.layer >= 0.0), finest);
                shapes.push(Shape { color: linear(entry.color), is_plant: entry.is_plant().into(), ..shape });
            }
            let own = tables.shapes[Prop::shape_of(number, 0)..][..VARIANTS].iter_mut();
            own.zip(shapes.iter().cycle()).for_each(|(own, shape)| *own = *shape);
        }
        let images = |found: Option<(Key, &Keyed)>| GroundImages {
            place: place(found),
            mean: found.map_or(Vec3::ONE, |(_, it)| it.1.mean_color()),
        };
        let (bridge_skins, ground) =
            (keys(&bridges, |_| true).map(place).collect(), keys(&ground, |_| true).map(images).collect());
        let (has_art, swatches) = (!art.swatches.is_empty(), swatches::upload(gpu, catalogue, &art.swatches));
        Self { grade: art.grade, has_art, tables, atlas, swatches, bridge_skins, ground }
    }
}

pub(in crate::render) struct Library {
    pub group: CachedGroup,
    pub(super) stock: Arc<Stock>,
    pub(super) bridges: Vec<Bridge>,
    /// One for each bridge.
    pub(super) props: Vec<Prop>,
}

impl Library {
    pub fn swatches(&self) -> &CachedGroup {
        &self.stock.swatches
    }

    /// Each bridge is a shape of its own.
    pub(super) fn new(gpu: &Gpu, catalogue: &Catalogue, stock: Arc<Stock>, bridges: Vec<Bridge>) -> Self {
        let (mut tables, mut props) = (stock.tables.clone(), Vec::new());
        let skins = if bridges.is_empty() { Vec::new() } else { bridge_skins() };
        let baked = |&Bridge { ends: [from, to], width, .. }: &Bridge| {
            let mesh = bridge(&catalogue.land, Vec3::from(to) - Vec3::from(from), width);
            Geometry::bake(&levels(&mesh, &skins, false), None, &skins)
        };
        for (geometry, bridge) in bridges.par_iter().map(baked).collect::<Vec<_>>().iter().zip(&bridges) {
            let mut prop = Prop::new(
                tables.shapes.len(),
                bridge.ends[0].into(),
                Quat::IDENTITY,
                geometry.measures.size,
                bridge.width,
            );
            prop.surface = catalogue.surface_number(&catalogue.wall_surface().name) as u8;
            let shape = tables.add(geometry, &stock.bridge_skins, None, Grade::Fine);
            tables.shapes.push(shape);
            props.push(prop);
        }
        let mut group = CachedGroup::default();
        let bindings = LibraryBindings {
            shapes: &gpu.table("shapes", &tables.shapes),
            levels: &gpu.table("levels", &tables.levels),
            clusters: &gpu.table("clusters", &tables.clusters),
            corners: &gpu.table("corners", &tables.corners),
            corner_colors: &gpu.table("corner colours", &tables.colors),
            color_atlas: &stock.atlas.color,
            shape_atlas: &stock.atlas.shape,
        };
        group.update(gpu, &bindings);
        Self { group, stock, bridges, props }
    }
}
