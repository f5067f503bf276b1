//! Structs shared with shaders. The WGSL twin is made from the Rust declaration, and a test compares their offsets.

use glam::{Vec2, Vec3};

/// A type with a WGSL twin of the same layout.
pub trait Uniform: bytemuck::Pod {
    const WGSL_NAME: &'static str;

    fn wgsl_type() -> String {
        Self::WGSL_NAME.to_owned()
    }
}

macro_rules! builtin {
    ($($type:ty => $name:literal),*) => {
        $(impl Uniform for $type {
            const WGSL_NAME: &'static str = $name;
        })*
    };
}

builtin!(f32 => "f32", u32 => "u32", Vec2 => "vec2f", Vec3 => "vec3f", [f32; 4] => "vec4f");
builtin!([u32; 2] => "vec2u", [u32; 4] => "vec4u");

/// A WGSL `array<T, N>`.
#[derive(Debug, Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Array<T, const N: usize>(pub [T; N]);

impl<T: Uniform, const N: usize> Uniform for Array<T, N> {
    const WGSL_NAME: &'static str = "array";

    fn wgsl_type() -> String {
        format!("array<{}, {N}>", T::wgsl_type())
    }
}

/// Declares a struct for both languages. Fields must leave no gaps under WGSL's alignment rules.
macro_rules! uniform {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        pub struct $name {
            $($(#[$doc])* pub $field: $type,)*
        }

        impl $crate::gpu::Uniform for $name {
            const WGSL_NAME: &'static str = stringify!($name);
        }

        impl $name {
            pub fn wgsl() -> String {
                let fields = [$((stringify!($field), <$type as $crate::gpu::Uniform>::wgsl_type())),*];
                let fields: String = fields.iter().map(|(name, kind)| format!("    {name}: {kind},\n")).collect();
                format!("struct {} {{\n{fields}}}\n", stringify!($name))
            }

            #[cfg(test)]
            pub fn layout() -> $crate::gpu::uniform::Layout {
                (stringify!($name), size_of::<Self>(), vec![$(std::mem::offset_of!(Self, $field)),*])
            }
        }
    };
}

pub(crate) use uniform;

/// A struct's name, size and field offsets.
#[cfg(test)]
pub type Layout = (&'static str, usize, Vec<usize>);
