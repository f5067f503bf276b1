//! Written against release 0.1. Nothing in this folder may change: if a test here fails, the library is at fault.
#![allow(clippy::duplicate_mod)]

mod commands;
mod scenes;
mod settings;

/// Mounts the host for one version of wgpu.
macro_rules! version {
    ($name:ident, { $($field:tt)* }, |$buffer:ident| $mapped:expr) => {
        #[path = "."]
        mod $name {
            use ::$name as wgpu;
            use airlight::$name as library;

            pub mod host;

            fn texture(device: &wgpu::Device, [width, height]: [u32; 2], format: wgpu::TextureFormat, usage: wgpu::TextureUsages) -> wgpu::Texture {
                device.create_texture(&wgpu::TextureDescriptor {
                    label: None,
                    size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                    mip_level_count: 1,
                    sample_count: 1,
                    dimension: wgpu::TextureDimension::D2,
                    format,
                    usage,
                    view_formats: &[],
                    $($field)*
                })
            }

            fn bytes($buffer: &wgpu::Buffer) -> Vec<u8> {
                $mapped.to_vec()
            }
        }
    };
}

version!(wgpu29, {}, |buffer| buffer.get_mapped_range(..));
version!(wgpu30, {}, |buffer| buffer.get_mapped_range(..).unwrap());
version!(wgpu31, { texture_binding_view_dimension: None }, |buffer| buffer.get_mapped_range(..).unwrap());

/// What a host saw.
struct Outcome {
    /// 64 by 16 pixels: the sky above, and a wall in fog below.
    codes: Vec<u8>,
    transmittance: f32,
}

#[test]
fn each_wgpu_version_renders_and_agrees_with_the_others() {
    let outcomes = [wgpu29::host::run(), wgpu30::host::run(), wgpu31::host::run()].map(Result::unwrap);
    for Outcome { codes, transmittance } in &outcomes {
        let [sky, wall] = [32, 8 * 64 + 32].map(|pixel| &codes[4 * pixel..][..3]);
        assert!(sky[2] > sky[0] + 10 && wall[0] > wall[2] + 10 && wall[2] > 20, "{sky:?} {wall:?}");
        assert!((transmittance - (-1f32).exp()).abs() < 0.01, "{transmittance}");
        let apart = codes.iter().zip(&outcomes[0].codes).map(|(one, other)| one.abs_diff(*other)).max();
        assert!(apart <= Some(1), "{apart:?}");
    }
}
