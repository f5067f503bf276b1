//! The library for wgpu 29. It has the same items as the other versions' modules: start at [`Renderer`].

use ::wgpu29 as wgpu;

#[path = "mounted/mod.rs"]
mod mounted;

pub use mounted::*;

fn mapped_range(buffer: &wgpu::Buffer) -> Option<wgpu::BufferView> {
    Some(buffer.get_mapped_range(..))
}

fn mapped_range_mut(buffer: &wgpu::Buffer, bytes: u64) -> Option<wgpu::BufferViewMut> {
    Some(buffer.get_mapped_range_mut(..bytes))
}

/// An empty texture, whose fields differ between versions.
const TEXTURE: wgpu::TextureDescriptor = wgpu::TextureDescriptor {
    label: None,
    size: wgpu::Extent3d { width: 0, height: 0, depth_or_array_layers: 0 },
    mip_level_count: 1,
    sample_count: 1,
    dimension: wgpu::TextureDimension::D2,
    format: wgpu::TextureFormat::Rgba16Float,
    usage: wgpu::TextureUsages::empty(),
    view_formats: &[],
};
