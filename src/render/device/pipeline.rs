//! Render and compute pipelines, which are built side by side on the thread pool.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use wgpu::{CompareFunction, TextureFormat};

use super::Gpu;
use super::shader::Shader;

pub(in crate::render) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// See `Layers` in `ground/pixel.wgsl`.
pub(in crate::render) const LAYERS: TextureFormat = TextureFormat::Rgba8Unorm;
/// See `common/visibility.wgsl`.
pub(in crate::render) const VISIBILITY: TextureFormat = TextureFormat::Rg32Uint;
/// See `common/gbuffer.wgsl`.
pub(in crate::render) const GBUFFER: [TextureFormat; 4] =
    [TextureFormat::Rgba8Unorm, TextureFormat::Rgb10a2Unorm, TextureFormat::Rgba8Unorm, MOTION];
pub(in crate::render) const MOTION: TextureFormat = TextureFormat::Rg16Float;
/// Linear light.
pub(in crate::render) const HDR: TextureFormat = TextureFormat::Rgba16Float;
const ADD: wgpu::BlendComponent =
    wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
const SUM: wgpu::BlendState = wgpu::BlendState { color: ADD, alpha: ADD };
const VEIL: wgpu::BlendState = wgpu::BlendState { color: wgpu::BlendComponent::OVER, alpha: ADD };

/// How a material shares its pixels with others.
#[derive(Clone, Copy)]
pub(in crate::render) enum Share {
    Whole,
    /// It is the first to be drawn, on its class and on all those before that.
    UpToClass,
    Added,
}

/// What a pipeline draws into. Depth is reversed everywhere, so the greater is the nearer.
#[derive(Clone, Copy)]
pub(in crate::render) enum Output {
    /// Depth and the visibility buffer.
    Visibility {
        back_faces: bool,
    },
    ShadowMap {
        back_faces: bool,
    },
    /// Each pixel's class, as a depth, and the layers of the ground.
    Classes,
    /// The G-buffer, on the pixels of one class.
    Material(Share),
    /// Light and perhaps motion, where the depth passes a comparison. The shader may read the depth buffer.
    Lit {
        compare: CompareFunction,
        has_motion: bool,
    },
    /// Light, premultiplied and laid over what is there. Its opacity is added to the alpha, which marks it as moving.
    Veil,
    /// Colour targets with no depth buffer.
    Plain(TextureFormat),
    Pair(TextureFormat),
    /// One of those, blended into what is there by its alpha.
    Blended(TextureFormat),
}

impl Output {
    fn targets(self) -> Vec<wgpu::ColorTargetState> {
        let blended = |format: TextureFormat, blend| wgpu::ColorTargetState { blend: Some(blend), ..format.into() };
        let unmoved = wgpu::ColorTargetState { write_mask: wgpu::ColorWrites::empty(), ..MOTION.into() };
        match self {
            Self::Visibility { .. } => vec![VISIBILITY.into()],
            Self::ShadowMap { .. } => vec![],
            Self::Classes => vec![LAYERS.into()],
            Self::Material(Share::Added) => GBUFFER.map(|format| blended(format, SUM)).into(),
            Self::Material(_) => GBUFFER.map(Into::into).into(),
            Self::Lit { has_motion, .. } => vec![HDR.into(), if has_motion { MOTION.into() } else { unmoved }],
            Self::Veil => vec![blended(HDR, VEIL), unmoved],
            Self::Plain(format) => vec![format.into()],
            Self::Pair(format) => vec![format.into(); 2],
            Self::Blended(format) => vec![blended(format, wgpu::BlendState::ALPHA_BLENDING)],
        }
    }

