//! The embedded shaders, and their includes.

use super::bindings::GroupLayout;

macro_rules! embed {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../../shaders/", $name, ".wgsl")))),*] };
}

const SOURCES: &[(&str, &str)] = embed!(
    "accumulate" "exposure" "grass" "impostors" "lighting" "meshes" "present" "shadows" "terrain" "vapor"
    "water"
    "common/bark" "common/chunks" "common/frame" "common/gbuffer" "common/patches" "common/patterns" "common/props"
    "common/scales" "common/season" "common/shadow_space" "common/shelter" "common/skins" "common/zones"
    "cover/blades" "cover/ferns" "cover/flowers" "cover/herbs" "cover/litter" "cover/root" "cover/stones"
    "ground/ground" "ground/moss" "ground/own" "ground/rock" "ground/sculpting" "ground/snow" "ground/soil"
    "ground/spot" "ground/sward" "ground/ways"
    "light/air" "light/clouds" "light/cumulus" "light/light" "light/nearby" "light/shafts" "light/sky" "light/sunlight"
    "water/ice" "water/sea"
);

/// A file of `shaders/`, and its bind groups in order.
pub(in crate::render) struct Shader {
    pub name: &'static str,
    pub groups: &'static [GroupLayout],
}

/// A shader's whole text, and the file and line that each of its lines came from.
struct Source {
    text: String,
    origins: Vec<(&'static str, usize)>,
    early_depth: bool,
}

impl Source {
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

impl Shader {
    fn source(&self, prelude: &str, early_depth: bool) -> Source {
        let mut text = prelude.to_owned();
        text.extend(self.groups.iter().enumerate().map(|(index, group)| group.wgsl(index)));
        let mut source = Source { origins: vec![("the prelude", 0); text.lines().count()], text, early_depth };
        source.include(self.name);
        source
    }

    pub fn compile(&self, device: &wgpu::Device, prelude: &str) -> wgpu::ShaderModule {
        let source = self.source(prelude, device.features().contains(wgpu::Features::SHADER_EARLY_DEPTH_TEST));
        device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(self.name),
            source: wgpu::ShaderSource::Wgsl(source.text.into()),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use naga::back::{hlsl, msl};

    use super::*;
    use crate::render::passes::SHADERS;
    use crate::render::prelude::{STRUCTS, prelude};
    use crate::stream::{Budget, Quality, ShaderFeatures};
    use crate::world::Season;

    fn validated(source: &Source) -> (naga::Module, naga::valid::ModuleInfo) {
        let place =
            |location: Option<naga::SourceLocation>| location.map(|at| source.origins[at.line_number as usize - 1]);
        let module = naga::front::wgsl::parse_str(&source.text)
            .unwrap_or_else(|error| panic!("{:?}: {error}", place(error.location(&source.text))));
        let mut validator =
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::default());
        let info = validator
            .validate(&module)
            .unwrap_or_else(|error| panic!("{:?}: {error:?}", place(error.location(&source.text))));
        (module, info)
    }

    /// Each quality, without the features that a world can turn on, and with all of them.
    fn budgets() -> impl Iterator<Item = Budget> {
        [Quality::Low, Quality::Medium, Quality::High].into_iter().map(Quality::budget).flat_map(|plain| {
            let features =
                ShaderFeatures { own_models: true, own_ground: true, season: Season::Winter, ..plain.features };
            [plain, Budget { features, ..plain }]
        })
    }

    #[test]
    fn every_shader_is_valid_and_translates_for_dx12_and_metal() {
        let mut files = HashSet::new();
        for shader in SHADERS {
            for budget in budgets() {
                let source = shader.source(&prelude(&budget), false);
                let (module, info) = validated(&source);
                assert!(!module.entry_points.is_empty(), "{}", shader.name);

                let (options, every_entry) = (hlsl::Options::default(), hlsl::PipelineOptions::default());
                let written = hlsl::Writer::new(String::new(), &options, &every_entry).write(&module, &info, None);
                assert!(written.expect(shader.name).entry_point_names.iter().all(Result::is_ok), "{}", shader.name);
                let options = msl::Options { lang_version: (2, 1), ..msl::Options::default() };
                let written = msl::write_string(&module, &info, &options, &msl::PipelineOptions::default());
                assert!(written.expect(shader.name).1.entry_point_names.iter().all(Result::is_ok), "{}", shader.name);
                files.extend(source.origins.iter().map(|origin| origin.0));
            }
        }
        assert_eq!(SOURCES.iter().find(|source| !files.contains(source.0)).map(|source| source.0), None);
    }

    #[test]
    fn shared_structs_are_laid_out_alike() {
        let (module, _) = validated(&SHADERS[0].source(&prelude(&Quality::Low.budget()), false));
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

    /// See `holds` in `common/frame.wgsl`.
    #[test]
    fn no_shader_branches_on_the_frame_alone() {
        let starts_on_frame =
            |line: &&str| ["if frame.", "if all(frame.", "if any(frame."].iter().any(|start| line.contains(start));
        for (name, text) in SOURCES {
            assert_eq!(text.lines().find(starts_on_frame), None, "{name}");
        }
    }

    #[test]
    fn shader_functions_fit_on_a_screen() {
        for (name, text) in SOURCES {
            assert_eq!(text.lines().find(|line| line.len() > 110), None, "{name}");
            for function in text.split("\nfn ").skip(1) {
                let lines = function.lines().take_while(|&line| line != "}").count();
                assert!(lines <= 40, "{name}: {} has {lines} lines", function.lines().next().unwrap());
            }
        }
    }
}
