//! The embedded shaders, with their includes and the definitions that they share with Rust.

use std::fmt::Write;

use super::art::{Card, DETAIL_SIZE, DETAIL_SLOPE, DETAILS, IMPOSTOR_BARK, IMPOSTOR_VIEWS, IMPOSTOR_WIDTH, MeshVertex};
use super::frame::{Frame, OVERLAYS};
use super::{atmosphere, grass, meshes, shadows, terrain};
use crate::stream::{self, Budget, Kind, Layout, Patch, Prop};

macro_rules! embed {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../../shaders/", $name, ".wgsl")))),*] };
}

const SOURCES: [(&str, &str); 17] = embed!(
    "accumulate" "air" "chunks" "clouds" "frame" "gbuffer" "grass" "impostors" "lighting" "meshes" "nearby" "present"
    "props" "shadow_space" "shadows" "surface" "terrain"
);

const STRUCTS: [Layout; 5] = [Frame::LAYOUT, Patch::LAYOUT, Prop::LAYOUT, MeshVertex::LAYOUT, grass::Lawn::LAYOUT];

fn prelude(budget: &Budget) -> String {
    let floats = [
        ("NEAR", stream::NEAR),
        ("CHUNK_CELLS", stream::CHUNK_CELLS as f32),
        ("PATCH_QUADS", stream::PATCH_QUADS as f32),
        ("SHORE_SCALE", stream::SHORE_SCALE),
        ("FASTEST_CURRENT", stream::FASTEST_CURRENT),
        ("CROWD_PIXELS", stream::CROWD_PIXELS),
        ("MIRROR_WARP_SIZE", stream::MIRROR_WARP[0]),
        ("MIRROR_WARP_HEIGHT", stream::MIRROR_WARP[1]),
        ("MIRROR_THINNING", stream::MIRROR_THINNING),
        ("DETAIL_SIZE", DETAIL_SIZE as f32),
        ("DETAIL_SLOPE", DETAIL_SLOPE),
        ("IMPOSTOR_VIEWS", IMPOSTOR_VIEWS as f32),
        ("IMPOSTOR_WIDTH", IMPOSTOR_WIDTH as f32),
        ("IMPOSTOR_BARK", IMPOSTOR_BARK),
        ("BARK_CARD", Card::Bark as u32 as f32),
        ("MESH_FADE", meshes::FADE),
        ("SOLID_IMPORTANCE", meshes::SOLID_IMPORTANCE),
        ("SKY_SIZE", atmosphere::SKY_SIZE as f32),
        ("SHADOW_SIZE", budget.shadow_size as f32),
        ("NEAR_SHADOW_CORE", shadows::NEAR_CORE),
        ("GRASS_DENSITY", budget.grass),
        ("GRASS_REACH", budget.grass_reach),
        ("GRASS_NEAR", grass::NEAR),
        ("STONES_PER_BLADE", grass::STONES_PER_BLADE),
        ("ROAD_ROUGHNESS", (crate::world::Material::ROAD_ROUGHNESS + 0.03) as f32),
    ];
    let counts = [
        ("MIRRORS", stream::MIRRORS as u32),
        ("VARIANTS", stream::VARIANTS),
        ("FIRST_SOLID_MODEL", Kind::Rock as u32 * stream::VARIANTS),
        ("SKIRT_VERTICES", terrain::SKIRT_VERTICES.into()),
        ("SHADOW_TAPS", budget.shadow_taps),
        ("OCCLUSION_TAPS", budget.occlusion_taps),
        ("CLOUD_STEPS", budget.cloud_steps),
        ("REFLECTION_STEPS", budget.reflection_steps),
    ];
    let mut text: String = STRUCTS.iter().map(Layout::wgsl).collect();
    let mut define = |name: &str, value: String| _ = writeln!(text, "const {name} = {value};");
    floats.into_iter().for_each(|(name, value)| define(name, format!("{value:?}")));
    counts.into_iter().for_each(|(name, value)| define(name, format!("{value}u")));
    DETAILS.iter().enumerate().for_each(|(layer, (name, _))| define(&format!("DETAIL_{name}"), format!("{layer}i")));
    OVERLAYS.iter().zip(1..).for_each(|(name, number)| define(&format!("OVERLAY_{name}"), format!("{number}u")));
    let needs = budget.needs;
    let switches = [
        ("ANISOTROPIC", budget.anisotropy > 1),
        ("HAS_WATER", needs.water),
        ("HAS_NEAR_SHADOWS", needs.near_shadows),
        ("HAS_OVERLAY", needs.overlay),
        ("HAS_MIST_SEA", needs.mist_sea),
    ];
    switches.into_iter().for_each(|(name, on)| define(name, on.to_string()));
    text
}

