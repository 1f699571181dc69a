//! The embedded shaders, and their includes.

use std::collections::BTreeMap;
use std::sync::Mutex;

use anyhow::Result;
use wgpu::naga;

use super::Gpu;
use super::bindings::GroupLayout;
use crate::foundation::{embedded, lock};

/// A file of `shaders/`, and its bind groups in order.
pub(in crate::render) struct Shader {
    pub name: &'static str,
    pub groups: &'static [GroupLayout],
}

/// A shader's whole text, and the file and line that each of its lines came from.
pub(in crate::render) struct Source {
    text: String,
    pub origins: Vec<(String, usize)>,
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
    pub fn validated(&self) -> Result<(naga::Module, naga::valid::ModuleInfo)> {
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
    pub fn source(&self, prelude: &str, early_depth: bool) -> Result<Source> {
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

    pub fn layout(&self, gpu: &Gpu) -> wgpu::PipelineLayout {
        let groups: Vec<_> = self.groups.iter().map(|group| group.create(gpu)).collect();
        gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(self.name),
            bind_group_layouts: &groups.iter().map(Some).collect::<Vec<_>>(),
            immediate_size: 0,
        })
    }

    /// Every loop of ours ends and no divisor is 0, so wgpu's guards against those are left out. The counter that it adds
    /// to each loop keeps drivers from unrolling any. Bounds are still checked.
    #[expect(unsafe_code, reason = "wgpu cannot tell that a loop ends")]
    pub fn compile(&self, device: &wgpu::Device, prelude: &str) -> wgpu::ShaderModule {
        let source = self.source(prelude, device.features().contains(wgpu::Features::SHADER_EARLY_DEPTH_TEST));
        let text = if embedded::IS_LIVE { self.live(source) } else { source.expect("a test builds every shader").text };
        let module =
            wgpu::ShaderModuleDescriptor { label: Some(self.name), source: wgpu::ShaderSource::Wgsl(text.into()) };
        let checks =
            wgpu::ShaderRuntimeChecks { force_loop_bounding: false, int_div_checks: false, ..Default::default() };
        // SAFETY: see above.
        unsafe { device.create_shader_module_trusted(module, checks) }
    }
}
