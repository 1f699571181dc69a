//! Structs that the CPU writes and shaders read, declared once for both.

/// A Rust type's name in WGSL.
pub(crate) trait Wgsl {
    const NAME: &'static str;
}

macro_rules! wgsl_names {
    ($($ty:ty => $name:literal,)*) => { $(impl Wgsl for $ty { const NAME: &'static str = $name; })* };
}

wgsl_names! {
    f32 => "f32",
    u32 => "u32",
    [f32; 2] => "vec2f",
    [f32; 3] => "vec3f",
    [f32; 4] => "vec4f",
    [u32; 2] => "vec2u",
    glam::Vec2 => "vec2f",
    glam::Vec3 => "vec3f",
    glam::Vec4 => "vec4f",
    glam::Mat4 => "mat4x4f",
    [glam::Mat4; 4] => "array<mat4x4f, 4>",
}

/// A shared struct's name and size, and each field's name, WGSL type and offset.
pub(crate) struct Layout {
    pub name: &'static str,
    #[cfg(test)]
    pub size: usize,
    pub fields: &'static [(&'static str, &'static str, usize)],
}

impl Layout {
    pub fn wgsl(&self) -> String {
        let fields: String = self.fields.iter().map(|(name, ty, _)| format!("{name}: {ty}, ")).collect();
        format!("struct {} {{ {fields}}}\n", self.name)
    }
}

/// The WGSL type of the field that a function gives.
pub(crate) const fn name_of<S, T: Wgsl>(_: fn(&S) -> &T) -> &'static str {
    T::NAME
}

/// The [`Layout`] of a struct, from its fields' names. A test checks that WGSL puts each where Rust does.
macro_rules! layout {
    ($name:ident: $($field:ident),*) => {
        $crate::render::device::gpu_struct::Layout {
            name: stringify!($name),
            #[cfg(test)]
            size: size_of::<$name>(),
            fields: &[$((
                stringify!($field),
                $crate::render::device::gpu_struct::name_of(|it: &$name| &it.$field),
                std::mem::offset_of!($name, $field),
            ),)*],
        }
    };
}
pub(crate) use layout;

/// Declares a struct and its [`Layout`].
macro_rules! gpu_struct {
    ( $(#[$meta:meta])* struct $name:ident { $( $(#[$field_meta:meta])* $field:ident: $ty:ty, )* } ) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        pub(crate) struct $name { $( $(#[$field_meta])* pub $field: $ty, )* }

        impl $name {
            pub const LAYOUT: $crate::render::device::gpu_struct::Layout =
                $crate::render::device::gpu_struct::layout!($name: $($field),*);
        }
    };
}
pub(crate) use gpu_struct;
