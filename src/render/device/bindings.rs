//! Bind groups whose entries have names. One declaration gives the layout, the WGSL, and a struct to fill in.

use wgpu::{BindingType, ShaderStages, TextureSampleType, TextureViewDimension};

use super::Gpu;

/// The bytes between the items of an [`Slot::indexed`] buffer, which suits every adapter.
pub(in crate::render) const STRIDE: u32 = 256;

/// A kind of entry, as wgpu and as WGSL say it.
#[derive(Clone, Copy)]
pub(in crate::render) struct Slot {
    ty: BindingType,
    address_space: &'static str,
    wgsl_type: &'static str,
}

impl Slot {
    const FILTERED: TextureSampleType = TextureSampleType::Float { filterable: true };
    pub const TEXTURE: Self = Self::texture(Self::FILTERED, TextureViewDimension::D2, "texture_2d<f32>");
    pub const LAYERS: Self = Self::texture(Self::FILTERED, TextureViewDimension::D2Array, "texture_2d_array<f32>");
    pub const VOLUME: Self = Self::texture(Self::FILTERED, TextureViewDimension::D3, "texture_3d<f32>");
    pub const WORDS: Self = Self::texture(TextureSampleType::Uint, TextureViewDimension::D2, "texture_2d<u32>");
    pub const DEPTH_LAYERS: Self =
        Self::texture(TextureSampleType::Depth, TextureViewDimension::D2Array, "texture_depth_2d_array");
    pub const DEPTH: Self = Self::texture(TextureSampleType::Depth, TextureViewDimension::D2, "texture_depth_2d");
    /// For compute shaders alone.
    pub const WRITABLE_VOLUME: Self = Self {
        ty: BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: wgpu::TextureFormat::Rgba16Float,
            view_dimension: TextureViewDimension::D3,
        },
        address_space: "",
        wgsl_type: "texture_storage_3d<rgba16float, write>",
    };
    pub const SAMPLER: Self = Self::sampler(wgpu::SamplerBindingType::Filtering, "sampler");
    pub const COMPARISON: Self = Self::sampler(wgpu::SamplerBindingType::Comparison, "sampler_comparison");

    pub const fn uniform(wgsl_type: &'static str) -> Self {
        Self::buffer(wgpu::BufferBindingType::Uniform, "<uniform>", wgsl_type)
    }

    pub const fn storage(wgsl_type: &'static str) -> Self {
        Self::buffer(wgpu::BufferBindingType::Storage { read_only: true }, "<storage>", wgsl_type)
    }

    /// For compute shaders alone.
    pub const fn writable(wgsl_type: &'static str) -> Self {
        Self::buffer(wgpu::BufferBindingType::Storage { read_only: false }, "<storage, read_write>", wgsl_type)
    }

    /// One item of a buffer of many, which is picked when the group is set.
    pub const fn indexed(wgsl_type: &'static str) -> Self {
        let ty = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        Self { ty, ..Self::uniform(wgsl_type) }
    }

    fn is_indexed(&self) -> bool {
        matches!(self.ty, BindingType::Buffer { has_dynamic_offset: true, .. })
    }

    fn stages(&self) -> ShaderStages {
        match self.ty {
            BindingType::Buffer { ty: wgpu::BufferBindingType::Storage { read_only: false }, .. }
            | BindingType::StorageTexture { .. } => ShaderStages::COMPUTE,
            _ => ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE,
        }
    }

    const fn buffer(ty: wgpu::BufferBindingType, address_space: &'static str, wgsl_type: &'static str) -> Self {
        let ty = BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        Self { ty, address_space, wgsl_type }
    }

    const fn texture(
        sample_type: TextureSampleType,
        view_dimension: TextureViewDimension,
        wgsl_type: &'static str,
    ) -> Self {
        Self {
            ty: BindingType::Texture { sample_type, view_dimension, multisampled: false },
            address_space: "",
            wgsl_type,
        }
    }

    const fn sampler(ty: wgpu::SamplerBindingType, wgsl_type: &'static str) -> Self {
        Self { ty: BindingType::Sampler(ty), address_space: "", wgsl_type }
    }
}

