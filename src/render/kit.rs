//! Short ways to say the same things to wgpu.

use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BindingType, BufferUsages, TextureFormat, TextureUsages};

use super::art::Image;
use super::{Gpu, shader};
use crate::stream::Budget;

pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(super) const GBUFFER: [TextureFormat; 2] = [TextureFormat::Rgba8Unorm, TextureFormat::Rgb10a2Unorm];
/// Tone-mapped colour, stored as its square root.
pub(super) const COLOR: TextureFormat = TextureFormat::Rgb10a2Unorm;
pub(super) const HALF_FLOATS: TextureFormat = TextureFormat::Rgba16Float;

pub(super) const STORAGE: BindingType = buffer_binding(wgpu::BufferBindingType::Storage { read_only: true });
pub(super) const UNIFORM: BindingType = buffer_binding(wgpu::BufferBindingType::Uniform);
pub(super) const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
const FILTERED: wgpu::TextureSampleType = wgpu::TextureSampleType::Float { filterable: true };
pub(super) const TEXTURE: BindingType = texture_binding(FILTERED, wgpu::TextureViewDimension::D2);
pub(super) const TEXTURE_ARRAY: BindingType = texture_binding(FILTERED, wgpu::TextureViewDimension::D2Array);
pub(super) const VOLUME: BindingType = texture_binding(FILTERED, wgpu::TextureViewDimension::D3);
pub(super) const DEPTH_TEXTURE: BindingType =
    texture_binding(wgpu::TextureSampleType::Depth, wgpu::TextureViewDimension::D2);

const fn buffer_binding(ty: wgpu::BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

const fn texture_binding(
    sample_type: wgpu::TextureSampleType,
    view_dimension: wgpu::TextureViewDimension,
) -> BindingType {
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

/// What a pipeline draws into.
#[derive(Clone, Copy)]
pub(super) enum Output {
    /// The G-buffer, with back faces dropped if true.
    Surfaces(bool),
    ShadowMap,
    /// The whole of a colour target, where the depth buffer passes a comparison with the far plane.
    Screen(TextureFormat, Option<wgpu::CompareFunction>),
}

/// Builds the pipelines of one shader.
pub(super) struct Program<'a> {
    gpu: &'a Gpu,
    name: &'a str,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
}

impl<'a> Program<'a> {
    pub fn new(gpu: &'a Gpu, name: &'a str, budget: &Budget, groups: &[&wgpu::BindGroupLayout]) -> Self {
        let groups: Vec<_> = groups.iter().copied().map(Some).collect();
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(name),
            bind_group_layouts: &groups,
            immediate_size: 0,
        });
        Self { gpu, name, module: shader::compile(&gpu.device, name, budget), layout }
    }

    pub fn pipeline(&self, vertex: &str, fragment: Option<&str>, output: Output) -> wgpu::RenderPipeline {
        use wgpu::CompareFunction::{Greater, Less};
        let (colors, depth, cull): (&[TextureFormat], _, _) = match &output {
            Output::Surfaces(cull) => (&GBUFFER, Some((Greater, true)), *cull),
            Output::ShadowMap => (&[], Some((Less, true)), false),
            Output::Screen(format, compare) => {
                (std::slice::from_ref(format), compare.map(|compare| (compare, false)), false)
            }
        };
        let targets: Vec<_> = colors.iter().map(|&format| Some(format.into())).collect();
        let bias = wgpu::DepthBiasState {
            slope_scale: if matches!(output, Output::ShadowMap) { 1.5 } else { 0.0 },
            ..Default::default()
        };
        let (module, compilation_options) = (&self.module, wgpu::PipelineCompilationOptions::default);
        self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&format!("{} {vertex} {}", self.name, fragment.unwrap_or_default())),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: compilation_options(),
                buffers: &[],
            },
            fragment: fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: compilation_options(),
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState { cull_mode: cull.then_some(wgpu::Face::Back), ..Default::default() },
            depth_stencil: depth.map(|(compare, write)| wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(write),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias,
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// A storage buffer that is refilled every frame, and grows to fit.
pub(super) struct List {
    label: &'static str,
    pub buffer: wgpu::Buffer,
}

impl List {
    pub fn new(gpu: &Gpu, label: &'static str) -> Self {
        Self { label, buffer: gpu.empty_buffer(label, 1 << 16, BufferUsages::STORAGE | BufferUsages::COPY_DST) }
    }

    pub fn fill<T: bytemuck::Pod>(&mut self, gpu: &Gpu, items: &[T]) -> BindingResource<'_> {
        if size_of_val(items) as u64 > self.buffer.size() {
            self.buffer = gpu.empty_buffer(self.label, size_of_val(items).next_power_of_two(), self.buffer.usage());
        }
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::cast_slice(items));
        self.buffer.as_entire_binding()
    }
}

