//! A model as glTF meshes, and as a file of its own with a node for each level of detail.

use anyhow::Result;
use glam::{Affine3A, Mat3, Vec2, Vec2Swizzles, Vec3, Vec4};
use serde_json::{Value, json};

use super::looks::{Dress, Looks};
use crate::catalogue::bake::{Level, kept_file, levels, raster, with_given, within};
use crate::catalogue::{self, Catalogue, InSeason, Model, SizedModel, Substance, linear, srgb_byte};
use crate::export::naming::file_stem;
use crate::formats::glb::{Material, Mesh, Scene};
use crate::formats::image::{Pixel, encode_png};
use crate::formats::model::{Sampler, Skin};
use crate::foundation::embedded;
use crate::world::Season;

/// The most triangles in each level of a tree or an object, and of a piece of decor, of which there are far more.
pub(in crate::export) const TRIANGLES: [usize; 3] = [20_000, 4000, 700];
const DECOR_TRIANGLES: [usize; 3] = [4000, 800, 200];
/// How far off each level is last seen, in the model's spans: for a plant, which then has cards; a solid; and decor.
const REACHES: [&[f32]; 3] = [&[0.6, 2.5, 10.0, 130.0], &[2.4, 10.0, 130.0], &[2.0, 6.0, 45.0]];
/// The height of the card that is seen from above, over the model's.
const CROWN: f32 = 0.4;
/// Texels along the side of each card.
const CARD_SIDE: usize = 192;

/// One variant of a model, at one size and in one colour.
#[derive(Clone, Copy)]
pub(in crate::export) struct Individual {
    pub sized: SizedModel,
    pub variant: usize,
    pub is_decor: bool,
}

/// An individual, grown and simplified.
pub(in crate::export) struct Grown<'a> {
    model: &'a Model,
    sized: SizedModel,
    levels: Vec<Level>,
    skins: Vec<Skin>,
    /// From its own metres to those that it is wanted in.
    scale: Vec3,
}

fn millimetres(metres: f32) -> f64 {
    (f64::from(metres) * 1000.0).round() / 1000.0
}

impl Individual {
    pub fn first(sized: SizedModel) -> Self {
        Self { sized, variant: 0, is_decor: false }
    }

    /// With the breadth that its site has left it.
    fn as_grown(&self, catalogue: &Catalogue) -> SizedModel {
        SizedModel {
            radius: self.sized.radius * catalogue.models[self.sized.model].site(self.variant).breadth(),
            ..self.sized
        }
    }

    pub fn path(&self, catalogue: &Catalogue) -> String {
        let (model, SizedModel { height, radius, color, .. }) = (&catalogue.models[self.sized.model], self.sized);
        let inputs = (model.hash(), env!("RIDGELINE_ART_CODE"), height, radius, color, self.variant, self.is_decor);
        format!("models/{}-{:08x}.glb", file_stem(&model.name), crate::foundation::math::fingerprint(&inputs) as u32)
    }

    /// Its entry in the manifest, for instances that are about `scale` times its size.
    pub fn describe(&self, catalogue: &Catalogue, scale: f32) -> Value {
        let (model, SizedModel { height, radius, .. }) =
            (&catalogue.models[self.sized.model], self.as_grown(catalogue));
        let reaches = REACHES[if self.is_decor { 2 } else { (!model.is_plant()).into() }];
        let reaches: Vec<_> =
            reaches.iter().map(|reach| millimetres(reach * scale * height.max(2.0 * radius))).collect();
        let [height, radius, solid] =
            [height, radius, model.collider_radius(height, radius).unwrap_or(0.0)].map(millimetres);
        json!({
            "name": model.name,
            "variant": self.variant,
            "file": self.path(catalogue),
            "height": height,
            "radius": radius,
            "colliderRadius": solid,
            "lodDistances": reaches,
        })
    }

    pub fn grow<'a>(&self, catalogue: &'a Catalogue) -> Grown<'a> {
        let (model, sized) = (&*catalogue.models[self.sized.model], self.as_grown(catalogue));
        let source = InSeason::new(catalogue, model, Season::Summer);
        let (mesh, skins) = (source.mesh(self.variant), source.skins());
        let scale = (Vec2::new(sized.radius, sized.height) / mesh.size()).xyx();
        Grown { model, sized, levels: with_given(levels(&mesh, &skins, false), source.given_levels()), skins, scale }
    }

    /// The bytes of the file at its path. Stone wears a swatch of the catalogue's.
    pub fn file(&self, catalogue: &Catalogue) -> Result<Vec<u8>> {
        let looks = ["surfaces", "swatches"].map(|name| embedded::text(&format!("assets/catalogue/{name}.json")).ok());
        kept_file(&(self.path(catalogue), looks), || {
            let mut bytes = Vec::new();
            self.scene(catalogue)?.write(&mut bytes).map(|()| bytes)
        })
    }

    fn scene(&self, catalogue: &Catalogue) -> Result<Scene> {
        let (mut looks, grown) = (Looks::new(catalogue), self.grow(catalogue));
        let mut scene = Scene::of_model(grown.model.is_plant())?;
        let name = |level: usize| format!("{}_LOD{level}", file_stem(&grown.model.name));
        for (level, triangles) in if self.is_decor { DECOR_TRIANGLES } else { TRIANGLES }.into_iter().enumerate() {
            let mesh = grown.mesh(&mut scene, &mut looks, triangles)?;
            scene.add_fixture(&name(level), &mesh);
        }
        if grown.model.is_plant() && !self.is_decor {
            let mesh = grown.cards(&mut scene)?;
            scene.add_fixture(&name(TRIANGLES.len()), &mesh);
        }
        Ok(scene)
    }
}