#[derive(Clone, Copy)]
pub(in crate::render) struct GroupLayout {
    pub label: &'static str,
    pub slots: &'static [(&'static str, Slot)],
}

impl GroupLayout {
    pub fn wgsl(&self, group: usize) -> String {
        let declare = |(binding, (name, Slot { address_space, wgsl_type, .. })): (usize, &(&str, Slot))| {
            format!("@group({group}) @binding({binding}) var{address_space} {name}: {wgsl_type};\n")
        };
        self.slots.iter().enumerate().map(declare).collect()
    }

    pub fn create(&self, gpu: &Gpu) -> wgpu::BindGroupLayout {
        let entry = |(binding, (_, slot)): (u32, &(&str, Slot))| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: slot.stages(),
            ty: slot.ty,
            count: None,
        };
        let entries: Vec<_> = (0..).zip(self.slots).map(entry).collect();
        gpu.device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(self.label), entries: &entries })
    }
}

/// What fills a slot. Its variants have the names of wgpu's types.
#[derive(PartialEq)]
pub(in crate::render) enum Resource {
    Buffer(wgpu::Buffer),
    Sampler(wgpu::Sampler),
    TextureView(wgpu::TextureView),
}

pub(in crate::render) trait Bindings {
    const LAYOUT: GroupLayout;

    fn resources(&self) -> Vec<Resource>;
}

/// Declares a bind group. Shaders know each entry by its field's name.
macro_rules! bindings {
    ( $(#[$meta:meta])* $visibility:vis struct $name:ident {
        $( $(#[$field_meta:meta])* $field:ident: $handle:ident = $slot:expr, )*
    } ) => {
        $(#[$meta])*
        $visibility struct $name<'a> { $( $(#[$field_meta])* pub $field: &'a wgpu::$handle, )* }

        impl $crate::render::device::bindings::Bindings for $name<'_> {
            const LAYOUT: $crate::render::device::bindings::GroupLayout = $crate::render::device::bindings::GroupLayout {
                label: concat!(module_path!(), "::", stringify!($name)),
                slots: &[$((stringify!($field), $slot),)*],
            };

            fn resources(&self) -> Vec<$crate::render::device::bindings::Resource> {
                vec![$($crate::render::device::bindings::Resource::$handle(self.$field.clone()),)*]
            }
        }
    };
}
pub(in crate::render) use bindings;

/// A bind group that is made again only when one of its resources is replaced.
#[derive(Default)]
pub(in crate::render) struct CachedGroup {
    resources: Vec<Resource>,
    group: Option<wgpu::BindGroup>,
}

impl CachedGroup {
    pub fn update<B: Bindings>(&mut self, gpu: &Gpu, bindings: &B) {
        let resources = bindings.resources();
        if resources == self.resources {
            return;
        }
        self.resources = resources;
        let entries = (0..).zip(&self.resources).map(|(binding, resource)| {
            let resource = match resource {
                Resource::Buffer(buffer) if B::LAYOUT.slots[binding as usize].1.is_indexed() => {
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                        buffer,
                        offset: 0,
                        size: wgpu::BufferSize::new(STRIDE.into()),
                    })
                }
                Resource::Buffer(buffer) => buffer.as_entire_binding(),
                Resource::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
                Resource::TextureView(view) => wgpu::BindingResource::TextureView(view),
            };
            wgpu::BindGroupEntry { binding, resource }
        });
        self.group = Some(gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(B::LAYOUT.label),
            layout: &B::LAYOUT.create(gpu),
            entries: &entries.collect::<Vec<_>>(),
        }));
    }

    pub fn get(&self) -> Option<&wgpu::BindGroup> {
        self.group.as_ref()
    }

    pub fn set(&self, pass: &mut wgpu::RenderPass, index: u32) {
        pass.set_bind_group(index, self.get(), &[]);
    }
}
