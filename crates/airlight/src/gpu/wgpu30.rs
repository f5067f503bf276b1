//! The library for wgpu 30.
//!
//! ```no_run
//! # use wgpu30 as wgpu;
//! use airlight::wgpu30::{Composite, Frame, Renderer, View, World};
//! use airlight::{Camera, CloudKind, CloudLayer, Depth, Environment, Fog};
//! # fn host(device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, [color, depth, screen]: [&wgpu::Texture; 3],
//! #     view_from_world: [[f32; 4]; 4], clip_from_view: [[f32; 4]; 4]) -> Result<(), airlight::Error> {
//!
//! // Once.
//! let renderer = Renderer::new(device)?;
//! let (mut world, mut view) = (World::new(&renderer), View::new(&renderer));
//! let mut environment = Environment::default();
//! environment.sun.elevation = 8.0;
//! environment.fog = Some(Fog::from_visibility(1500.0, 0.01));
//! environment.cloud_layers.push(CloudLayer::new(CloudKind::Cumulus, 0.35));
//!
//! // Each frame, after drawing opaque geometry.
//! let camera = Camera::from_matrices(view_from_world, clip_from_view);
//! let frame = Frame::new(&environment, &camera, Composite::new(color, depth, Depth::Reversed)).with_post(screen);
//! renderer.render(encoder, &mut world, &mut view, &frame)?;
//! # Ok(()) }
//! ```

use ::wgpu30 as wgpu;

#[path = "mounted/mod.rs"]
mod mounted;

pub use mounted::*;

fn mapped_range(buffer: &wgpu::Buffer) -> Option<wgpu::BufferView> {
    buffer.get_mapped_range(..).ok()
}

fn mapped_range_mut(buffer: &wgpu::Buffer, bytes: u64) -> Option<wgpu::BufferViewMut> {
    buffer.get_mapped_range_mut(..bytes).ok()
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
