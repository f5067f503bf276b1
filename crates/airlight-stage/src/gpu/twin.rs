//! Structs that Rust writes and WGSL reads.

/// Declares a plain struct, and a test that the struct of the same name in the shader has the same layout. Fields
/// named `padding` are Rust's alone.
macro_rules! twin {
    ($(#[$meta:meta])* $access:vis struct $name:ident in $wgsl:expr, $test:ident {
        $($(#[$field_meta:meta])* $field_access:vis $field:ident: $type:ty,)*
    }) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
        $access struct $name {
            $($(#[$field_meta])* $field_access $field: $type,)*
        }

        #[test]
        fn $test() {
            let fields = [$((stringify!($field), std::mem::offset_of!($name, $field))),*];
            $crate::gpu::twin::assert_layout(&$wgsl, stringify!($name), &fields, size_of::<$name>());
        }
    };
}
pub(crate) use twin;

#[cfg(test)]
pub(crate) fn assert_layout(wgsl: &str, name: &str, fields: &[(&str, usize)], bytes: usize) {
    use wgpu::naga;

    let module = naga::front::wgsl::parse_str(wgsl).unwrap();
    let (_, found) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
    let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("`{name}` is not a struct") };
    let in_wgsl = members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize));
    let in_rust = fields.iter().copied().filter(|(field, _)| *field != "padding");
    assert_eq!(in_wgsl.collect::<Vec<_>>(), in_rust.collect::<Vec<_>>());
    assert_eq!(*span as usize, bytes);
}
