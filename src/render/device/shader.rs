//! The embedded shaders, and their includes.

use std::collections::BTreeMap;
use std::sync::Mutex;

use anyhow::Result;
use wgpu::naga;

use super::bindings::GroupLayout;
use crate::foundation::{embedded, lock};

/// A file of `shaders/`, and its bind groups in order.
pub(in crate::render) struct Shader {
    pub name: &'static str,
    pub groups: &'static [GroupLayout],
}

/// A shader's whole text, and the file and line that each of its lines came from.
struct Source {
    text: String,
    origins: Vec<(String, usize)>,
    early_depth: bool,
}

impl Source {
    /// `#include NAME` takes in a file once. `#early_depth` marks a fragment shader that never discards; some
    /// adapters reject its hidden pixels early only if told so.
    fn include(&mut self, name: &str) -> Result<()> {
        if self.origins.iter().any(|origin| origin.0 == name) {
            return Ok(());
        }
        for (line, number) in embedded::text(&format!("shaders/{name}.wgsl"))?.lines().zip(1..) {
            match line.strip_prefix("#include ") {
                Some(other) => self.include(other)?,
                None if line == "#early_depth" && !self.early_depth => {}
                None => {
                    self.text += if line == "#early_depth" { "@early_depth_test(force)" } else { line };
                    self.text.push('\n');
                    self.origins.push((name.into(), number));
                }
            }
        }
        Ok(())
    }

    /// An error names the file and the line.
    fn validated(&self) -> Result<(naga::Module, naga::valid::ModuleInfo)> {
        let fault = |location: Option<naga::SourceLocation>, error: anyhow::Error| {
            let (file, line) = &self.origins[location.map_or(0, |at| at.line_number as usize - 1)];
            error.context(format!("{file}:{line}"))
        };
        let module = naga::front::wgsl::parse_str(&self.text)
            .map_err(|error| fault(error.location(&self.text), error.into()))?;
        let mut validator = naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::all());
        let info = validator.validate(&module).map_err(|error| fault(error.location(&self.text), error.into()))?;
        Ok((module, info))
    }
}

impl Shader {
    fn source(&self, prelude: &str, early_depth: bool) -> Result<Source> {
        let mut text = prelude.to_owned();
        text.extend(self.groups.iter().enumerate().map(|(index, group)| group.wgsl(index)));
        let mut source = Source { origins: vec![("the prelude".into(), 0); text.lines().count()], text, early_depth };
        source.include(self.name)?;
        Ok(source)
    }

    /// A change that is not valid is reported, and the last valid text is used.
    fn live(&self, source: Result<Source>) -> String {
        static VALID: Mutex<BTreeMap<&str, String>> = Mutex::new(BTreeMap::new());
        match source.and_then(|source| source.validated().map(|_| source)) {
            Ok(source) => _ = lock(&VALID).insert(self.name, source.text),
            Err(error) => eprintln!("{error:#}"),
        }
        lock(&VALID).get(self.name).cloned().unwrap_or_default()
    }

    pub fn compile(&self, device: &wgpu::Device, prelude: &str) -> wgpu::ShaderModule {
        let source = self.source(prelude, device.features().contains(wgpu::Features::SHADER_EARLY_DEPTH_TEST));
        let text = if embedded::IS_LIVE { self.live(source) } else { source.expect("a test builds every shader").text };
        device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(self.name),
            source: wgpu::ShaderSource::Wgsl(text.into()),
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

    fn sources() -> impl Iterator<Item = (String, String)> {
        crate::tests::files("shaders").into_iter().map(|(name, text)| (name.replace(".wgsl", ""), text))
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
                let source = shader.source(&prelude(&budget), false).unwrap();
                let (module, info) = source.validated().unwrap();
                assert!(!module.entry_points.is_empty(), "{}", shader.name);

                let (options, every_entry) = (hlsl::Options::default(), hlsl::PipelineOptions::default());
                let written = hlsl::Writer::new(String::new(), &options, &every_entry).write(&module, &info, None);
                assert!(written.expect(shader.name).entry_point_names.iter().all(Result::is_ok), "{}", shader.name);
                let options = msl::Options { lang_version: (2, 1), ..msl::Options::default() };
                let written = msl::write_string(&module, &info, &options, &msl::PipelineOptions::default());
                assert!(written.expect(shader.name).1.entry_point_names.iter().all(Result::is_ok), "{}", shader.name);
                files.extend(source.origins.into_iter().map(|origin| origin.0));
            }
        }
        assert_eq!(sources().map(|source| source.0).find(|name| !files.contains(name)), None);
    }

    #[test]
    fn shared_structs_are_laid_out_alike() {
        let (module, _) = SHADERS[0].source(&prelude(&Quality::Low.budget()), false).unwrap().validated().unwrap();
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
        for (name, text) in sources() {
            assert_eq!(text.lines().find(starts_on_frame), None, "{name}");
        }
    }

    #[test]
    fn shader_functions_fit_on_a_screen() {
        for (name, text) in sources() {
            assert_eq!(text.lines().find(|line| line.len() > 110), None, "{name}");
            for function in text.split("\nfn ").skip(1) {
                let lines = function.lines().take_while(|&line| line != "}").count();
                assert!(lines <= 40, "{name}: {} has {lines} lines", function.lines().next().unwrap());
            }
        }
    }
}