impl Gpu {
    pub(super) fn layout(&self, label: &str, types: &[BindingType]) -> wgpu::BindGroupLayout {
        let entry = |(binding, &ty)| {
            let visibility =
                if ty == STORAGE { wgpu::ShaderStages::VERTEX } else { wgpu::ShaderStages::VERTEX_FRAGMENT };
            wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
        };
        let entries: Vec<_> = (0..).zip(types).map(entry).collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
    }

    pub(super) fn group<const N: usize>(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: [BindingResource; N],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
    }

    pub(super) fn empty_buffer(&self, label: &str, size: usize, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: size as u64,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(super) fn buffer<T: bytemuck::Pod>(&self, label: &str, items: &[T], usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some(label),
            contents: bytemuck::cast_slice(items),
            usage,
        })
    }

    /// `size` is the width, height, layers and mip levels.
    pub(super) fn texture(
        &self,
        label: &str,
        size: [u32; 4],
        format: TextureFormat,
        usage: TextureUsages,
    ) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: size[2] },
            mip_level_count: size[3],
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }

    pub(super) fn target(&self, label: &str, [width, height]: [u32; 2], format: TextureFormat) -> wgpu::TextureView {
        self.texture(label, [width, height, 1, 1], format, TextureUsages::RENDER_ATTACHMENT)
    }

    /// Writes a box of texels, given its corner and its width, height and layers.
    pub(super) fn write<T: bytemuck::Pod>(
        &self,
        view: &wgpu::TextureView,
        mip_level: u32,
        [x, y, z]: [u32; 3],
        size: [u32; 3],
        texels: &[T],
    ) {
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                mip_level,
                origin: wgpu::Origin3d { x, y, z },
                ..view.texture().as_image_copy()
            },
            bytemuck::cast_slice(texels),
            wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(size[0] * size_of::<T>() as u32),
                rows_per_image: Some(size[1]),
            },
            wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: size[2] },
        );
    }

    /// A cube of bytes.
    pub(super) fn volume(&self, label: &str, side: u32, bytes: &[u8]) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers: side },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D3,
            format: TextureFormat::R8Unorm,
            usage: TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let texture = self.device.create_texture_with_data(&self.queue, &descriptor, Default::default(), bytes);
        texture.create_view(&Default::default())
    }

    /// An array texture from each layer's mip levels.
    pub(super) fn pictures(&self, label: &str, layers: &[Vec<Image>]) -> wgpu::TextureView {
        let size = [layers[0][0].width, layers[0][0].height, layers.len(), layers[0].len()].map(|v| v as u32);
        let view = self.texture(label, size, TextureFormat::Rgba8Unorm, TextureUsages::COPY_DST);
        for (layer, mips) in (0..).zip(layers) {
            for (level, image) in (0..).zip(mips) {
                self.write(&view, level, [0, 0, layer], [image.width as u32, image.height as u32, 1], &image.texels);
            }
        }
        view
    }
}

/// What a pass does with its depth buffer.
#[derive(Clone, Copy)]
pub(super) enum Depth<'a> {
    None,
    Clear(&'a wgpu::TextureView, f32),
    Keep(&'a wgpu::TextureView),
    ReadOnly(&'a wgpu::TextureView),
}

/// Begins a pass. It clears its colour targets unless it keeps its depth buffer.
pub(super) fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    colors: &[&wgpu::TextureView],
    depth: Depth,
    timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
) -> wgpu::RenderPass<'a> {
    let store = wgpu::StoreOp::Store;
    let load =
        if matches!(depth, Depth::Keep(_)) { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(wgpu::Color::BLACK) };
    let color = |&view| {
        Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store },
        })
    };
    let depth = match depth {
        Depth::None => None,
        Depth::Clear(view, value) => Some((view, Some(wgpu::LoadOp::Clear(value)))),
        Depth::Keep(view) => Some((view, Some(wgpu::LoadOp::Load))),
        Depth::ReadOnly(view) => Some((view, None)),
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &colors.iter().map(color).collect::<Vec<_>>(),
        depth_stencil_attachment: depth.map(|(view, load)| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: load.map(|load| wgpu::Operations { load, store }),
            stencil_ops: None,
        }),
        timestamp_writes,
        ..Default::default()
    })
}

pub(super) fn view(view: &wgpu::TextureView) -> BindingResource<'_> {
    BindingResource::TextureView(view)
}