impl Grown<'_> {
    /// A plant's colour is that of its leaves.
    fn tints(&self, mesh: &catalogue::Mesh) -> Vec<Vec3> {
        let tint = linear(self.sized.color) / linear(self.model.color).max(Vec3::splat(1e-3));
        mesh.0
            .iter()
            .map(|part| if self.model.is_plant() && part.substance == Substance::Wood { Vec3::ONE } else { tint })
            .collect()
    }

    pub fn mesh(&self, scene: &mut Scene, looks: &mut Looks, triangles: usize) -> Result<Mesh> {
        let (mesh, catalogue) = (within(&self.levels, triangles), looks.catalogue);
        let surface = self.model.surface.as_ref().map_or(catalogue.wall_surface(), |name| catalogue.surface(name));
        let dress =
            Dress { skins: &self.skins, surface, tints: self.tints(&mesh), is_grown: self.model.file().is_none() };
        looks.dress(scene, &mesh, self.scale, &dress)
    }

    /// Its pictures from the side and from above, next to each other.
    fn atlas(&self) -> Result<Vec<u8>> {
        let (mut mesh, half) = (self.levels[0].mesh.clone(), CARD_SIDE as f32 / 2.0);
        for (tint, part) in self.tints(&mesh).into_iter().zip(&mut mesh.0) {
            part.vertices.iter_mut().for_each(|vertex| vertex.color *= tint);
        }
        let to_unit = Affine3A::from_translation(Vec3::NEG_Y)
            * Affine3A::from_scale(self.scale / Vec2::new(self.sized.radius, self.sized.height / 2.0).xyx());
        let [side, top] = [[Vec3::NEG_Y, Vec3::Z], [Vec3::Z, Vec3::Y]].map(|[down, toward]| {
            let view = Affine3A::from_mat3_translation(
                Mat3::from_cols(Vec3::X, down, toward).transpose() * half,
                Vec3::splat(half),
            );
            raster::draw(&mesh, &self.skins, view * to_unit, CARD_SIDE)
        });
        // Holes take the mean colour, or filtering would rim every leaf with black.
        let total: Vec4 = side.iter().flatten().map(|fragment| fragment.color.extend(1.0)).sum();
        let pixel = |sample: &Option<raster::Fragment>| {
            sample.map_or((total / total.w.max(1.0)).with_w(0.0), |it| it.color.extend(1.0)).to_array().map(srgb_byte)
        };
        let rows = side.chunks(CARD_SIDE).zip(top.chunks(CARD_SIDE));
        let pixels: Vec<u8> = rows.flat_map(|(side, top)| side.iter().chain(top)).flat_map(pixel).collect();
        encode_png([2 * CARD_SIDE, CARD_SIDE], Pixel::Rgba8, &pixels)
    }

    /// Two upright cards that cross, and one that lies in the crown. Each has two faces, and all are lit as the crown is.
    fn cards(&self, scene: &mut Scene) -> Result<Mesh> {
        let (name, mut mesh, mut triangles) = (format!("{} from afar", self.model.name), Mesh::default(), Vec::new());
        let texture = Some(scene.add_texture(&name, &self.atlas()?, Sampler::USUAL));
        let material = scene.add_material(&Material { name: &name, texture, cutoff: Some(0.4), ..Material::MATT });
        let (upright, size) = (Vec3::Y * 0.5, Vec2::new(self.sized.radius, self.sized.height).xyx());
        for (middle, right, up, left_edge) in [
            (upright, Vec3::X, upright, 0.0),
            (upright, Vec3::Z, upright, 0.0),
            (Vec3::Y * CROWN, Vec3::X, -Vec3::Z, 0.5),
        ] {
            for side in [1.0, -1.0] {
                let (first, out) = (mesh.positions.len() as u32, right.cross(up).normalize() * side);
                for (u, v) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(u, v)| (u * side, v)) {
                    mesh.positions.push(((middle + right * u + up * v) * size).into());
                    mesh.normals.push((out * 0.6 + right * u * 0.5 + Vec3::Y * 0.7).normalize().into());
                    mesh.colors.push([1.0; 3]);
                    mesh.uvs.push([left_edge + 0.25 * (u + 1.0), 0.5 * (1.0 - v)]);
                }
                triangles.extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|corner| first + corner)));
            }
        }
        Ok(Mesh { parts: vec![(material, triangles)], ..mesh })
    }
}
