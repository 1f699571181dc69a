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
    [[f32; 4]; 3] => "array<vec4f, 3>",
    super::Prop => "Prop",
    glam::Mat4 => "mat4x4f",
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

/// Declares a struct and its [`Layout`]. A test checks that WGSL puts each field where Rust does.
macro_rules! gpu_struct {
    ( $(#[$meta:meta])* struct $name:ident { $( $(#[$field_meta:meta])* $field:ident: $ty:ty, )* } ) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        pub(crate) struct $name { $( $(#[$field_meta])* pub $field: $ty, )* }

        impl $name {
            pub const LAYOUT: $crate::stream::Layout = $crate::stream::Layout {
                name: stringify!($name),
                #[cfg(test)]
                size: size_of::<Self>(),
                fields: &[$((stringify!($field), <$ty as $crate::stream::Wgsl>::NAME, std::mem::offset_of!(Self, $field)),)*],
            };
        }
    };
}
pub(crate) use gpu_struct;