/// A shader's whole text, and the file and line that each of its lines came from.
struct Source {
    text: String,
    origins: Vec<(&'static str, usize)>,
    early_depth: bool,
}

impl Source {
    fn new(name: &str, budget: &Budget, early_depth: bool) -> Self {
        let text = prelude(budget);
        let mut source = Self { origins: vec![("the prelude", 0); text.lines().count()], text, early_depth };
        source.include(name);
        source
    }

    /// `#include NAME` takes in a file once. `#early_depth` marks a fragment shader that never discards; some
    /// adapters reject its hidden pixels early only if told so.
    fn include(&mut self, name: &str) {
        let &(name, text) =
            SOURCES.iter().find(|source| source.0 == name).unwrap_or_else(|| panic!("there is no shader {name}"));
        if self.origins.iter().any(|origin| origin.0 == name) {
            return;
        }
        for (line, number) in text.lines().zip(1..) {
            match line.strip_prefix("#include ") {
                Some(other) => self.include(other),
                None if line == "#early_depth" && !self.early_depth => {}
                None => {
                    self.text += if line == "#early_depth" { "@early_depth_test(force)" } else { line };
                    self.text.push('\n');
                    self.origins.push((name, number));
                }
            }
        }
    }
}

pub(super) fn compile(device: &wgpu::Device, name: &str, budget: &Budget) -> wgpu::ShaderModule {
    let source = Source::new(name, budget, device.features().contains(wgpu::Features::SHADER_EARLY_DEPTH_TEST));
    device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some(name),
        source: wgpu::ShaderSource::Wgsl(source.text.into()),
    })
}

#[cfg(test)]
mod tests {
    use wgpu::naga;

    use super::*;
    use crate::stream::Quality;

    fn validated(name: &str, quality: Quality) -> naga::Module {
        let source = Source::new(name, &quality.budget(), false);
        let place =
            |location: Option<naga::SourceLocation>| location.map(|at| source.origins[at.line_number as usize - 1]);
        let module = naga::front::wgsl::parse_str(&source.text)
            .unwrap_or_else(|error| panic!("{:?}: {error}", place(error.location(&source.text))));
        let mut validator =
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::default());
        validator
            .validate(&module)
            .unwrap_or_else(|error| panic!("{:?}: {error:?}", place(error.location(&source.text))));
        module
    }

    #[test]
    fn every_shader_is_valid_at_every_quality() {
        for (name, _) in SOURCES {
            for quality in [Quality::Low, Quality::Medium, Quality::High] {
                assert!(!validated(name, quality).functions.is_empty(), "{name}");
            }
        }
    }

    #[test]
    fn shared_structs_are_laid_out_alike() {
        let module = validated("frame", Quality::Low);
        for layout in STRUCTS {
            let (_, found) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(layout.name)).unwrap();
            let naga::TypeInner::Struct { members, span } = &found.inner else {
                panic!("{} is no struct", layout.name)
            };
            let offsets: Vec<_> =
                members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect();
            assert_eq!(offsets, layout.fields.iter().map(|field| (field.0, field.2)).collect::<Vec<_>>());
            assert_eq!(*span as usize, layout.size, "{}", layout.name);
        }
    }
}
