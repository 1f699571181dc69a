//! A model as a glTF file of its own, with a node for each level of detail.

use anyhow::Result;
use glam::Vec3;
use serde_json::{Value, json};

use super::looks::{Looks, foliage};
use crate::catalogue::{Catalogue, Detail, IMPOSTOR_BARK, IMPOSTOR_VIEWS, Image, Model, SizedModel, linear, srgb_byte};
use crate::export::naming::file_stem;
use crate::formats::glb::{Material, Mesh, Scene};
use crate::formats::image::{Pixel, encode_png};

/// How far off each level is last seen, in the model's spans. The meshes' distances grow with its importance.
const REACHES: [f32; 4] = [0.6, 2.5, 10.0, 130.0];
/// The height of the card that is seen from above, over the model's.
const CROWN: f32 = 0.4;

fn has_cards(model: &Model) -> bool {
    model.file().map_or(!model.is_solid(), |file| file.is_foliage())
}

pub(super) fn path(catalogue: &Catalogue, sized: &SizedModel) -> String {
    let (model, SizedModel { height, radius, color, .. }) = (&catalogue.models[sized.model], sized);
    let hash = crate::foundation::math::fingerprint(&(model.file().map(|file| file.hash), height, radius, color));
    format!("models/{}-{:08x}.glb", file_stem(&model.name), hash as u32)
}

/// Its entry in the manifest.
pub(super) fn describe(catalogue: &Catalogue, sized: &SizedModel) -> Value {
    let (model, span) = (&catalogue.models[sized.model], sized.height.max(2.0 * sized.radius));
    let farthest = REACHES[3] * span;
    let mut reaches: Vec<_> =
        REACHES[..3].iter().map(|reach| (reach * span * model.importance()).min(farthest)).collect();
    reaches.truncate(if has_cards(model) { 3 } else { 2 });
    reaches.push(farthest);
    let solid = model.collider_radius(sized.height, sized.radius).unwrap_or(0.0);
    let [height, radius, solid] = [sized.height, sized.radius, solid].map(millimetres);
    let reaches: Vec<_> = reaches.into_iter().map(millimetres).collect();
    json!({ "name": model.name, "file": path(catalogue, sized), "height": height, "radius": radius, "colliderRadius": solid, "lodDistances": reaches })
}

fn millimetres(metres: f32) -> f64 {
    (f64::from(metres) * 1000.0).round() / 1000.0
}

pub(super) fn scene(catalogue: &Catalogue, sized: &SizedModel) -> Result<Scene> {
    let (mut scene, mut looks, model) = (Scene::default(), Looks::new(catalogue), &catalogue.models[sized.model]);
    let name = |level: usize| format!("{}_LOD{level}", file_stem(&model.name));
    for detail in Detail::ALL {
        let mesh = looks.model(&mut scene, sized, 0, detail)?;
        scene.add_fixture(&name(detail as usize), &mesh);
    }
    if has_cards(model) {
        let mesh = cards(&mut scene, model, sized)?;
        scene.add_fixture(&name(Detail::ALL.len()), &mesh);
    }
    Ok(scene)
}

/// Its impostors from the side and from above, next to each other.
fn atlas(model: &Model, sized: &SizedModel) -> Result<Vec<u8>> {
    let [side, top]: [&Image; 2] = [0, IMPOSTOR_VIEWS - 1].map(|view| &model.impostors()[view][0]);
    let color = |texel: &[u8; 4]| {
        let stored = Vec3::new(texel[0].into(), texel[1].into(), texel[2].into()) / 255.0;
        let brightness = (stored.z - IMPOSTOR_BARK) / (1.0 - IMPOSTOR_BARK);
        match (model.file(), brightness < 0.0) {
            (Some(_), _) => stored * stored * linear(sized.color),
            (None, true) => linear(model.bark) * 0.6,
            (None, false) => foliage(linear(sized.color), Vec3::ZERO, brightness, 0.0),
        }
    };
    // Holes take the mean colour, or filtering would rim every leaf with black.
    let total: glam::Vec4 = side.texels.iter().filter(|texel| texel[3] > 0).map(|texel| color(texel).extend(1.0)).sum();
    let mean = total.truncate() / total.w.max(1.0);
    let pixel = |texel: &[u8; 4]| {
        let [r, g, b] = if texel[3] > 0 { color(texel) } else { mean }.to_array().map(srgb_byte);
        [r, g, b, texel[3]]
    };
    let rows = side.texels.chunks(side.width).zip(top.texels.chunks(top.width));
    let pixels: Vec<u8> = rows.flat_map(|(side, top)| side.iter().chain(top)).flat_map(pixel).collect();
    encode_png([2 * side.width, side.height], Pixel::Rgba8, &pixels)
}

/// Two upright cards that cross, and one that lies in the crown. Each has two faces, and all are lit as the crown is.
fn cards(scene: &mut Scene, model: &Model, sized: &SizedModel) -> Result<Mesh> {
    let (name, mut mesh, mut triangles) = (format!("{} from afar", model.name), Mesh::default(), Vec::new());
    let texture = Some(scene.add_texture(&name, &atlas(model, sized)?));
    let material = scene.add_material(&Material { name: &name, texture, cutoff: Some(0.4), ..Material::MATT });
    let (upright, size) = (Vec3::Y * 0.5, Vec3::new(sized.radius, sized.height, sized.radius));
    for (middle, right, up, left_edge) in
        [(upright, Vec3::X, upright, 0.0), (upright, Vec3::Z, upright, 0.0), (Vec3::Y * CROWN, Vec3::X, -Vec3::Z, 0.5)]
    {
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
