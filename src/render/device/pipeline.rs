//! Render pipelines.

use wgpu::{CompareFunction, TextureFormat};

use super::Gpu;
use super::shader::Shader;

pub(in crate::render) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(in crate::render) const GBUFFER: [TextureFormat; 2] = [TextureFormat::Rgba8Unorm, TextureFormat::Rgb10a2Unorm];
/// Linear light.
pub(in crate::render) const HDR: TextureFormat = TextureFormat::Rgba16Float;
const VEIL: wgpu::BlendState = wgpu::BlendState {
    color: wgpu::BlendComponent::OVER,
    alpha: wgpu::BlendComponent {
        src_factor: wgpu::BlendFactor::Constant,
        dst_factor: wgpu::BlendFactor::One,
        operation: wgpu::BlendOperation::Add,
    },
};

/// What a pipeline draws into.
#[derive(Clone, Copy)]
pub(in crate::render) enum Output {
    GBuffer {
        back_faces: bool,
    },
    ShadowMap,
    /// Light, where the depth passes a comparison. The depth buffer is left alone, so that the shader can read it.
    Lit(CompareFunction),
    /// The same, premultiplied and laid over what is there. Its opacity times the blend constant is added to the
    /// alpha, which marks the pixel as moving.
    Veil(CompareFunction),
    /// A colour target with no depth buffer.
    Plain(TextureFormat),
    /// The same, blended into what is there by its alpha.
    Blended(TextureFormat),
}

/// A compiled shader, which makes pipelines from its entry points.
pub(in crate::render) struct Program<'a> {
    gpu: &'a Gpu,
    name: &'static str,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
}

impl<'a> Program<'a> {
    pub fn new(gpu: &'a Gpu, shader: &Shader, prelude: &str) -> Self {
        let groups: Vec<_> = shader.groups.iter().map(|group| group.create(gpu)).collect();
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(shader.name),
            bind_group_layouts: &groups.iter().map(Some).collect::<Vec<_>>(),
            immediate_size: 0,
        });
        Self { gpu, name: shader.name, module: shader.compile(&gpu.device, prelude), layout }
    }

    pub fn pipeline(&self, vertex: &str, fragment: Option<&str>, output: Output) -> wgpu::RenderPipeline {
        let (colors, depth): (&[TextureFormat], _) = match &output {
            Output::GBuffer { .. } => (&GBUFFER, Some((CompareFunction::Greater, true))),
            Output::ShadowMap => (&[], Some((CompareFunction::Less, true))),
            Output::Lit(compare) | Output::Veil(compare) => (&[HDR], Some((*compare, false))),
            Output::Plain(format) | Output::Blended(format) => (std::slice::from_ref(format), None),
        };
        let blend = match output {
            Output::Blended(_) => Some(wgpu::BlendState::ALPHA_BLENDING),
            Output::Veil(_) => Some(VEIL),
            _ => None,
        };
        let targets: Vec<_> =
            colors.iter().map(|&format| Some(wgpu::ColorTargetState { blend, ..format.into() })).collect();
        let cull_mode = matches!(output, Output::GBuffer { back_faces: false }).then_some(wgpu::Face::Back);
        let slope_scale = if matches!(output, Output::ShadowMap) { 1.5 } else { 0.0 };
        let (module, options) = (&self.module, wgpu::PipelineCompilationOptions::default);
        self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&format!("{} {vertex} {}", self.name, fragment.unwrap_or_default())),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: options(),
                buffers: &[],
            },
            fragment: fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: options(),
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth_stencil: depth.map(|(compare, write)| wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(write),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: wgpu::DepthBiasState { slope_scale, ..Default::default() },
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }

    /// A pipeline for one triangle over the whole target.
    pub fn whole_screen(&self, fragment: &str, output: Output) -> wgpu::RenderPipeline {
        self.pipeline("whole_screen", Some(fragment), output)
    }
}