    fn depth(self) -> Option<wgpu::DepthStencilState> {
        let (compare, writes) = match self {
            Self::Visibility { .. } | Self::ShadowMap { .. } => (CompareFunction::Greater, true),
            Self::Classes => (CompareFunction::Always, true),
            Self::Material(Share::UpToClass) => (CompareFunction::GreaterEqual, false),
            Self::Material(_) => (CompareFunction::Equal, false),
            Self::Lit { compare, .. } => (compare, false),
            Self::Veil => (CompareFunction::Always, false),
            Self::Plain(_) | Self::Pair(_) | Self::Blended(_) => return None,
        };
        let slope_scale = if matches!(self, Self::ShadowMap { .. }) { -1.5 } else { 0.0 };
        Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(writes),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: wgpu::DepthBiasState { slope_scale, ..Default::default() },
        })
    }

    fn cull_mode(self) -> Option<wgpu::Face> {
        matches!(self, Self::Visibility { back_faces: false } | Self::ShadowMap { back_faces: false })
            .then_some(wgpu::Face::Back)
    }
}

/// Something that is there by the time that its workshop has closed.
pub(in crate::render) struct Built<T>(Arc<OnceLock<T>>);
pub(in crate::render) type Pipeline = Built<wgpu::RenderPipeline>;
pub(in crate::render) type Kernel = Built<wgpu::ComputePipeline>;

impl<T> Deref for Built<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.get().expect("its workshop has closed")
    }
}

pub(in crate::render) struct Workshop<'a, 's> {
    pub gpu: &'s Gpu,
    prelude: &'s str,
    scope: &'a rayon::Scope<'s>,
}

impl<'s> Workshop<'_, 's> {
    /// Returns once every pipeline that `order` asks for has been built.
    pub fn open<T>(gpu: &'s Gpu, prelude: &'s str, order: impl FnOnce(&Workshop<'_, 's>) -> T) -> T {
        rayon::in_place_scope(|scope| order(&Workshop { gpu, prelude, scope }))
    }

    pub fn program(&self, shader: &'static Shader) -> Program<'_, 's> {
        Program { workshop: self, shader, compiled: Arc::default() }
    }
}

type Compiled = (wgpu::ShaderModule, wgpu::PipelineLayout);

/// A shader, which makes pipelines from its entry points.
pub(in crate::render) struct Program<'a, 's> {
    workshop: &'a Workshop<'a, 's>,
    shader: &'static Shader,
    compiled: Arc<OnceLock<Compiled>>,
}

impl Program<'_, '_> {
    fn build<T: Send + Sync + 'static>(&self, make: impl FnOnce(&Gpu, &Compiled) -> T + Send + 'static) -> Built<T> {
        let (&Workshop { gpu, prelude, scope }, shader, built) = (self.workshop, self.shader, Built(Arc::default()));
        let (compiled, place) = (self.compiled.clone(), built.0.clone());
        scope.spawn(move |_| {
            let compiled = compiled.get_or_init(|| (shader.compile(&gpu.device, prelude), shader.layout(gpu)));
            _ = place.set(make(gpu, compiled));
        });
        built
    }

    pub fn pipeline(&self, vertex: &'static str, fragment: Option<&'static str>, output: Output) -> Pipeline {
        let label = format!("{} {vertex} {}", self.shader.name, fragment.unwrap_or_default());
        self.build(move |gpu, (module, layout)| {
            let (targets, options) = (output.targets().into_iter().map(Some).collect::<Vec<_>>(), Default::default);
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(&label),
                layout: Some(layout),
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
                primitive: wgpu::PrimitiveState { cull_mode: output.cull_mode(), ..Default::default() },
                depth_stencil: output.depth(),
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        })
    }

    /// A pipeline for one triangle over the whole target.
    pub fn whole_screen(&self, fragment: &'static str, output: Output) -> Pipeline {
        self.pipeline("whole_screen", Some(fragment), output)
    }

    pub fn kernel(&self, entry: &'static str) -> Kernel {
        self.build(move |gpu, (module, layout)| {
            gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry),
                layout: Some(layout),
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                cache: None,
            })
        })
    }
}
