//! The one way to declare a block of the world file.

/// Declares a struct whose keys each state their help text, default and range once. The schema is derived from it,
/// and validation and the GUI's forms are both driven by the schema.
macro_rules! params {
    (
        $(#[$meta:meta])*
        struct $name:ident {
            $( $(#[$field_meta:meta])* $field:ident: $ty:ty = $default:expr $(, [$min:expr, $max:expr])?; )*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(default, rename_all = "camelCase")]
        pub(crate) struct $name {
            $( $(#[$field_meta])* $(#[schemars(range(min = $min, max = $max))])? pub $field: $ty, )*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $( $field: $default, )* }
            }
        }
    };
}

/// Declares a choice between named options, written in camelCase in the file.
macro_rules! choice {
    ( $(#[$meta:meta])* enum $name:ident { $( $(#[$variant_meta:meta])* $variant:ident, )* } ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "camelCase")]
        pub(crate) enum $name { $( $(#[$variant_meta])* $variant, )* }
    };
}

pub(crate) use {choice, params};
